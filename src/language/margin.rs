//! The numbers in a result: the margin, and both sides' totals.

use super::number::{Amount, Form};
use super::tokens::{Token, tokens};
use super::words::Word;
use crate::record::{Color, Score};

/// Why a result was read only in part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    UnknownWords,
    UnclearMargin,
    StonesOrPoints,
}

/// The margin in points: at most one number and one fraction, added up.
pub(super) fn read_margin(sentence: &[Token], has_totals: bool) -> Result<Option<Score>, Doubt> {
    let (mut number, mut fraction) = (None, None);
    let mut rest = match sentence {
        // A bare number before the side is the move count.
        [Token::Amount(count), Token::Word(Word::Side(_)), ..] if count.form == Form::Whole => {
            &sentence[1..]
        }
        _ => sentence,
    };
    while let [first, after @ ..] = rest {
        let amount;
        (amount, rest) = match (*first, after) {
            (Token::Amount(_), [Token::Word(Word::Moves), after @ ..])
            | (Token::Word(Word::Moves), [Token::Amount(_), after @ ..]) => (None, after),
            (
                Token::Amount(below),
                [Token::Word(Word::PartsOf), Token::Amount(above), after @ ..],
            ) => {
                let parts = above.whole().zip(below.whole());
                let fraction = parts.and_then(|(above, below)| Amount::fraction(above, below));
                (Some(fraction.ok_or(Doubt::UnclearMargin)?), after)
            }
            (Token::Amount(amount), _) => (Some(amount), after),
            (Token::Word(Word::Half), _) => (Amount::fraction(1, 2), after),
            _ => (None, after),
        };
        if let Some(amount) = amount {
            let slot = if amount.form == Form::Fraction { &mut fraction } else { &mut number };
            if slot.replace(amount).is_some() {
                return Err(Doubt::UnclearMargin);
            }
        }
    }
    let Some(finest) = fraction.or(number) else { return Ok(None) };
    let sum: i64 = number.iter().chain(&fraction).map(|amount| amount.thousandths).sum();
    let points_each = match finest.form {
        _ if sum == 0 => return Err(Doubt::UnclearMargin),
        _ if !sentence.contains(&Token::Word(Word::Stones)) => 1,
        Form::Whole | Form::Decimal if has_totals => 1,
        Form::Whole => return Err(Doubt::StonesOrPoints),
        Form::Decimal | Form::Fraction => 2,
    };
    Ok(Some(Score::from_thousandths(sum * points_each)))
}

/// Black's lead in `white(66):black(89)`.
pub(super) fn read_totals(text: &str) -> Option<i64> {
    let (mut side, mut sign, mut black, mut white) = (None, 1, None, None);
    for (token, spelling) in tokens(text) {
        match token {
            Token::Word(Word::Side(color)) => (side, sign) = (Some(color), 1),
            Token::Amount(amount) => {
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
