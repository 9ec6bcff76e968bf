//! Plays a game on a board to find its first illegal move.
//!
//! Two things are not checked. One is superko, the rule against repeating any earlier position,
//! since only some rule sets have it and a record names none. The other is which side moves first.

use super::GameRecord;
use super::board::{BoardSize, Color, Point};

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
    for cell in record.handicap_stones.iter().copied().map(cell_index) {
        // A stone that is there twice is there once.
        let _ = board.place(cell, BLACK);
    }
    let mut last_color = EDGE;
    for (number, played) in (1..).zip(&record.moves) {
        let illegal = |violation| IllegalMove { number, violation };
        let color = if played.color == Color::Black { BLACK } else { WHITE };
        if std::mem::replace(&mut last_color, color) == color {
            return Err(illegal(Violation::SameColor));
        }
        let Some(cell) = played.point.map(cell_index) else { continue };
        if board.place(cell, color).map_err(illegal)? {
            board.capture_around(cell, color, number).map_err(illegal)?;
        }
    }
    Ok(board)
}

/// Rows are this many cells apart, which leaves an edge beside the largest board.
const STRIDE: usize = (BoardSize::MAX_LINES as usize + 1).next_power_of_two();
const CELLS: usize = STRIDE * (BoardSize::MAX_LINES as usize + 2);

// A cell is its content plus the number of empty cells next to it. So a stone with no liberty of
// its own equals its colour, and only such a stone calls for a search of its chain.
const LIBERTIES_MASK: u8 = 0b111;
const CONTENT_MASK: u8 = !LIBERTIES_MASK;
const BLACK: u8 = 8;
const WHITE: u8 = 16;
const EDGE: u8 = 32;
const VISITED: u8 = 64;

/// A position.
#[derive(Clone, Debug)]
pub struct Board {
    cells: [u8; CELLS],
    /// The stones of the chain that was searched last.
    chain: Vec<usize>,
    /// The cell of the last ko, and the number of the move that may not retake it.
    ko: Option<(usize, usize)>,
}

fn cell_index(point: Point) -> usize {
    (usize::from(point.row()) + 1) * STRIDE + usize::from(point.column()) + 1
}

fn neighbours(cell: usize) -> [usize; 4] {
    [cell - STRIDE, cell - 1, cell + 1, cell + STRIDE]
}

impl Board {
    /// The stone on a point, if any.
    pub fn stone_at(&self, point: Point) -> Option<Color> {
        match self.cells[cell_index(point)] & CONTENT_MASK {
            BLACK => Some(Color::Black),
            WHITE => Some(Color::White),
            _ => None,
        }
    }

    fn new(size: BoardSize) -> Self {
        let lines = usize::from(size.lines());
        let mut cells = [EDGE + 4; CELLS];
        for (index, row) in cells.chunks_exact_mut(STRIDE).skip(1).take(lines).enumerate() {
            row[1..=lines].fill(if index == 0 || index == lines - 1 { 3 } else { 4 });
            row[1] -= 1;
            row[lines] -= 1;
        }
        Self { cells, chain: Vec::with_capacity(64), ko: None }
    }

    /// Puts a stone down. True if it, or an enemy next to it, is left with no liberty of its own.
    fn place(&mut self, cell: usize, color: u8) -> Result<bool, Violation> {
        let area = self.area(cell);
        if area[STRIDE] & CONTENT_MASK != 0 {
            return Err(Violation::Occupied);
        }
        area[STRIDE] += color;
        let mut has_no_liberty = area[STRIDE] == color;
        for next in neighbours(STRIDE) {
            area[next] -= 1;
            has_no_liberty |= area[next] == color ^ (BLACK | WHITE);
        }
        Ok(has_no_liberty)
    }

    /// The cells from the one above to the one below. That is one bounds check instead of five.
    fn area(&mut self, cell: usize) -> &mut [u8] {
        &mut self.cells[cell - STRIDE..cell + STRIDE + 1]
    }

    /// Removes what a stone has captured, and checks for ko and suicide. Few moves come here, and
    /// the loop over the others is faster without it.
    #[inline(never)]
    fn capture_around(&mut self, cell: usize, own: u8, number: usize) -> Result<(), Violation> {
        let (enemy, is_surrounded) = (own ^ (BLACK | WHITE), self.cells[cell] == own);
        let (mut captured, mut captured_at) = (0, 0);
        for next in neighbours(cell) {
            if self.cells[next] == enemy && !self.has_liberty(next, enemy) {
                (captured, captured_at) = (captured + self.remove_chain(enemy), next);
            }
        }
        let is_alone = || neighbours(cell).iter().all(|&next| self.cells[next] & own == 0);
        match (is_surrounded, captured) {
            (true, _) if self.ko == Some((cell, number)) => return Err(Violation::Ko),
            (true, 1) if is_alone() => self.ko = Some((captured_at, number + 1)),
            _ => {}
        }
        let is_suicide = is_surrounded && captured == 0 && !self.has_liberty(cell, own);
        if is_suicide { Err(Violation::Suicide) } else { Ok(()) }
    }

    /// Whether the chain of a stone that has no liberty of its own has one elsewhere. If it has
    /// none, `chain` lists its stones.
    fn has_liberty(&mut self, start: usize, color: u8) -> bool {
        self.touches_stone_with_liberty(start, color) || self.search_chain(start, color)
    }

    /// Whether a stone of this colour that has a liberty is next to the cell.
    fn touches_stone_with_liberty(&mut self, cell: usize, color: u8) -> bool {
        let area = self.area(cell);
        neighbours(STRIDE).iter().any(|&next| area[next].wrapping_sub(color + 1) < LIBERTIES_MASK)
    }

    fn search_chain(&mut self, start: usize, color: u8) -> bool {
        self.chain.clear();
        self.chain.push(start);
        self.cells[start] = VISITED;
        let mut searched = 0;
        let is_alive = 'search: loop {
            let Some(&stone) = self.chain.get(searched) else { break false };
            for next in neighbours(stone) {
                if self.cells[next] == color {
                    if self.touches_stone_with_liberty(next, color) {
                        break 'search true;
                    }
                    self.cells[next] = VISITED;
                    self.chain.push(next);
                }
            }
            searched += 1;
        };
        self.chain.iter().for_each(|&stone| self.cells[stone] = color);
        is_alive
    }

    /// Takes the stones of `chain` off the board, and counts them.
    fn remove_chain(&mut self, color: u8) -> usize {
        for &stone in &self.chain {
            self.cells[stone] -= color;
            neighbours(stone).into_iter().for_each(|next| self.cells[next] += 1);
        }
        self.chain.len()
    }
}
