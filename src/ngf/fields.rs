//! The meaning of each header line.

use super::date::{read_date, read_time};
use super::entry::Entry;
use super::handicap::{LARGEST_HANDICAP, handicap_stones};
use super::komi::read_komi;
use super::layout::{Dialect, HEADER_LINES};
use super::outcome::{Doubt, ResultReading, read_result};
use super::player::read_player;
use super::text::fold;
use crate::diagnostic::{Quoted, Warnings};
use crate::record::{BoardSize, Byoyomi, GameRecord, Outcome};
use crate::{Error, ErrorKind, WarningKind};

/// The header's lines, in the order of the current dialect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Event,
    Size,
    White,
    Black,
    Place,
    Handicap,
    Byoyomi,
    Komi,
    Date,
    MainTime,
    Result,
    MoveCount,
    /// Two lines of the `GI` dialect whose meaning is not known.
    FirstUnknown,
    SecondUnknown,
}

pub(super) const FIELDS: usize = Field::SecondUnknown as usize + 1;

impl Field {
    /// The field on each line of a [`super::layout::Layout`].
    pub fn order(dialect: Dialect) -> [Self; HEADER_LINES] {
        use Field::*;
        match dialect {
            Dialect::Current => [
                Event, Size, White, Black, Place, Handicap, Byoyomi, Komi, Date, MainTime, Result,
                MoveCount,
            ],
            // There are only eleven lines, so the first place is never filled.
            Dialect::Gi => [
                Result,
                Event,
                White,
                Black,
                FirstUnknown,
                SecondUnknown,
                Date,
                Size,
                Handicap,
                Byoyomi,
                Komi,
                MoveCount,
            ],
        }
    }
}

/// The viewer takes this main time for a marker, not for minutes.
const MAIN_TIME_MARKER: u32 = 599;

/// Fills a record from the header. A line that only describes the game is never an error: if it
/// cannot be read, it draws a warning and is kept as a note.
pub(super) struct HeaderReader<'a> {
    pub entries: [Entry<'a>; FIELDS],
    pub record: &'a mut GameRecord,
    pub warnings: &'a mut Warnings,
}

impl<'a> HeaderReader<'a> {
    /// Reads the lines that put stones on the board, and gives the handicap.
    pub fn read_board(&mut self) -> Result<u8, Error> {
        let refuse = |field: Field, kind, what, expected: &str| {
            let Entry { line, text } = &self.entries[field as usize];
            Error::at(*line, kind, format!("the {what} is {}; expected {expected}", Quoted(text)))
        };
        let size = self.number(Field::Size).and_then(BoardSize::new);
        let size = size.ok_or_else(|| {
            refuse(Field::Size, ErrorKind::Size, "board size", "a number from 2 to 25")
        })?;
        let bad_handicap =
            |expected| refuse(Field::Handicap, ErrorKind::Handicap, "handicap", expected);
        let handicap =
            self.number(Field::Handicap).filter(|&handicap| handicap <= LARGEST_HANDICAP);
        let handicap = handicap.ok_or_else(|| bad_handicap("a number from 0 to 9"))?;
        self.record.handicap_stones = handicap_stones(size, handicap).ok_or_else(|| {
            bad_handicap("0 or 1, as only odd boards from 7x7 up have handicap points")
        })?;
        self.record.size = size;
        Ok(handicap)
    }

    /// Reads the other lines, once the record has its moves.
    pub fn read_description(
        mut self,
        handicap: u8,
        commented_result: Option<(ResultReading, Entry<'a>)>,
    ) {
        self.record.event = self.take(Field::Event).map(|entry| entry.text.into_owned());
        self.record.place = self.take(Field::Place).map(|entry| entry.text.into_owned());
        self.record.white = read_player(&self.entries[Field::White as usize].text);
        self.record.black = read_player(&self.entries[Field::Black as usize].text);
        for field in [Field::FirstUnknown, Field::SecondUnknown] {
            let note = self.take(field).map(|entry| entry.text.into_owned());
            self.record.notes.extend(note);
        }
        let result = match commented_result {
            Some((reading, entry)) => Some((Some(reading), entry)),
            None => self.take(Field::Result).map(|entry| {
                self.note("Result", &entry);
                (read_result(&entry.text), entry)
            }),
        };
        if let Some((reading, entry)) = &result {
            self.accept_result(reading.as_ref(), entry);
        }
        self.read_komi(handicap, result);
        self.read_date();
        self.read_main_time();
        self.read_byoyomi();
        self.check_move_count();
    }

    fn accept_result(&mut self, reading: Option<&ResultReading>, entry: &Entry) {
        self.record.outcome = Some(reading.map_or(Outcome::Unknown, |reading| reading.outcome));
        let why = match reading.map(|reading| reading.doubt) {
            Some(None) => return,
            None => "cannot be read; expected a winner, a draw or a stopped game",
            Some(Some(Doubt::UnknownWords)) => {
                "has unknown words; expected a side, a win or loss, and a reason or margin"
            }
            Some(Some(Doubt::UnclearMargin)) => "has no clear reason or margin; expected just one",
            Some(Some(Doubt::StonesOrPoints)) => {
                "may count stones or points, so only the winner is kept; expected totals or a fraction"
            }
        };
        self.warnings.add(
            entry.line,
            WarningKind::Result,
            format_args!("the result {} {why}", Quoted(&entry.text)),
        );
    }

    fn read_komi(&mut self, handicap: u8, result: Option<(Option<ResultReading>, Entry)>) {
        let Some(entry) = self.take(Field::Komi) else { return };
        let reading = result.as_ref().and_then(|(reading, _)| reading.as_ref());
        let Some(komi) = read_komi(&fold(&entry.text), handicap, reading) else {
            return self.unreadable("Komi", &entry, WarningKind::Komi, "a number such as 6 or 6.5");
        };
        self.record.komi = Some(komi.score);
        if let Some((implied, (_, result))) = komi.contradiction.zip(result) {
            let message = format!(
                "the totals in the result imply a komi of {implied}; \
                 expected {}, as on line {}, and kept that",
                komi.score, entry.line
            );
            self.warnings.add(result.line, WarningKind::KomiMismatch, message);
        }
    }

    fn read_date(&mut self) {
        let Some(entry) = self.take(Field::Date) else { return };
        let folded = fold(&entry.text);
        let Some((date, rest)) = read_date(&folded) else {
            return self.unreadable(
                "Date",
                &entry,
                WarningKind::Date,
                "a real day with the year first, such as 20140705",
            );
        };
        (self.record.date, self.record.time) = (Some(date), read_time(rest));
        if self.record.time.is_none() && !rest.is_empty() {
            self.unreadable(
                "Date",
                &entry,
                WarningKind::Date,
                "nothing after the day but a time such as [21:07]",
            );
        }
    }

    fn read_main_time(&mut self) {
        let minutes = self.number(Field::MainTime);
        let Some(entry) = self.take(Field::MainTime) else { return };
        match minutes {
            Some(0) => {}
            Some(MAIN_TIME_MARKER) => self.note("Main time", &entry),
            Some(minutes) => self.record.main_minutes = Some(minutes),
            None => self.unreadable(
                "Main time",
                &entry,
                WarningKind::MainTime,
                "a whole number of minutes",
            ),
        }
    }

    fn read_byoyomi(&mut self) {
        let Some(entry) = self.take(Field::Byoyomi).filter(|entry| entry.text != "0") else {
            return;
        };
        let numbers: Option<Vec<u32>> =
            fold(&entry.text).split(' ').map(|word| word.parse().ok()).collect();
        match numbers.as_deref() {
            Some([0] | [0, 0]) => {}
            Some(&[seconds, periods]) if seconds > 0 && periods > 0 => {
                self.record.byoyomi = Some(Byoyomi { periods, seconds })
            }
            _ => self.unreadable(
                "Byo-yomi",
                &entry,
                WarningKind::Byoyomi,
                "0, or seconds and periods such as \"30 3\"",
            ),
        }
    }

    /// The count may or may not include the passes. An empty one would hide a record cut short.
    fn check_move_count(&mut self) {
        let stated = self.number::<usize>(Field::MoveCount);
        let entry = std::mem::take(&mut self.entries[Field::MoveCount as usize]);
        let moves = &self.record.moves;
        let found = moves.len();
        match stated {
            None => self.unreadable("Move count", &entry, WarningKind::MoveCount, "a whole number"),
            Some(stated)
                if stated == found
                    || stated == moves.iter().filter(|it| it.point.is_some()).count() => {}
            Some(stated) => {
                let message = format!("found {found} moves; expected {stated}, as this line says");
                self.warnings.add(entry.line, WarningKind::MoveCount, message);
            }
        }
    }

    fn number<T: std::str::FromStr>(&self, field: Field) -> Option<T> {
        let text = &self.entries[field as usize].text;
        text.parse().or_else(|_| fold(text).parse()).ok()
    }

    fn take(&mut self, field: Field) -> Option<Entry<'a>> {
        Some(std::mem::take(&mut self.entries[field as usize]))
            .filter(|entry| !entry.text.is_empty())
    }

    fn note(&mut self, label: &str, entry: &Entry) {
        if !entry.text.is_empty() {
            self.record.notes.push([label, ": ", &entry.text].concat());
        }
    }

    fn unreadable(&mut self, label: &str, entry: &Entry, kind: WarningKind, expected: &str) {
        self.note(label, entry);
        let what = label.to_ascii_lowercase();
        self.warnings.add(
            entry.line,
            kind,
            format_args!("the {what} is {}; expected {expected}", Quoted(&entry.text)),
        );
    }
}
