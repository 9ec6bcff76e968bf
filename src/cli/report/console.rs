//! Everything that goes to standard error: diagnostics, notes, the progress bar and the summary.

use std::env;
use std::fmt::Write as _;
use std::io::{self, BufRead, BufReader, IsTerminal, Seek, Write};
use std::time::{Duration, Instant};

use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use ngf2sgf::Printable;
use tempfile::SpooledTempFile;

use super::MAX_DEFERRED_BYTES_IN_MEMORY;
use crate::cli::config::Config;
use crate::cli::diagnostic::{Diagnostic, Severity, pluralize};
use crate::cli::find::Input;

const ERROR_STYLE: Style = AnsiColor::Red.on_default().bold();
const WARNING_STYLE: Style = AnsiColor::Yellow.on_default().bold();
/// A run that is shorter than this shows no progress bar.
const PROGRESS_DELAY: Duration = Duration::from_millis(250);

pub struct Console {
    config: &'static Config,
    total_inputs: u64,
    progress: Progress,
    deferred: Option<Deferred>,
    pub printed_warnings: u64,
    is_broken_pipe: bool,
}

enum Progress {
    Disabled,
    StartsAt(Instant),
    Shown(ProgressBar),
}

/// Formatted diagnostics that may never be printed.
struct Deferred {
    text: SpooledTempFile,
    warnings: u64,
}

impl Console {
    pub fn new(config: &'static Config, total_inputs: usize, uses_stdout: bool) -> Self {
        // A progress bar would garble output that goes to the same terminal.
        let shares_terminal = uses_stdout && io::stdout().is_terminal();
        let progress = if !config.is_quiet && !shares_terminal && io::stderr().is_terminal() {
            Progress::StartsAt(Instant::now() + PROGRESS_DELAY)
        } else {
            Progress::Disabled
        };
        Self {
            config,
            total_inputs: total_inputs as u64,
            progress,
            deferred: None,
            printed_warnings: 0,
            is_broken_pipe: false,
        }
    }

    /// Prints diagnostics about an input or, for `None`, about the whole run.
    pub fn print_diagnostics(&mut self, input: Option<&Input>, diagnostics: &[Diagnostic]) {
        self.printed_warnings += count_warnings(diagnostics);
        let text = self.format_diagnostics(input, diagnostics);
        if !text.is_empty() {
            self.print_above_bar(&text);
        }
    }

    /// Holds diagnostics back until [`Self::flush_deferred`] or [`Self::discard_deferred`]. If they
    /// cannot be stored, they are printed now.
    pub fn defer(&mut self, input: &Input, diagnostics: &[Diagnostic]) {
        if diagnostics.is_empty() {
            return;
        }
        let text = self.format_diagnostics(Some(input), diagnostics);
        let deferred = self.deferred.get_or_insert_with(|| Deferred {
            text: SpooledTempFile::new(MAX_DEFERRED_BYTES_IN_MEMORY),
            warnings: 0,
        });
        if deferred.text.write_all(text.as_bytes()).is_ok() {
            deferred.warnings += count_warnings(diagnostics);
        } else {
            self.flush_deferred();
            self.print_diagnostics(Some(input), diagnostics);
        }
    }

    pub fn flush_deferred(&mut self) {
        if let Some(mut deferred) = self.deferred.take()
            && deferred.text.rewind().is_ok()
        {
            self.printed_warnings += deferred.warnings;
            for line in BufReader::new(deferred.text).lines().map_while(Result::ok) {
                self.print_above_bar(&(line + "\n"));
            }
        }
    }

    pub fn discard_deferred(&mut self) {
        self.deferred = None;
    }

    fn format_diagnostics(&self, input: Option<&Input>, diagnostics: &[Diagnostic]) -> String {
        let mut text = String::new();
        for Diagnostic { line, severity, code, message, .. } in diagnostics {
            let (style, label) = match severity {
                Severity::Warning if self.config.is_quiet => continue,
                Severity::Warning => (WARNING_STYLE, "warning"),
                Severity::Error => (ERROR_STYLE, "error"),
            };
            let source = source_name(input);
            let line = line.map(|line| format!(":{line}")).unwrap_or_default();
            let message =
                if self.config.hide_advice { &message.problem } else { &message.to_string() };
            // Writing to a `String` cannot fail.
            let _ = writeln!(
                text,
                "{source}{line}: {style}{label}{style:#}: {message} [{}]",
                code.name()
            );
        }
        text
    }

    /// Prints a message that is neither an error nor a warning, unless the run is quiet.
    pub fn note(&mut self, input: Option<&Input>, text: &str) {
        if !self.config.is_quiet {
            self.note_always(input, text);
        }
    }

    /// Like [`Self::note`], but ignores `--quiet`.
    pub fn note_always(&mut self, input: Option<&Input>, text: &str) {
        self.print_above_bar(&format!("{}: note: {text}\n", source_name(input)));
    }

    /// Prints a line, unless the run is quiet.
    pub fn info(&mut self, line: &str) {
        if !self.config.is_quiet {
            self.print_above_bar(&format!("{line}\n"));
        }
    }

    fn print_above_bar(&mut self, text: &str) {
        let result = match &self.progress {
            Progress::Shown(bar) => bar.suspend(|| try_print(text)),
            Progress::Disabled | Progress::StartsAt(_) => try_print(text),
        };
        self.is_broken_pipe = result.is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
    }

    /// Returns whether standard error is a pipe whose reader has closed it.
    pub fn is_broken_pipe(&self) -> bool {
        self.is_broken_pipe
    }

    pub fn update_progress(&mut self, finished_inputs: u64, games: u64) {
        if matches!(self.progress, Progress::StartsAt(start) if start <= Instant::now()) {
            // The length of a single stream is unknown, so it gets only a counter.
            let template = if self.total_inputs > 1 {
                "[{bar:24}] {pos}/{len} files, {msg}"
            } else {
                "converting: {msg}"
            };
            let style = ProgressStyle::with_template(template).expect("both templates are valid");
            self.progress = Progress::Shown(
                ProgressBar::new(self.total_inputs).with_style(style.progress_chars("#-")),
            );
        }
        if let Progress::Shown(bar) = &self.progress {
            bar.update(|state| state.set_pos(finished_inputs));
            bar.set_message(pluralize(games, "game"));
        }
    }

    pub fn clear_progress(&mut self) {
        if let Progress::Shown(bar) = &self.progress {
            bar.finish_and_clear();
        }
        self.progress = Progress::Disabled;
    }
}

fn source_name(input: Option<&Input>) -> String {
    input.map_or("ngf2sgf".into(), |input| Printable(&input.name()).to_string())
}

fn count_warnings(diagnostics: &[Diagnostic]) -> u64 {
    diagnostics.iter().filter(|diagnostic| !diagnostic.is_error()).count() as u64
}

pub fn print_fatal(error: &anyhow::Error) {
    print(&format!("ngf2sgf: {ERROR_STYLE}error{ERROR_STYLE:#}: {error:#}\n"));
}

/// Prints a clap error. clap echoes the bad argument as it is, so if any argument has control
/// characters, the message is escaped and loses its colours.
pub fn print_usage_error(error: &clap::Error) {
    let needs_escaping = env::args_os().any(|argument| {
        let argument = argument.to_string_lossy();
        Printable(&argument).to_string() != argument
    });
    if needs_escaping {
        let plain = error.render().to_string();
        let lines: Vec<_> = plain.split('\n').map(|line| Printable(line).to_string()).collect();
        print(&lines.join("\n"));
    } else {
        print(&error.render().ansi().to_string());
    }
}

pub fn print(text: &str) {
    // If standard error fails, there is nowhere left to report that.
    let _ = try_print(text);
}

fn try_print(text: &str) -> io::Result<()> {
    let mut stderr = anstream::stderr();
    if stderr.current_choice() == anstream::ColorChoice::Never {
        // anstream would strip the colours too, but with one `write` for each piece of the line.
        stderr.write_all(anstream::adapter::strip_str(text).to_string().as_bytes())
    } else {
        stderr.write_all(text.as_bytes())
    }
}
