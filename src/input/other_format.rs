//! Names the other kinds of file that people pass by mistake.

use super::text::{Lines, trim_padding};
use crate::diagnostic::{Error, ErrorKind};

/// A tar archive names itself this far into its first header.
const TAR_MARK_AT: usize = 257;
pub const SIGNATURE_BYTES: usize = TAR_MARK_AT + "ustar".len();

const UNPACK: &str = "unpack it, and convert the files in it";

/// Checked before anything else, since an archive can hold NGF text uncompressed.
pub fn archive(start: &[u8]) -> Option<Error> {
    let (name, advice) = match start {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => {
            ("a ZIP archive", "unpack it, or pipe it through `unzip -p`")
        }
        [0x1f, 0x8b, ..] => ("a gzip file", "unpack it, or pipe it through `gzip -dc`"),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => {
            ("an xz file", "unpack it, or pipe it through `xz -dc`")
        }
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => ("a bzip2 file", UNPACK),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => ("a Zstandard file", UNPACK),
        [b'7', b'z', 0xbc, 0xaf, ..] => ("a 7z archive", UNPACK),
        [b'R', b'a', b'r', b'!', 0x1a, 7, ..] => ("a RAR archive", UNPACK),
        _ if start.get(TAR_MARK_AT..SIGNATURE_BYTES) == Some(b"ustar") && start.contains(&0) => {
            ("a tar archive", "unpack it, or pipe it through `tar -xO`")
        }
        _ => return None,
    };
    Some(found(name, advice))
}

/// The error for a line that opens another kind of file. A title can start with anything, so this
/// is only asked of lines that belong to no record.
pub fn opened_by(line: &[u8]) -> Option<Error> {
    let starts = |starts: &[&str]| {
        starts.iter().any(|start| {
            line.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start.as_bytes()))
        })
    };
    let (name, advice) = match line {
        [b'(', rest @ ..] if opens_sgf_node(rest) => {
            ("an SGF file", "open it as it is in a Go program")
        }
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
            ("a UTF-16 file inside a stream", "convert that file on its own")
        }
        _ if starts(&["\\HS", "\\[GAME"]) => return Some(mixed("a Tygem GIB record", "NGF")),
        _ if starts(&["[Header]", "Ver=UGF"]) => (
            "a PandaNet UGF file",
            "open it as it is in PandaNet's client, or get the game from PandaNet as SGF",
        ),
        _ if starts(&["<!doctype html", "<html", "<head", "<body"]) => {
            ("an HTML page", "open it as it is in a browser, and download the game from there")
        }
        _ => return archive(line),
    };
    Some(found(name, advice))
}

/// The same for the first such line of a text. If the text starts its input, the error is about
/// the whole file and names no line.
pub fn found_in(mut lines: Lines<'_>) -> Option<Error> {
    let is_in_mid_stream = lines.next_number > 1;
    lines.find_map(|line| {
        let mut error = opened_by(trim_padding(line.bytes))?;
        error.line = is_in_mid_stream.then_some(line.number);
        Some(error)
    })
}

pub fn ngf_among_gib(line: u64) -> Error {
    let mut error = mixed("an NGF record", "GIB");
    error.line = Some(line);
    error
}

fn mixed(name: &str, expected: &str) -> Error {
    let message = format!(
        "found {name}; expected only {expected} in this input, so convert each format on its own"
    );
    Error::of_input(ErrorKind::OtherFormat, message)
}

/// Whether a property such as `GM[`, or nothing, follows an opening bracket.
fn opens_sgf_node(text: &[u8]) -> bool {
    let text = text.trim_ascii_start();
    let text = text.strip_prefix(b";").unwrap_or(text).trim_ascii_start();
    let letters = text.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    text.is_empty() || text[0].is_ascii_uppercase() && text.get(letters) == Some(&b'[')
}

fn found(name: &str, advice: &str) -> Error {
    Error::of_input(
        ErrorKind::OtherFormat,
        format!("found {name}; expected NGF or GIB text, so {advice}"),
    )
}
