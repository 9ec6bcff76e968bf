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
}

impl Diagnostic {
    pub fn of(trouble: Trouble, message: String) -> Self {
        let code = match trouble {
            Trouble::NothingFound => "nothing-found",
            Trouble::WriteFailed => "write-failed",
            Trouble::OutputExists => "output-exists",
            Trouble::OutputCollision => "output-collision",
            Trouble::OutputProtected => "output-protected",
        };
        Self { line: None, severity: Severity::Error, code, message }
    }

    pub fn read_failed(error: io::Error) -> Self {
        ngf2sgf::Error::from(error).into()
    }

    pub fn write_failed(output: &Path, error: &io::Error) -> Self {
        Self::of(Trouble::WriteFailed, format!("cannot write {}: {error}", printable(output)))
    }

    pub fn of_warning(warning: Warning, severity: Severity) -> Self {
        // The library knows no flags.
        let hint = match warning.kind {
            WarningKind::EncodingGuess => ", so pass --encoding if that is wrong",
            WarningKind::InvalidBytes => " (--encoding names another)",
            _ => "",
        };
        let (line, code) = (Some(warning.line), warning.kind.code());
        Self { line, severity, code, message: warning.message + hint }
    }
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
