//! Tells an untouched file from an edited one, and finds each of its games in the fresh SGF.

use std::fs::File;
use std::io::{self, BufRead};
use std::path::Path;

use ngf2sgf::Options;

use super::Comparison;
use super::read::{StoredGame, decoded, has_ended};
use super::values::Differences;

/// How a game has started in every release.
const BEFORE_VERSION: &str = "(;FF[4]GM[1]CA[UTF-8]AP[ngf2sgf:";
/// No record within the limits gives this much, so a huge file need not be held in memory.
const MOST_GAME_BYTES: u64 = 8 << 20;

/// Whether the file is empty, or has only games whose checksums hold.
pub fn is_untouched(path: &Path) -> io::Result<bool> {
    let (mut stored, mut text) = (decoded(File::open(path)?, None), Vec::new());
    while !has_ended(&mut stored)? {
        if !WrittenGame::take(&mut stored, &mut text)?.is_some_and(|game| game.is_untouched()) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// `None` if the file is edited, and is not the same as the fresh SGF.
///
/// The stored games must come in their order, but the input may have gained games anywhere.
pub(super) fn compare(
    fresh: &mut impl BufRead,
    mut stored: impl BufRead,
    options: &Options,
) -> io::Result<Option<Comparison>> {
    let (mut all, mut is_untouched) = (Differences::default(), true);
    let (mut fresh_text, mut stored_text) = (Vec::new(), Vec::new());
    let mut number = 0;
    while !has_ended(&mut stored)? {
        let Some(old) = WrittenGame::take(&mut stored, &mut stored_text)? else { return Ok(None) };
        number += 1;
        is_untouched &= old.is_untouched();
        // If no fresh game has all of this one, the first that was tried is the one to speak of.
        let mut first_loss = None;
        let differences = loop {
            let Some(new) = WrittenGame::take(fresh, &mut fresh_text)? else {
                let lost = first_loss.as_deref().unwrap_or("a game that the input lacks");
                let place = if number > 1 { format!(" (game {number})") } else { String::new() };
                break Differences::loss(format!("{lost}{place}"));
            };
            if new.body == old.body {
                break Differences::default();
            } else if !is_untouched {
                return Ok(None);
            }
            let differences = Differences::between(&old.read()?, &new.read()?, options);
            let Some(lost) = differences.lost else { break differences };
            first_loss.get_or_insert(lost);
            all.is_outdated = true;
        };
        all.add(differences);
    }
    all.is_outdated |= !has_ended(fresh)?;
    Ok(Some(all.comparison()).filter(|it| is_untouched || *it == Comparison::Same))
}

/// The text of a game that starts and ends as ours do.
struct WrittenGame<'a> {
    text: &'a [u8],
    /// The release, and then `+` and the checksum if there is one.
    version: &'a str,
    /// All that follows `AP`.
    body: &'a str,
}

impl<'a> WrittenGame<'a> {
    /// Moves the next game of a collection into `text`, and ends each of its lines with one LF as
    /// we did. `None` if what comes next is no such game.
    fn take(collection: &mut impl BufRead, text: &'a mut Vec<u8>) -> io::Result<Option<Self>> {
        let mut collection = io::Read::take(collection, MOST_GAME_BYTES);
        text.clear();
        while collection.read_until(b'\n', text)? > 0 {
            if text.ends_with(b"\r\n") {
                text.remove(text.len() - "\r\n".len());
            } else if !text.ends_with(b"\n") {
                text.push(b'\n');
            }
            // A bracket in a value is escaped, so only the end of a game looks like this.
            if text.strip_suffix(b"])\n").is_some_and(|before| !ends_in_escape(before)) {
                let rest = str::from_utf8(text).ok().and_then(|it| it.strip_prefix(BEFORE_VERSION));
                let parts = rest.and_then(|rest| rest.split_once(']'));
                return Ok(parts.map(|(version, body)| Self { text, version, body }));
            }
        }
        Ok(None)
    }

    fn is_untouched(&self) -> bool {
        self.version.ends_with(&format!("+{:08x}", crc32fast::hash(self.body.as_bytes())))
    }

    fn read(&self) -> io::Result<StoredGame> {
        StoredGame::with_values(self.text)
    }
}

fn ends_in_escape(text: &[u8]) -> bool {
    text.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
}
