//! Overwrites an existing file in place, for when a rename would change its owner or permissions.
//!
//! This is not atomic. A lock keeps other runs out, and the old contents stay intact until the
//! filesystem is known to have space for the new.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::thread;
use std::time::{Duration, SystemTime};

use super::mtime;
use crate::cli::compare::INCOMPLETE_MARKER;
use crate::cli::output::platform::{close, is_unsupported};

/// The wait for a lock is bounded, because a script may hold it for as long as this run lasts.
const MAX_LOCK_ATTEMPTS: u32 = 1000;
const LOCK_RETRY_DELAY: Duration = Duration::from_millis(10);

/// Locks a file until it is closed. Does nothing on a filesystem without locks.
pub fn lock(file: File, try_lock: fn(&File) -> Result<(), TryLockError>) -> io::Result<File> {
    // POSIX specifies `EINVAL` for a file that does not support locking.
    let lacks_locks =
        |error: &io::Error| is_unsupported(error) || error.kind() == io::ErrorKind::InvalidInput;
    for _ in 0..MAX_LOCK_ATTEMPTS {
        match try_lock(&file) {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => thread::sleep(LOCK_RETRY_DELAY),
            Err(TryLockError::Error(error)) if lacks_locks(&error) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
    let message = "another program has locked it; run again when that program has finished";
    Err(io::Error::new(io::ErrorKind::WouldBlock, message))
}

/// Sets a file's length and allocates the space. If there is none, the file keeps its old contents.
///
/// It grows by newlines, because `set_len` would only make it sparse. Trailing newlines do not count
/// as an edit of SGF or JSON Lines, so an interruption here does no harm.
pub fn resize(mut file: &File, length: u64) -> io::Result<()> {
    let before = file.metadata()?;
    let Some(growth) = length.checked_sub(before.len()) else { return file.set_len(length) };
    file.seek(SeekFrom::End(0))?;
    // A network filesystem may report that it is full only on `close`.
    let result = io::copy(&mut io::repeat(b'\n').take(growth), &mut file)
        .and_then(|_| close(file.try_clone()?));
    if result.is_err() {
        // Roll back as far as possible. Only the file's owner can restore its mtime.
        let _ = file.set_len(before.len());
        let _ = before.modified().and_then(|time| file.set_modified(time));
    }
    result
}

/// Copies `source` over a `target` of the same length, and closes the target.
///
/// The first byte is [`INCOMPLETE_MARKER`] until the rest has been written, so that an interrupted
/// copy cannot be mistaken for a complete file.
pub fn overwrite(mut target: File, mut source: File, mtime: Option<SystemTime>) -> io::Result<()> {
    // This stays empty if the source is.
    let mut first_byte = Vec::new();
    (&source).take(1).read_to_end(&mut first_byte)?;
    target.rewind()?;
    target.write_all(&[INCOMPLETE_MARKER][..first_byte.len()])?;
    io::copy(&mut source, &mut target)?;
    target.rewind()?;
    target.write_all(&first_byte)?;
    if let Some(time) = mtime {
        mtime::set(&target, time)?;
    }
    close(target)
}
