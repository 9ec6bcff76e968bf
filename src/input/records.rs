//! Feeds the lines of an input to a format's cutter, and hands out the records that it cuts.

use std::io::BufRead;

use super::limits::{self, Limit};
use super::line_ends::LineEnds;
use super::source::Source;
use super::text::Line;
use crate::charset::Charset;
use crate::diagnostic::Error;

/// Finds where the records of one format start and end. An `Err` from it ends the input.
pub trait Cutter {
    type Record;

    fn take_line(&mut self, line: Line<'_>) -> Result<(), Error>;

    /// Takes any number of whole lines off a chunk by a shortcut, and counts them.
    fn take_run(&mut self, chunk: &mut &[u8]) -> Result<u64, Error>;

    /// Ends the input with what followed its last line end, which may be nothing.
    fn finish(&mut self, rest: Line<'_>) -> Result<(), Error>;

    /// Saves what is whole when the input fails within a line, and gives the error to report.
    fn abandon(&mut self, cause: Error, partial: Line<'_>) -> Error;

    fn next_ready(&mut self) -> Option<Result<Self::Record, Error>>;

    fn ready_count(&self) -> usize;
}

/// The lower bound of `size_hint` is the number of records to be had without reading more.
#[derive(Debug)]
pub struct Records<R, C> {
    source: Source<R>,
    feeder: Feeder<C>,
    has_ended: bool,
    /// What ended the input, to be reported after the records before it.
    last_error: Option<Error>,
}

#[derive(Debug)]
struct Feeder<C> {
    cutter: C,
    line_ends: LineEnds,
    number: u64,
    /// The start of a line that the last chunk did not end.
    partial: Vec<u8>,
}

impl<R: BufRead, C: Cutter> Records<R, C> {
    pub fn new(input: R, named: Option<Charset>, cutter: C) -> Self {
        let feeder =
            Feeder { cutter, line_ends: LineEnds::default(), number: 1, partial: Vec::new() };
        Self { source: Source::new(input, named), feeder, has_ended: false, last_error: None }
    }

    pub fn cutter(&self) -> &C {
        &self.feeder.cutter
    }

    /// The encoding that the caller named, unless the start of the input overruled it.
    pub fn charset(&self) -> Option<Charset> {
        self.source.charset()
    }

    /// False at the end of the input.
    fn read_more(&mut self) -> Result<bool, Error> {
        let feeder = &mut self.feeder;
        let mut fed = Ok(());
        let has_more = self.source.read_chunk(|chunk| fed = feeder.feed(chunk));
        fed?;
        let rest = Line { number: feeder.number, bytes: &feeder.partial };
        match has_more {
            Ok(true) => Ok(true),
            Ok(false) => feeder.cutter.finish(rest).map(|()| false),
            Err(error) => Err(feeder.cutter.abandon(error, rest)),
        }
    }
}

impl<C: Cutter> Feeder<C> {
    fn feed(&mut self, mut chunk: &[u8]) -> Result<(), Error> {
        while !chunk.is_empty() {
            if self.partial.is_empty() && self.line_ends.is_settled() {
                self.number += self.cutter.take_run(&mut chunk)?;
            }
            let (mut bytes, is_ended) = self.line_ends.take(&mut chunk);
            if !is_ended || !self.partial.is_empty() {
                self.partial.extend_from_slice(bytes);
                bytes = &self.partial;
            }
            let line = Line { number: self.number, bytes };
            if bytes.len() > limits::LINE_BYTES {
                return Err(self.cutter.abandon(Limit::Line.passed_at(line.number), line));
            }
            if is_ended {
                self.cutter.take_line(line)?;
                self.partial.clear();
                self.number += 1;
            }
        }
        Ok(())
    }
}

impl<R: BufRead, C: Cutter> Iterator for Records<R, C> {
    type Item = Result<C::Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.feeder.cutter.ready_count() == 0 && !self.has_ended {
            let has_more = self.read_more();
            self.has_ended = has_more != Ok(true);
            self.last_error = has_more.err();
        }
        self.feeder.cutter.next_ready().or_else(|| self.last_error.take().map(Err))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let ready = self.feeder.cutter.ready_count() + usize::from(self.last_error.is_some());
        (ready, self.has_ended.then_some(ready))
    }
}
