//! What replacing an untouched file would change or lose.

use super::game::Place;

/// How much a difference stands in the way of replacing the file, from the least to the most.
/// `values.rs` has an example of each.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// The same bytes are now read in the encoding that this run names.
    Reread,
    /// The input has another value in its place.
    Correction,
    /// The same bytes are now read in an encoding that nothing confirms, so the stored text stands.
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
    /// The heaviest comes first.
    pub list: Vec<Difference>,
    /// Whether the fresh SGF has a game, a move or a value that costs the file nothing.
    pub(super) has_gain: bool,
}

impl Differences {
    pub fn weight(&self) -> Option<Weight> {
        self.list.first().map(|it| it.weight)
    }

    /// Whether the file would come out the same if its mended text were kept.
    pub fn are_all_mended(&self) -> bool {
        let is_mended = |it: &Difference| it.weight == Weight::Mended;
        !self.has_gain && !self.list.is_empty() && self.list.iter().all(is_mended)
    }
}
