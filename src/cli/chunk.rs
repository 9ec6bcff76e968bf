//! Converts a run of records from one input.

use std::io::BufRead;

use ngf2sgf::mapper;
use ngf2sgf::ngf::{Charset, RawRecord, Splitter};

use super::args::Config;
use super::diagnostic::{Diagnostic, Severity};

type Split = Result<RawRecord, ngf2sgf::Error>;

/// What came of some records.
#[derive(Default)]
pub struct Chunk {
    pub sgf: Vec<u8>,
    pub games: u64,
    pub charsets: Vec<Charset>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Chunk {
    pub fn convert(records: impl IntoIterator<Item = Split>, config: &Config) -> Self {
        let mut chunk = Self { sgf: Vec::with_capacity(2048), ..Self::default() };
        for raw in records {
            let parsed = match raw.and_then(|raw| raw.parse()) {
                Ok(parsed) => parsed,
                Err(error) => {
                    chunk.diagnostics.push(error.into());
                    continue;
                }
            };
            if !chunk.charsets.contains(&parsed.charset) {
                chunk.charsets.push(parsed.charset);
            }
            let severity = if config.is_strict { Severity::Error } else { Severity::Warning };
            if parsed.warnings.is_empty() || severity == Severity::Warning {
                mapper::to_sgf(parsed.record, &config.overrides).append_to(&mut chunk.sgf);
                chunk.games += 1;
            }
            let warnings = parsed.warnings.into_iter();
            chunk
                .diagnostics
                .extend(warnings.map(|warning| Diagnostic::of_warning(warning, severity)));
        }
        chunk
    }

    pub fn of_error(error: Diagnostic) -> Self {
        Self { diagnostics: vec![error], ..Self::default() }
    }

    pub fn has_error(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }
}

/// An input's records in batches, each of what has arrived: a batch never waits to grow.
pub struct Batches<R>(pub Splitter<R>);

impl<R: BufRead> Iterator for Batches<R> {
    type Item = Vec<Split>;

    fn next(&mut self) -> Option<Self::Item> {
        // Bounds the diagnostics that a batch of tiny records can hold.
        const MOST_RECORDS: usize = 128;
        let mut batch = vec![self.0.next()?];
        let arrived = self.0.size_hint().0;
        batch.extend(self.0.by_ref().take(arrived.min(MOST_RECORDS - 1)));
        Some(batch)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, self.0.size_hint().1)
    }
}
