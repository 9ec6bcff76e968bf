//! Undecoded lines, and the trimming of their padding: whitespace, control bytes and BOMs.

/// No-break space, BOM and ideographic space in UTF-8; no-break space in Windows-1252.
const NON_ASCII_PADDING: [&[u8]; 4] = [b"\xc2\xa0", UTF8_BOM, b"\xe3\x80\x80", b"\xa0"];
pub const UTF8_BOM: &[u8] = b"\xef\xbb\xbf";

/// Trims spaces and control bytes, which are never part of a multibyte character in any supported
/// encoding.
pub fn trim_ascii_padding(mut line: &[u8]) -> &[u8] {
    while let [0..=b' ', rest @ ..] | [rest @ .., 0..=b' '] = line {
        line = rest;
    }
    line
}

/// Trims ASCII and non-ASCII padding. This can split a character of a legacy encoding, so use the
/// result only to look for ASCII.
pub fn trim_padding(line: &[u8]) -> &[u8] {
    trim_trailing_padding(trim_leading_padding(line))
}

pub fn trim_trailing_padding(mut line: &[u8]) -> &[u8] {
    loop {
        line = match line {
            [rest @ .., 0..=b' '] => rest,
            [.., 0x80..=0xff] => {
                match NON_ASCII_PADDING.iter().find_map(|padding| line.strip_suffix(*padding)) {
                    Some(rest) => rest,
                    None => return line,
                }
            }
            _ => return line,
        }
    }
}

pub fn trim_leading_padding(mut line: &[u8]) -> &[u8] {
    loop {
        line = match line {
            [0..=b' ', rest @ ..] => rest,
            [0x80..=0xff, ..] => {
                match NON_ASCII_PADDING.iter().find_map(|padding| line.strip_prefix(*padding)) {
                    Some(rest) => rest,
                    None => return line,
                }
            }
            _ => return line,
        }
    }
}

/// Returns `true` if a trimmed line looks like binary data. Text may contain up to two stray
/// control characters, but no NUL.
pub fn is_binary(line: &[u8]) -> bool {
    let mut controls = line.iter().filter(|&&byte| byte < b' ' && byte != b'\t' && byte != 0x1b);
    line.contains(&0) || controls.nth(2).is_some()
}

/// A line of a record, and its number in the input.
#[derive(Clone, Copy, Debug, Default)]
pub struct Line<'a> {
    pub number: u64,
    pub bytes: &'a [u8],
}

/// A position in a splitter's buffered text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Position {
    pub line: u64,
    pub offset: usize,
}

/// An iterator over the lines of a record whose line endings have been normalized to LF. Each line
/// is trimmed with [`trim_ascii_padding`].
#[derive(Clone, Debug)]
pub struct Lines<'a> {
    pub next_number: u64,
    pub rest: &'a [u8],
}

impl Line<'_> {
    pub fn is_blank(&self) -> bool {
        trim_padding(self.bytes).is_empty()
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        if self.rest.is_empty() {
            return None;
        }
        let end = memchr::memchr(b'\n', self.rest).unwrap_or(self.rest.len());
        let line = Line { number: self.next_number, bytes: trim_ascii_padding(&self.rest[..end]) };
        self.rest = self.rest.get(end + 1..).unwrap_or_default();
        self.next_number += 1;
        Some(line)
    }
}
