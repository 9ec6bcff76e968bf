//! A lenient, streaming SGF parser for existing outputs, which any Go program may have saved.
//!
//! It validates nothing, and skips any text that it does not understand.

use std::io::{self, BufReader, Bytes, Read};
use std::mem;

/// The last three capital letters of a property's identifier, padded with zeros on the left. `AB` is
/// `[0, b'A', b'B']`. The third letter only tells `AB` from a longer name that ends in it.
pub type PropertyId = [u8; 3];

pub(super) enum Event<'a> {
    /// One value of a property, unescaped.
    Value(PropertyId, &'a [u8]),
    /// A variation starts. `closed_before` variations have ended since the last one started.
    VariationStart { closed_before: usize },
}

pub(super) struct SgfParser<R> {
    /// `Bytes` is specialized for `BufReader`, and is much slower on any other `BufRead`.
    bytes: Bytes<BufReader<R>>,
    /// Longer values are truncated.
    max_value_bytes: usize,
    /// Whether the `(;` of the next game has been consumed.
    is_at_game_start: bool,
    /// Whether the text has ended in the middle of a game.
    pub is_truncated: bool,
}

impl<R: Read> SgfParser<R> {
    pub fn new(sgf: R) -> Self {
        let bytes = BufReader::new(sgf).bytes();
        Self { bytes, max_value_bytes: usize::MAX, is_at_game_start: false, is_truncated: false }
    }

    /// Creates a parser that truncates long values, so that a huge comment uses no memory.
    pub fn for_moves_only(sgf: R) -> Self {
        Self { max_value_bytes: 64, ..Self::new(sgf) }
    }

    /// Calls `on_event` for each event of the next game. Returns `false` if there is no next game.
    ///
    /// Lizzie leaves `]` unescaped, so in `EV[[Cup] round 1 (B)]` the parentheses seem to be outside
    /// the value. Therefore a `(` counts only before `;`, and a `)` only if no stray `]` follows it
    /// before the next `(;`.
    pub fn parse_game(&mut self, mut on_event: impl FnMut(Event<'_>)) -> io::Result<bool> {
        if !mem::take(&mut self.is_at_game_start) && !self.skip_to_game_start()? {
            return Ok(false);
        }
        let mut depth = 1_usize;
        // The `)` since the last `(;`, which a stray `]` may still cancel.
        let mut pending_closes = 0;
        let mut previous = b';';
        let mut id = PropertyId::default();
        let mut value = Vec::new();
        while let Some(byte) = self.next_byte()? {
            if byte.is_ascii_alphabetic() && !previous.is_ascii_alphabetic() {
                id = PropertyId::default();
            }
            match byte {
                // Lower-case letters are ignored, because old programs write `AddBlack` for `AB`.
                b'A'..=b'Z' => id = [id[1], id[2], byte],
                b'[' => {
                    self.read_value(&mut value)?;
                    on_event(Event::Value(id, &value));
                }
                b']' => pending_closes = 0,
                b')' => pending_closes += 1,
                b';' if previous == b'(' && pending_closes >= depth => {
                    self.is_at_game_start = true;
                    break;
                }
                b';' if previous == b'(' => {
                    on_event(Event::VariationStart { closed_before: pending_closes });
                    depth = depth - pending_closes + 1;
                    pending_closes = 0;
                }
                // Whitespace may separate `(` from `;`, so it leaves `previous` alone.
                _ if byte.is_ascii_whitespace() && previous == b'(' => continue,
                _ => {}
            }
            previous = byte;
        }
        self.is_truncated = pending_closes < depth;
        Ok(true)
    }

    /// Skips any text before a game, such as mail headers, and its `(;`. Returns `false` at the end.
    fn skip_to_game_start(&mut self) -> io::Result<bool> {
        let mut previous = 0;
        while let Some(byte) = self.next_byte()? {
            if previous == b'(' && byte == b';' {
                return Ok(true);
            }
            if !byte.is_ascii_whitespace() {
                previous = byte;
            }
        }
        Ok(false)
    }

    /// Reads through the `]` that ends a value, and stores the unescaped value in `value`.
    fn read_value(&mut self, value: &mut Vec<u8>) -> io::Result<()> {
        value.clear();
        while let Some(byte) = self.next_byte()?.filter(|&byte| byte != b']') {
            let unescaped = if byte == b'\\' { self.next_byte()? } else { Some(byte) };
            if let Some(byte) = unescaped
                && value.len() < self.max_value_bytes
            {
                value.push(byte);
            }
        }
        Ok(())
    }

    fn next_byte(&mut self) -> io::Result<Option<u8>> {
        self.bytes.next().transpose()
    }
}
