//! Two ways to identify a file: by its inode, and by the directory entry that a path leads to.
//!
//! Some filesystems ignore letter case, and those of macOS also ignore Unicode normalization. There
//! is no portable way to ask which kind a directory is on, so names are tested against it.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::platform;
use crate::cli::paths::{
    file_name, if_found, is_missing, nearest_existing_ancestor, resolve, to_verbatim,
};

/// A device and an inode or, on Windows, a volume and a file index.
///
/// Some filesystems report a different inode for each spelling of a name, so different IDs do not
/// prove that two files are different.
#[derive(PartialEq, Eq, Hash)]
pub struct FileId {
    device: u64,
    inode: u64,
}

impl FileId {
    /// Returns `None` if `path` does not exist or has no ID.
    pub fn from_path(path: &Path) -> io::Result<Option<Self>> {
        Ok(platform::device_and_inode(path)?.and_then(Self::new))
    }

    /// Returns `None` if the file has no ID.
    pub fn from_file(file: &File) -> io::Result<Option<Self>> {
        Ok(platform::device_and_inode_of_open(file)?.and_then(Self::new))
    }

    fn new((device, inode): (u64, u64)) -> Option<Self> {
        // A filesystem without inodes reports 0 or all ones for every file.
        (inode != 0 && inode != u64::MAX).then_some(Self { device, inode })
    }
}

/// Folds letter case and decomposes to NFD. If any filesystem could treat two names as the same, they
/// fold to the same string.
pub fn fold_name(name: &OsStr) -> Cow<'_, OsStr> {
    if let Some(text) = name.to_str().filter(|text| !text.is_ascii()) {
        Cow::Owned(text.nfd().collect::<String>().to_uppercase().to_lowercase().into())
    } else if name.as_encoded_bytes().iter().any(u8::is_ascii_uppercase) {
        Cow::Owned(name.to_ascii_lowercase())
    } else {
        Cow::Borrowed(name)
    }
}

/// Returns whether two paths lead to the same directory entry, which need not exist. Two hard links
/// to one file are different entries.
pub fn is_same_path(a: &Path, b: &Path) -> io::Result<bool> {
    PathComparer::default().is_same_path(a, b)
}

/// Answers [`is_same_path`] for many pairs, and caches directory listings between them.
#[derive(Default)]
pub struct PathComparer {
    listings: HashMap<PathBuf, HashSet<OsString>>,
}

impl PathComparer {
    pub fn is_same_path(&mut self, a: &Path, b: &Path) -> io::Result<bool> {
        let a = resolve(a)?;
        let b = resolve(b)?;
        if fold_name(a.as_os_str()) != fold_name(b.as_os_str()) {
            return Ok(false);
        }
        let mut directory = PathBuf::new();
        for (a_name, b_name) in a.iter().zip(&b) {
            if a_name != b_name && !self.is_same_entry(&directory, a_name, b_name)? {
                return Ok(false);
            }
            directory.push(a_name);
        }
        Ok(true)
    }

    /// Returns whether two names that fold to the same string are one entry of `directory`.
    fn is_same_entry(&mut self, directory: &Path, a: &OsStr, b: &OsStr) -> io::Result<bool> {
        let lstat = |name| if_found(fs::symlink_metadata(directory.join(name)));
        match (lstat(a)?, lstat(b)?) {
            (Some(a_metadata), Some(b_metadata)) if a_metadata.len() == b_metadata.len() => {
                // One entry is listed under only one spelling.
                let names = self.entry_names(directory)?;
                Ok(!(names.contains(a) && names.contains(b)))
            }
            (None, None) => probe_names_alias(nearest_existing_ancestor(directory)?, a, b),
            _ => Ok(false),
        }
    }

    fn entry_names(&mut self, directory: &Path) -> io::Result<&HashSet<OsString>> {
        if !self.listings.contains_key(directory) {
            let names = fs::read_dir(directory)?.map(|entry| Ok(entry?.file_name()));
            self.listings.insert(directory.into(), names.collect::<io::Result<_>>()?);
        }
        Ok(&self.listings[directory])
    }
}

/// Creates a temporary file with `a` in its name, and returns whether it is also found with `b`.
fn probe_names_alias(directory: &Path, a: &OsStr, b: &OsStr) -> io::Result<bool> {
    let [a_suffix, b_suffix] = [a, b].map(|name| format!("-{}.tmp", name.to_string_lossy()));
    let probe = tempfile::Builder::new()
        .prefix(".ngf2sgf-")
        .suffix(&a_suffix)
        .tempfile_in(to_verbatim(directory))?;
    let alias = file_name(probe.path()).to_string_lossy().replace(&a_suffix, &b_suffix);
    Ok(!is_missing(&directory.join(alias))?)
}
