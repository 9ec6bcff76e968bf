//! Everything that goes to standard error: diagnostics, progress and the summary.

use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};

use clap::builder::styling::{AnsiColor, Style};
use ngf2sgf::Printable;

use super::diagnostic::{Diagnostic, Severity};
use super::inputs::Input;
use super::progress::Progress;
use super::report::Status;

const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();

pub struct Console {
    is_quiet: bool,
    is_closed: bool,
    progress: Option<Progress>,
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
        let progress = (has_room && !is_quiet).then(Progress::start);
        Self {
            is_quiet,
            is_closed: false,
            progress,
            inputs: inputs as u64,
            by_status: [0; 4],
            games: 0,
            warnings: 0,
        }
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
        if !text.is_empty() {
            self.clear_progress();
            self.is_closed =
                try_print(&text).is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
        }
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub fn count_games(&mut self, games: u64) {
        self.games += games;
        if let Some(progress) = &mut self.progress {
            progress.update(self.by_status.iter().sum(), self.inputs, self.games);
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

    pub fn clear_progress(&mut self) {
        self.progress.iter_mut().for_each(Progress::clear);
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

fn print(text: &str) {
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
