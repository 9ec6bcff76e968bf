//! A snapshot of the file at an output's path, which shows later whether it has changed.

use std::fs::{self, File, Metadata};
use std::path::Path;
use std::time::{Duration, SystemTime};
use std::{io, thread};

use super::in_place::lock;
use crate::cli::output::platform::{
    can_replace_by_rename, check_writable, has_hard_links, no_follow_options,
};
use crate::cli::output::protect::{ProtectedFiles, Protection};
use crate::cli::output::same_file::FileId;
use crate::cli::paths::if_found;

pub struct ExistingFile<'a> {
    pub path: &'a Path,
    is_symlink: bool,
    /// The metadata after following any symlink, or `None` if that symlink dangles.
    metadata: Option<Metadata>,
    id: Option<FileId>,
}

impl<'a> ExistingFile<'a> {
    /// Returns `None` if nothing is at `path`.
    pub fn stat(path: &'a Path) -> io::Result<Option<Self>> {
        let Some(entry) = if_found(fs::symlink_metadata(path))? else { return Ok(None) };
        let is_symlink = entry.is_symlink();
        let metadata = if is_symlink { if_found(fs::metadata(path))? } else { Some(entry) };
        Ok(Some(Self { path, is_symlink, metadata, id: FileId::from_path(path)? }))
    }

    /// Like [`Self::stat`], but first waits until no other run is copying into the file.
    pub fn stat_when_unlocked(path: &'a Path) -> io::Result<Option<Self>> {
        // The lock is only for waiting. If it fails, the comparison or the copy reports the cause.
        let file = no_follow_options().read(true).open(path);
        let _guard = file.and_then(|file| lock(file, File::try_lock_shared));
        Self::stat(path)
    }

    /// Opens the file for reading. Fails for a FIFO or a device, where that could block for ever.
    pub fn open(&self) -> io::Result<File> {
        if self.is_special() {
            Err(io::ErrorKind::InvalidInput.into())
        } else {
            File::open(self.path)
        }
    }

    fn is_special(&self) -> bool {
        self.metadata.as_ref().is_some_and(|metadata| !metadata.is_file())
    }

    /// Returns the strongest reason to keep this file, if there is any.
    pub fn protection(&self, protected: &ProtectedFiles<'_>) -> io::Result<Option<Protection>> {
        Ok(if let Some(protection) = protected.check_path(self.path)? {
            Some(protection)
        } else if self.is_special() {
            Some(Protection::NotRegularFile)
        } else if self.is_symlink {
            Some(Protection::Symlink)
        } else if self.is_read_only()? {
            Some(Protection::ReadOnly)
        } else {
            None
        })
    }

    fn is_read_only(&self) -> io::Result<bool> {
        use io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem};
        // Root passes `access(2)` on any file, so check the mode too.
        if self.metadata.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
            return Ok(true);
        }
        match check_writable(self.path) {
            Ok(()) => Ok(false),
            Err(error) if matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem) => Ok(true),
            Err(error) => Err(error),
        }
    }

    /// Returns whether the file has gone, or its size or mtime has changed, since this snapshot.
    pub fn has_changed(&self) -> io::Result<bool> {
        let Some(now) = Self::stat(self.path)? else { return Ok(true) };
        Ok(now.is_symlink != self.is_symlink
            || now.size() != self.size()
            || now.mtime() != self.mtime())
    }

    fn size(&self) -> Option<u64> {
        self.metadata.as_ref().map(Metadata::len)
    }

    fn mtime(&self) -> Option<SystemTime> {
        self.metadata.as_ref()?.modified().ok()
    }

    /// Sleeps until the mtime is a second old. An mtime in the future counts as now.
    pub fn wait_for_editor(&self) {
        let age = self.mtime().and_then(|mtime| mtime.elapsed().ok()).unwrap_or_default();
        thread::sleep(Duration::from_secs(1).saturating_sub(age));
    }

    /// Predicts, for a dry run, whether either a copy or a rename could replace the file.
    pub fn check_replaceable(&self) -> io::Result<()> {
        match self.check_copyable() {
            Err(_) if can_replace_by_rename(self.path) => Ok(()),
            result => result,
        }
    }

    /// Fails, with advice, if new contents cannot be copied into this file.
    fn check_copyable(&self) -> io::Result<()> {
        // Writing through a link would change another file too, such as a backup.
        if self.is_symlink || has_hard_links(self.path)? {
            return Err(io::Error::other(
                "it is a link, and a new file cannot be given its owner and permissions; \
                 rename or move it, and run again",
            ));
        }
        check_writable(self.path).map_err(|error| match error.kind() {
            io::ErrorKind::PermissionDenied => {
                io::Error::new(error.kind(), format!("{error}; delete it, and run again"))
            }
            _ => error,
        })
    }

    /// Opens the file for writing and locks it. Returns `None` if it has changed since this snapshot.
    pub fn lock_if_unchanged(&self) -> io::Result<Option<File>> {
        let locked = self
            .check_copyable()
            .and_then(|()| no_follow_options().write(true).open(self.path))
            .and_then(|file| lock(file, File::try_lock));
        // This comes after the lock, so that the second of two runs sees what the first has written.
        // It comes before the error, which a change may have caused.
        if self.has_changed()? {
            return Ok(None);
        }
        let file = locked?;
        Ok((FileId::from_file(&file)? == self.id).then_some(file))
    }
}
