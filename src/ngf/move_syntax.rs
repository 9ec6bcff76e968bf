//! Move lines such as `PMABBREER`: `PM`, a counter, the colour, column and row, row and column.
//!
//! This is the only test for a move line. The splitter and the parser both use it.
//!
//! Most of every input is a *run*: consecutive move lines with nothing to decide or to report. The
//! splitter and the parser each handle a run in one step, which is much faster than line by line.

use crate::record::{BoardSize, Color, Move, Point};

pub(super) const MOVE_BYTES: usize = 9;
/// The number of move `ZZ`. It is not known what counters the server uses after it.
pub(super) const LAST_COUNTED_MOVE: usize = 26 * 26 - 1;

/// `PM` and the counter, indexed by move number.
pub(super) static MOVE_PREFIXES: [[u8; 4]; LAST_COUNTED_MOVE + 1] = {
    let mut prefixes = [*b"PMAA"; LAST_COUNTED_MOVE + 1];
    let mut number = 0;
    while number <= LAST_COUNTED_MOVE {
        prefixes[number][2] += (number / 26) as u8;
        prefixes[number][3] += (number % 26) as u8;
        number += 1;
    }
    prefixes
};

/// The contents of a move line, in upper case. It is not checked against the board or the
/// earlier moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct MoveLine {
    /// `None` unless the counter is two letters.
    pub counter: Option<u16>,
    color_letter: u8,
    column: u8,
    row: u8,
    row_again: u8,
    column_again: u8,
    /// Whether the counter has three letters.
    has_long_counter: bool,
}

impl MoveLine {
    /// Creates a move line from the five letters that follow its counter.
    fn new(counter: Option<u16>, letters: [u8; 5]) -> Self {
        let [color_letter, column, row, row_again, column_again] = letters;
        Self {
            counter,
            color_letter,
            column,
            row,
            row_again,
            column_again,
            has_long_counter: false,
        }
    }

    /// Parses the move at the start of `text`, which must have no padding, and returns it with the
    /// rest of the text.
    ///
    /// A word such as `PMasterGo` is not a move: a move has a colour, or matching coordinates. Only
    /// a move with both may be followed by text, or have a third letter in its counter.
    pub fn parse(text: &[u8]) -> Option<(Self, &[u8])> {
        let (letters, rest) = text.split_first_chunk::<MOVE_BYTES>()?;
        let [b'P', b'M', high, low, play @ ..] = letters.map(|letter| letter.to_ascii_uppercase())
        else {
            return None;
        };
        if let &[last] = rest {
            let [_, color, column, row, row_again] = play;
            let play = [color, column, row, row_again, last.to_ascii_uppercase()];
            let long = Self { has_long_counter: true, ..Self::new(None, play) };
            if long.is_well_formed() {
                return Some((long, &[]));
            }
        }
        let digit = |letter: u8| letter.is_ascii_uppercase().then(|| u16::from(letter - b'A'));
        let counter = digit(high).zip(digit(low)).map(|(high, low)| high * 26 + low);
        let line = Self::new(counter, play);
        let is_entire_line = rest.is_empty() && !letters.contains(&b' ');
        let is_recognizable =
            is_entire_line && (line.color().is_some() || line.has_matching_coordinates());
        (is_recognizable || line.is_well_formed()).then_some((line, rest))
    }

    /// Returns whether `text` is only the start of a move line.
    pub fn is_truncated(text: &[u8]) -> bool {
        text.len() < MOVE_BYTES
            && text.iter().zip(b"PM").all(|(found, expected)| found.eq_ignore_ascii_case(expected))
            && !text.contains(&b' ')
    }

    /// Returns whether `text` is a truncated move with a complete counter. A shorter text, such as
    /// `P` or `PM`, may look like a move by chance.
    pub fn is_truncated_after_counter(text: &[u8]) -> bool {
        Self::is_truncated(text)
            && text.len() >= "PMAB".len()
            && text.iter().all(u8::is_ascii_alphabetic)
    }

    /// Parses a truncated move line. Returns `None` if it ends before the row.
    pub fn parse_truncated(text: &[u8]) -> Option<Self> {
        let &[p, m, high, low, color, column, row] = text.first_chunk()?;
        let (line, _) = Self::parse(&[p, m, high, low, color, column, row, row, column])?;
        Some(line)
    }

    /// Returns the length of the move's text.
    pub fn byte_count(self) -> usize {
        MOVE_BYTES + usize::from(self.has_long_counter)
    }

    pub fn color(self) -> Option<Color> {
        match self.color_letter {
            b'B' => Some(Color::Black),
            b'W' => Some(Color::White),
            _ => None,
        }
    }

    pub fn is_pass(self) -> bool {
        [self.column, self.row] == *b"AA"
    }

    /// Returns whether the two pairs of coordinates name the same point.
    pub fn has_matching_coordinates(self) -> bool {
        self.column == self.column_again && self.row == self.row_again
    }

    /// Returns the move, or `None` if it has no colour or is off the board.
    pub fn to_move(self, size: BoardSize) -> Option<Move> {
        let point = size.point(self.column.wrapping_sub(b'B'), self.row.wrapping_sub(b'B'));
        (point.is_some() || self.is_pass()).then_some(Move { color: self.color()?, point })
    }

    fn is_well_formed(self) -> bool {
        let has_letters = self.column.is_ascii_uppercase() && self.row.is_ascii_uppercase();
        self.color().is_some() && self.has_matching_coordinates() && has_letters
    }
}

/// The length of a move line that ends in LF, as it does in a record's text.
pub(super) const LF_LINE_BYTES: usize = MOVE_BYTES + 1;
const CRLF_LINE_BYTES: usize = MOVE_BYTES + 2;

/// Returns the number of lines in the run at the start of `text`, which follows move `previous`.
///
/// The moves of a run are in upper case, in sequence and on the board, with no padding and all with
/// the same line ending. A pass ends the run.
pub(super) fn count_run(text: &[u8], previous: usize, size: BoardSize) -> usize {
    let prefixes = MOVE_PREFIXES.get(previous + 1..).unwrap_or_default();
    if has_crlf(text) {
        count_valid_lines::<CRLF_LINE_BYTES>(text, prefixes, size, b"\r\n")
    } else {
        count_valid_lines::<LF_LINE_BYTES>(text, prefixes, size, b"\n")
    }
}

fn count_valid_lines<const BYTES: usize>(
    text: &[u8],
    prefixes: &[[u8; 4]],
    size: BoardSize,
    line_ending: &[u8],
) -> usize {
    let is_valid = |(line, prefix): &(&[u8; BYTES], &[u8; 4])| {
        // Column, row, row, column is a palindrome, which one `swap_bytes` can check.
        let coordinates = line[5..].first_chunk().map_or(0, |bytes| u32::from_le_bytes(*bytes));
        let is_on_board = |letter: u8| letter.wrapping_sub(b'B') < size.lines();
        line.starts_with(*prefix)
            && matches!(line[4], b'B' | b'W')
            && coordinates == coordinates.swap_bytes()
            && is_on_board(line[5])
            && is_on_board(line[6])
            && line.ends_with(line_ending)
    };
    let (lines, _) = text.as_chunks();
    lines.iter().zip(prefixes).take_while(is_valid).count()
}

/// Appends the first `count` lines of `text` to `record_text` with LF line endings, and returns the
/// rest. [`count_run`] must have accepted those lines.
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
    let (lines, _) = text.as_chunks();
    record_text.extend(lines[..count].iter().flat_map(with_lf));
    &text[count * CRLF_LINE_BYTES..]
}

/// Parses the first `count` lines of `text` into `moves`, and returns the rest. [`count_run`] must
/// have accepted those lines, and they must end in LF.
pub(super) fn parse_run<'a>(text: &'a [u8], count: usize, moves: &mut Vec<Move>) -> &'a [u8] {
    let (lines, _) = text.as_chunks::<LF_LINE_BYTES>();
    moves.extend(lines[..count].iter().map(|line| Move {
        color: if line[4] == b'B' { Color::Black } else { Color::White },
        point: Some(Point::new(line[5] - b'B', line[6] - b'B')),
    }));
    &text[count * LF_LINE_BYTES..]
}

/// Returns whether the move line at the start of `text` has a CR after it.
fn has_crlf(text: &[u8]) -> bool {
    text.get(MOVE_BYTES) == Some(&b'\r')
}
