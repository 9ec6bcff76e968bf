//! What replacing an untouched game would change or lose.

use ngf2sgf::sgf::{GameInfo, InfoId};
use ngf2sgf::{Charset, Options, Printable};

use super::Comparison;
use super::read::{Place, StoredGame, Value, encoding_of};
use crate::cli::diagnostic::counted;

/// The labels of the lines of `GC` that only repeat a header line which could not be read.
const REPEATED_LINES: &str =
    "Komi|Reverse komi|Date|Main time|Time limit|Byo-yomi|Move count|Result code|Margin|Level";

/// The first difference of each kind, in the words that a [`Comparison`] holds.
#[derive(Default)]
pub(super) struct Differences {
    pub lost: Option<String>,
    corrected: Option<String>,
    mended: Option<String>,
    /// Whether anything differs, apart from mended names.
    pub is_outdated: bool,
}

impl Differences {
    pub fn loss(what: String) -> Self {
        Self { lost: Some(what), ..Self::default() }
    }

    /// The differences between two games whose texts are not the same.
    pub fn between(old: &StoredGame, new: &StoredGame, options: &Options) -> Self {
        let [old_moves, new_moves] =
            [old, new].map(|game| counted(game.moves.len() as u64, "move"));
        if (old.size, &old.stones) != (new.size, &new.stones) {
            return Self::loss(format!("{}, and the input has {}", old.board(), new.board()));
        } else if let Some(at) = old.moves.iter().zip(&new.moves).position(|(a, b)| a != b) {
            let parting = format!("which differ at move {}", at + 1);
            return Self::loss(format!("{old_moves}, and the input has {new_moves}, {parting}"));
        } else if old.moves.len() > new.moves.len() {
            return Self::loss(format!("{old_moves}, and the input has {new_moves}"));
        }
        let has_gone_on = new.moves.len() > old.moves.len();
        // Many games share an opening, so a part of the moves does not show that two games are one.
        let moves_prove_little = has_gone_on || old.moves.is_empty();
        let has_ended_since = old.result() == Some("?") && new.result().is_some_and(|it| it != "?");
        let names_an_encoding = options.charset.or(options.preferred_charset).is_some();

        let (mut added, mut gone) = (Vec::from_iter(&new.values), Vec::from_iter(&old.values));
        gone.retain(|value| take_first(&mut added, |it| it == *value).is_none());
        let mut found = Self { is_outdated: has_gone_on, ..Self::default() };
        for Value { place, text } in gone {
            let successor = take_first(&mut added, |it| it.place == *place).map(|it| &*it.text);
            let is_mended = successor.is_some_and(|it| are_one_name(text, it));
            let kind = match successor {
                _ if is_chosen(place, options) || has_ended_since && place.is_result() => None,
                _ if is_mended => (!names_an_encoding).then_some(&mut found.mended),
                None if repeats_a_header_line(place) => Some(&mut found.corrected),
                None => Some(&mut found.lost),
                _ if moves_prove_little && place.is_date_or_player() => Some(&mut found.lost),
                Some(other) if tells_less(place, text, other) => Some(&mut found.lost),
                Some(_) => Some(&mut found.corrected),
            };
            found.is_outdated |= kind.is_none() || !is_mended;
            if let Some(kind) = kind {
                let (text, other) = (quoted(text), successor.map_or("none".into(), quoted));
                kind.get_or_insert(format!("{place} {text}, and the input has {other}"));
            }
        }
        found.is_outdated |= !added.is_empty() || found.mended.is_none();
        found
    }

    pub fn add(&mut self, later: Self) {
        self.lost = self.lost.take().or(later.lost);
        self.corrected = self.corrected.take().or(later.corrected);
        self.mended = self.mended.take().or(later.mended);
        self.is_outdated |= later.is_outdated;
    }

    pub fn comparison(self) -> Comparison {
        match (self.lost, self.mended, self.corrected) {
            (Some(what), ..) => Comparison::HasMore(what),
            (_, Some(name), corrected) if self.is_outdated => {
                Comparison::MendedAndOutdated { name, is_corrected: corrected.is_some() }
            }
            (_, Some(_), _) => Comparison::Mended,
            (_, _, Some(what)) => Comparison::Corrected(what),
            _ if self.is_outdated => Comparison::Outgrown,
            _ => Comparison::Same,
        }
    }
}

fn take_first<'a>(values: &mut Vec<&'a Value>, fits: impl Fn(&Value) -> bool) -> Option<&'a Value> {
    values.iter().position(|it| fits(it)).map(|at| values.remove(at))
}

/// Whether this run's options set the property or leave it out. `PL` is never the user's, since it
/// follows from the first move.
fn is_chosen(place: &Place, options: &Options) -> bool {
    let set = options.overrides.iter().map(GameInfo::id);
    let mut chosen = set.chain(options.omitted.iter().copied()).map(InfoId::as_str).chain(["PL"]);
    match place {
        Place::Property(id) => chosen.any(|it| it == id),
        Place::Note(_) => chosen.any(|it| it == "GC"),
        Place::Comment(_) => false,
    }
}

fn repeats_a_header_line(place: &Place) -> bool {
    matches!(place, Place::Note(label) if REPEATED_LINES.split('|').any(|it| it == label))
}

/// Whether `new` is no correction of `old`, but only what is left of it in a worse download.
fn tells_less(place: &Place, old: &str, new: &str) -> bool {
    match place {
        Place::Property(id) if id == "RE" => {
            new == "?" || new.ends_with('+') && old.starts_with(new)
        }
        Place::Comment(_) => old.starts_with(new),
        _ => false,
    }
}

/// Whether two texts are the same bytes, read in two of our encodings.
fn are_one_name(a: &str, b: &str) -> bool {
    // A wrong encoding turns some bytes into these, and the parser then replaces or drops them.
    let is_legible = |c: &char| !(c.is_whitespace() || c.is_control() || *c == '\u{fffd}');
    let encodings = || Charset::DETECTED.into_iter().filter_map(encoding_of);
    let reads_as = |text: &str, other: &str| {
        encodings().map(|it| it.encode(text)).any(|(bytes, written_in, is_lossy)| {
            let mut readings = encodings().filter(|&it| it != written_in && !is_lossy);
            readings.any(|it| {
                let reading = it.decode_without_bom_handling(&bytes).0;
                reading.chars().filter(is_legible).eq(other.chars().filter(is_legible))
            })
        })
    };
    !a.is_ascii() && !b.is_ascii() && (reads_as(a, b) || reads_as(b, a))
}

fn quoted(text: &str) -> String {
    const LONGEST: usize = 200;
    let ellipsis = if text.chars().count() > LONGEST { "..." } else { "" };
    format!("\"{}{ellipsis}\"", Printable(&format!("{text:.LONGEST$}")))
}
