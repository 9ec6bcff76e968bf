//! One run of the command: every input in order, then the files that end it.

use std::ops::ControlFlow;
use std::path::Path;
use std::process::ExitCode;
use std::{fs, io};

use anyhow::{Context, bail};

use super::config::{Config, Destination, Existing};
use super::convert::{Converted, convert_all};
use super::diagnostic::{Diagnostic, Severity, Trouble};
use super::find::{Found, Input, find};
use super::output::plan::{assign_outputs, check_named_files};
use super::output::protect::ProtectedFiles;
use super::output::publish::{Content, Publisher, Status};
use super::output::sink::{Sink, names_a_directory};
use super::paths::{as_text, is_dash, printable};
use super::report::console::Console;
use super::report::input_report::InputReport;
use super::report::json_lines::{JsonLines, append_line};
use super::report::tally::Tally;
use super::wording::counted;

/// A worker may still be waiting for input when the run ends, so what it reads is never freed.
pub fn run(config: &'static Config) -> anyhow::Result<ExitCode> {
    let Found { mut inputs, passed_over, .. } = find(config);
    // Among other inputs, an empty directory is only a warning.
    let has_others = inputs.iter().any(|input| input.nothing_found().is_none());
    let is_allowed = config.allows(Trouble::NothingFound.code());
    let is_lenient = has_others && (is_allowed || !config.is_strict);
    let empty: Vec<_> =
        inputs.extract_if(.., |it| is_lenient && it.nothing_found().is_some()).collect();
    assign_outputs(&mut inputs, &config.destination);
    let inputs = &*inputs.leak();
    let protected = &*Box::leak(Box::new(ProtectedFiles::new(inputs, config.list.as_deref())));
    check_named_files(config, inputs, protected)?;

    let mut run = Run::open(config, inputs.len(), Publisher::new(config, protected))?;
    for directory in empty.iter().filter(|_| !is_allowed) {
        run.show(
            directory,
            directory.nothing_found().cloned().map(Diagnostic::into_warning).as_slice(),
        );
    }
    let end = convert_all(inputs, config, run.publisher, |converted| run.take(converted));
    run.console.end_progress();
    if end.is_continue() {
        let summary = run.collection.is_none().then(|| run.tally.to_string());
        let passed_over = passed_over.summary().filter(|_| has_others);
        summary.iter().chain(&passed_over).for_each(|line| run.console.tell(line));
    }
    run.finish(end.is_continue())
}

struct Run {
    config: &'static Config,
    publisher: Publisher<'static>,
    console: Console,
    tally: Tally,
    collection: Option<Sink>,
    report: Option<JsonLines>,
    index: Option<JsonLines>,
    /// What has come so far of the input whose turn it is, and the SGF for its own file.
    current: InputReport,
    content: Option<Content>,
}

impl Run {
    fn open(
        config: &'static Config,
        inputs: usize,
        publisher: Publisher<'static>,
    ) -> anyhow::Result<Self> {
        if let Some(path) = config.collection().filter(|path| names_a_directory(path)) {
            bail!(
                "cannot write {}: -o takes a file; pass -d to write into a directory",
                printable(path)
            );
        }
        // The report or the index may be meant to go inside it.
        if let Destination::Directory(directory) = &config.destination
            && config.named_files().next().is_some()
        {
            fs::create_dir_all(directory)
                .with_context(|| format!("cannot create {}", printable(directory)))?;
        }
        let open = |path: Option<&'static Path>| path.map(Sink::open).transpose();
        let writes_to_stdout = config.named_files().any(|(_, path)| is_dash(path));
        Ok(Self {
            config,
            publisher,
            console: Console::new(inputs, config.is_quiet, writes_to_stdout),
            tally: Tally::default(),
            collection: open(config.collection())?,
            report: open(config.report.as_deref())?.map(JsonLines::new),
            index: open(config.index.as_deref())?.map(JsonLines::new),
            current: InputReport::default(),
            content: None,
        })
    }

    /// Breaks when what the run produces has nowhere to go.
    fn take(&mut self, mut converted: Converted) -> ControlFlow<()> {
        let (input, is_last) = (converted.input, converted.is_last);
        if self.is_unread_check() {
            return ControlFlow::Break(());
        }
        let is_taken = self.write(&mut converted);
        self.show(input, &converted.diagnostics);
        let index_lines = std::mem::take(&mut converted.index_lines);
        self.current.add(converted);
        let is_written = self.is_output_written(input, is_last);
        self.index.iter_mut().for_each(|index| index.add(&index_lines, is_written));
        if is_last || !is_taken {
            self.end_input(input, is_written);
        }
        self.console.show_progress(self.tally.inputs(), self.tally.games + self.current.games);
        if is_taken { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    /// Passes the SGF on. False if the collection takes no more.
    fn write(&mut self, converted: &mut Converted) -> bool {
        let sgf = std::mem::take(&mut converted.sgf);
        if let Some(collection) = &mut self.collection {
            let Err(error) = collection.write_all(&sgf) else { return true };
            if error.kind() != io::ErrorKind::BrokenPipe {
                converted.add_diagnostic(Diagnostic::of(Trouble::WriteFailed, error.to_string()));
            }
            return false;
        }
        let content = self.content.take();
        let has_failed = [self.current.status, converted.status].contains(&Status::Failed);
        if let Some(output) = &converted.input.output
            && !has_failed
            && (content.is_some() || !sgf.is_empty())
        {
            match content.unwrap_or_default().append(&sgf, output) {
                Ok(content) if converted.is_last => converted.publish(content, &mut self.publisher),
                Ok(content) => self.content = Some(content),
                Err(error) => converted.add_diagnostic(Diagnostic::write_failed(output, &error)),
            }
        }
        true
    }

    /// Whether the file for the current input's games has them, or `None` if that is still open.
    fn is_output_written(&self, input: &Input, has_ended: bool) -> Option<bool> {
        match &self.collection {
            Some(collection) => collection.draft_directory().is_none().then_some(true),
            None if input.output.is_none() => Some(true),
            None => has_ended.then_some(self.current.status != Status::Failed),
        }
    }

    fn show(&mut self, input: &Input, diagnostics: &[Diagnostic]) {
        let warnings = diagnostics.iter().filter(|it| it.severity == Severity::Warning);
        self.tally.warnings += warnings.count() as u64;
        self.console.show(input, diagnostics);
    }

    fn end_input(&mut self, input: &Input, is_written: Option<bool>) {
        let mut ended = std::mem::take(&mut self.current);
        let is_left_out =
            input.output.is_some() && matches!(ended.status, Status::Failed | Status::Skipped);
        self.tally.count_input(ended.status, if is_left_out { 0 } else { ended.games });
        if is_left_out && ended.games > 0 && ended.failed_games > 0 {
            let good = counted(ended.games, "good game");
            self.console.note(
                input,
                &format!("nothing is written for this input; -o would write its {good}"),
            );
        }
        if let Some(report) = &mut self.report {
            ended.input = input.name();
            ended.output = input.destination(self.config).filter(|_| ended.games > 0).map(as_text);
            let mut line = Vec::new();
            append_line(&mut line, &ended);
            report.add(&line, is_written);
        }
    }

    /// A check makes only its report and index or, without them, its diagnostics. Other runs have
    /// SGF to finish.
    fn is_unread_check(&self) -> bool {
        let mut files = self.report.iter().chain(&self.index).peekable();
        matches!(self.config.destination, Destination::Nowhere)
            && if files.peek().is_some() {
                files.all(JsonLines::is_closed)
            } else {
                self.console.is_closed()
            }
    }

    fn finish(self, is_complete: bool) -> anyhow::Result<ExitCode> {
        // A check that did not finish has not shown that all is well.
        let has_failure = self.tally.has_failure() || !is_complete && self.collection.is_none();
        let collection = match self.collection {
            Some(collection) if is_complete && self.tally.games > 0 => finish_collection(
                collection,
                !has_failure || self.config.existing == Existing::Replace,
            )
            .map(|()| true),
            _ => Ok(false),
        };
        let is_written = matches!(collection, Ok(true));
        let [report, index] =
            [self.report, self.index].map(|it| it.map(|it| it.finish(is_written)));
        collection?;
        report.into_iter().chain(index).collect::<io::Result<()>>()?;
        Ok(if has_failure { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}

fn finish_collection(collection: Sink, may_replace: bool) -> anyhow::Result<()> {
    let path = collection.path;
    if !collection.finish(may_replace)? {
        bail!(
            "{} is kept as it was, because something failed; \
             pass -f/--force to replace it with the games that converted",
            printable(path)
        );
    }
    Ok(())
}
