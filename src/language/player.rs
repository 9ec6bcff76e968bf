//! A player's line: a name, then perhaps a rank.

use super::spelling::{fold, is_space};
use super::tokens::{Token, tokens};
use super::words::Word;
use crate::record::{Certainty, Grade, Player, Rank};

pub fn read_player(line: &str) -> Player {
    let (name, rank) = split_rank(line);
    Player { name: (!name.is_empty()).then(|| name.to_owned()), rank }
}

/// The name, and the last word if it reads as a rank.
pub fn split_rank(line: &str) -> (&str, Option<Rank>) {
    let (name, last_word) = line.rsplit_once(is_space).unwrap_or(("", line));
    match read_rank(&fold(last_word)) {
        Some(rank) => (name.trim_end_matches(is_space), Some(rank)),
        None => (line, None),
    }
}

fn read_rank(word: &str) -> Option<Rank> {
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
