//! Puts one input's SGF under its own name, without damaging what is there.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::Path;

use ngf2sgf::sgf::same_but_for_version;
use serde::Serialize;

use super::draft::{Draft, create_whole};
use super::protect::ProtectedFiles;
use crate::cli::args::Existing;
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

/// The SGF of one input.
pub enum Content {
    /// Needs no write access unless something changes.
    InMemory(Vec<u8>),
    Drafted(Draft),
}

#[derive(Clone, Copy)]
pub struct Publisher<'a> {
    existing: Existing,
    protected: &'a ProtectedFiles<'a>,
    /// New outputs come in runs, and looking before each one would cost a tenth of the time.
    expects_new: bool,
}

impl<'a> Publisher<'a> {
    pub fn new(existing: Existing, protected: &'a ProtectedFiles<'a>) -> Self {
        Self { existing, protected, expects_new: false }
    }

    pub fn publish(&mut self, content: Content, output: &Path) -> Result<Status, Diagnostic> {
        if let Content::InMemory(sgf) = &content
            && self.expects_new
            && create_whole(output, sgf).is_ok()
        {
            return Ok(Status::Ok);
        }
        self.expects_new = fs::symlink_metadata(output).is_err();
        let created = match content {
            _ if !self.expects_new => return self.update(content, output),
            Content::InMemory(sgf) => create_whole(output, &sgf),
            Content::Drafted(draft) => draft.claim(output),
        };
        created.map(|()| Status::Ok).map_err(|error| Diagnostic::write_failed(output, &error))
    }

    fn update(&self, content: Content, output: &Path) -> Result<Status, Diagnostic> {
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
        if content.matches(output).unwrap_or(false) {
            return Ok(Status::Unchanged);
        }
        if let Some(objection) = self.protected.objection(output) {
            return refuse(
                Trouble::OutputProtected,
                &format!("{objection}, and is never replaced"),
            );
        }
        match self.existing {
            Existing::Fail => refuse(
                Trouble::OutputExists,
                "exists and differs; pass -f/--force to replace it, or --skip-existing to leave it",
            ),
            Existing::Skip => Ok(Status::Skipped),
            Existing::Replace => {
                let replaced = content.into_draft(output).and_then(|draft| draft.replace(output));
                replaced
                    .map(|()| Status::Ok)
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

    fn matches(&self, output: &Path) -> io::Result<bool> {
        let old = BufReader::new(File::open(output)?);
        match self {
            Self::InMemory(sgf) => same_but_for_version(&sgf[..], old),
            Self::Drafted(draft) => same_but_for_version(draft.read_back()?, old),
        }
    }
}
