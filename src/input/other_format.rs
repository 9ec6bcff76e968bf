//! Names the other kinds of file that people pass by mistake.

use super::text::{Lines, trim_padding};
use crate::diagnostic::{Error, ErrorKind, OtherFormat};

/// A tar archive names itself this far into its first header.
const TAR_MAGIC_OFFSET: usize = 257;
pub const SIGNATURE_BYTES: usize = TAR_MAGIC_OFFSET + "ustar".len();

/// Checked before anything else, since an archive can hold NGF text uncompressed.
pub fn detect_archive(start: &[u8]) -> Option<Error> {
    let name = match start {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => "a ZIP archive",
        [0x1f, 0x8b, ..] => "a gzip file",
        [0xfd, b'7', b'z', b'X', b'Z', ..] => "an xz file",
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => "a bzip2 file",
        [0x28, 0xb5, 0x2f, 0xfd, ..] => "a Zstandard file",
        [b'7', b'z', 0xbc, 0xaf, ..] => "a 7z archive",
        [b'R', b'a', b'r', b'!', 0x1a, 7, ..] => "a RAR archive",
        _ if start.get(TAR_MAGIC_OFFSET..SIGNATURE_BYTES) == Some(b"ustar")
            && start.contains(&0) =>
        {
            "a tar archive"
        }
        _ => return None,
    };
    Some(unsupported_format_error(name, "unpack it, and convert the files in it"))
}

/// The error for a line that opens another kind of file. A title can start with anything, so this
/// is only asked of lines that belong to no record.
pub fn detect_in_line(line: &[u8]) -> Option<Error> {
    let starts = |starts: &[&str]| {
        starts.iter().any(|start| {
            line.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start.as_bytes()))
        })
    };
    let (name, advice) = match line {
        [b'(', rest @ ..] if starts_sgf_node(rest) => {
            let error =
                unsupported_format_error("an SGF file", "open it in a Go program, as an .sgf file");
            return Some(error.with_other_format(OtherFormat::Sgf));
        }
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
            ("a UTF-16 file inside a stream", "convert those files separately")
        }
        _ if starts(&["[Header]", "Ver=UGF"]) => (
            "a PandaNet UGF file",
            "open it as it is in PandaNet's client, or get the game from PandaNet as SGF",
        ),
        _ if starts(&["<!doctype html", "<html", "<head", "<body"]) => {
            ("an HTML page", "open it as it is in a browser, and download the game from there")
        }
        _ => return detect_archive(line).or_else(|| detect_utf16_without_bom(line)),
    };
    Some(unsupported_format_error(name, advice))
}

/// The error for the first line of a text that `detect` knows. If the text starts its input, the
/// error is about the whole file and names no line.
pub fn detect_in_lines(mut lines: Lines<'_>, detect: fn(&[u8]) -> Option<Error>) -> Option<Error> {
    let is_in_mid_stream = lines.next_number > 1;
    lines.find_map(|line| {
        let mut error = detect(trim_padding(line.bytes))?;
        error.line = is_in_mid_stream.then_some(line.number);
        Some(error)
    })
}

/// The error for a record that we could read, if it were not among those of another format.
pub fn mixed_formats_error(name: &str, expected: &str) -> Error {
    let message = format!(
        "found {name}; expected only {expected} in this input, so convert each format on its own"
    );
    Error::without_line(ErrorKind::OtherFormat, message)
}

/// The error for ASCII with a zero between its characters, which is how UTF-16 looks.
pub fn detect_utf16_without_bom(text: &[u8]) -> Option<Error> {
    let is_text = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let is_spaced =
        |bytes: &[u8]| matches!(bytes, [a, 0, b, 0, c] if [a, b, c].into_iter().all(is_text));
    let error = || {
        unsupported_format_error("UTF-16 without a byte order mark", "convert that file on its own")
    };
    text.windows(5).any(is_spaced).then(|| error().with_other_format(OtherFormat::UnmarkedUtf16))
}

/// Whether a property such as `GM[`, or nothing, follows an opening bracket.
fn starts_sgf_node(text: &[u8]) -> bool {
    let text = text.trim_ascii_start();
    let text = text.strip_prefix(b";").unwrap_or(text).trim_ascii_start();
    let letters = text.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    text.is_empty() || text[0].is_ascii_uppercase() && text.get(letters) == Some(&b'[')
}

fn unsupported_format_error(name: &str, advice: &str) -> Error {
    Error::without_line(
        ErrorKind::OtherFormat,
        format!("found {name}; expected NGF or GIB text, so {advice}"),
    )
}
