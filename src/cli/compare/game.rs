//! A game without variations, as SGF has it: its board, its moves and its values.

use std::io::{self, Read, Seek};
use std::iter;

use ngf2sgf::record::NoteLabel;

use super::parser::{Event, Id, SgfParser};

#[derive(Default)]
pub(super) struct SgfGame {
    /// The number of lines on the board, or 0 if the game does not say.
    pub size: u8,
    /// The black stones that are set up, each as its two letters.
    pub handicap: Vec<[u8; 2]>,
    pub moves: Vec<SgfMove>,
    pub values: Vec<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct SgfMove {
    pub is_black: bool,
    pub point: Option<[u8; 2]>,
}

/// A game-info property, a line of `GC`, or a move's comment.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Value {
    pub field: Field,
    pub text: String,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Field {
    /// The property with this id.
    Property([u8; 2]),
    /// A line of `GC` with one of our labels, such as `Time: 20:15`.
    Note(NoteLabel),
    /// Another line of `GC`, with the text before its colon. That may be empty.
    OtherNote(String),
    /// The comment on the move with this number.
    Comment(usize),
}

/// The games of a text from its start, without their values.
pub(super) fn games_in(
    mut sgf: impl Read + Seek,
) -> io::Result<impl Iterator<Item = io::Result<SgfGame>>> {
    sgf.rewind()?;
    let mut reader = SgfParser::with_points(sgf);
    Ok(iter::from_fn(move || {
        let mut game = SgfGame::default();
        let has_game = reader.read_game(|step| _ = game.add_play(step));
        has_game.map(|has_game| has_game.then_some(game)).transpose()
    }))
}

impl SgfMove {
    pub fn of(id: Id, value: &[u8]) -> Option<Self> {
        let [0, 0, color @ (b'B' | b'W')] = id else { return None };
        Some(Self { is_black: color == b'B', point: value.trim_ascii().try_into().ok() })
    }
}

impl SgfGame {
    /// The first game of a text, with its values.
    pub fn with_values(sgf: &[u8]) -> io::Result<Self> {
        let mut game = Self::default();
        SgfParser::with_whole_values(sgf).read_game(|step| {
            if let Some((id, text)) = game.add_play(step) {
                game.add_values(id, &String::from_utf8_lossy(text));
            }
        })?;
        Ok(game)
    }

    pub fn value(&self, field: Field) -> Option<&str> {
        self.values.iter().find(|it| it.field == field).map(|it| &*it.text)
    }

    pub fn property(&self, id: &[u8; 2]) -> Option<&str> {
        self.value(Field::Property(*id))
    }

    /// Whether the game lacks moves or a result.
    pub fn is_incomplete(&self) -> bool {
        self.value(Field::Note(NoteLabel::Incomplete)).is_some()
            || self.property(b"RE").is_none_or(|result| result == "?")
    }

    /// Takes the size, a handicap stone or a move. Any other value is given back.
    fn add_play<'a>(&mut self, step: Event<'a>) -> Option<(Id, &'a [u8])> {
        let Event::Value(id, value) = step else { return None };
        match (id, SgfMove::of(id, value)) {
            (_, Some(played)) => self.moves.push(played),
            ([0, b'A', b'B'], _) => self.handicap.extend(value.first_chunk()),
            ([0, b'S', b'Z'], _) => self.size = String::from_utf8_lossy(value).parse().unwrap_or(0),
            _ => return Some((id, value)),
        }
        None
    }

    fn add_values(&mut self, [_, id @ ..]: Id, text: &str) {
        let mut add = |field, text: &str| self.values.push(Value { field, text: text.into() });
        match &id {
            // These are no values. `PL` only follows from the first move.
            b"AP" | b"PL" => {}
            b"\0C" => add(Field::Comment(self.moves.len()), text),
            b"GC" => text.lines().for_each(|line| add(Field::of_note(line), line)),
            _ => add(Field::Property(id), text),
        }
    }
}

impl Field {
    fn of_note(line: &str) -> Self {
        let other = || Self::OtherNote(line.split_once(": ").map_or("", |it| it.0).into());
        NoteLabel::of(line).map_or_else(other, Self::Note)
    }

    /// The id of the game-info property that it is, or is in.
    pub fn id(&self) -> Option<&[u8; 2]> {
        match self {
            Self::Property(id) => Some(id),
            Self::Note(_) | Self::OtherNote(_) => Some(b"GC"),
            Self::Comment(_) => None,
        }
    }

    pub(super) fn is_result(&self) -> bool {
        self.id() == Some(b"RE") || *self == Self::Note(NoteLabel::Result)
    }

    pub(super) fn changes_if_truncated(&self) -> bool {
        self.is_result() || matches!(self, Self::Note(NoteLabel::Incomplete) | Self::Comment(_))
    }

    pub(super) fn is_date(&self) -> bool {
        self.id() == Some(b"DT") || matches!(self, Self::Note(NoteLabel::Date | NoteLabel::Time))
    }

    pub(super) fn is_player(&self) -> bool {
        matches!(self.id(), Some(b"PB" | b"PW"))
    }

    pub(super) fn is_date_or_player(&self) -> bool {
        self.is_date() || self.is_player()
    }
}
