//! One run of the command: every input in order, then the files that end it.

use std::fs;
use std::io;
use std::ops::ControlFlow;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Context;

use super::args::{Config, Destination, Existing};
use super::convert::{Converted, convert_all};
use super::diagnostic::{Diagnostic, Severity, Trouble};
use super::input::{self, Input, InputKind};
use super::output::plan::{assign_outputs, check_report_is_no_output};
use super::output::protect::ProtectedFiles;
use super::output::publish::{Content, Publisher, Status};
use super::output::sink::Sink;
use super::paths::{as_text, is_dash, printable};
use super::report::console::Console;
use super::report::json::{InputReport, Report};
use super::report::tally::Tally;

pub fn run(config: Config) -> anyhow::Result<ExitCode> {
    let mut found = input::find(&config.inputs, config.takes_gib);
    if found.inputs.is_empty() {
        std::mem::swap(&mut found.inputs, &mut found.empty_directories);
    }
    assign_outputs(&mut found.inputs, &config.destination);
    // A worker may still be waiting for input when the run ends, so what it reads is never freed.
    let (config, inputs) = (&*Box::leak(Box::new(config)), &*found.inputs.leak());
    let protected = &*Box::leak(Box::new(ProtectedFiles::new(inputs)));

    let mut run = Run::open(config, inputs, protected)?;
    for directory in &found.empty_directories {
        if let InputKind::Refused(why) = &directory.kind {
            run.show(directory, &[Diagnostic { severity: Severity::Warning, ..(**why).clone() }]);
        }
    }
    let end = convert_all(inputs, config, run.publisher, |converted| run.take(converted));
    run.finish(end.is_continue())
}

struct Run {
    config: &'static Config,
    publisher: Publisher<'static>,
    console: Console,
    tally: Tally,
    collection: Option<(Sink, &'static Path)>,
    report: Option<(Report, &'static Path)>,
    /// What has come so far of the input whose turn it is, and the SGF for its own file.
    current: InputReport,
    content: Option<Content>,
}

impl Run {
    fn open(
        config: &'static Config,
        inputs: &[Input],
        protected: &'static ProtectedFiles<'_>,
    ) -> anyhow::Result<Self> {
        let collection = match &config.destination {
            Destination::Collection(path) => Some(path.as_path()),
            _ => None,
        };
        let report = config.report.as_deref();
        collection.into_iter().chain(report).try_for_each(|path| Sink::check(path, protected))?;
        if let Some(report) = report {
            check_report_is_no_output(report, collection, inputs)?;
            if let Destination::Directory(directory) = &config.destination {
                // The report may be meant to go inside it.
                fs::create_dir_all(directory)
                    .with_context(|| format!("cannot create {}", printable(directory)))?;
            }
        }

        let writes_to_stdout = collection.into_iter().chain(report).any(is_dash);
        let open = |path| Sink::open(path).map(|sink| (sink, path));
        let collection = collection.map(open).transpose()?;
        let may_be_discarded = collection.as_ref().is_some_and(|(sink, _)| sink.is_draft());
        let report = report.map(open).transpose()?;
        Ok(Self {
            config,
            publisher: Publisher::new(config, protected),
            console: Console::new(inputs.len(), config.is_quiet, writes_to_stdout),
            tally: Tally::default(),
            collection,
            report: report.map(|(sink, path)| (Report::new(sink, may_be_discarded), path)),
            current: InputReport::default(),
            content: None,
        })
    }

    /// Breaks when what the run produces has nowhere to go.
    fn take(&mut self, mut converted: Converted) -> ControlFlow<()> {
        let (input, is_last) = (converted.input, converted.is_last);
        let is_written = self.write(&mut converted);
        self.show(input, &converted.diagnostics);
        self.tally.games += converted.games;
        self.current.add(converted);
        if is_last || !is_written || self.is_unread_check() {
            self.end_input(input);
        }
        self.console.show_progress(&self.tally);
        if is_written && !self.is_unread_check() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    }

    /// Passes the SGF on. False if the collection takes no more.
    fn write(&mut self, converted: &mut Converted) -> bool {
        let sgf = std::mem::take(&mut converted.sgf);
        if let Some((sink, path)) = &mut self.collection {
            let Err(error) = sink.write_all(&sgf) else { return true };
            if error.kind() != io::ErrorKind::BrokenPipe {
                let message = format!("{}: {error}", Sink::cannot_write(path));
                converted.add_diagnostic(Diagnostic::of(Trouble::WriteFailed, message));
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

    fn show(&mut self, input: &Input, diagnostics: &[Diagnostic]) {
        let warnings = diagnostics.iter().filter(|it| it.severity == Severity::Warning);
        self.tally.warnings += warnings.count() as u64;
        self.console.show(input, diagnostics);
    }

    fn end_input(&mut self, input: &Input) {
        let mut ended = std::mem::take(&mut self.current);
        self.tally.count_input(ended.status);
        if let Some((report, _)) = &mut self.report {
            let output = match &self.collection {
                Some((_, path)) => Some(*path).filter(|path| ended.games > 0 && !is_dash(path)),
                None => input.output.as_deref().filter(|_| ended.status != Status::Failed),
            };
            (ended.input, ended.output) = (input.name(), output.map(as_text));
            report.add(ended);
        }
    }

    /// A check makes only its report or, without one, its diagnostics. Other runs have SGF to finish.
    fn is_unread_check(&self) -> bool {
        matches!(self.config.destination, Destination::Nowhere)
            && self.report.as_ref().map_or(self.console.is_closed(), |(it, _)| it.is_closed())
    }

    fn finish(mut self, is_complete: bool) -> anyhow::Result<ExitCode> {
        self.console.end_progress();
        let has_failure = self.tally.has_failure();
        let collection = match self.collection {
            Some((sink, path)) if sink.is_draft() && is_complete && self.tally.games > 0 => {
                match sink.finish(!has_failure || self.config.existing == Existing::Replace) {
                    Ok(true) => Ok(true),
                    Ok(false) => Err(anyhow::anyhow!(
                        "{} is kept as it was, because something failed; \
                         pass -f/--force to replace it with the games that converted",
                        printable(path)
                    )),
                    Err(error) => Err(error).with_context(|| Sink::cannot_write(path)),
                }
            }
            None if is_complete => {
                self.console.summarize(&self.tally);
                Ok(false)
            }
            _ => Ok(false),
        };
        if let Some((report, path)) = self.report {
            let finished = report.finish(matches!(collection, Ok(true)));
            finished.with_context(|| Sink::cannot_write(path))?;
        }
        collection?;
        Ok(if has_failure { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}
