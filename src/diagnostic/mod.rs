//! Errors and warnings, and the escaping of input text in their messages.

mod codes;

use std::fmt::{self, Write};
use std::io;
use std::ops::Deref;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

pub use codes::{ErrorKind, WarningKind};

/// An error that prevented a record, or the rest of an input, from being converted.
///
/// For a failed read, [`source`](std::error::Error::source) returns the [`io::Error`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", LinePrefix(*line))]
#[non_exhaustive]
pub struct Error {
    /// The kind of error.
    pub kind: ErrorKind,
    /// The 1-based line number in the input, if the error has one.
    pub line: Option<u64>,
    /// A description of the problem, without control characters.
    pub message: String,
    /// For [`ErrorKind::OtherFormat`], the format that was found, if it is one that a caller can
    /// act on.
    pub other_format: Option<OtherFormat>,
    source: Option<IoCause>,
}

/// A recognized kind of input that cannot be converted as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OtherFormat {
    /// SGF, which needs no conversion.
    Sgf,
    /// UTF-16 without a byte order mark. It can be read by setting
    /// [`Options::charset`](crate::Options::charset).
    UnmarkedUtf16,
}

/// Wraps an [`io::Error`] so that [`Error`] can be `Clone`, `Eq` and `UnwindSafe`.
#[derive(Debug)]
struct IoCause(AssertUnwindSafe<Arc<io::Error>>);

impl Clone for IoCause {
    fn clone(&self) -> Self {
        Self(AssertUnwindSafe(Arc::clone(&self.0)))
    }
}

impl PartialEq for IoCause {
    fn eq(&self, other: &Self) -> bool {
        self.kind() == other.kind()
    }
}

impl Eq for IoCause {}

// thiserror's `source` reaches the `io::Error` by auto-deref, so callers can downcast to it.
impl Deref for IoCause {
    type Target = io::Error;

    fn deref(&self) -> &io::Error {
        &self.0
    }
}

impl Error {
    pub(crate) fn at(line: u64, kind: ErrorKind, message: String) -> Self {
        Self { kind, line: Some(line), message, other_format: None, source: None }
    }

    pub(crate) fn with_other_format(self, format: OtherFormat) -> Self {
        Self { other_format: Some(format), ..self }
    }

    pub(crate) fn without_line(kind: ErrorKind, message: String) -> Self {
        Self { kind, line: None, message, other_format: None, source: None }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        let message = format!("cannot read: {error}");
        let source = Some(IoCause(AssertUnwindSafe(Arc::new(error))));
        Self { source, ..Self::without_line(ErrorKind::Read, message) }
    }
}

/// A problem in a record that was still converted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The kind of warning. A record has at most one warning of each kind.
    pub kind: WarningKind,
    /// The 1-based line number in the input.
    pub line: u64,
    /// A description of the problem, without control characters. It does not say what happened to
    /// the record, since the caller may still drop it.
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
        match self {
            Self(Some(line)) => write!(f, "line {line}: "),
            Self(None) => Ok(()),
        }
    }
}

/// The warnings of one record. Only the first of each kind is kept.
#[derive(Default)]
pub(crate) struct Warnings(Vec<Warning>);

impl Warnings {
    /// Adds a warning, unless there already is one of this kind.
    pub fn add_once(&mut self, line: u64, kind: WarningKind, message: impl fmt::Display) {
        if self.0.iter().all(|warning| warning.kind != kind) {
            self.0.push(Warning { kind, line, message: message.to_string() });
        }
    }

    pub fn into_sorted_vec(mut self) -> Vec<Warning> {
        self.0.sort_by_key(|warning| warning.line);
        self.0
    }
}

/// Displays input text in a message: quoted, truncated, and with terminal control characters
/// escaped.
pub(crate) struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_CHARS: usize = 60;
        write!(f, "\"{:.MAX_CHARS$}\"", Printable(self.0))
    }
}

/// Displays text with its control, line separator and bidirectional formatting characters escaped.
///
/// A precision truncates the text to that many characters, followed by `...` if any were dropped.
///
/// ```
/// assert_eq!(ngf2sgf::Printable("a\x1b[2J\n").to_string(), r"a\u{1b}[2J\n");
/// assert_eq!(format!("{:.4}", ngf2sgf::Printable("kestrel")), "kest...");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, c) in self.0.chars().enumerate() {
            if f.precision() == Some(index) {
                return f.write_str("...");
            }
            if c.is_control() || is_separator_or_bidi_control(c) {
                write!(f, "{}", c.escape_default())?;
            } else {
                f.write_char(c)?;
            }
        }
        Ok(())
    }
}

fn is_separator_or_bidi_control(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
