//! Names the other kinds of file that people pass by mistake.

use super::text::trim_padding;
use crate::{Error, ErrorKind};

/// Checked before anything else, since an archive can hold NGF text uncompressed.
pub(super) fn archive(start: &[u8]) -> Option<Error> {
    match start {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => {
            Some(found("a ZIP archive", " (unpack it, or pipe it through `unzip -p`)"))
        }
        [0x1f, 0x8b, ..] => Some(found("a gzip file", " (pipe it through `gzip -dc`)")),
        _ => None,
    }
}

/// Checked only where no header is found, since a title can start with anything.
pub(super) fn other_text(text: &[u8]) -> Option<Error> {
    let text = trim_padding(text);
    let start = text[..text.len().min(1024)].to_ascii_lowercase();
    let has = |part: &str| memchr::memmem::find(&start, part.as_bytes()).is_some();
    let name = match start.as_slice() {
        [b'(', rest @ ..] if rest.trim_ascii_start().starts_with(b";") => "an SGF file",
        _ if start.starts_with(b"\\hs") || has("\\[game") => "a Tygem GIB file",
        _ if start.starts_with(b"[header]") || has("ver=ugf") => "a PandaNet UGF file",
        [b'<', ..] if ["html", "<head", "<body"].into_iter().any(has) => "an HTML page",
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
            return Some(found("a UTF-16 file inside a stream", " (convert that file on its own)"));
        }
        _ => return None,
    };
    Some(found(name, ""))
}

fn found(name: &str, advice: &str) -> Error {
    Error::of_input(ErrorKind::OtherFormat, format!("found {name}; expected NGF text{advice}"))
}
