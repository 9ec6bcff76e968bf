//! Compares a file that a user has stored with what its input gives now, which is called *fresh* SGF.
//!
//! Each game that we write has a checksum in its `AP`. A file is *untouched* if all of it is games
//! whose checksums hold. Any other file is *edited*, even if another program made it.

pub mod difference;
mod edited;
mod game;
mod lines;
pub mod owner;
mod read;
mod untouched;
mod values;
mod written;

use std::fs::File;
use std::io::{self, BufRead, Read, Seek};
use std::path::Path;

use difference::Differences;
pub use edited::{Gap, Review};
pub use game::Place;
use ngf2sgf::Options;
use written::WrittenGames;

use super::convert::Caveat;
use super::text::decoded;

/// What a stored file turns out to be.
pub enum Comparison {
    /// It has nothing but white space.
    Empty,
    /// It is the fresh SGF, apart from `AP`, CR LF, a byte order mark and white space at its end.
    Same,
    Untouched(Differences),
    Edited(Review),
    /// It is a report or an index, and is to be one again.
    Rows,
    /// It is to be a report or an index, and is something else.
    NotRows,
}

/// Compares fresh SGF, which was made with these options, with the file at `path`.
pub fn compare(
    mut fresh: impl BufRead + Seek,
    caveats: &[Caveat],
    path: &Path,
    options: &Options,
) -> io::Result<Comparison> {
    let stored = File::open(path)?;
    let mut olds = WrittenGames::new(decoded(&stored, None));
    let mut news = WrittenGames::new(&mut fresh);
    // Most often the fresh SGF starts with the stored games, and nothing needs pairing.
    let (mut is_empty, mut is_untouched, mut is_in_step) = (true, true, true);
    while is_in_step && let Some(old) = olds.next_game()? {
        (is_empty, is_untouched) = (false, is_untouched && old.is_untouched());
        is_in_step = news.next_game()?.is_some_and(|new| new.body == old.body);
    }
    let is_same = is_in_step && news.next_game()?.is_none();
    let differences = match (is_untouched, is_in_step) {
        _ if olds.has_other_text => None,
        _ if is_empty => return Ok(Comparison::Empty),
        _ if is_same => return Ok(Comparison::Same),
        (false, _) => None,
        (true, true) => Some(Differences::default()),
        (true, false) => untouched::compare(&mut fresh, caveats, &stored, options)?,
    };
    match differences {
        Some(differences) => Ok(Comparison::Untouched(differences)),
        None => edited::compare(fresh, &stored).map(Comparison::Edited),
    }
}

/// Tells an earlier report or index from any other file, by the first and last field of each line.
pub fn compare_rows(path: &Path) -> io::Result<Comparison> {
    const MOST_LINE_BYTES: u64 = 8 << 20;
    /// Those of the report of 0.1.0, of later reports, and of the index.
    const LAST_FIELDS: [&[u8]; 3] =
        [b"\"diagnostics_omitted\":", b"\"failed_games\":", b"\"fingerprint\":"];
    let (mut stored, mut line) = (decoded(File::open(path)?, None), Vec::new());
    while stored.by_ref().take(MOST_LINE_BYTES).read_until(b'\n', &mut line)? > 0 {
        let row = line.trim_ascii();
        let last_field = row.rsplit(|&byte| byte == b',').next().unwrap_or_default();
        let is_ours = row.starts_with(b"{\"input\":")
            && LAST_FIELDS.iter().any(|it| last_field.starts_with(it))
            && row.ends_with(b"}");
        if !is_ours && !row.is_empty() {
            return Ok(Comparison::NotRows);
        }
        line.clear();
    }
    Ok(Comparison::Rows)
}
