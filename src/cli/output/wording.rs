//! Puts into words what has become of a file, and what the user can do about it.

use std::collections::HashSet;
use std::path::Path;

use ngf2sgf::{Options, Printable};

use super::decide::{Obstacle, Pin, Role, Verdict};
use super::sink::cannot_write;
use crate::cli::diagnostic::{Diagnostic, counted, name_the_encoding};
use crate::cli::paths::name_of;
use crate::cli::stored::difference::{Difference, Differences, Subject, Weight};
use crate::cli::stored::{Comparison, Gap, Place};

const MOVE_IT: &str = "rename or move it, and run again";
const MAKE_IT_WRITABLE: &str = "make it writable (or ask its owner to)";

/// What there is to say of a file that causes no trouble. A dry run names more than a real one.
pub fn notes(verdict: &Verdict, path: &Path, is_dry_run: bool) -> Vec<String> {
    let note = |verb: &str, detail: &str| format!("{verb} {}{detail}", name_of(path));
    let replaced = if is_dry_run { "would replace" } else { "replaced" };
    vec![match verdict {
        Verdict::Replace(Ok(Comparison::Untouched(found))) if found.weight().is_some() => {
            note(replaced, &format!(": {}", list(found, "had")))
        }
        Verdict::Replace(Ok(Comparison::Edited(_))) => note(replaced, ", which was edited"),
        Verdict::Replace(Ok(_)) => note(replaced, ""),
        Verdict::Replace(Err(_)) => note(replaced, ", which could not be read"),
        Verdict::Write if is_dry_run => note("would write", ""),
        Verdict::Keep { is_edited } if is_dry_run => {
            note("would keep", if *is_edited { ", which is edited" } else { "" })
        }
        Verdict::Unchanged(mended) if is_dry_run => {
            let texts = each_once(mended.list.iter().map(|it| difference(&it.subject)));
            let detail = |text| format!(", which was read in another encoding: it has {text}");
            return texts.map(|text| note("would keep", &detail(text))).collect();
        }
        _ => return Vec::new(),
    }]
}

/// Why the SGF file of one input is kept.
pub fn of_own_file(obstacle: &Obstacle, path: &Path, options: &Options) -> Diagnostic {
    let advice = advice(obstacle, options, MOVE_IT, &name_the_encoding(Some(path)));
    diagnostic(obstacle, path, Role::OwnFile, advice)
}

/// Why the file of `-o` is kept.
pub fn of_collection(
    obstacle: &Obstacle,
    path: &Path,
    options: &Options,
    has_failure: bool,
) -> Diagnostic {
    let (elsewhere, encoding) = ("choose another name for -o", "pass the same --encoding again");
    let advice = match obstacle {
        Obstacle::Differs(found, _) if has_failure && found.weight() == Some(Weight::Loss) => {
            Some("first mend the input that has failed, and run again".into())
        }
        Obstacle::Edited | Obstacle::Unreadable(_) => Some(elsewhere.into()),
        _ => advice(obstacle, options, elsewhere, encoding),
    };
    let advice = advice.map(|it| it + "; -f/--force would replace it anyway");
    diagnostic(obstacle, path, Role::Collection, advice)
}

fn diagnostic(obstacle: &Obstacle, path: &Path, role: Role, advice: Option<String>) -> Diagnostic {
    let mut diagnostic = Diagnostic::of(obstacle.trouble(), cause(obstacle, path));
    (diagnostic.severity, diagnostic.message.advice) = (obstacle.severity(role), advice);
    diagnostic
}

/// Why the file in the place of the report or the index is kept.
pub fn of_rows(obstacle: &Obstacle, path: &Path) -> String {
    match obstacle {
        Obstacle::WriteFailed(_) => cause(obstacle, path),
        _ => cause(obstacle, path) + "; choose another name for the report or the index",
    }
}

fn cause(obstacle: &Obstacle, path: &Path) -> String {
    use Obstacle::*;
    let reason = match obstacle {
        WriteFailed(error) => return cannot_write(path, error).to_string(),
        Differs(found, _) if found.weight() == Some(Weight::Mended) => {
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
            counted(*moves as u64, "move")
        ),
        Behind(Gap::Games { stored, fresh }) => {
            format!("it is edited, and has {stored} of the input's {fresh} games")
        }
        OtherGame => "it holds another game".into(),
        NotSgf => "it is not readable SGF".into(),
        NotRows => "it is not a report or an index".into(),
        Protected(protection) => format!("it {protection}, and is never replaced"),
        Changed => "it has changed during this run, so run again".into(),
        Unreadable(error) => format!("it cannot be read: {error}"),
    };
    format!("{} is kept: {reason}", name_of(path))
}

/// `elsewhere` says how to get the SGF and keep the file too, and `encoding` how to name the
/// encoding again.
fn advice(
    obstacle: &Obstacle,
    options: &Options,
    elsewhere: &str,
    encoding: &str,
) -> Option<String> {
    use Obstacle::*;
    let (found, pin) = match obstacle {
        Differs(found, pin) => (found, *pin),
        Pinned(Pin::ReadOnly) => return Some(format!("{MAKE_IT_WRITABLE}, and run again")),
        Behind(_) => return Some(format!("to get all of the input too, {elsewhere}")),
        Pinned(Pin::Link) | OtherGame | NotSgf => return Some(elsewhere.into()),
        _ => return None,
    };
    let has_correction = found.list.iter().any(|it| it.weight == Weight::Correction);
    let first = if pin.is_some() { &format!("{MAKE_IT_WRITABLE}, and ") } else { "" };
    Some(match found.weight()? {
        Weight::Loss => format!("it may be the only copy, so {elsewhere}{}", set_hint(found)),
        Weight::CutOff => "the input seems to be cut short, so move it elsewhere and keep it, and \
                           download the game again under the same name"
            .into(),
        _ if pin == Some(Pin::Link) => format!("it is a symbolic link, so {elsewhere}"),
        Weight::Mended if has_correction => format!("{first}{encoding} and -u"),
        Weight::Mended => format!("{first}{encoding}"),
        _ if options.preferred_charset.is_some() && found.list.iter().any(is_beyond_ascii) => {
            format!(
                "if the stored text is right, run with no preferred encoding; if not, {first}pass \
                 -u/--update"
            )
        }
        _ => format!("{first}pass -u/--update to take the correction{}", set_hint(found)),
    })
}

fn is_beyond_ascii(difference: &Difference) -> bool {
    matches!(&difference.subject, Subject::Value { stored, .. } if !stored.is_ascii())
}

/// Further advice if a stored value may have come from `--set`. Otherwise it is empty.
fn set_hint(found: &Differences) -> String {
    let ids =
        found.list.iter().filter_map(|it| match &it.subject {
            Subject::Value {
                place: place @ (Place::Property(_) | Place::OtherNote(_)), ..
            } if it.weight > Weight::Reread => place.id().map(|id| id.escape_ascii().to_string()),
            _ => None,
        });
    match Vec::from_iter(each_once(ids)).join(" or ") {
        ids if ids.is_empty() => ids,
        ids => format!("; if you set {ids}, pass the same --set again instead"),
    }
}

fn each_once(texts: impl Iterator<Item = String>) -> impl Iterator<Item = String> {
    let mut seen = HashSet::new();
    texts.filter(move |text| seen.insert(text.clone()))
}

/// The heaviest few things that the stored file has, or had.
fn list(found: &Differences, has: &str) -> String {
    let (listed, rest) = found.list.split_at(found.list.len().min(5));
    let listed = listed.iter().map(|it| difference(&it.subject) + &in_game(it.game));
    let more = (!rest.is_empty()).then(|| counted(rest.len() as u64, "more difference"));
    Vec::from_iter(listed.chain(more).map(|what| format!("it {has} {what}"))).join("; ")
}

fn difference(subject: &Subject) -> String {
    let versus = |stored: String, fresh: String| format!("{stored}, and the input has {fresh}");
    let board = |(size, stones): (u8, usize)| {
        format!("a {size}x{size} board with {}", counted(stones as u64, "handicap stone"))
    };
    match subject {
        Subject::Games { count, title } => {
            let which = if *count > 1 { "such as" } else { "namely" };
            let games = counted(*count as u64, "game");
            format!("{games} that the input lacks, {which} {}", quoted(title))
        }
        Subject::Boards([stored, fresh]) => versus(board(*stored), board(*fresh)),
        Subject::Moves { counts, parting } => {
            let [stored, fresh] = counts.map(|count| counted(count as u64, "move"));
            let parting = parting.map(|at| format!(", which differ at move {at}"));
            versus(stored, fresh + &parting.unwrap_or_default())
        }
        Subject::Value { place, stored, fresh } => {
            let place = match place {
                Place::Property(id) => id.escape_ascii().to_string(),
                Place::Note(_) | Place::OtherNote(_) => "the GC line".into(),
                Place::Comment(number) => format!("on move {number} the comment"),
            };
            versus(
                format!("{place} {}", quoted(stored)),
                fresh.as_deref().map_or("none".into(), quoted),
            )
        }
    }
}

fn in_game(number: Option<usize>) -> String {
    number.map(|number| format!(" (game {number})")).unwrap_or_default()
}

fn quoted(text: &str) -> String {
    const LONGEST: usize = 200;
    let ellipsis = if text.chars().count() > LONGEST { "..." } else { "" };
    format!("\"{}{ellipsis}\"", Printable(&format!("{text:.LONGEST$}")))
}
