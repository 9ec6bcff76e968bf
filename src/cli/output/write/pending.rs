//! The new text of a file, from its first bytes until it is written or found not to be needed.

use std::io::{self, BufReader, Cursor};
use std::mem;
use std::path::Path;

use ngf2sgf::Options;

use super::existing::ExistingFile;
use super::mtime::KeptTime;
use super::temp_file::TempFile;
use crate::cli::compare::{Comparison, compare};
use crate::cli::convert::GameHints;
use crate::cli::paths::is_missing;

const MAX_BYTES_IN_MEMORY: usize = 1 << 20;

/// While the text is short it stays in memory, so a rerun writes nothing.
#[derive(Default)]
pub struct PendingFile {
    in_memory: Vec<u8>,
    /// Once there is a draft, it has all of the text.
    draft: Option<TempFile>,
    length: u64,
    game_hints: Vec<GameHints>,
    /// Whether a dry run has found no file to compare the text with, and so has not kept it.
    pub(super) is_dropped: bool,
    /// The modification time that the file is to get.
    pub modified: Option<KeptTime>,
}

impl PendingFile {
    /// Adds text, with the caveats of the games in it. Past the limit, `start` makes a draft for it.
    pub(super) fn append(
        &mut self,
        more: Vec<u8>,
        game_hints: &[GameHints],
        start: impl FnOnce() -> io::Result<TempFile>,
    ) -> io::Result<()> {
        self.game_hints.extend(
            game_hints.iter().map(|&it| GameHints { offset: self.length + it.offset, ..it }),
        );
        self.length += more.len() as u64;
        match &mut self.draft {
            Some(draft) => return draft.write_all(&more),
            None if self.in_memory.is_empty() => self.in_memory = more,
            None => self.in_memory.extend(more),
        }
        if self.in_memory.len() > MAX_BYTES_IN_MEMORY {
            self.draft = Some(self.take_draft(start)?);
        }
        Ok(())
    }

    pub(super) fn drafted(
        mut self,
        start: impl FnOnce() -> io::Result<TempFile>,
    ) -> io::Result<Self> {
        Ok(Self { draft: Some(self.take_draft(start)?), ..self })
    }

    /// The draft with all of the text. If there is none yet, `start` makes it.
    fn take_draft(&mut self, start: impl FnOnce() -> io::Result<TempFile>) -> io::Result<TempFile> {
        let mut draft = self.draft.take().map_or_else(start, Ok)?;
        draft.write_all(&mem::take(&mut self.in_memory)).map(|()| draft)
    }

    /// Fails if a full disk has lost some of the text, which would mislead a comparison.
    pub(super) fn check(&self) -> io::Result<()> {
        self.draft.as_ref().map_or(Ok(()), TempFile::check)
    }

    /// Compares this SGF, which was made with `options`, with the file at `path`.
    pub(super) fn compare_with(&self, path: &Path, options: &Options) -> io::Result<Comparison> {
        match &self.draft {
            None => compare(Cursor::new(&self.in_memory), &self.game_hints, path, options),
            Some(draft) => {
                compare(BufReader::new(draft.rewound()?), &self.game_hints, path, options)
            }
        }
    }

    /// Writes a new file, and gives `None`. If something has that name, the text is given back.
    pub(super) fn claim(
        mut self,
        path: &Path,
        start: impl FnOnce() -> io::Result<TempFile>,
    ) -> io::Result<Option<Self>> {
        let draft = self.take_draft(start)?.for_new_file(path)?.close(self.modified)?;
        let text = draft.claim(path, || is_missing(path))?;
        Ok(text.map(|in_memory| Self { in_memory, ..self }))
    }

    /// Takes the place of `old`. False if that file has changed.
    pub(super) fn replace(mut self, old: &ExistingFile<'_>) -> io::Result<bool> {
        self.take_draft(|| TempFile::in_place_of(old.path))?.replace(old, self.modified)
    }
}
