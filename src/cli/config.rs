//! What a run is to do, once the command line has been resolved.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use ngf2sgf::Options;

use super::diagnostic::Code;
use super::paths::{has_sgf_extension, is_dash, is_missing};

#[derive(Default)]
pub struct Config {
    pub audience: Audience,
    pub inputs: Vec<PathBuf>,
    /// A file that names further inputs, or `-` for standard input.
    pub list: Option<PathBuf>,
    pub search: SearchMode,
    pub destination: Destination,
    pub existing: OverwritePolicy,
    pub is_dry_run: bool,
    pub keeps_times: bool,
    pub options: Options,
    pub is_strict: bool,
    /// The codes of the warnings that are not to be given.
    pub allowed: Vec<Code>,
    pub report: Option<PathBuf>,
    pub index: Option<PathBuf>,
    pub jobs: Option<NonZeroUsize>,
    pub is_quiet: bool,
}

/// Who reads the messages.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Audience {
    /// Someone who typed the command, and can pass it flags.
    #[default]
    Command,
    /// Someone who dropped games on `convert-games`.
    Player,
}

/// Which files a directory gives, besides those whose names end in `.ngf` or `.gib`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum SearchMode {
    #[default]
    ByExtension,
    /// Those that hold a record, and have a name such as `x.txt` or `x.gib.dll`.
    LikelyNames,
    /// All that hold a record.
    All,
}

#[derive(Default)]
pub enum Destination {
    /// One file, or `-` for standard output.
    Collection(PathBuf),
    Directory(PathBuf),
    Beside,
    #[default]
    Nowhere,
}

/// What to do about an output that exists and differs.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum OverwritePolicy {
    /// Replace it if that loses nothing.
    #[default]
    Lossless,
    /// Replace it also if some of its values have been corrected.
    Update,
    Force,
    Skip,
}

impl Config {
    pub fn allows(&self, code: Code) -> bool {
        self.allowed.contains(&code)
    }

    pub fn has_per_input_outputs(&self) -> bool {
        matches!(self.destination, Destination::Directory(_) | Destination::Beside)
    }

    pub fn collection(&self) -> Option<&Path> {
        match &self.destination {
            Destination::Collection(path) => Some(path),
            _ => None,
        }
    }

    /// Whether the path is the `out.sgf` of `ngf2sgf in.ngf out.sgf`. A file that exists may be a
    /// review, so it does not count.
    pub fn is_mistaken_output(&self, path: &Path) -> bool {
        matches!(&self.inputs[..], [_, .., last] if last == path)
            && self.collection().is_some_and(is_dash)
            && has_sgf_extension(path)
            && matches!(is_missing(path), Ok(true))
    }

    /// The files that serve the whole run, each with what a message calls its content.
    pub fn run_outputs(&self) -> impl Iterator<Item = (&'static str, &Path)> {
        let files = [
            ("SGF", self.collection()),
            ("the report", self.report.as_deref()),
            ("the index", self.index.as_deref()),
        ];
        files.into_iter().filter_map(|(what, path)| Some((what, path?)))
    }
}
