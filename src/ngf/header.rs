//! Parses the fields of a header.

use std::time::Duration;

use super::komi::{StatedResult, parse_komi};
use super::layout::{Dialect, Field};
use crate::builder::RecordBuilder;
use crate::builder::setup::{implied_rules, parse_handicap, parse_size};
use crate::charset::DecodedLine;
use crate::diagnostic::{Error, WarningKind};
use crate::language::date::{parse_date, parse_time};
use crate::language::player::parse_player;
use crate::language::result::parse_result;
use crate::language::text::{normalize, parse_integer};
use crate::record::{Byoyomi, GameRecord, NoteLabel};

/// The server's viewer does not treat this main time as minutes. What it stands for is not known.
const MAIN_TIME_MARKER: u32 = 599;

/// The decoded lines of a header, one for each field of its dialect.
pub(super) struct Header<'a> {
    dialect: Dialect,
    lines: &'a [DecodedLine<'a>],
}

impl<'a> Header<'a> {
    pub fn new(dialect: Dialect, lines: &'a [DecodedLine<'a>]) -> Self {
        Self { dialect, lines }
    }

    /// Parses the size and the handicap into `record`, and returns the handicap.
    pub fn parse_board(&self, record: &mut GameRecord) -> Result<u8, Error> {
        let size = self.line(Field::Size);
        let handicap = self.line(Field::Handicap);
        record.size = parse_size(&size.text, size.number)?;
        let (handicap, stones) = parse_handicap(&handicap.text, handicap.number, record.size)?;
        record.handicap_stones = stones;
        Ok(handicap)
    }

    /// Parses every field but the size and the handicap. The record must already have its moves.
    pub fn parse_game_info(
        &self,
        handicap: u8,
        comment_result: Option<StatedResult<'a>>,
        builder: &mut RecordBuilder,
    ) {
        self.parse_text_fields(&mut builder.record);
        let result = self.resolve_result(comment_result, builder);
        // A lone 1 on the byo-yomi line is a flag that awards the komi to Black.
        let byoyomi = self.non_empty_line(Field::Byoyomi).filter(|line| line.text != "0");
        let reverse_flag = byoyomi.filter(|line| parse_integer(&line.text) == Some(1_u8));
        let komi_line = self.line(Field::Komi);
        let komi = if komi_line.text.is_empty() {
            builder.warn_missing_komi(komi_line.number);
            None
        } else {
            parse_komi(komi_line, handicap, reverse_flag, result, builder)
        };
        builder.record.komi = komi;
        let is_counted_in_stones = result.is_some_and(|result| result.parsed.is_counted_in_stones);
        builder.record.rules = implied_rules(komi, is_counted_in_stones);
        if let Some(line) = self.non_empty_line(Field::Date) {
            parse_date_line(line, builder);
        }
        if let Some(line) = self.non_empty_line(Field::MainTime) {
            parse_main_time(line, builder);
        }
        // If there is no komi to reverse, the 1 is reported as an unreadable byo-yomi.
        let is_flag_used = reverse_flag.is_some() && komi.is_some();
        if let Some(line) = byoyomi
            && !is_flag_used
        {
            parse_byoyomi(line, builder);
        }
        check_move_count(self.line(Field::MoveCount), builder);
    }

    /// Parses the fields that accept any text.
    fn parse_text_fields(&self, record: &mut GameRecord) {
        for (field, line) in self.dialect.fields().iter().zip(self.lines) {
            if line.text.is_empty() {
                continue;
            }
            match field {
                Field::Title => record.event = Some(line.text.as_ref().into()),
                Field::Place => record.place = Some(line.text.as_ref().into()),
                Field::White => record.white = parse_player(&line.text),
                Field::Black => record.black = parse_player(&line.text),
                Field::Unknown => record.notes.push(line.text.as_ref().into()),
                _ => {}
            }
        }
    }

    /// Sets the record's result from `comment_result`, or else from the result line. Returns `None`
    /// if there is no result, or if it is unreadable.
    fn resolve_result(
        &self,
        comment_result: Option<StatedResult<'a>>,
        builder: &mut RecordBuilder,
    ) -> Option<StatedResult<'a>> {
        let (parsed, line) = if let Some(StatedResult { parsed, line }) = comment_result {
            (Some(parsed), line)
        } else {
            let line = self.non_empty_line(Field::Result)?;
            builder.add_note(NoteLabel::Result, line);
            (parse_result(&line.text), line)
        };
        Some(StatedResult { parsed: builder.set_result(parsed, line)?, line })
    }

    /// Returns the line of a field that both dialects have.
    fn line(&self, field: Field) -> &'a DecodedLine<'a> {
        &self.lines[self.dialect.index_of(field).expect("both dialects have the field")]
    }

    /// Returns the line of `field`, or `None` if it is empty or the dialect has no such field.
    fn non_empty_line(&self, field: Field) -> Option<&'a DecodedLine<'a>> {
        let line = &self.lines[self.dialect.index_of(field)?];
        (!line.text.is_empty()).then_some(line)
    }
}

fn parse_date_line(line: &DecodedLine<'_>, builder: &mut RecordBuilder) {
    let normalized = normalize(&line.text);
    let expected = match parse_date(&normalized) {
        None => "a real day with the year first, such as 20140705",
        Some((date, rest)) => {
            builder.record.date = Some(date);
            builder.record.time = parse_time(rest);
            if builder.record.time.is_some() || rest.is_empty() {
                return;
            }
            "only a valid time such as [21:07] after the day"
        }
    };
    builder.warn_unreadable(NoteLabel::Date, line, WarningKind::Date, expected);
}

fn parse_main_time(line: &DecodedLine<'_>, builder: &mut RecordBuilder) {
    match parse_integer(&line.text) {
        Some(0) => {}
        Some(MAIN_TIME_MARKER) => builder.add_note(NoteLabel::MainTime, line),
        Some(minutes) => builder.record.main_time = Some(Duration::from_secs(60) * minutes),
        None => builder.warn_unreadable(
            NoteLabel::MainTime,
            line,
            WarningKind::MainTime,
            "a whole number of minutes",
        ),
    }
}

fn parse_byoyomi(line: &DecodedLine<'_>, builder: &mut RecordBuilder) {
    let numbers: Option<Vec<u32>> =
        normalize(&line.text).split(' ').map(|word| word.parse().ok()).collect();
    match numbers.as_deref() {
        Some([0] | [0, 0]) => {}
        Some(&[seconds @ 1..=u32::MAX, periods @ 1..=u32::MAX]) => {
            builder.record.byoyomi = Some(Byoyomi { periods, seconds });
        }
        _ => {
            let expected = "0, or seconds and periods such as \"30 3\"";
            builder.warn_unreadable(NoteLabel::Byoyomi, line, WarningKind::Byoyomi, expected);
        }
    }
}

/// Warns if the stated move count is wrong, or empty, which could hide a truncated record.
///
/// The count may or may not include the passes. As a result, a record that does not count them
/// looks complete if it has lost as many moves as it has passes.
fn check_move_count(line: &DecodedLine<'_>, builder: &mut RecordBuilder) {
    let found = builder.record.moves.len();
    match parse_integer::<usize>(&line.text) {
        None => builder.warn_unreadable(
            NoteLabel::MoveCount,
            line,
            WarningKind::MoveCount,
            "a whole number",
        ),
        Some(stated) if stated == found || stated == builder.record.non_pass_move_count() => {}
        Some(stated) => {
            let message =
                format!("the header says {stated} moves were played, but the record has {found}");
            builder.warnings.add_once(line.number, WarningKind::MoveCount, message);
            builder.add_missing_moves_note(found, stated);
        }
    }
}
