//! Writes the report or the index, with one JSON object on each line.
//!
//! A line's `output` is `null` if its games were not written after all. For a long input, or under
//! `-o`, that is known only later. Such lines wait, in both forms, until it is.

use std::io::{self, Read, Seek, Write};

use serde::Serialize;
use tempfile::SpooledTempFile;

use crate::cli::output::decide::{Role, Verdict};
use crate::cli::output::sink::{Sink, cannot_write};
use crate::cli::output::wording;

/// Further waiting lines go to a temporary file, so that memory does not grow with them.
const MOST_BYTES_IN_MEMORY: usize = 512 << 10;
const WRITE_BYTES: u64 = 64 << 10;

/// Whether the SGF file that a line speaks of was written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutputState {
    Written,
    NotWritten,
    Undecided,
}

pub struct JsonLines {
    /// The file, or the error of its first failed write. Nothing more is written to it after an
    /// error, but the run goes on and reports the error at its end.
    sink: io::Result<Sink>,
    waiting: Option<Waiting>,
}

/// The waiting lines, once with the name of their output and once with `null`.
struct Waiting {
    if_written: SpooledTempFile,
    if_not_written: SpooledTempFile,
}

impl JsonLines {
    pub fn new(sink: Sink) -> Self {
        Self { sink: Ok(sink), waiting: None }
    }

    /// Adds some lines about the SGF file `output`. `rows` makes them, and is given the value for
    /// their `output` field.
    ///
    /// While `state` is undecided, the lines wait. The next call with a decided state writes all
    /// waiting lines as that state says, and then its own.
    pub fn add<'a, R: Serialize>(
        &mut self,
        output: Option<&'a str>,
        state: OutputState,
        rows: impl Fn(Option<&'a str>) -> Vec<R>,
    ) {
        let Ok(sink) = &mut self.sink else { return };
        let lines = |output| as_lines(&rows(output));
        let added = match state {
            OutputState::Undecided => {
                let waiting = self.waiting.get_or_insert_with(|| Waiting::beside(sink));
                let written = waiting.if_written.write_all(&lines(output));
                let written = written.and_then(|()| waiting.if_not_written.write_all(&lines(None)));
                written.map_err(|error| cannot_write(sink.path, &error))
            }
            _ => {
                let released = self.waiting.take().map_or(Ok(()), |it| it.release(state, sink));
                let output = output.filter(|_| state == OutputState::Written);
                released.and_then(|()| sink.write(lines(output), &[]))
            }
        };
        if let Err(error) = added {
            self.sink = Err(error);
        }
    }

    /// Whether it writes to a pipe that nobody reads any more.
    pub fn is_closed(&self) -> bool {
        self.sink.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    }

    /// Writes any waiting lines as `state` says, and closes the file.
    pub fn finish(mut self, state: OutputState) -> io::Result<()> {
        self.add(None, state, |_| Vec::<()>::new());
        if self.is_closed() {
            return Ok(());
        }
        let sink = self.sink?;
        let path = sink.path;
        let Verdict::Keep(obstacle) = sink.finish(Role::Rows) else { return Ok(()) };
        Err(io::Error::other(wording::diagnostic(&obstacle, path, Role::Rows).message.to_string()))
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

    /// Writes the lines in the form that fits `state`.
    fn release(self, state: OutputState, sink: &mut Sink) -> io::Result<()> {
        let mut lines =
            if state == OutputState::Written { self.if_written } else { self.if_not_written };
        let (path, mut chunk) = (sink.path, Vec::new());
        let named = |error| cannot_write(path, &error);
        lines.rewind().map_err(named)?;
        while (&mut lines).take(WRITE_BYTES).read_to_end(&mut chunk).map_err(named)? > 0 {
            sink.write(std::mem::take(&mut chunk), &[])?;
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
