//! The SGF of one input, from its first portion until it is written or found not to be needed.

use std::fs;
use std::io::{self, BufReader, Cursor};
use std::path::Path;
use std::time::SystemTime;

use ngf2sgf::Options;

use super::draft::{ClosedDraft, Draft};
use crate::cli::paths::parent_of;
use crate::cli::stored::{Comparison, compare};

const MOST_BYTES_IN_MEMORY: usize = 1 << 20;

/// The SGF of an input so far. While it is short it stays in memory, so a rerun writes nothing.
#[derive(Default)]
pub struct Gathered {
    /// What came before `sgf`, if there was too much.
    draft: Option<Draft>,
    sgf: Vec<u8>,
}

/// The whole SGF of an input.
pub enum Content {
    InMemory(Vec<u8>),
    Drafted(ClosedDraft),
}

/// Where an input's SGF goes, and the time to give the file.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub path: &'a Path,
    pub modified: Option<SystemTime>,
}

impl Gathered {
    /// Adds the SGF of the next portion. Past the limit, all of it goes to a draft for `output`.
    pub fn append(self, more: Vec<u8>, output: &Path) -> io::Result<Self> {
        let Self { draft, mut sgf } = self;
        if sgf.is_empty() {
            sgf = more
        } else {
            sgf.extend(more)
        }
        if sgf.len() <= MOST_BYTES_IN_MEMORY {
            return Ok(Self { draft, sgf });
        }
        let draft = draft.map_or_else(|| with_directories(output, Draft::in_place_of), Ok)?;
        Ok(Self { draft: Some(draft.append(&sgf)?), sgf: Vec::new() })
    }

    pub fn finish(self, target: Target<'_>) -> io::Result<Content> {
        Ok(match self.draft {
            Some(draft) => Content::Drafted(
                draft.append(&self.sgf)?.like(target.path)?.close(target.modified)?,
            ),
            None => Content::InMemory(self.sgf),
        })
    }
}

impl Content {
    /// Writes the target, unless something has its name. In that case the content comes back.
    pub fn create(self, target: Target<'_>) -> io::Result<Option<Self>> {
        match self {
            Self::InMemory(sgf) => Ok((!target.create(&sgf)?).then_some(Self::InMemory(sgf))),
            Self::Drafted(draft) => Ok(draft.claim(target.path)?.map(Self::Drafted)),
        }
    }

    /// Writes the target in place of the file that is there, with that file's access rights.
    pub fn replace(self, Target { path, modified }: Target<'_>) -> io::Result<()> {
        let draft = match self {
            Self::InMemory(sgf) => {
                Draft::in_place_of(path)?.append(&sgf)?.like(path)?.close(modified)?
            }
            Self::Drafted(draft) => draft,
        };
        draft.replace(path)
    }

    /// Compares this SGF, which was made with `options`, with the file at `output`.
    pub fn compare_with(&self, output: &Path, options: &Options) -> io::Result<Comparison> {
        match self {
            Self::InMemory(sgf) => compare(Cursor::new(sgf), output, options),
            Self::Drafted(draft) => compare(BufReader::new(draft.read_back()?), output, options),
        }
    }
}

impl Target<'_> {
    /// Writes the file, and gives true. Gives false if something has its name already.
    pub fn create(self, sgf: &[u8]) -> io::Result<bool> {
        let draft =
            with_directories(self.path, Draft::beside)?.append(sgf)?.close(self.modified)?;
        Ok(draft.claim(self.path)?.is_none())
    }
}

/// Starts a draft for `path`, and first makes its directory if that is missing.
fn with_directories(path: &Path, start: fn(&Path) -> io::Result<Draft>) -> io::Result<Draft> {
    match start(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            fs::create_dir_all(parent_of(path))?;
            start(path)
        }
        other => other,
    }
}
