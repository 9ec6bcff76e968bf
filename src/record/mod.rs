//! A game of Go as plain data, independent of any file format.

mod board;
mod fingerprint;
mod note;
mod outcome;
mod rank;
pub(crate) mod replay;
mod symmetry;

use std::collections::BTreeMap;
use std::time::Duration;

pub(crate) use board::len_without_final_passes;
pub use board::{BoardSize, Color, Move, Point};
use chrono::{NaiveDate, NaiveTime};
pub use fingerprint::Fingerprint;
pub use note::NoteLabel;
pub use outcome::{Outcome, Score, Victory};
pub use rank::{Certainty, Grade, InvalidRank, Rank};
pub use symmetry::Symmetry;

/// Everything known about one game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameRecord {
    /// The size of the board.
    pub size: BoardSize,
    /// The event, or the type of game.
    pub event: Option<String>,
    /// The site or venue.
    pub place: Option<String>,
    /// The player with the black stones.
    pub black: Player,
    /// The player with the white stones.
    pub white: Player,
    /// Black stones that are on the board before the first move.
    pub handicap_stones: Vec<Point>,
    /// The points added to White's score.
    pub komi: Option<Score>,
    /// How the game is scored, if that is known.
    pub rules: Option<Rules>,
    /// The day of the game.
    pub date: Option<NaiveDate>,
    /// The time of day, in an unknown time zone.
    pub time: Option<NaiveTime>,
    /// Each player's main time.
    pub main_time: Option<Duration>,
    /// The overtime.
    pub byoyomi: Option<Byoyomi>,
    /// How the game ended.
    pub outcome: Option<Outcome>,
    /// Lines for the game comment, such as `Result: White wins by resign!`. Most have a
    /// [`NoteLabel`].
    pub notes: Vec<String>,
    /// The moves in order, passes included.
    pub moves: Vec<Move>,
    /// Comments by move number; 0 is before the first move.
    pub comments: BTreeMap<usize, String>,
}

impl GameRecord {
    /// Returns a hash of the board size, the handicap stones and the moves, for finding duplicates.
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::new(self.size, &self.handicap_stones, &self.moves)
    }

    /// Returns the number of moves that are not passes.
    pub(crate) fn non_pass_move_count(&self) -> usize {
        self.moves.iter().filter(|played| played.point.is_some()).count()
    }
}

/// One of the two players.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Player {
    /// The name or account.
    pub name: Option<String>,
    /// The rank at the time of the game.
    pub rank: Option<Rank>,
}

/// A rule set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rules {
    /// Territory and prisoners are counted.
    Korean,
    /// Territory and stones are counted.
    Chinese,
}

impl Rules {
    /// Returns the value for `RU`. KataGo, KaTrain and OGS all accept it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Korean => "Korean",
            Self::Chinese => "Chinese",
        }
    }
}

/// Japanese overtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Byoyomi {
    /// The number of periods.
    pub periods: u32,
    /// The length of each period, in seconds.
    pub seconds: u32,
}
