//! What replacing an unedited file would change or lose.

use std::collections::BTreeSet;

use foldhash::HashSet;
use ngf2sgf::Charset;

use super::game::Field;
use super::hash;

/// A file can have a million differences, so only as many are kept as a message shows.
const MAX_EXAMPLES: usize = 5;
const MAX_LISTED_FIXES: usize = 100;

/// The kinds of difference, from the least serious to the most. `values.rs` has an example of each.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum DifferenceKind {
    /// The same bytes are now decoded with the encoding that `--encoding` names.
    Redecoded,
    /// The input now has a different value.
    ValueChanged,
    /// The old text is the same bytes in a different encoding, and this run only guesses its own. So
    /// the user has probably fixed the old text with `--encoding`, and a replacement would undo that.
    RevertsEncodingFix,
    /// The input lacks something, and seems to be truncated.
    Truncation,
    /// The input lacks something.
    Loss,
}

pub struct Difference {
    pub kind: DifferenceKind,
    /// The number of the old game, from 1, if the file has several.
    pub game: Option<usize>,
    pub subject: Subject,
}

/// What differs.
#[derive(Clone, Hash)]
pub enum Subject {
    /// Old games with no counterpart. `example` has the players and the date of the first.
    MissingGames {
        count: usize,
        example: String,
    },
    /// Old games that are truncated or unfinished copies of a game that both files have in full.
    IncompleteCopies {
        count: usize,
        example: String,
    },
    Setup {
        old: Setup,
        new: Setup,
    },
    /// `first_difference` is a move number, or `None` if the new game is only shorter.
    Moves {
        old_count: usize,
        new_count: usize,
        first_difference: Option<usize>,
    },
    Value {
        field: Field,
        old: String,
        new: Option<String>,
    },
}

#[derive(Clone, Copy, Hash)]
pub struct Setup {
    pub size: u8,
    pub handicap_stones: usize,
}

/// A bounded summary of a file's differences. If it is empty, the new SGF has all that the old has.
#[derive(Default)]
pub struct Differences {
    pub count: usize,
    /// The most serious few, in descending order.
    pub examples: Vec<Difference>,
    kinds: BTreeSet<DifferenceKind>,
    /// Whether a text would change because of an encoding flag that may be meant for other files.
    pub has_doubtful_decoding: bool,
    /// The properties whose old values may have come from `--set`.
    pub settable_ids: Vec<[u8; 2]>,
    pub encoding_fixes: EncodingFixes,
    /// Whether the new SGF adds a game, a move or a value, or updates one without loss.
    pub(super) has_additions: bool,
}

/// The distinct differences of kind [`DifferenceKind::RevertsEncodingFix`].
#[derive(Default)]
pub struct EncodingFixes {
    /// The first [`MAX_LISTED_FIXES`] of them.
    pub listed: Vec<Subject>,
    hashes: HashSet<u64>,
    /// The encodings that explain all of the old texts.
    pub charsets: Vec<Charset>,
}

impl Differences {
    pub(super) fn push(&mut self, difference: Difference) {
        self.count += 1;
        self.kinds.insert(difference.kind);
        let index = self.examples.partition_point(|example| example.kind >= difference.kind);
        self.examples.insert(index, difference);
        self.examples.truncate(MAX_EXAMPLES);
    }

    /// Records that the old value of `field` may have come from `--set`, if that flag can write it.
    pub(super) fn note_settable(&mut self, field: &Field) {
        let id = match field {
            Field::Property(id) => *id,
            Field::OtherNote(_) => *b"GC",
            Field::Note(_) | Field::Comment(_) => return,
        };
        if !self.settable_ids.contains(&id) {
            self.settable_ids.push(id);
        }
    }

    pub fn worst_kind(&self) -> Option<DifferenceKind> {
        self.kinds.last().copied()
    }

    pub fn has_changed_value(&self) -> bool {
        self.kinds.contains(&DifferenceKind::ValueChanged)
    }

    /// Returns whether the file is up to date once its encoding fixes are accepted.
    pub fn are_only_encoding_fixes(&self) -> bool {
        self.kinds.iter().eq([&DifferenceKind::RevertsEncodingFix]) && !self.has_additions
    }
}

impl EncodingFixes {
    /// Adds an old text that was decoded with one of `charsets`.
    pub(super) fn insert(&mut self, subject: &Subject, charsets: Vec<Charset>) {
        if self.hashes.is_empty() {
            self.charsets = charsets;
        } else {
            self.charsets.retain(|charset| charsets.contains(charset));
        }
        let is_new = self.hashes.insert(hash(subject));
        if is_new && self.listed.len() < MAX_LISTED_FIXES {
            self.listed.push(subject.clone());
        }
    }

    pub fn count(&self) -> usize {
        self.hashes.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_most_serious_few_differences_are_kept() {
        let mut differences = Differences::default();
        for game in 0..1000 {
            let kind =
                if game == 900 { DifferenceKind::Loss } else { DifferenceKind::ValueChanged };
            let subject = Subject::MissingGames { count: 1, example: String::new() };
            differences.push(Difference { kind, game: Some(game), subject });
        }
        let games: Vec<_> =
            differences.examples.iter().filter_map(|example| example.game).collect();
        assert_eq!(games, [900, 0, 1, 2, 3]);
        assert_eq!(differences.count, 1000);
    }
}
