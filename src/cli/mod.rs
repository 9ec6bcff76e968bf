//! Everything between the command line and the library.

mod args;
mod compare;
mod config;
mod convert;
mod decode;
mod diagnostic;
mod find;
mod output;
mod paths;
mod player;
mod report;
mod run;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Context;

use args::Request;
use diagnostic::UsageError;
use report::console;

const USAGE_EXIT_CODE: u8 = 2;

pub fn main() -> ExitCode {
    let Some(config) = player::config() else { return execute(args::parse()) };
    let status = execute(Ok(Request::Convert(config.into())));
    player::wait_for_enter();
    status
}

fn execute(request: Result<Request, clap::Error>) -> ExitCode {
    let outcome = match request {
        Ok(Request::Convert(config)) => run::run(Box::leak(config)),
        Ok(Request::Print(text)) => print(&text).map(|()| ExitCode::SUCCESS),
        Err(help) => {
            console::print_usage(&help);
            return ExitCode::from(USAGE_EXIT_CODE);
        }
    };
    outcome.unwrap_or_else(|error| {
        console::print_fatal(&error);
        if error.is::<UsageError>() { ExitCode::from(USAGE_EXIT_CODE) } else { ExitCode::FAILURE }
    })
}

fn print(text: &[u8]) -> anyhow::Result<()> {
    let mut stdout = anstream::stdout();
    match stdout.write_all(text).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}
