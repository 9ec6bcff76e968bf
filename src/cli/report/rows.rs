//! The lines of the report and of the index. Their field names are a promise to scripts.

use serde::Serialize;

use crate::cli::convert::{Converted, GameFacts, RecordSummary};
use crate::cli::diagnostic::{Code, Diagnostic, Severity};
use crate::cli::output::decide::Status;

const MOST_DIAGNOSTICS: usize = 100;

#[derive(Serialize)]
pub struct IndexRow<'a> {
    input: &'a str,
    line: u64,
    format: &'static str,
    status: Status,
    codes: &'a [Code],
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
    diagnostics: Vec<Diagnostic>,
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

    /// Adds to the list, which has a limit. Past it, a diagnostic takes the place of the last of
    /// those that matter least, if it matters more. Otherwise it is only counted.
    fn add_diagnostic(&mut self, diagnostic: Diagnostic) {
        if self.diagnostics.len() == MOST_DIAGNOSTICS {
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
