//! Paths: how to show them, and where they lead.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf, Prefix};
use std::{fs, io};

use ngf2sgf::{Format, Printable};

pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Turns `-` into `./-`, so that it names a file and not standard input. Other paths stay.
pub fn escape_dash(path: PathBuf) -> PathBuf {
    if is_dash(&path) { Path::new(".").join(path) } else { path }
}

/// The format that a file's name ends in, in any letter case.
pub fn format_from_extension(path: &Path) -> Option<Format> {
    match &path.as_os_str().as_encoded_bytes().last_chunk()?.map(|it| it.to_ascii_lowercase()) {
        b".ngf" => Some(Format::Ngf),
        b".gib" => Some(Format::Gib),
        _ => None,
    }
}

pub fn has_sgf_extension(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("sgf"))
}

/// `None` if the call has found no such file. Any other failure says nothing about the file, and so
/// stays an error.
pub fn if_found<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    use io::ErrorKind::{NotADirectory, NotFound};
    match outcome {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(None),
        other => other.map(Some),
    }
}

/// Whether nothing has this name, not even a link to nothing.
pub fn is_missing(path: &Path) -> io::Result<bool> {
    Ok(if_found(fs::symlink_metadata(path))?.is_none())
}

pub fn is_file(path: &Path) -> io::Result<bool> {
    Ok(if_found(fs::metadata(path))?.is_some_and(|it| it.is_file()))
}

pub fn is_dir(path: &Path) -> io::Result<bool> {
    Ok(if_found(fs::metadata(path))?.is_some_and(|it| it.is_dir()))
}

pub fn is_symlink(path: &Path) -> io::Result<bool> {
    Ok(if_found(fs::symlink_metadata(path))?.is_some_and(|it| it.is_symlink()))
}

/// The path itself if something has that name, or else the nearest directory above it that exists.
pub fn nearest_existing_ancestor(path: &Path) -> io::Result<&Path> {
    for ancestor in path.ancestors() {
        if !is_missing(ancestor)? {
            return Ok(ancestor);
        }
    }
    Ok(Path::new("."))
}

/// Whether the path is `NUL`, `\\.\pipe\x` or another device of Windows. Only the name can tell,
/// since a look at a device may fail, or use up a pipe's connection.
pub fn is_windows_device(path: &Path) -> bool {
    let Some(Ok(absolute)) = cfg!(windows).then(|| std::path::absolute(path)) else { return false };
    let mut components = absolute.components();
    let Some(Component::Prefix(prefix)) = components.next() else { return false };
    let Prefix::DeviceNS(device) = prefix.kind() else { return false };
    // A path such as `\\.\C:\x.sgf` leads through a device to a plain file.
    device.eq_ignore_ascii_case("pipe") || components.all(|it| it == Component::RootDir)
}

/// A name for the file that ends in `.sgf`, and that no other file has.
pub fn unused_sgf_path(path: &Path) -> io::Result<PathBuf> {
    let (mut name, mut number) = (path.with_extension("sgf"), 0_u64);
    while !is_missing(&name)? {
        number += 1;
        let mut stem = path.with_extension("").into_os_string();
        stem.push(format!("-review{number}.sgf"));
        name = stem.into();
    }
    Ok(name)
}

/// The path with `\xNN` for each byte that is not UTF-8.
pub fn to_escaped_string(path: &Path) -> String {
    let mut text = String::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    text
}

/// The path as it may be shown on a terminal.
pub fn printable(path: &Path) -> String {
    Printable(&to_escaped_string(path)).to_string()
}

/// What a message calls an output.
pub fn output_name(path: &Path) -> String {
    if is_dash(path) { "standard output".into() } else { printable(path) }
}

pub fn file_name(path: &Path) -> &OsStr {
    path.file_name().unwrap_or_default()
}

pub fn parent_dir(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where a path leads through its links, whether or not anything is there yet.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    const MAX_SYMLINKS: usize = 40;
    resolve_with_limit(path, MAX_SYMLINKS)
}

/// The bound on links ends a loop of them.
fn resolve_with_limit(path: &Path, links: usize) -> io::Result<PathBuf> {
    // This is only a shortcut. If it fails, the steps below find the same path or the real error.
    if let Ok(real) = fs::canonicalize(path) {
        return Ok(real);
    }
    let parent = parent_dir(path);
    let is_symlink = match is_symlink(path) {
        // `/dev/stdin` can lead into a folder that is closed to this user. Nothing can be written there.
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => false,
        answer => answer?,
    };
    if is_symlink && links > 0 {
        return resolve_with_limit(&parent.join(fs::read_link(path)?), links - 1);
    }
    match path.components().next_back() {
        Some(Component::Normal(name)) => Ok(resolve_with_limit(parent, links)?.join(name)),
        Some(Component::ParentDir) => Ok(parent_dir(&resolve_with_limit(parent, links)?).into()),
        _ => std::path::absolute(path),
    }
}

/// The path in a form that Windows takes at any length. Rust's own calls do this, but not
/// tempfile's.
pub fn to_verbatim(path: &Path) -> Cow<'_, Path> {
    let Some(absolute) = cfg!(windows).then(|| std::path::absolute(path).ok()).flatten() else {
        return path.into();
    };
    let mut components = absolute.components();
    let Some(Component::Prefix(prefix)) = components.next() else { return path.into() };
    let root = match prefix.kind() {
        Prefix::Disk(letter) => PathBuf::from(format!(r"\\?\{}:\", char::from(letter))),
        Prefix::UNC(server, share) => {
            [OsStr::new(r"\\?\UNC"), server, share].join(OsStr::new(r"\")).into()
        }
        _ => return path.into(),
    };
    components.fold(root, |path, component| path.join(component)).into()
}
