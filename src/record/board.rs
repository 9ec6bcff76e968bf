//! The board, and moves on it.

use std::fmt;

/// The number of lines on each side of a square board, 19 by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BoardSize(u8);

impl BoardSize {
    pub(crate) const MAX_LINES: u8 = 25;
    pub(crate) const MAX: Self = Self(Self::MAX_LINES);

    /// The size, if it is from 2 to 25.
    pub fn new(lines: u8) -> Option<Self> {
        (2..=Self::MAX_LINES).contains(&lines).then_some(Self(lines))
    }

    /// The number of lines.
    pub fn lines(self) -> u8 {
        self.0
    }

    pub(crate) fn point_count(self) -> i64 {
        i64::from(self.0).pow(2)
    }

    /// The point in a column and row, counted from 0 at the top left, if the board has it.
    pub fn point(self, column: u8, row: u8) -> Option<Point> {
        (column < self.0 && row < self.0).then_some(Point { column, row })
    }

    /// The name players give a point, such as `Q16`: no column `I`, and rows count upwards.
    pub(crate) fn point_name(self, point: Point) -> String {
        let letter = char::from(b'A' + point.column + u8::from(point.column >= 8));
        format!("{letter}{}", self.0.saturating_sub(point.row))
    }
}

/// The number of lines, such as `19`.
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

/// An intersection, made by [`BoardSize::point`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    column: u8,
    row: u8,
}

impl Point {
    /// For a caller that has already checked it against the board.
    pub(crate) fn new(column: u8, row: u8) -> Self {
        Self { column, row }
    }

    /// The column, from 0 at the left.
    pub fn column(self) -> u8 {
        self.column
    }

    /// The row, from 0 at the top.
    pub fn row(self) -> u8 {
        self.row
    }
}

/// A side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// The black stones.
    Black,
    /// The white stones.
    White,
}

impl Color {
    /// The other side.
    pub fn opponent(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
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

/// One turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// Who plays.
    pub color: Color,
    /// Where, or `None` for a pass.
    pub point: Option<Point>,
}
