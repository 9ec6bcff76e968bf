//! What follows the moves in the `GI` dialect: `GI2`, then comments such as `IDB[7] text[EndTxt]`.

use memchr::memmem;

use super::moves::is_move;
use super::text::{Line, Lines, trim_ascii, trim_leading_padding, trim_padding};

pub(super) const COMMENT_START: &[u8] = b"IDB[";
pub(super) const COMMENT_END: &[u8] = b"[EndTxt]";

/// The tail of a record, not yet decoded.
#[derive(Default)]
pub(super) struct Tail<'a> {
    /// The stated number of comments, and its line.
    pub count: Option<(usize, u64)>,
    pub comments: Vec<Comment>,
    /// The lines that are part of neither.
    pub stray: Vec<Line<'a>>,
    pub last_line: u64,
}

pub(super) struct Comment {
    line: u64,
    pub move_number: usize,
    bytes: Vec<u8>,
    pub is_closed: bool,
}

/// Takes the tail off the lines below a `GI` header, leaving the moves.
pub(super) fn split_tail<'a>(body: &mut Lines<'a>, is_double_spaced: bool) -> Tail<'a> {
    let mut tail = Tail { last_line: body.next_number - 1, ..Tail::default() };
    let mut lines = body.clone();
    let mut move_bytes = None;
    loop {
        let unread = lines.rest.len();
        let Some(line) = lines.next() else { break };
        let text = trim_padding(line.bytes);
        if text.starts_with(b"GI") || text.starts_with(COMMENT_START) {
            move_bytes.get_or_insert(body.rest.len() - unread);
        }
        let is_spacing =
            is_double_spaced && text.is_empty() && (line.number - tail.last_line) % 2 == 1;
        if move_bytes.is_some() && !is_spacing {
            tail.read_line(line);
        }
        if !text.is_empty() {
            tail.last_line = line.number;
        }
    }
    body.rest = &body.rest[..move_bytes.unwrap_or(body.rest.len())];
    tail
}

impl<'a> Tail<'a> {
    fn read_line(&mut self, line: Line<'a>) {
        let mut text = line.bytes;
        if let Some(open) = self.comments.last_mut().filter(|comment| !comment.is_closed) {
            // A new comment ends one that lost its closing mark.
            if comment_start(text).is_none() {
                open.bytes.push(b'\n');
                text = open.extend(text);
            }
        }
        while let Some((move_number, rest)) = comment_start(text) {
            let mut comment =
                Comment { line: line.number, move_number, bytes: Vec::new(), is_closed: false };
            text = comment.extend(rest);
            self.comments.push(comment);
        }
        let count = trim_padding(text).strip_prefix(b"GI").and_then(number);
        match count {
            Some(count) if self.count.is_none() => self.count = Some((count, line.number)),
            _ if trim_padding(text).is_empty() => {}
            // The first is the one to report, and a move among the rest makes it an error.
            _ if self.stray.is_empty() || self.stray.len() == 1 && is_move(trim_padding(text)) => {
                self.stray.push(Line { bytes: text, ..line });
            }
            _ => {}
        }
    }
}

impl Comment {
    pub fn text(&self) -> Line<'_> {
        Line { number: self.line, bytes: trim_ascii(&self.bytes) }
    }

    /// Takes the text up to the closing mark, and gives back what follows it.
    fn extend<'a>(&mut self, text: &'a [u8]) -> &'a [u8] {
        let end = memmem::find(text, COMMENT_END);
        self.is_closed = end.is_some();
        self.bytes.extend(trim_ascii(&text[..end.unwrap_or(text.len())]));
        end.map_or(&[], |end| &text[end + COMMENT_END.len()..])
    }
}

/// The move number in a leading `IDB[7]`, and the text after it.
fn comment_start(text: &[u8]) -> Option<(usize, &[u8])> {
    let rest = trim_leading_padding(text).strip_prefix(COMMENT_START)?;
    let close = memchr::memchr(b']', rest)?;
    Some((number(&rest[..close])?, &rest[close + 1..]))
}

fn number(digits: &[u8]) -> Option<usize> {
    str::from_utf8(digits).ok()?.trim().parse().ok()
}
