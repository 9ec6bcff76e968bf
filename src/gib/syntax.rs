//! Classifies the lines of a GIB file, and parses their numbers.

pub(super) const HEADER_START: &[u8] = b"\\HS";
/// The prefix of a stone's line, which nearly every line is.
pub const STONE_PREFIX: &[u8] = b"STO 0 ";
pub(super) const ENTRY_START: &[u8] = b"\\[";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum GibLine<'a> {
    HeaderStart,
    /// The start of `\[KEY=value\]`, which may span several lines.
    Entry,
    HeaderEnd,
    BodyStart,
    /// A command, with its serial number and any arguments. In `STO 0 2 1 15 3`, they are
    /// `2 1 15 3`.
    Command(Command, &'a [u8]),
    BodyEnd,
    CommentaryStart,
    CommentaryEnd,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    Init,
    Stone,
    Pass,
    Undo,
    /// Resigning, or marking dead stones. The header has the result.
    Scoring,
    ResetSerial,
    Review,
    Unknown,
}

impl Command {
    fn from_keyword(word: [u8; 3]) -> Self {
        match &word.map(|byte| byte.to_ascii_uppercase()) {
            b"INI" => Self::Init,
            b"STO" => Self::Stone,
            b"SKI" => Self::Pass,
            b"WIT" => Self::Undo,
            b"SUR" | b"REM" | b"DSC" => Self::Scoring,
            b"IDX" => Self::ResetSerial,
            b"BAC" | b"FOR" | b"BEG" | b"END" | b"CST" | b"CSP" | b"CRE" => Self::Review,
            _ => Self::Unknown,
        }
    }
}

impl<'a> GibLine<'a> {
    /// Classifies a line, which must already be trimmed.
    pub fn classify(text: &'a [u8]) -> Self {
        if let Some(rest) = text.strip_prefix(STONE_PREFIX) {
            return Self::Command(Command::Stone, rest);
        }
        match *text {
            [b'\\', b'[', ..] => Self::Entry,
            [b'\\', part, edge] => match &[part, edge].map(|byte| byte.to_ascii_uppercase()) {
                b"HS" => Self::HeaderStart,
                b"HE" => Self::HeaderEnd,
                b"GS" => Self::BodyStart,
                b"GE" => Self::BodyEnd,
                b"RS" => Self::CommentaryStart,
                b"RE" => Self::CommentaryEnd,
                _ => Self::Other,
            },
            [a, b, c, separator, ref rest @ ..]
                if is_separator(separator) && [a, b, c].iter().all(u8::is_ascii_alphabetic) =>
            {
                match rest.iter().position(|&byte| !is_separator(byte)).map(|at| &rest[at..]) {
                    Some([b'0', rest @ ..])
                        if rest.first().is_none_or(|&byte| is_separator(byte)) =>
                    {
                        Self::Command(Command::from_keyword([a, b, c]), rest)
                    }
                    _ => Self::Other,
                }
            }
            _ => Self::Other,
        }
    }
}

/// Returns `true` if a trimmed line can only be GIB.
pub fn is_gib_signature(text: &[u8]) -> bool {
    text.eq_ignore_ascii_case(HEADER_START)
        || text.starts_with(b"\\[GAME")
        || text.starts_with(STONE_PREFIX)
}

/// Consumes leading separators and then digits, and returns their value, saturating at `u32::MAX`.
/// Returns `None` if there are no digits, or if anything but a separator follows them.
pub(super) fn consume_number(text: &mut &[u8]) -> Option<u32> {
    while let [first, rest @ ..] = text
        && is_separator(*first)
    {
        *text = rest;
    }
    let mut number = None;
    while let [digit @ b'0'..=b'9', rest @ ..] = text {
        number = Some(
            number.unwrap_or(0_u32).saturating_mul(10).saturating_add(u32::from(digit - b'0')),
        );
        *text = rest;
    }
    if text.first().is_none_or(|&byte| is_separator(byte)) { number } else { None }
}

pub(super) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| is_separator(byte)).filter(|word| !word.is_empty())
}

/// Parses text that consists of one unsigned integer.
pub(super) fn parse_u32(mut text: &[u8]) -> Option<u32> {
    consume_number(&mut text).filter(|&number| number < u32::MAX && words(text).next().is_none())
}

/// Returns `true` for ASCII whitespace, a control byte, or either byte of a UTF-8 no-break space.
fn is_separator(byte: u8) -> bool {
    matches!(byte, 0..=b' ' | 0xc2 | 0xa0)
}
