//! Finds out which files the standard streams are redirected to.

use std::fs::File;
use std::io;
use std::path::Path;

use super::platform;
use super::same_file::FileId;
use crate::cli::paths::is_dash;

#[derive(Clone, Copy)]
pub enum Stream {
    Stdin,
    Stdout,
    Stderr,
}

impl Stream {
    /// Duplicates the stream's descriptor. Returns `None` on Windows if the stream has no handle.
    pub fn duplicate(self) -> io::Result<Option<File>> {
        match self {
            Self::Stdin => platform::duplicate(io::stdin()),
            Self::Stdout => platform::duplicate(io::stdout()),
            Self::Stderr => platform::duplicate(io::stderr()),
        }
    }

    /// Returns the stream's path under `/dev`, or `None` on Windows.
    pub fn path(self) -> Option<&'static Path> {
        cfg!(unix).then_some(Path::new(match self {
            Self::Stdin => "/dev/stdin",
            Self::Stdout => "/dev/stdout",
            Self::Stderr => "/dev/stderr",
        }))
    }

    pub fn file_id(self) -> io::Result<Option<FileId>> {
        match self.duplicate()? {
            Some(file) => FileId::from_file(&file),
            None => Ok(None),
        }
    }

    /// Returns whether `path` names the file or pipe that this stream is connected to.
    fn is_connected_to(self, path: &Path) -> io::Result<bool> {
        // On macOS, `/dev/stdout` has another inode than the file behind it, so compare names too.
        if self.path() == Some(path) {
            return Ok(true);
        }
        let id = FileId::from_path(path)?;
        Ok(id.is_some() && id == self.file_id()?)
    }
}

/// Returns whether `path` is `-`, or names the file that standard output is connected to.
pub fn is_stdout(path: &Path) -> io::Result<bool> {
    Ok(is_dash(path) || Stream::Stdout.is_connected_to(path)?)
}

/// Returns whether the shell holds `path` open for us, as with `2>> log` or `/dev/fd/3`.
pub fn is_inherited_descriptor(path: &Path) -> io::Result<bool> {
    Ok(path.starts_with("/dev/fd") || Stream::Stderr.is_connected_to(path)?)
}
