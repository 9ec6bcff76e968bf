//! The meaning of the header's values, apart from the players.

use std::time::Duration;

use chrono::NaiveTime;

use super::entries::{Entries, Places};
use super::syntax::number;
use crate::builder::RecordBuilder;
use crate::builder::setup::{implied_rules, is_possible_score};
use crate::charset::DecodedLine;
use crate::diagnostic::{Quoted, WarningKind};
use crate::input::text::Line;
use crate::language::date::{calendar_day, read_date};
use crate::language::result;
use crate::language::spelling::{fold, whole_number};
use crate::record::Color::{Black, White};
use crate::record::{Byoyomi, NoteLabel, Outcome, Score, Victory};

/// The places of a value that is this field of the entry `GAMEINFOMAIN`. It may be repeated under
/// the letter `tag` in `GAMETAG`, and in the entry named `display`.
const fn in_info_main(field: &'static str, tag: Option<u8>, display: &'static str) -> Places {
    Places { packed: ("GAMEINFOMAIN", field), tag, display }
}

/// The same for a field of the entry `GAMEINFOSUB`.
const fn in_info_sub(field: &'static str, tag: Option<u8>, display: &'static str) -> Places {
    Places { packed: ("GAMEINFOSUB", field), tag, display }
}

pub(super) const SERVICE: Places = in_info_main("GBKIND", None, "");
pub(super) const SIZE: Places = in_info_main("LINE", None, "");
pub(super) const HANDICAP: Places = in_info_main("GCDT", Some(b'R'), "");
pub(super) const STONES: Places = in_info_main("TCNT", None, "");
pub(super) const EVENT: Places = in_info_sub("GNAME", None, "GAMENAME");
pub(super) const PLACE: Places = in_info_sub("GPLC", None, "GAMEPLACE");
pub(super) const REMARK: Places = in_info_sub("GCMT", None, "GAMECOMMENT");
pub(super) const DATE: Places = in_info_sub("GDATE", Some(b'C'), "GAMEDATE");
const TIME: Places = in_info_main("GTIME", Some(b'T'), "");
const RESULT: Places = in_info_main("GRLT", Some(b'W'), "");
const MARGIN: Places = in_info_main("ZIPSU", Some(b'Z'), "GAMEZIPSU");
const KOMI: Places = in_info_main("GONGJE", Some(b'G'), "GAMEGONGJE");
const REVERSE_KOMI: Places = in_info_main("DUM", Some(b'D'), "GAMEDUM");

const TENTH: i64 = Score::ONE / 10;

/// The decoded text of a value that should be a number, or `None` if the header does not state it.
pub(super) fn figures<'a>(
    entries: &Entries<'a>,
    places: Places,
    builder: &RecordBuilder,
) -> Option<DecodedLine<'a>> {
    entries.value(places).map(|line| DecodedLine::of(line, builder.charset))
}

/// Sets the result and the rules. The result is a code, such as 3 for a win by resignation, and
/// `sentence` states it in the client's language. The code stands if it tells something sure.
pub(super) fn read_result(
    entries: &Entries<'_>,
    sentence: &DecodedLine<'_>,
    builder: &mut RecordBuilder,
) {
    builder.note(NoteLabel::Result, sentence);
    let said = result::read_result(&sentence.text);
    if let Some(code) = figures(entries, RESULT, builder) {
        let margin = figures(entries, MARGIN, builder).unwrap_or(DecodedLine::empty(code.number));
        let said = said.filter(|it| it.outcome != Outcome::Unknown);
        // Nobody wins by 0 points, so a sentence is trusted before such a margin.
        let margin = Some(&margin).filter(|it| said.is_none() || !matches!(&*it.text, "0" | ""));
        let coded = read_result_code(&code, margin, builder);
        let is_unsure = code.text == "255" || margin.is_none() && matches!(&*code.text, "0" | "1");
        builder.record.outcome = Some(coded);
        if is_unsure && said.is_some() {
            builder.accept_result(said, sentence);
        }
        if said.is_some_and(|it| contradicts(it.outcome, coded)) {
            let message = format!(
                "the result {} disagrees with the result code, which gives {coded}; expected the \
                 same in both",
                Quoted(&sentence.text)
            );
            builder.warnings.add(sentence.number, WarningKind::Result, message);
        }
    } else if !sentence.text.is_empty() {
        builder.accept_result(said, sentence);
    }
    builder.record.rules =
        implied_rules(builder.record.komi, said.is_some_and(|it| it.is_counted_in_stones));
}

/// Whether a sentence gives another winner or margin than the code does.
fn contradicts(said: Outcome, coded: Outcome) -> bool {
    use Outcome::{Unknown, Win};
    match (said, coded) {
        (Win(_, Victory::Points(_)), Win(_, Victory::Points(_))) => said != coded,
        (Win(one, _), Win(other, _)) => one != other,
        // A win by 0 points is a draw.
        (_, Unknown) | (Outcome::Draw, Win(_, Victory::Unstated)) => false,
        _ => said != coded,
    }
}

fn read_result_code(
    code: &DecodedLine<'_>,
    margin: Option<&DecodedLine<'_>>,
    builder: &mut RecordBuilder,
) -> Outcome {
    let mut by_points = || margin.map_or(Victory::Unstated, |line| read_margin(line, builder));
    match whole_number::<u8>(&code.text) {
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
            builder.unreadable(NoteLabel::ResultCode, code, WarningKind::Result, "0 to 9, or 255");
            Outcome::Unknown
        }
    }
}

fn read_margin(line: &DecodedLine<'_>, builder: &mut RecordBuilder) -> Victory {
    const EXPECTED: &str = "tenths of a point, such as 35, and no more than the board has";
    match whole_number::<u16>(&line.text).map(|tenths| i64::from(tenths) * TENTH) {
        Some(margin) if margin > 0 && is_possible_score(margin, builder.record.size) => {
            Victory::Points(Score::from_thousandths(margin))
        }
        _ => {
            builder.unreadable(NoteLabel::Margin, line, WarningKind::Result, EXPECTED);
            Victory::Unstated
        }
    }
}

/// The sentence about the game's terms, if the header has no number for the komi.
pub(super) fn komi_in_words<'a>(entries: &Entries<'a>) -> Option<Line<'a>> {
    entries.get("GAMECONDITION").filter(|_| entries.value(KOMI).is_none())
}

/// Sets the komi, less any points that are given to Black. `words` is what [`komi_in_words`] found.
/// It is not read, but draws a warning and is kept.
pub(super) fn read_komi(
    entries: &Entries<'_>,
    words: &DecodedLine<'_>,
    builder: &mut RecordBuilder,
) {
    if !words.text.is_empty() {
        builder.unreadable(NoteLabel::Komi, words, WarningKind::Komi, "a number in GONGJE");
    }
    let [usual, reverse] = [KOMI, REVERSE_KOMI].map(|places| figures(entries, places, builder));
    let reverse = reverse.filter(|line| line.text != "0");
    let mut komi = None;
    for (line, unit, label, expected) in [
        (&usual, TENTH, NoteLabel::Komi, "tenths of a point, such as 65"),
        (&reverse, -Score::ONE, NoteLabel::ReverseKomi, "whole points, such as 5"),
    ] {
        let Some(line) = line else { continue };
        let sum = whole_number::<i32>(&line.text)
            .map(|count| komi.map_or(0, Score::thousandths) + i64::from(count) * unit);
        komi = sum
            .filter(|&sum| is_possible_score(sum, builder.record.size))
            .map(Score::from_thousandths);
        if komi.is_none() {
            return builder.unreadable(label, line, WarningKind::Komi, expected);
        }
    }
    builder.record.komi = komi;
    if let Some((line, komi)) = reverse.zip(komi) {
        let message = format!(
            "DUM is {}, which seems to mean a komi of {komi}; expected 0",
            Quoted(&line.text)
        );
        builder.warnings.add(line.number, WarningKind::ReverseKomi, message);
    }
}

/// Sets the date and the time from `2020- 8-21-22-55- 3` or `2020:08:21:22:55`. Of a text in the
/// client's language, such as `2014年7月2日 下午 7:15`, only the day is read.
pub(super) fn read_start(line: &DecodedLine<'_>, builder: &mut RecordBuilder) {
    let parts: Option<Vec<u32>> =
        line.text.split(['-', ':']).map(|it| it.trim().parse().ok()).collect();
    let (date, time) = match parts.as_deref() {
        Some(&[year, month, day, ref time @ ..]) => (calendar_day(year, month, day), time),
        _ => (read_date(&fold(&line.text)).map(|(date, _)| date), &[][..]),
    };
    builder.record.date = date;
    builder.record.time = date.and(match *time {
        [hour, minute] => NaiveTime::from_hms_opt(hour, minute, 0),
        [hour, minute, second] => NaiveTime::from_hms_opt(hour, minute, second),
        _ => None,
    });
    if date.is_none() || builder.record.time.is_none() && !time.is_empty() {
        builder.unreadable(
            NoteLabel::Date,
            line,
            WarningKind::Date,
            "a real day and time, such as 2014-07-05-21-07-03",
        );
    } else if parts.is_none() {
        builder.note(NoteLabel::Date, line);
    }
}

/// The sentence that states the time limit, if the header has no numbers such as `600-30-3` for it.
/// Where those numbers belong, words without any digit mean that there is no limit, and give
/// `None`.
pub(super) fn time_in_words<'a>(entries: &Entries<'a>) -> Option<Line<'a>> {
    let Some(line) = entries.value(TIME) else { return entries.get("GAMETIME") };
    matches!(line.bytes.iter().position(u8::is_ascii_digit), Some(1..)).then_some(line)
}

/// Sets the time limits from a value such as `600-30-3`, which is 600 seconds and then 3 periods of
/// 30 seconds. `words` is what [`time_in_words`] found, and draws a warning.
pub(super) fn read_time_limits(
    entries: &Entries<'_>,
    words: &DecodedLine<'_>,
    builder: &mut RecordBuilder,
) {
    const EXPECTED: &str = "three numbers, such as 600-30-3";
    if !words.text.is_empty() {
        return builder.unreadable(NoteLabel::TimeLimit, words, WarningKind::MainTime, EXPECTED);
    }
    let Some(line) = entries.value(TIME).filter(|it| it.bytes[0].is_ascii_digit()) else { return };
    let numbers: Option<Vec<u32>> = line.bytes.split(|&byte| byte == b'-').map(number).collect();
    let (main, seconds, periods) = match numbers.as_deref() {
        Some(&[main, seconds, periods]) if entries.packed_value(TIME).is_some() => {
            (main, seconds, periods)
        }
        // The tag has the main time last.
        Some(&[seconds, periods, main]) => (main, seconds, periods),
        _ => {
            let line = DecodedLine::of(line, builder.charset);
            return builder.unreadable(
                NoteLabel::TimeLimit,
                &line,
                WarningKind::MainTime,
                EXPECTED,
            );
        }
    };
    let record = &mut builder.record;
    record.main_time = (main > 0).then(|| Duration::from_secs(main.into()));
    record.byoyomi = (seconds > 0 && periods > 0).then_some(Byoyomi { periods, seconds });
}
