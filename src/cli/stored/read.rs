//! The one reader of stored SGF. It takes what any Go program writes, and keeps only the main line.
//!
//! It checks no more than it needs to, and skips any text that means nothing to it.

use std::io::{self, BufRead, BufReader, Bytes, Read};
use std::{fmt, mem};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use ngf2sgf::{Charset, Printable};

use crate::cli::diagnostic::counted;

/// One game of a collection, without its side branches.
#[derive(Default)]
pub(super) struct StoredGame {
    /// The number of lines on the board, or 0 if the game does not say.
    pub size: u8,
    /// The black stones that are set up, each as its two letters.
    pub stones: Vec<[u8; 2]>,
    pub moves: Vec<Move>,
    pub values: Vec<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Move {
    pub is_black: bool,
    pub point: Option<[u8; 2]>,
}

/// A game-info property, a line of `GC`, or a move's comment.
#[derive(PartialEq, Eq)]
pub(super) struct Value {
    pub place: Place,
    pub text: String,
}

#[derive(PartialEq, Eq)]
pub(super) enum Place {
    /// The property with this id.
    Property(String),
    /// A line of `GC` with this label, such as the `Time` of `Time: 20:15`. It may be empty.
    Note(String),
    /// The comment on the move with this number.
    Comment(usize),
}

/// The last three capital letters of a property's id, such as `[0, b'A', b'B']`.
type Id = [u8; 3];

/// Reads the games of a file, one after another.
pub(super) struct Collection<R> {
    /// It has a buffer of its own, as the standard library gives single bytes fastest from one.
    /// That saves a tenth of a rerun over edited files.
    sgf: Bytes<BufReader<R>>,
    /// Without them, a file of any size takes little memory.
    keeps_values: bool,
    /// Whether the `(;` that starts the next game has been read.
    has_opened_next: bool,
}

impl<R: Read> Collection<R> {
    pub fn new(sgf: R) -> Self {
        Self { sgf: BufReader::new(sgf).bytes(), keeps_values: false, has_opened_next: false }
    }

    /// `None` if there is no further game, or if the text ends before the game does.
    ///
    /// The main line takes the first branch at every fork, so it ends at the first `)`. But Lizzie
    /// leaves `]` unescaped, so in `EV[[Cup] round 1 (B)]` brackets seem to stand outside a value.
    /// So a `(` counts only before `;`, and a `)` only if no `]` is left over before the next `(;`.
    pub fn next_game(&mut self) -> io::Result<Option<StoredGame>> {
        if !mem::take(&mut self.has_opened_next) {
            self.skip_to_first_node()?;
        }
        let (mut game, mut is_on_main_line) = (StoredGame::default(), true);
        let (mut open, mut closed, mut previous) = (1_u64, 0, b';');
        let (mut id, mut value) = (Id::default(), Vec::new());
        while let Some(byte) = self.next_byte()? {
            if byte.is_ascii_alphabetic() && !previous.is_ascii_alphabetic() {
                id = Id::default();
            }
            match byte {
                // Small letters do not count, since old programs write `AddBlack` for `AB`.
                b'A'..=b'Z' => id = [id[1], id[2], byte],
                b'[' => {
                    self.read_value(&mut value)?;
                    if is_on_main_line {
                        game.add(id, &value, self.keeps_values);
                    }
                }
                b']' => closed = 0,
                b')' => closed += 1,
                b';' if previous == b'(' && closed >= open => {
                    self.has_opened_next = true;
                    break;
                }
                b';' if previous == b'(' => {
                    is_on_main_line &= closed == 0;
                    open = open - mem::take(&mut closed) + 1;
                }
                _ if byte.is_ascii_whitespace() && previous == b'(' => continue,
                _ => {}
            }
            previous = byte;
        }
        Ok((closed >= open).then_some(game))
    }

    /// Skips any text above a game, such as a mail's header, and the `(;` that starts the game.
    fn skip_to_first_node(&mut self) -> io::Result<()> {
        let mut previous = 0;
        while let Some(byte) = self.next_byte()?.filter(|&byte| [previous, byte] != *b"(;") {
            previous = if byte.is_ascii_whitespace() { previous } else { byte };
        }
        Ok(())
    }

    /// Reads up to the `]` that ends a value, and leaves the value in `value` without its escapes.
    fn read_value(&mut self, value: &mut Vec<u8>) -> io::Result<()> {
        const LONGEST_POINT: usize = 64;
        value.clear();
        while let Some(byte) = self.next_byte()?.filter(|&byte| byte != b']') {
            let byte = if byte == b'\\' { self.next_byte()? } else { Some(byte) };
            if self.keeps_values || value.len() < LONGEST_POINT {
                value.extend(byte);
            }
        }
        Ok(())
    }

    fn next_byte(&mut self) -> io::Result<Option<u8>> {
        self.sgf.next().transpose()
    }
}

impl StoredGame {
    /// Reads a game that we wrote, with its values.
    pub fn with_values(sgf: &[u8]) -> io::Result<Self> {
        let mut collection = Collection { keeps_values: true, ..Collection::new(sgf) };
        collection.next_game()?.ok_or_else(|| io::ErrorKind::InvalidData.into())
    }

    pub fn result(&self) -> Option<&str> {
        let result = Place::Property("RE".into());
        self.values.iter().find(|it| it.place == result).map(|it| &*it.text)
    }

    /// The size and the handicap, as a message names them.
    pub fn board(&self) -> String {
        let Self { size, stones, .. } = self;
        format!("a {size}x{size} board with {}", counted(stones.len() as u64, "handicap stone"))
    }

    fn add(&mut self, id: Id, value: &[u8], keeps_values: bool) {
        let point = value.trim_ascii().try_into().ok();
        match id {
            [0, 0, color @ (b'B' | b'W')] => {
                self.moves.push(Move { is_black: color == b'B', point })
            }
            [0, b'A', b'B'] => self.stones.extend(point),
            [0, b'S', b'Z'] => self.size = String::from_utf8_lossy(value).parse().unwrap_or(0),
            _ if keeps_values => self.add_values(id, &String::from_utf8_lossy(value)),
            _ => {}
        }
    }

    fn add_values(&mut self, id: Id, text: &str) {
        let mut add = |place, text: &str| self.values.push(Value { place, text: text.into() });
        match String::from_utf8_lossy(&id).trim_start_matches('\0') {
            "AP" => {}
            "C" => add(Place::Comment(self.moves.len()), text),
            "GC" => {
                for line in text.lines() {
                    let label = line.split_once(": ").map_or("", |(label, _)| label);
                    add(Place::Note(label.into()), line);
                }
            }
            id => add(Place::Property(id.into()), text),
        }
    }
}

impl Place {
    pub fn is_result(&self) -> bool {
        matches!(self, Self::Property(it) | Self::Note(it) if ["RE", "Result"].contains(&&**it))
    }

    pub fn is_date_or_player(&self) -> bool {
        let names = ["DT", "Date", "Time", "PB", "PW"];
        matches!(self, Self::Property(it) | Self::Note(it) if names.contains(&&**it))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Property(id) => Printable(id).fmt(f),
            Self::Note(_) => f.write_str("the GC line"),
            Self::Comment(number) => write!(f, "on move {number} the comment"),
        }
    }
}

pub(super) fn has_ended(sgf: &mut impl BufRead) -> io::Result<bool> {
    Ok(sgf.fill_buf()?.is_empty())
}

/// The text of a stored file, decoded as its byte order mark or else as `encoding` says. With
/// neither, the bytes pass unchanged.
pub(super) fn decoded(stored: impl Read, encoding: Option<&'static Encoding>) -> impl BufRead {
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
    BufReader::new(decoder.build(BufReader::new(stored)))
}

pub(super) fn encoding_of(charset: Charset) -> Option<&'static Encoding> {
    Encoding::for_label(charset.name().as_bytes())
}
