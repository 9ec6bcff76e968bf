//! One run of the command: every input in order, then the files that end it.
//!
//! An input comes in portions. [`Run::add_portion`] only gathers what each brings, and
//! [`Run::end_input`] gives the input its status, once. Whatever depends on that status waits until
//! then: the input's messages, and the rows that name its output.

use std::ops::ControlFlow;
use std::path::Path;
use std::process::ExitCode;
use std::{io, mem};

use super::config::{Audience, Config, Destination};
use super::convert::{ConvertedChunk, convert_all};
use super::diagnostic::{Code, Diagnostic, Trouble, pluralize};
use super::find::skipped::SkippedFiles;
use super::find::{Found, Input, find};
use super::output::messages;
use super::output::per_input::PerInputWriter;
use super::output::plan::assign_outputs;
use super::output::policy::{Outcome, OutputKind, Refusal};
use super::output::preflight::{
    check_run_outputs, create_out_dir, is_in_uncreated_out_dir, open_collection, writes_to_stdout,
};
use super::output::protect::ProtectedFiles;
use super::output::sink::Sink;
use super::output::write::{WriteContext, touch_output};
use super::paths::printable;
use super::player::summary::PlayerSummary;
use super::report::Tally;
use super::report::console::{Console, print_fatal};
use super::report::input::{InputSummary, ReportRow, Status};
use super::report::json_lines::JsonLines;

/// The config, the inputs and the gate are never freed, since a worker that waits for input may
/// outlive the run.
pub fn run(config: &'static Config) -> anyhow::Result<ExitCode> {
    let Found { mut inputs, skipped, .. } = find(config);
    assign_outputs(&mut inputs, config);
    let inputs = &*inputs.leak();
    let protected = ProtectedFiles::new(inputs, config.list.as_deref());
    let gate = &*Box::leak(Box::new(WriteContext::new(config, protected)));
    check_run_outputs(config, inputs, gate)?;

    let mut run = Run::open(config, gate, inputs.len())?;
    // Most inputs are one portion, and are written by the thread that has converted them. The
    // portions of a longer one are gathered here, where they come in order.
    let publish = move |mut chunk: ConvertedChunk| {
        (chunk.is_whole.then(|| PerInputWriter::default().publish(&mut chunk, gate)), chunk)
    };
    let mut publisher = PerInputWriter::default();
    let take = |(published, mut chunk): (Option<_>, _)| {
        let outcome = published.unwrap_or_else(|| publisher.publish(&mut chunk, gate));
        run.take(chunk, outcome)
    };
    let flow = convert_all(inputs, config, publish, take);
    run.console.end_progress();
    let has_succeeded = match flow {
        ControlFlow::Continue(()) => run.finish(inputs, &skipped),
        ControlFlow::Break(()) => run.abandon(),
    };
    Ok(if has_succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

struct Run {
    config: &'static Config,
    gate: &'static WriteContext,
    console: Console,
    tally: Tally,
    collection: Option<Sink>,
    report: Option<JsonLines>,
    index: Option<JsonLines>,
    /// What has come so far of the input whose turn it is.
    current: InputSummary,
    /// What the players' program will end with.
    closing: Option<PlayerSummary>,
}

impl Run {
    fn open(
        config: &'static Config,
        gate: &'static WriteContext,
        inputs: usize,
    ) -> anyhow::Result<Self> {
        let mut run = Self {
            config,
            gate,
            console: Console::new(config, inputs, writes_to_stdout(config)?),
            tally: Tally::default(),
            collection: None,
            report: None,
            index: None,
            current: InputSummary::default(),
            closing: (config.audience == Audience::Player).then(PlayerSummary::default),
        };
        create_out_dir(config)?;
        run.collection = open_collection(config, gate)?;
        run.report = run.open_rows(config.report.as_deref())?;
        run.index = run.open_rows(config.index.as_deref())?;
        Ok(run)
    }

    fn open_rows(&mut self, path: Option<&'static Path>) -> io::Result<Option<JsonLines>> {
        let Some(path) = path else { return Ok(None) };
        if is_in_uncreated_out_dir(path, self.config)? {
            self.console.note(None, &format!("would write {}", printable(path)));
            return Ok(None);
        }
        let rows_wait = self.config.has_per_input_outputs()
            || self.collection.as_ref().is_some_and(|it| it.directory().is_some());
        Ok(Some(JsonLines::new(Sink::open(path, OutputKind::Rows, self.gate)?, rows_wait)))
    }

    /// The last portion of an input brings the verdict on any file of its own. This breaks when
    /// what the run produces has nowhere to go.
    fn take(&mut self, mut converted: ConvertedChunk, outcome: Option<Outcome>) -> ControlFlow<()> {
        if self.is_unread_check() {
            return ControlFlow::Break(());
        }
        let (input, is_last) = (converted.input, converted.is_last);
        let flow = self.add_to_collection(&mut converted);
        self.add_chunk(converted);
        if is_last || flow.is_break() {
            self.end_input(input, outcome.as_ref());
        }
        self.console.show_progress(self.tally.inputs(), self.tally.games() + self.current.games);
        flow
    }

    /// Breaks if there is a collection and it takes no more.
    fn add_to_collection(&mut self, converted: &mut ConvertedChunk) -> ControlFlow<()> {
        let Some(sink) = &mut self.collection else { return ControlFlow::Continue(()) };
        let Err(error) = sink.write(mem::take(&mut converted.sgf), &converted.game_hints) else {
            return ControlFlow::Continue(());
        };
        // A reader such as `head` may stop when it likes.
        if !(sink.is_stdout() && error.kind() == io::ErrorKind::BrokenPipe) {
            converted.diagnostics.push(Diagnostic::of(Trouble::WriteFailed, error.to_string()));
        }
        ControlFlow::Break(())
    }

    fn add_chunk(&mut self, converted: ConvertedChunk) {
        let input = converted.input;
        if input.output.is_some() {
            self.console.hold(input, &converted.diagnostics);
        } else if input.warning().is_none() {
            self.console.show(Some(input), &converted.diagnostics);
        }
        self.index.iter_mut().for_each(|index| index.add(&converted.index_rows));
        self.current.add(converted);
    }

    fn end_input(&mut self, input: &Input, outcome: Option<&Outcome>) {
        let (config, mut summary) = (self.config, mem::take(&mut self.current));
        let (own_file, refusal) = (input.output.as_deref(), outcome.and_then(Outcome::refusal));
        let explain = |(refusal, path)| messages::of_own_file(refusal, path);
        let trouble = refusal.zip(own_file).map(explain);
        trouble.iter().for_each(|it| summary.add_diagnostic(it.clone()));
        let status = Status::of(input, &summary, outcome);

        self.console.release(status.is_change());
        self.console.show(Some(input), trouble.as_slice());
        if let Some((outcome, path)) = outcome.zip(own_file) {
            let notes = messages::notes(outcome, path, config.is_dry_run);
            notes.iter().for_each(|note| self.console.note(Some(input), note));
        }
        let is_left_out = own_file.is_some() && matches!(status, Status::Failed | Status::Skipped);
        if let Some(closing) = &mut self.closing {
            closing.add(input, &summary, status, refusal);
        } else if is_left_out && summary.games > 0 && summary.failed_games > 0 {
            let good = pluralize(summary.games, "good game");
            let note = format!("nothing is written for this input; -o would write its {good}");
            self.console.note(Some(input), &note);
        }

        if input.warning().is_none() {
            self.tally.count_input(status, if is_left_out { 0 } else { summary.games });
        }
        if let Some(report) = &mut self.report {
            let output = input.destination(config).filter(|_| summary.games > 0);
            report.add(&[ReportRow { input: input.name(), output, status, summary }]);
        }
        if config.has_per_input_outputs() {
            self.settle_rows(own_file.filter(|_| status == Status::Failed));
        }
    }

    fn settle_rows(&mut self, unwritten: Option<&Path>) {
        self.report.iter_mut().chain(&mut self.index).for_each(|rows| rows.settle(unwritten));
    }

    /// Prints the summary, and what the search has left out. A rerun with no news gets one line.
    fn sum_up(&mut self, inputs: &[Input], skipped: &SkippedFiles) {
        let config = self.config;
        if let Some(closing) = self.closing.take() {
            return self.console.tell(&closing.words(&self.tally, skipped, &config.inputs));
        }
        let has_changes = self.tally.has_changes() || !config.has_per_input_outputs();
        if has_changes && !config.allows(Code::Trouble(Trouble::NothingFound)) {
            for input in inputs {
                self.console.show(Some(input), input.warning().cloned().as_slice());
            }
        }
        let warnings = self.console.shown_warnings;
        let summary = self.collection.is_none().then(|| self.tally.summary(warnings));
        // If there was nothing to convert, the errors have told of the files that were left out.
        let has_inputs = inputs.iter().any(|input| !input.is_empty_source());
        let left_out = skipped.summary(config.search).filter(|_| has_inputs);
        let dry_run = (config.is_dry_run && config.has_per_input_outputs())
            .then(|| "this is a dry run, so no SGF is written".into());
        let parts = summary.into_iter().chain(left_out).chain(dry_run);
        let text = Vec::from_iter(parts).join(if has_changes { "\n" } else { "; " });
        if !text.is_empty() {
            self.console.tell(&text);
        }
    }

    /// Whether this is a check whose results nobody reads any more, as after `| head`. Its results
    /// are the report and the index, or the messages if it has neither.
    fn is_unread_check(&self) -> bool {
        let mut files = self.report.iter().chain(&self.index).peekable();
        matches!(self.config.destination, Destination::Nowhere)
            && if files.peek().is_some() {
                files.all(JsonLines::is_closed)
            } else {
                self.console.is_closed()
            }
    }

    /// Ends a run that has read all its inputs, and says whether it has succeeded.
    fn finish(mut self, inputs: &[Input], skipped: &SkippedFiles) -> bool {
        self.tell_of_refused_times();
        self.sum_up(inputs, skipped);
        let is_collection_whole = self.end_collection();
        let are_rows_whole = self.end_rows(JsonLines::finish);
        let has_found_games = self.config.audience == Audience::Command || self.tally.inputs() > 0;
        is_collection_whole && are_rows_whole && has_found_games && !self.tally.has_failure()
    }

    /// The same for a run that was cut off. Its drafts are dropped, since they are not whole.
    fn abandon(mut self) -> bool {
        self.settle_rows(self.config.collection());
        let are_rows_whole = self.end_rows(JsonLines::abandon);
        // A check that did not finish has not shown that all is well.
        let is_check = self.collection.is_none();
        are_rows_whole && !is_check && !self.tally.has_failure()
    }

    fn tell_of_refused_times(&mut self) {
        if self.gate.times.has_met_refusal() {
            let note = "times could not be kept, because the disk refuses to set them, or lets \
                        only a file's owner do so";
            self.console.note(None, note);
        }
    }

    /// Takes any collection to the gate. False if its file has not got the run's games.
    fn end_collection(&mut self) -> bool {
        let Some(sink) = self.collection.take().filter(|_| self.tally.games() > 0) else {
            self.settle_rows(self.config.collection());
            return true;
        };
        let (config, path, has_failure) = (self.config, sink.path, self.tally.has_failure());
        let mut outcome = sink.finish();
        // make goes by the time. After a failure, the old time lets it try again.
        if matches!(outcome, Outcome::Unchanged(_))
            && !has_failure
            && let Err(error) = touch_output(path, config.is_dry_run)
        {
            outcome = Outcome::Refused(Refusal::WriteFailed(error));
        }
        let notes = messages::notes(&outcome, path, config.is_dry_run);
        notes.iter().for_each(|note| self.console.note(None, note));
        let explain = |it| messages::of_collection(it, path, &config.options, has_failure);
        self.console.show(None, outcome.refusal().map(explain).as_slice());
        self.settle_rows(outcome.refusal().map(|_| path));
        outcome.refusal().is_none()
    }

    /// Calls `end` on the report and on the index. False if one of them is not whole.
    fn end_rows(&mut self, end: fn(JsonLines) -> io::Result<()>) -> bool {
        let mut are_whole = true;
        for rows in [self.report.take(), self.index.take()].into_iter().flatten() {
            let Err(error) = end(rows) else { continue };
            are_whole = false;
            // Whoever has closed the pipe knows of it.
            if error.kind() != io::ErrorKind::BrokenPipe {
                print_fatal(&error.into());
            }
        }
        are_whole
    }
}
