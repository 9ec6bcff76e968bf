//! Whether two paths are one name. Letter case depends on the disk, so the disk is asked.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use super::draft::Draft;
use crate::cli::paths::resolve;

/// The same for all spellings that any disk could take for one.
pub fn folded(name: &OsStr) -> Cow<'_, OsStr> {
    let bytes = name.as_encoded_bytes();
    match name.to_str() {
        _ if bytes.is_ascii() && !bytes.iter().any(u8::is_ascii_uppercase) => name.into(),
        Some(text) => Cow::Owned(text.to_uppercase().to_lowercase().into()),
        None => Cow::Owned(name.to_ascii_lowercase()),
    }
}

/// Whether writing to one path would write to the other, whether or not anything is there yet.
pub fn are_one(a: &Path, b: &Path) -> bool {
    let (a, b) = (resolve(a), resolve(b));
    let mut directory = PathBuf::new();
    folded(a.as_os_str()) == folded(b.as_os_str())
        && a.iter().zip(&b).all(|(a, b)| {
            let is_one = a == b || are_one_in(&directory, a, b);
            directory.push(a);
            is_one
        })
}

/// The names differ only in letter case. Where the disk will not tell, they count as one.
fn are_one_in(directory: &Path, a: &OsStr, b: &OsStr) -> bool {
    match [a, b].map(|name| fs::symlink_metadata(directory.join(name))) {
        [Ok(first), Ok(second)] => {
            let is_listed = |name: &OsStr| {
                fs::read_dir(directory)
                    .is_ok_and(|list| list.flatten().any(|it| it.file_name() == name))
            };
            first.len() == second.len() && !(is_listed(a) && is_listed(b))
        }
        [Err(_), Err(_)] => {
            let nearest = directory.ancestors().find(|it| it.is_dir());
            nearest.and_then(|it| probe(it, a, b)).unwrap_or(true)
        }
        _ => false,
    }
}

/// Makes a draft with the letters in which the names differ, and looks for it by the other's.
fn probe(directory: &Path, a: &OsStr, b: &OsStr) -> Option<bool> {
    const MOST_LETTERS: usize = 32;
    let (a, b) = (a.to_string_lossy(), b.to_string_lossy());
    let differing = a.chars().zip(b.chars()).filter(|(a, b)| a != b).take(MOST_LETTERS);
    let (ours, theirs): (String, String) = differing.unzip();
    let draft = Draft::marked(directory, &ours).ok()?;
    let other: OsString = draft
        .name()
        .to_str()?
        .replacen(&format!("-{ours}.tmp"), &format!("-{theirs}.tmp"), 1)
        .into();
    Some(fs::symlink_metadata(directory.join(other)).is_ok())
}
