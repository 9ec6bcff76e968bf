//! The files that a search leaves out although they may hold games, so that the user hears of them.

use std::path::PathBuf;

use crate::cli::diagnostic::counted;
use crate::cli::paths::file_name;

/// What each kind of file is called, and its name endings.
const KINDS: [(&str, &[&str]); 7] = [
    ("UGF file", &[".ugf", ".ugi"]),
    ("ZIP archive", &[".zip"]),
    ("RAR archive", &[".rar"]),
    ("7z archive", &[".7z"]),
    ("tar archive", &[".tar", ".tgz", ".txz", ".tar.gz", ".tar.xz", ".tar.bz2", ".tar.zst"]),
    ("other archive", &[".gz", ".xz", ".bz2", ".zst", ".lzh", ".alz", ".egg"]),
    (MISNAMED, &[]),
];
/// The kind of `x.ngf.txt` and `x.gib.dll`, which browsers and editors leave.
pub const MISNAMED: &str = "file";

#[derive(Default)]
pub struct PassedOver {
    /// Each file, with what its kind is called.
    pub files: Vec<(&'static str, PathBuf)>,
}

impl PassedOver {
    /// Notes the file, if its name shows that it may hold games.
    pub fn add(&mut self, path: PathBuf) {
        let name = file_name(&path).to_string_lossy().to_ascii_lowercase();
        let by_ending = KINDS.iter().find(|kind| kind.1.iter().any(|it| name.ends_with(it)));
        let is_misnamed =
            (name.contains(".ngf.") || name.contains(".gib.")) && !name.ends_with(".sgf");
        let kind = by_ending.map(|it| it.0).or(is_misnamed.then_some(MISNAMED));
        self.files.extend(kind.map(|kind| (kind, path)));
    }

    /// How many there are of each kind. `None` if nothing was passed over.
    pub fn summary(&self) -> Option<String> {
        const WHY: &str = " with more after .ngf or .gib in the name (--all takes any record)";
        let parts = Vec::from_iter(KINDS.iter().filter_map(|&(kind, _)| {
            let count = self.files.iter().filter(|it| it.0 == kind).count() as u64;
            (count > 0).then(|| counted(count, kind) + if kind == MISNAMED { WHY } else { "" })
        }));
        (!parts.is_empty()).then(|| format!("passed over {}", parts.join(", ")))
    }
}
