//! The bytes of an input that have been read and not yet used. UTF-16 is turned into UTF-8, so that
//! ASCII is always ASCII.

use std::io::{self, BufReader, Chain, Cursor, Read};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::other_format;
use crate::diagnostic::Error;

/// Enough to know another kind of file, and too little to hold up a live pipe.
const SNIFF_BYTES: u64 = 64;
/// Room to read into must be cleared first, so a file of one game gets only a little.
const SHORT_READ_BYTES: usize = 4 << 10;
const LONG_READ_BYTES: usize = 64 << 10;

/// The first bytes of an input, which have been looked at, and then the rest.
type PeekedReader<R> = Chain<Cursor<Vec<u8>>, BufReader<R>>;

#[derive(Debug)]
pub struct Buffer<R> {
    input: DecodeReaderBytes<PeekedReader<R>, Vec<u8>>,
    /// The first `filled` bytes are text, and the rest is room to read into.
    bytes: Vec<u8>,
    filled: usize,
    /// Whether a read has filled its room.
    uses_long_reads: bool,
    pub is_eof: bool,
}

impl<R: Read> Buffer<R> {
    /// Reads the first bytes, and also gives the encoding of any byte order mark. That mark
    /// overrules `utf16`, which is the kind of UTF-16 that the caller has named.
    pub fn open(
        input: R,
        utf16: Option<&'static Encoding>,
    ) -> Result<(Self, Option<&'static Encoding>), Error> {
        let (mut input, mut start) =
            (BufReader::with_capacity(SHORT_READ_BYTES, input), Vec::new());
        input.by_ref().take(SNIFF_BYTES).read_to_end(&mut start)?;
        // A first line this long may be the header of a tar archive.
        if memchr::memchr2(b'\n', b'\r', &start).is_none() {
            let missing = other_format::SIGNATURE_BYTES - start.len();
            input.by_ref().take(missing as u64).read_to_end(&mut start)?;
        }
        let bom = Encoding::for_bom(&start).map(|(encoding, _)| encoding);
        let utf16 = bom.or(utf16).filter(|&it| it != UTF_8);
        let utf16_without_bom =
            || other_format::detect_utf16_without_bom(&start).filter(|_| utf16.is_none());
        if let Some(error) = other_format::detect_archive(&start).or_else(utf16_without_bom) {
            return Err(error);
        }
        let peeked = Cursor::new(start).chain(input);
        let input =
            DecodeReaderBytesBuilder::new().encoding(utf16).bom_sniffing(false).build(peeked);
        Ok((
            Self { input, bytes: Vec::new(), filled: 0, uses_long_reads: false, is_eof: false },
            bom,
        ))
    }

    pub fn text(&self) -> &[u8] {
        &self.bytes[..self.filled]
    }

    pub fn consume(&mut self, length: usize) {
        self.bytes.copy_within(length..self.filled, 0);
        self.filled -= length;
    }

    /// Adds what one read gives.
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
        (self.filled, self.is_eof) = (start + count, count == 0);
        self.uses_long_reads |= self.filled == self.bytes.len();
        Ok(())
    }
}
