//! The library's errors and warnings and the command's own, in one form.

#[path = "../diagnostic/kinds.rs"]
mod kinds;

use std::io;
use std::path::Path;

use kinds::kinds;
use ngf2sgf::{ErrorKind, Warning, WarningKind};
use serde::{Serialize, Serializer};

use super::paths::{parent_of, printable};

#[derive(Clone, Serialize)]
pub struct Diagnostic {
    pub line: Option<u64>,
    pub severity: Severity,
    pub code: &'static str,
    pub message: Message,
}

/// What is wrong, and what a user of the command can do about it. Players get other advice.
#[derive(Clone)]
pub struct Message {
    pub cause: String,
    pub advice: Option<String>,
}

impl Message {
    pub fn with(&self, advice: Option<&str>) -> String {
        advice.map_or_else(|| self.cause.clone(), |advice| format!("{}; {advice}", self.cause))
    }
}

impl From<String> for Message {
    fn from(cause: String) -> Self {
        Self { cause, advice: None }
    }
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.with(self.advice.as_deref()))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Warning,
    Error,
}

kinds! {
    /// What can go wrong with an input, apart from its content.
    Trouble {
        /// A directory or a list has no file to convert. Among other inputs, that is a warning.
        NothingFound = "nothing-found",
        /// An output cannot be written.
        WriteFailed = "write-failed",
        /// The output has something that the input lacks, or is another game, or is not SGF.
        OutputExists = "output-exists",
        /// Another input has the same output.
        OutputCollision = "output-collision",
        /// The output is an input, an NGF or GIB file, or not a regular file.
        OutputProtected = "output-protected",
        /// The output is out of date, but it is read-only or a symbolic link.
        OutputOutdated = "output-outdated",
        /// The output is edited, and the game has gone on since.
        OutputEdited = "output-edited",
        /// The output cannot be read. That is an error, unless it is allowed.
        OutputUnreadable = "output-unreadable",
    }
}

/// The troubles that are never errors.
const KEPT_OUTPUTS: [Trouble; 2] = [Trouble::OutputOutdated, Trouble::OutputEdited];

/// The code and the cause of every error.
pub fn errors() -> impl Iterator<Item = (&'static str, &'static str)> {
    let troubles = Trouble::ALL.iter().filter(|it| !KEPT_OUTPUTS.contains(it));
    let troubles = troubles.map(|it| (it.code(), it.cause()));
    ErrorKind::ALL.iter().map(|it| (it.code(), it.cause())).chain(troubles)
}

/// The code and the cause of every warning.
pub fn warnings() -> impl Iterator<Item = (&'static str, &'static str)> {
    let troubles =
        [Trouble::NothingFound, Trouble::OutputUnreadable].into_iter().chain(KEPT_OUTPUTS);
    let troubles = troubles.map(|it| (it.code(), it.cause()));
    WarningKind::ALL.iter().map(|it| (it.code(), it.cause())).chain(troubles)
}

/// The code of the warning that a user names.
pub fn warning_code(text: &str) -> Result<&'static str, String> {
    let codes: Vec<_> = warnings().map(|(code, _)| code).collect();
    codes.iter().copied().find(|&code| code == text).ok_or_else(|| {
        let is_error = errors().any(|(code, _)| code == text);
        let what = if is_error { "an error's code" } else { "an unknown code" };
        format!("found {what}; expected that of a warning: {}", codes.join(" "))
    })
}

impl Diagnostic {
    pub fn of(trouble: Trouble, cause: String) -> Self {
        Self { line: None, severity: Severity::Error, code: trouble.code(), message: cause.into() }
    }

    pub fn advising(mut self, advice: impl Into<String>) -> Self {
        self.message.advice = Some(advice.into());
        self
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

    /// Adds what was done about it, unless it fails the record, and any advice. `output` is the
    /// file of its own that the record's input has.
    pub fn of_warning(warning: Warning, severity: Severity, output: Option<&Path>) -> Self {
        let cause = match handling(warning.kind).filter(|_| severity == Severity::Warning) {
            Some(handling) => format!("{}; {handling}", warning.message),
            None => warning.message,
        };
        let message = Message { cause, advice: advice(warning.kind, output) };
        Self { line: Some(warning.line), severity, code: warning.kind.code(), message }
    }
}

/// What was done about a warning, where its message does not make that plain.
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

fn advice(kind: WarningKind, output: Option<&Path>) -> Option<String> {
    Some(match kind {
        WarningKind::EncodingGuess => format!(
            "if it is wrong, {}, or pass --prefer-encoding if all the guessed files are in one \
             language",
            name_the_encoding(output)
        ),
        WarningKind::EncodingMismatch => {
            "--encoding holds for every file, and --prefer-encoding only where there would be a guess"
                .into()
        }
        WarningKind::InvalidBytes => {
            format!("if the encoding is wrong, {}", name_the_encoding(output))
        }
        _ => return None,
    })
}

/// How to convert one file again so that it gets the same output. Named on its own, a file does not
/// keep its folders under `-d`.
pub fn name_the_encoding(output: Option<&Path>) -> String {
    let destination = output.map(|output| match printable(parent_of(output)) {
        plain if plain.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) => plain,
        other => format!("\"{other}\""),
    });
    let flag = destination.map(|it| format!(" and -d {it}")).unwrap_or_default();
    format!("convert this file on its own with --encoding{flag}")
}

impl From<ngf2sgf::Error> for Diagnostic {
    fn from(ngf2sgf::Error { kind, line, message: cause, .. }: ngf2sgf::Error) -> Self {
        let lacks_mark = cause.starts_with("found UTF-16 without a byte order mark");
        let advice = lacks_mark.then(|| "pass -e utf-16le, or -e utf-16be if that fails".into());
        let message = Message { cause, advice };
        Self { line, severity: Severity::Error, code: kind.code(), message }
    }
}

/// Arguments that parse, but that would do harm.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(pub String);

/// Such as `1 game` or `2 games`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
