//! Writes each input's own SGF file, under `-d` and `--beside`.
//!
//! The writing happens on the worker threads, because system calls dominate the time for a tree of
//! small files. If an input has several chunks, each worker passes the unfinished file to the next.

use std::collections::HashMap;
use std::sync::{Condvar, Mutex};
use std::{fs, io, mem};

use super::policy::{Outcome, OutputKind};
use super::write::{PendingFile, WriteContext};
use crate::cli::convert::ConvertedChunk;
use crate::cli::diagnostic::Diagnostic;

pub struct PerInputWriter {
    context: &'static WriteContext,
    /// Unfinished files, by the number of the chunk that is to continue each.
    unfinished: Mutex<HashMap<u64, FileState>>,
    unfinished_added: Condvar,
}

enum FileState {
    Open(PendingFile),
    WriteFailed(io::Error),
    /// A record has failed, so nothing is written for this input.
    RecordFailed,
}

impl PerInputWriter {
    pub fn new(context: &'static WriteContext) -> Self {
        Self { context, unfinished: Mutex::default(), unfinished_added: Condvar::new() }
    }

    /// Moves a chunk's SGF to its input's file, and commits the file after the last chunk.
    ///
    /// Returns the outcome of that commit. Returns `None` for an earlier chunk, for an input with a
    /// failed record, and for an input without a file of its own.
    pub fn write_chunk(&self, chunk: &mut ConvertedChunk) -> Option<Outcome> {
        let path = chunk.input.output.as_deref()?;
        let mut state = if chunk.is_first {
            FileState::Open(PendingFile::new(path, OutputKind::PerInput, self.context))
        } else {
            self.wait_for_previous_chunk(chunk.number)
        };
        if chunk.diagnostics.iter().any(Diagnostic::is_error) {
            state = FileState::RecordFailed;
        } else if let FileState::Open(file) = &mut state
            && let Err(error) = self.append(file, chunk)
        {
            state = FileState::WriteFailed(error);
        }

        if !chunk.is_last {
            self.unfinished.lock().expect("a worker panicked").insert(chunk.number + 1, state);
            self.unfinished_added.notify_all();
            return None;
        }
        match state {
            FileState::Open(file) => Some(file.commit()),
            FileState::WriteFailed(error) => Some(Outcome::write_failed(error)),
            FileState::RecordFailed => None,
        }
    }

    /// This cannot deadlock, because chunks are read in order and each is converted as soon as it
    /// has been read.
    fn wait_for_previous_chunk(&self, number: u64) -> FileState {
        let mut unfinished = self.unfinished.lock().expect("a worker panicked");
        loop {
            if let Some(state) = unfinished.remove(&number) {
                return state;
            }
            unfinished = self.unfinished_added.wait(unfinished).expect("a worker panicked");
        }
    }

    fn append(&self, file: &mut PendingFile, chunk: &mut ConvertedChunk) -> io::Result<()> {
        file.append(mem::take(&mut chunk.sgf), &chunk.game_hints)?;
        if self.context.config.preserve_mtime {
            file.mtime = Some(fs::metadata(&chunk.input.path)?.modified()?);
        }
        Ok(())
    }
}
