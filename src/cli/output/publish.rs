//! Puts one input's SGF under its own name, without damaging what is there.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::mem;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, MutexGuard};
use std::time::SystemTime;

use ngf2sgf::stored::{Standing, examine};
use serde::Serialize;

use super::draft::{ClosedDraft, Draft};
use super::protect::ProtectedFiles;
use crate::cli::config::{Config, Existing};
use crate::cli::convert::Converted;
use crate::cli::diagnostic::{Diagnostic, Trouble};
use crate::cli::paths::printable;

const MOST_BYTES_IN_MEMORY: usize = 1 << 20;

/// What became of an input.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Ok,
    Unchanged,
    Skipped,
    Failed,
}

/// What became of an output, and what the user should hear of it.
type Published = (Status, Option<Diagnostic>);

/// Writes the files of `--out-dir` and `--beside`, on the threads that convert.
pub struct Publisher<'a> {
    config: &'a Config,
    protected: ProtectedFiles<'a>,
    /// The SGF of long inputs, each left for the portion that comes next. The key is the output and
    /// that portion's number, and `None` is left once the input has failed.
    unfinished: Mutex<HashMap<(&'a Path, u64), Option<Gathered>>>,
    was_left: Condvar,
    /// Whether the last output was new. The next is then written without a look at the disk first,
    /// which saves a twentieth of the time.
    expects_new: AtomicBool,
}

/// The SGF of an input so far. While it is short it stays in memory, so a rerun writes nothing.
#[derive(Default)]
struct Gathered {
    /// What came before `sgf`, if there was too much.
    draft: Option<Draft>,
    sgf: Vec<u8>,
}

/// The whole SGF of an input.
enum Content {
    InMemory(Vec<u8>),
    Drafted(ClosedDraft),
}

/// Where an input's SGF goes, and the time to give the file.
#[derive(Clone, Copy)]
struct Target<'a> {
    path: &'a Path,
    modified: Option<SystemTime>,
}

impl<'a> Publisher<'a> {
    pub fn new(config: &'a Config, protected: ProtectedFiles<'a>) -> Self {
        let (unfinished, was_left, expects_new) = Default::default();
        Self { config, protected, unfinished, was_left, expects_new }
    }

    /// Takes the SGF of a portion, if its input has a file of its own. With the last portion, that
    /// file is written or left alone. Nothing is written for an input that has failed.
    pub fn publish(&self, converted: &mut Converted) -> Status {
        let (input, has_error) = (converted.input, converted.has_error());
        let Some(output) = input.output.as_deref() else {
            return if has_error { Status::Failed } else { Status::Ok };
        };
        let earlier = self.take_over(output, converted.number).filter(|_| !has_error);
        let sgf = mem::take(&mut converted.sgf);
        let mut unfinished = None;
        let published = earlier.map_or(Ok((Status::Failed, None)), |earlier| {
            let gathered = earlier.append(sgf, output)?;
            if converted.is_last {
                return self.create_or_update(gathered, &input.path, output);
            }
            unfinished = Some(gathered);
            Ok((Status::Ok, None))
        });
        if !converted.is_last {
            self.lock().insert((output, converted.number + 1), unfinished);
            self.was_left.notify_all();
        }
        let (status, diagnostic) = published.unwrap_or_else(|error| {
            (Status::Failed, Some(Diagnostic::write_failed(output, &error)))
        });
        converted.diagnostics.extend(diagnostic);
        status
    }

    /// Waits for the SGF of the portions before this one. `None` if one of them has failed.
    fn take_over(&self, output: &'a Path, number: u64) -> Option<Gathered> {
        if number == 0 {
            return Some(Gathered::default());
        }
        let key = (output, number);
        let unfinished = self.was_left.wait_while(self.lock(), |it| !it.contains_key(&key));
        unfinished.expect("a worker panicked").remove(&key).flatten()
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<(&'a Path, u64), Option<Gathered>>> {
        self.unfinished.lock().expect("a worker panicked")
    }

    fn create_or_update(
        &self,
        gathered: Gathered,
        input: &Path,
        output: &Path,
    ) -> io::Result<Published> {
        let modified =
            self.config.keeps_times.then(|| fs::metadata(input)?.modified()).transpose()?;
        let target = Target { path: output, modified };
        let mut content = match gathered.draft {
            Some(draft) => Content::Drafted(draft.append(&gathered.sgf)?.close(modified)?),
            None => Content::InMemory(gathered.sgf),
        };
        if let Content::InMemory(sgf) = &content
            && self.expects_new.load(Relaxed)
            && let Ok(None) = target.draft_of(sgf).and_then(|draft| draft.claim(output))
        {
            return Ok((Status::Ok, None));
        }
        let is_new = fs::symlink_metadata(output).is_err();
        self.expects_new.store(is_new, Relaxed);
        if is_new {
            // Another run may get there first. Its file is then compared like any other.
            let Some(draft) = content.into_closed(target)?.claim(output)? else {
                return Ok((Status::Ok, None));
            };
            content = Content::Drafted(draft);
        }
        self.update(content, target)
    }

    /// Decides on an output that exists.
    fn update(&self, content: Content, target: Target<'_>) -> io::Result<Published> {
        let about = |trouble, why: &str| {
            Diagnostic::of(trouble, format!("{} {why}", printable(target.path)))
        };
        let refuse = |trouble, why: &str| Ok((Status::Failed, Some(about(trouble, why))));
        let keep = |status, trouble: Trouble, why: &str| {
            let is_told = !self.config.allows(trouble.code());
            Ok((status, is_told.then(|| about(trouble, why).into_warning())))
        };
        if fs::metadata(target.path).is_ok_and(|old| !old.is_file()) {
            let why = "is not a regular file, and is never replaced";
            return refuse(Trouble::OutputProtected, why);
        }
        // Nothing is known of a file that cannot be read, so it is kept like an edited one.
        let standing = content.examine(target.path, self.config).unwrap_or(Standing::Edited);
        if standing == Standing::Same {
            return Ok((Status::Unchanged, None));
        }
        if let Some(objection) = self.protected.objection(target.path) {
            let why = format!("{objection}, and is never replaced");
            return refuse(Trouble::OutputProtected, &why);
        }
        match (standing, self.config.existing) {
            (_, Existing::Replace)
            | (Standing::Replaceable | Standing::OfOtherRelease, Existing::Update) => {
                content.into_closed(target)?.replace(target.path).map(|()| (Status::Ok, None))
            }
            (Standing::WithoutChecksum(ids), _) if ids.is_empty() => Ok((Status::Unchanged, None)),
            (Standing::WithoutChecksum(ids), _) => {
                let why = format!(
                    "is from an earlier release, and differs in {}; the change may be your own, \
                     so it is kept; if it is not, delete the file and run again",
                    Vec::from_iter(ids).join(", ")
                );
                keep(Status::Unchanged, Trouble::OutputOutdated, &why)
            }
            (Standing::OfOtherRelease, _) => {
                let why = "is from another release, and differs; pass -u/--update to replace it";
                keep(Status::Unchanged, Trouble::OutputOutdated, why)
            }
            (_, Existing::Skip) => Ok((Status::Skipped, None)),
            (Standing::Replaceable, _) => {
                let why = "differs, and has not been edited; pass -u/--update to replace it";
                refuse(Trouble::OutputExists, why)
            }
            (Standing::HasMore, _) => {
                let why = "has a game or moves that the input lacks, and may be the only copy; \
                           move or delete it, and run again";
                refuse(Trouble::OutputExists, why)
            }
            (_, Existing::Update) => {
                let why = "differs, and may be your own work, so it is kept";
                keep(Status::Skipped, Trouble::OutputEdited, why)
            }
            (_, Existing::Fail) => {
                let why = "differs, and may be your own work; pass -u/--update or --skip-existing \
                           to keep it and succeed, or -f/--force to replace it";
                refuse(Trouble::OutputExists, why)
            }
        }
    }
}

impl Gathered {
    fn append(self, more: Vec<u8>, output: &Path) -> io::Result<Self> {
        let Self { draft, mut sgf } = self;
        if sgf.is_empty() {
            sgf = more
        } else {
            sgf.extend(more)
        }
        if sgf.len() <= MOST_BYTES_IN_MEMORY {
            return Ok(Self { draft, sgf });
        }
        let draft = draft.map_or_else(|| Draft::with_directories(output), Ok)?;
        Ok(Self { draft: Some(draft.append(&sgf)?), sgf: Vec::new() })
    }
}

impl Target<'_> {
    fn draft_of(self, sgf: &[u8]) -> io::Result<ClosedDraft> {
        Draft::with_directories(self.path)?.append(sgf)?.close(self.modified)
    }
}

impl Content {
    fn into_closed(self, target: Target<'_>) -> io::Result<ClosedDraft> {
        match self {
            Self::InMemory(sgf) => target.draft_of(&sgf),
            Self::Drafted(draft) => Ok(draft),
        }
    }

    fn examine(&self, output: &Path, config: &Config) -> io::Result<Standing> {
        let stored = BufReader::new(File::open(output)?);
        match self {
            Self::InMemory(sgf) => examine(&sgf[..], stored, &config.options),
            Self::Drafted(draft) => {
                examine(BufReader::new(draft.read_back()?), stored, &config.options)
            }
        }
    }
}
