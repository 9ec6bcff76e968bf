//! A file that is in the way, as it was before it was compared.

use std::fs::{self, File, Metadata};
use std::path::Path;
use std::time::{Duration, SystemTime};
use std::{io, thread};

use crate::cli::output::decide::{Hold, Pin};
use crate::cli::output::platform::{check_writable, has_other_names, without_links};
use crate::cli::output::protect::{ProtectedFiles, Protection};
use crate::cli::output::same_file::FileId;

pub struct Old<'a> {
    pub path: &'a Path,
    is_link: bool,
    /// `None` for a link to nothing.
    file: Option<Metadata>,
    id: Option<FileId>,
}

impl<'a> Old<'a> {
    pub fn at(path: &'a Path) -> io::Result<Option<Self>> {
        let (is_link, file) = match fs::symlink_metadata(path) {
            Ok(link) if link.is_symlink() => (true, fs::metadata(path).ok()),
            Ok(file) => (false, Some(file)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(error),
        };
        Ok(Some(Self { path, is_link, file, id: FileId::of(path) }))
    }

    /// Calls `read`, unless this is a pipe or a device, which could wait for ever.
    pub fn read<T>(&self, read: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        if self.is_regular() { read() } else { Err(io::ErrorKind::InvalidInput.into()) }
    }

    fn is_regular(&self) -> bool {
        self.file.as_ref().is_none_or(Metadata::is_file)
    }

    pub fn hold(&self, protected: &ProtectedFiles<'_>) -> Hold {
        let is_read_only = || {
            self.file.as_ref().is_some_and(|it| it.permissions().readonly())
                || check_writable(self.path).is_err()
        };
        match protected.protection_of(self.path) {
            Some(protection) => Err(protection),
            None if !self.is_regular() => Err(Protection::NotRegular),
            None if self.is_link => Ok(Some(Pin::Link)),
            None => Ok(is_read_only().then_some(Pin::ReadOnly)),
        }
    }

    pub fn is_unchanged(&self) -> bool {
        let now = Self::at(self.path).ok().flatten();
        now.is_some_and(|now| {
            (now.is_link, stamp(now.file.as_ref())) == (self.is_link, stamp(self.file.as_ref()))
        })
    }

    /// Waits until the file has been as it is for a second. A time in the future counts as now.
    pub fn wait_for_editor(&self) {
        let modified = self.file.as_ref().and_then(|it| it.modified().ok());
        let age = modified.and_then(|it| it.elapsed().ok()).unwrap_or_default();
        thread::sleep(Duration::from_secs(1).saturating_sub(age));
    }

    /// Opens the very file that was compared, to write into it. `None` if it has changed.
    pub fn open_to_write(&self) -> io::Result<Option<File>> {
        // Writing into a link would change another file too, such as a backup.
        let linked = || {
            io::Error::other(
                "it is a link, and a new file could not get its access rights; rename or move it, \
                 and run again",
            )
        };
        match without_links().write(true).open(self.path) {
            _ if !self.is_unchanged() => Ok(None),
            _ if self.is_link => Err(linked()),
            Ok(file) if FileId::of_open(&file) != self.id => Ok(None),
            Ok(file) if has_other_names(&file) => Err(linked()),
            opened => opened.map(Some),
        }
    }
}

fn stamp(file: Option<&Metadata>) -> Option<(u64, Option<SystemTime>)> {
    file.map(|it| (it.len(), it.modified().ok()))
}
