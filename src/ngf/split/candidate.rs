//! A possible header, and the penalty by which overlapping ones are ranked.

use memchr::memmem;

use super::classified_line::{ClassifiedLine, Shape};
use crate::ngf::layout::{Dialect, Field, GI, Layout, MAX_HEADER_LINES};
use crate::record::BoardSize;

/// The penalty for a header that states that there are moves, but has no first move below it.
const MISSING_MOVES_PENALTY: u8 = 4;

/// Lines that have the shape of a header.
#[derive(Clone, Debug)]
pub(super) struct Candidate {
    pub layout: Layout,
    /// Whether there is a blank line between the title and the size. The blank line may then be the
    /// real title, and the text above it a caption.
    pub has_blank_below_title: bool,
    pub stated_moves: Option<u16>,
    pub size: Option<BoardSize>,
    /// The total weight of its mismatches. A *mismatch* is a line that does not look like its
    /// field, such as a name that is a number.
    pub mismatch_penalty: u8,
    /// Whether a move with the counter 1 follows it.
    pub has_first_move: bool,
}

/// How a candidate relates to an earlier one.
pub(super) enum Overlap {
    /// Both can be headers.
    Disjoint,
    /// They claim the same line, and the earlier one is the better header.
    EarlierWins,
    /// They claim the same line, and the later one is the better header.
    LaterWins,
}

impl Candidate {
    /// Creates a candidate from the number and the shape of each field's line.
    pub fn new(dialect: Dialect, lines: [u64; MAX_HEADER_LINES], shapes: &[Shape]) -> Self {
        let mut size = None;
        let mut mismatch_penalty = 0;
        for (&field, &shape) in dialect.fields().iter().zip(shapes) {
            if field == Field::Size {
                size = shape.board_size();
            }
            if !matches_field(field, shape) {
                mismatch_penalty += mismatch_weight(field);
            }
        }
        Self {
            layout: Layout { dialect, lines, has_ambiguous_spacing: false, ambiguous_title: None },
            has_blank_below_title: false,
            stated_moves: shapes.last().and_then(|shape| shape.move_count()),
            size,
            mismatch_penalty,
            has_first_move: false,
        }
    }

    /// Records that the header starts on line `number`. If the title was expected on another line,
    /// the header has no title.
    pub fn set_first_line(&mut self, number: u64) {
        if self.layout.title_line() == Some(number) {
            self.layout.has_ambiguous_spacing |= self.has_blank_below_title;
        } else {
            self.layout.set_title_line(None);
        }
    }

    /// Returns whether it is unknown where the title starts in `line_text`.
    ///
    /// `title` is the part of the line that the previous record did not consume. `may_be_truncated`
    /// says that the previous record may be truncated within the line.
    pub fn is_title_ambiguous(
        &self,
        line_text: &[u8],
        title: Option<ClassifiedLine>,
        may_be_truncated: bool,
    ) -> bool {
        match (self.layout.dialect, title) {
            // The blank line below is the title.
            (_, None) if self.has_blank_below_title => false,
            (Dialect::Positional, _) | (Dialect::Gi, None) => may_be_truncated,
            // `GI` marks the start of the title, unless the line has a second one.
            (Dialect::Gi, Some(title)) => {
                title.shape != Shape::Gi
                    || (may_be_truncated && memmem::find_iter(line_text, GI).count() > 1)
            }
        }
    }

    /// Returns whether `line`, which has just arrived, proves that this is a header.
    ///
    /// A first move alone does not, since it may be a name in a later header that only looks like a
    /// move. Move 2 is proof, and so is move 1 if the header states that there is only one.
    pub fn is_confirmed_by(&self, line: &ClassifiedLine) -> bool {
        self.has_first_move && (line.has_counter(2) || self.stated_moves == Some(1))
    }

    /// Returns whether every line looks like its field. If so, the previous record has certainly
    /// ended, even if a better candidate replaces this one later.
    pub fn has_no_mismatch(&self) -> bool {
        self.mismatch_penalty == 0
    }

    /// Returns whether the penalty is less than that for missing moves alone.
    pub fn has_low_penalty(&self) -> bool {
        self.total_penalty() < MISSING_MOVES_PENALTY
    }

    /// Compares this candidate with an earlier one. If they overlap, the lower penalty wins, and a
    /// first move below this one breaks a tie.
    pub fn overlap_with(&self, earlier: &Self) -> Overlap {
        if self.first_exclusive_line(earlier) > earlier.layout.last_line() {
            return Overlap::Disjoint;
        }
        let penalty = self.total_penalty();
        let earlier_penalty = earlier.total_penalty();
        if penalty < earlier_penalty || (penalty == earlier_penalty && self.has_first_move) {
            Overlap::LaterWins
        } else {
            Overlap::EarlierWins
        }
    }

    /// Returns the first line that this candidate cannot share with `earlier`.
    ///
    /// They can share one line. A record with no moves ends with its count, `0`. That line is also
    /// where the next header's title is looked for, if the title is missing or if `cat` has joined
    /// the two into `0Club night`. Two `GI` headers never share a line.
    fn first_exclusive_line(&self, earlier: &Self) -> u64 {
        let are_both_gi =
            self.layout.dialect == Dialect::Gi && earlier.layout.dialect == Dialect::Gi;
        if earlier.stated_moves == Some(0) && !are_both_gi {
            self.layout.second_line()
        } else {
            self.layout.first_present_line()
        }
    }

    fn total_penalty(&self) -> u8 {
        let lacks_first_move = !self.has_first_move && self.stated_moves != Some(0);
        self.mismatch_penalty + if lacks_first_move { MISSING_MOVES_PENALTY } else { 0 }
    }
}

/// Returns the penalty for a mismatch in `field`. A bad size or handicap fails a record, so those
/// weigh more.
fn mismatch_weight(field: Field) -> u8 {
    if matches!(field, Field::Size | Field::Handicap) { 3 } else { 1 }
}

/// Returns whether a line of this shape looks like `field`.
fn matches_field(field: Field, shape: Shape) -> bool {
    let is_numeric =
        matches!(shape, Shape::Number(_) | Shape::StartsWithNumber | Shape::ZeroThenText);
    match (field, shape) {
        (Field::Size, _) => shape.board_size().is_some(),
        (Field::Handicap, _) => matches!(shape, Shape::Number(..=9)),
        (Field::MoveCount, _) => shape.move_count().is_some(),
        (_, Shape::Blank) => true,
        // A number of four digits or more may be a year or a date.
        (Field::Title | Field::Date, Shape::Number(number)) => number >= 1000,
        (Field::Byoyomi | Field::Komi | Field::Date | Field::MainTime, _) => is_numeric,
        _ => !matches!(shape, Shape::Number(_)),
    }
}
