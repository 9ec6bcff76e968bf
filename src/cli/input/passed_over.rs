//! Counts the records and archives that a search left out, so that the user hears of them.

use std::path::Path;

use crate::cli::wording::counted;

/// What each kind is called, its name endings, and what the user can do about it.
const KINDS: [(&str, &[&str], &str); 7] = [
    ("GIB file", &["gib"], " (--all converts GIB)"),
    ("UGF file", &["ugf", "ugi"], ""),
    ("ZIP archive", &["zip"], ""),
    ("RAR archive", &["rar"], ""),
    ("7z archive", &["7z"], ""),
    ("tar archive", &["tar", "tgz", "txz", "tar.gz", "tar.xz", "tar.bz2", "tar.zst"], ""),
    ("other archive", &["gz", "xz", "bz2", "zst", "lzh", "alz", "egg"], ""),
];

#[derive(Default)]
pub struct PassedOver([u64; KINDS.len()]);

impl PassedOver {
    pub fn count(&mut self, path: &Path) {
        let name = path.as_os_str().as_encoded_bytes();
        let has_ending = |ending: &&str| {
            let dot = name.len().saturating_sub(ending.len() + 1);
            name[dot..]
                .strip_prefix(b".")
                .is_some_and(|it| it.eq_ignore_ascii_case(ending.as_bytes()))
        };
        if let Some(kind) = KINDS.iter().position(|(_, endings, _)| endings.iter().any(has_ending))
        {
            self.0[kind] += 1;
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(count, more)| *count += more);
    }

    /// `None` if nothing was passed over.
    pub fn summary(&self) -> Option<String> {
        let kinds = KINDS.iter().zip(self.0).filter(|&(_, count)| count > 0);
        let parts: Vec<_> =
            kinds.map(|((name, _, advice), count)| counted(count, name) + advice).collect();
        (!parts.is_empty()).then(|| format!("passed over {}", parts.join(", ")))
    }
}
