//! A file that gets its name only when every write to it is known to have succeeded.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::thread;
use std::time::{Duration, SystemTime};

use tempfile::{NamedTempFile, PathPersistError, TempPath};

use super::platform::{close, copy_access, create_private, while_replaceable};
use crate::cli::paths::{file_name, parent_of, without_length_limit};

/// A temporary file, named `.ngf2sgf-*.tmp`. Dropping it removes it, so only a kill leaves one
/// behind.
pub struct Draft(NamedTempFile);

/// A draft that is whole and closed.
pub struct ClosedDraft(TempPath);

impl Draft {
    /// Starts a draft for a new file, in the directory of `path`.
    pub fn beside(path: &Path) -> io::Result<Self> {
        Self::with_suffix(parent_of(path), ".tmp")
    }

    /// The same, but if there is a file at `path`, only its owner can open the draft at first.
    pub fn in_place_of(path: &Path) -> io::Result<Self> {
        if !path.exists() {
            return Self::beside(path);
        }
        Self::start(parent_of(path), ".tmp", |draft| create_private(draft, path))
    }

    pub fn with_suffix(directory: &Path, suffix: &str) -> io::Result<Self> {
        // Left to itself, tempfile would give the file mode 600 whatever the umask is, and would
        // put the random name into its errors.
        Self::start(directory, suffix, |draft| File::create_new(draft))
    }

    fn start(
        directory: &Path,
        suffix: &str,
        create: impl Fn(&Path) -> io::Result<File>,
    ) -> io::Result<Self> {
        let directory = without_length_limit(directory);
        tempfile::Builder::new()
            .prefix(".ngf2sgf-")
            .suffix(suffix)
            .make_in(directory, create)
            .map(Self)
    }

    /// Gives the draft the access rights that the file at `path` has now, if there is one.
    pub fn like(self, path: &Path) -> io::Result<Self> {
        copy_access(path, &self.0).map(|()| self)
    }

    /// A second handle, to read what has been written.
    pub fn reopen(&self) -> io::Result<File> {
        File::open(self.0.path())
    }

    pub fn name(&self) -> &OsStr {
        file_name(self.0.path())
    }

    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.as_file_mut().write_all(bytes)
    }

    pub fn append(mut self, bytes: &[u8]) -> io::Result<Self> {
        self.write_all(bytes).map(|()| self)
    }

    /// Closes the draft, after giving it the modification time `modified` if there is one.
    pub fn close(self, modified: Option<SystemTime>) -> io::Result<ClosedDraft> {
        let (file, path) = self.0.into_parts();
        modified.map_or(Ok(()), |time| file.set_modified(time))?;
        close(file).map(|()| ClosedDraft(path))
    }
}

impl ClosedDraft {
    pub fn read_back(&self) -> io::Result<Vec<u8>> {
        fs::read(&self.0)
    }

    /// Renames the draft to `path`, and replaces any file that is there.
    pub fn replace(self, path: &Path) -> io::Result<()> {
        let rename = || self.rename(|draft| draft.persist(without_length_limit(path)));
        while_replaceable(path, || rename().map_err(|failure| failure.error))
    }

    /// Renames the draft to `path`, and gives `None`. If something is there already, it is left
    /// alone, and the draft is given back.
    pub fn claim(self, path: &Path) -> io::Result<Option<Self>> {
        match self.rename(|draft| draft.persist_noclobber(without_length_limit(path))) {
            Ok(()) => Ok(None),
            Err(failure) if fs::symlink_metadata(path).is_ok() => Ok(Some(Self(failure.path))),
            // Nothing is there, but some removable and network disks have no way to rename that
            // refuses to replace. The plain way must do for them.
            Err(failure) => Self(failure.path).replace(path).map(|()| None),
        }
    }

    /// Calls `attempt` to rename the draft. On Windows, a virus scanner briefly locks a file that
    /// was just closed, so there it tries again for a second.
    fn rename(
        self,
        attempt: impl Fn(TempPath) -> Result<(), PathPersistError>,
    ) -> Result<(), PathPersistError> {
        const ERROR_ACCESS_DENIED: i32 = 5;
        const ERROR_SHARING_VIOLATION: i32 = 32;
        let is_locked = |error: &io::Error| {
            cfg!(windows)
                && matches!(
                    error.raw_os_error(),
                    Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION)
                )
        };
        let mut draft = self.0;
        // The pauses double, and add up to a second.
        for pause in (0..10).map(|power| Duration::from_millis(1 << power)) {
            match attempt(draft) {
                Err(failure) if is_locked(&failure.error) => draft = failure.path,
                outcome => return outcome,
            }
            thread::sleep(pause);
        }
        attempt(draft)
    }
}
