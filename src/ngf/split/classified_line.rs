//! Classifies lines by what they look like, without regard to their context.

use crate::input::text::{Position, trim_leading_padding, trim_trailing_padding};
use crate::ngf::layout::GI;
use crate::ngf::move_syntax::MoveLine;
use crate::record::BoardSize;

/// The position and the shape of a line that is not blank.
#[derive(Clone, Copy, Debug)]
pub(super) struct ClassifiedLine {
    /// Where the line starts in the buffer. If the previous record has consumed a prefix of the
    /// line, this is where the rest starts.
    pub start: Position,
    /// The number of bytes from `start`, without any padding at the end.
    length: usize,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Blank,
    /// An integer. If it is negative or too large, it is `u16::MAX`.
    Number(u16),
    /// `0` and then text, as when `cat` has joined a title to the count of a record with no moves.
    ZeroThenText,
    /// Text that starts like a number, as a date does.
    StartsWithNumber,
    Move(MoveLine),
    Gi,
    Text,
}

impl ClassifiedLine {
    /// Classifies the line whose bytes are at `start` in the buffer. Returns `None` if they are
    /// only padding.
    pub fn new(start: Position, bytes: &[u8]) -> Option<Self> {
        let indented = trim_leading_padding(bytes);
        let text = trim_trailing_padding(indented);
        if text.is_empty() {
            return None;
        }
        let length = bytes.len() - indented.len() + text.len();
        Some(Self { start, length, shape: Shape::classify(text) })
    }

    pub fn number(&self) -> u64 {
        self.start.line
    }

    pub fn end(&self) -> Position {
        Position { offset: self.start.offset + self.length, ..self.start }
    }

    /// Returns the line's text in `buffer`, without padding.
    pub fn text<'a>(&self, buffer: &'a [u8]) -> &'a [u8] {
        trim_leading_padding(&buffer[self.start.offset..self.end().offset])
    }

    /// Returns the last `length` bytes as a line of their own, or `None` if they are only padding.
    pub fn suffix(&self, length: usize, buffer: &[u8]) -> Option<Self> {
        let end = self.end().offset;
        Self::new(Position { offset: end - length, ..self.start }, &buffer[end - length..end])
    }

    /// Returns whether the line is a move with this counter.
    pub fn has_counter(&self, counter: u16) -> bool {
        matches!(self.shape, Shape::Move(line) if line.counter == Some(counter))
    }
}

impl Shape {
    /// Returns the shape of `text`, which must have no padding.
    pub fn classify(text: &[u8]) -> Self {
        match text {
            [] => Self::Blank,
            [b'0'..=b'9', ..] | [b'-' | b'+', b'0'..=b'9', ..] => Self::classify_numeric(text),
            [b'P' | b'p', ..] => {
                MoveLine::parse(text).map_or(Self::Text, |(move_line, _)| Self::Move(move_line))
            }
            _ if text.starts_with(GI) => Self::Gi,
            _ => Self::Text,
        }
    }

    fn classify_numeric(text: &[u8]) -> Self {
        match text {
            [b'-' | b'+', digits @ ..] | digits if digits.iter().all(u8::is_ascii_digit) => {
                let start = if text[0] == b'-' { u16::MAX } else { 0 };
                Self::Number(digits.iter().fold(start, |number, digit| {
                    number.saturating_mul(10).saturating_add(u16::from(digit - b'0'))
                }))
            }
            [b'0', next, ..] if !next.is_ascii_digit() => Self::ZeroThenText,
            _ => Self::StartsWithNumber,
        }
    }

    pub fn board_size(self) -> Option<BoardSize> {
        let Self::Number(lines) = self else { return None };
        BoardSize::new(lines.try_into().ok()?)
    }

    pub fn is_usual_board_size(self) -> bool {
        matches!(self, Self::Number(9 | 13 | 19))
    }

    /// Returns the number of moves that this line would state as the last line of a header.
    pub fn move_count(self) -> Option<u16> {
        match self {
            Self::Number(count) => Some(count),
            Self::ZeroThenText => Some(0),
            _ => None,
        }
    }
}

/// Returns whether a line without padding is an integer or a move, in either dialect.
pub fn is_number_or_move(text: &[u8]) -> bool {
    matches!(
        Shape::classify(text.strip_prefix(GI).unwrap_or(text)),
        Shape::Number(_) | Shape::Move(_)
    )
}
