//! The state and the checks that all the writes of a run share.

use std::path::Path;
use std::{fs, io};

use super::existing::ExistingFile;
use crate::cli::compare::inspect_json_lines;
use crate::cli::config::{Config, Destination};
use crate::cli::find::Input;
use crate::cli::output::platform::check_writable;
use crate::cli::output::policy::{Outcome, OutputKind, decide_json_lines};
use crate::cli::output::protect::ProtectedFiles;
use crate::cli::paths::{is_missing, nearest_existing_ancestor};

pub struct WriteContext {
    pub config: &'static Config,
    pub protected: ProtectedFiles<'static>,
    /// Whether the directory of `-d` did not exist when the run began. That saves a `stat` for each
    /// output, and is safe because creating a file never replaces one.
    pub(super) is_out_dir_new: bool,
}

impl WriteContext {
    pub fn new(config: &'static Config, inputs: &'static [Input]) -> Self {
        let is_out_dir_new = match &config.destination {
            Destination::Directory(directory) => {
                !config.is_dry_run && is_missing(directory).unwrap_or(false)
            }
            _ => false,
        };
        let protected = ProtectedFiles::new(inputs, config.files_from.as_deref());
        Self { config, protected, is_out_dir_new }
    }

    /// Returns whether outputs of this kind are left unwritten. A dry run still writes the report and
    /// the index, because they hold its results.
    pub fn is_dry_run(&self, kind: OutputKind) -> bool {
        self.config.is_dry_run && kind != OutputKind::JsonLines
    }

    /// Returns what would happen if the report or the index were committed to `path` now.
    pub fn predict_json_lines(&self, path: &Path) -> io::Result<Outcome> {
        match ExistingFile::stat_when_unlocked(path)? {
            Some(existing) => self.decide_json_lines(&existing),
            None => Ok(Outcome::Written),
        }
    }

    pub(super) fn decide_json_lines(&self, existing: &ExistingFile<'_>) -> io::Result<Outcome> {
        let content = existing.open().and_then(inspect_json_lines);
        Ok(decide_json_lines(content, existing.protection(&self.protected)?, self.config))
    }
}

/// Checks, without writing, that a file could be created in `directory`, which need not exist yet.
pub fn check_dir_writable(directory: &Path) -> io::Result<()> {
    let ancestor = nearest_existing_ancestor(directory)?;
    if fs::metadata(ancestor)?.is_dir() {
        check_writable(ancestor)
    } else {
        Err(io::ErrorKind::NotADirectory.into())
    }
}
