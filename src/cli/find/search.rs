//! Walks a directory, and recognizes the files in it that hold games.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;
use ngf2sgf::{Charset, ErrorKind, Options, RawRecord, Splitter};
use walkdir::{DirEntry, WalkDir};

use crate::cli::paths::{file_name, format_from_extension, has_sgf_extension};

/// Netatalk keeps the attributes of `x.ngf` in this directory, under the same name.
const APPLE_DOUBLE_DIR: &str = ".AppleDouble";

/// A search skips these directories, and any whose name starts with `.Trash`.
const SYSTEM_DIRS: [&str; 14] = [
    // Deleted files and snapshots, on Windows, Synology, QNAP, Syncthing and Dropbox.
    "$RECYCLE.BIN",
    "#recycle",
    "#snapshot",
    "@Recycle",
    "@Recently-Snapshot",
    ".stversions",
    ".dropbox.cache",
    // Windows, Linux and macOS keep these in the root of a drive, and users cannot read them.
    "System Volume Information",
    "lost+found",
    ".Spotlight-V100",
    ".fseventsd",
    ".TemporaryItems",
    ".DocumentRevisions-V100",
    APPLE_DOUBLE_DIR,
];

/// A regular file below the root of a search, or a path that could not be examined.
pub struct WalkedFile {
    pub path: PathBuf,
    pub depth: usize,
    pub error: Option<io::Error>,
}

/// Returns the files below `root` in sorted order. Symlinks to files are included, and symlinks to
/// directories are not followed.
pub fn walk_files(root: &Path) -> impl Iterator<Item = WalkedFile> {
    // Siblings differ only in their names, and comparing whole paths as bytes avoids parsing them.
    let walk = WalkDir::new(root).sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()));
    let entries = walk.min_depth(1).into_iter().filter_entry(|entry| !is_system_dir(entry));
    entries.filter_map(move |entry| match entry {
        Ok(entry) => as_file(entry),
        Err(error) => Some(WalkedFile {
            path: error.path().unwrap_or(root).to_owned(),
            depth: 1,
            error: Some(error.into_io_error().unwrap_or(io::ErrorKind::Other.into())),
        }),
    })
}

fn as_file(entry: DirEntry) -> Option<WalkedFile> {
    let is_file = if entry.file_type().is_symlink() {
        fs::metadata(entry.path()).map(|target| target.is_file())
    } else {
        Ok(entry.file_type().is_file())
    };
    let is_included = match is_file {
        Ok(is_file) => is_file && !is_apple_double(entry.path()),
        // A dangling symlink is an error only if it is named like a record.
        Err(_) => format_from_extension(entry.path()).is_some(),
    };
    let depth = entry.depth();
    is_included.then(|| WalkedFile { path: entry.into_path(), depth, error: is_file.err() })
}

fn is_system_dir(entry: &DirEntry) -> bool {
    if !entry.file_type().is_dir() {
        return false;
    }
    let name = entry.file_name();
    SYSTEM_DIRS.iter().any(|system_dir| name.eq_ignore_ascii_case(system_dir))
        || name.as_encoded_bytes().starts_with(b".Trash")
}

/// Returns whether `path` is an AppleDouble file. On a filesystem without extended attributes, macOS
/// keeps those of `x.ngf` in `._x.ngf` or `.AppleDouble/x.ngf`.
pub fn is_apple_double(path: &Path) -> bool {
    const MAGIC: [u8; 4] = [0, 5, 0x16, 7];
    let mut names = path.iter().rev();
    let has_its_name = names.next().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"))
        || names.next().is_some_and(|directory| directory == APPLE_DOUBLE_DIR);
    let mut start = [0; MAGIC.len()];
    has_its_name
        && path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == MAGIC
}

/// Returns whether a file's name suggests a record with the wrong extension, as `x.txt`, `x.gib.dll`
/// and `x.ngf(1)` do.
pub fn has_likely_name(path: &Path) -> bool {
    let name = lowercase_name(path);
    let mentions_format = name.contains(".ngf") || name.contains(".gib");
    let is_text = name.rsplit_once('.').is_some_and(|(_, extension)| extension == "txt");
    is_text || (mentions_format && !has_sgf_extension(path))
}

pub fn lowercase_name(path: &Path) -> String {
    file_name(path).to_string_lossy().to_ascii_lowercase()
}

/// Returns whether a file contains an NGF or GIB record, even a damaged one.
pub fn contains_record(path: &Path, options: &Options) -> io::Result<bool> {
    let mut file = BufReader::new(File::open(path)?);
    let encoding = options.charset.map_or(UTF_8, Charset::encoding);
    let (start, ..) = encoding.decode(file.fill_buf()?);
    // The comments of an SGF file may quote a record.
    if start.starts_with("(;") {
        return Ok(false);
    }
    // A column of numbers looks like a header too, but it has no move and no date.
    let has_move = start.contains("PMAB") || start.contains("STO ");
    let has_move_or_date = |raw: &RawRecord| {
        raw.parse()
            .is_ok_and(|parsed| !parsed.record.moves.is_empty() || parsed.record.date.is_some())
    };
    Ok(Splitter::new(file, options).any(|record| match record {
        Ok(raw) => has_move || has_move_or_date(&raw),
        // The unread part may hold a record, so let the conversion report this error.
        Err(error) => error.kind == ErrorKind::Read,
    }))
}
