//! The calls on files that differ between systems, for Linux and macOS.

use std::fs::{self, File};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{FileTypeExt, MetadataExt, fchown};
use std::path::Path;

use super::same_file::FileId;

impl FileId {
    pub fn of(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().and_then(|file| Self::new(file.dev(), file.ino()))
    }

    /// The id of an open file or pipe. Terminals and `/dev/null` get none, since several streams
    /// can share those without harm.
    pub fn of_open(file: &File) -> Option<Self> {
        let file = file.metadata().ok()?;
        (!file.file_type().is_char_device()).then(|| Self::new(file.dev(), file.ino()))?
    }
}

pub fn is_on_disk(file: &File) -> bool {
    file.metadata().is_ok_and(|about| about.is_file())
}

pub fn duplicate(stream: impl AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

/// Gives `file` the mode of the file at `path`, if there is one, and its owner and group where the
/// system allows.
pub fn copy_access(path: &Path, file: &File) -> io::Result<()> {
    let Ok(old) = fs::metadata(path) else { return Ok(()) };
    // Only root may give a file away, but anyone may choose among their own groups.
    let _ = fchown(file, Some(old.uid()), None);
    let _ = fchown(file, None, Some(old.gid()));
    // A disk such as a memory card has one mode for all files, and may refuse to set it.
    if file.metadata()?.permissions() != old.permissions() {
        file.set_permissions(old.permissions())?;
    }
    Ok(())
}

/// Closes a file, and fails if a write to it did. A network disk may say only now that it is full.
pub fn close(file: File) -> io::Result<()> {
    Ok(nix::unistd::close(file)?)
}
