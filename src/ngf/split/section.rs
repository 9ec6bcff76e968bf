//! Tracks the lines between two headers, to find where the first header's record ends.

use super::candidate::Candidate;
use super::classified_line::{ClassifiedLine, Shape};
use super::no_header::detect_other_format;
use crate::input::text::{Position, trim_padding};
use crate::ngf::comments::CommentToken;
use crate::ngf::layout::{Dialect, Layout};
use crate::ngf::move_syntax::{LAST_COUNTED_MOVE, MOVE_PREFIXES, MoveLine};
use crate::record::BoardSize;

/// A header and the lines below it, or lines with no header above them.
#[derive(Debug, Default)]
pub(super) struct Section {
    header: Option<Layout>,
    stated_moves: Option<usize>,
    board_size: Option<BoardSize>,
    move_count: usize,
    pass_count: usize,
    last_move: Option<MoveLine>,
    stated_comments: Option<usize>,
    comment_count: usize,
    is_in_comment: bool,
    /// The end of the last line that belongs to the record for certain.
    end: Position,
    /// The shape of the latest stray line, or `None` if the latest line was the record's own.
    last_stray_shape: Option<Shape>,
    /// Whether the stray lines contain a game, and so must not be skipped as plain text.
    has_stray_game: bool,
    /// Whether the latest stray lines start a header: a title with a usual board size below it.
    has_stray_header: bool,
}

impl Section {
    /// Starts the section of a header that ends at `end`.
    pub fn with_header(header: Candidate, end: Position) -> Self {
        let stated_moves = header.stated_moves.map(usize::from);
        Self {
            header: Some(header.layout),
            stated_moves,
            board_size: header.size,
            end,
            ..Self::default()
        }
    }

    pub fn has_header(&self) -> bool {
        self.header.is_some()
    }

    pub fn board_size(&self) -> Option<BoardSize> {
        self.board_size
    }

    pub fn move_count(&self) -> usize {
        self.move_count
    }

    pub fn end(&self) -> Position {
        self.end
    }

    pub fn is_in_comment(&self) -> bool {
        self.is_in_comment
    }

    pub fn has_stray_game(&self) -> bool {
        self.has_stray_game
    }

    /// Returns whether the comments of a `GI` record have begun.
    pub fn is_past_moves(&self) -> bool {
        self.stated_comments.is_some() || self.comment_count > 0
    }

    /// Returns whether the record has all the moves and comments that it states.
    pub fn is_complete(&self) -> bool {
        self.header.is_some() && !self.lacks_comments() && self.has_all_moves()
    }

    /// Returns whether the section may be truncated within `line`, where the next header should
    /// have its title. Call this after [`Self::consume_title_prefix`].
    ///
    /// Only text that is unmistakably part of a record counts. Anything else is a caption.
    ///
    /// | The section stops                | The line starts with | Such as          |
    /// |----------------------------------|----------------------|------------------|
    /// | below a title and a usual size   | anything             | `kestClub night` |
    /// | in a comment                     | anything             | `goodClub night` |
    /// | before its last move             | a move               | `PMFClub night`  |
    /// | below a line of a `GI` header    | another such line    | `GIkeClub night` |
    /// | before its last comment          | a count or a comment | `IDBClub night`  |
    pub fn may_be_truncated_in(&self, line: &ClassifiedLine, buffer: &[u8]) -> bool {
        if self.has_stray_header || self.is_in_comment {
            return true;
        }
        let text = line.text(buffer);
        match (self.last_stray_shape, text.first().map(u8::to_ascii_uppercase)) {
            (None | Some(Shape::Move(_)), Some(b'P')) => {
                self.may_be_truncated_in_move(line.shape, text)
            }
            (None, Some(b'G' | b'I')) => self.lacks_comments(),
            // One line that starts with `GI` may be a caption, but two in a row are a header.
            (Some(Shape::Gi), Some(b'G')) => self.has_stray_game || line.shape == Shape::Gi,
            // The supposed title is really the size line of a truncated header. That happens when
            // the next record's own title is empty.
            (Some(_), _) => line.shape.is_usual_board_size(),
            (None, _) => false,
        }
    }

    fn may_be_truncated_in_move(&self, shape: Shape, text: &[u8]) -> bool {
        let may_lack_moves =
            self.stated_moves.map_or(self.move_count > 0, |stated| self.move_count < stated);
        // The header's count may omit the passes at the end.
        let has_next_counter = self.move_count > 0
            && MOVE_PREFIXES.get(self.move_count + 1).is_some_and(|start| text.starts_with(start));
        // `PMFK` and the title `Baduk` make a damaged move.
        let is_damaged_last_move = self
            .last_move
            .is_some_and(|last| shape == Shape::Move(last) && !last.has_matching_coordinates());
        may_lack_moves || has_next_counter || is_damaged_last_move
    }

    /// Removes and returns the header, for a record that is being emitted. The stray lines that are
    /// left continue as a section with no header.
    pub fn take_header(&mut self) -> Option<Layout> {
        self.stated_moves = None;
        self.end.offset = 0;
        self.header.take()
    }

    /// Adds a line. `next` is the line below it, if that is known.
    pub fn push_line(
        &mut self,
        line: &ClassifiedLine,
        next: Option<&ClassifiedLine>,
        buffer: &[u8],
    ) {
        let restarts = line.has_counter(1) && next.is_some_and(|next| next.has_counter(2));
        let rest = trim_padding(self.consume_prefix(line, restarts, buffer));
        if !rest.is_empty() {
            self.push_stray(rest);
        }
    }

    /// Adds `count` moves that are directly below the last move, in sequence and without a pass.
    /// `last_line` is the text of the last of them, which ends at `end_offset` in the buffer.
    pub fn push_run(&mut self, count: usize, last_line: &[u8], end_offset: usize) {
        self.move_count += count;
        self.last_move = MoveLine::parse(last_line).map(|(played, _)| played);
        self.end = Position { line: self.end.line + count as u64, offset: end_offset };
    }

    /// Consumes this record's part of the line where the next header should have its title, and
    /// returns the rest as that title.
    ///
    /// | The line              | Consumed      | The title    |                            |
    /// |-----------------------|---------------|--------------|----------------------------|
    /// | `Club night`          | nothing       | `Club night` | the usual case             |
    /// | `PMAFBFFFF`           | the last move | `None`       | the title is missing       |
    /// | `PMAFBFFFFClub night` | the last move | `Club night` | `cat` has joined two files |
    pub fn consume_title_prefix(
        &mut self,
        line: ClassifiedLine,
        buffer: &[u8],
    ) -> Option<ClassifiedLine> {
        let text = line.text(buffer);
        let has_own_prefix = match (line.shape, CommentToken::parse(text, self.is_in_comment)) {
            (_, Some((CommentToken::Comment { .. }, _))) => self.may_have_comments(),
            (_, Some((CommentToken::Count(count), _))) => count == 0 && self.may_have_comments(),
            (Shape::Move(played), None) => self.can_be_next_move(played),
            _ => false,
        };
        let rest = if has_own_prefix { self.consume_prefix(&line, false, buffer) } else { text };
        if rest.len() == text.len() { Some(line) } else { line.suffix(rest.len(), buffer) }
    }

    /// Consumes the start of a line, as far as it belongs to the record, and returns the rest.
    /// `restarts` says that this line and the next are moves 1 and 2.
    fn consume_prefix<'a>(
        &mut self,
        line: &ClassifiedLine,
        restarts: bool,
        buffer: &'a [u8],
    ) -> &'a [u8] {
        let text = line.text(buffer);
        let rest = match line.shape {
            Shape::Move(played) if !self.is_in_comment => {
                let is_own = !self.belongs_to_another_game(played, restarts);
                if self.header.is_none() {
                    self.has_stray_game = true;
                }
                // Another game's move is counted too, because the section continues with that game
                // once its own record has been emitted.
                self.move_count += 1;
                self.pass_count += usize::from(played.is_pass());
                self.last_move = Some(played);
                if is_own || self.header.is_none() { &text[played.byte_count()..] } else { text }
            }
            _ if self.may_have_comments() => self.consume_comments(text),
            _ => text,
        };
        if rest.len() < text.len() {
            self.end = Position { offset: line.end().offset - rest.len(), ..line.end() };
            self.last_stray_shape = None;
            self.has_stray_header = false;
        }
        rest
    }

    /// Returns whether this is a `GI` record, or a game with no header, which may have been one.
    fn may_have_comments(&self) -> bool {
        match &self.header {
            Some(header) => header.dialect == Dialect::Gi,
            None => self.has_stray_game,
        }
    }

    fn lacks_comments(&self) -> bool {
        self.may_have_comments()
            && (self.is_in_comment || self.stated_comments != Some(self.comment_count))
    }

    /// Returns whether the record has as many moves as its header states, with or without the
    /// passes. Returns `false` if the last counter shows that moves were lost or repeated.
    fn has_all_moves(&self) -> bool {
        let has_wrong_counter = self.move_count <= LAST_COUNTED_MOVE
            && self.last_move.is_some_and(|last| last.counter != Some(self.move_count as u16));
        let counts = self.move_count - self.pass_count..=self.move_count;
        self.stated_moves.is_some_and(|stated| counts.contains(&stated)) && !has_wrong_counter
    }

    fn is_in_sequence(&self, played: MoveLine) -> bool {
        let last = self.last_move.map_or(Some(0), |last| last.counter);
        last.is_some_and(|last| played.counter == Some(last + 1))
    }

    /// Returns whether `played` can be this record's next move. If not, its line is a title that
    /// only looks like a move.
    fn can_be_next_move(&self, played: MoveLine) -> bool {
        let may_lack_non_pass_moves =
            self.stated_moves.is_none_or(|stated| self.move_count - self.pass_count < stated);
        let is_first_move = played.counter == Some(1);
        if self.move_count == 0 {
            self.header.is_some() && may_lack_non_pass_moves && is_first_move
        } else {
            self.is_in_sequence(played) || (may_lack_non_pass_moves && !is_first_move)
        }
    }

    /// Returns whether a move belongs to another game, whose header is lost. It does if the counter
    /// restarts, or if this record already has all its moves.
    ///
    /// But the header's count may be too low. So a move directly below the last one is still this
    /// record's if it has the next counter, or if it repeats the last move.
    fn belongs_to_another_game(&self, played: MoveLine, restarts: bool) -> bool {
        let is_directly_below = self.last_stray_shape.is_none() && !self.is_past_moves();
        let is_uncounted = self.move_count >= LAST_COUNTED_MOVE;
        let is_next = self.is_in_sequence(played)
            || self.last_move == Some(played)
            || (is_uncounted && !restarts);
        if is_directly_below && is_next {
            return false;
        }
        self.has_all_moves() || (restarts && self.move_count > 0)
    }

    /// Consumes the comments and the comment count at the start of a line. Returns the rest of the
    /// line, which is stray.
    ///
    /// `Comments::parse_line` in the parser tracks the same count and open comment to collect the
    /// text, so the two must agree.
    fn consume_comments<'a>(&mut self, mut text: &'a [u8]) -> &'a [u8] {
        while let Some((token, rest)) = CommentToken::parse(text, self.is_in_comment) {
            match token {
                CommentToken::Count(count) if self.stated_comments.is_none() => {
                    self.stated_comments = Some(count);
                }
                // Only `[EndTxt]` proves that these lines were a comment, and not a lost game.
                CommentToken::Comment { move_number: None, is_closed: true, .. } => {
                    self.is_in_comment = false;
                    if self.header.is_some() {
                        self.has_stray_game = false;
                    }
                }
                // A new comment below a stray game is that game's, and not this record's.
                CommentToken::Comment { move_number: Some(_), .. }
                    if self.has_stray_game && self.header.is_some() =>
                {
                    self.is_in_comment = false;
                    break;
                }
                CommentToken::Comment { move_number: Some(_), is_closed, .. } => {
                    self.comment_count += 1;
                    self.is_in_comment = !is_closed;
                }
                _ => break,
            }
            text = rest;
        }
        text
    }

    /// Adds a stray line, and records whether it shows another header or another game.
    fn push_stray(&mut self, text: &[u8]) {
        let shape = Shape::classify(text);
        let above = self.last_stray_shape.replace(shape);
        if above.is_some() && shape.is_usual_board_size() {
            self.has_stray_header = true;
        }
        let is_below_board_size = above.and_then(Shape::board_size).is_some();
        let is_second_gi_line = above == Some(Shape::Gi) && shape == Shape::Gi;
        let is_move = matches!(shape, Shape::Move(_));
        let is_truncated_move_of_another_game =
            MoveLine::is_truncated_after_counter(text) && above.is_some() && self.has_all_moves();
        if is_below_board_size
            || is_second_gi_line
            || is_move
            || is_truncated_move_of_another_game
            || detect_other_format(text).is_some()
        {
            self.has_stray_game = true;
        }
    }
}
