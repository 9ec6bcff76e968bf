//! The table that says what happens to a file that exists. All of that policy is here.

use std::io;

use super::protect::Protection;
use crate::cli::compare::difference::{DifferenceKind, Differences};
use crate::cli::compare::{Comparison, Coverage, Gap, Rows};
use crate::cli::config::{Config, OverwritePolicy};
use crate::cli::diagnostic::{Code, Severity, Trouble};

/// What a file is written for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutputKind {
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

pub enum Outcome {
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
    Refused(Refusal),
}

/// Why a file stays as it is, although the run has something else for it.
pub enum Refusal {
    /// The file is untouched, but its differences weigh more than the flags allow.
    Differs(Differences, Option<Pin>),
    Pinned(Pin),
    Edited,
    Behind(Gap),
    OtherGame,
    NotSgf,
    NotJsonLines,
    PartialJsonLines,
    Protected(Protection),
    /// Someone has saved the file since the run looked at it.
    Changed,
    Unreadable(io::Error),
    WriteFailed(io::Error),
}

/// Decides on an SGF file. The first row that fits counts.
pub fn decide_sgf(
    comparison: io::Result<Comparison>,
    role: OutputKind,
    config: &Config,
    hold: impl FnOnce() -> io::Result<Hold>,
) -> Outcome {
    use Comparison::{Edited, Empty, Same, Unedited};
    use Outcome::{Keep, Refused, Replace, Unchanged, Write};
    use OutputKind::OwnFile;
    use OverwritePolicy::{Force, Lossless, Skip, Update};

    // Most files of a rerun end in these two rows, before the disk is asked for their hold.
    let pin = match (&comparison, role, config.existing) {
        (Ok(Same), ..) => return Unchanged(Differences::default()),
        (Ok(Edited(Coverage::Complete)), OwnFile, Lossless | Update | Skip) => {
            return Keep { is_edited: true };
        }
        _ => match hold() {
            Ok(Hold::Free) => None,
            Ok(Hold::Pinned(pin)) => Some(pin),
            Ok(Hold::Protected(protection)) => return Refused(Refusal::Protected(protection)),
            Err(error) => return Refused(Refusal::WriteFailed(error)),
        },
    };
    let allows = |trouble| role == OwnFile && config.allows(Code::Trouble(trouble));
    let most = if config.existing == Update {
        DifferenceKind::Correction
    } else {
        DifferenceKind::Redecoded
    };
    match (comparison, role, config.existing, pin) {
        (found, _, Force, _) => Replace(found),
        (Ok(Unedited(found)), ..) if found.are_only_encoding_fixes() => Unchanged(found),
        (found, _, Skip, _) => Keep { is_edited: matches!(found, Ok(Edited(_))) },

        (Err(_), ..) if allows(Trouble::Unreadable) => Keep { is_edited: false },
        (Err(error), ..) => Refused(Refusal::Unreadable(error)),

        (Ok(Unedited(found)), ..) if found.weight() > Some(most) => {
            Refused(Refusal::Differs(found, pin))
        }
        (Ok(Empty), .., None) => Write,
        (found @ Ok(Unedited(_)), .., None) => Replace(found),
        (Ok(Empty | Unedited(_)), ..) if allows(Trouble::Outdated) => Keep { is_edited: false },
        (Ok(Empty | Unedited(_)), .., Some(pin)) => Refused(Refusal::Pinned(pin)),

        (Ok(Edited(Coverage::Behind(_))), ..) if allows(Trouble::Edited) => {
            Keep { is_edited: true }
        }
        (Ok(Edited(Coverage::Behind(gap))), OwnFile, ..) => Refused(Refusal::Behind(gap)),
        (Ok(Edited(Coverage::OtherGame)), OwnFile, ..) => Refused(Refusal::OtherGame),
        (Ok(Edited(Coverage::NotSgf)), OwnFile, ..) => Refused(Refusal::NotSgf),
        _ => Refused(Refusal::Edited),
    }
}

/// Decides on the file in the place of the report or the index.
pub fn decide_json_lines(rows: io::Result<Rows>, config: &Config, hold: Hold) -> Outcome {
    Outcome::Refused(match (rows, hold) {
        (_, Hold::Protected(protection)) => Refusal::Protected(protection),
        (Err(error), _) => Refusal::Unreadable(error),
        (Ok(Rows::Other), _) => Refusal::NotJsonLines,
        (Ok(Rows::Partial), _) => Refusal::PartialJsonLines,
        (Ok(Rows::Complete), Hold::Pinned(pin)) if config.existing != OverwritePolicy::Force => {
            Refusal::Pinned(pin)
        }
        (Ok(Rows::Complete), _) => return Outcome::Write,
    })
}

impl Outcome {
    pub fn refusal(&self) -> Option<&Refusal> {
        if let Self::Refused(refusal) = self { Some(refusal) } else { None }
    }
}

impl Refusal {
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
    pub fn severity(&self, role: OutputKind) -> Severity {
        match (self, role) {
            (Self::Pinned(_) | Self::Behind(_), OutputKind::OwnFile) => Severity::Warning,
            _ => Severity::Error,
        }
    }
}
