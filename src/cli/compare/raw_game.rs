//! Reads the games of a file as we wrote them, without parsing them.

use std::io::{self, BufRead, Read};

use super::game::SgfGame;

/// How a game has started in every release.
const BEFORE_VERSION: &str = "(;FF[4]GM[1]CA[UTF-8]AP[ngf2sgf:";
/// No record within the limits gives this much, so a huge file need not be held in memory.
const MAX_GAME_BYTES: u64 = 8 << 20;

/// The text of a game that starts and ends as ours do.
pub(super) struct RawGame<'a> {
    /// The bytes of the games before it, with LF line ends.
    pub offset: u64,
    text: &'a [u8],
    /// The release, and then `+` and the checksum if there is one.
    version: &'a str,
    /// All that follows `AP`.
    pub body: &'a str,
}

pub(super) struct RawGames<R> {
    sgf: R,
    text: Vec<u8>,
    offset: u64,
    /// Whether white space follows the last game on its line. That is an edit if a game follows.
    is_padded: bool,
    /// Whether the games have ended at anything but white space and the end of the file.
    pub has_other_text: bool,
}

impl<R: BufRead> RawGames<R> {
    pub fn new(sgf: R) -> Self {
        Self { sgf, text: Vec::new(), offset: 0, is_padded: false, has_other_text: false }
    }

    /// The next game, with one LF at the end of each line as we wrote it.
    pub fn next_game(&mut self) -> io::Result<Option<RawGame<'_>>> {
        let is_after_padding = self.is_padded;
        let has_game = self.take_text()?;
        let game = RawGame::of(&self.text, self.offset).filter(|_| has_game && !is_after_padding);
        self.offset += self.text.len() as u64;
        if game.is_none() && !self.text.is_empty() {
            self.has_other_text =
                !self.text.trim_ascii().is_empty() || !self.sgf.fill_buf()?.is_empty();
        }
        Ok(game)
    }

    /// Reads into `text` up to the end of a game and of its line. False if no such end comes.
    fn take_text(&mut self) -> io::Result<bool> {
        let (mut sgf, text) = (self.sgf.by_ref().take(MAX_GAME_BYTES), &mut self.text);
        text.clear();
        // A bracket in a value is escaped, so only the end of a game looks like this.
        while text.strip_suffix(b"])").is_none_or(ends_in_escape) {
            if sgf.read_until(b')', text)? == 0 || !text.starts_with(BEFORE_VERSION.as_bytes()) {
                return Ok(false);
            }
        }
        let end = text.len();
        sgf.read_until(b'\n', text)?;
        if !text[end..].trim_ascii().is_empty() {
            return Ok(false);
        }
        self.is_padded = !matches!(&text[end..], b"\n" | b"\r\n");
        text.splice(end.., [b'\n']);
        if memchr::memchr(b'\r', text).is_some() {
            *text = String::from_utf8_lossy(text).replace("\r\n", "\n").into();
        }
        Ok(true)
    }
}

impl<'a> RawGame<'a> {
    pub fn of(text: &'a [u8], offset: u64) -> Option<Self> {
        let rest = str::from_utf8(text).ok()?.strip_prefix(BEFORE_VERSION)?;
        rest.split_once(']').map(|(version, body)| Self { offset, text, version, body })
    }

    pub fn is_unedited(&self) -> bool {
        self.version.ends_with(&format!("+{:08x}", crc32fast::hash(self.body.as_bytes())))
    }

    pub fn read(&self) -> io::Result<SgfGame> {
        SgfGame::with_values(self.text)
    }
}

fn ends_in_escape(text: &[u8]) -> bool {
    text.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
}
