//! Detects the format of an input from its first lines, and reads its records.

use std::collections::VecDeque;
use std::io::Read;

use encoding_rs::UTF_16BE;

use crate::builder::{Format, ParsedRecord};
use crate::charset::{Charset, CharsetHints};
use crate::diagnostic::{Error, ErrorKind};
use crate::gib::{GibSplitter, GibText, is_gib_signature, parse_gib};
use crate::input::buffer::Buffer;
use crate::input::limits::with_rest_unread_suffix;
use crate::input::line_reader::LineReader;
use crate::input::text::{Line, trim_padding};
use crate::ngf::parse::parse_ngf;
use crate::ngf::split::{NgfSplitter, NgfText, contains_ngf, is_number_or_move};
use crate::options::Options;

/// An iterator over the records of an NGF or GIB input. Memory use depends on the size of one
/// record, not of the input.
///
/// A bad record, or a record in the other format, yields an `Err` and iteration continues. An I/O
/// error or an exceeded limit yields an `Err` and ends the iteration.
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
pub struct Reader<R> {
    splitter: Splitter<R>,
}

impl<R: Read> Reader<R> {
    /// Creates a reader. Only the encodings in `options` are used, and a byte order mark (BOM)
    /// overrides them.
    pub fn new(input: R, options: &Options) -> Self {
        Self { splitter: Splitter::new(input, options) }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<ParsedRecord, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.splitter.next()?.and_then(|raw| raw.parse()))
    }
}

/// The cheap, serial stage of a [`Reader`]: an iterator over unparsed records, which other threads
/// can parse.
///
/// A record is yielded as soon as the header after it has been read. The lower bound of `size_hint`
/// is the number of records available without another read.
#[derive(Debug)]
pub struct Splitter<R> {
    hints: CharsetHints,
    state: State<R>,
    ready: VecDeque<Result<RecordText, Error>>,
    /// Whether the input has ended or failed. This is not a `State`, because `format` still needs
    /// the last state.
    is_finished: bool,
}

#[derive(Debug)]
enum State<R> {
    /// The `Option` lets `read_more` move the input out. It stays `None` if opening fails.
    Unopened(Option<R>),
    Ngf(LineReader<R>, Box<NgfSplitter>),
    Gib(LineReader<R>, Box<GibSplitter>),
}

impl<R: Read> Splitter<R> {
    /// Creates a splitter. The arguments are those of [`Reader::new`].
    pub fn new(input: R, options: &Options) -> Self {
        Self {
            hints: CharsetHints {
                explicit: options.charset,
                regional: None,
                preferred: options.preferred_charset,
            },
            state: State::Unopened(Some(input)),
            ready: VecDeque::new(),
            is_finished: false,
        }
    }

    /// Returns the format of the input. It is only known once a record or an error has been
    /// yielded.
    pub fn format(&self) -> Format {
        if matches!(self.state, State::Gib(..)) { Format::Gib } else { Format::Ngf }
    }

    fn read_more(&mut self) -> Result<(), Error> {
        let utf16 = self.hints.explicit.filter(|charset| charset.is_utf16());
        let reject = |line: Line<'_>| detect_file_within_utf16(line, utf16?);
        match &mut self.state {
            State::Unopened(input) => input.take().map_or(Ok(()), |input| self.open(input)),
            State::Ngf(lines, ngf) => {
                let result = lines.feed(&mut **ngf, reject);
                self.ready.extend(ngf.ready.drain(..).map(|text| text.map(RecordText::Ngf)));
                self.is_finished = lines.is_finished();
                result
            }
            State::Gib(lines, gib) => {
                let result = lines.feed(&mut **gib, reject);
                self.ready.extend(gib.ready.drain(..).map(|text| text.map(RecordText::Gib)));
                self.is_finished = lines.is_finished();
                result
            }
        }
    }

    fn open(&mut self, input: R) -> Result<(), Error> {
        let utf16 = self.hints.explicit.filter(|charset| charset.is_utf16());
        let (buffer, bom) = Buffer::open(input, utf16.map(Charset::encoding))?;
        // A UTF-16 BOM applies to the entire input. A UTF-8 BOM applies only to its own record,
        // unless it overrides an explicit UTF-16.
        if let Some(bom) = bom.map(Charset::new)
            && (bom.is_utf16() || utf16.is_some())
        {
            self.hints.explicit = Some(bom);
        }
        let mut lines = LineReader::new(buffer);
        let mut detector = FormatDetector::default();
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
            if let Err(error) = self.read_more() {
                self.is_finished = true;
                self.ready.push_back(Err(error));
            }
        }
        Some(self.ready.pop_front()?.map(|text| RawRecord { text, hints: self.hints }))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.ready.len(), self.is_finished.then_some(self.ready.len()))
    }
}

/// Detects the format of a text from its lines. One line is enough to identify GIB. NGF has no
/// signature, but every header has three lines that contain only a number.
#[derive(Default)]
struct FormatDetector {
    ngf_lines: u8,
}

impl FormatDetector {
    /// Returns the format once the lines so far identify it.
    fn push_line(&mut self, line: &[u8]) -> Option<Format> {
        let text = trim_padding(line);
        if is_gib_signature(text) {
            return Some(Format::Gib);
        }
        self.ngf_lines += u8::from(is_number_or_move(text));
        (self.ngf_lines == 3).then_some(Format::Ngf)
    }
}

/// Returns an error if `line` is really a file in another encoding.
///
/// When `cat` appends one to a UTF-16 file, all of it decodes as a single line of mojibake.
/// Re-encoding that line recovers the original bytes, in which a record can be recognized.
fn detect_file_within_utf16(line: Line<'_>, utf16: Charset) -> Option<Error> {
    let text = str::from_utf8(line.bytes).ok().filter(|text| !text.is_ascii())?;
    let to_bytes = if utf16.encoding() == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
    // Dropping NULs also turns UTF-16 of the opposite byte order into plain ASCII.
    let bytes: Vec<u8> = text.encode_utf16().flat_map(to_bytes).filter(|&byte| byte != 0).collect();
    // The text before the first line ending may be a real line of the UTF-16 file.
    let mut lines = bytes.split(|byte| matches!(byte, b'\n' | b'\r')).skip(1);
    let mut detector = FormatDetector::default();
    let format = lines.find_map(|line| detector.push_line(line))?.name();
    let message = format!(
        "found {format} in another encoding in an input that started as {utf16}; convert \
         those files separately"
    );
    Some(with_rest_unread_suffix(Error::at(line.number, ErrorKind::OtherFormat, message)))
}

/// The unparsed text of one record, yielded by a [`Splitter`].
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
    /// Decodes and parses the record, and replays its moves.
    ///
    /// # Errors
    ///
    /// Returns an error if the board size, the handicap or a move cannot be parsed, or if a GIB
    /// record has no header or no body. Any other problem is a warning.
    pub fn parse(&self) -> Result<ParsedRecord, Error> {
        match &self.text {
            RecordText::Ngf(text) => parse_ngf(text, self.hints),
            RecordText::Gib(text) => parse_gib(text, self.hints),
        }
    }

    /// Returns the 1-based line number in the input at which the header starts.
    pub fn first_line(&self) -> u64 {
        match &self.text {
            RecordText::Ngf(text) => text.header_line(),
            RecordText::Gib(text) => text.first_line,
        }
    }

    /// Returns the length of the text in bytes, for callers that bound their memory use.
    pub fn byte_count(&self) -> usize {
        match &self.text {
            RecordText::Ngf(text) => text.bytes.len(),
            RecordText::Gib(text) => text.bytes.len(),
        }
    }
}
