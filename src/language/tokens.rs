//! Tokenizes a rank or a result into numbers and known words.

use std::cmp::Reverse;
use std::sync::LazyLock;

use super::number::{Number, parse_arabic, parse_leading_number, parse_numerals};
use super::text::normalize;
use super::words::{KOREAN_NUMERALS, WORDS, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    Word(Word),
    Number(Number),
    Punctuation,
    Unknown,
}

/// A number, a word or a punctuation mark, and the text that it was read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
}

impl Token<'_> {
    pub fn word(&self) -> Option<Word> {
        match self.kind {
            TokenKind::Word(word) => Some(word),
            _ => None,
        }
    }

    /// Returns `true` for a known non-ASCII word, which appears only in the correct encoding.
    pub fn is_non_ascii_word(&self) -> bool {
        self.word().is_some() && !self.text.is_ascii()
    }
}

/// Tokenizes text that has been through [`normalize`].
pub(super) fn tokenize(text: &str) -> impl Iterator<Item = Token<'_>> {
    static DICTIONARY: LazyLock<Dictionary> = LazyLock::new(|| Dictionary::new(WORDS));
    tokenize_with(&DICTIONARY, text)
}

fn tokenize_with<'a>(dictionary: &Dictionary, text: &'a str) -> impl Iterator<Item = Token<'a>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let start = rest.trim_start_matches(' ');
        let before = &text[..text.len() - start.len()];
        let (kind, length) = leading_token(dictionary, start, start.chars().next()?, before);
        rest = &start[length..];
        Some(Token { kind, text: &start[..length] })
    })
}

/// Returns `true` if `text` contains a known non-ASCII word. Full-width brackets and digits do not
/// count.
pub fn has_non_ascii_word(text: &str) -> bool {
    tokenize(&normalize(text)).any(|token| token.is_non_ascii_word())
}

/// Returns the kind of the token at the start of `text`, and its length in bytes. `first` is the
/// first character of `text`, and `before` is the text that precedes it.
fn leading_token(
    dictionary: &Dictionary,
    text: &str,
    first: char,
    before: &str,
) -> (TokenKind, usize) {
    let number = match first {
        'a'..='z' | 'A'..='Z' => None,
        // After a number, `+` means "or more" and not a win.
        '+' if before.ends_with(|c: char| c.is_ascii_digit()) => return (TokenKind::Unknown, 1),
        '.' if before.ends_with([' ', '+']) => parse_arabic(text),
        // Korean numerals are common syllables, so only a unit after them makes them a number.
        '가'..='힣' => parse_numerals(text, KOREAN_NUMERALS)
            .filter(|&(_, length)| dictionary.starts_with_unit(&text[length..])),
        _ => parse_leading_number(text),
    };
    // The longer match wins, and a number wins a tie.
    if let Some((word, length)) = dictionary.longest_word(text, first)
        && number.is_none_or(|(_, number_length)| number_length < length)
    {
        return (TokenKind::Word(word), length);
    }
    if let Some((number, length)) = number {
        return (TokenKind::Number(number), length);
    }
    leading_unrecognized_token(text, first, before)
}

/// Returns the punctuation or unknown token at the start of `text`, and its length in bytes.
fn leading_unrecognized_token(text: &str, first: char, before: &str) -> (TokenKind, usize) {
    let is_before_digit = || text[1..].starts_with(|c: char| c.is_ascii_digit());
    let run = |belongs: fn(char) -> bool| text.len() - text.trim_start_matches(belongs).len();
    match first {
        letter if has_case(letter) => (TokenKind::Unknown, run(has_case)),
        '0'..='9' => (TokenKind::Unknown, run(|c| c.is_ascii_digit())),
        // Before a digit, these may be a minus sign, a decimal point or "about", so they cannot be
        // skipped as punctuation.
        '-' | '.' | '~' if is_before_digit() => (TokenKind::Unknown, 1),
        ',' if is_before_digit() && before.ends_with(' ') => (TokenKind::Unknown, 1),
        '!' | '.' | ',' | ':' | ';' | '-' | '~' | '(' | ')' | '[' | ']' | '、' | '。' | '・'
        | '…' | '【' | '】' => (TokenKind::Punctuation, first.len_utf8()),
        _ => (TokenKind::Unknown, first.len_utf8()),
    }
}

/// Returns `true` if `c` is a letter of a script with case, such as Latin. Those scripts separate
/// words with spaces.
fn has_case(c: char) -> bool {
    c.is_lowercase() || c.is_uppercase()
}

/// The known words, bucketed by the low byte of their first character and sorted longest first.
struct Dictionary {
    buckets: [Vec<(&'static str, Word)>; 256],
}

impl Dictionary {
    fn new(rows: &[(Word, &'static str)]) -> Self {
        let mut buckets = [const { Vec::new() }; 256];
        for &(word, row) in rows {
            for spelling in row.split('|') {
                let first = spelling.chars().next().unwrap_or_default();
                buckets[usize::from(first as u8)].push((spelling, word));
            }
        }
        for bucket in &mut buckets {
            bucket.sort_by_key(|(spelling, _)| Reverse(spelling.len()));
        }
        Self { buckets }
    }

    fn starts_with_unit(&self, text: &str) -> bool {
        let word = text.chars().next().and_then(|first| self.longest_word(text, first));
        matches!(word, Some((Word::Points | Word::Moves, _)))
    }

    /// Returns the longest known word at the start of normalized `text`, and its length in bytes.
    /// `first` is the first character of `text`.
    fn longest_word(&self, text: &str, first: char) -> Option<(Word, usize)> {
        // In a script with spaces, a match must end at a word boundary: `b` does not match `by`.
        let is_mid_word = |at: usize| has_case(first) && text[at..].starts_with(has_case);
        let is_spelled = |spelling: &str| {
            let mut pairs = spelling.bytes().zip(text.bytes());
            spelling.len() <= text.len()
                && pairs.all(|(wanted, found)| wanted == found.to_ascii_lowercase())
                && !is_mid_word(spelling.len())
        };
        let spellings = &self.buckets[usize::from(first.to_ascii_lowercase() as u8)];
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
                    [Token { kind: TokenKind::Word(word), text: spelling }]
                );
            }
        }
    }

    #[test]
    fn a_new_language_in_any_script_is_only_new_rows() {
        let black = Word::Side(Black);
        let white = Word::Side(White);
        let rows = [(Word::Wins, "thắng|победа"), (black, "đen|hitam"), (white, "trắng|белые")];
        let dictionary = Dictionary::new(&[WORDS, &rows].concat());
        for (text, words) in [
            ("Đen thắng", [Some(black), Some(Word::Wins)]),
            ("TRẮNG THẮNG", [Some(white), Some(Word::Wins)]),
            ("Белые победа", [Some(white), Some(Word::Wins)]),
            ("hitam wins", [Some(black), Some(Word::Wins)]),
            ("победами tốt", [None, None]),
        ] {
            let found: Vec<_> =
                tokenize_with(&dictionary, &normalize(text)).map(|token| token.kind).collect();
            assert_eq!(
                found,
                words.map(|word| word.map_or(TokenKind::Unknown, TokenKind::Word)),
                "{text}"
            );
        }
    }
}
