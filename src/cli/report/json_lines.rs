//! A file of JSON Lines, each of which may name an output that is not yet written.

use std::io::{self, BufRead, BufReader, Seek, Write};

use serde::Serialize;
use tempfile::SpooledTempFile;

use crate::cli::output::sink::{Sink, cannot_write};

/// Lines that wait for longer go to a file, so that memory does not grow with them.
const MOST_BYTES_IN_MEMORY: usize = 1 << 20;
const WRITE_BYTES: usize = 64 << 10;

pub struct JsonLines {
    /// The first failed write ends the file, but not the run.
    sink: io::Result<Sink>,
    waiting: Option<SpooledTempFile>,
}

pub fn append_line(lines: &mut Vec<u8>, value: &impl Serialize) {
    // Writing our own structs to memory cannot fail.
    let _ = serde_json::to_writer(&mut *lines, value);
    lines.push(b'\n');
}

impl JsonLines {
    pub fn new(sink: Sink) -> Self {
        Self { sink: Ok(sink), waiting: None }
    }

    /// Adds lines. They wait, with those before them, until it is known whether the output that
    /// they name was written. If it was not, they name none.
    pub fn add(&mut self, lines: &[u8], is_output_written: Option<bool>) {
        let Ok(sink) = &mut self.sink else { return };
        let added = match (is_output_written, self.waiting.take()) {
            (Some(true), None) => sink.write_all(lines),
            (Some(false), None) => copy_lines(lines, false, sink),
            (Some(is_written), Some(waiting)) => {
                hold(lines, Some(waiting), sink).and_then(|all| release(all, is_written, sink))
            }
            (None, waiting) => hold(lines, waiting, sink).map(|all| self.waiting = Some(all)),
        };
        if let Err(error) = added {
            self.sink = Err(error);
        }
    }

    pub fn is_closed(&self) -> bool {
        self.sink.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    }

    pub fn finish(mut self, is_output_written: bool) -> io::Result<()> {
        self.add(&[], Some(is_output_written));
        if self.is_closed() { Ok(()) } else { self.sink?.finish(true).map(drop) }
    }
}

/// Adds lines to those that wait.
fn hold(
    lines: &[u8],
    waiting: Option<SpooledTempFile>,
    sink: &Sink,
) -> io::Result<SpooledTempFile> {
    let mut waiting = waiting.unwrap_or_else(|| match sink.draft_directory() {
        Some(directory) => tempfile::spooled_tempfile_in(MOST_BYTES_IN_MEMORY, directory),
        None => tempfile::spooled_tempfile(MOST_BYTES_IN_MEMORY),
    });
    waiting.write_all(lines).map_err(|error| cannot_write(sink.path, &error))?;
    Ok(waiting)
}

fn release(mut waiting: SpooledTempFile, keeps_outputs: bool, sink: &mut Sink) -> io::Result<()> {
    waiting.rewind().map_err(|error| cannot_write(sink.path, &error))?;
    copy_lines(BufReader::new(waiting), keeps_outputs, sink)
}

fn copy_lines(lines: impl BufRead, keeps_outputs: bool, sink: &mut Sink) -> io::Result<()> {
    let mut batch = Vec::new();
    for line in lines.lines() {
        let line = line.map_err(|error| cannot_write(sink.path, &error))?;
        batch.extend(if keeps_outputs { line } else { without_output(line) }.bytes().chain(*b"\n"));
        if batch.len() >= WRITE_BYTES {
            sink.write_all(&std::mem::take(&mut batch))?;
        }
    }
    sink.write_all(&batch)
}

/// A quote in a JSON string is escaped, so the key cannot be found inside a value.
fn without_output(mut line: String) -> String {
    const KEY: &str = ",\"output\":";
    if let Some(start) = line.find(KEY).map(|at| at + KEY.len()) {
        let mut values =
            serde_json::Deserializer::from_str(&line[start..]).into_iter::<serde::de::IgnoredAny>();
        let end = values.next().map_or(start, |_| start + values.byte_offset());
        line.replace_range(start..end, "null");
    }
    line
}
