//! Writes the report or the index, as one JSON object per line.
//!
//! A row's `output` must be `null` if its games end up unwritten. That is known only at the end of the
//! input or, under `-o`, of the run. So rows are deferred until then.

use std::io::{self, BufRead, BufReader, Seek, Write};
use std::{env, mem};

use serde::Serialize;
use serde_json::Value;
use tempfile::SpooledTempFile;

use super::MAX_DEFERRED_BYTES_IN_MEMORY;
use crate::cli::output::messages::{cannot_write, explain_json_lines_refusal};
use crate::cli::output::sink::Sink;
use crate::cli::paths::output_name;

const WRITE_BUFFER_BYTES: usize = 64 << 10;

pub struct JsonLinesWriter {
    /// The file, or the error from its first failed write. After an error no more rows are written,
    /// but the run goes on and reports the error at its end.
    sink: io::Result<Sink>,
    defers_rows: bool,
    deferred: Option<SpooledTempFile>,
}

impl JsonLinesWriter {
    /// If `defers_rows` is set, rows are written only by [`Self::flush_deferred`].
    pub fn new(sink: Sink, defers_rows: bool) -> Self {
        Self { sink: Ok(sink), defers_rows, deferred: None }
    }

    pub fn push_rows(&mut self, rows: &[impl Serialize]) {
        let Ok(sink) = &mut self.sink else { return };
        let mut lines = Vec::new();
        for row in rows {
            serde_json::to_writer(&mut lines, row)
                .expect("our rows serialize to memory without error");
            lines.push(b'\n');
        }
        let result = if self.defers_rows {
            let deferred = self.deferred.get_or_insert_with(|| {
                let directory = sink.directory().map_or_else(env::temp_dir, Into::into);
                tempfile::spooled_tempfile_in(MAX_DEFERRED_BYTES_IN_MEMORY, directory)
            });
            deferred.write_all(&lines).map_err(|error| cannot_write(sink.path, &error))
        } else {
            sink.write(lines, &[])
        };
        if let Err(error) = result {
            self.sink = Err(error);
        }
    }

    /// Writes the deferred rows. Unless `is_output_written`, their `output` is set to `null`.
    pub fn flush_deferred(&mut self, is_output_written: bool) {
        if let (Ok(sink), Some(deferred)) = (&mut self.sink, self.deferred.take())
            && let Err(error) = copy_rows(deferred, is_output_written, sink)
        {
            self.sink = Err(error);
        }
    }

    /// Returns whether the rows go to a pipe whose reader has closed it.
    pub fn is_broken_pipe(&self) -> bool {
        self.sink.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    }

    /// Drops the file of a run that stopped early, and returns the error to report for it.
    pub fn abort(self) -> io::Error {
        let sink = match self.sink {
            Ok(sink) => sink,
            Err(error) => return error,
        };
        let result = if sink.is_regular_file() { "was not written" } else { "is incomplete" };
        io::Error::other(format!(
            "{} {result}, because the run stopped early",
            output_name(sink.path)
        ))
    }

    /// Commits the file. Fails unless it has all the rows.
    pub fn finish(self) -> io::Result<()> {
        let sink = self.sink?;
        let path = sink.path;
        match sink.finish().refusal() {
            Some(refusal) => Err(io::Error::other(explain_json_lines_refusal(refusal, path))),
            None => Ok(()),
        }
    }
}

fn copy_rows(
    mut rows: SpooledTempFile,
    is_output_written: bool,
    sink: &mut Sink,
) -> io::Result<()> {
    let path = sink.path;
    rows.rewind().map_err(|error| cannot_write(path, &error))?;
    let mut buffer = Vec::new();
    for line in BufReader::new(rows).lines() {
        let line = line.map_err(|error| cannot_write(path, &error))?;
        if is_output_written {
            writeln!(buffer, "{line}")?;
        } else {
            // The `preserve_order` feature of serde_json keeps the fields in their order.
            let mut row: Value = serde_json::from_str(&line)?;
            row["output"] = Value::Null;
            writeln!(buffer, "{row}")?;
        }
        if buffer.len() > WRITE_BUFFER_BYTES {
            sink.write(mem::take(&mut buffer), &[])?;
        }
    }
    sink.write(buffer, &[])
}
