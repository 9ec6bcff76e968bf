//! Whether two paths lead to one file, by its name or by its id. Some disks ignore letter case, and
//! a Mac's also takes a composed letter such as `국` for its parts. So the disk is asked.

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

/// A name in lower case, with its composed letters taken apart. If any disk could take two names
/// for one, such as `Game.sgf` and `game.sgf`, they fold to the same text.
pub fn fold_name(name: &OsStr) -> Cow<'_, OsStr> {
    match name.to_str() {
        Some(text) if !text.is_ascii() => {
            Cow::Owned(String::from_iter(text.nfd()).to_uppercase().to_lowercase().into())
        }
        _ if name.as_encoded_bytes().iter().any(u8::is_ascii_uppercase) => {
            name.to_ascii_lowercase().into()
        }
        _ => name.into(),
    }
}

/// Whether writing to one path would write to the other, whether or not anything is there yet.
pub fn is_same_file(a: &Path, b: &Path) -> io::Result<bool> {
    PathComparer::default().is_same_file(a, b)
}

/// Answers [`is_same_file`] for many pairs, and lists each directory only once.
#[derive(Default)]
pub struct PathComparer {
    listings: HashMap<PathBuf, HashSet<OsString>>,
}

impl PathComparer {
    pub fn is_same_file(&mut self, a: &Path, b: &Path) -> io::Result<bool> {
        let (a, b) = (resolve(a)?, resolve(b)?);
        if fold_name(a.as_os_str()) != fold_name(b.as_os_str()) {
            return Ok(false);
        }
        let mut directory = PathBuf::new();
        for (a, b) in a.iter().zip(&b) {
            if a != b && !self.is_same_entry(&directory, a, b)? {
                return Ok(false);
            }
            directory.push(a);
        }
        Ok(true)
    }

    /// Whether two names that fold to the same text lead to one file in this directory.
    ///
    /// If both are found, they are two files only if their sizes differ, or if the directory lists
    /// both. If neither is found, a temporary file is made to try the disk out.
    fn is_same_entry(&mut self, directory: &Path, a: &OsStr, b: &OsStr) -> io::Result<bool> {
        let look = |name| if_found(fs::symlink_metadata(directory.join(name)));
        match (look(a)?, look(b)?) {
            (Some(first), Some(second)) if first.len() == second.len() => {
                let listed = self.entry_names(directory)?;
                Ok(![a, b].iter().all(|&name| listed.contains(name)))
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

/// Makes a file with `a` in its name, and says whether it is found with `b` in the place of `a`.
fn probe_names_alias(directory: &Path, a: &OsStr, b: &OsStr) -> io::Result<bool> {
    let [a, b] = [a, b].map(|name| format!("-{}.tmp", name.to_string_lossy()));
    let mut builder = tempfile::Builder::new();
    let probe = builder.prefix(".ngf2sgf-").suffix(&a).tempfile_in(to_verbatim(directory))?;
    let other = file_name(probe.path()).to_string_lossy().replace(&a, &b);
    Ok(!is_missing(&directory.join(other))?)
}

#[derive(Clone, Copy)]
pub enum Stream {
    Stdin,
    Stdout,
    Stderr,
}

/// A device and a file's number on it. Some disks give one file several numbers, one for each
/// spelling of its name, so two different ids do not prove that there are two files.
#[derive(PartialEq, Eq, Hash)]
pub struct FileId(u64, u64);

impl FileId {
    /// `None` if there is no such file, or if it has no id.
    pub fn of(path: &Path) -> io::Result<Option<Self>> {
        Ok(platform::device_and_inode(path)?.and_then(Self::new))
    }

    pub fn of_open(file: &File) -> io::Result<Option<Self>> {
        Ok(platform::device_and_inode_of_open(file)?.and_then(Self::new))
    }

    /// A disk that has no such numbers reports 0, or all ones, for every file.
    fn new((device, number): (u64, u64)) -> Option<Self> {
        (![0, u64::MAX].contains(&number)).then_some(Self(device, number))
    }
}

impl Stream {
    /// A second handle on whatever is behind the stream. `None` if there is nothing.
    pub fn as_file(self) -> io::Result<Option<File>> {
        match self {
            Self::Stdin => platform::duplicate(io::stdin()),
            Self::Stdout => platform::duplicate(io::stdout()),
            Self::Stderr => platform::duplicate(io::stderr()),
        }
    }

    /// A path that leads to the stream. Windows has none.
    pub fn path(self) -> Option<&'static Path> {
        cfg!(unix).then_some(Path::new(match self {
            Self::Stdin => "/dev/stdin",
            Self::Stdout => "/dev/stdout",
            Self::Stderr => "/dev/stderr",
        }))
    }

    pub fn id(self) -> io::Result<Option<FileId>> {
        self.as_file()?.map_or(Ok(None), |file| FileId::of_open(&file))
    }

    /// Whether the path leads to the file or pipe behind the stream.
    pub fn is_at(self, path: &Path) -> io::Result<bool> {
        let id = FileId::of(path)?;
        Ok(id.is_some() && id == self.id()?)
    }
}
