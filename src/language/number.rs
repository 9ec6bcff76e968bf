//! Parses numbers written in digits, as fractions, or in Han or Korean numerals.

use super::words::HAN_NUMERALS;
use crate::record::Score;

/// An unsigned number in thousandths, and how it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    pub thousandths: i64,
    pub notation: Notation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Integer,
    /// `6.5` or `6,5`
    Decimal,
    /// `3/4` or `¾`
    Fraction,
}

impl Number {
    fn from_integer(number: i64) -> Self {
        Self { thousandths: number * Score::ONE, notation: Notation::Integer }
    }

    /// Creates a fraction, or returns `None` if it is not an exact number of thousandths.
    pub fn fraction(numerator: i64, denominator: i64) -> Option<Self> {
        let scaled = numerator * Score::ONE;
        (denominator != 0 && scaled % denominator == 0)
            .then(|| Self { thousandths: scaled / denominator, notation: Notation::Fraction })
    }

    /// Returns the value if it was written as an integer.
    pub fn to_integer(self) -> Option<i64> {
        (self.notation == Notation::Integer).then_some(self.thousandths / Score::ONE)
    }
}

/// Parses the number at the start of normalized text, and returns it with its length in bytes.
pub fn parse_leading_number(text: &str) -> Option<(Number, usize)> {
    let quarters = match text.chars().next()? {
        '0'..='9' => return parse_arabic(text),
        other if other.is_ascii() => return None,
        '¼' => 1,
        '½' => 2,
        '¾' => 3,
        _ => return parse_numerals(text, HAN_NUMERALS),
    };
    Some((Number::fraction(quarters, 4)?, '½'.len_utf8()))
}

/// Parses leading digits, and returns their value and count. Returns `None` for more than nine, so
/// that later arithmetic cannot overflow.
fn parse_leading_digits(text: &str) -> Option<(i64, usize)> {
    let length = text.bytes().take_while(u8::is_ascii_digit).count();
    if length > 9 {
        return None;
    }
    Some((text[..length].parse().ok()?, length))
}

/// Parses a leading `6`, `6.5`, `6,5`, `.5` or `3/4`, and returns it with its length in bytes.
pub fn parse_arabic(text: &str) -> Option<(Number, usize)> {
    let (whole, length) = if text.starts_with('.') { (0, 0) } else { parse_leading_digits(text)? };
    let (separator, after) = text[length..].split_at_checked(1).unwrap_or_default();
    let (number, digits) = match (separator, parse_leading_digits(after)) {
        ("/", Some((denominator, digits))) => (Number::fraction(whole, denominator)?, digits),
        ("." | ",", Some((decimals, digits))) => {
            let fraction = Number::fraction(decimals, 10_i64.pow(digits as u32))?;
            let thousandths = whole * Score::ONE + fraction.thousandths;
            (Number { thousandths, notation: Notation::Decimal }, digits)
        }
        _ => return (length > 0).then_some((Number::from_integer(whole), length)),
    };
    Some((number, length + separator.len() + digits))
}

/// Parses a leading number up to 999 in the given numerals, such as `十八`, and returns it with its
/// length in bytes.
pub fn parse_numerals(text: &str, numerals: &[(char, u8)]) -> Option<(Number, usize)> {
    let mut total = 0;
    let mut digit = None;
    let mut last_unit = 1000;
    let mut length = 0;
    for c in text.chars() {
        let Some(&(_, value)) = numerals.iter().find(|&&(numeral, _)| numeral == c) else { break };
        let value = i64::from(value);
        match value {
            ..10 if digit.is_none() => digit = Some(value),
            10.. if value < last_unit => {
                total += digit.take().unwrap_or(1) * value;
                last_unit = value;
            }
            _ => break,
        }
        length += c.len_utf8();
    }
    (length > 0).then(|| (Number::from_integer(total + digit.unwrap_or(0)), length))
}
