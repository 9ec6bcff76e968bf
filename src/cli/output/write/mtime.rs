//! Sets the modification times of files. Some network shares refuse that, and must still work.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use crate::cli::output::platform::{check_touchable, is_unsupported, touch};

/// Remembers for a whole run whether `--keep-times` was refused, so that this is said only once.
#[derive(Default)]
pub struct Times {
    has_met_refusal: AtomicBool,
}

/// The time of an input, which its output is to get.
#[derive(Clone, Copy)]
pub struct KeptTime {
    time: SystemTime,
    times: &'static Times,
}

impl Times {
    pub fn keep(&'static self, time: SystemTime) -> KeptTime {
        KeptTime { time, times: self }
    }

    pub fn has_met_refusal(&self) -> bool {
        self.has_met_refusal.load(Ordering::Relaxed)
    }
}

impl KeptTime {
    pub(super) fn give_to(self, file: &File) -> io::Result<()> {
        match file.set_modified(self.time) {
            Err(error) if is_refusal(&error) => {
                self.times.has_met_refusal.store(true, Ordering::Relaxed);
                Ok(())
            }
            outcome => outcome,
        }
    }
}

/// Gives a file that stays a new time. It fails if this user may not do that, but not if the disk
/// refuses.
pub fn touch_output(path: &Path, is_dry_run: bool) -> io::Result<()> {
    check_touchable(path)?;
    if is_dry_run {
        return Ok(());
    }
    touch(path).or_else(|error| if is_refusal(&error) { Ok(()) } else { Err(error) })
}

fn is_refusal(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::PermissionDenied || is_unsupported(error)
}
