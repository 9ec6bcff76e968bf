//! Cuts an input into records, without decoding or parsing them.

use std::io::BufRead;

use super::charset::Charset;
use super::comments::{COMMENT_END, COMMENT_START};
use super::layout::{Dialect, HEADER_LINES, Kind, Layout, Mark, Title, Window, is_digits};
use super::limits::{self, Limit};
use super::line_ends::LineEnds;
use super::moves::{LAST_COUNTED_MOVE, MOVE_BYTES, starts_with_sound_move};
use super::parse::RawRecord;
use super::pending::Pending;
use super::source::Source;
use super::text::trim_padding;
use crate::Error;

/// The unparsed records of an input, each as soon as the header after it has arrived.
///
/// The lower bound of `size_hint` is the number of records to be had without reading more.
///
/// ```
/// let input = "Rated game\n9\nheron 3D\notter 2D\n\n0\n0\n6\n\n\n\n0\n".repeat(3);
///
/// for raw in ngf2sgf::ngf::Splitter::new(input.as_bytes(), None) {
///     let raw = raw?;
///     let parsed = std::thread::spawn(move || raw.parse()).join().unwrap()?;
///     assert_eq!(parsed.record.white.name.as_deref(), Some("heron"));
/// }
/// # Ok::<(), ngf2sgf::Error>(())
/// ```
#[derive(Debug)]
pub struct Splitter<R> {
    /// `None` once the input has ended or been given up.
    source: Option<Source<R>>,
    scanner: Scanner,
}

impl<R: BufRead> Splitter<R> {
    /// Takes the same arguments as [`super::Reader::new`].
    pub fn new(input: R, charset: Option<Charset>) -> Self {
        let pending =
            Pending { first_line: 1, bytes: Vec::with_capacity(4096), ..Pending::default() };
        let scanner = Scanner { pending, line: 1, ..Scanner::default() };
        Self { source: Some(Source::new(input, charset)), scanner }
    }
}

impl<R: BufRead> Iterator for Splitter<R> {
    type Item = Result<RawRecord, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let scanner = &mut self.scanner;
        while scanner.pending.ready.is_empty() {
            let end = match self
                .source
                .as_mut()?
                .read_chunk(|chunk, charset| scanner.feed(chunk, charset))
            {
                Ok(true) => continue,
                Ok(false) => scanner.finish(),
                Err(error) => Err(error),
            };
            scanner.pending.ready.extend(end.err().map(Err));
            self.source = None;
        }
        scanner.pending.ready.pop_front()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let ready = self.scanner.pending.ready.len();
        (ready, self.source.is_none().then_some(ready))
    }
}

/// Enough for a header and the remains of another above it.
const MARKS_KEPT: usize = 3 * HEADER_LINES;

#[derive(Debug, Default)]
struct Scanner {
    pending: Pending,
    line_ends: LineEnds,
    /// The number of the line being read, and where it starts in the pending text.
    line: u64,
    line_start: usize,
    gi_tail: GiTail,
}

/// How far a `GI` record has got past its moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum GiTail {
    #[default]
    NotReached,
    BetweenComments,
    InComment,
}

impl Scanner {
    fn feed(&mut self, mut chunk: &[u8], charset: Option<Charset>) -> Result<(), Error> {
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

    fn finish(&mut self) -> Result<(), Error> {
        if self.pending.bytes.len() > self.line_start {
            self.end_line()?;
        }
        self.cut_off_broken_record(self.line)?;
        self.pending.release(self.pending.bytes.len())
    }

    /// A shortcut past most of every input: moves that follow a move and can decide nothing.
    /// It stops short of the limits and leaves the last line of a run to `end_line`.
    fn take_plain_moves(&mut self, chunk: &mut &[u8]) {
        let Pending { bytes, marks, moves, .. } = &mut self.pending;
        let follows_move =
            marks.last().is_some_and(|mark| mark.kind == Kind::Move { is_first: false });
        if !follows_move
            || self.gi_tail == GiTail::InComment
            || bytes.len() > self.line_start
            || !self.line_ends.is_settled()
        {
            return;
        }
        let room = limits::RECORD_BYTES.saturating_sub(bytes.len()) / (MOVE_BYTES + 1);
        let most = room.min(limits::MOVES.saturating_sub(*moves + 1));
        if most == 0 {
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
            if self.pending.marks.len() == MARKS_KEPT {
                self.pending.marks.remove(0);
            }
            self.pending.marks.push(mark);
            match mark.kind {
                Kind::Move { is_first } if self.gi_tail != GiTail::InComment => {
                    self.at_move(is_first)?
                }
                _ => self.at_text()?,
            }
        }
        // The exact size is known only at the cut, as the text may end with the next header.
        self.pending.check_size(self.pending.bytes.len(), 2 * limits::RECORD_BYTES)?;
        self.pending.bytes.push(b'\n');
        (self.line, self.line_start) = (self.line + 1, self.pending.bytes.len());
        Ok(())
    }

    fn mark_line(&mut self) -> Option<Mark> {
        let whole = &self.pending.bytes[self.line_start..];
        let text = trim_padding(whole);
        let mut kind = Kind::of(text.first().map(|_| text)?);
        // How much of the text ends the record before, should the rest be a title.
        let mut ending = 0;
        let is_repeated_first = self.pending.moves > 0 && text.get(2..4) == Some(b"AB");
        let is_in_record = self.pending.header.is_some() || self.pending.moves > 0;
        if is_in_record && !is_repeated_first && starts_with_sound_move(text) {
            ending = MOVE_BYTES;
        }
        if self.pending.header.is_some_and(|header| header.dialect == Dialect::Gi) {
            let closing;
            (self.gi_tail, closing) = self.gi_tail.after(text);
            if let Some(length) = closing {
                (kind, ending) = (Kind::Closing, length);
            }
        }
        let title = match trim_padding(&text[ending..]) {
            [] => Title::Empty,
            [b'G', b'I', ..] => Title::Gi,
            _ => Title::Other,
        };
        let indent = text.as_ptr().addr() - whole.as_ptr().addr();
        let title_at = self.line_start + if ending > 0 { indent + ending } else { 0 };
        Some(Mark { number: self.line, kind, title_at, title })
    }

    fn at_text(&mut self) -> Result<(), Error> {
        self.window(self.line + 1).header().map_or(Ok(()), |header| self.start_record(header))
    }

    /// The first move is a second anchor: a header is just above it, however damaged.
    fn at_move(&mut self, is_first: bool) -> Result<(), Error> {
        if is_first
            && self.window(self.line).marks.last().is_some_and(|mark| mark.number > self.floor())
        {
            self.look_above_first_move()?;
        } else if let [.., above, _] = self.pending.marks[..] {
            if above.kind == (Kind::Move { is_first: true }) && !is_first {
                self.at_second_move(above.number)?;
            }
            if matches!(above.kind, Kind::Move { .. }) && !is_first {
                let earlier = self.pending.marks.len() - 1;
                self.pending.marks.drain(..earlier);
            }
        }
        self.pending.moves += 1;
        if self.pending.moves > limits::MOVES && self.pending.header.is_some() {
            return Err(Limit::Moves.passed_at(self.line));
        }
        Ok(())
    }

    fn look_above_first_move(&mut self) -> Result<(), Error> {
        let above = self.window(self.line);
        if let Some(header) = (Window { floor: 0, ..above }).header() {
            // The header taken earlier was the remains of one, lined up with this one by chance.
            self.pending.header = None;
            self.start_record(header)
        } else if let Some(header) = above.damaged_header(self.line) {
            self.start_record(header)
        } else if self.loose_lines(self.line).marks.len() > 4 {
            // With fewer lines above it, the "move" could be a player's name.
            self.cut_off_broken_record(self.line)
        } else {
            Ok(())
        }
    }

    /// Moves that count from the start again have lost their header.
    fn at_second_move(&mut self, first_move_line: u64) -> Result<(), Error> {
        let earlier_moves = self.pending.moves.saturating_sub(1);
        let text_above = self.loose_lines(first_move_line).marks.first().map(|mark| mark.number);
        let is_second =
            trim_padding(&self.pending.bytes[self.line_start..])[2..4].eq_ignore_ascii_case(b"AC");
        let is_new_game = match text_above {
            Some(_) => earlier_moves > 0,
            None => (2..LAST_COUNTED_MOVE).contains(&earlier_moves),
        };
        if is_second && is_new_game && self.pending.header.is_some() {
            self.pending.cut(text_above.unwrap_or(first_move_line), None)?;
        }
        Ok(())
    }

    fn start_record(&mut self, header: Layout) -> Result<(), Error> {
        let title_line = header.first_line();
        if !self.cut_off_stuck_header(title_line)? {
            self.cut_off_broken_record(title_line)?;
        }
        self.gi_tail = GiTail::NotReached;
        self.pending.cut(title_line, Some(header))
    }

    /// A record with no moves and no final newline leaves its count, 0, in front of the next title.
    fn cut_off_stuck_header(&mut self, title_line: u64) -> Result<bool, Error> {
        let above = self.window(title_line + 1);
        let starts_with_zero = |mark: &Mark| self.pending.bytes.get(mark.title_at) == Some(&b'0');
        let header = above
            .marks
            .last()
            .filter(|mark| starts_with_zero(mark))
            .and_then(|_| above.damaged_header(title_line + 1));
        let Some(header) = header else { return Ok(false) };
        let title = above.marks.len() - 1;
        self.pending.marks[title].title_at += 1;
        self.pending.cut(header.first_line(), Some(header)).map(|()| true)
    }

    /// Makes the remains of a header above line `below` a record of their own, which fails alone.
    fn cut_off_broken_record(&mut self, below: u64) -> Result<(), Error> {
        let loose = self.loose_lines(below);
        match (loose.marks, loose.damaged_header(0)) {
            _ if self.gi_tail == GiTail::InComment => Ok(()),
            (_, Some(header)) => self.pending.cut(header.first_line(), Some(header)),
            (_, None) if !loose.starts_like_a_header() => Ok(()),
            ([first, ..], None) if self.pending.header.is_some() => {
                self.pending.cut(first.number, None)
            }
            _ => {
                self.pending.is_broken = true;
                Ok(())
            }
        }
    }

    fn floor(&self) -> u64 {
        self.pending.header.map_or(0, |header| header.last_line())
    }

    fn window(&self, below: u64) -> Window<'_> {
        let marks = &self.pending.marks;
        let end = marks.iter().rposition(|mark| mark.number < below).map_or(0, |last| last + 1);
        Window { marks: &marks[..end], floor: self.floor() }
    }

    /// The lines just above line `below` that belong to no header and no body.
    fn loose_lines(&self, below: u64) -> Window<'_> {
        let Window { marks, floor } = self.window(below);
        let taken = marks.iter().rposition(|mark| mark.number <= floor || mark.kind.is_body());
        Window { marks: &marks[taken.map_or(0, |last| last + 1)..], floor }
    }
}

impl GiTail {
    /// The state after a line, and how much of the line closes a part of the tail.
    fn after(self, text: &[u8]) -> (Self, Option<usize>) {
        if let Some(at) = memchr::memmem::rfind(text, COMMENT_END) {
            let end = at + COMMENT_END.len();
            let opens_another = trim_padding(&text[end..]).starts_with(COMMENT_START);
            return (
                if opens_another { Self::InComment } else { Self::BetweenComments },
                Some(end),
            );
        }
        match (self, text) {
            _ if text.starts_with(COMMENT_START) => (Self::InComment, None),
            (Self::NotReached, [b'G', b'I', count @ ..]) if is_digits(count) => {
                (Self::BetweenComments, Some(text.len()))
            }
            (Self::NotReached, [b'G', b'I', b'0', ..]) => (Self::BetweenComments, Some(3)),
            _ => (self, None),
        }
    }
}

/// Copies all but the last of the leading move lines of `LENGTH` bytes, and counts them.
fn copy_plain_moves<const LENGTH: usize>(
    chunk: &mut &[u8],
    most: usize,
    out: &mut Vec<u8>,
) -> usize {
    // Letters have the bit of `@`; spaces, line ends and the last byte of any padding do not.
    let head = |line: &[u8]| line.first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes));
    let letter_bits = head(b"\xff\xff@@@@@@");
    let line_end: &[u8] = if LENGTH == MOVE_BYTES + 1 { b"\n" } else { b"\r\n" };
    let is_plain = |line: &&[u8; LENGTH]| {
        let is_first = head(*line) & head(b"\0\0\x1f\x1f\0\0\0\0") == head(b"\0\0\x01\x02\0\0\0\0");
        head(*line) & letter_bits == head(b"PM@@@@@@")
            && line[8] >= b'@'
            && line[8] < 0x80
            && line.ends_with(line_end)
            && !is_first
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
