//! How much of its input's moves an edited file has.

use std::io::{self, BufRead, Seek};

use encoding_rs::Encoding;
use memchr::memmem;

use super::read::{Keep, StoredGame, decoded};
use crate::charset::Charset;

/// What the main line of an edited file has of the input's moves. Each has more than the one
/// before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum MainLine {
    /// The file is not SGF, or it ends in the middle of a game.
    NotSgf,
    /// The board, the handicap stones or a move differ.
    OtherGame,
    /// It has the start of the input. In a file of several games, the numbers are totals.
    Behind {
        /// How many of the input's moves it has.
        stored_moves: u64,
        /// How many moves the input has.
        input_moves: u64,
    },
    /// It has all of the input's games and moves, and perhaps more.
    Whole,
}

/// Compares the games in their order, from the start of both files.
///
/// In Shift_JIS, GBK and Big5, a character can end in the byte of `\` or `]`. sgfmill escapes such
/// a byte, but a program that escapes characters does not. So a file that lacks moves when it is
/// read as bytes is read once more, in the encoding that it declares.
pub(super) fn compare_main_lines(
    mut fresh: impl BufRead + Seek,
    mut stored: impl BufRead + Seek,
) -> io::Result<MainLine> {
    stored.rewind()?;
    let declared = declared_encoding(stored.fill_buf()?);
    let mut compare_in = |encoding| {
        fresh.rewind()?;
        stored.rewind()?;
        compare_in_order(&mut fresh, &mut decoded(&mut stored, encoding))
    };
    let as_bytes = compare_in(None)?;
    if as_bytes == MainLine::Whole || declared.is_none() {
        return Ok(as_bytes);
    }
    Ok(as_bytes.max(compare_in(declared)?))
}

/// The encoding that `CA` names. It is searched for, as the values above it may not be readable
/// yet.
fn declared_encoding(start: &[u8]) -> Option<&'static Encoding> {
    let label = start[memmem::find(start, b"CA[")?..].split(|byte| b"[]".contains(byte)).nth(1)?;
    str::from_utf8(label).ok()?.parse().ok().map(Charset::encoding)
}

fn compare_in_order(fresh: &mut impl BufRead, stored: &mut impl BufRead) -> io::Result<MainLine> {
    let (mut stored_games, mut stored_moves, mut input_games, mut input_moves) = (0, 0, 0_u64, 0);
    while let Some(now) = StoredGame::read(fresh, Keep::Play)? {
        input_games += 1;
        input_moves += now.moves.len() as u64;
        match StoredGame::read(stored, Keep::Play)? {
            Some(game) if game.starts_like(&now) => {
                stored_games += 1;
                stored_moves += game.moves.len().min(now.moves.len()) as u64;
            }
            Some(_) => return Ok(MainLine::OtherGame),
            None if stored_games == 0 => return Ok(MainLine::NotSgf),
            None => {}
        }
    }
    let is_whole = (stored_games, stored_moves) == (input_games, input_moves);
    Ok(if is_whole { MainLine::Whole } else { MainLine::Behind { stored_moves, input_moves } })
}
