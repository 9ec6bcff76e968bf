//! Reads the inputs in order, and groups their records into batches of bounded size for the workers.

use std::fs::File;
use std::io::{self, Read};

use ngf2sgf::{Format, RawRecord, Splitter};

use crate::cli::config::Config;
use crate::cli::diagnostic::Diagnostic;
use crate::cli::find::{Input, InputKind};

/// Without this limit, a batch of tiny records could hold a great many diagnostics.
const MAX_BATCH_RECORDS: usize = 128;
const MAX_BATCH_BYTES: usize = 256 << 10;

/// Consecutive records of one input: all of a small input, or part of a large one.
pub struct Chunk {
    pub input: &'static Input,
    /// The position of this chunk among all chunks of the run.
    pub number: u64,
    pub format: Format,
    pub records: Vec<Result<RawRecord, Diagnostic>>,
    pub is_first: bool,
    pub is_last: bool,
}

type InputSplitter = Splitter<Box<dyn Read + Send>>;

/// An iterator over batches, each of which has one or more chunks.
pub struct Batches {
    config: &'static Config,
    /// The inputs that have not been read to their end.
    inputs: &'static [Input],
    /// The splitter of `inputs[0]`, if that has been read in part.
    partly_read: Option<InputSplitter>,
    chunks_read: u64,
}

#[derive(Default)]
struct BatchSize {
    records: usize,
    bytes: usize,
}

impl Batches {
    pub fn new(inputs: &'static [Input], config: &'static Config) -> Self {
        Self { config, inputs, partly_read: None, chunks_read: 0 }
    }

    fn open(&self, input: &Input) -> Result<InputSplitter, Diagnostic> {
        let reader: Box<dyn Read + Send> = match &input.kind {
            InputKind::Rejected(diagnostic) => return Err((**diagnostic).clone()),
            InputKind::Stdin => Box::new(io::stdin()),
            InputKind::File | InputKind::Special => {
                Box::new(File::open(&input.path).map_err(Diagnostic::read_failed)?)
            }
        };
        Ok(Splitter::new(reader, &self.config.options))
    }

    fn read_chunk(&mut self, input: &'static Input, size: &mut BatchSize) -> Chunk {
        let mut chunk = Chunk {
            input,
            number: self.chunks_read,
            format: Format::Ngf,
            records: Vec::new(),
            is_first: self.partly_read.is_none(),
            is_last: true,
        };
        self.chunks_read += 1;
        let mut splitter = match self.partly_read.take().map_or_else(|| self.open(input), Ok) {
            Ok(splitter) => splitter,
            Err(error) => {
                size.records += 1;
                chunk.records.push(Err(error));
                return chunk;
            }
        };
        while let Some(record) = splitter.next() {
            size.records += 1;
            size.bytes += record.as_ref().map_or(0, RawRecord::byte_count);
            chunk.records.push(record.map_err(Diagnostic::from));
            chunk.format = splitter.format();

            let (buffered_records, remaining_records) = splitter.size_hint();
            // Records from a pipe are passed on before a read that could block.
            let next_read_may_block = input.may_block() && buffered_records == 0;
            if remaining_records != Some(0) && (size.is_full() || next_read_may_block) {
                self.partly_read = Some(splitter);
                chunk.is_last = false;
                break;
            }
        }
        chunk
    }
}

impl Iterator for Batches {
    type Item = Vec<Chunk>;

    fn next(&mut self) -> Option<Vec<Chunk>> {
        let mut batch = Vec::new();
        let mut size = BatchSize::default();
        while let [input, rest @ ..] = self.inputs {
            // Stopping at half the size lets most inputs fit into one chunk. An input that may block
            // starts a new batch, so that it does not delay the inputs before it.
            if !batch.is_empty() && (size.is_half_full() || input.may_block()) {
                break;
            }
            let chunk = self.read_chunk(input, &mut size);
            if chunk.is_last {
                self.inputs = rest;
            }
            batch.push(chunk);
        }
        (!batch.is_empty()).then_some(batch)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, self.inputs.is_empty().then_some(0))
    }
}

impl BatchSize {
    fn is_full(&self) -> bool {
        self.records >= MAX_BATCH_RECORDS || self.bytes >= MAX_BATCH_BYTES
    }

    fn is_half_full(&self) -> bool {
        self.records >= MAX_BATCH_RECORDS / 2 || self.bytes >= MAX_BATCH_BYTES / 2
    }
}
