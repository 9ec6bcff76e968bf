//! Game outcomes and exact scores.

use std::fmt;

use super::board::{BoardSize, Color};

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

impl Outcome {
    /// Returns the outcome as in SGF, without the overhead of `Display`.
    pub(crate) fn text(self) -> String {
        let (winner, victory) = match self {
            Self::Draw => return "0".into(),
            Self::Void => return "Void".into(),
            Self::Unknown => return "?".into(),
            Self::Win(Color::Black, victory) => ("B+", victory),
            Self::Win(Color::White, victory) => ("W+", victory),
        };
        let how = match victory {
            Victory::Points(margin) if margin.thousandths() > 0 => &margin.to_string(),
            Victory::Resignation => "R",
            Victory::Time => "T",
            Victory::Forfeit => "F",
            Victory::Points(_) | Victory::Unstated => "",
        };
        [winner, how].concat()
    }
}

/// Formats the outcome as in SGF, such as `B+R`, `W+6.5`, `0` or `?`.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text())
    }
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
/// assert_eq!(f64::from(Score::from_thousandths(6500)), 6.5);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(i64);

impl Score {
    pub(crate) const ONE: i64 = 1000;
    pub(crate) const HALF: i64 = Self::ONE / 2;

    /// Creates a score from thousandths of a point.
    pub fn from_thousandths(thousandths: i64) -> Self {
        Self(thousandths)
    }

    /// Returns the score in thousandths of a point.
    pub fn thousandths(self) -> i64 {
        self.0
    }

    /// Returns the largest possible komi or margin, which is the number of points on the board.
    pub(crate) fn max_for(size: BoardSize) -> Self {
        Self(i64::from(size.lines()).pow(2) * Self::ONE)
    }
}

impl From<Score> for f64 {
    fn from(score: Score) -> Self {
        score.thousandths() as f64 / Score::ONE as f64
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.0 < 0 { "-" } else { "" };
        let whole = (self.0 / Self::ONE).abs();
        let fraction = (self.0 % Self::ONE).abs();
        match fraction {
            0 => write!(f, "{sign}{whole}"),
            Self::HALF => write!(f, "{sign}{whole}.5"),
            _ => write!(f, "{sign}{whole}.{}", format!("{fraction:03}").trim_end_matches('0')),
        }
    }
}
