//! Cuts a rank or a result into numbers and known words.

use std::cmp::Reverse;
use std::sync::LazyLock;

use super::number::{Amount, leading_amount};
use super::words::{WORDS, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Word(Word),
    Amount(Amount),
    Punctuation,
    Unknown,
}

/// The tokens of a text that has been through [`super::text::fold`], each with its spelling.
pub(super) fn tokens(mut text: &str) -> impl Iterator<Item = (Token, &str)> {
    std::iter::from_fn(move || {
        text = text.trim_start_matches(' ');
        let (token, length) = leading_token(text, text.chars().next()?);
        let (spelling, rest) = text.split_at(length);
        text = rest;
        Some((token, spelling))
    })
}

/// Whether a token is a known word that only the right encoding would show.
pub(super) fn is_native_word(&(token, spelling): &(Token, &str)) -> bool {
    matches!(token, Token::Word(_)) && !spelling.is_ascii()
}

fn leading_token(text: &str, first: char) -> (Token, usize) {
    if let Some((amount, length)) = leading_amount(text) {
        return (Token::Amount(amount), length);
    }
    if let Some((word, length)) = longest_word(text, first) {
        return (Token::Word(word), length);
    }
    let run = |belongs: fn(&u8) -> bool| text.bytes().take_while(belongs).count();
    match first {
        'a'..='z' => (Token::Unknown, run(u8::is_ascii_lowercase)),
        '0'..='9' => (Token::Unknown, run(u8::is_ascii_digit)),
        // A minus sign is no mere dash.
        '-' if text[1..].starts_with(|c: char| c.is_ascii_digit()) => (Token::Unknown, 1),
        _ if "!.,:;-~()[]、。・…【】".contains(first) => {
            (Token::Punctuation, first.len_utf8())
        }
        _ => (Token::Unknown, first.len_utf8()),
    }
}

fn longest_word(text: &str, first: char) -> Option<(Word, usize)> {
    static BY_FIRST_LETTER: LazyLock<Vec<(char, &str, Word)>> = LazyLock::new(|| {
        let spellings = WORDS.iter().flat_map(|&(word, row)| {
            row.split('|').filter_map(move |text| Some((text.chars().next()?, text, word)))
        });
        let mut index: Vec<_> = spellings.collect();
        index.sort_unstable_by_key(|&(first, spelling, _)| (first, Reverse(spelling.len())));
        index
    });
    let is_letter = |c: char| c.is_ascii_lowercase();
    let start = BY_FIRST_LETTER.partition_point(|entry| entry.0 < first);
    let mut entries = BY_FIRST_LETTER[start..].iter().take_while(|entry| entry.0 == first);
    entries.find_map(|&(_, spelling, word)| {
        let rest = text.strip_prefix(spelling)?;
        let is_mid_word = is_letter(first) && rest.starts_with(is_letter);
        (!is_mid_word).then_some((word, spelling.len()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_in_the_table_reads_as_its_own_meaning() {
        for &(word, row) in WORDS {
            for spelling in row.split('|') {
                let folded = crate::ngf::text::fold(spelling);
                assert_eq!(tokens(&folded).collect::<Vec<_>>(), [(Token::Word(word), spelling)]);
            }
        }
    }
}
