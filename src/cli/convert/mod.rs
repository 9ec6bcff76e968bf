//! Converts the records of all inputs in parallel, and delivers the results in input order.

mod batches;
mod index_row;
mod pool;

use std::ops::ControlFlow;

use batches::{Batches, Chunk};
use index_row::IndexRow;
use ngf2sgf::record::NoteLabel;
use ngf2sgf::{Charset, Format, ParsedRecord, RawRecord, WarningKind, mapper};

use super::advice::{explain_error, explain_warning};
use super::compare::GameHints;
use super::config::{Config, Destination};
use super::diagnostic::{Code, Diagnostic, Severity};
use super::find::Input;

/// Converts every input, chunk by chunk.
///
/// `on_worker` is called with each chunk on the thread that converted it. `in_order` is then called
/// with the result on this thread, in input order, until it breaks.
pub fn convert_all<T: Send + 'static>(
    inputs: &'static [Input],
    config: &'static Config,
    on_worker: impl Fn(ConvertedChunk) -> T + Send + Sync + 'static,
    mut in_order: impl FnMut(T) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let convert_batch = move |batch: Vec<Chunk>| -> Vec<T> {
        // Convert the whole batch first. Otherwise the system calls in `on_worker` would keep
        // evicting the converter from the CPU caches.
        let converted: Vec<_> =
            batch.into_iter().map(|chunk| ConvertedChunk::convert(chunk, config)).collect();
        converted.into_iter().map(&on_worker).collect()
    };
    pool::for_each_in_order(config.jobs, Batches::new(inputs, config), convert_batch, |results| {
        results.into_iter().try_for_each(&mut in_order)
    })
}

/// The result of converting one [`Chunk`].
pub struct ConvertedChunk {
    pub input: &'static Input,
    /// The position of this chunk among all chunks of the run.
    pub number: u64,
    pub is_first: bool,
    pub is_last: bool,
    pub sgf: Vec<u8>,
    /// Hints for the games in `sgf` that need any.
    pub game_hints: Vec<GameHints>,
    pub games: u64,
    pub failed_games: u64,
    pub charsets: Vec<Charset>,
    pub diagnostics: Vec<Diagnostic>,
    /// One row for each record, under `--index`.
    pub index_rows: Vec<IndexRow>,
    pub uncertain_names: Vec<UncertainName>,
    /// Whether a game has fewer moves than its header says.
    pub has_incomplete_game: bool,
}

/// A player's name that may have been decoded in the wrong encoding.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct UncertainName {
    pub name: String,
    /// The same bytes in other encodings, with the most likely first.
    pub other_readings: Vec<String>,
}

impl ConvertedChunk {
    fn convert(chunk: Chunk, config: &Config) -> Self {
        // A game's SGF is smaller than its record, so this capacity is enough.
        let record_bytes = chunk.records.iter().flatten().map(RawRecord::byte_count).sum();
        let mut converted = Self {
            input: chunk.input,
            number: chunk.number,
            is_first: chunk.is_first,
            is_last: chunk.is_last,
            sgf: Vec::with_capacity(record_bytes),
            game_hints: Vec::new(),
            games: 0,
            failed_games: 0,
            charsets: Vec::new(),
            diagnostics: Vec::new(),
            index_rows: Vec::new(),
            uncertain_names: Vec::new(),
            has_incomplete_game: false,
        };
        for record in chunk.records {
            let (line, parsed) = match record {
                Ok(raw) => (Some(raw.first_line()), raw.parse().map_err(Diagnostic::from)),
                Err(error) => (error.line, Err(error)),
            };
            match parsed {
                Ok(parsed) => converted.add_record(parsed, config),
                Err(error) => converted.add_failure(error, line, chunk.format, config),
            }
        }
        converted
    }

    fn add_record(&mut self, mut parsed: ParsedRecord, config: &Config) {
        if !self.charsets.contains(&parsed.charset) {
            self.charsets.push(parsed.charset);
        }
        // These need all the warnings, so they come before `--allow` removes any.
        let hints = GameHints::for_record(&parsed, self.sgf.len() as u64);
        if !parsed.warnings.is_empty() {
            self.uncertain_names.extend(uncertain_names(&parsed));
            let mut labels = parsed.record.notes.iter().map(|note| NoteLabel::of(note));
            self.has_incomplete_game |= labels.any(|label| label == Some(NoteLabel::Incomplete));
        }
        parsed.warnings.retain(|warning| !config.allows(Code::RecordWarning(warning.kind)));

        let is_ok = parsed.warnings.is_empty() || !config.is_strict;
        let writes_sgf = is_ok && !matches!(config.destination, Destination::Nowhere);
        let index_row = config.index.is_some().then(|| IndexRow::from_record(self.input, &parsed));
        if writes_sgf || index_row.is_some() {
            let game = mapper::to_sgf(parsed.record, &config.options);
            if let Some(row) = index_row {
                let row = row.with_sgf_values(&game);
                self.index_rows.push(if is_ok { row.succeeded(self.input, config) } else { row });
            }
            if writes_sgf {
                game.append_to(&mut self.sgf);
                self.game_hints.extend(hints);
            }
        }

        let severity = if is_ok {
            self.games += 1;
            Severity::Warning
        } else {
            self.failed_games += 1;
            Severity::Error
        };
        for warning in parsed.warnings {
            let diagnostic =
                explain_warning(warning, severity, &parsed.guesses, self.input, config);
            self.diagnostics.push(diagnostic);
        }
    }

    /// `line` is where the failed record starts, or `None` if the error is about the whole input.
    fn add_failure(
        &mut self,
        error: Diagnostic,
        line: Option<u64>,
        format: Format,
        config: &Config,
    ) {
        if let Some(line) = line {
            self.failed_games += 1;
            if config.index.is_some() {
                self.index_rows.push(IndexRow::failed(self.input, line, format, vec![error.code]));
            }
        }
        // An empty directory among other inputs arrives here as a warning.
        if error.is_error() || !config.allows(error.code) {
            self.diagnostics.push(explain_error(error, self.input, config));
        }
    }
}

/// Returns the record's non-ASCII names if a warning casts doubt on its encoding.
fn uncertain_names(parsed: &ParsedRecord) -> Vec<UncertainName> {
    use WarningKind::{EncodingGuess, InvalidBytes, WrongScript};
    let mut kinds = parsed.warnings.iter().map(|warning| warning.kind);
    if !kinds.any(|kind| matches!(kind, EncodingGuess | InvalidBytes | WrongScript)) {
        return Vec::new();
    }
    let with_readings = |name: &String| {
        // In GIB, the guessed text may go on after the name with a bracket that is not a rank.
        let guesses = parsed.guesses.iter().filter(|guess| guess.text.starts_with(name));
        let other_readings = match guesses.min_by_key(|guess| guess.text.len()) {
            Some(guess) => guess.others.iter().map(|(_, text)| text.clone()).collect(),
            None => Vec::new(),
        };
        UncertainName { name: name.clone(), other_readings }
    };
    let names = [&parsed.record.black.name, &parsed.record.white.name].into_iter().flatten();
    names.filter(|name| !name.is_ascii()).map(with_readings).collect()
}
