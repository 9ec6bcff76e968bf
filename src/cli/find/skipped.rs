//! The files that a search leaves out although they may hold games, so that the user hears of them.

use std::path::{Path, PathBuf};

use crate::cli::config::SearchMode;
use crate::cli::diagnostic::pluralize;
use crate::cli::paths::{file_name, has_sgf_extension};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Ugf,
    Zip,
    /// Any other archive, with what the summary calls it.
    Archive(&'static str),
    Misnamed,
}

/// The name endings of each kind.
const KINDS: [(Kind, &[&str]); 7] = [
    (Kind::Ugf, &[".ugf", ".ugi"]),
    (Kind::Zip, &[".zip"]),
    (Kind::Archive("RAR"), &[".rar"]),
    (Kind::Archive("7z"), &[".7z"]),
    (Kind::Archive("tar"), &[".tar", ".tgz", ".txz", ".tar.gz", ".tar.xz", ".tar.bz2", ".tar.zst"]),
    (Kind::Archive("other"), &[".gz", ".xz", ".bz2", ".zst", ".lzh", ".alz", ".egg"]),
    (Kind::Misnamed, &[]),
];

#[derive(Default)]
pub struct SkippedFiles {
    pub files: Vec<(Kind, PathBuf)>,
}

impl SkippedFiles {
    /// Notes the file, if its name shows that it may hold games.
    pub fn add(&mut self, path: PathBuf) {
        let kind = kind_by_extension(&path).map(|it| it.0);
        let kind = kind.or_else(|| is_misnamed(&path).then_some(Kind::Misnamed));
        self.files.extend(kind.map(|kind| (kind, path)));
    }

    /// How many there are of each kind. `None` if nothing was passed over.
    pub fn summary(&self, search: SearchMode) -> Option<String> {
        let parts = Vec::from_iter(KINDS.iter().filter_map(|&(kind, _)| {
            let count = self.files.iter().filter(|it| it.0 == kind).count() as u64;
            let misnamed =
                || pluralize(count, "file") + " with more after .ngf or .gib in the name";
            (count > 0).then(|| match kind {
                Kind::Ugf => pluralize(count, "UGF file"),
                Kind::Zip => pluralize(count, "ZIP archive"),
                Kind::Archive(name) => pluralize(count, &format!("{name} archive")),
                Kind::Misnamed if search == SearchMode::ByExtension => {
                    misnamed() + " (--all takes any record)"
                }
                Kind::Misnamed => misnamed() + " and no record inside",
            })
        }));
        (!parts.is_empty()).then(|| format!("passed over {}", parts.join(", ")))
    }
}

/// The kind, and the ending that shows it.
fn kind_by_extension(path: &Path) -> Option<(Kind, &'static str)> {
    let name = lowercase_name(path);
    KINDS
        .iter()
        .find_map(|(kind, endings)| Some((*kind, *endings.iter().find(|it| name.ends_with(*it))?)))
}

/// The folder that an archive is usually unpacked into, such as `week` for `week.tar.gz`.
pub fn extraction_dir(archive: &Path) -> PathBuf {
    let dots = kind_by_extension(archive).map_or(0, |(_, ending)| ending.matches('.').count());
    (0..dots).fold(archive.into(), |path: PathBuf, _| path.with_extension(""))
}

/// Whether it has a name such as `x.ngf.txt` or `x.gib.dll`, which browsers and editors leave.
fn is_misnamed(path: &Path) -> bool {
    let name = lowercase_name(path);
    (name.contains(".ngf.") || name.contains(".gib.")) && !has_sgf_extension(path)
}

/// Whether the name makes it worth a look inside, for a player who cannot pass `--all`.
pub fn has_likely_name(path: &Path) -> bool {
    let name = lowercase_name(path);
    name.ends_with(".txt")
        || (name.contains(".ngf") || name.contains(".gib")) && !has_sgf_extension(path)
}

fn lowercase_name(path: &Path) -> String {
    file_name(path).to_string_lossy().to_ascii_lowercase()
}
