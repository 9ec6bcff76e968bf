//! The meaning of each header line.

use super::komi::read_komi;
use super::layout::{Dialect, Field};
use crate::charset::DecodedLine;
use crate::diagnostic::{Error, Quoted, WarningKind};
use crate::language::date::{read_date, read_time};
use crate::language::player::read_player;
use crate::language::result::{Doubt, ResultReading, read_result};
use crate::language::spelling::{fold, whole_number};
use crate::parsed::Parsing;
use crate::record::{Byoyomi, GameRecord, Outcome};
use crate::setup::{read_handicap, read_size};

/// The viewer takes this main time for a marker, not for minutes.
const MAIN_TIME_MARKER: u32 = 599;

/// A result that was understood, and the line that states it.
type StatedResult<'a> = Option<(ResultReading, &'a DecodedLine<'a>)>;

pub(super) struct Header<'a> {
    fields: &'static [Field],
    lines: &'a [DecodedLine<'a>],
}

impl<'a> Header<'a> {
    pub fn new(dialect: Dialect, lines: &'a [DecodedLine<'a>]) -> Self {
        Self { fields: dialect.fields(), lines }
    }

    /// Reads the lines that put stones on the board, and gives the handicap.
    pub fn read_board(&self, record: &mut GameRecord) -> Result<u8, Error> {
        let (size, handicap) = (self.line(Field::Size), self.line(Field::Handicap));
        record.size = read_size(&size.text, size.number)?;
        let (handicap, stones) = read_handicap(&handicap.text, handicap.number, record.size)?;
        record.handicap_stones = stones;
        Ok(handicap)
    }

    /// Reads the other lines, once the record has its moves.
    pub fn read_description(
        &self,
        handicap: u8,
        commented: StatedResult<'a>,
        parsing: &mut Parsing,
    ) {
        let record = &mut parsing.record;
        for (field, line) in self.fields.iter().zip(self.lines).filter(|it| !it.1.text.is_empty()) {
            match field {
                Field::Event => record.event = Some(line.text.as_ref().into()),
                Field::Place => record.place = Some(line.text.as_ref().into()),
                Field::White => record.white = read_player(&line.text),
                Field::Black => record.black = read_player(&line.text),
                Field::Unknown => record.notes.push(line.text.as_ref().into()),
                _ => {}
            }
        }
        let result = commented.or_else(|| read_result_line(self.filled(Field::Result)?, parsing));
        if let Some((reading, line)) = &result {
            accept_result(reading, line, parsing);
        }
        if let Some(line) = self.filled(Field::Komi) {
            read_komi_line(line, handicap, result, parsing);
        }
        if let Some(line) = self.filled(Field::Date) {
            read_date_line(line, parsing);
        }
        if let Some(line) = self.filled(Field::MainTime) {
            read_main_time(line, parsing);
        }
        if let Some(line) = self.filled(Field::Byoyomi).filter(|line| line.text != "0") {
            read_byoyomi(line, parsing);
        }
        check_move_count(self.line(Field::MoveCount), parsing);
    }

    /// The line of a field, which is empty if the dialect has none.
    fn line(&self, field: Field) -> &'a DecodedLine<'a> {
        let index = self.fields.iter().position(|&it| it == field);
        index.map_or(&DecodedLine::EMPTY, |index| &self.lines[index])
    }

    fn filled(&self, field: Field) -> Option<&'a DecodedLine<'a>> {
        Some(self.line(field)).filter(|line| !line.text.is_empty())
    }
}

fn read_result_line<'a>(line: &'a DecodedLine<'a>, parsing: &mut Parsing) -> StatedResult<'a> {
    parsing.note("Result", line);
    let reading = read_result(&line.text);
    if reading.is_none() {
        parsing.record.outcome = Some(Outcome::Unknown);
        warn_of_result(
            line,
            "cannot be read; expected a winner, a draw or a stopped game",
            parsing,
        );
    }
    Some((reading?, line))
}

fn accept_result(reading: &ResultReading, line: &DecodedLine<'_>, parsing: &mut Parsing) {
    parsing.record.outcome = Some(reading.outcome);
    let why = match reading.doubt {
        None => return,
        Some(Doubt::UnknownWords) => {
            "has unknown words; expected a side, a win or loss, and a reason or margin"
        }
        Some(Doubt::UnclearMargin) => "has no clear reason or margin; expected just one",
        Some(Doubt::StonesOrPoints) => {
            "may count stones or points, so only the winner is kept; expected totals or a fraction"
        }
    };
    warn_of_result(line, why, parsing);
}

fn warn_of_result(line: &DecodedLine<'_>, why: &str, parsing: &mut Parsing) {
    let message = format!("the result {} {why}", Quoted(&line.text));
    parsing.warnings.add(line.number, WarningKind::Result, message);
}

fn read_komi_line(
    line: &DecodedLine<'_>,
    handicap: u8,
    result: StatedResult<'_>,
    parsing: &mut Parsing,
) {
    let reading = result.as_ref().map(|(reading, _)| reading);
    let Some(komi) = read_komi(&fold(&line.text), handicap, reading) else {
        return parsing.unreadable("Komi", line, WarningKind::Komi, "a number such as 6 or 6.5");
    };
    parsing.record.komi = Some(komi.score);
    if let Some((implied, (_, result))) = komi.contradiction.zip(result) {
        let message = format!(
            "the totals in the result imply a komi of {implied}; \
             expected {}, as on line {}, and kept that",
            komi.score, line.number
        );
        parsing.warnings.add(result.number, WarningKind::KomiMismatch, message);
    }
}

fn read_date_line(line: &DecodedLine<'_>, parsing: &mut Parsing) {
    let folded = fold(&line.text);
    let expected = match read_date(&folded) {
        None => "a real day with the year first, such as 20140705",
        Some((date, rest)) => {
            (parsing.record.date, parsing.record.time) = (Some(date), read_time(rest));
            if parsing.record.time.is_some() || rest.is_empty() {
                return;
            }
            "nothing after the day but a time such as [21:07]"
        }
    };
    parsing.unreadable("Date", line, WarningKind::Date, expected);
}

fn read_main_time(line: &DecodedLine<'_>, parsing: &mut Parsing) {
    match whole_number(&line.text) {
        Some(0) => {}
        Some(MAIN_TIME_MARKER) => parsing.note("Main time", line),
        Some(minutes) => parsing.record.main_minutes = Some(minutes),
        None => parsing.unreadable(
            "Main time",
            line,
            WarningKind::MainTime,
            "a whole number of minutes",
        ),
    }
}

fn read_byoyomi(line: &DecodedLine<'_>, parsing: &mut Parsing) {
    let numbers: Option<Vec<u32>> = fold(&line.text).split(' ').map(|it| it.parse().ok()).collect();
    match numbers.as_deref() {
        Some([0] | [0, 0]) => {}
        Some(&[seconds @ 1..=u32::MAX, periods @ 1..=u32::MAX]) => {
            parsing.record.byoyomi = Some(Byoyomi { periods, seconds });
        }
        _ => {
            let expected = "0, or seconds and periods such as \"30 3\"";
            parsing.unreadable("Byo-yomi", line, WarningKind::Byoyomi, expected);
        }
    }
}

/// The count may or may not include the passes. An empty one would hide a record cut short.
fn check_move_count(line: &DecodedLine<'_>, parsing: &mut Parsing) {
    let (found, stones) = (parsing.record.moves.len(), || parsing.record.stones_played());
    match whole_number::<usize>(&line.text) {
        None => parsing.unreadable("Move count", line, WarningKind::MoveCount, "a whole number"),
        Some(stated) if stated == found || stated == stones() => {}
        Some(stated) => {
            let message = format!("found {found} moves; expected {stated}, as this line says");
            parsing.warnings.add(line.number, WarningKind::MoveCount, message);
        }
    }
}
