//! A line of the report: what became of one input.

use serde::Serialize;

use crate::cli::convert::Converted;
use crate::cli::diagnostic::{Diagnostic, Severity};
use crate::cli::output::publish::Status;

const MOST_DIAGNOSTICS: usize = 100;

/// The field names are a promise to scripts.
#[derive(Default, Serialize)]
pub struct InputReport {
    pub input: String,
    pub output: Option<String>,
    pub status: Status,
    pub games: u64,
    encodings: Vec<&'static str>,
    diagnostics: Vec<Diagnostic>,
    diagnostics_omitted: u64,
    pub failed_games: u64,
}

impl InputReport {
    pub fn add(&mut self, converted: Converted) {
        if self.status != Status::Failed {
            self.status = converted.status;
        }
        self.games += converted.games;
        self.failed_games += converted.failed_games;
        for charset in converted.charsets {
            if !self.encodings.contains(&charset.name()) {
                self.encodings.push(charset.name());
            }
        }
        converted.diagnostics.into_iter().for_each(|diagnostic| self.add_diagnostic(diagnostic));
    }

    /// When the list is full, an error takes the place of the last warning.
    fn add_diagnostic(&mut self, diagnostic: Diagnostic) {
        if self.diagnostics.len() == MOST_DIAGNOSTICS {
            self.diagnostics_omitted += 1;
            let is_warning = |it: &Diagnostic| it.severity == Severity::Warning;
            match (!is_warning(&diagnostic)).then(|| self.diagnostics.iter().rposition(is_warning))
            {
                Some(Some(last)) => self.diagnostics.remove(last),
                _ => return,
            };
        }
        self.diagnostics.push(diagnostic);
    }
}
