//! Reads an input in either format. Which one is told by its content, once.

use std::io::BufRead;

use crate::charset::{Charset, CharsetHints};
use crate::diagnostic::Error;
use crate::gib::{self, GibCutter};
use crate::input::other_format;
use crate::input::records::{Cutter, Records};
use crate::input::text::{Line, Lines, trim_padding};
use crate::ngf::{self, NgfCutter};
use crate::options::Options;
use crate::parsed::{Format, ParsedRecord};

/// The records of an NGF or GIB input, in memory that depends on one record and not on the input.
///
/// A bad record is an `Err`, and the records after it still follow. So is a record in the other
/// format. An input that cannot be read or passes a limit gives an `Err` and ends.
///
/// ```
/// use ngf2sgf::{Format, Options, Reader};
///
/// let gib = "\\HS\n\\[GAMEBLACKNAME=otter (2D)\\]\n\\HE\n\\GS\nINI 0 1 0\nSTO 0 2 1 15 3\n\\GE\n";
/// let parsed = Reader::new(gib.as_bytes(), &Options::default()).next().unwrap()?;
/// assert_eq!((parsed.format, parsed.record.moves.len()), (Format::Gib, 1));
/// # Ok::<(), ngf2sgf::Error>(())
/// ```
#[derive(Debug)]
pub struct Reader<R>(Splitter<R>);

impl<R: BufRead> Reader<R> {
    /// Of the options, only the encodings matter here. A byte order mark overrides them.
    pub fn new(input: R, options: &Options) -> Self {
        Self(Splitter::new(input, options))
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<ParsedRecord, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.0.next()?.and_then(|raw| raw.parse()))
    }
}

/// The cheap, serial half of a [`Reader`]: it finds the records, which other threads can parse.
///
/// Each record comes as soon as the header after it has arrived. The lower bound of `size_hint` is
/// the number of records to be had without reading more.
#[derive(Debug)]
pub struct Splitter<R> {
    records: Records<R, EitherCutter>,
    preferred: Option<Charset>,
}

impl<R: BufRead> Splitter<R> {
    /// Takes the same arguments as [`Reader::new`].
    pub fn new(input: R, options: &Options) -> Self {
        let records = Records::new(input, options.charset, EitherCutter::Ngf(NgfCutter::new()));
        Self { records, preferred: options.preferred_charset }
    }

    /// The format of the input, once a record or an error has come from it.
    pub fn format(&self) -> Format {
        match self.records.cutter() {
            EitherCutter::Ngf(_) => Format::Ngf,
            EitherCutter::Gib(_) => Format::Gib,
        }
    }
}

impl<R: BufRead> Iterator for Splitter<R> {
    type Item = Result<RawRecord, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let text = self.records.next()?;
        let hints = CharsetHints {
            named: self.records.charset(),
            regional: None,
            preferred: self.preferred,
        };
        Some(text.map(|text| RawRecord { text, hints }))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.records.size_hint()
    }
}

/// The text of one record, as a [`Splitter`] found it.
#[derive(Clone, Debug)]
pub struct RawRecord {
    text: EitherText,
    hints: CharsetHints,
}

impl RawRecord {
    /// Decodes and reads the record, and replays its moves.
    ///
    /// # Errors
    ///
    /// If the size, the handicap or a move cannot be read. Any other fault is a warning.
    pub fn parse(&self) -> Result<ParsedRecord, Error> {
        match &self.text {
            EitherText::Ngf(text) => ngf::parse(text, self.hints),
            EitherText::Gib(text) => gib::parse(text, self.hints),
        }
    }

    /// The line on which its header starts, counted from 1 at the start of the input.
    pub fn first_line(&self) -> u64 {
        match &self.text {
            EitherText::Ngf(text) => text.header_line(),
            EitherText::Gib(text) => text.first_line,
        }
    }

    /// The size of its text, for callers that bound how much they hold.
    pub fn byte_count(&self) -> usize {
        match &self.text {
            EitherText::Ngf(text) => text.bytes.len(),
            EitherText::Gib(text) => text.bytes.len(),
        }
    }
}

#[derive(Clone, Debug)]
enum EitherText {
    Ngf(ngf::RecordText),
    Gib(gib::RecordText),
}

/// Nothing marks NGF, so an input is NGF unless GIB begins before any NGF header.
#[derive(Debug)]
#[expect(
    clippy::large_enum_variant,
    reason = "there is one for an input, and a box would cost each of them"
)]
enum EitherCutter {
    Ngf(NgfCutter),
    Gib(GibCutter),
}

impl EitherCutter {
    fn notice_gib(&mut self, line: Line<'_>) -> Result<(), Error> {
        if let Self::Ngf(cutter) = self
            && let Some(mut above) = cutter.text_before_first_header()
            && gib::opens_record(trim_padding(line.bytes))
        {
            let mut cutter = GibCutter::new(other_format_than_gib);
            above.try_for_each(|line| cutter.take_line(line))?;
            *self = Self::Gib(cutter);
        }
        Ok(())
    }
}

impl Cutter for EitherCutter {
    type Record = EitherText;

    fn take_line(&mut self, line: Line<'_>) -> Result<(), Error> {
        self.notice_gib(line)?;
        match self {
            Self::Ngf(cutter) => cutter.take_line(line),
            Self::Gib(cutter) => cutter.take_line(line),
        }
    }

    fn take_run(&mut self, chunk: &mut &[u8]) -> Result<u64, Error> {
        match self {
            Self::Ngf(cutter) => cutter.take_run(chunk),
            Self::Gib(cutter) => cutter.take_run(chunk),
        }
    }

    fn finish(&mut self, rest: Line<'_>) -> Result<(), Error> {
        self.notice_gib(rest)?;
        match self {
            Self::Ngf(cutter) => cutter.finish(rest),
            Self::Gib(cutter) => cutter.finish(rest),
        }
    }

    fn abandon(&mut self, cause: Error, partial: Line<'_>) -> Error {
        match self {
            Self::Ngf(cutter) => cutter.abandon(cause, partial),
            Self::Gib(cutter) => cutter.abandon(cause, partial),
        }
    }

    fn next_ready(&mut self) -> Option<Result<EitherText, Error>> {
        match self {
            Self::Ngf(cutter) => Some(cutter.next_ready()?.map(EitherText::Ngf)),
            Self::Gib(cutter) => Some(cutter.next_ready()?.map(EitherText::Gib)),
        }
    }

    fn ready_count(&self) -> usize {
        match self {
            Self::Ngf(cutter) => cutter.ready_count(),
            Self::Gib(cutter) => cutter.ready_count(),
        }
    }
}

fn other_format_than_gib(lines: Lines<'_>) -> Option<Error> {
    // The two lines of numbers that open every body are not worth a search.
    if lines.rest.iter().all(|byte| !byte.is_ascii_alphabetic()) {
        return None;
    }
    let first = lines.clone().find(|line| !line.is_blank())?;
    other_format::found_in(lines.clone()).or_else(|| {
        NgfCutter::finds_a_game(lines).then(|| other_format::ngf_among_gib(first.number))
    })
}
