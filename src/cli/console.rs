//! Everything that goes to standard error: diagnostics, progress and the summary.

use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use ngf2sgf::Printable;

use super::diagnostic::{Diagnostic, Severity};
use super::inputs::Input;
use super::report::Status;

const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
/// A run shorter than this shows no progress.
const PATIENCE: Duration = Duration::from_millis(300);

enum Progress {
    Off,
    Due(Instant),
    Shown(ProgressBar),
}

pub struct Console {
    is_quiet: bool,
    progress: Progress,
    inputs: u64,
    by_status: [u64; 4],
    games: u64,
    warnings: u64,
}

impl Console {
    pub fn new(inputs: usize, is_quiet: bool, writes_to_stdout: bool) -> Self {
        // A bar would garble output that goes to the same screen.
        let has_room =
            io::stderr().is_terminal() && !(writes_to_stdout && io::stdout().is_terminal());
        let progress = if has_room && !is_quiet {
            Progress::Due(Instant::now() + PATIENCE)
        } else {
            Progress::Off
        };
        Self { is_quiet, progress, inputs: inputs as u64, by_status: [0; 4], games: 0, warnings: 0 }
    }

    pub fn show(&mut self, input: &Input, diagnostics: &[Diagnostic]) {
        let mut text = String::new();
        for Diagnostic { line, severity, code, message } in diagnostics {
            self.warnings += u64::from(*severity == Severity::Warning);
            let (style, label) = match severity {
                Severity::Warning if self.is_quiet => continue,
                Severity::Warning => (WARNING, "warning"),
                Severity::Error => (ERROR, "error"),
            };
            let line = line.map(|line| format!(":{line}")).unwrap_or_default();
            // Writing to a string cannot fail.
            let _ = writeln!(
                text,
                "{}{line}: {style}{label}{style:#}: {message} [{code}]",
                Printable(&input.name())
            );
        }
        match &self.progress {
            _ if text.is_empty() => {}
            Progress::Shown(bar) => bar.suspend(|| print(&text)),
            _ => print(&text),
        }
    }

    pub fn count_games(&mut self, games: u64) {
        self.games += games;
        if matches!(self.progress, Progress::Due(due) if due <= Instant::now()) {
            self.progress = Progress::Shown(new_bar(self.inputs));
        }
        if let Progress::Shown(bar) = &self.progress {
            bar.set_position(if self.inputs > 1 {
                self.by_status.iter().sum()
            } else {
                self.games
            });
        }
    }

    pub fn count_input(&mut self, status: Status) {
        self.by_status[status as usize] += 1;
    }

    pub fn has_failure(&self) -> bool {
        self.by_status[Status::Failed as usize] > 0
    }

    pub fn games(&self) -> u64 {
        self.games
    }

    pub fn end_progress(&mut self) {
        if let Progress::Shown(bar) = std::mem::replace(&mut self.progress, Progress::Off) {
            bar.finish_and_clear();
        }
    }

    pub fn summarize(&self) {
        let counted =
            |count: u64, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let [ok, unchanged, skipped, failed] = self.by_status;
        if !self.is_quiet {
            print(&format!(
                "{}: {ok} ok, {unchanged} unchanged, {skipped} skipped, {failed} failed; {}, {}\n",
                counted(self.inputs, "input"),
                counted(self.games, "game"),
                counted(self.warnings, "warning"),
            ));
        }
    }
}

fn new_bar(inputs: u64) -> ProgressBar {
    let template = match inputs {
        1 => "{spinner} {human_pos} games in {elapsed}",
        _ => "{wide_bar} {human_pos}/{human_len} files, {eta} left",
    };
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = if inputs == 1 { ProgressBar::no_length() } else { ProgressBar::new(inputs) };
    bar.with_style(style)
}

pub fn print_fatal(error: &anyhow::Error) {
    print(&format!("ngf2sgf: {ERROR}error{ERROR:#}: {error:#}\n"));
}

/// clap quotes arguments as they are, and a glob can make a file's name an argument.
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

/// Colours are dropped unless the terminal and `NO_COLOR` allow them.
fn print(text: &str) {
    let mut stderr = anstream::stderr();
    let plain = (stderr.current_choice() == anstream::ColorChoice::Never)
        .then(|| anstream::adapter::strip_str(text).to_string());
    // There is nowhere left to report a failure, and the work itself can go on.
    let _ = stderr.write_all(plain.as_deref().unwrap_or(text).as_bytes());
}
