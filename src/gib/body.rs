//! Parses the commands between `\GS` and `\GE`: the handicap, stones, passes and undos.

use super::syntax::{Command, GibLine, consume_number, words};
use crate::builder::RecordBuilder;
use crate::diagnostic::{Error, WarningKind};
use crate::input::text::{Line, Lines, trim_padding};
use crate::record::{Color, Move};

const EXPECTED_COMMAND: &str = "a command such as STO 0 2 1 15 3";

/// What is known about a parsed body, apart from its moves.
pub(super) struct Body {
    /// The line number of each move.
    pub move_lines: Vec<u64>,
    /// The number of the last line, if the body ends without `\GE`.
    pub truncated_at: Option<u64>,
    /// Whether the number of moves can be checked against the header. It cannot after an undo,
    /// since it is unknown how `TCNT` counts those.
    pub is_countable: bool,
}

/// Returns the handicap argument of `INI`, or `None` if the first command is not `INI`.
pub(super) fn stated_handicap(mut lines: Lines<'_>) -> Option<Line<'_>> {
    let (line, command, rest) =
        lines.find_map(|line| match GibLine::classify(trim_padding(line.bytes)) {
            GibLine::Command(command, rest) => Some((line, command, rest)),
            _ => None,
        })?;
    (command == Command::Init)
        .then(|| Line { bytes: words(rest).nth(1).unwrap_or_default(), ..line })
}

/// Parses a body, and adds its moves to the builder's record. `lacks_final_newline` means that the
/// last line has no line ending, and so may be truncated.
pub(super) fn parse_body(
    lines: Lines<'_>,
    lacks_final_newline: bool,
    builder: &mut RecordBuilder,
) -> Result<Body, Error> {
    let max_commands = lines.rest.len() / "STO 0 9 1 1 1\n".len();
    builder.record.moves.reserve(max_commands);
    let move_lines = Vec::with_capacity(max_commands);
    let mut parser = BodyParser {
        lines,
        lacks_final_newline,
        builder,
        body: Body { move_lines, truncated_at: None, is_countable: true },
        preamble_lines: Vec::new(),
        has_command: false,
        next_serial: None,
        stray: None,
    };
    loop {
        match parser.parse_line()? {
            Next::Line => {}
            Next::End => {
                parser.check_trailing_text()?;
                return Ok(parser.body);
            }
            Next::Review => return Ok(Body { truncated_at: None, ..parser.body }),
        }
    }
}

/// How parsing continues after a line.
enum Next {
    Line,
    /// The moves have ended, and only blank lines should follow.
    End,
    /// A review has started, and the rest is skipped.
    Review,
}

struct BodyParser<'a, 'b> {
    /// The lines that have not been read yet.
    lines: Lines<'a>,
    lacks_final_newline: bool,
    builder: &'b mut RecordBuilder,
    body: Body,
    /// The lines of numbers above the first command. There should be two. One of them counts the
    /// commands, but not reliably, so neither is used.
    preamble_lines: Vec<Line<'a>>,
    has_command: bool,
    /// The serial number that the next command should have, if that is known.
    next_serial: Option<u32>,
    /// The first line that is not GIB. It is an error if a move follows it.
    stray: Option<Line<'a>>,
}

impl<'a> BodyParser<'a, '_> {
    fn parse_line(&mut self) -> Result<Next, Error> {
        let Some(line) = self.lines.next() else { return Ok(Next::End) };
        let text = trim_padding(line.bytes);
        if text.is_empty() {
            return Ok(Next::Line);
        }
        self.body.truncated_at = Some(line.number);
        match GibLine::classify(text) {
            GibLine::Command(command, rest) => return self.parse_command(command, rest, line),
            GibLine::BodyStart => {}
            GibLine::BodyEnd => {
                self.body.truncated_at = None;
                return Ok(Next::End);
            }
            _ => {
                let is_preamble =
                    !self.has_command && text[0].is_ascii_digit() && !contains_command(text);
                if is_preamble {
                    self.preamble_lines.push(line);
                } else {
                    self.stray.get_or_insert(line);
                }
            }
        }
        Ok(Next::Line)
    }

    /// Parses a command. `rest` is its serial number and arguments, such as `2 1 15 3`.
    fn parse_command(
        &mut self,
        command: Command,
        mut rest: &[u8],
        line: Line<'a>,
    ) -> Result<Next, Error> {
        self.has_command = true;
        if command != Command::Stone && contains_command(rest) {
            let why = "has a second command on the same line";
            return Err(self.builder.bad_move_error(line, why));
        }
        self.check_serial(command, consume_number(&mut rest), line);
        if let (Command::Stone | Command::Pass, Some(stray)) = (command, self.stray) {
            return Err(self.builder.text_between_moves_error(stray, EXPECTED_COMMAND));
        }
        match command {
            Command::Stone => return self.parse_stone(rest, line),
            Command::Pass => self.add_pass(line),
            Command::Undo => self.undo_move(line),
            Command::Review => {
                let why = "starts a review after the game";
                self.builder.warn_line(line, WarningKind::Commentary, "command", why);
                return Ok(Next::Review);
            }
            Command::Unknown => {
                let why = "is unknown";
                self.builder.warn_line(line, WarningKind::UnknownCommand, "command", why);
            }
            Command::Init | Command::Scoring | Command::ResetSerial => {}
        }
        Ok(Next::Line)
    }

    /// Warns unless the serial number is one more than the previous one. Any number may follow
    /// `IDX`.
    fn check_serial(&mut self, command: Command, serial: Option<u32>, line: Line<'_>) {
        if command == Command::ResetSerial {
            self.next_serial = None;
            return;
        }
        if self.next_serial.is_some() && serial != self.next_serial {
            let why = "is out of sequence, so moves may be missing or repeated";
            self.builder.warn_line(line, WarningKind::MoveCounter, "command", why);
        }
        self.next_serial = serial.map(|serial| serial.saturating_add(1));
    }

    /// Parses a stone's colour, column and row, such as `1 15 3`.
    fn parse_stone(&mut self, mut arguments: &[u8], line: Line<'_>) -> Result<Next, Error> {
        let color = consume_number(&mut arguments);
        let column = consume_number(&mut arguments);
        let row = consume_number(&mut arguments);
        if !arguments.is_empty() && (row.is_some() || contains_command(arguments)) {
            let why = "has extra text after its colour, column and row";
            return Err(self.builder.bad_move_error(line, why));
        }
        if self.may_be_truncated(row) {
            let why = "may be truncated, because no \\GE follows it";
            self.builder.warn_line(line, WarningKind::CutMove, "command", why);
            return Ok(Next::End);
        }
        self.add_move(stone_to_move([color, column, row], line, self.builder)?, line);
        Ok(Next::Line)
    }

    /// Returns `true` if the current stone is on the last line and may be truncated: either `row`
    /// is missing, or the line has no line ending and a row such as 1 could be the start of 15.
    fn may_be_truncated(&self, row: Option<u32>) -> bool {
        let size = u32::from(self.builder.record.size.lines());
        row.is_none_or(|row| self.lacks_final_newline && row > 0 && row.saturating_mul(10) < size)
            && self.lines.clone().all(|line| line.is_blank())
    }

    /// Adds a pass by the side to move, since `SKI` names no colour.
    fn add_pass(&mut self, line: Line<'_>) {
        let record = &self.builder.record;
        let first = if record.handicap_stones.is_empty() { Color::Black } else { Color::White };
        let color = record.moves.last().map_or(first, |last| last.color.opponent());
        self.add_move(Move { color, point: None }, line);
    }

    fn add_move(&mut self, played: Move, line: Line<'_>) {
        self.builder.record.moves.push(played);
        self.body.move_lines.push(line.number);
    }

    fn undo_move(&mut self, line: Line<'_>) {
        self.builder.record.moves.pop();
        self.body.move_lines.pop();
        self.body.is_countable = false;
        self.builder.warn_line(line, WarningKind::TakeBack, "command", "takes back a move");
    }

    /// Reports unparsed text. In a body with no moves it is an error, since it may be the moves.
    /// After the last move it is a warning.
    fn check_trailing_text(&mut self) -> Result<(), Error> {
        let extra_preamble =
            if self.has_command { None } else { self.preamble_lines.get(2).copied() };
        if let Some(line) = self.stray.or(extra_preamble)
            && self.builder.record.moves.is_empty()
        {
            let why = format!("cannot be read; expected {EXPECTED_COMMAND}");
            return Err(self.builder.bad_move_error(line, &why));
        }
        if let Some(line) = self.stray.or_else(|| self.lines.find(|line| !line.is_blank())) {
            self.builder.warn_trailing_text(line);
        }
        Ok(())
    }
}

/// Returns `true` if a command starts anywhere in `text`, as happens when a line ending is lost.
fn contains_command(text: &[u8]) -> bool {
    let mut letters = (0..text.len()).filter(|&at| text[at].is_ascii_alphabetic());
    letters.any(|at| matches!(GibLine::classify(&text[at..]), GibLine::Command(..)))
}

fn stone_to_move(
    [color, column, row]: [Option<u32>; 3],
    line: Line<'_>,
    builder: &RecordBuilder,
) -> Result<Move, Error> {
    let size = builder.record.size;
    let coordinate = |number: Option<u32>| u8::try_from(number?).ok();
    let point = coordinate(column).zip(coordinate(row)).and_then(|(x, y)| size.point(x, y));
    let why = match (color, point) {
        (Some(1), Some(_)) => return Ok(Move { color: Color::Black, point }),
        (Some(2), Some(_)) => return Ok(Move { color: Color::White, point }),
        (Some(1 | 2), None) => {
            format!(
                "is off the {size}x{size} board; expected a column and a row from 0 to {}",
                size.lines() - 1
            )
        }
        _ => "has an unknown colour; expected 1 or 2 after its serial number".into(),
    };
    Err(builder.bad_move_error(line, &why))
}
