//! Parses the numbers in a result: the margin, and both sides' totals.

use std::ops::Range;

use super::number::{Notation, Number};
use super::tokens::{Token, TokenKind, tokenize};
use super::words::Word;
use crate::record::{Color, Score};

/// Why a result was only partly parsed.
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

/// A result's tokens, without punctuation and filler words.
pub(super) type Sentence<'a> = [Token<'a>];

/// Parses the margin, or returns `Ok(None)` if the sentence has none.
///
/// Part of a margin, or an unrelated number, would make the result wrong. The margin must therefore
/// be one unambiguous phrase: a number, a fraction or both, with their units.
pub(super) fn parse_margin(
    sentence: &Sentence<'_>,
    has_totals: bool,
) -> Result<Option<Margin>, ResultIssue> {
    let Some(range) = find_margin_phrase(sentence) else { return Ok(None) };
    let before = &sentence[..range.start];
    let next = sentence.get(range.end);
    let phrase = &sentence[range];
    if !can_be_margin(before, next) {
        return Err(ResultIssue::UnclearMargin);
    }
    let (number, fraction) = parse_margin_phrase(phrase).ok_or(ResultIssue::UnclearMargin)?;
    let sum: i64 = number.iter().chain(&fraction).map(|part| part.thousandths).sum();

    let mentions_stones = sentence.iter().any(|token| token.word() == Some(Word::Stones));
    let has_quarter = sum % Score::HALF != 0;
    let is_counted_in_stones = mentions_stones && (fraction.is_some() || has_quarter);
    if mentions_stones && !is_counted_in_stones && !has_totals {
        return Err(ResultIssue::StonesOrPoints);
    }

    // A bare integer may be a move number.
    let is_marked_as_margin = has_totals
        || phrase.iter().any(is_unit)
        || before.last().is_some_and(|last| last.word() == Some(Word::By) || last.text == "+")
        // WBaduk writes a margin of 19 points as in "White 19Win >> …".
        || next.is_some_and(|next| next.text.eq_ignore_ascii_case("win"));
    let is_bare_integer = sum % Score::ONE == 0 && !is_marked_as_margin;
    let points = if is_counted_in_stones { 2 * sum } else { sum };
    if points == 0 || points % Score::HALF != 0 || is_bare_integer {
        return Err(ResultIssue::UnclearMargin);
    }
    Ok(Some(Margin { points: Score::from_thousandths(points), is_counted_in_stones }))
}

/// Returns the range from the first to the last number that is not a move number, extended over
/// adjacent units.
fn find_margin_phrase(sentence: &Sentence<'_>) -> Option<Range<usize>> {
    let mut numbers = (0..sentence.len()).filter(|&index| {
        matches!(sentence[index].kind, TokenKind::Number(_) | TokenKind::Word(Word::Half))
            && !is_move_number(sentence, index)
    });
    let first = numbers.next()?;
    let last = numbers.next_back().unwrap_or(first);
    let units_before = sentence[..first].iter().rev().take_while(|token| is_unit(token)).count();
    let units_after = sentence[last + 1..].iter().take_while(|token| is_unit(token)).count();
    Some(first - units_before..last + 1 + units_after)
}

fn is_unit(token: &Token<'_>) -> bool {
    matches!(token.word(), Some(Word::Points | Word::Stones))
}

/// Returns `true` if a phrase between `before` and `next` can be a complete margin.
fn can_be_margin(before: &Sentence<'_>, next: Option<&Token<'_>>) -> bool {
    // An adjacent unknown word may be part of the phrase, such as "three" in "three and a half".
    before
        .last()
        .is_none_or(|last| !matches!(last.kind, TokenKind::Unknown | TokenKind::Word(Word::After)))
        && next.is_none_or(|next| next.kind != TokenKind::Unknown)
        && before.iter().any(|token| matches!(token.word(), Some(Word::Side(_))))
}

/// Returns `true` if the token at `index` is an integer that belongs to the word "moves", or that
/// starts the sentence and is followed by a side.
fn is_move_number(sentence: &Sentence<'_>, index: usize) -> bool {
    if !matches!(
        sentence[index].kind,
        TokenKind::Number(Number { notation: Notation::Integer, .. })
    ) {
        return false;
    }
    let next = sentence.get(index + 1).and_then(Token::word);
    if next == Some(Word::Moves) {
        return true;
    }
    match &sentence[..index] {
        [] => matches!(next, Some(Word::Side(_))),
        // In "250 moves 3 points", "moves" belongs to 250 and not to 3.
        [.., Token { kind: TokenKind::Number(_), .. }, _] => false,
        [.., previous] => previous.word() == Some(Word::Moves),
    }
}

/// Splits a phrase into its number and its fraction, or returns `None` if it is not a valid margin.
fn parse_margin_phrase(phrase: &Sentence<'_>) -> Option<(Option<Number>, Option<Number>)> {
    let mut number: Option<Number> = None;
    let mut fraction = None;
    let mut has_unit = false;
    let mut kinds = phrase.iter().map(|token| token.kind).peekable();
    while let Some(kind) = kinds.next() {
        let amount = match kind {
            TokenKind::Word(Word::Points | Word::Stones) => {
                has_unit = true;
                continue;
            }
            TokenKind::Word(Word::Half) => Number::fraction(1, 2)?,
            TokenKind::Number(denominator)
                if kinds.next_if_eq(&TokenKind::Word(Word::PartsOf)).is_some() =>
            {
                let TokenKind::Number(numerator) = kinds.next()? else { return None };
                Number::fraction(numerator.to_integer()?, denominator.to_integer()?)?
            }
            TokenKind::Number(amount) => amount,
            _ => return None,
        };
        let is_proper = amount.thousandths < Score::ONE;
        match (amount.notation, number, fraction) {
            (Notation::Integer | Notation::Decimal, None, None) => number = Some(amount),
            // A unit before the fraction implies an unwritten number, as in "a point and a half".
            (Notation::Fraction, None, None) if is_proper && !has_unit => fraction = Some(amount),
            (Notation::Fraction, Some(whole), None)
                if is_proper && whole.notation == Notation::Integer =>
            {
                fraction = Some(amount);
            }
            _ => return None,
        }
    }
    Some((number, fraction))
}

/// Parses totals such as `white(66):black(89)`, and returns Black's lead in thousandths of a point.
pub(super) fn parse_totals(text: &str) -> Option<i64> {
    let mut side = None;
    let mut sign = 1;
    let mut black = None;
    let mut white = None;
    for token in tokenize(text) {
        match token.kind {
            TokenKind::Word(Word::Side(color)) => {
                side = Some(color);
                sign = 1;
            }
            TokenKind::Number(amount) => {
                let total = if side.take()? == Color::Black { &mut black } else { &mut white };
                *total = Some(sign * amount.thousandths);
            }
            TokenKind::Unknown if token.text == "-" => sign = -1,
            TokenKind::Punctuation
            | TokenKind::Word(Word::Filler | Word::Points | Word::Stones) => {}
            _ => return None,
        }
    }
    Some(black? - white?)
}
