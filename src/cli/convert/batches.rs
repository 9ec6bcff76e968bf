//! Reads all the inputs in order, and deals their records out in batches of bounded size.

use std::fs::File;
use std::io::{self, Read};

use ngf2sgf::{Format, RawRecord, Splitter};

use crate::cli::config::Config;
use crate::cli::diagnostic::Diagnostic;
use crate::cli::find::{Input, InputKind};

/// A batch is full at either of these. The count bounds what tiny records can hold in diagnostics.
const MAX_BATCH_RECORDS: usize = 128;
const MAX_BATCH_BYTES: usize = 256 << 10;

/// Records in a row from one input: all of a small one, or a part of a long one.
pub struct Chunk {
    pub input: &'static Input,
    pub format: Format,
    pub records: Vec<Result<RawRecord, Diagnostic>>,
    pub is_first: bool,
    pub is_last: bool,
}

type OpenInput = Splitter<Box<dyn Read + Send>>;

pub struct Batches {
    config: &'static Config,
    /// The inputs that have not ended. The first may be open.
    inputs: &'static [Input],
    /// The first input, if it has been read in part.
    open: Option<OpenInput>,
}

/// How much a batch holds.
#[derive(Default)]
struct BatchSize {
    records: usize,
    bytes: usize,
}

impl Batches {
    pub fn new(inputs: &'static [Input], config: &'static Config) -> Self {
        Self { config, inputs, open: None }
    }

    fn open(&self, input: &Input) -> Result<OpenInput, Diagnostic> {
        let reader: Box<dyn Read + Send> = match &input.kind {
            InputKind::Refused(why) => return Err((**why).clone()),
            InputKind::Stdin => Box::new(io::stdin()),
            _ => Box::new(File::open(&input.path).map_err(Diagnostic::read_failed)?),
        };
        Ok(Splitter::new(reader, &self.config.options))
    }

    fn read_chunk(&mut self, input: &'static Input, load: &mut BatchSize) -> Chunk {
        let is_first = self.open.is_none();
        let mut chunk =
            Chunk { input, format: Format::Ngf, records: Vec::new(), is_first, is_last: true };
        let mut splitter = match self.open.take().map_or_else(|| self.open(input), Ok) {
            Ok(splitter) => splitter,
            Err(error) => {
                load.records += 1;
                return Chunk { records: vec![Err(error)], ..chunk };
            }
        };
        while let Some(record) = splitter.next() {
            load.records += 1;
            load.bytes += record.as_ref().map_or(0, RawRecord::byte_count);
            chunk.records.push(record.map_err(Diagnostic::from));
            chunk.format = splitter.format();
            // What has come down a pipe goes on at once, and never waits for more.
            if !is_exhausted(&splitter) && (load.is_full() || next_read_may_block(input, &splitter))
            {
                (self.open, chunk.is_last) = (Some(splitter), false);
                break;
            }
        }
        chunk
    }
}

/// Whether the next record may come only when another program has written more.
fn next_read_may_block(input: &Input, splitter: &OpenInput) -> bool {
    input.may_block() && splitter.size_hint().0 == 0
}

fn is_exhausted(splitter: &OpenInput) -> bool {
    splitter.size_hint().1 == Some(0)
}

impl BatchSize {
    fn is_full(&self) -> bool {
        self.records >= MAX_BATCH_RECORDS || self.bytes >= MAX_BATCH_BYTES
    }

    fn is_half_full(&self) -> bool {
        self.records >= MAX_BATCH_RECORDS / 2 || self.bytes >= MAX_BATCH_BYTES / 2
    }
}

impl Iterator for Batches {
    type Item = Vec<Chunk>;

    fn next(&mut self) -> Option<Vec<Chunk>> {
        let (mut batch, mut load) = (Vec::new(), BatchSize::default());
        // Another input joins only while half the room is left, so most fit into one portion. One
        // that may wait starts a new batch, so that it holds back no other.
        while let [input, later @ ..] = self.inputs
            && (batch.is_empty() || !load.is_half_full() && !input.may_block())
        {
            batch.push(self.read_chunk(input, &mut load));
            if self.open.is_none() {
                self.inputs = later;
            }
        }
        (!batch.is_empty()).then_some(batch)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, self.inputs.is_empty().then_some(0))
    }
}
