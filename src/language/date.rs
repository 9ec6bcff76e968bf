//! Parses year-first dates and times of day.

use std::ops::RangeInclusive;

use chrono::{NaiveDate, NaiveTime};

/// The upper bound excludes current years in the Thai calendar, which is 543 years ahead.
const YEARS: RangeInclusive<i32> = 1000..=2399;

/// Parses the date at the start of a normalized line, and returns it with the remaining text.
pub fn parse_date(line: &str) -> Option<(NaiveDate, &str)> {
    let (first, rest) = split_digits(line);
    let (year, month, day, rest) = if first.len() == 8 {
        (&first[..4], &first[4..6], &first[6..], rest)
    } else {
        // Some servers put "20" before a year that already has four digits.
        let year = if first.len() == 6 { first.strip_prefix("20")? } else { first };
        let (month, rest) = split_digits(strip_separator(rest, ['年', '년'])?);
        let (day, rest) = split_digits(strip_separator(rest, ['月', '월'])?);
        (year, month, day, rest.trim_start().trim_start_matches(['日', '일', '.']))
    };
    let date = plausible_date(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?)?;
    Some((date, rest.trim_start()))
}

/// Returns the date if it exists and its year is in [`YEARS`].
pub fn plausible_date(year: u32, month: u32, day: u32) -> Option<NaiveDate> {
    NaiveDate::from_ymd_opt(year.try_into().ok().filter(|year| YEARS.contains(year))?, month, day)
}

/// Parses a time such as `[21: 6]` or `21:06:30`.
pub fn parse_time(text: &str) -> Option<NaiveTime> {
    let mut parts =
        text.trim_start_matches(['[', '(', 't', 'T']).trim_end_matches([']', ')']).split(':');
    let number = |part: &str| part.trim().parse().ok();
    let hour = number(parts.next()?)?;
    let minute = number(parts.next()?)?;
    let second = parts.next().map_or(Some(0), number)?;
    if parts.next().is_some() {
        return None;
    }
    NaiveTime::from_hms_opt(hour, minute, second)
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

fn strip_separator(text: &str, [han, hangul]: [char; 2]) -> Option<&str> {
    text.trim_start().strip_prefix(['-', '/', '.', han, hangul]).map(str::trim_start)
}
