//! What follows the moves in the `GI` dialect: `GI2`, then comments such as `IDB[7] text[EndTxt]`.
//!
//! This is the only grammar of comments. The splitter and the parser both use it.

use memchr::memmem;

use super::layout::GI;
use crate::input::text::{trim_leading_padding, trim_padding};

const OPENING: &[u8] = b"IDB[";
const CLOSING: &[u8] = b"[EndTxt]";

/// A part of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Piece<'a> {
    /// The number of comments.
    Count(usize),
    /// A comment, or as much of it as is on this line. It has a move number on the line where it opens.
    Comment { move_number: Option<usize>, text: &'a [u8], is_closed: bool },
}

impl<'a> Piece<'a> {
    /// The piece that a text starts with, and the text after it.
    ///
    /// An open comment takes any line, except that a new comment ends one that was never closed.
    pub fn read(text: &'a [u8], is_in_comment: bool) -> Option<(Self, &'a [u8])> {
        let (move_number, text) = match opening(text) {
            Some((move_number, rest)) => (Some(move_number), rest),
            None if is_in_comment => (None, text),
            None => return count(text),
        };
        let end = memmem::find(text, CLOSING);
        let rest = end.map_or(&[][..], |end| &text[end + CLOSING.len()..]);
        let text = &text[..end.unwrap_or(text.len())];
        Some((Self::Comment { move_number, text, is_closed: end.is_some() }, rest))
    }
}

pub(super) fn closes_a_comment(text: &[u8]) -> bool {
    memmem::find(text, CLOSING).is_some()
}

fn opening(text: &[u8]) -> Option<(usize, &[u8])> {
    let rest = trim_leading_padding(text).strip_prefix(OPENING)?;
    let close = memchr::memchr(b']', rest)?;
    Some((number(&rest[..close])?, &rest[close + 1..]))
}

fn count(text: &[u8]) -> Option<(Piece<'_>, &[u8])> {
    let digits = trim_leading_padding(text).strip_prefix(GI)?;
    match (number(trim_padding(digits)), digits) {
        (Some(count), _) => Some((Piece::Count(count), &[])),
        // With no comments the record ends here, so `cat` may have stuck a title to it.
        (None, [b'0', rest @ ..]) => Some((Piece::Count(0), rest)),
        _ => None,
    }
}

fn number(digits: &[u8]) -> Option<usize> {
    str::from_utf8(digits).ok()?.trim().parse().ok()
}
