//! Searches the pending lines for the shape of a header. Nothing here has state.

use std::{array, iter};

use super::candidate::Candidate;
use super::classified_line::{ClassifiedLine, Shape};
use crate::input::text::trim_padding;
use crate::ngf::comments::{CommentToken, closes_comment};
use crate::ngf::layout::{Dialect, Field, GI, MAX_HEADER_LINES};

const GI_HEADER_LINES: usize = Dialect::Gi.fields().len();
const SIZE_INDEX: usize = Dialect::Positional.index_of(Field::Size).unwrap();
const HANDICAP_INDEX: usize = Dialect::Positional.index_of(Field::Handicap).unwrap();
const MOVE_COUNT_INDEX: usize = Dialect::Positional.index_of(Field::MoveCount).unwrap();
/// The spacing is ambiguous if another layout's penalty is within this much of the best one's.
const AMBIGUITY_MARGIN: u8 = 2;

/// The pending lines that are not blank, and the buffer that they point into.
#[derive(Clone, Copy)]
pub(super) struct PendingLines<'a> {
    pub lines: &'a [ClassifiedLine],
    pub buffer: &'a [u8],
}

impl PendingLines<'_> {
    /// Returns the header that ends on the last pending line, if there is one.
    pub fn header_at_end(self) -> Option<Candidate> {
        let last = self.lines.last()?;
        if last.shape == Shape::Gi {
            self.gi_header()
        } else if last.shape.move_count().is_some() {
            self.positional_header(last.number(), 0)
        } else {
            None
        }
    }

    /// Returns the header just above line `below`, even if one of its three numbers is unreadable.
    pub fn header_above(self, below: u64) -> Option<Candidate> {
        if let Some(header) = self.header_at_end() {
            return Some(header);
        }
        let last = self.lines.last()?.number();
        // If the move count is blank, the header ends below the last pending line.
        [last, below - 1, below.saturating_sub(2)]
            .into_iter()
            .filter(|&end| end >= last)
            .find_map(|end| self.positional_header(end, 1))
    }

    /// Returns whether `candidate` ends on the last pending line.
    pub fn ends_with(self, candidate: &Candidate) -> bool {
        self.lines.last().is_some_and(|last| last.number() == candidate.layout.last_line())
    }

    /// Returns whether the candidate's title line opens a comment and does not close it.
    pub fn starts_in_comment(self, candidate: &Candidate) -> bool {
        let Some(number) = candidate.layout.title_line() else { return false };
        let title = self.lines.iter().find(|line| line.number() == number);
        let token = title.and_then(|line| CommentToken::parse(line.text(self.buffer), false));
        matches!(token, Some((CommentToken::Comment { is_closed: false, .. }, _)))
    }

    /// Returns whether `candidate` is a header even inside an unclosed comment. A comment can
    /// contain anything, so the penalty must be low, and none of the lines may close the comment.
    pub fn ends_open_comment(self, candidate: &Candidate) -> bool {
        let mut header_lines =
            self.lines.iter().filter(|line| candidate.layout.lines.contains(&line.number()));
        candidate.has_low_penalty()
            && !header_lines.any(|line| closes_comment(line.text(self.buffer)))
    }

    /// Returns the last eleven lines as a header, if they all start with `GI`.
    fn gi_header(self) -> Option<Candidate> {
        let [title, others @ ..] = self.lines.last_chunk::<GI_HEADER_LINES>()?;
        if !others.iter().all(|line| line.shape == Shape::Gi) {
            return None;
        }
        // The title may be joined to the end of the previous record, so its `GI` can be anywhere.
        if !title.text(self.buffer).windows(GI.len()).any(|pair| pair == GI) {
            return None;
        }
        let mut numbers = [0; MAX_HEADER_LINES];
        let mut shapes = [Shape::Text; GI_HEADER_LINES];
        for (index, line) in iter::once(title).chain(others).enumerate() {
            numbers[index] = line.number();
            if line.shape == Shape::Gi {
                shapes[index] = Shape::classify(trim_padding(&line.text(self.buffer)[GI.len()..]));
            }
        }
        Some(Candidate::new(Dialect::Gi, numbers, &shapes))
    }

    /// Returns the twelve-line header that ends on line `end`, if at most `max_unreadable` of its
    /// three numbers are unreadable.
    fn positional_header(self, end: u64, max_unreadable: usize) -> Option<Candidate> {
        let span = end - self.lines[0].number();
        if span < (MOVE_COUNT_INDEX - SIZE_INDEX) as u64 {
            return None;
        }
        let has_blank_lines = span >= self.lines.len() as u64;
        if has_blank_lines {
            self.header_among_blank_lines(end, max_unreadable)
        } else {
            self.header_on_lines(evenly_spaced_lines(end, 1), max_unreadable)
        }
    }

    /// Returns the best twelve-line header that ends on line `end`, where some lines are blank.
    ///
    /// Blank lines allow three layouts: consecutive lines, every second line, and the lines that
    /// are not blank. The lowest penalty wins, and the spacing is marked as ambiguous if a
    /// different layout comes close.
    fn header_among_blank_lines(self, end: u64, max_unreadable: usize) -> Option<Candidate> {
        let consecutive = self.header_on_lines(evenly_spaced_lines(end, 1), max_unreadable);
        let double_spaced = self.header_on_lines(evenly_spaced_lines(end, 2), max_unreadable);
        let non_blank_lines = array::from_fn(|index| {
            self.lines.iter().nth_back(MOVE_COUNT_INDEX - index).map_or(0, ClassifiedLine::number)
        });
        let mut irregular = self
            .header_on_lines(non_blank_lines, max_unreadable)
            .filter(|header| header.layout.last_line() == end);
        if let Some(header) = &mut irregular {
            // Irregular spacing is rarer than the other two layouts, so it counts as a mismatch.
            header.mismatch_penalty += 1;
        }

        let headers = [consecutive, double_spaced, irregular];
        let mut best =
            headers.iter().flatten().min_by_key(|header| header.mismatch_penalty)?.clone();
        best.layout.has_ambiguous_spacing = headers.iter().flatten().any(|other| {
            other.layout.lines[SIZE_INDEX..] != best.layout.lines[SIZE_INDEX..]
                && other.mismatch_penalty <= best.mismatch_penalty + AMBIGUITY_MARGIN
        });
        // If the title's line is blank, any text just above it is used as the title.
        let [title, size, ..] = best.layout.lines;
        if title + 1 == size
            && !self.contains_line(title)
            && self.contains_line(title.saturating_sub(1))
        {
            best.layout.set_title_line(Some(title - 1));
            best.has_blank_below_title = true;
        }
        Some(best)
    }

    /// Returns the header whose fields are on the lines with these numbers, or `None` if more than
    /// `max_unreadable` of its size, handicap and move count are not numbers.
    fn header_on_lines(
        self,
        numbers: [u64; MAX_HEADER_LINES],
        max_unreadable: usize,
    ) -> Option<Candidate> {
        let mut shapes = [Shape::Blank; MAX_HEADER_LINES];
        let mut above = self.lines.iter().rev().peekable();
        for (index, &number) in numbers.iter().enumerate().rev() {
            // A layout may skip blank lines, but not text.
            if index >= SIZE_INDEX && (number == 0 || above.peek()?.number() > number) {
                return None;
            }
            let Some(line) = above.next_if(|line| line.number() == number) else { continue };
            shapes[index] = line.shape;
            // A damaged header must not claim the end of the previous record.
            if max_unreadable > 0 && index >= SIZE_INDEX && self.may_end_record(line) {
                return None;
            }
        }
        let is_number = |index: usize| matches!(shapes[index], Shape::Number(_));
        let unreadable = usize::from(!is_number(SIZE_INDEX))
            + usize::from(!is_number(HANDICAP_INDEX))
            + usize::from(shapes[MOVE_COUNT_INDEX].move_count().is_none());
        (unreadable <= max_unreadable)
            .then(|| Candidate::new(Dialect::Positional, numbers, &shapes))
    }

    /// Returns whether line `number` is pending and not blank.
    fn contains_line(self, number: u64) -> bool {
        self.lines.iter().rev().any(|line| line.number() == number)
    }

    /// Returns whether `line` is a move, a comment count, or the start or end of a comment.
    fn may_end_record(self, line: &ClassifiedLine) -> bool {
        let text = line.text(self.buffer);
        matches!(line.shape, Shape::Move(_))
            || CommentToken::parse(text, false).is_some()
            || closes_comment(text)
    }
}

/// Returns twelve line numbers that are `step` apart and end with `end`. A line that would be above
/// the start of the input is 0.
fn evenly_spaced_lines(end: u64, step: u64) -> [u64; MAX_HEADER_LINES] {
    array::from_fn(|index| end.saturating_sub((MOVE_COUNT_INDEX - index) as u64 * step))
}
