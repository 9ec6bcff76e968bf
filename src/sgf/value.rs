//! The FF\[4\] value types. Each holds its text unescaped, and is never empty.

use chrono::{Datelike, NaiveDate};

use crate::record::{Outcome, Score};

macro_rules! value_types {
    ($($(#[$doc:meta])* $name:ident: $expected:literal,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct $name(String);

        impl $name {
            pub(super) const EXPECTED: &str = $expected;

            /// Returns the unescaped value.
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
    /// Creates a value with control characters replaced by spaces. Returns `None` if the text is
    /// blank.
    pub fn new(text: impl Into<String>) -> Option<Self> {
        replace_control_chars(text.into(), false).map(Self)
    }
}

impl Text {
    /// Creates a value with control characters other than newlines replaced by spaces. Returns
    /// `None` if the text is blank.
    pub fn new(text: impl Into<String>) -> Option<Self> {
        replace_control_chars(text.into(), true).map(Self)
    }
}

/// Replaces every control character with a space, except for LF if `keeps_newlines` is set. Returns
/// `None` if the text is blank.
fn replace_control_chars(mut text: String, keeps_newlines: bool) -> Option<String> {
    let is_kept = |c: char| keeps_newlines && c == '\n';
    let is_forbidden = |c: char| c.is_control() && !is_kept(c);
    // Fast path for printable ASCII. Unlike `all`, `fold` does not short-circuit, so it vectorizes.
    let is_plain = |byte| matches!(byte, b' '..=b'~') || is_kept(char::from(byte));
    if !text.bytes().fold(true, |all, byte| all & is_plain(byte)) && text.contains(is_forbidden) {
        text = text.replace("\r\n", "\n").replace(is_forbidden, " ");
    }
    (!text.trim_start().is_empty()).then_some(text)
}

impl Real {
    /// Parses digits with an optional sign and an optional fraction after a dot. Returns `None` for
    /// anything else.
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
        Self(score.to_string())
    }
}

impl From<u64> for Real {
    fn from(number: u64) -> Self {
        Self(number.to_string())
    }
}

impl Dates {
    /// Parses a comma-separated list of `YYYY-MM-DD`, `YYYY-MM` or `YYYY`. A later date may omit
    /// the leading parts that it shares with the previous one. Returns `None` for anything else.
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
            if !is_valid_date(&parts) {
                return None;
            }
        }
        Some(Self(text.into()))
    }

    /// Creates a value for a single day, or returns `None` if the year does not fit in four digits.
    pub fn day(date: NaiveDate) -> Option<Self> {
        (0..=9999).contains(&date.year()).then(|| Self(date.to_string()))
    }
}

/// Returns `true` if `parts` is a valid `[YYYY]`, `[YYYY, MM]` or `[YYYY, MM, DD]`.
fn is_valid_date(parts: &[&str]) -> bool {
    let number = |index: usize, width: usize| match parts.get(index) {
        Some(part) if part.len() == width && is_digits(part) => part.parse::<u16>().ok(),
        Some(_) => None,
        None => Some(1),
    };
    let (Some(year), Some(month), Some(day)) = (number(0, 4), number(1, 2), number(2, 2)) else {
        return false;
    };
    parts.len() <= 3 && NaiveDate::from_ymd_opt(year.into(), month.into(), day.into()).is_some()
}

impl GameResult {
    /// Parses `0`, `Draw`, `Void`, `?`, or `B+` or `W+` optionally followed by a margin, `R`,
    /// `Resign`, `T`, `Time`, `F` or `Forfeit`. Returns `None` for anything else.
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
