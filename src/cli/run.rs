//! One run of the command: every input in order, then the files that end it.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::ops::ControlFlow;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Context;
use ngf2sgf::ngf::Splitter;

use super::args::{Config, Destination, Existing};
use super::chunk::{Batches, Chunk};
use super::console::Console;
use super::diagnostic::{Diagnostic, Severity, Trouble};
use super::draft::Draft;
use super::guard::Guard;
use super::inputs::{self, Input, Kind};
use super::ordered::for_each_in_order;
use super::paths::{as_text, is_dash, printable};
use super::plan::{assign_outputs, check_report_is_no_output};
use super::publish::{Content, Publisher};
use super::report::{Entry, Report, Status};
use super::sink::Sink;
use super::worker::{Attempt, FILES_PER_BATCH, Job};

const READ_BYTES: usize = 128 << 10;

pub fn run(config: Config) -> anyhow::Result<ExitCode> {
    let mut found = inputs::find(&config.inputs);
    if found.inputs.is_empty() {
        std::mem::swap(&mut found.inputs, &mut found.empty_directories);
    }
    assign_outputs(&mut found.inputs, &config.destination);
    let job = Arc::new(Job { config, guard: Guard::new(found.inputs) });

    let mut run = Run::open(&job)?;
    for directory in &found.empty_directories {
        if let Kind::Refused(why) = &directory.kind {
            run.console
                .show(directory, &[Diagnostic { severity: Severity::Warning, ..(**why).clone() }]);
        }
    }
    let inputs = job.guard.inputs.len();
    let batches = (0..inputs)
        .step_by(FILES_PER_BATCH)
        .map(move |start| start..inputs.min(start + FILES_PER_BATCH));
    let worker = Arc::clone(&job);
    let end = for_each_in_order(
        job.config.jobs,
        batches,
        move |batch| worker.attempt_all(batch),
        |attempts| {
            attempts
                .into_iter()
                .try_for_each(|(index, attempt)| run.take(&job.guard.inputs[index], attempt))
        },
    );
    run.finish(end.is_continue())
}

struct Run<'a> {
    job: &'a Arc<Job>,
    console: Console,
    collection: Option<(Sink, &'a Path)>,
    report: Option<(Report, &'a Path)>,
}

impl<'a> Run<'a> {
    fn open(job: &'a Arc<Job>) -> anyhow::Result<Self> {
        let Job { config, guard } = &**job;
        let collection = match &config.destination {
            Destination::Collection(path) => Some(path.as_path()),
            _ => None,
        };
        let report = config.report.as_deref();
        collection.into_iter().chain(report).try_for_each(|path| Sink::check(path, guard))?;
        if let Some(report) = report {
            check_report_is_no_output(report, collection, &guard.inputs)?;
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
        let report = report
            .map(open)
            .transpose()?
            .map(|(sink, path)| (Report::new(sink, may_be_discarded), path));
        Ok(Self {
            job,
            console: Console::new(guard.inputs.len(), config.is_quiet, writes_to_stdout),
            collection,
            report,
        })
    }

    /// Breaks when what the run produces has nowhere to go.
    fn take(&mut self, input: &Input, attempt: Attempt) -> ControlFlow<()> {
        let mut entry = Entry::default();
        let flow = match attempt {
            Attempt::Done(chunk, status) => {
                entry.status = status;
                self.absorb(input, chunk, &mut entry)
            }
            Attempt::Deferred => self.stream(input, &mut entry),
        };
        self.console.count_input(entry.status);
        if let Some((report, _)) = &mut self.report {
            let output = match &self.collection {
                Some((_, path)) => Some(*path).filter(|path| entry.games > 0 && !is_dash(path)),
                None => input.output.as_deref().filter(|_| entry.status != Status::Failed),
            };
            (entry.input, entry.output) = (input.name(), output.map(as_text));
            report.add(entry);
        }
        flow?;
        self.break_if_check_is_unread()
    }

    /// A check makes only its report or, without one, its diagnostics. Other runs have SGF to finish.
    fn break_if_check_is_unread(&self) -> ControlFlow<()> {
        let is_unread = match &self.report {
            Some((report, _)) => report.is_closed(),
            None => self.console.is_closed(),
        };
        match self.job.config.destination {
            Destination::Nowhere if is_unread => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    }

    fn absorb(&mut self, input: &Input, mut chunk: Chunk, entry: &mut Entry) -> ControlFlow<()> {
        let mut flow = ControlFlow::Continue(());
        if let Some((sink, path)) = &mut self.collection
            && let Err(error) = sink.write_all(&chunk.sgf)
        {
            flow = ControlFlow::Break(());
            if error.kind() != io::ErrorKind::BrokenPipe {
                let message = format!("{}: {error}", Sink::cannot_write(path));
                chunk.diagnostics.push(Diagnostic::of(Trouble::WriteFailed, message));
            }
        }
        self.console.show(input, &chunk.diagnostics);
        self.console.count_games(chunk.games);
        entry.add(chunk);
        flow?;
        self.break_if_check_is_unread()
    }

    /// Converts an input of any length, its records in parallel.
    fn stream(&mut self, input: &Input, entry: &mut Entry) -> ControlFlow<()> {
        let reader: Box<dyn Read + Send> = match input.kind {
            Kind::Stdin => Box::new(io::stdin()),
            _ => match File::open(&input.path) {
                Ok(file) => Box::new(file),
                Err(error) => {
                    return self.absorb(
                        input,
                        Chunk::of_error(Diagnostic::read_failed(error)),
                        entry,
                    );
                }
            },
        };
        let Job { config, guard } = &**self.job;
        let batches =
            Batches(Splitter::new(BufReader::with_capacity(READ_BYTES, reader), config.charset));
        let worker = Arc::clone(self.job);
        let mut draft = None;
        for_each_in_order(
            config.jobs,
            batches,
            move |batch| Chunk::convert(batch, &worker.config),
            |chunk| {
                if let Some(output) = &input.output {
                    let is_sound = entry.status == Status::Ok && !chunk.has_error();
                    let so_far = || draft.take().unwrap_or_else(|| Draft::with_directories(output));
                    draft = is_sound.then(so_far).map(|draft| draft?.append(&chunk.sgf));
                }
                self.absorb(input, chunk, entry)
            },
        )?;
        let Some((draft, output)) = draft.zip(input.output.as_ref()) else {
            return ControlFlow::Continue(());
        };
        let draft = draft.map_err(|error| Diagnostic::write_failed(output, &error));
        let mut publisher = Publisher::new(config.existing, guard);
        match draft.and_then(|draft| publisher.publish(Content::Drafted(draft), output)) {
            Ok(status) => entry.status = status,
            Err(error) => self.absorb(input, Chunk::of_error(error), entry)?,
        }
        ControlFlow::Continue(())
    }

    fn finish(mut self, is_complete: bool) -> anyhow::Result<ExitCode> {
        self.console.clear_progress();
        let has_failure = self.console.has_failure();
        let collection = match self.collection {
            Some((sink, path)) if sink.is_draft() && is_complete && self.console.games() > 0 => {
                let may_replace = !has_failure || self.job.config.existing == Existing::Replace;
                match sink.finish(may_replace) {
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
                self.console.summarize();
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
