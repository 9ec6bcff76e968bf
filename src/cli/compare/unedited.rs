//! Finds a fresh game for each game of an untouched file, in any order, and compares the two.
//!
//! Trying every pair would take too long. So the games are paired by keys, in rounds that ask less
//! and less of them. Each round is there for one situation:
//!
//! ```text
//! what has happened since the file was written              what still pairs the games
//! the inputs have changed places, or a copy has gone        their text
//! `--set` has changed two downloads of one game             their play and their other values
//! two games with the same opening have both been finished   their play, date and players
//! a cut copy has gone, and the whole game is stored too     their play and what no cut changes
//! a name has been corrected                                 their play
//! a download has been cut short                             their date, to say what would be lost
//! ```
//!
//! A wrong pair can only keep a file, since each pair is compared in full afterwards.

use std::collections::VecDeque;
use std::fs::File;
use std::hash::{BuildHasher, Hash};
use std::io::{self, BufRead, Seek, SeekFrom};

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use ngf2sgf::Options;
use ngf2sgf::record::NoteLabel;

use super::difference::{Difference, DifferenceKind, Differences, Subject};
use super::game::{Field, SgfGame};
use super::raw_game::{RawGame, RawGames};
use super::values::{Pair, is_overridden};
use crate::cli::convert::GameHints;
use crate::cli::decode::decode_from_start;

/// What two games with different texts must share to be paired.
struct Round {
    /// Whether the fresh game must start with the stored board and moves.
    needs_play: bool,
    /// The places whose values must be the same.
    needs_value: fn(&Field) -> bool,
    /// Whether it pairs stored games that stop short with fresh games that have a partner already.
    is_for_copies: bool,
}

const ROUNDS: [Round; 5] = [
    Round::by_play_and(|it| *it != Field::Note(NoteLabel::Incomplete)),
    Round::by_play_and(Field::is_date_or_player),
    Round { is_for_copies: true, ..Round::by_play_and(|it| !it.changes_if_truncated()) },
    Round::by_play_and(|_| false),
    Round { needs_play: false, needs_value: Field::is_date, is_for_copies: false },
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Partner {
    Missing,
    /// A fresh game or an earlier stored game has the same text.
    Same,
    /// The fresh game at this offset.
    Like(u64),
    /// The same, but another stored game has that fresh game too.
    Shared(u64),
}

/// Stored games of one kind, and the number and the title of the first.
#[derive(Default)]
struct Group {
    count: usize,
    first: Option<(Option<usize>, String)>,
}

#[derive(Default)]
struct Pairing {
    /// One for each stored game.
    partners: Vec<Partner>,
    /// The offset of each fresh game that has no stored game yet, and the hash of its text.
    free: HashMap<u64, u64>,
    /// The hashes of the fresh games that have one.
    taken: HashSet<u64>,
    fresh_games: usize,
}

/// `None` if the file turns out to be edited.
pub(super) fn compare(
    mut fresh: impl BufRead + Seek,
    game_hints: &[GameHints],
    stored: &File,
    options: &Options,
) -> io::Result<Option<Differences>> {
    let Some(mut pairing) = Pairing::by_text(&mut fresh, stored)? else { return Ok(None) };
    for round in &ROUNDS {
        let has_fresh_game = round.is_for_copies || !pairing.free.is_empty();
        if pairing.partners.contains(&Partner::Missing) && has_fresh_game {
            pairing.add(round, &mut fresh, stored, options)?;
        }
    }
    let Pairing { partners, free, taken, fresh_games } = pairing;
    let mut found = Differences::default();
    found.has_gain = fresh_games > partners.len() || free.values().any(|it| !taken.contains(it));
    let (mut lost, mut copies) = (Group::default(), Group::default());

    let mut olds = RawGames::new(decode_from_start(stored, None)?);
    let last = partners.iter().rposition(|&it| it != Partner::Same).map_or(0, |at| at + 1);
    for (number, partner) in (1..).zip(&partners[..last]) {
        let number = (partners.len() > 1).then_some(number);
        let old = olds.next_game()?.ok_or(io::ErrorKind::UnexpectedEof)?;
        match partner {
            Partner::Missing => lost.add(number, &old)?,
            Partner::Shared(_) => copies.add(number, &old)?,
            Partner::Same | Partner::Like(_) => {}
        }
        if let Partner::Like(offset) | Partner::Shared(offset) = *partner {
            fresh.seek(SeekFrom::Start(offset))?;
            let mut news = RawGames::new(&mut fresh);
            let new = &news.next_game()?.ok_or(io::ErrorKind::UnexpectedEof)?.read()?;
            let hints = game_hints.binary_search_by_key(&offset, |it| it.offset);
            let hints = hints.map(|at| game_hints[at]).unwrap_or_default();
            Pair { number, old: &old.read()?, new, hints, options }.add_differences_to(&mut found);
        }
    }
    if let Group { count, first: Some((game, title)) } = lost {
        let subject = Subject::Games { count, title };
        found.add(Difference { weight: DifferenceKind::Loss, game, subject });
    }
    if let Group { count, first: Some((game, title)) } = copies {
        let subject = Subject::Copies { count, title };
        found.add(Difference { weight: DifferenceKind::Correction, game, subject });
    }
    Ok(Some(found))
}

impl Pairing {
    /// Pairs the games that have the same text. `None` if the file is edited.
    fn by_text(mut fresh: impl BufRead + Seek, stored: &File) -> io::Result<Option<Self>> {
        let (mut pairing, mut waiting) = (Self::default(), HashMap::default());
        let mut olds = RawGames::new(decode_from_start(stored, None)?);
        while let Some(old) = olds.next_game()? {
            if !old.is_unedited() {
                return Ok(None);
            }
            let index = pairing.partners.len();
            let is_copy = *waiting.entry(hash(old.body)).or_insert(index) != index;
            pairing.partners.push(if is_copy { Partner::Same } else { Partner::Missing });
        }
        if olds.has_other_text {
            return Ok(None);
        }
        fresh.rewind()?;
        let mut news = RawGames::new(fresh);
        while let Some(new) = news.next_game()? {
            let text = hash(new.body);
            pairing.fresh_games += 1;
            if let Some(index) = waiting.remove(&text) {
                pairing.partners[index] = Partner::Same;
                pairing.taken.insert(text);
            } else {
                pairing.free.insert(new.offset, text);
            }
        }
        Ok(Some(pairing))
    }

    /// Pairs what is left by one round. It reads both files once.
    fn add(
        &mut self,
        round: &Round,
        mut fresh: impl BufRead + Seek,
        stored: &File,
        options: &Options,
    ) -> io::Result<()> {
        let mut waiting = HashMap::<u64, VecDeque<usize>>::default();
        let mut olds = RawGames::new(decode_from_start(stored, None)?);
        for (index, partner) in self.partners.iter().enumerate() {
            let old = olds.next_game()?.ok_or(io::ErrorKind::UnexpectedEof)?;
            if *partner == Partner::Missing
                && let old = old.read()?
                && (!round.is_for_copies || old.is_incomplete())
            {
                waiting.entry(round.keys(&old, options)[0]).or_default().push_back(index);
            }
        }
        fresh.rewind()?;
        let mut news = RawGames::new(fresh);
        while let Some(new) = news.next_game()? {
            if self.free.contains_key(&new.offset) == round.is_for_copies {
                continue;
            }
            let keys = round.keys(&new.read()?, options);
            if round.is_for_copies {
                let copies = keys.iter().filter_map(|key| waiting.remove(key)).flatten();
                copies.for_each(|index| self.partners[index] = Partner::Shared(new.offset));
            } else if let Some(index) =
                keys.iter().find_map(|key| waiting.get_mut(key)?.pop_front())
            {
                self.partners[index] = Partner::Like(new.offset);
                self.taken.extend(self.free.remove(&new.offset));
            }
        }
        Ok(())
    }
}

impl Group {
    fn add(&mut self, number: Option<usize>, game: &RawGame<'_>) -> io::Result<()> {
        self.count += 1;
        if self.first.is_none() {
            let game = game.read()?;
            let title = [b"PB", b"PW", b"DT"].into_iter().flat_map(|id| game.property(id));
            self.first = Some((number, Vec::from_iter(title).join(", ")));
        }
        Ok(())
    }
}

impl Round {
    const fn by_play_and(needs_value: fn(&Field) -> bool) -> Self {
        Self { needs_play: true, needs_value, is_for_copies: false }
    }

    /// The game's own key, and then the keys that it had with fewer and fewer moves. So the longest
    /// stored game is served first, as fewer fresh games can stand for it.
    fn keys(&self, game: &SgfGame, options: &Options) -> Vec<u64> {
        let values = game.values.iter().filter(|it| (self.needs_value)(&it.field));
        let values = values.filter(|it| !is_overridden(&it.field, options));
        let values = values.map(hash).fold(0, u64::wrapping_add);
        if !self.needs_play {
            return vec![values];
        }
        let mut keys = vec![hash((game.size, &game.handicap, values))];
        game.moves.iter().for_each(|played| keys.push(hash((keys.last(), played))));
        keys.reverse();
        keys
    }
}

fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}
