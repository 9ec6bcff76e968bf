//! The one table that says what happens to a file that exists.

use std::io;

use serde::Serialize;

use super::protect::Protection;
use crate::cli::config::Existing;
use crate::cli::diagnostic::Trouble;
use crate::cli::stored::difference::{Differences, Weight};
use crate::cli::stored::{Comparison, Gap, Review};

/// What a file is written for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The SGF of one input, under `-d` and `--beside`.
    OwnFile,
    /// The file of `-o`.
    Collection { has_failure: bool },
    /// The report or the index.
    Rows,
}

/// A sign that the user wants a file left as it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pin {
    ReadOnly,
    Link,
}

pub enum Verdict {
    /// There is no file, or nothing in it that a user would miss.
    Write,
    Replace(Replaced),
    Unchanged,
    /// The file differs, and stays without a word.
    Skip {
        is_edited: bool,
    },
    Keep(Obstacle),
}

/// What is known of a file that is replaced.
pub enum Replaced {
    Untouched(Differences),
    Edited,
    Unreadable,
}

/// Why a file stays as it is, although the run has something else for it.
pub enum Obstacle {
    /// `-u` would replace it.
    Correction(Differences),
    Mended(Differences),
    CutInput(Differences),
    Loss(Differences),
    Pinned(Pin),
    /// The collection would lack the games of an input that has failed.
    FailedInput(Differences),
    Edited,
    Behind(Gap),
    OtherGame,
    NotSgf,
    NotRows,
    Protected(Protection),
    /// Someone has saved it since it was compared.
    Changed,
    Unreadable(io::Error),
    WriteFailed(io::Error),
}

/// `comparison` is what the file has turned out to be.
pub fn decide(
    comparison: io::Result<Comparison>,
    role: Role,
    existing: Existing,
    pin: Option<Pin>,
) -> Verdict {
    use Comparison::{Edited, Empty, NotRows, Rows, Same, Untouched};
    use Existing::{Force, Skip};
    use Role::{Collection, OwnFile};
    use Verdict::{Keep, Unchanged, Write};
    const FAILED: Role = Collection { has_failure: true };

    match (comparison, role, existing, pin) {
        (Ok(NotRows), ..) => Keep(Obstacle::NotRows),
        (Err(error), Role::Rows, ..) => Keep(Obstacle::Unreadable(error)),

        (Ok(Same), _, Force, _) => Unchanged,
        (Ok(Empty | Rows), _, Force, _) => {
            Verdict::Replace(Replaced::Untouched(Differences::default()))
        }
        (Ok(Untouched(found)), _, Force, _) => Verdict::Replace(Replaced::Untouched(found)),
        (Ok(Edited(_)), _, Force, _) => Verdict::Replace(Replaced::Edited),
        (Err(_), _, Force, _) => Verdict::Replace(Replaced::Unreadable),

        (Ok(Edited(_)), Collection { .. }, ..) => Keep(Obstacle::Edited),
        (Ok(Untouched(found)), FAILED, ..) => Keep(Obstacle::FailedInput(found)),
        (Ok(_), FAILED, ..) => Keep(Obstacle::FailedInput(Differences::default())),

        (Ok(Same), ..) => Unchanged,
        (Ok(Untouched(found)), ..) if found.are_all_mended() => Unchanged,
        (found, OwnFile, Skip, _) => Verdict::Skip { is_edited: matches!(found, Ok(Edited(_))) },
        (Err(error), ..) => Keep(Obstacle::Unreadable(error)),

        (Ok(Empty | Rows), _, _, None) => Write,
        (Ok(Empty | Rows), _, _, Some(pin)) => Keep(Obstacle::Pinned(pin)),
        (Ok(Untouched(found)), ..) => decide_untouched(found, existing, pin),

        (Ok(Edited(Review::Whole)), ..) => Verdict::Skip { is_edited: true },
        (Ok(Edited(Review::Behind(gap))), ..) => Keep(Obstacle::Behind(gap)),
        (Ok(Edited(Review::OtherGame)), ..) => Keep(Obstacle::OtherGame),
        (Ok(Edited(Review::NotSgf)), ..) => Keep(Obstacle::NotSgf),
    }
}

/// The rows for an untouched file that is out of date.
fn decide_untouched(found: Differences, existing: Existing, pin: Option<Pin>) -> Verdict {
    use Verdict::Keep;
    use Weight::{Correction, CutOff, Loss, Mended, Preferred};

    match (found.weight(), existing, pin) {
        (Some(CutOff), ..) => Keep(Obstacle::CutInput(found)),
        (Some(Mended), _, None) => Keep(Obstacle::Mended(found)),
        (Some(Correction | Preferred), Existing::Extend, None) => Keep(Obstacle::Correction(found)),
        // No flag would help with a pinned file, so it gets the advice for a loss.
        (Some(Loss | Mended), ..) | (Some(Correction | Preferred), Existing::Extend, _) => {
            Keep(Obstacle::Loss(found))
        }
        (_, _, Some(pin)) => Keep(Obstacle::Pinned(pin)),
        (_, _, None) => Verdict::Replace(Replaced::Untouched(found)),
    }
}

/// What became of an input.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Ok,
    /// Its output took the place of an older one. The report and the summary call that `ok` too.
    #[serde(rename = "ok")]
    Replaced,
    Unchanged,
    Skipped,
    Failed,
}

impl Verdict {
    pub fn status(&self, role: Role) -> Status {
        match self {
            Self::Write => Status::Ok,
            Self::Replace(_) => Status::Replaced,
            Self::Unchanged => Status::Unchanged,
            Self::Keep(obstacle) if obstacle.is_error(role) => Status::Failed,
            Self::Skip { .. } | Self::Keep(_) => Status::Skipped,
        }
    }
}

impl Obstacle {
    /// A file that the user has named is the point of the run, so keeping it is always an error.
    pub fn is_error(&self, role: Role) -> bool {
        role != Role::OwnFile || !matches!(self, Self::Pinned(_) | Self::Behind(_))
    }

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
}
