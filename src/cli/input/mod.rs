//! Finds the inputs that the arguments name.

use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::{DirEntry, WalkDir};

use super::diagnostic::{Diagnostic, Trouble};
use super::paths::{as_text, format_of, is_dash};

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
    fn new(path: PathBuf, kind: InputKind, depth: usize) -> Self {
        Self { path, kind, depth, output: None }
    }

    fn unreadable(path: PathBuf, error: io::Error) -> Self {
        Self::new(path, InputKind::Refused(Diagnostic::read_failed(error).into()), 1)
    }

    /// Whether opening or reading it can wait for another program.
    pub fn may_wait(&self) -> bool {
        matches!(self.kind, InputKind::Special | InputKind::Stdin)
    }

    /// The name in diagnostics and the report.
    pub fn name(&self) -> String {
        if matches!(self.kind, InputKind::Stdin) { "<stdin>".into() } else { as_text(&self.path) }
    }
}

#[derive(Default)]
pub struct Found {
    pub inputs: Vec<Input>,
    /// The directories in which there was nothing, refused.
    pub empty_directories: Vec<Input>,
}

pub fn find(arguments: &[PathBuf], takes_gib: bool) -> Found {
    let mut found = Found::default();
    for path in arguments {
        let metadata = (!is_dash(path)).then(|| fs::metadata(path));
        let named = |kind| Input::new(path.clone(), kind, 1);
        match metadata {
            None => found.inputs.push(named(InputKind::Stdin)),
            Some(Err(error)) => found.inputs.push(Input::unreadable(path.clone(), error)),
            Some(Ok(metadata)) if metadata.is_file() => found.inputs.push(named(InputKind::File)),
            Some(Ok(metadata)) if metadata.is_dir() => {
                let before = found.inputs.len();
                found.inputs.extend(search(path, takes_gib));
                if found.inputs.len() == before {
                    let message = "found no file to convert; expected names that end in .ngf";
                    let nothing = Diagnostic::of(Trouble::NothingFound, message.into());
                    found.empty_directories.push(named(InputKind::Refused(nothing.into())));
                }
            }
            Some(Ok(_)) => found.inputs.push(named(InputKind::Special)),
        }
    }
    found
}

fn search(root: &Path, takes_gib: bool) -> impl Iterator<Item = Input> {
    // Entries of one directory differ only in their names, and whole paths need no parsing.
    let walk = WalkDir::new(root)
        .min_depth(1)
        .sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()));
    walk.into_iter().filter_map(move |entry| match entry {
        Ok(entry) => input_of(entry, takes_gib),
        Err(error) => {
            let path = error.path().unwrap_or(root).to_owned();
            Some(Input::unreadable(
                path,
                error.into_io_error().unwrap_or(io::ErrorKind::Other.into()),
            ))
        }
    })
}

fn input_of(entry: DirEntry, takes_gib: bool) -> Option<Input> {
    let (depth, file_type) = (entry.depth(), entry.file_type());
    let path = Some(entry.into_path())
        .filter(|path| format_of(path).is_some_and(|it| takes_gib || it == ngf2sgf::Format::Ngf))?;
    let is_file = match file_type.is_symlink().then(|| fs::metadata(&path)) {
        None => file_type.is_file(),
        Some(Ok(target)) => target.is_file(),
        Some(Err(error)) => return Some(Input::unreadable(path, error)),
    };
    is_file.then(|| Input::new(path, InputKind::File, depth))
}
