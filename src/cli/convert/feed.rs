//! Reads all the inputs in order, and deals their records out in batches of bounded size.

use std::fs::File;
use std::io::{self, Read};

use ngf2sgf::{Format, RawRecord, Splitter};

use crate::cli::config::Config;
use crate::cli::diagnostic::Diagnostic;
use crate::cli::find::{Input, InputKind};

/// A batch is full at either of these. The count bounds what tiny records can hold in diagnostics.
const BATCH_RECORDS: usize = 128;
const BATCH_BYTES: usize = 256 << 10;

/// Records in a row from one input: all of a small one, or a part of a long one.
pub struct Portion {
    pub input: &'static Input,
    pub format: Format,
    pub records: Vec<Result<RawRecord, Diagnostic>>,
    pub is_first: bool,
    pub is_last: bool,
}

type OpenInput = Splitter<Box<dyn Read + Send>>;

pub struct Feed {
    config: &'static Config,
    /// The inputs that have not ended. The first may be open.
    inputs: &'static [Input],
    /// The first input, if it has been read in part.
    open: Option<OpenInput>,
}

/// How much a batch holds.
#[derive(Default)]
struct Load {
    records: usize,
    bytes: usize,
}

impl Feed {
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

    fn read_portion(&mut self, input: &'static Input, load: &mut Load) -> Portion {
        let is_first = self.open.is_none();
        let mut portion =
            Portion { input, format: Format::Ngf, records: Vec::new(), is_first, is_last: true };
        let mut splitter = match self.open.take().map_or_else(|| self.open(input), Ok) {
            Ok(splitter) => splitter,
            Err(error) => {
                load.records += 1;
                return Portion { records: vec![Err(error)], ..portion };
            }
        };
        while let Some(record) = splitter.next() {
            load.records += 1;
            load.bytes += record.as_ref().map_or(0, RawRecord::byte_count);
            portion.records.push(record.map_err(Diagnostic::from));
            portion.format = splitter.format();
            // What has come down a pipe goes on at once, and never waits for more.
            if !is_used_up(&splitter) && (load.is_full() || may_have_to_wait(input, &splitter)) {
                (self.open, portion.is_last) = (Some(splitter), false);
                break;
            }
        }
        portion
    }
}

/// Whether the next record may come only when another program has written more.
fn may_have_to_wait(input: &Input, splitter: &OpenInput) -> bool {
    input.may_wait() && splitter.size_hint().0 == 0
}

fn is_used_up(splitter: &OpenInput) -> bool {
    splitter.size_hint().1 == Some(0)
}

impl Load {
    fn is_full(&self) -> bool {
        self.records >= BATCH_RECORDS || self.bytes >= BATCH_BYTES
    }

    fn is_half_full(&self) -> bool {
        self.records >= BATCH_RECORDS / 2 || self.bytes >= BATCH_BYTES / 2
    }
}

impl Iterator for Feed {
    type Item = Vec<Portion>;

    fn next(&mut self) -> Option<Vec<Portion>> {
        let (mut batch, mut load) = (Vec::new(), Load::default());
        // Another input joins only while half the room is left, so most fit into one portion. One
        // that may wait starts a new batch, so that it holds back no other.
        while let [input, later @ ..] = self.inputs
            && (batch.is_empty() || !load.is_half_full() && !input.may_wait())
        {
            batch.push(self.read_portion(input, &mut load));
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
