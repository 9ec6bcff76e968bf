//! Splits an input into lines, regardless of read boundaries, and feeds them to a splitter.

use std::io::Read;

use super::buffer::Buffer;
use super::limits::{self, Limit};
use super::text::Line;
use crate::diagnostic::Error;

/// Finds the record boundaries of one format. An `Err` from any method ends the input.
pub trait RecordSplitter {
    /// Processes the next line, which has no line ending.
    fn push_line(&mut self, line: Line<'_>) -> Result<(), Error>;

    /// Consumes zero or more complete move lines from the start of `text`, and returns their count.
    /// This is a fast path for `push_line`.
    fn consume_move_run(&mut self, text: &mut &[u8]) -> Result<u64, Error>;

    /// Ends the input. `rest` is the text after the last line ending, and may be empty.
    fn finish(&mut self, rest: Line<'_>) -> Result<(), Error>;

    /// Emits any complete record when the input fails at `line`, and returns the error to report.
    fn abort(&mut self, cause: Error, line: Line<'_>) -> Error;
}

/// Reads lines that end in LF, CR, CR LF or CR CR LF.
#[derive(Debug)]
pub struct LineReader<R> {
    buffer: Buffer<R>,
    next: Cursor,
    /// Whether the buffer holds lines that `look_ahead` has read and `feed` has not yet fed.
    has_read_ahead: bool,
}

/// The position of the next line in the buffer.
#[derive(Clone, Copy, Debug, Default)]
struct Cursor {
    offset: usize,
    lines_before: u64,
    /// A CR ends its line immediately, so that reading a pipe never blocks to see if LF follows.
    is_after_cr: bool,
}

/// How much of a line is in the buffer.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LineStatus {
    Complete,
    /// The line ending has not been read yet, or the input ends without one.
    Partial,
    /// The line exceeds `MAX_LINE_BYTES`, whether or not it is complete.
    TooLong,
}

impl<R: Read> LineReader<R> {
    pub fn new(buffer: Buffer<R>) -> Self {
        Self { buffer, next: Cursor::default(), has_read_ahead: true }
    }

    /// Calls `classify` on each line until it returns `Some`, the input ends or a limit is reached.
    /// The lines are not consumed.
    pub fn look_ahead<T>(
        &mut self,
        mut classify: impl FnMut(&[u8]) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let mut cursor = self.next;
        while cursor.offset < limits::MAX_RECORD_BYTES {
            let (line, status) = cursor.next_line(self.buffer.text());
            match status {
                LineStatus::Complete => {
                    if let Some(answer) = classify(line) {
                        return Ok(Some(answer));
                    }
                }
                LineStatus::Partial if self.buffer.is_eof => return Ok(classify(line)),
                LineStatus::Partial => self.buffer.read_more()?,
                LineStatus::TooLong => break,
            }
        }
        Ok(None)
    }

    /// Reads once, and feeds the complete lines to `splitter`. If `reject` returns an error for a
    /// line, the input ends there.
    pub fn feed(
        &mut self,
        splitter: &mut impl RecordSplitter,
        reject: impl Fn(Line<'_>) -> Option<Error>,
    ) -> Result<(), Error> {
        if !std::mem::take(&mut self.has_read_ahead) {
            self.buffer.consume(std::mem::take(&mut self.next.offset));
            if let Err(error) = self.buffer.read_more() {
                let line = Line { number: self.next.lines_before + 1, bytes: self.buffer.text() };
                return Err(splitter.abort(error.into(), line));
            }
        }
        let text = self.buffer.text();
        let next = &mut self.next;
        loop {
            if next.skip_line_ending(text) {
                let mut rest = &text[next.offset..];
                next.lines_before += splitter.consume_move_run(&mut rest)?;
                next.offset = text.len() - rest.len();
            }
            let number = next.lines_before + 1;
            let (bytes, status) = next.next_line(text);
            if status == LineStatus::Partial && !self.buffer.is_eof {
                return Ok(());
            }
            let line = Line { number, bytes };
            if let Some(cause) = reject(line) {
                return Err(splitter.abort(cause, line));
            }
            match status {
                LineStatus::Complete => splitter.push_line(line)?,
                LineStatus::Partial => return splitter.finish(line),
                LineStatus::TooLong => {
                    return Err(splitter.abort(Limit::Line.exceeded_at(number), line));
                }
            }
        }
    }

    /// Returns `true` once the entire input has been fed.
    pub fn is_finished(&self) -> bool {
        self.buffer.is_eof && !self.has_read_ahead
    }
}

impl Cursor {
    /// Returns as much of the next line as `text` has, and advances past it if it has ended.
    fn next_line<'a>(&mut self, text: &'a [u8]) -> (&'a [u8], LineStatus) {
        let is_at_line_start = self.skip_line_ending(text);
        let rest = &text[self.offset..];
        let (line, status) =
            if is_at_line_start && let Some(length) = memchr::memchr2(b'\n', b'\r', rest) {
                self.offset += length + 1;
                self.lines_before += 1;
                self.is_after_cr = rest[length] == b'\r';
                (&rest[..length], LineStatus::Complete)
            } else {
                (rest, LineStatus::Partial)
            };
        (line, if line.len() > limits::MAX_LINE_BYTES { LineStatus::TooLong } else { status })
    }

    /// Skips the rest of a line ending that began with CR. Returns `false` if more input is needed
    /// to find where it ends.
    fn skip_line_ending(&mut self, text: &[u8]) -> bool {
        if self.is_after_cr {
            self.offset += match text[self.offset..] {
                [] | [b'\r'] => return false,
                [b'\n', ..] => 1,
                [b'\r', b'\n', ..] => 2,
                _ => 0,
            };
            self.is_after_cr = false;
        }
        true
    }
}
