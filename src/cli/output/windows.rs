//! The calls on files that differ between systems, for Windows.

use std::fs::{self, File};
use std::io;
use std::os::windows::io::AsHandle;
use std::path::Path;

use tempfile::NamedTempFile;
use winapi_util::file;
use windows_permissions::constants::SeObjectType::SE_FILE_OBJECT;
use windows_permissions::constants::SecurityInformation;
use windows_permissions::wrappers::{GetNamedSecurityInfo, SetNamedSecurityInfo};

use super::same_file::FileId;
use crate::cli::paths::without_length_limit;

impl FileId {
    pub fn of(path: &Path) -> Option<Self> {
        // A named pipe has such a path. Opening it only to get its id would use up its connection.
        let is_device = path.as_os_str().as_encoded_bytes().starts_with(br"\\.\");
        Self::of_open(&(!is_device).then(|| File::open(path))?.ok()?)
    }

    pub fn of_open(open: &File) -> Option<Self> {
        let about = is_on_disk(open).then(|| file::information(open))?.ok()?;
        Self::new(about.volume_serial_number(), about.file_index())
    }
}

pub fn is_on_disk(open: &File) -> bool {
    file::typ(open).is_ok_and(|it| it.is_disk())
}

pub fn duplicate(stream: impl AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

/// Creates a file that only those can open who can open `replaced`.
pub fn create_private(path: &Path, replaced: &Path) -> io::Result<File> {
    let file = File::create_new(path)?;
    copy_access_list(replaced, path).map(|()| file).inspect_err(|_| _ = fs::remove_file(path))
}

/// Gives the draft the access list of the file at `path`, if there is one.
pub fn copy_access(path: &Path, draft: &NamedTempFile) -> io::Result<()> {
    copy_access_list(path, draft.path())
}

/// A new file takes its list from its folder, which is most often the right one already. A disk
/// such as a memory card has no lists.
fn copy_access_list(from: &Path, to: &Path) -> io::Result<()> {
    let [from, to] = [from, to].map(|path| without_length_limit(path).into_owned());
    let read = |path| GetNamedSecurityInfo(path, SE_FILE_OBJECT, SecurityInformation::Dacl);
    let (Ok(old), Ok(new)) = (read(&from), read(&to)) else { return Ok(()) };
    if old.as_sddl().ok() == new.as_sddl().ok() {
        return Ok(());
    }
    let only_this_list = SecurityInformation::Dacl | SecurityInformation::ProtectedDacl;
    SetNamedSecurityInfo(&to, SE_FILE_OBJECT, only_this_list, None, None, old.dacl(), None)
}

/// Windows refuses to replace a read-only file, so that attribute is cleared for the rename. The
/// file that has the name afterwards gets it back.
pub fn while_replaceable(path: &Path, rename: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    let permissions = fs::symlink_metadata(path).map(|it| it.permissions());
    let Some(read_only) = permissions.ok().filter(|it| it.readonly()) else { return rename() };
    let mut writable = read_only.clone();
    #[expect(clippy::permissions_set_readonly_false, reason = "this file is only for Windows")]
    writable.set_readonly(false);
    fs::set_permissions(path, writable)?;
    rename().and(fs::set_permissions(path, read_only))
}

/// Closes a file, and fails if a write to it did. Windows reports nothing at the close, so the file
/// is flushed first.
pub fn close(file: File) -> io::Result<()> {
    const ERROR_INVALID_FUNCTION: i32 = 1;
    const ERROR_NOT_SUPPORTED: i32 = 50;
    file.sync_data().or_else(|error| match error.raw_os_error() {
        // Such a disk has nothing to flush.
        Some(ERROR_INVALID_FUNCTION | ERROR_NOT_SUPPORTED) => Ok(()),
        _ => Err(error),
    })
}
