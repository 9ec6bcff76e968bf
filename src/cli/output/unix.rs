//! The calls on files that differ between systems, for Linux and macOS.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{FileTypeExt, MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::Path;

use tempfile::NamedTempFile;
use xattr::FileExt;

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

/// Creates a file that only its owner can open.
pub fn create_private(path: &Path, _replaced: &Path) -> io::Result<File> {
    File::options().write(true).create_new(true).mode(0o600).open(path)
}

/// Gives the draft the owner, group, mode and access list of the file at `path`, if there is one.
/// Rights that cannot be given to the same people are given to nobody.
pub fn copy_access(path: &Path, draft: &NamedTempFile) -> io::Result<()> {
    const ACCESS_LIST: &str = "system.posix_acl_access";
    let (Ok(old), file) = (fs::metadata(path), draft.as_file()) else { return Ok(()) };
    // Only root may give a file away, but anyone may choose among their own groups.
    let _ = fchown(file, Some(old.uid()), None);
    let _ = fchown(file, None, Some(old.gid()));
    // The draft may have taken a list from its folder.
    let _ = file.remove_xattr(ACCESS_LIST);
    let has_group = file.metadata()?.gid() == old.gid();
    let (owner, group, others) = (old.mode() & 0o700, old.mode() & 0o070, old.mode() & 0o007);
    let mode = match xattr::get_deref(path, ACCESS_LIST).ok().flatten() {
        None if has_group => owner + group + others,
        Some(list) if has_group && file.set_xattr(ACCESS_LIST, &list).is_ok() => return Ok(()),
        // The members of the old group now count as others, and so does anyone in the list.
        None => owner + (others & group >> 3),
        Some(_) => owner,
    };
    // Some disks cannot set a mode. The draft then stays as private as it started.
    let _ = file.set_permissions(Permissions::from_mode(mode));
    Ok(())
}

/// Here a rename can replace even a read-only file.
pub fn while_replaceable(_: &Path, rename: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    rename()
}

/// Closes a file, and fails if a write to it did. A network disk may say only now that it is full.
pub fn close(file: File) -> io::Result<()> {
    Ok(nix::unistd::close(file)?)
}
