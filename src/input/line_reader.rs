//! Finds the lines of an input, wherever reads happen to end, and feeds them to a splitter.

use std::io::Read;
use std::ops::Range;

use super::buffer::Buffer;
use super::limits::{self, Limit};
use super::text::Line;
use crate::diagnostic::Error;

/// Finds where the records of one format start and end. An `Err` from it ends the input.
pub trait RecordSplitter {
    fn push_line(&mut self, line: Line<'_>) -> Result<(), Error>;

    /// Takes any number of whole lines of moves off a text in one step, and counts them.
    fn consume_move_run(&mut self, text: &mut &[u8]) -> Result<u64, Error>;

    /// Ends the input with what followed its last line end, which may be nothing.
    fn finish(&mut self, rest: Line<'_>) -> Result<(), Error>;

    /// Saves what is whole when the input fails at a line, and gives the error to report.
    fn abort(&mut self, cause: Error, line: Line<'_>) -> Error;
}

/// A line ends in LF, CR, CR LF or CR CR LF.
#[derive(Debug)]
pub struct LineReader<R> {
    buffer: Buffer<R>,
    next: Cursor,
    /// Whether the buffer has lines that were read only to look at them.
    has_read_ahead: bool,
}

/// Where the next line starts.
#[derive(Clone, Copy, Debug, Default)]
struct Cursor {
    offset: usize,
    lines_before: u64,
    /// A CR ends its line at once, so that a live pipe never waits to see whether LF follows.
    is_after_cr: bool,
}

impl<R: Read> LineReader<R> {
    pub fn new(buffer: Buffer<R>) -> Self {
        Self { buffer, next: Cursor::default(), has_read_ahead: true }
    }

    /// Shows `classify` the first lines, within the limits, until it answers. They are still fed.
    pub fn look_ahead<T>(
        &mut self,
        mut classify: impl FnMut(&[u8]) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let mut cursor = self.next;
        while cursor.offset < limits::MAX_RECORD_BYTES {
            let text = self.buffer.text();
            let range = cursor.next_line(text);
            let line = &text[range.clone().unwrap_or(cursor.offset..text.len())];
            if line.len() > limits::MAX_LINE_BYTES {
                break;
            } else if range.is_none() && self.buffer.is_eof {
                return Ok(classify(line));
            } else if range.is_none() {
                self.buffer.read_more()?;
            } else if let Some(answer) = classify(line) {
                return Ok(Some(answer));
            }
        }
        Ok(None)
    }

    /// Reads once, and feeds the lines that have arrived. `reject` may end the input at a line.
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
        let (text, next) = (self.buffer.text(), &mut self.next);
        loop {
            if next.skip_line_ending(text) {
                let mut rest = &text[next.offset..];
                next.lines_before += splitter.consume_move_run(&mut rest)?;
                next.offset = text.len() - rest.len();
            }
            let (number, range) = (next.lines_before + 1, next.next_line(text));
            let line =
                Line { number, bytes: &text[range.clone().unwrap_or(next.offset..text.len())] };
            let is_too_long = line.bytes.len() > limits::MAX_LINE_BYTES;
            if range.is_none() && !is_too_long && !self.buffer.is_eof {
                return Ok(());
            }
            let too_long = || is_too_long.then(|| Limit::Line.exceeded_at(number));
            match (reject(line).or_else(too_long), range) {
                (Some(cause), _) => return Err(splitter.abort(cause, line)),
                (None, Some(_)) => splitter.push_line(line)?,
                (None, None) => return splitter.finish(line),
            }
        }
    }

    /// Whether all of the input has been fed.
    pub fn is_finished(&self) -> bool {
        self.buffer.is_eof && !self.has_read_ahead
    }
}

impl Cursor {
    /// Moves past the next line and gives its place, if its end has arrived.
    fn next_line(&mut self, text: &[u8]) -> Option<Range<usize>> {
        if !self.skip_line_ending(text) {
            return None;
        }
        let start = self.offset;
        let end = start + memchr::memchr2(b'\n', b'\r', &text[start..])?;
        let lines_before = self.lines_before + 1;
        *self = Self { offset: end + 1, lines_before, is_after_cr: text[end] == b'\r' };
        Some(start..end)
    }

    /// Moves past the rest of a line end that began with CR. False if more of it may yet arrive.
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
