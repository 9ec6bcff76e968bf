//! The values that release 0.1.0 read wrongly, by which its untouched output differs from today's.
//!
//! Nothing in a file proves that it was not edited. So each difference must be one that a known
//! fault of that release makes of today's value.

use super::written_game::WrittenGame;
use crate::charset::CANDIDATES;
use crate::language::player::read_player;
use crate::sgf::unescape;

/// Whether the faults account for all that differs.
pub(super) fn explain(old: &WrittenGame<'_>, new: &WrittenGame<'_>) -> bool {
    let is_explained = |id: &str| match (id, old.value(id), new.value(id)) {
        (_, before, now) if before == now => true,
        ("PW" | "WR", ..) if had_rank_in_name(old, new, ["PW", "WR"]) => true,
        ("PB" | "BR", ..) if had_rank_in_name(old, new, ["PB", "BR"]) => true,
        ("RE", Some(before), Some(now)) => was_misread_result(before, now, new),
        ("RE", None, Some(_)) => note(new, "Result").is_none() && new.play.contains("]C["),
        ("KM", Some(before), now) => was_misread_komi(before, now, old, new),
        ("GC", before, now) => was_misdecoded(&plain_notes(before), &plain_notes(now)),
        (_, Some(before), Some(now)) => was_misdecoded(before, now),
        _ => false,
    };
    old.info.iter().chain(&new.info).all(|(id, _)| is_explained(id))
        && was_misdecoded(&unescape(old.play), &unescape(new.play))
}

/// A rank in brackets, in two words or touching the name was left in the name, wholly or in part.
fn had_rank_in_name(old: &WrittenGame<'_>, new: &WrittenGame<'_>, [name, rank]: [&str; 2]) -> bool {
    let line: Vec<_> = [name, rank].into_iter().filter_map(|id| old.value(id)).collect();
    old.value(name) != new.value(name)
        && readings(&line.join(" ")).map(|line| read_player(&line)).any(|player| {
            player.name.as_deref() == new.value(name)
                && player.rank.map(|it| it.to_string()).as_deref() == new.value(rank)
        })
}

/// Some wordings were unknown, and some numbers were taken for a margin, or taken in part.
fn was_misread_result(before: &str, now: &str, new: &WrittenGame<'_>) -> bool {
    let line = note(new, "Result").unwrap_or_default().to_lowercase();
    let may_have_new_words = line.is_empty() || !line.is_ascii() || line.contains("forfeit");
    let (Some((winner, old_margin)), Some((new_winner, margin))) =
        (before.split_once('+'), now.split_once('+'))
    else {
        return before == "?" && may_have_new_words;
    };
    let is_number = |text: &str| text.parse::<f64>().is_ok();
    // A margin that stands in the result as we write it was never misread.
    let is_doubted = margin.is_empty() || is_number(margin) && !line.contains(margin);
    winner == new_winner
        && if old_margin.is_empty() {
            may_have_new_words
        } else {
            is_number(old_margin) && is_doubted
        }
}

/// An impossible komi was written, a reverse one lost its sign, and a misread margin could cost
/// or add the half point.
fn was_misread_komi(
    before: &str,
    now: Option<&str>,
    old: &WrittenGame<'_>,
    new: &WrittenGame<'_>,
) -> bool {
    let Some(now) = now else { return note(new, "Komi").is_some() };
    let (Ok(before), Ok(now)) = (before.parse::<f64>(), now.parse::<f64>()) else { return false };
    let has_totals = note(new, "Result").is_some_and(|line| line.contains(">>"));
    let lost_its_sign =
        before > 0.0 && now <= 0.0 && (has_totals || note(old, "Byo-yomi") == Some("1"));
    (before.abs() - now.abs()).abs() <= 0.5 && (lost_its_sign || old.value("RE") != new.value("RE"))
}

/// Whether the two texts are the same, or are the same bytes read in two encodings.
fn was_misdecoded(before: &str, now: &str) -> bool {
    before == now || readings(before).any(|reading| reading == now)
}

/// The text itself, and what its bytes in any encoding give in any other.
fn readings(text: &str) -> impl Iterator<Item = String> {
    let encoded =
        CANDIDATES.iter().map(|wrong| wrong.encode(text)).filter(|(.., is_lossy)| !is_lossy);
    encoded.flat_map(|(bytes, ..)| {
        CANDIDATES.map(|right| right.decode_without_bom_handling(&bytes).0.into_owned())
    })
}

fn note<'a>(game: &'a WrittenGame<'_>, label: &str) -> Option<&'a str> {
    game.value("GC")?.lines().find_map(|line| line.strip_prefix(label)?.strip_prefix(": "))
}

/// The notes without those that came and went with the komi's corrections.
fn plain_notes(notes: Option<&str>) -> String {
    let lines = notes.unwrap_or_default().lines();
    lines
        .filter(|line| *line != "Byo-yomi: 1" && !line.starts_with("Komi: "))
        .collect::<Vec<_>>()
        .join("\n")
}
