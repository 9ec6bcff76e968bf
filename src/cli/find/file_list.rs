//! Reads the list that `--files-from` names, in the forms that shells and file managers write.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use super::search::is_apple_double;
use crate::cli::paths::{escape_dash, is_dash};

/// Returns the paths in a file, or on standard input for `-`. Blank lines and AppleDouble files are
/// skipped.
pub fn read_file_list(list: &Path) -> io::Result<Vec<PathBuf>> {
    let mut bytes = Vec::new();
    if is_dash(list) {
        io::stdin().read_to_end(&mut bytes)?;
    } else {
        bytes = fs::read(list)?;
    }
    // Windows PowerShell's `>` writes UTF-16 with a BOM. Without a BOM, the bytes are the paths.
    if let Some((encoding, _)) = Encoding::for_bom(&bytes) {
        let (text, ..) = encoding.decode(&bytes);
        bytes = text.into_owned().into();
    }
    // No path contains a NUL, so one shows that the list comes from `find -print0`.
    let separators: &[u8] = if bytes.contains(&0) { b"\0" } else { b"\n\r" };
    let entries = bytes.split(|byte| separators.contains(byte));
    let paths = entries.filter(|entry| !entry.trim_ascii().is_empty()).map(unquote);
    Ok(paths.map(escape_dash).filter(|path| !is_apple_double(path)).collect())
}

/// Strips the quotes that Explorer's "Copy as path" adds, unless they are part of the file's name.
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
