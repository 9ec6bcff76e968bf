//! The calls on files that differ between systems, for Linux and macOS.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{FileTypeExt, MetadataExt, OpenOptionsExt, fchown};
use std::path::Path;

use nix::errno::Errno;
use nix::fcntl::{AT_FDCWD, OFlag};
use nix::sys::stat::{UtimensatFlags, utimensat};
use nix::sys::time::TimeSpec;
use nix::unistd::{AccessFlags, access, geteuid};

use crate::cli::paths::if_found;

/// The device of a file, and its number there. `None` if there is no such file.
pub fn device_and_inode(path: &Path) -> io::Result<Option<(u64, u64)>> {
    Ok(if_found(fs::metadata(path))?.map(|file| (file.dev(), file.ino())))
}

/// The same for an open file or pipe. Terminals and `/dev/null` get none, since several streams
/// can share those without harm.
pub fn device_and_inode_of_open(file: &File) -> io::Result<Option<(u64, u64)>> {
    let file = file.metadata()?;
    Ok((!file.file_type().is_char_device()).then(|| (file.dev(), file.ino())))
}

pub fn is_disk_file(file: &File) -> io::Result<bool> {
    Ok(file.metadata()?.is_file())
}

/// Here a program always has its three streams.
pub fn duplicate(stream: impl AsFd) -> io::Result<Option<File>> {
    Ok(Some(stream.as_fd().try_clone_to_owned()?.into()))
}

/// Creates a file that only its owner can open.
pub fn create_private(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create_new(true).mode(0o600).open(path)
}

/// Options that open no link, and wait for no pipe.
pub fn no_follow_options() -> OpenOptions {
    File::options().custom_flags((OFlag::O_NOFOLLOW | OFlag::O_NONBLOCK).bits()).clone()
}

pub fn has_hard_links(path: &Path) -> io::Result<bool> {
    Ok(fs::metadata(path)?.nlink() > 1)
}

pub fn check_writable(path: &Path) -> io::Result<()> {
    Ok(access(path, AccessFlags::W_OK)?)
}

/// Fails unless this user may [`touch`] the file, as its owner and anyone who may write it can.
pub fn check_touchable(path: &Path) -> io::Result<()> {
    if fs::metadata(path)?.uid() == geteuid().as_raw() { Ok(()) } else { check_writable(path) }
}

/// Sets a file's time to now.
pub fn touch(path: &Path) -> io::Result<()> {
    let now = &TimeSpec::UTIME_NOW;
    Ok(utimensat(AT_FDCWD, path, now, now, UtimensatFlags::FollowSymlink)?)
}

/// Tries to give the draft the owner, group, mode and access list of the file at `path`, and says
/// whether it has them all. Some disks refuse the calls that set them and others ignore those
/// calls, so only a look at the result counts.
pub fn copy_permissions(path: &Path, draft: &File) -> io::Result<bool> {
    // A link to nothing has no rights to keep.
    let Some(old) = if_found(fs::metadata(path))? else { return Ok(true) };
    let _ = fchown(draft, Some(old.uid()), Some(old.gid()));
    let owned = draft.metadata()?;
    // With another owner or group, the mode would open the draft to other people.
    if (owned.uid(), owned.gid()) != (old.uid(), old.gid()) || !copy_acl(path, draft)? {
        return Ok(false);
    }
    let _ = draft.set_permissions(old.permissions());
    Ok(draft.metadata()?.mode() == old.mode())
}

/// Whether a new file could get the owner and group of the file at `path`, as [`replace_file_atomically`] needs. A dry
/// run must not write beside that file, so this tries an unnamed one in the temporary directory.
pub fn can_replace_by_rename(path: &Path) -> bool {
    let (Ok(old), Ok(probe)) = (fs::metadata(path), tempfile::tempfile()) else { return true };
    fchown(&probe, Some(old.uid()), Some(old.gid())).is_ok()
}

#[cfg(target_os = "linux")]
fn copy_acl(path: &Path, draft: &File) -> io::Result<bool> {
    use xattr::FileExt;
    const ACL_XATTR: &str = "system.posix_acl_access";
    // As gnulib's `acl_errno_valid` knows, some filesystems without ACLs give EINVAL or EBUSY.
    let none_if_unsupported = |error: io::Error| match error.kind() {
        io::ErrorKind::InvalidInput | io::ErrorKind::ResourceBusy => Ok(None),
        _ if is_unsupported(&error) => Ok(None),
        _ => Err(error),
    };
    let old = xattr::get_deref(path, ACL_XATTR).or_else(none_if_unsupported)?;
    let _ = match &old {
        Some(list) => draft.set_xattr(ACL_XATTR, list),
        // The draft may have taken a list from its folder.
        None => draft.remove_xattr(ACL_XATTR),
    };
    Ok(draft.get_xattr(ACL_XATTR).or_else(none_if_unsupported)? == old)
}

/// Only Linux keeps a file's access list in an attribute.
#[cfg(not(target_os = "linux"))]
fn copy_acl(_: &Path, _: &File) -> io::Result<bool> {
    Ok(true)
}

/// Puts the draft in the place of the file at `path`, even a read-only one.
pub fn replace_file_atomically(draft: &Path, path: &Path) -> io::Result<()> {
    fs::rename(draft, path)
}

/// Closes a file, and fails if a write to it did. A network disk may say only now that it is full.
pub fn close(file: File) -> io::Result<()> {
    Ok(nix::unistd::close(file)?)
}

/// Whether the disk has no such call. macOS has two numbers for that, and NFS has one for locks.
pub fn is_unsupported(error: &io::Error) -> bool {
    let numbers = [Errno::ENOSYS, Errno::ENOTSUP, Errno::EOPNOTSUPP, Errno::ENOLCK];
    error.kind() == io::ErrorKind::Unsupported
        || error.raw_os_error().is_some_and(|it| numbers.contains(&Errno::from_raw(it)))
}
