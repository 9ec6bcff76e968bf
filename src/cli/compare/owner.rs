//! Ranks the inputs that want one output by how well they fit the file that is there.

use std::fs::File;
use std::hash::BuildHasher;
use std::io::{self, Read};
use std::path::Path;

use foldhash::HashSet;
use foldhash::quality::FixedState;

use super::game::{SgfGame, Value};
use super::prefixes::{Overlap, Prefixes};
use super::raw_game::{RawGame, RawGames};
use crate::cli::decode::{decode_from_start, decode_reader};

/// The start of a file is enough to know its input by.
const HEAD_BYTES: u64 = 256 << 10;

/// What is kept of a stored file, so that it need not be read again for each input.
pub struct OutputDigest {
    /// The hash of all its games, if it has only such games as we write.
    hash: Option<u64>,
    prefixes: Prefixes,
    /// Those of its first game.
    values: HashSet<Value>,
}

/// How well an input fits. Each field counts more than all those below it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    is_same: bool,
    has_the_game: bool,
    dates_and_players: usize,
    moves: usize,
    values: usize,
}

impl OutputDigest {
    pub fn of(path: &Path) -> io::Result<Self> {
        let (stored, mut head) = (&File::open(path)?, Vec::new());
        decode_reader(stored, None).take(HEAD_BYTES).read_to_end(&mut head)?;
        let first = SgfGame::with_values(&head)?;
        let prefixes = Prefixes::all_in(&head, first.size.max(19))?;

        let (mut games, mut hash) = (RawGames::new(decode_from_start(stored, None)?), 0);
        while let Some(game) = games.next_game()? {
            hash = hash_with(hash, &game);
        }
        let hash = (!games.has_other_text).then_some(hash);
        Ok(Self { hash, prefixes, values: first.values.into_iter().collect() })
    }

    /// How well the input fits that gives these games.
    pub fn fit_of(&self, games: impl Iterator<Item = String>) -> Fit {
        let (mut best, mut hash) = (Fit::default(), 0);
        for text in games {
            let Some(written) = RawGame::of(text.as_bytes(), 0) else { continue };
            hash = hash_with(hash, &written);
            best = best.max(written.read().map(|game| self.fit_of_game(&game)).unwrap_or_default());
        }
        Fit { is_same: self.prefixes.games > 0 && self.hash == Some(hash), ..best }
    }

    fn fit_of_game(&self, game: &SgfGame) -> Fit {
        if self.prefixes.games == 0 || self.prefixes.overlap_with(game) == Overlap::Little {
            return Fit::default();
        }
        let values = game.values.iter().filter(|it| self.values.contains(it));
        Fit {
            is_same: false,
            has_the_game: true,
            dates_and_players: values.clone().filter(|it| it.field.is_date_or_player()).count(),
            moves: self.prefixes.moves_of(game),
            values: values.count(),
        }
    }
}

fn hash_with(hash: u64, game: &RawGame<'_>) -> u64 {
    FixedState::default().hash_one((hash, game.body))
}
