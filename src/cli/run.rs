//! One run of the command: every input in order, then the files that end it.

use std::ops::ControlFlow;
use std::path::Path;
use std::process::ExitCode;
use std::{fs, io};

use anyhow::{Context, bail};

use super::config::{Audience, Config, Destination, Existing};
use super::convert::{Converted, convert_all};
use super::diagnostic::{Diagnostic, Trouble, counted};
use super::find::passed_over::PassedOver;
use super::find::{Found, Input, find};
use super::output::decide::{Decision, Status};
use super::output::plan::{assign_outputs, check_named_files};
use super::output::protect::ProtectedFiles;
use super::output::publish::Publisher;
use super::output::sink::{Sink, is_stdout, names_a_directory};
use super::paths::{as_text, printable};
use super::player::closing::Closing;
use super::report::Tally;
use super::report::console::Console;
use super::report::json_lines::{JsonLines, OutputState};
use super::report::rows::{IndexRow, InputSummary, ReportRow};
use super::stored::is_untouched;

/// The config and the inputs are never freed, since a worker that waits for input may outlive the
/// run.
pub fn run(config: &'static Config) -> anyhow::Result<ExitCode> {
    let Found { mut inputs, passed_over, .. } = find(config);
    // Among other inputs, an empty directory is only a warning.
    let has_others = inputs.iter().any(|input| input.nothing_found().is_none());
    let is_allowed = config.allows(Trouble::NothingFound.code());
    let is_lenient = has_others && (is_allowed || !config.is_strict);
    let mut empty: Vec<_> =
        inputs.extract_if(.., |it| is_lenient && it.nothing_found().is_some()).collect();
    empty.retain(|_| !is_allowed);
    assign_outputs(&mut inputs, config);
    let inputs = &*inputs.leak();
    let protected = ProtectedFiles::new(inputs, config.list.as_deref());
    check_named_files(config, inputs, &protected)?;

    let mut run = Run::open(config, inputs.len())?;
    run.empty_directories = empty;
    if !config.gives_each_input_a_file() {
        run.begin_news();
    }
    let publisher = Publisher::new(config, protected);
    let publish = move |mut converted| (publisher.publish(&mut converted), converted);
    let take = |(decision, converted)| run.take(decision, converted);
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
    fn open(config: &'static Config, inputs: usize) -> anyhow::Result<Self> {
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
        let writes_to_stdout = config.named_files().any(|(_, path)| is_stdout(path));
        Ok(Self {
            config,
            console: Console::new(config, inputs, writes_to_stdout),
            tally: Tally::default(),
            collection: open(config.collection())?,
            report: open(config.report.as_deref())?.map(JsonLines::new),
            index: open(config.index.as_deref())?.map(JsonLines::new),
            current: InputSummary::default(),
            has_news: false,
            empty_directories: Vec::new(),
            closing: (config.audience == Audience::Player).then(Closing::default),
        })
    }

    /// Breaks when what the run produces has nowhere to go.
    fn take(&mut self, decision: Decision, mut converted: Converted) -> ControlFlow<()> {
        if self.is_unread_check() {
            return ControlFlow::Break(());
        }
        let (input, is_last) = (converted.input, converted.is_last);
        if self.current.status != Status::Failed {
            self.current.status = decision.status;
        }
        let flow = self.add_to_collection(&mut converted);
        self.tell(&converted, &decision);
        converted.diagnostics.extend(decision.diagnostic);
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
        let Some(Err(error)) = self.collection.as_mut().map(|it| it.write_all(&converted.sgf))
        else {
            return ControlFlow::Continue(());
        };
        if error.kind() != io::ErrorKind::BrokenPipe {
            self.current.status = Status::Failed;
            converted.diagnostics.push(Diagnostic::of(Trouble::WriteFailed, error.to_string()));
        }
        ControlFlow::Break(())
    }

    fn output_state(&self, input: &Input, has_ended: bool) -> OutputState {
        match (&self.collection, &input.output) {
            (Some(collection), _) if collection.draft_directory().is_some() => {
                OutputState::Undecided
            }
            (None, Some(_)) if !has_ended => OutputState::Undecided,
            (None, Some(_)) if self.current.status == Status::Failed => OutputState::NotWritten,
            _ => OutputState::Written,
        }
    }

    /// Shows what is news of a portion's records, and of its input's output.
    fn tell(&mut self, converted: &Converted, decision: &Decision) {
        let Converted { input, diagnostics, is_last, .. } = converted;
        let status = decision.status;
        // Only the last portion of a long input shows whether its output changes.
        if input.output.is_some() && !is_last && status != Status::Failed {
            return self.console.hold(input, diagnostics);
        }
        if matches!(status, Status::Unchanged | Status::Skipped) {
            self.console.drop_held();
        } else {
            self.console.show(input, diagnostics);
            self.begin_news();
        }
        self.console.show(input, decision.diagnostic.as_slice());
        if let (Status::Replaced, Some(output)) = (status, &input.output) {
            self.console.note(input, &format!("replaced {}", printable(output)));
        }
    }

    /// Notes that the run has news. What the search left out is then worth telling too.
    fn begin_news(&mut self) {
        self.has_news = true;
        for directory in std::mem::take(&mut self.empty_directories) {
            let warning = directory.nothing_found().cloned().map(Diagnostic::into_warning);
            self.console.show(&directory, warning.as_slice());
        }
    }

    /// Prints the summary. If there was nothing to convert, the errors have told of the files that
    /// the search left out.
    fn sum_up(&mut self, passed_over: &PassedOver, has_inputs: bool) {
        if let Some(closing) = self.closing.take() {
            return self.console.tell(&closing.words(&self.tally, passed_over));
        }
        let warnings = self.console.shown_warnings;
        let summary = self.collection.is_none().then(|| self.tally.summary(warnings));
        let parts = summary.into_iter().chain(passed_over.summary().filter(|_| has_inputs));
        let text = Vec::from_iter(parts).join(if self.has_news { "\n" } else { "; " });
        if !text.is_empty() {
            self.console.tell(&text);
        }
    }

    fn end_input(&mut self, input: &Input, state: OutputState) {
        let ended = std::mem::take(&mut self.current);
        let is_left_out =
            input.output.is_some() && matches!(ended.status, Status::Failed | Status::Skipped);
        self.tally.count_input(ended.status, if is_left_out { 0 } else { ended.games });
        self.closing.iter_mut().for_each(|closing| closing.add(input, &ended));
        if is_left_out && ended.games > 0 && ended.failed_games > 0 {
            let good = counted(ended.games, "good game");
            let advice = match self.config.audience {
                Audience::Command => format!("-o would write its {good}"),
                Audience::Player => format!("to get its {good}, remove the rest in a text editor"),
            };
            self.console.note(input, &format!("nothing is written for this input; {advice}"));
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

    fn finish(self, is_complete: bool) -> anyhow::Result<ExitCode> {
        // A check that did not finish has not shown that all is well.
        let has_failure = self.tally.has_failure() || !is_complete && self.collection.is_none();
        let is_forced = self.config.existing == Existing::Replace;
        let objection =
            |file: &Path| objection_to_replacing(file, has_failure).filter(|_| !is_forced);
        let collection = match self.collection {
            Some(collection) if is_complete && self.tally.games() > 0 => {
                collection.finish(objection).map(|()| OutputState::Written)
            }
            _ => Ok(OutputState::NotWritten),
        };
        let state = *collection.as_ref().unwrap_or(&OutputState::NotWritten);
        let [report, index] = [self.report, self.index].map(|it| it.map(|it| it.finish(state)));
        collection?;
        report.into_iter().chain(index).collect::<io::Result<()>>()?;
        let has_no_game = self.config.audience == Audience::Player && self.tally.inputs() == 0;
        Ok(if has_failure || has_no_game { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}

/// Why `-o` must not replace the file that is there, in words that follow "is kept".
fn objection_to_replacing(file: &Path, has_failure: bool) -> Option<String> {
    let why = match is_untouched(file) {
        Err(error) => &format!("it cannot be read: {error}"),
        Ok(false) => "it is edited, or is not our SGF",
        _ if fs::metadata(file).is_ok_and(|it| it.permissions().readonly()) => "it is read-only",
        _ if has_failure => "something failed",
        _ => return None,
    };
    Some(format!(
        "as it was, because {why}; pass -f/--force to replace it with the games that converted"
    ))
}
