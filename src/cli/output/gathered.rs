//! The SGF of one input, from its first portion until it is written or found not to be needed.

use std::fs;
use std::io::{self, BufReader, Cursor};
use std::path::Path;

use ngf2sgf::Options;

use super::draft::Draft;
use crate::cli::paths::parent_of;
use crate::cli::stored::{Comparison, compare};

const MOST_BYTES_IN_MEMORY: usize = 1 << 20;

/// While the SGF is short it stays in memory, so a rerun writes nothing.
pub enum Gathered {
    InMemory(Vec<u8>),
    Drafted(Draft),
}

impl Gathered {
    /// Adds the SGF of the next portion. Past the limit, all of it goes to a draft for `output`.
    pub fn append(self, mut more: Vec<u8>, output: &Path) -> io::Result<Self> {
        match self {
            Self::InMemory(mut sgf) if sgf.len() + more.len() <= MOST_BYTES_IN_MEMORY => {
                sgf.append(&mut more);
                Ok(Self::InMemory(sgf))
            }
            _ => self.into_draft(output, Draft::in_place_of)?.append(&more).map(Self::Drafted),
        }
    }

    /// The draft with all of the SGF. If there is none yet, `start` makes it for `output`, whose
    /// directory is made too if it is missing.
    pub fn into_draft(
        self,
        output: &Path,
        start: fn(&Path) -> io::Result<Draft>,
    ) -> io::Result<Draft> {
        match self {
            Self::Drafted(draft) => Ok(draft),
            Self::InMemory(sgf) => start(output)
                .or_else(|_| fs::create_dir_all(parent_of(output)).and_then(|()| start(output)))?
                .append(&sgf),
        }
    }

    /// Compares this SGF, which was made with `options`, with the file at `output`.
    pub fn compare_with(&self, output: &Path, options: &Options) -> io::Result<Comparison> {
        match self {
            Self::InMemory(sgf) => compare(Cursor::new(sgf), output, options),
            Self::Drafted(draft) => compare(BufReader::new(draft.reopen()?), output, options),
        }
    }
}
