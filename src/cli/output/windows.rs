//! The calls on files that differ between systems, for Windows.

use std::fs::File;
use std::io;
use std::os::windows::io::AsHandle;
use std::path::Path;

use winapi_util::file;

use super::same_file::FileId;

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

/// Windows has no modes. A new file there takes its access rights from its folder.
pub fn copy_access(_: &Path, _: &File) -> io::Result<()> {
    Ok(())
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
