//! A file that the user named for the whole run: the collection, the report or the index.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::platform::close;
use super::policy::{Outcome, OutputKind, Refusal};
use super::same_file::Stream;
use super::write::{PendingFile, TempDirUnusable, WriteContext};
use crate::cli::convert::GameHints;
use crate::cli::paths::{
    if_found, is_dash, is_dir, is_windows_device, output_name, parent_dir, resolve,
};

pub struct Sink {
    pub path: &'static Path,
    role: OutputKind,
    gate: &'static WriteContext,
    outlet: Backend,
}

enum Backend {
    Stdout,
    /// A device, a pipe or a file that the shell has open. We add to it, and never replace it.
    InPlace(File),
    /// A plain file. What is gathered goes to the gate at the end of the run, for the name `target`.
    PendingFile {
        new: PendingFile,
        target: PathBuf,
    },
    /// A dry run has nothing to compare, and must not write.
    Nowhere,
}

impl Backend {
    fn open(path: &Path, role: OutputKind, gate: &WriteContext) -> io::Result<Self> {
        Ok(if is_replaceable(path)? {
            let target = resolve(path)?;
            Self::PendingFile { new: gate.start(&target, role)?, target }
        } else if gate.is_dry(role) {
            Self::Nowhere
        } else if is_stdout(path)? {
            Self::Stdout
        } else if is_windows_device(path) {
            // Appending leaves out `FILE_WRITE_DATA`, which a named pipe needs.
            Self::InPlace(File::options().write(true).open(path)?)
        } else {
            Self::InPlace(File::options().append(true).open(path)?)
        })
    }
}

impl Sink {
    /// Prepares to write to a path, or to standard output for `-`. Every error of a sink has the
    /// name of the file in its message.
    pub fn open(
        path: &'static Path,
        role: OutputKind,
        gate: &'static WriteContext,
    ) -> io::Result<Self> {
        let outlet = Backend::open(path, role, gate).map_err(|error| cannot_write(path, &error))?;
        Ok(Self { path, role, gate, outlet })
    }

    pub fn is_stdout(&self) -> bool {
        matches!(self.outlet, Backend::Stdout)
    }

    /// Writes without buffering, so that a live pipe is never held up.
    pub fn write(&mut self, bytes: Vec<u8>, game_hints: &[GameHints]) -> io::Result<()> {
        let written = match &mut self.outlet {
            Backend::Stdout => io::stdout().write_all(&bytes).and_then(|()| io::stdout().flush()),
            Backend::InPlace(file) => file.write_all(&bytes),
            Backend::PendingFile { new, target } => {
                self.gate.add(new, (bytes, game_hints), target, self.role)
            }
            Backend::Nowhere => Ok(()),
        };
        written.map_err(|error| cannot_write(self.path, &error))
    }

    /// The directory of its file, or `None` if it writes straight to a stream or a device.
    pub fn directory(&self) -> Option<&Path> {
        match &self.outlet {
            Backend::PendingFile { target, .. } => Some(parent_dir(target)),
            _ => None,
        }
    }

    /// Closes the file, which shows whether all writes succeeded. A plain file goes to the gate only
    /// now, since the one in its place may have been edited during the run.
    pub fn finish(self) -> Outcome {
        let closed = match self.outlet {
            Backend::PendingFile { new, target } => return self.gate.pass(new, &target, self.role),
            Backend::Stdout => Stream::Stdout.as_file().and_then(|file| file.map_or(Ok(()), close)),
            Backend::InPlace(file) => close(file),
            Backend::Nowhere => Ok(()),
        };
        closed
            .map_or_else(|error| Outcome::Refused(Refusal::WriteFailed(error)), |()| Outcome::Write)
    }
}

/// Whether a path means standard output, or leads to the file behind it. `/dev/stdout` is known by
/// its name, since macOS gives it another id than that file has.
pub fn is_stdout(path: &Path) -> io::Result<bool> {
    Ok(is_dash(path) || Stream::Stdout.path() == Some(path) || Stream::Stdout.is_at(path)?)
}

pub fn cannot_write(path: &Path, error: &io::Error) -> io::Error {
    let is_comparison = error.get_ref().is_some_and(|it| it.is::<TempDirUnusable>());
    let verb = if is_comparison { "compare" } else { "write" };
    io::Error::new(error.kind(), format!("cannot {verb} {}: {error}", output_name(path)))
}

/// Whether a draft may take this name. It may if the path leads to a plain file or to nothing yet.
///
/// A file that the shell holds open, as after `2>> log`, is not replaced, since that would lose
/// what is in it. Any path that is not replaced is opened as it is, and the system says if that
/// fails.
pub fn is_replaceable(path: &Path) -> io::Result<bool> {
    if is_stdout(path)?
        || is_inherited_descriptor(path)?
        || is_windows_device(path)
        || ends_in_slash(path)
    {
        return Ok(false);
    }
    Ok(if_found(fs::metadata(path))?.is_none_or(|file| file.is_file()))
}

fn is_inherited_descriptor(path: &Path) -> io::Result<bool> {
    let is_descriptor = path.starts_with("/dev/fd") || Stream::Stderr.path() == Some(path);
    Ok(is_descriptor || Stream::Stderr.is_at(path)?)
}

pub fn names_a_directory(path: &Path) -> io::Result<bool> {
    Ok(!is_dash(path) && !is_windows_device(path) && (ends_in_slash(path) || is_dir(path)?))
}

fn ends_in_slash(path: &Path) -> bool {
    path.to_string_lossy().ends_with(std::path::is_separator)
}
