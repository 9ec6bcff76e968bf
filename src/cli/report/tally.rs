//! The totals of a run, for its summary and its exit code.

use super::input::{InputResult, Status};
use crate::cli::diagnostic::pluralize;

#[derive(Default)]
pub struct Tally {
    // The number of inputs with each status.
    pub ok: u64,
    pub unchanged: u64,
    pub skipped: u64,
    pub failed: u64,
    /// The games that are in an output or, if the run has none, that converted.
    pub games: u64,
    /// The SGF files that are written or replaced, or that would be in a dry run.
    pub written_files: u64,
}

impl Tally {
    pub fn add_input(&mut self, result: &InputResult<'_>) {
        // An empty directory among other inputs does not count as an input.
        if result.input.nothing_found_warning().is_some() {
            return;
        }
        match result.status {
            Status::Ok => self.ok += 1,
            Status::Unchanged => self.unchanged += 1,
            Status::Skipped => self.skipped += 1,
            Status::Failed => self.failed += 1,
        }
        if !result.is_output_withheld() {
            self.games += result.summary.games;
        }
    }

    pub fn inputs(&self) -> u64 {
        self.ok + self.unchanged + self.skipped + self.failed
    }

    pub fn summary(&self, warnings: u64) -> String {
        let Self { ok, unchanged, skipped, failed, games, .. } = *self;
        let legend = if skipped > 0 {
            "; skipped means that the SGF file is kept as you left it"
        } else {
            ""
        };
        format!(
            "{}: {ok} ok, {unchanged} unchanged, {skipped} skipped, {failed} failed; {}, {}{legend}",
            pluralize(self.inputs(), "input"),
            pluralize(games, "game"),
            pluralize(warnings, "warning"),
        )
    }
}
