//! Which line of a header holds which field, in both dialects.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    Current,
    /// The older one, whose header lines start with `GI` and whose moves are followed by comments.
    Gi,
}

pub(super) const GI: &[u8] = b"GI";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Event,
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

/// The most lines that a header has.
pub(super) const MAX_HEADER_LINES: usize = 12;

impl Dialect {
    /// The field on each line of the header.
    pub fn fields(self) -> &'static [Field] {
        use Field::*;
        match self {
            Self::Current => &[
                Event, Size, White, Black, Place, Handicap, Byoyomi, Komi, Date, MainTime, Result,
                MoveCount,
            ],
            Self::Gi => &[
                Event, White, Black, Unknown, Unknown, Date, Size, Handicap, Byoyomi, Komi,
                MoveCount,
            ],
        }
    }
}

/// Which lines of the input make up a header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Layout {
    pub dialect: Dialect,
    /// The line number of each field. The first is 0 where the header has no title.
    pub lines: [u64; MAX_HEADER_LINES],
    /// Whether the blank lines allow another layout.
    pub has_ambiguous_spacing: bool,
}

impl Layout {
    /// The first line that is not blank.
    pub fn first_line(&self) -> u64 {
        if self.lines[0] > 0 { self.lines[0] } else { self.lines[1] }
    }

    pub fn last_line(&self) -> u64 {
        self.lines[self.dialect.fields().len() - 1]
    }
}
