//! Puts one input's SGF under its own name, without damaging what is there.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Condvar, Mutex, MutexGuard};
use std::{fs, io, mem};

use super::decide::{Decision, Status, decide};
use super::draft::Draft;
use super::gathered::Gathered;
use super::protect::ProtectedFiles;
use crate::cli::config::{Config, Destination, Existing};
use crate::cli::convert::Converted;
use crate::cli::diagnostic::{Diagnostic, Trouble};
use crate::cli::find::Input;
use crate::cli::paths::printable;
use crate::cli::stored::Comparison;

/// Writes the files of `--out-dir` and `--beside`, on the threads that convert.
pub struct Publisher<'a> {
    config: &'a Config,
    protected: ProtectedFiles<'a>,
    /// A long input comes in portions, each on any thread. A thread leaves the SGF so far here for
    /// the next, under the output's path and the next portion's number. It leaves `None` if the
    /// input has failed.
    unfinished: Mutex<HashMap<(&'a Path, u64), Option<Gathered>>>,
    was_left: Condvar,
    /// Whether the directory of the outputs is new. They are then written without a look at the
    /// disk first, which saves a twentieth of the time.
    expects_new: bool,
}

impl<'a> Publisher<'a> {
    pub fn new(config: &'a Config, protected: ProtectedFiles<'a>) -> Self {
        let (unfinished, was_left) = Default::default();
        let expects_new = matches!(&config.destination, Destination::Directory(it) if !it.exists());
        Self { config, protected, unfinished, was_left, expects_new }
    }

    /// Takes the SGF of a portion, if its input has a file of its own. With the last portion, that
    /// file is written or left alone. Nothing is written for an input that has failed.
    pub fn publish(&self, converted: &mut Converted) -> Decision {
        let (input, has_error) = (converted.input, converted.has_error());
        let Some(output) = input.output.as_deref() else {
            return if has_error { Status::Failed } else { Status::Ok }.into();
        };
        let earlier = self.take_over(output, converted.number).filter(|_| !has_error);
        let sgf = mem::take(&mut converted.sgf);
        let mut unfinished = None;
        let decision = earlier.map_or(Ok(Status::Failed.into()), |earlier| {
            let gathered = earlier.append(sgf, output)?;
            if converted.is_last {
                return self.create_or_update(gathered, input, output);
            }
            unfinished = Some(gathered);
            Ok(Status::Ok.into())
        });
        if !converted.is_last {
            self.lock().insert((output, converted.number + 1), unfinished);
            self.was_left.notify_all();
        }
        decision.unwrap_or_else(|error| Diagnostic::write_failed(output, &error).into())
    }

    /// Waits for the SGF of the portions before this one. `None` if one of them has failed.
    fn take_over(&self, output: &'a Path, number: u64) -> Option<Gathered> {
        if number == 0 {
            return Some(Gathered::InMemory(Vec::new()));
        }
        let key = (output, number);
        let unfinished = self.was_left.wait_while(self.lock(), |it| !it.contains_key(&key));
        unfinished.expect("a worker panicked").remove(&key).flatten()
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<(&'a Path, u64), Option<Gathered>>> {
        self.unfinished.lock().expect("a worker panicked")
    }

    /// Writes an output that is missing. For one that exists, it does what [`decide`] says.
    fn create_or_update(
        &self,
        mut sgf: Gathered,
        input: &Input,
        output: &Path,
    ) -> io::Result<Decision> {
        let modified =
            self.config.keeps_times.then(|| fs::metadata(&input.path)?.modified()).transpose()?;
        let file = if self.expects_new { None } else { fs::metadata(output).ok() };
        if file.is_none() {
            match sgf.into_draft(output, Draft::beside)?.close(modified)?.claim(output)? {
                None => return Ok(Status::Ok.into()),
                // Another run got there first, or this is a link to nothing.
                Some(draft) => sgf = Gathered::InMemory(draft.read_back()?),
            }
        }
        let refuse = |objection: &str| {
            let cause = format!("{} {objection}, and is never replaced", printable(output));
            Ok(Diagnostic::of(Trouble::OutputProtected, cause).into())
        };
        if file.is_some_and(|file| !file.is_file()) {
            return refuse("is not a regular file");
        }
        let comparison = sgf.compare_with(output, &self.config.options);
        // Asking the disk about a file that stays anyway would only slow a rerun down.
        let stays = match comparison {
            Ok(Comparison::Edited) => self.config.existing != Existing::Replace,
            _ => matches!(comparison, Ok(Comparison::Same)),
        };
        if !stays && let Some(objection) = self.protected.objection(output) {
            return refuse(objection);
        }
        let decision = decide(comparison, output, self.config.existing);
        if matches!(decision.status, Status::Ok | Status::Replaced) {
            sgf.into_draft(output, Draft::in_place_of)?
                .like(output)?
                .close(modified)?
                .replace(output)?;
        }
        let is_allowed = decision.diagnostic.as_ref().is_some_and(|it| self.config.allows(it.code));
        Ok(if is_allowed { Status::Skipped.into() } else { decision })
    }
}
