//! Knows the files that nothing may overwrite: every input, and every `.ngf` file.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use super::inputs::{Input, Kind};
use super::paths::{is_ngf, resolve};
pub use platform::FileId;

#[derive(Clone, Copy)]
pub enum Stream {
    Stdin,
    Stdout,
    Stderr,
}

pub struct Guard {
    pub inputs: Vec<Input>,
    /// Gathered only when there is a file to replace.
    ids: OnceLock<HashSet<FileId>>,
}

impl Guard {
    pub fn new(inputs: Vec<Input>) -> Self {
        Self { inputs, ids: OnceLock::new() }
    }

    /// Why the file at `path` must not be written to, if so.
    pub fn objection(&self, path: &Path) -> Option<&'static str> {
        let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file);
        if metadata.is_some() && FileId::of(path).is_some_and(|id| self.is_input(&id)) {
            Some("is an input")
        } else if metadata.is_some() && (is_ngf(path) || is_ngf(&resolve(path))) {
            Some("is an NGF file")
        } else {
            None
        }
    }

    pub fn is_input(&self, id: &FileId) -> bool {
        let id_of = |input: &Input| match input.kind {
            Kind::Stdin => FileId::of_stream(Stream::Stdin).map(|(id, _)| id),
            _ => FileId::of(&input.path),
        };
        self.ids.get_or_init(|| self.inputs.iter().filter_map(id_of).collect()).contains(id)
    }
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
