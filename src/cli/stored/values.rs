//! Weighs the differences between an untouched game and the fresh game that is to replace it.
//!
//! The fresh game must start with the stored board and moves. Then each stored value that it lacks
//! is set beside the fresh value in the same place:
//!
//! ```text
//! stored      fresh      weight
//! RE[?]       RE[B+R]    none, since the game has ended
//! PW[헌루]    PW[清风]   Reread, if the run names GBK
//! KM[6.5]     KM[7.5]    Correction
//! RU[Korean]  nothing    Correction, since we inferred it from the old komi
//! PW[清风]    PW[헌루]   Mended, if the run has only guessed CP949
//! C[Too slow] C[Too]     CutOff if the record seems to be cut short, and otherwise Loss
//! GN[Final]   nothing    Loss
//! ```

use std::collections::VecDeque;

use foldhash::HashMap;
use ngf2sgf::record::{NoteLabel, Rules, Score};
use ngf2sgf::sgf::GameInfo;
use ngf2sgf::{Charset, Options};

use super::difference::{Difference, Differences, Subject, Weight};
use super::game::{Place, StoredGame, Value};
use super::prefixes::TELLING_STONES;
use super::readings::encodings_that_explain;
use crate::cli::convert::Caveat;

pub(super) struct Pair<'a> {
    /// The number of the stored game, if the file has several.
    pub number: Option<usize>,
    pub old: &'a StoredGame,
    pub new: &'a StoredGame,
    pub caveat: Caveat,
    pub options: &'a Options,
}

/// Why the bytes of a stored text are now read in another encoding.
enum OtherReading {
    Named,
    /// The run only prefers the encoding, or names it against what the record confirms.
    Doubtful,
    /// Nothing confirms the new encoding. The stored text was read in one of the others.
    Guessed {
        stored_in: Vec<Charset>,
    },
    /// The record confirms its encoding, or has been saved in another.
    Other,
}

impl Pair<'_> {
    pub fn add_differences_to(&self, found: &mut Differences) {
        let (old, new, game) = (self.old, self.new, self.number);
        if let Some((weight, subject)) = self.lost_play() {
            return found.add(Difference { weight, game, subject });
        }
        let mut successors = HashMap::<_, VecDeque<_>>::default();
        for Value { place, text } in only_in(&new.values, &old.values) {
            successors.entry(place).or_default().push_back(text.as_str());
        }
        for Value { place, text } in only_in(&old.values, &new.values) {
            let fresh = successors.get_mut(place).and_then(VecDeque::pop_front);
            if self.is_superseded(place) {
                found.has_gain = true;
                continue;
            }
            self.add_value(place, text, fresh, found);
        }
        found.has_gain |= self.has_gone_on() || successors.values().any(|it| !it.is_empty());
    }

    /// Adds the stored text `old`, in whose place the fresh game has `new`.
    fn add_value(&self, place: &Place, old: &str, new: Option<&str>, found: &mut Differences) {
        let (stored, fresh) = (old.into(), new.map(String::from));
        let subject = Subject::Value { place: place.clone(), stored, fresh };
        let weight = match new.and_then(|new| self.other_reading(old, new)) {
            Some(OtherReading::Named) => Weight::Reread,
            Some(OtherReading::Guessed { stored_in }) => {
                found.mended.add(&subject, stored_in);
                Weight::Mended
            }
            // Such an encoding may be meant for another file, so it needs `-u`.
            Some(OtherReading::Doubtful) => {
                found.has_doubtful_reading = true;
                Weight::Correction
            }
            Some(OtherReading::Other) => Weight::Correction,
            None => {
                found.add_settable(place);
                self.weigh(place, old, new)
            }
        };
        found.add(Difference { weight, game: self.number, subject });
    }

    /// Whether nobody would miss the stored value in this place.
    fn is_superseded(&self, place: &Place) -> bool {
        let has_ended = || {
            self.old.property(b"RE") == Some("?")
                && self.new.property(b"RE").is_some_and(|it| it != "?")
        };
        is_chosen(place, self.options)
            || place.is_result() && has_ended()
            || *place == Place::Note(NoteLabel::Incomplete) && self.has_gone_on()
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

    /// Weighs a stored text `old` of which the fresh text `new` is no other reading.
    fn weigh(&self, place: &Place, old: &str, new: Option<&str>) -> Weight {
        match (place, new) {
            (Place::Comment(_), _) if new.is_none_or(|new| old.starts_with(new)) => self.lost_end(),
            (Place::Note(NoteLabel::Incomplete), _) => Weight::Correction,
            (Place::Note(label), None) if label.repeats_a_header_line() => Weight::Correction,
            (Place::Property([b'R', b'U']), None) if has_implied_rules(self.old) => {
                Weight::Correction
            }
            (Place::Property([b'E', b'V']), None) if has_unclear_title(self.new) => {
                Weight::Correction
            }
            (_, None) if place.is_result() => self.lost_end(),
            (_, None) => Weight::Loss,
            _ if place.is_date_or_player() && self.may_be_another_game() => Weight::Loss,
            (Place::Property([b'R', b'E']), Some(new)) if tells_less(old, new) => Weight::Loss,
            _ => Weight::Correction,
        }
    }

    /// Whether the moves leave room for doubt, now that a date or a player differs. Many games share
    /// an opening, so a part of the moves proves nothing, and a very short game proves little.
    fn may_be_another_game(&self) -> bool {
        let stones = self.old.moves.iter().filter(|played| played.point.is_some()).count();
        self.has_gone_on()
            || self.old.moves.is_empty()
            || stones < TELLING_STONES
                && self.differs_in(Place::is_date)
                && self.differs_in(Place::is_player)
    }

    /// Whether the fresh game has another value in one of these places, apart from a new encoding.
    fn differs_in(&self, is_wanted: fn(&Place) -> bool) -> bool {
        let wanted = self.old.values.iter().filter(|value| is_wanted(&value.place));
        wanted.filter(|value| !is_chosen(&value.place, self.options)).any(|old| {
            let new = self.new.value(old.place.clone());
            new.is_some_and(|new| new != old.text && self.other_reading(&old.text, new).is_none())
        })
    }

    /// `None` unless the two texts are the same bytes, read in two encodings.
    fn other_reading(&self, old: &str, new: &str) -> Option<OtherReading> {
        let explaining = encodings_that_explain(old, new);
        if explaining.is_empty() {
            return None;
        }
        let unconfirmed = self.caveat.unconfirmed_charset;
        let by_guess = explaining.iter().filter(|&&(_, new_in)| Some(new_in) == unconfirmed);
        let stored_in = Vec::from_iter(by_guess.map(|&(old_in, _)| old_in));
        Some(if self.caveat.has_encoding_mismatch {
            OtherReading::Doubtful
        } else if self.options.charset.is_some() {
            OtherReading::Named
        } else if stored_in.is_empty() {
            OtherReading::Other
        } else if unconfirmed == self.options.preferred_charset {
            OtherReading::Doubtful
        } else {
            OtherReading::Guessed { stored_in }
        })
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

/// Whether the line of a game's title has gone to `GC`, so that its text is not lost.
fn has_unclear_title(game: &StoredGame) -> bool {
    game.value(Place::Note(NoteLabel::Title)).is_some()
}

/// Whether a game has the rules that its komi and its result give, and so needed no `--set`.
fn has_implied_rules(game: &StoredGame) -> bool {
    let komi = game.property(b"KM").and_then(|it| it.parse::<f64>().ok());
    let komi = komi.map(|points| Score::from_thousandths((points * 1000.0) as i64));
    let result = game.value(Place::Note(NoteLabel::Result)).and_then(|it| it.split_once(": "));
    Rules::implied_by(komi, result.map_or("", |it| it.1)).map(Rules::name) == game.property(b"RU")
}
