//! The record builder and the diagnostics that the NGF and GIB parsers share.

pub mod setup;

use crate::charset::{Charset, DecodedLine, Decoding, GuessedText};
use crate::diagnostic::{Error, ErrorKind, Quoted, Warning, WarningKind, Warnings};
use crate::input::text::Line;
use crate::language::result::{ParsedResult, ResultIssue};
use crate::record::replay::{IllegalMove, replay};
use crate::record::{Color, GameRecord, NoteLabel, Outcome};

/// A supported input format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// The format of WBaduk (CyberOro).
    Ngf,
    /// The format of Tygem.
    Gib,
}

impl Format {
    /// Returns `NGF` or `GIB`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ngf => "NGF",
            Self::Gib => "GIB",
        }
    }
}

/// A parsed game, with its warnings and details of its source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParsedRecord {
    /// The game.
    pub record: GameRecord,
    /// The format of the record.
    pub format: Format,
    /// The 1-based line number in the input at which the header starts.
    pub first_line: u64,
    /// The encoding that the record was decoded with.
    pub charset: Charset,
    /// `false` if the encoding came only from a hint or a guess, in which case the names may be
    /// wrong.
    pub is_charset_confirmed: bool,
    /// If the encoding was guessed, the non-ASCII names with their alternative decodings, or the
    /// first other non-ASCII text if there are no such names. The warning about the guess quotes
    /// the first entry.
    pub guesses: Vec<GuessedText>,
    /// The warnings, in line order.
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
        Self {
            record: GameRecord::default(),
            charset: decoding.charset,
            is_charset_confirmed: decoding.is_confirmed,
            guesses: decoding.guesses.clone(),
            warnings,
            format,
            first_line,
        }
    }

    /// Adds a line verbatim to the notes, unless it is empty.
    pub fn add_note(&mut self, label: NoteLabel, line: &DecodedLine<'_>) {
        if !line.text.is_empty() {
            self.record.notes.push(label.format_note(&line.text));
        }
    }

    /// Adds a note if moves are missing, so that the SGF is not mistaken for the complete game.
    pub fn add_missing_moves_note(&mut self, found: usize, stated: usize) {
        if found < stated {
            let text = format!("{found} of {stated} moves");
            self.record.notes.push(NoteLabel::Incomplete.format_note(&text));
        }
    }

    /// Warns that a game-info line cannot be parsed, and keeps its text as a note. Game info does
    /// not affect the board, so this is never an error.
    pub fn warn_unreadable(
        &mut self,
        label: NoteLabel,
        line: &DecodedLine<'_>,
        kind: WarningKind,
        expected: &str,
    ) {
        self.add_note(label, line);
        let what = label.text().to_ascii_lowercase();
        let text = Quoted(&line.text);
        self.warnings.add_once(
            line.number,
            kind,
            format!("the {what} is {text}; expected {expected}"),
        );
    }

    /// Sets the outcome to the certain part of a result, and warns about the rest. Returns the
    /// result that was used.
    pub fn set_result(
        &mut self,
        parsed: Option<ParsedResult>,
        line: &DecodedLine<'_>,
    ) -> Option<ParsedResult> {
        let mut warn = |why| {
            let message = format!("the result {} {why}", Quoted(&line.text));
            self.warnings.add_once(line.number, WarningKind::Result, message);
        };
        let Some(parsed) = parsed else {
            warn("is not recognized as a win, a draw or a stopped game");
            self.record.outcome = Some(Outcome::Unknown);
            return None;
        };
        let parsed = parsed.without_impossible_margin(self.record.size);
        if let Some(issue) = parsed.issue {
            warn(match issue {
                ResultIssue::UnknownWords => "has unknown words, so it may be misread",
                ResultIssue::UnclearMargin => "has a winner, but no clear reason or margin",
                ResultIssue::StonesOrPoints => "has a margin that could be in stones or in points",
            });
        }
        self.record.outcome = Some(parsed.outcome);
        Some(parsed)
    }

    /// Warns that the komi is missing, because Go programs then assume their own.
    pub fn warn_missing_komi(&mut self, line: u64) {
        self.warnings.add_once(
            line,
            WarningKind::Komi,
            "the komi is missing, so Go programs will assume their own",
        );
    }

    pub fn warn_caption(&mut self, line: Line<'_>) {
        let header_line = self.first_line;
        let message =
            format!("unexpected text {} above the header on line {header_line}", self.quote(line));
        self.warnings.add_once(line.number, WarningKind::Caption, message);
    }

    pub fn warn_trailing_text(&mut self, line: Line<'_>) {
        let message = format!("unexpected text {} after the last move", self.quote(line));
        self.warnings.add_once(line.number, WarningKind::TrailingText, message);
    }

    /// Adds a warning that quotes `line`, such as `the move "PMAB" is truncated`.
    pub fn warn_line(&mut self, line: Line<'_>, kind: WarningKind, noun: &str, why: &str) {
        let text = self.quote(line);
        self.warnings.add_once(line.number, kind, format_args!("the {noun} {text} {why}"));
    }

    pub fn bad_move_error(&self, line: Line<'_>, why: &str) -> Error {
        Error::at(line.number, ErrorKind::Move, format!("the move {} {why}", self.quote(line)))
    }

    pub fn text_between_moves_error(&self, line: Line<'_>, expected: &str) -> Error {
        let message = format!("found {} between moves; expected {expected}", self.quote(line));
        Error::at(line.number, ErrorKind::Move, message)
    }

    /// Decodes a line and quotes it for a message.
    pub fn quote(&self, line: Line<'_>) -> String {
        Quoted(self.charset.decode_lossy(line.bytes).trim_start_matches('\u{feff}')).to_string()
    }

    /// Replays the moves and returns the finished record. `line_of_move` maps a 1-based move number
    /// to its line number, for warnings.
    pub fn finish(mut self, line_of_move: impl Fn(usize) -> u64) -> ParsedRecord {
        self.check_first_move(&line_of_move);
        self.check_legality(&line_of_move);
        ParsedRecord {
            record: self.record,
            format: self.format,
            first_line: self.first_line,
            charset: self.charset,
            is_charset_confirmed: self.is_charset_confirmed,
            guesses: self.guesses,
            warnings: self.warnings.into_sorted_vec(),
        }
    }

    /// Warns if the side that moves first is inconsistent with the handicap.
    fn check_first_move(&mut self, line_of_move: impl Fn(usize) -> u64) {
        let Some(first) = self.record.moves.first() else { return };
        match (self.record.handicap_stones.len(), first.color) {
            (0, Color::White) => {
                let message = "White has the first move and there are no handicap stones, so the \
                     handicap may be missing";
                self.warnings.add_once(line_of_move(1), WarningKind::WhiteFirst, message);
            }
            (stones @ 1.., Color::Black) => {
                let message = format!(
                    "Black has the first move after a handicap of {stones}, so the handicap \
                     may be wrong"
                );
                self.warnings.add_once(line_of_move(1), WarningKind::BlackFirst, message);
            }
            _ => {}
        }
    }

    /// Warns about the first illegal move.
    fn check_legality(&mut self, line_of_move: impl Fn(usize) -> u64) {
        let record = &self.record;
        if let Err(IllegalMove { number, violation }) = replay(record) {
            let played = record.moves[number - 1];
            let place = played.point.map_or("pass".into(), |point| record.size.point_name(point));
            let message = format!("move {number} ({} {place}) {violation}", played.color);
            self.warnings.add_once(line_of_move(number), WarningKind::IllegalMove, message);
        }
    }
}
