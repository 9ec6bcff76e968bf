//! Compares SGF that a user has stored with what its input gives now, which is called *fresh* SGF.
//!
//! Each game that we write has a checksum in its `AP`. A file is *untouched* if all of it is games
//! whose checksums hold. Any other file is *edited*, even if another program made it.

mod edited;
mod read;
mod untouched;
mod values;

use std::fs::File;
use std::io::{self, BufRead, Seek};
use std::path::Path;

use ngf2sgf::Options;
use read::{decoded, has_ended};
pub use untouched::is_untouched;

/// What a stored file turns out to be. A text in it says what differs, as in `KM "6.5", and the
/// input has "0.5"`.
#[derive(PartialEq, Eq)]
pub enum Comparison {
    /// It has no text at all.
    Empty,
    /// It is the fresh SGF, apart from `AP`, its line ends and a byte order mark.
    Same,
    /// It is untouched, and the fresh SGF has all of its games, moves and values.
    Outgrown,
    /// It is untouched, and the fresh SGF has another value in the place of one of its own.
    Corrected(String),
    /// It is untouched, and has something for which the fresh SGF has nothing.
    HasMore(String),
    /// It is untouched, and differs only in names that were read in another encoding.
    Mended,
    /// It has such a name, and something else differs too.
    MendedAndOutdated { name: String, is_corrected: bool },
    /// It is edited, and has all of the input's moves.
    Edited,
    /// It is edited, and has only the start of the input. For several games, these are totals.
    Behind { stored_moves: usize, input_moves: usize },
    /// It is edited, and has other moves than the input.
    OtherGame,
    /// It is not SGF, or it ends in the middle of a game.
    NotSgf,
}

/// Compares fresh SGF, which was made with these options, with the file at `path`.
pub fn compare(
    mut fresh: impl BufRead + Seek,
    path: &Path,
    options: &Options,
) -> io::Result<Comparison> {
    let stored = File::open(path)?;
    let mut text = decoded(&stored, None);
    if has_ended(&mut text)? {
        return Ok(Comparison::Empty);
    }
    match untouched::compare(&mut fresh, text, options)? {
        Some(comparison) => Ok(comparison),
        None => edited::compare(fresh, &stored),
    }
}
