//! The meaning of each header line.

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

/// The viewer takes this main time for a marker, not for minutes.
const MAIN_TIME_MARKER: u32 = 599;

pub(super) struct Header<'a> {
    fields: &'static [Field],
    lines: &'a [DecodedLine<'a>],
}

impl<'a> Header<'a> {
    pub fn new(dialect: Dialect, lines: &'a [DecodedLine<'a>]) -> Self {
        Self { fields: dialect.fields(), lines }
    }

    /// Reads the lines that put stones on the board, and gives the handicap.
    pub fn parse_board(&self, record: &mut GameRecord) -> Result<u8, Error> {
        let (size, handicap) = (self.line(Field::Size), self.line(Field::Handicap));
        record.size = parse_size(&size.text, size.number)?;
        let (handicap, stones) = parse_handicap(&handicap.text, handicap.number, record.size)?;
        record.handicap_stones = stones;
        Ok(handicap)
    }

    /// Reads the other lines, once the record has its moves.
    pub fn parse_game_info(
        &self,
        handicap: u8,
        comment_result: StatedResult<'a>,
        builder: &mut RecordBuilder,
    ) {
        let record = &mut builder.record;
        for (field, line) in self.fields.iter().zip(self.lines).filter(|it| !it.1.text.is_empty()) {
            match field {
                Field::Event => record.event = Some(line.text.as_ref().into()),
                Field::Place => record.place = Some(line.text.as_ref().into()),
                Field::White => record.white = parse_player(&line.text),
                Field::Black => record.black = parse_player(&line.text),
                Field::Unknown => record.notes.push(line.text.as_ref().into()),
                _ => {}
            }
        }
        let result = match comment_result {
            Some((parsed, line)) => Some((builder.set_result(Some(parsed), line), line)),
            None => self.non_empty_line(Field::Result).map(|line| {
                builder.add_note(NoteLabel::Result, line);
                (builder.set_result(parse_result(&line.text), line), line)
            }),
        };
        let result = result.and_then(|(parsed, line)| Some((parsed?, line)));
        // Line 7 is the byo-yomi, unless it is a lone 1, which gives the komi to Black.
        let mut byoyomi = self.non_empty_line(Field::Byoyomi).filter(|line| line.text != "0");
        let reverse_flag = byoyomi.filter(|line| parse_integer(&line.text) == Some(1_u8));
        match self.non_empty_line(Field::Komi) {
            Some(line) => parse_komi(line, handicap, reverse_flag, result, builder),
            None => builder.warn_missing_komi(self.line(Field::Komi).number),
        }
        // If there is no komi to reverse, the 1 stays, and is reported as an unreadable byo-yomi.
        byoyomi.take_if(|_| reverse_flag.is_some() && builder.record.komi.is_some());
        let is_counted_in_stones = result.is_some_and(|(parsed, _)| parsed.is_counted_in_stones);
        builder.record.rules = implied_rules(builder.record.komi, is_counted_in_stones);
        if let Some(line) = self.non_empty_line(Field::Date) {
            parse_date_line(line, builder);
        }
        if let Some(line) = self.non_empty_line(Field::MainTime) {
            parse_main_time(line, builder);
        }
        if let Some(line) = byoyomi {
            parse_byoyomi(line, builder);
        }
        check_move_count(self.line(Field::MoveCount), builder);
    }

    /// The line of a field, which is empty if the dialect has none.
    fn line(&self, field: Field) -> &'a DecodedLine<'a> {
        let index = self.fields.iter().position(|&it| it == field);
        index.map_or(const { &DecodedLine::empty(0) }, |index| &self.lines[index])
    }

    fn non_empty_line(&self, field: Field) -> Option<&'a DecodedLine<'a>> {
        Some(self.line(field)).filter(|line| !line.text.is_empty())
    }
}

fn parse_date_line(line: &DecodedLine<'_>, builder: &mut RecordBuilder) {
    let normalized = normalize(&line.text);
    let expected = match parse_date(&normalized) {
        None => "a real day with the year first, such as 20140705",
        Some((date, rest)) => {
            (builder.record.date, builder.record.time) = (Some(date), parse_time(rest));
            if builder.record.time.is_some() || rest.is_empty() {
                return;
            }
            "nothing after the day but a time such as [21:07]"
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
        normalize(&line.text).split(' ').map(|it| it.parse().ok()).collect();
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

/// The count may or may not include the passes. The price is that a record which does not count
/// them looks whole if it has lost as many moves as it has passes. An empty count draws a warning,
/// since it would hide a record cut short.
fn check_move_count(line: &DecodedLine<'_>, builder: &mut RecordBuilder) {
    let (found, stones) = (builder.record.moves.len(), || builder.record.stone_count());
    match parse_integer::<usize>(&line.text) {
        None => builder.warn_unreadable(
            NoteLabel::MoveCount,
            line,
            WarningKind::MoveCount,
            "a whole number",
        ),
        Some(stated) if stated == found || stated == stones() => {}
        Some(stated) => {
            let message = format!("found {found} moves; expected {stated}, as this line says");
            builder.warnings.add(line.number, WarningKind::MoveCount, message);
            builder.add_missing_moves_note(found, stated);
        }
    }
}
