//! Compares an existing output (*old*) with the SGF that its input converts to now (*new*).
//!
//! Every game that we write has a checksum in its `AP` property. A file is *unedited* if it consists
//! only of games with valid checksums. Any other file is *edited*, even if another program made it.
//! This module only reports what differs. `output/policy.rs` decides what follows from that.

mod decode;
pub mod describe;
pub mod difference;
mod edited;
mod game;
mod hints;
mod json_lines;
mod matching;
mod mojibake;
mod parser;
mod prefixes;
mod raw_game;
pub mod similarity;
mod unedited;
mod values;

use std::fs::File;
use std::hash::{BuildHasher, Hash};
use std::io::{self, BufRead, Seek};

use decode::decode_reader;
use difference::Differences;
pub use edited::{Coverage, Gap};
use foldhash::quality::FixedState;
pub use hints::GameHints;
pub use json_lines::{JsonLinesContent, inspect_json_lines};
use ngf2sgf::Options;
use raw_game::RawGames;

/// The first byte of a file while it is overwritten in place. It stays if that is interrupted.
pub const INCOMPLETE_MARKER: u8 = b'?';

/// How an existing file relates to the new SGF.
pub enum Comparison {
    /// It has nothing but whitespace.
    Empty,
    /// It equals the new SGF, apart from `AP`, CRLF, a BOM and trailing whitespace.
    Same,
    /// It has only games of ours, with valid checksums.
    Unedited(Differences),
    /// It has been edited, or was written by another program.
    Edited(Coverage),
    Unreadable(io::Error),
}

/// Compares an existing file with new SGF that was converted with `options`.
pub fn compare(
    old: &File,
    mut new: impl BufRead + Seek,
    game_hints: &[GameHints],
    options: &Options,
) -> io::Result<Comparison> {
    // Usually the old games are a prefix of the new ones, and one pass over both settles it.
    let mut old_games = RawGames::new(decode_reader(old, None));
    let mut new_games = RawGames::new(&mut new);
    let mut has_games = false;
    let mut are_checksums_valid = true;
    let mut is_prefix = true;
    while is_prefix && let Some(old_game) = old_games.next_game()? {
        has_games = true;
        are_checksums_valid = are_checksums_valid && old_game.has_valid_checksum();
        is_prefix = new_games.next_game()?.is_some_and(|new_game| new_game.body == old_game.body);
    }

    if !old_games.has_foreign_text {
        if !has_games {
            return Ok(Comparison::Empty);
        }
        // Releases before 0.3.0 wrote no checksum, so equal games count even without a valid one.
        if is_prefix && new_games.next_game()?.is_none() {
            return Ok(Comparison::Same);
        }
        if are_checksums_valid && is_prefix {
            let mut differences = Differences::default();
            differences.has_additions = true;
            return Ok(Comparison::Unedited(differences));
        }
        if are_checksums_valid
            && let Some(differences) = unedited::compare(old, &mut new, game_hints, options)?
        {
            return Ok(Comparison::Unedited(differences));
        }
    }
    edited::compare(old, new).map(Comparison::Edited)
}

/// Hashes with a fixed seed, so that any two hashes of a run can be compared.
fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}
