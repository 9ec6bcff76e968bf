//! Finds the inputs that the arguments and a list of files name.

mod file_list;
mod search;
pub mod skipped;

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use file_list::read_file_list;
use search::{contains_record, expand_wildcards, search};
use skipped::{SkippedFiles, has_likely_name};

use super::config::{Audience, Config, SearchMode};
use super::diagnostic::{Code, Diagnostic, Severity, Trouble};
use super::paths::{format_from_extension, has_sgf_extension, is_dash, to_escaped_string};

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
    pub fn may_block(&self) -> bool {
        matches!(self.kind, InputKind::Special | InputKind::Stdin)
    }

    /// Whether it is a directory or a list with nothing to convert.
    pub fn is_empty_source(&self) -> bool {
        let code = Code::Trouble(Trouble::NothingFound);
        matches!(&self.kind, InputKind::Refused(why) if why.code == code)
    }

    /// The warning of such an input, if it does not fail.
    pub fn warning(&self) -> Option<&Diagnostic> {
        match &self.kind {
            InputKind::Refused(why) if why.severity == Severity::Warning => Some(why),
            _ => None,
        }
    }

    /// The file that its games are meant for, unless that is standard output or there is none.
    pub fn destination(&self, config: &Config) -> Option<String> {
        self.output
            .as_deref()
            .or(config.collection().filter(|path| !is_dash(path)))
            .map(to_escaped_string)
    }

    /// The name in diagnostics and the report.
    pub fn name(&self) -> String {
        if is_dash(&self.path) { "<stdin>".into() } else { to_escaped_string(&self.path) }
    }
}

pub struct Found<'a> {
    pub inputs: Vec<Input>,
    pub skipped: SkippedFiles,
    config: &'a Config,
}

pub fn find(config: &Config) -> Found<'_> {
    let mut found = Found { inputs: Vec::new(), skipped: SkippedFiles::default(), config };
    config.inputs.iter().for_each(|argument| found.add_argument(argument));
    config.list.iter().for_each(|list| found.add_list(list));
    if config.has_per_input_outputs() {
        found.skip_non_records();
    }
    found.downgrade_empty_sources();
    found
}

impl Found<'_> {
    /// Among other inputs, an empty directory is only a warning.
    fn downgrade_empty_sources(&mut self) {
        let is_allowed = self.config.allows(Code::Trouble(Trouble::NothingFound));
        if self.config.is_strict && !is_allowed || self.inputs.iter().all(Input::is_empty_source) {
            return;
        }
        for input in self.inputs.iter_mut().filter(|input| input.is_empty_source()) {
            if let InputKind::Refused(why) = &mut input.kind {
                why.severity = Severity::Warning;
            }
        }
    }

    /// On a second run, `games/*` names our own outputs too. They are left out, unless the run has
    /// nothing else to convert. A player who selects everything drops any kind of file, and a
    /// folder may have no games.
    fn skip_non_records(&mut self) {
        let is_player = self.config.audience == Audience::Player;
        let is_other = |Input { path, kind, .. }: &mut Input| {
            let has_other_name =
                has_sgf_extension(path) || is_player && format_from_extension(path).is_none();
            if !matches!(kind, InputKind::File) || !has_other_name {
                return false;
            }
            match contains_record(path, &self.config.options) {
                Ok(is_record) => !is_record,
                Err(error) => {
                    *kind = InputKind::unreadable(error);
                    false
                }
            }
        };
        let is_game = |it: &mut Input| !is_other(it) && !matches!(it.kind, InputKind::Refused(_));
        if is_player || self.inputs.iter_mut().any(is_game) {
            let is_left_out = |it: &mut Input| is_other(it) || is_player && it.is_empty_source();
            self.inputs.extract_if(.., is_left_out).for_each(|it| self.skipped.add(it.path));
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
        let paths = match read_file_list(list) {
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
        let (before, mut skipped) = (self.inputs.len(), SkippedFiles::default());
        search(&root, |path, found, depth| {
            let is_a_game = || match self.config.search {
                _ if format_from_extension(&path).is_some() => Ok(true),
                SearchMode::ByExtension => Ok(false),
                SearchMode::LikelyNames if !has_likely_name(&path) => Ok(false),
                SearchMode::LikelyNames | SearchMode::All => {
                    contains_record(&path, &self.config.options)
                }
            };
            match found.and_then(|()| is_a_game()) {
                Ok(false) => skipped.add(path),
                found => self.add(path, found.map(|_| InputKind::File), root_depth + depth),
            }
        });
        if self.inputs.len() == before {
            let expected = match self.config.search {
                SearchMode::All => "a file that holds a record",
                _ => "names that end in .ngf or .gib",
            };
            let others = skipped.summary(self.config.search).map(|it| format!("; {it}"));
            self.add_nothing_found(root, &(expected.to_owned() + &others.unwrap_or_default()));
        }
        self.skipped.files.extend(skipped.files);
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
