//! Text normalization and character classes.

use std::borrow::Cow;

/// Trims each line of decoded text, and replaces no-break spaces with plain ones.
pub fn normalize_whitespace(text: Cow<'_, str>) -> Cow<'_, str> {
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

/// Returns `true` if `c` is Han, kana or Hangul.
pub fn is_east_asian(c: char) -> bool {
    matches!(u32::from(c),
        0x1100..0x1200 | 0x2e80..0x3000 | 0x3005 | 0x3040..0xa000 | 0xac00..0xd7b0
        | 0xf900..0xfb00 | 0xff66..0xffe0 | 0x20000..0x32000)
}

pub fn is_hangul(c: char) -> bool {
    matches!(u32::from(c), 0x1100..0x1200 | 0x3130..0x3190 | 0xac00..0xd7b0)
}

pub fn is_space(c: char) -> bool {
    c <= ' ' || c.is_whitespace()
}

/// Collapses whitespace, converts full-width forms and Thai digits to ASCII, and lowercases
/// non-ASCII letters. ASCII keeps its case, so that most text needs no copy.
pub fn normalize(text: &str) -> Cow<'_, str> {
    let is_plain_at = |(at, byte): (usize, u8)| {
        byte.is_ascii_graphic() || (byte == b' ' && text.as_bytes().get(at + 1) != Some(&b' '))
    };
    if text.bytes().enumerate().all(is_plain_at) {
        return text.into();
    }
    let mut normalized = String::with_capacity(text.len());
    for c in text.chars() {
        let c = normalize_char(c);
        if c != ' ' || !normalized.ends_with(' ') {
            normalized.push(c);
        }
    }
    normalized.into()
}

fn normalize_char(c: char) -> char {
    match c {
        '！'..='～' => char::from((c as u32 - '！' as u32) as u8 + b'!'),
        '๐'..='๙' => char::from((c as u32 - '๐' as u32) as u8 + b'0'),
        '−' => '-',
        c if is_space(c) => ' ',
        c if !c.is_ascii() && c.is_uppercase() => c.to_lowercase().next().unwrap_or(c),
        c => c,
    }
}

/// Parses an integer in ASCII, full-width or Thai digits.
pub fn parse_integer<T: std::str::FromStr>(text: &str) -> Option<T> {
    text.parse().or_else(|_| normalize(text).parse()).ok()
}
