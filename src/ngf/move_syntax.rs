//! Move lines such as `PMABBREER`: `PM`, a counter, the colour, column and row, row and column.
//!
//! This is the only test for a move line. The splitter and the parser both use it.
//!
//! Most of every input is a *run*: move lines in a row in which there is nothing to decide or to
//! report. The splitter takes a run in one step, and the parser reads it in one. Line by line, a
//! stream takes 3.5 times as long.

use crate::record::{BoardSize, Color, Move, Point};

pub(super) const MOVE_BYTES: usize = 9;
/// Move `ZZ`. What the server counts after it is not known.
pub(super) const LAST_COUNTED_MOVE: usize = 26 * 26 - 1;

/// `PM` and the counter, by move number.
pub(super) static MOVE_PREFIXES: [[u8; 4]; LAST_COUNTED_MOVE + 1] = {
    let mut starts = [*b"PMAA"; LAST_COUNTED_MOVE + 1];
    let mut number = 0;
    while number <= LAST_COUNTED_MOVE {
        starts[number][2] += (number / 26) as u8;
        starts[number][3] += (number % 26) as u8;
        number += 1;
    }
    starts
};

/// What a move line says, in capitals. It is not checked against the board or the moves before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct MoveLine {
    /// `None` unless the counter is two letters.
    pub counter: Option<u16>,
    /// The colour, the column, the row, the row again and the column again.
    play: [u8; 5],
    has_long_counter: bool,
}

impl MoveLine {
    /// The move that a text without padding starts with, and the text after it.
    ///
    /// A word such as `PMasterGo` is no move: a move has a colour, or its point twice. Only one
    /// with both may be followed by text, or have a third letter in its counter.
    pub fn parse(text: &[u8]) -> Option<(Self, &[u8])> {
        let (letters, rest) = text.split_first_chunk::<MOVE_BYTES>()?;
        let [b'P', b'M', high, low, play @ ..] = letters.map(|it| it.to_ascii_uppercase()) else {
            return None;
        };
        if let &[last] = rest {
            let play = [play[1], play[2], play[3], play[4], last.to_ascii_uppercase()];
            let long = Self { counter: None, play, has_long_counter: true };
            if long.is_well_formed() {
                return Some((long, &[]));
            }
        }
        let digit = |letter: u8| letter.is_ascii_uppercase().then(|| u16::from(letter - b'A'));
        let counter = digit(high).zip(digit(low)).map(|(high, low)| high * 26 + low);
        let line = Self { counter, play, has_long_counter: false };
        let is_entire_line = rest.is_empty() && !letters.contains(&b' ');
        let is_damaged =
            is_entire_line && (line.color().is_some() || line.has_matching_coordinates());
        (is_damaged || line.is_well_formed()).then_some((line, rest))
    }

    /// Whether a text is only the start of a move line.
    pub fn is_truncated(text: &[u8]) -> bool {
        text.len() < MOVE_BYTES
            && text.iter().zip(b"PM").all(|(found, expected)| found.eq_ignore_ascii_case(expected))
            && !text.contains(&b' ')
    }

    /// Whether such a text reaches the end of its counter, and so is no chance `P` or `PM`.
    pub fn is_truncated_after_counter(text: &[u8]) -> bool {
        Self::is_truncated(text)
            && text.len() >= "PMAB".len()
            && text.iter().all(u8::is_ascii_alphabetic)
    }

    /// The move in such a text, if it reaches the row.
    pub fn parse_truncated(text: &[u8]) -> Option<Self> {
        let &[p, m, high, low, color, column, row] = text.first_chunk()?;
        Some(Self::parse(&[p, m, high, low, color, column, row, row, column])?.0)
    }

    /// The number of bytes that the move took up.
    pub fn byte_count(self) -> usize {
        MOVE_BYTES + usize::from(self.has_long_counter)
    }

    pub fn color(self) -> Option<Color> {
        match self.play[0] {
            b'B' => Some(Color::Black),
            b'W' => Some(Color::White),
            _ => None,
        }
    }

    pub fn is_pass(self) -> bool {
        self.play[1..3] == *b"AA"
    }

    pub fn has_matching_coordinates(self) -> bool {
        let [_, column, row, row_again, column_again] = self.play;
        (column, row) == (column_again, row_again)
    }

    /// The move, if it has a colour and is a pass or on the board.
    pub fn to_move(self, size: BoardSize) -> Option<Move> {
        let point = size.point(self.play[1].wrapping_sub(b'B'), self.play[2].wrapping_sub(b'B'));
        (point.is_some() || self.is_pass()).then_some(Move { color: self.color()?, point })
    }

    fn is_well_formed(self) -> bool {
        let has_letters = self.play[1..3].iter().all(u8::is_ascii_uppercase);
        self.color().is_some() && self.has_matching_coordinates() && has_letters
    }
}

/// A move line with LF, as in a record's text.
pub(super) const LF_LINE_BYTES: usize = MOVE_BYTES + 1;
const CRLF_LINE_BYTES: usize = MOVE_BYTES + 2;

/// Counts the lines at the start of a text that go on from the move with this number: in capitals,
/// in sequence, on the board, with no padding and all with the same line end. It stops at a pass.
pub(super) fn count_run(text: &[u8], previous: usize, size: BoardSize) -> usize {
    let starts = MOVE_PREFIXES.get(previous + 1..).unwrap_or_default();
    match has_crlf(text) {
        true => count_valid_lines::<CRLF_LINE_BYTES>(text, starts, size, b"\r\n"),
        false => count_valid_lines::<LF_LINE_BYTES>(text, starts, size, b"\n"),
    }
}

fn count_valid_lines<const BYTES: usize>(
    text: &[u8],
    starts: &[[u8; 4]],
    size: BoardSize,
    line_end: &[u8],
) -> usize {
    let is_valid = |(line, start): &(&[u8; BYTES], &[u8; 4])| {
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
    text.as_chunks().0.iter().zip(starts).take_while(is_valid).count()
}

/// Appends the first `count` lines of such a run with LF line ends, and gives the text after them.
pub(super) fn copy_run<'a>(text: &'a [u8], count: usize, record_text: &mut Vec<u8>) -> &'a [u8] {
    if !has_crlf(text) {
        record_text.extend_from_slice(&text[..count * LF_LINE_BYTES]);
        return &text[count * LF_LINE_BYTES..];
    }
    let with_lf = |&[letters @ .., _, _]: &[u8; CRLF_LINE_BYTES]| {
        let mut line = [b'\n'; LF_LINE_BYTES];
        line[..MOVE_BYTES].copy_from_slice(&letters);
        line
    };
    record_text.extend(text.as_chunks().0[..count].iter().flat_map(with_lf));
    &text[count * CRLF_LINE_BYTES..]
}

/// Adds the moves of the first `count` lines of such a run in a record's text, and gives the rest.
pub(super) fn parse_run<'a>(text: &'a [u8], count: usize, moves: &mut Vec<Move>) -> &'a [u8] {
    moves.extend(text.as_chunks::<LF_LINE_BYTES>().0[..count].iter().map(|line| Move {
        color: if line[4] == b'B' { Color::Black } else { Color::White },
        point: Some(Point::new(line[5] - b'B', line[6] - b'B')),
    }));
    &text[count * LF_LINE_BYTES..]
}

fn has_crlf(text: &[u8]) -> bool {
    text.get(MOVE_BYTES) == Some(&b'\r')
}
