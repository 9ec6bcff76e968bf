//! Tracks skipped files that may hold games, such as archives, so that the user is told about them.

use std::path::{Path, PathBuf};

use super::search::lowercase_name;
use crate::cli::config::SearchMode;
use crate::cli::diagnostic::pluralize;
use crate::cli::paths::has_sgf_extension;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SkippedKind {
    /// PandaNet's game record.
    Ugf,
    Zip,
    /// Another kind of archive, with its name in the summary.
    Archive(&'static str),
    /// A name such as `x.ngf.txt` or `x.gib.dll`, which browsers and editors produce.
    Misnamed,
}

/// The extensions of each kind, in the order of the summary.
const KINDS: [(SkippedKind, &[&str]); 7] = [
    (SkippedKind::Ugf, &[".ugf", ".ugi"]),
    (SkippedKind::Zip, &[".zip"]),
    (SkippedKind::Archive("RAR"), &[".rar"]),
    (SkippedKind::Archive("7z"), &[".7z"]),
    (
        SkippedKind::Archive("tar"),
        &[".tar", ".tgz", ".txz", ".tar.gz", ".tar.xz", ".tar.bz2", ".tar.zst"],
    ),
    (SkippedKind::Archive("compressed"), &[".gz", ".xz", ".bz2", ".zst", ".lzh", ".alz", ".egg"]),
    (SkippedKind::Misnamed, &[]),
];

#[derive(Default)]
pub struct SkippedFiles {
    pub files: Vec<(SkippedKind, PathBuf)>,
}

impl SkippedFiles {
    /// Records a skipped file if its name suggests that it holds games.
    pub fn add(&mut self, path: PathBuf) {
        if let Some((kind, _)) = kind_and_extension(&path) {
            self.files.push((kind, path));
        } else if is_misnamed(&path) {
            self.files.push((SkippedKind::Misnamed, path));
        }
    }

    /// Returns a line that counts the files of each kind, or `None` if there are none.
    pub fn summary(&self, search_mode: SearchMode) -> Option<String> {
        let mut parts = Vec::new();
        for (kind, _) in KINDS {
            let count = self.files.iter().filter(|(file_kind, _)| *file_kind == kind).count();
            if count > 0 {
                parts.push(describe(kind, count as u64, search_mode));
            }
        }
        (!parts.is_empty()).then(|| format!("ignored {}", parts.join(", ")))
    }
}

fn describe(kind: SkippedKind, count: u64, search_mode: SearchMode) -> String {
    match kind {
        SkippedKind::Ugf => pluralize(count, "UGF file"),
        SkippedKind::Zip => pluralize(count, "ZIP archive"),
        SkippedKind::Archive(name) => pluralize(count, &format!("{name} archive")),
        SkippedKind::Misnamed => {
            let remark = match search_mode {
                SearchMode::ByExtension => "(use --all to convert any records among them)",
                SearchMode::LikelyNames | SearchMode::All => "and no record in them",
            };
            format!(
                "{} with an extra extension after .ngf or .gib {remark}",
                pluralize(count, "file")
            )
        }
    }
}

fn kind_and_extension(path: &Path) -> Option<(SkippedKind, &'static str)> {
    let name = lowercase_name(path);
    KINDS.iter().find_map(|&(kind, extensions)| {
        let extension = extensions.iter().find(|&extension| name.ends_with(extension))?;
        Some((kind, *extension))
    })
}

fn is_misnamed(path: &Path) -> bool {
    let name = lowercase_name(path);
    (name.contains(".ngf.") || name.contains(".gib.")) && !has_sgf_extension(path)
}

/// Returns the directory that an archive is usually extracted to, such as `week` for `week.tar.gz`.
pub fn extraction_dir(archive: &Path) -> PathBuf {
    let dots =
        kind_and_extension(archive).map_or(0, |(_, extension)| extension.matches('.').count());
    let mut directory = archive.to_owned();
    for _ in 0..dots {
        directory.set_extension("");
    }
    directory
}
