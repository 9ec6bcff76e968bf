//! Parses a player's line: a name, optionally followed by a rank.

use std::str::FromStr;

use super::text::{is_east_asian, is_space, normalize};
use super::tokens::{TokenKind, tokenize};
use super::words::Word;
use crate::record::{Certainty, Grade, InvalidRank, Player, Rank};

pub fn parse_player(line: &str) -> Player {
    let (name, rank) = split_rank(line);
    Player { name: (!name.is_empty()).then(|| name.to_owned()), rank }
}

/// Splits a line into the name and the trailing rank, if any.
pub fn split_rank(line: &str) -> (&str, Option<Rank>) {
    match split_spaced_rank(line)
        .or_else(|| split_bracketed_rank(line))
        .or_else(|| split_unspaced_rank(line))
    {
        Some((name, rank)) => (name.trim_end_matches(is_space), Some(rank)),
        None => (line, None),
    }
}

/// Splits `name (inside)` into the text before the final brackets and the text inside them. Returns
/// `None` if the text does not end in brackets.
pub fn split_last_bracket(text: &str) -> Option<(&str, &str)> {
    text.strip_suffix([')', ']', '）', '］', '】'])?.rsplit_once(['(', '[', '（', '［', '【'])
}

/// Splits off a rank of up to three words separated by single spaces, such as `프로 9단` or `9 dan`.
/// The longest match wins.
fn split_spaced_rank(line: &str) -> Option<(&str, Rank)> {
    let (mut name, last_word) = line.rsplit_once(is_space).unwrap_or(("", line));
    let mut longest = parse_rank(last_word).map(|rank| (name, rank));
    for _ in 0..2 {
        let Some((shorter, word)) = name.rsplit_once(is_space) else { break };
        if word.is_empty() {
            break;
        }
        // An English "Pro" before a complete rank could just as well be the end of the name.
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

/// Splits off a rank that directly follows a Korean, Japanese or Chinese name, as in `苍鹭九段`.
/// `heron3D` remains a name.
fn split_unspaced_rank(line: &str) -> Option<(&str, Rank)> {
    const MAX_RANK_CHARS: usize = 8;
    let ends =
        line.char_indices().rev().take(MAX_RANK_CHARS + 1).filter(|&(_, c)| is_east_asian(c));
    let splits = ends.map(|(at, c)| line.split_at(at + c.len_utf8()));
    splits.filter_map(|(name, rest)| Some((name, parse_rank(rest)?))).last()
}

/// Parses text that consists only of a rank.
pub fn parse_rank(text: &str) -> Option<Rank> {
    const PROFESSIONAL: TokenKind = TokenKind::Word(Word::Rank(Grade::Professional));
    let normalized = normalize(text);
    let word = normalized.trim_end();
    let (word, certainty) = match (word.strip_suffix('*'), word.strip_suffix('?')) {
        (Some(word), _) => (word, Some(Certainty::Established)),
        (_, Some(word)) => (word, Some(Certainty::Uncertain)),
        _ => (word, None),
    };
    let mut kinds = tokenize(word).map(|token| token.kind).peekable();
    let prefix =
        kinds.next_if(|&kind| kind == PROFESSIONAL || kind == TokenKind::Word(Word::Amateur));
    let level = match kinds.next()? {
        // Korean numerals are not accepted here: 구단 and 이단 are words as well as ranks.
        TokenKind::Number(number) => u8::try_from(number.to_integer()?).ok()?,
        TokenKind::Word(Word::First) => 1,
        _ => return None,
    };
    let TokenKind::Word(Word::Rank(grade)) = kinds.next()? else { return None };
    let is_professional = kinds.next_if_eq(&PROFESSIONAL).is_some() || prefix == Some(PROFESSIONAL);
    let grade = match (grade, level) {
        (Grade::Kyu, 1..=40) if !is_professional => grade,
        (Grade::Dan, 1..=10) if is_professional => Grade::Professional,
        (Grade::Dan | Grade::Professional, 1..=10) => grade,
        _ => return None,
    };
    kinds.next().is_none().then_some(Rank { level, grade, certainty })
}

impl FromStr for Rank {
    type Err = InvalidRank;

    fn from_str(text: &str) -> Result<Self, InvalidRank> {
        parse_rank(text).ok_or_else(|| InvalidRank(text.into()))
    }
}
