//! The Windows side of the file operations that differ between platforms. `unix.rs` has the same
//! functions.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsHandle;
use std::path::Path;
use std::time::SystemTime;

use winapi_util::file::{information, typ};
use winsafe::co::REPLACEFILE;

use crate::cli::paths::{if_found, is_file, is_windows_device, to_verbatim};

const ERROR_INVALID_FUNCTION: i32 = 1;
const ERROR_INVALID_HANDLE: i32 = 6;
const ERROR_SHARING_VIOLATION: i32 = 32;
const ERROR_NOT_SUPPORTED: i32 = 50;
const FILE_FLAG_BACKUP_SEMANTICS: u32 = 0x0200_0000;
const FILE_SHARE_DELETE: u32 = 4;
const FILE_WRITE_ATTRIBUTES: u32 = 0x100;

/// Returns the volume serial number and file index of `path`, or `None` if it is a device or does
/// not exist.
pub fn device_and_inode(path: &Path) -> io::Result<Option<(u64, u64)>> {
    if is_windows_device(path) {
        return Ok(None);
    }
    match if_found(open_for_metadata(path))? {
        Some(file) => device_and_inode_of_open(&file),
        None => Ok(None),
    }
}

/// Returns the volume serial number and file index of an open file, or `None` if it has none.
pub fn device_and_inode_of_open(file: &File) -> io::Result<Option<(u64, u64)>> {
    if !is_disk_file(file)? {
        return Ok(None);
    }
    match information(file) {
        Ok(info) => Ok(Some((info.volume_serial_number(), info.file_index()))),
        Err(error) if is_unsupported(&error) => Ok(None),
        Err(error) => Err(error),
    }
}

/// With no access rights and with backup semantics, even a locked file or a directory opens.
fn open_for_metadata(path: &Path) -> io::Result<File> {
    File::options().access_mode(0).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path)
}

pub fn is_disk_file(file: &File) -> io::Result<bool> {
    Ok(typ(file)?.is_disk())
}

/// Returns `None` if the stream has no valid handle.
pub fn duplicate(stream: impl AsHandle) -> io::Result<Option<File>> {
    let file = stream.as_handle().try_clone_to_owned().map(File::from);
    // A null handle can be duplicated, and fails only when it is queried. So does a stream that a
    // Unix shell has redirected under Wine.
    match file.and_then(|file| device_and_inode_of_open(&file).map(|_| file)) {
        Err(error) if error.raw_os_error() == Some(ERROR_INVALID_HANDLE) => Ok(None),
        result => result.map(Some),
    }
}

/// Creates a file that no other process can read or write while it is open.
pub fn create_private(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create_new(true).share_mode(FILE_SHARE_DELETE).open(path)
}

/// Returns the default options. `FILE_FLAG_OPEN_REPARSE_POINT` would also bypass OneDrive, so here
/// only the callers' checks guard against symlinks.
pub fn no_follow_options() -> OpenOptions {
    File::options()
}

pub fn has_hard_links(path: &Path) -> io::Result<bool> {
    Ok(information(open_for_metadata(path)?)?.number_of_links() > 1)
}

/// Always succeeds for a directory, because only creating a file shows whether that is allowed.
pub fn check_writable(path: &Path) -> io::Result<()> {
    if !is_file(path)? {
        return Ok(());
    }
    match File::options().write(true).open(path) {
        // A file that another program has open may be closed by the time that it is replaced.
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(()),
        result => result.map(drop),
    }
}

/// Fails unless this user may [`touch`] the file.
pub fn check_touchable(path: &Path) -> io::Result<()> {
    open_for_attributes(path).map(drop)
}

/// Sets the mtime to now, even if the file is read-only or another program has it open.
pub fn touch(path: &Path) -> io::Result<()> {
    open_for_attributes(path)?.set_modified(SystemTime::now())
}

fn open_for_attributes(path: &Path) -> io::Result<File> {
    File::options().access_mode(FILE_WRITE_ATTRIBUTES).open(path)
}

/// Does nothing, because `ReplaceFileW` in [`replace_by_rename`] keeps the ACL or fails.
#[expect(clippy::unnecessary_wraps, reason = "the Unix version can fail")]
pub fn try_copy_permissions(_: &Path, _: &File) -> io::Result<bool> {
    Ok(true)
}

/// Predicts whether [`replace_by_rename`] can replace `path`. It needs write access, but clears the
/// read-only attribute itself.
pub fn can_replace_by_rename(path: &Path) -> bool {
    let is_plain =
        |metadata: Metadata| !metadata.is_symlink() && !metadata.permissions().readonly();
    !fs::symlink_metadata(path).is_ok_and(is_plain) || check_writable(path).is_ok()
}

/// Renames `temp` over `path`, and keeps that file's ACL and attributes. Fails with
/// [`io::ErrorKind::Unsupported`] if the caller should copy the contents instead.
pub fn replace_by_rename(temp: &Path, path: &Path) -> io::Result<()> {
    let metadata = fs::symlink_metadata(path)?;
    if metadata.is_symlink() {
        return fs::rename(temp, path);
    }
    if !metadata.permissions().readonly() {
        return replace_file(temp, path);
    }
    // `ReplaceFileW` refuses a read-only file, so clear the attribute and restore it afterwards.
    let mut writable = metadata.permissions();
    #[expect(clippy::permissions_set_readonly_false, reason = "this module is only for Windows")]
    writable.set_readonly(false);
    fs::set_permissions(path, writable)?;
    let replaced = replace_file(temp, path);
    let restored = fs::set_permissions(path, metadata.permissions());
    replaced.and(restored)
}

fn replace_file(temp: &Path, path: &Path) -> io::Result<()> {
    let verbatim = to_verbatim(path);
    let (Some(replaced), Some(replacement)) = (verbatim.to_str(), temp.to_str()) else {
        return Err(io::ErrorKind::InvalidFilename.into());
    };
    let result = winsafe::ReplaceFile(replaced, replacement, None, REPLACEFILE::default());
    match result.map_err(|code| io::Error::from_raw_os_error(code.raw().cast_signed())) {
        // A filesystem without `ReplaceFileW` has no ACLs either.
        Err(error) if is_unsupported(&error) => fs::rename(temp, path),
        // `ReplaceFileW` needs `WRITE_DAC` on the new file, which many network shares deny.
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            Err(io::ErrorKind::Unsupported.into())
        }
        result => result,
    }
}

/// Closes a file, and fails if a write to it did. `CloseHandle` reports no such error, so the file is
/// flushed first.
#[expect(clippy::needless_pass_by_value, reason = "dropping the file closes it")]
pub fn close(file: File) -> io::Result<()> {
    if !is_disk_file(&file)? {
        return Ok(());
    }
    match file.sync_data() {
        Err(error) if is_unsupported(&error) => Ok(()),
        result => result,
    }
}

/// Returns whether an error means that the filesystem does not support the call.
pub fn is_unsupported(error: &io::Error) -> bool {
    matches!(error.raw_os_error(), Some(ERROR_INVALID_FUNCTION | ERROR_NOT_SUPPORTED))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_denied_replacement_asks_for_a_copy() {
        let [temp, existing] =
            [(); 2].map(|()| tempfile::NamedTempFile::new().unwrap().into_temp_path());
        let mut permissions = existing.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&existing, permissions).unwrap();
        assert_eq!(replace_file(&temp, &existing).unwrap_err().kind(), io::ErrorKind::Unsupported);
    }
}
