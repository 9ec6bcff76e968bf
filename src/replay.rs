//! Plays a game on a board to find its first illegal move.
//!
//! Superko is not checked, since NGF names no rule set, and either side may move first.

use crate::record::{BoardSize, Color, GameRecord, Move, Point};

/// The first move of a game that breaks the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {number} {violation}")]
#[non_exhaustive]
pub struct IllegalMove {
    /// The move's number, from 1, passes included.
    pub number: usize,
    /// The rule that it breaks.
    pub violation: Violation,
}

/// A way to break the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Violation {
    /// The point has a stone, or the board has no such point.
    #[error("is on an occupied point")]
    Occupied,
    /// The stone's own chain would have no liberty.
    #[error("is a suicide")]
    Suicide,
    /// The move retakes a ko at once.
    #[error("retakes a ko at once")]
    Ko,
    /// The same side made the move before.
    #[error("is by the same colour as the move before")]
    SameColor,
}

/// Plays the handicap stones and the moves, and gives the final position.
///
/// # Errors
///
/// The first illegal move.
///
/// ```
/// use ngf2sgf::record::{Color, GameRecord, Move};
/// use ngf2sgf::replay::{Violation, replay};
///
/// let mut record = GameRecord::default();
/// let point = record.size.point(3, 3).unwrap();
/// record.moves.push(Move { color: Color::Black, point: Some(point) });
/// assert_eq!(replay(&record).unwrap().stone_at(point), Some(Color::Black));
///
/// record.moves.push(Move { color: Color::White, point: Some(point) });
/// assert_eq!(replay(&record).unwrap_err().violation, Violation::Occupied);
/// ```
pub fn replay(record: &GameRecord) -> Result<Board, IllegalMove> {
    let mut board = Board::new(record.size);
    for &point in record.handicap_stones.iter().filter(|&&point| record.size.contains(point)) {
        board.cells[cell_of(point)] = BLACK;
    }
    let mut previous_color = None;
    for (index, &played) in record.moves.iter().enumerate() {
        let outcome = match previous_color.replace(played.color) {
            Some(color) if color == played.color => Err(Violation::SameColor),
            _ => board.play(played),
        };
        outcome.map_err(|violation| IllegalMove { number: index + 1, violation })?;
    }
    Ok(board)
}

/// Rows are this many cells apart, which leaves an edge around the largest board.
const STRIDE: usize = 32;
const CELLS: usize = STRIDE * STRIDE;

// One bit each, so that one test covers several cells.
const EMPTY: u8 = 1;
const BLACK: u8 = 2;
const WHITE: u8 = 4;
const EDGE: u8 = 8;
const VISITED: u8 = 16;

/// A position.
#[derive(Clone, Debug)]
pub struct Board {
    cells: [u8; CELLS],
    /// The stones of the chain being searched.
    chain: [u16; CELLS],
    /// The cell that the next move may not retake.
    ko: Option<usize>,
}

fn cell_of(point: Point) -> usize {
    (usize::from(point.row()) + 1) * STRIDE + usize::from(point.column()) + 1
}

/// The remainder never changes a cell's number; it spares the bounds checks.
fn neighbours(cell: usize) -> [usize; 4] {
    [cell + CELLS - STRIDE, cell + CELLS - 1, cell + 1, cell + STRIDE].map(|cell| cell % CELLS)
}

impl Board {
    /// The stone on a point, if any.
    pub fn stone_at(&self, point: Point) -> Option<Color> {
        match self.cells[cell_of(point)] {
            BLACK => Some(Color::Black),
            WHITE => Some(Color::White),
            _ => None,
        }
    }

    fn new(size: BoardSize) -> Self {
        let lines = usize::from(size.lines());
        let mut cells = [EDGE; CELLS];
        for row in cells.chunks_exact_mut(STRIDE).skip(1).take(lines) {
            row[1..=lines].fill(EMPTY);
        }
        Self { cells, chain: [0; CELLS], ko: None }
    }

    fn around(&self, cell: usize) -> u8 {
        neighbours(cell).into_iter().fold(0, |seen, next| seen | self.cells[next])
    }

    fn play(&mut self, played: Move) -> Result<(), Violation> {
        let ko = self.ko.take();
        let Some(cell) = played.point.map(cell_of) else { return Ok(()) };
        if self.cells[cell] != EMPTY {
            return Err(Violation::Occupied);
        }
        if ko == Some(cell) {
            return Err(Violation::Ko);
        }
        let (own, enemy) =
            if played.color == Color::Black { (BLACK, WHITE) } else { (WHITE, BLACK) };
        self.cells[cell] = own;
        let around = self.around(cell);
        let (mut captured, mut captured_at) = (0, 0);
        for next in neighbours(cell) {
            if (self.cells[next] == enemy) & (self.around(next) & EMPTY == 0) {
                let stones = self.remove_if_dead(next);
                captured += stones;
                captured_at = if stones > 0 { next } else { captured_at };
            }
        }
        if captured == 0 && around & EMPTY == 0 && self.remove_if_dead(cell) > 0 {
            return Err(Violation::Suicide);
        }
        if captured == 1 && around & (EMPTY | own) == 0 {
            self.ko = Some(captured_at);
        }
        Ok(())
    }

    fn remove_if_dead(&mut self, start: usize) -> usize {
        let color = self.cells[start];
        self.cells[start] = VISITED;
        self.chain[0] = start as u16;
        let (mut searched, mut found, mut seen) = (0, 1, 0);
        while searched < found && seen & EMPTY == 0 {
            for next in neighbours(self.chain[searched % CELLS].into()) {
                let content = self.cells[next];
                seen |= content;
                self.chain[found % CELLS] = next as u16;
                found += usize::from(content == color);
                self.cells[next] = if content == color { VISITED } else { content };
            }
            searched += 1;
        }
        let is_dead = seen & EMPTY == 0;
        for &stone in &self.chain[..found] {
            self.cells[usize::from(stone) % CELLS] = if is_dead { EMPTY } else { color };
        }
        if is_dead { found } else { 0 }
    }
}
