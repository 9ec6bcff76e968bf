//! Puts into words what has become of a file, and what the user can do about it.

use std::path::Path;

use ngf2sgf::Printable;

use super::decide::{Obstacle, Pin, Replaced, Role, Verdict};
use super::sink::cannot_write;
use crate::cli::diagnostic::{Diagnostic, counted, name_the_encoding};
use crate::cli::paths::name_of;
use crate::cli::stored::difference::{Difference, Differences, Subject, Weight};
use crate::cli::stored::{Gap, Place};

const MOVE_IT: &str = "rename or move it, and run again";

/// What there is to say of a file that causes no trouble. A dry run names more than a real one.
pub fn note(verdict: &Verdict, path: &Path, is_dry_run: bool) -> Option<String> {
    let replaced = if is_dry_run { "would replace" } else { "replaced" };
    let (verb, detail) = match verdict {
        Verdict::Replace(Replaced::Untouched(found)) => {
            (replaced, found.weight().map(|_| format!(": {}", list(found, "had"))))
        }
        Verdict::Replace(Replaced::Edited) => (replaced, Some(", which was edited".into())),
        Verdict::Replace(Replaced::Unreadable) => {
            (replaced, Some(", which could not be read".into()))
        }
        _ if !is_dry_run => return None,
        Verdict::Write => ("would write", None),
        Verdict::Skip { is_edited } => {
            ("would keep", is_edited.then(|| ", which is edited".into()))
        }
        Verdict::Unchanged | Verdict::Keep(_) => return None,
    };
    Some(format!("{verb} {}{}", name_of(path), detail.unwrap_or_default()))
}

/// Why the file at `path` is kept.
pub fn diagnostic(obstacle: &Obstacle, path: &Path, role: Role) -> Diagnostic {
    let mut diagnostic = Diagnostic::of(obstacle.trouble(), cause(obstacle, path));
    diagnostic.message.advice = match role {
        Role::OwnFile => advice_on_own_file(obstacle, path),
        Role::Collection { .. } => advice_on_collection(obstacle, path),
        Role::Rows => Some("choose another name for the report or the index".into())
            .filter(|_| !matches!(obstacle, Obstacle::WriteFailed(_))),
    };
    if obstacle.is_error(role) { diagnostic } else { diagnostic.into_warning() }
}

fn cause(obstacle: &Obstacle, path: &Path) -> String {
    use Obstacle::*;
    let reason = match obstacle {
        WriteFailed(error) => return cannot_write(path, error).to_string(),
        Correction(found) | CutInput(found) | Loss(found) => list(found, "has"),
        Mended(found) => {
            format!("it is out of date, but was read in another encoding; {}", list(found, "has"))
        }
        FailedInput(found) if found.listed.is_empty() => "something failed".into(),
        FailedInput(found) => format!("something failed; {}", list(found, "has")),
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
        Changed => "it has changed during this run".into(),
        Unreadable(error) => format!("it cannot be read: {error}"),
    };
    format!("{} is kept: {reason}", name_of(path))
}

fn advice_on_own_file(obstacle: &Obstacle, path: &Path) -> Option<String> {
    use Obstacle::*;
    Some(match obstacle {
        Correction(found) if found.weight() == Some(Weight::Preferred) => {
            "if the stored text is right, run with no preferred encoding; if not, pass -u/--update"
                .into()
        }
        Correction(found) => set_hint(found) + "pass -u/--update to take the correction",
        Mended(found) if found.has_correction => name_the_encoding(Some(path)) + " and -u",
        Mended(_) => name_the_encoding(Some(path)),
        CutInput(_) => "the input seems to be cut short, so download the game again, and put the \
                        new file in the input's place"
            .into(),
        Loss(found) => format!("{}it may be the only copy, so {MOVE_IT}", set_hint(found)),
        Pinned(Pin::ReadOnly) => "make it writable, and run again".into(),
        Behind(_) => format!("to get all of the input too, {MOVE_IT}"),
        Pinned(Pin::Link) | OtherGame | NotSgf => MOVE_IT.into(),
        Changed => "run again".into(),
        _ => return None,
    })
}

fn advice_on_collection(obstacle: &Obstacle, path: &Path) -> Option<String> {
    use Obstacle::*;
    let first_choice = match obstacle {
        Protected(_) | Changed | WriteFailed(_) => return advice_on_own_file(obstacle, path),
        Correction(_) | CutInput(_) | Pinned(_) => advice_on_own_file(obstacle, path)?,
        Mended(found) if found.has_correction => "pass the same --encoding again, and -u".into(),
        Mended(_) => "pass the same --encoding again".into(),
        Loss(found) => set_hint(found) + "it may be the only copy, so choose another name for -o",
        _ => "choose another name for -o".into(),
    };
    Some(first_choice + "; -f/--force would replace it anyway")
}

/// Advice that goes first if a stored value may have come from `--set`. Otherwise it is empty.
fn set_hint(found: &Differences) -> String {
    let mut ids =
        Vec::from_iter(found.listed.iter().filter_map(|it| match &it.subject {
            Subject::Value {
                place: place @ (Place::Property(_) | Place::OtherNote(_)), ..
            } if it.weight > Weight::Reread => place.id().map(|id| id.escape_ascii().to_string()),
            _ => None,
        }));
    ids.dedup();
    match ids.is_empty() {
        true => String::new(),
        false => format!("if you set {}, pass the same --set again; if not, ", ids.join(" or ")),
    }
}

/// What the stored file has, or had.
fn list(found: &Differences, has: &str) -> String {
    let listed = found.listed.iter().map(|it| format!("it {has} {}", difference(it)));
    let more = counted(found.unlisted as u64, "more difference");
    let more = (found.unlisted > 0).then(|| format!("it {has} {more}"));
    Vec::from_iter(listed.chain(more)).join("; ")
}

fn difference(Difference { game, subject, .. }: &Difference) -> String {
    let versus = |stored: String, fresh: String| format!("{stored}, and the input has {fresh}");
    let board = |(size, stones): (u8, usize)| {
        format!("a {size}x{size} board with {}", counted(stones as u64, "handicap stone"))
    };
    let words = match subject {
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
    };
    words + &in_game(*game)
}

fn in_game(number: Option<usize>) -> String {
    number.map(|number| format!(" (game {number})")).unwrap_or_default()
}

fn quoted(text: &str) -> String {
    const LONGEST: usize = 200;
    let ellipsis = if text.chars().count() > LONGEST { "..." } else { "" };
    format!("\"{}{ellipsis}\"", Printable(&format!("{text:.LONGEST$}")))
}
