//! The messages about what became of an output, and what the user can do about it.

use std::io;
use std::path::Path;

use ngf2sgf::Options;

use super::policy::{Outcome, OutputKind, Refusal};
use super::protect::Protection;
use super::write::TempDirUnusable;
use crate::cli::advice::{encoding_label, reconvert_advice};
use crate::cli::compare::difference::{DifferenceKind, Differences, Subject};
use crate::cli::compare::{Comparison, Gap, describe};
use crate::cli::config::Config;
use crate::cli::diagnostic::{Code, Diagnostic, Severity, pluralize};
use crate::cli::paths::{output_name, parent_dir, printable};

pub const MTIME_DENIED: &str = "some modification times could not be set, because the filesystem does not allow it or \
     another user owns the file";

const MOVE_IT: &str = "rename or move it, and run again";
const CHOOSE_ANOTHER_NAME: &str = "choose another name for -o";
const MAKE_IT_WRITABLE: &str = "make it writable (or ask its owner to)";

/// Adds the path of an output to an error from writing it.
pub fn cannot_write(path: &Path, error: &io::Error) -> io::Error {
    let is_from_dry_run = matches!(error.get_ref(), Some(inner) if inner.is::<TempDirUnusable>());
    let verb = if is_from_dry_run { "compare" } else { "write" };
    io::Error::new(error.kind(), format!("cannot {verb} {}: {error}", output_name(path)))
}

/// Returns the notes to print for an outcome. A real run mentions only the files that it replaces,
/// and `--check` only those that make it fail.
pub fn notes(outcome: &Outcome, path: &Path, config: &Config) -> Vec<String> {
    let note = |verb: &str, detail: &str| format!("{verb} {}{detail}", output_name(path));
    let lists_kept_files = config.is_dry_run && !config.fail_if_outdated;
    match outcome {
        Outcome::Replaced(comparison) => {
            let verb = if config.is_dry_run { "would replace" } else { "replaced" };
            vec![note(verb, &replacement_detail(comparison))]
        }
        Outcome::Written if config.is_dry_run => vec![note("would write", "")],
        Outcome::Skipped { is_edited } if lists_kept_files => {
            vec![note("would keep", if *is_edited { ", which is edited" } else { "" })]
        }
        Outcome::Unchanged(differences) if lists_kept_files => {
            describe::encoding_fixes(differences)
                .map(|fix| {
                    note(
                        "would keep",
                        &format!(", which was converted with a different encoding: it has {fix}"),
                    )
                })
                .collect()
        }
        Outcome::Written
        | Outcome::Skipped { .. }
        | Outcome::Unchanged(_)
        | Outcome::Refused(_) => Vec::new(),
    }
}

/// Returns the last line of a `--check` that would write this many files.
pub fn outdated_outputs(count: u64) -> String {
    let (verb, pronoun) = if count == 1 { ("is", "it") } else { ("are", "them") };
    format!(
        "{} {verb} missing or out of date; run without --check to write {pronoun}",
        pluralize(count, "SGF file")
    )
}

fn replacement_detail(comparison: &Comparison) -> String {
    match comparison {
        Comparison::Unedited(differences) if differences.count > 0 => {
            format!(": {}", describe::differences(differences, "had"))
        }
        Comparison::Unedited(_) | Comparison::Empty | Comparison::Same => String::new(),
        Comparison::Edited(_) => ", which was edited".into(),
        Comparison::Unreadable(_) => ", which could not be read".into(),
    }
}

/// Explains why `rejected` is not converted, when `owner` has the same output.
pub fn explain_collision(owner: &Path, rejected: &Path, output: &Path) -> Diagnostic {
    let advice = if parent_dir(owner) == parent_dir(rejected) {
        "rename it"
    } else {
        "rename it, or keep their directories by naming a parent of both or by using \
         --files-from"
    };
    let [owner, rejected, output] = [owner, rejected, output].map(printable);
    let problem =
        format!("{owner} and {rejected} both map to {output}, so {rejected} is not converted");
    Diagnostic::error(Code::OutputCollision, problem).with_advice(Some(advice.into()))
}

pub fn explain_per_input_refusal(refusal: &Refusal, path: &Path, config: &Config) -> Diagnostic {
    let advice = match refusal {
        Refusal::Differs(differences, protection) => {
            let charset = differences.encoding_fixes.charsets.first().copied();
            let label = charset.map_or("LABEL".into(), encoding_label);
            let encoding_advice =
                format!("{} {label}", reconvert_advice(Some(path), &config.options));
            advice_on_differences(differences, *protection, MOVE_IT, &encoding_advice)
        }
        _ => general_advice(refusal, MOVE_IT),
    };
    to_diagnostic(refusal, path, OutputKind::PerInput).with_advice(advice)
}

pub fn explain_collection_refusal(
    refusal: &Refusal,
    path: &Path,
    config: &Config,
    has_failed_input: bool,
) -> Diagnostic {
    let advice = match refusal {
        Refusal::Differs(differences, _)
            if has_failed_input && differences.worst_kind() == Some(DifferenceKind::Loss) =>
        {
            Some("fix the input that failed, and run again".into())
        }
        Refusal::Differs(differences, protection) => {
            advice_on_collection(differences, *protection, &config.options)
        }
        Refusal::EditedCollection | Refusal::Unreadable(_) => Some(CHOOSE_ANOTHER_NAME.into()),
        _ => general_advice(refusal, CHOOSE_ANOTHER_NAME),
    };
    let advice = advice.map(|advice| advice + "; --force would replace it anyway");
    to_diagnostic(refusal, path, OutputKind::Collection).with_advice(advice)
}

pub fn explain_json_lines_refusal(refusal: &Refusal, path: &Path) -> String {
    let problem = problem(refusal, path);
    match refusal {
        Refusal::WriteFailed(_) => problem,
        Refusal::PartialJsonLines => problem + "; delete it, and run again",
        _ => problem + "; choose another name for the report or the index",
    }
}

fn to_diagnostic(refusal: &Refusal, path: &Path, kind: OutputKind) -> Diagnostic {
    let severity = if refusal.is_warning(kind) { Severity::Warning } else { Severity::Error };
    Diagnostic { severity, ..Diagnostic::error(refusal.code(), problem(refusal, path)) }
}

fn problem(refusal: &Refusal, path: &Path) -> String {
    let reason = match refusal {
        Refusal::WriteFailed(error) => return cannot_write(path, error).to_string(),
        Refusal::Differs(differences, _) => {
            let list = describe::differences(differences, "has");
            if differences.worst_kind() == Some(DifferenceKind::RevertsEncodingFix) {
                format!("it is out of date, and was converted with a different encoding: {list}")
            } else {
                list
            }
        }
        Refusal::Protected(protection) if protection.is_overridable() => {
            format!("it {protection}, and is out of date")
        }
        Refusal::Protected(protection) => format!("it {protection}"),
        Refusal::EditedCollection => "it has been edited, or was not written by ngf2sgf".into(),
        Refusal::EditedPartial(Gap::Moves { game, shared, total }) => format!(
            "it has been edited, and has only the first {shared} of the input's {}{}",
            pluralize(*total as u64, "move"),
            describe::game_suffix(*game),
        ),
        Refusal::EditedPartial(Gap::Games { present, total }) => {
            format!("it has been edited, and has only {present} of the input's {total} games")
        }
        Refusal::OtherGame => "it holds another game".into(),
        Refusal::NotSgf => "it is not complete SGF".into(),
        Refusal::NotJsonLines => "it is not a report or an index".into(),
        Refusal::PartialJsonLines => "an interrupted run has left it incomplete".into(),
        Refusal::ChangedConcurrently => {
            "another program changed it during this run; run again".into()
        }
        Refusal::Unreadable(error) => format!("it cannot be read: {error}"),
    };
    format!("not replacing {}: {reason}", output_name(path))
}

/// `rename_advice` says how to get the new SGF and keep the existing file too.
fn general_advice(refusal: &Refusal, rename_advice: &str) -> Option<String> {
    match refusal {
        Refusal::Protected(Protection::ReadOnly) => {
            Some(format!("{MAKE_IT_WRITABLE}, and run again"))
        }
        Refusal::EditedPartial(_) => {
            Some(format!("to convert the whole input too, {rename_advice}"))
        }
        Refusal::Protected(Protection::Symlink) | Refusal::OtherGame | Refusal::NotSgf => {
            Some(rename_advice.into())
        }
        _ => None,
    }
}

/// `--encoding` would apply to every input of a collection, so its encoding fixes need
/// `--prefer-encoding`. But that flag yields to a GIB player's country and to text that looks like
/// UTF-8, so it may have been passed already without effect.
fn advice_on_collection(
    differences: &Differences,
    protection: Option<Protection>,
    options: &Options,
) -> Option<String> {
    let charset = differences.encoding_fixes.charsets.first().copied();
    let label = charset.map(encoding_label).unwrap_or_default();
    if differences.worst_kind() == Some(DifferenceKind::RevertsEncodingFix) {
        if charset.is_none() {
            return Some(format!(
                "its names were converted with several encodings, so {CHOOSE_ANOTHER_NAME}"
            ));
        }
        if charset == options.preferred_charset {
            return Some(format!(
                "if every input is in that encoding, use --encoding {label} instead of \
                 --prefer-encoding; if not, {CHOOSE_ANOTHER_NAME}"
            ));
        }
    }
    let encoding_advice = format!("use --prefer-encoding {label}");
    advice_on_differences(differences, protection, CHOOSE_ANOTHER_NAME, &encoding_advice)
}

/// `rename_advice` says how to get the new SGF and keep the existing file too. `encoding_advice`
/// says how to convert with the encoding that the existing file was made with.
fn advice_on_differences(
    differences: &Differences,
    protection: Option<Protection>,
    rename_advice: &str,
    encoding_advice: &str,
) -> Option<String> {
    let chmod_first = match protection {
        Some(Protection::ReadOnly) => format!("{MAKE_IT_WRITABLE}, and "),
        _ => String::new(),
    };
    let or_set = |how: &str| advice_on_set_flag(differences, how);
    let worst = differences.examples.first()?;
    Some(match worst.kind {
        DifferenceKind::Loss => {
            let how = if differences.encoding_fixes.charsets.is_empty() {
                "instead".into()
            } else {
                format!("instead, and {encoding_advice}")
            };
            format!("this SGF may be the only copy, so {rename_advice}{}", or_set(&how))
        }
        DifferenceKind::Truncation => {
            "the input seems to be truncated, so move the input elsewhere and download the \
             game again to the same path"
                .into()
        }
        _ if protection == Some(Protection::Symlink) => {
            format!("it is a symbolic link, so {rename_advice}")
        }
        DifferenceKind::RevertsEncodingFix if differences.has_changed_value() => {
            format!("{chmod_first}{encoding_advice} and --update{}", or_set("too"))
        }
        DifferenceKind::RevertsEncodingFix => format!("{chmod_first}{encoding_advice}"),
        DifferenceKind::ValueChanged | DifferenceKind::Redecoded => {
            if differences.has_doubtful_decoding {
                format!(
                    "if the existing text is right, run without the encoding flag; if not, \
                     {chmod_first}use --update{}",
                    or_set("too")
                )
            } else if differences.count == 1
                && matches!(worst.subject, Subject::IncompleteCopies { .. })
            {
                format!(
                    "no move would be lost, so {chmod_first}use --update to keep only the complete \
                     copy"
                )
            } else {
                format!(
                    "{chmod_first}use --update to write the input's values{}",
                    or_set("instead")
                )
            }
        }
    })
}

/// Returns more advice if an existing value may have come from `--set`, and otherwise nothing.
fn advice_on_set_flag(differences: &Differences, how: &str) -> String {
    let ids: Vec<_> =
        differences.settable_ids.iter().map(|id| id.escape_ascii().to_string()).collect();
    if ids.is_empty() {
        return String::new();
    }
    format!("; if {} came from --set on all these inputs, repeat that flag {how}", ids.join(" or "))
}
