//! Sets modification times. Some network shares refuse that, which must not fail the write.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use crate::cli::output::platform::{check_touchable, is_unsupported, touch};

/// Lets a run mention a refusal once, and not for every file.
static WAS_DENIED: AtomicBool = AtomicBool::new(false);

/// Sets a file's mtime for `--keep-times`. A refusal is not an error, but see [`was_denied`].
pub(super) fn set(file: &File, time: SystemTime) -> io::Result<()> {
    match file.set_modified(time) {
        Err(error) if is_denied_or_unsupported(&error) => {
            WAS_DENIED.store(true, Ordering::Relaxed);
            Ok(())
        }
        result => result,
    }
}

/// Returns whether `--keep-times` could not be honoured for some file.
pub fn was_denied() -> bool {
    WAS_DENIED.load(Ordering::Relaxed)
}

/// Sets the mtime of an unchanged output to now. Fails if the file's owner and mode forbid that. If
/// they allow it and the filesystem still rejects the call, as some shares do, that is ignored.
pub fn touch_output(path: &Path, is_dry_run: bool) -> io::Result<()> {
    check_touchable(path)?;
    if is_dry_run {
        return Ok(());
    }
    match touch(path) {
        Err(error) if is_denied_or_unsupported(&error) => Ok(()),
        result => result,
    }
}

fn is_denied_or_unsupported(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::PermissionDenied || is_unsupported(error)
}
