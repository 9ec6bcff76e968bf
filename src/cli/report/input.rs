//! The result of one input, and its row in the report.

use serde::Serialize;

use crate::cli::config::Config;
use crate::cli::convert::ConvertedChunk;
use crate::cli::diagnostic::Diagnostic;
use crate::cli::find::Input;
use crate::cli::output::policy::Outcome;

const MAX_DIAGNOSTICS: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    Unchanged,
    Skipped,
    Failed,
}

impl Status {
    /// Returns whether the input's warnings are printed. A rerun does not repeat those of an input
    /// whose output stays as it is.
    pub fn reports_warnings(self) -> bool {
        matches!(self, Self::Ok | Self::Failed)
    }
}

pub struct InputResult<'a> {
    pub input: &'a Input,
    pub status: Status,
    pub summary: InputSummary,
    /// What became of the input's own SGF file, if it has one and none of its records failed.
    pub outcome: Option<Outcome>,
}

impl<'a> InputResult<'a> {
    pub fn new(input: &'a Input, summary: InputSummary, outcome: Option<Outcome>) -> Self {
        let status = if summary.first_error().is_some() {
            Status::Failed
        } else {
            match outcome {
                None if input.nothing_found_warning().is_some() => Status::Skipped,
                None | Some(Outcome::Written | Outcome::Replaced(_)) => Status::Ok,
                Some(Outcome::Unchanged(_)) => Status::Unchanged,
                Some(Outcome::Skipped { .. } | Outcome::Refused(_)) => Status::Skipped,
            }
        };
        Self { input, status, summary, outcome }
    }

    /// Returns whether the input has an SGF file of its own, but its games were not written to it.
    pub fn is_output_withheld(&self) -> bool {
        self.input.output.is_some() && matches!(self.status, Status::Failed | Status::Skipped)
    }
}

/// A row of the report. Scripts depend on its field names.
#[derive(Serialize)]
pub struct ReportRow<'a> {
    input: String,
    output: Option<String>,
    status: Status,
    #[serde(flatten)]
    summary: &'a InputSummary,
}

impl<'a> ReportRow<'a> {
    pub fn new(result: &'a InputResult<'_>, config: &Config) -> Self {
        let InputResult { input, status, summary, .. } = result;
        let output = if summary.games > 0 { input.output_file_name(config) } else { None };
        Self { input: input.name(), output, status: *status, summary }
    }
}

/// The totals of one input's chunks.
#[derive(Default, Serialize)]
pub struct InputSummary {
    pub games: u64,
    encodings: Vec<&'static str>,
    diagnostics: Vec<Diagnostic>,
    diagnostics_omitted: u64,
    pub failed_games: u64,
}

impl InputSummary {
    pub fn add_chunk(&mut self, chunk: ConvertedChunk) {
        self.games += chunk.games;
        self.failed_games += chunk.failed_games;
        for charset in chunk.charsets {
            if !self.encodings.contains(&charset.name()) {
                self.encodings.push(charset.name());
            }
        }
        for diagnostic in chunk.diagnostics {
            self.add_diagnostic(diagnostic);
        }
    }

    pub fn first_error(&self) -> Option<&Diagnostic> {
        self.diagnostics.iter().find(|diagnostic| diagnostic.is_error())
    }

    /// Adds a diagnostic. If the list is full, the least important one is dropped and counted, and of
    /// equally important ones the latest.
    pub fn add_diagnostic(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
        if self.diagnostics.len() <= MAX_DIAGNOSTICS {
            return;
        }
        // What became of the output matters most, and then the errors.
        let importance = |&index: &usize| {
            let diagnostic = &self.diagnostics[index];
            (!diagnostic.code.is_about_record(), diagnostic.is_error())
        };
        if let Some(least) = (0..self.diagnostics.len()).rev().min_by_key(importance) {
            self.diagnostics.remove(least);
            self.diagnostics_omitted += 1;
        }
    }
}
