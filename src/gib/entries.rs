//! The entries of a header, `\[KEY=value\]`, and the fields that are packed into some of them.
//!
//! A legacy character can end in the byte of `\`, so a value ends at the last `\]` before the next
//! entry, and not at the first. No character has the byte of a comma or a colon in it, so those
//! can be looked for before the text is decoded.

use memchr::memmem;

use super::syntax::ENTRY_START;
use crate::input::text::{Line, trim_ascii, trim_padding};

const ENTRY_END: &[u8] = b"\\]";

/// Free text such as an event may have commas in it. So it ends only at a comma that is followed by
/// the name of one of these fields.
const FIELDS_AFTER_TEXT: [&str; 22] = [
    "GNAMEF", "GPLCF", "GNAME", "GDATE", "GPLC", "GCMT", "WID", "WLV", "WNICK", "WNCD", "WAID",
    "WIMG", "WIMSG", "BID", "BLV", "BNICK", "BNCD", "BAID", "BIMG", "BIMSG", "GRLT", "ZIPSU",
];

/// The places where a header may state one value, in the order in which they are trusted.
#[derive(Clone, Copy)]
pub(super) struct FieldKeys {
    /// The key of a packed entry and the name of the field in it, such as `GAMEINFOMAIN` and
    /// `GRLT`.
    pub packed: (&'static str, &'static str),
    /// The letter in `GAMETAG`.
    pub tag: Option<u8>,
    /// The key of the entry that clients display, or `""` if there is none.
    pub display: &'static str,
}

pub(super) struct Entries<'a>(Vec<(&'a [u8], Line<'a>)>);

impl<'a> Entries<'a> {
    /// Finds the entries of a header. One starts with `\[` at the start of a line, or with `\[KEY=`
    /// directly after the end of another.
    pub fn parse(text: &'a [u8], first_line: u64) -> Self {
        let (mut starts, mut line_start, mut number) = (Vec::new(), 0, first_line);
        for at in memchr::memchr2_iter(b'\n', b'[', text) {
            if text[at] == b'\n' {
                (line_start, number) = (at + 1, number + 1);
            } else if let Some(before) = text[line_start..=at].strip_suffix(ENTRY_START) {
                let before = trim_padding(before);
                let key = text[at + 1..].iter().take_while(|it| it.is_ascii_alphanumeric()).count();
                let has_key = key > 0 && text.get(at + 1 + key) == Some(&b'=');
                if before.is_empty() || before.ends_with(ENTRY_END) && has_key {
                    starts.push((at + 1, number));
                }
                // The next bracket looks back only this far, which keeps the search linear.
                line_start = at;
            }
        }
        let ends =
            starts.iter().skip(1).map(|&(start, _)| start - ENTRY_START.len()).chain([text.len()]);
        let entries = starts.iter().zip(ends).filter_map(|(&(start, number), end)| {
            let entry = &text[start..end];
            let closed = entry.windows(ENTRY_END.len()).rposition(|pair| pair == ENTRY_END);
            let entry = &entry[..closed.or_else(|| memchr::memchr(b'\n', entry))?];
            let (key, value) = entry.split_at(memchr::memchr(b'=', entry)?);
            Some((trim_ascii(key), Line { number, bytes: trim_ascii(&value[1..]) }))
        });
        Self(entries.collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, key: &str) -> Option<Line<'a>> {
        self.0.iter().find(|(found, _)| found.eq_ignore_ascii_case(key.as_bytes())).map(|it| it.1)
    }

    /// A value that has no comma in it, such as a number, from the first place that is not empty.
    pub fn value(&self, keys: FieldKeys) -> Option<Line<'a>> {
        let candidates = [self.packed_value(keys), self.tag_value(keys), self.get(keys.display)];
        candidates.into_iter().flatten().find(|line| !line.bytes.is_empty())
    }

    /// The same, only from the packed field.
    pub fn packed_value(&self, keys: FieldKeys) -> Option<Line<'a>> {
        let line = self.packed_tail(keys)?;
        let end = memchr::memchr(b',', line.bytes).unwrap_or(line.bytes.len());
        Some(Line { bytes: trim_ascii(&line.bytes[..end]), ..line })
            .filter(|it| !it.bytes.is_empty())
    }

    /// A value that is free text, from the first place that is not empty. A place whose text is
    /// spoilt is used only if all the others are empty or spoilt too.
    pub fn text(&self, keys: FieldKeys) -> Option<Line<'a>> {
        let packed = self.packed_tail(keys).map(|line| {
            let is_end = |&at: &usize| {
                FIELDS_AFTER_TEXT
                    .iter()
                    .any(|name| strip_field_name(&line.bytes[at + 1..], name).is_some())
            };
            let end =
                memchr::memchr_iter(b',', line.bytes).find(is_end).unwrap_or(line.bytes.len());
            Line { bytes: trim_ascii(&line.bytes[..end]), ..line }
        });
        let candidates = [packed, self.tag_value(keys), self.get(keys.display)];
        candidates
            .into_iter()
            .flatten()
            .filter(|line| !line.bytes.is_empty())
            .min_by_key(has_replacement_char)
    }

    /// The text from a field's value to the end of its entry. For `GRLT` in `GRLT:3,ZIPSU:0`, that
    /// is `3,ZIPSU:0`.
    fn packed_tail(&self, FieldKeys { packed: (key, name), .. }: FieldKeys) -> Option<Line<'a>> {
        let line = self.get(key)?;
        let mut starts =
            [0].into_iter().chain(memchr::memchr_iter(b',', line.bytes).map(|at| at + 1));
        Some(Line {
            bytes: starts.find_map(|at| strip_field_name(&line.bytes[at..], name))?,
            ..line
        })
    }

    /// The value after a letter in `GAMETAG`. For `G` in `S0,G65,W3`, that is `65`.
    fn tag_value(&self, keys: FieldKeys) -> Option<Line<'a>> {
        let (letter, line) = (keys.tag?, self.get("GAMETAG")?);
        let mut items = line.bytes.split(|&byte| byte == b',').map(trim_ascii);
        let value = items.find_map(|item| item.strip_prefix(&[letter]))?;
        Some(Line { bytes: value.strip_prefix(b":").unwrap_or(value), ..line })
    }
}

fn strip_field_name<'a>(text: &'a [u8], name: &str) -> Option<&'a [u8]> {
    text.trim_ascii_start().strip_prefix(name.as_bytes())?.strip_prefix(b":")
}

/// Whether a text has U+FFFD in it, which some clients saved in place of characters that they lost.
pub(super) fn has_replacement_char(line: &Line<'_>) -> bool {
    memmem::find(line.bytes, "\u{fffd}".as_bytes()).is_some()
}
