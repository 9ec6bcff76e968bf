//! A game without variations, parsed from SGF: its setup, its moves and its values.

use std::io::{self, Read, Seek};
use std::iter;

use ngf2sgf::Options;
use ngf2sgf::record::NoteLabel;
use ngf2sgf::sgf::GameInfo;

use super::parser::{Event, PropertyId, SgfParser};

#[derive(Default)]
pub(super) struct SgfGame {
    /// The number of lines on the board, or 0 if the game has no `SZ`.
    pub size: u8,
    /// The points of `AB`, each as its two letters.
    pub handicap: Vec<[u8; 2]>,
    pub moves: Vec<SgfMove>,
    pub values: Vec<FieldValue>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct SgfMove {
    pub is_black: bool,
    /// The two letters of the point, or `None` for a pass.
    pub point: Option<[u8; 2]>,
}

/// A game-info property, one line of `GC`, or a move's comment.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct FieldValue {
    pub field: Field,
    pub text: String,
}

/// Where a value is in its game.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Field {
    Property([u8; 2]),
    /// A line of `GC` with one of our labels, such as `Time: 20:15`.
    Note(NoteLabel),
    /// Any other line of `GC`, with the text before its colon, which may be empty.
    OtherNote(String),
    /// The comment on the move with this number.
    Comment(usize),
}

/// Rewinds `sgf` and returns its games, with their setup and moves but without their values.
pub(super) fn read_moves_only(
    mut sgf: impl Read + Seek,
) -> io::Result<impl Iterator<Item = io::Result<SgfGame>>> {
    sgf.rewind()?;
    let mut parser = SgfParser::for_moves_only(sgf);
    Ok(iter::from_fn(move || {
        let mut game = SgfGame::default();
        let has_game = parser.parse_game(|event| {
            if let Event::Value(id, value) = event {
                game.push_setup_or_move(id, value);
            }
        });
        has_game.map(|has_game| has_game.then_some(game)).transpose()
    }))
}

impl SgfMove {
    /// Returns `None` unless the property is `B` or `W`.
    pub fn from_property(id: PropertyId, value: &[u8]) -> Option<Self> {
        let [0, 0, color @ (b'B' | b'W')] = id else { return None };
        Some(Self { is_black: color == b'B', point: value.trim_ascii().try_into().ok() })
    }
}

impl SgfGame {
    /// Parses the first game of `sgf`, with its values.
    pub fn parse(sgf: &[u8]) -> io::Result<Self> {
        let mut game = Self::default();
        SgfParser::new(sgf).parse_game(|event| {
            if let Event::Value(id, value) = event
                && !game.push_setup_or_move(id, value)
            {
                game.push_values(id, &String::from_utf8_lossy(value));
            }
        })?;
        Ok(game)
    }

    pub fn value(&self, field: &Field) -> Option<&str> {
        self.values.iter().find(|value| value.field == *field).map(|value| value.text.as_str())
    }

    pub fn property(&self, id: [u8; 2]) -> Option<&str> {
        self.value(&Field::Property(id))
    }

    pub fn note(&self, label: NoteLabel) -> Option<&str> {
        self.value(&Field::Note(label))
    }

    /// Returns whether the game lacks moves or a result.
    pub fn is_incomplete(&self) -> bool {
        self.note(NoteLabel::Incomplete).is_some()
            || self.property(*b"RE").is_none_or(|result| result == "?")
    }

    /// Returns `false` if the property is not a move, `AB` or `SZ`.
    fn push_setup_or_move(&mut self, id: PropertyId, value: &[u8]) -> bool {
        if let Some(played) = SgfMove::from_property(id, value) {
            self.moves.push(played);
            return true;
        }
        match &id {
            b"\0AB" => self.handicap.extend(value.first_chunk()),
            b"\0SZ" => self.size = String::from_utf8_lossy(value).parse().unwrap_or(0),
            _ => return false,
        }
        true
    }

    fn push_values(&mut self, [_, id @ ..]: PropertyId, text: &str) {
        let mut push =
            |field, text: &str| self.values.push(FieldValue { field, text: text.into() });
        match &id {
            // These hold no information from the record. `PL` follows from the first move.
            b"AP" | b"PL" => {}
            b"\0C" => push(Field::Comment(self.moves.len()), text),
            b"GC" => {
                for line in text.lines() {
                    push(Field::from_note(line), line);
                }
            }
            _ => push(Field::Property(id), text),
        }
    }
}

impl Field {
    fn from_note(line: &str) -> Self {
        if let Some(label) = NoteLabel::of(line) {
            return Self::Note(label);
        }
        let (label, _) = line.split_once(": ").unwrap_or_default();
        Self::OtherNote(label.into())
    }

    /// Returns the game-info property that this field is, or is a line of.
    fn property_id(&self) -> Option<&[u8; 2]> {
        match self {
            Self::Property(id) => Some(id),
            Self::Note(_) | Self::OtherNote(_) => Some(b"GC"),
            Self::Comment(_) => None,
        }
    }

    /// Returns whether `--set` or `--unset` names this field's property.
    pub(super) fn is_overridden(&self, options: &Options) -> bool {
        let Some(id) = self.property_id() else { return false };
        let mut overridden =
            options.overrides.iter().map(GameInfo::id).chain(options.omitted.iter().copied());
        overridden.any(|overridden| overridden.as_str().as_bytes() == id)
    }

    pub(super) fn is_result(&self) -> bool {
        self.property_id() == Some(b"RE") || *self == Self::Note(NoteLabel::Result)
    }

    pub(super) fn changes_if_truncated(&self) -> bool {
        self.is_result() || matches!(self, Self::Note(NoteLabel::Incomplete) | Self::Comment(_))
    }

    pub(super) fn is_date(&self) -> bool {
        self.property_id() == Some(b"DT")
            || matches!(self, Self::Note(NoteLabel::Date | NoteLabel::Time))
    }

    pub(super) fn is_player(&self) -> bool {
        matches!(self.property_id(), Some(b"PB" | b"PW"))
    }

    pub(super) fn is_date_or_player(&self) -> bool {
        self.is_date() || self.is_player()
    }
}
