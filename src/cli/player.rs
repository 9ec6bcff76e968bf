//! The players' program. Under the name `convert-games`, the binary takes no flags, and converts
//! what is dropped on it as `--all --update --beside` would.

use std::env;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::config::{Audience, Config, Destination, Existing};
use super::diagnostic::{Trouble, counted};
use super::output::decide::Status;
use super::paths::{file_name, parent_of, resolve, with_dash_as_file};
use super::report::{Tally, console};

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
    let is_program =
        |path: &Path| file_name(path) == file_name(&program) && resolve(path) == resolve(&program);
    let dropped = arguments.filter(|path| !is_program(path));
    let mut inputs: Vec<_> = dropped.map(with_dash_as_file).collect();
    if inputs.is_empty() {
        inputs.push(parent_of(&program).into());
    }
    Some(Config {
        audience: Audience::Player,
        inputs,
        takes_gib: true,
        destination: Destination::Beside,
        existing: Existing::Update,
        // Someone who selects everything also drops folders that have no games.
        allowed: vec![Trouble::NothingFound.code()],
        ..Config::default()
    })
}

/// The sentences that end a run.
pub fn closing_words(tally: &Tally) -> String {
    if !tally.has_met_game {
        return "\nNo game was found. Drag your games, or their folder, onto this program.".into();
    }
    let sentence = |count: u64, noun: &str, [one, many]: [&str; 2], rest: &str| {
        format!("\n{} {} {rest}.", counted(count, noun), if count == 1 { one } else { many })
    };
    let [new, replaced, failed] =
        [Status::Ok, Status::Replaced, Status::Failed].map(|it| tally.of(it));
    let mut words = sentence(new.games, "game", ["is", "are"], "new");
    words += &sentence(replaced.games, "game", ["was", "were"], "brought up to date");
    words += &sentence(failed.inputs, "file", ["has", "have"], "failed");
    if tally.has_failure() {
        words += " The messages above say why.";
    }
    if tally.kept() > 0 {
        words += &sentence(tally.kept(), "SGF file", ["was", "were"], "already there");
    }
    if tally.inputs() > failed.inputs {
        words += "\nThe SGF files are next to the games.";
    }
    words
}

/// Windows closes the window as soon as the program ends, so on a terminal this waits for Enter.
pub fn wait_to_be_read() {
    if io::stdin().is_terminal() && io::stdout().is_terminal() && io::stderr().is_terminal() {
        console::print("\nPress Enter to finish.\n");
        // With no keyboard to read, there is nothing to wait for.
        let _ = io::stdin().read_line(&mut String::new());
    }
}
