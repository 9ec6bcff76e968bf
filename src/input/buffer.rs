//! The read buffer. UTF-16 is transcoded to UTF-8, so that later stages can search for ASCII bytes.

use std::io::{self, BufReader, Chain, Cursor, Read};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::other_format;
use crate::diagnostic::Error;

/// Enough to recognize a file signature, but few enough not to block on a slow pipe.
const SNIFF_BYTES: u64 = 64;
/// The buffer must be zeroed before a read, so it starts small: most files hold one game.
const SHORT_READ_BYTES: usize = 4 << 10;
const LONG_READ_BYTES: usize = 64 << 10;

/// The sniffed bytes of an input, followed by the rest of it.
type PeekedReader<R> = Chain<Cursor<Vec<u8>>, BufReader<R>>;

#[derive(Debug)]
pub struct Buffer<R> {
    input: DecodeReaderBytes<PeekedReader<R>, Vec<u8>>,
    /// The first `filled` bytes are text, and the rest is spare space for the next read.
    bytes: Vec<u8>,
    filled: usize,
    /// Set once a read has filled the buffer.
    uses_long_reads: bool,
    pub is_eof: bool,
}

impl<R: Read> Buffer<R> {
    /// Sniffs the start of `input`, and returns the buffer and the encoding of the BOM, if any.
    ///
    /// `utf16` is the UTF-16 variant that the user specified. A BOM overrides it.
    pub fn open(
        input: R,
        utf16: Option<&'static Encoding>,
    ) -> Result<(Self, Option<&'static Encoding>), Error> {
        let mut input = BufReader::with_capacity(SHORT_READ_BYTES, input);
        let mut start = Vec::new();
        input.by_ref().take(SNIFF_BYTES).read_to_end(&mut start)?;
        // A first line this long may be the header of a tar archive.
        if memchr::memchr2(b'\n', b'\r', &start).is_none() {
            let missing = other_format::SIGNATURE_BYTES - start.len();
            input.by_ref().take(missing as u64).read_to_end(&mut start)?;
        }
        let bom = Encoding::for_bom(&start).map(|(encoding, _)| encoding);
        let utf16 = bom.or(utf16).filter(|&encoding| encoding != UTF_8);
        if let Some(error) = other_format::detect_archive(&start) {
            return Err(error);
        }
        if utf16.is_none()
            && let Some(error) = other_format::detect_utf16_without_bom(&start)
        {
            return Err(error);
        }
        let peeked = Cursor::new(start).chain(input);
        let input =
            DecodeReaderBytesBuilder::new().encoding(utf16).bom_sniffing(false).build(peeked);
        let buffer =
            Self { input, bytes: Vec::new(), filled: 0, uses_long_reads: false, is_eof: false };
        Ok((buffer, bom))
    }

    pub fn text(&self) -> &[u8] {
        &self.bytes[..self.filled]
    }

    pub fn consume(&mut self, length: usize) {
        self.bytes.copy_within(length..self.filled, 0);
        self.filled -= length;
    }

    /// Appends the result of one `read` call, which is nothing if it was interrupted.
    pub fn read_more(&mut self) -> io::Result<()> {
        let start = self.filled;
        let wanted = if self.uses_long_reads { LONG_READ_BYTES } else { SHORT_READ_BYTES };
        if self.bytes.len() - start < wanted / 4 {
            self.bytes.resize(start + wanted, 0);
        }
        let count = match self.input.read(&mut self.bytes[start..]) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            other => other?,
        };
        self.filled += count;
        self.is_eof = count == 0;
        self.uses_long_reads |= self.filled == self.bytes.len();
        Ok(())
    }
}
