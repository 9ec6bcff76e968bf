//! The date line: a day, year first, and often a time.

use std::ops::RangeInclusive;

use chrono::{NaiveDate, NaiveTime};

/// Stops short of today's years in the Thai calendar, which runs 543 ahead.
const YEARS: RangeInclusive<i32> = 1000..=2399;

/// The day at the start of a normalized line, and the text after it.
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

/// The day, if there is one and a game could have been played on it.
pub fn plausible_date(year: u32, month: u32, day: u32) -> Option<NaiveDate> {
    NaiveDate::from_ymd_opt(year.try_into().ok().filter(|year| YEARS.contains(year))?, month, day)
}

/// A time such as `[21: 6]` or `21:06:30`.
pub fn parse_time(text: &str) -> Option<NaiveTime> {
    let mut parts =
        text.trim_start_matches(['[', '(', 't', 'T']).trim_end_matches([']', ')']).split(':');
    let number = |part: &str| part.trim().parse().ok();
    let (hour, minute) = (number(parts.next()?)?, number(parts.next()?)?);
    let second = parts.next().map_or(Some(0), number)?;
    NaiveTime::from_hms_opt(hour, minute, second).filter(|_| parts.next().is_none())
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

fn strip_separator(text: &str, [han, hangul]: [char; 2]) -> Option<&str> {
    text.trim_start().strip_prefix(['-', '/', '.', han, hangul]).map(str::trim_start)
}
