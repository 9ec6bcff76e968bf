//! Reports the results of a run: messages and a summary for people, and JSON Lines for scripts.

pub mod console;
pub mod input;
pub mod json_lines;
pub mod tally;

use console::Console;
use input::InputResult;
use tally::Tally;

use super::advice::explain_error;
use super::config::Config;
use super::convert::ConvertedChunk;
use super::diagnostic::{Code, pluralize};
use super::find::Found;

/// Beyond this, deferred messages or rows go to a temporary file, so that memory stays bounded.
const MAX_DEFERRED_BYTES_IN_MEMORY: usize = 512 << 10;

/// What the command and `convert-games` print differently. Both print the diagnostics alike.
pub trait Reporter {
    fn chunk_converted(&mut self, _chunk: &mut ConvertedChunk) {}

    /// Called after the input's diagnostics have been printed.
    fn input_finished(&mut self, result: &InputResult<'_>, console: &mut Console);

    /// Prints the summary. Not called if the run stops early.
    fn run_finished(
        &mut self,
        tally: &Tally,
        found: &Found,
        config: &Config,
        console: &mut Console,
    );
}

/// The reporter of the `ngf2sgf` command.
pub struct CommandReporter;

impl Reporter for CommandReporter {
    fn input_finished(&mut self, result: &InputResult<'_>, console: &mut Console) {
        let summary = &result.summary;
        if result.is_output_withheld() && summary.games > 0 && summary.failed_games > 0 {
            let games = pluralize(summary.games, "valid game");
            let note = format!(
                "no SGF is written for this file, because a record failed; use -o FILE to get \
                 its {games}"
            );
            console.note(Some(result.input), &note);
        }
    }

    fn run_finished(
        &mut self,
        tally: &Tally,
        found: &Found,
        config: &Config,
        console: &mut Console,
    ) {
        // A rerun that changes nothing prints just one line.
        let is_idle_rerun = config.has_per_input_outputs() && tally.ok + tally.failed == 0;
        if !is_idle_rerun && !config.allows(Code::NothingFound) {
            for input in &found.inputs {
                if let Some(warning) = input.nothing_found_warning() {
                    console.print_diagnostics(
                        Some(input),
                        &[explain_error(warning.clone(), input, config)],
                    );
                }
            }
        }

        let mut parts = Vec::new();
        if config.collection().is_none() {
            parts.push(tally.summary(console.printed_warnings));
        }
        // If there was nothing to convert, the errors have already listed the skipped files.
        if found.inputs.iter().any(|input| !input.is_nothing_found())
            && let Some(skipped) = found.skipped.summary(config.search_mode)
        {
            parts.push(skipped);
        }
        if config.is_dry_run && !config.fail_if_outdated && config.has_per_input_outputs() {
            parts.push("this is a dry run, so no SGF is written".into());
        }
        if !parts.is_empty() {
            console.info(&parts.join(if is_idle_rerun { "; " } else { "\n" }));
        }
    }
}
