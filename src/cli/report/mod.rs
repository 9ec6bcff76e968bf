//! What a run tells: messages and a summary for people, and JSON Lines for scripts.

pub mod console;
pub mod json_lines;
pub mod rows;

use std::fmt;

use super::diagnostic::counted;
use super::output::publish::Status;

/// The counts of a run, from which its summary and its exit status follow.
#[derive(Default)]
pub struct Tally {
    by_status: [u64; 4],
    /// The games that are in an output or, in a check, that converted.
    pub games: u64,
    pub warnings: u64,
}

impl Tally {
    pub fn count_input(&mut self, status: Status, games: u64) {
        self.games += games;
        self.by_status[status as usize] += 1;
    }

    pub fn inputs(&self) -> u64 {
        self.by_status.iter().sum()
    }

    pub fn has_failure(&self) -> bool {
        self.by_status[Status::Failed as usize] > 0
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [ok, unchanged, skipped, failed] = self.by_status;
        write!(
            f,
            "{}: {ok} ok, {unchanged} unchanged, {skipped} skipped, {failed} failed; {}, {}",
            counted(self.inputs(), "input"),
            counted(self.games, "game"),
            counted(self.warnings, "warning"),
        )
    }
}
