//! Move lines such as `PMABBREER`: `PM`, a counter, the colour, column and row, row and column.

use super::charset::Charset;
use super::text::{Line, Lines, trim_padding};
use crate::diagnostic::{Quoted, Warnings};
use crate::record::{BoardSize, Color, Move};
use crate::{Error, ErrorKind, WarningKind};

pub(super) const MOVE_BYTES: usize = 9;
/// Move `ZZ`. What the server counts after it is not known.
pub(super) const LAST_COUNTED_MOVE: usize = 26 * 26 - 1;
/// `PM` and the counter, by move number.
static MOVE_STARTS: [[u8; 4]; LAST_COUNTED_MOVE + 1] = {
    let mut starts = [*b"PMAA"; LAST_COUNTED_MOVE + 1];
    let mut number = 0;
    while number <= LAST_COUNTED_MOVE {
        starts[number][2] += (number / 26) as u8;
        starts[number][3] += (number % 26) as u8;
        number += 1;
    }
    starts
};
/// Up to the first pair of coordinates, which is all that a move needs.
const ESSENTIAL_BYTES: usize = 7;

/// Whether the text starts with a move whose coordinates confirm each other.
pub(super) fn starts_with_sound_move(text: &[u8]) -> bool {
    text.first_chunk::<MOVE_BYTES>().is_some_and(|line| {
        matches!(line.map(|byte| byte.to_ascii_uppercase()),
            [b'P', b'M', _, _, b'B' | b'W', column @ b'A'..=b'Z', row @ b'A'..=b'Z', row_again, column_again]
                if (column, row) == (column_again, row_again))
    })
}

/// The line of the move with this number, among lines that [`MoveReader`] has accepted.
pub(super) fn line_of_move(lines: Lines<'_>, number: usize) -> u64 {
    let mut moves = lines.filter(|line| !trim_padding(line.bytes).is_empty());
    moves.nth(number - 1).map_or(0, |line| line.number)
}

pub(super) struct MoveReader<'a> {
    pub size: BoardSize,
    pub charset: Charset,
    pub warnings: &'a mut Warnings,
}

impl MoveReader<'_> {
    pub fn read(mut self, mut lines: Lines<'_>) -> Result<Vec<Move>, Error> {
        let mut moves = Vec::with_capacity(lines.rest.len() / (MOVE_BYTES + 1) + 1);
        loop {
            self.read_faultless(&mut lines, &mut moves);
            let Some(line) = lines.next() else { return Ok(moves) };
            let text = trim_padding(line.bytes);
            if text.is_empty() {
                continue;
            }
            let number = moves.len() + 1;
            if let Some(letters) = whole_move(text, number) {
                moves.push(self.read_move(&letters, line, number)?);
            } else if lines.clone().any(|later| is_move(trim_padding(later.bytes))) {
                return Err(self.error(
                    line,
                    "found",
                    " between moves; expected a move such as PMABBREER",
                ));
            } else {
                moves.extend(self.read_ending(line, lines, number)?);
                return Ok(moves);
            }
        }
    }

    /// A shortcut for the lines in which `read_move` would find nothing to report.
    fn read_faultless(&self, lines: &mut Lines<'_>, moves: &mut Vec<Move>) {
        let before = moves.len();
        let (whole_lines, _) = lines.rest.as_chunks::<{ MOVE_BYTES + 1 }>();
        let starts = MOVE_STARTS.get(before + 1..).unwrap_or_default();
        let size = self.size;
        let point = move |line: &[u8; MOVE_BYTES + 1]| {
            size.point(line[5].wrapping_sub(b'B'), line[6].wrapping_sub(b'B'))
        };
        let mut count = 0;
        for (line, start) in whole_lines.iter().zip(starts) {
            let [p, m, high, low, color, coordinates @ .., end] = *line;
            let pairs = u32::from_le_bytes(coordinates);
            if u32::from_le_bytes([p, m, high, low]) != u32::from_le_bytes(*start)
                || end != b'\n'
                || pairs != pairs.swap_bytes()
                || point(line).is_none()
                || !matches!(color, b'B' | b'W')
            {
                break;
            }
            count += 1;
        }
        moves.extend(whole_lines[..count].iter().map(|line| Move {
            color: if line[4] == b'B' { Color::Black } else { Color::White },
            point: point(line),
        }));
        lines.rest = &lines.rest[count * (MOVE_BYTES + 1)..];
        lines.next_number += count as u64;
    }

    fn read_move(
        &mut self,
        letters: &[u8; MOVE_BYTES],
        line: Line<'_>,
        number: usize,
    ) -> Result<Move, Error> {
        let [_, _, high, low, color, column, row, row_again, column_again] =
            letters.map(|byte| byte.to_ascii_uppercase());
        let color = match color {
            b'B' => Color::Black,
            b'W' => Color::White,
            _ => {
                return Err(self.error(
                    line,
                    "the move",
                    " has an unknown colour; expected B or W as its fifth letter",
                ));
            }
        };
        let point = self.size.point(column.wrapping_sub(b'B'), row.wrapping_sub(b'B'));
        if point.is_none() && (column, row) != (b'A', b'A') {
            let (lines, last) = (self.size.lines(), char::from(b'A' + self.size.lines()));
            let why =
                format!(" is off the {lines}x{lines} board; expected coordinates from B to {last}");
            return Err(self.error(line, "the move", &why));
        }
        if let Some(&[_, _, expected @ ..]) = MOVE_STARTS.get(number)
            && expected != [high, low]
        {
            let [high, low] = expected.map(char::from);
            let why =
                format!("is out of sequence; expected the counter {high}{low} for move {number}");
            self.warn(line, WarningKind::MoveCounter, &why);
        }
        if (column, row) != (column_again, row_again) {
            let why = "has two different points; expected the same one twice, and used the first";
            self.warn(line, WarningKind::CoordinateMismatch, why);
        }
        Ok(Move { color, point })
    }

    /// Reads what follows the last whole move line: a move cut short, stray text, or both.
    fn read_ending(
        &mut self,
        line: Line<'_>,
        mut rest: Lines<'_>,
        number: usize,
    ) -> Result<Option<Move>, Error> {
        let text = trim_padding(line.bytes);
        let is_cut_move = text.len() < MOVE_BYTES
            && text.iter().zip(b"PM").all(|(found, expected)| found.eq_ignore_ascii_case(expected))
            && !text.contains(&b' ');
        let (letters, stray) = if is_cut_move {
            self.warn(line, WarningKind::CutMove, "is cut short; expected nine letters");
            let letters = text.first_chunk::<ESSENTIAL_BYTES>();
            let mended = letters.map(|&[p, m, high, low, color, column, row]| {
                [p, m, high, low, color, column, row, row, column]
            });
            (mended, rest.find(|line| !trim_padding(line.bytes).is_empty()))
        } else if starts_with_sound_move(text) {
            (text.first_chunk().copied(), Some(Line { bytes: &text[MOVE_BYTES..], ..line }))
        } else {
            (None, Some(line))
        };
        if let Some(stray) = stray {
            warn_of_trailing_text(stray, self.charset, self.warnings);
        }
        letters.map(|letters| self.read_move(&letters, line, number)).transpose()
    }

    fn warn(&mut self, line: Line<'_>, kind: WarningKind, why: &str) {
        let text = String::from_utf8_lossy(line.bytes);
        self.warnings.add(line.number, kind, format_args!("the move {} {why}", Quoted(&text)));
    }

    fn error(&self, line: Line<'_>, before: &str, after: &str) -> Error {
        let text = self.charset.decode_lossy(line.bytes);
        Error::at(line.number, ErrorKind::Move, format!("{before} {}{after}", Quoted(&text)))
    }
}

pub(super) fn warn_of_trailing_text(line: Line<'_>, charset: Charset, warnings: &mut Warnings) {
    let text = charset.decode_lossy(line.bytes);
    let message = format!(
        "found {} after the last move, and left it out with the text below it; \
         expected the end of the record",
        Quoted(&text)
    );
    warnings.add(line.number, WarningKind::TrailingText, message);
}

/// Whether a line is a move rather than stray text.
pub(super) fn is_move(text: &[u8]) -> bool {
    let has_color = |letters: [u8; MOVE_BYTES]| matches!(letters[4], b'B' | b'W' | b'b' | b'w');
    starts_with_sound_move(text) || whole_move(text, usize::MAX).is_some_and(has_color)
}

/// Whether a line is a move with a counter of three bytes, which is allowed past `ZZ`.
pub(super) fn is_long_move(text: &[u8], number: usize) -> bool {
    text.len() == MOVE_BYTES + 1 && whole_move(text, number).is_some()
}

/// The letters of a line that has the form of a move.
fn whole_move(text: &[u8], number: usize) -> Option<[u8; MOVE_BYTES]> {
    let mut letters = *text.last_chunk::<MOVE_BYTES>()?;
    letters[..2].copy_from_slice(&text[..2]);
    let fits = match text.len() - MOVE_BYTES {
        0 => text[..2].eq_ignore_ascii_case(b"PM") && !text.contains(&b' '),
        1 => number > LAST_COUNTED_MOVE && starts_with_sound_move(&letters),
        _ => false,
    };
    fits.then_some(letters)
}
