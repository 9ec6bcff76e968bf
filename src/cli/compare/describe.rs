//! Formats differences for messages.

use ngf2sgf::Printable;

use super::difference::{Differences, Setup, Subject};
use super::game::Field;
use crate::cli::diagnostic::pluralize;

const MAX_QUOTED_CHARS: usize = 200;

/// Lists the most serious differences. `verb` is `has`, or `had` for a file that was replaced.
pub fn differences(differences: &Differences, verb: &str) -> String {
    let examples = differences
        .examples
        .iter()
        .map(|example| subject(&example.subject) + &game_suffix(example.game));
    let rest = more(differences.count - differences.examples.len(), "difference");
    let parts: Vec<_> = examples.chain(rest).map(|part| format!("it {verb} {part}")).collect();
    parts.join("; ")
}

/// Returns a phrase for each listed encoding fix, and one that counts any others.
pub fn encoding_fixes(differences: &Differences) -> impl Iterator<Item = String> {
    let fixes = &differences.encoding_fixes;
    fixes.listed.iter().map(subject).chain(more(fixes.count() - fixes.listed.len(), "such value"))
}

/// Returns ` (game 2)` or the like, or nothing if the file has only one game.
pub fn game_suffix(number: Option<usize>) -> String {
    number.map(|number| format!(" (game {number})")).unwrap_or_default()
}

fn more(count: usize, noun: &str) -> Option<String> {
    (count > 0).then(|| pluralize(count as u64, &format!("more {noun}")))
}

fn subject(subject: &Subject) -> String {
    let versus = |old: String, new: String| format!("{old}, but the input has {new}");
    let moves = |count: usize| pluralize(count as u64, "move");
    match subject {
        Subject::MissingGames { count, example } => games(*count, "game", "lacks", example),
        Subject::IncompleteCopies { count, example } => {
            games(*count, "truncated or unfinished game", "has in full", example)
        }
        Subject::Setup { old, new } => versus(setup(*old), setup(*new)),
        Subject::Moves { old_count, new_count, first_difference } => {
            let counts = versus(moves(*old_count), moves(*new_count));
            match first_difference {
                Some(number) => format!("{counts}, and they differ at move {number}"),
                None => counts,
            }
        }
        Subject::Value { field, old, new } => {
            let field = match field {
                Field::Property(id) => id.escape_ascii().to_string(),
                Field::Note(_) | Field::OtherNote(_) => "the GC line".into(),
                Field::Comment(number) => format!("the move {number} comment"),
            };
            versus(format!("{field} {}", quote(old)), new.as_deref().map_or("none".into(), quote))
        }
    }
}

fn games(count: usize, noun: &str, predicate: &str, example: &str) -> String {
    let intro = if count > 1 { "such as" } else { "namely" };
    format!(
        "{} that the input {predicate}, {intro} {}",
        pluralize(count as u64, noun),
        quote(example)
    )
}

fn setup(Setup { size, handicap_stones }: Setup) -> String {
    format!("a {size}x{size} board with {}", pluralize(handicap_stones as u64, "handicap stone"))
}

fn quote(text: &str) -> String {
    format!("\"{:.MAX_QUOTED_CHARS$}\"", Printable(text))
}
