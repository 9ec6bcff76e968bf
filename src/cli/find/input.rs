//! A file or stream to convert.

use std::io;
use std::path::PathBuf;

use crate::cli::config::Config;
use crate::cli::diagnostic::{Code, Diagnostic};
use crate::cli::paths::{is_dash, to_escaped_string};

pub struct Input {
    pub path: PathBuf,
    pub kind: InputKind,
    /// How many trailing components of `path` are recreated under `--out-dir`.
    pub kept_components: usize,
    /// The input's own SGF file, under `--out-dir` and `--beside`.
    pub output: Option<PathBuf>,
}

pub enum InputKind {
    File,
    /// A pipe or a device, which can be read only once.
    Special,
    Stdin,
    /// It will not be read, for this reason. It fails, unless the diagnostic is only a warning.
    Rejected(Box<Diagnostic>),
}

impl InputKind {
    pub(super) fn unreadable(error: io::Error) -> Self {
        Self::Rejected(Box::new(Diagnostic::read_failed(error)))
    }
}

impl Input {
    /// Returns whether opening or reading it can block on another program.
    pub fn may_block(&self) -> bool {
        matches!(self.kind, InputKind::Special | InputKind::Stdin)
    }

    pub fn is_rejected(&self) -> bool {
        matches!(self.kind, InputKind::Rejected(_))
    }

    /// Returns whether it is a directory or a `--files-from` list with nothing to convert.
    pub fn is_nothing_found(&self) -> bool {
        matches!(&self.kind, InputKind::Rejected(reason) if reason.code == Code::NothingFound)
    }

    /// Returns the warning of an empty directory or list that does not fail the run.
    pub fn nothing_found_warning(&self) -> Option<&Diagnostic> {
        match &self.kind {
            InputKind::Rejected(reason) if !reason.is_error() => Some(reason),
            _ => None,
        }
    }

    /// Returns the name of this input in diagnostics, the report and the index.
    pub fn name(&self) -> String {
        if is_dash(&self.path) { "<stdin>".into() } else { to_escaped_string(&self.path) }
    }

    /// Returns the name of the file that this input's games go to, if they go to a file.
    pub fn output_file_name(&self, config: &Config) -> Option<String> {
        self.output.as_deref().or(config.collection_file()).map(to_escaped_string)
    }
}
