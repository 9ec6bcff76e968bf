//! A file that the user named for the whole run: the collection or the report.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::draft::Draft;
use super::file_id::{FileId, Stream};
use super::protect::ProtectedFiles;
use crate::cli::diagnostic::UsageError;
use crate::cli::paths::{is_dash, printable, resolve};

pub enum Sink {
    Stdout,
    /// A device, a pipe or a file that the shell has open: written to, never replaced.
    InPlace(File),
    Draft {
        draft: Draft,
        target: PathBuf,
    },
}

impl Sink {
    /// Refuses a path through which an input or an NGF file would be damaged.
    pub fn check(path: &Path, protected: &ProtectedFiles<'_>) -> Result<(), UsageError> {
        let objection = if is_dash(path) {
            // After `>` the file is empty already, but `>>` would add to it.
            let appended = FileId::of_stream(Stream::Stdout)
                .filter(|(_, file)| file.is_file() && file.len() > 0);
            appended.is_some_and(|(id, _)| protected.is_input(&id)).then_some("is an input")
        } else {
            protected.objection(path)
        };
        objection.map_or(Ok(()), |why| {
            Err(UsageError(format!("{} {why}, and is never written to", Self::name(path))))
        })
    }

    pub fn open(path: &Path) -> anyhow::Result<Self> {
        if is_dash(path) || is_stream(path, Stream::Stdout) {
            Ok(Self::Stdout)
        } else if !is_replaceable(path) {
            File::options().append(true).open(path).map(Self::InPlace)
        } else {
            let target = resolve(path);
            Draft::beside(&target).map(|draft| Self::Draft { draft, target })
        }
        .with_context(|| Self::cannot_write(path))
    }

    pub fn name(path: &Path) -> String {
        if is_dash(path) { "standard output".into() } else { printable(path) }
    }

    pub fn cannot_write(path: &Path) -> String {
        format!("cannot write {}", Self::name(path))
    }

    /// Writes without buffering, so that a live pipe is never held up.
    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::Stdout => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Self::InPlace(file) => file.write_all(bytes),
            Self::Draft { draft, .. } => draft.write_all(bytes),
        }
    }

    pub fn is_draft(&self) -> bool {
        matches!(self, Self::Draft { .. })
    }

    /// Gives a draft its name. False if that is taken and may not be replaced.
    pub fn finish(self, may_replace: bool) -> io::Result<bool> {
        let Self::Draft { draft, target } = self else { return Ok(true) };
        match if may_replace { draft.replace(&target) } else { draft.claim(&target) } {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
            other => other.map(|()| true),
        }
    }
}

/// Whether the path names a plain file, or none yet. For any other, opening it says what is wrong.
fn is_replaceable(path: &Path) -> bool {
    let is_file_or_new = match fs::metadata(path) {
        Ok(file) => file.is_file(),
        Err(error) => error.kind() == io::ErrorKind::NotFound,
    };
    let names_directory = path.to_string_lossy().ends_with(std::path::is_separator);
    let is_held_open = path.starts_with("/dev/fd") || is_stream(path, Stream::Stderr);
    let is_null_device = cfg!(windows) && path.as_os_str().eq_ignore_ascii_case("nul");
    is_file_or_new && !names_directory && !is_held_open && !is_null_device
}

/// Whether the path leads to the file or pipe behind a standard stream.
pub fn is_stream(path: &Path, stream: Stream) -> bool {
    FileId::of(path).is_some_and(|id| FileId::of_stream(stream).is_some_and(|(open, _)| open == id))
}
