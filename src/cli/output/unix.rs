//! The Unix side of the file operations that differ between platforms. `windows.rs` has the same
//! functions.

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

/// Returns the device and inode of `path`, or `None` if it does not exist.
pub fn device_and_inode(path: &Path) -> io::Result<Option<(u64, u64)>> {
    Ok(if_found(fs::metadata(path))?.map(|metadata| (metadata.dev(), metadata.ino())))
}

/// Returns the device and inode of an open file or pipe. Returns `None` for a character device,
/// because several streams can safely share a terminal or `/dev/null`.
pub fn device_and_inode_of_open(file: &File) -> io::Result<Option<(u64, u64)>> {
    let metadata = file.metadata()?;
    Ok((!metadata.file_type().is_char_device()).then(|| (metadata.dev(), metadata.ino())))
}

pub fn is_disk_file(file: &File) -> io::Result<bool> {
    Ok(file.metadata()?.is_file())
}

/// Never returns `None`, because Rust's runtime opens `/dev/null` for a closed standard stream.
pub fn duplicate(stream: impl AsFd) -> io::Result<Option<File>> {
    Ok(Some(stream.as_fd().try_clone_to_owned()?.into()))
}

/// Creates a file with mode 600.
pub fn create_private(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create_new(true).mode(0o600).open(path)
}

/// Returns options that neither follow a symlink nor block on a FIFO.
pub fn no_follow_options() -> OpenOptions {
    File::options().custom_flags((OFlag::O_NOFOLLOW | OFlag::O_NONBLOCK).bits()).clone()
}

pub fn has_hard_links(path: &Path) -> io::Result<bool> {
    Ok(fs::metadata(path)?.nlink() > 1)
}

pub fn check_writable(path: &Path) -> io::Result<()> {
    Ok(access(path, AccessFlags::W_OK)?)
}

/// Fails unless this user may [`touch`] the file, which takes ownership or write permission.
pub fn check_touchable(path: &Path) -> io::Result<()> {
    if fs::metadata(path)?.uid() == geteuid().as_raw() { Ok(()) } else { check_writable(path) }
}

/// Sets the mtime to now. Unlike an explicit time, `UTIME_NOW` does not need ownership of the file.
pub fn touch(path: &Path) -> io::Result<()> {
    let now = &TimeSpec::UTIME_NOW;
    Ok(utimensat(AT_FDCWD, path, now, now, UtimensatFlags::FollowSymlink)?)
}

/// Tries to copy the owner, group, mode and ACL of `source` to `temp`, and returns whether all of
/// them now match. Some filesystems reject these calls and others ignore them, so their results are
/// dropped and the file is checked afterwards.
pub fn try_copy_permissions(source: &Path, temp: &File) -> io::Result<bool> {
    // A dangling symlink has no permissions to keep.
    let Some(wanted) = if_found(fs::metadata(source))? else { return Ok(true) };
    let _ = fchown(temp, Some(wanted.uid()), Some(wanted.gid()));
    let actual = temp.metadata()?;
    // With a different owner or group, the same mode would grant access to different people.
    if actual.uid() != wanted.uid() || actual.gid() != wanted.gid() || !try_copy_acl(source, temp)?
    {
        return Ok(false);
    }
    let _ = temp.set_permissions(wanted.permissions());
    Ok(temp.metadata()?.mode() == wanted.mode())
}

#[cfg(target_os = "linux")]
fn try_copy_acl(source: &Path, temp: &File) -> io::Result<bool> {
    use xattr::FileExt;
    const ACL_XATTR: &str = "system.posix_acl_access";
    let none_if_unsupported = |error: io::Error| {
        // As gnulib's `acl_errno_valid` notes, some filesystems without ACLs return EINVAL or EBUSY.
        let is_quirk =
            matches!(error.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::ResourceBusy);
        if is_quirk || is_unsupported(&error) { Ok(None) } else { Err(error) }
    };
    let wanted = xattr::get_deref(source, ACL_XATTR).or_else(none_if_unsupported)?;
    let _ = match &wanted {
        Some(acl) => temp.set_xattr(ACL_XATTR, acl),
        // The temporary file may have inherited its directory's default ACL.
        None => temp.remove_xattr(ACL_XATTR),
    };
    Ok(temp.get_xattr(ACL_XATTR).or_else(none_if_unsupported)? == wanted)
}

/// Only Linux exposes ACLs as an extended attribute, so elsewhere they are not copied.
#[cfg(not(target_os = "linux"))]
#[expect(clippy::unnecessary_wraps, reason = "the Linux version can fail")]
fn try_copy_acl(_: &Path, _: &File) -> io::Result<bool> {
    Ok(true)
}

/// Predicts whether a new file could get the owner and group of `path`. A dry run must not create
/// files next to `path`, so this tries `fchown` on an unnamed file in the temporary directory.
pub fn can_replace_by_rename(path: &Path) -> bool {
    let (Ok(wanted), Ok(probe)) = (fs::metadata(path), tempfile::tempfile()) else { return true };
    fchown(&probe, Some(wanted.uid()), Some(wanted.gid())).is_ok()
}

/// Renames `temp` over `path`, even if that file is read-only.
pub fn replace_by_rename(temp: &Path, path: &Path) -> io::Result<()> {
    fs::rename(temp, path)
}

/// Closes a file and checks the result, which dropping it does not. A network filesystem may report
/// a failed write only here.
pub fn close(file: File) -> io::Result<()> {
    Ok(nix::unistd::close(file)?)
}

/// Returns whether an error means that the filesystem does not support the call. `ENOTSUP` and
/// `EOPNOTSUPP` differ on macOS, and NFS returns `ENOLCK` if it has no locks.
pub fn is_unsupported(error: &io::Error) -> bool {
    let errnos = [Errno::ENOSYS, Errno::ENOTSUP, Errno::EOPNOTSUPP, Errno::ENOLCK];
    error.kind() == io::ErrorKind::Unsupported
        || error.raw_os_error().is_some_and(|errno| errnos.contains(&Errno::from_raw(errno)))
}
