//! Decodes existing outputs, which an editor may have saved in any encoding.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Decodes to UTF-8 by the BOM or, if there is none, by `encoding`. With neither, the bytes are
/// passed through unchanged.
pub fn decode_reader(reader: impl Read, encoding: Option<&'static Encoding>) -> impl BufRead {
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
    BufReader::new(decoder.build(BufReader::with_capacity(64 << 10, reader)))
}

/// Rewinds a file and calls [`decode_reader`] on it.
pub fn decode_from_start(
    mut file: &File,
    encoding: Option<&'static Encoding>,
) -> io::Result<impl BufRead> {
    file.rewind()?;
    Ok(decode_reader(file, encoding))
}
