//! Knows a header by its shape, and says how doubtful it is. Nothing here has state.

use memchr::memmem;

use super::classified_line::{ClassifiedLine, Shape};
use crate::input::text::trim_padding;
use crate::ngf::comments::{CommentToken, closes_comment};
use crate::ngf::layout::{Dialect, Field, GI, Layout, MAX_HEADER_LINES};
use crate::record::BoardSize;

const GI_HEADER_LINES: usize = 11;
// The places of the three numbers in a header, counted from 0.
const SIZE_INDEX: usize = 1;
const HANDICAP_INDEX: usize = 5;
const MOVE_COUNT_INDEX: usize = 11;
/// A candidate's *total penalty* is the weight of its mismatches. It rises by this much if the
/// header says that there are moves, but no first move follows it.
const MISSING_MOVES_PENALTY: u8 = 4;

/// Lines that have the shape of a header.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub layout: Layout,
    /// Whether there is a blank line between the title and the size. The blank line may then be the
    /// real title, and the text above it a caption.
    pub has_blank_below_title: bool,
    /// Whether the title's line may start with the end of a text that is cut short.
    pub has_ambiguous_title: bool,
    pub stated_moves: Option<u16>,
    pub size: Option<BoardSize>,
    /// The total weight of its mismatches. A *mismatch* is a line that does not look like its
    /// field, such as a name that is a number.
    mismatch_penalty: u8,
    has_first_move: bool,
}

impl Candidate {
    fn total_penalty(&self) -> u8 {
        let lacks_moves = !self.has_first_move && self.stated_moves != Some(0);
        self.mismatch_penalty + if lacks_moves { MISSING_MOVES_PENALTY } else { 0 }
    }

    pub fn with_first_move(self) -> Self {
        Self { has_first_move: true, ..self }
    }

    /// The same header, once `first` is known to be its first line. If that is not the line where
    /// the title was expected, the header has no title.
    pub fn starting_with(mut self, first: &ClassifiedLine) -> Self {
        let has_title = first.number() == self.layout.lines[0];
        self.layout.lines[0] = if has_title { first.number() } else { 0 };
        self.layout.has_ambiguous_spacing |= self.has_blank_below_title && has_title;
        self
    }

    /// Whether `title` is this header's title for certain. It is what the record above has left of
    /// a line with this `text`. `may_be_truncated` says that the record above may break off in that line.
    pub fn is_title_clear(
        &self,
        text: &[u8],
        title: Option<ClassifiedLine>,
        may_be_truncated: bool,
    ) -> bool {
        match (self.layout.dialect, title) {
            // The blank line below is the title.
            (_, None) if self.has_blank_below_title => true,
            (Dialect::Current, _) | (Dialect::Gi, None) => !may_be_truncated,
            // `GI` marks the start of the title, unless the line has a second one.
            (Dialect::Gi, Some(title)) => {
                title.shape == Shape::Gi
                    && !(may_be_truncated && memmem::find_iter(text, GI).count() > 1)
            }
        }
    }

    /// Whether `line`, which has just arrived, proves that this is a header. A first move alone
    /// does not, since it may be a name in a later header that only looks like a move. Move 2 is
    /// proof, and so is move 1 if the header says that there is only one.
    pub fn is_confirmed_by(&self, line: &ClassifiedLine) -> bool {
        self.has_first_move && (line.has_counter(2) || self.stated_moves == Some(1))
    }

    /// Whether every line looks like its field. The record above such lines has ended for certain,
    /// even if a better candidate takes their place later.
    pub fn has_no_mismatch(&self) -> bool {
        self.mismatch_penalty == 0
    }

    /// Whether the title's line opens a comment, and does not close it.
    pub fn starts_in_comment(&self, pending: PendingLines<'_>) -> bool {
        let title = pending.lines.iter().find(|line| line.number() == self.layout.lines[0]);
        let token = title.and_then(|line| CommentToken::parse(line.text(pending.buffer), false));
        matches!(token, Some((CommentToken::Comment { is_closed: false, .. }, _)))
    }

    /// Whether this is a header even within a comment that was not closed. A comment can hold any
    /// lines, so these must leave little doubt, and none of them may close it.
    pub fn ends_open_comment(&self, pending: PendingLines<'_>) -> bool {
        let mut own =
            pending.lines.iter().filter(|line| self.layout.lines.contains(&line.number()));
        self.total_penalty() < MISSING_MOVES_PENALTY
            && !own.any(|line| closes_comment(line.text(pending.buffer)))
    }

    /// Whether this is less doubtful than an earlier candidate. A first move settles a tie.
    pub fn is_better_than(&self, earlier: &Self) -> bool {
        self.total_penalty() < earlier.total_penalty()
            || self.total_penalty() == earlier.total_penalty() && self.has_first_move
    }

    /// Whether this candidate and an earlier one claim the same line, so that only one of them can
    /// be a header.
    ///
    /// There is one line that both may claim. A record with no moves ends with its count, `0`. That
    /// line is also where the next header's title is looked for, if the title is missing or if
    /// `cat` has made `0Club night` of the two. Between two `GI` headers, no line is shared.
    pub fn overlaps(&self, earlier: &Self) -> bool {
        let are_gi = [self, earlier].iter().all(|it| it.layout.dialect == Dialect::Gi);
        let [title, second, ..] = self.layout.lines;
        let first =
            if title > 0 && (are_gi || earlier.stated_moves != Some(0)) { title } else { second };
        first <= earlier.layout.last_line()
    }
}

/// The pending lines, and the buffer that they point into.
#[derive(Clone, Copy)]
pub(super) struct PendingLines<'a> {
    pub lines: &'a [ClassifiedLine],
    pub buffer: &'a [u8],
}

impl PendingLines<'_> {
    /// The header that ends with the last pending line, if there is one.
    pub fn header_at_end(self) -> Option<Candidate> {
        let last = self.lines.last()?;
        match last.shape {
            Shape::Gi => self.gi_header(),
            _ if last.shape.move_count().is_some() => self.current_dialect_header(last.number(), 0),
            _ => None,
        }
    }

    /// The header just above line `below`, even if one of its three numbers is unreadable.
    pub fn header_above(self, below: u64) -> Option<Candidate> {
        let last = self.lines.last()?.number();
        // If the move count is blank, the header ends below the last pending line.
        let mut ends =
            [last, below - 1, below.saturating_sub(2)].into_iter().filter(|&end| end >= last);
        self.header_at_end().or_else(|| ends.find_map(|end| self.current_dialect_header(end, 1)))
    }

    /// The last eleven lines as a header, if they all start with `GI`.
    fn gi_header(self) -> Option<Candidate> {
        let [title, others @ ..] = self.lines.last_chunk::<GI_HEADER_LINES>()?;
        // The title may be stuck to the end of the record before. The splitter checks that.
        let has_title = || title.text(self.buffer).windows(GI.len()).any(|pair| pair == GI);
        if !others.iter().all(|line| line.shape == Shape::Gi) || !has_title() {
            return None;
        }
        let (mut lines, mut shapes) = ([0; MAX_HEADER_LINES], [Shape::Text; MAX_HEADER_LINES]);
        for (index, line) in [title].into_iter().chain(others).enumerate() {
            lines[index] = line.number();
            if line.shape == Shape::Gi {
                shapes[index] = Shape::classify(trim_padding(&line.text(self.buffer)[GI.len()..]));
            }
        }
        Some(new_candidate(Dialect::Gi, lines, &shapes[..GI_HEADER_LINES]))
    }

    /// The twelve-line header that ends on line `end`, of whose three numbers at most
    /// `max_unreadable` cannot be read.
    ///
    /// Blank lines allow three layouts: the lines as they stand, every second line, and the lines
    /// that are not blank. The one with the fewest mismatches wins, and is marked as ambiguous if a
    /// different one comes close.
    fn current_dialect_header(self, end: u64, max_unreadable: usize) -> Option<Candidate> {
        let span = end - self.lines[0].number();
        if span < (MOVE_COUNT_INDEX - SIZE_INDEX) as u64 {
            return None;
        }
        let spaced = |step: u64| {
            std::array::from_fn(|index| {
                end.saturating_sub((MOVE_COUNT_INDEX - index) as u64 * step)
            })
        };
        let has_blank_lines = span >= self.lines.len() as u64;
        if !has_blank_lines {
            return self.header_on_lines(spaced(1), max_unreadable);
        }
        let without_blanks = std::array::from_fn(|index| {
            self.lines.iter().nth_back(MOVE_COUNT_INDEX - index).map_or(0, ClassifiedLine::number)
        });
        // Blank lines at odd places are rarer than the other two forms, so they count as a
        // mismatch.
        let headers = [
            self.header_on_lines(spaced(1), max_unreadable),
            self.header_on_lines(spaced(2), max_unreadable),
            self.header_on_lines(without_blanks, max_unreadable)
                .filter(|it| it.layout.last_line() == end)
                .map(|it| Candidate { mismatch_penalty: it.mismatch_penalty + 1, ..it }),
        ];
        let mut best = *headers.iter().flatten().min_by_key(|header| header.mismatch_penalty)?;
        best.layout.has_ambiguous_spacing = headers.iter().flatten().any(|other| {
            other.layout.lines[SIZE_INDEX..] != best.layout.lines[SIZE_INDEX..]
                && other.mismatch_penalty <= best.mismatch_penalty + 2
        });
        // If the title's line is blank, any text just above it is taken for the title.
        let [title, size, ..] = best.layout.lines;
        if title + 1 == size
            && !self.contains_line(title)
            && self.contains_line(title.saturating_sub(1))
        {
            (best.layout.lines[0], best.has_blank_below_title) = (title - 1, true);
        }
        Some(best)
    }

    /// The header whose fields are on the lines with these numbers. `None` if more than
    /// `max_unreadable` of its size, handicap and move count are not numbers.
    fn header_on_lines(
        self,
        numbers: [u64; MAX_HEADER_LINES],
        max_unreadable: usize,
    ) -> Option<Candidate> {
        let mut shapes = [Shape::Blank; MAX_HEADER_LINES];
        let mut above = self.lines.iter().rev().peekable();
        for (index, &number) in numbers.iter().enumerate().rev() {
            // A layout may skip blank lines, but no text.
            if index >= SIZE_INDEX && (number == 0 || above.peek()?.number() > number) {
                return None;
            }
            let Some(line) = above.next_if(|line| line.number() == number) else { continue };
            shapes[index] = line.shape;
            // A damaged header must not take the end of the record before for its own lines.
            if max_unreadable > 0 && index >= SIZE_INDEX && self.may_end_record(line) {
                return None;
            }
        }
        let is_number = |index: usize| matches!(shapes[index], Shape::Number(_));
        let readable = [
            is_number(SIZE_INDEX),
            is_number(HANDICAP_INDEX),
            shapes[MOVE_COUNT_INDEX].move_count().is_some(),
        ];
        (readable.iter().filter(|is_readable| !**is_readable).count() <= max_unreadable)
            .then(|| new_candidate(Dialect::Current, numbers, &shapes))
    }

    /// Whether the line with this number is pending, and so is not blank.
    fn contains_line(self, number: u64) -> bool {
        self.lines.iter().rev().any(|line| line.number() == number)
    }

    fn may_end_record(self, line: &ClassifiedLine) -> bool {
        let text = line.text(self.buffer);
        matches!(line.shape, Shape::Move(_))
            || CommentToken::parse(text, false).is_some()
            || closes_comment(text)
    }
}

fn new_candidate(dialect: Dialect, lines: [u64; MAX_HEADER_LINES], shapes: &[Shape]) -> Candidate {
    let fields = dialect.fields().iter().zip(shapes);
    Candidate {
        layout: Layout { dialect, lines, has_ambiguous_spacing: false },
        has_blank_below_title: false,
        has_ambiguous_title: false,
        size: fields.clone().find(|it| *it.0 == Field::Size).and_then(|it| it.1.board_size()),
        stated_moves: shapes.last().and_then(|shape| shape.move_count()),
        mismatch_penalty: fields
            .map(|(&field, &shape)| mismatch_weight(field) * u8::from(!matches_field(field, shape)))
            .sum(),
        has_first_move: false,
    }
}

/// How much a mismatch in this field counts. A bad size or handicap fails a record, so those count
/// more.
fn mismatch_weight(field: Field) -> u8 {
    if matches!(field, Field::Size | Field::Handicap) { 3 } else { 1 }
}

/// Whether a line of this shape looks like this field.
fn matches_field(field: Field, shape: Shape) -> bool {
    let is_numeric =
        matches!(shape, Shape::Number(_) | Shape::StartsWithNumber | Shape::ZeroThenText);
    match (field, shape) {
        (Field::Size, _) => shape.board_size().is_some(),
        (Field::Handicap, _) => matches!(shape, Shape::Number(..=9)),
        (Field::MoveCount, _) => shape.move_count().is_some(),
        (_, Shape::Blank) => true,
        // A number of four digits or more may be a year or a date.
        (Field::Event | Field::Date, Shape::Number(number)) => number >= 1000,
        (Field::Byoyomi | Field::Komi | Field::Date | Field::MainTime, _) => is_numeric,
        _ => !matches!(shape, Shape::Number(_)),
    }
}
