//! The temporary file that an output is written to before it is renamed into place.

use std::env;
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;

use tempfile::{NamedTempFile, TempPath};

use super::mtime;
use crate::cli::output::platform::{close, create_private};
use crate::cli::paths::{if_found, parent_dir, printable, to_verbatim};

/// A file named `.ngf2sgf-*.tmp`, which is removed when it is dropped.
pub struct TempFile {
    file: NamedTempFile,
    access: Access,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    /// The permissions of any new file in its directory.
    Default,
    OwnerOnly,
}

/// A dry run could not buffer a large output in the system's temporary directory.
#[derive(Debug, thiserror::Error)]
#[error("the temporary directory {} cannot be used: {}", printable(&env::temp_dir()), .0)]
pub struct TempDirUnusable(pub(super) io::Error);

impl TempFile {
    /// Creates a temporary file next to `path`, with the permissions of a new file.
    pub fn for_creating(path: &Path) -> io::Result<Self> {
        Self::create_in(parent_dir(path), Access::Default)
    }

    /// Creates a temporary file next to `path`. If `path` exists, the file is private until it gets
    /// that file's permissions, which may be stricter than the default.
    pub fn for_replacing(path: &Path) -> io::Result<Self> {
        let exists = if_found(fs::metadata(path))?.is_some();
        Self::create_in(parent_dir(path), if exists { Access::OwnerOnly } else { Access::Default })
    }

    /// Creates a private file in the system's temporary directory, for a dry run to compare.
    pub fn in_temp_dir() -> io::Result<Self> {
        Self::create_in(&env::temp_dir(), Access::OwnerOnly)
    }

    fn create_in(directory: &Path, access: Access) -> io::Result<Self> {
        // Given a relative path, the tempfile crate would call `getcwd` for every file.
        static CURRENT_DIR: LazyLock<PathBuf> =
            LazyLock::new(|| env::current_dir().unwrap_or_default());
        let directory = CURRENT_DIR.join(to_verbatim(directory));
        // `tempfile_in` would use mode 600 whatever the umask, and put the random name in its errors.
        let create = |path: &Path| match access {
            Access::Default => File::create_new(path),
            Access::OwnerOnly => create_private(path),
        };
        let file = tempfile::Builder::new()
            .prefix(".ngf2sgf-")
            .suffix(".tmp")
            .make_in(directory, create)?;
        Ok(Self { file, access })
    }

    /// Returns a file with the same contents and the permissions of a new file at `path`. A private
    /// one needs this if the file that it was to replace has gone, as when logs are rotated.
    pub fn with_default_permissions(self, path: &Path) -> io::Result<Self> {
        if self.access == Access::Default {
            return Ok(self);
        }
        self.check_delayed_errors()?;
        let mut copy = Self::for_creating(path)?;
        io::copy(&mut self.rewound()?, copy.file.as_file_mut())?;
        Ok(copy)
    }

    pub fn as_file(&self) -> &File {
        self.file.as_file()
    }

    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.as_file_mut().write_all(bytes)
    }

    /// Reports any delayed write error, by closing a duplicate of the descriptor.
    pub fn check_delayed_errors(&self) -> io::Result<()> {
        close(self.as_file().try_clone()?)
    }

    /// Rewinds the file for reading. Nothing more may be written afterwards.
    pub fn rewound(&self) -> io::Result<&File> {
        let mut file = self.as_file();
        file.rewind()?;
        Ok(file)
    }

    /// Sets the mtime, if one is given, and closes the file. Fails if any write to it did.
    pub fn close(self, mtime: Option<SystemTime>) -> io::Result<TempPath> {
        let (file, path) = self.file.into_parts();
        if let Some(time) = mtime {
            mtime::set(&file, time)?;
        }
        close(file)?;
        Ok(path)
    }
}
