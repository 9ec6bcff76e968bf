//! Finds the inputs that the arguments and a list of files name.

mod list;
pub mod passed_over;
mod search;

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use list::read_list;
use passed_over::{PassedOver, has_likely_name};
use search::{expand_wildcards, holds_a_record, search};

use super::config::{Audience, Config, Search};
use super::diagnostic::{Code, Diagnostic, Severity, Trouble};
use super::paths::{as_text, format_of, is_dash, is_named_sgf};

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
    /// There is nothing to read. That fails the input, unless this is only a warning.
    Refused(Box<Diagnostic>),
}

impl InputKind {
    fn unreadable(error: io::Error) -> Self {
        Self::Refused(Diagnostic::read_failed(error).into())
    }
}

impl Input {
    /// Whether opening or reading it can wait for another program.
    pub fn may_wait(&self) -> bool {
        matches!(self.kind, InputKind::Special | InputKind::Stdin)
    }

    /// Whether it is a directory or a list with nothing to convert.
    pub fn has_nothing(&self) -> bool {
        let code = Code::Trouble(Trouble::NothingFound);
        matches!(&self.kind, InputKind::Refused(why) if why.code == code)
    }

    /// The warning of such an input, if it does not fail.
    pub fn excuse(&self) -> Option<&Diagnostic> {
        match &self.kind {
            InputKind::Refused(why) if why.severity == Severity::Warning => Some(why),
            _ => None,
        }
    }

    /// The file that its games are meant for, unless that is standard output or there is none.
    pub fn destination(&self, config: &Config) -> Option<String> {
        self.output.as_deref().or(config.collection().filter(|path| !is_dash(path))).map(as_text)
    }

    /// The name in diagnostics and the report.
    pub fn name(&self) -> String {
        if is_dash(&self.path) { "<stdin>".into() } else { as_text(&self.path) }
    }
}

pub struct Found<'a> {
    pub inputs: Vec<Input>,
    pub passed_over: PassedOver,
    config: &'a Config,
}

pub fn find(config: &Config) -> Found<'_> {
    let mut found = Found { inputs: Vec::new(), passed_over: PassedOver::default(), config };
    config.inputs.iter().for_each(|argument| found.add_argument(argument));
    config.list.iter().for_each(|list| found.add_list(list));
    if config.gives_each_input_a_file() {
        found.pass_over_other_files();
    }
    found.excuse_empty_inputs();
    found
}

impl Found<'_> {
    /// Among other inputs, an empty directory is only a warning.
    fn excuse_empty_inputs(&mut self) {
        let is_allowed = self.config.allows(Code::Trouble(Trouble::NothingFound));
        if self.config.is_strict && !is_allowed || self.inputs.iter().all(Input::has_nothing) {
            return;
        }
        for input in self.inputs.iter_mut().filter(|input| input.has_nothing()) {
            if let InputKind::Refused(why) = &mut input.kind {
                why.severity = Severity::Warning;
            }
        }
    }

    /// On a second run, `games/*` names our own outputs too. They are left out, unless the run has
    /// nothing else to convert. A player who selects everything drops any kind of file, and a
    /// folder may have no games.
    fn pass_over_other_files(&mut self) {
        let is_player = self.config.audience == Audience::Player;
        let is_other = |Input { path, kind, .. }: &mut Input| {
            let has_other_name = is_named_sgf(path) || is_player && format_of(path).is_none();
            if !matches!(kind, InputKind::File) || !has_other_name {
                return false;
            }
            match holds_a_record(path, &self.config.options) {
                Ok(is_record) => !is_record,
                Err(error) => {
                    *kind = InputKind::unreadable(error);
                    false
                }
            }
        };
        let is_game = |it: &mut Input| !is_other(it) && !matches!(it.kind, InputKind::Refused(_));
        if is_player || self.inputs.iter_mut().any(is_game) {
            let is_left_out = |it: &mut Input| is_other(it) || is_player && it.has_nothing();
            self.inputs.extract_if(.., is_left_out).for_each(|it| self.passed_over.add(it.path));
        }
    }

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
        if paths.is_empty() && !self.config.allows(Code::Trouble(Trouble::NothingFound)) {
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
        let (before, mut passed_over) = (self.inputs.len(), PassedOver::default());
        search(&root, |path, found, depth| {
            let is_a_game = || match self.config.search {
                _ if format_of(&path).is_some() => Ok(true),
                Search::ByName => Ok(false),
                Search::LikelyNames if !has_likely_name(&path) => Ok(false),
                Search::LikelyNames | Search::All => holds_a_record(&path, &self.config.options),
            };
            match found.and_then(|()| is_a_game()) {
                Ok(false) => passed_over.add(path),
                found => self.add(path, found.map(|_| InputKind::File), root_depth + depth),
            }
        });
        if self.inputs.len() == before {
            let expected = match self.config.search {
                Search::All => "a file that holds a record",
                _ => "names that end in .ngf or .gib",
            };
            let others = passed_over.summary(self.config.search).map(|it| format!("; {it}"));
            self.add_nothing_found(root, &(expected.to_owned() + &others.unwrap_or_default()));
        }
        self.passed_over.files.extend(passed_over.files);
    }

    fn add_nothing_found(&mut self, path: PathBuf, expected: &str) {
        let message = format!("found no file to convert; expected {expected}");
        let why = Diagnostic::of(Trouble::NothingFound, message);
        self.add(path, Ok(InputKind::Refused(why.into())), 1);
    }

    fn add(&mut self, path: PathBuf, kind: io::Result<InputKind>, depth: usize) {
        let kind = kind.unwrap_or_else(InputKind::unreadable);
        self.inputs.push(Input { path, kind, depth, output: None });
    }
}
