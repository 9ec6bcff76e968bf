//! Numbers as the five languages write them.

use super::words::HAN_NUMERALS;
use crate::record::Score;

/// An unsigned number in thousandths, and how it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Amount {
    pub thousandths: i64,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Whole,
    /// `6.5` or `6,5`
    Decimal,
    /// `3/4` or `¾`
    Fraction,
}

impl Amount {
    fn of(number: i64) -> Self {
        Self { thousandths: number * Score::ONE, form: Form::Whole }
    }

    /// The fraction, if thousandths hold it exactly.
    pub fn fraction(numerator: i64, denominator: i64) -> Option<Self> {
        let scaled = numerator * Score::ONE;
        (denominator != 0 && scaled % denominator == 0)
            .then(|| Self { thousandths: scaled / denominator, form: Form::Fraction })
    }

    pub fn whole(self) -> Option<i64> {
        (self.form == Form::Whole).then_some(self.thousandths / Score::ONE)
    }
}

/// The number at the start of a folded text, and its length in bytes.
pub fn leading_amount(text: &str) -> Option<(Amount, usize)> {
    let quarters = match text.chars().next()? {
        '0'..='9' => return arabic(text),
        other if other.is_ascii() => return None,
        '¼' => 1,
        '½' => 2,
        '¾' => 3,
        _ => return spelled(text, HAN_NUMERALS),
    };
    Some((Amount::fraction(quarters, 4)?, '½'.len_utf8()))
}

/// At most nine digits, so that no later sum overflows.
fn leading_digits(text: &str) -> Option<(i64, usize)> {
    let length = text.bytes().take_while(u8::is_ascii_digit).count();
    Some((text[..length].parse().ok().filter(|_| length <= 9)?, length))
}

/// Digits with any fraction. A decimal may lack its leading zero.
pub fn arabic(text: &str) -> Option<(Amount, usize)> {
    let (whole, length) = if text.starts_with('.') { (0, 0) } else { leading_digits(text)? };
    let (separator, after) = text[length..].split_at_checked(1).unwrap_or_default();
    let (amount, digits) = match (separator, leading_digits(after)) {
        ("/", Some((denominator, digits))) => (Amount::fraction(whole, denominator)?, digits),
        ("." | ",", Some((decimals, digits))) => {
            let fraction = Amount::fraction(decimals, 10_i64.pow(digits as u32))?;
            let thousandths = whole * Score::ONE + fraction.thousandths;
            (Amount { thousandths, form: Form::Decimal }, digits)
        }
        _ => return (length > 0).then_some((Amount::of(whole), length)),
    };
    Some((amount, length + separator.len() + digits))
}

/// A number up to 999 in one language's numerals, such as `十八`.
pub fn spelled(text: &str, numerals: &[(char, u8)]) -> Option<(Amount, usize)> {
    let (mut total, mut digit, mut last_unit, mut length) = (0, None, 1000, 0);
    for c in text.chars() {
        let Some(value) = numerals.iter().find(|it| it.0 == c).map(|it| i64::from(it.1)) else {
            break;
        };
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
    (length > 0).then(|| (Amount::of(total + digit.unwrap_or(0)), length))
}
