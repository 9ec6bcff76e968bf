//! Puts one input's SGF under its own name, without damaging what is there.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use super::args::Existing;
use super::diagnostic::{Diagnostic, Trouble};
use super::draft::{Draft, create_whole};
use super::guard::Guard;
use super::paths::printable;
use super::report::Status;

pub enum Content<'a> {
    /// Needs no write access unless something changes.
    InMemory(&'a [u8]),
    Drafted(Draft),
}

pub struct Publisher<'a> {
    existing: Existing,
    guard: &'a Guard,
    /// New outputs come in runs, and looking before each one would cost a tenth of the time.
    expects_new: bool,
}

impl<'a> Publisher<'a> {
    pub fn new(existing: Existing, guard: &'a Guard) -> Self {
        Self { existing, guard, expects_new: false }
    }

    pub fn publish(&mut self, content: Content<'_>, output: &Path) -> Result<Status, Diagnostic> {
        if let Content::InMemory(sgf) = content
            && self.expects_new
            && create_whole(output, sgf).is_ok()
        {
            return Ok(Status::Ok);
        }
        self.expects_new = fs::symlink_metadata(output).is_err();
        let created = match content {
            _ if !self.expects_new => return self.update(content, output),
            Content::InMemory(sgf) => create_whole(output, sgf),
            Content::Drafted(draft) => draft.claim(output),
        };
        created.map(|()| Status::Ok).map_err(|error| Diagnostic::write_failed(output, &error))
    }

    fn update(&self, content: Content<'_>, output: &Path) -> Result<Status, Diagnostic> {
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
        if let Some(objection) = self.guard.objection(output) {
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

impl Content<'_> {
    fn into_draft(self, output: &Path) -> io::Result<Draft> {
        match self {
            Self::Drafted(draft) => Ok(draft),
            Self::InMemory(sgf) => Draft::with_directories(output)?.append(sgf),
        }
    }

    fn matches(&self, output: &Path) -> io::Result<bool> {
        let old = BufReader::new(File::open(output)?);
        match self {
            Self::InMemory(sgf) => same_but_for_version(*sgf, old),
            Self::Drafted(draft) => same_but_for_version(draft.read_back()?, old),
        }
    }
}

fn same_but_for_version(mut new: impl BufRead, mut old: impl BufRead) -> io::Result<bool> {
    const LONGEST_VERSION: u64 = 64;
    let (mut new_line, mut old_line) = (Vec::new(), Vec::new());
    loop {
        new_line.clear();
        old_line.clear();
        let length = new.read_until(b'\n', &mut new_line)?;
        (&mut old).take(length as u64 + LONGEST_VERSION).read_until(b'\n', &mut old_line)?;
        let is_same = new_line == old_line
            || around_version(&new_line)
                .is_some_and(|parts| Some(parts) == around_version(&old_line));
        if !is_same || length == 0 {
            return Ok(is_same);
        }
    }
}

/// The text before and after our version, on the first line of a game.
fn around_version(line: &[u8]) -> Option<(&[u8], &[u8])> {
    const APPLICATION: &[u8] = b"]AP[ngf2sgf:";
    let start = memchr::memmem::find(line, APPLICATION).filter(|_| line.starts_with(b"(;"))?;
    let (before, version) = line.split_at(start + APPLICATION.len());
    Some((before, &version[memchr::memchr(b']', version)?..]))
}
