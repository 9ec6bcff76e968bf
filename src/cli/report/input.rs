//! What has become of one input, as the report tells it.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::cli::convert::{ConvertedChunk, DoubtfulName};
use crate::cli::diagnostic::{Code, Diagnostic, Severity};
use crate::cli::find::Input;
use crate::cli::output::policy::Outcome;

const MAX_DIAGNOSTICS: usize = 100;

/// What became of an input.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    /// Its output took the place of an older one. The report and the summary call that `ok` too.
    #[serde(rename = "ok")]
    Replaced,
    Unchanged,
    Skipped,
    Failed,
}

impl Status {
    /// `verdict` is that on the input's own file, if it has one.
    pub fn of(input: &Input, summary: &InputSummary, outcome: Option<&Outcome>) -> Self {
        match outcome {
            _ if summary.first_error().is_some() => Self::Failed,
            None if input.warning().is_some() => Self::Skipped,
            None | Some(Outcome::Write) => Self::Ok,
            Some(Outcome::Replace(_)) => Self::Replaced,
            Some(Outcome::Unchanged(_)) => Self::Unchanged,
            Some(Outcome::Keep { .. } | Outcome::Refused(_)) => Self::Skipped,
        }
    }

    /// Whether the input's warnings are worth telling. A rerun does not repeat them.
    pub fn is_change(self) -> bool {
        !matches!(self, Self::Unchanged | Self::Skipped)
    }
}

/// A line of the report. Its field names are a promise to scripts.
#[derive(Serialize)]
pub struct ReportRow {
    pub input: String,
    pub output: Option<String>,
    pub status: Status,
    #[serde(flatten)]
    pub summary: InputSummary,
}

/// What the portions of one input have brought.
#[derive(Default, Serialize)]
pub struct InputSummary {
    pub games: u64,
    encodings: Vec<&'static str>,
    diagnostics: Vec<Diagnostic>,
    diagnostics_omitted: u64,
    pub failed_games: u64,
    #[serde(skip)]
    pub doubtful_names: BTreeSet<DoubtfulName>,
    #[serde(skip)]
    pub lacks_moves: bool,
}

impl InputSummary {
    pub fn add(&mut self, converted: ConvertedChunk) {
        self.games += converted.games;
        self.failed_games += converted.failed_games;
        self.doubtful_names.extend(converted.doubtful_names);
        self.lacks_moves |= converted.lacks_moves;
        for charset in converted.charsets {
            if !self.encodings.contains(&charset.name()) {
                self.encodings.push(charset.name());
            }
        }
        converted.diagnostics.into_iter().for_each(|diagnostic| self.add_diagnostic(diagnostic));
    }

    pub fn first_error(&self) -> Option<&Diagnostic> {
        self.diagnostics.iter().find(|it| it.severity == Severity::Error)
    }

    /// Adds to the list, which has a limit. Past it, a diagnostic takes the place of the last of
    /// those that matter least, if it matters more. Otherwise it is only counted.
    pub fn add_diagnostic(&mut self, diagnostic: Diagnostic) {
        if self.diagnostics.len() == MAX_DIAGNOSTICS {
            self.diagnostics_omitted += 1;
            // What became of the output matters most, and then the errors.
            let rank = |it: &Diagnostic| {
                (matches!(it.code, Code::Trouble(_)), it.severity == Severity::Error)
            };
            let ranks = self.diagnostics.iter().map(rank).enumerate().rev();
            match ranks.min_by_key(|&(_, rank)| rank) {
                Some((at, least)) if least < rank(&diagnostic) => _ = self.diagnostics.remove(at),
                _ => return,
            }
        }
        self.diagnostics.push(diagnostic);
    }
}
