//! Which line of a header holds which field, in both dialects.

use crate::input::text::Line;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    /// Twelve header lines, known only by their position.
    Positional,
    /// The older dialect, in which header lines start with `GI` and comments follow the moves.
    Gi,
}

/// The prefix of the header lines and the comment count in [`Dialect::Gi`].
pub(super) const GI: &[u8] = b"GI";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Title,
    Size,
    White,
    Black,
    Place,
    Handicap,
    Byoyomi,
    Komi,
    Date,
    MainTime,
    Result,
    MoveCount,
    /// A line of the `GI` dialect whose meaning is not known.
    Unknown,
}

pub(super) const MAX_HEADER_LINES: usize = 12;

impl Dialect {
    /// Returns the field on each line of the header.
    pub const fn fields(self) -> &'static [Field] {
        use Field::{
            Black, Byoyomi, Date, Handicap, Komi, MainTime, MoveCount, Place, Result, Size, Title,
            Unknown, White,
        };
        match self {
            Self::Positional => &[
                Title, Size, White, Black, Place, Handicap, Byoyomi, Komi, Date, MainTime, Result,
                MoveCount,
            ],
            Self::Gi => &[
                Title, White, Black, Unknown, Unknown, Date, Size, Handicap, Byoyomi, Komi,
                MoveCount,
            ],
        }
    }

    /// Returns the index of `field` in [`Self::fields`], or `None` if it is not there.
    pub const fn index_of(self, field: Field) -> Option<usize> {
        // A `const fn` can use neither iterators nor `PartialEq`.
        let fields = self.fields();
        let mut index = 0;
        while index < fields.len() {
            if fields[index] as u8 == field as u8 {
                return Some(index);
            }
            index += 1;
        }
        None
    }
}

/// Which lines of the input make up a header, and what is uncertain about them.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub dialect: Dialect,
    /// The 1-based line number of each field. The first is 0 if the header has no title, so read
    /// that one with [`Self::title_line`].
    pub lines: [u64; MAX_HEADER_LINES],
    /// Whether the blank lines allow another layout.
    pub has_ambiguous_spacing: bool,
    pub ambiguous_title: Option<AmbiguousTitle>,
}

/// A title line that may start with the end of a truncated record, as in `PMFKB League`.
///
/// It is a copy of the complete line, since part of the line may go to the previous record's text.
#[derive(Clone, Debug)]
pub(super) struct AmbiguousTitle {
    number: u64,
    bytes: Vec<u8>,
}

impl AmbiguousTitle {
    pub fn new(line: Line<'_>) -> Self {
        Self { number: line.number, bytes: line.bytes.to_vec() }
    }

    pub fn as_line(&self) -> Line<'_> {
        Line { number: self.number, bytes: &self.bytes }
    }
}

impl Layout {
    /// Returns the number of the title's line, or `None` if the header has no title.
    pub fn title_line(&self) -> Option<u64> {
        (self.lines[0] > 0).then_some(self.lines[0])
    }

    pub fn set_title_line(&mut self, number: Option<u64>) {
        self.lines[0] = number.unwrap_or(0);
    }

    /// Returns the line number of the field after the title.
    pub fn second_line(&self) -> u64 {
        self.lines[1]
    }

    /// Returns the number of the title's line, or of the next field's if there is no title.
    pub fn first_present_line(&self) -> u64 {
        self.title_line().unwrap_or(self.second_line())
    }

    pub fn last_line(&self) -> u64 {
        self.lines[self.dialect.fields().len() - 1]
    }
}
