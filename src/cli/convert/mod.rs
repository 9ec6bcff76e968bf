//! The one pipeline: a feed of batches over all inputs, and a pool that converts them.

mod feed;
mod pool;

use std::ops::ControlFlow;

use feed::{Feed, Portion};
use ngf2sgf::mapper;
use ngf2sgf::ngf::{Charset, ParsedRecord};

use super::args::Config;
use super::diagnostic::{Diagnostic, Severity};
use super::input::Input;
use super::output::publish::{Content, Publisher, Status};

/// What came of some records in a row from one input.
pub struct Converted {
    pub input: &'static Input,
    pub is_last: bool,
    /// Empty once the SGF has been dealt with, and `status` says how.
    pub sgf: Vec<u8>,
    pub status: Status,
    pub games: u64,
    pub charsets: Vec<Charset>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Calls `take` with all that comes of the inputs, in their order, until it breaks.
pub fn convert_all(
    inputs: &'static [Input],
    config: &'static Config,
    publisher: Publisher<'static>,
    mut take: impl FnMut(Converted) -> ControlFlow<()>,
) -> ControlFlow<()> {
    pool::for_each_in_order(
        config.jobs,
        Feed::new(inputs, config),
        move |batch| convert_batch(batch, config, publisher),
        |batch| batch.into_iter().try_for_each(&mut take),
    )
}

/// Converts all the portions before it writes any: system calls in between would keep evicting the
/// converter from the processor's caches.
fn convert_batch(
    batch: Vec<Portion>,
    config: &Config,
    mut publisher: Publisher<'_>,
) -> Vec<Converted> {
    let convert =
        |portion: Portion| (portion.is_first && portion.is_last, Converted::of(portion, config));
    let converted: Vec<_> = batch.into_iter().map(convert).collect();
    // A whole input need not wait for its turn, so its file is written here, on every core.
    let write = |(is_whole, mut converted): (bool, Converted)| {
        if is_whole && converted.input.output.is_some() {
            let content = Content::InMemory(std::mem::take(&mut converted.sgf));
            converted.publish(content, &mut publisher);
        }
        converted
    };
    converted.into_iter().map(write).collect()
}

impl Converted {
    fn of(Portion { input, records, is_last, .. }: Portion, config: &Config) -> Self {
        // SGF takes less room than the record that it is made of.
        let bytes = records.iter().flatten().map(|raw| raw.byte_count()).sum();
        let mut converted = Self {
            input,
            is_last,
            sgf: Vec::with_capacity(bytes),
            status: Status::Ok,
            games: 0,
            charsets: Vec::new(),
            diagnostics: Vec::new(),
        };
        for raw in records {
            match raw.and_then(|raw| Ok(raw.parse()?)) {
                Ok(parsed) => converted.add_record(parsed, config),
                Err(error) => converted.add_diagnostic(error),
            }
        }
        converted
    }

    fn add_record(&mut self, parsed: ParsedRecord, config: &Config) {
        if !self.charsets.contains(&parsed.charset) {
            self.charsets.push(parsed.charset);
        }
        let severity = if config.is_strict { Severity::Error } else { Severity::Warning };
        if parsed.warnings.is_empty() || severity == Severity::Warning {
            mapper::to_sgf_with(parsed.record, &config.options).append_to(&mut self.sgf);
            self.games += 1;
        }
        for warning in parsed.warnings {
            self.add_diagnostic(Diagnostic::of_warning(warning, severity));
        }
    }

    pub fn add_diagnostic(&mut self, diagnostic: Diagnostic) {
        if diagnostic.severity == Severity::Error {
            self.status = Status::Failed;
        }
        self.diagnostics.push(diagnostic);
    }

    /// Writes the input's own file, unless the input has failed.
    pub fn publish(&mut self, content: Content, publisher: &mut Publisher<'_>) {
        if let Some(output) = self.input.output.as_ref().filter(|_| self.status != Status::Failed) {
            match publisher.publish(content, output) {
                Ok((status, warning)) => {
                    self.status = status;
                    self.diagnostics.extend(warning);
                }
                Err(error) => self.add_diagnostic(error),
            }
        }
    }
}
