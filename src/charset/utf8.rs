//! Tells real UTF-8 from short legacy text that is valid UTF-8 by chance.

use crate::language::spelling::is_space;

/// Such text mixes scripts within a word: GBK `时越` would be `ʱԽ`.
pub(super) fn keeps_to_one_script_a_word(text: &str) -> bool {
    text.split(|c: char| is_space(c) || c.is_ascii_punctuation()).all(|word| {
        let has_ascii_letter = || word.contains(|c: char| c.is_ascii_alphabetic());
        let mut scripts = word.chars().filter_map(Script::of);
        let first = scripts.next();
        let is_sound = match first {
            Some(Script::Rare) => false,
            Some(Script::Alphabet(_)) => !has_ascii_letter(),
            _ => !word.starts_with(is_accent),
        };
        is_sound && scripts.all(|script| Some(script) == first)
    })
}

fn is_accent(c: char) -> bool {
    matches!(c, '\u{300}'..'\u{370}')
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Script {
    Latin,
    /// Han, kana and Hangul, which share words with each other and with ASCII letters.
    EastAsian,
    Thai,
    /// Another alphabet, known by the start of its block.
    Alphabet(u32),
    /// Characters that no name is made of.
    Rare,
}

impl Script {
    /// `None` for what any script uses.
    fn of(c: char) -> Option<Self> {
        Some(match u32::from(c) {
            _ if c.is_ascii() || is_accent(c) || "°·×\u{fffd}".contains(c) => return None,
            // Signs, full-width forms and emoji.
            0x2000..0x2c00 | 0x3000..0x3040 | 0xfe00..0xff61 | 0x1f000..0x20000 => return None,
            // With the letters of Vietnamese, pinyin and Romanian.
            0xa0..0x180 | 0x1a0..0x1b1 | 0x1cd..0x1dd | 0x218..0x21c | 0x1e00..0x1f00 => {
                Self::Latin
            }
            0x1100..0x1200 | 0x2e80..0xa000 | 0xac00..0xd7b0 => Self::EastAsian,
            0xf900..0xfb00 | 0xff61..0xffe0 | 0x20000..0x32000 => Self::EastAsian,
            0xe00..0xe80 => Self::Thai,
            // Greek, Cyrillic, Armenian, Hebrew, Arabic, then the blocks from Devanagari to Georgian.
            0x370..0x400 => Self::Alphabet(0x370),
            0x400..0x460 | 0x490..0x492 => Self::Alphabet(0x400),
            0x530..0x590 => Self::Alphabet(0x530),
            0x5d0..0x5eb => Self::Alphabet(0x5d0),
            0x600..0x700 => Self::Alphabet(0x600),
            code @ 0x900..0x1100 => Self::Alphabet(code & !0x7f),
            _ => Self::Rare,
        })
    }
}
