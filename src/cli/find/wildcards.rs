//! Expands `*` and `?` in an argument, which Windows shells do not do.

use std::fs;
use std::path::{Component, Path, PathBuf};

use wildmatch::WildMatch;

use super::search::is_apple_double;

/// Returns the matching paths in sorted order, or `None` if the argument has no wildcard or names an
/// existing file. Brackets are ordinary characters.
pub fn expand_wildcards(argument: &Path) -> Option<Vec<PathBuf>> {
    let has_wildcard = argument.components().any(|component| to_pattern(component).is_some());
    if !has_wildcard || fs::symlink_metadata(argument).is_ok() {
        return None;
    }
    let mut paths = vec![PathBuf::new()];
    for component in argument.components() {
        paths = match to_pattern(component) {
            Some(pattern) => paths.iter().flat_map(|parent| matches_in(parent, &pattern)).collect(),
            None => paths.iter().map(|parent| parent.join(component)).collect(),
        };
    }
    paths.retain(|path| fs::symlink_metadata(path).is_ok() && !is_apple_double(path));
    Some(paths)
}

fn to_pattern(component: Component<'_>) -> Option<WildMatch> {
    // The `?` in a prefix such as `\\?\C:` is not a wildcard.
    let Component::Normal(name) = component else { return None };
    let name = name.to_string_lossy();
    name.contains(['*', '?']).then(|| WildMatch::new_case_insensitive(&name))
}

/// Like a Unix shell, this finds no match in a directory that cannot be listed.
fn matches_in(parent: &Path, pattern: &WildMatch) -> Vec<PathBuf> {
    // `parent` is empty for the first component of a relative path.
    let Ok(entries) = fs::read_dir(parent.join(".")) else { return Vec::new() };
    let mut names: Vec<_> = entries.flatten().map(|entry| entry.file_name()).collect();
    names.retain(|name| pattern.matches(&name.to_string_lossy()));
    names.sort();
    names.into_iter().map(|name| parent.join(name)).collect()
}
