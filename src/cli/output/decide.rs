//! The one table that says what happens to an output that exists, and what the user hears of it.
//!
//! `publish.rs` does the work on the disk, and `wording.rs` has the words.

use std::io;

use ngf2sgf::stored::{Finding, MainLine};
use serde::Serialize;

use crate::cli::config::Existing;

/// What is known of an output that exists.
pub struct Output {
    /// How it compares with the input, or why it cannot be read.
    pub finding: io::Result<Finding>,
    pub pin: Option<Pin>,
}

/// A sign that the user wants a file left where it is. Only `--force` replaces such a file.
#[derive(Clone, Copy)]
pub enum Pin {
    ReadOnly,
    SymbolicLink,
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

/// What is said of the output itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Remark {
    None,
    /// A warning that is no news, so that only the report has it and the summary counts it.
    OldNews,
    Warning,
    Error,
}

pub fn decide(output: &Output, existing: Existing) -> (Status, Remark) {
    use Existing::{Fail, Replace, Skip, Update};
    use Finding::*;
    use Status::{Failed, Replaced, Skipped, Unchanged};

    match (&output.finding, existing) {
        (Ok(Same), _) => (Unchanged, Remark::None),
        (_, Replace) => (Replaced, Remark::None),

        // These outputs have the whole game, and so fail no run.
        (Ok(Mended { is_behind: false }), _) => (Unchanged, Remark::None),
        (Ok(WithoutChecksum(changed)), _) if changed.is_empty() => (Unchanged, Remark::None),
        (Ok(WithoutChecksum(_)), _) => (Unchanged, Remark::Warning),
        (Ok(OfOtherRelease), Fail | Skip) => (Unchanged, Remark::Warning),

        (_, Skip) => (Skipped, Remark::None),
        (Ok(Empty), _) | (Ok(Replaceable | OfOtherRelease), Update) if output.pin.is_none() => {
            (Replaced, Remark::None)
        }
        (Ok(OnlyCopy(_)), _) | (_, Fail) => (Failed, Remark::Error),
        (Ok(Edited(MainLine::Whole)), Update) => (Skipped, Remark::OldNews),
        (_, Update) => (Skipped, Remark::Warning),
    }
}

/// Whether standard error shows the diagnostics of an input's records. Under `--update`, it does
/// not repeat them for an output that stays as it was.
pub fn tells_of_records(status: Status, existing: Existing) -> bool {
    existing != Existing::Update || !matches!(status, Status::Unchanged | Status::Skipped)
}
