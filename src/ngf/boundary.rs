//! Decides, line by line, where one record ends and the next begins.
//!
//! A header is known by its shape as soon as its last line arrives. The first move is a second
//! anchor, for a header too damaged to have that shape, so that it fails its own record only.

use super::layout::{HEADER_LINES, Kind, Layout, Mark, Title, Window};
use super::limits::{self, Limit};
use super::moves::LAST_COUNTED_MOVE;
use super::pending::{Pending, Stage};
use crate::Error;

/// Enough for a header and the remains of another above it.
const MARKS_KEPT: usize = 3 * HEADER_LINES;
/// A name that looks like a first move has at most this many header lines above it.
const LINES_ABOVE_A_NAME: usize = 4;

impl Pending {
    pub fn at_line(&mut self, mark: Mark) -> Result<(), Error> {
        if self.marks.len() == MARKS_KEPT {
            self.marks.remove(0);
        }
        let above = self.marks.last().copied();
        self.marks.push(mark);
        if mark.title == Title::Utf16 && self.header.is_some() {
            return self.cut(mark.number, None);
        }
        if self.stage == Stage::InComment {
            // A comment can hold any lines, so only a header with its first move ends an open one.
            let header = (mark.kind == Kind::FirstMove).then(|| self.window(mark.number).header());
            let Some(header) = header.flatten() else { return Ok(()) };
            self.start_record(header)?;
        } else if !mark.kind.is_move() {
            let header = self.window(mark.number + 1).header();
            return header.map_or(Ok(()), |header| self.start_record(header));
        }
        match (above.filter(|above| above.number > self.floor()), mark.kind) {
            (Some(_), Kind::FirstMove) => self.look_above_first_move(mark.number)?,
            (Some(Mark { kind: Kind::FirstMove, number, .. }), Kind::SecondMove) => {
                self.cut_off_headerless_moves(number)?
            }
            // No header reaches above two moves in a row.
            (Some(above), _) if above.kind.is_move() => {
                drop(self.marks.drain(..self.marks.len() - 1))
            }
            _ => {}
        }
        self.moves += 1;
        if self.moves > limits::MOVES && self.header.is_some() {
            return Err(Limit::Moves.passed_at(mark.number));
        }
        Ok(())
    }

    pub fn at_end(&mut self, next_line: u64) -> Result<(), Error> {
        self.cut_off_broken_header(next_line)?;
        self.release(self.bytes.len())
    }

    fn look_above_first_move(&mut self, line: u64) -> Result<(), Error> {
        let above = self.window(line);
        if let Some(header) = (Window { floor: 0, ..above }).header()
            && self.moves == 0
        {
            // The header taken earlier was the remains of one, lined up with this one by chance.
            self.header = None;
            self.start_record(header)
        } else if let Some(header) = above.damaged_header(line) {
            self.start_record(header)
        } else if self.loose_lines(line).marks.len() > LINES_ABOVE_A_NAME {
            self.cut_off_broken_header(line)
        } else {
            Ok(())
        }
    }

    /// Moves that count from the start again have lost their header.
    fn cut_off_headerless_moves(&mut self, first_move_line: u64) -> Result<(), Error> {
        let earlier_moves = self.moves.saturating_sub(1);
        let text_above = self.loose_lines(first_move_line).marks.first().map(|mark| mark.number);
        // With no text between, it may be a doubled first move, or a counter that has wrapped.
        let is_new_game = match text_above {
            Some(_) => earlier_moves > 0,
            None => (2..LAST_COUNTED_MOVE).contains(&earlier_moves),
        };
        if is_new_game && self.header.is_some() {
            self.cut(text_above.unwrap_or(first_move_line), None)?;
        }
        Ok(())
    }

    fn start_record(&mut self, header: Layout) -> Result<(), Error> {
        self.cut_off_broken_header(header.first_line())?;
        self.cut(header.first_line(), Some(header))
    }

    /// Whether a number on this line would be the last line of a header.
    pub fn awaits_move_count(&self, number: u64) -> bool {
        let kind = Kind::Number { is_board_size: false };
        let count = Mark { number, kind, title_at: 0, title: Title::Empty, has_ending: false };
        Window { marks: &[&self.marks[..], &[count]].concat(), floor: self.floor() }
            .header()
            .is_some()
    }

    /// Makes the remains of a header above line `below` a record of their own.
    fn cut_off_broken_header(&mut self, below: u64) -> Result<(), Error> {
        let loose = self.loose_lines(below);
        match (loose.marks, loose.damaged_header(0)) {
            _ if self.stage == Stage::InComment => Ok(()),
            (_, Some(header)) => self.cut(header.first_line(), Some(header)),
            _ if !loose.starts_like_a_header() => Ok(()),
            ([first, ..], None) if self.header.is_some() => self.cut(first.number, None),
            _ => {
                self.is_broken = true;
                Ok(())
            }
        }
    }

    fn floor(&self) -> u64 {
        self.header.map_or(0, |header| header.last_line())
    }

    fn window(&self, below: u64) -> Window<'_> {
        let marks = &self.marks;
        let end = marks.iter().rposition(|mark| mark.number < below).map_or(0, |last| last + 1);
        Window { marks: &marks[..end], floor: self.floor() }
    }

    /// The lines just above line `below` that belong to no header and no body.
    fn loose_lines(&self, below: u64) -> Window<'_> {
        let Window { marks, floor } = self.window(below);
        let taken = marks.iter().rposition(|mark| mark.number <= floor || mark.kind.is_body());
        Window { marks: &marks[taken.map_or(0, |last| last + 1)..], floor }
    }
}
