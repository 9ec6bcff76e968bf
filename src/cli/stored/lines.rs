//! Finds how far a game is played in any line of a file, however the board is turned.
//!
//! A *start* is the first stones of a line, without its passes. Each start has a hash that follows
//! from the one before, so a file is read once, and no line is kept.

use std::hash::BuildHasher;
use std::io::{self, Read};
use std::iter;

use foldhash::HashSet;
use foldhash::quality::FixedState;

use super::game::{StoredGame, StoredMove};
use super::read::{SgfReader, Step};

/// Two games that share this many stones are taken for one.
pub(super) const TELLING_STONES: usize = 20;

#[derive(Clone, Copy, Default)]
struct Start {
    hash: u64,
    has_white: bool,
}

impl Start {
    /// Some programs play the handicap stones as moves, in any order. So the order of the stones
    /// before White's first makes no difference to the hash.
    fn then(self, is_black: bool, point: [u8; 2]) -> Self {
        /// A large odd number. Multiplying by it spreads each bit over the higher ones.
        const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
        let stone = u64::from(u32::from_le_bytes([point[0], point[1], is_black.into(), 0]));
        let hash = match is_black && !self.has_white {
            true => self.hash.wrapping_add(FixedState::default().hash_one(stone)),
            false => (self.hash.rotate_left(26) ^ stone).wrapping_mul(SPREAD),
        };
        Self { hash, has_white: self.has_white || !is_black }
    }
}

/// Each way in which a program may save the game: in eight positions, and with the handicap stones
/// set up or played. A way is the hash of the start with no stones, of that with one, and so on.
pub(super) fn ways_of(game: &StoredGame) -> impl Iterator<Item = Vec<u64>> {
    /// Where each position takes a point's two letters from, among those that `letters` gives.
    const POSITIONS: [[usize; 2]; 8] =
        [[0, 1], [2, 1], [0, 3], [2, 3], [1, 0], [3, 0], [1, 2], [3, 2]];
    let mirrored = |letter: u8| (b'a' + game.size - 1).wrapping_sub(letter).wrapping_add(b'a');
    let letters = |[column, row]: [u8; 2]| [column, row, mirrored(column), mirrored(row)];
    let handicap = game.handicap.iter().map(|&point| (true, letters(point)));
    let moves = game.moves.iter().filter_map(|it| Some((it.is_black, letters(it.point?))));
    let (stones, setup) = (Vec::from_iter(handicap.chain(moves)), game.handicap.len());

    let firsts = iter::once(setup).chain((setup > 0).then_some(0));
    firsts.flat_map(|first| POSITIONS.map(|it| (first, it))).map(move |(first, [across, down])| {
        let mut start = Start::default();
        let mut way = vec![start.hash];
        way.extend(stones[first..].iter().map(|(is_black, letters)| {
            start = start.then(*is_black, [letters[across], letters[down]]);
            start.hash
        }));
        way.drain(..setup - first);
        way
    })
}

/// The starts that are played in a file.
#[derive(Default)]
pub(super) struct Lines {
    starts: HashSet<u64>,
    /// The starts that are all of a game's main line.
    main_lines: HashSet<u64>,
    pub games: usize,
    pub is_cut: bool,
}

/// How much of a game a file has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Share {
    /// Too little to show that it is the same game.
    Little,
    Part,
    All,
}

impl Lines {
    /// Reads every line of a file, and keeps the starts that are wanted. Any point outside a board
    /// of `size` is a pass, such as `tt`, or Lizzie's `jj` on 9x9.
    pub fn read(sgf: impl Read, size: u8, is_wanted: impl Fn(&u64) -> bool) -> io::Result<Self> {
        let is_on_board = |point: &[u8; 2]| point.iter().all(|it| it.wrapping_sub(b'a') < size);
        let (mut lines, mut reader) = (Self::default(), SgfReader::with_points(sgf));
        lines.starts.insert(Start::default().hash);
        loop {
            let (mut start, mut forks, mut main_line) = (Start::default(), Vec::new(), None);
            let has_game = reader.read_game(|step| match step {
                Step::Value(id, value) => {
                    if let Some(played) = StoredMove::of(id, value)
                        && let Some(point) = played.point.filter(is_on_board)
                    {
                        start = start.then(played.is_black, point);
                        lines.starts.extend(Some(start.hash).filter(&is_wanted));
                    }
                }
                Step::Variation { ended } => {
                    // The main line takes the first branch at every fork, so it ends first.
                    if let Some(fork) = forks.drain(forks.len() - ended..).next() {
                        main_line.get_or_insert(start);
                        start = fork;
                    }
                    forks.push(start);
                }
            })?;
            if !has_game {
                return Ok(Self { is_cut: reader.is_cut, ..lines });
            }
            lines.games += 1;
            lines.main_lines.insert(main_line.unwrap_or(start).hash);
        }
    }

    /// The whole game and its first [`TELLING_STONES`] must have been wanted.
    pub fn share_of(&self, game: &StoredGame) -> Share {
        let has = |start: Option<&u64>| start.is_some_and(|it| self.starts.contains(it));
        let is_telling = |way: Vec<u64>| {
            has(way.get(TELLING_STONES)) || way.iter().any(|it| self.main_lines.contains(it))
        };
        if ways_of(game).any(|way| has(way.last())) {
            Share::All
        } else if ways_of(game).any(is_telling) {
            Share::Part
        } else {
            Share::Little
        }
    }

    /// The most stones from the start of the game that any line has. All must have been wanted.
    pub fn stones_of(&self, game: &StoredGame) -> usize {
        let shared =
            ways_of(game).map(|way| way.iter().take_while(|it| self.starts.contains(it)).count());
        shared.max().map_or(0, |starts| starts.saturating_sub(1))
    }
}
