//! An input as chunks of bytes in which ASCII is ASCII: UTF-16 is turned into UTF-8.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, BufRead, Read};

use encoding_rs::{Decoder, Encoding, UTF_16BE, UTF_16LE};

use super::other_format;
use crate::charset::Charset;
use crate::diagnostic::Error;

/// Enough to know UTF-16 without a mark, and too little to hold up a live pipe.
const SNIFF_BYTES: usize = 64;
/// Bounds the records that one chunk completes, however much the reader has buffered.
const CHUNK_BYTES: usize = 128 << 10;

pub(super) struct Source<R> {
    input: R,
    is_at_start: bool,
    charset: Option<Charset>,
    utf16: Option<Decoder>,
}

impl<R: BufRead> Source<R> {
    pub fn new(input: R, charset: Option<Charset>) -> Self {
        Self { input, is_at_start: true, charset, utf16: None }
    }

    pub fn charset(&self) -> Option<Charset> {
        self.charset
    }

    /// Passes on the next chunk. False at the end of the input.
    pub fn read_chunk(&mut self, take: impl FnOnce(&[u8])) -> Result<bool, Error> {
        if std::mem::take(&mut self.is_at_start) {
            let (start, has_more) = self.sniff()?;
            take(&transcode(&mut self.utf16, &start, !has_more));
            return Ok(has_more);
        }
        let buffered = match self.input.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(true),
            other => other?,
        };
        let length = buffered.len().min(CHUNK_BYTES);
        take(&transcode(&mut self.utf16, &buffered[..length], length == 0));
        self.input.consume(length);
        Ok(length > 0)
    }

    /// The first bytes of the input, and whether more may follow.
    fn sniff(&mut self) -> Result<(Vec<u8>, bool), Error> {
        let mut start = Vec::with_capacity(SNIFF_BYTES);
        let mut has_more = self.read_up_to(SNIFF_BYTES, &mut start)?;
        // A first line this long may be the header of a tar archive.
        if has_more && memchr::memchr2(b'\n', b'\r', &start).is_none() {
            has_more = self.read_up_to(other_format::SIGNATURE_BYTES, &mut start)?;
        }
        if let Some(error) = other_format::archive(&start) {
            return Err(error);
        }
        let marked = Encoding::for_bom(&start).map(|(encoding, _)| Charset::of(encoding));
        let named = marked.or(self.charset).or_else(|| unmarked_utf16(&start));
        if let Some(utf16) = named.filter(|charset| charset.is_utf16()) {
            self.charset = named;
            self.utf16 = Some(utf16.encoding().new_decoder_with_bom_removal());
        } else if self.charset.is_some_and(Charset::is_utf16) {
            self.charset = named;
        }
        Ok((start, has_more))
    }

    /// False if the input ends first.
    fn read_up_to(&mut self, length: usize, bytes: &mut Vec<u8>) -> io::Result<bool> {
        (&mut self.input).take((length - bytes.len()) as u64).read_to_end(bytes)?;
        Ok(bytes.len() == length)
    }
}

/// Three ASCII characters in a row, as every size line has with its line ends.
fn unmarked_utf16(start: &[u8]) -> Option<Charset> {
    let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    start.windows(6).step_by(2).find_map(|units| match *units {
        [a, 0, b, 0, c, 0] if [a, b, c].into_iter().all(is_text) => Some(Charset::of(UTF_16LE)),
        [0, a, 0, b, 0, c] if [a, b, c].into_iter().all(is_text) => Some(Charset::of(UTF_16BE)),
        _ => None,
    })
}

fn transcode<'a>(utf16: &mut Option<Decoder>, bytes: &'a [u8], is_last: bool) -> Cow<'a, [u8]> {
    let Some(decoder) = utf16 else { return bytes.into() };
    let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
    // The buffer fits the worst case, and the parser warns of what was replaced.
    let _ = decoder.decode_to_string(bytes, &mut text, is_last);
    text.into_bytes().into()
}

impl<R> fmt::Debug for Source<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("charset", &self.charset).finish_non_exhaustive()
    }
}
