//! The commands between `\GS` and `\GE`: the handicap, stones, passes and take-backs.

use super::syntax::{Command, GibLine, take_number, words};
use crate::builder::RecordBuilder;
use crate::diagnostic::{Error, WarningKind};
use crate::input::text::{Line, Lines, trim_padding};
use crate::record::{Color, Move};

const A_COMMAND: &str = "a command such as STO 0 2 1 15 3";

/// How the body went.
#[derive(Default)]
pub(super) struct Body {
    /// The line of each move.
    pub move_lines: Vec<u64>,
    /// The last line, if the body stops without `\GE`.
    pub cut_at: Option<u64>,
    /// Whether the moves are all that was played, so that their number can be checked.
    pub is_countable: bool,
}

/// The handicap as `INI` states it, if that is the first command.
pub(super) fn stated_handicap(mut lines: Lines<'_>) -> Option<Line<'_>> {
    let (line, command, rest) =
        lines.find_map(|line| match GibLine::of(trim_padding(line.bytes)) {
            GibLine::Command(command, rest) => Some((line, command, rest)),
            _ => None,
        })?;
    (command == Command::Start)
        .then(|| Line { bytes: words(rest).nth(1).unwrap_or_default(), ..line })
}

/// `is_unended` says that the last line has no line end.
pub(super) fn read_body(
    mut lines: Lines<'_>,
    is_unended: bool,
    builder: &mut RecordBuilder,
) -> Result<Body, Error> {
    let mut body = Body { is_countable: true, ..Body::default() };
    let commands = lines.rest.len() / "STO 0 9 1 1 1\n".len();
    builder.record.moves.reserve(commands);
    body.move_lines.reserve(commands);
    // Two lines of numbers come before the commands. One counts them, but not reliably.
    let (mut opening_lines, mut has_command) = (Vec::new(), false);
    let (mut next_serial, mut stray) = (None, None);
    while let Some(line) = lines.next() {
        let text = trim_padding(line.bytes);
        if text.is_empty() {
            continue;
        }
        body.cut_at = Some(line.number);
        let (command, mut rest) = match GibLine::of(text) {
            GibLine::Command(command, rest) => (command, rest),
            GibLine::BodyStart => continue,
            GibLine::BodyEnd => {
                body.cut_at = None;
                break;
            }
            _ if !has_command && text[0].is_ascii_digit() && !holds_a_command(text) => {
                opening_lines.push(line);
                continue;
            }
            _ => {
                stray = stray.or(Some(line));
                continue;
            }
        };
        has_command = true;
        if command != Command::Stone && holds_a_command(rest) {
            return Err(builder.bad_move(line, "has a second command; expected one on each line"));
        }
        // After IDX, any serial number may come.
        let serial = take_number(&mut rest).filter(|_| command != Command::ResetSerial);
        if command != Command::ResetSerial && next_serial.is_some() && serial != next_serial {
            let why = "is out of sequence; expected the next serial number";
            warn(line, WarningKind::MoveCounter, why, builder);
        }
        next_serial = serial.map(|serial| serial.saturating_add(1));
        if let (Command::Stone | Command::Pass, Some(stray)) = (command, stray) {
            return Err(builder.text_between_moves(stray, A_COMMAND));
        }
        match command {
            Command::Stone => {
                let numbers = [(); 3].map(|()| take_number(&mut rest));
                if !rest.is_empty() && (numbers[2].is_some() || holds_a_command(rest)) {
                    let why = "goes on after its row; expected only a colour, a column and a row";
                    return Err(builder.bad_move(line, why));
                }
                // A row of 1 or 2 at the very end may be the first digit of another.
                let size = u32::from(builder.record.size.lines());
                let may_be_cut = numbers[2]
                    .is_none_or(|row| is_unended && row > 0 && row.saturating_mul(10) < size);
                if may_be_cut && lines.clone().all(|line| line.is_blank()) {
                    let why = "may be cut short; expected \\GE after it";
                    warn(line, WarningKind::CutMove, why, builder);
                    break;
                }
                builder.record.moves.push(stone(numbers, line, builder)?);
                body.move_lines.push(line.number);
            }
            Command::Pass => {
                let record = &mut builder.record;
                let first =
                    if record.handicap_stones.is_empty() { Color::Black } else { Color::White };
                let color = record.moves.last().map_or(first, |last| last.color.opponent());
                record.moves.push(Move { color, point: None });
                body.move_lines.push(line.number);
            }
            Command::TakeBack => {
                builder.record.moves.pop();
                body.move_lines.pop();
                body.is_countable = false;
                let why = "takes a move back; expected only moves that stand";
                warn(line, WarningKind::TakeBack, why, builder);
            }
            Command::Review => {
                let why = "starts a review; expected only the game";
                warn(line, WarningKind::Commentary, why, builder);
                return Ok(Body { cut_at: None, ..body });
            }
            Command::Unknown => {
                let why = "is not known; expected one such as STO or SKI";
                warn(line, WarningKind::UnknownCommand, why, builder);
            }
            Command::Start | Command::Scoring | Command::ResetSerial => {}
        }
    }
    let unread = stray.or(opening_lines.get(2).copied().filter(|_| !has_command));
    if let Some(line) = unread.filter(|_| builder.record.moves.is_empty()) {
        return Err(builder.bad_move(line, &format!("cannot be read; expected {A_COMMAND}")));
    }
    if let Some(line) = stray.or_else(|| lines.find(|line| !line.is_blank())) {
        builder.warn_of_trailing_text(line);
    }
    Ok(body)
}

fn holds_a_command(text: &[u8]) -> bool {
    let mut letters = (0..text.len()).filter(|&at| text[at].is_ascii_alphabetic());
    letters.any(|at| matches!(GibLine::of(&text[at..]), GibLine::Command(..)))
}

fn stone(
    [color, column, row]: [Option<u32>; 3],
    line: Line<'_>,
    builder: &RecordBuilder,
) -> Result<Move, Error> {
    let size = builder.record.size;
    let line_of_board = |number: Option<u32>| u8::try_from(number?).ok();
    let point = line_of_board(column).zip(line_of_board(row)).and_then(|(x, y)| size.point(x, y));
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
    Err(builder.bad_move(line, &why))
}

fn warn(line: Line<'_>, kind: WarningKind, why: &str, builder: &mut RecordBuilder) {
    let text = builder.quote(line);
    builder.warnings.add(line.number, kind, format_args!("the command {text} {why}"));
}
