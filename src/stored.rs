//! Compares SGF that a user has stored with what its input gives now.
//!
//! Each game that we write has a checksum in its `AP`. A file is *untouched* if all of it is games
//! whose checksums hold. This is no SGF parser: it reads back only what we write.

use std::collections::BTreeSet;
use std::io::{self, BufRead, Read};

use crate::options::Options;
use crate::sgf::{BEFORE_VERSION, InfoId, VERSION, append_info_lines, unescape};

const RELEASE_WITHOUT_RULES: &str = "0.1.0";
const RELEASES_WITHOUT_CHECKSUM: [&str; 2] = [RELEASE_WITHOUT_RULES, "0.2.0"];
/// No record within the limits gives this much, so a huge file need not be held in memory.
const MOST_GAME_BYTES: u64 = 8 << 20;

/// How stored SGF stands to what its input gives now.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Standing {
    /// The same apart from `AP`.
    Same,
    /// From a release that wrote no checksum, in our layout and with the same moves. Nothing shows
    /// whether a difference is an edit. These are the ids of the properties that differ.
    WithoutChecksum(BTreeSet<String>),
    /// Untouched and with all the moves, but another release wrote it differently.
    OfOtherRelease,
    /// Untouched, and the input has all of its games and moves.
    Replaceable,
    /// Untouched, but it has a game or moves that the input lacks.
    HasMore,
    /// Edited, or not ours.
    Edited,
}

/// Compares a collection that was just written with these options to a stored one, game by game.
///
/// # Errors
///
/// If either cannot be read.
pub fn examine(
    mut fresh: impl BufRead,
    mut stored: impl BufRead,
    options: &Options,
) -> io::Result<Standing> {
    // Each of these says what holds for all the games so far.
    let (mut is_same, mut is_untouched, mut is_old) = (true, !stored.fill_buf()?.is_empty(), true);
    let (mut is_in_input, mut is_of_other_release) = (true, true);
    let mut changed = BTreeSet::new();
    let (mut fresh_bytes, mut stored_bytes) = (Vec::new(), Vec::new());
    while read_game(&mut stored, &mut stored_bytes)? {
        read_game(&mut fresh, &mut fresh_bytes)?;
        if stored_bytes == fresh_bytes {
            is_old = false;
            continue;
        }
        let Some(game) = WrittenGame::parse(&stored_bytes) else { return Ok(Standing::Edited) };
        is_untouched &= game.checksum_holds();
        is_old &= RELEASES_WITHOUT_CHECKSUM.contains(&game.version);
        match WrittenGame::parse(&fresh_bytes) {
            Some(now) if now.body == game.body => {}
            Some(now) => {
                let further_moves = now.moves_beyond(&game);
                is_same = false;
                is_in_input &= further_moves.is_some();
                is_of_other_release &= further_moves == Some(0) && game.release() != VERSION;
                is_old = is_old && game.is_laid_out_like(&now);
                if is_old {
                    changed.extend(game.changed_ids(&now, options).map(String::from));
                }
            }
            None => (is_same, is_old, is_in_input) = (false, false, false),
        }
    }
    let has_all_games = fresh.fill_buf()?.is_empty();
    Ok(if is_same && has_all_games {
        Standing::Same
    } else if is_old && has_all_games {
        Standing::WithoutChecksum(changed)
    } else if !is_untouched {
        Standing::Edited
    } else if !is_in_input {
        Standing::HasMore
    } else if is_of_other_release && has_all_games {
        Standing::OfOtherRelease
    } else {
        Standing::Replaceable
    })
}

/// A [`Standing`] in brief. Each is less alike than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Likeness {
    /// The same apart from `AP`.
    Same,
    /// From an earlier release, with the same values. It may lack `RU`.
    Earlier,
    /// From another release, with the same moves and other values.
    Outdated,
    /// Edited, or made of other games or with other options.
    Different,
}

/// What [`examine`] finds, in brief.
///
/// # Errors
///
/// If either collection cannot be read.
pub fn compare(
    fresh: impl BufRead,
    stored: impl BufRead,
    options: &Options,
) -> io::Result<Likeness> {
    Ok(match examine(fresh, stored, options)? {
        Standing::Same => Likeness::Same,
        Standing::WithoutChecksum(changed) if changed.is_empty() => Likeness::Earlier,
        Standing::WithoutChecksum(_) | Standing::OfOtherRelease => Likeness::Outdated,
        Standing::Replaceable | Standing::HasMore | Standing::Edited => Likeness::Different,
    })
}

/// Replaces `game` with the next one in a collection, or with what is left. False if nothing is.
fn read_game(collection: &mut impl BufRead, game: &mut Vec<u8>) -> io::Result<bool> {
    let mut collection = collection.take(MOST_GAME_BYTES);
    game.clear();
    while collection.read_until(b'\n', game)? > 0 {
        // A bracket in a value is escaped, so only the end of a game looks like this.
        if game.strip_suffix(b"])\n").is_some_and(|before| !ends_in_escape(before)) {
            break;
        }
    }
    Ok(!game.is_empty())
}

fn ends_in_escape(text: &[u8]) -> bool {
    text.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
}

struct WrittenGame<'a> {
    /// The release, and then `+` and the checksum if there is one.
    version: &'a str,
    /// All that follows `AP`.
    body: &'a str,
}

/// A value in brackets, still escaped, and the text that leads up to it, such as `;B`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Property<'a> {
    lead: &'a str,
    value: &'a str,
}

impl<'a> Property<'a> {
    fn id(self) -> &'a str {
        self.lead.trim_start_matches(['\n', ';'])
    }

    fn is_game_info(self) -> bool {
        InfoId::of(self.id()).is_some()
    }

    /// Game-info and comments are what another release or other options may write differently.
    fn is_text(self) -> bool {
        self.is_game_info() || self.id() == "C"
    }
}

impl<'a> WrittenGame<'a> {
    fn parse(game: &'a [u8]) -> Option<Self> {
        let (version, body) =
            str::from_utf8(game).ok()?.strip_prefix(BEFORE_VERSION)?.split_once(']')?;
        body.ends_with("])\n").then_some(Self { version, body })
    }

    fn release(&self) -> &str {
        self.version.split_once('+').map_or(self.version, |(release, _)| release)
    }

    fn checksum_holds(&self) -> bool {
        self.version.ends_with(&format!("+{:08x}", crc32fast::hash(self.body.as_bytes())))
    }

    fn properties(&self) -> impl Iterator<Item = Property<'a>> {
        let mut rest = self.body;
        std::iter::from_fn(move || {
            let (lead, inside) = rest.split_once('[')?;
            let mut ends = inside.match_indices(']').map(|(at, _)| at);
            let end = ends.find(|&at| !ends_in_escape(&inside.as_bytes()[..at]))?;
            rest = &inside[end + 1..];
            Some(Property { lead, value: &inside[..end] })
        })
    }

    /// How many moves this game goes on for after all of the other's. `None` if it is another game.
    fn moves_beyond(&self, other: &Self) -> Option<usize> {
        let [ours, theirs] = [self, other].map(|game| {
            let stones = game.properties().filter(|it| !it.is_text());
            stones.map(|it| (it.id(), it.value)).collect::<Vec<_>>()
        });
        let further = ours.strip_prefix(&theirs[..])?;
        further.iter().all(|(id, _)| matches!(*id, "B" | "W")).then_some(further.len())
    }

    /// Whether the lines break where we break them, and all but the texts is as in the other game.
    fn is_laid_out_like(&self, other: &Self) -> bool {
        let info = self.properties().filter(|it| it.is_game_info());
        let info: Vec<_> = info.map(|it| (it.id(), unescape(it.value))).collect();
        let mut info_lines = Vec::new();
        append_info_lines(&mut info_lines, info.iter().map(|(id, value)| (*id, value.as_str())));
        let [ours, theirs] = [self, other].map(|game| {
            let play = game.properties().filter(|it| !it.is_game_info());
            play.map(|it| if it.is_text() { Property { value: "", ..it } } else { it })
        });
        let after_size = self.body.split_once(']').unwrap_or_default().1;
        after_size.as_bytes().starts_with(&info_lines) && ours.eq(theirs)
    }

    /// The ids of the texts that differ. The first release wrote no `RU` unless it was told to.
    fn changed_ids(&self, now: &Self, options: &Options) -> impl Iterator<Item = &'a str> {
        let [before, now] = [self, now].map(|game| {
            let texts = game.properties().filter(|it| it.is_text());
            texts.map(|it| (it.id(), it.value)).collect::<BTreeSet<_>>()
        });
        let may_lack_rules = self.version == RELEASE_WITHOUT_RULES
            && before.iter().all(|(id, _)| *id != "RU")
            && options.overrides.iter().all(|it| it.id().as_str() != "RU");
        (&before ^ &now)
            .into_iter()
            .map(|(id, _)| id)
            .filter(move |&id| id != "RU" || !may_lack_rules)
    }
}
