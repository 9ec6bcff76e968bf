//! The one parser of stored SGF. It takes what any Go program writes.
//!
//! It checks no more than it needs to, and skips any text that means nothing to it.

use std::io::{self, BufReader, Bytes, Read};
use std::mem;

/// The last three capital letters of a property's id, such as `[0, b'A', b'B']`.
pub type Id = [u8; 3];

/// What a game is made of, in the order of its text.
pub(super) enum Event<'a> {
    /// One value of a property, without its escapes.
    Value(Id, &'a [u8]),
    /// A variation starts, after this many have ended.
    Variation { ended: usize },
}

/// Reads the games of a file, one after another.
pub(super) struct SgfParser<R> {
    /// It has a buffer of its own, as the standard library gives single bytes fastest from one.
    /// That saves a tenth of a rerun over edited files.
    sgf: Bytes<BufReader<R>>,
    /// Only this much of a value is given.
    max_value_bytes: usize,
    /// Whether the `(;` that starts the next game has been read.
    has_opened_next: bool,
    /// Whether the text has ended in the middle of a game.
    pub is_truncated: bool,
}

impl<R: Read> SgfParser<R> {
    pub fn with_whole_values(sgf: R) -> Self {
        let sgf = BufReader::new(sgf).bytes();
        Self { sgf, max_value_bytes: usize::MAX, has_opened_next: false, is_truncated: false }
    }

    /// Cuts each value to more than any point needs, so that a comment takes no memory.
    pub fn with_points(sgf: R) -> Self {
        Self { max_value_bytes: 64, ..Self::with_whole_values(sgf) }
    }

    /// Gives the steps of the next game to `take`. False if there is no further game.
    ///
    /// Lizzie leaves `]` unescaped, so in `EV[[Cup] round 1 (B)]` brackets seem to stand outside a
    /// value. So a `(` counts only before `;`, and a `)` only if no `]` is left over before the
    /// next `(;`.
    pub fn read_game(&mut self, mut take: impl FnMut(Event<'_>)) -> io::Result<bool> {
        if !mem::take(&mut self.has_opened_next) && !self.skip_to_first_node()? {
            return Ok(false);
        }
        let (mut open, mut closed, mut previous) = (1_usize, 0, b';');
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
                    take(Event::Value(id, &value));
                }
                b']' => closed = 0,
                b')' => closed += 1,
                b';' if previous == b'(' && closed >= open => {
                    self.has_opened_next = true;
                    break;
                }
                b';' if previous == b'(' => {
                    take(Event::Variation { ended: closed });
                    open = open - mem::take(&mut closed) + 1;
                }
                _ if byte.is_ascii_whitespace() && previous == b'(' => continue,
                _ => {}
            }
            previous = byte;
        }
        self.is_truncated = closed < open;
        Ok(true)
    }

    /// Skips any text above a game, such as a mail's header, and the `(;` that starts the game.
    /// False if no game starts.
    fn skip_to_first_node(&mut self) -> io::Result<bool> {
        let mut previous = 0;
        while let Some(byte) = self.next_byte()? {
            if [previous, byte] == *b"(;" {
                return Ok(true);
            }
            previous = if byte.is_ascii_whitespace() { previous } else { byte };
        }
        Ok(false)
    }

    /// Reads up to the `]` that ends a value, and leaves the value in `value` without its escapes.
    fn read_value(&mut self, value: &mut Vec<u8>) -> io::Result<()> {
        value.clear();
        while let Some(byte) = self.next_byte()?.filter(|&byte| byte != b']') {
            let byte = if byte == b'\\' { self.next_byte()? } else { Some(byte) };
            if value.len() < self.max_value_bytes {
                value.extend(byte);
            }
        }
        Ok(())
    }

    fn next_byte(&mut self) -> io::Result<Option<u8>> {
        self.sgf.next().transpose()
    }
}
