//! Reads the moves of a record onto its board.

use super::move_syntax::{LF_LINE_BYTES, MOVE_PREFIXES, MoveLine, count_run, parse_run};
use crate::builder::RecordBuilder;
use crate::diagnostic::{Error, WarningKind};
use crate::input::text::{Line, Lines, trim_padding};

/// The line of the move with this number, among lines that [`parse_moves`] has accepted.
pub(super) fn line_of_move(lines: Lines<'_>, number: usize) -> u64 {
    lines.filter(|line| !line.is_blank()).nth(number - 1).map_or(0, |line| line.number)
}

pub(super) fn parse_moves(mut lines: Lines<'_>, builder: &mut RecordBuilder) -> Result<(), Error> {
    builder.record.moves.reserve_exact(lines.rest.len() / LF_LINE_BYTES + 1);
    loop {
        // In a run, `add_move` would find nothing to report.
        let record = &mut builder.record;
        let count = count_run(lines.rest, record.moves.len(), record.size);
        lines.rest = parse_run(lines.rest, count, &mut record.moves);
        lines.next_number += count as u64;

        let Some(line) = lines.find(|line| !line.is_blank()) else { return Ok(()) };
        let text = trim_padding(line.bytes);
        match MoveLine::parse(text) {
            Some((move_line, [])) => add_move(move_line, line, builder)?,
            // The end of a file can cut only one line, so any other cut would lose moves.
            None if MoveLine::is_truncated(text) && lines.clone().any(is_move) => {
                let why = "is cut short, and is not the last; expected nine letters";
                return Err(builder.bad_move_error(line, why));
            }
            _ if lines.clone().any(is_move) => {
                return Err(builder.text_between_moves_error(line, "a move such as PMABBREER"));
            }
            Some((move_line, bytes)) => {
                builder.warn_trailing_text(Line { bytes, ..line });
                return add_move(move_line, line, builder);
            }
            None => return parse_trailing_lines(line, lines, builder),
        }
    }
}

/// Whether the line is a move, whole or cut short.
fn is_move(line: Line<'_>) -> bool {
    let text = trim_padding(line.bytes);
    MoveLine::parse(text).is_some() || MoveLine::is_truncated_after_counter(text)
}

fn add_move(move_line: MoveLine, line: Line<'_>, builder: &mut RecordBuilder) -> Result<(), Error> {
    let size = builder.record.size;
    let Some(played) = move_line.to_move(size) else {
        let (lines, last) = (size.lines(), char::from(b'A' + size.lines()));
        let why = match move_line.color() {
            None => "has an unknown colour; expected B or W as its fifth letter".into(),
            _ => format!("is off the {lines}x{lines} board; expected coordinates from B to {last}"),
        };
        return Err(builder.bad_move_error(line, &why));
    };
    builder.record.moves.push(played);
    let number = builder.record.moves.len();
    if let Some(&[_, _, high, low]) = MOVE_PREFIXES.get(number)
        && move_line.counter != Some(number as u16)
    {
        let [high, low] = [high, low].map(char::from);
        let why = format!("is out of sequence; expected the counter {high}{low} for move {number}");
        warn(line, WarningKind::MoveCounter, &why, builder);
    }
    if !move_line.has_matching_coordinates() {
        let why = "has two different points; expected the same one twice";
        warn(line, WarningKind::CoordinateMismatch, why, builder);
    }
    Ok(())
}

/// Reads what follows the last whole move line: a move cut short, stray text, or both.
fn parse_trailing_lines(
    line: Line<'_>,
    mut rest: Lines<'_>,
    builder: &mut RecordBuilder,
) -> Result<(), Error> {
    let text = trim_padding(line.bytes);
    if !MoveLine::is_truncated(text) {
        builder.warn_trailing_text(line);
        return Ok(());
    }
    warn(line, WarningKind::CutMove, "is cut short; expected nine letters", builder);
    if let Some(stray) = rest.find(|line| !line.is_blank()) {
        builder.warn_trailing_text(stray);
    }
    // A stray word may start with PM too, and must not add a move or fail the record.
    let (size, number) = (builder.record.size, builder.record.moves.len() + 1);
    let is_next = |it: &MoveLine| it.counter == Some(number as u16) && it.to_move(size).is_some();
    MoveLine::parse_truncated(text)
        .filter(is_next)
        .map_or(Ok(()), |move_line| add_move(move_line, line, builder))
}

fn warn(line: Line<'_>, kind: WarningKind, why: &str, builder: &mut RecordBuilder) {
    let text = builder.quote(line);
    builder.warnings.add(line.number, kind, format_args!("the move {text} {why}"));
}
