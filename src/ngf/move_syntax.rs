//! Move lines such as `PMABBREER`: `PM`, a counter, the colour, column and row, row and column.
//!
//! This is the only test for a move line. The splitter and the parser both use it.

use crate::record::{BoardSize, Color, Move};

pub(super) const MOVE_BYTES: usize = 9;
/// Move `ZZ`. What the server counts after it is not known.
pub(super) const LAST_COUNTED_MOVE: usize = 26 * 26 - 1;

/// `PM` and the counter, by move number.
pub(super) static MOVE_STARTS: [[u8; 4]; LAST_COUNTED_MOVE + 1] = {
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
    pub fn read(text: &[u8]) -> Option<(Self, &[u8])> {
        let (letters, rest) = text.split_first_chunk::<MOVE_BYTES>()?;
        let [b'P', b'M', high, low, play @ ..] = letters.map(|it| it.to_ascii_uppercase()) else {
            return None;
        };
        if let &[last] = rest {
            let play = [play[1], play[2], play[3], play[4], last.to_ascii_uppercase()];
            let long = Self { counter: None, play, has_long_counter: true };
            if long.is_sound() {
                return Some((long, &[]));
            }
        }
        let digit = |letter: u8| letter.is_ascii_uppercase().then(|| u16::from(letter - b'A'));
        let counter = digit(high).zip(digit(low)).map(|(high, low)| high * 26 + low);
        let line = Self { counter, play, has_long_counter: false };
        let is_whole_line = rest.is_empty() && !letters.contains(&b' ');
        let is_damaged = is_whole_line && (line.color().is_some() || line.repeats_its_point());
        (is_damaged || line.is_sound()).then_some((line, rest))
    }

    /// Whether a text is the start of a move line, and the move if it reaches the row.
    pub fn read_cut(text: &[u8]) -> Option<Option<Self>> {
        let is_cut = text.len() < MOVE_BYTES
            && text.iter().zip(b"PM").all(|(found, expected)| found.eq_ignore_ascii_case(expected))
            && !text.contains(&b' ');
        let mended = text.first_chunk().and_then(|&[p, m, high, low, color, column, row]| {
            Some(Self::read(&[p, m, high, low, color, column, row, row, column])?.0)
        });
        is_cut.then_some(mended)
    }

    /// The number of bytes that the move took up.
    pub fn length(self) -> usize {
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

    pub fn repeats_its_point(self) -> bool {
        let [_, column, row, row_again, column_again] = self.play;
        (column, row) == (column_again, row_again)
    }

    /// The move, if it has a colour and is a pass or on the board.
    pub fn on(self, size: BoardSize) -> Option<Move> {
        let point = size.point(self.play[1].wrapping_sub(b'B'), self.play[2].wrapping_sub(b'B'));
        (point.is_some() || self.is_pass()).then_some(Move { color: self.color()?, point })
    }

    fn is_sound(self) -> bool {
        let has_letters = self.play[1..3].iter().all(u8::is_ascii_uppercase);
        self.color().is_some() && self.repeats_its_point() && has_letters
    }
}
