//! The calls on files that differ between systems, for Linux and macOS.

use std::fs::{self, File};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{FileTypeExt, MetadataExt, OpenOptionsExt};
use std::path::Path;

use nix::unistd::{AccessFlags, access};

pub use super::access::copy_access;

/// The device of a file, and its number there.
pub fn numbers_of(path: &Path) -> Option<(u64, u64)> {
    fs::metadata(path).ok().map(|file| (file.dev(), file.ino()))
}

/// The same for an open file or pipe. Terminals and `/dev/null` get none, since several streams
/// can share those without harm.
pub fn numbers_of_open(file: &File) -> Option<(u64, u64)> {
    let file = file.metadata().ok()?;
    (!file.file_type().is_char_device()).then(|| (file.dev(), file.ino()))
}

pub fn is_on_disk(file: &File) -> bool {
    file.metadata().is_ok_and(|about| about.is_file())
}

pub fn duplicate(stream: impl AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

/// Creates a file that only its owner can open.
pub fn create_private(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create_new(true).mode(0o600).open(path)
}

pub fn check_writable(directory: &Path) -> io::Result<()> {
    Ok(access(directory, AccessFlags::W_OK)?)
}

/// Puts the draft in the place of the file at `path`, even a read-only one.
pub fn swap(draft: &Path, path: &Path) -> io::Result<()> {
    fs::rename(draft, path)
}

/// Closes a file, and fails if a write to it did. A network disk may say only now that it is full.
pub fn close(file: File) -> io::Result<()> {
    Ok(nix::unistd::close(file)?)
}
