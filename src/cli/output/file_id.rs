//! What tells one file from another, whatever the path to it.

pub use platform::FileId;

#[derive(Clone, Copy)]
pub enum Stream {
    Stdin,
    Stdout,
    Stderr,
}

#[cfg(unix)]
mod platform {
    use std::fs::{self, File, Metadata};
    use std::io;
    use std::os::fd::AsFd;
    use std::os::unix::fs::{FileTypeExt, MetadataExt};
    use std::path::Path;

    use super::Stream;

    /// The same for every path and link to a file.
    #[derive(PartialEq, Eq, Hash)]
    pub struct FileId(u64, u64);

    impl FileId {
        pub fn of(path: &Path) -> Option<Self> {
            fs::metadata(path).ok().map(|file| Self(file.dev(), file.ino()))
        }

        /// The file or pipe behind a stream, and its metadata. Terminals and `/dev/null` have none.
        pub fn of_stream(stream: Stream) -> Option<(Self, Metadata)> {
            let descriptor = match stream {
                Stream::Stdin => io::stdin().as_fd().try_clone_to_owned(),
                Stream::Stdout => io::stdout().as_fd().try_clone_to_owned(),
                Stream::Stderr => io::stderr().as_fd().try_clone_to_owned(),
            };
            let file = File::from(descriptor.ok()?).metadata().ok()?;
            (!file.file_type().is_char_device()).then(|| (Self(file.dev(), file.ino()), file))
        }
    }
}

#[cfg(not(unix))]
mod platform {
    use std::fs::{self, Metadata};
    use std::path::{Path, PathBuf};

    use super::Stream;

    /// Hard links differ here, which is harmless: files are replaced, never written in place.
    #[derive(PartialEq, Eq, Hash)]
    pub struct FileId(PathBuf);

    impl FileId {
        pub fn of(path: &Path) -> Option<Self> {
            fs::canonicalize(path).ok().map(Self)
        }

        /// Not needed on Windows, which will not replace a file that the shell holds open.
        pub fn of_stream(_: Stream) -> Option<(Self, Metadata)> {
            None
        }
    }
}
