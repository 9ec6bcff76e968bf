//! A player's line: a name, then perhaps a rank.

use std::str::FromStr;

use super::spelling::{fold, is_east_asian, is_space};
use super::tokens::{Token, tokens};
use super::words::Word;
use crate::record::{Certainty, Grade, InvalidRank, Player, Rank};

pub fn read_player(line: &str) -> Player {
    let (name, rank) = split_rank(line);
    Player { name: (!name.is_empty()).then(|| name.to_owned()), rank }
}

/// The name, and the rank that the line ends with, if any.
pub fn split_rank(line: &str) -> (&str, Option<Rank>) {
    match last_words(line).or_else(|| bracketed(line)).or_else(|| touching(line)) {
        Some((name, rank)) => (name.trim_end_matches(is_space), Some(rank)),
        None => (line, None),
    }
}

/// The text before the brackets that it ends with, and the text inside them.
pub fn split_last_bracket(text: &str) -> Option<(&str, &str)> {
    text.strip_suffix([')', ']', '）', '］', '】'])?.rsplit_once(['(', '[', '（', '［', '【'])
}

/// The last word, or as many as three that are one space apart, as in `프로 9단` or `9 dan`.
fn last_words(line: &str) -> Option<(&str, Rank)> {
    let (mut name, last_word) = line.rsplit_once(is_space).unwrap_or(("", line));
    let mut longest = read_rank(last_word).map(|rank| (name, rank));
    for _ in 0..2 {
        let Some((shorter, word)) = name.rsplit_once(is_space).filter(|it| !it.1.is_empty()) else {
            break;
        };
        // An English "Pro" before a whole rank is as likely the end of a name.
        if longest.is_some() && word.is_ascii() && !word.ends_with(|c: char| c.is_ascii_digit()) {
            break;
        }
        name = shorter;
        longest = read_rank(&line[name.len()..]).map(|rank| (name, rank)).or(longest);
    }
    longest
}

fn bracketed(line: &str) -> Option<(&str, Rank)> {
    let (name, inside) = split_last_bracket(line)?;
    Some((name, read_rank(inside)?))
}

/// Korean, Japanese and Chinese need no space before a rank. `heron3D` stays a name.
fn touching(line: &str) -> Option<(&str, Rank)> {
    const LONGEST_RANK: usize = 8;
    let ends = line.char_indices().rev().take(LONGEST_RANK + 1).filter(|&(_, c)| is_east_asian(c));
    let splits = ends.map(|(at, c)| line.split_at(at + c.len_utf8()));
    splits.filter_map(|(name, rest)| Some((name, read_rank(rest)?))).last()
}

/// A text that is a rank and nothing else.
pub fn read_rank(text: &str) -> Option<Rank> {
    let folded = fold(text);
    let word = folded.trim_end();
    const PROFESSIONAL: Token = Token::Word(Word::Rank(Grade::Professional));
    let (word, certainty) = match (word.strip_suffix('*'), word.strip_suffix('?')) {
        (Some(word), _) => (word, Some(Certainty::Established)),
        (_, Some(word)) => (word, Some(Certainty::Uncertain)),
        _ => (word, None),
    };
    let mut tokens = tokens(word).map(|(token, _)| token).peekable();
    let prefix =
        tokens.next_if(|&token| token == PROFESSIONAL || token == Token::Word(Word::Amateur));
    let level = match tokens.next()? {
        // Korean numerals are not read here: 구단 and 이단 are words as well as ranks.
        Token::Amount(amount) => u8::try_from(amount.whole()?).ok()?,
        Token::Word(Word::First) => 1,
        _ => return None,
    };
    let Token::Word(Word::Rank(grade)) = tokens.next()? else { return None };
    let is_professional =
        tokens.next_if_eq(&PROFESSIONAL).is_some() || prefix == Some(PROFESSIONAL);
    let grade = match (grade, level) {
        (Grade::Kyu, 1..=40) if !is_professional => grade,
        (Grade::Dan, 1..=10) if is_professional => Grade::Professional,
        (Grade::Dan | Grade::Professional, 1..=10) => grade,
        _ => return None,
    };
    tokens.next().is_none().then_some(Rank { level, grade, certainty })
}

impl FromStr for Rank {
    type Err = InvalidRank;

    fn from_str(text: &str) -> Result<Self, InvalidRank> {
        read_rank(text).ok_or_else(|| InvalidRank(text.into()))
    }
}
