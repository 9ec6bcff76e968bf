//! Adds what the library cannot know to its messages: what the command did, and which flag helps.

use std::path::Path;

use ngf2sgf::{Charset, GuessedText, OtherFormat, Printable, Warning, WarningKind};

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

fn advice_on_warning(
    kind: WarningKind,
    guesses: &[GuessedText],
    input: &Input,
    config: &Config,
) -> Option<String> {
    let reconvert = || reconvert_advice(input.output.as_deref());
    Some(match kind {
        WarningKind::EncodingGuess => {
            let others = guesses.first().map(other_readings).unwrap_or_default();
            if config.collection_file().is_some() {
                format!(
                    "{others}if the guess is wrong, and all guessed names are in one language, run \
                     again with -u, and give the right label to --prefer-encoding"
                )
            } else {
                format!("{others}if the guess is wrong, {}", reconvert())
            }
        }
        WarningKind::EncodingMismatch => {
            "--encoding holds for every file, so name only the files that need it".into()
        }
        WarningKind::InvalidBytes => format!("if the encoding is wrong, {}", reconvert()),
        _ => return None,
    })
}

/// Formats the other readings of a guess, such as `-e gbk gives "清风"; `.
fn other_readings(guess: &GuessedText) -> String {
    let describe = |(charset, text): &(Charset, String)| {
        format!("-e {} gives \"{:.60}\"", encoding_label(*charset), Printable(text))
    };
    let readings: Vec<_> = guess.others.iter().map(describe).collect();
    if readings.is_empty() { String::new() } else { readings.join(", ") + "; " }
}

/// Returns the label to pass to `--encoding` for a charset.
pub fn encoding_label(charset: Charset) -> String {
    charset.name().to_ascii_lowercase()
}

/// Says how to convert one input again so that it is written to the same `output`. That needs its
/// own `-d`, because a file that is named directly does not keep its directories.
pub fn reconvert_advice(output: Option<&Path>) -> String {
    let advice = "convert this file on its own with --encoding";
    let Some(output) = output else { return advice.into() };
    let directory = printable(parent_dir(output));
    if directory.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) {
        format!("{advice} and -d {directory}")
    } else {
        format!("{advice} and -d \"{directory}\"")
    }
}

/// Adds advice to an error from reading `input`.
pub fn explain_error(error: Diagnostic, input: &Input, config: &Config) -> Diagnostic {
    let advice = if is_mistaken_output(&input.path, config) {
        "to write to this file, put -o before its name".into()
    } else if error.other_format == Some(OtherFormat::UnmarkedUtf16) {
        "pass -e utf-16le, or -e utf-16be if that fails".into()
    } else if error.is_misnamed_sgf(&input.path)
        && let Ok(new_path) = unused_sgf_path(&input.path)
    {
        format!("Go programs go by the name, so rename it to {}", printable(&new_path))
    } else {
        return error;
    };
    error.with_advice(Some(advice))
}

/// Returns whether `path` is the `out.sgf` of `ngf2sgf in.ngf out.sgf`. An existing file does not
/// count, because it may be a review that `-o` must not be advised for.
fn is_mistaken_output(path: &Path, config: &Config) -> bool {
    matches!(&config.inputs[..], [_, .., last] if last == path)
        && config.collection().is_some_and(is_dash)
        && has_sgf_extension(path)
        && is_missing(path).unwrap_or(false)
}
