//! The numbers in a result: the margin, and both sides' totals.

use super::number::{Notation, Number};
use super::tokens::{Token, tokenize};
use super::words::Word;
use crate::record::{Color, Score};

/// Why a result was read only in part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultIssue {
    UnknownWords,
    UnclearMargin,
    StonesOrPoints,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Margin {
    pub points: Score,
    pub is_counted_in_stones: bool,
}

/// A sentence without its punctuation and filler, each token with its spelling.
pub(super) type Tokens<'a> = [(Token, &'a str)];

/// The margin, if the sentence has one. A part of a margin, or some other number, would be a
/// wrong result. So it must be one clear phrase: a number, a fraction or both, with their units.
pub(super) fn parse_margin(
    sentence: &Tokens<'_>,
    has_totals: bool,
) -> Result<Option<Margin>, ResultIssue> {
    let is_number = |at: &usize| {
        matches!(sentence[*at].0, Token::Number(_) | Token::Word(Word::Half))
            && !is_move_number(sentence, *at)
    };
    let mut numbers = (0..sentence.len()).filter(is_number);
    let Some(first) = numbers.next() else { return Ok(None) };
    let last = numbers.next_back().unwrap_or(first);
    let is_unit =
        |(token, _): &&(Token, &str)| matches!(token, Token::Word(Word::Points | Word::Stones));
    let start = first - sentence[..first].iter().rev().take_while(is_unit).count();
    let end = last + 1 + sentence[last + 1..].iter().take_while(is_unit).count();
    let (before, phrase, after) = (&sentence[..start], &sentence[start..end], &sentence[end..]);

    // An unknown word beside the phrase may be a part of it, such as "three" in "three and a half".
    let is_clear =
        [before.last(), after.first()].into_iter().flatten().all(|it| it.0 != Token::Unknown)
            && before.last().is_none_or(|it| it.0 != Token::Word(Word::After))
            && before.iter().any(|it| matches!(it.0, Token::Word(Word::Side(_))));
    let (number, fraction) =
        parse_margin_phrase(phrase).filter(|_| is_clear).ok_or(ResultIssue::UnclearMargin)?;
    let sum: i64 = number.iter().chain(&fraction).map(|amount| amount.thousandths).sum();
    let has = |word| sentence.iter().any(|it| it.0 == Token::Word(word));
    let has_quarter = sum % Score::HALF != 0;
    let is_counted_in_stones = has(Word::Stones) && (fraction.is_some() || has_quarter);
    if has(Word::Stones) && !is_counted_in_stones && !has_totals {
        return Err(ResultIssue::StonesOrPoints);
    }
    // A bare whole number may be a move number. "19Win" is how the server writes a margin.
    let is_marked_as_margin = has_totals
        || phrase.iter().any(|it| is_unit(&it))
        || before.last().is_some_and(|it| it.0 == Token::Word(Word::By) || it.1 == "+")
        || after.first().is_some_and(|it| it.1.eq_ignore_ascii_case("win"));
    let points = if is_counted_in_stones { 2 * sum } else { sum };
    if points == 0 || points % Score::HALF != 0 || sum % Score::ONE == 0 && !is_marked_as_margin {
        return Err(ResultIssue::UnclearMargin);
    }
    Ok(Some(Margin { points: Score::from_thousandths(points), is_counted_in_stones }))
}

/// Whether the token is a whole number that "moves" goes with, or that opens the sentence.
fn is_move_number(sentence: &Tokens<'_>, at: usize) -> bool {
    let token = |at: Option<usize>| Some(sentence.get(at?)?.0);
    let (moves, below) = (Some(Token::Word(Word::Moves)), token(Some(at + 1)));
    // In "250 moves 3 points", the word is taken by the number before it.
    let follows_moves = token(at.checked_sub(1)) == moves
        && !matches!(token(at.checked_sub(2)), Some(Token::Number(_)));
    matches!(sentence[at].0, Token::Number(amount) if amount.notation == Notation::Integer)
        && (below == moves
            || follows_moves
            || at == 0 && matches!(below, Some(Token::Word(Word::Side(_)))))
}

/// The number and the fraction in a phrase, if it has one of the forms that a margin takes.
fn parse_margin_phrase(phrase: &Tokens<'_>) -> Option<(Option<Number>, Option<Number>)> {
    let (mut number, mut fraction, mut has_unit) = (None::<Number>, None, false);
    let mut tokens = phrase.iter().map(|it| it.0).peekable();
    while let Some(token) = tokens.next() {
        let amount = match token {
            Token::Word(Word::Points | Word::Stones) => {
                has_unit = true;
                continue;
            }
            Token::Word(Word::Half) => Number::fraction(1, 2)?,
            Token::Number(below) if tokens.next_if_eq(&Token::Word(Word::PartsOf)).is_some() => {
                let Token::Number(above) = tokens.next()? else { return None };
                Number::fraction(above.to_integer()?, below.to_integer()?)?
            }
            Token::Number(amount) => amount,
            _ => return None,
        };
        let is_proper = amount.thousandths < Score::ONE;
        match (amount.notation, number, fraction) {
            (Notation::Integer | Notation::Decimal, None, None) => number = Some(amount),
            // "A point and a half" has a number that is not written.
            (Notation::Fraction, None, None) if is_proper && !has_unit => fraction = Some(amount),
            (Notation::Fraction, Some(whole), None)
                if is_proper && whole.notation == Notation::Integer =>
            {
                fraction = Some(amount)
            }
            _ => return None,
        }
    }
    Some((number, fraction))
}

/// Black's lead in `white(66):black(89)`.
pub(super) fn parse_totals(text: &str) -> Option<i64> {
    let (mut side, mut sign, mut black, mut white) = (None, 1, None, None);
    for (token, spelling) in tokenize(text) {
        match token {
            Token::Word(Word::Side(color)) => (side, sign) = (Some(color), 1),
            Token::Number(amount) => {
                let total = if side.take()? == Color::Black { &mut black } else { &mut white };
                *total = Some(sign * amount.thousandths);
            }
            Token::Unknown if spelling == "-" => sign = -1,
            Token::Punctuation | Token::Word(Word::Filler | Word::Points | Word::Stones) => {}
            _ => return None,
        }
    }
    Some(black? - white?)
}
