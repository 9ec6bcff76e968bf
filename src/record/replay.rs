//! Replays a game on a board to find its first illegal move.
//!
//! Superko (repeating any earlier position) is not checked, since only some rule sets forbid it and
//! records name no rule set. Which side moves first is not checked either.

use super::GameRecord;
use super::board::{BoardSize, Color, Point};

/// The first move of a game that breaks the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {number} {violation}")]
#[non_exhaustive]
pub struct IllegalMove {
    /// The 1-based move number, counting passes.
    pub number: usize,
    /// The rule that it breaks.
    pub violation: Violation,
}

/// A way to break the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Violation {
    /// The point is occupied or off the board.
    #[error("is on an occupied point")]
    Occupied,
    /// The stone's own chain would have no liberty.
    #[error("is a suicide")]
    Suicide,
    /// The move retakes a ko immediately.
    #[error("retakes a ko immediately")]
    Ko,
    /// The same side made the previous move.
    #[error("is by the same colour as the previous move")]
    SameColor,
}

/// Plays the handicap stones and the moves, and returns the final position.
///
/// # Errors
///
/// Returns the first illegal move.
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
        // Ignore duplicate handicap stones.
        let _ = board.place(cell, BLACK);
    }
    // `EDGE` equals neither colour. An `Option<Color>` would make this loop slower.
    let mut last_color = EDGE;
    for (number, played) in (1..).zip(&record.moves) {
        let illegal = |violation| IllegalMove { number, violation };
        let color = if played.color == Color::Black { BLACK } else { WHITE };
        if color == last_color {
            return Err(illegal(Violation::SameColor));
        }
        last_color = color;
        let Some(cell) = played.point.map(cell_index) else { continue };
        if board.place(cell, color).map_err(illegal)? {
            board.capture_around(cell, color, number).map_err(illegal)?;
        }
    }
    Ok(board)
}

/// The distance between rows, in cells. It leaves room for a border beside the largest board.
const STRIDE: usize = (BoardSize::MAX_LINES as usize + 1).next_power_of_two();
/// The index of a cell within its own [`Board::neighbourhood`].
const CENTRE: usize = STRIDE;
const CELLS: usize = STRIDE * (BoardSize::MAX_LINES as usize + 2);

// A cell holds its content plus the number of adjacent empty cells. A stone with no adjacent
// liberty therefore equals its colour constant, and only then does its chain need searching.
const LIBERTIES_MASK: u8 = 0b111;
const CONTENT_MASK: u8 = !LIBERTIES_MASK;
const BLACK: u8 = 8;
const WHITE: u8 = 16;
const EDGE: u8 = 32;
const VISITED: u8 = 64;

/// A board position.
#[derive(Clone, Debug)]
pub struct Board {
    cells: [u8; CELLS],
    /// The stones of the chain that was searched last.
    chain: Vec<usize>,
    last_ko: Option<Ko>,
}

/// A cell that one particular move may not play on, because that would retake a ko.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Ko {
    cell: usize,
    move_number: usize,
}

fn opponent(color: u8) -> u8 {
    BLACK + WHITE - color
}

fn cell_index(point: Point) -> usize {
    (usize::from(point.row()) + 1) * STRIDE + usize::from(point.column()) + 1
}

fn neighbours(cell: usize) -> [usize; 4] {
    [cell - STRIDE, cell - 1, cell + 1, cell + STRIDE]
}

impl Board {
    /// Returns the colour of the stone at `point`, or `None` if there is no stone.
    pub fn stone_at(&self, point: Point) -> Option<Color> {
        match self.cells[cell_index(point)] & CONTENT_MASK {
            BLACK => Some(Color::Black),
            WHITE => Some(Color::White),
            _ => None,
        }
    }

    fn new(size: BoardSize) -> Self {
        let lines = usize::from(size.lines());
        // `place` decrements the count of every neighbour, even in the border. Starting at 4 keeps
        // that from borrowing from the `EDGE` bit.
        let mut cells = [EDGE + 4; CELLS];
        for (index, row) in cells.chunks_exact_mut(STRIDE).skip(1).take(lines).enumerate() {
            row[1..=lines].fill(if index == 0 || index == lines - 1 { 3 } else { 4 });
            row[1] -= 1;
            row[lines] -= 1;
        }
        Self { cells, chain: Vec::with_capacity(64), last_ko: None }
    }

    /// Places a stone. Returns `true` if it or an adjacent enemy stone is left with no adjacent
    /// liberty, in which case the caller must check for captures.
    fn place(&mut self, cell: usize, color: u8) -> Result<bool, Violation> {
        let neighbourhood = self.neighbourhood(cell);
        if neighbourhood[CENTRE] & CONTENT_MASK != 0 {
            return Err(Violation::Occupied);
        }
        neighbourhood[CENTRE] += color;
        for next in neighbours(CENTRE) {
            neighbourhood[next] -= 1;
        }
        let enemy = opponent(color);
        Ok(neighbourhood[CENTRE] == color
            || neighbours(CENTRE).iter().any(|&next| neighbourhood[next] == enemy))
    }

    /// Returns the slice from the cell above `cell` to the cell below it, so that one bounds check
    /// covers all five cells. `cell` is at index `CENTRE`.
    fn neighbourhood(&mut self, cell: usize) -> &mut [u8] {
        #[expect(
            clippy::range_plus_one,
            reason = "an inclusive range compiles to slower code here"
        )]
        &mut self.cells[cell - STRIDE..cell + STRIDE + 1]
    }

    /// Removes the chains that the stone at `cell` captures, and checks for ko and suicide.
    // Few moves get here, and keeping this out of line makes the loop in `replay` faster.
    #[inline(never)]
    fn capture_around(
        &mut self,
        cell: usize,
        own: u8,
        move_number: usize,
    ) -> Result<(), Violation> {
        let enemy = opponent(own);
        let is_surrounded = self.cells[cell] == own;
        let mut captured = 0;
        let mut captured_at = 0;
        for next in neighbours(cell) {
            if self.cells[next] == enemy && !self.has_liberty(next, enemy) {
                captured += self.remove_chain(enemy);
                captured_at = next;
            }
        }
        if !is_surrounded {
            return Ok(());
        }
        if self.last_ko == Some(Ko { cell, move_number }) {
            return Err(Violation::Ko);
        }
        if captured == 0 && !self.has_liberty(cell, own) {
            return Err(Violation::Suicide);
        }
        let is_alone = || neighbours(cell).iter().all(|&next| self.cells[next] & own == 0);
        if captured == 1 && is_alone() {
            self.last_ko = Some(Ko { cell: captured_at, move_number: move_number + 1 });
        }
        Ok(())
    }

    /// Returns `true` if the chain at `start` has a liberty. `start` itself must have no adjacent
    /// liberty. On `false`, `self.chain` lists the chain's stones.
    fn has_liberty(&mut self, start: usize, color: u8) -> bool {
        self.touches_stone_with_liberty(start, color) || self.search_chain(start, color)
    }

    /// Returns `true` if `cell` is next to a stone of `color` that has an adjacent liberty.
    fn touches_stone_with_liberty(&mut self, cell: usize, color: u8) -> bool {
        let neighbourhood = self.neighbourhood(cell);
        // This tests for `color + 1..=color + LIBERTIES_MASK` in one comparison, since a smaller
        // cell wraps around. `RangeInclusive::contains` compiles to slower code here.
        neighbours(CENTRE)
            .iter()
            .any(|&next| neighbourhood[next].wrapping_sub(color + 1) < LIBERTIES_MASK)
    }

    /// Searches the chain at `start` breadth-first, and returns `true` at the first liberty.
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
        for &stone in &self.chain {
            self.cells[stone] = color;
        }
        is_alive
    }

    /// Removes the stones in `self.chain` from the board, and returns their count.
    fn remove_chain(&mut self, color: u8) -> usize {
        for &stone in &self.chain {
            self.cells[stone] -= color;
            for next in neighbours(stone) {
                self.cells[next] += 1;
            }
        }
        self.chain.len()
    }
}
