//! The rotations and reflections of the board.

use super::board::{BoardSize, Point};

/// One of the eight ways to rotate or mirror a board.
///
/// ```
/// use ngf2sgf::record::{BoardSize, Symmetry};
///
/// let size = BoardSize::default();
/// let point = size.point(2, 3).unwrap();
/// let images: Vec<_> = Symmetry::all().map(|symmetry| symmetry.apply(point, size)).collect();
/// assert_eq!(images[0], point);
/// assert!(images.contains(&size.point(15, 16).unwrap()));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Symmetry {
    flips_columns: bool,
    flips_rows: bool,
    transposes: bool,
}

impl Symmetry {
    /// Returns all eight symmetries. The first is the identity, which is also the default.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..8_u8).map(|bits| Self {
            flips_columns: bits & 1 != 0,
            flips_rows: bits & 2 != 0,
            transposes: bits & 4 != 0,
        })
    }

    /// Returns where `point` goes on a board of this size.
    ///
    /// `point` must be on that board. Otherwise the result is off the board too, possibly beyond
    /// the largest one, and replaying or writing a game with it may panic.
    #[inline]
    pub fn apply(self, point: Point, size: BoardSize) -> Point {
        let flip = |line: u8| (size.lines() - 1).wrapping_sub(line);
        let column = if self.flips_columns { flip(point.column()) } else { point.column() };
        let row = if self.flips_rows { flip(point.row()) } else { point.row() };
        if self.transposes { Point::new(row, column) } else { Point::new(column, row) }
    }
}
