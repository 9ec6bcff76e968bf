//! Tells whether stored SGF is an untouched output, of this release or an earlier one.

mod corrections;
mod written_game;

use std::io::{self, BufRead};

use written_game::{WrittenGame, read_game};

use crate::options::Options;
use crate::sgf::GameInfo;

/// The only release whose bytes differ from today's by more than its version.
const FIRST_RELEASE: &[u8] = b"0.1.0";

/// How stored SGF compares with what would be written now. Each is less alike than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Likeness {
    /// The same, perhaps apart from the version in `AP`.
    Same,
    /// As release 0.1.0 wrote it. It may lack `RU`, and is otherwise right.
    Earlier,
    /// As release 0.1.0 wrote it, with a name, rank, result or komi that is now read better.
    Outdated,
    /// Edited, or made of other games or with other options.
    Different,
}

/// Compares a collection that was just written with these options to a stored one, game by game.
///
/// ```
/// use ngf2sgf::stored::{Likeness, compare};
///
/// let options = ngf2sgf::Options::default();
/// let fresh = ngf2sgf::convert(b"Cup\n9\nwren\nkite\n\n0\n\n6\n\n\n\n0\n", &options)?.sgf;
/// let edited = fresh.replace("wren", "Jenny Wren");
/// assert_eq!(compare(fresh.as_bytes(), fresh.as_bytes(), &options)?, Likeness::Same);
/// assert_eq!(compare(fresh.as_bytes(), edited.as_bytes(), &options)?, Likeness::Different);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If either cannot be read.
pub fn compare(
    mut fresh: impl BufRead,
    mut stored: impl BufRead,
    options: &Options,
) -> io::Result<Likeness> {
    let (mut fresh_game, mut stored_game, mut least) = (Vec::new(), Vec::new(), Likeness::Same);
    while least < Likeness::Different {
        read_game(&mut fresh, &mut fresh_game)?;
        // A misread text is at most three times as long, so a huge file need not be read.
        let longest = 4 * fresh_game.len() as u64 + 1;
        read_game(&mut io::Read::take(&mut stored, longest), &mut stored_game)?;
        if fresh_game != stored_game {
            least = least.max(
                compare_games(&fresh_game, &stored_game, options).unwrap_or(Likeness::Different),
            );
        } else if fresh_game.is_empty() {
            break;
        }
    }
    Ok(least)
}

fn compare_games(fresh: &[u8], stored: &[u8], options: &Options) -> Option<Likeness> {
    let (mut fresh, mut stored) = (WrittenGame::parse(fresh)?, WrittenGame::parse(stored)?);
    if stored.version.as_bytes() != FIRST_RELEASE {
        return fresh.is_same_but_for_version(&stored).then_some(Likeness::Same);
    }
    let is_laid_out = stored.has_our_layout() && fresh.size == stored.size;
    // That release wrote rules only when told to, so they count only if this run is told too.
    let mut chosen =
        options.overrides.iter().map(GameInfo::id).chain(options.omitted.iter().copied());
    if !chosen.any(|id| id.as_str() == "RU") {
        fresh.remove("RU");
        stored.remove("RU");
    }
    if !is_laid_out {
        None
    } else if fresh.has_same_values(&stored) {
        Some(Likeness::Earlier)
    } else {
        corrections::explain(&stored, &fresh).then_some(Likeness::Outdated)
    }
}
