//! Searches a directory or a pattern for files, and tells which of them hold records.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use encoding_rs::UTF_8;
use ngf2sgf::{Charset, Error, ErrorKind, Options, RawRecord, Splitter};
use walkdir::{DirEntry, WalkDir};
use wildmatch::WildMatch;

use crate::cli::paths::format_from_extension;

/// Passes on each file in sorted order, or why it cannot be reached, with its depth.
pub fn search(root: &Path, mut take: impl FnMut(PathBuf, io::Result<()>, usize)) {
    // Entries of one directory differ only in their names, and whole paths need no parsing.
    let walk = WalkDir::new(root).sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()));
    for entry in walk.min_depth(1).into_iter().filter_entry(|entry| !is_system_dir(entry)) {
        let entry = match entry {
            Ok(entry) if entry.file_type().is_dir() || is_apple_double(entry.path()) => continue,
            Ok(entry) => entry,
            Err(error) => {
                let path = error.path().unwrap_or(root).to_owned();
                take(path, Err(error.into_io_error().unwrap_or(io::ErrorKind::Other.into())), 1);
                continue;
            }
        };
        let (depth, file_type, path) = (entry.depth(), entry.file_type(), entry.into_path());
        let target = match file_type.is_symlink() {
            true => fs::metadata(&path).map(|it| it.file_type()),
            false => Ok(file_type),
        };
        match target {
            Ok(target) if !target.is_file() => {}
            Err(_) if format_from_extension(&path).is_none() => {}
            found => take(path, found.map(drop), depth),
        }
    }
}

/// Whether a file has an NGF or GIB record in it, even a damaged one.
pub fn contains_record(path: &Path, options: &Options) -> io::Result<bool> {
    let mut file = BufReader::new(File::open(path)?);
    let named = options.charset.map(Charset::encoding);
    let start = named.unwrap_or(UTF_8).decode(file.fill_buf()?).0;
    // The comments of an SGF file may quote a record.
    let is_sgf = start.starts_with("(;");
    // A column of numbers has the shape of a header too, but has no move and no date.
    let has_move = start.contains("PMAB") || start.contains("STO ");
    let is_a_game = |raw: RawRecord| {
        has_move
            || raw.parse().is_ok_and(|it| !it.record.moves.is_empty() || it.record.date.is_some())
    };
    // After a failed read, the file may hold one. Converting it will tell.
    let is_unread = |error: Error| error.kind == ErrorKind::Read;
    Ok(!is_sgf && Splitter::new(file, options).any(|raw| raw.map_or_else(is_unread, is_a_game)))
}

/// A file server for Macs keeps the attributes of `x.ngf` in this folder, under the same name.
const APPLE_DOUBLE_DIR: &str = ".AppleDouble";

/// Where Windows, Synology, QNAP, Syncthing and Dropbox keep deleted files and snapshots.
const TRASH_DIRS: [&str; 7] = [
    "$RECYCLE.BIN",
    "#recycle",
    "#snapshot",
    "@Recycle",
    "@Recently-Snapshot",
    ".stversions",
    ".dropbox.cache",
];

/// What Windows, Linux and macOS keep in the root of a drive. Ordinary users cannot read these.
const DRIVE_ROOT_DIRS: [&str; 6] = [
    "System Volume Information",
    "lost+found",
    ".Spotlight-V100",
    ".fseventsd",
    ".TemporaryItems",
    ".DocumentRevisions-V100",
];

/// Whether it is a folder of deleted files, snapshots, sidecars or the system's own data.
fn is_system_dir(entry: &DirEntry) -> bool {
    let is_trash = |name: &OsStr| {
        TRASH_DIRS.iter().chain(&DRIVE_ROOT_DIRS).any(|it| name.eq_ignore_ascii_case(it))
            || name.as_encoded_bytes().starts_with(b".Trash")
    };
    entry.file_type().is_dir()
        && (is_trash(entry.file_name()) || entry.file_name() == APPLE_DOUBLE_DIR)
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
    paths.retain(|path| fs::symlink_metadata(path).is_ok() && !is_apple_double(path));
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
pub fn is_apple_double(path: &Path) -> bool {
    const SIGNATURE: [u8; 4] = [0, 5, 0x16, 7];
    let mut start = [0; SIGNATURE.len()];
    let mut names = path.iter().rev();
    (names.next().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"))
        || names.next().is_some_and(|folder| folder == APPLE_DOUBLE_DIR))
        && path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == SIGNATURE
}
