//! Finds where NGF records start and end. The contract, for an input that is read as NGF:
//!
//! *A sound record that starts on a line of its own converts, whatever stands before or after it,
//! and no game goes missing without an error.*
//!
//! Two kinds of damage look like a record's own lines, and are read as such. If a record lacks
//! moves, it takes any stray moves below it. If a comment is never closed, and the end of another
//! comment follows, all that lies between them is one comment, even a game.
//!
//! Nothing marks the start of a record, and a name can look like a move. So no line is judged as it
//! arrives. These are the terms:
//!
//! - A line is *pending* until it is known to be in a header or not.
//! - A *candidate* is pending lines that have the shape of a header. The remains of one header can
//!   line up with the next by chance, so of two candidates that overlap, the less doubtful stays.
//! - A *section* is an accepted header with the lines below it, up to the next header. It follows
//!   the moves and comments, and so knows the last line that is certainly the record's.
//! - The lines after that one are *stray*. They are left out with a warning if they are mere text.
//!   If they show another game, they are split off and become an error.
//! - A title is *unclear* if the text above it stops short, and could go on in the title's line. In
//!   `PMFKB League`, nothing shows whether a move was cut after `PMF` or after `PMFK`.
//!
//! ```text
//!  1  Rated game   ┐ Lines 2, 6 and 12 are numbers, so this is a candidate. A first move
//!     ...          │ follows, which leaves it no doubt.
//! 12  2            ┘
//! 13  PMABBREER      The section has the two moves that line 12 states.
//! 14  PMACWEEEE
//! 15  Club night   ┐ A header cut short. With 19 to 26 it has the shape of a whole one, since
//! 16  9            │ lines 16, 20 and 26 are numbers, but a doubtful one: its komi is a name.
//! 17  wren 1D      │
//! 18  kite 2D      ┘
//! 19  Spring cup   ┐ At line 30 a better candidate ends, and takes its place. Lines 13 to 18 now
//! 20  9            │ go to the section. A board size among them shows another game, so they
//!     ...          │ are split off.
//! 30  0            ┘
//! ```
//!
//! The result is a record (1 to 14), a `no-header` error (15 to 18) and a record (19 to 30). The
//! last has an unclear title, since `Spring` may be the start of the cut header's next line.

mod classified_line;
mod header_search;
mod section;

use crate::diagnostic::{Error, ErrorKind, Quoted};
use crate::gib::STONE_PREFIX;
use crate::input::limits::{self, Limit, into_fatal};
use crate::input::line_reader::RecordSplitter;
use crate::input::other_format;
use crate::input::text::{Line, Lines, Position, trim_padding};
use crate::ngf::layout::{Dialect, Layout, MAX_HEADER_LINES};
use crate::ngf::move_syntax::{MOVE_BYTES, MoveLine, copy_run, count_run};
use crate::record::BoardSize;
pub use classified_line::is_number_or_move;
use classified_line::{ClassifiedLine, Shape};
use header_search::{Candidate, PendingLines};
use section::{Section, detect_other_format};

/// A damaged header is noticed only when its first move arrives. So when too many lines are
/// pending, enough of the latest ones for a header and a move stay pending.
const LOOKBEHIND_LINES: usize = MAX_HEADER_LINES + 1;
const MAX_PENDING_LINES: usize = 32;
/// Room for a whole record and all the pending lines. Only blank lines can overfill it.
const MAX_BUFFER_BYTES: usize =
    limits::MAX_RECORD_BYTES + (MAX_PENDING_LINES + 1) * limits::MAX_LINE_BYTES;
/// A title or a name may look like a move, but no header has this many such lines in a row.
const MIN_RUN_MOVES: usize = 6;

/// The text of one record, in which each line ends in one LF, and the place of its header.
#[derive(Clone, Debug)]
pub struct NgfText {
    pub bytes: Vec<u8>,
    pub first_line: u64,
    pub(in crate::ngf) layout: Layout,
    /// The number and the whole text of the title's line, if the title is unclear.
    pub(in crate::ngf) ambiguous_title: Option<(u64, Vec<u8>)>,
}

impl NgfText {
    /// The number of the header's first line, which is that of the title even if the title is
    /// blank.
    pub fn header_line(&self) -> u64 {
        let [title, size, ..] = self.layout.lines;
        if title > 0 { title } else { (size - 1).max(1) }
    }
}

#[derive(Debug)]
pub struct NgfSplitter {
    /// The text of the section, and then that of the pending lines.
    buffer: Vec<u8>,
    /// The number of the line with which the buffer starts.
    first_line: u64,
    section: Section,
    /// The pending lines, without the blank ones.
    pending: Vec<ClassifiedLine>,
    /// The best header so far among the pending lines.
    candidate: Option<Candidate>,
    /// The line of the candidate's title, if that is unclear. It is a copy, since the section may
    /// take a part of that line.
    ambiguous_title: Option<(u64, Vec<u8>)>,
    has_seen_header: bool,
    pub ready: Vec<Result<NgfText, Error>>,
}

impl RecordSplitter for NgfSplitter {
    fn push_line(&mut self, Line { number, bytes }: Line<'_>) -> Result<(), Error> {
        let start = Position { line: number, offset: self.buffer.len() };
        self.buffer.extend_from_slice(bytes);
        self.buffer.push(b'\n');
        if let Some(line) = ClassifiedLine::new(start, bytes) {
            let above = line.has_counter(1).then(|| self.header_above(number)).flatten();
            self.pending.push(line);
            if let Some(header) = above
                .map(Candidate::with_first_move)
                .or_else(|| self.pending_lines().header_at_end())
            {
                self.consider_candidate(header)?;
            }
            if self.candidate.is_some_and(|header| header.is_confirmed_by(&line)) {
                self.accept_candidate()?;
            }
        }
        if let Some(kept) = self.pending.get(MAX_PENDING_LINES - LOOKBEHIND_LINES)
            && self.pending.len() >= MAX_PENDING_LINES
        {
            self.flush_pending_above(kept.number())?;
        }
        if self.buffer.len() > MAX_BUFFER_BYTES {
            self.flush_pending()?;
            self.check_size_limit(self.buffer.len())?;
        }
        Ok(())
    }

    fn consume_move_run(&mut self, unread: &mut &[u8]) -> Result<u64, Error> {
        // Moves 1 and 2 are left to `push_line`, since a counter that starts again may mean that
        // another game has begun.
        let counter = match self.pending.last().map(|line| line.shape) {
            Some(Shape::Move(MoveLine { counter: Some(counter @ 2..), .. })) => counter,
            _ => return Ok(0),
        };
        // With a candidate still open, it is not known which record the moves belong to.
        if self.section.is_past_moves() || self.candidate.is_some() {
            return Ok(0);
        }
        let size = self.section.size();
        let run = count_run(unread, counter.into(), size.unwrap_or(BoardSize::MAX));
        if run < MIN_RUN_MOVES {
            return Ok(0);
        }
        self.flush_pending()?;
        // The last line of the run is left to `push_line`, since it may be the next record's title.
        // So is any move past the limit, which `push_line` reports.
        let count = (run - 1).min(limits::MAX_MOVES.saturating_sub(self.section.move_count()));
        let is_directly_below = self.section.end().offset + 1 == self.buffer.len();
        if count == 0 || !is_directly_below || self.section.is_past_moves() {
            return Ok(0);
        }
        *unread = copy_run(unread, count, &mut self.buffer);
        let end = self.buffer.len() - 1;
        self.section.push_run(count, &self.buffer[end - MOVE_BYTES..end], end);
        Ok(count as u64)
    }

    fn finish(&mut self, rest: Line<'_>) -> Result<(), Error> {
        if !rest.bytes.is_empty() {
            self.push_line(rest)?;
        }
        let below = self.pending.last().map_or(1, |last| last.number() + 1);
        if let Some(header) = self.header_above(below) {
            self.consider_candidate(header)?;
        }
        self.flush_pending()?;
        self.end_section(Position { line: rest.number, offset: self.buffer.len() })
    }

    fn abort(&mut self, cause: Error, partial: Line<'_>) -> Error {
        self.buffer.extend_from_slice(partial.bytes);
        self.flush_pending().err().unwrap_or_else(|| self.abort_with(Some(cause)))
    }
}

impl NgfSplitter {
    pub fn new() -> Self {
        const TYPICAL_RECORD_BYTES: usize = 4096;
        Self {
            buffer: Vec::with_capacity(TYPICAL_RECORD_BYTES),
            first_line: 1,
            section: Section::default(),
            pending: Vec::with_capacity(MAX_PENDING_LINES),
            candidate: None,
            ambiguous_title: None,
            has_seen_header: false,
            ready: Vec::new(),
        }
    }

    fn pending_lines(&self) -> PendingLines<'_> {
        PendingLines { lines: &self.pending, buffer: &self.buffer }
    }

    /// The header that ends just above the line with this number, if there is one. Most often it is
    /// the candidate, which spares a search.
    fn header_above(&self, line: u64) -> Option<Candidate> {
        let last = self.pending.last()?.number();
        let known = self.candidate.filter(|header| header.layout.last_line() == last);
        known.or_else(|| self.pending_lines().header_above(line))
    }

    /// Makes a header the candidate, unless it overlaps a better one. An earlier candidate that it
    /// does not overlap is accepted first.
    fn consider_candidate(&mut self, header: Candidate) -> Result<(), Error> {
        self.has_seen_header = true;
        match self.candidate {
            Some(earlier) if !header.overlaps(&earlier) => self.accept_candidate()?,
            Some(earlier) if !header.is_better_than(&earlier) => return Ok(()),
            _ => {}
        }
        self.candidate = Some(header);
        // A flawless header ends the record above it at once, so that a live pipe gets that game.
        // But one that starts within a comment needs its first move.
        if header.has_no_mismatch() && !header.starts_in_comment(self.pending_lines()) {
            self.end_section_at_candidate()?;
        }
        Ok(())
    }

    fn flush_pending(&mut self) -> Result<(), Error> {
        self.flush_pending_above(u64::MAX)
    }

    /// Moves the pending lines above the line with this number into a section. A candidate that
    /// ends above that line is accepted first. One that reaches it stays pending, with all its
    /// lines.
    fn flush_pending_above(&mut self, line: u64) -> Result<(), Error> {
        match self.candidate {
            Some(header) if header.layout.last_line() >= line => {
                self.move_to_section_above(line.min(header.layout.first_line()))
            }
            _ => self.accept_candidate().and_then(|()| self.move_to_section_above(line)),
        }
    }

    /// Starts a section with the candidate as its header.
    fn accept_candidate(&mut self) -> Result<(), Error> {
        self.end_section_at_candidate()?;
        let Some(header) = self.candidate.take() else { return Ok(()) };
        let own = self.pending.partition_point(|line| line.number() <= header.layout.last_line());
        let Some(last) = self.pending.drain(..own).next_back() else { return Ok(()) };
        let mut end = last.end();
        // In `0Club night`, only the 0 is this header's move count. The rest is pending as a title.
        if last.shape == Shape::ZeroThenText {
            let suffix_len = last.text(&self.buffer).len() - "0".len();
            end.offset -= suffix_len;
            self.pending.splice(..0, last.suffix(suffix_len, &self.buffer));
        }
        self.section = Section::with_header(&header, end);
        self.section.ambiguous_title = self.ambiguous_title.take_if(|_| header.has_ambiguous_title);
        Ok(())
    }

    /// Ends the section where the candidate starts. If the lines above the candidate show that it
    /// is no header after all, the candidate is dropped and the section goes on.
    fn end_section_at_candidate(&mut self) -> Result<(), Error> {
        let Some(mut header) = self.candidate.take() else { return Ok(()) };
        self.move_to_section_above(header.layout.first_line())?;
        self.separate_title(&mut header)?;
        let Some(&first) = self.pending.first() else { return Ok(()) };
        let header = header.starting_with(&first);
        if !self.can_start_record(&header) {
            return Ok(());
        }
        // Mere text with no header above it stays in the buffer, as this record's caption.
        if self.section.header().is_some() || self.section.has_stray_game() {
            self.end_section(first.start)?;
        }
        self.candidate = Some(header);
        Ok(())
    }

    /// Gives the section whatever belongs to it of the line where a header should have its title.
    /// Only the rest of that line stays pending.
    fn separate_title(&mut self, header: &mut Candidate) -> Result<(), Error> {
        let number = header.layout.lines[0];
        let Some(&line) = self.pending.first().filter(|it| it.number() == number) else {
            return Ok(());
        };
        let title = self.section.consume_title_prefix(line, &self.buffer);
        let may_be_truncated = self.section.may_be_truncated_in(&line, &self.buffer);
        let text = line.text(&self.buffer);
        if !header.has_ambiguous_title && !header.is_title_clear(text, title, may_be_truncated) {
            header.has_ambiguous_title = true;
            let mut lines = Lines { next_number: number, rest: &self.buffer[line.start.offset..] };
            self.ambiguous_title = lines.next().map(|whole| (number, whole.bytes.to_vec()));
        }
        self.pending.splice(..1, title);
        self.check_move_limit(number)
    }

    /// Whether a header may follow the section. A `GI` header must have a title, and a header within
    /// an open comment must leave little doubt.
    fn can_start_record(&self, header: &Candidate) -> bool {
        let has_title = header.has_ambiguous_title || header.layout.lines[0] > 0;
        (header.layout.dialect != Dialect::Gi || has_title)
            && (!self.section.is_in_comment() || header.ends_open_comment(self.pending_lines()))
    }

    /// Moves the pending lines above the line with this number into the section. As soon as they
    /// show another game, the section's own record is handed on.
    fn move_to_section_above(&mut self, number: u64) -> Result<(), Error> {
        while self.pending.first().is_some_and(|line| line.number() < number) {
            let line = self.pending.remove(0);
            self.section.push_line(&line, self.pending.first(), &self.buffer);
            let mut length = line.end().offset;
            if self.section.has_stray_game() && !self.section.is_in_comment() {
                length -= self.emit_record()?;
            }
            self.check_move_limit(line.number())?;
            self.check_size_limit(length)?;
        }
        Ok(())
    }

    /// Hands on all the text above `end`, and starts a section with no header.
    fn end_section(&mut self, mut end: Position) -> Result<(), Error> {
        if self.section.has_stray_game() {
            end.offset -= self.emit_record()?;
        }
        self.check_size_limit(end.offset)?;
        self.emit(end);
        self.section = Section::default();
        Ok(())
    }

    /// Hands on the section's record, if it has one, and leaves its stray lines in the buffer.
    /// Gives the number of bytes that have left the buffer.
    fn emit_record(&mut self) -> Result<usize, Error> {
        let end = self.section.end();
        if self.section.header().is_none() {
            return Ok(0);
        }
        self.check_size_limit(end.offset)?;
        self.emit(end);
        self.section.clear_header();
        Ok(end.offset)
    }

    /// Hands on the text above `end` as a record, or as the error of having no header.
    fn emit(&mut self, end: Position) {
        let (bytes, first_line) = (&self.buffer[..end.offset], self.first_line);
        let ambiguous_title = self.section.ambiguous_title.take();
        self.ready.push(match self.section.header() {
            Some(layout) => {
                Ok(NgfText { bytes: bytes.to_vec(), first_line, layout, ambiguous_title })
            }
            None => Err(no_header_error(Lines { next_number: first_line, rest: bytes })),
        });
        self.buffer.drain(..end.offset);
        self.pending.iter_mut().for_each(|line| line.start.offset -= end.offset);
        self.first_line = end.line;
    }

    fn check_move_limit(&self, line: u64) -> Result<(), Error> {
        let is_within =
            self.section.move_count() <= limits::MAX_MOVES || self.section.header().is_none();
        if is_within { Ok(()) } else { Err(Limit::Moves.exceeded_at(line)) }
    }

    fn check_size_limit(&mut self, length: usize) -> Result<(), Error> {
        if length <= limits::MAX_RECORD_BYTES { Ok(()) } else { Err(self.abort_with(None)) }
    }

    /// Gives the error that ends the input, after handing on the section's record if that is whole.
    /// `cause` is what went wrong, or `None` if the buffer has passed the limit of a record's size.
    fn abort_with(&mut self, cause: Option<Error>) -> Error {
        if self.section.is_complete() && self.section.end().offset <= limits::MAX_RECORD_BYTES {
            self.emit(self.section.end());
            self.section.clear_header();
        }
        let has_header = self.section.header().is_some();
        let limit = if has_header { Limit::Record } else { Limit::HeaderSearch };
        let cause = cause.unwrap_or_else(|| limit.exceeded_at(self.first_line));
        if has_header || cause.kind != ErrorKind::Limit {
            return cause;
        }
        // For a big file in another format, "found an SGF file" helps more than "too large".
        let lines = Lines { next_number: self.first_line, rest: &self.buffer };
        other_format::detect_in_lines(lines, detect_other_format).map_or(cause, into_fatal)
    }
}

/// Whether some lines hold an NGF record, or what is left of one.
pub fn contains_ngf(lines: Lines<'_>) -> bool {
    let mut splitter = NgfSplitter::new();
    // The stones of a GIB record that lacks its `\GS` would count as a stray game.
    let lines = lines.filter(|line| !trim_padding(line.bytes).starts_with(STONE_PREFIX));
    let mut lines = (1..).zip(lines).map(|(number, line)| Line { number, ..line });
    let taken = lines.try_for_each(|line| splitter.push_line(line));
    taken.and_then(|()| splitter.flush_pending()).is_err()
        || splitter.has_seen_header
        || splitter.section.has_stray_game()
}

/// The error for text with no header. It says whether the text is empty or in another format.
fn no_header_error(lines: Lines<'_>) -> Error {
    let Some(first) = lines.clone().find(|line| !line.is_blank()) else {
        let message = "the input is empty; expected a Go record in NGF or GIB";
        return Error::without_line(ErrorKind::Empty, message.into());
    };
    other_format::detect_in_lines(lines.clone(), detect_other_format).unwrap_or_else(|| {
        let has_moves = lines.clone().any(|line| MoveLine::parse(line.bytes).is_some());
        let expected = match has_moves {
            true => {
                "twelve lines above the moves, with the board size on the 2nd, the handicap on \
                 the 6th and the move count on the 12th, or eleven that start with GI"
            }
            false => "a Go record in NGF or GIB",
        };
        let message = format!(
            "found no complete header in the text that starts {}; expected {expected}",
            Quoted(&String::from_utf8_lossy(first.bytes))
        );
        Error::at(first.number, ErrorKind::NoHeader, message)
    })
}
