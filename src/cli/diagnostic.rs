//! One type for the errors and warnings of both the library and the command.

use std::path::Path;
use std::{fmt, io};

use ngf2sgf::{ErrorKind, OtherFormat, WarningKind};
use serde::{Serialize, Serializer};

use super::paths::has_sgf_extension;

#[derive(Clone, Serialize)]
pub struct Diagnostic {
    pub line: Option<u64>,
    pub severity: Severity,
    pub code: Code,
    pub message: Message,
    #[serde(skip)]
    pub other_format: Option<OtherFormat>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Warning,
    Error,
}

/// The kind of a diagnostic. Messages and JSON show its stable [name](Self::name).
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Code {
    RecordError(ErrorKind),
    RecordWarning(WarningKind),
    NothingFound,
    WriteFailed,
    OutputExists,
    OutputCollision,
    OutputProtected,
    OutputOutdated,
    OutputEdited,
    OutputUnreadable,
}

/// What is wrong, and what to do about it.
#[derive(Clone)]
pub struct Message {
    pub problem: String,
    pub advice: Option<String>,
}

/// Arguments that parse, but are unsafe to run with.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(pub String);

impl Diagnostic {
    /// Creates an error that is about a whole file and not about one line.
    pub fn error(code: Code, problem: String) -> Self {
        let message = Message { problem, advice: None };
        Self { line: None, severity: Severity::Error, code, message, other_format: None }
    }

    pub fn read_failed(error: io::Error) -> Self {
        ngf2sgf::Error::from(error).into()
    }

    pub fn with_advice(mut self, advice: Option<String>) -> Self {
        self.message.advice = advice;
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Returns whether this error shows that `input` is an SGF file with another extension. KaTrain's
    /// Save command writes SGF over the record that it has opened.
    pub fn is_misnamed_sgf(&self, input: &Path) -> bool {
        self.other_format == Some(OtherFormat::Sgf)
            && self.line.is_none()
            && !has_sgf_extension(input)
            && input.is_file()
    }
}

impl From<ngf2sgf::Error> for Diagnostic {
    fn from(error: ngf2sgf::Error) -> Self {
        Self {
            line: error.line,
            other_format: error.other_format,
            ..Self::error(Code::RecordError(error.kind), error.message)
        }
    }
}

impl Code {
    /// Returns the codes that are errors by default.
    pub fn errors() -> impl Iterator<Item = Self> {
        ErrorKind::ALL.iter().copied().map(Self::RecordError).chain([
            Self::NothingFound,
            Self::WriteFailed,
            Self::OutputExists,
            Self::OutputCollision,
            Self::OutputProtected,
            Self::OutputUnreadable,
        ])
    }

    /// Returns the codes that `--allow` accepts: the warnings, and two errors.
    pub fn allowable() -> impl Iterator<Item = Self> {
        WarningKind::ALL.iter().copied().map(Self::RecordWarning).chain([
            Self::NothingFound,
            Self::OutputUnreadable,
            Self::OutputOutdated,
            Self::OutputEdited,
        ])
    }

    pub fn name(self) -> &'static str {
        let (name, _) = self.name_and_description();
        name
    }

    #[rustfmt::skip]
    pub fn name_and_description(self) -> (&'static str, &'static str) {
        match self {
            Self::RecordError(kind) => (kind.code(), kind.cause()),
            Self::RecordWarning(kind) => (kind.code(), kind.cause()),
            Self::NothingFound => ("nothing-found", "A directory or a list has no file to convert."),
            Self::WriteFailed => ("write-failed", "An output cannot be written."),
            Self::OutputExists => ("output-exists", "The output has data that would be changed or lost, or is another game, or is \
                 not SGF."),
            Self::OutputCollision => ("output-collision", "Another input has the same output."),
            Self::OutputProtected => ("output-protected", "The output is an input, an NGF or GIB file, or not a regular file."),
            Self::OutputOutdated => ("output-outdated", "The output is out of date, but it is read-only or a symbolic link."),
            Self::OutputEdited => ("output-edited", "The output has been edited, and has only the start of the input."),
            Self::OutputUnreadable => ("output-unreadable", "The existing output cannot be read."),
        }
    }

    /// Returns whether this code comes from reading a record, and not from finding or writing files.
    pub fn is_about_record(self) -> bool {
        matches!(self, Self::RecordError(_) | Self::RecordWarning(_))
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.advice {
            Some(advice) => write!(f, "{}; {advice}", self.problem),
            None => f.write_str(&self.problem),
        }
    }
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Formats a count with its noun, such as `1 game` or `2 games`.
pub fn pluralize(count: u64, noun: &str) -> String {
    let suffix = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{suffix}")
}
