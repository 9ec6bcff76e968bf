//! Compares a file that a user has stored with what its input gives now, which is called *fresh* SGF.
//!
//! Each game that we write has a checksum in its `AP`. A file is *untouched* if all of it is games
//! whose checksums hold. Any other file is *edited*, even if another program made it.

pub mod difference;
mod edited;
mod game;
mod mojibake;
pub mod owner;
mod parser;
mod prefixes;
mod raw_game;
mod unedited;
mod values;

use std::fs::File;
use std::io::{self, BufRead, Read, Seek};
use std::path::Path;

use difference::Differences;
pub use edited::{Coverage, Gap};
pub use game::Field;
use ngf2sgf::Options;
use raw_game::RawGames;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::convert::GameHints;
use super::decode::decode_reader;

/// What a stored file turns out to be.
pub enum Comparison {
    /// It has nothing but white space.
    Empty,
    /// It is the fresh SGF, apart from `AP`, CR LF, a byte order mark and white space at its end.
    Same,
    Unedited(Differences),
    Edited(Coverage),
}

/// Compares fresh SGF, which was made with these options, with the file at `path`.
pub fn compare(
    mut fresh: impl BufRead + Seek,
    game_hints: &[GameHints],
    path: &Path,
    options: &Options,
) -> io::Result<Comparison> {
    let stored = File::open(path)?;
    let mut olds = RawGames::new(decode_reader(&stored, None));
    let mut news = RawGames::new(&mut fresh);
    // Most often the fresh SGF starts with the stored games, and nothing needs pairing.
    let (mut is_empty, mut is_unedited, mut is_in_step) = (true, true, true);
    while is_in_step && let Some(old) = olds.next_game()? {
        (is_empty, is_unedited) = (false, is_unedited && old.is_unedited());
        is_in_step = news.next_game()?.is_some_and(|new| new.body == old.body);
    }
    let is_same = is_in_step && news.next_game()?.is_none();
    let differences = match (is_unedited, is_in_step) {
        _ if olds.has_other_text => None,
        _ if is_empty => return Ok(Comparison::Empty),
        _ if is_same => return Ok(Comparison::Same),
        (false, _) => None,
        (true, true) => Some(Differences::default()),
        (true, false) => unedited::compare(&mut fresh, game_hints, &stored, options)?,
    };
    match differences {
        Some(differences) => Ok(Comparison::Unedited(differences)),
        None => edited::compare(fresh, &stored).map(Comparison::Edited),
    }
}

/// What a file in the place of the report or the index holds.
pub enum Rows {
    /// Nothing but the rows of reports and indexes, of any release.
    Complete,
    /// The same, but a run was killed while it wrote them.
    Partial,
    Other,
}

pub fn inspect_json_lines(path: &Path) -> io::Result<Rows> {
    const MAX_LINE_BYTES: u64 = 8 << 20;
    const FIRST_FIELD: &[u8] = br#""input":"#;
    /// Both kinds of row have the first three fields, and each has two of the others.
    #[derive(Deserialize)]
    #[expect(dead_code, reason = "it only matters that the fields are there")]
    struct Row {
        input: String,
        output: IgnoredAny,
        status: IgnoredAny,
        games: Option<u64>,
        diagnostics_omitted: Option<u64>,
        line: Option<u64>,
        codes: Option<IgnoredAny>,
    }
    let is_ours =
        |it: &Row| it.games.and(it.diagnostics_omitted).or(it.codes.and(it.line)).is_some();
    let (mut stored, mut line) = (decode_reader(File::open(path)?, None), Vec::new());
    while stored.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? > 0 {
        match (line.trim_ascii(), serde_json::from_slice(&line)) {
            ([], _) => {}
            // serde would also fill the struct from an array.
            ([b'{', ..], Ok(row)) if is_ours(&row) => {}
            // An interrupted copy leaves `?` in place of the first `{`.
            ([b'?', rest @ ..], _) if rest.starts_with(FIRST_FIELD) => return Ok(Rows::Partial),
            ([b'{', rest @ ..], Err(error)) if rest.starts_with(FIRST_FIELD) && error.is_eof() => {
                return Ok(Rows::Partial);
            }
            _ => return Ok(Rows::Other),
        }
        line.clear();
    }
    Ok(Rows::Complete)
}
