//! Paths: how to show them, and where they lead.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs;
use std::path::{Component, Path, PathBuf, Prefix};

use ngf2sgf::{Format, Printable};

pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Turns `-` into `./-`, so that it names a file and not standard input. Other paths stay.
pub fn with_dash_as_file(path: PathBuf) -> PathBuf {
    if is_dash(&path) { Path::new(".").join(path) } else { path }
}

/// The format that a file's name ends in, in any letter case.
pub fn format_of(path: &Path) -> Option<Format> {
    match &path.as_os_str().as_encoded_bytes().last_chunk()?.map(|it| it.to_ascii_lowercase()) {
        b".ngf" => Some(Format::Ngf),
        b".gib" => Some(Format::Gib),
        _ => None,
    }
}

pub fn is_named_sgf(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("sgf"))
}

/// A name for the file that ends in `.sgf`, and that no other file has.
pub fn free_sgf_name(path: &Path) -> PathBuf {
    let numbered = |number: u64| {
        let mut stem = path.with_extension("").into_os_string();
        stem.push(format!("-review{number}.sgf"));
        PathBuf::from(stem)
    };
    let mut names = [path.with_extension("sgf")].into_iter().chain((1..).map(numbered));
    names.find(|name| fs::symlink_metadata(name).is_err()).unwrap_or_default()
}

/// The path with `\xNN` for each byte that is not UTF-8.
pub fn as_text(path: &Path) -> String {
    let mut text = String::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    text
}

/// The path as it may be shown on a terminal.
pub fn printable(path: &Path) -> String {
    Printable(&as_text(path)).to_string()
}

/// What a message calls an output.
pub fn name_of(path: &Path) -> String {
    if is_dash(path) { "standard output".into() } else { printable(path) }
}

pub fn file_name(path: &Path) -> &OsStr {
    path.file_name().unwrap_or_default()
}

pub fn parent_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where a path leads through its links, whether or not anything is there yet.
pub fn resolve(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    resolve_within(path, MOST_LINKS)
}

/// The bound on links ends a loop of them.
fn resolve_within(path: &Path, links: usize) -> PathBuf {
    if let Ok(real) = fs::canonicalize(path) {
        return real;
    }
    let parent = parent_of(path);
    match (fs::read_link(path), path.components().next_back()) {
        (Ok(target), _) if links > 0 => resolve_within(&parent.join(target), links - 1),
        (_, Some(Component::Normal(name))) => resolve_within(parent, links).join(name),
        (_, Some(Component::ParentDir)) => parent_of(&resolve_within(parent, links)).into(),
        _ => path.into(),
    }
}

/// The path in a form that Windows takes at any length. Rust's own calls do this, but not
/// tempfile's.
pub fn without_length_limit(path: &Path) -> Cow<'_, Path> {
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
