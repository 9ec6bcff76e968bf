//! Gathers the SGF of each input that has a file of its own, and takes it to the gate.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Condvar, Mutex, MutexGuard};
use std::{fs, io, mem};

use super::decide::{Obstacle, Role, Verdict};
use super::gate::{Gate, Gathered};
use crate::cli::convert::Converted;

/// Writes the files of `--out-dir` and `--beside`, on the threads that convert.
pub struct Publisher {
    gate: &'static Gate,
    keeps_times: bool,
    /// A long input comes in portions, each on any thread. A thread leaves the SGF so far here for
    /// the next, under the output's path and the next portion's number.
    unfinished: Mutex<Unfinished>,
    was_left: Condvar,
}

type Unfinished = HashMap<(&'static Path, u64), SoFar>;
/// An input's SGF up to some portion, or why it cannot be written. `None` if a record has failed.
type SoFar = Option<io::Result<Gathered>>;

impl Publisher {
    pub fn new(gate: &'static Gate, keeps_times: bool) -> Self {
        Self { gate, keeps_times, unfinished: Mutex::default(), was_left: Condvar::new() }
    }

    /// Takes the SGF of a portion, if its input has a file of its own. The last portion brings the
    /// verdict on that file, unless the input has failed. Nothing is then written for it.
    pub fn publish(&self, converted: &mut Converted) -> Option<Verdict> {
        let output = converted.input.output.as_deref()?;
        let earlier = self.take_over(output, converted.number).filter(|_| !converted.has_error());
        let so_far = earlier.map(|sgf| self.add(sgf?, converted, output));
        if !converted.is_last {
            self.lock().insert((output, converted.number + 1), so_far);
            self.was_left.notify_all();
            return None;
        }
        Some(match so_far? {
            Ok(all) => self.gate.pass(all, output, Role::OwnFile),
            Err(error) => Verdict::Blocked(Obstacle::WriteFailed(error)),
        })
    }

    fn add(
        &self,
        mut sgf: Gathered,
        converted: &mut Converted,
        output: &Path,
    ) -> io::Result<Gathered> {
        let more = (mem::take(&mut converted.sgf), &converted.caveats[..]);
        self.gate.add(&mut sgf, more, output, Role::OwnFile)?;
        if self.keeps_times {
            sgf.modified = Some(fs::metadata(&converted.input.path)?.modified()?);
        }
        Ok(sgf)
    }

    /// Waits for the SGF of the portions before this one.
    fn take_over(&self, output: &'static Path, number: u64) -> SoFar {
        if number == 0 {
            return Some(Ok(Gathered::default()));
        }
        let key = (output, number);
        let unfinished = self.was_left.wait_while(self.lock(), |it| !it.contains_key(&key));
        unfinished.expect("a worker panicked").remove(&key).flatten()
    }

    fn lock(&self) -> MutexGuard<'_, Unfinished> {
        self.unfinished.lock().expect("a worker panicked")
    }
}
