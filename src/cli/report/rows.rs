//! The lines of the report and of the index. Their field names are a promise to scripts.

use serde::Serialize;

use crate::cli::convert::{Converted, GameFacts, RecordSummary};
use crate::cli::diagnostic::{Diagnostic, Severity};
use crate::cli::output::decide::Status;

const MOST_DIAGNOSTICS: usize = 100;

#[derive(Serialize)]
pub struct IndexRow<'a> {
    input: &'a str,
    line: u64,
    format: &'static str,
    status: Status,
    codes: &'a [&'static str],
    output: Option<&'a str>,
    #[serde(flatten)]
    facts: &'a GameFacts,
}

impl<'a> IndexRow<'a> {
    pub fn all_of(converted: &'a Converted, input: &'a str, output: Option<&'a str>) -> Vec<Self> {
        let row = |RecordSummary { line, is_converted, codes, facts }: &'a RecordSummary| Self {
            input,
            line: *line,
            format: converted.format.name(),
            status: if *is_converted { Status::Ok } else { Status::Failed },
            codes,
            output: output.filter(|_| *is_converted),
            facts,
        };
        converted.summaries.iter().map(row).collect()
    }
}

#[derive(Serialize)]
pub struct ReportRow<'a> {
    pub input: &'a str,
    pub output: Option<&'a str>,
    #[serde(flatten)]
    pub summary: &'a InputSummary,
}

/// What has become of one input.
#[derive(Default, Serialize)]
pub struct InputSummary {
    pub status: Status,
    pub games: u64,
    encodings: Vec<&'static str>,
    pub diagnostics: Vec<Diagnostic>,
    diagnostics_omitted: u64,
    pub failed_games: u64,
}

impl InputSummary {
    pub fn add(&mut self, converted: Converted) {
        self.games += converted.games;
        self.failed_games += converted.failed_games;
        for charset in converted.charsets {
            if !self.encodings.contains(&charset.name()) {
                self.encodings.push(charset.name());
            }
        }
        converted.diagnostics.into_iter().for_each(|diagnostic| self.add_diagnostic(diagnostic));
    }

    /// Adds to the list, which has a limit. Past it, a warning is only counted, and an error takes
    /// the place of the last warning in the list.
    fn add_diagnostic(&mut self, diagnostic: Diagnostic) {
        if self.diagnostics.len() == MOST_DIAGNOSTICS {
            self.diagnostics_omitted += 1;
            let is_warning = |it: &Diagnostic| it.severity == Severity::Warning;
            if is_warning(&diagnostic) {
                return;
            }
            let Some(last) = self.diagnostics.iter().rposition(is_warning) else { return };
            self.diagnostics.remove(last);
        }
        self.diagnostics.push(diagnostic);
    }
}
