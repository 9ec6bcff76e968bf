//! Decides whether an existing file is replaced. All of that policy is here, and none of the I/O.

use std::io;

use super::protect::Protection;
use crate::cli::compare::difference::{DifferenceKind, Differences};
use crate::cli::compare::{Comparison, Coverage, Gap, JsonLinesContent};
use crate::cli::config::{Config, OverwritePolicy};
use crate::cli::diagnostic::Code;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutputKind {
    /// The SGF file of one input, under `-d` and `--beside`.
    PerInput,
    /// The SGF file that `-o` names.
    Collection,
    /// The report or the index.
    JsonLines,
}

/// What becomes of an output file, or what would in a dry run.
pub enum Outcome {
    /// There was no file, or nothing in it that a user would miss: it was empty, or was an earlier
    /// report or index.
    Written,
    /// An existing SGF file is replaced.
    Replaced(Comparison),
    /// The file is up to date. Any differences are encoding fixes, which are kept.
    Unchanged(Differences),
    /// The file differs, and the user wants it kept.
    Skipped { is_edited: bool },
    /// The file is kept, with a warning or an error.
    Refused(Refusal),
}

/// Why an output is not written.
pub enum Refusal {
    /// The file is unedited, but differs more than the flags allow. It may be read-only or a symlink
    /// too, which affects the advice.
    Differs(Differences, Option<Protection>),
    Protected(Protection),
    /// The file of `-o` is edited, or is not ours.
    EditedCollection,
    /// The file is edited, and lacks the end of its input.
    EditedPartial(Gap),
    OtherGame,
    NotSgf,
    NotJsonLines,
    PartialJsonLines,
    /// Another program wrote to the file after this run had examined it.
    ChangedConcurrently,
    Unreadable(io::Error),
    WriteFailed(io::Error),
}

/// Decides what to do with an existing SGF file.
///
/// `check_protection` costs system calls, so it is not called for the two most common cases of a
/// rerun: a file that is up to date, and an edited file that still has every move.
pub fn decide_sgf(
    comparison: Comparison,
    kind: OutputKind,
    config: &Config,
    check_protection: impl FnOnce() -> io::Result<Option<Protection>>,
) -> io::Result<Outcome> {
    let is_forced = config.overwrite == OverwritePolicy::Force;
    let may_write = match &comparison {
        Comparison::Same => false,
        Comparison::Edited(Coverage::Complete) => is_forced,
        _ => true,
    };
    let protection = if may_write { check_protection()? } else { None };
    if let Some(protection) = protection.filter(|protection| !protection.is_overridable()) {
        return Ok(Outcome::Refused(Refusal::Protected(protection)));
    }
    if is_forced && may_write {
        return Ok(Outcome::Replaced(comparison));
    }

    let is_edited = matches!(comparison, Comparison::Edited(_));
    let outcome = match comparison {
        Comparison::Same => Outcome::Unchanged(Differences::default()),
        Comparison::Empty => unless_protected(Outcome::Written, protection),
        Comparison::Unedited(differences) => {
            decide_unedited(differences, protection, config.overwrite)
        }
        Comparison::Edited(coverage) => decide_edited(coverage, kind),
        Comparison::Unreadable(error) => Outcome::Refused(Refusal::Unreadable(error)),
    };
    Ok(if is_skipped_by_flags(&outcome, kind, config) {
        Outcome::Skipped { is_edited }
    } else {
        outcome
    })
}

/// Returns whether `--skip-existing` or `--allow` turns this outcome into a silent skip.
fn is_skipped_by_flags(outcome: &Outcome, kind: OutputKind, config: &Config) -> bool {
    let skips_existing = config.overwrite == OverwritePolicy::Skip;
    match outcome {
        Outcome::Unchanged(_) | Outcome::Skipped { .. } => false,
        Outcome::Written | Outcome::Replaced(_) => skips_existing,
        Outcome::Refused(refusal) => {
            skips_existing || (kind == OutputKind::PerInput && config.allows(refusal.code()))
        }
    }
}

fn decide_unedited(
    differences: Differences,
    protection: Option<Protection>,
    overwrite: OverwritePolicy,
) -> Outcome {
    if differences.are_only_encoding_fixes() {
        return Outcome::Unchanged(differences);
    }
    let may_replace = match differences.worst_kind() {
        None | Some(DifferenceKind::Redecoded) => true,
        Some(DifferenceKind::ValueChanged) => overwrite == OverwritePolicy::Update,
        Some(
            DifferenceKind::RevertsEncodingFix | DifferenceKind::Truncation | DifferenceKind::Loss,
        ) => false,
    };
    if may_replace {
        unless_protected(Outcome::Replaced(Comparison::Unedited(differences)), protection)
    } else {
        Outcome::Refused(Refusal::Differs(differences, protection))
    }
}

fn decide_edited(coverage: Coverage, kind: OutputKind) -> Outcome {
    if kind == OutputKind::Collection {
        return Outcome::Refused(Refusal::EditedCollection);
    }
    match coverage {
        Coverage::Complete => Outcome::Skipped { is_edited: true },
        Coverage::Partial(gap) => Outcome::Refused(Refusal::EditedPartial(gap)),
        Coverage::OtherGame => Outcome::Refused(Refusal::OtherGame),
        Coverage::NotSgf => Outcome::Refused(Refusal::NotSgf),
    }
}

/// Decides what to do with an existing file at the path of the report or the index.
pub fn decide_json_lines(
    content: io::Result<JsonLinesContent>,
    protection: Option<Protection>,
    config: &Config,
) -> Outcome {
    if let Some(protection) = protection.filter(|protection| !protection.is_overridable()) {
        return Outcome::Refused(Refusal::Protected(protection));
    }
    match content {
        Err(error) => Outcome::Refused(Refusal::Unreadable(error)),
        Ok(JsonLinesContent::Other) => Outcome::Refused(Refusal::NotJsonLines),
        Ok(JsonLinesContent::Partial) => Outcome::Refused(Refusal::PartialJsonLines),
        Ok(JsonLinesContent::Complete) if config.overwrite == OverwritePolicy::Force => {
            Outcome::Written
        }
        Ok(JsonLinesContent::Complete) => unless_protected(Outcome::Written, protection),
    }
}

fn unless_protected(outcome: Outcome, protection: Option<Protection>) -> Outcome {
    match protection {
        Some(protection) => Outcome::Refused(Refusal::Protected(protection)),
        None => outcome,
    }
}

impl Outcome {
    pub fn write_failed(error: io::Error) -> Self {
        Self::Refused(Refusal::WriteFailed(error))
    }

    pub fn writes_file(&self) -> bool {
        matches!(self, Self::Written | Self::Replaced(_))
    }

    pub fn refusal(&self) -> Option<&Refusal> {
        if let Self::Refused(refusal) = self { Some(refusal) } else { None }
    }
}

impl Refusal {
    pub fn code(&self) -> Code {
        match self {
            Self::Protected(protection) if protection.is_overridable() => Code::OutputOutdated,
            Self::Protected(_) => Code::OutputProtected,
            Self::EditedPartial(_) => Code::OutputEdited,
            Self::Unreadable(_) => Code::OutputUnreadable,
            Self::WriteFailed(_) => Code::WriteFailed,
            Self::Differs(..)
            | Self::EditedCollection
            | Self::OtherGame
            | Self::NotSgf
            | Self::NotJsonLines
            | Self::PartialJsonLines
            | Self::ChangedConcurrently => Code::OutputExists,
        }
    }

    /// Returns whether the run still succeeds. A file that the user has named is the point of the
    /// run, so only a per-input output can be kept with a mere warning.
    pub fn is_warning(&self, kind: OutputKind) -> bool {
        kind == OutputKind::PerInput
            && matches!(self.code(), Code::OutputOutdated | Code::OutputEdited)
    }
}
