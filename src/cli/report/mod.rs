//! What a run tells: messages and a summary for people, and JSON Lines for scripts.

pub mod console;
pub mod input;
pub mod json_lines;

use input::Status;

use super::diagnostic::pluralize;

/// The counts of a run, from which its summary and its exit status follow.
#[derive(Default)]
pub struct Tally {
    /// For each status, the inputs that ended with it and their games. A game counts if it is in
    /// an output or, in a check, if it converted.
    by_status: [Count; 5],
}

#[derive(Clone, Copy, Default)]
pub struct Count {
    pub inputs: u64,
    pub games: u64,
}

impl Tally {
    pub fn count_input(&mut self, status: Status, games: u64) {
        let count = &mut self.by_status[status as usize];
        count.inputs += 1;
        count.games += games;
    }

    pub fn of(&self, status: Status) -> Count {
        self.by_status[status as usize]
    }

    pub fn inputs(&self) -> u64 {
        self.by_status.iter().map(|count| count.inputs).sum()
    }

    pub fn games(&self) -> u64 {
        self.by_status.iter().map(|count| count.games).sum()
    }

    pub fn has_changes(&self) -> bool {
        self.inputs() > self.of(Status::Unchanged).inputs + self.of(Status::Skipped).inputs
    }

    pub fn has_failure(&self) -> bool {
        self.of(Status::Failed).inputs > 0
    }

    pub fn summary(&self, warnings: u64) -> String {
        let [new, replaced, unchanged, skipped, failed] = self.by_status.map(|count| count.inputs);
        let meaning = match skipped {
            0 => "",
            _ => "; skipped means that the SGF file is kept as you left it",
        };
        format!(
            "{}: {} ok, {unchanged} unchanged, {skipped} skipped, {failed} failed; {}, {}{meaning}",
            pluralize(self.inputs(), "input"),
            new + replaced,
            pluralize(self.games(), "game"),
            pluralize(warnings, "warning"),
        )
    }
}
