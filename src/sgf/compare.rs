//! Tells whether stored SGF is what this release writes.

use std::io::{self, BufRead, Read};

/// Whether two collections are the same, apart from the version of ngf2sgf that wrote them.
///
/// # Errors
///
/// If either cannot be read.
pub fn same_but_for_version(mut new: impl BufRead, mut old: impl BufRead) -> io::Result<bool> {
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
