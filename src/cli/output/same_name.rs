//! Whether two paths are one name. Some disks ignore letter case, and a Mac's also takes a composed
//! letter such as `국` for its parts. So the disk is asked.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::draft::Draft;
use crate::cli::paths::resolve;

/// The same for all spellings that any disk could take for one.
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

    /// The names are two spellings of one. Where the disk will not tell, they count as one.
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

/// Makes a draft whose name has one spelling in it, and looks for it by the other.
fn is_found_by_other_name(directory: &Path, a: &OsStr, b: &OsStr) -> Option<bool> {
    let [a, b] = [a, b].map(|name| format!("-{}.tmp", name.to_string_lossy()));
    let draft = Draft::with_suffix(directory, &a).ok()?;
    let other = [draft.name().to_str()?.strip_suffix(&a)?, &b].concat();
    Some(fs::symlink_metadata(directory.join(other)).is_ok())
}
