//! Helpers to classify, display and resolve paths.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{self, Component, Path, PathBuf, Prefix};
use std::{fs, io};

use ngf2sgf::{Format, Printable};

/// Returns whether `path` is `-`, which stands for standard input or output.
pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Turns `-` into `./-`, so that it names a file and not standard input.
pub fn escape_dash(path: PathBuf) -> PathBuf {
    if is_dash(&path) { Path::new(".").join(path) } else { path }
}

/// Returns the format that the extension names, in any letter case. Unlike [`Path::extension`], this
/// also accepts a file that is named only `.ngf`.
pub fn format_from_extension(path: &Path) -> Option<Format> {
    let suffix: [u8; 4] = *path.as_os_str().as_encoded_bytes().last_chunk()?;
    match &suffix.map(|byte| byte.to_ascii_lowercase()) {
        b".ngf" => Some(Format::Ngf),
        b".gib" => Some(Format::Gib),
        _ => None,
    }
}

pub fn has_sgf_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("sgf"))
}

/// Turns `ENOENT` and `ENOTDIR` into `None`. Any other error stays one, because it does not show
/// that the file is missing.
pub fn if_found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    use io::ErrorKind::{NotADirectory, NotFound};
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(None),
        Err(error) => Err(error),
    }
}

/// Returns whether nothing exists at `path`, not even a dangling symlink.
pub fn is_missing(path: &Path) -> io::Result<bool> {
    Ok(if_found(fs::symlink_metadata(path))?.is_none())
}

pub fn is_file(path: &Path) -> io::Result<bool> {
    Ok(if_found(fs::metadata(path))?.is_some_and(|metadata| metadata.is_file()))
}

pub fn is_dir(path: &Path) -> io::Result<bool> {
    Ok(if_found(fs::metadata(path))?.is_some_and(|metadata| metadata.is_dir()))
}

pub fn is_symlink(path: &Path) -> io::Result<bool> {
    Ok(if_found(fs::symlink_metadata(path))?.is_some_and(|metadata| metadata.is_symlink()))
}

/// Returns `path` if it exists, and otherwise the nearest ancestor that does.
pub fn nearest_existing_ancestor(path: &Path) -> io::Result<&Path> {
    for ancestor in path.ancestors() {
        if !is_missing(ancestor)? {
            return Ok(ancestor);
        }
    }
    Ok(Path::new("."))
}

/// Returns whether `path` is a Windows device, such as `NUL` or `\\.\pipe\x`. This looks only at the
/// name, because opening a device for its metadata may fail or use up a pipe's connection.
pub fn is_windows_device(path: &Path) -> bool {
    if !cfg!(windows) {
        return false;
    }
    let Ok(absolute) = path::absolute(path) else { return false };
    let mut components = absolute.components();
    let Some(Component::Prefix(prefix)) = components.next() else { return false };
    let Prefix::DeviceNS(device) = prefix.kind() else { return false };
    // A path such as `\\.\C:\x.sgf` leads through a device to a regular file.
    device.eq_ignore_ascii_case("pipe") || components.all(|rest| rest == Component::RootDir)
}

/// Returns the first of `x.sgf`, `x-review1.sgf`, `x-review2.sgf` and so on that does not exist,
/// where `x` is the stem of `path`.
pub fn unused_sgf_path(path: &Path) -> io::Result<PathBuf> {
    let mut candidate = path.with_extension("sgf");
    let mut number = 0_u64;
    while !is_missing(&candidate)? {
        number += 1;
        let mut name = path.with_extension("").into_os_string();
        name.push(format!("-review{number}.sgf"));
        candidate = name.into();
    }
    Ok(candidate)
}

/// Converts a path to a string, with `\xNN` for each byte that is not UTF-8.
pub fn to_escaped_string(path: &Path) -> String {
    let mut text = String::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    text
}

/// Formats a path so that it is safe to print on a terminal.
pub fn printable(path: &Path) -> String {
    Printable(&to_escaped_string(path)).to_string()
}

/// Formats the path of an output for a message. `-` becomes `standard output`.
pub fn output_name(path: &Path) -> String {
    if is_dash(path) { "standard output".into() } else { printable(path) }
}

/// Returns the last component of `path`, or an empty string if it has none.
pub fn file_name(path: &Path) -> &OsStr {
    path.file_name().unwrap_or_default()
}

/// Returns the directory that contains `path`, which is `.` for a bare file name.
pub fn parent_dir(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Like [`fs::canonicalize`], but the path need not exist, as with `realpath -m`.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    /// This ends a loop of symlinks. Linux has the same limit.
    const MAX_SYMLINKS: usize = 40;
    resolve_with_limit(path, MAX_SYMLINKS)
}

fn resolve_with_limit(path: &Path, symlinks_left: usize) -> io::Result<PathBuf> {
    // If this fails, the steps below find either the path or the real error.
    if let Ok(canonical) = fs::canonicalize(path) {
        return Ok(canonical);
    }
    let parent = parent_dir(path);
    let is_symlink = match is_symlink(path) {
        // Take a path in an unsearchable directory literally, since nothing can be written there
        // anyway. `/dev/stdin` can point to such a path.
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => false,
        result => result?,
    };
    if is_symlink && symlinks_left > 0 {
        return resolve_with_limit(&parent.join(fs::read_link(path)?), symlinks_left - 1);
    }
    let resolve_parent = || resolve_with_limit(parent, symlinks_left);
    match path.components().next_back() {
        Some(Component::Normal(name)) => Ok(resolve_parent()?.join(name)),
        Some(Component::ParentDir) => Ok(parent_dir(&resolve_parent()?).into()),
        _ => path::absolute(path),
    }
}

/// On Windows, adds the `\\?\` prefix that lifts the `MAX_PATH` limit. The standard library does
/// this itself, but the tempfile and winsafe crates do not.
pub fn to_verbatim(path: &Path) -> Cow<'_, Path> {
    if !cfg!(windows) {
        return path.into();
    }
    let Ok(absolute) = path::absolute(path) else { return path.into() };
    let mut components = absolute.components();
    let Some(Component::Prefix(prefix)) = components.next() else { return path.into() };
    let mut verbatim = match prefix.kind() {
        Prefix::Disk(letter) => PathBuf::from(format!(r"\\?\{}:\", char::from(letter))),
        Prefix::UNC(server, share) => {
            [OsStr::new(r"\\?\UNC"), server, share].join(OsStr::new(r"\")).into()
        }
        _ => return path.into(),
    };
    verbatim.extend(components);
    verbatim.into()
}
