//! Writes the report or the index, with one JSON object on each line.
//!
//! A line's `output` is `null` if its games were not written after all. That is known only when the
//! input has ended or, under `-o`, the run. Until then the line waits.

use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::Path;
use std::{env, mem};

use serde::Serialize;
use serde_json::Value;
use tempfile::SpooledTempFile;

use crate::cli::output::messages;
use crate::cli::output::sink::{Sink, cannot_write};
use crate::cli::paths::{output_name, to_escaped_string};

/// Further waiting lines go to a temporary file, so that memory does not grow with them.
const MAX_BYTES_IN_MEMORY: usize = 512 << 10;
const WRITE_BYTES: usize = 64 << 10;

pub struct JsonLines {
    /// The file, or the error of its first failed write. After an error no more rows are written,
    /// but the run goes on and reports the error at its end.
    sink: io::Result<Sink>,
    /// False if the games go to no file that could be kept.
    lines_wait: bool,
    waiting: Option<SpooledTempFile>,
}

impl JsonLines {
    pub fn new(sink: Sink, lines_wait: bool) -> Self {
        Self { sink: Ok(sink), lines_wait, waiting: None }
    }

    pub fn add(&mut self, rows: &[impl Serialize]) {
        let Ok(sink) = &mut self.sink else { return };
        let mut lines = Vec::new();
        for row in rows {
            // Writing our own structs to memory cannot fail.
            let _ = serde_json::to_writer(&mut lines, row);
            lines.push(b'\n');
        }
        let added = if self.lines_wait {
            let waiting = self.waiting.get_or_insert_with(|| {
                let directory = sink.directory().map_or_else(env::temp_dir, Into::into);
                tempfile::spooled_tempfile_in(MAX_BYTES_IN_MEMORY, directory)
            });
            waiting.write_all(&lines).map_err(|error| cannot_write(sink.path, &error))
        } else {
            sink.write(lines, &[])
        };
        if let Err(error) = added {
            self.sink = Err(error);
        }
    }

    /// Writes the waiting lines. `unwritten` is their SGF file, if that has not got their games.
    pub fn settle(&mut self, unwritten: Option<&Path>) {
        if let (Ok(sink), Some(waiting)) = (&mut self.sink, self.waiting.take())
            && let Err(error) = write_waiting(waiting, unwritten, sink)
        {
            self.sink = Err(error);
        }
    }

    /// Whether the rows go to a pipe that nobody reads any more.
    pub fn is_closed(&self) -> bool {
        self.sink.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    }

    /// Gives up the rows of a run that was cut off. The error says what has become of their file.
    pub fn abandon(self) -> io::Result<()> {
        let sink = self.sink?;
        let fate = if sink.directory().is_some() { "is not written" } else { "lacks rows" };
        Err(io::Error::other(format!(
            "{} {fate}, because the run was cut off",
            output_name(sink.path)
        )))
    }

    /// Fails unless the file has all the rows.
    pub fn finish(self) -> io::Result<()> {
        let sink = self.sink?;
        let (path, outcome) = (sink.path, sink.finish());
        outcome.refusal().map_or(Ok(()), |it| Err(io::Error::other(messages::of_rows(it, path))))
    }
}

fn write_waiting(
    mut lines: SpooledTempFile,
    unwritten: Option<&Path>,
    sink: &mut Sink,
) -> io::Result<()> {
    // A user's text cannot look like this field, since its quotation marks are escaped.
    let field =
        unwritten.map(|path| format!(r#","output":{}"#, Value::from(to_escaped_string(path))));
    let (path, mut chunk) = (sink.path, Vec::new());
    lines.rewind().map_err(|error| cannot_write(path, &error))?;
    for line in BufReader::new(lines).lines() {
        let line = line.map_err(|error| cannot_write(path, &error))?;
        let nulled = field.as_ref().map(|field| line.replacen(field, r#","output":null"#, 1));
        writeln!(chunk, "{}", nulled.unwrap_or(line))?;
        if chunk.len() > WRITE_BYTES {
            sink.write(mem::take(&mut chunk), &[])?;
        }
    }
    sink.write(chunk, &[])
}
