//! A file that gets its name only when every write to it is known to have succeeded.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, thread};

use tempfile::{NamedTempFile, TempPath};

use super::existing::ExistingFile;
use super::in_place::{overwrite, resize};
use super::mtime::KeptTime;
use crate::cli::output::platform::{
    close, copy_permissions, create_private, no_follow_options, replace_file_atomically,
};
use crate::cli::paths::{if_found, parent_dir, printable, to_verbatim};

/// A temporary file, named `.ngf2sgf-*.tmp`. Dropping it removes it.
pub struct TempFile {
    file: NamedTempFile,
    /// Whether only its owner can open it. Otherwise it has the rights of any new file.
    is_private: bool,
}

/// A draft that is whole and closed.
pub struct ClosedTempFile(TempPath);

impl TempFile {
    /// Starts a draft for a new file, in the directory of `path`.
    pub fn beside(path: &Path) -> io::Result<Self> {
        Self::start(parent_dir(path), false)
    }

    /// The same, but if there is a file at `path`, nobody else can open the draft at first.
    pub fn in_place_of(path: &Path) -> io::Result<Self> {
        Self::start(parent_dir(path), if_found(fs::metadata(path))?.is_some())
    }

    /// Starts a draft that will only be compared, in the system's directory for temporary files.
    pub fn aside() -> io::Result<Self> {
        Self::start(&env::temp_dir(), true)
    }

    fn start(directory: &Path, is_private: bool) -> io::Result<Self> {
        // Given a relative path, tempfile would ask the system for this each time.
        static CURRENT: LazyLock<PathBuf> =
            LazyLock::new(|| env::current_dir().unwrap_or_default());
        let directory = CURRENT.join(to_verbatim(directory));
        // Left to itself, tempfile would give the file mode 600 whatever the umask is, and would
        // put the random name into its errors.
        let create =
            |path: &Path| if is_private { create_private(path) } else { File::create_new(path) };
        let mut builder = tempfile::Builder::new();
        let file = builder.prefix(".ngf2sgf-").suffix(".tmp").make_in(directory, create)?;
        Ok(Self { file, is_private })
    }

    /// The same text in a draft with the rights of a new file at `path`. A private draft needs that
    /// if the file that it was to replace has gone, as when logs are rotated.
    pub fn for_new_file(self, path: &Path) -> io::Result<Self> {
        if !self.is_private {
            return Ok(self);
        }
        self.check()?;
        let mut public = Self::beside(path)?;
        io::copy(&mut self.rewound()?, public.file.as_file_mut())?;
        Ok(public)
    }

    /// Fails if a write has, as closing would. The draft stays open.
    pub fn check(&self) -> io::Result<()> {
        close(self.file.as_file().try_clone()?)
    }

    /// The file, to read what has been written. Nothing more may be written afterwards.
    pub fn rewound(&self) -> io::Result<&File> {
        let mut file = self.file.as_file();
        file.rewind().map(|()| file)
    }

    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.as_file_mut().write_all(bytes)
    }

    /// Closes the draft, after giving it the modification time `modified` if there is one.
    pub fn close(self, modified: Option<KeptTime>) -> io::Result<ClosedTempFile> {
        let (file, path) = self.file.into_parts();
        modified.map_or(Ok(()), |time| time.give_to(&file))?;
        close(file).map(|()| ClosedTempFile(path))
    }

    /// Puts the text in the place of `old`, and changes nobody's access to it. False if that file
    /// has changed.
    ///
    /// A rename is safe from a kill, but needs a draft with the old file's rights. Failing that,
    /// the text is copied into the old file, as Vim does.
    pub fn replace(self, old: &ExistingFile<'_>, modified: Option<KeptTime>) -> io::Result<bool> {
        let has_its_rights = copy_permissions(old.path, self.file.as_file())?;
        let draft = self.close(modified)?;
        match has_its_rights {
            true => {
                draft.swap_with(old, modified, |draft| replace_file_atomically(draft, old.path))
            }
            false => draft.copy_into(old, modified),
        }
    }
}

impl ClosedTempFile {
    /// Renames the draft to `path`, and gives `None`. If that name is not free, the file there is
    /// left alone, and the draft's text is given back.
    pub fn claim(
        self,
        path: &Path,
        is_missing: impl Fn() -> io::Result<bool>,
    ) -> io::Result<Option<Vec<u8>>> {
        let Err(failure) = self.0.persist_noclobber(to_verbatim(path)) else {
            return Ok(None);
        };
        // On Windows, that failure marks the draft as temporary, and some sync programs skip such
        // files. `keep` clears the mark, on any disk that has marks.
        let mut draft =
            Self(failure.path.keep().map_or_else(|it| Ok(it.path), TempPath::try_from_path)?);
        // Some removable and network disks have no way to rename that refuses to replace. The plain
        // way must do for them.
        match draft.rename_with_retries(is_missing, |draft| fs::rename(draft, path))? {
            true => Ok(None),
            false => fs::read(&draft.0).map(Some),
        }
    }

    fn swap_with(
        mut self,
        old: &ExistingFile<'_>,
        modified: Option<KeptTime>,
        replace_file_atomically: impl Fn(&Path) -> io::Result<()>,
    ) -> io::Result<bool> {
        // After these errors of Windows, the old file may have lost its name.
        const UNABLE_TO_MOVE_REPLACEMENT: [Option<i32>; 2] = [Some(1176), Some(1177)];
        match self.rename_with_retries(|| old.is_unchanged(), replace_file_atomically) {
            Err(error) if UNABLE_TO_MOVE_REPLACEMENT.contains(&error.raw_os_error()) => {
                let renamed =
                    self.rename_with_retries(|| Ok(true), |draft| fs::rename(draft, old.path));
                renamed.map_err(|error| self.keep_after_error(&error))
            }
            Err(error) if error.kind() == io::ErrorKind::Unsupported => {
                self.copy_into(old, modified)
            }
            outcome => outcome,
        }
    }

    fn copy_into(self, old: &ExistingFile<'_>, modified: Option<KeptTime>) -> io::Result<bool> {
        let text = no_follow_options().read(true).open(&self.0)?;
        let Some(file) = old.open_to_write()? else { return Ok(false) };
        resize(&file, text.metadata()?.len())?;
        overwrite(file, text, modified)
            .map(|()| true)
            .map_err(|error| self.keep_after_error(&error))
    }

    /// Leaves the draft on the disk, since it may now be the only copy, and says where it is.
    fn keep_after_error(mut self, error: &io::Error) -> io::Error {
        self.0.disable_cleanup(true);
        io::Error::other(format!("{error}; its text is in {}", printable(&self.0)))
    }

    /// Calls `rename` with the draft's path if `may_rename` holds, and says whether it did. On
    /// Windows, a virus scanner briefly locks a file that was just closed, so there it tries again
    /// for a second.
    fn rename_with_retries(
        &mut self,
        may_rename: impl Fn() -> io::Result<bool>,
        rename: impl Fn(&Path) -> io::Result<()>,
    ) -> io::Result<bool> {
        // Access is denied, the file is in use, or the old file cannot be removed.
        const LOCKED: [Option<i32>; 3] = [Some(5), Some(32), Some(1175)];
        // The pauses double, and add up to a second.
        let mut pauses = (0..10).map(|power| Duration::from_millis(1 << power));
        while may_rename()? {
            let Err(error) = rename(&self.0) else {
                self.0.disable_cleanup(true);
                return Ok(true);
            };
            let is_locked = cfg!(windows) && LOCKED.contains(&error.raw_os_error());
            thread::sleep(pauses.next().filter(|_| is_locked).ok_or(error)?);
        }
        Ok(false)
    }
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;

    /// A folder with the file `a`, and a closed draft for it.
    fn old_and_new() -> (tempfile::TempDir, PathBuf, ClosedTempFile) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        fs::write(&path, "older").unwrap();
        let mut draft = TempFile::beside(&path).unwrap();
        draft.write_all(b"new").unwrap();
        (folder, path, draft.close(None).unwrap())
    }

    fn texts_in(folder: &tempfile::TempDir) -> Vec<String> {
        let files = folder.path().read_dir().unwrap();
        Vec::from_iter(files.filter_map(|it| fs::read_to_string(it.unwrap().path()).ok()))
    }

    #[test]
    fn a_refused_swap_is_finished_in_another_way_or_changes_nothing() {
        let [lost, moved, other] = [1176, 1177, 87].map(io::Error::from_raw_os_error);
        let refused = io::ErrorKind::Unsupported.into();
        for (error, text) in [(lost, "new"), (moved, "new"), (refused, "new"), (other, "older")] {
            let ((folder, path, draft), error) = (old_and_new(), std::cell::Cell::new(Some(error)));
            let old = ExistingFile::at(&path).unwrap().unwrap();
            let outcome = draft.swap_with(&old, None, |_| Err(error.take().unwrap()));
            assert_eq!((outcome.is_ok(), texts_in(&folder)), (text == "new", vec![text.into()]));
        }
        // The draft outlives a swap after which the file cannot get its name back.
        let (folder, path, draft) = old_and_new();
        let outcome = draft.swap_with(&ExistingFile::at(&path).unwrap().unwrap(), None, |_| {
            fs::remove_file(&path).and(fs::create_dir_all(path.join("in the way")))?;
            Err(io::Error::from_raw_os_error(1176))
        });
        assert!(outcome.is_err() && texts_in(&folder) == ["new"]);
    }

    #[test]
    fn a_file_that_has_changed_since_the_comparison_is_kept() {
        fn save(path: &Path, text: &str, time: SystemTime) {
            fs::write(path, text).unwrap();
            File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
        }
        // Each change is made to `a` once that has been renamed to `b`.
        type Change = fn(&Path, &Path, SystemTime);
        let changes: &[(Change, bool)] = &[
            (|a, _, time| save(a, "mine", time), false),
            (|a, _, time| save(a, "notes", time + Duration::from_secs(5)), false),
            (|a, b, time| fs::rename(b, a).map(|()| save(a, "mine", time)).unwrap(), true),
            (|a, _, time| save(a, "twins", time), true),
            #[cfg(unix)]
            (|a, b, _| std::os::unix::fs::symlink(b, a).unwrap(), true),
        ];
        for &(change, is_copied) in changes {
            let (folder, path, draft) = old_and_new();
            let (old, moved) = (ExistingFile::at(&path).unwrap().unwrap(), folder.path().join("b"));
            fs::rename(&path, &moved).unwrap();
            change(&path, &moved, moved.metadata().unwrap().modified().unwrap());
            let outcome = match is_copied {
                true => draft.copy_into(&old, None),
                false => draft.swap_with(&old, None, |draft| replace_file_atomically(draft, &path)),
            };
            assert!(!outcome.unwrap() && !texts_in(&folder).contains(&"new".into()));
        }
    }

    #[cfg(windows)]
    #[test]
    fn a_rename_outlasts_a_lock_and_leaves_no_mark_of_a_temporary_file() {
        use std::os::windows::fs::{MetadataExt, OpenOptionsExt};
        const FILE_ATTRIBUTE_TEMPORARY: u32 = 0x100;
        let (folder, _, draft) = old_and_new();
        let lock = File::options().read(true).share_mode(1).open(&draft.0).unwrap();
        // The lock goes when the plain rename is tried for the second time.
        let (path, turns) =
            (folder.path().join("b"), std::cell::RefCell::new(vec![Some(lock), None]));
        let is_missing = || {
            turns.borrow_mut().pop();
            Ok(true)
        };
        assert_eq!(draft.claim(&path, is_missing).unwrap(), None);
        // Wine keeps no such mark, so only real Windows can fail here.
        assert_eq!(path.metadata().unwrap().file_attributes() & FILE_ATTRIBUTE_TEMPORARY, 0);
    }
}
