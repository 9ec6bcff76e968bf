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

use super::difference::{Difference, DifferenceKind, Differences, Subject};
use super::game::{Field, SgfGame, Value};
use super::mojibake::explaining_encodings;
use super::prefixes::MIN_IDENTIFYING_STONES;
use crate::cli::convert::GameHints;

pub(super) struct Pair<'a> {
    /// The number of the stored game, if the file has several.
    pub number: Option<usize>,
    pub old: &'a SgfGame,
    pub new: &'a SgfGame,
    pub hints: GameHints,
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
        for Value { field, text } in only_in(&new.values, &old.values) {
            successors.entry(field).or_default().push_back(text.as_str());
        }
        for Value { field, text } in only_in(&old.values, &new.values) {
            let fresh = successors.get_mut(field).and_then(VecDeque::pop_front);
            if self.is_superseded(field) {
                found.has_gain = true;
                continue;
            }
            self.add_value(field, text, fresh, found);
        }
        found.has_gain |= self.has_more_moves() || successors.values().any(|it| !it.is_empty());
    }

    /// Adds the stored text `old`, in whose place the fresh game has `new`.
    fn add_value(&self, field: &Field, old: &str, new: Option<&str>, found: &mut Differences) {
        let (stored, fresh) = (old.into(), new.map(String::from));
        let subject = Subject::Value { field: field.clone(), stored, fresh };
        let weight = match new.and_then(|new| self.other_reading(old, new)) {
            Some(OtherReading::Named) => DifferenceKind::Redecoded,
            Some(OtherReading::Guessed { stored_in }) => {
                found.mended.add(&subject, stored_in);
                DifferenceKind::EncodingFix
            }
            // Such an encoding may be meant for another file, so it needs `-u`.
            Some(OtherReading::Doubtful) => {
                found.has_doubtful_reading = true;
                DifferenceKind::Correction
            }
            Some(OtherReading::Other) => DifferenceKind::Correction,
            None => {
                found.add_settable(field);
                self.weigh(field, old, new)
            }
        };
        found.add(Difference { weight, game: self.number, subject });
    }

    /// Whether nobody would miss the stored value in this place.
    fn is_superseded(&self, field: &Field) -> bool {
        let has_ended = || {
            self.old.property(b"RE") == Some("?")
                && self.new.property(b"RE").is_some_and(|it| it != "?")
        };
        is_overridden(field, self.options)
            || field.is_result() && has_ended()
            || *field == Field::Note(NoteLabel::Incomplete) && self.has_more_moves()
    }

    fn has_more_moves(&self) -> bool {
        self.new.moves.len() > self.old.moves.len()
    }

    /// The weight of something at the end of a record that the input lacks.
    fn lost_end(&self) -> DifferenceKind {
        if self.hints.may_be_truncated { DifferenceKind::Truncation } else { DifferenceKind::Loss }
    }

    /// What the fresh game lacks of the board and the moves.
    fn lost_play(&self) -> Option<(DifferenceKind, Subject)> {
        let [old, new] = [self.old, self.new];
        let parting = old.moves.iter().zip(&new.moves).position(|(a, b)| a != b).map(|at| at + 1);
        let moves = Subject::Moves { counts: [old.moves.len(), new.moves.len()], parting };
        if (old.size, &old.handicap) != (new.size, &new.handicap) {
            Some((
                DifferenceKind::Loss,
                Subject::Boards([old, new].map(|it| (it.size, it.handicap.len()))),
            ))
        } else if parting.is_some() {
            Some((DifferenceKind::Loss, moves))
        } else {
            (old.moves.len() > new.moves.len()).then(|| (self.lost_end(), moves))
        }
    }

    /// Weighs a stored text `old` of which the fresh text `new` is no other reading.
    fn weigh(&self, field: &Field, old: &str, new: Option<&str>) -> DifferenceKind {
        match (field, new) {
            (Field::Comment(_), _) if new.is_none_or(|new| old.starts_with(new)) => self.lost_end(),
            (Field::Note(NoteLabel::Incomplete), _) => DifferenceKind::Correction,
            (Field::Note(label), None) if label.repeats_a_header_line() => {
                DifferenceKind::Correction
            }
            (Field::Property([b'R', b'U']), None) if has_implied_rules(self.old) => {
                DifferenceKind::Correction
            }
            (Field::Property([b'E', b'V']), None) if has_unclear_title(self.new) => {
                DifferenceKind::Correction
            }
            (_, None) if field.is_result() => self.lost_end(),
            (_, None) => DifferenceKind::Loss,
            _ if field.is_date_or_player() && self.may_be_another_game() => DifferenceKind::Loss,
            (Field::Property([b'R', b'E']), Some(new)) if is_less_specific(old, new) => {
                DifferenceKind::Loss
            }
            _ => DifferenceKind::Correction,
        }
    }

    /// Whether the moves leave room for doubt, now that a date or a player differs. Many games share
    /// an opening, so a part of the moves proves nothing, and a very short game proves little.
    fn may_be_another_game(&self) -> bool {
        let stones = self.old.moves.iter().filter(|played| played.point.is_some()).count();
        self.has_more_moves()
            || self.old.moves.is_empty()
            || stones < MIN_IDENTIFYING_STONES
                && self.differs_in(Field::is_date)
                && self.differs_in(Field::is_player)
    }

    /// Whether the fresh game has another value in one of these places, apart from a new encoding.
    fn differs_in(&self, is_wanted: fn(&Field) -> bool) -> bool {
        let wanted = self.old.values.iter().filter(|value| is_wanted(&value.field));
        wanted.filter(|value| !is_overridden(&value.field, self.options)).any(|old| {
            let new = self.new.value(old.field.clone());
            new.is_some_and(|new| new != old.text && self.other_reading(&old.text, new).is_none())
        })
    }

    /// `None` unless the two texts are the same bytes, read in two encodings.
    fn other_reading(&self, old: &str, new: &str) -> Option<OtherReading> {
        let explaining = explaining_encodings(old, new);
        if explaining.is_empty() {
            return None;
        }
        let unconfirmed = self.hints.unconfirmed_charset;
        let by_guess = explaining.iter().filter(|&&(_, new_in)| Some(new_in) == unconfirmed);
        let stored_in = Vec::from_iter(by_guess.map(|&(old_in, _)| old_in));
        Some(if self.hints.has_encoding_mismatch {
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
pub(super) fn is_overridden(field: &Field, options: &Options) -> bool {
    let set = options.overrides.iter().map(GameInfo::id);
    let mut chosen = set.chain(options.omitted.iter().copied());
    field.id().is_some_and(|id| chosen.any(|it| it.as_str().as_bytes() == id))
}

/// Whether the result `new` is no correction of `old`, but only what is left of it.
fn is_less_specific(old: &str, new: &str) -> bool {
    new == "?" || new.ends_with('+') && old.starts_with(new)
}

/// Whether the line of a game's title has gone to `GC`, so that its text is not lost.
fn has_unclear_title(game: &SgfGame) -> bool {
    game.value(Field::Note(NoteLabel::Title)).is_some()
}

/// Whether a game has the rules that its komi and its result give, and so needed no `--set`.
fn has_implied_rules(game: &SgfGame) -> bool {
    let komi = game.property(b"KM").and_then(|it| it.parse::<f64>().ok());
    let komi = komi.map(|points| Score::from_thousandths((points * 1000.0) as i64));
    let result = game.value(Field::Note(NoteLabel::Result)).and_then(|it| it.split_once(": "));
    Rules::implied_by(komi, result.map_or("", |it| it.1)).map(Rules::name) == game.property(b"RU")
}
