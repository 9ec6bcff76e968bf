//! Finds the inputs that the arguments name.

pub mod passed_over;
mod search;
mod wildcard;

use std::path::{Path, PathBuf};
use std::{fs, io};

use passed_over::PassedOver;
use search::search;

use super::config::Config;
use super::diagnostic::{Diagnostic, Trouble};
use super::paths::{as_text, is_dash};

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

    /// The error of a directory in which there was nothing to convert.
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
        if matches!(self.kind, InputKind::Stdin) { "<stdin>".into() } else { as_text(&self.path) }
    }
}

#[derive(Default)]
pub struct Found {
    pub inputs: Vec<Input>,
    pub passed_over: PassedOver,
}

pub fn find(arguments: &[PathBuf], takes_gib: bool) -> Found {
    let mut found = Found::default();
    for argument in arguments {
        // Windows shells leave `*.ngf` to the program.
        match cfg!(windows).then(|| wildcard::expand(argument)).flatten() {
            None => found.add_argument(argument.clone(), takes_gib),
            Some(matches) if matches.is_empty() => {
                let error = io::Error::new(io::ErrorKind::NotFound, "no file matches this pattern");
                found.add(argument.clone(), Err(error), 1);
            }
            Some(matches) => {
                matches.into_iter().for_each(|path| found.add_argument(path, takes_gib))
            }
        }
    }
    found
}

impl Found {
    fn add_argument(&mut self, path: PathBuf, takes_gib: bool) {
        match (!is_dash(&path)).then(|| fs::metadata(&path)) {
            None => self.add(path, Ok(InputKind::Stdin), 1),
            Some(Ok(metadata)) if metadata.is_dir() => self.add_directory(path, takes_gib),
            Some(Ok(metadata)) if metadata.is_file() => self.add(path, Ok(InputKind::File), 1),
            Some(other) => self.add(path, other.map(|_| InputKind::Special), 1),
        }
    }

    fn add_directory(&mut self, root: PathBuf, takes_gib: bool) {
        let before = self.inputs.len();
        let passed_over = search(&root, takes_gib, |path, found, depth| {
            self.add(path, found.map(|()| InputKind::File), depth);
        });
        if self.inputs.len() == before {
            let endings = if takes_gib { ".ngf or .gib" } else { ".ngf" };
            let others = passed_over.summary().map(|it| format!("; {it}")).unwrap_or_default();
            let message =
                format!("found no file to convert; expected names that end in {endings}{others}");
            self.add(
                root,
                Ok(InputKind::Refused(Diagnostic::of(Trouble::NothingFound, message).into())),
                1,
            );
        }
        self.passed_over.add(&passed_over);
    }

    fn add(&mut self, path: PathBuf, kind: io::Result<InputKind>, depth: usize) {
        let kind =
            kind.unwrap_or_else(|error| InputKind::Refused(Diagnostic::read_failed(error).into()));
        self.inputs.push(Input { path, kind, depth, output: None });
    }
}
