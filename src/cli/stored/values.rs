//! Weighs the differences between an untouched game and the fresh game that is to replace it.

use std::collections::VecDeque;
use std::iter;

use encoding_rs::Encoding;
use foldhash::HashMap;
use ngf2sgf::record::NoteLabel;
use ngf2sgf::sgf::GameInfo;
use ngf2sgf::{Charset, Options};

use super::difference::{Difference, Differences, Subject, Weight};
use super::game::{Place, StoredGame, Value};
use crate::cli::convert::Caveat;
use crate::cli::text::encoding_of;

pub(super) struct Pair<'a> {
    /// The number of the stored game, if the file has several.
    pub number: Option<usize>,
    pub old: &'a StoredGame,
    pub new: &'a StoredGame,
    pub caveat: Caveat,
    pub options: &'a Options,
}

impl Pair<'_> {
    pub fn add_differences_to(&self, found: &mut Differences) {
        let (old, new, game) = (self.old, self.new, self.number);
        if let Some((weight, subject)) = self.lost_play() {
            return found.add(Difference { weight, game, subject });
        }
        let mut successors = HashMap::<_, VecDeque<_>>::default();
        for Value { place, text } in only_in(&new.values, &old.values) {
            successors.entry(place).or_default().push_back(&**text);
        }
        let has_ended_since =
            old.property(b"RE") == Some("?") && new.property(b"RE").is_some_and(|it| it != "?");
        for Value { place, text } in only_in(&old.values, &new.values) {
            let successor = successors.get_mut(place).and_then(VecDeque::pop_front);
            let gives_way = is_chosen(place, self.options)
                || has_ended_since && place.is_result()
                || self.has_gone_on() && *place == Place::Note(NoteLabel::Incomplete);
            found.is_outdated |= gives_way;
            if !gives_way {
                let weight = self.weigh(place, text, successor);
                let (place, stored, fresh) =
                    (place.clone(), text.clone(), successor.map(Into::into));
                found.add(Difference {
                    weight,
                    game,
                    subject: Subject::Value { place, stored, fresh },
                });
            }
        }
        found.is_outdated |= self.has_gone_on() || successors.values().any(|it| !it.is_empty());
    }

    fn has_gone_on(&self) -> bool {
        self.new.moves.len() > self.old.moves.len()
    }

    /// The weight of something at the end of a record that the input lacks.
    fn lost_end(&self) -> Weight {
        if self.caveat.may_be_cut { Weight::CutOff } else { Weight::Loss }
    }

    /// What the fresh game lacks of the board and the moves.
    fn lost_play(&self) -> Option<(Weight, Subject)> {
        let [old, new] = [self.old, self.new];
        let parting = old.moves.iter().zip(&new.moves).position(|(a, b)| a != b).map(|at| at + 1);
        let moves = Subject::Moves { counts: [old.moves.len(), new.moves.len()], parting };
        if (old.size, &old.handicap) != (new.size, &new.handicap) {
            Some((Weight::Loss, Subject::Boards([old, new].map(|it| (it.size, it.handicap.len())))))
        } else if parting.is_some() {
            Some((Weight::Loss, moves))
        } else {
            (old.moves.len() > new.moves.len()).then(|| (self.lost_end(), moves))
        }
    }

    /// Weighs the stored text `old`, in whose place the fresh game has `new`.
    fn weigh(&self, place: &Place, old: &str, new: Option<&str>) -> Weight {
        // Many games share an opening, so a part of the moves does not show that two games are one.
        let moves_prove_little = self.has_gone_on() || self.old.moves.is_empty();
        match (place, new) {
            (_, Some(new)) if are_one_name(old, new) => self.weigh_other_reading(old, new),
            (Place::Comment(_), _) if new.is_none_or(|new| old.starts_with(new)) => self.lost_end(),
            (Place::Note(NoteLabel::Incomplete), _) => Weight::Correction,
            (Place::Note(label), None) if label.repeats_a_header_line() => Weight::Correction,
            (_, None) if place.is_result() => self.lost_end(),
            (_, None) => Weight::Loss,
            _ if moves_prove_little && place.is_date_or_player() => Weight::Loss,
            (Place::Property([b'R', b'E']), Some(new)) if tells_less(old, new) => Weight::Loss,
            _ => Weight::Correction,
        }
    }

    /// Weighs two texts that are one name, read in two encodings.
    fn weigh_other_reading(&self, old: &str, new: &str) -> Weight {
        let has_its_bytes = |now| {
            reads_as((new, now), old, encodings())
                || encodings().any(|then| reads_as((old, then), new, iter::once(now)))
        };
        match self.caveat.unconfirmed_charset {
            _ if self.options.charset.is_some() => Weight::Reread,
            now @ Some(_) if now == self.options.preferred_charset => Weight::Preferred,
            Some(now) if encoding_of(now).is_some_and(has_its_bytes) => Weight::Mended,
            _ => Weight::Correction,
        }
    }
}

/// The values that are left when each of `others` has cancelled one that is the same.
fn only_in<'a>(values: &'a [Value], others: &'a [Value]) -> impl Iterator<Item = &'a Value> {
    let mut counts = HashMap::<_, isize>::default();
    others.iter().for_each(|value| *counts.entry(value).or_default() += 1);
    values.iter().filter(move |value| {
        let count = counts.entry(value).or_default();
        *count -= 1;
        *count < 0
    })
}

/// Whether this run's options set the property or leave it out.
pub(super) fn is_chosen(place: &Place, options: &Options) -> bool {
    let set = options.overrides.iter().map(GameInfo::id);
    let mut chosen = set.chain(options.omitted.iter().copied());
    place.id().is_some_and(|id| chosen.any(|it| it.as_str().as_bytes() == id))
}

/// Whether the result `new` is no correction of `old`, but only what is left of it.
fn tells_less(old: &str, new: &str) -> bool {
    new == "?" || new.ends_with('+') && old.starts_with(new)
}

fn encodings() -> impl Iterator<Item = &'static Encoding> {
    Charset::DETECTED.into_iter().filter_map(encoding_of)
}

/// Whether two texts are the same bytes, read in two of our encodings. A wrong encoding may lose
/// bytes, so either text may be the one that has them all.
fn are_one_name(a: &str, b: &str) -> bool {
    let is_source = |text, other| encodings().any(|it| reads_as((text, it), other, encodings()));
    !a.is_ascii() && !b.is_ascii() && (is_source(a, b) || is_source(b, a))
}

/// Whether the bytes that a text has in its encoding give `other` in another, among `read_in`.
fn reads_as(
    (text, written_in): (&str, &'static Encoding),
    other: &str,
    read_in: impl Iterator<Item = &'static Encoding>,
) -> bool {
    // A wrong encoding turns some bytes into these, and the parser then replaces or drops them.
    let is_legible = |c: &char| !(c.is_whitespace() || c.is_control() || *c == '\u{fffd}');
    let (bytes, _, is_lossy) = written_in.encode(text);
    read_in.filter(|&it| it != written_in && !is_lossy).any(|it| {
        let reading = it.decode_without_bom_handling(&bytes).0;
        reading.chars().filter(is_legible).eq(other.chars().filter(is_legible))
    })
}
