//! Parses a result from its parts: side, win or loss, reason and margin.

pub use super::margin::ResultIssue;
use super::margin::{Margin, Sentence, parse_margin, parse_totals};
use super::number::Notation;
use super::text::normalize;
use super::tokens::{Token, TokenKind, tokenize};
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
    /// Whether the text has more than a side and a number, which a comment could contain by chance.
    pub is_explicit: bool,
    /// The number of words that confirm the encoding.
    pub non_ascii_words: usize,
}

impl ParsedResult {
    /// Drops a margin that is too large for the board.
    ///
    /// In Chinese counting, a number near half of the board is one side's total and not a margin,
    /// so the limit is halved.
    pub fn without_impossible_margin(self, size: BoardSize) -> Self {
        let max_score = Score::max_for(size).thousandths();
        let largest = if self.is_counted_in_stones { max_score / 2 } else { max_score };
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

/// Parses as much of a result line as possible. Returns `None` if it states no clear outcome.
pub fn parse_result(line: &str) -> Option<ParsedResult> {
    let normalized = normalize(line);
    let plain = strip_remarks(&normalized);
    let parsed = parse_normalized(plain);
    let is_incomplete =
        parsed.is_none_or(|parsed| matches!(parsed.outcome, Outcome::Win(_, Victory::Unstated)));
    if is_incomplete && plain.len() < normalized.len() {
        // The brackets may hold the reason, as in "Black wins (time)".
        return parse_normalized(&normalized).filter(|full| full.issue.is_none()).or(parsed);
    }
    parsed
}

/// Parses a comment that consists only of a result.
pub fn parse_result_comment(comment: &str) -> Option<ParsedResult> {
    const MAX_COMMENT_BYTES: usize = 1024;
    if comment.len() > MAX_COMMENT_BYTES {
        return None;
    }
    parse_result(comment)
        .filter(|parsed| parsed.is_explicit && parsed.issue != Some(ResultIssue::UnknownWords))
}

/// Strips trailing remarks in brackets. It keeps a side's total, and anything that may complete a
/// margin, such as "(and a half)".
fn strip_remarks(mut text: &str) -> &str {
    let totals_at = find_totals_marker(text).unwrap_or(text.len());
    while let Some(inside) =
        text.trim_end_matches([' ', '!', '.', '。']).strip_suffix([')', ']', '】'])
        && let Some((before, remark)) = inside.rsplit_once(['(', '[', '【'])
        && (before.len() < totals_at || remark.trim().parse::<f64>().is_err())
        && !tokenize(remark).any(|token| completes_margin(token.kind))
    {
        text = before;
    }
    text
}

fn completes_margin(kind: TokenKind) -> bool {
    match kind {
        TokenKind::Number(number) => number.notation == Notation::Fraction,
        _ => matches!(kind, TokenKind::Word(Word::Half | Word::Stones)),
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
    let mut non_ascii_words = 0;
    let mut tokens = Vec::with_capacity(8);
    for token in tokenize(sentence) {
        non_ascii_words += usize::from(token.is_non_ascii_word());
        if !matches!(token.kind, TokenKind::Punctuation | TokenKind::Word(Word::Filler)) {
            tokens.push(token);
        }
    }
    let totals = totals.filter(|totals| !totals.is_empty());
    let black_lead_before_komi = totals.and_then(parse_totals);

    let margin = parse_margin(&tokens, black_lead_before_komi.is_some());
    let winner_claim = parse_winner(&tokens)?;
    let (outcome, issue) = resolve_outcome(&tokens, winner_claim, margin)?;
    let has_unknown_words = tokens.iter().any(|token| is_unexpected_in_result(token.kind))
        || (totals.is_some() && black_lead_before_komi.is_none());
    Some(ParsedResult {
        outcome,
        black_lead_before_komi,
        is_counted_in_stones: matches!(margin, Ok(Some(margin)) if margin.is_counted_in_stones),
        issue: if has_unknown_words { Some(ResultIssue::UnknownWords) } else { issue },
        is_explicit: !matches!(winner_claim, WinnerClaim::SideOnly(_)) || totals.is_some(),
        non_ascii_words,
    })
}

/// Combines the winner, the reason and the margin. Returns `None` unless the sentence states either
/// a winner or a single outcome without one.
fn resolve_outcome(
    sentence: &Sentence<'_>,
    winner_claim: WinnerClaim,
    margin: Result<Option<Margin>, ResultIssue>,
) -> Option<(Outcome, Option<ResultIssue>)> {
    let no_winner = find_consensus(sentence, |word| match word {
        Word::NoWinner(outcome) => Some(outcome),
        _ => None,
    });
    let reason = find_consensus(sentence, |word| match word {
        Word::Reason(victory) | Word::LoserAction(victory) => Some(victory),
        _ => None,
    });
    let has_number = margin != Ok(None);
    let winner = match winner_claim {
        WinnerClaim::Winner(winner) => Some(winner),
        WinnerClaim::SideOnly(side) => {
            // A bare margin, or a word such as 불계, is only ever said of the winner.
            let has_won = (has_number && reason == Consensus::Absent)
                || words(sentence).any(|word| word == Word::Reason(Victory::Resignation));
            has_won.then_some(side)
        }
        WinnerClaim::NoSide => None,
    };
    let stray_number = has_number.then_some(ResultIssue::UnclearMargin);
    match (winner, no_winner) {
        (Some(winner), Consensus::Absent) => {
            let (victory, issue) = match (reason, margin) {
                (Consensus::Absent, Ok(Some(margin))) => (Victory::Points(margin.points), None),
                (Consensus::Absent, Ok(None)) => (Victory::Unstated, None),
                (Consensus::Absent, Err(issue)) => (Victory::Unstated, Some(issue)),
                (Consensus::One(reason), _) => (reason, stray_number),
                (Consensus::Conflicting, _) => {
                    (Victory::Unstated, Some(ResultIssue::UnclearMargin))
                }
            };
            Some((Outcome::Win(winner, victory), issue))
        }
        (None, Consensus::One(outcome)) => Some((outcome, stray_number)),
        _ => None,
    }
}

fn is_unexpected_in_result(kind: TokenKind) -> bool {
    matches!(
        kind,
        TokenKind::Unknown | TokenKind::Word(Word::Rank(_) | Word::First | Word::Amateur)
    )
}

fn words(sentence: &Sentence<'_>) -> impl Iterator<Item = Word> {
    sentence.iter().filter_map(Token::word)
}

/// Whether the words of one kind agree with each other.
#[derive(Clone, Copy, PartialEq)]
enum Consensus<T> {
    Absent,
    One(T),
    Conflicting,
}

fn find_consensus<T: PartialEq>(
    sentence: &Sentence<'_>,
    pick: fn(Word) -> Option<T>,
) -> Consensus<T> {
    let mut claims = words(sentence).filter_map(pick);
    match claims.next() {
        None => Consensus::Absent,
        Some(first) if claims.all(|claim| claim == first) => Consensus::One(first),
        Some(_) => Consensus::Conflicting,
    }
}

#[derive(Clone, Copy)]
enum WinnerClaim {
    Winner(Color),
    /// A side is named, but no word says whether it won or lost.
    SideOnly(Color),
    NoSide,
}

/// Determines the winner, or returns `None` if the words conflict. Each word applies to the most
/// recently named side.
fn parse_winner(sentence: &Sentence<'_>) -> Option<WinnerClaim> {
    let first_side = words(sentence).find_map(|word| match word {
        Word::Side(side) => Some(side),
        _ => None,
    });
    let Some(mut side) = first_side else {
        let claims_a_winner = words(sentence).any(|word| matches!(word, Word::Wins | Word::Loses));
        return (!claims_a_winner).then_some(WinnerClaim::NoSide);
    };
    // The winner according to "wins" or "loses", and according to an action such as "resigns".
    let mut stated = None;
    let mut implied = None;
    let mut is_after_by = false;
    for word in words(sentence) {
        let (claim, winner) = match word {
            Word::Wins => (&mut stated, side),
            Word::Loses => (&mut stated, side.opponent()),
            Word::LoserAction(_) if !is_after_by => (&mut implied, side.opponent()),
            Word::By | Word::Because => {
                is_after_by = true;
                continue;
            }
            Word::Side(next) => {
                // With two sides before any verb, word order cannot tell subject from object.
                if next != side && stated.or(implied).is_none() {
                    return None;
                }
                side = next;
                continue;
            }
            _ => continue,
        };
        if claim.replace(winner) == Some(winner.opponent()) {
            return None;
        }
    }
    // With one side named, a `LoserAction` may say how that side won, as in 黑超时胜. With both
    // named, it must be the loser's.
    let names_both = words(sentence).any(|word| word == Word::Side(side.opponent()));
    if names_both && stated.zip(implied).is_some_and(|(stated, implied)| stated != implied) {
        return None;
    }
    Some(stated.or(implied).map_or(WinnerClaim::SideOnly(side), WinnerClaim::Winner))
}
