//! The one reader of stored SGF. It takes what any Go program writes, and keeps only the main line.
//!
//! It checks no more than it needs to, and skips any text that means nothing to it.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::input::limits;
use crate::record::{BoardSize, Color, Move, Point};
use crate::sgf::InfoId;

/// The last three capital letters of a property's id, such as `[0, b'A', b'B']`.
type Id = [u8; 3];

/// One game of a collection, without its side branches.
#[derive(Default)]
pub(super) struct StoredGame {
    pub size: BoardSize,
    /// The black stones that are on the board before the first move.
    pub stones: Vec<Point>,
    /// The moves, up to as many as a record may have.
    pub moves: Vec<Move>,
    /// Whether it has something that no record has, such as a white stone in its setup.
    is_foreign: bool,
    /// The ids and values of the game-info properties and of `PL`, in their order.
    pub info: Vec<(&'static str, String)>,
    /// The comments, by move number.
    pub comments: BTreeMap<usize, String>,
}

/// Which values the reader keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keep {
    /// Only the setup and the moves, so that a file of any size takes little memory.
    Play,
    PlayAndTexts,
}

impl StoredGame {
    /// Reads the next game. `None` if there is none, or if the text ends before the game does.
    ///
    /// The main line takes the first branch at every fork, so it ends at the first `)`.
    pub fn read(sgf: &mut impl BufRead, keep: Keep) -> io::Result<Option<Self>> {
        skip_to_first_node(sgf)?;
        let (mut game, mut open_brackets, mut is_on_main_line) = (Self::default(), 1_u64, true);
        let (mut id, mut value, mut is_in_id) = (Id::default(), Vec::new(), false);
        while let Some(byte) = next_byte(sgf)? {
            if byte.is_ascii_alphabetic() && !is_in_id {
                id = Id::default();
            }
            is_in_id = byte.is_ascii_alphabetic();
            match byte {
                // Small letters do not count, since old programs write `AddBlack` for `AB`.
                b'A'..=b'Z' => id = [id[1], id[2], byte],
                b'[' => {
                    read_value(sgf, &mut value, keep)?;
                    if is_on_main_line {
                        game.add(id, &value, keep);
                    }
                }
                b'(' => open_brackets += 1,
                b')' if open_brackets == 1 => return Ok(Some(game)),
                b')' => (open_brackets, is_on_main_line) = (open_brackets - 1, false),
                _ => {}
            }
        }
        Ok(None)
    }

    /// Reads a game that is in memory, with its texts.
    pub fn of(mut sgf: &[u8]) -> Option<Self> {
        Self::read(&mut sgf, Keep::PlayAndTexts).ok()?
    }

    /// The value of a game-info property such as `PB`, or of `PL`.
    pub fn get(&self, id: &str) -> Option<&str> {
        self.info.iter().find(|(found, _)| *found == id).map(|(_, value)| value.as_str())
    }

    /// Whether both start from the same position, and agree for as long as both go on.
    pub fn starts_like(&self, other: &Self) -> bool {
        let setup = |game: &Self| {
            let mut stones = game.stones.clone();
            stones.sort_unstable();
            (game.is_foreign, game.size, stones)
        };
        setup(self) == setup(other) && self.moves.iter().zip(&other.moves).all(|(a, b)| a == b)
    }

    fn add(&mut self, id: Id, value: &[u8], keep: Keep) {
        let understood = match id {
            [0, 0, b'B'] => self.add_move(Color::Black, value.trim_ascii()),
            [0, 0, b'W'] => self.add_move(Color::White, value.trim_ascii()),
            [0, b'S', b'Z'] => board_size(value).map(|size| self.size = size),
            [0, b'A', b'B'] if self.moves.is_empty() => self.add_stones(value.trim_ascii()),
            [0, b'A', b'W'] if self.moves.is_empty() => None,
            _ if keep == Keep::PlayAndTexts => return self.add_text(id, value),
            _ => return,
        };
        self.is_foreign |= understood.is_none();
    }

    fn add_move(&mut self, color: Color, value: &[u8]) -> Option<()> {
        // Up to 19 lines, `tt` is off the board, and older programs write it for a pass.
        let is_pass = value.is_empty() || value == b"tt" && self.size.lines() <= 19;
        let point = if is_pass { None } else { Some(point(value)?) };
        if self.moves.len() < limits::MOVES {
            self.moves.push(Move { color, point });
        }
        Some(())
    }

    /// Adds a point such as `dd`, or a rectangle such as `dd:ef`.
    fn add_stones(&mut self, value: &[u8]) -> Option<()> {
        const MOST_HANDICAP_STONES: usize = 9;
        let mut corners = value.split(|&byte| byte == b':').map(point);
        let first = corners.next()??;
        let last = corners.next().unwrap_or(Some(first))?;
        for column in first.column()..=last.column() {
            for row in first.row()..=last.row() {
                if self.stones.len() == MOST_HANDICAP_STONES {
                    return None;
                }
                self.stones.push(Point::new(column, row));
            }
        }
        Some(())
    }

    fn add_text(&mut self, id: Id, value: &[u8]) {
        let text = String::from_utf8_lossy(value).into_owned();
        match str::from_utf8(&id).unwrap_or_default().trim_start_matches('\0') {
            "C" => _ = self.comments.insert(self.moves.len(), text),
            "PL" => self.info.push(("PL", text)),
            id => self.info.extend(InfoId::of(id).map(|id| (id.as_str(), text))),
        }
    }
}

/// Reads `19`, or `19:19`.
fn board_size(value: &[u8]) -> Option<BoardSize> {
    let text = str::from_utf8(value).ok()?.trim();
    let (columns, rows) = text.split_once(':').unwrap_or((text, text));
    BoardSize::new(columns.parse().ok().filter(|_| columns == rows)?)
}

fn point(value: &[u8]) -> Option<Point> {
    let &[column, row] = value else { return None };
    BoardSize::LARGEST_BOARD.point(column.checked_sub(b'a')?, row.checked_sub(b'a')?)
}

/// Skips any text above a game, such as a mail's header, and the `(;` with which the game starts.
fn skip_to_first_node(sgf: &mut impl BufRead) -> io::Result<()> {
    let mut previous = 0;
    while let Some(byte) = next_byte(sgf)?.filter(|&byte| [previous, byte] != *b"(;") {
        previous = if byte.is_ascii_whitespace() { previous } else { byte };
    }
    Ok(())
}

/// Reads up to the `]` that ends a value, and leaves the value in `value` without its escapes.
fn read_value(sgf: &mut impl BufRead, value: &mut Vec<u8>, keep: Keep) -> io::Result<()> {
    const LONGEST_PLAY_VALUE: usize = 64;
    value.clear();
    loop {
        let bytes = sgf.fill_buf()?;
        let plain = memchr::memchr2(b']', b'\\', bytes).unwrap_or(bytes.len());
        value.extend_from_slice(&bytes[..plain]);
        sgf.consume(plain);
        match next_byte(sgf)? {
            None | Some(b']') => return Ok(()),
            Some(b'\\') => value.extend(next_byte(sgf)?),
            Some(byte) => value.push(byte),
        }
        if keep == Keep::Play {
            value.truncate(LONGEST_PLAY_VALUE);
        }
    }
}

fn next_byte(sgf: &mut impl BufRead) -> io::Result<Option<u8>> {
    let byte = sgf.fill_buf()?.first().copied();
    sgf.consume(usize::from(byte.is_some()));
    Ok(byte)
}

pub(super) fn has_ended(sgf: &mut impl BufRead) -> io::Result<bool> {
    Ok(sgf.fill_buf()?.is_empty())
}

/// The text of a stored file, decoded as its byte order mark or else as `encoding` says. With
/// neither, the bytes pass unchanged.
pub(super) fn decoded(stored: impl Read, encoding: Option<&'static Encoding>) -> impl BufRead {
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
    BufReader::new(decoder.build(stored))
}
