//! The FF[4] value types. Each holds its text unescaped, and is never empty.

use chrono::{Datelike, NaiveDate};
use compact_str::{CompactString, ToCompactString};

use crate::record::{Outcome, Score};

macro_rules! value_types {
    ($($(#[$doc:meta])* $name:ident: $expected:literal,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct $name(CompactString);

        impl $name {
            pub(super) const EXPECTED: &str = $expected;

            /// The value, unescaped.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }
    )*};
}

value_types! {
    /// Text on one line.
    SimpleText: "some text",
    /// Text that may have several lines.
    Text: "some text",
    /// A decimal number.
    Real: "a number such as 6.5",
    /// The value of `DT`: a SimpleText in the form that FF\[4\] makes mandatory.
    Dates: "a date such as 2014-07-05, 2014-07 or 2014-07-05,06",
    /// The value of `RE`: a SimpleText in the form that FF\[4\] makes mandatory.
    GameResult: "a result such as B+R, W+6.5, B+T, W+F, 0, Void or ?",
}

impl SimpleText {
    /// The text with control characters turned to spaces, unless it is blank.
    pub fn new(text: impl Into<String>) -> Option<Self> {
        spaced(text.into(), ' ').map(Self)
    }

    /// A text of our own, which is known to be fit.
    pub(crate) fn of_own(text: impl Into<CompactString>) -> Self {
        Self(text.into())
    }
}

impl Text {
    /// The text with control characters other than line ends turned to spaces, unless it is blank.
    pub fn new(text: impl Into<String>) -> Option<Self> {
        spaced(text.into(), '\n').map(Self)
    }
}

fn spaced(mut text: String, line_end: char) -> Option<CompactString> {
    // Control characters are below the space, DEL, or start with C2 in UTF-8.
    let is_suspect =
        |byte: u8| (byte < b' ') & (char::from(byte) != line_end) | (byte == 0x7f) | (byte == 0xc2);
    if text.bytes().fold(false, |found, byte| found | is_suspect(byte)) {
        text = text.replace("\r\n", "\n").replace(|c: char| c.is_control() && c != line_end, " ");
    }
    (!text.trim_start().is_empty()).then(|| CompactString::from_string_buffer(text))
}

impl Real {
    /// The number, if it is digits with an optional sign and an optional fraction after a dot.
    pub fn new(text: &str) -> Option<Self> {
        is_unsigned_real(text.strip_prefix(['+', '-']).unwrap_or(text)).then(|| Self(text.into()))
    }
}

fn is_unsigned_real(text: &str) -> bool {
    text.splitn(2, '.').all(is_digits)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

impl From<Score> for Real {
    fn from(score: Score) -> Self {
        Self(score.text())
    }
}

impl From<u64> for Real {
    fn from(number: u64) -> Self {
        Self(number.to_compact_string())
    }
}

impl Dates {
    /// Dates as `YYYY-MM-DD`, `YYYY-MM` or `YYYY`, joined by commas. After the first, a date may
    /// leave out the leading parts that it shares with the one before.
    pub fn new(text: &str) -> Option<Self> {
        let mut parts: Vec<&str> = Vec::new();
        for date in text.split(',') {
            let given: Vec<&str> = date.split('-').collect();
            let shared = match (given[0].len(), given.len()) {
                (4, _) => 0,
                (_, 2) if parts.len() > 1 => 1,
                _ => parts.len().checked_sub(given.len()).filter(|&shared| shared > 0)?,
            };
            parts.truncate(shared);
            parts.extend(given);
            let number = |index: usize, width: usize| match parts.get(index) {
                Some(part) => part.parse().ok().filter(|_| part.len() == width && is_digits(part)),
                None => Some(1_u16),
            };
            let (year, month, day) = (number(0, 4)?, number(1, 2)?, number(2, 2)?);
            NaiveDate::from_ymd_opt(year.into(), month.into(), day.into())
                .filter(|_| parts.len() <= 3)?;
        }
        Some(Self(text.into()))
    }

    /// One day, if its year has four digits.
    pub fn day(date: NaiveDate) -> Option<Self> {
        let year = u32::try_from(date.year()).ok().filter(|&year| year <= 9999)?;
        let ([c, y], [m, d]) =
            ([year / 100, year % 100].map(two_digits), [date.month(), date.day()].map(two_digits));
        CompactString::from_utf8([c[0], c[1], y[0], y[1], b'-', m[0], m[1], b'-', d[0], d[1]])
            .ok()
            .map(Self)
    }
}

/// The last two digits of a number in ASCII, such as `07` for 7.
///
/// `format!("{number:02}")` is slower. For the date and the time it would add about 2,500 processor
/// instructions to each game, which is more than the budget in `docs/development.md` has left.
pub(super) fn two_digits(number: u32) -> [u8; 2] {
    [number / 10 % 10, number % 10].map(|digit| b'0' + digit as u8)
}

impl GameResult {
    /// The result, if it is `0`, `Draw`, `Void`, `?`, or `B+` or `W+` with an optional margin or
    /// `R`, `Resign`, `T`, `Time`, `F` or `Forfeit`.
    pub fn new(text: &str) -> Option<Self> {
        let is_valid = match text.split_once('+') {
            Some(("B" | "W", "" | "R" | "Resign" | "T" | "Time" | "F" | "Forfeit")) => true,
            Some(("B" | "W", margin)) => is_unsigned_real(margin),
            _ => matches!(text, "0" | "Draw" | "Void" | "?"),
        };
        is_valid.then(|| Self(text.into()))
    }
}

impl From<Outcome> for GameResult {
    fn from(outcome: Outcome) -> Self {
        Self(outcome.text())
    }
}
