//! Copies a new text into the old file, where a rename would change who has access to it.
//!
//! Unlike a rename, that takes several steps. A lock keeps other runs out of them, and their order
//! keeps the old text whole until the disk is known to have room.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::thread;
use std::time::Duration;

use super::mtime::KeptTime;
use crate::cli::output::platform::{close, is_unsupported};

/// Locks a file until it is closed, on any disk that has locks. It gives up after ten seconds, since
/// a script may hold the lock for as long as this run lasts.
pub fn lock(file: File, try_lock: fn(&File) -> Result<(), TryLockError>) -> io::Result<File> {
    // POSIX calls it an invalid argument if a file cannot be locked.
    let has_no_locks =
        |it: &io::Error| is_unsupported(it) || it.kind() == io::ErrorKind::InvalidInput;
    for _ in 0..1000 {
        match try_lock(&file) {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(10)),
            Err(TryLockError::Error(error)) if has_no_locks(&error) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
    let message = "another program keeps it locked; run again when that has ended";
    Err(io::Error::new(io::ErrorKind::WouldBlock, message))
}

/// Gives the old file the length of the new text, or fails and leaves it whole.
///
/// It grows by blank lines, which are no edit of SGF or of rows. So even a kill does no harm here.
pub fn resize(mut file: &File, length: u64) -> io::Result<()> {
    let old = file.metadata()?;
    let Some(growth) = length.checked_sub(old.len()) else { return file.set_len(length) };
    file.seek(SeekFrom::End(0))?;
    // A network disk says only at a close that it is full.
    let grown = io::copy(&mut io::repeat(b'\n').take(growth), &mut file)
        .and_then(|_| close(file.try_clone()?));
    if grown.is_err() {
        // The first error is the one to report. Only the file's owner can set its time back.
        let _ = file.set_len(old.len());
        let _ = old.modified().and_then(|time| file.set_modified(time));
    }
    grown
}

/// Writes a text over a file of the same length, which needs no further room, and closes the file.
///
/// The first byte is spoilt until the end, so that a kill cannot leave a mixture that passes for a
/// whole file.
pub fn overwrite(mut file: File, mut text: File, modified: Option<KeptTime>) -> io::Result<()> {
    let mut first_byte = Vec::new();
    (&text).take(1).read_to_end(&mut first_byte)?;
    file.rewind()?;
    file.write_all(&b"?"[..first_byte.len()])?;
    io::copy(&mut text, &mut file)?;
    file.rewind()?;
    file.write_all(&first_byte)?;
    modified.map_or(Ok(()), |time| time.give_to(&file))?;
    close(file)
}
