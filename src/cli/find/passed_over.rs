//! The files that a search leaves out although they may hold games, so that the user hears of them.

use std::path::PathBuf;

use crate::cli::diagnostic::counted;
use crate::cli::paths::file_name;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Ugf,
    Zip,
    OtherArchive,
    /// Such as `x.ngf.txt` and `x.gib.dll`, which browsers and editors leave.
    ExtraEnding,
}

#[derive(Default)]
pub struct PassedOver {
    pub files: Vec<(Kind, PathBuf)>,
}

impl PassedOver {
    /// Notes the file, if its name shows that it may hold games.
    pub fn add(&mut self, path: PathBuf) {
        let name = file_name(&path).to_string_lossy().to_ascii_lowercase();
        let kind = match name.rsplit_once('.').unwrap_or_default().1 {
            "ugf" | "ugi" => Kind::Ugf,
            "zip" => Kind::Zip,
            "rar" | "7z" | "tar" | "tgz" | "txz" | "gz" | "xz" | "bz2" | "zst" | "lzh" | "alz"
            | "egg" => Kind::OtherArchive,
            "sgf" => return,
            _ if name.contains(".ngf.") || name.contains(".gib.") => Kind::ExtraEnding,
            _ => return,
        };
        self.files.push((kind, path));
    }

    /// How many there are of each kind. `None` if nothing was passed over.
    pub fn summary(&self) -> Option<String> {
        let kinds = [
            (Kind::Ugf, "UGF file", ""),
            (Kind::Zip, "ZIP archive", ""),
            (Kind::OtherArchive, "other archive", ""),
            (
                Kind::ExtraEnding,
                "file",
                " with more after .ngf or .gib in the name (--all takes any that holds a record)",
            ),
        ];
        let parts = Vec::from_iter(kinds.into_iter().filter_map(|(kind, name, advice)| {
            let count = self.files.iter().filter(|it| it.0 == kind).count() as u64;
            (count > 0).then(|| counted(count, name) + advice)
        }));
        (!parts.is_empty()).then(|| format!("passed over {}", parts.join(", ")))
    }
}
