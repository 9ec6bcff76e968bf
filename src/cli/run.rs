//! Drives one run: finds the inputs, converts them, writes the outputs and reports the results.
//!
//! Inputs arrive in order, each as one or more chunks. An input's status is known only after its
//! last chunk, so the messages and JSON rows that depend on it are deferred until then.

use std::ops::ControlFlow;
use std::path::Path;
use std::process::ExitCode;
use std::{io, mem};

use super::config::{Config, Destination};
use super::convert::{ConvertedChunk, convert_all};
use super::diagnostic::{Code, Diagnostic};
use super::find::{Found, Input, find_inputs};
use super::output::per_input::PerInputWriter;
use super::output::plan::assign_outputs;
use super::output::policy::{Outcome, OutputKind};
use super::output::sink::Sink;
use super::output::write::{WriteContext, mtime};
use super::output::{messages, preflight};
use super::paths::printable;
use super::report::Reporter;
use super::report::console::{Console, print_fatal};
use super::report::input::{InputResult, InputSummary, ReportRow, Status};
use super::report::json_lines::JsonLinesWriter;
use super::report::tally::Tally;

pub fn run(config: Config, reporter: impl Reporter) -> anyhow::Result<ExitCode> {
    // What the worker threads borrow is leaked, because one that is blocked on a pipe cannot be
    // joined, and so may outlive this function.
    let config = leak(config);
    let mut found = find_inputs(config);
    assign_outputs(&mut found.inputs, config);
    let found = leak(found);
    let context = leak(WriteContext::new(config, &found.inputs));
    preflight::check_shared_outputs(config, &found.inputs, context)?;

    let mut run = Run::start(context, found, reporter)?;
    let writer = PerInputWriter::new(context);
    let flow = convert_all(
        &found.inputs,
        config,
        move |mut chunk| {
            let outcome = writer.write_chunk(&mut chunk);
            (chunk, outcome)
        },
        |(chunk, outcome)| run.process_chunk(chunk, outcome),
    );
    run.console.clear_progress();
    let has_succeeded = match flow {
        ControlFlow::Continue(()) => run.finish(found),
        ControlFlow::Break(()) => run.abort(),
    };
    Ok(if has_succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

/// The state of a run that the main thread owns.
struct Run<R> {
    config: &'static Config,
    reporter: R,
    console: Console,
    tally: Tally,
    collection: Option<Sink>,
    report: Option<JsonLinesWriter>,
    index: Option<JsonLinesWriter>,
    /// The totals of the current input's chunks so far.
    current: InputSummary,
}

impl<R: Reporter> Run<R> {
    fn start(context: &'static WriteContext, found: &Found, reporter: R) -> anyhow::Result<Self> {
        let config = context.config;
        let console = Console::new(config, found.inputs.len(), preflight::uses_stdout(config)?);
        preflight::create_out_dir(config)?;
        let mut run = Self {
            config,
            reporter,
            console,
            tally: Tally::default(),
            collection: preflight::open_collection(context)?,
            report: None,
            index: None,
            current: InputSummary::default(),
        };
        run.report = run.open_json_lines(config.report.as_deref(), context)?;
        run.index = run.open_json_lines(config.index.as_deref(), context)?;
        Ok(run)
    }

    fn open_json_lines(
        &mut self,
        path: Option<&'static Path>,
        context: &'static WriteContext,
    ) -> io::Result<Option<JsonLinesWriter>> {
        let Some(path) = path else { return Ok(None) };
        if preflight::is_in_uncreated_out_dir(path, self.config)? {
            self.console.note(None, &format!("would write {}", printable(path)));
            return Ok(None);
        }
        let sink = Sink::open(path, OutputKind::JsonLines, context)?;
        // A row names its SGF file, so it has to wait if that file may yet be left unwritten.
        let defers_rows = self.config.has_per_input_outputs()
            || self.collection.as_ref().is_some_and(Sink::is_regular_file);
        Ok(Some(JsonLinesWriter::new(sink, defers_rows)))
    }

    /// Handles the next chunk. `outcome` says what became of the input's own SGF file, and comes
    /// with its last chunk. Breaks when nothing can receive the results any more.
    fn process_chunk(
        &mut self,
        mut chunk: ConvertedChunk,
        outcome: Option<Outcome>,
    ) -> ControlFlow<()> {
        if self.is_check_without_reader() {
            return ControlFlow::Break(());
        }
        let flow = self.append_to_collection(&mut chunk);
        let input = chunk.input;
        if input.output.is_some() {
            self.console.defer(input, &chunk.diagnostics);
        } else if input.nothing_found_warning().is_none() {
            self.console.print_diagnostics(Some(input), &chunk.diagnostics);
        }
        if let Some(index) = &mut self.index {
            index.push_rows(&chunk.index_rows);
        }
        self.reporter.chunk_converted(&mut chunk);
        let is_last = chunk.is_last;
        self.current.add_chunk(chunk);
        if is_last || flow.is_break() {
            self.finish_input(input, outcome);
        }
        self.console.update_progress(self.tally.inputs(), self.tally.games + self.current.games);
        flow
    }

    /// Returns whether this is a `--check` whose results go to a closed pipe, as after `| head`. Its
    /// results are the report and the index or, if it has neither, standard error.
    fn is_check_without_reader(&self) -> bool {
        if !matches!(self.config.destination, Destination::Nowhere) {
            false
        } else if self.report.is_none() && self.index.is_none() {
            self.console.is_broken_pipe()
        } else {
            self.report.iter().chain(&self.index).all(JsonLinesWriter::is_broken_pipe)
        }
    }

    /// Breaks if the write fails.
    fn append_to_collection(&mut self, chunk: &mut ConvertedChunk) -> ControlFlow<()> {
        let Some(sink) = &mut self.collection else { return ControlFlow::Continue(()) };
        let Err(error) = sink.write(mem::take(&mut chunk.sgf), &chunk.game_hints) else {
            return ControlFlow::Continue(());
        };
        // It is no error if a reader such as `head` closes standard output early.
        if !(sink.is_stdout() && error.kind() == io::ErrorKind::BrokenPipe) {
            chunk.diagnostics.push(Diagnostic::error(Code::WriteFailed, error.to_string()));
        }
        ControlFlow::Break(())
    }

    fn finish_input(&mut self, input: &Input, outcome: Option<Outcome>) {
        let mut summary = mem::take(&mut self.current);
        let refusal = outcome.as_ref().and_then(Outcome::refusal);
        let refusal_message = refusal
            .zip(input.output.as_deref())
            .map(|(refusal, path)| messages::explain_per_input_refusal(refusal, path, self.config));
        if let Some(diagnostic) = &refusal_message {
            summary.add_diagnostic(diagnostic.clone());
        }
        let result = InputResult::new(input, summary, outcome);

        if result.status.reports_warnings() {
            self.console.flush_deferred();
        } else {
            self.console.discard_deferred();
        }
        self.console.print_diagnostics(Some(input), refusal_message.as_slice());
        if let (Some(outcome), Some(path)) = (&result.outcome, &input.output) {
            self.report_outcome(Some(input), outcome, path);
        }
        self.reporter.input_finished(&result, &mut self.console);
        self.tally.add_input(&result);

        if let Some(report) = &mut self.report {
            report.push_rows(&[ReportRow::new(&result, self.config)]);
        }
        if self.config.has_per_input_outputs() {
            self.flush_deferred_rows(result.status != Status::Failed);
        }
    }

    /// Counts and mentions what became of the SGF file at `path`.
    fn report_outcome(&mut self, input: Option<&Input>, outcome: &Outcome, path: &Path) {
        self.tally.written_files += u64::from(outcome.writes_file());
        for note in messages::notes(outcome, path, self.config) {
            // Under `--check` these notes say why the run fails, so even `--quiet` prints them.
            if self.config.fail_if_outdated || !self.config.is_quiet {
                self.console.note_always(input, &note);
            }
        }
    }

    fn flush_deferred_rows(&mut self, is_output_written: bool) {
        for writer in self.report.iter_mut().chain(&mut self.index) {
            writer.flush_deferred(is_output_written);
        }
    }

    /// Ends a run that has read all its inputs. Returns whether it succeeded.
    fn finish(mut self, found: &Found) -> bool {
        if mtime::was_denied() {
            self.console.note(None, messages::MTIME_DENIED);
        }
        self.reporter.run_finished(&self.tally, found, self.config, &mut self.console);
        let is_collection_complete = self.finish_collection();
        self.flush_deferred_rows(is_collection_complete);
        let are_rows_complete = self.close_json_lines(JsonLinesWriter::finish);
        let has_input = self.tally.inputs() > 0 || self.config.allows(Code::NothingFound);
        let fails_check = self.config.fail_if_outdated && self.tally.written_files > 0;
        if fails_check {
            print_fatal(&anyhow::Error::msg(messages::outdated_outputs(self.tally.written_files)));
        }
        is_collection_complete
            && are_rows_complete
            && has_input
            && !fails_check
            && self.tally.failed == 0
    }

    /// Ends a run that stopped early, and discards its temporary files. Returns whether it still
    /// succeeded, as a run does whose standard output is closed by `| head`.
    fn abort(mut self) -> bool {
        self.flush_deferred_rows(false);
        let are_rows_complete = self.close_json_lines(|writer| Err(writer.abort()));
        // A `--check` that did not finish has not shown that all is well.
        let is_check = matches!(self.config.destination, Destination::Nowhere);
        are_rows_complete && !is_check && self.tally.failed == 0
    }

    /// Commits the collection, if there is one. Returns `false` if its file lacks the run's games.
    fn finish_collection(&mut self) -> bool {
        let Some(sink) = self.collection.take() else { return true };
        if self.tally.games == 0 {
            return true;
        }
        let path = sink.path;
        let has_failed_input = self.tally.failed > 0;
        let mut outcome = sink.finish();
        // Update the mtime so that `make` sees the target as current. After a failure, keep the old
        // one so that `make` retries.
        if matches!(outcome, Outcome::Unchanged(_))
            && !has_failed_input
            && !self.config.fail_if_outdated
            && let Err(error) = mtime::touch_output(path, self.config.is_dry_run)
        {
            outcome = Outcome::write_failed(error);
        }
        self.report_outcome(None, &outcome, path);
        let Outcome::Refused(refusal) = &outcome else { return true };
        let diagnostic =
            messages::explain_collection_refusal(refusal, path, self.config, has_failed_input);
        self.console.print_diagnostics(None, &[diagnostic]);
        false
    }

    /// Calls `close` on the report and on the index. Returns `false` if either is incomplete.
    fn close_json_lines(&mut self, close: fn(JsonLinesWriter) -> io::Result<()>) -> bool {
        let mut are_complete = true;
        for writer in [self.report.take(), self.index.take()].into_iter().flatten() {
            if let Err(error) = close(writer) {
                are_complete = false;
                // A reader that closed the pipe needs no message about that.
                if error.kind() != io::ErrorKind::BrokenPipe {
                    print_fatal(&error.into());
                }
            }
        }
        are_complete
    }
}
