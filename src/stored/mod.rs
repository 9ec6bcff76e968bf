//! Compares SGF that a user has stored with what its input gives now, which is called *fresh* SGF.
//!
//! Each game that we write has a checksum in its `AP`. A file is *untouched* if all of it is games
//! whose checksums hold. Any other file is *edited*, even if another program made it.

mod checksum;
mod main_line;
mod read;
mod stakes;

use std::collections::BTreeSet;
use std::io::{self, BufRead, Seek};
use std::path::Path;

use crate::options::Options;
use checksum::compare_games;
pub use checksum::{Likeness, Standing, compare, examine};
pub use main_line::MainLine;
use main_line::compare_main_lines;
use read::{decoded, has_ended};
pub use stakes::Loss;
use stakes::Stakes;

/// What a stored file turns out to be.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Finding {
    /// It has no text at all.
    Empty,
    /// It is the fresh SGF, apart from `AP`, its line ends and a byte order mark.
    Same,
    /// It is from a release that wrote no checksum, and has our layout and the same moves. Nothing
    /// shows whether a difference is an edit. These are the ids of the properties that differ.
    WithoutChecksum(BTreeSet<String>),
    /// It is untouched, and replacing it would lose nothing.
    Replaceable,
    /// The same, and it has all the moves too, but another release wrote it.
    OfOtherRelease,
    /// It is untouched, but replacing it would lose this.
    OnlyCopy(Loss),
    /// It is untouched, and has names that the user may have mended by naming an encoding. The
    /// fresh SGF has only a guess in their place.
    Mended {
        /// Whether the fresh SGF has more of the game, such as further moves or the result.
        is_behind: bool,
    },
    /// It is edited, and this is what it has of the input's moves.
    Edited(MainLine),
}

/// Compares stored SGF with the fresh SGF that `input` gave with these options.
///
/// If a name or a comment differs, `input` is read again to learn whether the encoding or the
/// options explain that. Pass `None` for an input that can be read only once, such as a pipe.
///
/// # Errors
///
/// If the fresh or the stored SGF cannot be read.
pub fn inspect(
    mut fresh: impl BufRead + Seek,
    mut stored: impl BufRead + Seek,
    input: Option<&Path>,
    options: &Options,
) -> io::Result<Finding> {
    let mut text = decoded(&mut stored, None);
    if has_ended(&mut text)? {
        return Ok(Finding::Empty);
    }
    let mut stakes = Stakes::new(input, options);
    let standing = compare_games(&mut fresh, text, options, |pair| stakes.add(pair))?;
    Ok(match standing {
        Standing::Same => Finding::Same,
        Standing::WithoutChecksum(changed) => Finding::WithoutChecksum(changed),
        Standing::Edited => Finding::Edited(compare_main_lines(fresh, stored)?),
        Standing::HasMore => Finding::OnlyCopy(Loss::Moves),
        Standing::OfOtherRelease | Standing::Replaceable => match stakes.loss {
            Some(loss) => Finding::OnlyCopy(loss),
            None if stakes.has_mended_names => {
                Finding::Mended { is_behind: stakes.is_behind || !has_ended(&mut fresh)? }
            }
            None if standing == Standing::OfOtherRelease => Finding::OfOtherRelease,
            None => Finding::Replaceable,
        },
    })
}
