//! What does not matter in a text: padding and character width.

use std::borrow::Cow;

/// Decoded lines without padding, and with plain spaces for no-break ones.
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

/// Whether a character is Han, kana or Hangul.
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

/// The text with single spaces, and with ASCII for full-width signs and Thai digits. Capitals
/// beyond ASCII become small letters. Those of ASCII stay, so that most texts need no copy.
pub fn normalize(text: &str) -> Cow<'_, str> {
    let is_plain_at = |(at, byte): (usize, u8)| {
        byte.is_ascii_graphic() || byte == b' ' && text.as_bytes().get(at + 1) != Some(&b' ')
    };
    if text.bytes().enumerate().all(is_plain_at) {
        return text.into();
    }
    let mut normalized = String::with_capacity(text.len());
    for c in text.chars() {
        let c = match c {
            '！'..='～' => char::from((c as u32 - '！' as u32) as u8 + b'!'),
            '๐'..='๙' => char::from((c as u32 - '๐' as u32) as u8 + b'0'),
            '−' => '-',
            _ if is_space(c) => ' ',
            _ if !c.is_ascii() && c.is_uppercase() => c.to_lowercase().next().unwrap_or(c),
            _ => c,
        };
        if c != ' ' || !normalized.ends_with(' ') {
            normalized.push(c);
        }
    }
    normalized.into()
}

/// A number in digits of any width.
pub fn parse_integer<T: std::str::FromStr>(text: &str) -> Option<T> {
    text.parse().or_else(|_| normalize(text).parse()).ok()
}
