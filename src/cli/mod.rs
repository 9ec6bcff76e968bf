//! The `ngf2sgf` command. Start reading at [`run`].

mod advice;
mod args;
mod compare;
mod config;
mod convert;
mod diagnostic;
mod drag_drop;
mod find;
mod help;
mod output;
mod paths;
mod report;
mod run;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Context;

use args::Request;
use diagnostic::UsageError;
use drag_drop::DragDropReporter;
use report::{CommandReporter, console};

const USAGE_EXIT_CODE: u8 = 2;

pub fn main() -> ExitCode {
    match drag_drop::parse_args() {
        Some(Request::Convert(config)) => {
            let code = exit_code(run::run(*config, DragDropReporter::default()));
            drag_drop::wait_for_enter();
            return code;
        }
        Some(Request::Print(text)) => return exit_code(print_to_stdout(&text)),
        None => {}
    }
    match args::parse() {
        Ok(Request::Convert(config)) => exit_code(run::run(*config, CommandReporter)),
        Ok(Request::Print(text)) => exit_code(print_to_stdout(&text)),
        Err(error) => {
            console::print_usage_error(&error);
            ExitCode::from(USAGE_EXIT_CODE)
        }
    }
}

/// Prints the error, if there is one, and returns the exit code of the process.
fn exit_code(result: anyhow::Result<ExitCode>) -> ExitCode {
    result.unwrap_or_else(|error| {
        console::print_fatal(&error);
        if error.is::<UsageError>() { ExitCode::from(USAGE_EXIT_CODE) } else { ExitCode::FAILURE }
    })
}

fn print_to_stdout(text: &[u8]) -> anyhow::Result<ExitCode> {
    let mut stdout = anstream::stdout();
    match stdout.write_all(text).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
        result => result.context("cannot write to standard output")?,
    }
    Ok(ExitCode::SUCCESS)
}
