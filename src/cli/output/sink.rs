//! A file that the user named for the whole run: the collection, the report or the index.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::draft::Draft;
use super::platform::{close, is_on_disk};
use super::same_file::Stream;
use crate::cli::paths::{is_dash, parent_of, printable, resolve};

pub struct Sink {
    pub path: &'static Path,
    outlet: Outlet,
}

enum Outlet {
    Stdout,
    /// A device, a pipe or a file that the shell has open. We add to it, and never replace it.
    InPlace(File),
    /// A plain file. The draft takes the name `target` at the end of the run.
    Draft {
        draft: Draft,
        target: PathBuf,
    },
}

impl Sink {
    /// Prepares to write to a path, or to standard output for `-`. Every error of a sink has the
    /// name of the file in its message.
    pub fn open(path: &'static Path) -> io::Result<Self> {
        let outlet = if is_stdout(path) {
            Ok(Outlet::Stdout)
        } else if !is_replaceable(path) {
            File::options().append(true).open(path).map(Outlet::InPlace)
        } else {
            let target = resolve(path);
            Draft::in_place_of(&target).map(|draft| Outlet::Draft { draft, target })
        };
        Ok(Self { path, outlet: outlet.map_err(|error| cannot_write(path, &error))? })
    }

    /// Writes without buffering, so that a live pipe is never held up.
    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        let written = match &mut self.outlet {
            Outlet::Stdout => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Outlet::InPlace(file) => file.write_all(bytes),
            Outlet::Draft { draft, .. } => draft.write_all(bytes),
        };
        written.map_err(|error| cannot_write(self.path, &error))
    }

    /// The directory of its draft, or `None` if it writes straight to a stream or a device.
    pub fn draft_directory(&self) -> Option<&Path> {
        match &self.outlet {
            Outlet::Draft { target, .. } => Some(parent_of(target)),
            _ => None,
        }
    }

    /// Closes the file, which shows whether all writes succeeded, and gives a draft its name. If a
    /// file has that name, `objection` may give a reason to keep it, which is then the error. It is
    /// asked only now, since the file may have been edited during the run.
    pub fn finish(self, objection: impl FnOnce(&Path) -> Option<String>) -> io::Result<()> {
        let failed = |error| cannot_write(self.path, &error);
        let close_if_on_disk = |file: File| if is_on_disk(&file) { close(file) } else { Ok(()) };
        match self.outlet {
            Outlet::Stdout => Stream::Stdout.as_file().map_or(Ok(()), close_if_on_disk),
            Outlet::InPlace(file) => close_if_on_disk(file),
            Outlet::Draft { draft, target } => {
                let claim = || draft.like(&target)?.close(None)?.claim(&target);
                let Some(draft) = claim().map_err(failed)? else { return Ok(()) };
                if let Some(why) = objection(&target) {
                    return Err(io::Error::other(format!("{} is kept {why}", name_of(self.path))));
                }
                draft.replace(&target)
            }
        }
        .map_err(failed)
    }
}

/// Whether a path means standard output, or leads to the file behind it. `/dev/stdout` is known by
/// its name, since macOS gives it another id than that file has.
pub fn is_stdout(path: &Path) -> bool {
    is_dash(path) || path == Path::new("/dev/stdout") || Stream::Stdout.is_at(path)
}

/// What a message calls the file.
pub fn name_of(path: &Path) -> String {
    if is_dash(path) { "standard output".into() } else { printable(path) }
}

pub fn cannot_write(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", name_of(path)))
}

/// Whether a draft may take this name. It may if the path leads to a plain file or to nothing yet.
///
/// A file that the shell holds open, as after `2>> log`, is not replaced, since that would lose
/// what is in it. Any path that is not replaced is opened as it is, and the system says if that
/// fails.
fn is_replaceable(path: &Path) -> bool {
    let is_file_or_new = match fs::metadata(path) {
        Ok(file) => file.is_file(),
        Err(error) => error.kind() == io::ErrorKind::NotFound,
    };
    let is_held_open = path.starts_with("/dev/fd")
        || path == Path::new("/dev/stderr")
        || Stream::Stderr.is_at(path);
    let is_null_device = cfg!(windows) && path.as_os_str().eq_ignore_ascii_case("nul");
    is_file_or_new && !names_a_directory(path) && !is_held_open && !is_null_device
}

pub fn names_a_directory(path: &Path) -> bool {
    !is_dash(path) && (path.to_string_lossy().ends_with(std::path::is_separator) || path.is_dir())
}
