//! A file that gets its name only when every write to it is known to have succeeded.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};
use std::{env, thread};

use tempfile::{NamedTempFile, TempPath};

use crate::cli::output::platform::{close, copy_access, create_private, swap};
use crate::cli::paths::{parent_of, printable, without_length_limit};

/// A temporary file, named `.ngf2sgf-*.tmp`. Dropping it removes it, so only a kill leaves one
/// behind.
pub struct Draft(NamedTempFile);

/// A draft that is whole and closed.
pub struct ClosedDraft(TempPath);

impl Draft {
    /// Starts a draft for a new file, in the directory of `path`.
    pub fn beside(path: &Path) -> io::Result<Self> {
        // Left to itself, tempfile would give the file mode 600 whatever the umask is, and would
        // put the random name into its errors.
        Self::start(parent_of(path), |draft| File::create_new(draft))
    }

    /// The same, but if there is a file at `path`, nobody else can open the draft at first.
    pub fn in_place_of(path: &Path) -> io::Result<Self> {
        if path.exists() {
            Self::start(parent_of(path), create_private)
        } else {
            Self::beside(path)
        }
    }

    /// Starts a draft that will only be compared, in the system's directory for temporary files.
    pub fn aside() -> io::Result<Self> {
        Self::start(&env::temp_dir(), create_private)
    }

    fn start(directory: &Path, create: fn(&Path) -> io::Result<File>) -> io::Result<Self> {
        // Given a relative path, tempfile would ask the system for this each time.
        static CURRENT: LazyLock<PathBuf> =
            LazyLock::new(|| env::current_dir().unwrap_or_default());
        let directory = CURRENT.join(without_length_limit(directory));
        tempfile::Builder::new()
            .prefix(".ngf2sgf-")
            .suffix(".tmp")
            .make_in(directory, create)
            .map(Self)
    }

    /// Gives the draft the access rights that the file at `path` has now.
    pub fn like(self, path: &Path) -> io::Result<Self> {
        copy_access(path, self.0.as_file()).map(|()| self)
    }

    /// Fails if a write has, as closing would. The draft stays open.
    pub fn check(&self) -> io::Result<()> {
        close(self.0.as_file().try_clone()?)
    }

    /// The file, to read what has been written. Nothing more may be written afterwards.
    pub fn rewound(&self) -> io::Result<&File> {
        let mut file = self.0.as_file();
        file.rewind().map(|()| file)
    }

    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.as_file_mut().write_all(bytes)
    }

    /// Closes the draft, after giving it the modification time `modified` if there is one.
    pub fn close(self, modified: Option<SystemTime>) -> io::Result<ClosedDraft> {
        let (file, path) = self.0.into_parts();
        modified.map_or(Ok(()), |time| file.set_modified(time))?;
        close(file).map(|()| ClosedDraft(path))
    }
}

impl ClosedDraft {
    /// Renames the draft to `path`, and gives `None`. If something is there already, it is left
    /// alone, and the draft's text is given back.
    pub fn claim(self, path: &Path) -> io::Result<Option<Vec<u8>>> {
        let Err(failure) = self.0.persist_noclobber(without_length_limit(path)) else {
            return Ok(None);
        };
        // Some removable and network disks have no way to rename that refuses to replace. The plain
        // way must do for them.
        let mut draft = Self(failure.path);
        let is_free = || fs::symlink_metadata(path).is_err();
        match draft.rename_while(is_free, |draft| fs::rename(draft, path))? {
            true => Ok(None),
            false => fs::read(&draft.0).map(Some),
        }
    }

    /// Takes the place of the file at `path`, unless `is_as_compared` turns false first.
    pub fn replace(self, path: &Path, is_as_compared: impl Fn() -> bool) -> io::Result<bool> {
        self.replace_by(path, is_as_compared, |draft| swap(draft, path))
    }

    fn replace_by(
        mut self,
        path: &Path,
        is_as_compared: impl Fn() -> bool,
        swap: impl Fn(&Path) -> io::Result<()>,
    ) -> io::Result<bool> {
        // After these errors of Windows, the old file may have lost its name. The draft may then
        // be the only copy, so it is never deleted.
        const UNABLE_TO_MOVE_REPLACEMENT: [Option<i32>; 2] = [Some(1176), Some(1177)];
        match self.rename_while(is_as_compared, swap) {
            Err(error) if UNABLE_TO_MOVE_REPLACEMENT.contains(&error.raw_os_error()) => {
                self.0.disable_cleanup(true);
                self.rename_while(|| true, |draft| fs::rename(draft, path)).map_err(|error| {
                    io::Error::other(format!("{error}; its text is in {}", printable(&self.0)))
                })
            }
            outcome => outcome,
        }
    }

    /// Calls `rename` with the draft's path if `may_rename` holds, and says whether it did. On
    /// Windows, a virus scanner briefly locks a file that was just closed, so there it tries again
    /// for a second.
    fn rename_while(
        &mut self,
        may_rename: impl Fn() -> bool,
        rename: impl Fn(&Path) -> io::Result<()>,
    ) -> io::Result<bool> {
        // Access is denied, the file is in use, or the old file cannot be removed.
        const LOCKED: [Option<i32>; 3] = [Some(5), Some(32), Some(1175)];
        // The pauses double, and add up to a second.
        let mut pauses = (0..10).map(|power| Duration::from_millis(1 << power));
        while may_rename() {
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
    use super::*;

    #[test]
    fn a_draft_outlives_a_swap_that_has_cost_the_old_file_its_name() {
        for (code, name, survives) in
            [(1176, "a", true), (1177, "a", true), (1176, "gone/a", true), (87, "a", false)]
        {
            let folder = tempfile::tempdir().unwrap();
            let mut draft = Draft::beside(&folder.path().join("a")).unwrap();
            draft.write_all(b"new").unwrap();
            let (draft, path) = (draft.close(None).unwrap(), folder.path().join(name));
            let outcome =
                draft.replace_by(&path, || true, |_| Err(io::Error::from_raw_os_error(code)));
            let left = folder.path().read_dir().unwrap().next().map(|it| it.unwrap().path());
            assert_eq!(
                left.as_ref().map(|it| fs::read(it).unwrap() == b"new"),
                survives.then_some(true)
            );
            assert_eq!(outcome.is_ok(), left == Some(path));
        }
    }
}
