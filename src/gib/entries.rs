//! The entries of a header, `\[KEY=value\]`, and the fields that are packed into some of them.
//!
//! A legacy character can end in the byte of `\`, so a value ends at the last `\]` before the next
//! entry, not the first. No multibyte character contains the byte of a comma or a colon, so those
//! can be searched for before decoding.

use memchr::memmem;

use super::syntax::ENTRY_START;
use crate::input::text::{Line, Position, trim_ascii_padding, trim_padding};

const ENTRY_END: &[u8] = b"\\]";

/// The fields that can follow free text. An event, for example, may contain commas, so it ends only
/// at a comma followed by one of these names.
const FIELDS_AFTER_TEXT: [&str; 22] = [
    "GNAMEF", "GPLCF", "GNAME", "GDATE", "GPLC", "GCMT", "WID", "WLV", "WNICK", "WNCD", "WAID",
    "WIMG", "WIMSG", "BID", "BLV", "BNICK", "BNCD", "BAID", "BIMG", "BIMSG", "GRLT", "ZIPSU",
];

/// The keys under which a header may store one value, in order of precedence.
#[derive(Clone, Copy)]
pub(super) struct FieldKeys {
    /// The key of a packed entry and the name of the field in it, such as `GAMEINFOMAIN` and
    /// `GRLT`.
    pub packed: (&'static str, &'static str),
    /// The letter in `GAMETAG`.
    pub tag: Option<u8>,
    /// The key of the entry that clients display, or `""` if there is none. The empty key is
    /// looked up like any other, and matches only a damaged entry such as `\[=0\]`.
    pub display: &'static str,
}

struct Entry<'a> {
    key: &'a [u8],
    value: Line<'a>,
}

impl<'a> Entry<'a> {
    /// Parses `KEY=value\]`, where `text` extends to the next entry. Without `\]`, the value ends
    /// with its line.
    fn parse(text: &'a [u8], number: u64) -> Option<Self> {
        let end = text.windows(ENTRY_END.len()).rposition(|pair| pair == ENTRY_END);
        let text = &text[..end.or_else(|| memchr::memchr(b'\n', text))?];
        let (key, value) = text.split_at(memchr::memchr(b'=', text)?);
        Some(Self {
            key: trim_ascii_padding(key),
            value: Line { number, bytes: trim_ascii_padding(&value[1..]) },
        })
    }
}

pub(super) struct Entries<'a> {
    entries: Vec<Entry<'a>>,
}

impl<'a> Entries<'a> {
    pub fn parse(text: &'a [u8], first_line: u64) -> Self {
        let starts = find_entry_starts(text, first_line);
        let ends =
            starts.iter().skip(1).map(|next| next.offset - ENTRY_START.len()).chain([text.len()]);
        let entries = starts
            .iter()
            .zip(ends)
            .filter_map(|(start, end)| Entry::parse(&text[start.offset..end], start.line))
            .collect();
        Self { entries }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Returns the value of the first entry named `key`, ignoring case.
    pub fn entry(&self, key: &str) -> Option<Line<'a>> {
        let entry =
            self.entries.iter().find(|entry| entry.key.eq_ignore_ascii_case(key.as_bytes()))?;
        Some(entry.value)
    }

    /// Returns the first non-empty value under `keys`, for a field without commas, such as a
    /// number.
    pub fn scalar_field(&self, keys: FieldKeys) -> Option<Line<'a>> {
        let candidates = [self.packed_scalar(keys), self.tag_value(keys), self.entry(keys.display)];
        candidates.into_iter().flatten().find(|line| !line.bytes.is_empty())
    }

    /// Returns the packed value of a field without commas, or `None` if it is missing or empty.
    pub fn packed_scalar(&self, keys: FieldKeys) -> Option<Line<'a>> {
        let line = self.packed_tail(keys)?;
        let end = memchr::memchr(b',', line.bytes).unwrap_or(line.bytes.len());
        Some(Line { bytes: trim_ascii_padding(&line.bytes[..end]), ..line })
            .filter(|value| !value.bytes.is_empty())
    }

    /// Returns the first non-empty value under `keys`, for a free-text field. A value that contains
    /// U+FFFD is used only as a last resort.
    pub fn text_field(&self, keys: FieldKeys) -> Option<Line<'a>> {
        let packed = self.packed_tail(keys).map(|line| {
            let is_end = |&at: &usize| {
                FIELDS_AFTER_TEXT
                    .iter()
                    .any(|name| strip_field_name(&line.bytes[at + 1..], name).is_some())
            };
            let end =
                memchr::memchr_iter(b',', line.bytes).find(is_end).unwrap_or(line.bytes.len());
            Line { bytes: trim_ascii_padding(&line.bytes[..end]), ..line }
        });
        let candidates = [packed, self.tag_value(keys), self.entry(keys.display)];
        candidates
            .into_iter()
            .flatten()
            .filter(|line| !line.bytes.is_empty())
            .min_by_key(has_replacement_char)
    }

    /// Returns the text from a packed field's value to the end of its entry. For `GRLT` in
    /// `GRLT:3,ZIPSU:0`, that is `3,ZIPSU:0`.
    fn packed_tail(&self, keys: FieldKeys) -> Option<Line<'a>> {
        let (key, name) = keys.packed;
        let line = self.entry(key)?;
        let mut starts =
            [0].into_iter().chain(memchr::memchr_iter(b',', line.bytes).map(|at| at + 1));
        Some(Line {
            bytes: starts.find_map(|at| strip_field_name(&line.bytes[at..], name))?,
            ..line
        })
    }

    /// Returns the value after the field's letter in `GAMETAG`. For `G` in `S0,G65,W3`, that is
    /// `65`.
    fn tag_value(&self, keys: FieldKeys) -> Option<Line<'a>> {
        let letter = keys.tag?;
        let line = self.entry("GAMETAG")?;
        let mut items = line.bytes.split(|&byte| byte == b',').map(trim_ascii_padding);
        let value = items.find_map(|item| item.strip_prefix(&[letter]))?;
        Some(Line { bytes: value.strip_prefix(b":").unwrap_or(value), ..line })
    }
}

/// Returns the position of each entry's key. An entry starts with `\[` at the start of a line, or
/// with `\[KEY=` directly after the end of another entry.
fn find_entry_starts(text: &[u8], first_line: u64) -> Vec<Position> {
    let mut starts = Vec::new();
    let mut line = first_line;
    // Each bracket looks back only to the previous `\[` or newline, which keeps the search linear.
    let mut lookback_start = 0;
    for at in memchr::memchr2_iter(b'\n', b'[', text) {
        if text[at] == b'\n' {
            lookback_start = at + 1;
            line += 1;
        } else if let Some(before) = text[lookback_start..=at].strip_suffix(ENTRY_START) {
            let before = trim_padding(before);
            if before.is_empty()
                || (before.ends_with(ENTRY_END) && starts_with_key(&text[at + 1..]))
            {
                starts.push(Position { line, offset: at + 1 });
            }
            lookback_start = at;
        }
    }
    starts
}

/// Returns `true` if `text` starts with `KEY=`.
fn starts_with_key(text: &[u8]) -> bool {
    let length = text.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    length > 0 && text.get(length) == Some(&b'=')
}

fn strip_field_name<'a>(text: &'a [u8], name: &str) -> Option<&'a [u8]> {
    text.trim_ascii_start().strip_prefix(name.as_bytes())?.strip_prefix(b":")
}

/// Returns `true` if `line` contains U+FFFD, which some clients saved in place of lost characters.
pub(super) fn has_replacement_char(line: &Line<'_>) -> bool {
    memmem::find(line.bytes, "\u{fffd}".as_bytes()).is_some()
}
