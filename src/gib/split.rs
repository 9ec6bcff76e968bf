//! Finds where GIB records start and end. Their parts are marked, so each line decides at once.
//!
//! *Stray* text is what follows the latest line that is known to be GIB. It may turn out to be
//! a part of a value, a caption, mere text, or a file in another format.

use super::syntax::{Command, GibLine, HEADER_START, STONE_PREFIX};
use crate::diagnostic::Error;
use crate::input::limits::{self, Limit, into_fatal};
use crate::input::line_reader::RecordSplitter;
use crate::input::other_format;
use crate::input::text::{Line, Lines, Position, trim_padding};

/// The text of one record, in which each line ends in one LF. Any commentary is left out.
#[derive(Clone, Debug, Default)]
pub struct GibText {
    pub bytes: Vec<u8>,
    pub first_line: u64,
    /// The first line of any text above the record, and its number.
    pub(super) caption: Option<(u64, Vec<u8>)>,
    /// Where the body starts.
    pub(super) body: Option<Position>,
    pub(super) commentary_line: Option<u64>,
    /// Whether the last line has no line end, and so may be cut short.
    pub(super) lacks_final_newline: bool,
}

/// Where in a record the latest line of GIB is.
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
    /// The part that a line of this kind is in, when it follows a line of this part. `None` if the
    /// line is stray.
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
    /// Where the stray text starts.
    stray: Position,
    /// Says whether some lines hold NGF. It is passed in, so that this module need not know NGF.
    contains_ngf: fn(Lines<'_>) -> bool,
    pub ready: Vec<Result<GibText, Error>>,
}

impl RecordSplitter for GibSplitter {
    fn push_line(&mut self, line: Line<'_>) -> Result<(), Error> {
        let text = trim_padding(line.bytes);
        // `cat` sticks the next file to one that has no final newline.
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

    /// Most lines are stones. Those that follow a command directly are only copied and counted.
    fn consume_move_run(&mut self, unread: &mut &[u8]) -> Result<u64, Error> {
        let (bytes, before) = (&mut self.record.bytes, self.moves);
        while self.part == Part::Commands
            && self.stray.offset == bytes.len()
            && self.moves < limits::MAX_MOVES
            && bytes.len() + MAX_STONE_LINE_BYTES < limits::MAX_RECORD_BYTES
            && let Some((text, rest)) = split_stone(unread)
        {
            bytes.extend_from_slice(text);
            bytes.push(b'\n');
            (*unread, self.moves) = (rest, self.moves + 1);
            self.stray = Position { line: self.stray.line + 1, offset: bytes.len() };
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
            self.emit(self.stray.offset);
        }
        other_format.map_or(cause, into_fatal)
    }
}

const MAX_STONE_LINE_BYTES: usize = 32;

/// If the text starts with a line such as `STO 0 2 1 15 3`, gives that line without its line end,
/// and the text after it.
fn split_stone(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let arguments =
        text.strip_prefix(STONE_PREFIX)?.iter().take(MAX_STONE_LINE_BYTES - STONE_PREFIX.len());
    let (line, rest) = text.split_at(
        STONE_PREFIX.len() + arguments.take_while(|it| matches!(it, b' '..=b'9')).count(),
    );
    Some((line, rest.strip_prefix(b"\r\n").or_else(|| rest.strip_prefix(b"\n"))?))
}

impl GibSplitter {
    pub fn new(contains_ngf: fn(Lines<'_>) -> bool) -> Self {
        Self {
            record: GibText::default(),
            part: Part::Before,
            moves: 0,
            stray: Position { line: 1, offset: 0 },
            contains_ngf,
            ready: Vec::new(),
        }
    }

    /// Adds a line of this kind to the record, to the next record, or to the stray text.
    fn push_classified_line(&mut self, line: Line<'_>, kind: GibLine<'_>) -> Result<(), Error> {
        let Some(part) = self.part.after(kind) else { return self.push_stray(line, kind) };
        self.resolve_text_above(kind, part);
        if self.part == Part::Before {
            self.start_record(line.number);
        }
        self.enter_part(part, line.number);
        self.count_move(kind, line.number)?;
        if self.record.commentary_line.is_none() {
            self.append(line)?;
        }
        self.stray = Position { line: line.number + 1, offset: self.record.bytes.len() };
        Ok(())
    }

    /// Settles what lies above a line of this kind, which is in `part`. It may be commentary that
    /// is dropped, a record that has ended, or a file in another format.
    fn resolve_text_above(&mut self, kind: GibLine<'_>, part: Part) {
        // A record's parts come in order, so a step back starts another, even one with no header.
        let starts_part = matches!(
            kind,
            GibLine::HeaderStart | GibLine::BodyStart | GibLine::Command(Command::Init, _)
        );
        if kind == GibLine::CommentaryEnd {
            self.record.bytes.truncate(self.stray.offset);
        } else if part < self.part || part == self.part && starts_part {
            self.end_record();
        } else if self.part != Part::Header {
            self.emit_other_format();
        }
    }

    /// Starts a record on this line. Any stray text above it is its caption.
    fn start_record(&mut self, line: u64) {
        let caption = self.stray_lines().and_then(|mut lines| lines.find(|it| !it.is_blank()));
        self.record.caption = caption.map(|it| (it.number, it.bytes.to_vec()));
        self.record.first_line = line;
        self.record.bytes.clear();
    }

    /// Goes on in this part, and notes the line if it is the first of the body or the commentary.
    fn enter_part(&mut self, part: Part, line: u64) {
        self.part = part;
        let offset = self.record.bytes.len();
        match part {
            Part::Preamble | Part::Commands => {
                self.record.body.get_or_insert(Position { line, offset });
            }
            Part::Commentary => _ = self.record.commentary_line.get_or_insert(line),
            _ => {}
        }
    }

    /// Counts the line if it is a stone or a pass, and fails past the limit of moves.
    fn count_move(&mut self, kind: GibLine<'_>, line: u64) -> Result<(), Error> {
        self.moves +=
            usize::from(matches!(kind, GibLine::Command(Command::Stone | Command::Pass, _)));
        if self.moves > limits::MAX_MOVES { Err(Limit::Moves.exceeded_at(line)) } else { Ok(()) }
    }

    /// Adds a line to the stray text.
    ///
    /// Commentary may be of any length, and is left out in the end. Only its text since the last
    /// command is kept, as far as there is room. If `\RE` never comes, that may be another game.
    fn push_stray(&mut self, line: Line<'_>, kind: GibLine<'_>) -> Result<(), Error> {
        match (self.part, kind) {
            (Part::Commentary, GibLine::Command(..)) => {
                self.record.bytes.truncate(self.stray.offset);
                self.stray.line = line.number + 1;
                Ok(())
            }
            (Part::Commentary, _)
                if self.record.bytes.len() + line.bytes.len() >= limits::MAX_RECORD_BYTES =>
            {
                Ok(())
            }
            _ => self.append(line),
        }
    }

    /// Copies a line into the record, and fails if that makes the record too large.
    fn append(&mut self, line: Line<'_>) -> Result<(), Error> {
        self.record.bytes.extend_from_slice(line.bytes);
        self.record.bytes.push(b'\n');
        if self.record.bytes.len() <= limits::MAX_RECORD_BYTES + "\n".len() {
            return Ok(());
        }
        let has_record = (Part::Header..Part::Ended).contains(&self.part);
        let cause = match has_record {
            true => Limit::Record.exceeded_at(self.record.first_line),
            false => Limit::HeaderSearch.exceeded_at(self.stray.line),
        };
        Err(self.abort(cause, line))
    }

    fn stray_lines(&self) -> Option<Lines<'_>> {
        let rest = &self.record.bytes[self.stray.offset..];
        (!rest.trim_ascii().is_empty()).then_some(Lines { next_number: self.stray.line, rest })
    }

    /// The error for the stray text, if it holds a game or a file in another format.
    fn detect_other_format(&self) -> Option<Error> {
        // The two lines of numbers that open every body are not worth a search.
        let lines = self.stray_lines().filter(|it| it.rest.iter().any(u8::is_ascii_alphabetic))?;
        let line = lines.clone().find(|line| !line.is_blank())?.number;
        other_format::detect_in_lines(lines.clone(), other_format::detect_in_line).or_else(|| {
            let mut error = (self.contains_ngf)(lines)
                .then(|| other_format::mixed_formats_error("an NGF record", "GIB"))?;
            error.line = Some(line);
            Some(error)
        })
    }

    /// Ends the record if the stray text holds another game, which then fails on its own.
    fn emit_other_format(&mut self) {
        if let Some(error) = self.detect_other_format() {
            self.emit(self.stray.offset);
            self.ready.push(Err(error));
        }
    }

    fn end_record(&mut self) {
        self.emit_other_format();
        // Any text after commentary is left out too. The warning about the commentary covers it.
        let has_commentary = self.record.commentary_line.is_some();
        self.emit(if has_commentary { self.stray.offset } else { self.record.bytes.len() });
    }

    /// Hands on the first `length` bytes as a record, if one has begun, and drops the rest.
    fn emit(&mut self, length: usize) {
        let bytes = Vec::with_capacity(self.record.bytes.len().min(limits::MAX_LINE_BYTES));
        let mut record =
            std::mem::replace(&mut self.record, GibText { bytes, ..GibText::default() });
        record.bytes.truncate(length);
        if self.part != Part::Before {
            self.ready.push(Ok(record));
        }
        (self.part, self.moves, self.stray.offset) = (Part::Before, 0, 0);
    }
}
