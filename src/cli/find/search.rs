//! Searches a directory or a pattern for records, and counts what it leaves out.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use ngf2sgf::Format;
use walkdir::{DirEntry, WalkDir};
use wildmatch::WildMatch;

use crate::cli::diagnostic::counted;
use crate::cli::paths::{file_name, format_of};

/// Passes on each file to convert in sorted order, or why it cannot be reached, with its depth.
pub fn search(
    root: &Path,
    takes_gib: bool,
    mut take: impl FnMut(PathBuf, io::Result<()>, usize),
) -> PassedOver {
    let mut passed_over = PassedOver::default();
    // Entries of one directory differ only in their names, and whole paths need no parsing.
    let walk = WalkDir::new(root).sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()));
    for entry in walk.min_depth(1).into_iter().filter_entry(|entry| !is_systems_own(entry)) {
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
        let target = match file_type.is_symlink() {
            true => fs::metadata(&path).map(|it| it.file_type()),
            false => Ok(file_type),
        };
        match target {
            Ok(target) if !target.is_file() => {}
            found => take(path, found.map(drop), depth),
        }
    }
    passed_over
}

/// A file server for Macs keeps the attributes of `x.ngf` in this folder, under the same name.
const SIDECAR_FOLDER: &str = ".AppleDouble";

/// Whether it is a folder in which Windows, macOS or Linux keeps deleted files, or sidecars.
fn is_systems_own(entry: &DirEntry) -> bool {
    let name = || entry.file_name().as_encoded_bytes();
    let is_trash = || name().eq_ignore_ascii_case(b"$RECYCLE.BIN") || name().starts_with(b".Trash");
    entry.file_type().is_dir() && (is_trash() || entry.file_name() == SIDECAR_FOLDER)
}

/// The paths that match `*` and `?`, in sorted order. Brackets are plain characters. `None` if the
/// argument is no pattern, or names a file.
pub fn expand_wildcards(argument: &Path) -> Option<Vec<PathBuf>> {
    // The `?` of a prefix such as `\\?\C:` is no wildcard.
    let pattern_in = |component: Component<'_>| {
        let Component::Normal(name) = component else { return None };
        let name = name.to_string_lossy();
        name.contains(['*', '?']).then(|| WildMatch::new_case_insensitive(&name))
    };
    if argument.components().all(|it| pattern_in(it).is_none())
        || fs::symlink_metadata(argument).is_ok()
    {
        return None;
    }
    let mut paths = vec![PathBuf::new()];
    for component in argument.components() {
        match pattern_in(component) {
            Some(pattern) => {
                paths = paths.iter().flat_map(|parent| matches_in(parent, &pattern)).collect()
            }
            None => paths.iter_mut().for_each(|path| path.push(component)),
        }
    }
    paths.retain(|path| fs::symlink_metadata(path).is_ok() && !is_mac_sidecar(path));
    Some(paths)
}

fn matches_in(parent: &Path, pattern: &WildMatch) -> Vec<PathBuf> {
    let entries = fs::read_dir(parent.join(".")).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
    names.retain(|name| pattern.matches(&name.to_string_lossy()));
    names.sort();
    names.into_iter().map(|name| parent.join(name)).collect()
}

/// On a foreign disk, a Mac keeps the attributes of `x.ngf` in a sidecar file, which is `._x.ngf`
/// or `.AppleDouble/x.ngf`.
pub fn is_mac_sidecar(path: &Path) -> bool {
    const SIGNATURE: [u8; 4] = [0, 5, 0x16, 7];
    let mut start = [0; SIGNATURE.len()];
    let mut names = path.iter().rev();
    (names.next().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"))
        || names.next().is_some_and(|folder| folder == SIDECAR_FOLDER))
        && path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == SIGNATURE
}

/// What each kind is called, its name endings, and what the user can do about it.
const KINDS: [(&str, &[&str], &str); 8] = [
    ("GIB file", &[".gib"], " (--all converts GIB)"),
    ("UGF file", &[".ugf", ".ugi"], ""),
    ("ZIP archive", &[".zip"], ""),
    ("RAR archive", &[".rar"], ""),
    ("7z archive", &[".7z"], ""),
    ("tar archive", &[".tar", ".tgz", ".txz", ".tar.gz", ".tar.xz", ".tar.bz2", ".tar.zst"], ""),
    ("other archive", &[".gz", ".xz", ".bz2", ".zst", ".lzh", ".alz", ".egg"], ""),
    ("file", &[], " with more after .ngf or .gib in the name (a name must end there)"),
];
/// The kind of `x.ngf.txt` and `x.gib.dll`, which browsers and editors leave.
const EXTRA_ENDING: usize = KINDS.len() - 1;

/// How many records and archives of each kind were left out, so that the user hears of them.
#[derive(Default)]
pub struct PassedOver([u64; KINDS.len()]);

impl PassedOver {
    fn count(&mut self, path: &Path) {
        let name = file_name(path).to_string_lossy().to_ascii_lowercase();
        let by_ending = KINDS.iter().position(|kind| kind.1.iter().any(|it| name.ends_with(it)));
        let has_extra_ending =
            (name.contains(".ngf.") || name.contains(".gib.")) && !name.ends_with(".sgf");
        if let Some(kind) = by_ending.or(has_extra_ending.then_some(EXTRA_ENDING)) {
            self.0[kind] += 1;
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(count, more)| *count += more);
    }

    /// `None` if nothing was passed over.
    pub fn summary(&self) -> Option<String> {
        let kinds = KINDS.iter().zip(self.0).filter(|&(_, count)| count > 0);
        let parts: Vec<_> =
            kinds.map(|((name, _, advice), count)| counted(count, name) + advice).collect();
        (!parts.is_empty()).then(|| format!("passed over {}", parts.join(", ")))
    }
}
