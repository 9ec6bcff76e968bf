//! Tells real UTF-8 from short legacy text that is valid UTF-8 by chance.
//!
//! About one Chinese or Korean character in six is also a two-byte UTF-8 character, so GBK `毛毛`
//! reads as `ëë`, and `时越` as `ʱԽ`. Such text seldom makes ordinary words.

use super::latin::{is_latin, is_ordinary_latin, is_possible_latin};
use crate::language::spelling::is_east_asian;

/// How likely it is that a text is UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likelihood {
    Unlikely,
    /// An odd word that someone could choose, such as `αGo`.
    Possible,
    /// Odd words, but with characters of three bytes, which are rarely valid by chance.
    Probable,
    Ordinary,
    /// Ordinary words with characters of three bytes, or too much text for chance.
    Certain,
}

/// So many characters beyond ASCII, or so many of three bytes, are never all valid by chance.
const CHARACTERS_BEYOND_CHANCE: usize = 12;
const LONG_CHARACTERS_BEYOND_CHANCE: usize = 5;

/// Weighs the lines of a record that are not ASCII.
pub(super) fn weigh_utf8<'a>(lines: impl Iterator<Item = &'a [u8]> + Clone) -> Likelihood {
    let (mut characters, mut long_characters, mut invalid_runs) = (0, 0, 0);
    for chunk in lines.clone().flat_map(<[u8]>::utf8_chunks) {
        let starts = chunk.valid().bytes().filter(|&byte| byte >= 0xc0);
        characters += starts.clone().count();
        long_characters += starts.filter(|&byte| byte >= 0xe0).count();
        invalid_runs += usize::from(!chunk.invalid().is_empty());
    }
    if invalid_runs > 0 {
        // A name that is cut within a character is invalid, but no less UTF-8.
        return if long_characters > invalid_runs {
            Likelihood::Probable
        } else {
            Likelihood::Unlikely
        };
    }
    if characters >= CHARACTERS_BEYOND_CHANCE || long_characters >= LONG_CHARACTERS_BEYOND_CHANCE {
        return Likelihood::Certain;
    }
    let least =
        lines.flat_map(str::from_utf8).map(weigh_line).min().unwrap_or(Likelihood::Ordinary);
    match (least, long_characters) {
        (_, 0) => least,
        (Likelihood::Ordinary, _) => Likelihood::Certain,
        _ => Likelihood::Probable,
    }
}

fn weigh_line(line: &str) -> Likelihood {
    let words = line
        .split_inclusive(parts_words)
        .map(|it| (it.trim_end_matches(parts_words), it.ends_with('.')));
    let words = words.filter(|(word, _)| !word.is_ascii());
    let has_long_word = words.clone().any(|(word, _)| word.chars().nth(3).is_some());
    let is_sentence = line.split_whitespace().nth(2).is_some();
    let weigh = |(word, has_dot): (&str, bool)| {
        let is_initial =
            has_dot && word.chars().count() == 1 && word.starts_with(char::is_uppercase);
        weigh_word(word, Setting { is_initial, has_long_word, is_sentence })
    };
    let most = if line.split(' ').any(could_be_two_characters) {
        Likelihood::Possible
    } else {
        Likelihood::Ordinary
    };
    words.map(weigh).fold(most, Ord::min)
}

/// Two legacy characters may read as one of three bytes and an ASCII letter, or as a rare one of
/// four.
fn could_be_two_characters(word: &str) -> bool {
    let native = word.trim_start_matches(|c: char| c.is_ascii());
    match native.as_bytes() {
        // A Vietnamese letter within a word, as in Việt.
        [0xe1, 0xb8..=0xbb, ..] if native.len() < word.len() => false,
        [0xe0..=0xef, _, _, b'@'..=b'~'] => true,
        // An emoji is not rare.
        [0xf0, second, _, _] => *second != 0x9f,
        _ => false,
    }
}

/// What stands around a word, and may vouch for it.
#[derive(Clone, Copy)]
struct Setting {
    is_initial: bool,
    has_long_word: bool,
    is_sentence: bool,
}

fn parts_words(c: char) -> bool {
    let is_common_sign = matches!(u32::from(c),
        0x2010..0x2060 | 0x20a0..0x20c0 | 0x2100..0x2270 | 0x2460..0x27c0 | 0x2b00..0x2b60
        | 0x3000..0x3040 | 0xfe00..0xff66 | 0xffe0..=0xfffd | 0x1f000..0x20000);
    c.is_whitespace() && c != '\u{85}'
        || c.is_ascii() && !c.is_ascii_alphanumeric()
        || is_common_sign
        || c == '\u{200d}'
}

fn weigh_word(word: &str, setting: Setting) -> Likelihood {
    let Setting { is_initial, has_long_word, is_sentence } = setting;
    let native = || word.chars().filter(|c| !c.is_ascii() && !is_accent(*c));
    let is_ordinary = |is: bool| if is { Likelihood::Ordinary } else { Likelihood::Unlikely };
    let has_ascii_letter = word.contains(|c: char| c.is_ascii_alphabetic());
    match native().next() {
        _ if word.starts_with(is_accent) => Likelihood::Unlikely,
        _ if !has_ascii_letter && !has_long_word && could_be_thai(word) => Likelihood::Possible,
        // These scripts share words with ASCII letters, with each other and with a few signs.
        Some(_) if native().any(is_east_asian) => {
            is_ordinary(native().all(|c| is_east_asian(c) || "·°×".contains(c)))
        }
        Some('\u{e00}'..'\u{e80}') => {
            is_ordinary(native().all(|c| matches!(c, '\u{e00}'..'\u{e80}')))
        }
        // Letters with their accents apart, as a Mac writes them. Few letters take one at the end.
        None => is_ordinary(
            !word.ends_with(is_accent)
                || word
                    .trim_end_matches(is_accent)
                    .ends_with(['a', 'e', 'i', 'o', 'u', 'y', 'c', 's', 'z']),
        ),
        _ if native().all(is_latin) => match is_initial || is_ordinary_latin(word, is_sentence) {
            false if is_possible_latin(word) => Likelihood::Possible,
            verdict => is_ordinary(verdict),
        },
        _ if native().all(|c| is_latin(c) || SIGNS.contains(c)) => weigh_signs(word, is_sentence),
        Some(first) => match alphabet(first) {
            Some(own) if native().any(|c| alphabet(c) != Some(own)) => Likelihood::Unlikely,
            Some(Alphabet::Greek) if has_ascii_letter && native().count() == 1 => {
                Likelihood::Possible
            }
            Some(_) if !has_ascii_letter => {
                let is_capitalized = first.is_uppercase() && word.ends_with(char::is_lowercase);
                let is_long_enough =
                    has_long_word || is_initial || is_capitalized || native().count() > 2;
                is_ordinary(is_long_enough && has_usual_case(word) && first != '\u{2bc}')
            }
            _ => Likelihood::Unlikely,
        },
    }
}

/// In windows-874, a leading vowel and two consonants are one character of three bytes.
fn could_be_thai(word: &str) -> bool {
    let is_syllable = |c: char| {
        matches!(c.encode_utf8(&mut [0; 4]).as_bytes(), [0xe0..=0xe4, 0xa1..=0xbf, 0xa1..=0xbf])
    };
    word.chars().filter(|c| !c.is_ascii()).count() <= 2
        && word.chars().all(|c| c.is_ascii() || is_syllable(c))
}

/// The signs of Latin-1 that people put into names and titles.
const SIGNS: &str = "¡£¥§©ª«®°±²³µ·º»¼½¾¿×";

/// A few signs are ordinary after a digit or in a sentence, as in `9×9` and `wins by 3½`.
fn weigh_signs(word: &str, is_in_a_sentence: bool) -> Likelihood {
    let mut pairs = [' '].into_iter().chain(word.chars()).zip(word.chars());
    let is_usual = |(before, c): (char, char)| {
        c.is_ascii()
            || before.is_ascii_digit() && "°º×".contains(c)
            || is_in_a_sentence && "ª«»¼½¾".contains(c)
    };
    if pairs.all(is_usual) {
        Likelihood::Ordinary
    } else if word.contains(|c: char| c.is_ascii_alphanumeric()) {
        Likelihood::Possible
    } else {
        Likelihood::Unlikely
    }
}

/// All capitals, or none straight after the first letter, as in `ИванПетров`.
fn has_usual_case(word: &str) -> bool {
    let letters = || word.chars().filter(|c| c.is_alphabetic());
    let is_capital_at = |index| letters().nth(index).is_some_and(char::is_uppercase);
    letters().all(char::is_uppercase)
        || !is_capital_at(1) && !letters().next_back().is_some_and(char::is_uppercase)
}

fn is_accent(c: char) -> bool {
    matches!(c, '\u{300}'..='\u{30c}' | '\u{31b}' | '\u{323}' | '\u{326}'..='\u{328}')
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Alphabet {
    Greek,
    Cyrillic,
    Armenian,
    Hebrew,
    Arabic,
    /// One of the blocks from Devanagari to Georgian, by its start.
    Other(u32),
}

/// Only the letters in use today.
fn alphabet(c: char) -> Option<Alphabet> {
    Some(match u32::from(c) {
        0x386..0x3cf => Alphabet::Greek,
        0x400..0x460 | 0x490..0x494 | 0x49a..0x49c | 0x4a2..0x4a4 | 0x4ae..0x4b2 => {
            Alphabet::Cyrillic
        }
        // The Ukrainian apostrophe, and letters of Kazakh and Tatar.
        0x2bc | 0x4ba..0x4bc | 0x4d8..0x4da | 0x4e8..0x4ea => Alphabet::Cyrillic,
        0x531..0x588 => Alphabet::Armenian,
        0x5d0..0x5eb => Alphabet::Hebrew,
        0x621..0x653 | 0x67e | 0x686 | 0x698 | 0x6a9 | 0x6af | 0x6cc => Alphabet::Arabic,
        code @ 0x900..0x1100 => Alphabet::Other(code & !0x7f),
        _ => return None,
    })
}
