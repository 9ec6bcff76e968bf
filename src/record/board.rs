//! Board sizes, points, colours and moves.

use std::fmt;

/// The number of lines on each side of a square board, 19 by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BoardSize(u8);

impl BoardSize {
    pub(crate) const MAX_LINES: u8 = 25;
    pub(crate) const MAX: Self = Self(Self::MAX_LINES);

    /// Creates a size, or returns `None` if `lines` is not from 2 to 25.
    pub fn new(lines: u8) -> Option<Self> {
        (2..=Self::MAX_LINES).contains(&lines).then_some(Self(lines))
    }

    /// Returns the number of lines.
    pub fn lines(self) -> u8 {
        self.0
    }

    /// Returns the point at a 0-based column and row from the top left, or `None` if it is off the
    /// board.
    pub fn point(self, column: u8, row: u8) -> Option<Point> {
        (column < self.0 && row < self.0).then_some(Point { column, row })
    }

    /// Returns the conventional name of a point, such as `Q16`: column `I` is skipped, and rows
    /// count from the bottom.
    pub(crate) fn point_name(self, point: Point) -> String {
        let letter = char::from(b'A' + point.column + u8::from(point.column >= 8));
        format!("{letter}{}", self.0.saturating_sub(point.row))
    }
}

/// Formats the number of lines, such as `19`.
impl fmt::Display for BoardSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Default for BoardSize {
    fn default() -> Self {
        Self(19)
    }
}

/// An intersection, created by [`BoardSize::point`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    column: u8,
    row: u8,
}

impl Point {
    /// Creates a point without a bounds check. The caller must have checked it against the board.
    pub(crate) fn new(column: u8, row: u8) -> Self {
        Self { column, row }
    }

    /// Returns the 0-based column, counted from the left.
    pub fn column(self) -> u8 {
        self.column
    }

    /// Returns the 0-based row, counted from the top.
    pub fn row(self) -> u8 {
        self.row
    }
}

/// The colour of a player or a stone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// The black stones.
    Black,
    /// The white stones.
    White,
}

impl Color {
    /// Returns the other colour.
    pub fn opponent(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }

    /// Returns `B` or `W`.
    pub(crate) fn letter(self) -> u8 {
        match self {
            Self::Black => b'B',
            Self::White => b'W',
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Black => "Black",
            Self::White => "White",
        })
    }
}

/// A stone placement or a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// The side that plays.
    pub color: Color,
    /// The point played, or `None` for a pass.
    pub point: Option<Point>,
}

/// Returns the number of moves up to and including the last one that is not a pass.
pub(crate) fn len_without_final_passes(moves: &[Move]) -> usize {
    moves.iter().rposition(|played| played.point.is_some()).map_or(0, |index| index + 1)
}
