//! Finds GIB record boundaries. Every part of a record has a marker, so no lookahead is needed.
//!
//! *Stray* text is whatever follows the last line recognized as GIB. It may turn out to be part of
//! a value, a caption, trailing text, or a file in another format.

use super::syntax::{Command, GibLine, HEADER_START, STONE_PREFIX};
use crate::diagnostic::Error;
use crate::input::limits::{self, Limit, with_rest_unread_suffix};
use crate::input::line_reader::RecordSplitter;
use crate::input::other_format;
use crate::input::text::{Line, Lines, Position, trim_padding};

/// The text of one record, with line endings normalized to LF and without any commentary.
#[derive(Clone, Debug, Default)]
pub struct GibText {
    pub bytes: Vec<u8>,
    pub first_line: u64,
    /// The number and text of the first non-blank line above the record, if any.
    pub(super) caption: Option<(u64, Vec<u8>)>,
    /// Where the body starts.
    pub(super) body: Option<Position>,
    pub(super) commentary_line: Option<u64>,
    /// Whether the last line has no line ending, and so may be truncated.
    pub(super) lacks_final_newline: bool,
}

/// The part of a record that a line belongs to, in file order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Before,
    Header,
    /// After `\GS`, and before the first command.
    Preamble,
    Commands,
    Ended,
    Commentary,
}

impl Part {
    /// Returns the part that a line of `kind` belongs to when it follows a line in `self`, or
    /// `None` if the line is stray.
    fn after(self, kind: GibLine<'_>) -> Option<Self> {
        match (kind, self) {
            (GibLine::HeaderStart, _) => Some(Self::Header),
            (GibLine::CommentaryEnd, Self::Commentary) => Some(Self::Ended),
            (_, Self::Commentary) | (GibLine::Other | GibLine::CommentaryEnd, _) => None,
            (GibLine::Entry | GibLine::HeaderEnd, _) => Some(Self::Header),
            (GibLine::BodyStart, _) => Some(Self::Preamble),
            // A value in the header may have a line that looks like a command.
            (GibLine::Command(command, _), Self::Header) if command != Command::Init => None,
            (GibLine::Command(..), _) => Some(Self::Commands),
            (_, Self::Before | Self::Header) => None,
            (GibLine::BodyEnd, _) => Some(Self::Ended),
            (GibLine::CommentaryStart, _) => Some(Self::Commentary),
        }
    }
}

#[derive(Debug)]
pub struct GibSplitter {
    record: GibText,
    part: Part,
    moves: usize,
    stray_start: Position,
    /// Returns `true` if the lines contain an NGF record. It is injected so that this module does
    /// not depend on `ngf`.
    contains_ngf: fn(Lines<'_>) -> bool,
    pub ready: Vec<Result<GibText, Error>>,
}

impl RecordSplitter for GibSplitter {
    fn push_line(&mut self, line: Line<'_>) -> Result<(), Error> {
        let text = trim_padding(line.bytes);
        // `cat` joins the next file's `\HS` to a last line that has no newline.
        if let Some(before @ [_, ..]) = text.strip_suffix(HEADER_START) {
            self.push_classified_line(
                Line { bytes: before, ..line },
                GibLine::classify(trim_padding(before)),
            )?;
            self.record.lacks_final_newline = true;
            return self
                .push_classified_line(Line { bytes: HEADER_START, ..line }, GibLine::HeaderStart);
        }
        self.push_classified_line(line, GibLine::classify(text))
    }

    /// Copies and counts the `STO` lines that directly follow a command, without classifying them.
    fn consume_move_run(&mut self, unread: &mut &[u8]) -> Result<u64, Error> {
        let bytes = &mut self.record.bytes;
        let before = self.moves;
        while self.part == Part::Commands
            && self.stray_start.offset == bytes.len()
            && self.moves < limits::MAX_MOVES
            && bytes.len() + MAX_STONE_LINE_BYTES < limits::MAX_RECORD_BYTES
            && let Some((text, rest)) = split_stone(unread)
        {
            bytes.extend_from_slice(text);
            bytes.push(b'\n');
            *unread = rest;
            self.moves += 1;
            self.stray_start = Position { line: self.stray_start.line + 1, offset: bytes.len() };
        }
        Ok((self.moves - before) as u64)
    }

    fn finish(&mut self, rest: Line<'_>) -> Result<(), Error> {
        self.push_line(rest)?;
        self.record.lacks_final_newline = rest.bytes.last().is_some_and(|&byte| byte > b' ');
        self.end_record();
        Ok(())
    }

    fn abort(&mut self, cause: Error, _: Line<'_>) -> Error {
        let other_format = self.detect_other_format();
        if self.part >= Part::Ended {
            self.emit(self.stray_start.offset);
        }
        other_format.map_or(cause, with_rest_unread_suffix)
    }
}

const MAX_STONE_LINE_BYTES: usize = 32;

/// Splits a line such as `STO 0 2 1 15 3` off the start of `text`. Returns the line without its
/// line ending and the remaining text, or `None` if `text` starts with anything else.
fn split_stone(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let arguments =
        text.strip_prefix(STONE_PREFIX)?.iter().take(MAX_STONE_LINE_BYTES - STONE_PREFIX.len());
    let length = arguments.take_while(|byte| matches!(byte, b' '..=b'9')).count();
    let (line, rest) = text.split_at(STONE_PREFIX.len() + length);
    Some((line, rest.strip_prefix(b"\r\n").or_else(|| rest.strip_prefix(b"\n"))?))
}

impl GibSplitter {
    pub fn new(contains_ngf: fn(Lines<'_>) -> bool) -> Self {
        Self {
            record: GibText::default(),
            part: Part::Before,
            moves: 0,
            stray_start: Position { line: 1, offset: 0 },
            contains_ngf,
            ready: Vec::new(),
        }
    }

    /// Adds a line to the current record, the next record or the stray text.
    fn push_classified_line(&mut self, line: Line<'_>, kind: GibLine<'_>) -> Result<(), Error> {
        let Some(part) = self.part.after(kind) else { return self.push_stray(line, kind) };
        self.flush_before_part(kind, part);
        if self.part == Part::Before {
            self.start_record(line.number);
        }
        self.enter_part(part, line.number);
        self.count_move(kind, line.number)?;
        if self.record.commentary_line.is_none() {
            self.append(line)?;
        }
        self.stray_start = Position { line: line.number + 1, offset: self.record.bytes.len() };
        Ok(())
    }

    /// Handles the text above a line of `kind` that belongs to `part`: drops finished commentary,
    /// emits a finished record, or reports a file in another format.
    fn flush_before_part(&mut self, kind: GibLine<'_>, part: Part) {
        // Parts come in order, so an earlier part starts a new record, even one with no header.
        let starts_part = matches!(
            kind,
            GibLine::HeaderStart | GibLine::BodyStart | GibLine::Command(Command::Init, _)
        );
        if kind == GibLine::CommentaryEnd {
            self.record.bytes.truncate(self.stray_start.offset);
        } else if part < self.part || (part == self.part && starts_part) {
            self.end_record();
        } else if self.part != Part::Header {
            self.emit_other_format();
        }
    }

    /// Starts a record at `line`. Any stray text above it becomes its caption.
    fn start_record(&mut self, line: u64) {
        let caption = self.stray_lines().and_then(|mut lines| lines.find(|line| !line.is_blank()));
        self.record.caption = caption.map(|line| (line.number, line.bytes.to_vec()));
        self.record.first_line = line;
        self.record.bytes.clear();
    }

    /// Switches to `part`, and remembers `line` if it starts the body or the commentary.
    fn enter_part(&mut self, part: Part, line: u64) {
        self.part = part;
        let offset = self.record.bytes.len();
        match part {
            Part::Preamble | Part::Commands => {
                self.record.body.get_or_insert(Position { line, offset });
            }
            Part::Commentary => {
                self.record.commentary_line.get_or_insert(line);
            }
            _ => {}
        }
    }

    /// Counts a stone or a pass, and fails if that exceeds `MAX_MOVES`.
    fn count_move(&mut self, kind: GibLine<'_>, line: u64) -> Result<(), Error> {
        self.moves +=
            usize::from(matches!(kind, GibLine::Command(Command::Stone | Command::Pass, _)));
        if self.moves > limits::MAX_MOVES { Err(Limit::Moves.exceeded_at(line)) } else { Ok(()) }
    }

    /// Adds a line to the stray text.
    ///
    /// Commentary can be of any length and is eventually dropped, so only the text since its last
    /// command is kept, up to `MAX_RECORD_BYTES`. If `\RE` never comes, that text may be another
    /// game.
    fn push_stray(&mut self, line: Line<'_>, kind: GibLine<'_>) -> Result<(), Error> {
        if self.part == Part::Commentary {
            if let GibLine::Command(..) = kind {
                self.record.bytes.truncate(self.stray_start.offset);
                self.stray_start.line = line.number + 1;
                return Ok(());
            }
            if self.record.bytes.len() + line.bytes.len() >= limits::MAX_RECORD_BYTES {
                return Ok(());
            }
        }
        self.append(line)
    }

    /// Copies a line into the record, and fails if that makes the record too large.
    fn append(&mut self, line: Line<'_>) -> Result<(), Error> {
        self.record.bytes.extend_from_slice(line.bytes);
        self.record.bytes.push(b'\n');
        if self.record.bytes.len() <= limits::MAX_RECORD_BYTES + "\n".len() {
            return Ok(());
        }
        let has_record = (Part::Header..Part::Ended).contains(&self.part);
        let cause = if has_record {
            Limit::Record.exceeded_at(self.record.first_line)
        } else {
            Limit::HeaderSearch.exceeded_at(self.stray_start.line)
        };
        Err(self.abort(cause, line))
    }

    fn stray_lines(&self) -> Option<Lines<'_>> {
        let rest = &self.record.bytes[self.stray_start.offset..];
        (!rest.trim_ascii().is_empty())
            .then_some(Lines { next_number: self.stray_start.line, rest })
    }

    /// Returns an error if the stray text contains an NGF record or a file in another format.
    fn detect_other_format(&self) -> Option<Error> {
        let lines = self.stray_lines()?;
        // Every body starts with two lines of numbers, which are not worth searching.
        if !lines.rest.iter().any(u8::is_ascii_alphabetic) {
            return None;
        }
        let first = lines.clone().find(|line| !line.is_blank())?;
        if let Some(error) =
            other_format::detect_in_lines(lines.clone(), other_format::detect_in_line)
        {
            return Some(error);
        }
        if !(self.contains_ngf)(lines) {
            return None;
        }
        let mut error = other_format::mixed_formats_error("an NGF record", "GIB");
        error.line = Some(first.number);
        Some(error)
    }

    /// If the stray text is in another format, emits the current record and then an error for that
    /// text.
    fn emit_other_format(&mut self) {
        if let Some(error) = self.detect_other_format() {
            self.emit(self.stray_start.offset);
            self.ready.push(Err(error));
        }
    }

    fn end_record(&mut self) {
        self.emit_other_format();
        // Text after commentary is dropped too. The commentary warning covers it.
        let has_commentary = self.record.commentary_line.is_some();
        self.emit(if has_commentary { self.stray_start.offset } else { self.record.bytes.len() });
    }

    /// Emits the first `length` bytes as a record, if one has started, and drops the rest.
    fn emit(&mut self, length: usize) {
        let bytes = Vec::with_capacity(self.record.bytes.len().min(limits::MAX_LINE_BYTES));
        let mut record =
            std::mem::replace(&mut self.record, GibText { bytes, ..GibText::default() });
        record.bytes.truncate(length);
        if self.part != Part::Before {
            self.ready.push(Ok(record));
        }
        self.part = Part::Before;
        self.moves = 0;
        self.stray_start.offset = 0;
    }
}
