//! One run of the command: every input in order, then the files that end it.

use std::ops::ControlFlow;
use std::path::Path;
use std::process::ExitCode;
use std::{fs, io, mem};

use anyhow::{Context, bail};

use super::config::{Audience, Config, Destination};
use super::convert::{Converted, convert_all};
use super::diagnostic::{Code, Diagnostic, Trouble, counted};
use super::find::passed_over::PassedOver;
use super::find::{Found, Input, find};
use super::output::decide::{Role, Status, Verdict};
use super::output::gate::{Gate, check_room};
use super::output::plan::{assign_outputs, check_named_files};
use super::output::protect::ProtectedFiles;
use super::output::publish::Publisher;
use super::output::sink::{Sink, is_stdout, names_a_directory};
use super::output::wording;
use super::paths::{as_text, parent_of, printable, resolve};
use super::player::closing::Closing;
use super::report::Tally;
use super::report::console::Console;
use super::report::json_lines::{JsonLines, OutputState};
use super::report::rows::{IndexRow, InputSummary, ReportRow};

/// The config, the inputs and the gate are never freed, since a worker that waits for input may
/// outlive the run.
pub fn run(config: &'static Config) -> anyhow::Result<ExitCode> {
    let Found { mut inputs, passed_over, .. } = find(config);
    // Among other inputs, an empty directory is only a warning.
    let has_others = inputs.iter().any(|input| input.nothing_found().is_none());
    let is_allowed = config.allows(Code::Trouble(Trouble::NothingFound));
    let is_lenient = has_others && (is_allowed || !config.is_strict);
    let mut empty: Vec<_> =
        inputs.extract_if(.., |it| is_lenient && it.nothing_found().is_some()).collect();
    empty.retain(|_| !is_allowed);
    assign_outputs(&mut inputs, config);
    let inputs = &*inputs.leak();
    let protected = ProtectedFiles::new(inputs, config.list.as_deref());
    let gate = &*Box::leak(Box::new(Gate::new(config, protected)));
    check_named_files(config, inputs, gate)?;

    let mut run = Run::open(config, gate, inputs.len())?;
    run.empty_directories = empty;
    if !config.gives_each_input_a_file() {
        run.begin_news();
    }
    let publisher = Publisher::new(gate, config.keeps_times);
    let publish = move |mut converted| (publisher.publish(&mut converted), converted);
    let take = |(verdict, converted)| run.take(verdict, converted);
    let end = convert_all(inputs, config, publish, take);
    run.console.end_progress();
    if end.is_continue() {
        run.sum_up(&passed_over, has_others);
    }
    run.finish(end.is_continue())
}

struct Run {
    config: &'static Config,
    console: Console,
    tally: Tally,
    collection: Option<Sink>,
    report: Option<JsonLines>,
    index: Option<JsonLines>,
    /// What has come so far of the input whose turn it is.
    current: InputSummary,
    /// Whether the run has more to tell than its summary. Only a rerun may have none.
    has_news: bool,
    /// The directories with no game in them, until they have been told of.
    empty_directories: Vec<Input>,
    /// What the players' program will end with.
    closing: Option<Closing>,
}

impl Run {
    fn open(config: &'static Config, gate: &'static Gate, inputs: usize) -> anyhow::Result<Self> {
        if let Some(path) = config.collection().filter(|path| names_a_directory(path)) {
            bail!(
                "cannot write {}: -o takes a file; pass -d to write into a directory",
                printable(path)
            );
        }
        // The report or the index may be meant to go inside the directory of the outputs.
        let mut unmade = None;
        if let Destination::Directory(directory) = &config.destination
            && config.named_files().next().is_some()
            && !directory.is_dir()
        {
            unmade = config.is_dry_run.then(|| resolve(directory));
            if config.is_dry_run { check_room(directory) } else { fs::create_dir_all(directory) }
                .with_context(|| format!("cannot create {}", printable(directory)))?;
        }
        let writes_to_stdout = config.named_files().any(|(_, path)| is_stdout(path));
        let mut console = Console::new(config, inputs, writes_to_stdout);
        let mut open_rows = |path: &'static Path| {
            let folder = parent_of(path);
            if !folder.exists() && unmade.as_ref().is_some_and(|it| it.starts_with(resolve(folder)))
            {
                console.note(None, &format!("would write {}", printable(path)));
                return None;
            }
            Some(Sink::open(path, Role::Rows, gate).map(JsonLines::new))
        };
        let role = Role::Collection { has_failure: false };
        Ok(Self {
            config,
            tally: Tally::default(),
            collection: config.collection().map(|it| Sink::open(it, role, gate)).transpose()?,
            report: config.report.as_deref().and_then(&mut open_rows).transpose()?,
            index: config.index.as_deref().and_then(open_rows).transpose()?,
            console,
            current: InputSummary::default(),
            has_news: false,
            empty_directories: Vec::new(),
            closing: (config.audience == Audience::Player).then(Closing::default),
        })
    }

    /// Breaks when what the run produces has nowhere to go.
    fn take(&mut self, verdict: Option<Verdict>, mut converted: Converted) -> ControlFlow<()> {
        if self.is_unread_check() {
            return ControlFlow::Break(());
        }
        let (input, is_last) = (converted.input, converted.is_last);
        let flow = self.add_to_collection(&mut converted);
        if converted.has_error() {
            self.current.status = Status::Failed;
        } else if let Some(verdict) = &verdict {
            self.current.status = verdict.status(Role::OwnFile);
        }
        self.tell_of_records(&converted);
        self.closing.iter_mut().for_each(|closing| closing.add(&converted, verdict.as_ref()));
        if let Some((verdict, output)) = verdict.zip(input.output.as_deref()) {
            let diagnostic = self.tell_of_file(&verdict, Some(input), output, Role::OwnFile);
            converted.diagnostics.extend(diagnostic);
        }
        let state = self.output_state(input, is_last);
        if let Some(index) = &mut self.index {
            let (name, output) = (input.name(), input.destination(self.config).map(as_text));
            index.add(output.as_deref(), state, |output| {
                IndexRow::all_of(&converted, &name, output)
            });
        }
        self.current.add(converted);
        if is_last || flow.is_break() {
            self.end_input(input, state);
        }
        self.console.show_progress(self.tally.inputs(), self.tally.games() + self.current.games);
        flow
    }

    /// Breaks if there is a collection and it takes no more.
    fn add_to_collection(&mut self, converted: &mut Converted) -> ControlFlow<()> {
        let write = |sink: &mut Sink| sink.write(mem::take(&mut converted.sgf), &converted.caveats);
        let Some(Err(error)) = self.collection.as_mut().map(write) else {
            return ControlFlow::Continue(());
        };
        if error.kind() != io::ErrorKind::BrokenPipe {
            converted.diagnostics.push(Diagnostic::of(Trouble::WriteFailed, error.to_string()));
        }
        ControlFlow::Break(())
    }

    fn output_state(&self, input: &Input, has_ended: bool) -> OutputState {
        match (&self.collection, &input.output) {
            (Some(collection), _) if collection.directory().is_some() => OutputState::Undecided,
            (None, Some(_)) if !has_ended => OutputState::Undecided,
            (None, Some(_)) if self.current.status == Status::Failed => OutputState::NotWritten,
            _ => OutputState::Written,
        }
    }

    /// Shows what is news of a portion's records.
    fn tell_of_records(&mut self, Converted { input, diagnostics, is_last, .. }: &Converted) {
        match self.current.status {
            // Only the last portion of a long input shows whether its output changes.
            Status::Ok if input.output.is_some() && !is_last => {
                self.console.hold(Some(input), diagnostics)
            }
            Status::Unchanged | Status::Skipped => self.console.drop_held(),
            _ => {
                self.console.show(Some(input), diagnostics);
                self.begin_news();
            }
        }
    }

    /// Says what has become of the SGF file at `path`, and gives any error or warning about it.
    fn tell_of_file(
        &mut self,
        verdict: &Verdict,
        input: Option<&Input>,
        path: &Path,
        role: Role,
    ) -> Option<Diagnostic> {
        if let Some(note) = wording::note(verdict, path, self.config.is_dry_run) {
            self.console.note(input, &note);
        }
        let Verdict::Keep(obstacle) = verdict else { return None };
        let diagnostic = Some(wording::diagnostic(obstacle, path, role));
        self.console.show(input, diagnostic.as_slice());
        diagnostic
    }

    /// Notes that the run has news. What the search left out is then worth telling too.
    fn begin_news(&mut self) {
        self.has_news = true;
        for directory in mem::take(&mut self.empty_directories) {
            let warning = directory.nothing_found().cloned().map(Diagnostic::into_warning);
            self.console.show(Some(&directory), warning.as_slice());
        }
    }

    /// Prints the summary. If there was nothing to convert, the errors have told of the files that
    /// the search left out.
    fn sum_up(&mut self, passed_over: &PassedOver, has_inputs: bool) {
        if let Some(closing) = self.closing.take() {
            return self.console.tell(&closing.words(
                &self.tally,
                passed_over,
                &self.config.inputs,
            ));
        }
        let warnings = self.console.shown_warnings;
        let summary = self.collection.is_none().then(|| self.tally.summary(warnings));
        let left_out = passed_over.summary(self.config.search).filter(|_| has_inputs);
        let dry_run = (self.config.is_dry_run && self.config.gives_each_input_a_file())
            .then(|| "this is a dry run, so no SGF is written".into());
        let parts = summary.into_iter().chain(left_out).chain(dry_run);
        let text = Vec::from_iter(parts).join(if self.has_news { "\n" } else { "; " });
        if !text.is_empty() {
            self.console.tell(&text);
        }
    }

    fn end_input(&mut self, input: &Input, state: OutputState) {
        let ended = mem::take(&mut self.current);
        let is_left_out =
            input.output.is_some() && matches!(ended.status, Status::Failed | Status::Skipped);
        self.tally.count_input(ended.status, if is_left_out { 0 } else { ended.games });
        self.closing.iter_mut().for_each(|closing| closing.end_input(input, &ended));
        if is_left_out && ended.games > 0 && ended.failed_games > 0 && self.closing.is_none() {
            let good = counted(ended.games, "good game");
            let note = format!("nothing is written for this input; -o would write its {good}");
            self.console.note(Some(input), &note);
        }
        if let Some(report) = &mut self.report {
            let output = input.destination(self.config).filter(|_| ended.games > 0).map(as_text);
            let input = &input.name();
            report.add(output.as_deref(), state, |output| {
                vec![ReportRow { input, output, summary: &ended }]
            });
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

    fn finish(mut self, is_complete: bool) -> anyhow::Result<ExitCode> {
        // A check that did not finish has not shown that all is well.
        let mut has_failure = self.tally.has_failure() || !is_complete && self.collection.is_none();
        let mut state = OutputState::NotWritten;
        if let Some(sink) = self.collection.take().filter(|_| is_complete && self.tally.games() > 0)
        {
            let (path, role) = (sink.path, Role::Collection { has_failure });
            match self.tell_of_file(&sink.finish(role), None, path, role) {
                Some(_) => has_failure = true,
                None => state = OutputState::Written,
            }
        }
        let [report, index] = [self.report, self.index].map(|it| it.map(|it| it.finish(state)));
        report.into_iter().chain(index).collect::<io::Result<()>>()?;
        let has_no_game = self.config.audience == Audience::Player && self.tally.inputs() == 0;
        Ok(if has_failure || has_no_game { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}
