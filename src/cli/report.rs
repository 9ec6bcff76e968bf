//! The JSON Lines report: one object for each input.

use std::io;

use ngf2sgf::ngf::Charset;
use serde::Serialize;

use super::chunk::Chunk;
use super::diagnostic::{Diagnostic, Severity};
use super::sink::Sink;

const MOST_DIAGNOSTICS: usize = 100;

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Ok,
    Unchanged,
    Skipped,
    Failed,
}

/// What became of one input. The field names are a promise to scripts.
#[derive(Default, Serialize)]
pub struct Entry {
    pub input: String,
    pub output: Option<String>,
    pub status: Status,
    pub games: u64,
    encodings: Vec<&'static str>,
    diagnostics: Vec<Diagnostic>,
    diagnostics_omitted: u64,
}

impl Entry {
    pub fn add(&mut self, chunk: Chunk) {
        self.games += chunk.games;
        for name in chunk.charsets.into_iter().map(Charset::name) {
            if !self.encodings.contains(&name) {
                self.encodings.push(name);
            }
        }
        for diagnostic in chunk.diagnostics {
            if diagnostic.severity == Severity::Error {
                self.status = Status::Failed;
            }
            if self.diagnostics.len() < MOST_DIAGNOSTICS {
                self.diagnostics.push(diagnostic);
            } else {
                self.diagnostics_omitted += 1;
            }
        }
    }
}

pub struct Report {
    /// The first failed write ends the report, but not the run.
    sink: io::Result<Sink>,
    /// Entries whose `output` is a collection that may yet be discarded.
    held: Option<Vec<Entry>>,
}

impl Report {
    pub fn new(sink: Sink, holds_entries: bool) -> Self {
        Self { sink: Ok(sink), held: holds_entries.then(Vec::new) }
    }

    pub fn add(&mut self, entry: Entry) {
        if let Some(held) = &mut self.held {
            held.push(entry);
        } else if let Ok(sink) = &mut self.sink {
            let line = serde_json::to_string(&entry).map_err(io::Error::from);
            if let Err(error) = line.and_then(|line| sink.write_all((line + "\n").as_bytes())) {
                self.sink = Err(error);
            }
        }
    }

    pub fn is_closed(&self) -> bool {
        self.sink.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    }

    pub fn finish(mut self, is_collection_written: bool) -> io::Result<()> {
        for entry in self.held.take().unwrap_or_default() {
            self.add(Entry { output: entry.output.filter(|_| is_collection_written), ..entry });
        }
        if self.is_closed() { Ok(()) } else { self.sink?.finish(true).map(drop) }
    }
}
