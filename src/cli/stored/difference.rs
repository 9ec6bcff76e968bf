//! What replacing an untouched file would change or lose.

use std::cmp::Reverse;

use super::game::Place;

const MOST_LISTED: usize = 5;

/// How much a difference stands in the way of replacing the file, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// The same text is now read in the encoding that this run names.
    Reread,
    /// The input has another value in its place.
    Correction,
    /// The same text is now read in the encoding that this run prefers, which may be for the sake of
    /// another file. It counts as a correction.
    Preferred,
    /// The stored text was read from the very bytes that the input has. Nothing confirms this run's
    /// encoding, so the stored text stands.
    Mended,
    /// The input lacks it, and seems to be cut short.
    CutOff,
    /// The input lacks it.
    Loss,
}

pub struct Difference {
    pub weight: Weight,
    /// The number of the stored game, if the file has several.
    pub game: Option<usize>,
    pub subject: Subject,
}

/// What differs. In a pair, the stored game comes first.
pub enum Subject {
    /// This many games have no fresh game. The title is the players and the date of the first.
    Games {
        count: usize,
        title: String,
    },
    /// The size, and the number of handicap stones.
    Boards([(u8, usize); 2]),
    /// The numbers of moves, and the first move that differs, if one does.
    Moves {
        counts: [usize; 2],
        parting: Option<usize>,
    },
    Value {
        place: Place,
        stored: String,
        fresh: Option<String>,
    },
}

/// With none, the fresh SGF has all that the file has.
#[derive(Default)]
pub struct Differences {
    /// The heaviest few, with the heaviest first.
    pub listed: Vec<Difference>,
    pub unlisted: usize,
    pub has_correction: bool,
    /// Whether anything has changed or been added, apart from mended text.
    pub(super) is_outdated: bool,
}

impl Differences {
    pub fn weight(&self) -> Option<Weight> {
        self.listed.first().map(|it| it.weight)
    }

    pub fn are_all_mended(&self) -> bool {
        self.weight() == Some(Weight::Mended) && !self.is_outdated
    }

    pub(super) fn add(&mut self, difference: Difference) {
        self.has_correction |= difference.weight == Weight::Correction;
        self.is_outdated |= difference.weight != Weight::Mended;
        self.listed.push(difference);
        self.listed.sort_by_key(|it| Reverse(it.weight));
        self.unlisted += self.listed.len().saturating_sub(MOST_LISTED);
        self.listed.truncate(MOST_LISTED);
    }
}
