//! An input as bytes in which ASCII is ASCII: UTF-16 is turned into UTF-8.

use std::fmt;
use std::io::{self, BufRead, Read};

use encoding_rs::{Decoder, Encoding, UTF_16BE, UTF_16LE};

use super::other_format;
use crate::diagnostic::Error;

/// Enough to know UTF-16 without a mark, and too little to hold up a live pipe.
const START_BYTES: usize = 64;
/// Bounds the records that one read completes, however much the reader has buffered.
const CHUNK_BYTES: usize = 64 << 10;

pub(super) struct Source<R> {
    input: R,
    utf16: Option<Decoder>,
    pub has_ended: bool,
}

impl<R: BufRead> Source<R> {
    pub fn new(input: R) -> Self {
        Self { input, utf16: None, has_ended: false }
    }

    /// Adds the first bytes to `text`. Gives the encoding that they show, or else the named one.
    pub fn read_start(
        &mut self,
        named: Option<&'static Encoding>,
        text: &mut Vec<u8>,
    ) -> Result<Option<&'static Encoding>, Error> {
        let mut start = Vec::with_capacity(START_BYTES);
        self.read_up_to(START_BYTES, &mut start)?;
        // A first line this long may be the header of a tar archive.
        if !self.has_ended && memchr::memchr2(b'\n', b'\r', &start).is_none() {
            self.read_up_to(other_format::SIGNATURE_BYTES, &mut start)?;
        }
        if let Some(error) = other_format::archive(&start) {
            return Err(error);
        }
        let marked = Encoding::for_bom(&start).map(|(encoding, _)| encoding);
        let encoding = marked.or(named).or_else(|| unmarked_utf16(&start));
        self.utf16 = encoding
            .filter(|it| [UTF_16LE, UTF_16BE].contains(it))
            .map(Encoding::new_decoder_with_bom_removal);
        append(&start, &mut self.utf16, self.has_ended, text);
        Ok(encoding)
    }

    /// Adds what one read gives to `text`.
    pub fn read_more(&mut self, text: &mut Vec<u8>) -> io::Result<()> {
        let buffered = match self.input.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            other => other?,
        };
        let length = buffered.len().min(CHUNK_BYTES);
        self.has_ended = length == 0;
        append(&buffered[..length], &mut self.utf16, self.has_ended, text);
        self.input.consume(length);
        Ok(())
    }

    fn read_up_to(&mut self, length: usize, bytes: &mut Vec<u8>) -> io::Result<()> {
        (&mut self.input).take((length - bytes.len()) as u64).read_to_end(bytes)?;
        self.has_ended = bytes.len() < length;
        Ok(())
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

fn append(bytes: &[u8], utf16: &mut Option<Decoder>, is_last: bool, text: &mut Vec<u8>) {
    let Some(decoder) = utf16 else { return text.extend_from_slice(bytes) };
    let mut utf8 = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
    // The buffer fits the worst case, and the parser warns of what was replaced.
    let _ = decoder.decode_to_string(bytes, &mut utf8, is_last);
    text.extend_from_slice(utf8.as_bytes());
}

impl<R> fmt::Debug for Source<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").finish_non_exhaustive()
    }
}
