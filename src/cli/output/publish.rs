//! Puts one input's SGF under its own name, without damaging what is there.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::Path;

use ngf2sgf::Options;
use ngf2sgf::stored::{Likeness, compare};
use serde::Serialize;

use super::draft::{Draft, create_whole};
use super::protect::ProtectedFiles;
use crate::cli::args::{Config, Existing};
use crate::cli::diagnostic::{Diagnostic, Severity, Trouble};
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

/// What became of an output, with any warning about it, or why it failed.
type Published = Result<(Status, Option<Diagnostic>), Diagnostic>;

/// The SGF of one input.
pub enum Content {
    /// Needs no write access unless something changes.
    InMemory(Vec<u8>),
    Drafted(Draft),
}

#[derive(Clone, Copy)]
pub struct Publisher<'a> {
    config: &'a Config,
    protected: &'a ProtectedFiles<'a>,
    /// New outputs come in runs, and looking before each one would cost a tenth of the time.
    expects_new: bool,
}

impl<'a> Publisher<'a> {
    pub fn new(config: &'a Config, protected: &'a ProtectedFiles<'a>) -> Self {
        Self { config, protected, expects_new: false }
    }

    pub fn publish(&mut self, content: Content, output: &Path) -> Published {
        if let Content::InMemory(sgf) = &content
            && self.expects_new
            && create_whole(output, sgf).is_ok()
        {
            return Ok((Status::Ok, None));
        }
        self.expects_new = fs::symlink_metadata(output).is_err();
        let created = match content {
            _ if !self.expects_new => return self.update(content, output),
            Content::InMemory(sgf) => create_whole(output, &sgf),
            Content::Drafted(draft) => draft.claim(output),
        };
        created
            .map(|()| (Status::Ok, None))
            .map_err(|error| Diagnostic::write_failed(output, &error))
    }

    fn update(&self, content: Content, output: &Path) -> Published {
        let refuse = |trouble, why: &str| {
            Err(Diagnostic::of(trouble, format!("{} {why}", printable(output))))
        };
        if fs::metadata(output).is_ok_and(|old| !old.is_file()) {
            return refuse(
                Trouble::OutputProtected,
                "is not a regular file, and is never replaced",
            );
        }
        // A file that cannot be read counts as different.
        let is_forced = self.config.existing == Existing::Replace;
        match content.compare(output, &self.config.options) {
            Ok(Likeness::Same) => return Ok((Status::Unchanged, None)),
            Ok(Likeness::Earlier) if !is_forced => return Ok((Status::Unchanged, None)),
            Ok(Likeness::Outdated) if !is_forced => {
                let message = format!(
                    "{} is from release 0.1.0, which misread a name, rank, result or komi in it; \
                     pass -f/--force to correct it",
                    printable(output)
                );
                let warning = Diagnostic {
                    severity: Severity::Warning,
                    ..Diagnostic::of(Trouble::OutputOutdated, message)
                };
                return Ok((Status::Unchanged, Some(warning)));
            }
            _ => {}
        }
        if let Some(objection) = self.protected.objection(output) {
            return refuse(
                Trouble::OutputProtected,
                &format!("{objection}, and is never replaced"),
            );
        }
        match self.config.existing {
            Existing::Fail => refuse(
                Trouble::OutputExists,
                "exists and differs; pass -f/--force to replace it, or --skip-existing to leave it",
            ),
            Existing::Skip => Ok((Status::Skipped, None)),
            Existing::Replace => {
                let replaced = content.into_draft(output).and_then(|draft| draft.replace(output));
                replaced
                    .map(|()| (Status::Ok, None))
                    .map_err(|error| Diagnostic::write_failed(output, &error))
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
        match self {
            Self::InMemory(mut sgf) if sgf.len() + more.len() <= MOST_BYTES_IN_MEMORY => {
                sgf.extend_from_slice(more);
                Ok(Self::InMemory(sgf))
            }
            _ => self.into_draft(output)?.append(more).map(Self::Drafted),
        }
    }

    fn into_draft(self, output: &Path) -> io::Result<Draft> {
        match self {
            Self::Drafted(draft) => Ok(draft),
            Self::InMemory(sgf) => Draft::with_directories(output)?.append(&sgf),
        }
    }

    fn compare(&self, output: &Path, options: &Options) -> io::Result<Likeness> {
        let old = BufReader::new(File::open(output)?);
        match self {
            Self::InMemory(sgf) => compare(&sgf[..], old, options),
            Self::Drafted(draft) => compare(draft.read_back()?, old, options),
        }
    }
}
