//! The text that the splitter holds until it knows which record it belongs to.

use std::collections::VecDeque;

use super::charset::Charset;
use super::foreign;
use super::layout::{Layout, Mark};
use super::limits::{self, Limit};
use super::parse::RawRecord;
use super::text::{Lines, trim_padding};
use crate::diagnostic::Quoted;
use crate::{Error, ErrorKind};

/// The record being read, and after it perhaps the start of the next.
#[derive(Debug, Default)]
pub(super) struct Pending {
    /// The text, with one LF for each line end.
    pub bytes: Vec<u8>,
    pub first_line: u64,
    /// The latest lines that are not blank.
    pub marks: Vec<Mark>,
    pub header: Option<Layout>,
    /// Whether the text is what is left of a record, and so cannot be a mere caption.
    pub is_broken: bool,
    pub moves: usize,
    pub stage: Stage,
    pub charset: Option<Charset>,
    pub ready: VecDeque<Result<RawRecord, Error>>,
}

/// How far a record has got. Only the `GI` dialect has anything after the moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Stage {
    #[default]
    Moves,
    PastMoves,
    InComment,
}

impl Pending {
    pub fn new() -> Self {
        const TYPICAL_RECORD_BYTES: usize = 4096;
        Self { bytes: Vec::with_capacity(TYPICAL_RECORD_BYTES), first_line: 1, ..Self::default() }
    }

    /// Ends the record before the title in `line`, and starts one with this header, or none.
    pub fn cut(&mut self, line: u64, header: Option<Layout>) -> Result<(), Error> {
        let kept = self.marks.partition_point(|mark| mark.number < line);
        let Some(&Mark { number, title_at, .. }) = self.marks.get(kept) else { return Ok(()) };
        let is_caption = self.header.is_none()
            && !self.is_broken
            && self.moves < 2
            && foreign::other_text(&self.bytes[..title_at]).is_none();
        if is_caption {
            self.check_size(title_at, limits::RECORD_BYTES)?;
        } else {
            self.release(title_at)?;
            self.first_line = number;
            self.marks.drain(..kept);
            self.marks.iter_mut().for_each(|mark| mark.title_at -= title_at);
        }
        (self.header, self.is_broken) = (header, header.is_none());
        (self.moves, self.stage) = (0, Stage::Moves);
        Ok(())
    }

    /// Hands on the first `length` bytes as a record, or as the error of having no header.
    pub fn release(&mut self, length: usize) -> Result<(), Error> {
        self.check_size(length, limits::RECORD_BYTES)?;
        let text = &self.bytes[..length];
        self.ready.push_back(match self.header {
            Some(header) => {
                Ok(RawRecord::new(text.to_vec(), self.first_line, header, self.charset))
            }
            None => Err(self.headerless(text)),
        });
        self.bytes.drain(..length);
        Ok(())
    }

    pub fn check_size(&self, length: usize, record_limit: usize) -> Result<(), Error> {
        match self.header {
            Some(_) if length > record_limit => Err(self.refuse(Limit::Record, self.first_line)),
            None if length > limits::RECORD_BYTES => {
                Err(self.refuse(Limit::Search, self.first_line))
            }
            _ => Ok(()),
        }
    }

    /// A big file of another format is better told by its name than by its size.
    pub fn refuse(&self, limit: Limit, line: u64) -> Error {
        let other_format = self.header.is_none().then(|| foreign::other_text(&self.bytes));
        other_format.flatten().unwrap_or_else(|| limit.passed_at(line))
    }

    fn headerless(&self, text: &[u8]) -> Error {
        let mut lines = Lines { next_number: self.first_line, rest: text };
        let Some(first) = lines.find(|line| !trim_padding(line.bytes).is_empty()) else {
            return Error::of_input(
                ErrorKind::Empty,
                "the input is empty; expected NGF text".into(),
            );
        };
        let line = Some(first.number).filter(|_| self.first_line > 1);
        foreign::other_text(text).map(|error| Error { line, ..error }).unwrap_or_else(|| {
            let message = format!(
                "found no complete header in the text that starts {}; expected twelve lines with \
                 the board size on the 2nd, the handicap on the 6th and the move count on the 12th, \
                 or eleven that start with GI",
                Quoted(&String::from_utf8_lossy(first.bytes))
            );
            Error::at(first.number, ErrorKind::NoHeader, message)
        })
    }
}
