//! The calls on files that differ between systems, for Linux and macOS.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{FileTypeExt, MetadataExt, OpenOptionsExt, fchown};
use std::path::Path;

use nix::fcntl::{AT_FDCWD, OFlag};
use nix::sys::stat::{UtimensatFlags, utimensat};
use nix::sys::time::TimeSpec;
use nix::unistd::{AccessFlags, access, geteuid};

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

/// Options that open no link, and wait for no pipe.
pub fn without_links() -> OpenOptions {
    File::options().custom_flags((OFlag::O_NOFOLLOW | OFlag::O_NONBLOCK).bits()).clone()
}

pub fn has_other_names(file: &File) -> bool {
    file.metadata().is_ok_and(|it| it.nlink() > 1)
}

pub fn check_writable(path: &Path) -> io::Result<()> {
    Ok(access(path, AccessFlags::W_OK)?)
}

/// Sets a file's time to now, which its owner and anyone who may write it can do.
pub fn touch(path: &Path, is_dry_run: bool) -> io::Result<()> {
    let now = &TimeSpec::UTIME_NOW;
    match is_dry_run {
        true if fs::metadata(path)?.uid() == geteuid().as_raw() => Ok(()),
        true => check_writable(path),
        false => Ok(utimensat(AT_FDCWD, path, now, now, UtimensatFlags::FollowSymlink)?),
    }
}

/// Tries to give the draft the owner, group, mode and access list of the file at `path`, and says
/// whether it has them all. Some disks refuse these calls and others ignore them, so only the
/// result counts.
pub fn copy_access(path: &Path, draft: &File) -> bool {
    // A link to nothing has no rights to keep.
    let Ok(old) = fs::metadata(path) else { return true };
    let has_same =
        |part: fn(&Metadata) -> u32| draft.metadata().is_ok_and(|it| part(&it) == part(&old));
    let _ = fchown(draft, Some(old.uid()), Some(old.gid()));
    // With another owner or group, the mode would open the draft to other people.
    if !(has_same(Metadata::uid) && has_same(Metadata::gid) && copy_list(path, draft)) {
        return false;
    }
    let _ = draft.set_permissions(old.permissions());
    has_same(Metadata::mode)
}

#[cfg(target_os = "linux")]
fn copy_list(path: &Path, draft: &File) -> bool {
    use xattr::FileExt;
    const LIST: &str = "system.posix_acl_access";
    let old = xattr::get_deref(path, LIST).ok().flatten();
    let _ = match &old {
        Some(list) => draft.set_xattr(LIST, list),
        // The draft may have taken a list from its folder.
        None => draft.remove_xattr(LIST),
    };
    draft.get_xattr(LIST).ok().flatten() == old
}

/// Only Linux keeps a file's access list in an attribute.
#[cfg(not(target_os = "linux"))]
fn copy_list(_: &Path, _: &File) -> bool {
    true
}

/// Puts the draft in the place of the file at `path`, even a read-only one.
pub fn swap(draft: &Path, path: &Path) -> io::Result<()> {
    fs::rename(draft, path)
}

/// Closes a file, and fails if a write to it did. A network disk may say only now that it is full.
pub fn close(file: File) -> io::Result<()> {
    Ok(nix::unistd::close(file)?)
}
