//! A player's strength.

use std::cmp::Ordering;
use std::fmt;

/// A player's strength, such as 3 dan.
///
/// A stronger rank compares greater, and any professional is above any amateur. Ranks of equal
/// strength are ordered by certainty: uncertain, then unmarked, then established.
///
/// [`FromStr`](std::str::FromStr) accepts any spelling that a record may use. It needs the words of
/// every language, so it is implemented in `src/language/player.rs`.
///
/// ```
/// use ngf2sgf::record::Rank;
///
/// let ranks = ["18k", "1급", "初段", "9D*", "1p"].map(|text| text.parse::<Rank>().unwrap());
/// assert!(ranks.is_sorted());
/// assert_eq!(ranks[2].to_string(), "1d");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rank {
    /// The number within the grade.
    pub level: u8,
    /// Kyu, dan or professional.
    pub grade: Grade,
    /// How certain the rank is, if the record states it.
    pub certainty: Option<Certainty>,
}

impl Rank {
    /// Returns the rank as in SGF. The letter is lowercase because OGS and Kombilo require it.
    pub(crate) fn text(self) -> String {
        let mut text = self.level.to_string();
        text.push(match self.grade {
            Grade::Kyu => 'k',
            Grade::Dan => 'd',
            Grade::Professional => 'p',
        });
        match self.certainty {
            Some(Certainty::Established) => text.push('*'),
            Some(Certainty::Uncertain) => text.push('?'),
            None => {}
        }
        text
    }
}

/// Formats the rank as in SGF, such as `3d*`.
impl fmt::Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text())
    }
}

impl Ord for Rank {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |rank: &Self| {
            let strength = match rank.grade {
                Grade::Kyu => (0, u8::MAX - rank.level),
                Grade::Dan => (1, rank.level),
                Grade::Professional => (2, rank.level),
            };
            let certainty = match rank.certainty {
                Some(Certainty::Uncertain) => 0,
                None => 1,
                Some(Certainty::Established) => 2,
            };
            (strength, certainty)
        };
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Rank {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The error returned when parsing a [`Rank`] fails.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("found {}; expected a rank such as 5k, 3d or 9p", crate::diagnostic::Quoted(.0))]
pub struct InvalidRank(pub(crate) String);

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

/// How certain a rank is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Certainty {
    /// Marked `*`.
    Established,
    /// Marked `?`.
    Uncertain,
}
