//! Cuts a rank or a result into numbers and known words.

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
    let text = text.as_bytes();
    let bucket = &BUCKETS[usize::from(text[first.len_utf8() - 1])];
    let mut longest = None;
    for &[row, start, length] in bucket.iter().take_while(|[.., length]| *length > 0) {
        let (word, spellings) = WORDS[usize::from(row)];
        let spelling = &spellings.as_bytes()[start.into()..][..length.into()];
        let is_match =
            spelling.len() <= text.len() && spelling.iter().zip(text).all(|(a, b)| a == b);
        let is_mid_word = || {
            first.is_ascii_lowercase()
                && text.get(spelling.len()).is_some_and(u8::is_ascii_lowercase)
        };
        if is_match && !is_mid_word() && longest.is_none_or(|(_, best)| best < spelling.len()) {
            longest = Some((word, spelling.len()));
        }
    }
    longest
}

/// The row, start and length of each word, by the last byte of its first character. It is built
/// by the compiler, so that no run pays for it. If a bucket overflows, make them all larger.
static BUCKETS: [[[u8; 3]; 20]; 256] = {
    let (mut buckets, mut used) = ([[[0; 3]; 20]; 256], [0; 256]);
    let mut row = 0;
    while row < WORDS.len() {
        let spellings = WORDS[row].1.as_bytes();
        assert!(row < 256 && spellings.len() < 256);
        let (mut start, mut end) = (0, 0);
        while end <= spellings.len() {
            if end == spellings.len() || spellings[end] == b'|' {
                let trailing_bytes = spellings[start].leading_ones().saturating_sub(1) as usize;
                let key = spellings[start + trailing_bytes] as usize;
                buckets[key][used[key]] = [row as u8, start as u8, (end - start) as u8];
                used[key] += 1;
                start = end + 1;
            }
            end += 1;
        }
        row += 1;
    }
    buckets
};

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
