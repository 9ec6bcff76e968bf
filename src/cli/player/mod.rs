//! The players' program. Under the name `convert-games`, the binary takes no flags, and converts
//! what is dropped on it as `--update --beside` would.

mod sentences;
pub mod summary;

use std::env;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use sentences::{Language, Sentence};

use super::config::{Audience, Config, Destination, OverwritePolicy, SearchMode};
use super::paths::{escape_dash, file_name, parent_dir, resolve};
use super::report::console;

/// What to do with the dropped paths, or `None` if the program has another name.
pub fn config() -> Option<Config> {
    let mut arguments = env::args_os().map(PathBuf::from);
    let called = arguments.next()?;
    // A browser names a second download `convert-games (1).exe`.
    if !file_name(&called).to_string_lossy().to_ascii_lowercase().starts_with("convert-games") {
        return None;
    }
    // A shell passes only the bare name of a program that it has found on the PATH.
    let is_bare = called.as_os_str() == file_name(&called);
    let program = if is_bare { env::current_exe().unwrap_or(called) } else { called };
    let is_program = |path: &Path| {
        file_name(path) == file_name(&program)
            && matches!((resolve(path), resolve(&program)), (Ok(a), Ok(b)) if a == b)
    };
    let dropped = arguments.filter(|path| !is_program(path));
    let mut inputs: Vec<_> = dropped.map(escape_dash).collect();
    if inputs.is_empty() {
        inputs.push(parent_dir(&program).into());
    }
    Some(Config {
        audience: Audience::Player,
        inputs,
        search: SearchMode::LikelyNames,
        destination: Destination::Beside,
        existing: OverwritePolicy::Update,
        ..Config::default()
    })
}

/// Windows closes the window as soon as the program ends, so on a terminal this waits for Enter.
pub fn wait_for_enter() {
    if io::stdin().is_terminal() && io::stdout().is_terminal() && io::stderr().is_terminal() {
        console::print(&format!("\n{}\n", Sentence::PressEnter.text(Language::from_environment())));
        // With no keyboard to read, there is nothing to wait for.
        let _ = io::stdin().read_line(&mut String::new());
    }
}
