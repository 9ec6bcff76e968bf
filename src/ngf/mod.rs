//! Reads NGF: both headers, in every language and encoding.
//!
//! [`Reader`] yields one parsed record at a time. It is a [`Splitter`], which only finds where
//! records start, followed by [`RawRecord::parse`], which can run on other threads.
//! [`crate::Reader`] reads GIB as well.

mod comment_syntax;
mod comments;
mod faultless_moves;
mod header;
mod komi;
mod layout;
mod move_syntax;
mod moves;
mod parse;
mod split;

use std::io::BufRead;

pub(crate) use parse::parse;
pub(crate) use split::{NgfCutter, RecordText};

use crate::charset::CharsetHints;
pub use crate::charset::{Charset, UnknownCharset};
use crate::diagnostic::Error;
use crate::input::records::Records;
pub use crate::parsed::ParsedRecord;

/// The text of one record, as a [`Splitter`] found it.
#[derive(Clone, Debug)]
pub struct RawRecord {
    text: RecordText,
    charset: Option<Charset>,
}

impl RawRecord {
    /// Decodes and reads the record, and replays its moves.
    ///
    /// # Errors
    ///
    /// If the size, the handicap or a move cannot be read. Any other fault is a warning.
    pub fn parse(&self) -> Result<ParsedRecord, Error> {
        parse(&self.text, CharsetHints { named: self.charset, ..CharsetHints::default() })
    }
}

/// The unparsed records of an input, each as soon as the header after it has arrived.
///
/// The lower bound of `size_hint` is the number of records to be had without reading more.
///
/// ```
/// let input = "Rated game\n9\nheron 3D\notter 2D\n\n0\n0\n6\n\n\n\n0\n".repeat(3);
///
/// for raw in ngf2sgf::ngf::Splitter::new(input.as_bytes(), None) {
///     let raw = raw?;
///     let parsed = std::thread::spawn(move || raw.parse()).join().unwrap()?;
///     assert_eq!(parsed.record.white.name.as_deref(), Some("heron"));
/// }
/// # Ok::<(), ngf2sgf::Error>(())
/// ```
#[derive(Debug)]
pub struct Splitter<R>(Records<R, NgfCutter>);

impl<R: BufRead> Splitter<R> {
    /// Takes the same arguments as [`Reader::new`].
    pub fn new(input: R, charset: Option<Charset>) -> Self {
        Self(Records::new(input, charset, NgfCutter::new()))
    }
}

impl<R: BufRead> Iterator for Splitter<R> {
    type Item = Result<RawRecord, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.0.next()?.map(|text| RawRecord { text, charset: self.0.charset() }))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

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
