//! A file that is in the way, as it was before it was compared.

use std::fs::{self, File, Metadata};
use std::path::Path;
use std::time::{Duration, SystemTime};
use std::{io, thread};

use super::in_place::lock;
use crate::cli::output::platform::{check_writable, has_hard_links, no_follow_options};
use crate::cli::output::policy::{Hold, Pin};
use crate::cli::output::protect::{ProtectedFiles, Protection};
use crate::cli::output::same_file::FileId;
use crate::cli::paths::if_found;

pub struct ExistingFile<'a> {
    pub path: &'a Path,
    is_symlink: bool,
    /// `None` for a link to nothing.
    file: Option<Metadata>,
    id: Option<FileId>,
}

impl<'a> ExistingFile<'a> {
    pub fn at(path: &'a Path) -> io::Result<Option<Self>> {
        let Some(named) = if_found(fs::symlink_metadata(path))? else { return Ok(None) };
        let is_symlink = named.is_symlink();
        let file = if is_symlink { if_found(fs::metadata(path))? } else { Some(named) };
        Ok(Some(Self { path, is_symlink, file, id: FileId::of(path)? }))
    }

    /// The same, but not while another run is copying its text into the file.
    pub fn stat_when_unlocked(path: &'a Path) -> io::Result<Option<Self>> {
        // This only waits. If it cannot, the comparison or the copy reports what is wrong.
        let _locked = no_follow_options()
            .read(true)
            .open(path)
            .and_then(|file| lock(file, File::try_lock_shared));
        Self::at(path)
    }

    /// Calls `read`, unless this is a pipe or a device, which could wait for ever.
    pub fn read<T>(&self, read: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        if self.is_regular() { read() } else { Err(io::ErrorKind::InvalidInput.into()) }
    }

    fn is_regular(&self) -> bool {
        self.file.as_ref().is_none_or(Metadata::is_file)
    }

    pub fn hold(&self, protected: &ProtectedFiles<'_>) -> io::Result<Hold> {
        Ok(match protected.protection_of(self.path)? {
            Some(protection) => Hold::Protected(protection),
            None if !self.is_regular() => Hold::Protected(Protection::NotRegular),
            None if self.is_symlink => Hold::Pinned(Pin::Link),
            None if self.is_read_only()? => Hold::Pinned(Pin::ReadOnly),
            None => Hold::Free,
        })
    }

    fn is_read_only(&self) -> io::Result<bool> {
        use io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem};
        if self.file.as_ref().is_some_and(|it| it.permissions().readonly()) {
            return Ok(true);
        }
        match check_writable(self.path) {
            Err(error) if matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem) => Ok(true),
            other => other.map(|()| false),
        }
    }

    pub fn is_unchanged(&self) -> io::Result<bool> {
        Ok(Self::at(self.path)?.is_some_and(|now| {
            (now.is_symlink, stamp(now.file.as_ref()))
                == (self.is_symlink, stamp(self.file.as_ref()))
        }))
    }

    /// Waits until the file has been as it is for a second. A time in the future counts as now.
    pub fn wait_for_editor(&self) {
        let modified = self.file.as_ref().and_then(|it| it.modified().ok());
        let age = modified.and_then(|it| it.elapsed().ok()).unwrap_or_default();
        thread::sleep(Duration::from_secs(1).saturating_sub(age));
    }

    /// Fails, and says what to do, if a new text cannot be copied into this file.
    pub fn check_copyable(&self) -> io::Result<()> {
        // Writing into a link would change another file too, such as a backup.
        if self.is_symlink || has_hard_links(self.path)? {
            return Err(io::Error::other(
                "it is a link, and a new file could not get its access rights; rename or move it, \
                 and run again",
            ));
        }
        check_writable(self.path).map_err(|error| match error.kind() {
            io::ErrorKind::PermissionDenied => {
                io::Error::new(error.kind(), format!("{error}; delete it, and run again"))
            }
            _ => error,
        })
    }

    /// Opens and locks the very file that was compared, to write into it. `None` if it has changed.
    pub fn open_to_write(&self) -> io::Result<Option<File>> {
        let opened =
            self.check_copyable().and_then(|()| no_follow_options().write(true).open(self.path));
        // Of two runs, the one that gets the lock second must see what the first has written.
        let locked = opened.and_then(|file| lock(file, File::try_lock));
        match locked {
            _ if !self.is_unchanged()? => Ok(None),
            Ok(file) if FileId::of_open(&file)? != self.id => Ok(None),
            locked => locked.map(Some),
        }
    }
}

fn stamp(file: Option<&Metadata>) -> Option<(u64, Option<SystemTime>)> {
    file.map(|it| (it.len(), it.modified().ok()))
}
