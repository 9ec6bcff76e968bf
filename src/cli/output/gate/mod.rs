//! The one way by which a file gets its name, or takes the place of another. Only this folder can
//! rename a draft, so no destination can go around [`decide`].

mod copy;
mod draft;
mod gathered;
mod old;
mod times;

use std::path::Path;
use std::{env, fs, io};

use draft::Draft;
pub use gathered::Gathered;
use old::Old;
use times::Times;
pub use times::renew_time;

use super::decide::{Obstacle, Role, Verdict, decide, decide_on_rows};
use super::platform::{can_swap, check_writable};
use super::protect::ProtectedFiles;
use crate::cli::config::{Config, Destination};
use crate::cli::convert::Caveat;
use crate::cli::paths::{is_free, nearest_existing, parent_of, printable};
use crate::cli::stored::{Comparison, rows_in};

pub struct Gate {
    pub config: &'static Config,
    pub protected: ProtectedFiles<'static>,
    pub times: Times,
    /// Whether the directory of the outputs is new. They are then written without a look at the
    /// disk first, which saves a twentieth of the time.
    expects_new: bool,
}

/// A dry run could not keep a long text in the directory for temporary files.
#[derive(Debug, thiserror::Error)]
#[error("the temporary directory {} cannot be used: {}", printable(&env::temp_dir()), .0)]
pub struct NoRoomToCompare(io::Error);

impl Gate {
    pub fn new(config: &'static Config, protected: ProtectedFiles<'static>) -> Self {
        let expects_new = match &config.destination {
            Destination::Directory(it) => !config.is_dry_run && matches!(is_free(it), Ok(true)),
            _ => false,
        };
        Self { config, protected, times: Times::default(), expects_new }
    }

    /// A dry run still writes the report and the index, since they tell what it has found.
    pub fn is_dry(&self, role: Role) -> bool {
        self.config.is_dry_run && role != Role::Rows
    }

    /// Starts a file that the user has named. It has a draft at once, so that a name that cannot be
    /// written fails before anything is converted.
    pub fn start(&self, path: &Path, role: Role) -> io::Result<Gathered> {
        if self.is_dry(role) {
            fs::metadata(parent_of(path))?;
            return check_room(parent_of(path)).map(|()| Gathered::default());
        }
        Gathered::default().drafted(|| Draft::in_place_of(path))
    }

    /// Adds to what is gathered for the file at `path`.
    pub fn add(
        &self,
        new: &mut Gathered,
        (bytes, caveats): (Vec<u8>, &[Caveat]),
        path: &Path,
        role: Role,
    ) -> io::Result<()> {
        if !self.is_dry(role) {
            return new.append(bytes, caveats, || with_directory(path, Draft::in_place_of));
        }
        new.is_dropped |= is_free(path)?;
        if new.is_dropped {
            return Ok(());
        }
        new.append(bytes, caveats, Draft::aside).map_err(|it| io::Error::other(NoRoomToCompare(it)))
    }

    /// What would become of the file that is now in the place of the report or the index.
    pub fn foresee_rows(&self, path: &Path) -> io::Result<Verdict> {
        Old::between_copies(path)?.map_or(Ok(Verdict::Write), |old| self.judge_rows(&old))
    }

    /// Gives the new file the name `path`, if that loses nothing that the flags do not give up. A
    /// dry run only says what would happen.
    pub fn pass(&self, new: Gathered, path: &Path, role: Role) -> Verdict {
        self.try_to_pass(new, path, role)
            .unwrap_or_else(|error| Verdict::Blocked(Obstacle::WriteFailed(error)))
    }

    fn try_to_pass(&self, new: Gathered, path: &Path, role: Role) -> io::Result<Verdict> {
        match self.look_for_old(&new, path, role)? {
            Some(old) => self.pass_in_place_of(old, new, role),
            None => self.pass_as_new(new, path, role),
        }
    }

    fn look_for_old<'a>(
        &self,
        new: &Gathered,
        path: &'a Path,
        role: Role,
    ) -> io::Result<Option<Old<'a>>> {
        match role {
            _ if new.is_dropped => Ok(None),
            Role::OwnFile if self.expects_new => Ok(None),
            Role::OwnFile => Old::at(path),
            Role::Collection | Role::Rows => Old::between_copies(path),
        }
    }

    fn pass_as_new(&self, new: Gathered, path: &Path, role: Role) -> io::Result<Verdict> {
        if self.is_dry(role) {
            return check_room(parent_of(path)).map(|()| Verdict::Write);
        }
        let Some(unnamed) = new.claim(path, || with_directory(path, Draft::beside))? else {
            return Ok(Verdict::Write);
        };
        // Another run has got there first.
        let old = Old::at(path)?.ok_or(io::ErrorKind::NotFound)?;
        self.pass_in_place_of(old, unnamed, role)
    }

    fn pass_in_place_of(&self, mut old: Old<'_>, new: Gathered, role: Role) -> io::Result<Verdict> {
        new.check()?;
        let verdict = match role {
            Role::Rows => self.judge_rows(&old)?,
            Role::OwnFile | Role::Collection => self.judge_sgf(&new, &mut old, role)?,
        };
        let still_holds = match verdict {
            Verdict::Write | Verdict::Replace(_) => self.replace(&old, new, role)?,
            // A file that was read in the middle of a save only seems to be in the way.
            Verdict::Blocked(_) => old.is_unchanged()?,
            Verdict::Unchanged(_) | Verdict::Keep { .. } => true,
        };
        Ok(if still_holds { verdict } else { Verdict::Blocked(Obstacle::Changed) })
    }

    /// False if the old file has changed since it was judged, and so is kept.
    fn replace(&self, old: &Old<'_>, new: Gathered, role: Role) -> io::Result<bool> {
        match self.is_dry(role) {
            true => {
                check_room(parent_of(old.path))?;
                // A file that cannot be copied into needs a draft with its rights.
                old.check_copyable()
                    .or_else(|error| if can_swap(old.path) { Ok(()) } else { Err(error) })?;
                Ok(true)
            }
            false => new.replace(old),
        }
    }

    fn judge_rows(&self, old: &Old<'_>) -> io::Result<Verdict> {
        let rows = old.read(|| rows_in(old.path));
        Ok(decide_on_rows(rows, self.config, old.hold(&self.protected)?))
    }

    /// An editor that is saving empties its file for a moment. So an empty file gets some time, and
    /// then `old` becomes what it has been filled with.
    fn judge_sgf(&self, new: &Gathered, old: &mut Old<'_>, role: Role) -> io::Result<Verdict> {
        let compare = |old: &Old<'_>| old.read(|| new.compare_with(old.path, &self.config.options));
        let mut comparison = compare(old);
        if role == Role::OwnFile && matches!(comparison, Ok(Comparison::Empty)) {
            old.wait_for_editor();
            // If it has been emptied once more, the first look stays, and shows it as changed.
            if let Some(later) = Old::at(old.path)?
                && let filled = compare(&later)
                && !matches!(filled, Ok(Comparison::Empty))
            {
                (*old, comparison) = (later, filled);
            }
        }
        Ok(decide(comparison, role, self.config, || old.hold(&self.protected)))
    }
}

/// Starts a draft for `path`, and makes its directory if that is missing.
fn with_directory(path: &Path, start: fn(&Path) -> io::Result<Draft>) -> io::Result<Draft> {
    start(path).or_else(|_| fs::create_dir_all(parent_of(path)).and_then(|()| start(path)))
}

/// Fails if it shows without trying that no file can be made in the directory, which may be missing.
pub fn check_room(directory: &Path) -> io::Result<()> {
    let nearest = nearest_existing(directory)?;
    match fs::metadata(nearest)?.is_dir() {
        true => check_writable(nearest),
        false => Err(io::ErrorKind::NotADirectory.into()),
    }
}
