//! Puts one input's SGF under its own name, without damaging what is there.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::Path;
use std::time::SystemTime;

use ngf2sgf::stored::{Standing, examine};
use serde::Serialize;

use super::draft::{ClosedDraft, Draft, create_unnamed};
use super::protect::ProtectedFiles;
use crate::cli::config::{Config, Existing};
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

/// The SGF of one input. In memory, it needs no write access unless something changes.
pub enum Content<D = Draft> {
    InMemory(Vec<u8>),
    Drafted(D),
}

/// What became of an output, and what the user should hear of it.
pub type Published = (Status, Option<Diagnostic>);

#[derive(Clone, Copy)]
pub struct Publisher<'a> {
    config: &'a Config,
    protected: &'a ProtectedFiles<'a>,
    /// New outputs come in runs, and looking before each one would cost a tenth of the time.
    expects_new: bool,
}

/// Where an input's SGF goes, and the time to give the file.
#[derive(Clone, Copy)]
struct Target<'a> {
    path: &'a Path,
    modified: Option<SystemTime>,
}

impl<'a> Publisher<'a> {
    pub fn new(config: &'a Config, protected: &'a ProtectedFiles<'a>) -> Self {
        Self { config, protected, expects_new: false }
    }

    pub fn publish(&mut self, content: Content, input: &Path, output: &Path) -> Published {
        let modified = self.config.keeps_times.then(|| fs::metadata(input)?.modified()).transpose();
        let published = modified
            .and_then(|modified| self.create_or_update(content, Target { path: output, modified }));
        published.unwrap_or_else(|error| {
            (Status::Failed, Some(Diagnostic::write_failed(output, &error)))
        })
    }

    fn create_or_update(&mut self, content: Content, target: Target<'_>) -> io::Result<Published> {
        let is_new = || fs::symlink_metadata(target.path).is_err();
        self.expects_new = self.expects_new || is_new();
        let mut content = match content {
            Content::InMemory(sgf)
                if self.expects_new
                    && create_unnamed(target.path, &sgf, target.modified).is_ok() =>
            {
                return Ok((Status::Ok, None));
            }
            Content::InMemory(sgf) => Content::InMemory(sgf),
            Content::Drafted(draft) => Content::Drafted(draft.close(target.modified)?),
        };
        self.expects_new = self.expects_new && is_new();
        if self.expects_new {
            // Another run may get there first. Its file is then compared like any other.
            let Some(draft) = content.into_closed(target)?.claim(target.path)? else {
                return Ok((Status::Ok, None));
            };
            content = Content::Drafted(draft);
        }
        self.update(content, target)
    }

    fn update(&self, content: Content<ClosedDraft>, target: Target<'_>) -> io::Result<Published> {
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

impl Default for Content {
    fn default() -> Self {
        Self::InMemory(Vec::new())
    }
}

impl Content {
    pub fn append(self, more: &[u8], output: &Path) -> io::Result<Self> {
        let draft = match self {
            Self::InMemory(mut sgf) if sgf.len() + more.len() <= MOST_BYTES_IN_MEMORY => {
                sgf.extend_from_slice(more);
                return Ok(Self::InMemory(sgf));
            }
            Self::InMemory(sgf) => Draft::with_directories(output)?.append(&sgf)?,
            Self::Drafted(draft) => draft,
        };
        draft.append(more).map(Self::Drafted)
    }
}

impl Content<ClosedDraft> {
    fn into_closed(self, target: Target<'_>) -> io::Result<ClosedDraft> {
        match self {
            Self::InMemory(sgf) => {
                Draft::with_directories(target.path)?.append(&sgf)?.close(target.modified)
            }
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
