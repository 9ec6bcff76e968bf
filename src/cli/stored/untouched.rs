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
//! a name has been corrected                                 their play
//! a download has been cut short                             their date, to say what would be lost
//! ```
//!
//! A wrong pair can only keep a file, since each pair is compared in full afterwards.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::fs::File;
use std::hash::{BuildHasher, Hash};
use std::io::{self, BufRead, Seek, SeekFrom};

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use ngf2sgf::Options;
use ngf2sgf::record::NoteLabel;

use super::difference::{Difference, Differences, Subject, Weight};
use super::game::{Place, StoredGame};
use super::values::{Pair, is_chosen};
use super::written::WrittenGames;
use crate::cli::convert::Caveat;
use crate::cli::text::decoded_anew;

/// What two games with different texts must share to be paired.
struct Round {
    /// Whether the fresh game must start with the stored board and moves.
    needs_play: bool,
    /// The places whose values must be the same.
    needs_value: fn(&Place) -> bool,
}

const ROUNDS: [Round; 4] = [
    Round { needs_play: true, needs_value: |it| *it != Place::Note(NoteLabel::Incomplete) },
    Round { needs_play: true, needs_value: Place::is_date_or_player },
    Round { needs_play: true, needs_value: |_| false },
    Round { needs_play: false, needs_value: Place::is_date },
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Partner {
    Missing,
    /// A fresh game or an earlier stored game has the same text.
    Same,
    /// The fresh game at this offset.
    Like(u64),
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
    caveats: &[Caveat],
    stored: &File,
    options: &Options,
) -> io::Result<Option<Differences>> {
    let Some(mut pairing) = Pairing::by_text(&mut fresh, stored)? else { return Ok(None) };
    for round in &ROUNDS {
        if pairing.partners.contains(&Partner::Missing) && !pairing.free.is_empty() {
            pairing.add(round, &mut fresh, stored, options)?;
        }
    }
    let Pairing { partners, free, taken, fresh_games } = pairing;
    let has_gain = fresh_games > partners.len() || free.values().any(|it| !taken.contains(it));
    let (mut found, mut first_lost) = (Differences { list: Vec::new(), has_gain }, None);

    let mut olds = WrittenGames::new(decoded_anew(stored, None)?);
    let last = partners.iter().rposition(|&it| it != Partner::Same).map_or(0, |at| at + 1);
    for (number, partner) in (1..).zip(&partners[..last]) {
        let number = (partners.len() > 1).then_some(number);
        let old = olds.next_game()?.ok_or(io::ErrorKind::UnexpectedEof)?;
        match *partner {
            Partner::Missing if first_lost.is_none() => first_lost = Some((number, old.read()?)),
            Partner::Missing | Partner::Same => {}
            Partner::Like(offset) => {
                fresh.seek(SeekFrom::Start(offset))?;
                let mut news = WrittenGames::new(&mut fresh);
                let new = &news.next_game()?.ok_or(io::ErrorKind::UnexpectedEof)?.read()?;
                let caveat = caveats.binary_search_by_key(&offset, |it| it.offset);
                let caveat = caveat.map(|at| caveats[at]).unwrap_or_default();
                Pair { number, old: &old.read()?, new, caveat, options }
                    .add_differences_to(&mut found);
            }
        }
    }
    if let Some((game, lost)) = first_lost {
        let count = partners.iter().filter(|&&it| it == Partner::Missing).count();
        let title =
            Vec::from_iter([b"PB", b"PW", b"DT"].into_iter().flat_map(|id| lost.property(id)));
        let subject = Subject::Games { count, title: title.join(", ") };
        found.list.push(Difference { weight: Weight::Loss, game, subject });
    }
    found.list.sort_by_key(|it| Reverse(it.weight));
    Ok(Some(found))
}

impl Pairing {
    /// Pairs the games that have the same text. `None` if the file is edited.
    fn by_text(mut fresh: impl BufRead + Seek, stored: &File) -> io::Result<Option<Self>> {
        let (mut pairing, mut waiting) = (Self::default(), HashMap::default());
        let mut olds = WrittenGames::new(decoded_anew(stored, None)?);
        while let Some(old) = olds.next_game()? {
            if !old.is_untouched() {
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
        let mut news = WrittenGames::new(fresh);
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
        let mut olds = WrittenGames::new(decoded_anew(stored, None)?);
        for (index, partner) in self.partners.iter().enumerate() {
            let old = olds.next_game()?.ok_or(io::ErrorKind::UnexpectedEof)?;
            if *partner == Partner::Missing {
                waiting.entry(round.keys(&old.read()?, options)[0]).or_default().push_back(index);
            }
        }
        fresh.rewind()?;
        let mut news = WrittenGames::new(fresh);
        while let Some(new) = news.next_game()? {
            if self.free.contains_key(&new.offset)
                && let keys = round.keys(&new.read()?, options)
                && let Some(index) = keys.iter().find_map(|key| waiting.get_mut(key)?.pop_front())
            {
                self.partners[index] = Partner::Like(new.offset);
                self.taken.extend(self.free.remove(&new.offset));
            }
        }
        Ok(())
    }
}

impl Round {
    /// The game's own key, and then the keys that it had with fewer and fewer moves. So the longest
    /// stored game is served first, as fewer fresh games can stand for it.
    fn keys(&self, game: &StoredGame, options: &Options) -> Vec<u64> {
        let values = game.values.iter().filter(|it| (self.needs_value)(&it.place));
        let values = values.filter(|it| !is_chosen(&it.place, options));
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
