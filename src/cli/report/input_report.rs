//! The JSON Lines report: one object for each input.

use std::io;

use ngf2sgf::ngf::Charset;
use serde::Serialize;

use crate::cli::convert::Converted;
use crate::cli::diagnostic::Diagnostic;
use crate::cli::output::publish::Status;
use crate::cli::output::sink::Sink;

const MOST_DIAGNOSTICS: usize = 100;

/// What became of one input. The field names are a promise to scripts.
#[derive(Default, Serialize)]
pub struct InputReport {
    pub input: String,
    pub output: Option<String>,
    pub status: Status,
    pub games: u64,
    encodings: Vec<&'static str>,
    diagnostics: Vec<Diagnostic>,
    diagnostics_omitted: u64,
}

impl InputReport {
    pub fn add(&mut self, converted: Converted) {
        if self.status != Status::Failed {
            self.status = converted.status;
        }
        self.games += converted.games;
        for name in converted.charsets.into_iter().map(Charset::name) {
            if !self.encodings.contains(&name) {
                self.encodings.push(name);
            }
        }
        for diagnostic in converted.diagnostics {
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
    held: Option<Vec<InputReport>>,
}

impl Report {
    pub fn new(sink: Sink, holds_entries: bool) -> Self {
        Self { sink: Ok(sink), held: holds_entries.then(Vec::new) }
    }

    pub fn add(&mut self, entry: InputReport) {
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
            self.add(InputReport {
                output: entry.output.filter(|_| is_collection_written),
                ..entry
            });
        }
        if self.is_closed() { Ok(()) } else { self.sink?.finish(true).map(drop) }
    }
}
