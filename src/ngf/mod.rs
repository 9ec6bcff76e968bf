//! Reads NGF: both headers, in every language and encoding.
//!
//! The public names here are kept for programs that use them. They read only NGF, and
//! [`crate::Reader`] and its companions take their place.

mod comments;
mod header;
mod komi;
mod layout;
mod move_syntax;
mod moves;
pub(crate) mod parse;
pub(crate) mod split;

use std::io::Read;

pub use {NgfOnlyReader as Reader, NgfOnlySplitter as Splitter};

pub use crate::{Charset, ParsedRecord, RawRecord, UnknownCharset};
use crate::{Error, Format, Options};

/// A [`crate::Splitter`] that takes every input for NGF.
#[derive(Debug)]
pub struct NgfOnlySplitter<R>(crate::Splitter<R>);

impl<R: Read> NgfOnlySplitter<R> {
    /// Reads `input` as `charset`, or detects each record's encoding if that is `None`.
    pub fn new(input: R, charset: Option<Charset>) -> Self {
        let options = Options { charset, ..Options::default() };
        Self(crate::Splitter::of_format(input, &options, Some(Format::Ngf)))
    }
}

impl<R: Read> Iterator for NgfOnlySplitter<R> {
    type Item = Result<RawRecord, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

/// A [`crate::Reader`] that takes every input for NGF.
#[derive(Debug)]
pub struct NgfOnlyReader<R>(NgfOnlySplitter<R>);

impl<R: Read> NgfOnlyReader<R> {
    /// Reads `input` as `charset`, or detects each record's encoding if that is `None`.
    pub fn new(input: R, charset: Option<Charset>) -> Self {
        Self(NgfOnlySplitter::new(input, charset))
    }
}

impl<R: Read> Iterator for NgfOnlyReader<R> {
    type Item = Result<ParsedRecord, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.0.next()?.and_then(|raw| raw.parse()))
    }
}
