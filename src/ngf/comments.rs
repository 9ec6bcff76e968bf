//! What follows the moves in the `GI` dialect: `GI2`, then comments such as `IDB[7] text[EndTxt]`.
//!
//! [`CommentToken`] is the only grammar of comments. The splitter and the parser both use it.

use memchr::memmem;

use super::layout::GI;
use super::move_syntax::MoveLine;
use crate::builder::RecordBuilder;
use crate::charset::{DecodedLine, RawText, TextKind};
use crate::diagnostic::{Error, ErrorKind, Quoted, WarningKind};
use crate::input::text::{Line, Lines, trim_ascii, trim_leading_padding, trim_padding};
use crate::language::result::{ParsedResult, parse_result_comment};

const COMMENT_START: &[u8] = b"IDB[";
const COMMENT_END: &[u8] = b"[EndTxt]";

/// A part of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CommentToken<'a> {
    /// The number of comments.
    Count(usize),
    /// A comment, or as much of it as is on this line. It has a move number on the line where it
    /// opens.
    Comment { move_number: Option<usize>, text: &'a [u8], is_closed: bool },
}

impl<'a> CommentToken<'a> {
    /// The token that a text starts with, and the text after it.
    ///
    /// An open comment takes any line, except that a new comment ends one that was never closed.
    pub fn parse(text: &'a [u8], is_in_comment: bool) -> Option<(Self, &'a [u8])> {
        let (move_number, text) = match parse_comment_start(text) {
            Some((move_number, rest)) => (Some(move_number), rest),
            None if is_in_comment => (None, text),
            None => return parse_count(text),
        };
        let end = memmem::find(text, COMMENT_END);
        let rest = end.map_or(&[][..], |end| &text[end + COMMENT_END.len()..]);
        let text = &text[..end.unwrap_or(text.len())];
        Some((Self::Comment { move_number, text, is_closed: end.is_some() }, rest))
    }
}

pub(super) fn closes_comment(text: &[u8]) -> bool {
    memmem::find(text, COMMENT_END).is_some()
}

fn parse_comment_start(text: &[u8]) -> Option<(usize, &[u8])> {
    let rest = trim_leading_padding(text).strip_prefix(COMMENT_START)?;
    let close = memchr::memchr(b']', rest)?;
    Some((parse_usize(&rest[..close])?, &rest[close + 1..]))
}

fn parse_count(text: &[u8]) -> Option<(CommentToken<'_>, &[u8])> {
    let digits = trim_leading_padding(text).strip_prefix(GI)?;
    match (parse_usize(trim_padding(digits)), digits) {
        (Some(count), _) => Some((CommentToken::Count(count), &[])),
        // With no comments the record ends here, so `cat` may have stuck a title to it.
        (None, [b'0', rest @ ..]) => Some((CommentToken::Count(0), rest)),
        _ => None,
    }
}

fn parse_usize(digits: &[u8]) -> Option<usize> {
    str::from_utf8(digits).ok()?.trim().parse().ok()
}

/// All that follows the moves, not yet decoded.
#[derive(Default)]
pub(super) struct Comments<'a> {
    /// The stated number of comments, and its line.
    count: Option<(usize, u64)>,
    comments: Vec<Comment>,
    /// The first line, and the first move, that are part of neither.
    stray_text: Option<Line<'a>>,
    stray_move: Option<Line<'a>>,
    last_line: u64,
}

struct Comment {
    line: u64,
    move_number: usize,
    bytes: Vec<u8>,
    is_closed: bool,
}

impl<'a> Comments<'a> {
    /// Takes the comments off the lines below a `GI` header, leaving the moves.
    pub fn split_off(body: &mut Lines<'a>, is_double_spaced: bool) -> Self {
        let mut found = Self { last_line: body.next_number - 1, ..Self::default() };
        let (mut lines, mut move_bytes) = (body.clone(), None);
        while let (unread, Some(line)) = (lines.rest.len(), lines.next()) {
            let text = trim_padding(line.bytes);
            if text.starts_with(GI) || CommentToken::parse(text, false).is_some() {
                move_bytes.get_or_insert(body.rest.len() - unread);
            }
            let is_spacing =
                is_double_spaced && text.is_empty() && (line.number - found.last_line) % 2 == 1;
            if move_bytes.is_some() && !is_spacing {
                found.parse_line(line);
            }
            if !text.is_empty() {
                found.last_line = line.number;
            }
        }
        body.rest = &body.rest[..move_bytes.unwrap_or(body.rest.len())];
        found
    }

    fn parse_line(&mut self, mut line: Line<'a>) {
        let mut is_in_comment = self.comments.last().is_some_and(|last| !last.is_closed);
        while let Some((token, rest)) = CommentToken::parse(line.bytes, is_in_comment) {
            match (token, self.comments.last_mut()) {
                (CommentToken::Count(count), _) if self.count.is_none() => {
                    self.count = Some((count, line.number));
                }
                (CommentToken::Comment { move_number: Some(move_number), text, is_closed }, _) => {
                    let bytes = trim_ascii(text).to_vec();
                    self.comments.push(Comment {
                        line: line.number,
                        move_number,
                        bytes,
                        is_closed,
                    });
                }
                (CommentToken::Comment { text, is_closed, .. }, Some(open)) => {
                    open.bytes.extend(b"\n".iter().chain(trim_ascii(text)));
                    open.is_closed = is_closed;
                }
                _ => break,
            }
            (line.bytes, is_in_comment) = (rest, false);
        }
        if MoveLine::parse(trim_padding(line.bytes)).is_some() {
            self.stray_move.get_or_insert(line);
        } else if !line.is_blank() {
            self.stray_text.get_or_insert(line);
        }
    }

    pub fn raw_texts(&self) -> impl Iterator<Item = RawText<'_>> {
        let last = self.comments.iter().map(|comment| comment.move_number).max();
        self.comments.iter().map(move |comment| RawText {
            line: Line { number: comment.line, bytes: trim_ascii(&comment.bytes) },
            kind: if Some(comment.move_number) == last {
                TextKind::LastComment
            } else {
                TextKind::Other
            },
        })
    }

    /// Adds the decoded raw texts to a record that has its moves. Gives the result that a comment
    /// on the last move states, with its line. Passes after that move do not count.
    pub fn add_to<'b>(
        &self,
        builder: &mut RecordBuilder,
        texts: &'b [DecodedLine<'b>],
    ) -> Result<Option<(ParsedResult, &'b DecodedLine<'b>)>, Error> {
        self.check(builder)?;
        let RecordBuilder { record, warnings, .. } = builder;
        let last_stone =
            record.moves.iter().rposition(|it| it.point.is_some()).map_or(0, |at| at + 1);
        let mut result = None;
        for (comment, line) in self.comments.iter().zip(texts) {
            let (number, moves) = (comment.move_number, record.moves.len());
            if !comment.is_closed {
                let text = Quoted(&line.text);
                let message = format!("the comment {text} is not closed; expected [EndTxt]");
                warnings.add(line.number, WarningKind::CutComment, message);
            }
            if number > moves {
                let message = format!("found a comment on move {number}; expected at most {moves}");
                warnings.add(line.number, WarningKind::CommentMove, message);
                record.notes.push(format!("Comment on move {number}: {}", line.text));
                continue;
            }
            let text = record.comments.entry(number).or_default();
            text.extend([if text.is_empty() { "" } else { "\n" }, &line.text]);
            if number >= last_stone
                && let Some(parsed) = parse_result_comment(&line.text)
            {
                result = Some((parsed, line));
            }
        }
        Ok(result)
    }

    fn check(&self, builder: &mut RecordBuilder) -> Result<(), Error> {
        if let Some(line) = self.stray_move {
            let text = builder.quote(line);
            let message =
                format!("found the move {text} among the comments; expected all moves before them");
            return Err(Error::at(line.number, ErrorKind::Move, message));
        }
        if let Some(line) = self.stray_text {
            builder.warn_trailing_text(line);
        }
        let found = self.comments.len();
        let (line, message) = match self.count {
            Some((stated, _)) if stated == found => return Ok(()),
            Some((stated, line)) => {
                (line, format!("found {found} comments; expected {stated}, as this line says"))
            }
            None => (
                self.last_line,
                "the record may be cut short; expected GI and the number of comments next".into(),
            ),
        };
        builder.warnings.add(line, WarningKind::CommentCount, message);
        Ok(())
    }
}
