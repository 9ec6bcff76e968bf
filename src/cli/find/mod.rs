//! Finds the inputs that the arguments and a list of files name.

mod list;
mod search;

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Component, Path, PathBuf};

use list::read_list;
use ngf2sgf::{Options, Splitter};
use search::{PassedOver, expand_wildcards, search};

use super::config::Config;
use super::diagnostic::{Diagnostic, Trouble};
use super::paths::{as_text, is_dash, is_named_sgf};

pub struct Input {
    pub path: PathBuf,
    pub kind: InputKind,
    /// How many components at the end of the path are kept under `--out-dir`.
    pub depth: usize,
    /// Its own SGF file, with `--out-dir` and `--beside`.
    pub output: Option<PathBuf>,
}

pub enum InputKind {
    File,
    /// A pipe or a device, which can be read only once.
    Special,
    Stdin,
    /// Known to fail before it is read.
    Refused(Box<Diagnostic>),
}

impl Input {
    /// Whether opening or reading it can wait for another program.
    pub fn may_wait(&self) -> bool {
        matches!(self.kind, InputKind::Special | InputKind::Stdin)
    }

    /// The error of a directory or a list in which there was nothing to convert.
    pub fn nothing_found(&self) -> Option<&Diagnostic> {
        match &self.kind {
            InputKind::Refused(why) if why.code == Trouble::NothingFound.code() => Some(why),
            _ => None,
        }
    }

    /// The file that its games are meant for, unless that is standard output or there is none.
    pub fn destination<'a>(&'a self, config: &'a Config) -> Option<&'a Path> {
        self.output.as_deref().or(config.collection().filter(|path| !is_dash(path)))
    }

    /// The name in diagnostics and the report.
    pub fn name(&self) -> String {
        if is_dash(&self.path) { "<stdin>".into() } else { as_text(&self.path) }
    }
}

#[derive(Default)]
pub struct Found {
    pub inputs: Vec<Input>,
    pub passed_over: PassedOver,
    takes_gib: bool,
}

pub fn find(config: &Config) -> Found {
    let mut found = Found { takes_gib: config.takes_gib, ..Found::default() };
    config.inputs.iter().for_each(|argument| found.add_argument(argument));
    config.list.iter().for_each(|list| found.add_list(list));
    if config.gives_each_input_a_file() {
        pass_over_sgf(&mut found.inputs, &config.options);
    }
    found
}

/// On a second run, `games/*` names our own outputs too. They are left out, unless the run has
/// nothing else to convert.
fn pass_over_sgf(inputs: &mut Vec<Input>, options: &Options) {
    let is_sgf = |input: &Input| {
        matches!(input.kind, InputKind::File)
            && is_named_sgf(&input.path)
            && !holds_a_record(&input.path, options).unwrap_or(false)
    };
    if inputs.iter().any(|input| !matches!(input.kind, InputKind::Refused(_)) && !is_sgf(input)) {
        inputs.retain(|input| !is_sgf(input));
    }
}

/// Whether a file has an NGF or GIB record in it. Such a file is an input whatever its name is.
fn holds_a_record(path: &Path, options: &Options) -> io::Result<bool> {
    let mut file = BufReader::new(File::open(path)?);
    // The comments of an SGF file may quote a record.
    Ok(!file.fill_buf()?.starts_with(b"(;") && Splitter::new(file, options).any(|it| it.is_ok()))
}

impl Found {
    fn add_argument(&mut self, argument: &Path) {
        // Windows shells leave `*.ngf` to the program.
        match cfg!(windows).then(|| expand_wildcards(argument)).flatten() {
            None if is_dash(argument) => self.add(argument.into(), Ok(InputKind::Stdin), 1),
            None => self.add_path(argument.into(), 0),
            Some(matches) if matches.is_empty() => {
                let error = io::Error::new(io::ErrorKind::NotFound, "no file matches this pattern");
                self.add(argument.into(), Err(error), 1);
            }
            Some(matches) => matches.into_iter().for_each(|path| self.add_path(path, 0)),
        }
    }

    fn add_list(&mut self, list: &Path) {
        let paths = match read_list(list) {
            Ok(paths) => paths,
            Err(error) => return self.add(list.into(), Err(error), 1),
        };
        if paths.is_empty() {
            self.add_nothing_found(list.into(), "one path a line");
        }
        for path in paths {
            // Only the folders below any root or `..` are kept, so no output leaves its directory.
            let names = path.components().rev().take_while(|it| matches!(it, Component::Normal(_)));
            let depth = names.count();
            self.add_path(path, depth);
        }
    }

    /// `depth` is how many of the path's own components are kept. A file always keeps its name.
    fn add_path(&mut self, path: PathBuf, depth: usize) {
        let kind = match fs::metadata(&path) {
            Ok(metadata) if metadata.is_dir() => return self.add_directory(path, depth),
            Ok(metadata) if metadata.is_file() => Ok(InputKind::File),
            other => other.map(|_| InputKind::Special),
        };
        self.add(path, kind, depth.max(1));
    }

    fn add_directory(&mut self, root: PathBuf, root_depth: usize) {
        let before = self.inputs.len();
        let passed_over = search(&root, self.takes_gib, |path, found, depth| {
            self.add(path, found.map(|()| InputKind::File), root_depth + depth);
        });
        if self.inputs.len() == before {
            let endings = if self.takes_gib { ".ngf or .gib" } else { ".ngf" };
            let others = passed_over.summary().map(|it| format!("; {it}")).unwrap_or_default();
            self.add_nothing_found(root, &format!("names that end in {endings}{others}"));
        }
        self.passed_over.add(&passed_over);
    }

    fn add_nothing_found(&mut self, path: PathBuf, expected: &str) {
        let message = format!("found no file to convert; expected {expected}");
        let why = Diagnostic::of(Trouble::NothingFound, message);
        self.add(path, Ok(InputKind::Refused(why.into())), 1);
    }

    fn add(&mut self, path: PathBuf, kind: io::Result<InputKind>, depth: usize) {
        let kind =
            kind.unwrap_or_else(|error| InputKind::Refused(Diagnostic::read_failed(error).into()));
        self.inputs.push(Input { path, kind, depth, output: None });
    }
}
