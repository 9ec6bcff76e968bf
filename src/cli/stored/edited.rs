//! How much of its input's moves an edited file has. Programs write the setup in many ways, so only
//! the moves count.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek};

use encoding_rs::Encoding;
use memchr::memmem;

use super::Comparison;
use super::read::{Collection, Move, StoredGame, decoded, encoding_of};

/// Compares the games in their order, from the start of both files.
///
/// In Shift_JIS, GBK and Big5, a character can end in the byte of `\` or `]`. sgfmill escapes such
/// a byte, but a program that escapes characters does not. So a file that lacks moves when it is
/// read as bytes is read once more, in the encoding that it declares.
pub(super) fn compare(mut fresh: impl BufRead + Seek, mut stored: &File) -> io::Result<Comparison> {
    let mut compare_in = |mut stored: &File, encoding| {
        fresh.rewind()?;
        stored.rewind()?;
        compare_in_order(Collection::new(&mut fresh), Collection::new(decoded(stored, encoding)))
    };
    let as_bytes = compare_in(stored, None)?;
    if as_bytes == Comparison::Edited {
        return Ok(as_bytes);
    }
    stored.rewind()?;
    Ok(match compare_in(stored, declared_encoding(BufReader::new(stored).fill_buf()?))? {
        Comparison::NotSgf | Comparison::OtherGame => as_bytes,
        as_declared => as_declared,
    })
}

/// The encoding that `CA` names. It is searched for, as the values above it may not be readable
/// yet.
fn declared_encoding(start: &[u8]) -> Option<&'static Encoding> {
    let label = start[memmem::find(start, b"CA[")?..].split(|byte| b"[]".contains(byte)).nth(1)?;
    encoding_of(str::from_utf8(label).ok()?.parse().ok()?)
}

fn compare_in_order(
    mut fresh: Collection<impl BufRead>,
    mut stored: Collection<impl BufRead>,
) -> io::Result<Comparison> {
    let (mut stored_moves, mut input_moves) = (0, 0);
    let (mut has_a_game, mut lacks_a_game) = (false, false);
    while let Some(new) = fresh.next_game()? {
        input_moves += new.moves.len();
        match stored.next_game()?.map(|old| shared_moves(&old.moves, &new)) {
            Some(Some(count)) => (stored_moves, has_a_game) = (stored_moves + count, true),
            Some(None) => return Ok(Comparison::OtherGame),
            None if has_a_game => lacks_a_game = true,
            None => return Ok(Comparison::NotSgf),
        }
    }
    let is_whole = stored_moves == input_moves && !lacks_a_game;
    Ok(if is_whole { Comparison::Edited } else { Comparison::Behind { stored_moves, input_moves } })
}

/// How many of a fresh game's moves an editor's moves start with. `None` if the two part ways.
fn shared_moves(edited: &[Move], new: &StoredGame) -> Option<usize> {
    // A pass may be any point off the board, such as `tt`, or Lizzie's `jj` on 9x9.
    let is_on_board = |point: &[u8; 2]| point.iter().all(|it| it.wrapping_sub(b'a') < new.size);
    let moves = edited.iter().map(|it| Move { point: it.point.filter(is_on_board), ..*it });
    // Some programs play the handicap stones as moves, with or without passes between them.
    let is_setup = |played: &Move| match played.point {
        Some(point) => new.stones.contains(&point),
        None => new.moves.first() != Some(played),
    };
    let mut pairs = moves.skip_while(is_setup).zip(&new.moves);
    pairs.try_fold(0, |count, (old, new)| (old == *new).then_some(count + 1))
}
