//! A player's line: a name, then perhaps a rank.

use std::str::FromStr;

use super::text::{is_east_asian, is_space, normalize};
use super::tokens::{Token, tokenize};
use super::words::Word;
use crate::record::{Certainty, Grade, InvalidRank, Player, Rank};

pub fn parse_player(line: &str) -> Player {
    let (name, rank) = split_rank(line);
    Player { name: (!name.is_empty()).then(|| name.to_owned()), rank }
}

/// The name, and the rank that the line ends with, if any.
pub fn split_rank(line: &str) -> (&str, Option<Rank>) {
    match split_spaced_rank(line)
        .or_else(|| split_bracketed_rank(line))
        .or_else(|| split_unspaced_rank(line))
    {
        Some((name, rank)) => (name.trim_end_matches(is_space), Some(rank)),
        None => (line, None),
    }
}

/// The text before the brackets that it ends with, and the text inside them.
pub fn split_last_bracket(text: &str) -> Option<(&str, &str)> {
    text.strip_suffix([')', ']', '）', '］', '】'])?.rsplit_once(['(', '[', '（', '［', '【'])
}

/// The last word, or as many as three that are one space apart, as in `프로 9단` or `9 dan`.
fn split_spaced_rank(line: &str) -> Option<(&str, Rank)> {
    let (mut name, last_word) = line.rsplit_once(is_space).unwrap_or(("", line));
    let mut longest = parse_rank(last_word).map(|rank| (name, rank));
    for _ in 0..2 {
        let Some((shorter, word)) = name.rsplit_once(is_space).filter(|it| !it.1.is_empty()) else {
            break;
        };
        // An English "Pro" before a whole rank is as likely the end of a name.
        if longest.is_some() && word.is_ascii() && !word.ends_with(|c: char| c.is_ascii_digit()) {
            break;
        }
        name = shorter;
        longest = parse_rank(&line[name.len()..]).map(|rank| (name, rank)).or(longest);
    }
    longest
}

fn split_bracketed_rank(line: &str) -> Option<(&str, Rank)> {
    let (name, inside) = split_last_bracket(line)?;
    Some((name, parse_rank(inside)?))
}

/// Korean, Japanese and Chinese need no space before a rank. `heron3D` stays a name.
fn split_unspaced_rank(line: &str) -> Option<(&str, Rank)> {
    const MAX_RANK_CHARS: usize = 8;
    let ends =
        line.char_indices().rev().take(MAX_RANK_CHARS + 1).filter(|&(_, c)| is_east_asian(c));
    let splits = ends.map(|(at, c)| line.split_at(at + c.len_utf8()));
    splits.filter_map(|(name, rest)| Some((name, parse_rank(rest)?))).last()
}

/// A text that is a rank and nothing else.
pub fn parse_rank(text: &str) -> Option<Rank> {
    let normalized = normalize(text);
    let word = normalized.trim_end();
    const PROFESSIONAL: Token = Token::Word(Word::Rank(Grade::Professional));
    let (word, certainty) = match (word.strip_suffix('*'), word.strip_suffix('?')) {
        (Some(word), _) => (word, Some(Certainty::Established)),
        (_, Some(word)) => (word, Some(Certainty::Uncertain)),
        _ => (word, None),
    };
    let mut tokens = tokenize(word).map(|(token, _)| token).peekable();
    let prefix =
        tokens.next_if(|&token| token == PROFESSIONAL || token == Token::Word(Word::Amateur));
    let level = match tokens.next()? {
        // Korean numerals are not read here: 구단 and 이단 are words as well as ranks.
        Token::Number(amount) => u8::try_from(amount.to_integer()?).ok()?,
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
        parse_rank(text).ok_or_else(|| InvalidRank(text.into()))
    }
}
