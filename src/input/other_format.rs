//! Recognizes other file formats that users pass by mistake.

use super::text::{Lines, trim_padding};
use crate::diagnostic::{Error, ErrorKind, OtherFormat};

/// The offset of the `ustar` magic in a tar header.
const TAR_MAGIC_OFFSET: usize = 257;
pub const SIGNATURE_BYTES: usize = TAR_MAGIC_OFFSET + "ustar".len();

/// Returns an error if `start` has the signature of an archive or a compressed file.
///
/// Call this before looking for records, since an archive can contain uncompressed NGF text.
pub fn detect_archive(start: &[u8]) -> Option<Error> {
    let name = match start {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => "a ZIP archive",
        [0x1f, 0x8b, ..] => "a gzip file",
        [0xfd, b'7', b'z', b'X', b'Z', ..] => "an xz file",
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => "a bzip2 file",
        [0x28, 0xb5, 0x2f, 0xfd, ..] => "a Zstandard file",
        [b'7', b'z', 0xbc, 0xaf, ..] => "a 7z archive",
        [b'R', b'a', b'r', b'!', 0x1a, 7, ..] => "a RAR archive",
        _ => {
            let has_magic = start.get(TAR_MAGIC_OFFSET..SIGNATURE_BYTES) == Some(b"ustar");
            if !has_magic || !start.contains(&0) {
                return None;
            }
            "a tar archive"
        }
    };
    Some(unsupported_format_error(name, "unpack it, and convert the files in it"))
}

/// Returns an error if `line` starts a file in another format.
///
/// A title can start with anything, so call this only on lines that belong to no record.
pub fn detect_in_line(line: &[u8]) -> Option<Error> {
    let starts_with_any = |prefixes: &[&str]| {
        prefixes.iter().any(|prefix| {
            line.get(..prefix.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
        })
    };
    if line.strip_prefix(b"(").is_some_and(starts_sgf_node) {
        let error = unsupported_format_error("an SGF file", "open it in a Go program");
        return Some(error.with_other_format(OtherFormat::Sgf));
    }
    let (name, advice) = if matches!(line, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
        ("a UTF-16 file inside a stream", "convert those files separately")
    } else if starts_with_any(&["[Header]", "Ver=UGF"]) {
        (
            "a PandaNet UGF file",
            "open it in PandaNet's client, or get the game from PandaNet as SGF",
        )
    } else if starts_with_any(&["<!doctype html", "<html", "<head", "<body"]) {
        ("an HTML page", "open it in a browser, and download the game from there")
    } else {
        return detect_archive(line).or_else(|| detect_utf16_without_bom(line));
    };
    Some(unsupported_format_error(name, advice))
}

/// Returns the first error that `detect` finds in `lines`. If `lines` starts at line 1, the error
/// is about the entire file and has no line number.
pub fn detect_in_lines(mut lines: Lines<'_>, detect: fn(&[u8]) -> Option<Error>) -> Option<Error> {
    let is_in_mid_stream = lines.next_number > 1;
    lines.find_map(|line| {
        let mut error = detect(trim_padding(line.bytes))?;
        error.line = is_in_mid_stream.then_some(line.number);
        Some(error)
    })
}

/// Returns the error for an NGF record in a GIB input, or vice versa.
pub fn mixed_formats_error(name: &str, expected: &str) -> Error {
    let message = format!(
        "found {name} in an input that started as {expected}; convert each format separately"
    );
    Error::without_line(ErrorKind::OtherFormat, message)
}

/// Returns an error if `text` looks like UTF-16: ASCII characters separated by NULs.
pub fn detect_utf16_without_bom(text: &[u8]) -> Option<Error> {
    let is_text = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let looks_like_utf16 =
        |bytes: &[u8]| matches!(bytes, [a, 0, b, 0, c] if [a, b, c].into_iter().all(is_text));
    if !text.windows(5).any(looks_like_utf16) {
        return None;
    }
    let error = unsupported_format_error(
        "UTF-16 without a byte order mark",
        "convert that file on its own",
    );
    Some(error.with_other_format(OtherFormat::UnmarkedUtf16))
}

/// Returns `true` if the text after a `(` is empty or starts with a property such as `;GM[`.
fn starts_sgf_node(text: &[u8]) -> bool {
    let text = text.trim_ascii_start();
    let text = text.strip_prefix(b";").unwrap_or(text).trim_ascii_start();
    let letters = text.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    text.is_empty() || (text[0].is_ascii_uppercase() && text.get(letters) == Some(&b'['))
}

fn unsupported_format_error(name: &str, advice: &str) -> Error {
    Error::without_line(
        ErrorKind::OtherFormat,
        format!("found {name} instead of NGF or GIB; {advice}"),
    )
}
