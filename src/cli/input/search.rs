//! Searches a directory for records.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use ngf2sgf::Format;
use walkdir::WalkDir;

use super::passed_over::PassedOver;
use crate::cli::paths::format_of;

/// Passes on each file to convert in sorted order, or why it cannot be reached, with its depth.
pub fn search(
    root: &Path,
    takes_gib: bool,
    mut take: impl FnMut(PathBuf, io::Result<()>, usize),
) -> PassedOver {
    let mut passed_over = PassedOver::default();
    // Entries of one directory differ only in their names, and whole paths need no parsing.
    for entry in WalkDir::new(root)
        .min_depth(1)
        .sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()))
    {
        let entry = match entry {
            Ok(entry) if entry.file_type().is_dir() || is_mac_sidecar(entry.path()) => continue,
            Ok(entry) => entry,
            Err(error) => {
                let path = error.path().unwrap_or(root).to_owned();
                take(path, Err(error.into_io_error().unwrap_or(io::ErrorKind::Other.into())), 1);
                continue;
            }
        };
        let (depth, file_type, path) = (entry.depth(), entry.file_type(), entry.into_path());
        if !format_of(&path).is_some_and(|format| takes_gib || format == Format::Ngf) {
            passed_over.count(&path);
            continue;
        }
        match if file_type.is_symlink() {
            fs::metadata(&path).map(|it| it.file_type())
        } else {
            Ok(file_type)
        } {
            Ok(target) if !target.is_file() => {}
            found => take(path, found.map(drop), depth),
        }
    }
    passed_over
}

/// On a foreign disk, a Mac keeps the attributes of `x.ngf` in an AppleDouble file, `._x.ngf`.
pub fn is_mac_sidecar(path: &Path) -> bool {
    const SIGNATURE: [u8; 4] = [0, 5, 0x16, 7];
    let mut start = [0; SIGNATURE.len()];
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"))
        && path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == SIGNATURE
}
