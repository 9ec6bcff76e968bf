//! Classifies the differences between an unedited game and the new game that would replace it.
//!
//! The new game must start with the old game's setup and moves. Then each old value that it lacks is
//! compared with the new value of the same field:
//!
//! ```text
//! old         new        kind
//! RE[?]       RE[B+R]    none, because the game has ended
//! PW[헌루]    PW[清风]   Redecoded, if the run has `--encoding gbk`
//! KM[6.5]     KM[7.5]    ValueChanged
//! RU[Korean]  nothing    ValueChanged, because we inferred it from the old komi
//! PW[清风]    PW[헌루]   RevertsEncodingFix, if the run has only guessed CP949
//! C[Too slow] C[Too]     Truncation if the record seems to be truncated, and otherwise Loss
//! GN[Final]   nothing    Loss
//! ```

use std::collections::VecDeque;

use foldhash::HashMap;
use ngf2sgf::record::{NoteLabel, Rules, Score};
use ngf2sgf::{Charset, Options};

use super::difference::{Difference, DifferenceKind, Differences, Setup, Subject};
use super::game::{Field, FieldValue, SgfGame};
use super::hints::GameHints;
use super::mojibake::explaining_encodings;
use super::prefixes::MIN_IDENTIFYING_STONES;

pub(super) struct GamePair<'a> {
    /// The number of the old game, from 1, if the file has several.
    pub number: Option<usize>,
    pub old: &'a SgfGame,
    pub new: &'a SgfGame,
    pub hints: GameHints,
    pub options: &'a Options,
}

/// Why the bytes of an old text are now decoded with a different encoding.
enum EncodingChange {
    /// `--encoding` names the new encoding.
    Explicit,
    /// `--prefer-encoding` chose it, or `--encoding` contradicts the record. Either flag may be meant
    /// for other files.
    Doubtful,
    /// The new encoding is a guess. The old text was decoded with one of `old_charsets`.
    Guessed { old_charsets: Vec<Charset> },
    /// The record confirms the new encoding, or has been saved in a different one.
    Detected,
}

impl GamePair<'_> {
    pub fn collect_differences(&self, differences: &mut Differences) {
        if let Some((kind, subject)) = self.setup_or_moves_difference() {
            differences.push(Difference { kind, game: self.number, subject });
            return;
        }
        let mut added = HashMap::<&Field, VecDeque<&str>>::default();
        for FieldValue { field, text } in multiset_difference(&self.new.values, &self.old.values) {
            added.entry(field).or_default().push_back(text);
        }
        for FieldValue { field, text } in multiset_difference(&self.old.values, &self.new.values) {
            let new_text = added.get_mut(field).and_then(VecDeque::pop_front);
            if self.is_superseded(field) {
                differences.has_additions = true;
            } else {
                self.push_changed_value(field, text, new_text, differences);
            }
        }
        differences.has_additions |=
            self.has_more_moves() || added.values().any(|texts| !texts.is_empty());
    }

    /// Returns the difference if the new game does not start with the old game's setup and moves.
    fn setup_or_moves_difference(&self) -> Option<(DifferenceKind, Subject)> {
        let Self { old, new, .. } = *self;
        if old.size != new.size || old.handicap != new.handicap {
            let setup =
                |game: &SgfGame| Setup { size: game.size, handicap_stones: game.handicap.len() };
            return Some((
                DifferenceKind::Loss,
                Subject::Setup { old: setup(old), new: setup(new) },
            ));
        }
        let first_difference =
            old.moves.iter().zip(&new.moves).position(|(a, b)| a != b).map(|index| index + 1);
        let kind = if first_difference.is_some() {
            DifferenceKind::Loss
        } else if old.moves.len() > new.moves.len() {
            self.kind_of_missing_end()
        } else {
            return None;
        };
        Some((
            kind,
            Subject::Moves {
                old_count: old.moves.len(),
                new_count: new.moves.len(),
                first_difference,
            },
        ))
    }

    /// Returns whether the old value of `field` is obsolete, so that replacing it loses nothing.
    fn is_superseded(&self, field: &Field) -> bool {
        let has_ended = || {
            self.old.property(*b"RE") == Some("?")
                && self.new.property(*b"RE").is_some_and(|result| result != "?")
        };
        field.is_overridden(self.options)
            || (field.is_result() && has_ended())
            || (*field == Field::Note(NoteLabel::Incomplete) && self.has_more_moves())
    }

    fn has_more_moves(&self) -> bool {
        self.new.moves.len() > self.old.moves.len()
    }

    fn push_changed_value(
        &self,
        field: &Field,
        old: &str,
        new: Option<&str>,
        differences: &mut Differences,
    ) {
        let subject =
            Subject::Value { field: field.clone(), old: old.into(), new: new.map(String::from) };
        let kind = match new.and_then(|new| self.encoding_change(old, new)) {
            Some(EncodingChange::Explicit) => DifferenceKind::Redecoded,
            Some(EncodingChange::Doubtful) => {
                differences.has_doubtful_decoding = true;
                DifferenceKind::ValueChanged
            }
            Some(EncodingChange::Guessed { old_charsets }) => {
                differences.encoding_fixes.insert(&subject, old_charsets);
                DifferenceKind::RevertsEncodingFix
            }
            Some(EncodingChange::Detected) => DifferenceKind::ValueChanged,
            None => {
                differences.note_settable(field);
                match new {
                    Some(new) => self.classify_changed(field, old, new),
                    None => self.classify_removed(field, old),
                }
            }
        };
        differences.push(Difference { kind, game: self.number, subject });
    }

    /// Returns `None` unless the two texts are the same bytes in two encodings.
    fn encoding_change(&self, old: &str, new: &str) -> Option<EncodingChange> {
        let pairs = explaining_encodings(old, new);
        if pairs.is_empty() {
            return None;
        }
        let unconfirmed = self.hints.unconfirmed_charset;
        let old_charsets: Vec<_> = pairs
            .iter()
            .filter(|pair| Some(pair.new) == unconfirmed)
            .map(|pair| pair.old)
            .collect();
        Some(if self.hints.has_encoding_mismatch {
            EncodingChange::Doubtful
        } else if self.options.charset.is_some() {
            EncodingChange::Explicit
        } else if old_charsets.is_empty() {
            EncodingChange::Detected
        } else if unconfirmed == self.options.preferred_charset {
            EncodingChange::Doubtful
        } else {
            EncodingChange::Guessed { old_charsets }
        })
    }

    /// Classifies a value that has changed by more than its encoding.
    fn classify_changed(&self, field: &Field, old: &str, new: &str) -> DifferenceKind {
        if matches!(field, Field::Comment(_)) && old.starts_with(new) {
            return self.kind_of_missing_end();
        }
        let is_loss = (field.is_date_or_player() && self.may_be_another_game())
            || (*field == Field::Property(*b"RE") && is_less_specific_result(old, new));
        if is_loss { DifferenceKind::Loss } else { DifferenceKind::ValueChanged }
    }

    /// Classifies a value that the new game does not have at all.
    fn classify_removed(&self, field: &Field, old: &str) -> DifferenceKind {
        let is_mere_change = match field {
            Field::Note(label) => *label == NoteLabel::Incomplete || label.repeats_a_header_line(),
            Field::Property([b'R', b'U']) => has_inferred_rules(self.old),
            // A title that has only moved to `GC` is not lost.
            Field::Property([b'E', b'V']) => {
                self.new.note(NoteLabel::Title).is_some_and(|note| note.contains(old))
            }
            Field::Property(_) | Field::OtherNote(_) | Field::Comment(_) => false,
        };
        if is_mere_change {
            DifferenceKind::ValueChanged
        } else if field.is_result() || matches!(field, Field::Comment(_)) {
            self.kind_of_missing_end()
        } else {
            DifferenceKind::Loss
        }
    }

    /// Classifies something that the input lacks at the end of its record.
    fn kind_of_missing_end(&self) -> DifferenceKind {
        if self.hints.may_be_truncated { DifferenceKind::Truncation } else { DifferenceKind::Loss }
    }

    /// Returns whether a different date or player may mean a different game. Many games share an
    /// opening, so a part of the moves proves nothing, and a very short game proves little.
    fn may_be_another_game(&self) -> bool {
        let stones = self.old.moves.iter().filter(|played| played.point.is_some()).count();
        self.has_more_moves()
            || self.old.moves.is_empty()
            || (stones < MIN_IDENTIFYING_STONES
                && self.differs_in(Field::is_date)
                && self.differs_in(Field::is_player))
    }

    /// Returns whether a selected field has changed by more than its encoding or a `--set`.
    fn differs_in(&self, is_selected: fn(&Field) -> bool) -> bool {
        self.old.values.iter().any(|FieldValue { field, text }| {
            is_selected(field)
                && !field.is_overridden(self.options)
                && self
                    .new
                    .value(field)
                    .is_some_and(|new| new != text && self.encoding_change(text, new).is_none())
        })
    }
}

/// Returns the items of `values` that are left after removing one for each equal item of `others`.
fn multiset_difference<'a>(
    values: &'a [FieldValue],
    others: &'a [FieldValue],
) -> impl Iterator<Item = &'a FieldValue> {
    let mut counts = HashMap::<&FieldValue, isize>::default();
    for value in others {
        *counts.entry(value).or_default() += 1;
    }
    values.iter().filter(move |value| {
        let count = counts.entry(value).or_default();
        *count -= 1;
        *count < 0
    })
}

/// Returns whether the result `new` only says less than `old`, as `?` or `B+` does for `B+R`.
fn is_less_specific_result(old: &str, new: &str) -> bool {
    new == "?" || (new.ends_with('+') && old.starts_with(new))
}

/// Returns whether a game's `RU` follows from its komi and result, and so did not come from `--set`.
fn has_inferred_rules(game: &SgfGame) -> bool {
    let komi = game.property(*b"KM").and_then(|komi| komi.parse::<f64>().ok());
    let komi = komi.map(|points| Score::from_thousandths((points * 1000.0) as i64));
    let result_note = game.note(NoteLabel::Result).unwrap_or_default();
    let (_, result) = result_note.split_once(": ").unwrap_or_default();
    Rules::implied_by(komi, result).map(Rules::name) == game.property(*b"RU")
}
