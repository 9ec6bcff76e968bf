//! What replacing an untouched file would lose, although the input has all of its moves.
//!
//! A text may differ because the record has changed, or only because of the encoding or the
//! options. To know which, the record is converted again in every encoding and with no options. If
//! one of those *readings* gives the stored text, the record still has it.

use std::cell::LazyCell;
use std::fs::File;
use std::iter::Enumerate;
use std::path::Path;

use super::checksum::Pair;
use super::read::StoredGame;
use crate::charset::{Charset, ENCODINGS};
use crate::diagnostic::WarningKind;
use crate::options::Options;
use crate::reader::{RawRecord, Splitter};
use crate::sgf::mapper::to_sgf;

/// The names of the players, the event and the place.
const NAMES: [&str; 4] = ["PB", "PW", "EV", "PC"];
/// What must agree where the moves cannot show that two games are one.
const DATE_AND_PLAYERS: [&str; 3] = ["DT", "PB", "PW"];

/// What an untouched file has, and its input lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Loss {
    /// A whole game, or moves of one.
    Moves,
    /// A game that opens like the input's, but has another date or other players.
    OtherGame,
    /// The result, or its margin or reason.
    Result,
    /// A comment, or a part of one.
    Comment,
}

/// Gathers what is at stake in a file, one game after another.
pub(super) struct Stakes<'a> {
    /// The first thing that would be lost.
    pub loss: Option<Loss>,
    /// Whether a guessed encoding would overwrite a text that was read in another.
    pub has_mended_names: bool,
    /// Whether a fresh game has more to tell than the stored one.
    pub is_behind: bool,
    options: &'a Options,
    input: Option<&'a Path>,
    /// The input's records, once one of them has been needed.
    records: Option<Enumerate<Splitter<File>>>,
}

/// What a record gives in one encoding, with no property set or left out.
struct Reading {
    game: StoredGame,
    /// Whether the record's rank or result words show that the encoding is wrong.
    is_refuted: bool,
}

impl<'a> Stakes<'a> {
    pub fn new(input: Option<&'a Path>, options: &'a Options) -> Self {
        let (loss, records) = (None, None);
        Self { loss, has_mended_names: false, is_behind: false, options, input, records }
    }

    /// Adds a stored game that differs from the fresh one. The games must come in their order.
    pub fn add(&mut self, pair: &Pair) {
        let (Pair { index, stored, fresh }, options) = (pair, self.options);
        let (input, records) = (self.input, &mut self.records);
        let record = LazyCell::new(|| record_at(*index, input?, records, options));
        let readings = LazyCell::new(|| Vec::from_iter(record.iter().flat_map(readings_of)));
        // The names that a wrong encoding may have garbled in the fresh game.
        let doubtful = Vec::from_iter(NAMES.into_iter().filter(|&id| {
            let names = stored.get(id).zip(fresh.get(id));
            names.is_some_and(|(old, new)| old != new && !new.is_ascii()) && !is_chosen(id, options)
        }));
        let has_comments = |game: &StoredGame| has_comments_of(stored, game, options);
        let has_texts = |game: &StoredGame| {
            doubtful.iter().all(|id| game.get(id) == stored.get(id)) && has_comments(game)
        };

        let is_left_to_us = options.charset.or(options.preferred_charset).is_none();
        let is_guess = !doubtful.is_empty() && record.as_ref().map_or(is_left_to_us, is_guessed);
        // Without a guess, a name can still be misread: GBK `毛毛` passes for the UTF-8 of `ëë`.
        let was_read_otherwise =
            || !has_texts(fresh) && readings.iter().any(|it| !it.is_refuted && has_texts(&it.game));
        self.has_mended_names |= is_guess || is_left_to_us && was_read_otherwise();
        self.is_behind |= pair.has_gone_on()
            || fresh.comments.len() > stored.comments.len()
            || ["RE", "PL"]
                .iter()
                .any(|id| fresh.get(id) != stored.get(id) && fresh.get(id).is_some());

        let in_any_reading = |holds: &dyn Fn(&StoredGame) -> bool| {
            holds(fresh) || readings.iter().any(|it| holds(&it.game))
        };
        let agrees = |id| {
            is_guess && doubtful.contains(&id) || in_any_reading(&|it| it.get(id) == stored.get(id))
        };
        let moves_prove_little = pair.has_gone_on() || stored.moves.is_empty();
        let loss = if moves_prove_little && !DATE_AND_PLAYERS.into_iter().all(agrees) {
            Some(Loss::OtherGame)
        } else if !has_result_of(stored, fresh) && !is_chosen("RE", options) {
            Some(Loss::Result)
        } else {
            (!in_any_reading(&has_comments)).then_some(Loss::Comment)
        };
        self.loss = self.loss.or(loss);
    }
}

/// Reads on to the record with this index, and opens the input first if `records` is still `None`.
fn record_at(
    index: usize,
    input: &Path,
    records: &mut Option<Enumerate<Splitter<File>>>,
    options: &Options,
) -> Option<RawRecord> {
    if records.is_none() {
        *records = Some(Splitter::new(File::open(input).ok()?, options).enumerate());
    }
    records.as_mut()?.find(|(at, _)| *at == index)?.1.ok()
}

/// The record's reading in the encoding that we detect, and in each one that we know.
fn readings_of(record: &RawRecord) -> impl Iterator<Item = Reading> {
    let charsets = [None].into_iter().chain(ENCODINGS.map(|it| Some(Charset::of(it))));
    charsets.filter_map(|charset| {
        let parsed = record.clone().in_charset(charset).parse().ok()?;
        let is_refuted = parsed.warnings.iter().any(|it| it.kind == WarningKind::EncodingMismatch);
        let game =
            StoredGame::of(to_sgf(parsed.record, &Options::default()).to_string().as_bytes())?;
        Some(Reading { game, is_refuted })
    })
}

fn is_guessed(record: &RawRecord) -> bool {
    record
        .parse()
        .is_ok_and(|it| it.warnings.iter().any(|it| it.kind == WarningKind::EncodingGuess))
}

/// Whether the options set this property, or leave it out.
fn is_chosen(id: &str, options: &Options) -> bool {
    let set = options.overrides.iter().map(|property| property.id());
    set.chain(options.omitted.iter().copied()).any(|chosen| chosen.as_str() == id)
}

/// Whether `game` tells as much of the result as `stored` does. `?` tells nothing, and `B+` tells
/// less than `B+R`. A result that is merely different is a correction.
fn has_result_of(stored: &StoredGame, game: &StoredGame) -> bool {
    let detail = |game: &StoredGame| match game.get("RE") {
        None | Some("?") => 0,
        Some("B+" | "W+") => 1,
        Some(_) => 2,
    };
    detail(game) >= detail(stored)
}

/// Whether `game` has the whole text of each comment in `stored`, on its moves and in `GC`.
fn has_comments_of(stored: &StoredGame, game: &StoredGame, options: &Options) -> bool {
    // A line of `GC` such as "Komi: six" only repeats the header, and may change with it.
    let is_comment = |line: &&str| line.starts_with("Remark: ") || !line.contains(": ");
    let mut remarks = stored.get("GC").unwrap_or_default().lines().filter(is_comment);
    let has_remark = |remark| game.get("GC").is_some_and(|text| text.contains(remark));
    (is_chosen("GC", options) || remarks.all(has_remark))
        && stored.comments.iter().all(|(move_number, comment)| {
            game.comments.get(move_number).is_some_and(|text| text.contains(comment))
        })
}
