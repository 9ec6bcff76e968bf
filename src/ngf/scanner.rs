//! Cuts chunks into lines within the limits, and marks each with its kind.

use super::charset::Charset;
use super::layout::{Dialect, Kind, Mark, Title, is_digits};
use super::limits::{self, Limit};
use super::line_ends::LineEnds;
use super::moves::{MOVE_BYTES, is_long_move, starts_with_sound_move};
use super::pending::{Pending, Stage};
use super::tail::{COMMENT_END, COMMENT_START};
use super::text::trim_padding;
use crate::Error;

#[derive(Debug)]
pub(super) struct Scanner {
    pub pending: Pending,
    line_ends: LineEnds,
    /// The number of the line being read, and where it starts in the pending text.
    line: u64,
    line_start: usize,
}

impl Scanner {
    pub fn new() -> Self {
        Self { pending: Pending::new(), line_ends: LineEnds::default(), line: 1, line_start: 0 }
    }

    pub fn feed(&mut self, mut chunk: &[u8], charset: Option<Charset>) -> Result<(), Error> {
        self.pending.charset = charset;
        while !chunk.is_empty() {
            self.take_plain_moves(&mut chunk);
            let (text, ends_line) = self.line_ends.take(&mut chunk);
            self.pending.bytes.extend_from_slice(text);
            if self.pending.bytes.len() - self.line_start > limits::LINE_BYTES {
                return Err(self.pending.refuse(Limit::Line, self.line));
            }
            if ends_line {
                self.end_line()?;
            }
        }
        Ok(())
    }

    pub fn finish(&mut self) -> Result<(), Error> {
        if self.pending.bytes.len() > self.line_start {
            self.end_line()?;
        }
        self.pending.at_end(self.line)
    }

    /// A shortcut past most of every input: moves that follow a move and can decide nothing.
    /// It stops short of the limits and leaves the last line of a run to `end_line`.
    fn take_plain_moves(&mut self, chunk: &mut &[u8]) {
        let Pending { bytes, marks, moves, stage, .. } = &mut self.pending;
        let follows_move = marks.last().is_some_and(|mark| mark.kind == Kind::LaterMove);
        let is_at_line_start = bytes.len() == self.line_start && self.line_ends.is_settled();
        let room = limits::RECORD_BYTES.saturating_sub(bytes.len()) / (MOVE_BYTES + 1);
        let most = room.min(limits::MOVES.saturating_sub(*moves + 1));
        if !follows_move || !is_at_line_start || most == 0 || *stage != Stage::Moves {
            return;
        }
        let taken = match chunk.get(MOVE_BYTES) {
            Some(b'\r') => copy_plain_moves::<{ MOVE_BYTES + 2 }>(chunk, most, bytes),
            _ => copy_plain_moves::<{ MOVE_BYTES + 1 }>(chunk, most, bytes),
        };
        *moves += taken;
        self.line += taken as u64;
        self.line_start = bytes.len();
    }

    fn end_line(&mut self) -> Result<(), Error> {
        if let Some(mark) = self.mark_line() {
            self.pending.at_line(mark)?;
        }
        // The exact size is known only at the cut, as the text may end with the next header.
        self.pending.check_size(self.pending.bytes.len(), 2 * limits::RECORD_BYTES)?;
        self.pending.bytes.push(b'\n');
        (self.line, self.line_start) = (self.line + 1, self.pending.bytes.len());
        Ok(())
    }

    /// `None` for a blank line.
    fn mark_line(&mut self) -> Option<Mark> {
        let Pending { ref bytes, header, moves, .. } = self.pending;
        let whole = &bytes[self.line_start..];
        let text = Some(trim_padding(whole)).filter(|text| !text.is_empty())?;
        let mut kind = if is_long_move(text, moves + 1) { Kind::LaterMove } else { Kind::of(text) };
        // How much of the text ends the record before, should the rest be a title.
        let mut ending = 0;
        let is_in_record = header.is_some() || moves > 0;
        let is_first_again = moves > 0 && text.get(2..4) == Some(b"AB");
        if is_in_record && !is_first_again && starts_with_sound_move(text) {
            ending = MOVE_BYTES;
        }
        if is_in_record && header.is_none_or(|header| header.dialect == Dialect::Gi) {
            let closing;
            (self.pending.stage, closing) = follow_gi_tail(self.pending.stage, kind, text);
            if let Some(length) = closing {
                (kind, ending) = (Kind::Closing, length);
            }
        }
        // A record with no moves ends with its count.
        if matches!(text, [b'0', next, ..] if !next.is_ascii_digit())
            && self.pending.awaits_move_count(self.line)
        {
            (kind, ending) = (Kind::Number { is_board_size: false }, 1);
        }
        let title = match trim_padding(&text[ending..]) {
            [] => Title::Empty,
            [b'G', b'I', ..] => Title::Gi,
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Title::Utf16,
            _ => Title::Other,
        };
        let indent = text.as_ptr().addr() - whole.as_ptr().addr();
        let title_at = self.line_start + if ending > 0 { indent + ending } else { 0 };
        Some(Mark { number: self.line, kind, title_at, title, has_ending: ending > 0 })
    }
}

/// The stage after a line, and how much of the line is a comment count or the end of a comment.
fn follow_gi_tail(stage: Stage, kind: Kind, text: &[u8]) -> (Stage, Option<usize>) {
    if let Some(at) = memchr::memmem::rfind(text, COMMENT_END) {
        let end = at + COMMENT_END.len();
        let opens_another = trim_padding(&text[end..]).starts_with(COMMENT_START);
        return (if opens_another { Stage::InComment } else { Stage::PastMoves }, Some(end));
    }
    match (stage, text) {
        (Stage::InComment, _) => (stage, None),
        _ if text.starts_with(COMMENT_START) => (Stage::InComment, None),
        _ if kind.is_move() => (Stage::Moves, None),
        (Stage::Moves, [b'G', b'I', count @ ..]) if is_digits(count) => {
            (Stage::PastMoves, Some(text.len()))
        }
        (Stage::Moves, [b'G', b'I', b'0', ..]) => (Stage::PastMoves, Some(b"GI0".len())),
        _ => (Stage::PastMoves, None),
    }
}

/// Copies all but the last of the leading move lines of `LENGTH` bytes, and counts them.
fn copy_plain_moves<const LENGTH: usize>(
    chunk: &mut &[u8],
    most: usize,
    out: &mut Vec<u8>,
) -> usize {
    // Eight bytes are tested at once. Letters have the bit of `@`; padding and line ends do not.
    const LETTER_BITS: u64 = u64::from_le_bytes(*b"\xff\xff@@@@@@");
    const MOVE: u64 = u64::from_le_bytes(*b"PM@@@@@@");
    const HIGH_COUNTER_BITS: u64 = u64::from_le_bytes([0, 0, 0x1f, 0x1c, 0, 0, 0, 0]);
    const BELOW_AD: u64 = u64::from_le_bytes([0, 0, 1, 0, 0, 0, 0, 0]);
    let line_end: &[u8] = if LENGTH == MOVE_BYTES + 1 { b"\n" } else { b"\r\n" };
    let is_plain = |line: &&[u8; LENGTH]| {
        let head = line.first_chunk().map_or(0, |head| u64::from_le_bytes(*head));
        head & LETTER_BITS == MOVE
            && head & HIGH_COUNTER_BITS != BELOW_AD
            && (b'@'..0x80).contains(&line[MOVE_BYTES - 1])
            && line.ends_with(line_end)
    };
    let (lines, _) = chunk.as_chunks::<LENGTH>();
    let count = lines.iter().take_while(is_plain).count().saturating_sub(1).min(most);
    let start = out.len();
    out.resize(start + count * (MOVE_BYTES + 1), b'\n');
    for (copy, line) in out[start..].as_chunks_mut::<{ MOVE_BYTES + 1 }>().0.iter_mut().zip(lines) {
        copy[..MOVE_BYTES].copy_from_slice(&line[..MOVE_BYTES]);
    }
    *chunk = &chunk[count * LENGTH..];
    count
}
