//! Splits SGF that we wrote into its games, without parsing them.

use std::io::{self, BufRead, Read, Seek};

use super::game::SgfGame;

/// Every release has started each game with this.
const GAME_START: &str = "(;FF[4]GM[1]CA[UTF-8]AP[ngf2sgf:";
/// No record within the input limits converts to this much. It bounds the memory for a foreign file.
const MAX_GAME_BYTES: u64 = 8 << 20;

/// The text of a game that starts and ends as ours do, with LF line endings.
pub(super) struct RawGame<'a> {
    /// The total length of the games before it.
    pub offset: u64,
    text: &'a [u8],
    /// The version in `AP`, followed by `+` and the checksum if there is one.
    version: &'a str,
    /// Everything after `AP`.
    pub body: &'a str,
}

pub(super) struct RawGames<R> {
    reader: R,
    /// The text of the current game.
    text: Vec<u8>,
    offset: u64,
    /// Whether the last game's line had trailing whitespace. That is an edit if another game follows.
    had_trailing_whitespace: bool,
    /// Whether reading has stopped at text that is neither a game of ours nor trailing whitespace.
    pub has_foreign_text: bool,
}

impl<R: BufRead + Seek> RawGames<R> {
    pub fn from_start(mut reader: R) -> io::Result<Self> {
        reader.rewind()?;
        Ok(Self::new(reader))
    }
}

impl<R: BufRead> RawGames<R> {
    pub fn new(reader: R) -> Self {
        Self {
            reader,
            text: Vec::new(),
            offset: 0,
            had_trailing_whitespace: false,
            has_foreign_text: false,
        }
    }

    /// Returns the next game, or `None` at the end of the file or at foreign text.
    pub fn next_game(&mut self) -> io::Result<Option<RawGame<'_>>> {
        let follows_whitespace = self.had_trailing_whitespace;
        let is_game = self.read_game_text()? && !follows_whitespace;
        let game = if is_game { RawGame::new(&self.text, self.offset) } else { None };
        self.offset += self.text.len() as u64;
        if game.is_none() && !self.text.is_empty() {
            self.has_foreign_text =
                !self.text.trim_ascii().is_empty() || !self.reader.fill_buf()?.is_empty();
        }
        Ok(game)
    }

    /// Returns a game that an earlier pass has seen. Fails if the file has changed since then.
    pub fn expect_game(&mut self) -> io::Result<RawGame<'_>> {
        self.next_game()?.ok_or(io::ErrorKind::UnexpectedEof.into())
    }

    /// Reads a game and the rest of its last line into `self.text`. Returns `false` if what it has
    /// read is not a complete game of ours.
    fn read_game_text(&mut self) -> io::Result<bool> {
        let mut reader = self.reader.by_ref().take(MAX_GAME_BYTES);
        let text = &mut self.text;
        text.clear();
        // We escape `]` in values, so an unescaped `])` occurs only at the end of a game.
        while text.strip_suffix(b"])").is_none_or(ends_in_escape) {
            if reader.read_until(b')', text)? == 0 || !text.starts_with(GAME_START.as_bytes()) {
                return Ok(false);
            }
        }
        let end = text.len();
        reader.read_until(b'\n', text)?;
        if !text[end..].trim_ascii().is_empty() {
            return Ok(false);
        }
        self.had_trailing_whitespace = !matches!(&text[end..], b"\n" | b"\r\n");
        text.truncate(end);
        text.push(b'\n');
        if memchr::memchr(b'\r', text).is_some() {
            *text = String::from_utf8_lossy(text).replace("\r\n", "\n").into();
        }
        Ok(true)
    }
}

impl<'a> RawGame<'a> {
    /// Returns `None` unless `text` is UTF-8 and starts as our games do.
    pub fn new(text: &'a [u8], offset: u64) -> Option<Self> {
        let rest = str::from_utf8(text).ok()?.strip_prefix(GAME_START)?;
        let (version, body) = rest.split_once(']')?;
        Some(Self { offset, text, version, body })
    }

    pub fn has_valid_checksum(&self) -> bool {
        self.version.ends_with(&format!("+{:08x}", crc32fast::hash(self.body.as_bytes())))
    }

    pub fn parse(&self) -> io::Result<SgfGame> {
        SgfGame::parse(self.text)
    }
}

/// Returns whether `text` ends in an odd number of backslashes, which escapes the next byte.
fn ends_in_escape(text: &[u8]) -> bool {
    text.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
}
