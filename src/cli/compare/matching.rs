//! Matches each game of an unedited file with a new game, in any order.
//!
//! Trying every pair would be quadratic. So games are matched by hash keys, in passes that demand
//! less and less of them. [`match_games`] says which situation each pass is for. Every matched pair
//! is compared in full afterwards, so at worst a wrong match prevents a replacement.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, Seek};

use foldhash::{HashMap, HashSet};
use ngf2sgf::Options;
use ngf2sgf::record::NoteLabel;

use super::decode::decode_from_start;
use super::game::{Field, SgfGame};
use super::hash;
use super::raw_game::RawGames;

/// What an old game is matched with. An `offset` is that of a game in the new SGF.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Match {
    Unmatched,
    /// A new game, or an earlier old game, has the same text.
    Identical,
    Similar {
        offset: u64,
    },
    /// The old game is an incomplete copy of a new game that another old game has matched.
    IncompleteCopy {
        offset: u64,
    },
}

pub(super) struct Matching {
    /// One for each old game.
    pub matches: Vec<Match>,
    /// Whether the new SGF has more games, or a game that is no copy of a matched one.
    pub has_added_games: bool,
}

/// Returns `None` if the old file turns out to be edited.
pub(super) fn match_games(
    old: &File,
    new: impl BufRead + Seek,
    options: &Options,
) -> io::Result<Option<Matching>> {
    // Pass 1 is for inputs that have changed order, and for a duplicate that has gone.
    let Some(mut matcher) = Matcher::match_identical(old, new, options)? else { return Ok(None) };
    // Pass 2 is for two downloads of one game that `--set` has changed.
    matcher
        .match_one_to_one(Key::moves_and(|field| *field != Field::Note(NoteLabel::Incomplete)))?;
    // Pass 3 is for two games with the same opening that have both been finished.
    matcher.match_one_to_one(Key::moves_and(Field::is_date_or_player))?;
    // Pass 4 is for a truncated download that has been deleted, if the complete game is there too.
    matcher.match_incomplete_copies(Key::moves_and(|field| !field.changes_if_truncated()))?;
    // Pass 5 is for any changed value, such as a corrected name.
    matcher.match_one_to_one(Key { includes_moves: true, includes_field: |_| false })?;
    // Pass 6 is for a download that is now truncated, so that the message can say what would be lost.
    matcher.match_one_to_one(Key { includes_moves: false, includes_field: Field::is_date })?;

    let is_added = |hash| !matcher.matched_texts.contains(hash);
    let has_added_games =
        matcher.new_games > matcher.matches.len() || matcher.unmatched_new.values().any(is_added);
    Ok(Some(Matching { matches: matcher.matches, has_added_games }))
}

/// What two games must share to match.
#[derive(Clone, Copy)]
struct Key {
    /// Whether the new game must start with the old game's setup and moves.
    includes_moves: bool,
    /// Selects the fields whose values must be equal.
    includes_field: fn(&Field) -> bool,
}

impl Key {
    fn moves_and(includes_field: fn(&Field) -> bool) -> Self {
        Self { includes_moves: true, includes_field }
    }

    /// Returns the game's own hash, and then the hashes that it would have with ever fewer moves. So
    /// a new game prefers the longest old game, which has the fewest other candidates.
    fn hashes(self, game: &SgfGame, options: &Options) -> Vec<u64> {
        let compared = game.values.iter().filter(|value| {
            (self.includes_field)(&value.field) && !value.field.is_overridden(options)
        });
        let values_hash = compared.map(hash).fold(0, u64::wrapping_add);
        if !self.includes_moves {
            return vec![values_hash];
        }
        let mut hashes = vec![hash((game.size, &game.handicap, values_hash))];
        for played in &game.moves {
            hashes.push(hash((hashes.last(), played)));
        }
        hashes.reverse();
        hashes
    }
}

/// Each pass reads both files once, so memory holds only a few words for each game.
struct Matcher<'a, R> {
    old: &'a File,
    new: R,
    options: &'a Options,
    matches: Vec<Match>,
    new_games: usize,
    /// Maps the offset of each unmatched new game to the hash of its text.
    unmatched_new: HashMap<u64, u64>,
    /// The text hashes of the matched new games.
    matched_texts: HashSet<u64>,
}

impl<'a, R: BufRead + Seek> Matcher<'a, R> {
    /// Matches the games whose text is identical. Returns `None` if the old file is edited.
    fn match_identical(
        old: &'a File,
        mut new: R,
        options: &'a Options,
    ) -> io::Result<Option<Self>> {
        let mut matches = Vec::new();
        let mut old_by_text = HashMap::default();
        let mut old_games = RawGames::new(decode_from_start(old, None)?);
        while let Some(game) = old_games.next_game()? {
            if !game.has_valid_checksum() {
                return Ok(None);
            }
            let index = matches.len();
            let is_duplicate = *old_by_text.entry(hash(game.body)).or_insert(index) != index;
            matches.push(if is_duplicate { Match::Identical } else { Match::Unmatched });
        }
        if old_games.has_foreign_text {
            return Ok(None);
        }

        let mut new_games = 0;
        let mut unmatched_new = HashMap::default();
        let mut matched_texts = HashSet::default();
        let mut games = RawGames::from_start(&mut new)?;
        while let Some(game) = games.next_game()? {
            new_games += 1;
            let text_hash = hash(game.body);
            if let Some(index) = old_by_text.remove(&text_hash) {
                matches[index] = Match::Identical;
                matched_texts.insert(text_hash);
            } else {
                unmatched_new.insert(game.offset, text_hash);
            }
        }
        Ok(Some(Self { old, new, options, matches, new_games, unmatched_new, matched_texts }))
    }

    /// Matches each unmatched new game with at most one unmatched old game.
    fn match_one_to_one(&mut self, key: Key) -> io::Result<()> {
        if self.unmatched_new.is_empty() || !self.matches.contains(&Match::Unmatched) {
            return Ok(());
        }
        let mut candidates = self.index_unmatched_old(key, |_| true)?;
        let mut games = RawGames::from_start(&mut self.new)?;
        while let Some(game) = games.next_game()? {
            let Some(&text_hash) = self.unmatched_new.get(&game.offset) else { continue };
            let hashes = key.hashes(&game.parse()?, self.options);
            if let Some(index) =
                hashes.iter().find_map(|hash| candidates.get_mut(hash)?.pop_front())
            {
                self.matches[index] = Match::Similar { offset: game.offset };
                self.unmatched_new.remove(&game.offset);
                self.matched_texts.insert(text_hash);
            }
        }
        Ok(())
    }

    /// Matches each new game that already has a match with any number of incomplete old games.
    fn match_incomplete_copies(&mut self, key: Key) -> io::Result<()> {
        if !self.matches.contains(&Match::Unmatched) {
            return Ok(());
        }
        let mut candidates = self.index_unmatched_old(key, SgfGame::is_incomplete)?;
        let mut games = RawGames::from_start(&mut self.new)?;
        while let Some(game) = games.next_game()? {
            if self.unmatched_new.contains_key(&game.offset) {
                continue;
            }
            for hash in key.hashes(&game.parse()?, self.options) {
                for index in candidates.remove(&hash).unwrap_or_default() {
                    self.matches[index] = Match::IncompleteCopy { offset: game.offset };
                }
            }
        }
        Ok(())
    }

    /// Returns the indices of the unmatched old games that `is_candidate` accepts, grouped by hash.
    fn index_unmatched_old(
        &self,
        key: Key,
        is_candidate: fn(&SgfGame) -> bool,
    ) -> io::Result<HashMap<u64, VecDeque<usize>>> {
        let mut candidates = HashMap::<u64, VecDeque<usize>>::default();
        let mut games = RawGames::new(decode_from_start(self.old, None)?);
        for (index, &matched) in self.matches.iter().enumerate() {
            let raw = games.expect_game()?;
            if matched == Match::Unmatched {
                let game = raw.parse()?;
                if is_candidate(&game) {
                    let own_hash = key.hashes(&game, self.options)[0];
                    candidates.entry(own_hash).or_default().push_back(index);
                }
            }
        }
        Ok(candidates)
    }
}
