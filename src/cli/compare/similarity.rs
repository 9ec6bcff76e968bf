//! Ranks the inputs that map to one output by how similar each is to the existing file.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use foldhash::HashSet;

use super::decode::{decode_from_start, decode_reader};
use super::game::{FieldValue, SgfGame};
use super::prefixes::{Overlap, PrefixSet};
use super::raw_game::{RawGame, RawGames};

/// The start of a file is enough to recognize its input.
const MAX_HEAD_BYTES: u64 = 256 << 10;

/// A summary of an existing output, so that it need not be read again for each input.
pub struct OutputSummary {
    /// The hash of all its games, or `None` if it has text that we did not write.
    hash: Option<u64>,
    prefixes: PrefixSet,
    first_game_values: HashSet<FieldValue>,
}

/// The derived ordering compares these fields from top to bottom.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Similarity {
    is_identical: bool,
    is_same_game: bool,
    shared_dates_and_players: usize,
    shared_moves: usize,
    shared_values: usize,
}

impl OutputSummary {
    pub fn read(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let mut head = Vec::new();
        decode_reader(&file, None).take(MAX_HEAD_BYTES).read_to_end(&mut head)?;
        let first_game = SgfGame::parse(&head)?;
        let prefixes = PrefixSet::read_all(&head, first_game.size.max(19))?;

        let mut games = RawGames::new(decode_from_start(&file, None)?);
        let mut hash = 0;
        while let Some(game) = games.next_game()? {
            hash = combine_hash(hash, &game);
        }
        Ok(Self {
            hash: (!games.has_foreign_text).then_some(hash),
            prefixes,
            first_game_values: first_game.values.into_iter().collect(),
        })
    }

    /// Compares the output with an input, which is given as the SGF of each of its games.
    pub fn similarity_to(&self, games: impl Iterator<Item = String>) -> Similarity {
        let mut best = Similarity::default();
        let mut hash = 0;
        for text in games {
            let Some(raw) = RawGame::new(text.as_bytes(), 0) else { continue };
            hash = combine_hash(hash, &raw);
            if let Ok(game) = raw.parse() {
                best = best.max(self.similarity_to_game(&game));
            }
        }
        Similarity { is_identical: self.prefixes.games > 0 && self.hash == Some(hash), ..best }
    }

    fn similarity_to_game(&self, game: &SgfGame) -> Similarity {
        if self.prefixes.games == 0 || self.prefixes.overlap_with(game) == Overlap::Insignificant {
            return Similarity::default();
        }
        let shared = game.values.iter().filter(|value| self.first_game_values.contains(value));
        Similarity {
            is_identical: false,
            is_same_game: true,
            shared_dates_and_players: shared
                .clone()
                .filter(|value| value.field.is_date_or_player())
                .count(),
            shared_moves: self.prefixes.count_shared_moves(game),
            shared_values: shared.count(),
        }
    }
}

fn combine_hash(previous: u64, game: &RawGame<'_>) -> u64 {
    super::hash((previous, game.body))
}
