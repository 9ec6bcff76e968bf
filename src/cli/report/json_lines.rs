//! Writes the report or the index, with one JSON object on each line.
//!
//! A line's `output` is `null` if its games were not written after all. That is known only when the
//! input has ended or, under `-o`, the run. Until then the line waits, in both forms.

use std::io::{self, Read, Seek, Write};
use std::mem;

use serde::Serialize;
use tempfile::SpooledTempFile;

use crate::cli::output::sink::{Sink, cannot_write};
use crate::cli::output::wording;

/// Further waiting lines go to a temporary file, so that memory does not grow with them.
const MOST_BYTES_IN_MEMORY: usize = 512 << 10;
const WRITE_BYTES: u64 = 64 << 10;

pub struct JsonLines {
    /// The file, or the error of its first failed write. Nothing more is written to it after an
    /// error, but the run goes on and reports the error at its end.
    sink: io::Result<Sink>,
    /// `None` if the games go to no file that could be kept, so that no line need wait.
    waiting: Option<Waiting>,
}

/// The waiting lines, once with the name of their output and once with `null`.
struct Waiting {
    if_written: SpooledTempFile,
    if_not_written: SpooledTempFile,
}

impl JsonLines {
    pub fn new(sink: Sink, lines_wait: bool) -> Self {
        Self { waiting: lines_wait.then(|| Waiting::beside(&sink)), sink: Ok(sink) }
    }

    /// Adds some lines about the SGF file `output`. `rows` makes them, and is given the value for
    /// their `output` field.
    pub fn add<'a, R: Serialize>(
        &mut self,
        output: Option<&'a str>,
        rows: impl Fn(Option<&'a str>) -> Vec<R>,
    ) {
        let Ok(sink) = &mut self.sink else { return };
        let lines = |output| as_lines(&rows(output));
        let added = match &mut self.waiting {
            None => sink.write(lines(output), &[]),
            Some(Waiting { if_written, if_not_written }) => (if_written.write_all(&lines(output)))
                .and_then(|()| if_not_written.write_all(&lines(None)))
                .map_err(|error| cannot_write(sink.path, &error)),
        };
        if let Err(error) = added {
            self.sink = Err(error);
        }
    }

    /// Writes the waiting lines, now that it is known what has become of their SGF file.
    pub fn settle(&mut self, is_written: bool) {
        if let (Ok(sink), Some(waiting)) = (&mut self.sink, &mut self.waiting)
            && let Err(error) = mem::replace(waiting, Waiting::beside(sink)).write(is_written, sink)
        {
            self.sink = Err(error);
        }
    }

    /// Whether it writes to a pipe that nobody reads any more.
    pub fn is_closed(&self) -> bool {
        self.sink.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    }

    pub fn finish(self) -> io::Result<()> {
        if self.is_closed() {
            return Ok(());
        }
        let sink = self.sink?;
        let path = sink.path;
        sink.finish()
            .obstacle()
            .map_or(Ok(()), |it| Err(io::Error::other(wording::of_rows(it, path))))
    }
}

impl Waiting {
    fn beside(sink: &Sink) -> Self {
        let spool = || match sink.directory() {
            Some(directory) => tempfile::spooled_tempfile_in(MOST_BYTES_IN_MEMORY, directory),
            None => tempfile::spooled_tempfile(MOST_BYTES_IN_MEMORY),
        };
        Self { if_written: spool(), if_not_written: spool() }
    }

    fn write(self, is_written: bool, sink: &mut Sink) -> io::Result<()> {
        let mut lines = if is_written { self.if_written } else { self.if_not_written };
        let (path, mut chunk) = (sink.path, Vec::new());
        let named = |error| cannot_write(path, &error);
        lines.rewind().map_err(named)?;
        while (&mut lines).take(WRITE_BYTES).read_to_end(&mut chunk).map_err(named)? > 0 {
            sink.write(mem::take(&mut chunk), &[])?;
        }
        Ok(())
    }
}

fn as_lines(rows: &[impl Serialize]) -> Vec<u8> {
    let mut lines = Vec::new();
    for row in rows {
        // Writing our own structs to memory cannot fail.
        let _ = serde_json::to_writer(&mut lines, row);
        lines.push(b'\n');
    }
    lines
}
