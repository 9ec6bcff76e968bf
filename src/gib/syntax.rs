//! The kinds of line in a GIB file.

pub(super) const HEADER_START: &[u8] = b"\\HS";
/// How nearly every line starts.
pub const STONE_PREFIX: &[u8] = b"STO 0 ";
pub(super) const ENTRY_START: &[u8] = b"\\[";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum GibLine<'a> {
    HeaderStart,
    /// The start of `\[KEY=value\]`, which may go on over several lines.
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
        match &word.map(|it| it.to_ascii_uppercase()) {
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
    /// The kind of a line, which must have no padding.
    pub fn classify(text: &'a [u8]) -> Self {
        match *text {
            _ if text.starts_with(STONE_PREFIX) => {
                Self::Command(Command::Stone, &text[STONE_PREFIX.len()..])
            }
            [b'\\', b'[', ..] => Self::Entry,
            [b'\\', part, edge] => match &[part, edge].map(|it| it.to_ascii_uppercase()) {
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

/// Whether a line without padding is one that no other format has.
pub fn is_gib_signature(text: &[u8]) -> bool {
    text.eq_ignore_ascii_case(HEADER_START)
        || text.starts_with(b"\\[GAME")
        || text.starts_with(STONE_PREFIX)
}

/// Takes any spaces and then any digits off the start of a text. Gives their number, unless there
/// are no digits, or something other than a space follows them.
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
    number.filter(|_| text.first().is_none_or(|&byte| is_separator(byte)))
}

pub(super) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| is_separator(byte)).filter(|word| !word.is_empty())
}

/// The number, if the text is one whole number with no sign.
pub(super) fn parse_u32(mut text: &[u8]) -> Option<u32> {
    consume_number(&mut text).filter(|&number| number < u32::MAX && words(text).next().is_none())
}

/// Whether a byte is white space, or is one of the two bytes of a no-break space in UTF-8.
fn is_separator(byte: u8) -> bool {
    matches!(byte, 0..=b' ' | 0xc2 | 0xa0)
}
