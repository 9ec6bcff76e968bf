//! A game tree without variations, and its serialization.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Write};
use std::mem::discriminant;

use super::info::{GameInfo, InfoId};
use super::value::Text;
use crate::record::{BoardSize, Color, Move, Point};

/// The first line has only fixed properties, so the length of the version cannot affect wrapping.
const ROOT_PREFIX: &str = concat!("(;FF[4]GM[1]CA[UTF-8]AP[ngf2sgf:", env!("CARGO_PKG_VERSION"));
const MAX_LINE_WIDTH: usize = 78;
const MOVES_PER_LINE: usize = 12;

/// One SGF game. Games written one after another form a collection.
///
/// ```
/// use ngf2sgf::record::{BoardSize, Color, Move};
/// use ngf2sgf::sgf::{Game, Text};
///
/// let size = BoardSize::default();
/// let first = Move { color: Color::Black, point: size.point(16, 3) };
/// let mut game = Game::new(size, Vec::new(), vec![first]);
/// game.set_comment(1, Text::new("Or [a]").unwrap());
/// assert!(game.to_string().ends_with(";B[qd]C[Or [a\\]])\n"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    size: BoardSize,
    handicap_stones: Vec<Point>,
    moves: Vec<Move>,
    /// The ids are unique.
    pub(crate) info: Vec<GameInfo>,
    comments: BTreeMap<usize, Text>,
}

impl Game {
    /// Creates a game with no game-info properties and no comments.
    ///
    /// The points are not checked against `size` or the rules; [`crate::replay`] does that.
    pub fn new(size: BoardSize, handicap_stones: Vec<Point>, moves: Vec<Move>) -> Self {
        Self { size, handicap_stones, moves, info: Vec::new(), comments: BTreeMap::new() }
    }

    /// Adds a property, or replaces the one with the same id.
    pub fn set(&mut self, property: GameInfo) {
        match self.info.iter_mut().find(|old| discriminant(*old) == discriminant(&property)) {
            Some(old) => *old = property,
            None => self.info.push(property),
        }
    }

    /// Returns the unescaped value of the game-info property `id`, such as `PB`, if it is set.
    pub fn get(&self, id: &str) -> Option<&str> {
        self.info
            .iter()
            .map(GameInfo::id_and_value)
            .find_map(|(found, value)| (found == id).then_some(value))
    }

    /// Removes the property with this id, if the game has it.
    pub fn unset(&mut self, id: InfoId) {
        self.info.retain(|property| property.id() != id);
    }

    /// Sets the comment on a move, where 0 is the root. A comment beyond the last move is not
    /// written.
    pub fn set_comment(&mut self, move_number: usize, comment: Text) {
        self.comments.insert(move_number, comment);
    }

    /// Writes the output of [`Self::append_to`] with a single `write_all`.
    ///
    /// # Errors
    ///
    /// Returns any error from `writer`.
    pub fn write_to(&self, mut writer: impl io::Write) -> io::Result<()> {
        let mut bytes = Vec::new();
        self.append_to(&mut bytes);
        writer.write_all(&bytes)
    }

    /// Appends the game as UTF-8. Every line, including the last, ends in LF.
    ///
    /// The version in `AP` ends in `+` and the CRC-32 of all the game's bytes after that property.
    pub fn append_to(&self, out: &mut Vec<u8>) {
        const CHECKSUM_PLACEHOLDER: &str = "+00000000]";
        out.extend(ROOT_PREFIX.as_bytes());
        out.extend(CHECKSUM_PLACEHOLDER.as_bytes());
        let start = out.len();
        self.append_body(out);
        let checksum = crc32fast::hash(&out[start..]);
        // The placeholder has exactly this length, so the write cannot fail.
        let _ = write!(&mut out[start - CHECKSUM_PLACEHOLDER.len()..start], "+{checksum:08x}]");
    }

    fn append_body(&self, out: &mut Vec<u8>) {
        append_property(out, "SZ", &self.size.lines().to_string());
        append_info_lines(out, &self.info);
        self.append_setup(out);
        if let Some(comment) = self.comments.get(&0) {
            out.push(b'\n');
            append_property(out, "C", comment.as_str());
        }
        let mut written = 0;
        for (&number, comment) in self.comments.range(1..) {
            if number > self.moves.len() {
                break;
            }
            append_moves(out, &self.moves[written..number]);
            append_property(out, "C", comment.as_str());
            written = number;
        }
        append_moves(out, &self.moves[written..]);
        out.extend(b")\n");
    }

    /// Appends `HA`, `AB` and `PL`. `PL` comes last because GNU Go 3.8 reports illegal stones when
    /// it precedes `AB`.
    fn append_setup(&self, out: &mut Vec<u8>) {
        let first = self.moves.first().map(|first| first.color);
        match self.handicap_stones.len() {
            0 if first == Some(Color::White) => out.push(b'\n'),
            0 => return,
            // sgfmill and SGFC object to HA[1].
            1 => out.extend(b"\nAB"),
            stones => out.extend(format!("\nHA[{stones}]AB").as_bytes()),
        }
        for point in &self.handicap_stones {
            out.extend([b'[', b'a' + point.column(), b'a' + point.row(), b']']);
        }
        out.extend(if first == Some(Color::Black) { b"PL[B]" } else { b"PL[W]" });
    }
}

/// Appends properties on a new line, wrapping between them at `MAX_LINE_WIDTH`.
fn append_info_lines(out: &mut Vec<u8>, info: &[GameInfo]) {
    let mut width = MAX_LINE_WIDTH;
    for (id, value) in info.iter().map(GameInfo::id_and_value) {
        let needed = id.len() + value.len() + "[]".len();
        width += needed;
        if width > MAX_LINE_WIDTH {
            out.push(b'\n');
            width = needed;
        }
        append_property(out, id, value);
    }
}

/// Appends moves, `MOVES_PER_LINE` to a line.
fn append_moves(out: &mut Vec<u8>, moves: &[Move]) {
    // Full lines are separate so that the compiler can unroll the loop over their constant length.
    let (full_lines, rest) = moves.as_chunks::<MOVES_PER_LINE>();
    for line in full_lines {
        append_move_line(out, line);
    }
    if !rest.is_empty() {
        append_move_line(out, rest);
    }
}

/// Appends up to `MOVES_PER_LINE` moves on a new line. Filling in a template is faster than
/// appending each move.
// The length of a full line is only constant once this is inlined.
#[inline(always)]
fn append_move_line(out: &mut Vec<u8>, moves: &[Move]) {
    static TEMPLATE: [[u8; 6]; MOVES_PER_LINE] = [*b";B[..]"; MOVES_PER_LINE];
    let mut nodes = TEMPLATE;
    let mut has_pass = false;
    for ([_, color, _, column, row, _], played) in nodes.iter_mut().zip(moves) {
        *color = played.color.letter();
        if let Some(point) = played.point {
            *column = b'a' + point.column();
            *row = b'a' + point.row();
        } else {
            has_pass = true;
        }
    }
    let text = nodes[..moves.len()].as_flattened();
    out.push(b'\n');
    if has_pass {
        // A pass has an empty value, so drop the placeholders that were not filled in.
        out.extend(text.iter().filter(|&&byte| byte != b'.'));
    } else {
        out.extend(text);
    }
}

/// Appends `id[value]`, escaping `]` and `\`. `[` needs no escape, and pysgf would keep the
/// backslash.
fn append_property(out: &mut Vec<u8>, id: &str, value: &str) {
    out.extend(id.as_bytes());
    out.push(b'[');
    // Most values are too short for `memchr` to be faster.
    if value.bytes().any(|byte| matches!(byte, b']' | b'\\')) {
        out.extend(value.replace('\\', r"\\").replace(']', r"\]").as_bytes());
    } else {
        out.extend(value.as_bytes());
    }
    out.push(b']');
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = Vec::new();
        self.append_to(&mut bytes);
        f.write_str(&String::from_utf8_lossy(&bytes))
    }
}
