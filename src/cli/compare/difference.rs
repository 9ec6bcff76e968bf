//! What replacing an untouched file would change or lose.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::quality::FixedState;
use ngf2sgf::Charset;

use super::game::Field;

/// A file can have a million differences, so only as many are kept as a message shows.
const MAX_EXAMPLES: usize = 5;
const MAX_LISTED_FIXES: usize = 100;

/// How much a difference stands in the way of replacing the file, from the least to the most.
/// `values.rs` has an example of each.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum DifferenceKind {
    /// The same bytes are now read in the encoding that this run names.
    Redecoded,
    /// The input has another value in its place.
    Correction,
    /// The same bytes are now read in an encoding that nothing confirms, so the stored text stands.
    EncodingFix,
    /// The input lacks it, and seems to be cut short.
    Truncation,
    /// The input lacks it.
    Loss,
}

pub struct Difference {
    pub weight: DifferenceKind,
    /// The number of the stored game, if the file has several.
    pub game: Option<usize>,
    pub subject: Subject,
}

/// What differs. In a pair, the stored game comes first.
#[derive(Clone, Hash)]
pub enum Subject {
    /// This many games have no fresh game. The title is the players and the date of the first.
    Games {
        count: usize,
        title: String,
    },
    /// This many games are cut or unfinished copies of a fresh game, which is stored too.
    Copies {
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
        field: Field,
        stored: String,
        fresh: Option<String>,
    },
}

/// What there is to tell of a file's differences. With none, the fresh SGF has all that the file has.
#[derive(Default)]
pub struct Differences {
    pub count: usize,
    /// The heaviest few. The heaviest comes first.
    pub examples: Vec<Difference>,
    /// Each weight that any of them has.
    weights: BTreeSet<DifferenceKind>,
    /// Whether a stored text would be read anew in an encoding that may be meant for another file.
    pub has_doubtful_reading: bool,
    /// The ids of the properties that an earlier `--set` could explain.
    pub settable_ids: Vec<[u8; 2]>,
    pub mended: EncodingFixes,
    /// Whether the fresh SGF has a game, a move or a value that costs the file nothing.
    pub(super) has_gain: bool,
}

/// The stored texts that stand against a guess. Each counts once.
#[derive(Default)]
pub struct EncodingFixes {
    pub first: Vec<Subject>,
    hashes: HashSet<u64>,
    /// The encodings in which all of them can have been read.
    pub charsets: Vec<Charset>,
}

impl Differences {
    pub(super) fn add(&mut self, difference: Difference) {
        self.count += 1;
        self.weights.insert(difference.weight);
        let at = self.examples.partition_point(|it| it.weight >= difference.weight);
        self.examples.insert(at, difference);
        self.examples.truncate(MAX_EXAMPLES);
    }

    /// Notes that the stored value in this place may have come from `--set`.
    pub(super) fn add_settable(&mut self, field: &Field) {
        if let (Field::Property(_) | Field::OtherNote(_), Some(id)) = (field, field.id())
            && !self.settable_ids.contains(id)
        {
            self.settable_ids.push(*id);
        }
    }

    pub fn weight(&self) -> Option<DifferenceKind> {
        self.examples.first().map(|it| it.weight)
    }

    pub fn has_correction(&self) -> bool {
        self.weights.contains(&DifferenceKind::Correction)
    }

    /// Whether the file would come out the same if its mended text were kept.
    pub fn are_only_encoding_fixes(&self) -> bool {
        self.weights.iter().eq([&DifferenceKind::EncodingFix]) && !self.has_gain
    }
}

impl EncodingFixes {
    /// Adds a text that was read in one of these encodings.
    pub(super) fn add(&mut self, text: &Subject, charsets: Vec<Charset>) {
        match self.count() {
            0 => self.charsets = charsets,
            _ => self.charsets.retain(|it| charsets.contains(it)),
        }
        let is_new = self.hashes.insert(FixedState::default().hash_one(text));
        if is_new && self.first.len() < MAX_LISTED_FIXES {
            self.first.push(text.clone());
        }
    }

    pub fn count(&self) -> usize {
        self.hashes.len()
    }
}

#[test]
fn only_the_heaviest_few_differences_are_kept() {
    use DifferenceKind::{Correction, Loss};
    let mut found = Differences::default();
    for game in 0..1000 {
        let (weight, subject) =
            (if game == 900 { Loss } else { Correction }, Subject::Boards([(9, 0); 2]));
        found.add(Difference { weight, game: Some(game), subject });
    }
    assert_eq!(Vec::from_iter(found.examples.iter().flat_map(|it| it.game)), [900, 0, 1, 2, 3]);
    assert_eq!(found.count, 1000);
}
