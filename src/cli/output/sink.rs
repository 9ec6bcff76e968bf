//! An output that belongs to the whole run: the collection, the report or the index. Unlike a
//! per-input output, it may be a stream or a device.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path};

use super::messages::cannot_write;
use super::platform::close;
use super::policy::{Outcome, OutputKind};
use super::stdio::{Stream, is_inherited_descriptor, is_stdout};
use super::write::{PendingFile, WriteContext};
use crate::cli::compare::GameHints;
use crate::cli::paths::{if_found, is_windows_device, parent_dir, resolve};

pub struct Sink {
    /// The path as the user gave it.
    pub path: &'static Path,
    backend: Backend,
}

enum Backend {
    Stdout,
    /// A device, a pipe, or a file that the shell holds open. It is appended to and never replaced.
    Direct(File),
    /// A regular file, which is created or replaced at the end of the run.
    Pending(PendingFile),
    /// A dry run discards what it would write to a stream.
    Null,
}

impl Backend {
    fn open(path: &Path, kind: OutputKind, context: &'static WriteContext) -> io::Result<Self> {
        Ok(if uses_temp_file(path)? {
            Self::Pending(PendingFile::new_checked(resolve(path)?, kind, context)?)
        } else if context.is_dry_run(kind) {
            Self::Null
        } else if is_stdout(path)? {
            Self::Stdout
        } else if is_windows_device(path) {
            // Appending leaves out `FILE_WRITE_DATA`, which a named pipe needs.
            Self::Direct(File::options().write(true).open(path)?)
        } else {
            Self::Direct(File::options().append(true).open(path)?)
        })
    }
}

impl Sink {
    /// Opens `path`, or standard output for `-`. The errors of a sink include its path.
    pub fn open(
        path: &'static Path,
        kind: OutputKind,
        context: &'static WriteContext,
    ) -> io::Result<Self> {
        let backend =
            Backend::open(path, kind, context).map_err(|error| cannot_write(path, &error))?;
        Ok(Self { path, backend })
    }

    pub fn is_stdout(&self) -> bool {
        matches!(self.backend, Backend::Stdout)
    }

    pub fn is_regular_file(&self) -> bool {
        self.directory().is_some()
    }

    /// Returns the directory of the file, or `None` for a stream or a device.
    pub fn directory(&self) -> Option<&Path> {
        match &self.backend {
            Backend::Pending(file) => Some(parent_dir(file.path())),
            Backend::Stdout | Backend::Direct(_) | Backend::Null => None,
        }
    }

    /// Writes without buffering, so that the reader of a pipe gets each game at once.
    pub fn write(&mut self, bytes: Vec<u8>, game_hints: &[GameHints]) -> io::Result<()> {
        let result = match &mut self.backend {
            Backend::Stdout => io::stdout().write_all(&bytes).and_then(|()| io::stdout().flush()),
            Backend::Direct(file) => file.write_all(&bytes),
            Backend::Pending(file) => file.append(bytes, game_hints),
            Backend::Null => Ok(()),
        };
        result.map_err(|error| cannot_write(self.path, &error))
    }

    /// Commits a regular file, or closes a stream to learn whether every write succeeded.
    pub fn finish(self) -> Outcome {
        let result = match self.backend {
            Backend::Pending(file) => return file.commit(),
            Backend::Stdout => {
                Stream::Stdout.duplicate().and_then(|file| file.map_or(Ok(()), close))
            }
            Backend::Direct(file) => close(file),
            Backend::Null => Ok(()),
        };
        result.map_or_else(Outcome::write_failed, |()| Outcome::Written)
    }
}

/// Returns whether `path` is written by renaming a temporary file, which holds if it is a regular
/// file or does not exist.
///
/// A file that the shell holds open, as with `2>> log`, is not replaced, because that would lose its
/// contents. Any path that is not replaced is simply opened, and the system reports what is wrong.
pub fn uses_temp_file(path: &Path) -> io::Result<bool> {
    if is_stdout(path)?
        || is_inherited_descriptor(path)?
        || is_windows_device(path)
        || ends_in_slash(path)
    {
        return Ok(false);
    }
    Ok(if_found(fs::metadata(path))?.is_none_or(|metadata| metadata.is_file()))
}

pub fn ends_in_slash(path: &Path) -> bool {
    path.to_string_lossy().ends_with(path::is_separator)
}
