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
use crate::cli::paths::{file_name, resolve, without_length_limit};

/// A name in lower case, with its composed letters taken apart. If any disk could take two names
/// for one, such as `Game.sgf` and `game.sgf`, they fold to the same text.
pub fn folded(name: &OsStr) -> Cow<'_, OsStr> {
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
pub fn are_one(a: &Path, b: &Path) -> bool {
    NameCheck::default().are_one(a, b)
}

/// Answers [`are_one`] for many pairs, and lists each directory only once.
#[derive(Default)]
pub struct NameCheck {
    listings: HashMap<PathBuf, HashSet<OsString>>,
}

impl NameCheck {
    pub fn are_one(&mut self, a: &Path, b: &Path) -> bool {
        let (a, b) = (resolve(a), resolve(b));
        let mut directory = PathBuf::new();
        folded(a.as_os_str()) == folded(b.as_os_str())
            && a.iter().zip(&b).all(|(a, b)| {
                let is_one = a == b || self.are_one_in(&directory, a, b);
                directory.push(a);
                is_one
            })
    }

    /// Whether two names that fold to the same text lead to one file in this directory.
    ///
    /// If both are found, they are two files only if the directory lists both, or if their sizes
    /// differ. If neither is found, a temporary file is made to try the disk out. If that cannot be done,
    /// the safe answer is that they are one.
    fn are_one_in(&mut self, directory: &Path, a: &OsStr, b: &OsStr) -> bool {
        match [a, b].map(|name| fs::symlink_metadata(directory.join(name))) {
            [Ok(first), Ok(second)] => {
                let listed = self.listings.entry(directory.into()).or_insert_with(|| {
                    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
                    entries.map(|entry| entry.file_name()).collect()
                });
                first.len() == second.len() && !(listed.contains(a) && listed.contains(b))
            }
            [Err(_), Err(_)] => {
                let nearest = directory.ancestors().find(|it| it.is_dir());
                nearest.and_then(|it| is_found_by_other_name(it, a, b)).unwrap_or(true)
            }
            _ => false,
        }
    }
}

/// Makes a file with `a` in its name, and says whether it is found with `b` in the place of `a`.
/// `None` if the file cannot be made.
fn is_found_by_other_name(directory: &Path, a: &OsStr, b: &OsStr) -> Option<bool> {
    let [a, b] = [a, b].map(|name| format!("-{}.tmp", name.to_string_lossy()));
    let mut builder = tempfile::Builder::new();
    let probe = builder.prefix(".ngf2sgf-").suffix(&a).tempfile_in(without_length_limit(directory));
    let probe = probe.ok()?;
    let other = [file_name(probe.path()).to_str()?.strip_suffix(&a)?, &b].concat();
    Some(fs::symlink_metadata(directory.join(other)).is_ok())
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
    pub fn of(path: &Path) -> Option<Self> {
        Self::new(platform::numbers_of(path)?)
    }

    pub fn of_open(file: &File) -> Option<Self> {
        Self::new(platform::numbers_of_open(file)?)
    }

    /// A disk that has no such numbers reports 0, or all ones, for every file.
    fn new((device, number): (u64, u64)) -> Option<Self> {
        (![0, u64::MAX].contains(&number)).then_some(Self(device, number))
    }
}

impl Stream {
    /// A second handle on whatever is behind the stream.
    pub fn as_file(self) -> io::Result<File> {
        match self {
            Self::Stdin => platform::duplicate(io::stdin()),
            Self::Stdout => platform::duplicate(io::stdout()),
            Self::Stderr => platform::duplicate(io::stderr()),
        }
    }

    pub fn id(self) -> Option<FileId> {
        FileId::of_open(&self.as_file().ok()?)
    }

    /// Whether the path leads to the file or pipe behind the stream.
    pub fn is_at(self, path: &Path) -> bool {
        FileId::of(path).is_some_and(|id| self.id() == Some(id))
    }
}
