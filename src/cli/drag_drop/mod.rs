//! `convert-games`, the drag-and-drop program for players.
//!
//! It is this same binary under another name. It takes only paths, and converts them as
//! `--update --beside` would.

mod sentences;
mod summary;

use std::env;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use sentences::{Language, Sentence};
pub use summary::DragDropReporter;

use super::args::Request;
use super::config::{Config, Destination, OverwritePolicy, SearchMode};
use super::paths::{escape_dash, file_name, parent_dir, resolve};
use super::report::console;

/// Returns what the arguments ask for, or `None` if the binary is not named `convert-games`.
pub fn parse_args() -> Option<Request> {
    let mut arguments = env::args_os().map(PathBuf::from).peekable();
    let argv0 = arguments.next()?;
    // A browser names a second download `convert-games (1).exe`.
    if !file_name(&argv0).to_string_lossy().to_ascii_lowercase().starts_with("convert-games") {
        return None;
    }
    if let Some(text) = arguments.peek().and_then(|first| help_or_version(first)) {
        return Some(Request::Print(text.into()));
    }
    // A shell passes only the bare name of a program that it has found on the `PATH`.
    let is_bare_name = argv0.as_os_str() == file_name(&argv0);
    let program = if is_bare_name { env::current_exe().unwrap_or(argv0) } else { argv0 };
    // A player who selects everything in a folder drops the program on itself.
    let is_program = |path: &Path| {
        file_name(path) == file_name(&program)
            && matches!((resolve(path), resolve(&program)), (Ok(a), Ok(b)) if a == b)
    };
    let mut inputs: Vec<_> = arguments.filter(|path| !is_program(path)).map(escape_dash).collect();
    if inputs.is_empty() {
        inputs.push(parent_dir(&program).into());
    }
    let config = Config {
        inputs,
        search_mode: SearchMode::LikelyNames,
        ignore_non_records: true,
        destination: Destination::Beside,
        overwrite: OverwritePolicy::Update,
        hide_advice: true,
        ..Config::default()
    };
    Some(Request::Convert(Box::new(config)))
}

/// Returns the text that `argument` asks for, if any. Dropped files always have absolute paths, so
/// they cannot be mistaken for these flags.
fn help_or_version(argument: &Path) -> Option<String> {
    match argument.to_str()? {
        "--help" | "-h" | "/?" => {
            Some(format!("{}\n", Sentence::Help.text(Language::from_environment())))
        }
        "--version" | "-V" => {
            Some(format!("convert-games (ngf2sgf) {}\n", env!("CARGO_PKG_VERSION")))
        }
        _ => None,
    }
}

/// Waits for Enter on a terminal, because Windows closes the window as soon as the program exits.
pub fn wait_for_enter() {
    if io::stdin().is_terminal() && io::stdout().is_terminal() && io::stderr().is_terminal() {
        console::print(&format!("\n{}\n", Sentence::PressEnter.text(Language::from_environment())));
        // If the keyboard cannot be read, there is nothing to wait for.
        let _ = io::stdin().read_line(&mut String::new());
    }
}
