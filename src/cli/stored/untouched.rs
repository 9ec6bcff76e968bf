//! Gives each game of an untouched file a fresh game of its own, in any order, and compares the two.
//!
//! Trying every pair would take too long. So the games are paired by keys, in rounds that ask less
//! and less of them. A round reads both files once, and holds one key for each game. A wrong pair
//! can only keep a file, since each pair that is not the same text is compared in full afterwards.

use std::collections::VecDeque;
use std::fs::File;
use std::hash::BuildHasher;
use std::io::{self, BufRead, Seek, SeekFrom};

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use ngf2sgf::Options;
use ngf2sgf::record::NoteLabel;

use super::difference::{Difference, Differences, Subject, Weight};
use super::game::{Place, StoredGame};
use super::values::{Pair, is_chosen};
use super::written::{WrittenGame, WrittenGames};
use crate::cli::convert::Caveat;
use crate::cli::text::decoded;

/// What two games must share to be paired.
#[derive(Clone, Copy)]
enum Likeness {
    Text,
    /// The board, the stored game's moves, and the values at these places.
    Moves(fn(&Place) -> bool),
    /// The date and time. Such a pair only serves to say what would be lost.
    Date,
}

const ROUNDS: [Likeness; 6] = [
    Likeness::Text,
    Likeness::Moves(|place| *place != Place::Note(NoteLabel::Incomplete)),
    Likeness::Moves(|place| place.is_date_or_player() || place.id() == Some(b"EV")),
    Likeness::Moves(Place::is_date_or_player),
    Likeness::Moves(|_| false),
    Likeness::Date,
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Partner {
    None,
    Same,
    /// The fresh game at this offset.
    Like(u64),
}

/// `None` if the file turns out to be edited.
pub(super) fn compare(
    mut fresh: impl BufRead + Seek,
    caveats: &[Caveat],
    stored: &File,
    options: &Options,
) -> io::Result<Option<Differences>> {
    let Some((partners, has_gained_games)) = pair(&mut fresh, stored, options)? else {
        return Ok(None);
    };
    let mut found = Differences { is_outdated: has_gained_games, ..Differences::default() };
    let (mut olds, mut first_lost) = (games_of(stored)?, None);
    let last = partners.iter().rposition(|&it| it != Partner::Same).map_or(0, |at| at + 1);
    for (number, partner) in (1..).zip(&partners[..last]) {
        let number = (partners.len() > 1).then_some(number);
        let old = olds.next_game()?.ok_or(io::ErrorKind::UnexpectedEof)?;
        match *partner {
            Partner::None if first_lost.is_none() => first_lost = Some((number, old.read()?)),
            Partner::None | Partner::Same => {}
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
        let count = partners.iter().filter(|&&it| it == Partner::None).count();
        let subject = Subject::Games { count, title: title_of(&lost) };
        found.add(Difference { weight: Weight::Loss, game, subject });
    }
    Ok(Some(found))
}

/// The partner of each stored game, and whether any fresh game is left over. `None` if the file
/// is edited.
fn pair(
    mut fresh: impl BufRead + Seek,
    stored: &File,
    options: &Options,
) -> io::Result<Option<(Vec<Partner>, bool)>> {
    let (mut partners, mut taken, mut fresh_games) = (Vec::new(), HashSet::default(), 0);
    for likeness in ROUNDS {
        let mut waiting = HashMap::<u64, VecDeque<usize>>::default();
        let (mut olds, mut index) = (games_of(stored)?, 0);
        while let Some(old) = olds.next_game()? {
            if !old.is_untouched() {
                return Ok(None);
            }
            partners.resize(partners.len().max(index + 1), Partner::None);
            if partners[index] == Partner::None
                && let Some(key) = likeness.keys(&old, options)?.pop()
            {
                waiting.entry(key).or_default().push_back(index);
            }
            index += 1;
        }
        if olds.has_other_text {
            return Ok(None);
        }
        fresh.rewind()?;
        let mut news = WrittenGames::new(&mut fresh);
        fresh_games = 0;
        while let Some(new) = news.next_game()? {
            fresh_games += 1;
            if taken.contains(&new.offset) {
                continue;
            }
            // The longest stored game goes first, as fewer fresh games can stand for it.
            let mut keys = likeness.keys(&new, options)?.into_iter().rev();
            if let Some(index) = keys.find_map(|key| waiting.get_mut(&key)?.pop_front()) {
                let is_same = matches!(likeness, Likeness::Text);
                partners[index] = if is_same { Partner::Same } else { Partner::Like(new.offset) };
                taken.insert(new.offset);
            }
        }
        if taken.len() == partners.len().min(fresh_games) {
            break;
        }
    }
    Ok(Some((partners, fresh_games > taken.len())))
}

impl Likeness {
    /// The game's own key comes last. Before it are the keys of the game with fewer moves.
    fn keys(self, written: &WrittenGame<'_>, options: &Options) -> io::Result<Vec<u64>> {
        let hasher = FixedState::default();
        let of_values = |game: &StoredGame, counts: fn(&Place) -> bool| {
            let values = game.values.iter();
            let values = values.filter(|it| counts(&it.place) && !is_chosen(&it.place, options));
            values.map(|it| hasher.hash_one(it)).fold(0, u64::wrapping_add)
        };
        Ok(match self {
            Self::Text => vec![hasher.hash_one(written.body)],
            Self::Date => vec![of_values(&written.read()?, Place::is_date)],
            Self::Moves(counts) => {
                let game = written.read()?;
                let mut key =
                    hasher.hash_one((game.size, &game.handicap, of_values(&game, counts)));
                let mut keys = vec![key];
                for played in game.moves {
                    key = hasher.hash_one((key, played));
                    keys.push(key);
                }
                keys
            }
        })
    }
}

fn games_of(mut stored: &File) -> io::Result<WrittenGames<impl BufRead>> {
    stored.rewind()?;
    Ok(WrittenGames::new(decoded(stored, None)))
}

fn title_of(game: &StoredGame) -> String {
    Vec::from_iter([b"PB", b"PW", b"DT"].into_iter().filter_map(|id| game.property(id))).join(", ")
}
