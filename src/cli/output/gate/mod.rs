//! The one way by which a file gets its name, or takes the place of another. Only this folder can
//! rename a draft, so no destination can go around [`decide`].

mod draft;
mod gathered;
mod old;

use std::path::Path;
use std::{env, fs, io};

use draft::Draft;
pub use gathered::Gathered;
use old::Old;

use super::decide::{Obstacle, Role, Verdict, decide, decide_on_rows};
use super::platform::{check_writable, touch};
use super::protect::ProtectedFiles;
use crate::cli::config::{Config, Destination};
use crate::cli::convert::Caveat;
use crate::cli::paths::{parent_of, printable};
use crate::cli::stored::{Comparison, holds_only_rows};

pub struct Gate {
    pub config: &'static Config,
    pub protected: ProtectedFiles<'static>,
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
        let is_new = matches!(&config.destination, Destination::Directory(it) if !it.exists());
        Self { config, protected, expects_new: is_new && !config.is_dry_run }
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
        new.is_dropped |= fs::symlink_metadata(path).is_err();
        if new.is_dropped {
            return Ok(());
        }
        new.append(bytes, caveats, Draft::aside).map_err(|it| io::Error::other(NoRoomToCompare(it)))
    }

    /// What would become of the file that is now in the place of the report or the index.
    pub fn foresee_rows(&self, path: &Path) -> Option<Verdict> {
        Some(self.judge_rows(&Old::at(path).ok()??))
    }

    /// Gives the new file the name `path`, if that loses nothing that the flags do not give up. A
    /// dry run only says what would happen.
    pub fn pass(&self, new: Gathered, path: &Path, role: Role) -> Verdict {
        self.try_to_pass(new, path, role)
            .unwrap_or_else(|error| Verdict::Blocked(Obstacle::WriteFailed(error)))
    }

    /// Gives a file that stays a new time, unless its disk cannot set times.
    pub fn renew_time(&self, path: &Path) -> io::Result<()> {
        match touch(path, self.config.is_dry_run) {
            Err(error) if error.kind() == io::ErrorKind::Unsupported => Ok(()),
            outcome => outcome,
        }
    }

    fn try_to_pass(&self, mut new: Gathered, path: &Path, role: Role) -> io::Result<Verdict> {
        let skips_look = self.expects_new && role == Role::OwnFile;
        let mut old = match if skips_look { None } else { Old::at(path)? } {
            Some(old) if !new.is_dropped => old,
            _ if self.is_dry(role) => return check_room(parent_of(path)).map(|()| Verdict::Write),
            _ => {
                let Some(unnamed) = new.claim(path, || with_directory(path, Draft::beside))? else {
                    return Ok(Verdict::Write);
                };
                // Another run has got there first.
                new = unnamed;
                Old::at(path)?.ok_or(io::ErrorKind::NotFound)?
            }
        };
        new.check()?;
        let verdict = match role {
            Role::Rows => self.judge_rows(&old),
            _ => self.judge_sgf(&new, &mut old, role),
        };
        if !matches!(verdict, Verdict::Write | Verdict::Replace(_)) {
            return Ok(verdict);
        } else if self.is_dry(role) {
            return check_room(parent_of(path)).map(|()| verdict);
        }
        Ok(if new.replace(&old)? { verdict } else { Verdict::Blocked(Obstacle::Changed) })
    }

    fn judge_rows(&self, old: &Old<'_>) -> Verdict {
        let holds_rows = old.read(|| holds_only_rows(old.path));
        decide_on_rows(holds_rows, self.config, old.hold(&self.protected))
    }

    /// An editor that is saving empties its file for a moment. So an empty file gets some time, and
    /// then `old` becomes what it has been filled with.
    fn judge_sgf(&self, new: &Gathered, old: &mut Old<'_>, role: Role) -> Verdict {
        let compare = |old: &Old<'_>| old.read(|| new.compare_with(old.path, &self.config.options));
        let mut comparison = compare(old);
        if role == Role::OwnFile && matches!(comparison, Ok(Comparison::Empty)) {
            old.wait_for_editor();
            // If it has been emptied once more, the first look stays, and shows it as changed.
            if let Ok(Some(later)) = Old::at(old.path)
                && let filled = compare(&later)
                && !matches!(filled, Ok(Comparison::Empty))
            {
                (*old, comparison) = (later, filled);
            }
        }
        decide(comparison, role, self.config, || old.hold(&self.protected))
    }
}

/// Starts a draft for `path`, and makes its directory if that is missing.
fn with_directory(path: &Path, start: fn(&Path) -> io::Result<Draft>) -> io::Result<Draft> {
    start(path).or_else(|_| fs::create_dir_all(parent_of(path)).and_then(|()| start(path)))
}

/// Fails if it shows without trying that no file can be made in the directory, which may be missing.
pub fn check_room(directory: &Path) -> io::Result<()> {
    let nearest = directory.ancestors().find(|it| fs::symlink_metadata(it).is_ok());
    let nearest = nearest.unwrap_or(Path::new("."));
    match fs::metadata(nearest)?.is_dir() {
        true => check_writable(nearest),
        false => Err(io::ErrorKind::NotADirectory.into()),
    }
}
