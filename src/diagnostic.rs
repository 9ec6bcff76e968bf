//! Errors and warnings: where, of what kind, and why.

use std::fmt::{self, Write};
use std::io;

/// Declares an enum whose variants each have a stable code.
macro_rules! kinds {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $kind:ident = $code:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name { $($(#[$about])* $kind,)* }

        impl $name {
            /// The name of this kind in messages and reports. It never changes.
            pub fn code(self) -> &'static str {
                match self { $(Self::$kind => $code,)* }
            }
        }
    };
}

kinds! {
    /// Why a record could not be converted.
    ErrorKind {
        /// The input could not be read.
        Read = "read-failed",
        /// The input has no text.
        Empty = "empty-input",
        /// The input is another kind of file, such as SGF or ZIP.
        OtherFormat = "other-format",
        /// Text or moves have no complete header.
        NoHeader = "no-header",
        /// A line, a record or the search for a header passed its limit.
        Limit = "limit-exceeded",
        /// The board size is not from 2 to 25.
        Size = "bad-size",
        /// The handicap is not from 0 to 9, or does not fit the board.
        Handicap = "bad-handicap",
        /// A move is off the board or has no colour, or other text stands between moves.
        Move = "bad-move",
    }
}

kinds! {
    /// What was doubtful in a record that was still converted.
    WarningKind {
        /// Text above the header was left out.
        Caption = "caption",
        /// Blank lines let the header be read in two ways.
        AmbiguousHeader = "ambiguous-header",
        /// No rank or result word confirms the encoding.
        EncodingGuess = "encoding-guess",
        /// Some bytes are not text in the record's encoding.
        InvalidBytes = "invalid-bytes",
        /// A name ends in the middle of a character.
        CutName = "cut-name",
        /// The byo-yomi line is unreadable.
        Byoyomi = "bad-byoyomi",
        /// The komi line is unreadable.
        Komi = "bad-komi",
        /// The totals in the result imply another komi.
        KomiMismatch = "komi-mismatch",
        /// The date, or the time after it, is unreadable.
        Date = "bad-date",
        /// The main time is unreadable.
        MainTime = "bad-main-time",
        /// The result is unreadable, wholly or in part.
        Result = "bad-result",
        /// The number of moves is unreadable, or is not the number found.
        MoveCount = "move-count",
        /// A move's counter is out of sequence.
        MoveCounter = "move-counter",
        /// A move's two pairs of coordinates differ.
        CoordinateMismatch = "coordinate-mismatch",
        /// The last move line is cut short.
        CutMove = "cut-move",
        /// Text after the last move was left out.
        TrailingText = "trailing-text",
        /// A move breaks the rules of Go.
        IllegalMove = "illegal-move",
        /// The number of comments is missing, or is not the number found.
        CommentCount = "comment-count",
        /// A comment is not closed.
        CutComment = "cut-comment",
        /// A comment is for a move that the record does not have.
        CommentMove = "comment-move",
    }
}

/// A record, or the rest of an input, that could not be converted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", LinePrefix(*line))]
#[non_exhaustive]
pub struct Error {
    /// The kind of fault.
    pub kind: ErrorKind,
    /// The line, counted from 1 at the start of the input, if the fault has one.
    pub line: Option<u64>,
    /// What was found and what was expected, free of control characters.
    pub message: String,
}

impl Error {
    pub(crate) fn at(line: u64, kind: ErrorKind, message: String) -> Self {
        Self { kind, line: Some(line), message }
    }

    pub(crate) fn of_input(kind: ErrorKind, message: String) -> Self {
        Self { kind, line: None, message }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::of_input(ErrorKind::Read, format!("cannot read: {error}"))
    }
}

/// Something doubtful in a record that was still converted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The kind of doubt. A record has at most one warning of each.
    pub kind: WarningKind,
    /// The line, counted from 1 at the start of the input.
    pub line: u64,
    /// What was found and what was expected, free of control characters.
    pub message: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", LinePrefix(Some(self.line)), self.message)
    }
}

struct LinePrefix(Option<u64>);

impl fmt::Display for LinePrefix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.map_or(Ok(()), |line| write!(f, "line {line}: "))
    }
}

/// The warnings of one record: the first of each kind.
#[derive(Default)]
pub(crate) struct Warnings(Vec<Warning>);

impl Warnings {
    pub fn add(&mut self, line: u64, kind: WarningKind, message: impl fmt::Display) {
        if self.0.iter().all(|warning| warning.kind != kind) {
            self.0.push(Warning { kind, line, message: message.to_string() });
        }
    }

    pub fn in_line_order(mut self) -> Vec<Warning> {
        self.0.sort_by_key(|warning| warning.line);
        self.0
    }
}

/// Users' text in a message: quoted, shortened, and unable to steer a terminal.
pub(crate) struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST: usize = 60;
        let cut = self.0.char_indices().nth(LONGEST).map_or(self.0.len(), |(at, _)| at);
        let ellipsis = if cut < self.0.len() { "..." } else { "" };
        write!(f, "\"{}{ellipsis}\"", Printable(&self.0[..cut]))
    }
}

/// Displays text with its control, line-breaking and text-direction characters escaped.
///
/// ```
/// assert_eq!(ngf2sgf::Printable("a\x1b[2J\n").to_string(), r"a\u{1b}[2J\n");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| {
            if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
                write!(f, "{}", c.escape_default())
            } else {
                f.write_char(c)
            }
        })
    }
}
