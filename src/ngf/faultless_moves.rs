//! The shortcut past most of every input: a run of moves in which there is nothing to decide or to
//! report. The splitter takes such a run in one step, and the parser reads it in one.

use super::move_syntax::{MOVE_BYTES, MOVE_STARTS};
use crate::record::{BoardSize, Color, Move, Point};

/// A move line as a record's text holds it, with LF.
pub(super) const HELD_BYTES: usize = MOVE_BYTES + 1;
const CRLF_BYTES: usize = MOVE_BYTES + 2;

/// Counts the lines at the start of a text that go on from the move with this number: in capitals,
/// in sequence, on the board, with no padding and all with the same line end. It stops at a pass.
pub(super) fn count_faultless(text: &[u8], previous: usize, size: BoardSize) -> usize {
    let starts = MOVE_STARTS.get(previous + 1..).unwrap_or_default();
    match has_crlf(text) {
        true => count::<CRLF_BYTES>(text, starts, size, b"\r\n"),
        false => count::<HELD_BYTES>(text, starts, size, b"\n"),
    }
}

fn count<const BYTES: usize>(
    text: &[u8],
    starts: &[[u8; 4]],
    size: BoardSize,
    line_end: &[u8],
) -> usize {
    let is_faultless = |(line, start): &(&[u8; BYTES], &[u8; 4])| {
        // Column, row, row, column read the same backwards, which one swap of four bytes shows.
        let coordinates = line[5..].first_chunk().map_or(0, |it| u32::from_le_bytes(*it));
        let is_on_board = |letter: u8| letter.wrapping_sub(b'B') < size.lines();
        line.starts_with(*start)
            && matches!(line[4], b'B' | b'W')
            && coordinates == coordinates.swap_bytes()
            && is_on_board(line[5])
            && is_on_board(line[6])
            && line.ends_with(line_end)
    };
    text.as_chunks().0.iter().zip(starts).take_while(is_faultless).count()
}

/// Appends the first `count` lines of such a run with LF line ends, and gives the text after them.
pub(super) fn copy_faultless<'a>(text: &'a [u8], count: usize, held: &mut Vec<u8>) -> &'a [u8] {
    if !has_crlf(text) {
        held.extend_from_slice(&text[..count * HELD_BYTES]);
        return &text[count * HELD_BYTES..];
    }
    let with_lf = |&[letters @ .., _, _]: &[u8; CRLF_BYTES]| {
        let mut line = [b'\n'; HELD_BYTES];
        line[..MOVE_BYTES].copy_from_slice(&letters);
        line
    };
    held.extend(text.as_chunks().0[..count].iter().flat_map(with_lf));
    &text[count * CRLF_BYTES..]
}

/// Adds the moves of the first `count` lines of such a run in a record's text, and gives the rest.
pub(super) fn read_faultless<'a>(text: &'a [u8], count: usize, moves: &mut Vec<Move>) -> &'a [u8] {
    moves.extend(text.as_chunks::<HELD_BYTES>().0[..count].iter().map(|line| Move {
        color: if line[4] == b'B' { Color::Black } else { Color::White },
        point: Some(Point::new(line[5] - b'B', line[6] - b'B')),
    }));
    &text[count * HELD_BYTES..]
}

fn has_crlf(text: &[u8]) -> bool {
    text.get(MOVE_BYTES) == Some(&b'\r')
}
