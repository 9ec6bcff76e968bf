//! Expands the arguments and `--files-from` into the list of inputs.

mod file_list;
mod input;
mod search;
pub mod skipped;
mod wildcards;

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use file_list::read_file_list;
pub use input::{Input, InputKind};
use search::{contains_record, has_likely_name, walk_files};
use skipped::SkippedFiles;
use wildcards::expand_wildcards;

use super::config::{Config, SearchMode};
use super::diagnostic::{Code, Diagnostic, Severity};
use super::paths::{format_from_extension, has_sgf_extension, is_dash};

pub struct Found {
    pub inputs: Vec<Input>,
    pub skipped: SkippedFiles,
}

pub fn find_inputs(config: &Config) -> Found {
    let mut finder = Finder { config, inputs: Vec::new(), skipped: SkippedFiles::default() };
    for argument in &config.inputs {
        finder.add_argument(argument);
    }
    if let Some(list) = &config.files_from {
        finder.add_file_list(list);
    }
    if config.has_per_input_outputs() {
        finder.skip_non_records();
    }
    finder.downgrade_nothing_found();
    Found { inputs: finder.inputs, skipped: finder.skipped }
}

struct Finder<'a> {
    config: &'a Config,
    inputs: Vec<Input>,
    skipped: SkippedFiles,
}

impl Finder<'_> {
    fn add_argument(&mut self, argument: &Path) {
        // Windows shells leave `*.ngf` for the program to expand.
        if cfg!(windows)
            && let Some(matches) = expand_wildcards(argument)
        {
            if matches.is_empty() {
                let error = io::Error::new(io::ErrorKind::NotFound, "no file matches this pattern");
                self.push(argument.into(), InputKind::unreadable(error), 1);
            }
            for path in matches {
                self.add_path(path, 0);
            }
        } else if is_dash(argument) {
            self.push(argument.into(), InputKind::Stdin, 1);
        } else {
            self.add_path(argument.into(), 0);
        }
    }

    fn add_file_list(&mut self, list: &Path) {
        let paths = match read_file_list(list) {
            Ok(paths) => paths,
            Err(error) => {
                self.push(list.into(), InputKind::unreadable(error), 1);
                return;
            }
        };
        if paths.is_empty() && !self.config.allows(Code::NothingFound) {
            self.push_nothing_found(list.into(), "the list of files is empty".into());
        }
        for path in paths {
            // Keep only the components after any root or `..`, so that no output escapes `--out-dir`.
            let is_name = |component: &Component<'_>| matches!(component, Component::Normal(_));
            let kept_components = path.components().rev().take_while(is_name).count();
            self.add_path(path, kept_components);
        }
    }

    /// Adds a file, or searches a directory. `kept_components` is as in [`Input::kept_components`],
    /// except that a file always keeps its name.
    fn add_path(&mut self, path: PathBuf, kept_components: usize) {
        let kind = match fs::metadata(&path) {
            Ok(metadata) if metadata.is_dir() => {
                self.add_directory(path, kept_components);
                return;
            }
            Ok(metadata) if metadata.is_file() => InputKind::File,
            Ok(_) => InputKind::Special,
            Err(error) => InputKind::unreadable(error),
        };
        self.push(path, kind, kept_components.max(1));
    }

    fn add_directory(&mut self, root: PathBuf, kept_in_root: usize) {
        let inputs_before = self.inputs.len();
        let mut skipped = SkippedFiles::default();
        for file in walk_files(&root) {
            let kept_components = kept_in_root + file.depth;
            match file.error.map_or_else(|| self.is_wanted(&file.path), Err) {
                Ok(true) => self.push(file.path, InputKind::File, kept_components),
                Ok(false) => skipped.add(file.path),
                Err(error) => self.push(file.path, InputKind::unreadable(error), kept_components),
            }
        }
        if self.inputs.len() == inputs_before {
            let mut problem = String::from(match self.config.search_mode {
                SearchMode::All => "found no NGF or GIB records",
                SearchMode::ByExtension | SearchMode::LikelyNames => "found no .ngf or .gib files",
            });
            if let Some(summary) = skipped.summary(self.config.search_mode) {
                problem = format!("{problem}; {summary}");
            }
            self.push_nothing_found(root, problem);
        }
        self.skipped.files.extend(skipped.files);
    }

    /// Returns whether a directory search takes this file.
    fn is_wanted(&self, path: &Path) -> io::Result<bool> {
        if format_from_extension(path).is_some() {
            return Ok(true);
        }
        let looks_inside = match self.config.search_mode {
            SearchMode::ByExtension => false,
            SearchMode::LikelyNames => has_likely_name(path),
            SearchMode::All => true,
        };
        Ok(looks_inside && contains_record(path, &self.config.options)?)
    }

    fn push_nothing_found(&mut self, path: PathBuf, problem: String) {
        let reason = Diagnostic::error(Code::NothingFound, problem);
        self.push(path, InputKind::Rejected(Box::new(reason)), 1);
    }

    fn push(&mut self, path: PathBuf, kind: InputKind, kept_components: usize) {
        self.inputs.push(Input { path, kind, kept_components, output: None });
    }

    /// Drops named inputs that hold no game, because on a second run `games/*` matches the outputs
    /// of the first. If there is nothing else to convert, they stay and fail.
    fn skip_non_records(&mut self) {
        let mut are_skippable = Vec::with_capacity(self.inputs.len());
        let mut has_record = false;
        for input in &mut self.inputs {
            let is_skippable = is_non_record(input, self.config).unwrap_or_else(|error| {
                input.kind = InputKind::unreadable(error);
                false
            });
            has_record |= !is_skippable && !input.is_rejected();
            are_skippable.push(is_skippable);
        }
        if has_record || self.config.ignore_non_records {
            let mut are_skippable = are_skippable.into_iter();
            for input in self.inputs.extract_if(.., |_| are_skippable.next() == Some(true)) {
                self.skipped.add(input.path);
            }
        }
    }

    /// Turns the error of an empty directory or list into a warning, if there are other inputs.
    fn downgrade_nothing_found(&mut self) {
        let is_strict = self.config.is_strict && !self.config.allows(Code::NothingFound);
        if is_strict || self.inputs.iter().all(Input::is_nothing_found) {
            return;
        }
        for input in self.inputs.iter_mut().filter(|input| input.is_nothing_found()) {
            if let InputKind::Rejected(reason) = &mut input.kind {
                reason.severity = Severity::Warning;
            }
        }
    }
}

/// Returns whether an input may be skipped because it holds no game. This may read the file.
fn is_non_record(input: &Input, config: &Config) -> io::Result<bool> {
    if input.is_nothing_found() {
        return Ok(config.ignore_non_records);
    }
    let may_skip = has_sgf_extension(&input.path)
        || (config.ignore_non_records && format_from_extension(&input.path).is_none());
    Ok(may_skip
        && matches!(input.kind, InputKind::File)
        && !contains_record(&input.path, &config.options)?)
}
