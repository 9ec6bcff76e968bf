//! The library's errors and warnings and the command's own, in one form.

use std::io;
use std::path::Path;

use ngf2sgf::{Warning, WarningKind};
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
}

impl Diagnostic {
    pub fn of(trouble: Trouble, message: String) -> Self {
        let code = match trouble {
            Trouble::NothingFound => "nothing-found",
            Trouble::WriteFailed => "write-failed",
            Trouble::OutputExists => "output-exists",
            Trouble::OutputCollision => "output-collision",
            Trouble::OutputProtected => "output-protected",
            Trouble::OutputOutdated => "output-outdated",
        };
        Self { line: None, severity: Severity::Error, code, message }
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
            "pass --prefer-encoding to settle such guesses, or --encoding to read every file one way"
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
