//! Everything that goes to standard error: diagnostics, progress and the summary.

use std::io::{self, BufRead, BufReader, IsTerminal, Seek, Write};
use std::time::{Duration, Instant};

use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use ngf2sgf::Printable;
use tempfile::SpooledTempFile;

use crate::cli::config::{Audience, Config};
use crate::cli::diagnostic::{Diagnostic, Severity, pluralize};
use crate::cli::find::Input;

const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
/// A run shorter than this shows no progress.
const PROGRESS_DELAY: Duration = Duration::from_millis(250);
/// Further held messages go to a temporary file, so that memory does not grow with them.
const MAX_DEFERRED_BYTES_IN_MEMORY: usize = 512 << 10;

#[derive(Default)]
pub struct Console {
    audience: Audience,
    is_quiet: bool,
    is_closed: bool,
    /// The messages of which it is not yet known whether they are news, and their count of warnings.
    held: Option<(SpooledTempFile, u64)>,
    pub shown_warnings: u64,
    inputs: u64,
    /// When to start the progress bar. `None` if it has started, or if this run shows none.
    bar_due: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl Console {
    pub fn new(config: &Config, inputs: usize, writes_to_stdout: bool) -> Self {
        // A bar would garble output that goes to the same screen.
        let has_room =
            io::stderr().is_terminal() && !(writes_to_stdout && io::stdout().is_terminal());
        let &Config { audience, is_quiet, .. } = config;
        let bar_due = (has_room && !is_quiet).then(|| Instant::now() + PROGRESS_DELAY);
        Self { audience, is_quiet, inputs: inputs as u64, bar_due, ..Self::default() }
    }

    pub fn show(&mut self, input: Option<&Input>, diagnostics: &[Diagnostic]) {
        self.shown_warnings += warnings_in(diagnostics);
        let text = self.lines_of(input, diagnostics);
        if !text.is_empty() {
            self.print_above_bar(&text);
        }
    }

    /// Keeps messages back until [`Self::release`]. If there is no room for them, they are shown.
    pub fn hold(&mut self, input: &Input, diagnostics: &[Diagnostic]) {
        if diagnostics.is_empty() {
            return;
        }
        let text = self.lines_of(Some(input), diagnostics);
        let spool = || (SpooledTempFile::new(MAX_DEFERRED_BYTES_IN_MEMORY), 0);
        let (lines, warnings) = self.held.get_or_insert_with(spool);
        if lines.write_all(text.as_bytes()).is_ok() {
            *warnings += warnings_in(diagnostics);
        } else {
            self.release(true);
            self.show(Some(input), diagnostics);
        }
    }

    /// Shows the held messages if they are news, and otherwise drops them.
    pub fn release(&mut self, is_change: bool) {
        if let Some((mut lines, warnings)) = self.held.take().filter(|_| is_change)
            && lines.rewind().is_ok()
        {
            self.shown_warnings += warnings;
            let lines = BufReader::new(lines).lines().map_while(Result::ok);
            lines.for_each(|line| self.print_above_bar(&(line + "\n")));
        }
    }

    fn lines_of(&self, input: Option<&Input>, diagnostics: &[Diagnostic]) -> String {
        let mut text = String::new();
        for Diagnostic { line, severity, code, message, .. } in diagnostics {
            let (style, label) = match severity {
                Severity::Warning if self.is_quiet => continue,
                Severity::Warning => (WARNING, "warning"),
                Severity::Error => (ERROR, "error"),
            };
            let (name, line) =
                (source_of(input), line.map(|it| format!(":{it}")).unwrap_or_default());
            // Players get their advice in the last lines, and cannot pass a flag.
            let message = match self.audience {
                Audience::Command => &message.to_string(),
                Audience::Player => &message.cause,
            };
            text +=
                &format!("{name}{line}: {style}{label}{style:#}: {message} [{}]\n", code.name());
        }
        text
    }

    /// Says something that is neither an error nor a warning.
    pub fn note(&mut self, input: Option<&Input>, text: &str) {
        self.tell(&format!("{}: note: {text}", source_of(input)));
    }

    /// Prints a line, unless the run is quiet.
    pub fn tell(&mut self, line: &str) {
        if !self.is_quiet {
            self.print_above_bar(&format!("{line}\n"));
        }
    }

    fn print_above_bar(&mut self, text: &str) {
        let printed = self
            .bar
            .as_ref()
            .map_or_else(|| try_print(text), |bar| bar.suspend(|| try_print(text)));
        self.is_closed = printed.is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
    }

    /// Whether standard error is a pipe that nobody reads any more.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub fn show_progress(&mut self, inputs_done: u64, games: u64) {
        if self.bar_due.take_if(|due| *due <= Instant::now()).is_some() {
            // How long a single stream goes on is not known.
            let template = if self.inputs > 1 {
                "[{bar:24}] {pos}/{len} files, {msg}"
            } else {
                "converting: {msg}"
            };
            let style =
                ProgressStyle::with_template(template).ok().map(|it| it.progress_chars("#-"));
            self.bar = style.map(|style| ProgressBar::new(self.inputs).with_style(style));
        }
        if let Some(bar) = &self.bar {
            bar.update(|state| state.set_pos(inputs_done));
            bar.set_message(pluralize(games, "game"));
        }
    }

    pub fn end_progress(&mut self) {
        self.bar.take().inspect(ProgressBar::finish_and_clear);
    }
}

/// A message that has no input is about the whole run.
fn source_of(input: Option<&Input>) -> String {
    input.map_or("ngf2sgf".into(), |input| Printable(&input.name()).to_string())
}

fn warnings_in(diagnostics: &[Diagnostic]) -> u64 {
    diagnostics.iter().filter(|it| it.severity == Severity::Warning).count() as u64
}

pub fn print_fatal(error: &anyhow::Error) {
    print(&format!("ngf2sgf: {ERROR}error{ERROR:#}: {error:#}\n"));
}

/// Prints a usage error. clap repeats the faulty argument unchanged, and an argument may be a file's
/// name with control characters. Those characters are then escaped, and the colours are left out.
pub fn print_usage(error: &clap::Error) {
    let arguments: Vec<String> =
        std::env::args_os().map(|it| it.to_string_lossy().into()).collect();
    let mut text = error.render().ansi().to_string();
    if arguments.iter().any(|argument| Printable(argument).to_string() != *argument) {
        let plain = error.render().to_string();
        text = plain
            .split('\n')
            .map(|line| Printable(line).to_string())
            .collect::<Vec<_>>()
            .join("\n");
    }
    print(&text);
}

pub fn print(text: &str) {
    // There is nowhere left to report a failure.
    let _ = try_print(text);
}

/// Colours are dropped unless the terminal and `NO_COLOR` allow them.
fn try_print(text: &str) -> io::Result<()> {
    let mut stderr = anstream::stderr();
    let plain = (stderr.current_choice() == anstream::ColorChoice::Never)
        .then(|| anstream::adapter::strip_str(text).to_string());
    stderr.write_all(plain.as_deref().unwrap_or(text).as_bytes())
}
