//! Parses the header's fields, except for the players.

use std::time::Duration;

use chrono::NaiveTime;

use super::entries::{Entries, FieldKeys};
use super::syntax::parse_u32;
use crate::builder::RecordBuilder;
use crate::builder::setup::{implied_rules, is_possible_score};
use crate::charset::DecodedLine;
use crate::diagnostic::{Printable, Quoted, WarningKind};
use crate::input::text::Line;
use crate::language::date::{parse_date, plausible_date};
use crate::language::result::{ParsedResult, parse_result};
use crate::language::text::{normalize, parse_integer};
use crate::record::Color::{Black, White};
use crate::record::{Byoyomi, NoteLabel, Outcome, Score, Victory};

/// Returns the keys of a field of `GAMEINFOMAIN`, which may be repeated under the letter `tag` in
/// `GAMETAG` and in the entry `display`.
const fn in_info_main(field: &'static str, tag: Option<u8>, display: &'static str) -> FieldKeys {
    FieldKeys { packed: ("GAMEINFOMAIN", field), tag, display }
}

/// Returns the keys of a field of `GAMEINFOSUB`, which may be repeated under the letter `tag` in
/// `GAMETAG` and in the entry `display`.
const fn in_info_sub(field: &'static str, tag: Option<u8>, display: &'static str) -> FieldKeys {
    FieldKeys { packed: ("GAMEINFOSUB", field), tag, display }
}

pub(super) const SERVER_COUNTRY: FieldKeys = in_info_main("GBKIND", None, "");
pub(super) const SIZE: FieldKeys = in_info_main("LINE", None, "");
pub(super) const HANDICAP: FieldKeys = in_info_main("GCDT", Some(b'R'), "");
pub(super) const STONE_COUNT: FieldKeys = in_info_main("TCNT", None, "");
pub(super) const EVENT: FieldKeys = in_info_sub("GNAME", None, "GAMENAME");
pub(super) const PLACE: FieldKeys = in_info_sub("GPLC", None, "GAMEPLACE");
pub(super) const REMARK: FieldKeys = in_info_sub("GCMT", None, "GAMECOMMENT");
pub(super) const DATE: FieldKeys = in_info_sub("GDATE", Some(b'C'), "GAMEDATE");
const TIME_LIMIT: FieldKeys = in_info_main("GTIME", Some(b'T'), "");
const RESULT: FieldKeys = in_info_main("GRLT", Some(b'W'), "");
const MARGIN: FieldKeys = in_info_main("ZIPSU", Some(b'Z'), "GAMEZIPSU");
const KOMI: FieldKeys = in_info_main("GONGJE", Some(b'G'), "GAMEGONGJE");
const REVERSE_KOMI: FieldKeys = in_info_main("DUM", Some(b'D'), "GAMEDUM");

const TENTH: i64 = Score::ONE / 10;

/// Returns the decoded text of a field without commas, or `None` if it is missing or empty.
pub(super) fn decoded_field<'a>(
    entries: &Entries<'a>,
    keys: FieldKeys,
    builder: &RecordBuilder,
) -> Option<DecodedLine<'a>> {
    entries.scalar_field(keys).map(|line| DecodedLine::decode(line, builder.charset))
}

/// Sets the outcome and the rules.
///
/// The header has a result code, such as 3 for a win by resignation, and a `sentence` in the
/// client's language. The code takes precedence unless it is inconclusive.
pub(super) fn parse_outcome(
    entries: &Entries<'_>,
    sentence: &DecodedLine<'_>,
    builder: &mut RecordBuilder,
) {
    builder.add_note(NoteLabel::Result, sentence);
    let parsed = parse_result(&sentence.text);
    if let Some(code) = decoded_field(entries, RESULT, builder) {
        let parsed = parsed.filter(|parsed| parsed.outcome != Outcome::Unknown);
        set_outcome_from_code(entries, &code, sentence, parsed, builder);
    } else if !sentence.text.is_empty() {
        builder.set_result(parsed, sentence);
    }
    let is_counted_in_stones = parsed.is_some_and(|parsed| parsed.is_counted_in_stones);
    builder.record.rules = implied_rules(builder.record.komi, is_counted_in_stones);
}

/// Sets the outcome from the result code, and warns if `sentence` contradicts it. `parsed` is the
/// result in `sentence`, and is used instead if the code is inconclusive.
fn set_outcome_from_code(
    entries: &Entries<'_>,
    code: &DecodedLine<'_>,
    sentence: &DecodedLine<'_>,
    parsed: Option<ParsedResult>,
    builder: &mut RecordBuilder,
) {
    let margin = decoded_field(entries, MARGIN, builder).unwrap_or(DecodedLine::empty(code.number));
    // Nobody wins by 0 points, so the sentence takes precedence over a margin of 0.
    let ignores_margin = parsed.is_some() && matches!(&*margin.text, "0" | "");
    let from_code = parse_result_code(code, (!ignores_margin).then_some(&margin), builder);
    builder.record.outcome = Some(from_code);

    let Some(parsed) = parsed else { return };
    let is_inconclusive =
        code.text == "255" || (ignores_margin && matches!(&*code.text, "0" | "1"));
    if is_inconclusive {
        builder.set_result(Some(parsed), sentence);
    }
    if contradicts(parsed.outcome, from_code) {
        let message = format!(
            "the result {} disagrees with the result code, which gives {from_code}",
            Quoted(&sentence.text)
        );
        builder.warnings.add_once(sentence.number, WarningKind::Result, message);
    }
}

/// Returns `true` if the sentence and the code disagree on the winner or the margin.
fn contradicts(from_sentence: Outcome, from_code: Outcome) -> bool {
    use Outcome::{Unknown, Win};
    match (from_sentence, from_code) {
        (Win(_, Victory::Points(_)), Win(_, Victory::Points(_))) => from_sentence != from_code,
        (Win(one, _), Win(other, _)) => one != other,
        // An unknown code contradicts nothing. Code 0 or 1 with a margin of 0 arrives here as
        // `Unstated`, and so does not contradict a draw.
        (_, Unknown) | (Outcome::Draw, Win(_, Victory::Unstated)) => false,
        _ => from_sentence != from_code,
    }
}

fn parse_result_code(
    code: &DecodedLine<'_>,
    margin: Option<&DecodedLine<'_>>,
    builder: &mut RecordBuilder,
) -> Outcome {
    let mut by_points = || margin.map_or(Victory::Unstated, |line| parse_margin(line, builder));
    match parse_integer::<u8>(&code.text) {
        Some(0) => Outcome::Win(Black, by_points()),
        Some(1) => Outcome::Win(White, by_points()),
        Some(2) => Outcome::Draw,
        Some(3) => Outcome::Win(Black, Victory::Resignation),
        Some(4) => Outcome::Win(White, Victory::Resignation),
        Some(5) => Outcome::Win(Black, Victory::Forfeit),
        Some(6) => Outcome::Win(White, Victory::Forfeit),
        Some(7) => Outcome::Win(Black, Victory::Time),
        Some(8) => Outcome::Win(White, Victory::Time),
        Some(9) => Outcome::Void,
        Some(255) => Outcome::Unknown,
        _ => {
            builder.warn_unreadable(
                NoteLabel::ResultCode,
                code,
                WarningKind::Result,
                "0 to 9, or 255",
            );
            Outcome::Unknown
        }
    }
}

fn parse_margin(line: &DecodedLine<'_>, builder: &mut RecordBuilder) -> Victory {
    const EXPECTED: &str = "tenths of a point, such as 35, and no more than the board has";
    match parse_integer::<u16>(&line.text).map(|tenths| i64::from(tenths) * TENTH) {
        Some(margin) if margin > 0 && is_possible_score(margin, builder.record.size) => {
            Victory::Points(Score::from_thousandths(margin))
        }
        _ => {
            builder.warn_unreadable(NoteLabel::Margin, line, WarningKind::Result, EXPECTED);
            Victory::Unstated
        }
    }
}

/// Returns the `GAMECONDITION` sentence if the header has no numeric komi.
pub(super) fn komi_sentence<'a>(entries: &Entries<'a>) -> Option<Line<'a>> {
    if entries.scalar_field(KOMI).is_some() { None } else { entries.entry("GAMECONDITION") }
}

/// Sets the komi to `GONGJE` minus the reverse komi, `DUM`, or warns that it is missing or
/// unreadable. `first_line` is the record's first line.
///
/// `sentence` comes from [`komi_sentence`]. It is not parsed, but triggers a warning and is kept as
/// a note.
pub(super) fn parse_komi(
    entries: &Entries<'_>,
    sentence: &DecodedLine<'_>,
    first_line: u64,
    builder: &mut RecordBuilder,
) {
    let usual = decoded_field(entries, KOMI, builder);
    let reverse = decoded_field(entries, REVERSE_KOMI, builder).filter(|line| line.text != "0");
    if !sentence.text.is_empty() {
        builder.warn_unreadable(NoteLabel::Komi, sentence, WarningKind::Komi, "a number in GONGJE");
    } else if usual.is_none() && reverse.is_none() {
        let line = entries.entry("GAMEINFOMAIN").map_or(first_line, |entry| entry.number);
        builder.warn_missing_komi(line);
    }

    let size = builder.record.size;
    let to_score = |thousandths| {
        is_possible_score(thousandths, size).then(|| Score::from_thousandths(thousandths))
    };
    let mut komi = None;
    if let Some(line) = usual {
        komi =
            parse_integer::<i32>(&line.text).and_then(|tenths| to_score(i64::from(tenths) * TENTH));
        if komi.is_none() {
            let expected = "tenths of a point, such as 65";
            builder.warn_unreadable(NoteLabel::Komi, &line, WarningKind::Komi, expected);
            return;
        }
    }
    if let Some(line) = reverse {
        let before = komi.map_or(0, Score::thousandths);
        komi = parse_integer::<i32>(&line.text)
            .and_then(|points| to_score(before - i64::from(points) * Score::ONE));
        let Some(komi) = komi else {
            let expected = "whole points, such as 5";
            builder.warn_unreadable(NoteLabel::ReverseKomi, &line, WarningKind::Komi, expected);
            return;
        };
        let message = format!(
            "Black seems to get {} points of reverse komi (DUM), so the komi is {komi}",
            Printable(&line.text)
        );
        builder.warnings.add_once(line.number, WarningKind::ReverseKomi, message);
    }
    builder.record.komi = komi;
}

/// Sets the date and the time from `2020- 8-21-22-55- 3` or `2020:08:21:22:55`. From localized text
/// such as `2014年7月2日 下午 7:15`, only the date is parsed.
pub(super) fn parse_start_time(line: &DecodedLine<'_>, builder: &mut RecordBuilder) {
    let parts: Option<Vec<u32>> =
        line.text.split(['-', ':']).map(|part| part.trim().parse().ok()).collect();
    let (date, time) = match parts.as_deref() {
        Some(&[year, month, day, ref time @ ..]) => (plausible_date(year, month, day), time),
        _ => (parse_date(&normalize(&line.text)).map(|(date, _)| date), &[][..]),
    };
    builder.record.date = date;
    builder.record.time = date.and(match *time {
        [hour, minute] => NaiveTime::from_hms_opt(hour, minute, 0),
        [hour, minute, second] => NaiveTime::from_hms_opt(hour, minute, second),
        _ => None,
    });
    if date.is_none() || (builder.record.time.is_none() && !time.is_empty()) {
        builder.warn_unreadable(
            NoteLabel::Date,
            line,
            WarningKind::Date,
            "a real day and time, such as 2014-07-05-21-07-03",
        );
    } else if parts.is_none() {
        builder.add_note(NoteLabel::Date, line);
    }
}

/// Returns the sentence that states the time limit, or `None` if the header has numbers such as
/// `600-30-3` for it, or words without any digit, which mean "no limit".
pub(super) fn time_sentence<'a>(entries: &Entries<'a>) -> Option<Line<'a>> {
    let Some(line) = entries.scalar_field(TIME_LIMIT) else { return entries.entry("GAMETIME") };
    let is_numeric = line.bytes.first().is_some_and(u8::is_ascii_digit);
    let is_unlimited = !line.bytes.iter().any(u8::is_ascii_digit);
    if is_numeric || is_unlimited { None } else { Some(line) }
}

/// Sets the time limits from a value such as `600-30-3`: 600 seconds, then 3 periods of 30 seconds.
/// `sentence` comes from [`time_sentence`], and triggers a warning.
pub(super) fn parse_time_limits(
    entries: &Entries<'_>,
    sentence: &DecodedLine<'_>,
    builder: &mut RecordBuilder,
) {
    const EXPECTED: &str = "three numbers, such as 600-30-3";
    if !sentence.text.is_empty() {
        builder.warn_unreadable(NoteLabel::TimeLimit, sentence, WarningKind::MainTime, EXPECTED);
        return;
    }
    let Some(line) = entries.scalar_field(TIME_LIMIT).filter(|line| line.bytes[0].is_ascii_digit())
    else {
        return;
    };
    let numbers: Option<Vec<u32>> = line.bytes.split(|&byte| byte == b'-').map(parse_u32).collect();
    let (main, seconds, periods) = match numbers.as_deref() {
        Some(&[main, seconds, periods]) if entries.packed_scalar(TIME_LIMIT).is_some() => {
            (main, seconds, periods)
        }
        // `GAMETAG` has the main time last.
        Some(&[seconds, periods, main]) => (main, seconds, periods),
        _ => {
            let line = DecodedLine::decode(line, builder.charset);
            builder.warn_unreadable(NoteLabel::TimeLimit, &line, WarningKind::MainTime, EXPECTED);
            return;
        }
    };
    let record = &mut builder.record;
    record.main_time = (main > 0).then(|| Duration::from_secs(main.into()));
    record.byoyomi = (seconds > 0 && periods > 0).then_some(Byoyomi { periods, seconds });
}
