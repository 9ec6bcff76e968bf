//! The library's errors and warnings and the command's own, in one form.

use std::io;
use std::path::Path;

use ngf2sgf::{ErrorKind, Warning, WarningKind};
use serde::Serialize;

use super::paths::printable;

#[derive(Clone, Serialize)]
pub struct Diagnostic {
    pub line: Option<u64>,
    pub severity: Severity,
    pub code: &'static str,
    pub message: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Warning,
    Error,
}

/// What can go wrong with an input, apart from its content.
#[derive(Clone, Copy)]
pub enum Trouble {
    NothingFound,
    WriteFailed,
    OutputExists,
    OutputCollision,
    OutputProtected,
    OutputOutdated,
    OutputEdited,
}

impl Trouble {
    pub const ALL: [Self; 7] = [
        Self::NothingFound,
        Self::WriteFailed,
        Self::OutputExists,
        Self::OutputCollision,
        Self::OutputProtected,
        Self::OutputOutdated,
        Self::OutputEdited,
    ];

    pub fn code(self) -> &'static str {
        self.code_and_cause().0
    }

    pub fn cause(self) -> &'static str {
        self.code_and_cause().1
    }

    pub fn may_be_error(self) -> bool {
        !matches!(self, Self::OutputOutdated | Self::OutputEdited)
    }

    pub fn may_be_warning(self) -> bool {
        matches!(self, Self::NothingFound | Self::OutputOutdated | Self::OutputEdited)
    }

    fn code_and_cause(self) -> (&'static str, &'static str) {
        match self {
            Self::NothingFound => (
                "nothing-found",
                "A directory or a list has no file to convert. Among other inputs, that is a warning.",
            ),
            Self::WriteFailed => ("write-failed", "An output cannot be written."),
            Self::OutputExists => ("output-exists", "The output exists and differs."),
            Self::OutputCollision => ("output-collision", "Another input has the same output."),
            Self::OutputProtected => (
                "output-protected",
                "The output is an input, an NGF or GIB file, or not a regular file.",
            ),
            Self::OutputOutdated => (
                "output-outdated",
                "The output is from another release, and has the same moves but other values.",
            ),
            Self::OutputEdited => {
                ("output-edited", "The output is edited or not ours, so --update keeps it.")
            }
        }
    }
}

/// The code of the warning that a user names.
pub fn warning_code(text: &str) -> Result<&'static str, String> {
    let troubles = Trouble::ALL.into_iter().filter(|it| it.may_be_warning()).map(Trouble::code);
    let codes: Vec<_> = WarningKind::ALL.iter().map(|it| it.code()).chain(troubles).collect();
    codes.iter().copied().find(|&code| code == text).ok_or_else(|| {
        let mut errors =
            ErrorKind::ALL.iter().map(|it| it.code()).chain(Trouble::ALL.map(Trouble::code));
        let what =
            if errors.any(|code| code == text) { "an error's code" } else { "an unknown code" };
        format!("found {what}; expected that of a warning: {}", codes.join(" "))
    })
}

impl Diagnostic {
    pub fn of(trouble: Trouble, message: String) -> Self {
        Self { line: None, severity: Severity::Error, code: trouble.code(), message }
    }

    pub fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub fn read_failed(error: io::Error) -> Self {
        ngf2sgf::Error::from(error).into()
    }

    pub fn write_failed(output: &Path, error: &io::Error) -> Self {
        Self::of(Trouble::WriteFailed, format!("cannot write {}: {error}", printable(output)))
    }

    /// Adds what was done about it, unless it fails the record, and the flags that could help.
    pub fn of_warning(warning: Warning, severity: Severity) -> Self {
        let handling = handling(warning.kind).filter(|_| severity == Severity::Warning);
        let parts = [Some(warning.message.as_str()), handling, hint(warning.kind)];
        let message = parts.into_iter().flatten().collect::<Vec<_>>().join("; ");
        Self { line: Some(warning.line), severity, code: warning.kind.code(), message }
    }
}

/// What the converted game has of the doubtful part, where a reader could not tell.
fn handling(kind: WarningKind) -> Option<&'static str> {
    Some(match kind {
        WarningKind::Caption | WarningKind::TrailingText => "that text is left out",
        WarningKind::InvalidBytes => "those bytes are replaced",
        WarningKind::CutName => "that character is left out",
        WarningKind::KomiMismatch => "the komi line is used",
        WarningKind::CoordinateMismatch => "the first is used",
        WarningKind::IllegalMove => "the move is kept",
        WarningKind::TakeBack => "that move is left out",
        WarningKind::UnknownCommand | WarningKind::Commentary => "it is left out",
        _ => return None,
    })
}

fn hint(kind: WarningKind) -> Option<&'static str> {
    Some(match kind {
        WarningKind::EncodingGuess => {
            "if it is wrong, convert this file on its own with --encoding, or pass \
             --prefer-encoding if all the guessed files are in one language"
        }
        WarningKind::EncodingMismatch => {
            "--encoding holds for every file, and --prefer-encoding only where there would be a guess"
        }
        WarningKind::InvalidBytes => "--encoding names another encoding",
        _ => return None,
    })
}

impl From<ngf2sgf::Error> for Diagnostic {
    fn from(error: ngf2sgf::Error) -> Self {
        Self {
            line: error.line,
            severity: Severity::Error,
            code: error.kind.code(),
            message: error.message,
        }
    }
}

/// Arguments that parse, but that would do harm.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(pub String);
