//! Parses the moves of a record.

use super::move_syntax::{LF_LINE_BYTES, MOVE_PREFIXES, MoveLine, count_run, parse_run};
use crate::builder::RecordBuilder;
use crate::diagnostic::{Error, WarningKind};
use crate::input::text::{Line, Lines, trim_padding};

/// Returns the line number of move `number`, among lines that [`parse_moves`] has accepted.
pub(super) fn line_of_move(lines: Lines<'_>, number: usize) -> u64 {
    lines.filter(|line| !line.is_blank()).nth(number - 1).map_or(0, |line| line.number)
}

/// Adds the moves in `lines` to the record, which must already have its board size.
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
        let parsed = MoveLine::parse(text);
        if let Some((move_line, [])) = parsed {
            add_move(move_line, line, builder)?;
            continue;
        }
        // Truncating a file damages only its last line. Damage above another move may hide moves.
        if lines.clone().any(is_move) {
            return Err(if MoveLine::is_truncated(text) {
                let why = "is truncated, and more moves follow it";
                builder.bad_move_error(line, why)
            } else {
                builder.text_between_moves_error(line, "a move such as PMABBREER")
            });
        }
        let Some((move_line, trailing_text)) = parsed else {
            return parse_trailing_lines(line, lines, builder);
        };
        builder.warn_trailing_text(Line { bytes: trailing_text, ..line });
        return add_move(move_line, line, builder);
    }
}

/// Returns whether `line` is a move, complete or truncated.
fn is_move(line: Line<'_>) -> bool {
    let text = trim_padding(line.bytes);
    MoveLine::parse(text).is_some() || MoveLine::is_truncated_after_counter(text)
}

fn add_move(move_line: MoveLine, line: Line<'_>, builder: &mut RecordBuilder) -> Result<(), Error> {
    let size = builder.record.size;
    let Some(played) = move_line.to_move(size) else {
        let lines = size.lines();
        let last = char::from(b'A' + lines);
        let why = if move_line.color().is_none() {
            "has an unknown colour; expected B or W as its fifth letter".into()
        } else {
            format!("is off the {lines}x{lines} board; expected coordinates from B to {last}")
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
        builder.warn_line(line, WarningKind::MoveCounter, "move", &why);
    }
    if !move_line.has_matching_coordinates() {
        let why = "names two different points";
        builder.warn_line(line, WarningKind::CoordinateMismatch, "move", why);
    }
    Ok(())
}

/// Parses what follows the last complete move line: a truncated move, stray text, or both.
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
    builder.warn_line(line, WarningKind::CutMove, "move", "is truncated");
    if let Some(stray) = rest.find(|line| !line.is_blank()) {
        builder.warn_trailing_text(stray);
    }
    // A stray word may start with PM too, and must not add a move or fail the record.
    let next_number = builder.record.moves.len() + 1;
    if let Some(move_line) = MoveLine::parse_truncated(text)
        && move_line.counter == Some(next_number as u16)
        && move_line.to_move(builder.record.size).is_some()
    {
        add_move(move_line, line, builder)?;
    }
    Ok(())
}
