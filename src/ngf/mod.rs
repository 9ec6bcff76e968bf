//! Reads NGF: both headers, in every language and encoding.
//!
//! [`Reader`] yields one parsed record at a time. It is a [`Splitter`], which only finds where
//! records start, followed by [`RawRecord::parse`], which can run on other threads.

mod boundary;
mod charset;
mod comments;
mod date;
mod detect;
mod entry;
mod fields;
mod foreign;
mod guess;
mod handicap;
mod komi;
mod layout;
mod limits;
mod line_ends;
mod margin;
mod moves;
mod number;
mod outcome;
mod parse;
mod pending;
mod player;
mod scanner;
mod script;
mod source;
mod splitter;
mod tail;
mod text;
mod tokens;
mod words;

use std::io::BufRead;

pub use charset::{Charset, UnknownCharset};
pub use parse::{ParsedRecord, RawRecord};
pub use splitter::Splitter;

use crate::Error;

/// The records of an input, in memory that depends on one record and not on the input.
///
/// A bad record is an `Err`, and the records after it still follow. An input that cannot be read
/// or passes a limit gives an `Err` and ends.
///
/// ```
/// let record = |size| format!("Rated game\n{size}\nheron 3D\notter 2D\n\n0\n0\n6\n\n\n\n0\n");
/// let input = record(40) + &record(9);
///
/// let mut reader = ngf2sgf::ngf::Reader::new(input.as_bytes(), None);
/// assert_eq!(reader.next().unwrap().unwrap_err().line, Some(2));
/// assert_eq!(reader.next().unwrap()?.record.size.lines(), 9);
/// assert!(reader.next().is_none());
/// # Ok::<(), ngf2sgf::Error>(())
/// ```
#[derive(Debug)]
pub struct Reader<R>(Splitter<R>);

impl<R: BufRead> Reader<R> {
    /// Reads `input` as `charset`, or detects each record's encoding if that is `None`.
    /// A byte order mark overrides both.
    pub fn new(input: R, charset: Option<Charset>) -> Self {
        Self(Splitter::new(input, charset))
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<ParsedRecord, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.0.next()?.and_then(|raw| raw.parse()))
    }
}
