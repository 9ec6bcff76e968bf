//! The new contents of a regular file, from the first byte until they are committed.

use std::borrow::Cow;
use std::io::{self, BufReader, Cursor};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, mem};

use super::context::{WriteContext, check_dir_writable};
use super::existing::ExistingFile;
use super::persist::{self, Creation, Replacement};
use super::temp_file::{TempDirUnusable, TempFile};
use crate::cli::compare::{Comparison, GameHints, compare};
use crate::cli::output::policy::{Outcome, OutputKind, Refusal, decide_sgf};
use crate::cli::paths::{is_missing, parent_dir};

const MAX_BYTES_IN_MEMORY: usize = 1 << 20;

/// A file that does not appear at its path until [`Self::commit`]. Dropping it leaves no trace.
pub struct PendingFile {
    context: &'static WriteContext,
    path: Cow<'static, Path>,
    kind: OutputKind,
    /// The contents while they are small, so that a rerun over small files writes nothing.
    buffer: Vec<u8>,
    /// Once this exists it has all the contents, and `buffer` is empty.
    temp: Option<TempFile>,
    length: u64,
    game_hints: Vec<GameHints>,
    /// Whether a dry run has dropped the contents, because there was no file to compare them with.
    is_discarded: bool,
    /// The mtime to give the file, under `--keep-times`.
    pub mtime: Option<SystemTime>,
}

impl PendingFile {
    pub fn new(
        path: impl Into<Cow<'static, Path>>,
        kind: OutputKind,
        context: &'static WriteContext,
    ) -> Self {
        Self {
            context,
            path: path.into(),
            kind,
            buffer: Vec::new(),
            temp: None,
            length: 0,
            game_hints: Vec::new(),
            is_discarded: false,
            mtime: None,
        }
    }

    /// Like [`Self::new`], but creates the temporary file at once, so that an unwritable path fails
    /// before anything is converted.
    pub fn new_checked(
        path: PathBuf,
        kind: OutputKind,
        context: &'static WriteContext,
    ) -> io::Result<Self> {
        let mut file = Self::new(path, kind, context);
        if file.is_dry_run() {
            // Unlike `-d`, these outputs do not create their directory, so it must exist.
            fs::metadata(parent_dir(&file.path))?;
            // `--check` must pass in a read-only checkout if there is nothing to write.
            if !context.config.fail_if_outdated {
                check_dir_writable(parent_dir(&file.path))?;
            }
        } else {
            file.temp = Some(TempFile::for_replacing(&file.path)?);
        }
        Ok(file)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn is_dry_run(&self) -> bool {
        self.context.is_dry_run(self.kind)
    }

    /// Appends bytes. The offsets in `game_hints` are relative to `bytes`.
    pub fn append(&mut self, bytes: Vec<u8>, game_hints: &[GameHints]) -> io::Result<()> {
        if !self.is_dry_run() {
            return self.append_or_spill(bytes, game_hints, |path| {
                with_create_dir_all(path, TempFile::for_replacing)
            });
        }
        if self.is_discarded || is_missing(&self.path)? {
            self.is_discarded = true;
            return Ok(());
        }
        let result = self.append_or_spill(bytes, game_hints, |_| TempFile::in_temp_dir());
        result.map_err(|error| io::Error::other(TempDirUnusable(error)))
    }

    fn append_or_spill(
        &mut self,
        bytes: Vec<u8>,
        game_hints: &[GameHints],
        create_temp: fn(&Path) -> io::Result<TempFile>,
    ) -> io::Result<()> {
        for hints in game_hints {
            self.game_hints.push(GameHints { offset: self.length + hints.offset, ..*hints });
        }
        self.length += bytes.len() as u64;
        if self.buffer.is_empty() {
            self.buffer = bytes;
        } else {
            self.buffer.extend(bytes);
        }
        if self.temp.is_some() || self.buffer.len() > MAX_BYTES_IN_MEMORY {
            self.temp = Some(self.take_temp(create_temp)?);
        }
        Ok(())
    }

    /// Returns a temporary file with all the contents. Calls `create` if there is none yet.
    fn take_temp(&mut self, create: fn(&Path) -> io::Result<TempFile>) -> io::Result<TempFile> {
        let mut temp = match self.temp.take() {
            Some(temp) => temp,
            None => create(&self.path)?,
        };
        temp.write_all(&mem::take(&mut self.buffer))?;
        Ok(temp)
    }

    /// Creates the file, or replaces an existing one if the policy allows that. A dry run only
    /// returns what would happen.
    pub fn commit(self) -> Outcome {
        self.try_commit().unwrap_or_else(Outcome::write_failed)
    }

    fn try_commit(mut self) -> io::Result<Outcome> {
        let path = self.path.clone();
        if let Some(existing) = self.stat_existing(&path)? {
            return self.commit_over(existing);
        }
        if self.is_dry_run() {
            check_dir_writable(parent_dir(&path))?;
            return Ok(Outcome::Written);
        }
        let temp = self.take_temp(|path| with_create_dir_all(path, TempFile::for_creating))?;
        match persist::create(temp, &path, self.mtime)? {
            Creation::Done => Ok(Outcome::Written),
            Creation::PathTaken { contents } => {
                self.buffer = contents;
                let existing = ExistingFile::stat(&path)?.ok_or(io::ErrorKind::NotFound)?;
                self.commit_over(existing)
            }
        }
    }

    fn stat_existing<'a>(&self, path: &'a Path) -> io::Result<Option<ExistingFile<'a>>> {
        if self.is_discarded {
            return Ok(None);
        }
        match self.kind {
            OutputKind::PerInput if self.context.is_out_dir_new => Ok(None),
            OutputKind::PerInput => ExistingFile::stat(path),
            OutputKind::Collection | OutputKind::JsonLines => {
                ExistingFile::stat_when_unlocked(path)
            }
        }
    }

    fn commit_over(mut self, mut existing: ExistingFile<'_>) -> io::Result<Outcome> {
        // Contents that a full disk has truncated would mislead the comparison.
        if let Some(temp) = &self.temp {
            temp.check_delayed_errors()?;
        }
        let outcome = match self.kind {
            OutputKind::JsonLines => self.context.decide_json_lines(&existing)?,
            OutputKind::PerInput | OutputKind::Collection => {
                let comparison = self.compare_retrying_if_empty(&mut existing)?;
                let check_protection = || existing.protection(&self.context.protected);
                decide_sgf(comparison, self.kind, self.context.config, check_protection)?
            }
        };
        let has_changed = match outcome {
            Outcome::Written | Outcome::Replaced(_) => {
                self.replace(&existing)? == Replacement::TargetChanged
            }
            // A file that was read while an editor saved it may have been refused for nothing.
            Outcome::Refused(_) => existing.has_changed()?,
            Outcome::Unchanged(_) | Outcome::Skipped { .. } => false,
        };
        Ok(if has_changed { Outcome::Refused(Refusal::ChangedConcurrently) } else { outcome })
    }

    /// Compares the contents with `existing`.
    ///
    /// An editor truncates its file for a moment while it saves. So an empty per-input output is
    /// examined again after up to a second, and `existing` is updated if it has been filled.
    fn compare_retrying_if_empty(&self, existing: &mut ExistingFile<'_>) -> io::Result<Comparison> {
        let first = self.compare_with(existing).unwrap_or_else(Comparison::Unreadable);
        if self.kind != OutputKind::PerInput || !matches!(first, Comparison::Empty) {
            return Ok(first);
        }
        existing.wait_for_editor();
        let Some(later) = ExistingFile::stat(existing.path)? else { return Ok(first) };
        let second = self.compare_with(&later).unwrap_or_else(Comparison::Unreadable);
        // Keeping the first `stat` makes a file that was truncated again count as changed.
        if !matches!(second, Comparison::Empty) {
            *existing = later;
        }
        Ok(second)
    }

    fn compare_with(&self, existing: &ExistingFile<'_>) -> io::Result<Comparison> {
        let old = existing.open()?;
        let options = &self.context.config.options;
        match &self.temp {
            None => compare(&old, Cursor::new(&self.buffer), &self.game_hints, options),
            Some(temp) => compare(&old, BufReader::new(temp.rewound()?), &self.game_hints, options),
        }
    }

    fn replace(&mut self, existing: &ExistingFile<'_>) -> io::Result<Replacement> {
        if self.is_dry_run() {
            check_dir_writable(parent_dir(existing.path))?;
            existing.check_replaceable()?;
            return Ok(Replacement::Done);
        }
        let temp = self.take_temp(TempFile::for_replacing)?;
        persist::replace(temp, existing, self.mtime)
    }
}

/// Calls `create`. If that fails, creates the parent directory of `path` and calls it again.
fn with_create_dir_all(
    path: &Path,
    create: fn(&Path) -> io::Result<TempFile>,
) -> io::Result<TempFile> {
    create(path).or_else(|_| {
        fs::create_dir_all(parent_dir(path))?;
        create(path)
    })
}
