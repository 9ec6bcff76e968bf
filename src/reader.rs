//! Reads an input in either format. Its first lines tell which.

use std::collections::VecDeque;
use std::io::Read;

use encoding_rs::UTF_16BE;

use crate::builder::{Format, ParsedRecord};
use crate::charset::{Charset, CharsetHints};
use crate::diagnostic::{Error, ErrorKind};
use crate::gib::{GibSplitter, GibText, is_gib_signature, parse_gib};
use crate::input::buffer::Buffer;
use crate::input::limits::into_fatal;
use crate::input::line_reader::LineReader;
use crate::input::text::{Line, trim_padding};
use crate::ngf::parse::parse_ngf;
use crate::ngf::split::{NgfSplitter, NgfText, contains_ngf, is_number_or_move};
use crate::options::Options;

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

impl<R: Read> Reader<R> {
    /// Of the options, only the encodings matter here. A byte order mark overrides them.
    pub fn new(input: R, options: &Options) -> Self {
        Self(Splitter::new(input, options))
    }
}

impl<R: Read> Iterator for Reader<R> {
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
    hints: CharsetHints,
    state: State<R>,
    ready: VecDeque<Result<RecordText, Error>>,
    is_finished: bool,
}

#[derive(Debug)]
enum State<R> {
    /// The input is `None` once it has failed to open.
    Unopened(Option<R>),
    Ngf(LineReader<R>, Box<NgfSplitter>),
    Gib(LineReader<R>, Box<GibSplitter>),
}

impl<R: Read> Splitter<R> {
    /// Takes the same arguments as [`Reader::new`].
    pub fn new(input: R, options: &Options) -> Self {
        let (explicit, preferred) = (options.charset, options.preferred_charset);
        Self {
            hints: CharsetHints { explicit, regional: None, preferred },
            state: State::Unopened(Some(input)),
            ready: VecDeque::new(),
            is_finished: false,
        }
    }

    /// The format of the input, once a record or an error has come from it.
    pub fn format(&self) -> Format {
        if matches!(self.state, State::Gib(..)) { Format::Gib } else { Format::Ngf }
    }

    fn read_more(&mut self) -> Result<(), Error> {
        let utf16 = self.hints.explicit.filter(|it| it.is_utf16());
        let reject = |line: Line<'_>| detect_file_within_utf16(line, utf16?);
        match &mut self.state {
            State::Unopened(input) => input.take().map_or(Ok(()), |input| self.open(input)),
            State::Ngf(lines, ngf) => {
                let result = lines.feed(&mut **ngf, reject);
                self.ready.extend(ngf.ready.drain(..).map(|it| it.map(RecordText::Ngf)));
                self.is_finished = lines.is_finished();
                result
            }
            State::Gib(lines, gib) => {
                let result = lines.feed(&mut **gib, reject);
                self.ready.extend(gib.ready.drain(..).map(|it| it.map(RecordText::Gib)));
                self.is_finished = lines.is_finished();
                result
            }
        }
    }

    fn open(&mut self, input: R) -> Result<(), Error> {
        let utf16 = self.hints.explicit.filter(|it| it.is_utf16());
        let (buffer, bom) = Buffer::open(input, utf16.map(Charset::encoding))?;
        // UTF-16 holds for a whole input. Any other byte order mark holds only for its own record.
        if let Some(bom) = bom.map(Charset::new).filter(|it| it.is_utf16() || utf16.is_some()) {
            self.hints.explicit = Some(bom);
        }
        let (mut lines, mut detector) = (LineReader::new(buffer), FormatDetector::default());
        self.state = match lines.look_ahead(|line| detector.push_line(line))? {
            Some(Format::Gib) => State::Gib(lines, GibSplitter::new(contains_ngf).into()),
            _ => State::Ngf(lines, NgfSplitter::new().into()),
        };
        Ok(())
    }
}

impl<R: Read> Iterator for Splitter<R> {
    type Item = Result<RawRecord, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && !self.is_finished {
            let failure = self.read_more().err();
            self.is_finished |= failure.is_some();
            self.ready.extend(failure.map(Err));
        }
        Some(self.ready.pop_front()?.map(|text| RawRecord { text, hints: self.hints }))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.ready.len(), self.is_finished.then_some(self.ready.len()))
    }
}

/// Tells the format of a text from its lines. One line shows GIB. Nothing marks NGF, but every
/// header has three lines that are only a number.
#[derive(Default)]
struct FormatDetector {
    ngf_lines: u8,
}

impl FormatDetector {
    fn push_line(&mut self, line: &[u8]) -> Option<Format> {
        let text = trim_padding(line);
        if is_gib_signature(text) {
            return Some(Format::Gib);
        }
        self.ngf_lines += u8::from(is_number_or_move(text));
        (self.ngf_lines == 3).then_some(Format::Ngf)
    }
}

/// When `cat` puts a file in another encoding after one in UTF-16, all of it decodes as one line of
/// nonsense. The bytes of that line still show a record.
fn detect_file_within_utf16(line: Line<'_>, utf16: Charset) -> Option<Error> {
    let text = str::from_utf8(line.bytes).ok().filter(|text| !text.is_ascii())?;
    let to_bytes = if utf16.encoding() == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
    // Without its zeros, ASCII in the other byte order is plain ASCII too.
    let bytes: Vec<u8> = text.encode_utf16().flat_map(to_bytes).filter(|&it| it != 0).collect();
    // The text before the first line end may be a real line of this file.
    let mut lines = bytes.split(|byte| matches!(byte, b'\n' | b'\r')).skip(1);
    let mut detector = FormatDetector::default();
    let format = lines.find_map(|line| detector.push_line(line))?.name();
    let message = format!(
        "found {format} in another encoding; expected only {utf16} in this input, so convert \
         those files separately"
    );
    Some(into_fatal(Error::at(line.number, ErrorKind::OtherFormat, message)))
}

/// The text of one record, as a [`Splitter`] found it.
#[derive(Clone, Debug)]
pub struct RawRecord {
    text: RecordText,
    hints: CharsetHints,
}

#[derive(Clone, Debug)]
enum RecordText {
    Ngf(NgfText),
    Gib(GibText),
}

impl RawRecord {
    /// Decodes and reads the record, and replays its moves.
    ///
    /// # Errors
    ///
    /// If the size, the handicap or a move cannot be read. Any other fault is a warning.
    pub fn parse(&self) -> Result<ParsedRecord, Error> {
        match &self.text {
            RecordText::Ngf(text) => parse_ngf(text, self.hints),
            RecordText::Gib(text) => parse_gib(text, self.hints),
        }
    }

    /// The line on which its header starts, counted from 1 at the start of the input.
    pub fn first_line(&self) -> u64 {
        match &self.text {
            RecordText::Ngf(text) => text.header_line(),
            RecordText::Gib(text) => text.first_line,
        }
    }

    /// The size of its text, for callers that bound how much they hold.
    pub fn byte_count(&self) -> usize {
        match &self.text {
            RecordText::Ngf(text) => text.bytes.len(),
            RecordText::Gib(text) => text.bytes.len(),
        }
    }
}
