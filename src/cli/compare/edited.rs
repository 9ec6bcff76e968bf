//! Judges an edited file by how much of its input's play it has. Programs write the setup and the
//! values in many ways, so only the stones count.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};

use encoding_rs::Encoding;
use memchr::memmem;
use ngf2sgf::Charset;

use super::game::games_in;
use super::prefixes::{Overlap, Survey, shared_moves, survey};
use crate::cli::decode::decode_from_start;

/// What an edited file is to its input, from the furthest to the nearest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Coverage {
    /// It is not SGF, or it ends in the middle of a game.
    NotSgf,
    OtherGame,
    Behind(Gap),
    /// It has all of the input's stones.
    Complete,
}

/// What an edited file lacks of its input.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    /// It has only `shared` of a game's `moves`. That game has a number if the input has several.
    Moves {
        game: Option<usize>,
        shared: usize,
        moves: usize,
    },
    Games {
        stored: usize,
        fresh: usize,
    },
}

/// In Shift_JIS, GBK and Big5, a character can end in the byte of `\` or `]`. sgfmill escapes such
/// a byte, but a program that escapes characters does not. So a file that lacks stones when it is
/// read as bytes is read once more, in the encoding that it declares.
pub(super) fn compare(mut fresh: impl Read + Seek, mut stored: &File) -> io::Result<Coverage> {
    let mut start = Vec::new();
    stored.rewind()?;
    stored.take(2).read_to_end(&mut start)?;
    // An interrupted copy leaves `?` in place of the first `(`. The games below it prove nothing.
    if start == b"?;" {
        return Ok(Coverage::NotSgf);
    }
    let as_bytes = compare_in(None, &mut fresh, stored)?;
    if as_bytes == Coverage::Complete {
        return Ok(as_bytes);
    }
    stored.rewind()?;
    Ok(match declared_encoding(BufReader::new(stored).fill_buf()?) {
        None => as_bytes,
        declared => as_bytes.max(compare_in(declared, fresh, stored)?),
    })
}

/// The encoding that `CA` names, unless a byte order mark outranks it. It is searched for, as the
/// values above it may not be readable yet.
fn declared_encoding(start: &[u8]) -> Option<&'static Encoding> {
    let at = memmem::find(start, b"CA[").filter(|_| Encoding::for_bom(start).is_none())?;
    let label = start[at..].split(|byte| b"[]".contains(byte)).nth(1)?;
    str::from_utf8(label).ok()?.parse().ok().map(Charset::encoding)
}

fn compare_in(
    encoding: Option<&'static Encoding>,
    mut fresh: impl Read + Seek,
    stored: &File,
) -> io::Result<Coverage> {
    let Survey { stored_games, shares } = survey(&mut fresh, decode_from_start(stored, encoding)?)?;
    let known = shares.iter().filter(|&&share| share != Overlap::Little).count();
    Ok(if stored_games == 0 {
        Coverage::NotSgf
    } else if known < shares.len().min(stored_games) {
        // A game that is not found may be new in the input, unless the file has one in its place.
        Coverage::OtherGame
    } else if let Some(at) = shares.iter().position(|&share| share == Overlap::Part) {
        let game = games_in(fresh)?.nth(at).ok_or(io::ErrorKind::UnexpectedEof)??;
        Coverage::Behind(Gap::Moves {
            game: (shares.len() > 1).then_some(at + 1),
            shared: shared_moves(&game, decode_from_start(stored, encoding)?)?,
            moves: game.moves.len(),
        })
    } else if stored_games < shares.len() {
        Coverage::Behind(Gap::Games { stored: stored_games, fresh: shares.len() })
    } else {
        Coverage::Complete
    })
}
