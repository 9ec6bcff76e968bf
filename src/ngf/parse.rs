//! Turns the bytes of one record into a game.

use encoding_rs::UTF_8;

use super::charset::Charset;
use super::comments::read_comments;
use super::detect::{Detected, Role, Sample, detect};
use super::entry::Entry;
use super::fields::{FIELDS, Field, HeaderReader};
use super::layout::{Dialect, HEADER_LINES, Layout};
use super::moves::{MoveReader, line_of_move};
use super::tail::{Tail, split_tail};
use super::text::{Line, Lines, UTF8_BOM, tidy, trim_ascii, trim_leading_padding, trim_padding};
use crate::diagnostic::{Quoted, Warnings};
use crate::record::GameRecord;
use crate::replay::{IllegalMove, replay};
use crate::{Error, Warning, WarningKind};

/// The text of one record, as [`super::Splitter`] found it.
#[derive(Clone, Debug)]
pub struct RawRecord {
    bytes: Vec<u8>,
    first_line: u64,
    layout: Layout,
    charset: Option<Charset>,
}

/// A game, and how its reading went.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParsedRecord {
    /// The game.
    pub record: GameRecord,
    /// The encoding that it was read in.
    pub charset: Charset,
    /// What was doubtful, in line order.
    pub warnings: Vec<Warning>,
}

/// A record's lines, sorted but not yet decoded.
struct Parts<'a> {
    caption: Option<Line<'a>>,
    header: [(Field, Line<'a>); HEADER_LINES],
    moves: Lines<'a>,
    tail: Option<Tail<'a>>,
}

impl RawRecord {
    pub(super) fn new(
        bytes: Vec<u8>,
        first_line: u64,
        layout: Layout,
        charset: Option<Charset>,
    ) -> Self {
        Self { bytes, first_line, layout, charset }
    }

    /// Decodes and reads the record, and replays its moves.
    ///
    /// # Errors
    ///
    /// If the size, the handicap or a move cannot be read. Any other fault is a warning.
    pub fn parse(&self) -> Result<ParsedRecord, Error> {
        let parts = self.parts();
        let (mut record, mut warnings) = (GameRecord::default(), Warnings::default());
        let charset = self.choose_charset(&parts, &mut warnings);
        self.warn_of_layout(parts.caption, charset, &mut warnings);

        let mut entries: [Entry<'_>; FIELDS] = Default::default();
        for (field, line) in parts.header {
            let is_player = matches!(field, Field::White | Field::Black);
            entries[field as usize] = Entry::decode(line, is_player, charset, &mut warnings);
        }
        let mut header = HeaderReader { entries, record: &mut record, warnings: &mut warnings };
        let handicap = header.read_board()?;
        let size = header.record.size;
        header.record.moves =
            MoveReader { size, charset, warnings: header.warnings }.read(parts.moves.clone())?;
        let commented_result = match &parts.tail {
            Some(tail) => read_comments(tail, charset, header.record, header.warnings)?,
            None => None,
        };
        header.read_description(handicap, commented_result);

        if let Err(illegal) = replay(&record) {
            warn_of_illegal_move(illegal, &record, parts.moves, &mut warnings);
        }
        Ok(ParsedRecord { record, charset, warnings: warnings.in_line_order() })
    }

    fn parts(&self) -> Parts<'_> {
        let Layout { dialect, lines: numbers, .. } = self.layout;
        let mut lines = Lines { next_number: self.first_line, rest: &self.bytes };
        let mut header = Field::order(dialect).map(|field| (field, Line::default()));
        let mut caption = None;
        for (number, (_, slot)) in numbers.into_iter().zip(&mut header) {
            slot.number = number;
            while lines.next_number <= number
                && let Some(line) = lines.next()
            {
                if line.number == number {
                    slot.bytes = match dialect {
                        Dialect::Current => line.bytes,
                        Dialect::Gi => trim_ascii(
                            trim_leading_padding(line.bytes).get(2..).unwrap_or_default(),
                        ),
                    };
                } else if !trim_padding(line.bytes).is_empty() {
                    caption = caption.or(Some(line));
                }
            }
        }
        let is_double_spaced = numbers[1..].windows(2).all(|pair| pair[1] - pair[0] == 2);
        let tail = (dialect == Dialect::Gi).then(|| split_tail(&mut lines, is_double_spaced));
        Parts { caption, header, moves: lines, tail }
    }

    fn choose_charset<'a>(&self, parts: &'a Parts<'_>, warnings: &mut Warnings) -> Charset {
        let mut first_native = None;
        let mut samples = Vec::new();
        let mut add = |line: Line<'a>, role| {
            if !line.bytes.is_ascii() {
                first_native = first_native.or(Some(line));
                samples.push(Sample { bytes: line.bytes, role });
            }
        };
        for (field, line) in parts.header {
            let role = match field {
                Field::White | Field::Black => Role::Player,
                Field::Result => Role::Result,
                _ => Role::Other,
            };
            add(line, role);
        }
        let comments = parts.tail.as_ref().map_or(&[][..], |tail| &tail.comments);
        let last_commented = comments.iter().map(|comment| comment.move_number).max();
        for comment in comments {
            let is_last = Some(comment.move_number) == last_commented;
            add(comment.text(), if is_last { Role::LastComment } else { Role::Other });
        }

        let is_marked = trim_ascii(&self.bytes).starts_with(UTF8_BOM)
            && !self.charset.is_some_and(Charset::is_utf16);
        if is_marked && samples.iter().all(|sample| str::from_utf8(sample.bytes).is_ok()) {
            return Charset::of(UTF_8);
        }
        match self.charset.map_or_else(|| detect(&samples), Detected::Confirmed) {
            Detected::Confirmed(charset) => charset,
            Detected::Guessed(charset) => {
                let line = first_native.unwrap_or_default();
                let text = charset.decode_lossy(line.bytes);
                let message = format!(
                    "guessed the encoding {charset}, which gives {}; no rank or result word \
                     confirms it, so pass --encoding if that is wrong",
                    Quoted(&text)
                );
                warnings.add(line.number, WarningKind::EncodingGuess, message);
                charset
            }
        }
    }

    fn warn_of_layout(&self, caption: Option<Line<'_>>, charset: Charset, warnings: &mut Warnings) {
        let first_line = self.layout.first_line();
        if let Some(line) = caption {
            let text = tidy(charset.decode_lossy(line.bytes));
            let message = format!(
                "found {} above the header on line {first_line}, and left it out; \
                 expected the header first",
                Quoted(&text)
            );
            warnings.add(line.number, WarningKind::Caption, message);
        }
        if self.layout.is_ambiguous {
            let message = "blank lines let the header be read in two ways, and it was read from this line; \
                 expected twelve lines in a row";
            warnings.add(first_line, WarningKind::AmbiguousHeader, message);
        }
    }
}

fn warn_of_illegal_move(
    illegal: IllegalMove,
    record: &GameRecord,
    lines: Lines<'_>,
    warnings: &mut Warnings,
) {
    let IllegalMove { number, violation } = illegal;
    let played = record.moves[number - 1];
    let place = played.point.map_or("pass".into(), |point| record.size.name_of(point));
    let message = format!(
        "move {number} ({} {place}) {violation}; expected a legal move, but kept it",
        played.color
    );
    warnings.add(line_of_move(lines, number), WarningKind::IllegalMove, message);
}
