//! The settings of a run, resolved from the command line.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use ngf2sgf::Options;

use super::diagnostic::Code;
use super::paths::is_dash;

#[derive(Default)]
pub struct Config {
    pub inputs: Vec<PathBuf>,
    /// A file that lists more inputs, or `-` for standard input.
    pub files_from: Option<PathBuf>,
    pub search_mode: SearchMode,
    /// Whether to skip any named input that holds no game, as when a player drops a whole folder's
    /// contents on `convert-games`. Otherwise only `.sgf` files are skipped.
    pub ignore_non_records: bool,
    pub destination: Destination,
    pub overwrite: OverwritePolicy,
    pub is_dry_run: bool,
    /// `--check` with a destination: a dry run that fails if it would write any SGF.
    pub fail_if_outdated: bool,
    pub preserve_mtime: bool,
    pub options: Options,
    pub is_strict: bool,
    /// The warnings that `--allow` suppresses.
    pub allowed: Vec<Code>,
    pub report: Option<PathBuf>,
    pub index: Option<PathBuf>,
    pub jobs: Option<NonZeroUsize>,
    pub is_quiet: bool,
    /// Whether to print diagnostics without their advice, which names flags.
    pub hide_advice: bool,
}

/// Which files a directory search takes. It always takes `.ngf` and `.gib` files.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum SearchMode {
    #[default]
    ByExtension,
    /// Also files with a name such as `x.txt` or `x.gib.dll`, if they contain a record.
    LikelyNames,
    /// Also any other file that contains a record.
    All,
}

#[derive(Default)]
pub enum Destination {
    /// All games go to one file, or to standard output if the path is `-`.
    Collection(PathBuf),
    Directory(PathBuf),
    Beside,
    #[default]
    Nowhere,
}

/// What to do with an existing output that differs from the new SGF.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum OverwritePolicy {
    /// Replace it only if nothing is lost or changed.
    #[default]
    Lossless,
    /// `--update`: also replace it if values have changed.
    Update,
    /// `--force`
    Force,
    /// `--skip-existing`
    Skip,
}

impl Config {
    pub fn allows(&self, code: Code) -> bool {
        self.allowed.contains(&code)
    }

    pub fn has_per_input_outputs(&self) -> bool {
        matches!(self.destination, Destination::Directory(_) | Destination::Beside)
    }

    /// Returns the path that all games go to, which is `-` for standard output.
    pub fn collection(&self) -> Option<&Path> {
        match &self.destination {
            Destination::Collection(path) => Some(path),
            Destination::Directory(_) | Destination::Beside | Destination::Nowhere => None,
        }
    }

    /// Returns the file that `-o` names, unless that is `-`.
    pub fn collection_file(&self) -> Option<&Path> {
        self.collection().filter(|path| !is_dash(path))
    }

    /// Returns the outputs that belong to the whole run and not to one input, each with the words
    /// that messages use for it.
    pub fn shared_outputs(&self) -> impl Iterator<Item = (&'static str, &Path)> {
        let outputs = [
            ("SGF", self.collection()),
            ("the report", self.report.as_deref()),
            ("the index", self.index.as_deref()),
        ];
        outputs.into_iter().filter_map(|(description, path)| Some((description, path?)))
    }
}
