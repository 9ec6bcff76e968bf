//! The summary that `convert-games` ends with, which is all that most players read. It lists every
//! file that needs attention, grouped by what to do about it.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ngf2sgf::{ErrorKind, Printable};

use super::sentences::{Language, Sentence};
use crate::cli::compare::difference::DifferenceKind;
use crate::cli::config::Config;
use crate::cli::convert::{ConvertedChunk, UncertainName};
use crate::cli::diagnostic::{Code, Diagnostic};
use crate::cli::find::Found;
use crate::cli::find::skipped::{SkippedFiles, SkippedKind, extraction_dir};
use crate::cli::output::policy::{Outcome, Refusal};
use crate::cli::output::protect::Protection;
use crate::cli::paths::{file_name, format_from_extension, printable, unused_sgf_path};
use crate::cli::report::Reporter;
use crate::cli::report::console::Console;
use crate::cli::report::input::InputResult;
use crate::cli::report::tally::Tally;

#[derive(Default)]
pub struct DragDropReporter {
    /// Maps each piece of advice to the files that it is for.
    groups: BTreeMap<Sentence, Vec<String>>,
    guessed_names: BTreeMap<String, GuessedName>,
    new_games: u64,
    updated_games: u64,
    existing_outputs: u64,
    /// Whether any input had a game in it, or the extension of one.
    has_seen_game: bool,
    current: CurrentInput,
}

/// A name that may be garbled, and the SGF files that have it.
#[derive(Default)]
struct GuessedName {
    other_readings: Vec<String>,
    files: Vec<String>,
}

/// What the chunks of the current input have shown so far.
#[derive(Default)]
struct CurrentInput {
    uncertain_names: BTreeSet<UncertainName>,
    has_incomplete_game: bool,
}

impl Reporter for DragDropReporter {
    fn chunk_converted(&mut self, chunk: &mut ConvertedChunk) {
        self.current.uncertain_names.extend(chunk.uncertain_names.drain(..));
        self.current.has_incomplete_game |= chunk.has_incomplete_game;
    }

    fn input_finished(&mut self, result: &InputResult<'_>, _: &mut Console) {
        let current = mem::take(&mut self.current);
        let input = result.input.path.as_path();
        let output = result.input.output.as_deref().unwrap_or(input);
        self.has_seen_game |= result.summary.games > 0 || format_from_extension(input).is_some();
        match &result.outcome {
            None => {
                if let Some(error) = result.summary.first_error() {
                    self.list_failed_input(input, error);
                }
            }
            Some(Outcome::Refused(refusal)) => {
                let (advice, file) = advice_on_refusal(refusal, input, output);
                self.list(advice, file, "");
            }
            Some(Outcome::Written) => {
                self.new_games += result.summary.games;
                self.list_written(current, input, output);
            }
            Some(Outcome::Replaced(_)) => {
                self.updated_games += result.summary.games;
                self.list_written(current, input, output);
            }
            Some(Outcome::Unchanged(_) | Outcome::Skipped { .. }) => {
                // A new download that is just as incomplete changes nothing, but is worth saying.
                if current.has_incomplete_game && mtime(input) > mtime(output) {
                    self.list(Sentence::Damaged, input, "");
                } else {
                    self.existing_outputs += 1;
                }
            }
        }
    }

    fn run_finished(
        &mut self,
        tally: &Tally,
        found: &Found,
        config: &Config,
        console: &mut Console,
    ) {
        self.list_archives(&found.skipped, &config.inputs);
        console.info(&self.render(tally, Language::from_environment()));
    }
}

impl DragDropReporter {
    fn list(&mut self, advice: Sentence, file: &Path, suffix: &str) {
        self.groups.entry(advice).or_default().push(printable(file) + suffix);
    }

    fn list_failed_input(&mut self, input: &Path, error: &Diagnostic) {
        if error.is_misnamed_sgf(input) {
            match unused_sgf_path(input) {
                Ok(new_path) => {
                    let new_name = printable(file_name(&new_path).as_ref());
                    self.list(Sentence::MisnamedSgf, input, &format!("  →  {new_name}"));
                }
                Err(_) => self.list(Sentence::CannotOpen, input, ""),
            }
            return;
        }
        match error.code {
            Code::RecordError(ErrorKind::Read) => self.list(Sentence::CannotOpen, input, ""),
            Code::OutputCollision => self.list(Sentence::NameTaken, input, ""),
            Code::WriteFailed => self.list(Sentence::CannotSave, &input.with_extension("sgf"), ""),
            _ => self.list(Sentence::Damaged, input, ""),
        }
    }

    fn list_written(&mut self, current: CurrentInput, input: &Path, output: &Path) {
        if current.has_incomplete_game {
            self.list(Sentence::Damaged, input, "");
        }
        let file = printable(output);
        for UncertainName { name, other_readings } in current.uncertain_names {
            let entry = self.guessed_names.entry(name).or_default();
            // The rest of a record can rule out a reading, so two files may not offer the same ones.
            for reading in other_readings {
                if !entry.other_readings.contains(&reading) {
                    entry.other_readings.push(reading);
                }
            }
            if entry.files.last() != Some(&file) {
                entry.files.push(file.clone());
            }
        }
    }

    /// Lists each archive that has not been extracted, or that was dropped without its directory.
    fn list_archives(&mut self, skipped: &SkippedFiles, dropped: &[PathBuf]) {
        for (kind, archive) in &skipped.files {
            let advice = match kind {
                SkippedKind::Zip => Sentence::Zip,
                SkippedKind::Archive(_) => Sentence::Archive,
                SkippedKind::Ugf | SkippedKind::Misnamed => continue,
            };
            let directory = extraction_dir(archive);
            let is_dropped_alone = dropped.contains(archive) && !dropped.contains(&directory);
            if is_dropped_alone || !directory.exists() {
                self.list(advice, archive, "");
            }
        }
    }

    fn render(&self, tally: &Tally, language: Language) -> String {
        let mut lines = vec![String::new()];
        if !self.has_seen_game {
            lines.push(Sentence::NoGame.text(language).into());
            if self.groups.is_empty() {
                lines.push(Sentence::HowToUse.text(language).into());
            }
        }
        for (sentence, count) in [
            (Sentence::NewGames, self.new_games),
            (Sentence::UpdatedGames, self.updated_games),
            (Sentence::FailedFiles, tally.failed),
            (Sentence::ExistingOutputs, self.existing_outputs),
        ] {
            if count > 0 {
                lines.push(sentence.with_count(count, language));
            }
        }
        if tally.inputs() > tally.failed {
            lines.push(Sentence::OutputLocation.text(language).into());
        }

        let bullet = |file: &String| format!("  * {file}");
        if !self.guessed_names.is_empty() {
            lines.push(format!("\n{}", Sentence::GuessedNames.text(language)));
        }
        for (name, GuessedName { other_readings, files }) in &self.guessed_names {
            lines.push(Printable(&format_with_readings(name, other_readings)).to_string());
            lines.extend(files.iter().map(bullet));
        }
        for (advice, files) in &self.groups {
            lines.push(format!("\n{}", advice.text(language)));
            lines.extend(files.iter().map(bullet));
        }

        let files_with_guesses = self.guessed_names.values().flat_map(|name| &name.files);
        let files: BTreeSet<_> = self.groups.values().flatten().chain(files_with_guesses).collect();
        if !files.is_empty() {
            let count = files.len() as u64;
            lines.push(format!("\n{}", Sentence::NeedAttention.with_count(count, language)));
        }
        lines.join("\n")
    }
}

fn mtime(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

/// Formats a name like `헌루 ( 清风 / ь瑞 )`. The spaces let a double click select one reading.
fn format_with_readings(name: &str, other_readings: &[String]) -> String {
    if other_readings.is_empty() {
        name.into()
    } else {
        format!("{name} ( {} )", other_readings.join(" / "))
    }
}

/// Returns the advice, and the file that it is about.
fn advice_on_refusal<'a>(
    refusal: &Refusal,
    input: &'a Path,
    output: &'a Path,
) -> (Sentence, &'a Path) {
    match refusal {
        Refusal::Differs(differences, _)
            if differences.worst_kind() == Some(DifferenceKind::Truncation) =>
        {
            (Sentence::Damaged, input)
        }
        Refusal::Protected(Protection::ReadOnly) => (Sentence::ReadOnly, output),
        Refusal::Protected(_) => (Sentence::NameTaken, input),
        Refusal::Unreadable(_) => (Sentence::CannotOpen, output),
        Refusal::WriteFailed(_) | Refusal::ChangedConcurrently => (Sentence::CannotSave, output),
        Refusal::Differs(..)
        | Refusal::EditedCollection
        | Refusal::EditedPartial(_)
        | Refusal::OtherGame
        | Refusal::NotSgf
        | Refusal::NotJsonLines
        | Refusal::PartialJsonLines => (Sentence::NotReplaced, output),
    }
}
