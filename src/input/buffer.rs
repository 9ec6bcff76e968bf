//! The bytes of an input that have been read and not yet used. UTF-16 is turned into UTF-8, so that
//! ASCII is always ASCII.

use std::fmt;
use std::io::{self, Read};

use encoding_rs::{Decoder, Encoding, UTF_16BE, UTF_16LE};

use super::other_format;
use crate::diagnostic::Error;

/// Enough to know UTF-16 without a mark, and too little to hold up a live pipe.
const START_BYTES: usize = 64;
/// Room to read into must be cleared first, so a file of one game gets only a little.
const SHORT_READ_BYTES: usize = 4 << 10;
const LONG_READ_BYTES: usize = 64 << 10;

pub(super) struct Buffer<R> {
    input: R,
    utf16: Option<Decoder>,
    /// The first `filled` bytes are text, and the rest is room to read into.
    bytes: Vec<u8>,
    filled: usize,
    /// Whether a read has filled its room.
    is_long: bool,
    pub has_ended: bool,
}

impl<R: Read> Buffer<R> {
    pub fn new(input: R) -> Self {
        Self { input, utf16: None, bytes: Vec::new(), is_long: false, filled: 0, has_ended: false }
    }

    pub fn text(&self) -> &[u8] {
        &self.bytes[..self.filled]
    }

    pub fn discard(&mut self, length: usize) {
        self.bytes.copy_within(length..self.filled, 0);
        self.filled -= length;
    }

    /// Reads the first bytes. Gives the encoding that they show, or else the named one.
    pub fn read_start(
        &mut self,
        named: Option<&'static Encoding>,
    ) -> Result<Option<&'static Encoding>, Error> {
        let mut start = self.read_first(START_BYTES)?;
        // A first line this long may be the header of a tar archive.
        if memchr::memchr2(b'\n', b'\r', start).is_none() {
            start = self.read_first(other_format::SIGNATURE_BYTES)?;
        }
        if let Some(error) = other_format::archive(start) {
            return Err(error);
        }
        let marked = Encoding::for_bom(start).map(|(encoding, _)| encoding);
        let encoding = marked.or(named).or_else(|| unmarked_utf16(start));
        self.utf16 = encoding
            .filter(|it| [UTF_16LE, UTF_16BE].contains(it))
            .map(Encoding::new_decoder_with_bom_removal);
        self.decode_from(0);
        Ok(encoding)
    }

    fn read_first(&mut self, length: usize) -> io::Result<&[u8]> {
        while self.filled < length && !self.has_ended {
            self.read_more()?;
        }
        Ok(&self.bytes[..self.filled.min(length)])
    }

    /// Adds what one read gives.
    pub fn read_more(&mut self) -> io::Result<()> {
        let start = self.filled;
        let wanted = if self.is_long { LONG_READ_BYTES } else { SHORT_READ_BYTES };
        if self.bytes.len() - start < wanted / 4 {
            self.bytes.resize(start + wanted, 0);
        }
        let count = match self.input.read(&mut self.bytes[start..]) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            other => other?,
        };
        (self.filled, self.has_ended) = (start + count, count == 0);
        self.is_long |= self.filled == self.bytes.len();
        self.decode_from(start);
        Ok(())
    }

    fn decode_from(&mut self, start: usize) {
        let Some(decoder) = &mut self.utf16 else { return };
        let utf16 = &self.bytes[start..self.filled];
        let mut utf8 =
            String::with_capacity(decoder.max_utf8_buffer_length(utf16.len()).unwrap_or(0));
        // There is room for the worst case, and the parser warns of what was replaced.
        let _ = decoder.decode_to_string(utf16, &mut utf8, self.has_ended);
        self.bytes.splice(start.., utf8.into_bytes());
        self.filled = self.bytes.len();
    }
}

/// Three ASCII characters in a row, as every size line has with its line ends.
fn unmarked_utf16(start: &[u8]) -> Option<&'static Encoding> {
    let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    start.windows(6).step_by(2).find_map(|units| match *units {
        [a, 0, b, 0, c, 0] if [a, b, c].into_iter().all(is_text) => Some(UTF_16LE),
        [0, a, 0, b, 0, c] if [a, b, c].into_iter().all(is_text) => Some(UTF_16BE),
        _ => None,
    })
}

impl<R> fmt::Debug for Buffer<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Buffer").finish_non_exhaustive()
    }
}
