//! Reads a result from its parts: side, win or loss, reason and margin.

pub use super::margin::Doubt;
use super::margin::{Tokens, read_margin, read_totals};
use super::number::Form;
use super::spelling::fold;
use super::tokens::{Token, is_native_word, tokens};
use super::words::Word;
use crate::record::{BoardSize, Color, Outcome, Score, Victory};

#[derive(Clone, Copy, Debug)]
pub struct ParsedResult {
    pub outcome: Outcome,
    /// The difference of the totals after `>>`, in thousandths.
    pub black_lead_before_komi: Option<i64>,
    /// Whether the margin is written in Chinese stones, of two points each.
    pub is_counted_in_stones: bool,
    pub doubt: Option<Doubt>,
    /// Whether it is more than a side and a number, which a comment could be by chance.
    pub is_explicit: bool,
    /// How many of its words confirm the encoding.
    pub native_words: usize,
}

const WON_BY_RESIGNATION: Token = Token::Word(Word::Reason(Victory::Resignation));

impl ParsedResult {
    /// The result without a margin that is too large for the board. In Chinese counting, a number
    /// near half of the board is a side's total, which doubled is about the whole board.
    pub fn without_impossible_margin(self, size: BoardSize) -> Self {
        let largest =
            size.points() * if self.is_counted_in_stones { Score::HALF } else { Score::ONE };
        match self.outcome {
            Outcome::Win(winner, Victory::Points(margin))
                if margin.thousandths() > largest && self.black_lead_before_komi.is_none() =>
            {
                let doubt = self.doubt.or(Some(Doubt::UnclearMargin));
                Self { outcome: Outcome::Win(winner, Victory::Unstated), doubt, ..self }
            }
            _ => self,
        }
    }
}

/// What can be understood of a result line, if anything.
pub fn read_result(line: &str) -> Option<ParsedResult> {
    let folded = fold(line);
    let plain = without_remarks(&folded);
    let parsed = read_plain(plain);
    let says_little =
        parsed.is_none_or(|parsed| matches!(parsed.outcome, Outcome::Win(_, Victory::Unstated)));
    if says_little && plain.len() < folded.len() {
        // The brackets may hold the reason, as in "Black wins (time)".
        return read_plain(&folded).filter(|whole| whole.doubt.is_none()).or(parsed);
    }
    parsed
}

/// The result in a comment, if the comment is nothing else.
pub fn read_result_comment(comment: &str) -> Option<ParsedResult> {
    const LONGEST: usize = 1024;
    read_result(Some(comment).filter(|comment| comment.len() <= LONGEST)?)
        .filter(|parsed| parsed.is_explicit && parsed.doubt != Some(Doubt::UnknownWords))
}

/// The text without the bracketed remarks at its end. A side's total is not a remark, nor is what
/// may complete a margin, such as "(and a half)".
fn without_remarks(mut text: &str) -> &str {
    let totals_at = totals_mark(text).unwrap_or(text.len());
    while let Some(inside) =
        text.trim_end_matches([' ', '!', '.', '。']).strip_suffix([')', ']', '】'])
        && let Some((before, remark)) = inside.rsplit_once(['(', '[', '【'])
        && (before.len() < totals_at || remark.trim().parse::<f64>().is_err())
        && !tokens(remark).any(|(token, _)| completes_a_margin(token))
    {
        text = before;
    }
    text
}

fn completes_a_margin(token: Token) -> bool {
    match token {
        Token::Amount(amount) => amount.form == Form::Fraction,
        _ => matches!(token, Token::Word(Word::Half | Word::Stones)),
    }
}

fn totals_mark(text: &str) -> Option<usize> {
    memchr::memchr(b'>', text.as_bytes()).filter(|&at| text[at..].starts_with(">>"))
}

fn read_plain(text: &str) -> Option<ParsedResult> {
    let (sentence, totals) = match totals_mark(text) {
        Some(at) => (&text[..at], Some(text[at + ">>".len()..].trim())),
        None => (text, None),
    };
    let (mut native_words, mut words) = (0, Vec::with_capacity(8));
    for token in tokens(sentence) {
        native_words += usize::from(is_native_word(&token));
        if !matches!(token.0, Token::Punctuation | Token::Word(Word::Filler)) {
            words.push(token);
        }
    }
    let sentence = words;
    let totals = totals.filter(|totals| !totals.is_empty());
    let black_lead_before_komi = totals.and_then(read_totals);

    let margin = read_margin(&sentence, black_lead_before_komi.is_some());
    let ruling = read_ruling(&sentence)?;
    let ending = claim(&sentence, |word| if let Word::Ending(it) = word { Some(it) } else { None });
    let reason = claim(&sentence, |word| match word {
        Word::Reason(it) | Word::Fault(it) => Some(it),
        _ => None,
    });
    let winner = match ruling {
        Ruling::Winner(winner) => Some(winner),
        Ruling::OnlyNames(side) if margin != Ok(None) && reason == Claim::Absent => Some(side),
        // Words such as 불계 are only ever said of the winner.
        Ruling::OnlyNames(side) if sentence.iter().any(|it| it.0 == WON_BY_RESIGNATION) => {
            Some(side)
        }
        _ => None,
    };
    let (outcome, doubt) = match (winner, ending) {
        (Some(winner), Claim::Absent) => {
            let (victory, doubt) = match (reason, margin) {
                (Claim::Absent, Ok(Some(margin))) => (Victory::Points(margin.points), None),
                (Claim::Absent, Ok(None)) => (Victory::Unstated, None),
                (Claim::Absent, Err(doubt)) => (Victory::Unstated, Some(doubt)),
                (Claim::One(reason), Ok(None)) => (reason, None),
                (Claim::One(reason), _) => (reason, Some(Doubt::UnclearMargin)),
                (Claim::Conflicting, _) => (Victory::Unstated, Some(Doubt::UnclearMargin)),
            };
            (Outcome::Win(winner, victory), doubt)
        }
        (None, Claim::One(ending)) => {
            (ending, (margin != Ok(None)).then_some(Doubt::UnclearMargin))
        }
        _ => return None,
    };
    let has_unknown_words = sentence.iter().any(|it| is_foreign_to_results(&it.0))
        || totals.is_some() && black_lead_before_komi.is_none();
    Some(ParsedResult {
        outcome,
        black_lead_before_komi,
        is_counted_in_stones: margin.is_ok_and(|it| it.is_some_and(|it| it.is_counted_in_stones)),
        doubt: if has_unknown_words { Some(Doubt::UnknownWords) } else { doubt },
        is_explicit: !matches!(ruling, Ruling::OnlyNames(_)) || totals.is_some(),
        native_words,
    })
}

fn is_foreign_to_results(token: &Token) -> bool {
    matches!(token, Token::Unknown | Token::Word(Word::Rank(_) | Word::First | Word::Amateur))
}

/// What the words of one kind say.
#[derive(Clone, Copy, PartialEq)]
enum Claim<T> {
    Absent,
    One(T),
    Conflicting,
}

fn claim<T: PartialEq>(sentence: &Tokens<'_>, pick: fn(Word) -> Option<T>) -> Claim<T> {
    let mut claims = sentence.iter().filter_map(|(token, _)| match token {
        Token::Word(word) => pick(*word),
        _ => None,
    });
    match claims.next() {
        None => Claim::Absent,
        Some(first) if claims.all(|claim| claim == first) => Claim::One(first),
        Some(_) => Claim::Conflicting,
    }
}

#[derive(Clone, Copy)]
enum Ruling {
    Winner(Color),
    OnlyNames(Color),
    NamesNobody,
}

/// Who won, or `None` if the words disagree. Each word speaks of the side named last before it.
fn read_ruling(sentence: &Tokens<'_>) -> Option<Ruling> {
    let side_of =
        |token: &Token| if let Token::Word(Word::Side(it)) = token { Some(*it) } else { None };
    let Some(mut side) = sentence.iter().find_map(|it| side_of(&it.0)) else {
        let claims_a_winner =
            sentence.iter().any(|it| matches!(it.0, Token::Word(Word::Wins | Word::Loses)));
        return (!claims_a_winner).then_some(Ruling::NamesNobody);
    };
    let (mut stated, mut implied, mut is_after_by) = (None, None, false);
    for (token, _) in sentence {
        let (claims, winner) = match *token {
            Token::Word(Word::Wins) => (&mut stated, side),
            Token::Word(Word::Loses) => (&mut stated, side.opponent()),
            Token::Word(Word::Fault(_)) if !is_after_by => (&mut implied, side.opponent()),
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
    Some(stated.or(implied).map_or(Ruling::OnlyNames(side), Ruling::Winner))
}
