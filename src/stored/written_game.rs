//! Reads back a game that we wrote. This is no SGF parser: it knows only our own layout.

use std::io::{self, BufRead};

use crate::sgf::{append_info_lines, unescape};

const BEFORE_VERSION: &str = "(;FF[4]GM[1]CA[UTF-8]AP[ngf2sgf:";

/// Replaces `game` with the next one in a collection, or with whatever is left of it.
pub(super) fn read_game(collection: &mut impl BufRead, game: &mut Vec<u8>) -> io::Result<()> {
    game.clear();
    while collection.read_until(b'\n', game)? > 0 {
        // A bracket in a value is escaped, so only the end of a game looks like this.
        if game.strip_suffix(b"])\n").is_some_and(|before| !ends_in_escape(before)) {
            break;
        }
    }
    Ok(())
}

fn ends_in_escape(text: &[u8]) -> bool {
    text.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
}

pub(super) struct WrittenGame<'a> {
    pub version: &'a str,
    pub size: &'a str,
    /// The game-info properties in order, with their values unescaped.
    pub info: Vec<(&'a str, String)>,
    info_text: &'a str,
    /// The handicap, the moves and their comments.
    pub play: &'a str,
}

impl<'a> WrittenGame<'a> {
    pub fn parse(game: &'a [u8]) -> Option<Self> {
        let (version, rest) =
            str::from_utf8(game).ok()?.strip_prefix(BEFORE_VERSION)?.split_once(']')?;
        let (size, after_size) = rest.strip_prefix("SZ[")?.split_once(']')?;
        let (mut info, mut play) = (Vec::new(), after_size);
        while let Some((id, rest)) = play.trim_start_matches('\n').split_once('[')
            && id.len() == 2
            && !matches!(id, "HA" | "AB" | ";B" | ";W")
        {
            let mut ends = rest.match_indices(']').map(|(at, _)| at);
            let end = ends.find(|&at| !ends_in_escape(&rest.as_bytes()[..at]))?;
            info.push((id, unescape(&rest[..end])));
            play = &rest[end + 1..];
        }
        Some(Self {
            version,
            size,
            info,
            info_text: &after_size[..after_size.len() - play.len()],
            play,
        })
    }

    pub fn value(&self, id: &str) -> Option<&str> {
        self.info.iter().find(|it| it.0 == id).map(|it| it.1.as_str())
    }

    pub fn remove(&mut self, id: &str) {
        self.info.retain(|it| it.0 != id);
    }

    pub fn is_same_but_for_version(&self, other: &Self) -> bool {
        (self.size, self.info_text, self.play) == (other.size, other.info_text, other.play)
    }

    /// The order may differ, since it follows that of the options.
    pub fn has_same_values(&self, other: &Self) -> bool {
        let has_all = |a: &Self, b: &Self| a.info.iter().all(|it| b.info.contains(it));
        has_all(self, other) && has_all(other, self) && self.play == other.play
    }

    /// Whether the lines break where the writer breaks them, which few edits leave true.
    pub fn has_our_layout(&self) -> bool {
        let mut text = Vec::new();
        append_info_lines(&mut text, self.info.iter().map(|(id, value)| (*id, value.as_str())));
        text == self.info_text.as_bytes()
    }
}
