//! A game of Go as plain data, independent of any file format.

use std::collections::BTreeMap;
use std::fmt;

use chrono::{NaiveDate, NaiveTime};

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
    /// Each player's main time, in minutes.
    pub main_minutes: Option<u32>,
    /// The overtime.
    pub byoyomi: Option<Byoyomi>,
    /// How the game ended.
    pub outcome: Option<Outcome>,
    /// Text that is kept as it was written, such as `Result: White wins by resign!`.
    pub notes: Vec<String>,
    /// The moves in order, passes included.
    pub moves: Vec<Move>,
    /// Comments by move number; 0 is before the first move.
    pub comments: BTreeMap<usize, String>,
}

impl GameRecord {
    /// The number of moves that are not passes.
    pub(crate) fn stones_played(&self) -> usize {
        self.moves.iter().filter(|played| played.point.is_some()).count()
    }
}

/// The number of lines on each side of a square board, 19 by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BoardSize(u8);

impl BoardSize {
    pub(crate) const LARGEST: u8 = 25;

    /// The size, if it is from 2 to 25.
    pub fn new(lines: u8) -> Option<Self> {
        (2..=Self::LARGEST).contains(&lines).then_some(Self(lines))
    }

    /// The number of lines.
    pub fn lines(self) -> u8 {
        self.0
    }

    pub(crate) fn points(self) -> i64 {
        i64::from(self.0).pow(2)
    }

    /// The point in a column and row, counted from 0 at the top left, if the board has it.
    pub fn point(self, column: u8, row: u8) -> Option<Point> {
        (column < self.0 && row < self.0).then_some(Point { column, row })
    }

    /// The name players give a point, such as `Q16`: no column `I`, and rows count upwards.
    pub(crate) fn name_of(self, point: Point) -> String {
        let letter = char::from(b'A' + point.column + u8::from(point.column >= 8));
        format!("{letter}{}", self.0.saturating_sub(point.row))
    }
}

impl Default for BoardSize {
    fn default() -> Self {
        Self(19)
    }
}

/// An intersection, made by [`BoardSize::point`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    column: u8,
    row: u8,
}

impl Point {
    /// The column, from 0 at the left.
    pub fn column(self) -> u8 {
        self.column
    }

    /// The row, from 0 at the top.
    pub fn row(self) -> u8 {
        self.row
    }
}

/// A side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// The black stones.
    Black,
    /// The white stones.
    White,
}

impl Color {
    /// The other side.
    pub fn opponent(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Black => "Black",
            Self::White => "White",
        })
    }
}

/// One turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// Who plays.
    pub color: Color,
    /// Where, or `None` for a pass.
    pub point: Option<Point>,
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

/// A player's strength, such as 3 dan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rank {
    /// The number within the grade.
    pub level: u8,
    /// Kyu, dan or professional.
    pub grade: Grade,
    /// How settled the rank is, if the record says.
    pub certainty: Option<Certainty>,
}

/// As in SGF, such as `3d*`. It is in lower case, because OGS and Kombilo read no other.
impl fmt::Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let grade = match self.grade {
            Grade::Kyu => 'k',
            Grade::Dan => 'd',
            Grade::Professional => 'p',
        };
        let certainty = match self.certainty {
            Some(Certainty::Established) => "*",
            Some(Certainty::Uncertain) => "?",
            None => "",
        };
        f.pad(&format!("{}{grade}{certainty}", self.level))
    }
}

/// The scale that a rank is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Grade {
    /// A student rank; lower is stronger.
    Kyu,
    /// An amateur master rank.
    Dan,
    /// A professional dan rank.
    Professional,
}

/// How settled a rank is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Certainty {
    /// Marked `*`.
    Established,
    /// Marked `?`.
    Uncertain,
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

/// Japanese overtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Byoyomi {
    /// The number of periods.
    pub periods: u32,
    /// The length of each.
    pub seconds: u32,
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// Who won, and how.
    Win(Color, Victory),
    /// Jigo.
    Draw,
    /// Stopped without a result.
    Void,
    /// Still being played, or unreadable.
    Unknown,
}

/// How a game was won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Victory {
    /// By counting, with this margin.
    Points(Score),
    /// The loser resigned.
    Resignation,
    /// The loser ran out of time.
    Time,
    /// The loser forfeited, fouled or disconnected.
    Forfeit,
    /// The record names only the winner.
    Unstated,
}

/// An exact number of points: a komi or a margin.
///
/// ```
/// # use ngf2sgf::record::Score;
/// assert_eq!(Score::from_thousandths(-6500).to_string(), "-6.5");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(i64);

impl Score {
    pub(crate) const ONE: i64 = 1000;
    pub(crate) const HALF: i64 = Self::ONE / 2;

    /// The score of so many thousandths of a point.
    pub fn from_thousandths(thousandths: i64) -> Self {
        Self(thousandths)
    }

    /// The score in thousandths of a point.
    pub fn thousandths(self) -> i64 {
        self.0
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.0 < 0 { "-" } else { "" };
        let (whole, fraction) = ((self.0 / Self::ONE).abs(), (self.0 % Self::ONE).abs());
        match fraction {
            0 => write!(f, "{sign}{whole}"),
            _ if fraction % 100 == 0 => write!(f, "{sign}{whole}.{}", fraction / 100),
            _ if fraction % 10 == 0 => write!(f, "{sign}{whole}.{:02}", fraction / 10),
            _ => write!(f, "{sign}{whole}.{fraction:03}"),
        }
    }
}
