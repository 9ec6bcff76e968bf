//! End-to-end tests, which run the binary in temporary directories.

mod check;
mod collection;
mod collisions;
#[cfg(target_os = "linux")]
mod concurrent_save;
mod docs;
mod drag_drop;
mod dry_run;
mod edited;
#[cfg(target_os = "linux")]
mod failed_syscalls;
#[cfg(target_os = "linux")]
mod filesystems;
mod histories;
mod index;
mod inputs;
mod name_encodings;
mod parallel;
mod per_file;
#[cfg(target_os = "linux")]
mod permissions;
mod pipes;
mod report;
mod rerun;
mod rerun_messages;
mod reviews;
#[path = "../support/mod.rs"]
mod support;
#[cfg(unix)]
mod unix;
mod usage;
#[cfg(windows)]
mod windows;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

use support::{EVENT, SIZE, ngf, read_sgf};

/// The start of an AppleDouble file (`._NAME`), in which macOS stores extended attributes.
const APPLE_DOUBLE_HEADER: &str = "\0\x05\x16\x07\0\x02\0\0Mac OS X";

/// Returns a valid record with the given event name.
fn game(event: &str) -> String {
    ngf().with(EVENT, event).text()
}

/// Returns a record with an invalid board size on line 2.
fn game_with_error() -> String {
    ngf().with(SIZE, 40).text()
}

/// Returns a record whose komi, on line 8, triggers a warning.
fn game_with_warning() -> String {
    ngf().with(support::KOMI, "six").text()
}

/// Returns `count` records with the events `g0`, `g1` and so on. A few hundred exceed one batch.
fn many_games(count: usize) -> String {
    (0..count).map(|number| game(&format!("g{number}"))).collect()
}

fn has_extension(name: &str, extension: &str) -> bool {
    Path::new(name).extension().is_some_and(|found| found == extension)
}

/// Returns the `EV` of each game.
fn events(sgf: &str) -> Vec<String> {
    read_sgf(sgf).into_iter().map(|mut game| game.root.remove("EV").unwrap()).collect()
}

fn json_lines(text: &str) -> Vec<serde_json::Value> {
    let text = if cfg!(windows) { text.replace(r"\\", "/") } else { text.into() };
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Runs `line` with `sh -c`, where `$0` is the path of the binary.
#[cfg(unix)]
fn shell(dir: &TestDir, line: &str) -> RunResult {
    let mut command = Command::new("sh");
    command.current_dir(dir.path(".")).args(["-c", line, env!("CARGO_BIN_EXE_ngf2sgf")]);
    run_command(command, "")
}

/// Runs the command subject to file permissions, which root would otherwise bypass.
#[cfg(unix)]
fn run_unprivileged(dir: &TestDir, arguments: &str) -> RunResult {
    let drop_capabilities = "setpriv --bounding-set -dac_override,-dac_read_search";
    shell(dir, &format!(r#"$([ $(id -u) = 0 ] && echo {drop_capabilities}) "$0" {arguments}"#))
}

fn long_ago() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(1_200_000_000)
}

fn set_mtime(path: &Path, time: SystemTime) {
    fs::File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
}

/// A temporary directory in which the command runs.
struct TestDir {
    root: tempfile::TempDir,
}

#[derive(Debug, PartialEq)]
struct RunResult {
    code: i32,
    stdout: String,
    stderr: String,
}

impl TestDir {
    fn new(files: &[(&str, &str)]) -> Self {
        let dir = Self { root: tempfile::tempdir().unwrap() };
        for (name, text) in files {
            dir.write(name, text);
        }
        dir
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.path().join(name)
    }

    fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, &bytes).unwrap();
        // Backdate the file, since the command waits for an editor to finish saving a recently
        // emptied output.
        if bytes.as_ref().len() < 4 {
            set_mtime(&path, long_ago());
        }
    }

    fn mtime(&self, name: &str) -> SystemTime {
        self.path(name).metadata().unwrap().modified().unwrap()
    }

    fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Lists the files under `directory` recursively, including hidden ones.
    fn files(&self, directory: &str) -> Vec<String> {
        let root = self.path(directory);
        let entries = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().flatten();
        let name =
            |path: &Path| path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
        entries
            .filter(|entry| !entry.file_type().is_dir())
            .map(|entry| name(entry.path()))
            .collect()
    }

    /// Returns the path, size and mtime of every file and directory.
    fn snapshot(&self) -> Vec<(PathBuf, u64, SystemTime)> {
        let entries =
            walkdir::WalkDir::new(self.root.path()).sort_by_file_name().into_iter().flatten();
        let describe = |entry: walkdir::DirEntry| {
            let metadata = entry.path().metadata().unwrap();
            (entry.into_path(), metadata.len(), metadata.modified().unwrap())
        };
        entries.map(describe).collect()
    }

    fn make_read_only(&self, name: &str) {
        let mut permissions = self.path(name).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(self.path(name), permissions).unwrap();
    }

    /// Builds the command, splitting `arguments` at whitespace.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ngf2sgf"));
        command.current_dir(self.root.path()).args(arguments.split_whitespace());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    fn run(&self, arguments: &str) -> RunResult {
        self.run_with_stdin(arguments, "")
    }

    fn run_with_stdin(&self, arguments: &str, stdin: impl Into<Vec<u8>>) -> RunResult {
        run_command(self.command(arguments), stdin)
    }
}

fn run_command(command: Command, stdin: impl Into<Vec<u8>>) -> RunResult {
    let output = assert_cmd::Command::from_std(command).write_stdin(stdin).output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    RunResult {
        code: output.status.code().unwrap_or(-1),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: if cfg!(windows) { stderr.replace('\\', "/") } else { stderr },
    }
}

impl RunResult {
    #[track_caller]
    fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}", self.stderr);
        self
    }

    #[track_caller]
    fn stderr_contains(self, part: &str) -> Self {
        assert!(self.stderr.contains(part), "{part:?} is not in {:?}", self.stderr);
        self
    }

    #[track_caller]
    fn stderr_lacks(self, part: &str) -> Self {
        assert!(!self.stderr.contains(part), "{part:?} is in {:?}", self.stderr);
        self
    }

    /// Asserts exit code 0, and that no error or warning was printed.
    #[track_caller]
    fn succeeds(self) -> Self {
        self.exits(0).stderr_lacks("error: ").stderr_lacks("warning: ")
    }

    /// Asserts that nothing was converted, and that only the summary line was printed.
    #[track_caller]
    fn reports_no_changes(self) -> Self {
        assert_eq!(self.stderr.lines().count(), 1, "{}", self.stderr);
        self.exits(0).stderr_contains(": 0 ok, ")
    }

    #[track_caller]
    fn succeeds_silently(self) -> Self {
        assert_eq!((self.code, &*self.stderr), (0, ""));
        self
    }
}
