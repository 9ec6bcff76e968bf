//! Cuts a rank or a result into numbers and known words.

use std::cmp::Reverse;
use std::sync::LazyLock;

use super::number::{Number, parse_arabic, parse_leading_number, parse_numerals};
use super::text::normalize;
use super::words::{KOREAN_NUMERALS, WORDS, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Word(Word),
    Number(Number),
    Punctuation,
    Unknown,
}

/// The tokens of a text that has been through [`normalize`], each with its spelling.
pub(super) fn tokenize(text: &str) -> impl Iterator<Item = (Token, &str)> {
    static DICTIONARY: LazyLock<Dictionary> = LazyLock::new(|| Dictionary::new(WORDS));
    tokenize_with(&DICTIONARY, text)
}

fn tokenize_with<'a>(
    dictionary: &Dictionary,
    text: &'a str,
) -> impl Iterator<Item = (Token, &'a str)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let start = rest.trim_start_matches(' ');
        let before = &text[..text.len() - start.len()];
        let (token, length) = leading_token(dictionary, start, start.chars().next()?, before);
        rest = &start[length..];
        Some((token, &start[..length]))
    })
}

/// Whether a token is a known word that only the right encoding would show.
pub(super) fn is_non_ascii_word(&(token, spelling): &(Token, &str)) -> bool {
    matches!(token, Token::Word(_)) && !spelling.is_ascii()
}

/// Whether a text has such a word. Full-width brackets and digits are none.
pub fn has_non_ascii_word(text: &str) -> bool {
    tokenize(&normalize(text)).any(|token| is_non_ascii_word(&token))
}

fn leading_token(dictionary: &Dictionary, text: &str, first: char, before: &str) -> (Token, usize) {
    let is_before_digit = || text[1..].starts_with(|c: char| c.is_ascii_digit());
    let amount = match first {
        'a'..='z' | 'A'..='Z' => None,
        // After a number, this is "or more", and not the sign of a win.
        '+' if before.ends_with(|c: char| c.is_ascii_digit()) => return (Token::Unknown, 1),
        '.' if before.ends_with([' ', '+']) => parse_arabic(text),
        // Korean numerals are common syllables, so only a unit after them makes them a number.
        '가'..='힣' => parse_numerals(text, KOREAN_NUMERALS)
            .filter(|&(_, length)| dictionary.starts_with_unit(&text[length..])),
        _ => parse_leading_number(text),
    };
    match (amount, dictionary.longest_word(text, first)) {
        (_, Some((word, length))) if amount.is_none_or(|(_, digits)| digits < length) => {
            return (Token::Word(word), length);
        }
        (Some((amount, length)), _) => return (Token::Number(amount), length),
        _ => {}
    }
    let run = |belongs: fn(char) -> bool| text.len() - text.trim_start_matches(belongs).len();
    match first {
        _ if has_case(first) => (Token::Unknown, run(has_case)),
        '0'..='9' => (Token::Unknown, run(|c| c.is_ascii_digit())),
        // These may be a minus sign, a decimal point or "about", and so are no mere punctuation.
        '-' | '.' | '~' if is_before_digit() => (Token::Unknown, 1),
        ',' if is_before_digit() && before.ends_with(' ') => (Token::Unknown, 1),
        _ if "!.,:;-~()[]、。・…【】".contains(first) => {
            (Token::Punctuation, first.len_utf8())
        }
        _ => (Token::Unknown, first.len_utf8()),
    }
}

/// Whether a letter is of a script with capitals, such as Latin. Such scripts put spaces between
/// words.
fn has_case(c: char) -> bool {
    c.is_lowercase() || c.is_uppercase()
}

/// The known words by the low byte of their first character, the longest first.
struct Dictionary([Vec<(&'static str, Word)>; 256]);

impl Dictionary {
    fn new(rows: &[(Word, &'static str)]) -> Self {
        let mut index = [const { Vec::new() }; 256];
        for &(word, row) in rows {
            for spelling in row.split('|') {
                let first = spelling.chars().next().unwrap_or_default();
                index[usize::from(first as u8)].push((spelling, word));
            }
        }
        index.iter_mut().for_each(|spellings| spellings.sort_by_key(|(it, _)| Reverse(it.len())));
        Self(index)
    }

    fn starts_with_unit(&self, text: &str) -> bool {
        let word = text.chars().next().and_then(|first| self.longest_word(text, first));
        matches!(word, Some((Word::Points | Word::Moves, _)))
    }

    /// The longest word that a normalized text starts with, and its length in bytes.
    /// `first` is the text's first character.
    fn longest_word(&self, text: &str, first: char) -> Option<(Word, usize)> {
        // In a script with spaces, a word must reach the end of the letters: `b` is not in `by`.
        let is_mid_word = |at: usize| has_case(first) && text[at..].starts_with(has_case);
        let is_spelled = |spelling: &str| {
            let mut pairs = spelling.bytes().zip(text.bytes());
            spelling.len() <= text.len()
                && pairs.all(|(wanted, found)| wanted == found.to_ascii_lowercase())
                && !is_mid_word(spelling.len())
        };
        let spellings = &self.0[usize::from(first.to_ascii_lowercase() as u8)];
        let found = spellings.iter().find(|(spelling, _)| is_spelled(spelling));
        found.map(|&(spelling, word)| (word, spelling.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::Color::{Black, White};

    #[test]
    fn every_word_in_the_table_reads_as_its_own_meaning() {
        for &(word, row) in WORDS {
            for spelling in row.split('|') {
                let normalized = normalize(spelling);
                assert_eq!(
                    tokenize(&normalized).collect::<Vec<_>>(),
                    [(Token::Word(word), spelling)]
                );
            }
        }
    }

    #[test]
    fn a_new_language_in_any_script_is_only_new_rows() {
        let (black, white) = (Word::Side(Black), Word::Side(White));
        let rows = [(Word::Wins, "thắng|победа"), (black, "đen|hitam"), (white, "trắng|белые")];
        let dictionary = Dictionary::new(&[WORDS, &rows].concat());
        for (text, words) in [
            ("Đen thắng", [Some(black), Some(Word::Wins)]),
            ("TRẮNG THẮNG", [Some(white), Some(Word::Wins)]),
            ("Белые победа", [Some(white), Some(Word::Wins)]),
            ("hitam wins", [Some(black), Some(Word::Wins)]),
            ("победами tốt", [None, None]),
        ] {
            let found = Vec::from_iter(
                tokenize_with(&dictionary, &normalize(text)).map(|(token, _)| token),
            );
            assert_eq!(found, words.map(|word| word.map_or(Token::Unknown, Token::Word)), "{text}");
        }
    }
}
