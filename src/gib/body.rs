//! The commands between `\GS` and `\GE`: the handicap, stones, passes and take-backs.

use super::syntax::{GibLine, take_number, words};
use crate::diagnostic::{Error, WarningKind};
use crate::input::text::{Line, Lines, trim_padding};
use crate::parsed::Parsing;
use crate::record::{Color, Move};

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
    lines.find_map(|line| match GibLine::of(trim_padding(line.bytes)) {
        GibLine::Command(word, rest) => {
            Some(words(rest).nth(1).filter(|_| word == *b"INI").map(|bytes| Line { bytes, ..line }))
        }
        _ => None,
    })?
}

/// `is_unended` says that the last line has no line end.
pub(super) fn read_body(
    mut lines: Lines<'_>,
    is_unended: bool,
    parsing: &mut Parsing,
) -> Result<Body, Error> {
    let mut body = Body { is_countable: true, ..Body::default() };
    let commands = lines.rest.len() / "STO 0 9 1 1 1\n".len();
    parsing.record.moves.reserve(commands);
    body.move_lines.reserve(commands);
    let (mut next_serial, mut stray) = (None, None);
    while let Some(line) = lines.next() {
        let text = trim_padding(line.bytes);
        if text.is_empty() {
            continue;
        }
        body.cut_at = Some(line.number);
        let (word, mut rest) = match GibLine::of(text) {
            GibLine::Command(word, rest) => (word, rest),
            GibLine::BodyEnd => {
                body.cut_at = None;
                stray = stray.or_else(|| lines.find(|line| !line.is_blank()));
                break;
            }
            // Two lines of numbers come before the commands. One counts them, but not reliably.
            GibLine::BodyStart => continue,
            _ if next_serial.is_none() && text[0].is_ascii_digit() => continue,
            _ => {
                stray = stray.or(Some(line));
                continue;
            }
        };
        let serial = take_number(&mut rest);
        if word != *b"IDX" && next_serial.is_some_and(|next| next > 0 && serial != Some(next)) {
            warn(
                line,
                WarningKind::MoveCounter,
                "is out of sequence; expected the next serial number",
                parsing,
            );
        }
        // After IDX, any serial number may come.
        next_serial =
            Some(serial.filter(|_| word != *b"IDX").map_or(0, |serial| serial.saturating_add(1)));
        match &word {
            b"STO" | b"SKI" if stray.is_some() => {
                return Err(parsing.text_between_moves(
                    stray.unwrap_or(line),
                    "a command such as STO 0 2 1 15 3",
                ));
            }
            b"STO" => {
                let place =
                    [take_number(&mut rest), take_number(&mut rest), take_number(&mut rest)];
                let is_last = || lines.clone().all(|line| line.is_blank());
                // A row of 1 or 2 at the very end may be the first digit of another.
                let has_room =
                    |row: u32| row.saturating_mul(10) < u32::from(parsing.record.size.lines());
                let may_be_cut = place[2].is_none_or(|row| is_unended && row > 0 && has_room(row));
                if may_be_cut && is_last() {
                    warn(
                        line,
                        WarningKind::CutMove,
                        "may be cut short; expected \\GE after it",
                        parsing,
                    );
                    break;
                }
                parsing.record.moves.push(stone(place, line, parsing)?);
                body.move_lines.push(line.number);
            }
            b"SKI" => {
                let record = &mut parsing.record;
                let first =
                    if record.handicap_stones.is_empty() { Color::Black } else { Color::White };
                let color = record.moves.last().map_or(first, |last| last.color.opponent());
                record.moves.push(Move { color, point: None });
                body.move_lines.push(line.number);
            }
            b"WIT" => {
                parsing.record.moves.pop();
                body.move_lines.pop();
                body.is_countable = false;
                warn(
                    line,
                    WarningKind::TakeBack,
                    "takes a move back; expected only moves that stand",
                    parsing,
                );
            }
            b"INI" | b"SUR" | b"REM" | b"DSC" | b"IDX" => {}
            b"BAC" | b"FOR" | b"BEG" | b"END" | b"CST" | b"CSP" | b"CRE" => {
                warn(
                    line,
                    WarningKind::Commentary,
                    "starts a review; expected only the game",
                    parsing,
                );
                return Ok(Body { cut_at: None, ..body });
            }
            _ => warn(
                line,
                WarningKind::UnknownCommand,
                "is not known; expected one such as STO or SKI",
                parsing,
            ),
        }
    }
    if let Some(line) = stray {
        parsing.warn_of_trailing_text(line);
    }
    Ok(body)
}

fn stone(
    [color, column, row]: [Option<u32>; 3],
    line: Line<'_>,
    parsing: &Parsing,
) -> Result<Move, Error> {
    let size = parsing.record.size;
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
    Err(parsing.bad_move(line, &why))
}

fn warn(line: Line<'_>, kind: WarningKind, why: &str, parsing: &mut Parsing) {
    let text = parsing.quote(line);
    parsing.warnings.add(line.number, kind, format_args!("the command {text} {why}"));
}
