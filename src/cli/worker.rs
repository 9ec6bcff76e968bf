//! What a worker thread does with a batch of small files.

use std::fs::File;
use std::io::Read;
use std::ops::Range;

use ngf2sgf::ngf::Splitter;

use super::args::Config;
use super::chunk::Chunk;
use super::diagnostic::Diagnostic;
use super::guard::Guard;
use super::inputs::{Input, Kind};
use super::publish::{Content, Publisher};
use super::report::Status;

pub const FILES_PER_BATCH: usize = 64;
/// About twenty games. A larger input is streamed, so that memory does not depend on it.
const SMALL_FILE_BYTES: usize = 64 << 10;
/// The most that a batch keeps for its turn; its remaining files wait unread.
const HELD_BYTES: usize = 1 << 20;

const TYPICAL_FILE_BYTES: usize = 4 << 10;
const TYPICAL_DIAGNOSTIC_BYTES: usize = 256;

/// What all threads share.
pub struct Job {
    pub config: Config,
    pub guard: Guard,
}

pub enum Attempt {
    /// Converted, and written if it has an output of its own.
    Done(Chunk, Status),
    /// Left to be streamed when its turn comes.
    Deferred,
}

impl Job {
    /// Reads all the files, converts them all, then writes them all: system calls in between
    /// would keep evicting the converter from the processor's caches.
    pub fn attempt_all(&self, batch: Range<usize>) -> Vec<(usize, Attempt)> {
        let inputs = &self.guard.inputs[batch.clone()];
        let mut buffer = Vec::with_capacity(inputs.len() * TYPICAL_FILE_BYTES);
        let reads: Vec<_> = inputs.iter().map(|input| read_small(input, &mut buffer)).collect();

        let mut held = 0;
        let convert = |read: Option<Result<Range<usize>, Diagnostic>>| {
            let chunk = match read.filter(|read| read.is_err() || held < HELD_BYTES)? {
                Ok(bytes) => {
                    Chunk::convert(Splitter::new(&buffer[bytes], self.config.charset), &self.config)
                }
                Err(error) => Chunk::of_error(error),
            };
            held += chunk.sgf.len() + chunk.diagnostics.len() * TYPICAL_DIAGNOSTIC_BYTES;
            Some(chunk)
        };
        let chunks: Vec<_> = reads.into_iter().map(convert).collect();

        let mut publisher = Publisher::new(self.config.existing, &self.guard);
        let attempts = inputs.iter().zip(chunks).map(|(input, chunk)| match chunk {
            Some(chunk) => deliver(chunk, input, &mut publisher),
            None => Attempt::Deferred,
        });
        batch.zip(attempts).collect()
    }
}

fn deliver(mut chunk: Chunk, input: &Input, publisher: &mut Publisher<'_>) -> Attempt {
    let mut status = if chunk.has_error() { Status::Failed } else { Status::Ok };
    if let Some(output) = &input.output {
        let sgf = std::mem::take(&mut chunk.sgf);
        if status == Status::Ok {
            status = publisher.publish(Content::InMemory(&sgf), output).unwrap_or_else(|error| {
                chunk.diagnostics.push(error);
                Status::Failed
            });
        }
    }
    Attempt::Done(chunk, status)
}

/// Appends a small file to `buffer`, and gives its place there. `None` defers the input.
fn read_small(input: &Input, buffer: &mut Vec<u8>) -> Option<Result<Range<usize>, Diagnostic>> {
    let start = buffer.len();
    let read = match &input.kind {
        Kind::Refused(why) => return Some(Err((**why).clone())),
        Kind::File if start < HELD_BYTES => File::open(&input.path)
            .and_then(|file| file.take(SMALL_FILE_BYTES as u64).read_to_end(buffer)),
        _ => return None,
    };
    if matches!(read, Ok(SMALL_FILE_BYTES)) {
        buffer.truncate(start);
        return None;
    }
    Some(read.map(|length| start..start + length).map_err(Diagnostic::read_failed))
}
