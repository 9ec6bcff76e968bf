//! The one way by which a file gets its name, or takes the place of another. Only this folder can
//! rename a draft, so no destination can go around [`decide`].

mod draft;
mod gathered;

use std::fs::{self, Metadata};
use std::io;
use std::path::Path;
use std::time::SystemTime;

use draft::Draft;
pub use gathered::Gathered;

use super::decide::{Obstacle, Pin, Role, Verdict, decide};
use super::platform::check_writable;
use super::protect::{ProtectedFiles, Protection};
use crate::cli::config::{Config, Destination, Existing};
use crate::cli::convert::Caveat;
use crate::cli::diagnostic::Code;
use crate::cli::paths::parent_of;
use crate::cli::stored::{Comparison, Review, compare_rows};

pub struct Gate {
    config: &'static Config,
    pub protected: ProtectedFiles<'static>,
    /// Whether the directory of the outputs is new. They are then written without a look at the
    /// disk first, which saves a twentieth of the time.
    expects_new: bool,
}

/// A file that is in the way, as it was before it was compared.
struct Old {
    is_regular: bool,
    pin: Option<Pin>,
    stamp: Stamp,
}

/// The size and the time of a file, or `None` for a link to nothing.
type Stamp = Option<(u64, Option<SystemTime>)>;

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
            check_room(parent_of(path))?;
        }
        Gathered::default().drafted(|| self.draft_for(path, role))
    }

    /// Adds to what is gathered for the file at `path`.
    pub fn add(
        &self,
        new: &mut Gathered,
        (bytes, caveats): (Vec<u8>, &[Caveat]),
        path: &Path,
        role: Role,
    ) -> io::Result<()> {
        new.append(bytes, caveats, || self.draft_for(path, role))
    }

    fn draft_for(&self, path: &Path, role: Role) -> io::Result<Draft> {
        match role {
            _ if self.is_dry(role) => Draft::aside(),
            Role::OwnFile => with_directory(path, Draft::in_place_of),
            _ => Draft::in_place_of(path),
        }
    }

    /// Why the report or the index could not replace the file that is at `path` now.
    pub fn obstacle_to_rows(&self, path: &Path) -> Option<Obstacle> {
        match self.judge(&Old::at(path).ok()??, path, Role::Rows, || compare_rows(path)) {
            Verdict::Keep(obstacle) => Some(obstacle),
            _ => None,
        }
    }

    /// Gives the new file the name `path`, if that loses nothing that the flags do not give up. A
    /// dry run only says what would happen.
    pub fn pass(&self, new: Gathered, path: &Path, role: Role) -> Verdict {
        let compare = |new: &Gathered| match role {
            Role::Rows => compare_rows(path),
            _ => new.compare_with(path, &self.config.options),
        };
        self.try_to_pass(new, path, role, compare)
            .unwrap_or_else(|error| Verdict::Keep(Obstacle::WriteFailed(error)))
    }

    fn try_to_pass(
        &self,
        mut new: Gathered,
        path: &Path,
        role: Role,
        compare: impl FnOnce(&Gathered) -> io::Result<Comparison>,
    ) -> io::Result<Verdict> {
        let skips_look = self.expects_new && role == Role::OwnFile;
        let old = match if skips_look { None } else { Old::at(path)? } {
            Some(old) => old,
            None if self.is_dry(role) => {
                return check_room(parent_of(path)).map(|()| Verdict::Write);
            }
            None => {
                let Some(unnamed) = new.claim(path, || with_directory(path, Draft::beside))? else {
                    return Ok(Verdict::Write);
                };
                // Another run has got there first.
                new = unnamed;
                Old::at(path)?.ok_or(io::ErrorKind::NotFound)?
            }
        };
        new.check()?;
        let verdict = self.judge(&old, path, role, || compare(&new));
        match verdict {
            Verdict::Write | Verdict::Replace(_) if self.is_dry(role) => {
                check_room(parent_of(path))?
            }
            Verdict::Write | Verdict::Replace(_) => {
                let is_as_compared = || fs::metadata(path).ok().map(stamp_of) == old.stamp;
                if !new.replace(path, is_as_compared)? {
                    return Ok(Verdict::Keep(Obstacle::Changed));
                }
            }
            _ => {}
        }
        Ok(verdict)
    }

    fn judge(
        &self,
        old: &Old,
        path: &Path,
        role: Role,
        compare: impl FnOnce() -> io::Result<Comparison>,
    ) -> Verdict {
        if !old.is_regular {
            return Verdict::Keep(Obstacle::Protected(Protection::NotRegular));
        }
        let (comparison, existing) = (compare(), self.config.existing);
        // Asking the disk about a file that stays anyway would only slow a rerun down.
        let stays = match comparison {
            Ok(Comparison::Edited(Review::Whole)) => existing != Existing::Force,
            _ => matches!(comparison, Ok(Comparison::Same)),
        };
        if !stays && let Some(protection) = self.protected.protection_of(path) {
            return Verdict::Keep(Obstacle::Protected(protection));
        }
        match decide(comparison, role, existing, old.pin) {
            Verdict::Keep(obstacle)
                if role == Role::OwnFile
                    && self.config.allows(Code::Trouble(obstacle.trouble())) =>
            {
                Verdict::Skip { is_edited: matches!(obstacle, Obstacle::Behind(_)) }
            }
            verdict => verdict,
        }
    }
}

impl Old {
    fn at(path: &Path) -> io::Result<Option<Self>> {
        let (pin, file) = match fs::symlink_metadata(path) {
            Ok(link) if link.is_symlink() => (Some(Pin::Link), fs::metadata(path).ok()),
            Ok(file) => (file.permissions().readonly().then_some(Pin::ReadOnly), Some(file)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(error),
        };
        let is_regular = file.as_ref().is_none_or(Metadata::is_file);
        Ok(Some(Self { is_regular, pin, stamp: file.map(stamp_of) }))
    }
}

fn stamp_of(file: Metadata) -> (u64, Option<SystemTime>) {
    (file.len(), file.modified().ok())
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

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::cli::output::wording::diagnostic;

    #[test]
    fn a_file_that_is_saved_after_the_comparison_is_kept_even_if_forced() {
        let config = Box::leak(Box::new(Config { existing: Existing::Force, ..Config::default() }));
        let gate = Gate::new(config, ProtectedFiles::new(&[], None));
        for (saved, later, is_kept) in [("old", 0, false), ("own", 5, true), ("mine", 0, true)] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("a.sgf");
            let save = |text: &str, seconds: u64| {
                fs::write(&path, text).unwrap();
                let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000 + seconds);
                fs::File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
            };
            save("old", 0);
            let verdict = gate.try_to_pass(Gathered::default(), &path, Role::OwnFile, |_| {
                save(saved, later);
                Ok(Comparison::Empty)
            });
            assert_eq!(matches!(verdict, Ok(Verdict::Keep(Obstacle::Changed))), is_kept);
            assert_eq!(fs::read_to_string(&path).unwrap(), if is_kept { saved } else { "" });
            assert_eq!(folder.path().read_dir().unwrap().count(), 1);
        }
        for role in [Role::OwnFile, Role::Collection { has_failure: false }] {
            let told = diagnostic(&Obstacle::Changed, Path::new("a.sgf"), role);
            assert_eq!(told.message.advice.as_deref(), Some("run again"));
        }
    }
}
