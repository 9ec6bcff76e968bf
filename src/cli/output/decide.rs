//! The table that says what happens to a file that exists. All of that policy is here.

use std::io;

use super::protect::Protection;
use crate::cli::config::{Config, Existing};
use crate::cli::diagnostic::{Code, Severity, Trouble};
use crate::cli::stored::difference::{Differences, Weight};
use crate::cli::stored::{Comparison, Gap, Review, Rows};

/// What a file is written for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The SGF of one input, under `-d` and `--beside`.
    OwnFile,
    /// The file of `-o`.
    Collection,
    /// The report or the index.
    Rows,
}

/// A sign that the user wants a file left as it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pin {
    ReadOnly,
    Link,
}

/// What holds a file in its place, whatever is in it.
pub enum Hold {
    Free,
    /// A pin yields to `--force`.
    Pinned(Pin),
    Protected(Protection),
}

pub enum Verdict {
    /// There is no file, or nothing in it that a user would miss.
    Write,
    /// The file is replaced. The comparison says what it has turned out to be.
    Replace(io::Result<Comparison>),
    /// The file would come out the same, apart from this mended text.
    Unchanged(Differences),
    /// The file differs, and that is as the user wants it.
    Keep {
        is_edited: bool,
    },
    Blocked(Obstacle),
}

/// Why a file stays as it is, although the run has something else for it.
pub enum Obstacle {
    /// The file is untouched, but its differences weigh more than the flags allow.
    Differs(Differences, Option<Pin>),
    Pinned(Pin),
    Edited,
    Behind(Gap),
    OtherGame,
    NotSgf,
    NotRows,
    PartialRows,
    Protected(Protection),
    /// Someone has saved the file since the run looked at it.
    Changed,
    Unreadable(io::Error),
    WriteFailed(io::Error),
}

/// Decides on an SGF file. The first row that fits counts.
pub fn decide(
    comparison: io::Result<Comparison>,
    role: Role,
    config: &Config,
    hold: impl FnOnce() -> io::Result<Hold>,
) -> Verdict {
    use Comparison::{Edited, Empty, Same, Untouched};
    use Existing::{Extend, Force, Skip, Update};
    use Role::OwnFile;
    use Verdict::{Blocked, Keep, Replace, Unchanged, Write};

    // Most files of a rerun end in these two rows, before the disk is asked for their hold.
    let pin = match (&comparison, role, config.existing) {
        (Ok(Same), ..) => return Unchanged(Differences::default()),
        (Ok(Edited(Review::Whole)), OwnFile, Extend | Update | Skip) => {
            return Keep { is_edited: true };
        }
        _ => match hold() {
            Ok(Hold::Free) => None,
            Ok(Hold::Pinned(pin)) => Some(pin),
            Ok(Hold::Protected(protection)) => return Blocked(Obstacle::Protected(protection)),
            Err(error) => return Blocked(Obstacle::WriteFailed(error)),
        },
    };
    let allows = |trouble| role == OwnFile && config.allows(Code::Trouble(trouble));
    let most = if config.existing == Update { Weight::Correction } else { Weight::Reread };
    match (comparison, role, config.existing, pin) {
        (found, _, Force, _) => Replace(found),
        (Ok(Untouched(found)), ..) if found.are_all_mended() => Unchanged(found),
        (found, _, Skip, _) => Keep { is_edited: matches!(found, Ok(Edited(_))) },

        (Err(_), ..) if allows(Trouble::Unreadable) => Keep { is_edited: false },
        (Err(error), ..) => Blocked(Obstacle::Unreadable(error)),

        (Ok(Untouched(found)), ..) if found.weight() > Some(most) => {
            Blocked(Obstacle::Differs(found, pin))
        }
        (Ok(Empty), .., None) => Write,
        (found @ Ok(Untouched(_)), .., None) => Replace(found),
        (Ok(Empty | Untouched(_)), ..) if allows(Trouble::Outdated) => Keep { is_edited: false },
        (Ok(Empty | Untouched(_)), .., Some(pin)) => Blocked(Obstacle::Pinned(pin)),

        (Ok(Edited(Review::Behind(_))), ..) if allows(Trouble::Edited) => Keep { is_edited: true },
        (Ok(Edited(Review::Behind(gap))), OwnFile, ..) => Blocked(Obstacle::Behind(gap)),
        (Ok(Edited(Review::OtherGame)), OwnFile, ..) => Blocked(Obstacle::OtherGame),
        (Ok(Edited(Review::NotSgf)), OwnFile, ..) => Blocked(Obstacle::NotSgf),
        _ => Blocked(Obstacle::Edited),
    }
}

/// Decides on the file in the place of the report or the index.
pub fn decide_on_rows(rows: io::Result<Rows>, config: &Config, hold: Hold) -> Verdict {
    Verdict::Blocked(match (rows, hold) {
        (_, Hold::Protected(protection)) => Obstacle::Protected(protection),
        (Err(error), _) => Obstacle::Unreadable(error),
        (Ok(Rows::Other), _) => Obstacle::NotRows,
        (Ok(Rows::Partial), _) => Obstacle::PartialRows,
        (Ok(Rows::Complete), Hold::Pinned(pin)) if config.existing != Existing::Force => {
            Obstacle::Pinned(pin)
        }
        (Ok(Rows::Complete), _) => return Verdict::Write,
    })
}

impl Verdict {
    pub fn obstacle(&self) -> Option<&Obstacle> {
        if let Self::Blocked(obstacle) = self { Some(obstacle) } else { None }
    }
}

impl Obstacle {
    pub fn trouble(&self) -> Trouble {
        match self {
            Self::Pinned(_) => Trouble::Outdated,
            Self::Behind(_) => Trouble::Edited,
            Self::Protected(_) => Trouble::Protected,
            Self::Unreadable(_) => Trouble::Unreadable,
            Self::WriteFailed(_) => Trouble::WriteFailed,
            _ => Trouble::Exists,
        }
    }

    /// A file that the user has named is the point of the run, so keeping it is always an error.
    pub fn severity(&self, role: Role) -> Severity {
        match (self, role) {
            (Self::Pinned(_) | Self::Behind(_), Role::OwnFile) => Severity::Warning,
            _ => Severity::Error,
        }
    }
}
