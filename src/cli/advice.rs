//! Adds what the library cannot know to its messages: what the command did, and which flag helps.

use std::path::Path;

use encoding_rs::SHIFT_JIS;
use ngf2sgf::{Charset, GuessedText, Options, OtherFormat, Printable, Warning, WarningKind};

use super::config::Config;
use super::diagnostic::{Code, Diagnostic, Message, Severity};
use super::find::Input;
use super::paths::{
    has_sgf_extension, is_dash, is_missing, parent_dir, printable, unused_sgf_path,
};

/// Turns a record's warning into a diagnostic. `severity` is `Error` under `--strict`, and `guesses`
/// are the record's guessed names.
pub fn explain_warning(
    warning: Warning,
    severity: Severity,
    guesses: &[GuessedText],
    input: &Input,
    config: &Config,
) -> Diagnostic {
    let problem = match (severity, recovery(warning.kind)) {
        (Severity::Warning, Some(recovery)) => format!("{}; {recovery}", warning.message),
        _ => warning.message,
    };
    let advice = advice_on_warning(warning.kind, guesses, input, config);
    Diagnostic {
        line: Some(warning.line),
        severity,
        code: Code::RecordWarning(warning.kind),
        message: Message { problem, advice },
        other_format: None,
    }
}

/// Returns how the conversion went on after a warning, where the message does not make that plain.
fn recovery(kind: WarningKind) -> Option<&'static str> {
    Some(match kind {
        WarningKind::Caption
        | WarningKind::TrailingText
        | WarningKind::UnknownCommand
        | WarningKind::Commentary => "it is ignored",
        WarningKind::Title => "it is written to GC instead of EV",
        WarningKind::InvalidBytes => "those bytes are replaced",
        WarningKind::CutName => "that character is dropped",
        WarningKind::KomiMismatch => "the komi line is used",
        WarningKind::CoordinateMismatch => "the first is used",
        WarningKind::IllegalMove => "the move is kept",
        WarningKind::TakeBack => "that move is dropped",
        _ => return None,
    })
}

fn advice_on_warning(
    kind: WarningKind,
    guesses: &[GuessedText],
    input: &Input,
    config: &Config,
) -> Option<String> {
    let reconvert = || reconvert_advice(input.output.as_deref(), &config.options);
    Some(match kind {
        WarningKind::EncodingGuess => {
            let labels = labels_with_readings(guesses.first());
            if config.collection_file().is_some() {
                format!(
                    "if wrong and all guesses share a language: -u --prefer-encoding \
                     {labels}"
                )
            } else {
                format!("if wrong, {} {labels}", reconvert())
            }
        }
        WarningKind::EncodingMismatch => {
            "--encoding applies to every input, so use it only on the files that need it".into()
        }
        WarningKind::InvalidBytes => format!("if the encoding is wrong, {} LABEL", reconvert()),
        _ => return None,
    })
}

/// Formats the other readings of a guess, such as `gbk ("清风") or sjis ("ラ瑞")`.
fn labels_with_readings(guess: Option<&GuessedText>) -> String {
    let others = guess.map_or(&[][..], |guess| &guess.others);
    let readings: Vec<_> = others
        .iter()
        .map(|(charset, text)| {
            format!("{} (\"{:.60}\")", encoding_label(*charset), Printable(text))
        })
        .collect();
    match &readings[..] {
        [] => "LABEL".into(),
        [only] => only.clone(),
        [rest @ .., last] => format!("{} or {last}", rest.join(", ")),
    }
}

/// Returns a short label that `--encoding` accepts for a charset.
pub fn encoding_label(charset: Charset) -> String {
    if charset.encoding() == SHIFT_JIS {
        return "sjis".into();
    }
    charset.name().to_ascii_lowercase().replace("windows-", "cp")
}

/// Says how to convert one input again so that it is written to the same `output`. The caller adds
/// the label. This needs its own `-d`, because a file that is named directly loses its directories.
pub fn reconvert_advice(output: Option<&Path>, options: &Options) -> String {
    // Without these flags, the result would differ from what the next run expects.
    let has_overrides = !options.overrides.is_empty() || !options.omitted.is_empty();
    let overrides = if has_overrides { "the same --set and --unset flags, and " } else { "" };
    let out_dir =
        output.map(|output| format!("-d {} ", shell_quote(printable(parent_dir(output)))));
    let out_dir = out_dir.unwrap_or_default();
    format!("convert this file alone with {overrides}{out_dir}--encoding")
}

fn shell_quote(word: String) -> String {
    if word.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) {
        word
    } else if cfg!(windows) {
        format!("\"{word}\"")
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// Adds advice to an error from reading `input`, or to the warning of an empty directory.
pub fn explain_error(error: Diagnostic, input: &Input, config: &Config) -> Diagnostic {
    let advice = if let Some(advice) = advice_on_forgotten_flag(input, config) {
        advice.into()
    } else if error.other_format == Some(OtherFormat::UnmarkedUtf16) {
        "use --encoding utf-16le, or utf-16be if that fails, or save it as UTF-8".into()
    } else if error.is_misnamed_sgf(&input.path)
        && let Ok(new_path) = unused_sgf_path(&input.path)
    {
        format!("Go programs need the extension, so rename it to {}", printable(&new_path))
    } else {
        return error;
    };
    error.with_advice(Some(advice))
}

/// Returns advice if `input` seems meant as the destination, as in `ngf2sgf in.ngf out.sgf` and
/// `ngf2sgf games sgf`. An existing file never counts, because the user may have annotated it.
fn advice_on_forgotten_flag(input: &Input, config: &Config) -> Option<&'static str> {
    let path = &input.path;
    let is_last_of_several = matches!(&config.inputs[..], [_, .., last] if last == path);
    if !is_last_of_several || !config.collection().is_some_and(is_dash) {
        return None;
    }
    let is_missing = is_missing(path).unwrap_or(false);
    if is_missing && has_sgf_extension(path) {
        Some("to write to this file, put -o before its name")
    } else if input.is_nothing_found() || (is_missing && path.extension().is_none()) {
        Some("to write into this directory, put -d before its name")
    } else {
        None
    }
}
