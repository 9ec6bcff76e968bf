//! Builds a record for the parser of either format, and words the faults that both can meet.

pub mod setup;

use crate::charset::{Charset, DecodedLine, Decoding, GuessedText};
use crate::diagnostic::{Error, ErrorKind, Quoted, Warning, WarningKind, Warnings};
use crate::input::text::Line;
use crate::language::result::{ParsedResult, ResultIssue};
use crate::record::replay::{IllegalMove, replay};
use crate::record::{Color, GameRecord, NoteLabel, Outcome};

/// A format that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// The record of WBaduk (CyberOro).
    Ngf,
    /// The record of Tygem.
    Gib,
}

impl Format {
    /// `NGF` or `GIB`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ngf => "NGF",
            Self::Gib => "GIB",
        }
    }
}

/// A game, and what was noticed in its record.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParsedRecord {
    /// The game.
    pub record: GameRecord,
    /// The format that it came from.
    pub format: Format,
    /// The line on which its header starts, counted from 1 at the start of the input.
    pub first_line: u64,
    /// The encoding that it was read in.
    pub charset: Charset,
    /// False if only a hint or a guess chose that encoding, so that the names may be wrong.
    pub is_charset_confirmed: bool,
    /// If the encoding is a guess, the names beyond ASCII with their other readings. If there is no
    /// such name, it has the first other text. The warning about the guess quotes the first of them.
    pub guesses: Vec<GuessedText>,
    /// What was doubtful, in line order.
    pub warnings: Vec<Warning>,
}

/// A record that a parser is filling in.
pub(crate) struct RecordBuilder {
    pub record: GameRecord,
    pub charset: Charset,
    pub is_charset_confirmed: bool,
    pub guesses: Vec<GuessedText>,
    pub warnings: Warnings,
    format: Format,
    first_line: u64,
}

impl RecordBuilder {
    pub fn new(
        format: Format,
        first_line: u64,
        decoding: &Decoding<'_>,
        warnings: Warnings,
    ) -> Self {
        let (record, charset) = (GameRecord::default(), decoding.charset);
        let (is_charset_confirmed, guesses) = (decoding.is_confirmed, decoding.guesses.clone());
        Self { record, charset, is_charset_confirmed, guesses, warnings, format, first_line }
    }

    /// Keeps a line as it was written.
    pub fn add_note(&mut self, label: NoteLabel, line: &DecodedLine<'_>) {
        if !line.text.is_empty() {
            self.record.notes.push(label.format_note(&line.text));
        }
    }

    /// Notes any moves that are missing, so that the SGF cannot pass for the whole game.
    pub fn add_missing_moves_note(&mut self, found: usize, stated: usize) {
        if found < stated {
            let text = format!("{found} of {stated} moves");
            self.record.notes.push(NoteLabel::Incomplete.format_note(&text));
        }
    }

    /// A line that only describes the game is never an error: it draws a warning and is kept.
    pub fn warn_unreadable(
        &mut self,
        label: NoteLabel,
        line: &DecodedLine<'_>,
        kind: WarningKind,
        expected: &str,
    ) {
        self.add_note(label, line);
        let (what, text) = (label.text().to_ascii_lowercase(), Quoted(&line.text));
        self.warnings.add(line.number, kind, format!("the {what} is {text}; expected {expected}"));
    }

    /// Takes what is sure of a result, and warns of the rest.
    pub fn set_result(
        &mut self,
        parsed: Option<ParsedResult>,
        line: &DecodedLine<'_>,
    ) -> Option<ParsedResult> {
        let parsed = parsed.map(|parsed| parsed.without_impossible_margin(self.record.size));
        self.record.outcome = Some(parsed.map_or(Outcome::Unknown, |parsed| parsed.outcome));
        let why = match parsed.map(|parsed| parsed.issue) {
            Some(None) => return parsed,
            None => "cannot be read; expected a winner, a draw or a stopped game",
            Some(Some(ResultIssue::UnknownWords)) => {
                "has unknown words; expected a side, a win or loss, and a reason or margin"
            }
            Some(Some(ResultIssue::UnclearMargin)) => {
                "has no clear reason or margin; expected just one, such as \"by 3.5 points\""
            }
            Some(Some(ResultIssue::StonesOrPoints)) => {
                "may count stones or points; expected totals, or a fraction of a stone"
            }
        };
        let message = format!("the result {} {why}", Quoted(&line.text));
        self.warnings.add(line.number, WarningKind::Result, message);
        parsed
    }

    /// Go programs assume a komi of their own if the SGF has none.
    pub fn warn_missing_komi(&mut self, line: u64) {
        self.warnings.add(
            line,
            WarningKind::Komi,
            "the komi is missing, so Go programs will assume their own",
        );
    }

    pub fn warn_caption(&mut self, line: Line<'_>) {
        let header_line = self.first_line;
        let message = format!(
            "found {} above the header on line {header_line}; expected the header first",
            self.quote(line)
        );
        self.warnings.add(line.number, WarningKind::Caption, message);
    }

    pub fn warn_trailing_text(&mut self, line: Line<'_>) {
        let message = format!(
            "found {} after the last move; expected the end of the record",
            self.quote(line)
        );
        self.warnings.add(line.number, WarningKind::TrailingText, message);
    }

    pub fn bad_move_error(&self, line: Line<'_>, why: &str) -> Error {
        Error::at(line.number, ErrorKind::Move, format!("the move {} {why}", self.quote(line)))
    }

    pub fn text_between_moves_error(&self, line: Line<'_>, expected: &str) -> Error {
        let message = format!("found {} between moves; expected {expected}", self.quote(line));
        Error::at(line.number, ErrorKind::Move, message)
    }

    /// A line as a message shows it.
    pub fn quote(&self, line: Line<'_>) -> String {
        Quoted(self.charset.decode_lossy(line.bytes).trim_start_matches('\u{feff}')).to_string()
    }

    /// Checks the play, and gives the record. For a warning about a move, `line_of_move` is given
    /// that move's number and finds its line.
    pub fn finish(mut self, line_of_move: impl Fn(usize) -> u64) -> ParsedRecord {
        let Self { record, charset, is_charset_confirmed, format, first_line, .. } = self;
        match (record.handicap_stones.len(), record.moves.first().map(|first| first.color)) {
            (0, Some(Color::White)) => {
                let message = "White has the first move and there are no handicap stones, so the \
                               handicap may be missing; expected Black to move first";
                self.warnings.add(line_of_move(1), WarningKind::WhiteFirst, message);
            }
            (stones @ 1.., Some(Color::Black)) => {
                let message = format!(
                    "Black has the first move after a handicap of {stones}, so the handicap may be \
                     wrong; expected White to move first"
                );
                self.warnings.add(line_of_move(1), WarningKind::BlackFirst, message);
            }
            _ => {}
        }
        if let Err(IllegalMove { number, violation }) = replay(&record) {
            let played = record.moves[number - 1];
            let place = played.point.map_or("pass".into(), |point| record.size.point_name(point));
            let message = format!(
                "move {number} ({} {place}) {violation}; expected a legal move",
                played.color
            );
            self.warnings.add(line_of_move(number), WarningKind::IllegalMove, message);
        }
        ParsedRecord {
            record,
            format,
            first_line,
            charset,
            is_charset_confirmed,
            guesses: self.guesses,
            warnings: self.warnings.into_sorted_vec(),
        }
    }
}
