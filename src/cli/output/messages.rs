//! Puts into words what has become of a file, and what the user can do about it.

use std::path::Path;

use ngf2sgf::{Options, Printable};

use super::policy::{Outcome, OutputKind, Pin, Refusal};
use super::sink::cannot_write;
use crate::cli::compare::difference::{DifferenceKind, Differences, EncodingFixes, Subject};
use crate::cli::compare::{Comparison, Field, Gap};
use crate::cli::diagnostic::{Diagnostic, encoding_label, pluralize, reconvert_advice};
use crate::cli::paths::output_name;

const MOVE_IT: &str = "rename or move it, and run again";
const OTHER_NAME: &str = "choose another name for -o";
const MAKE_IT_WRITABLE: &str = "make it writable (or ask its owner to)";

/// What there is to say of a file that causes no trouble. A dry run names more than a real one.
pub fn notes(outcome: &Outcome, path: &Path, is_dry_run: bool) -> Vec<String> {
    let note = |verb: &str, detail: &str| format!("{verb} {}{detail}", output_name(path));
    let replaced = if is_dry_run { "would replace" } else { "replaced" };
    vec![match outcome {
        Outcome::Replace(Ok(Comparison::Unedited(found))) if found.weight().is_some() => {
            note(replaced, &format!(": {}", list(found, "had")))
        }
        Outcome::Replace(Ok(Comparison::Edited(_))) => note(replaced, ", which was edited"),
        Outcome::Replace(Ok(_)) => note(replaced, ""),
        Outcome::Replace(Err(_)) => note(replaced, ", which could not be read"),
        Outcome::Write if is_dry_run => note("would write", ""),
        Outcome::Keep { is_edited } if is_dry_run => {
            note("would keep", if *is_edited { ", which is edited" } else { "" })
        }
        Outcome::Unchanged(found) if is_dry_run => {
            let texts = mended_texts(&found.mended);
            let detail = |text| format!(", which was read in another encoding: it has {text}");
            return texts.map(|text| note("would keep", &detail(text))).collect();
        }
        _ => return Vec::new(),
    }]
}

/// Why the SGF file of one input is kept.
pub fn of_own_file(refusal: &Refusal, path: &Path) -> Diagnostic {
    let advice = match refusal {
        Refusal::Differs(found, pin) => {
            advice_on_differences(found, *pin, MOVE_IT, &reconvert_advice(Some(path)))
        }
        _ => advice(refusal, MOVE_IT),
    };
    diagnostic(refusal, path, OutputKind::OwnFile, advice)
}

/// Why the file of `-o` is kept.
pub fn of_collection(
    refusal: &Refusal,
    path: &Path,
    options: &Options,
    has_failure: bool,
) -> Diagnostic {
    let advice = match refusal {
        Refusal::Differs(found, _)
            if has_failure && found.weight() == Some(DifferenceKind::Loss) =>
        {
            Some("first mend the input that has failed, and run again".into())
        }
        Refusal::Differs(found, pin) => advice_on_collection(found, *pin, options),
        Refusal::Edited | Refusal::Unreadable(_) => Some(OTHER_NAME.into()),
        _ => advice(refusal, OTHER_NAME),
    };
    let advice = advice.map(|it| it + "; -f/--force would replace it anyway");
    diagnostic(refusal, path, OutputKind::Collection, advice)
}

fn diagnostic(
    refusal: &Refusal,
    path: &Path,
    role: OutputKind,
    advice: Option<String>,
) -> Diagnostic {
    let mut diagnostic = Diagnostic::of(refusal.trouble(), cause(refusal, path));
    (diagnostic.severity, diagnostic.message.advice) = (refusal.severity(role), advice);
    diagnostic
}

/// Why the file in the place of the report or the index is kept.
pub fn of_rows(refusal: &Refusal, path: &Path) -> String {
    match refusal {
        Refusal::WriteFailed(_) => cause(refusal, path),
        Refusal::PartialJsonLines => cause(refusal, path) + "; delete it, and run again",
        _ => cause(refusal, path) + "; choose another name for the report or the index",
    }
}

fn cause(refusal: &Refusal, path: &Path) -> String {
    use Refusal::*;
    let reason = match refusal {
        WriteFailed(error) => return cannot_write(path, error).to_string(),
        Differs(found, _) if found.weight() == Some(DifferenceKind::EncodingFix) => {
            format!("it is out of date, but was read in another encoding; {}", list(found, "has"))
        }
        Differs(found, _) => list(found, "has"),
        Pinned(Pin::ReadOnly) => "it is read-only, and is out of date".into(),
        Pinned(Pin::Link) => "it is a symbolic link, and is out of date".into(),
        Edited => "it is edited, or is not our SGF".into(),
        Behind(Gap::Moves { game, shared, moves }) => format!(
            "it is edited, and parts from the input at move {}{}, so it has {shared} of {}",
            shared + 1,
            in_game(*game),
            pluralize(*moves as u64, "move")
        ),
        Behind(Gap::Games { stored, fresh }) => {
            format!("it is edited, and has {stored} of the input's {fresh} games")
        }
        OtherGame => "it holds another game".into(),
        NotSgf => "it is not readable SGF".into(),
        NotJsonLines => "it is not a report or an index".into(),
        PartialJsonLines => "an interrupted run has left it incomplete".into(),
        Protected(protection) => format!("it {protection}, and is never replaced"),
        Changed => "it has changed during this run, so run again".into(),
        Unreadable(error) => format!("it cannot be read: {error}"),
    };
    format!("{} is kept: {reason}", output_name(path))
}

/// `elsewhere` says how to get the SGF and keep the file too.
fn advice(refusal: &Refusal, elsewhere: &str) -> Option<String> {
    use Refusal::*;
    match refusal {
        Pinned(Pin::ReadOnly) => Some(format!("{MAKE_IT_WRITABLE}, and run again")),
        Behind(_) => Some(format!("to get all of the input too, {elsewhere}")),
        Pinned(Pin::Link) | OtherGame | NotSgf => Some(elsewhere.into()),
        _ => None,
    }
}

/// `--encoding` would hold for all the inputs of a collection, so its mended names need
/// `--prefer-encoding`. But that yields to a player's country, and to text that looks like UTF-8.
fn advice_on_collection(
    found: &Differences,
    pin: Option<Pin>,
    options: &Options,
) -> Option<String> {
    let charset = found.mended.charsets.first().copied();
    let label = charset.map(encoding_label).unwrap_or_default();
    match (found.weight()?, charset) {
        (DifferenceKind::EncodingFix, None) => {
            Some(format!("its names were read in several encodings, so {OTHER_NAME}"))
        }
        (DifferenceKind::EncodingFix, _) if charset == options.preferred_charset => Some(format!(
            "if every input is in that encoding, pass --encoding {label} in place of \
             --prefer-encoding; if not, {OTHER_NAME}"
        )),
        _ => advice_on_differences(
            found,
            pin,
            OTHER_NAME,
            &format!("pass --prefer-encoding {label}"),
        ),
    }
}

/// `elsewhere` says how to get the SGF and keep the file too, and `encoding` how to get the mended
/// names again.
fn advice_on_differences(
    found: &Differences,
    pin: Option<Pin>,
    elsewhere: &str,
    encoding: &str,
) -> Option<String> {
    let first = if pin.is_some() { &format!("{MAKE_IT_WRITABLE}, and ") } else { "" };
    let set = |how: &str| set_hint(found, how);
    let heaviest = found.examples.first()?;
    Some(match heaviest.weight {
        DifferenceKind::Loss => {
            let how = match found.mended.charsets[..] {
                [] => "instead".into(),
                _ => format!("instead, and {encoding}"),
            };
            format!("it may be the only copy, so {elsewhere}{}", set(&how))
        }
        DifferenceKind::Truncation => {
            "the input seems to be cut short, so move it elsewhere and keep it, and \
                           download the game again to the same place, under the same name"
                .into()
        }
        _ if pin == Some(Pin::Link) => format!("it is a symbolic link, so {elsewhere}"),
        DifferenceKind::EncodingFix if found.has_correction() => {
            format!("{first}{encoding} and -u{}", set("too"))
        }
        DifferenceKind::EncodingFix => format!("{first}{encoding}"),
        _ if found.has_doubtful_reading => format!(
            "if the stored text is right, run with no named or preferred encoding; if not, \
             {first}pass -u/--update{}",
            set("too")
        ),
        _ if found.count == 1 && matches!(heaviest.subject, Subject::Copies { .. }) => {
            format!("no move would be lost, so {first}pass -u/--update to keep only the whole copy")
        }
        _ => format!("{first}pass -u/--update to take the correction{}", set("instead")),
    })
}

/// Further advice if a stored value may have come from `--set`. Otherwise it is empty.
fn set_hint(found: &Differences, how: &str) -> String {
    let ids = found.settable_ids.iter().map(|id| id.escape_ascii().to_string());
    match Vec::from_iter(ids).join(" or ") {
        ids if ids.is_empty() => ids,
        ids => format!("; if you set {ids}, pass the same --set again {how}"),
    }
}

/// The heaviest few things that the stored file has, or had.
fn list(found: &Differences, has: &str) -> String {
    let listed = found.examples.iter().map(|it| difference(&it.subject) + &in_game(it.game));
    let more = more(found.count - found.examples.len(), "difference");
    Vec::from_iter(listed.chain(more).map(|what| format!("it {has} {what}"))).join("; ")
}

fn mended_texts(mended: &EncodingFixes) -> impl Iterator<Item = String> {
    mended
        .first
        .iter()
        .map(difference)
        .chain(more(mended.count() - mended.first.len(), "such text"))
}

fn more(count: usize, noun: &str) -> Option<String> {
    (count > 0).then(|| pluralize(count as u64, &format!("more {noun}")))
}

fn difference(subject: &Subject) -> String {
    let versus = |stored: String, fresh: String| format!("{stored}, and the input has {fresh}");
    let board = |(size, stones): (u8, usize)| {
        format!("a {size}x{size} board with {}", pluralize(stones as u64, "handicap stone"))
    };
    let games = |count: usize, noun: &str, what: &str, title: &str| {
        let which = if count > 1 { "such as" } else { "namely" };
        format!(
            "{} that the input {what}, {which} {}",
            pluralize(count as u64, noun),
            quoted(title)
        )
    };
    match subject {
        Subject::Games { count, title } => games(*count, "game", "lacks", title),
        Subject::Copies { count, title } => {
            games(*count, "cut or unfinished game", "has in full", title)
        }
        Subject::Boards([stored, fresh]) => versus(board(*stored), board(*fresh)),
        Subject::Moves { counts, parting } => {
            let [stored, fresh] = counts.map(|count| pluralize(count as u64, "move"));
            let parting = parting.map(|at| format!(", which differ at move {at}"));
            versus(stored, fresh + &parting.unwrap_or_default())
        }
        Subject::Value { field, stored, fresh } => {
            let field = match field {
                Field::Property(id) => id.escape_ascii().to_string(),
                Field::Note(_) | Field::OtherNote(_) => "the GC line".into(),
                Field::Comment(number) => format!("on move {number} the comment"),
            };
            versus(
                format!("{field} {}", quoted(stored)),
                fresh.as_deref().map_or("none".into(), quoted),
            )
        }
    }
}

fn in_game(number: Option<usize>) -> String {
    number.map(|number| format!(" (game {number})")).unwrap_or_default()
}

fn quoted(text: &str) -> String {
    format!("\"{:.200}\"", Printable(text))
}
