//! What tells one file from another, whatever the path to it.

use std::fs::File;
use std::io;
use std::path::Path;

pub use platform::is_on_disk;

#[derive(Clone, Copy)]
pub enum Stream {
    Stdin,
    Stdout,
    Stderr,
}

/// A device and a file's number on it. Some disks give one file several numbers, one for each
/// spelling of its name, so a difference proves nothing.
#[derive(PartialEq, Eq, Hash)]
pub struct FileId(u64, u64);

impl FileId {
    /// A disk that has no such numbers reports 0, or all ones, for every file.
    fn new(device: u64, number: u64) -> Option<Self> {
        (![0, u64::MAX].contains(&number)).then_some(Self(device, number))
    }
}

#[cfg(unix)]
mod platform {
    use std::fs;
    use std::os::fd::AsFd;
    use std::os::unix::fs::{FileTypeExt, MetadataExt};

    use super::*;

    impl FileId {
        pub fn of(path: &Path) -> Option<Self> {
            fs::metadata(path).ok().and_then(|file| Self::new(file.dev(), file.ino()))
        }

        /// Terminals and `/dev/null` have none.
        pub fn of_open(file: &File) -> Option<Self> {
            let file = file.metadata().ok()?;
            (!file.file_type().is_char_device()).then(|| Self::new(file.dev(), file.ino()))?
        }
    }

    pub fn is_on_disk(file: &File) -> bool {
        file.metadata().is_ok_and(|about| about.is_file())
    }

    pub fn duplicate(stream: impl AsFd) -> io::Result<File> {
        stream.as_fd().try_clone_to_owned().map(File::from)
    }
}

#[cfg(windows)]
mod platform {
    use std::os::windows::io::AsHandle;

    use winapi_util::file;

    use super::*;

    impl FileId {
        pub fn of(path: &Path) -> Option<Self> {
            // Merely opening a pipe would use it up.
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
}

impl Stream {
    /// A second handle on whatever is behind the stream.
    pub fn as_file(self) -> io::Result<File> {
        match self {
            Self::Stdin => platform::duplicate(io::stdin()),
            Self::Stdout => platform::duplicate(io::stdout()),
            Self::Stderr => platform::duplicate(io::stderr()),
        }
    }

    pub fn id(self) -> Option<FileId> {
        FileId::of_open(&self.as_file().ok()?)
    }

    /// Whether the path leads to the file or pipe behind the stream.
    pub fn is_at(self, path: &Path) -> bool {
        FileId::of(path).is_some_and(|id| self.id() == Some(id))
    }
}
