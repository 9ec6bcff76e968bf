//! Cuts a rank or a result into numbers and known words.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::number::{Amount, arabic, leading_amount, spelled};
use super::spelling::fold;
use super::words::{KOREAN_NUMERALS, WORDS, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Word(Word),
    Amount(Amount),
    Punctuation,
    Unknown,
}

/// The tokens of a text that has been through [`fold`], each with its spelling.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = (Token, &str)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let start = rest.trim_start_matches(' ');
        let before = &text[..text.len() - start.len()];
        let (token, length) = leading_token(start, start.chars().next()?, before);
        rest = &start[length..];
        Some((token, &start[..length]))
    })
}

/// Whether a token is a known word that only the right encoding would show.
pub(super) fn is_native_word(&(token, spelling): &(Token, &str)) -> bool {
    matches!(token, Token::Word(_)) && !spelling.is_ascii()
}

/// Whether a text has such a word. Full-width brackets and digits are none.
pub fn has_native_word(text: &str) -> bool {
    tokens(&fold(text)).any(|token| is_native_word(&token))
}

fn leading_token(text: &str, first: char, before: &str) -> (Token, usize) {
    let is_before_digit = || text[1..].starts_with(|c: char| c.is_ascii_digit());
    let amount = match first {
        'a'..='z' | 'A'..='Z' => None,
        // After a number, this is "or more", and not the sign of a win.
        '+' if before.ends_with(|c: char| c.is_ascii_digit()) => return (Token::Unknown, 1),
        '.' if before.ends_with([' ', '+']) => arabic(text),
        // Korean numerals are common syllables, so only a unit after them makes them a number.
        '가'..='힣' => {
            spelled(text, KOREAN_NUMERALS).filter(|&(_, length)| starts_with_unit(&text[length..]))
        }
        _ => leading_amount(text),
    };
    match (amount, longest_word(text, first)) {
        (_, Some((word, length))) if amount.is_none_or(|(_, digits)| digits < length) => {
            return (Token::Word(word), length);
        }
        (Some((amount, length)), _) => return (Token::Amount(amount), length),
        _ => {}
    }
    let run = |belongs: fn(&u8) -> bool| text.bytes().take_while(belongs).count();
    match first {
        'a'..='z' | 'A'..='Z' => (Token::Unknown, run(u8::is_ascii_alphabetic)),
        '0'..='9' => (Token::Unknown, run(u8::is_ascii_digit)),
        // These may be a minus sign, a decimal point or "about", and so are no mere punctuation.
        '-' | '.' | '~' if is_before_digit() => (Token::Unknown, 1),
        ',' if is_before_digit() && before.ends_with(' ') => (Token::Unknown, 1),
        _ if "!.,:;-~()[]、。・…【】".contains(first) => {
            (Token::Punctuation, first.len_utf8())
        }
        _ => (Token::Unknown, first.len_utf8()),
    }
}

fn starts_with_unit(text: &str) -> bool {
    let word = text.chars().next().and_then(|first| longest_word(text, first));
    matches!(word, Some((Word::Points | Word::Moves, _)))
}

fn longest_word(text: &str, first: char) -> Option<(Word, usize)> {
    let spellings = match u8::try_from(first.to_ascii_lowercase()) {
        Ok(first @ ..0x80) => &ENGLISH[usize::from(first)],
        _ => OTHER_LANGUAGES.get(&first)?,
    };
    let text = text.as_bytes();
    // Only English sets its words apart, so only there must a match reach the end of one.
    let is_letter_at = |at: usize| {
        first.is_ascii_alphabetic() && text.get(at).is_some_and(u8::is_ascii_alphabetic)
    };
    let found = spellings
        .iter()
        .filter(|(spelling, _)| spelling.len() <= text.len() && !is_letter_at(spelling.len()))
        .find(|(spelling, _)| {
            spelling.bytes().zip(text).all(|(wanted, found)| wanted == found.to_ascii_lowercase())
        });
    found.map(|&(spelling, word)| (word, spelling.len()))
}

/// The words that start with one character, the longest first.
type Spellings = Vec<(&'static str, Word)>;

// Two indexes, so that a run of English records does not pay for the other languages.
static ENGLISH: LazyLock<[Spellings; 128]> = LazyLock::new(|| {
    let mut words = index(true);
    std::array::from_fn(|first| words.remove(&char::from(first as u8)).unwrap_or_default())
});
static OTHER_LANGUAGES: LazyLock<BTreeMap<char, Spellings>> = LazyLock::new(|| index(false));

fn index(is_ascii: bool) -> BTreeMap<char, Spellings> {
    let mut index = BTreeMap::<char, Spellings>::new();
    for &(word, row) in WORDS.iter().filter(|(_, row)| row.is_ascii() == is_ascii) {
        for spelling in row.split('|') {
            index
                .entry(spelling.chars().next().unwrap_or_default())
                .or_default()
                .push((spelling, word));
        }
    }
    index.values_mut().for_each(|spellings| spellings.sort_by_key(|(it, _)| Reverse(it.len())));
    index
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_in_the_table_reads_as_its_own_meaning() {
        for &(word, row) in WORDS {
            for spelling in row.split('|') {
                let folded = fold(spelling);
                assert_eq!(tokens(&folded).collect::<Vec<_>>(), [(Token::Word(word), spelling)]);
            }
        }
    }
}
