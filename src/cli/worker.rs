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
use super::publish::{Content, publish};
use super::report::Status;

pub const FILES_PER_BATCH: usize = 64;
/// About twenty games. A larger input is streamed, so that memory does not depend on it.
const SMALL_FILE_BYTES: usize = 64 << 10;
/// The most that a batch keeps for its turn; its remaining files wait unread.
const HELD_BYTES: usize = 512 << 10;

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
    pub fn attempt_all(&self, batch: Range<usize>) -> Vec<(usize, Attempt)> {
        const DIAGNOSTIC_BYTES: usize = 256;
        let mut buffer = Vec::with_capacity(SMALL_FILE_BYTES);
        let mut held = 0;
        let attempt = |index: usize| {
            let input = &self.guard.inputs[index];
            let attempt = match &input.kind {
                Kind::Refused(why) => {
                    Attempt::Done(Chunk::of_error((**why).clone()), Status::Failed)
                }
                Kind::File if held < HELD_BYTES => self.attempt(input, &mut buffer),
                _ => Attempt::Deferred,
            };
            if let Attempt::Done(chunk, _) = &attempt {
                held += chunk.sgf.len() + chunk.diagnostics.len() * DIAGNOSTIC_BYTES;
            }
            (index, attempt)
        };
        batch.map(attempt).collect()
    }

    fn attempt(&self, input: &Input, buffer: &mut Vec<u8>) -> Attempt {
        buffer.clear();
        let read = File::open(&input.path)
            .and_then(|file| file.take(SMALL_FILE_BYTES as u64).read_to_end(buffer));
        let mut chunk = match read {
            Ok(SMALL_FILE_BYTES) => return Attempt::Deferred,
            Ok(_) => {
                Chunk::convert(Splitter::new(buffer.as_slice(), self.config.charset), &self.config)
            }
            Err(error) => Chunk::of_error(Diagnostic::read_failed(error)),
        };
        let mut status = if chunk.has_error() { Status::Failed } else { Status::Ok };
        if let Some(output) = &input.output {
            let sgf = std::mem::take(&mut chunk.sgf);
            if status == Status::Ok {
                status =
                    publish(Content::InMemory(&sgf), output, self.config.existing, &self.guard)
                        .unwrap_or_else(|error| {
                            chunk.diagnostics.push(error);
                            Status::Failed
                        });
            }
        }
        Attempt::Done(chunk, status)
    }
}
