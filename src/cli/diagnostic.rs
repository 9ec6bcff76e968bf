//! The library's errors and warnings and the command's own, in one form.

#[path = "../diagnostic/kinds.rs"]
mod kinds;

use std::io;
use std::path::Path;

use kinds::kinds;
use ngf2sgf::{ErrorKind, Warning, WarningKind};
use serde::{Serialize, Serializer};

use super::config::Audience;
use super::paths::printable;

#[derive(Clone, Serialize)]
pub struct Diagnostic {
    pub line: Option<u64>,
    pub severity: Severity,
    pub code: &'static str,
    pub message: Message,
}

/// What is wrong, and what to do about it. They are kept apart, since the advice depends on who
/// reads it.
#[derive(Clone)]
pub struct Message {
    pub cause: String,
    pub advice: Advice,
}

/// What a user of the command can do, and what a player can do who has no flags to pass.
#[derive(Clone, Copy)]
pub struct Advice {
    pub command: Option<&'static str>,
    pub player: Option<&'static str>,
}

impl Advice {
    pub const NONE: Self = Self { command: None, player: None };

    pub const fn for_all(text: &'static str) -> Self {
        Self { command: Some(text), player: Some(text) }
    }

    pub const fn for_command(text: &'static str) -> Self {
        Self { command: Some(text), player: None }
    }
}

impl Message {
    pub fn text(&self, audience: Audience) -> String {
        let advice = match audience {
            Audience::Command => self.advice.command,
            Audience::Player => self.advice.player,
        };
        advice.map_or_else(|| self.cause.clone(), |advice| format!("{}; {advice}", self.cause))
    }
}

impl From<String> for Message {
    fn from(cause: String) -> Self {
        Self { cause, advice: Advice::NONE }
    }
}

/// Only the command writes a report.
impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text(Audience::Command))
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
        /// The output exists and differs.
        OutputExists = "output-exists",
        /// Another input has the same output.
        OutputCollision = "output-collision",
        /// The output is an input, an NGF or GIB file, or not a regular file.
        OutputProtected = "output-protected",
        /// The output is out of date, but is kept. It may be read-only, or from another release.
        OutputOutdated = "output-outdated",
        /// The output is edited or not ours, so --update keeps it.
        OutputEdited = "output-edited",
        /// The output cannot be read, so --update keeps it.
        OutputUnreadable = "output-unreadable",
    }
}

/// The troubles that are never errors.
const KEPT_OUTPUTS: [Trouble; 3] =
    [Trouble::OutputOutdated, Trouble::OutputEdited, Trouble::OutputUnreadable];

/// The code and the cause of every error.
pub fn errors() -> impl Iterator<Item = (&'static str, &'static str)> {
    let troubles = Trouble::ALL.iter().filter(|it| !KEPT_OUTPUTS.contains(it));
    let troubles = troubles.map(|it| (it.code(), it.cause()));
    ErrorKind::ALL.iter().map(|it| (it.code(), it.cause())).chain(troubles)
}

/// The code and the cause of every warning.
pub fn warnings() -> impl Iterator<Item = (&'static str, &'static str)> {
    let troubles = [Trouble::NothingFound].into_iter().chain(KEPT_OUTPUTS);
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

    pub fn advising(mut self, advice: Advice) -> Self {
        self.message.advice = advice;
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

    /// Adds what was done about it, unless it fails the record, and any advice.
    pub fn of_warning(warning: Warning, severity: Severity) -> Self {
        let cause = match handling(warning.kind).filter(|_| severity == Severity::Warning) {
            Some(handling) => format!("{}; {handling}", warning.message),
            None => warning.message,
        };
        let message = Message { cause, advice: advice(warning.kind) };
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

fn advice(kind: WarningKind) -> Advice {
    match kind {
        WarningKind::EncodingGuess => Advice {
            command: Some(
                "if it is wrong, convert this file on its own with --encoding, or pass \
                 --prefer-encoding if all the guessed files are in one language",
            ),
            player: Some("if it is wrong, correct the name in the SGF file with your Go program"),
        },
        WarningKind::EncodingMismatch => Advice::for_command(
            "--encoding holds for every file, and --prefer-encoding only where there would be a guess",
        ),
        WarningKind::InvalidBytes => Advice {
            command: Some("--encoding names another encoding"),
            player: Some("you can correct that text in the SGF file with your Go program"),
        },
        _ => Advice::NONE,
    }
}

impl From<ngf2sgf::Error> for Diagnostic {
    fn from(error: ngf2sgf::Error) -> Self {
        Self {
            line: error.line,
            severity: Severity::Error,
            code: error.kind.code(),
            message: error.message.into(),
        }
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
