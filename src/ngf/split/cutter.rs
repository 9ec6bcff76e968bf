//! Holds the text that is not yet part of a finished record, and cuts it.

use std::ops::Range;

use super::header_shape::{Candidate, RecentLines};
use super::marked_line::{MarkedLine, Shape};
use super::section::{Section, opens_other_format};
use crate::diagnostic::{Error, ErrorKind, Quoted};
use crate::input::limits::{self, Limit, ending_the_input};
use crate::input::line_reader::Split;
use crate::input::other_format;
use crate::input::text::{Line, Lines, Position};
use crate::ngf::faultless_moves::{copy_faultless, count_faultless};
use crate::ngf::layout::{Dialect, HEADER_LINES, Layout};
use crate::ngf::move_syntax::{MOVE_BYTES, MoveLine};
use crate::record::BoardSize;

/// A header that is still to be found can reach back over this many lines, from its first move.
const LINES_IN_REACH: usize = HEADER_LINES + 1;
const MOST_WAITING_LINES: usize = 32;
/// A record, and waiting lines of the greatest length. Only blank lines can add to that.
const MOST_HELD_BYTES: usize = limits::RECORD_BYTES + (MOST_WAITING_LINES + 1) * limits::LINE_BYTES;
/// No header has this many lines in a row that are free to look like moves.
const MOVES_BEYOND_ANY_HEADER: usize = 6;

/// The lines of one record, each with one LF, and which of them are its header.
#[derive(Clone, Debug)]
pub struct NgfText {
    pub bytes: Vec<u8>,
    pub first_line: u64,
    pub(in crate::ngf) layout: Layout,
    /// Lines that are known to be faultless moves, each with its own number in its counter.
    pub(in crate::ngf) checked_lines: Range<u64>,
}

impl NgfText {
    /// The line of the title, even if that is blank.
    pub fn header_line(&self) -> u64 {
        let [title, size, ..] = self.layout.lines;
        if title > 0 { title } else { (size - 1).max(1) }
    }
}

#[derive(Debug)]
pub struct NgfSplitter {
    /// The text of the section, and then that of the waiting lines.
    held: Vec<u8>,
    first_line: u64,
    section: Section,
    /// The lines that a header may yet claim.
    waiting: Vec<MarkedLine>,
    /// The best header so far among the waiting lines.
    candidate: Option<Candidate>,
    /// Whether there has been a candidate. How long one stays open depends on where reads end.
    has_met_header: bool,
    pub ready: Vec<Result<NgfText, Error>>,
}

impl Split for NgfSplitter {
    fn take_line(&mut self, Line { number, bytes }: Line<'_>) -> Result<(), Error> {
        let start = Position { line: number, offset: self.held.len() };
        self.held.extend_from_slice(bytes);
        self.held.push(b'\n');
        if let Some(line) = MarkedLine::new(start, bytes) {
            let above = line.has_counter(1).then(|| self.header_above(number)).flatten();
            self.waiting.push(line);
            if let Some(header) =
                above.map(Candidate::with_first_move).or_else(|| self.recent().header())
            {
                self.offer(header)?;
            }
            if self.candidate.is_some_and(|header| header.is_proven_by(&line)) {
                self.accept_candidate()?;
            }
        }
        if let Some(kept) = self.waiting.get(MOST_WAITING_LINES - LINES_IN_REACH)
            && self.waiting.len() >= MOST_WAITING_LINES
        {
            self.settle_above(kept.number())?;
        }
        if self.held.len() > MOST_HELD_BYTES {
            self.settle_above(u64::MAX)?;
            self.check_size(self.held.len())?;
        }
        Ok(())
    }

    fn take_run(&mut self, chunk: &mut &[u8]) -> Result<u64, Error> {
        // Whether a first move starts another game shows only at the second.
        let counter = match self.waiting.last().map(|line| line.shape) {
            Some(Shape::Move(MoveLine { counter: Some(counter @ 2..), .. })) => counter,
            _ => return Ok(0),
        };
        // With a candidate still open, it is not known which record the moves belong to.
        if self.section.is_past_moves() || self.candidate.is_some() {
            return Ok(0);
        }
        let size = self.section.size();
        let run = count_faultless(chunk, counter.into(), size.unwrap_or(BoardSize::LARGEST_BOARD));
        if run < MOVES_BEYOND_ANY_HEADER {
            return Ok(0);
        }
        self.settle_above(u64::MAX)?;
        // The last line may stand where a title does, and a move past the limit needs its error.
        let count = (run - 1).min(limits::MOVES.saturating_sub(self.section.moves()));
        let is_directly_below = self.section.end().offset + 1 == self.held.len();
        if count == 0 || !is_directly_below || self.section.is_past_moves() {
            return Ok(0);
        }
        *chunk = copy_faultless(chunk, count, &mut self.held);
        let end = self.held.len() - 1;
        self.section.add_run(count, &self.held[end - MOVE_BYTES..end], end);
        Ok(count as u64)
    }

    fn finish(&mut self, rest: Line<'_>) -> Result<(), Error> {
        if !rest.bytes.is_empty() {
            self.take_line(rest)?;
        }
        let below = self.waiting.last().map_or(1, |last| last.number() + 1);
        if let Some(header) = self.header_above(below) {
            self.offer(header)?;
        }
        self.settle_above(u64::MAX)?;
        self.end_section(Position { line: rest.number, offset: self.held.len() })
    }

    fn abandon(&mut self, cause: Error, partial: Line<'_>) -> Error {
        self.held.extend_from_slice(partial.bytes);
        self.settle_above(u64::MAX).err().unwrap_or_else(|| self.give_up(Some(cause)))
    }
}

impl NgfSplitter {
    pub fn new() -> Self {
        const TYPICAL_RECORD_BYTES: usize = 4096;
        Self {
            held: Vec::with_capacity(TYPICAL_RECORD_BYTES),
            first_line: 1,
            section: Section::default(),
            waiting: Vec::with_capacity(MOST_WAITING_LINES),
            candidate: None,
            has_met_header: false,
            ready: Vec::new(),
        }
    }

    fn recent(&self) -> RecentLines<'_> {
        RecentLines { lines: &self.waiting, held: &self.held }
    }

    /// The header just above a line. Most often that is the candidate, which needs no second
    /// search.
    fn header_above(&self, line: u64) -> Option<Candidate> {
        let last = self.waiting.last()?.number();
        let known = self.candidate.filter(|header| header.layout.last_line() == last);
        known.or_else(|| self.recent().header_above(line))
    }

    fn offer(&mut self, mut header: Candidate) -> Result<(), Error> {
        self.has_met_header = true;
        match self.candidate {
            Some(earlier) if !header.shares_lines_with(&earlier) => self.accept_candidate()?,
            Some(earlier) if !header.is_better_than(&earlier) => return Ok(()),
            _ => {}
        }
        // A live pipe gets the record before at once, without waiting for any rival.
        let is_possible = !header.is_flawless() || self.end_section_above(&mut header)?;
        self.candidate = is_possible.then_some(header);
        Ok(())
    }

    /// Decides on all the waiting lines above a line, as far as no candidate reaches past it.
    fn settle_above(&mut self, line: u64) -> Result<(), Error> {
        match self.candidate {
            Some(header) if header.layout.last_line() >= line => {
                self.add_to_section_above(line.min(header.layout.first_line()))
            }
            _ => self.accept_candidate().and_then(|()| self.add_to_section_above(line)),
        }
    }

    fn accept_candidate(&mut self) -> Result<(), Error> {
        let Some(mut header) = self.candidate.take() else { return Ok(()) };
        if !self.end_section_above(&mut header)? {
            return Ok(());
        }
        let own = self.waiting.partition_point(|line| line.number() <= header.layout.last_line());
        let Some(last) = self.waiting.drain(..own).next_back() else { return Ok(()) };
        let mut end = last.end();
        if last.shape == Shape::ZeroThenText {
            let stuck = last.text(&self.held).len() - "0".len();
            end.offset -= stuck;
            self.waiting.splice(..0, last.last_part(stuck, &self.held));
        }
        self.section = Section::below(&header, end);
        Ok(())
    }

    /// Ends the section where a header starts, and settles that header's title. False if the lines
    /// above show that it is no header after all.
    fn end_section_above(&mut self, header: &mut Candidate) -> Result<bool, Error> {
        let layout = &mut header.layout;
        self.add_to_section_above(layout.first_line())?;
        if let Some(&title) = self.waiting.first().filter(|it| it.number() == layout.lines[0]) {
            let rest = self.section.take_share_of_title(title, &self.held);
            self.waiting.splice(..1, rest);
            self.check_moves(title.number())?;
        }
        let Some(&first) = self.waiting.first() else { return Ok(false) };
        let has_title = first.number() == layout.lines[0];
        layout.lines[0] = if has_title { first.number() } else { 0 };
        layout.is_ambiguous |= header.has_gap && has_title;
        let lacks_title = layout.dialect == Dialect::Gi && !(has_title && first.shape == Shape::Gi);
        if lacks_title
            || self.section.is_in_comment() && !header.ends_an_open_comment(self.recent())
        {
            return Ok(false);
        }
        // Other text with no header above it stays, as the caption of this one.
        if self.section.header().is_some() || self.section.has_loose_game() {
            self.end_section(first.start)?;
        }
        Ok(true)
    }

    fn add_to_section_above(&mut self, number: u64) -> Result<(), Error> {
        while self.waiting.first().is_some_and(|line| line.number() < number) {
            let line = self.waiting.remove(0);
            self.section.add(&line, self.waiting.first(), &self.held);
            let mut length = line.end().offset;
            if self.section.has_loose_game() && !self.section.is_in_comment() {
                length -= self.cut_off_record()?;
            }
            self.check_moves(line.number())?;
            self.check_size(length)?;
        }
        Ok(())
    }

    fn end_section(&mut self, mut end: Position) -> Result<(), Error> {
        if self.section.has_loose_game() {
            end.offset -= self.cut_off_record()?;
        }
        self.check_size(end.offset)?;
        self.cut(end);
        self.section = Section::default();
        Ok(())
    }

    /// Hands on the section's record, if it has one, without the lines past its certain end.
    /// Gives the length of what was cut off.
    fn cut_off_record(&mut self) -> Result<usize, Error> {
        let end = self.section.end();
        if self.section.header().is_none() {
            return Ok(0);
        }
        self.check_size(end.offset)?;
        self.cut(end);
        self.section.lose_header();
        Ok(end.offset)
    }

    /// Hands on the text above `end` as a record, or as the error of having no header.
    fn cut(&mut self, end: Position) {
        let (bytes, first_line) = (&self.held[..end.offset], self.first_line);
        self.ready.push(match self.section.header() {
            Some(layout) => Ok(NgfText {
                bytes: bytes.to_vec(),
                first_line,
                layout,
                checked_lines: self.section.checked_lines(),
            }),
            None => Err(headerless(Lines { next_number: first_line, rest: bytes })),
        });
        self.held.drain(..end.offset);
        self.waiting.iter_mut().for_each(|line| line.start.offset -= end.offset);
        self.first_line = end.line;
    }

    fn check_moves(&self, line: u64) -> Result<(), Error> {
        let is_within = self.section.moves() <= limits::MOVES || self.section.header().is_none();
        if is_within { Ok(()) } else { Err(Limit::Moves.passed_at(line)) }
    }

    fn check_size(&mut self, length: usize) -> Result<(), Error> {
        if length <= limits::RECORD_BYTES { Ok(()) } else { Err(self.give_up(None)) }
    }

    /// Saves the record if it is whole, and words the error. With no cause, the text is too long.
    fn give_up(&mut self, cause: Option<Error>) -> Error {
        if self.section.is_complete() && self.section.end().offset <= limits::RECORD_BYTES {
            self.cut(self.section.end());
            self.section.lose_header();
        }
        let has_header = self.section.header().is_some();
        let limit = if has_header { Limit::Record } else { Limit::Search };
        let cause = cause.unwrap_or_else(|| limit.passed_at(self.first_line));
        if has_header || cause.kind != ErrorKind::Limit {
            return cause;
        }
        // A big file of another format is better told by its name than by its size.
        other_format::found_in(
            Lines { next_number: self.first_line, rest: &self.held },
            opens_other_format,
        )
        .map_or(cause, ending_the_input)
    }
}

/// Whether some lines hold an NGF record, or what is left of one.
pub fn holds_ngf(lines: Lines<'_>) -> bool {
    let mut splitter = NgfSplitter::new();
    let mut lines = (1..).zip(lines).map(|(number, line)| Line { number, ..line });
    let taken = lines.try_for_each(|line| splitter.take_line(line));
    taken.and_then(|()| splitter.settle_above(u64::MAX)).is_err()
        || splitter.has_met_header
        || splitter.section.has_loose_game()
}

fn headerless(lines: Lines<'_>) -> Error {
    let Some(first) = lines.clone().find(|line| !line.is_blank()) else {
        let message = "the input is empty; expected a Go record in NGF or GIB";
        return Error::of_input(ErrorKind::Empty, message.into());
    };
    other_format::found_in(lines.clone(), opens_other_format).unwrap_or_else(|| {
        let has_moves = lines.clone().any(|line| MoveLine::read(line.bytes).is_some());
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
