//! The calls on files that differ between systems, for Windows.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsHandle;
use std::path::Path;
use std::time::SystemTime;

use winapi_util::file;
use winsafe::co::REPLACEFILE;

use crate::cli::paths::{if_found, is_file, is_windows_device, to_verbatim};

/// The volume of a file, and its number there. `None` for a device, or if there is no such file.
pub fn device_and_inode(path: &Path) -> io::Result<Option<(u64, u64)>> {
    if is_windows_device(path) {
        return Ok(None);
    }
    // With no access and with this flag, even a locked file or a directory opens.
    const FILE_FLAG_BACKUP_SEMANTICS: u32 = 0x0200_0000;
    let open = File::options().access_mode(0).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path);
    if_found(open)?.map_or(Ok(None), |open| device_and_inode_of_open(&open))
}

pub fn device_and_inode_of_open(open: &File) -> io::Result<Option<(u64, u64)>> {
    if !is_disk_file(open)? {
        return Ok(None);
    }
    match file::information(open) {
        Err(error) if is_unsupported(&error) => Ok(None),
        about => about.map(|it| Some((it.volume_serial_number(), it.file_index()))),
    }
}

pub fn is_disk_file(open: &File) -> io::Result<bool> {
    Ok(file::typ(open)?.is_disk())
}

/// `None` if Windows knows of nothing behind this stream.
pub fn duplicate(stream: impl AsHandle) -> io::Result<Option<File>> {
    const ERROR_INVALID_HANDLE: i32 = 6;
    let copy = stream.as_handle().try_clone_to_owned().map(File::from);
    // A stream with no handle at all can be copied, and fails only when we ask about it. So does one
    // that a Unix shell has redirected under Wine.
    match copy.and_then(|file| device_and_inode_of_open(&file).map(|_| file)) {
        Err(error) if error.raw_os_error() == Some(ERROR_INVALID_HANDLE) => Ok(None),
        other => other.map(Some),
    }
}

/// Creates a file that nobody else can read or write while it is open.
pub fn create_private(path: &Path) -> io::Result<File> {
    const FILE_SHARE_DELETE: u32 = 4;
    File::options().read(true).write(true).create_new(true).share_mode(FILE_SHARE_DELETE).open(path)
}

/// The flag that opens no link would also bypass OneDrive, so here the caller's checks must do.
pub fn no_follow_options() -> OpenOptions {
    File::options()
}

pub fn has_hard_links(path: &Path) -> io::Result<bool> {
    Ok(file::information(File::options().access_mode(0).open(path)?)?.number_of_links() > 1)
}

/// Here only a write shows whether a folder allows it, so only a file can fail.
pub fn check_writable(path: &Path) -> io::Result<()> {
    const ERROR_SHARING_VIOLATION: i32 = 32;
    match is_file(path)?.then(|| File::options().write(true).open(path)) {
        // A file that another program has open may be free by the time that it is replaced.
        Some(Err(error)) if error.raw_os_error() != Some(ERROR_SHARING_VIOLATION) => Err(error),
        _ => Ok(()),
    }
}

/// Fails unless this user may [`touch`] the file.
pub fn check_touchable(path: &Path) -> io::Result<()> {
    open_for_attributes(path).map(drop)
}

/// Sets a file's time to now, even if it is read-only or another program has it open.
pub fn touch(path: &Path) -> io::Result<()> {
    open_for_attributes(path)?.set_modified(SystemTime::now())
}

fn open_for_attributes(path: &Path) -> io::Result<File> {
    const FILE_WRITE_ATTRIBUTES: u32 = 0x100;
    File::options().access_mode(FILE_WRITE_ATTRIBUTES).open(path)
}

/// Here [`replace_file_atomically`] carries the access list over, or refuses.
pub fn copy_permissions(_: &Path, _: &File) -> io::Result<bool> {
    Ok(true)
}

/// Whether [`replace_file_atomically`] can replace the file at `path`. It needs write access, but clears the read-only
/// attribute itself.
pub fn can_replace_by_rename(path: &Path) -> bool {
    let is_plain = |file: fs::Metadata| !file.is_symlink() && !file.permissions().readonly();
    !fs::symlink_metadata(path).is_ok_and(is_plain) || check_writable(path).is_ok()
}

/// Puts the draft in the place of the file at `path`, with that file's access list and attributes.
///
/// Windows refuses to replace a read-only file, so that attribute is cleared meanwhile. The file
/// that has the name afterwards gets it back.
pub fn replace_file_atomically(draft: &Path, path: &Path) -> io::Result<()> {
    let old = fs::symlink_metadata(path)?;
    if old.is_symlink() {
        return fs::rename(draft, path);
    } else if !old.permissions().readonly() {
        return replace_file(draft, path);
    }
    let mut writable = old.permissions();
    #[expect(clippy::permissions_set_readonly_false, reason = "this file is only for Windows")]
    writable.set_readonly(false);
    fs::set_permissions(path, writable)?;
    replace_file(draft, path).and(fs::set_permissions(path, old.permissions()))
}

fn replace_file(draft: &Path, path: &Path) -> io::Result<()> {
    let long_path = to_verbatim(path);
    let (old, new) =
        long_path.to_str().zip(draft.to_str()).ok_or(io::ErrorKind::InvalidFilename)?;
    let replaced = winsafe::ReplaceFile(old, new, None, REPLACEFILE::default());
    match replaced.map_err(|code| io::Error::from_raw_os_error(code.raw().cast_signed())) {
        // Such a disk has no access lists either.
        Err(error) if is_unsupported(&error) => fs::rename(draft, path),
        // It needs the right to change the draft's list, which many network shares deny.
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            Err(io::ErrorKind::Unsupported.into())
        }
        outcome => outcome,
    }
}

/// Closes a file, and fails if a write to it did. Windows reports nothing at the close, so the file
/// is flushed first, on any disk that can.
pub fn close(file: File) -> io::Result<()> {
    if !is_disk_file(&file)? {
        return Ok(());
    }
    file.sync_data().or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

/// Whether the disk has no such call.
pub fn is_unsupported(error: &io::Error) -> bool {
    const ERROR_INVALID_FUNCTION: i32 = 1;
    const ERROR_NOT_SUPPORTED: i32 = 50;
    matches!(error.raw_os_error(), Some(ERROR_INVALID_FUNCTION | ERROR_NOT_SUPPORTED))
}

#[test]
fn a_swap_that_is_denied_is_left_to_a_copy() {
    let [draft, old] = [(); 2].map(|()| tempfile::NamedTempFile::new().unwrap().into_temp_path());
    let mut denied = old.metadata().unwrap().permissions();
    denied.set_readonly(true);
    fs::set_permissions(&old, denied).unwrap();
    assert_eq!(replace_file(&draft, &old).unwrap_err().kind(), io::ErrorKind::Unsupported);
}
