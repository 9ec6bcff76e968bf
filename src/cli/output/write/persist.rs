//! Moves a complete temporary file into place, unless its target has changed in the meantime.

use std::path::Path;
use std::time::{Duration, SystemTime};
use std::{fs, io, thread};

use tempfile::TempPath;

use super::existing::ExistingFile;
use super::in_place::{overwrite, resize};
use super::temp_file::TempFile;
use crate::cli::output::platform::{no_follow_options, replace_by_rename, try_copy_permissions};
use crate::cli::paths::{is_missing, printable, to_verbatim};

// Windows error codes.
const ERROR_ACCESS_DENIED: i32 = 5;
const ERROR_SHARING_VIOLATION: i32 = 32;
const ERROR_UNABLE_TO_REMOVE_REPLACED: i32 = 1175;
const ERROR_UNABLE_TO_MOVE_REPLACEMENT: i32 = 1176;
const ERROR_UNABLE_TO_MOVE_REPLACEMENT_2: i32 = 1177;

#[derive(Debug, PartialEq, Eq)]
pub enum Creation {
    Done,
    /// Another process has created the file first. These are the contents that were not written.
    PathTaken {
        contents: Vec<u8>,
    },
}

#[derive(Debug, PartialEq, Eq)]
pub enum Replacement {
    Done,
    /// Another process has changed the target since it was examined, so it is left alone.
    TargetChanged,
}

/// Renames `temp` to `path`, but never replaces a file.
pub fn create(temp: TempFile, path: &Path, mtime: Option<SystemTime>) -> io::Result<Creation> {
    let temp = temp.with_default_permissions(path)?.close(mtime)?;
    rename_no_replace(temp, path, || is_missing(path))
}

fn rename_no_replace(
    temp: TempPath,
    path: &Path,
    is_path_free: impl Fn() -> io::Result<bool>,
) -> io::Result<Creation> {
    let Err(failure) = temp.persist_noclobber(to_verbatim(path)) else { return Ok(Creation::Done) };
    // On Windows that failure sets `FILE_ATTRIBUTE_TEMPORARY`, and some sync programs skip such
    // files. `keep` clears the attribute, where the filesystem has it.
    let mut temp = match failure.path.keep() {
        Ok(kept) => TempPath::try_from_path(kept)?,
        Err(failure) => failure.path,
    };
    // Some removable and network filesystems have neither `RENAME_NOREPLACE` nor hard links. There a
    // check and a plain rename have to do.
    Ok(match rename_with_retries(&mut temp, is_path_free, |temp| fs::rename(temp, path))? {
        Replacement::Done => Creation::Done,
        Replacement::TargetChanged => Creation::PathTaken { contents: fs::read(&temp)? },
    })
}

/// Replaces `existing` with `temp`, and keeps its owner and permissions.
///
/// A rename is atomic, but needs a temporary file with the same owner and permissions. If it cannot
/// get them, the contents are copied into the existing file, as Vim does.
pub fn replace(
    temp: TempFile,
    existing: &ExistingFile<'_>,
    mtime: Option<SystemTime>,
) -> io::Result<Replacement> {
    let has_same_permissions = try_copy_permissions(existing.path, temp.as_file())?;
    let temp = temp.close(mtime)?;
    if has_same_permissions {
        rename_over(temp, existing, mtime, |temp| replace_by_rename(temp, existing.path))
    } else {
        copy_into(temp, existing, mtime)
    }
}

fn rename_over(
    mut temp: TempPath,
    existing: &ExistingFile<'_>,
    mtime: Option<SystemTime>,
    rename: impl Fn(&Path) -> io::Result<()>,
) -> io::Result<Replacement> {
    let error = match rename_with_retries(&mut temp, || Ok(!existing.has_changed()?), rename) {
        Ok(replacement) => return Ok(replacement),
        Err(error) => error,
    };
    if let Some(ERROR_UNABLE_TO_MOVE_REPLACEMENT | ERROR_UNABLE_TO_MOVE_REPLACEMENT_2) =
        error.raw_os_error()
    {
        // `ReplaceFileW` may already have removed the existing file, so finish with a plain rename.
        let result =
            rename_with_retries(&mut temp, || Ok(true), |temp| fs::rename(temp, existing.path));
        result.map_err(|error| keep_after_error(temp, &error))
    } else if error.kind() == io::ErrorKind::Unsupported {
        copy_into(temp, existing, mtime)
    } else {
        Err(error)
    }
}

fn copy_into(
    temp: TempPath,
    existing: &ExistingFile<'_>,
    mtime: Option<SystemTime>,
) -> io::Result<Replacement> {
    let source = no_follow_options().read(true).open(&temp)?;
    let Some(target) = existing.lock_if_unchanged()? else { return Ok(Replacement::TargetChanged) };
    resize(&target, source.metadata()?.len())?;
    overwrite(target, source, mtime).map_err(|error| keep_after_error(temp, &error))?;
    Ok(Replacement::Done)
}

/// Leaves the temporary file on disk, because it may now be the only complete copy, and adds its path
/// to the error.
fn keep_after_error(mut temp: TempPath, error: &io::Error) -> io::Error {
    temp.disable_cleanup(true);
    io::Error::other(format!("{error}; the new contents are in {}", printable(&temp)))
}

/// Calls `rename` with the path of `temp`, unless `is_target_unchanged` returns `false`.
///
/// On Windows, virus scanners briefly lock a file that was just closed, so there this retries with
/// exponential backoff for about a second.
fn rename_with_retries(
    temp: &mut TempPath,
    is_target_unchanged: impl Fn() -> io::Result<bool>,
    rename: impl Fn(&Path) -> io::Result<()>,
) -> io::Result<Replacement> {
    let mut delays = (0..10).map(|power| Duration::from_millis(1 << power));
    while is_target_unchanged()? {
        let Err(error) = rename(temp) else {
            temp.disable_cleanup(true);
            return Ok(Replacement::Done);
        };
        let is_locked = matches!(
            error.raw_os_error(),
            Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION | ERROR_UNABLE_TO_REMOVE_REPLACED)
        );
        match delays.next() {
            Some(delay) if cfg!(windows) && is_locked => thread::sleep(delay),
            _ => return Err(error),
        }
    }
    Ok(Replacement::TargetChanged)
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::fs::File;
    use std::path::PathBuf;

    use tempfile::TempDir;

    use super::*;

    /// Returns a directory, its file `a` with the text `older`, and a temporary file with `new`.
    fn existing_and_temp() -> (TempDir, PathBuf, TempPath) {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("a");
        fs::write(&path, "older").unwrap();
        let mut temp = TempFile::for_creating(&path).unwrap();
        temp.write_all(b"new").unwrap();
        (directory, path, temp.close(None).unwrap())
    }

    fn file_contents(directory: &TempDir) -> Vec<String> {
        let entries = directory.path().read_dir().unwrap();
        entries.filter_map(|entry| fs::read_to_string(entry.unwrap().path()).ok()).collect()
    }

    #[test]
    fn a_failed_rename_is_finished_in_another_way_or_changes_nothing() {
        const ERROR_INVALID_PARAMETER: i32 = 87;
        for (error, expected) in [
            (io::Error::from_raw_os_error(ERROR_UNABLE_TO_MOVE_REPLACEMENT), "new"),
            (io::Error::from_raw_os_error(ERROR_UNABLE_TO_MOVE_REPLACEMENT_2), "new"),
            (io::ErrorKind::Unsupported.into(), "new"),
            (io::Error::from_raw_os_error(ERROR_INVALID_PARAMETER), "older"),
        ] {
            let (directory, path, temp) = existing_and_temp();
            let existing = ExistingFile::stat(&path).unwrap().unwrap();
            let error = Cell::new(Some(error));
            let result = rename_over(temp, &existing, None, |_| Err(error.take().unwrap()));
            assert_eq!(result.is_ok(), expected == "new");
            assert_eq!(file_contents(&directory), [expected]);
        }
    }

    #[test]
    fn the_temporary_file_stays_if_the_existing_file_is_lost() {
        let (directory, path, temp) = existing_and_temp();
        let existing = ExistingFile::stat(&path).unwrap().unwrap();
        let result = rename_over(temp, &existing, None, |_| {
            fs::remove_file(&path)?;
            fs::create_dir_all(path.join("in the way"))?;
            Err(io::Error::from_raw_os_error(ERROR_UNABLE_TO_MOVE_REPLACEMENT))
        });
        assert!(result.is_err());
        assert_eq!(file_contents(&directory), ["new"]);
    }

    #[test]
    fn a_file_that_has_changed_since_the_comparison_is_kept() {
        fn save(path: &Path, text: &str, time: SystemTime) {
            fs::write(path, text).unwrap();
            File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
        }
        // Each change gets the file's path, the path that the file was moved to, and its mtime.
        type Change = fn(&Path, &Path, SystemTime);
        let changes: &[(Change, bool)] = &[
            (|path, _, time| save(path, "mine", time), false),
            (|path, _, time| save(path, "notes", time + Duration::from_secs(5)), false),
            (
                |path, moved, time| {
                    fs::rename(moved, path).unwrap();
                    save(path, "mine", time);
                },
                true,
            ),
            (|path, _, time| save(path, "twins", time), true),
            #[cfg(unix)]
            (|path, moved, _| std::os::unix::fs::symlink(moved, path).unwrap(), true),
        ];
        for &(change, is_copied) in changes {
            let (directory, path, temp) = existing_and_temp();
            let existing = ExistingFile::stat(&path).unwrap().unwrap();
            let moved = directory.path().join("b");
            fs::rename(&path, &moved).unwrap();
            change(&path, &moved, moved.metadata().unwrap().modified().unwrap());
            let result = if is_copied {
                copy_into(temp, &existing, None)
            } else {
                rename_over(temp, &existing, None, |temp| replace_by_rename(temp, &path))
            };
            assert_eq!(result.unwrap(), Replacement::TargetChanged);
            assert!(!file_contents(&directory).contains(&"new".into()));
        }
    }

    #[cfg(windows)]
    #[test]
    fn a_rename_outlasts_a_lock_and_clears_the_temporary_attribute() {
        use std::cell::RefCell;
        use std::os::windows::fs::{MetadataExt, OpenOptionsExt};
        const FILE_ATTRIBUTE_TEMPORARY: u32 = 0x100;
        const FILE_SHARE_READ: u32 = 1;

        let (directory, _, temp) = existing_and_temp();
        let path = directory.path().join("b");
        let lock = File::options().read(true).share_mode(FILE_SHARE_READ).open(&temp).unwrap();
        // Each attempt at the plain rename pops one item, so the second releases the lock.
        let attempts = RefCell::new(vec![Some(lock), None]);
        let is_path_free = || {
            attempts.borrow_mut().pop();
            Ok(true)
        };
        assert_eq!(rename_no_replace(temp, &path, is_path_free).unwrap(), Creation::Done);
        // Wine does not store this attribute, so only real Windows can fail here.
        assert_eq!(path.metadata().unwrap().file_attributes() & FILE_ATTRIBUTE_TEMPORARY, 0);
    }
}
