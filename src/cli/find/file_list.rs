//! Reads the list of `--files-from`, as shells and file managers write it.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use super::search::is_apple_double;
use crate::cli::paths::{escape_dash, is_dash};

/// The paths in a file, or on standard input, without blank lines and a Mac's sidecars.
pub fn read_file_list(list: &Path) -> io::Result<Vec<PathBuf>> {
    let mut bytes = Vec::new();
    match is_dash(list) {
        true => io::stdin().read_to_end(&mut bytes)?,
        false => File::open(list)?.read_to_end(&mut bytes)?,
    };
    // Windows PowerShell's `>` writes UTF-16. Without a mark, the bytes are the names as they are.
    if let Some((encoding, _)) = Encoding::for_bom(&bytes) {
        bytes = encoding.decode(&bytes).0.into_owned().into();
    }
    // No path has a NUL in it. `find -print0` ends each with one, so a path may have line ends.
    let ends: &[u8] = if bytes.contains(&0) { b"\0" } else { b"\n\r" };
    let entries = bytes.split(|byte| ends.contains(byte));
    let paths = entries.filter(|entry| !entry.trim_ascii().is_empty()).map(unquote);
    Ok(paths.map(escape_dash).filter(|path| !is_apple_double(path)).collect())
}

/// Takes off the quotes that Explorer's "Copy as path" adds, unless they are part of a file's name.
fn unquote(entry: &[u8]) -> PathBuf {
    match entry.trim_ascii() {
        [b'"', inside @ .., b'"'] if !path_from_bytes(entry).exists() => path_from_bytes(inside),
        _ => path_from_bytes(entry),
    }
}

#[cfg(unix)]
fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    use std::os::unix::ffi::OsStrExt;
    std::ffi::OsStr::from_bytes(bytes).into()
}

#[cfg(windows)]
fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}
