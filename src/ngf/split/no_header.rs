//! The errors for text that has no NGF header.

use crate::diagnostic::{Error, ErrorKind, Quoted};
use crate::gib::is_gib_signature;
use crate::input::other_format;
use crate::input::text::Lines;
use crate::ngf::move_syntax::MoveLine;

/// Returns the error for text with no header, which says if the text is empty or in another format.
pub(super) fn no_header_error(mut lines: Lines<'_>) -> Error {
    let Some(first) = lines.clone().find(|line| !line.is_blank()) else {
        let message = "the input is empty";
        return Error::without_line(ErrorKind::Empty, message.into());
    };
    if let Some(error) = other_format::detect_in_lines(lines.clone(), detect_other_format) {
        return error;
    }
    let has_moves = lines.any(|line| MoveLine::parse(line.bytes).is_some());
    let expected = if has_moves {
        "twelve lines above the moves, with the board size on the 2nd, the handicap on the 6th and \
         the move count on the 12th, or eleven that start with GI"
    } else {
        "a Go record in NGF or GIB"
    };
    let message = format!(
        "found no complete header in the text that starts {}; expected {expected}",
        Quoted(&String::from_utf8_lossy(first.bytes))
    );
    Error::at(first.number, ErrorKind::NoHeader, message)
}

/// Returns the error to report if a line is GIB, or starts a file in an unsupported format. `text`
/// must have no padding.
pub(super) fn detect_other_format(text: &[u8]) -> Option<Error> {
    other_format::detect_in_line(text).or_else(|| {
        is_gib_signature(text)
            .then(|| other_format::mixed_formats_error("a Tygem GIB record", "NGF"))
    })
}
