//! A file that gets its name only when it is whole.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::cli::paths::parent_of;

/// Dropping a draft removes it. Only a kill leaves one behind, as `.ngf2sgf-*.tmp`.
pub struct Draft(NamedTempFile);

impl Draft {
    /// Starts a draft in the directory of `path`.
    pub fn beside(path: &Path) -> io::Result<Self> {
        // Opened here so that the mode follows the umask and errors hold no random name.
        let create =
            |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
        tempfile::Builder::new()
            .prefix(".ngf2sgf-")
            .suffix(".tmp")
            .make_in(parent_of(path), create)
            .map(Self)
    }

    /// The same, making any missing directories.
    pub fn with_directories(path: &Path) -> io::Result<Self> {
        match Self::beside(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                fs::create_dir_all(parent_of(path))?;
                Self::beside(path)
            }
            other => other,
        }
    }

    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.as_file_mut().write_all(bytes)
    }

    pub fn append(mut self, bytes: &[u8]) -> io::Result<Self> {
        self.write_all(bytes).map(|()| self)
    }

    pub fn read_back(&self) -> io::Result<impl BufRead> {
        let mut file = self.0.as_file();
        file.rewind()?;
        Ok(BufReader::new(file))
    }

    /// Takes the name, replacing what has it.
    pub fn replace(self, path: &Path) -> io::Result<()> {
        self.0.persist(path).map(drop).map_err(|failure| failure.error)
    }

    /// Takes the name, or fails with `AlreadyExists`.
    pub fn claim(self, path: &Path) -> io::Result<()> {
        match self.0.persist_noclobber(path) {
            Ok(_) => Ok(()),
            Err(_) if fs::symlink_metadata(path).is_ok() => {
                Err(io::ErrorKind::AlreadyExists.into())
            }
            // Some removable and network file systems have only the plain rename.
            Err(failure) => Self(failure.file).replace(path),
        }
    }
}

/// Writes a new file whole, or fails with `AlreadyExists`.
pub fn create_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    if link_unnamed(path, bytes).is_ok() {
        return Ok(());
    }
    Draft::with_directories(path)?.append(bytes)?.claim(path)
}

/// A draft with no name changes its directory once, not three times, and no kill leaves it behind.
/// Whatever stops this, such as a file system without the feature, is left to a named draft.
#[cfg(target_os = "linux")]
fn link_unnamed(path: &Path, bytes: &[u8]) -> io::Result<()> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let mut file = File::from(open(parent_of(path), flags, Mode::from_raw_mode(0o666))?);
    file.write_all(bytes)?;
    // Before Linux 6.10, only root may link a descriptor directly.
    let by_name = || format!("/proc/self/fd/{}", file.as_raw_fd());
    let linked = linkat(&file, "", CWD, path, AtFlags::EMPTY_PATH);
    Ok(linked.or_else(|_| linkat(CWD, by_name(), CWD, path, AtFlags::SYMLINK_FOLLOW))?)
}
