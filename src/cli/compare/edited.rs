//! Finds how much of the new SGF an edited file contains. Go programs write the setup and the game
//! information in many ways, so only the stones that are played count.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};

use encoding_rs::Encoding;
use memchr::memmem;
use ngf2sgf::Charset;

use super::INCOMPLETE_MARKER;
use super::decode::decode_from_start;
use super::game::read_moves_only;
use super::prefixes::{Overlap, SearchResult, count_shared_moves, search_games};

/// How much of the new SGF an edited file contains, from the least to the most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Coverage {
    /// The file is not SGF, or is not complete.
    NotSgf,
    OtherGame,
    Partial(Gap),
    /// It has every stone of every game.
    Complete,
}

/// What an edited file lacks.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    /// It has only the first `shared` moves of a game. `game` is that game's number, from 1, if the
    /// input has several.
    Moves {
        game: Option<usize>,
        shared: usize,
        total: usize,
    },
    Games {
        present: usize,
        total: usize,
    },
}

pub(super) fn compare(mut old: &File, mut new: impl Read + Seek) -> io::Result<Coverage> {
    old.rewind()?;
    let mut reader = BufReader::new(old);
    let start = reader.fill_buf()?;
    // The games after a damaged first one prove nothing.
    if start.starts_with(&[INCOMPLETE_MARKER, b';']) {
        return Ok(Coverage::NotSgf);
    }
    let as_bytes = compare_decoded(old, None, &mut new)?;
    if as_bytes == Coverage::Complete {
        return Ok(as_bytes);
    }
    // In Shift_JIS, GBK and Big5, a character can end in the byte of `\` or `]`. sgfmill escapes that
    // byte, but programs that escape characters do not. So try the declared encoding too.
    Ok(match declared_encoding(start) {
        Some(encoding) => as_bytes.max(compare_decoded(old, Some(encoding), new)?),
        None => as_bytes,
    })
}

/// Returns the encoding that `CA` names, unless a BOM overrides it. This searches the bytes, because
/// the properties before `CA` may not parse without it.
fn declared_encoding(start: &[u8]) -> Option<&'static Encoding> {
    if Encoding::for_bom(start).is_some() {
        return None;
    }
    let property = &start[memmem::find(start, b"CA[")?..];
    let label = property.split(|byte| b"[]".contains(byte)).nth(1)?;
    str::from_utf8(label).ok()?.parse().ok().map(Charset::encoding)
}

fn compare_decoded(
    old: &File,
    encoding: Option<&'static Encoding>,
    mut new: impl Read + Seek,
) -> io::Result<Coverage> {
    let SearchResult { old_games, is_truncated, overlaps } =
        search_games(decode_from_start(old, encoding)?, &mut new)?;
    let new_games = overlaps.len();
    let recognized = overlaps.iter().filter(|&&overlap| overlap != Overlap::Insignificant).count();
    Ok(if old_games == 0 || is_truncated {
        Coverage::NotSgf
    } else if recognized < new_games.min(old_games) {
        // A game that is not found may have been added to the input, unless the file has another
        // game in its place.
        Coverage::OtherGame
    } else if let Some(index) = overlaps.iter().position(|&overlap| overlap == Overlap::Partial) {
        let game = read_moves_only(new)?.nth(index).ok_or(io::ErrorKind::UnexpectedEof)??;
        Coverage::Partial(Gap::Moves {
            game: (new_games > 1).then_some(index + 1),
            shared: count_shared_moves(decode_from_start(old, encoding)?, &game)?,
            total: game.moves.len(),
        })
    } else if old_games < new_games {
        Coverage::Partial(Gap::Games { present: old_games, total: new_games })
    } else {
        Coverage::Complete
    })
}
