//! Knows a header by its shape, among lines of which only the kind is known.

use super::moves::MOVE_BYTES;

/// What the splitter remembers of a line that is not blank.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub number: u64,
    pub kind: Kind,
    /// Where a record would start if this were its title. That is past the start of the line
    /// when `cat` has stuck the title to the end of the record before.
    pub title_at: usize,
    pub title: Title,
    /// Whether the line starts with the end of a record.
    pub has_ending: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    FirstMove,
    SecondMove,
    LaterMove,
    /// The number of comments, or the end of one, in the `GI` dialect.
    Closing,
    Number {
        is_board_size: bool,
    },
    Text,
}

/// What a line has from `title_at` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Title {
    Empty,
    Gi,
    /// The byte order mark of another file, which cannot be read in mid-stream.
    Utf16,
    Other,
}

impl Kind {
    pub fn of(line: &[u8]) -> Self {
        match line {
            [b'P' | b'p', b'M' | b'm', counter @ .., _, _, _, _, _] if line.len() == MOVE_BYTES => {
                match counter {
                    [b'A' | b'a', b'B' | b'b'] => Self::FirstMove,
                    [b'A' | b'a', b'C' | b'c'] => Self::SecondMove,
                    _ => Self::LaterMove,
                }
            }
            [b'-' | b'+', digits @ ..] | digits if is_digits(digits) => {
                let is_board_size = matches!(line, [b'2'..=b'9'] | [b'1' | b'2', _]);
                Self::Number { is_board_size }
            }
            _ => Self::Text,
        }
    }

    pub fn is_move(self) -> bool {
        matches!(self, Self::FirstMove | Self::SecondMove | Self::LaterMove)
    }

    /// Whether the line belongs to the body of a record for certain.
    pub fn is_body(self) -> bool {
        self.is_move() || self == Self::Closing
    }
}

pub(super) fn is_digits(text: &[u8]) -> bool {
    !text.is_empty() && text.iter().all(u8::is_ascii_digit)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    Current,
    Gi,
}

/// The most lines that a header has.
pub(super) const HEADER_LINES: usize = 12;
const GI_LINES: usize = 11;
const SIZE: usize = 1;
const HANDICAP: usize = 5;
const MOVE_COUNT: usize = 11;

/// Which lines of the input make up a header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Layout {
    pub dialect: Dialect,
    /// Line numbers in order. The first is 0 where the header has no such line.
    pub lines: [u64; HEADER_LINES],
    /// Whether the blank lines allow another reading.
    pub is_ambiguous: bool,
}

impl Layout {
    pub fn first_line(&self) -> u64 {
        if self.lines[0] > 0 { self.lines[0] } else { self.lines[1] }
    }

    pub fn last_line(&self) -> u64 {
        self.lines[HEADER_LINES - 1]
    }
}

/// The latest lines, of which those up to `floor` belong to an earlier header.
#[derive(Clone, Copy)]
pub(super) struct Window<'a> {
    pub marks: &'a [Mark],
    pub floor: u64,
}

/// How a header may depart from the usual shape.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Allowance {
    None,
    OneUnreadableNumber,
    /// Text on just every other line, which is otherwise the sign of a wider spacing.
    Alternation,
}

impl Window<'_> {
    /// The header that ends with the last line.
    pub fn header(self) -> Option<Layout> {
        match self.marks.last()? {
            Mark { kind: Kind::Number { .. }, number, .. } => {
                self.twelve_lines(*number, Allowance::None)
            }
            last if last.title == Title::Gi => self.gi_header(),
            _ => None,
        }
    }

    /// A header of not quite the usual shape, ending at the last line or just above line `below`.
    pub fn damaged_header(self, below: u64) -> Option<Layout> {
        let last = self.marks.last()?.number;
        let ends = [last, below.saturating_sub(1), below.saturating_sub(2)];
        let ends = ends.into_iter().filter(|&end| end >= last);
        let with = |allowance| ends.clone().find_map(|end| self.twelve_lines(end, allowance));
        with(Allowance::OneUnreadableNumber).or_else(|| with(Allowance::Alternation))
    }

    /// Whether the lines, all above the floor, look like the start of a header.
    pub fn starts_like_a_header(self) -> bool {
        let is_size = |mark: &Mark| mark.kind == Kind::Number { is_board_size: true };
        self.marks
            .windows(2)
            .any(|pair| is_size(&pair[0]) || pair.iter().all(|mark| mark.title == Title::Gi))
    }

    fn mark(self, number: u64) -> Option<Mark> {
        let mark = self.marks.iter().rev().find(|mark| mark.number <= number)?;
        (mark.number == number).then_some(*mark)
    }

    fn gi_header(self) -> Option<Layout> {
        let marks = self.marks.last_chunk::<GI_LINES>()?;
        let fits = marks[0].number >= self.floor
            && marks.iter().all(|mark| mark.title == Title::Gi)
            && marks[1..].iter().all(|mark| !mark.kind.is_body())
            && (marks[0].number > self.floor || marks[0].has_ending);
        let lines =
            std::array::from_fn(|index| index.checked_sub(1).map_or(0, |at| marks[at].number));
        fits.then_some(Layout { dialect: Dialect::Gi, lines, is_ambiguous: false })
    }

    /// Tries the lines as they stand, every second line, and the lines that are not blank.
    fn twelve_lines(self, end: u64, allowance: Allowance) -> Option<Layout> {
        if end < self.marks[0].number + (MOVE_COUNT - SIZE) as u64 {
            return None;
        }
        let spaced = |step: u64| {
            let line = |index: usize| end.saturating_sub((MOVE_COUNT - index) as u64 * step);
            self.reading(line, allowance)
                .filter(|lines| allowance == Allowance::Alternation || !self.alternates(lines))
        };
        let unspaced = |index: usize| {
            self.marks.iter().nth_back(MOVE_COUNT - index).map_or(0, |mark| mark.number)
        };
        let without_blanks =
            self.reading(unspaced, allowance).filter(|lines| lines[MOVE_COUNT] == end);
        let mut fitting = [spaced(1), spaced(2), without_blanks].into_iter().flatten();
        let mut lines = fitting.next()?;
        let mut is_ambiguous = fitting.any(|other| other[SIZE..] != lines[SIZE..]);

        let is_title = |number: u64| {
            let mark = self.mark(number).filter(|mark| mark.title != Title::Empty);
            mark.is_some_and(|mark| number > self.floor || number == self.floor && mark.has_ending)
        };
        if !is_title(lines[0]) {
            // Text one blank line above the size is a title and a gap, or a caption and no title.
            let is_blank = self.mark(lines[0]).is_none();
            let has_gap =
                is_blank && lines[0] + 1 == lines[SIZE] && is_title(lines[0].saturating_sub(1));
            lines[0] = if has_gap { lines[0] - 1 } else { 0 };
            is_ambiguous |= has_gap;
        }
        Some(Layout { dialect: Dialect::Current, lines, is_ambiguous })
    }

    /// The header with these line numbers, if the lines have its shape.
    fn reading(
        self,
        line: impl Fn(usize) -> u64,
        allowance: Allowance,
    ) -> Option<[u64; HEADER_LINES]> {
        if line(SIZE) <= self.floor || line(SIZE) < self.marks[0].number {
            return None;
        }
        let lines = std::array::from_fn(line);
        let kinds =
            [SIZE, HANDICAP, MOVE_COUNT].map(|index| self.mark(lines[index]).map(|mark| mark.kind));
        let numbers = kinds.iter().filter(|kind| matches!(kind, Some(Kind::Number { .. }))).count();
        let mut inside = self.marks.iter().rev().take_while(|mark| mark.number >= lines[SIZE]);
        let fits = numbers + usize::from(allowance == Allowance::OneUnreadableNumber) >= kinds.len()
            && !kinds[0].is_some_and(Kind::is_body)
            // A reading may skip blank lines, but no text.
            && inside.all(|mark| lines.contains(&mark.number));
        fits.then_some(lines)
    }

    fn alternates(self, lines: &[u64; HEADER_LINES]) -> bool {
        (SIZE..MOVE_COUNT).all(|index| self.mark(lines[index]).is_some() == (index % 2 == 1))
    }
}
