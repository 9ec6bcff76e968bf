//! The one way by which a file gets its name, or takes the place of another. Only this folder can
//! rename a draft, so no destination can go around [`decide_sgf`].

mod existing;
mod in_place;
mod mtime;
mod pending;
mod temp_file;

use std::path::Path;
use std::{env, fs, io};

use existing::ExistingFile;
use mtime::Times;
pub use mtime::touch_output;
pub use pending::PendingFile;
use temp_file::TempFile;

use super::platform::{can_replace_by_rename, check_writable};
use super::policy::{Outcome, OutputKind, Refusal, decide_json_lines, decide_sgf};
use super::protect::ProtectedFiles;
use crate::cli::compare::{Comparison, inspect_json_lines};
use crate::cli::config::{Config, Destination};
use crate::cli::convert::GameHints;
use crate::cli::paths::{is_missing, nearest_existing_ancestor, parent_dir, printable};

pub struct WriteContext {
    pub config: &'static Config,
    pub protected: ProtectedFiles<'static>,
    pub times: Times,
    /// Whether the directory of the outputs is new. They are then written without a look at the
    /// disk first, which saves a twentieth of the time.
    is_out_dir_new: bool,
}

/// A dry run could not keep a long text in the directory for temporary files.
#[derive(Debug, thiserror::Error)]
#[error("the temporary directory {} cannot be used: {}", printable(&env::temp_dir()), .0)]
pub struct TempDirUnusable(io::Error);

impl WriteContext {
    pub fn new(config: &'static Config, protected: ProtectedFiles<'static>) -> Self {
        let is_out_dir_new = match &config.destination {
            Destination::Directory(it) => !config.is_dry_run && matches!(is_missing(it), Ok(true)),
            _ => false,
        };
        Self { config, protected, times: Times::default(), is_out_dir_new }
    }

    /// A dry run still writes the report and the index, since they tell what it has found.
    pub fn is_dry(&self, role: OutputKind) -> bool {
        self.config.is_dry_run && role != OutputKind::Rows
    }

    /// Starts a file that the user has named. It has a draft at once, so that a name that cannot be
    /// written fails before anything is converted.
    pub fn start(&self, path: &Path, role: OutputKind) -> io::Result<PendingFile> {
        if self.is_dry(role) {
            fs::metadata(parent_dir(path))?;
            return check_dir_writable(parent_dir(path)).map(|()| PendingFile::default());
        }
        PendingFile::default().drafted(|| TempFile::in_place_of(path))
    }

    /// Adds to what is gathered for the file at `path`.
    pub fn add(
        &self,
        new: &mut PendingFile,
        (bytes, game_hints): (Vec<u8>, &[GameHints]),
        path: &Path,
        role: OutputKind,
    ) -> io::Result<()> {
        if !self.is_dry(role) {
            return new.append(bytes, game_hints, || with_directory(path, TempFile::in_place_of));
        }
        new.is_dropped |= is_missing(path)?;
        if new.is_dropped {
            return Ok(());
        }
        new.append(bytes, game_hints, TempFile::aside)
            .map_err(|it| io::Error::other(TempDirUnusable(it)))
    }

    /// What would become of the file that is now in the place of the report or the index.
    pub fn foresee_rows(&self, path: &Path) -> io::Result<Outcome> {
        ExistingFile::stat_when_unlocked(path)?
            .map_or(Ok(Outcome::Write), |old| self.judge_rows(&old))
    }

    /// Gives the new file the name `path`, if that loses nothing that the flags do not give up. A
    /// dry run only says what would happen.
    pub fn pass(&self, new: PendingFile, path: &Path, role: OutputKind) -> Outcome {
        self.try_to_pass(new, path, role)
            .unwrap_or_else(|error| Outcome::Refused(Refusal::WriteFailed(error)))
    }

    fn try_to_pass(&self, new: PendingFile, path: &Path, role: OutputKind) -> io::Result<Outcome> {
        match self.look_for_old(&new, path, role)? {
            Some(old) => self.pass_in_place_of(old, new, role),
            None => self.pass_as_new(new, path, role),
        }
    }

    fn look_for_old<'a>(
        &self,
        new: &PendingFile,
        path: &'a Path,
        role: OutputKind,
    ) -> io::Result<Option<ExistingFile<'a>>> {
        match role {
            _ if new.is_dropped => Ok(None),
            OutputKind::OwnFile if self.is_out_dir_new => Ok(None),
            OutputKind::OwnFile => ExistingFile::at(path),
            OutputKind::Collection | OutputKind::Rows => ExistingFile::stat_when_unlocked(path),
        }
    }

    fn pass_as_new(&self, new: PendingFile, path: &Path, role: OutputKind) -> io::Result<Outcome> {
        if self.is_dry(role) {
            return check_dir_writable(parent_dir(path)).map(|()| Outcome::Write);
        }
        let Some(unnamed) = new.claim(path, || with_directory(path, TempFile::beside))? else {
            return Ok(Outcome::Write);
        };
        // Another run has got there first.
        let old = ExistingFile::at(path)?.ok_or(io::ErrorKind::NotFound)?;
        self.pass_in_place_of(old, unnamed, role)
    }

    fn pass_in_place_of(
        &self,
        mut old: ExistingFile<'_>,
        new: PendingFile,
        role: OutputKind,
    ) -> io::Result<Outcome> {
        new.check()?;
        let outcome = match role {
            OutputKind::Rows => self.judge_rows(&old)?,
            OutputKind::OwnFile | OutputKind::Collection => self.judge_sgf(&new, &mut old, role)?,
        };
        let still_holds = match outcome {
            Outcome::Write | Outcome::Replace(_) => self.replace(&old, new, role)?,
            // A file that was read in the middle of a save only seems to be in the way.
            Outcome::Refused(_) => old.is_unchanged()?,
            Outcome::Unchanged(_) | Outcome::Keep { .. } => true,
        };
        Ok(if still_holds { outcome } else { Outcome::Refused(Refusal::Changed) })
    }

    /// False if the old file has changed since it was judged, and so is kept.
    fn replace(
        &self,
        old: &ExistingFile<'_>,
        new: PendingFile,
        role: OutputKind,
    ) -> io::Result<bool> {
        match self.is_dry(role) {
            true => {
                check_dir_writable(parent_dir(old.path))?;
                // A file that cannot be copied into needs a draft with its rights.
                old.check_copyable().or_else(|error| {
                    if can_replace_by_rename(old.path) { Ok(()) } else { Err(error) }
                })?;
                Ok(true)
            }
            false => new.replace(old),
        }
    }

    fn judge_rows(&self, old: &ExistingFile<'_>) -> io::Result<Outcome> {
        let rows = old.read(|| inspect_json_lines(old.path));
        Ok(decide_json_lines(rows, self.config, old.hold(&self.protected)?))
    }

    /// An editor that is saving empties its file for a moment. So an empty file gets some time, and
    /// then `old` becomes what it has been filled with.
    fn judge_sgf(
        &self,
        new: &PendingFile,
        old: &mut ExistingFile<'_>,
        role: OutputKind,
    ) -> io::Result<Outcome> {
        let compare =
            |old: &ExistingFile<'_>| old.read(|| new.compare_with(old.path, &self.config.options));
        let mut comparison = compare(old);
        if role == OutputKind::OwnFile && matches!(comparison, Ok(Comparison::Empty)) {
            old.wait_for_editor();
            // If it has been emptied once more, the first look stays, and shows it as changed.
            if let Some(later) = ExistingFile::at(old.path)?
                && let filled = compare(&later)
                && !matches!(filled, Ok(Comparison::Empty))
            {
                (*old, comparison) = (later, filled);
            }
        }
        Ok(decide_sgf(comparison, role, self.config, || old.hold(&self.protected)))
    }
}

/// Starts a draft for `path`, and makes its directory if that is missing.
fn with_directory(path: &Path, start: fn(&Path) -> io::Result<TempFile>) -> io::Result<TempFile> {
    start(path).or_else(|_| fs::create_dir_all(parent_dir(path)).and_then(|()| start(path)))
}

/// Fails if it shows without trying that no file can be made in the directory, which may be missing.
pub fn check_dir_writable(directory: &Path) -> io::Result<()> {
    let nearest = nearest_existing_ancestor(directory)?;
    match fs::metadata(nearest)?.is_dir() {
        true => check_writable(nearest),
        false => Err(io::ErrorKind::NotADirectory.into()),
    }
}
