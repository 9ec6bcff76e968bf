//! Turns the bytes of a file into text.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The text of a stored file, decoded as its byte order mark or else as `encoding` says. With
/// neither, the bytes pass unchanged.
pub fn decode_reader(stored: impl Read, encoding: Option<&'static Encoding>) -> impl BufRead {
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
    BufReader::new(decoder.build(BufReader::with_capacity(64 << 10, stored)))
}

/// The same for a file that has been read before.
pub fn decode_from_start(
    mut stored: &File,
    encoding: Option<&'static Encoding>,
) -> io::Result<impl BufRead> {
    stored.rewind().map(|()| decode_reader(stored, encoding))
}
