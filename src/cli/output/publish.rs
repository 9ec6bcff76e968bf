//! Puts one input's SGF under its own name, without damaging what is there.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, MutexGuard};
use std::{io, mem};

use ngf2sgf::stored::Finding;

use super::decide::{Output, Pin, Remark, Status, decide};
use super::gathered::{Content, Gathered, Target};
use super::protect::ProtectedFiles;
use super::wording::word;
use crate::cli::config::Config;
use crate::cli::convert::Converted;
use crate::cli::diagnostic::{Diagnostic, Trouble};
use crate::cli::find::Input;
use crate::cli::paths::printable;

/// What became of an input's own file, or of a portion on its way there.
pub struct Published {
    pub status: Status,
    /// What there is to say of the output.
    pub diagnostic: Option<Diagnostic>,
    /// Whether that is left out of standard error.
    pub is_old_news: bool,
}

/// Writes the files of `--out-dir` and `--beside`, on the threads that convert.
pub struct Publisher<'a> {
    config: &'a Config,
    protected: ProtectedFiles<'a>,
    /// A long input comes in portions, each on any thread. A thread leaves the SGF so far here for
    /// the next, under the output's path and the next portion's number. It leaves `None` if the
    /// input has failed.
    unfinished: Mutex<HashMap<(&'a Path, u64), Option<Gathered>>>,
    was_left: Condvar,
    /// Whether the last output was new. The next is then written without a look at the disk first,
    /// which saves a twentieth of the time.
    expects_new: AtomicBool,
}

impl<'a> Publisher<'a> {
    pub fn new(config: &'a Config, protected: ProtectedFiles<'a>) -> Self {
        let (unfinished, was_left, expects_new) = Default::default();
        Self { config, protected, unfinished, was_left, expects_new }
    }

    /// Takes the SGF of a portion, if its input has a file of its own. With the last portion, that
    /// file is written or left alone. Nothing is written for an input that has failed.
    pub fn publish(&self, converted: &mut Converted) -> Published {
        let (input, has_error) = (converted.input, converted.has_error());
        let Some(output) = input.output.as_deref() else {
            return if has_error { Status::Failed } else { Status::Ok }.into();
        };
        let earlier = self.take_over(output, converted.number).filter(|_| !has_error);
        let sgf = mem::take(&mut converted.sgf);
        let mut unfinished = None;
        let published = earlier.map_or(Ok(Status::Failed.into()), |earlier| {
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
        published
            .unwrap_or_else(|error| Published::failure(Diagnostic::write_failed(output, &error)))
    }

    /// Waits for the SGF of the portions before this one. `None` if one of them has failed.
    fn take_over(&self, output: &'a Path, number: u64) -> Option<Gathered> {
        if number == 0 {
            return Some(Gathered::default());
        }
        let key = (output, number);
        let unfinished = self.was_left.wait_while(self.lock(), |it| !it.contains_key(&key));
        unfinished.expect("a worker panicked").remove(&key).flatten()
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<(&'a Path, u64), Option<Gathered>>> {
        self.unfinished.lock().expect("a worker panicked")
    }

    fn create_or_update(
        &self,
        gathered: Gathered,
        input: &Input,
        output: &Path,
    ) -> io::Result<Published> {
        let modified =
            self.config.keeps_times.then(|| fs::metadata(&input.path)?.modified()).transpose()?;
        let target = Target { path: output, modified };
        let content = gathered.finish(target)?;
        if let Content::InMemory(sgf) = &content
            && self.expects_new.load(Relaxed)
            && let Ok(true) = target.create(sgf)
        {
            return Ok(Status::Ok.into());
        }
        let entry = fs::symlink_metadata(output);
        self.expects_new.store(entry.is_err(), Relaxed);
        match entry {
            Ok(entry) => self.update(content, input, target, &entry),
            Err(_) => match content.create(target)? {
                None => Ok(Status::Ok.into()),
                // Another run got there first. Its file is compared like any other.
                Some(content) => {
                    self.update(content, input, target, &fs::symlink_metadata(output)?)
                }
            },
        }
    }

    /// Looks at an output that exists, and does what [`decide`] says. `entry` describes the output
    /// itself, and not the file that it may be a link to.
    fn update(
        &self,
        content: Content,
        input: &Input,
        target: Target<'_>,
        entry: &Metadata,
    ) -> io::Result<Published> {
        let refuse = |objection: &str| {
            let cause = format!("{} {objection}, and is never replaced", printable(target.path));
            Ok(Published::failure(Diagnostic::of(Trouble::OutputProtected, cause)))
        };
        // A link to nothing passes this test, and is then an output that cannot be read.
        if !entry.is_file() && fs::metadata(target.path).is_ok_and(|file| !file.is_file()) {
            return refuse("is not a regular file");
        }
        let rereadable = (!input.may_wait()).then_some(&*input.path);
        let finding = content.compare_with(target.path, rereadable, &self.config.options);
        if !matches!(finding, Ok(Finding::Same))
            && let Some(objection) = self.protected.objection(target.path)
        {
            return refuse(objection);
        }
        let output = Output { finding, pin: pin_of(entry) };
        let (status, remark) = decide(&output, self.config.existing);
        if status == Status::Replaced {
            content.replace(target)?;
        }
        let diagnostic =
            word(remark, &output, target.path).filter(|it| !self.config.allows(it.code));
        Ok(Published { status, diagnostic, is_old_news: remark == Remark::OldNews })
    }
}

fn pin_of(entry: &Metadata) -> Option<Pin> {
    if entry.is_symlink() {
        return Some(Pin::SymbolicLink);
    }
    entry.permissions().readonly().then_some(Pin::ReadOnly)
}

impl Published {
    fn failure(error: Diagnostic) -> Self {
        Self { diagnostic: Some(error), ..Status::Failed.into() }
    }
}

impl From<Status> for Published {
    fn from(status: Status) -> Self {
        Self { status, diagnostic: None, is_old_news: false }
    }
}
