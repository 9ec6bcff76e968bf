//! Expands `*` and `?` in an input, as Windows programs must. Brackets are plain characters.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::search::is_mac_sidecar;

/// The paths that match, in sorted order. `None` if the argument is no pattern, or names a file.
pub fn expand(argument: &Path) -> Option<Vec<PathBuf>> {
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

/// The `?` of a prefix such as `\\?\C:` is no wildcard.
fn pattern_in(component: Component<'_>) -> Option<Vec<char>> {
    let Component::Normal(name) = component else { return None };
    let name = name.to_string_lossy();
    name.contains(['*', '?']).then(|| lower_case(&name))
}

fn matches_in(parent: &Path, pattern: &[char]) -> Vec<PathBuf> {
    let entries = fs::read_dir(parent.join(".")).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
    names.retain(|name| is_match(pattern, &lower_case(&name.to_string_lossy())));
    names.sort();
    names.into_iter().map(|name| parent.join(name)).collect()
}

fn lower_case(text: &str) -> Vec<char> {
    text.chars().map(|c| c.to_lowercase().next().unwrap_or(c)).collect()
}

fn is_match(pattern: &[char], name: &[char]) -> bool {
    // `matches[n]` says whether the pattern so far matches the first n characters of the name.
    let mut matches = vec![false; name.len() + 1];
    matches[0] = true;
    for &wanted in pattern {
        if wanted == '*' {
            let shortest = matches.iter().position(|&it| it).unwrap_or(matches.len());
            matches[shortest..].fill(true);
        } else {
            for (at, &found) in name.iter().enumerate().rev() {
                matches[at + 1] = matches[at] && (wanted == '?' || wanted == found);
            }
            matches[0] = false;
        }
    }
    matches[name.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_stars_and_question_marks_are_wild() {
        for (pattern, name, expected) in [
            ("*.ngf", "Game.NGF", true),
            ("*.ngf", "game.ngf.bak", false),
            ("g?me*", "game", true),
            ("g?me", "gme", false),
            ("*a*b", "xaxbxb", true),
            ("[1]*", "[1].ngf", true),
            ("[1]*", "1.ngf", false),
            ("?국*", "대국.ngf", true),
        ] {
            assert_eq!(
                is_match(&lower_case(pattern), &lower_case(name)),
                expected,
                "{pattern} {name}"
            );
        }
    }
}
