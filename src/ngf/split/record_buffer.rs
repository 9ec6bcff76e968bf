//! Holds the text that has not been emitted yet, and splits records off its front.

use super::candidate::Candidate;
use super::classified_line::{ClassifiedLine, Shape};
use super::header_search::PendingLines;
use super::no_header::{detect_other_format, no_header_error};
use super::section::Section;
use crate::diagnostic::{Error, ErrorKind};
use crate::input::limits::{self, Limit, with_rest_unread_suffix};
use crate::input::other_format;
use crate::input::text::{Line, Lines, Position};
use crate::ngf::layout::{AmbiguousTitle, Dialect, Layout};
use crate::ngf::move_syntax::{MOVE_BYTES, copy_run};

const TYPICAL_RECORD_BYTES: usize = 4096;

/// The text of one record, in which each line ends in one LF, and the layout of its header.
#[derive(Clone, Debug)]
pub struct NgfText {
    pub bytes: Vec<u8>,
    /// The number of the line that `bytes` starts with, which may be above the header.
    pub text_start_line: u64,
    pub(in crate::ngf) layout: Layout,
}

impl NgfText {
    /// Returns the number of the header's first line, which is the title's even if it is blank.
    pub fn header_line(&self) -> u64 {
        self.layout.title_line().unwrap_or_else(|| (self.layout.second_line() - 1).max(1))
    }
}

/// The records and errors that have been emitted, in input order.
pub(super) type Ready = Vec<Result<NgfText, Error>>;

/// What [`RecordBuffer::try_end_section_at`] found at a candidate.
#[must_use]
pub(super) enum Boundary {
    /// The section has ended, and a record can start at the candidate.
    RecordStart,
    /// The candidate's lines cannot be a header here, so the section continues.
    NotAHeader,
}

/// The current section and the pending lines below it.
#[derive(Debug)]
pub(super) struct RecordBuffer {
    /// The text of the section, followed by that of the pending lines.
    bytes: Vec<u8>,
    /// The number of the line that `bytes` starts with.
    text_start_line: u64,
    section: Section,
    /// The pending lines that are not blank.
    pending: Vec<ClassifiedLine>,
}

impl RecordBuffer {
    pub fn new(pending_capacity: usize) -> Self {
        Self {
            bytes: Vec::with_capacity(TYPICAL_RECORD_BYTES),
            text_start_line: 1,
            section: Section::default(),
            pending: Vec::with_capacity(pending_capacity),
        }
    }

    pub fn byte_count(&self) -> usize {
        self.bytes.len()
    }

    pub fn section(&self) -> &Section {
        &self.section
    }

    pub fn pending(&self) -> PendingLines<'_> {
        PendingLines { lines: &self.pending, buffer: &self.bytes }
    }

    /// Appends a line and classifies it, for [`Self::push_pending`]. Returns `None` if it is blank.
    pub fn append_line(&mut self, line: Line<'_>) -> Option<ClassifiedLine> {
        let start = Position { line: line.number, offset: self.bytes.len() };
        self.bytes.extend_from_slice(line.bytes);
        self.bytes.push(b'\n');
        ClassifiedLine::new(start, line.bytes)
    }

    pub fn push_pending(&mut self, line: ClassifiedLine) {
        self.pending.push(line);
    }

    /// Appends the line at which the input failed, since it may show another format.
    pub fn append_partial_line(&mut self, line: Line<'_>) {
        self.bytes.extend_from_slice(line.bytes);
    }

    /// Moves up to `max_count` lines of a run of moves from `unread` into the section, and returns
    /// how many. Moves none unless the run is directly below the section's last move.
    pub fn append_run(&mut self, unread: &mut &[u8], max_count: usize) -> usize {
        // A move past the limit has to arrive as a single line, so that it is reported.
        let count = max_count.min(limits::MAX_MOVES.saturating_sub(self.section.move_count()));
        let is_directly_below = self.section.end().offset + 1 == self.bytes.len();
        if count == 0 || !is_directly_below || self.section.is_past_moves() {
            return 0;
        }
        *unread = copy_run(unread, count, &mut self.bytes);
        let end = self.bytes.len() - 1;
        self.section.push_run(count, &self.bytes[end - MOVE_BYTES..end], end);
        count
    }

    /// Moves the pending lines above line `number` into the section. Emits the section's own record
    /// as soon as they show another game.
    pub fn move_to_section_above(&mut self, number: u64, ready: &mut Ready) -> Result<(), Error> {
        while self.pending.first().is_some_and(|line| line.number() < number) {
            let line = self.pending.remove(0);
            self.section.push_line(&line, self.pending.first(), &self.bytes);
            let mut length = line.end().offset;
            if self.section.has_stray_game() && !self.section.is_in_comment() {
                length -= self.emit_record_keeping_stray(ready)?;
            }
            self.check_move_limit(line.number())?;
            self.check_size_limit(length, ready)?;
        }
        Ok(())
    }

    /// Ends the section where `candidate` starts, and records in the candidate's layout whether its
    /// title is missing or ambiguous. The candidate's lines stay pending.
    pub fn try_end_section_at(
        &mut self,
        candidate: &mut Candidate,
        ready: &mut Ready,
    ) -> Result<Boundary, Error> {
        self.move_to_section_above(candidate.layout.first_present_line(), ready)?;
        self.separate_title(candidate)?;
        let Some(&first) = self.pending.first() else { return Ok(Boundary::NotAHeader) };
        candidate.set_first_line(first.number());
        if !self.can_start_record(candidate) {
            return Ok(Boundary::NotAHeader);
        }
        // Plain text with no header above it stays in the buffer, as the next record's caption.
        if self.section.has_header() || self.section.has_stray_game() {
            self.flush_section(first.start, ready)?;
        }
        Ok(Boundary::RecordStart)
    }

    /// Starts a section with `header`, for which [`Self::try_end_section_at`] has just returned
    /// [`Boundary::RecordStart`].
    pub fn start_section(&mut self, header: Candidate) {
        let last_line = header.layout.last_line();
        let line_count = self.pending.partition_point(|line| line.number() <= last_line);
        let Some(last) = self.pending.drain(..line_count).next_back() else { return };
        let mut end = last.end();
        // In `0Club night`, only the 0 is this header's move count. The rest is pending as a title.
        if last.shape == Shape::ZeroThenText {
            let suffix_len = last.text(&self.bytes).len() - "0".len();
            end.offset -= suffix_len;
            if let Some(title) = last.suffix(suffix_len, &self.bytes) {
                self.pending.insert(0, title);
            }
        }
        self.section = Section::with_header(header, end);
    }

    /// Emits all the remaining text, which ends on `last_line`. No line may be pending.
    pub fn finish(&mut self, last_line: u64, ready: &mut Ready) -> Result<(), Error> {
        self.flush_section(Position { line: last_line, offset: self.bytes.len() }, ready)
    }

    /// Emits the section's record if it is complete, and returns the error that ends the input.
    pub fn abort(&mut self, cause: Error, ready: &mut Ready) -> Error {
        self.emit_record_if_complete(ready);
        self.refine_error(cause)
    }

    /// Aborts if a record of `length` bytes exceeds the size limit.
    pub fn check_size_limit(&mut self, length: usize, ready: &mut Ready) -> Result<(), Error> {
        if length <= limits::MAX_RECORD_BYTES {
            return Ok(());
        }
        Err(self.abort_at_size_limit(ready))
    }

    #[cold]
    fn abort_at_size_limit(&mut self, ready: &mut Ready) -> Error {
        self.emit_record_if_complete(ready);
        let limit = if self.section.has_header() { Limit::Record } else { Limit::HeaderSearch };
        self.refine_error(limit.exceeded_at(self.text_start_line))
    }

    fn check_move_limit(&self, line: u64) -> Result<(), Error> {
        if self.section.move_count() > limits::MAX_MOVES && self.section.has_header() {
            return Err(Limit::Moves.exceeded_at(line));
        }
        Ok(())
    }

    /// Replaces a limit error if the text is in another format, since "found an SGF file" helps
    /// more than "too large".
    fn refine_error(&self, error: Error) -> Error {
        if self.section.has_header() || error.kind != ErrorKind::Limit {
            return error;
        }
        let lines = Lines { next_number: self.text_start_line, rest: &self.bytes };
        other_format::detect_in_lines(lines, detect_other_format)
            .map_or(error, with_rest_unread_suffix)
    }

    /// Splits the candidate's title line between the section and the candidate. Only the
    /// candidate's part stays pending.
    fn separate_title(&mut self, candidate: &mut Candidate) -> Result<(), Error> {
        let Some(&line) = self.pending.first() else { return Ok(()) };
        if candidate.layout.title_line() != Some(line.number()) {
            return Ok(());
        }
        let title = self.section.consume_title_prefix(line, &self.bytes);
        let may_be_truncated = self.section.may_be_truncated_in(&line, &self.bytes);
        // If the line has been split before, keep the copy made then, which is complete.
        if candidate.layout.ambiguous_title.is_none()
            && candidate.is_title_ambiguous(line.text(&self.bytes), title, may_be_truncated)
        {
            let rest = &self.bytes[line.start.offset..];
            let mut lines = Lines { next_number: line.number(), rest };
            candidate.layout.ambiguous_title = lines.next().map(AmbiguousTitle::new);
        }
        if let Some(title) = title {
            self.pending[0] = title;
        } else {
            self.pending.remove(0);
        }
        self.check_move_limit(line.number())
    }

    /// Returns whether `candidate` can follow the section. A `GI` header must have a title, and a
    /// header in an unclosed comment needs stronger evidence than usual.
    fn can_start_record(&self, candidate: &Candidate) -> bool {
        let layout = &candidate.layout;
        let has_title = layout.title_line().is_some() || layout.ambiguous_title.is_some();
        if layout.dialect == Dialect::Gi && !has_title {
            return false;
        }
        !self.section.is_in_comment() || self.pending().ends_open_comment(candidate)
    }

    /// Emits all the text above `end`, and starts a section with no header.
    fn flush_section(&mut self, mut end: Position, ready: &mut Ready) -> Result<(), Error> {
        if self.section.has_stray_game() {
            end.offset -= self.emit_record_keeping_stray(ready)?;
        }
        self.check_size_limit(end.offset, ready)?;
        self.emit_prefix(end, ready);
        self.section = Section::default();
        Ok(())
    }

    /// Emits the section's record, if it has one, and leaves its stray lines in the buffer. Returns
    /// the number of bytes removed from the buffer.
    fn emit_record_keeping_stray(&mut self, ready: &mut Ready) -> Result<usize, Error> {
        if !self.section.has_header() {
            return Ok(0);
        }
        let end = self.section.end();
        self.check_size_limit(end.offset, ready)?;
        self.emit_prefix(end, ready);
        Ok(end.offset)
    }

    fn emit_record_if_complete(&mut self, ready: &mut Ready) {
        let end = self.section.end();
        if self.section.is_complete() && end.offset <= limits::MAX_RECORD_BYTES {
            self.emit_prefix(end, ready);
        }
    }

    /// Emits the text above `end` as a record, or as an error if the section has no header.
    fn emit_prefix(&mut self, end: Position, ready: &mut Ready) {
        let bytes = &self.bytes[..end.offset];
        let text_start_line = self.text_start_line;
        ready.push(match self.section.take_header() {
            Some(layout) => Ok(NgfText { bytes: bytes.to_vec(), text_start_line, layout }),
            None => Err(no_header_error(Lines { next_number: text_start_line, rest: bytes })),
        });
        self.bytes.drain(..end.offset);
        for line in &mut self.pending {
            line.start.offset -= end.offset;
        }
        self.text_start_line = end.line;
    }
}
