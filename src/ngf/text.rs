//! What does not matter in a line: padding, letter case and character width.

use std::borrow::Cow;

/// No-break space, byte order mark and ideographic space in UTF-8; no-break space in Windows-1252.
const WIDE_PADDING: [&[u8]; 4] = [b"\xc2\xa0", UTF8_BOM, b"\xe3\x80\x80", b"\xa0"];
pub(super) const UTF8_BOM: &[u8] = b"\xef\xbb\xbf";

/// Strips spaces and control bytes, which are never part of a character in any encoding we read.
pub(super) fn trim_ascii(mut line: &[u8]) -> &[u8] {
    while let [..=b' ', rest @ ..] | [rest @ .., ..=b' '] = line {
        line = rest;
    }
    line
}

/// Strips wide padding too. That may cut a legacy character, so use it only to look for ASCII.
pub(super) fn trim_padding(line: &[u8]) -> &[u8] {
    let mut line = trim_ascii(trim_leading_padding(line));
    while let [.., 0x80..=0xff] = line
        && let Some(rest) = WIDE_PADDING.iter().find_map(|padding| line.strip_suffix(*padding))
    {
        line = trim_ascii(rest);
    }
    line
}

pub(super) fn trim_leading_padding(mut line: &[u8]) -> &[u8] {
    loop {
        line = match line {
            [..=b' ', rest @ ..] => rest,
            [0x80..=0xff, ..] => {
                match WIDE_PADDING.iter().find_map(|padding| line.strip_prefix(*padding)) {
                    Some(rest) => rest,
                    None => return line,
                }
            }
            _ => return line,
        }
    }
}

/// Decoded lines without padding, and with plain spaces for no-break ones.
pub(super) fn tidy(text: Cow<'_, str>) -> Cow<'_, str> {
    let is_padding = |c: char| is_space(c) || c == '\u{feff}';
    if text.trim_matches(is_padding).len() == text.len()
        && !text.contains(['\n', '\u{a0}', '\u{202f}'])
    {
        return text;
    }
    let lines: Vec<_> =
        text.trim_matches(is_padding).lines().map(|line| line.trim_matches(is_padding)).collect();
    lines.join("\n").replace(['\u{a0}', '\u{202f}'], " ").into()
}

pub(super) fn is_space(c: char) -> bool {
    c <= ' ' || c.is_whitespace()
}

/// Lower case, with single spaces, and ASCII for full-width signs and Thai digits.
pub(super) fn fold(text: &str) -> Cow<'_, str> {
    let has_plain_spaces = |pair: &[u8]| pair[0] > b' ' || pair[0] == b' ' && pair[1] != b' ';
    if text.is_ascii()
        && text.as_bytes().windows(2).all(has_plain_spaces)
        && !text.ends_with(is_space)
    {
        let has_capitals = text.bytes().any(|byte| byte.is_ascii_uppercase());
        return if has_capitals { text.to_ascii_lowercase().into() } else { text.into() };
    }
    let mut folded = String::with_capacity(text.len());
    for c in text.chars() {
        let c = match c {
            '！'..='～' => char::from((c as u32 - '！' as u32) as u8 + b'!'),
            '๐'..='๙' => char::from((c as u32 - '๐' as u32) as u8 + b'0'),
            '−' => '-',
            _ if is_space(c) => ' ',
            _ => c,
        };
        if c != ' ' || !folded.ends_with(' ') {
            folded.push(c.to_ascii_lowercase());
        }
    }
    folded.into()
}

/// A line of a record, and its number in the input.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Line<'a> {
    pub number: u64,
    pub bytes: &'a [u8],
}

/// The lines of a record, in which every line end is one LF.
#[derive(Clone, Debug)]
pub(super) struct Lines<'a> {
    pub next_number: u64,
    pub rest: &'a [u8],
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        if self.rest.is_empty() {
            return None;
        }
        let end = memchr::memchr(b'\n', self.rest).unwrap_or(self.rest.len());
        let line = Line { number: self.next_number, bytes: trim_ascii(&self.rest[..end]) };
        self.rest = self.rest.get(end + 1..).unwrap_or_default();
        self.next_number += 1;
        Some(line)
    }
}
