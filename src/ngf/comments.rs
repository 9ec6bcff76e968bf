//! What follows the moves in the `GI` dialect: `GI2`, then comments such as `IDB[7] text[EndTxt]`.
//!
//! [`CommentToken`] is the only grammar of comments. The splitter and the parser both use it.

use memchr::memmem;

use super::komi::StatedResult;
use super::layout::GI;
use super::move_syntax::MoveLine;
use crate::builder::RecordBuilder;
use crate::charset::{DecodedLine, RawText, TextKind};
use crate::diagnostic::{Error, ErrorKind, Quoted, WarningKind};
use crate::input::text::{Line, Lines, trim_ascii_padding, trim_leading_padding, trim_padding};
use crate::language::result::parse_result_comment;
use crate::record::len_without_final_passes;

const COMMENT_START: &[u8] = b"IDB[";
const COMMENT_END: &[u8] = b"[EndTxt]";

/// A part of a line in the comments of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CommentToken<'a> {
    /// The number of comments.
    Count(usize),
    /// A comment, or as much of it as is on this line. `move_number` is `None` unless the
    /// comment starts on this line.
    Comment { move_number: Option<usize>, text: &'a [u8], is_closed: bool },
}

impl<'a> CommentToken<'a> {
    /// Parses the token at the start of `text`, and returns it with the rest of the text.
    ///
    /// Any line continues an open comment, unless it starts a new comment.
    pub fn parse(text: &'a [u8], is_in_comment: bool) -> Option<(Self, &'a [u8])> {
        let (move_number, text) = match parse_comment_start(text) {
            Some((move_number, rest)) => (Some(move_number), rest),
            None if is_in_comment => (None, text),
            None => return parse_count(text),
        };
        let (text, rest, is_closed) = match memmem::find(text, COMMENT_END) {
            Some(end) => (&text[..end], &text[end + COMMENT_END.len()..], true),
            None => (text, &[][..], false),
        };
        Some((Self::Comment { move_number, text, is_closed }, rest))
    }
}

pub(super) fn closes_comment(text: &[u8]) -> bool {
    memmem::find(text, COMMENT_END).is_some()
}

/// Parses a prefix such as `IDB[7]`, and returns the move number with the rest of the text.
fn parse_comment_start(text: &[u8]) -> Option<(usize, &[u8])> {
    let rest = trim_leading_padding(text).strip_prefix(COMMENT_START)?;
    let close = memchr::memchr(b']', rest)?;
    Some((parse_usize(&rest[..close])?, &rest[close + 1..]))
}

fn parse_count(text: &[u8]) -> Option<(CommentToken<'_>, &[u8])> {
    let digits = trim_leading_padding(text).strip_prefix(GI)?;
    if let Some(count) = parse_usize(trim_padding(digits)) {
        return Some((CommentToken::Count(count), &[]));
    }
    // With no comments the record ends here, so `cat` may have joined a title to the count.
    Some((CommentToken::Count(0), digits.strip_prefix(b"0")?))
}

fn parse_usize(digits: &[u8]) -> Option<usize> {
    str::from_utf8(digits).ok()?.trim().parse().ok()
}

/// Everything that follows the moves, not yet decoded.
#[derive(Default)]
pub(super) struct Comments<'a> {
    stated_count: Option<StatedCount>,
    entries: Vec<Comment>,
    /// The first text that is not a comment, the count or a move.
    stray_text: Option<Line<'a>>,
    /// The first move that comes after the count or a comment.
    stray_move: Option<Line<'a>>,
    /// The number of the record's last line that is not blank.
    last_line: u64,
}

/// The number of comments that the record states, and the line that states it.
#[derive(Clone, Copy)]
struct StatedCount {
    count: usize,
    line: u64,
}

struct Comment {
    line: u64,
    move_number: usize,
    bytes: Vec<u8>,
    is_closed: bool,
}

impl<'a> Comments<'a> {
    /// Splits the comments off the lines below a `GI` header, leaving only the moves in `body`.
    pub fn split_off(body: &mut Lines<'a>, is_double_spaced: bool) -> Self {
        let mut found = Self { last_line: body.next_number - 1, ..Self::default() };
        let mut lines = body.clone();
        let mut moves_end = None;
        loop {
            let offset = body.rest.len() - lines.rest.len();
            let Some(line) = lines.next() else { break };
            let text = trim_padding(line.bytes);
            if text.starts_with(GI) || CommentToken::parse(text, false).is_some() {
                moves_end.get_or_insert(offset);
            }
            let is_spacing =
                is_double_spaced && text.is_empty() && (line.number - found.last_line) % 2 == 1;
            if moves_end.is_some() && !is_spacing {
                found.parse_line(line);
            }
            if !text.is_empty() {
                found.last_line = line.number;
            }
        }
        if let Some(end) = moves_end {
            body.rest = &body.rest[..end];
        }
        found
    }

    /// Adds the count and the comments on a line.
    ///
    /// `Section::consume_comments` in the splitter tracks the same count and open comment to find
    /// where the record ends, so the two must agree.
    fn parse_line(&mut self, mut line: Line<'a>) {
        let mut is_in_comment = self.entries.last().is_some_and(|last| !last.is_closed);
        while let Some((token, rest)) = CommentToken::parse(line.bytes, is_in_comment) {
            match (token, self.entries.last_mut()) {
                (CommentToken::Count(count), _) if self.stated_count.is_none() => {
                    self.stated_count = Some(StatedCount { count, line: line.number });
                }
                (CommentToken::Comment { move_number: Some(move_number), text, is_closed }, _) => {
                    let bytes = trim_ascii_padding(text).to_vec();
                    self.entries.push(Comment { line: line.number, move_number, bytes, is_closed });
                }
                (CommentToken::Comment { text, is_closed, .. }, Some(open)) => {
                    open.bytes.push(b'\n');
                    open.bytes.extend_from_slice(trim_ascii_padding(text));
                    open.is_closed = is_closed;
                }
                _ => break,
            }
            line.bytes = rest;
            is_in_comment = false;
        }
        if MoveLine::parse(trim_padding(line.bytes)).is_some() {
            self.stray_move.get_or_insert(line);
        } else if !line.is_blank() {
            self.stray_text.get_or_insert(line);
        }
    }

    /// Returns the text of each comment, for decoding.
    pub fn raw_texts(&self) -> impl Iterator<Item = RawText<'_>> {
        let last = self.entries.iter().map(|comment| comment.move_number).max();
        self.entries.iter().map(move |comment| RawText {
            line: Line { number: comment.line, bytes: trim_ascii_padding(&comment.bytes) },
            kind: if Some(comment.move_number) == last {
                TextKind::LastComment
            } else {
                TextKind::Other
            },
        })
    }

    /// Adds the comments to a record that already has its moves. `texts` is the decoded output of
    /// [`Self::raw_texts`].
    ///
    /// Returns the result that a comment on the last move states, if any. Trailing passes do not
    /// count as the last move.
    pub fn add_to<'b>(
        &self,
        builder: &mut RecordBuilder,
        texts: &'b [DecodedLine<'b>],
    ) -> Result<Option<StatedResult<'b>>, Error> {
        self.check_structure(builder)?;
        let RecordBuilder { record, warnings, .. } = builder;
        let last_non_pass = len_without_final_passes(&record.moves);
        let mut result = None;
        for (comment, line) in self.entries.iter().zip(texts) {
            let number = comment.move_number;
            let moves = record.moves.len();
            if !comment.is_closed {
                let text = Quoted(&line.text);
                let message = format!("the comment {text} is not closed with [EndTxt]");
                warnings.add_once(line.number, WarningKind::CutComment, message);
            }
            if number > moves {
                let message =
                    format!("the comment is for move {number}, but the game ends at move {moves}");
                warnings.add_once(line.number, WarningKind::CommentMove, message);
                record.notes.push(format!("Comment on move {number}: {}", line.text));
                continue;
            }
            let text = record.comments.entry(number).or_default();
            if !text.is_empty() {
                text.push('\n');
            }
            text.push_str(&line.text);
            if number >= last_non_pass
                && let Some(parsed) = parse_result_comment(&line.text)
            {
                result = Some(StatedResult { parsed, line });
            }
        }
        Ok(result)
    }

    /// Fails on a move among the comments, and warns of stray text and a wrong or missing count.
    fn check_structure(&self, builder: &mut RecordBuilder) -> Result<(), Error> {
        if let Some(line) = self.stray_move {
            let text = builder.quote(line);
            let message = format!("the move {text} comes after the comments have begun");
            return Err(Error::at(line.number, ErrorKind::Move, message));
        }
        if let Some(line) = self.stray_text {
            builder.warn_trailing_text(line);
        }
        let found = self.entries.len();
        let (line, message) = match self.stated_count {
            Some(stated) if stated.count == found => return Ok(()),
            Some(StatedCount { count: stated, line }) => {
                (line, format!("the comment count is {stated}, but the record has {found}"))
            }
            None => (
                self.last_line,
                "the record may be truncated, because no comment count such as GI0 follows \
                 the moves"
                    .into(),
            ),
        };
        builder.warnings.add_once(line, WarningKind::CommentCount, message);
        Ok(())
    }
}
