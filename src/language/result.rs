//! Reads a result from its parts: side, win or loss, reason and margin.

pub use super::margin::ResultIssue;
use super::margin::{Tokens, parse_margin, parse_totals};
use super::number::Notation;
use super::text::normalize;
use super::tokens::{Token, is_non_ascii_word, tokenize};
use super::words::Word;
use crate::record::{BoardSize, Color, Outcome, Score, Victory};

#[derive(Clone, Copy, Debug)]
pub struct ParsedResult {
    pub outcome: Outcome,
    /// The difference of the totals after `>>`, in thousandths.
    pub black_lead_before_komi: Option<i64>,
    /// Whether the margin is written in Chinese stones, of two points each.
    pub is_counted_in_stones: bool,
    pub issue: Option<ResultIssue>,
    /// Whether it is more than a side and a number, which a comment could be by chance.
    pub is_explicit: bool,
    /// How many of its words confirm the encoding.
    pub non_ascii_words: usize,
}

const WON_BY_RESIGNATION: Token = Token::Word(Word::Reason(Victory::Resignation));

impl ParsedResult {
    /// The result without a margin that is too large for the board. In Chinese counting, a number
    /// near half of the board is a side's total, which doubled is about the whole board.
    pub fn without_impossible_margin(self, size: BoardSize) -> Self {
        let largest =
            size.point_count() * if self.is_counted_in_stones { Score::HALF } else { Score::ONE };
        match self.outcome {
            Outcome::Win(winner, Victory::Points(margin))
                if margin.thousandths() > largest && self.black_lead_before_komi.is_none() =>
            {
                let issue = self.issue.or(Some(ResultIssue::UnclearMargin));
                Self { outcome: Outcome::Win(winner, Victory::Unstated), issue, ..self }
            }
            _ => self,
        }
    }
}

/// What can be understood of a result line, if anything.
pub fn parse_result(line: &str) -> Option<ParsedResult> {
    let normalized = normalize(line);
    let plain = strip_remarks(&normalized);
    let parsed = parse_normalized(plain);
    let is_incomplete =
        parsed.is_none_or(|parsed| matches!(parsed.outcome, Outcome::Win(_, Victory::Unstated)));
    if is_incomplete && plain.len() < normalized.len() {
        // The brackets may hold the reason, as in "Black wins (time)".
        return parse_normalized(&normalized).filter(|whole| whole.issue.is_none()).or(parsed);
    }
    parsed
}

/// The result in a comment, if the comment is nothing else.
pub fn parse_result_comment(comment: &str) -> Option<ParsedResult> {
    const MAX_COMMENT_BYTES: usize = 1024;
    parse_result(Some(comment).filter(|comment| comment.len() <= MAX_COMMENT_BYTES)?)
        .filter(|parsed| parsed.is_explicit && parsed.issue != Some(ResultIssue::UnknownWords))
}

/// The text without the bracketed remarks at its end. A side's total is not a remark, nor is what
/// may complete a margin, such as "(and a half)".
fn strip_remarks(mut text: &str) -> &str {
    let totals_at = find_totals_marker(text).unwrap_or(text.len());
    while let Some(inside) =
        text.trim_end_matches([' ', '!', '.', '。']).strip_suffix([')', ']', '】'])
        && let Some((before, remark)) = inside.rsplit_once(['(', '[', '【'])
        && (before.len() < totals_at || remark.trim().parse::<f64>().is_err())
        && !tokenize(remark).any(|(token, _)| completes_margin(token))
    {
        text = before;
    }
    text
}

fn completes_margin(token: Token) -> bool {
    match token {
        Token::Number(amount) => amount.notation == Notation::Fraction,
        _ => matches!(token, Token::Word(Word::Half | Word::Stones)),
    }
}

fn find_totals_marker(text: &str) -> Option<usize> {
    memchr::memchr(b'>', text.as_bytes()).filter(|&at| text[at..].starts_with(">>"))
}

fn parse_normalized(text: &str) -> Option<ParsedResult> {
    let (sentence, totals) = match find_totals_marker(text) {
        Some(at) => (&text[..at], Some(text[at + ">>".len()..].trim())),
        None => (text, None),
    };
    let (mut non_ascii_words, mut words) = (0, Vec::with_capacity(8));
    for token in tokenize(sentence) {
        non_ascii_words += usize::from(is_non_ascii_word(&token));
        if !matches!(token.0, Token::Punctuation | Token::Word(Word::Filler)) {
            words.push(token);
        }
    }
    let sentence = words;
    let totals = totals.filter(|totals| !totals.is_empty());
    let black_lead_before_komi = totals.and_then(parse_totals);

    let margin = parse_margin(&sentence, black_lead_before_komi.is_some());
    let winner_claim = parse_winner(&sentence)?;
    let ending =
        find_consensus(
            &sentence,
            |word| if let Word::NoWinner(it) = word { Some(it) } else { None },
        );
    let reason = find_consensus(&sentence, |word| match word {
        Word::Reason(it) | Word::LoserAction(it) => Some(it),
        _ => None,
    });
    let winner = match winner_claim {
        WinnerClaim::Winner(winner) => Some(winner),
        WinnerClaim::SideOnly(side) if margin != Ok(None) && reason == Consensus::Absent => {
            Some(side)
        }
        // Words such as 불계 are only ever said of the winner.
        WinnerClaim::SideOnly(side) if sentence.iter().any(|it| it.0 == WON_BY_RESIGNATION) => {
            Some(side)
        }
        _ => None,
    };
    let (outcome, issue) = match (winner, ending) {
        (Some(winner), Consensus::Absent) => {
            let (victory, issue) = match (reason, margin) {
                (Consensus::Absent, Ok(Some(margin))) => (Victory::Points(margin.points), None),
                (Consensus::Absent, Ok(None)) => (Victory::Unstated, None),
                (Consensus::Absent, Err(issue)) => (Victory::Unstated, Some(issue)),
                (Consensus::One(reason), Ok(None)) => (reason, None),
                (Consensus::One(reason), _) => (reason, Some(ResultIssue::UnclearMargin)),
                (Consensus::Conflicting, _) => {
                    (Victory::Unstated, Some(ResultIssue::UnclearMargin))
                }
            };
            (Outcome::Win(winner, victory), issue)
        }
        (None, Consensus::One(ending)) => {
            (ending, (margin != Ok(None)).then_some(ResultIssue::UnclearMargin))
        }
        _ => return None,
    };
    let has_unknown_words = sentence.iter().any(|it| is_unexpected_in_result(&it.0))
        || totals.is_some() && black_lead_before_komi.is_none();
    Some(ParsedResult {
        outcome,
        black_lead_before_komi,
        is_counted_in_stones: margin.is_ok_and(|it| it.is_some_and(|it| it.is_counted_in_stones)),
        issue: if has_unknown_words { Some(ResultIssue::UnknownWords) } else { issue },
        is_explicit: !matches!(winner_claim, WinnerClaim::SideOnly(_)) || totals.is_some(),
        non_ascii_words,
    })
}

fn is_unexpected_in_result(token: &Token) -> bool {
    matches!(token, Token::Unknown | Token::Word(Word::Rank(_) | Word::First | Word::Amateur))
}

/// What the words of one kind say.
#[derive(Clone, Copy, PartialEq)]
enum Consensus<T> {
    Absent,
    One(T),
    Conflicting,
}

fn find_consensus<T: PartialEq>(
    sentence: &Tokens<'_>,
    pick: fn(Word) -> Option<T>,
) -> Consensus<T> {
    let mut claims = sentence.iter().filter_map(|(token, _)| match token {
        Token::Word(word) => pick(*word),
        _ => None,
    });
    match claims.next() {
        None => Consensus::Absent,
        Some(first) if claims.all(|claim| claim == first) => Consensus::One(first),
        Some(_) => Consensus::Conflicting,
    }
}

#[derive(Clone, Copy)]
enum WinnerClaim {
    Winner(Color),
    SideOnly(Color),
    NoSide,
}

/// Who won, or `None` if the words disagree. Each word speaks of the side named last before it.
fn parse_winner(sentence: &Tokens<'_>) -> Option<WinnerClaim> {
    let side_of =
        |token: &Token| if let Token::Word(Word::Side(it)) = token { Some(*it) } else { None };
    let Some(mut side) = sentence.iter().find_map(|it| side_of(&it.0)) else {
        let claims_a_winner =
            sentence.iter().any(|it| matches!(it.0, Token::Word(Word::Wins | Word::Loses)));
        return (!claims_a_winner).then_some(WinnerClaim::NoSide);
    };
    let (mut stated, mut implied, mut is_after_by) = (None, None, false);
    for (token, _) in sentence {
        let (claims, winner) = match *token {
            Token::Word(Word::Wins) => (&mut stated, side),
            Token::Word(Word::Loses) => (&mut stated, side.opponent()),
            Token::Word(Word::LoserAction(_)) if !is_after_by => (&mut implied, side.opponent()),
            Token::Word(Word::By | Word::Because) => {
                is_after_by = true;
                continue;
            }
            // Two sides before any ruling: word order alone cannot tell subject from object.
            Token::Word(Word::Side(next)) if next != side && stated.or(implied).is_none() => {
                return None;
            }
            _ => {
                side = side_of(token).unwrap_or(side);
                continue;
            }
        };
        if claims.replace(winner) == Some(winner.opponent()) {
            return None;
        }
    }
    // A fault may name the way that a side won, as in 黑超时胜. But with two sides named, the
    // fault must be the loser's.
    let names_both = sentence.iter().any(|it| side_of(&it.0) == Some(side.opponent()));
    if names_both && stated.zip(implied).is_some_and(|(stated, implied)| stated != implied) {
        return None;
    }
    Some(stated.or(implied).map_or(WinnerClaim::SideOnly(side), WinnerClaim::Winner))
}
