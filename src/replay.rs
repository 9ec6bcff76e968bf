//! Plays a game on a board to find its first illegal move.
//!
//! Superko is not checked, since NGF names no rule set, and either side may move first.

use crate::record::{BoardSize, Color, GameRecord, Point};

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
    for cell in record.handicap_stones.iter().copied().map(cell_of) {
        if board.cells[cell] & CONTENT == 0 {
            board.place(cell, BLACK);
        }
    }
    let mut previous_color =
        record.moves.first().map_or(Color::White, |first| first.color.opponent());
    for (number, played) in (1..).zip(&record.moves) {
        let illegal = |violation| IllegalMove { number, violation };
        if std::mem::replace(&mut previous_color, played.color) == played.color {
            return Err(illegal(Violation::SameColor));
        }
        if let Some(point) = played.point {
            let color = if played.color == Color::Black { BLACK } else { WHITE };
            board.play(cell_of(point), color, number).map_err(illegal)?;
        }
    }
    Ok(board)
}

/// Rows are this many cells apart, which leaves an edge around the largest board.
const STRIDE: usize = 32;
const CELLS: usize = STRIDE * (STRIDE + 3);

// A cell is its content plus the number of empty cells next to it. So a stone with no liberty of
// its own equals its colour, and only such a stone calls for a search of its chain.
const LIBERTIES: u8 = 0b111;
const CONTENT: u8 = !LIBERTIES;
const BLACK: u8 = 8;
const WHITE: u8 = 16;
const EDGE: u8 = 32;
const VISITED: u8 = 64;

/// A position.
#[derive(Clone, Debug)]
pub struct Board {
    cells: [u8; CELLS],
    /// The stones of the chain being searched.
    chain: [u16; CELLS],
    /// The cell of the last ko, and the number of the move that may not retake it.
    ko: Option<(usize, usize)>,
}

/// The remainders change no number; they spare the bounds checks.
fn cell_of(point: Point) -> usize {
    (usize::from(point.row()) % STRIDE + 1) * STRIDE + usize::from(point.column()) % STRIDE + 1
}

fn neighbours(cell: usize) -> [usize; 4] {
    [cell - STRIDE, cell - 1, cell + 1, cell + STRIDE]
}

impl Board {
    /// The stone on a point, if any.
    pub fn stone_at(&self, point: Point) -> Option<Color> {
        match self.cells[cell_of(point)] & CONTENT {
            BLACK => Some(Color::Black),
            WHITE => Some(Color::White),
            _ => None,
        }
    }

    fn new(size: BoardSize) -> Self {
        let lines = usize::from(size.lines());
        let mut cells = [EDGE + 1; CELLS];
        for (index, row) in cells.chunks_exact_mut(STRIDE).skip(1).take(lines).enumerate() {
            row[1..=lines].fill(if index == 0 || index == lines - 1 { 3 } else { 4 });
            row[1] -= 1;
            row[lines] -= 1;
        }
        Self { cells, chain: [0; CELLS], ko: None }
    }

    /// Puts a stone down, and gives the cells around it.
    fn place(&mut self, cell: usize, color: u8) -> [u8; 4] {
        self.cells[cell] += color;
        neighbours(cell).map(|next| {
            self.cells[next] -= 1;
            self.cells[next]
        })
    }

    fn play(&mut self, cell: usize, own: u8, number: usize) -> Result<(), Violation> {
        let before = self.cells[cell];
        if before & CONTENT != 0 {
            return Err(Violation::Occupied);
        }
        let around = self.place(cell, own);
        let enemy = own ^ (BLACK | WHITE);
        let (mut captured, mut captured_at) = (0, 0);
        for (next, content) in neighbours(cell).into_iter().zip(around) {
            if content == enemy && !self.has_free_neighbour(next, enemy) {
                let stones = self.remove_if_dead(next, enemy);
                captured += stones;
                captured_at = if stones > 0 { next } else { captured_at };
            }
        }
        if before == 0 && !self.has_free_neighbour(cell, own) {
            if self.ko == Some((cell, number)) {
                return Err(Violation::Ko);
            }
            if self.remove_if_dead(cell, own) > 0 {
                return Err(Violation::Suicide);
            }
            if captured == 1 && around.iter().all(|&next| next & own == 0) {
                self.ko = Some((captured_at, number + 1));
            }
        }
        Ok(())
    }

    /// Takes the chain at `start` off the board if it has no liberty, and counts its stones.
    fn remove_if_dead(&mut self, start: usize, color: u8) -> usize {
        if self.cells[start] != color {
            return 0;
        }
        self.cells[start] = VISITED;
        self.chain[0] = start as u16;
        let (mut searched, mut found, mut is_alive) = (0, 1, false);
        while searched < found && !is_alive {
            let stone = usize::from(self.chain[searched]);
            is_alive = self.has_free_neighbour(stone, color);
            for next in neighbours(stone) {
                let is_new = self.cells[next] == color;
                self.chain[found] = next as u16;
                found += usize::from(is_new);
                self.cells[next] += u8::from(is_new) * (VISITED - color);
            }
            searched += 1;
        }
        let stones = self.chain[..found].iter().map(|&stone| usize::from(stone));
        if is_alive {
            stones.for_each(|stone| self.cells[stone] = color);
            return 0;
        }
        for stone in stones {
            self.cells[stone] -= VISITED;
            neighbours(stone).into_iter().for_each(|next| self.cells[next] += 1);
        }
        found
    }

    /// Whether a stone of this colour with a liberty is next to the cell.
    fn has_free_neighbour(&self, cell: usize, color: u8) -> bool {
        // All four at once, without branches: any liberty carries into the colour's bit.
        let each = |byte: u8| u32::from_le_bytes([byte; 4]);
        let around = u32::from_le_bytes(neighbours(cell).map(|next| self.cells[next]));
        ((around & each(LIBERTIES)) + each(color - 1)) & around & each(color) != 0
    }
}
