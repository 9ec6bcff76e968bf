//! The library's errors and warnings and the command's own, in one form.

use std::path::Path;
use std::{fmt, io};

use ngf2sgf::{Charset, ErrorKind, GuessedText, OtherFormat, Printable, Warning, WarningKind};
use serde::{Serialize, Serializer};

use super::paths::{has_sgf_extension, parent_dir, printable};

#[derive(Clone, Serialize)]
pub struct Diagnostic {
    pub line: Option<u64>,
    pub severity: Severity,
    pub code: Code,
    pub message: Message,
    #[serde(skip)]
    pub other_format: Option<OtherFormat>,
}

/// The kind of a diagnostic. Messages and JSON show it as its stable name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Code {
    Error(ErrorKind),
    Warning(WarningKind),
    Trouble(Trouble),
}

impl Code {
    pub fn name_and_cause(self) -> (&'static str, &'static str) {
        match self {
            Self::Error(kind) => (kind.code(), kind.cause()),
            Self::Warning(kind) => (kind.code(), kind.cause()),
            Self::Trouble(trouble) => trouble.name_and_cause(),
        }
    }

    pub fn name(self) -> &'static str {
        self.name_and_cause().0
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// What is wrong, and what a user of the command can do about it. Players get other advice.
#[derive(Clone)]
pub struct Message {
    pub cause: String,
    pub advice: Option<String>,
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)?;
        self.advice.iter().try_for_each(|advice| write!(f, "; {advice}"))
    }
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The file that a record's SGF is for. Advice must lead to that same file.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    OwnFile(&'a Path),
    /// The file of `-o`.
    Collection,
    None,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Warning,
    Error,
}

/// What can go wrong with an input, apart from its content.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trouble {
    NothingFound,
    WriteFailed,
    Exists,
    Collision,
    Protected,
    Outdated,
    Edited,
    Unreadable,
}

impl Trouble {
    #[rustfmt::skip]
    fn name_and_cause(self) -> (&'static str, &'static str) {
        match self {
            Self::NothingFound => ("nothing-found", "A directory or a list has no file to convert. Among other inputs, that is a warning."),
            Self::WriteFailed => ("write-failed", "An output cannot be written."),
            Self::Exists => ("output-exists", "The output has something that would be lost, or is another game, or is not SGF."),
            Self::Collision => ("output-collision", "Another input has the same output."),
            Self::Protected => ("output-protected", "The output is an input, an NGF or GIB file, or not a regular file."),
            Self::Outdated => ("output-outdated", "The output is out of date, but it is read-only or a symbolic link."),
            Self::Edited => ("output-edited", "The output is edited, and has only the start of the input."),
            Self::Unreadable => ("output-unreadable", "The output cannot be read. That is an error, unless it is allowed."),
        }
    }
}

pub fn errors() -> impl Iterator<Item = Code> {
    use Trouble::*;
    let troubles = [NothingFound, WriteFailed, Exists, Collision, Protected, Unreadable];
    ErrorKind::ALL.iter().copied().map(Code::Error).chain(troubles.map(Code::Trouble))
}

pub fn warnings() -> impl Iterator<Item = Code> {
    use Trouble::*;
    let troubles = [NothingFound, Unreadable, Outdated, Edited];
    WarningKind::ALL.iter().copied().map(Code::Warning).chain(troubles.map(Code::Trouble))
}

/// The code of the warning that a user names.
pub fn parse_warning_code(text: &str) -> Result<Code, String> {
    warnings().find(|code| code.name() == text).ok_or_else(|| {
        let is_error = errors().any(|code| code.name() == text);
        let what = if is_error { "an error's code" } else { "an unknown code" };
        let names = Vec::from_iter(warnings().map(Code::name)).join(" ");
        format!("found {what}; expected that of a warning: {names}")
    })
}

impl Diagnostic {
    pub fn of(trouble: Trouble, cause: String) -> Self {
        let (code, message) = (Code::Trouble(trouble), Message { cause, advice: None });
        Self { line: None, severity: Severity::Error, code, message, other_format: None }
    }

    pub fn with_advice(mut self, advice: impl Into<String>) -> Self {
        self.message.advice = Some(advice.into());
        self
    }

    pub fn read_failed(error: io::Error) -> Self {
        ngf2sgf::Error::from(error).into()
    }

    /// Whether it says that the whole input is SGF, under another name. KaTrain's Save does that to
    /// the record that it has opened.
    pub fn is_misnamed_sgf(&self, input: &Path) -> bool {
        self.other_format == Some(OtherFormat::Sgf)
            && self.line.is_none()
            && !has_sgf_extension(input)
            && input.is_file()
    }

    /// Adds what was done about it, unless it fails the record, and any advice. `guesses` are
    /// those of the record.
    pub fn from_warning(
        warning: Warning,
        severity: Severity,
        guesses: &[GuessedText],
        target: Target<'_>,
    ) -> Self {
        let cause = match handling(warning.kind).filter(|_| severity == Severity::Warning) {
            Some(handling) => format!("{}; {handling}", warning.message),
            None => warning.message,
        };
        let message = Message { cause, advice: advice(warning.kind, guesses, target) };
        let code = Code::Warning(warning.kind);
        Self { line: Some(warning.line), severity, code, message, other_format: None }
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

fn advice(kind: WarningKind, guesses: &[GuessedText], target: Target<'_>) -> Option<String> {
    let output = if let Target::OwnFile(path) = target { Some(path) } else { None };
    Some(match kind {
        WarningKind::EncodingGuess => {
            let others = guesses.first().map(other_readings).unwrap_or_default();
            match target {
                Target::Collection => format!(
                    "{others}if the guess is wrong, and all guessed names are in one language, run \
                     again with -u, and give the right label to --prefer-encoding"
                ),
                _ => format!("{others}if the guess is wrong, {}", reconvert_advice(output)),
            }
        }
        WarningKind::EncodingMismatch => {
            "--encoding holds for every file, so name only the files that need it".into()
        }
        WarningKind::InvalidBytes => {
            format!("if the encoding is wrong, {}", reconvert_advice(output))
        }
        _ => return None,
    })
}

/// Such as `-e gbk gives "清风", -e big5 gives "ь瑞"; `, or nothing.
fn other_readings(guess: &GuessedText) -> String {
    const LONGEST: usize = 60;
    let readings = guess.others.iter().map(|(charset, text)| {
        format!("-e {} gives \"{:.LONGEST$}\"", encoding_label(*charset), Printable(text))
    });
    match Vec::from_iter(readings).join(", ") {
        none if none.is_empty() => none,
        readings => readings + "; ",
    }
}

/// What a user types to name the encoding.
pub fn encoding_label(charset: Charset) -> String {
    charset.name().to_ascii_lowercase()
}

/// How to convert one file again so that it gets the same output. Named on its own, a file does not
/// keep its folders under `-d`.
pub fn reconvert_advice(output: Option<&Path>) -> String {
    let destination = output.map(|output| match printable(parent_dir(output)) {
        plain if plain.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) => plain,
        other => format!("\"{other}\""),
    });
    let flag = destination.map(|it| format!(" and -d {it}")).unwrap_or_default();
    format!("convert this file on its own with --encoding{flag}")
}

impl From<ngf2sgf::Error> for Diagnostic {
    fn from(ngf2sgf::Error { kind, line, message, other_format, .. }: ngf2sgf::Error) -> Self {
        let advice = (other_format == Some(OtherFormat::UnmarkedUtf16))
            .then(|| "pass -e utf-16le, or -e utf-16be if that fails".into());
        let message = Message { cause: message, advice };
        Self { line, severity: Severity::Error, code: Code::Error(kind), message, other_format }
    }
}

/// Arguments that parse, but that would do harm.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(pub String);

/// Such as `1 game` or `2 games`.
pub fn pluralize(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
