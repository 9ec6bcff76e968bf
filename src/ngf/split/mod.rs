//! Finds where NGF records start and end. For an input that is read as NGF, it guarantees this:
//!
//! *A valid record that starts on a line of its own converts, whatever comes before or after it,
//! and no game is lost without an error.*
//!
//! Two kinds of damage cannot be told from a record's own lines. A record that lacks moves absorbs
//! any stray moves below it. And if a comment is never closed but the end of another comment
//! follows, everything between them is one comment, even a game.
//!
//! Nothing marks the start of a record, and a name can look like a move, so a line's role is not
//! known when it arrives. These are the terms:
//!
//! - A line is *pending* until it is known whether it is part of a header.
//! - A *candidate* is a group of pending lines that has the shape of a header. A truncated header
//!   can line up with the next by chance, so of two that overlap, the one with the lower penalty
//!   wins.
//! - A *section* is an accepted header with the lines below it, up to the next header. It tracks
//!   the moves and comments, and so knows the last line that certainly belongs to the record.
//! - The lines after that one are *stray*. Plain text is skipped with a warning. If the stray lines
//!   contain another game, they are split off and become an error.
//! - A title is *ambiguous* if the text above it is truncated and may continue into the title's
//!   line. In `PMFKB League`, nothing shows whether the move ends after `PMF` or after `PMFK`.
//!
//! ```text
//!  1  Rated game   ┐ Lines 2, 6 and 12 are numbers, so this is a candidate. A first move
//!     ...          │ follows, so it has no penalty.
//! 12  2            ┘
//! 13  PMABBREER      The section has the two moves that line 12 states.
//! 14  PMACWEEEE
//! 15  Club night   ┐ A truncated header. With 19 to 26 it has the shape of a complete one,
//! 16  9            │ since lines 16, 20 and 26 are numbers. But it has a penalty: its komi is
//! 17  wren 1D      │ a name.
//! 18  kite 2D      ┘
//! 19  Spring cup   ┐ At line 30 a better candidate ends, and replaces it. Lines 13 to 18 now
//! 20  9            │ go to the section. A board size among them shows another game, so lines
//!     ...          │ 15 to 18 are split off.
//! 30  0            ┘
//! ```
//!
//! The result is a record (1 to 14), a `no-header` error (15 to 18) and a record (19 to 30). The
//! last has an ambiguous title, since `Spring` may be the start of the truncated header's next
//! line.
//!
//! [`NgfSplitter`] owns the candidate, and decides when to replace or accept it. [`RecordBuffer`]
//! owns the text, and splits it where it is told to.

mod candidate;
mod classified_line;
mod header_search;
mod no_header;
mod record_buffer;
mod section;

use crate::diagnostic::Error;
use crate::gib::STONE_PREFIX;
use crate::input::limits;
use crate::input::line_reader::RecordSplitter;
use crate::input::text::{Line, Lines, trim_padding};
use crate::ngf::layout::MAX_HEADER_LINES;
use crate::ngf::move_syntax::{MoveLine, count_run};
use crate::record::BoardSize;
use candidate::{Candidate, Overlap};
pub use classified_line::is_number_or_move;
use classified_line::{ClassifiedLine, Shape};
pub use record_buffer::NgfText;
use record_buffer::{Boundary, Ready, RecordBuffer};

const MAX_PENDING_LINES: usize = 32;
/// How many lines stay pending when [`MAX_PENDING_LINES`] is reached. A damaged header is only
/// noticed when its first move arrives, so this is enough for a header and a move.
const LOOKBEHIND_LINES: usize = MAX_HEADER_LINES + 1;
/// Room for a complete record and all the pending lines. Only blank lines can exceed it.
const MAX_BUFFER_BYTES: usize =
    limits::MAX_RECORD_BYTES + (MAX_PENDING_LINES + 1) * limits::MAX_LINE_BYTES;
/// A title or a name may look like a move, but no header has this many move-like lines in a row.
const MIN_RUN_MOVES: usize = 6;

/// Splits the lines of an NGF input into records.
#[derive(Debug)]
pub struct NgfSplitter {
    buffer: RecordBuffer,
    /// The best header so far among the pending lines.
    candidate: Option<Candidate>,
    has_seen_header: bool,
    pub ready: Ready,
}

impl RecordSplitter for NgfSplitter {
    fn push_line(&mut self, line: Line<'_>) -> Result<(), Error> {
        if let Some(line) = self.buffer.append_line(line) {
            if line.has_counter(1) {
                self.push_first_move(line)?;
            } else {
                self.buffer.push_pending(line);
                if let Some(candidate) = self.buffer.pending().header_at_end() {
                    self.consider_candidate(candidate)?;
                }
            }
            if self.candidate.as_ref().is_some_and(|candidate| candidate.is_confirmed_by(&line)) {
                self.accept_candidate()?;
            }
        }
        let pending = self.buffer.pending().lines;
        if pending.len() >= MAX_PENDING_LINES {
            let first_kept = pending[MAX_PENDING_LINES - LOOKBEHIND_LINES].number();
            self.flush_pending_above(first_kept)?;
        }
        if self.buffer.byte_count() > MAX_BUFFER_BYTES {
            self.flush_pending()?;
            self.buffer.check_size_limit(self.buffer.byte_count(), &mut self.ready)?;
        }
        Ok(())
    }

    fn consume_move_run(&mut self, unread: &mut &[u8]) -> Result<u64, Error> {
        // Moves 1 and 2 are left to `push_line`, since a counter that restarts may mean that
        // another game has begun.
        let last_shape = self.buffer.pending().lines.last().map(|line| line.shape);
        let Some(Shape::Move(MoveLine { counter: Some(counter @ 2..), .. })) = last_shape else {
            return Ok(0);
        };
        let section = self.buffer.section();
        // While there is a candidate, it is not known which record the moves belong to.
        if section.is_past_moves() || self.candidate.is_some() {
            return Ok(0);
        }
        let run = count_run(unread, counter.into(), section.board_size().unwrap_or(BoardSize::MAX));
        if run < MIN_RUN_MOVES {
            return Ok(0);
        }
        self.flush_pending()?;
        // The last line of the run is left to `push_line`, since it may be the next record's title.
        Ok(self.buffer.append_run(unread, run - 1) as u64)
    }

    fn finish(&mut self, rest: Line<'_>) -> Result<(), Error> {
        if !rest.bytes.is_empty() {
            self.push_line(rest)?;
        }
        // A damaged header at the end of the input has no first move to reveal it.
        let pending = self.buffer.pending();
        if let Some(last) = pending.lines.last()
            && !self.candidate.as_ref().is_some_and(|candidate| pending.ends_with(candidate))
            && let Some(candidate) = pending.header_above(last.number() + 1)
        {
            self.consider_candidate(candidate)?;
        }
        self.flush_pending()?;
        self.buffer.finish(rest.number, &mut self.ready)
    }

    fn abort(&mut self, cause: Error, partial: Line<'_>) -> Error {
        self.buffer.append_partial_line(partial);
        match self.flush_pending() {
            Ok(()) => self.buffer.abort(cause, &mut self.ready),
            Err(earlier_error) => earlier_error,
        }
    }
}

impl NgfSplitter {
    pub fn new() -> Self {
        Self {
            buffer: RecordBuffer::new(MAX_PENDING_LINES),
            candidate: None,
            has_seen_header: false,
            ready: Vec::new(),
        }
    }

    /// Adds a move with the counter 1, which is evidence of a header just above it.
    fn push_first_move(&mut self, line: ClassifiedLine) -> Result<(), Error> {
        // That header is usually the candidate, which saves a search.
        if let Some(candidate) = &mut self.candidate
            && self.buffer.pending().ends_with(candidate)
        {
            candidate.has_first_move = true;
            self.buffer.push_pending(line);
            return self.try_end_section_early();
        }
        let header = self.buffer.pending().header_above(line.number());
        self.buffer.push_pending(line);
        if let Some(mut candidate) = header {
            candidate.has_first_move = true;
            self.consider_candidate(candidate)?;
        }
        Ok(())
    }

    /// Makes `new` the candidate, unless it overlaps a better one. An earlier candidate that it
    /// does not overlap is accepted first.
    fn consider_candidate(&mut self, new: Candidate) -> Result<(), Error> {
        self.has_seen_header = true;
        if let Some(earlier) = &self.candidate {
            match new.overlap_with(earlier) {
                Overlap::Disjoint => self.accept_candidate()?,
                Overlap::LaterWins => {}
                Overlap::EarlierWins => return Ok(()),
            }
        }
        self.candidate = Some(new);
        self.try_end_section_early()
    }

    /// Ends the section without waiting for the candidate to be accepted, if the candidate has no
    /// mismatch, so that a live pipe gets the previous game at once. A candidate that starts in a
    /// comment has to wait for its moves.
    fn try_end_section_early(&mut self) -> Result<(), Error> {
        if let Some(candidate) = &mut self.candidate
            && candidate.has_no_mismatch()
            && !self.buffer.pending().starts_in_comment(candidate)
        {
            match self.buffer.try_end_section_at(candidate, &mut self.ready)? {
                Boundary::RecordStart => {}
                Boundary::NotAHeader => self.candidate = None,
            }
        }
        Ok(())
    }

    /// Starts a new section with the candidate as its header, unless the lines above show that it
    /// is not a header. Either way, no candidate is left.
    fn accept_candidate(&mut self) -> Result<(), Error> {
        if let Some(mut candidate) = self.candidate.take() {
            match self.buffer.try_end_section_at(&mut candidate, &mut self.ready)? {
                Boundary::RecordStart => self.buffer.start_section(candidate),
                Boundary::NotAHeader => {}
            }
        }
        Ok(())
    }

    fn flush_pending(&mut self) -> Result<(), Error> {
        self.flush_pending_above(u64::MAX)
    }

    /// Moves the pending lines above line `number` into a section. A candidate that ends above that
    /// line is accepted first. A candidate that reaches it keeps all its lines pending.
    fn flush_pending_above(&mut self, mut number: u64) -> Result<(), Error> {
        if let Some(candidate) = &self.candidate {
            if candidate.layout.last_line() < number {
                self.accept_candidate()?;
            } else {
                number = number.min(candidate.layout.first_present_line());
            }
        }
        self.buffer.move_to_section_above(number, &mut self.ready)
    }
}

/// Returns whether `lines` contain an NGF record, or part of one.
pub fn contains_ngf(lines: Lines<'_>) -> bool {
    let mut splitter = NgfSplitter::new();
    // The stones of a GIB record that lacks its `\GS` would count as a stray game.
    let lines = lines.filter(|line| !trim_padding(line.bytes).starts_with(STONE_PREFIX));
    for (number, line) in (1..).zip(lines) {
        if splitter.push_line(Line { number, ..line }).is_err() {
            return true;
        }
    }
    splitter.flush_pending().is_err()
        || splitter.has_seen_header
        || splitter.buffer.section().has_stray_game()
}
