//! Tells an untouched file from an edited one, and whether the input has all of its moves.

use std::collections::BTreeSet;
use std::io::{self, BufRead};

use super::read::{StoredGame, decoded, has_ended};
use crate::options::Options;
use crate::sgf::{BEFORE_VERSION, Game, Text, VERSION};

const RELEASE_WITHOUT_RULES: &str = "0.1.0";
const RELEASES_WITHOUT_CHECKSUM: [&str; 2] = [RELEASE_WITHOUT_RULES, "0.2.0"];
/// No record within the limits gives this much, so a huge file need not be held in memory.
const MOST_GAME_BYTES: u64 = 8 << 20;

/// How stored SGF stands to the fresh SGF, by its checksums and its moves alone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Standing {
    /// The same apart from `AP`, line ends and a byte order mark.
    Same,
    /// From a release that wrote no checksum, in our layout and with the same moves. These are the
    /// ids of the properties that differ.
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

/// A [`Standing`] in brief. Each is less alike than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Likeness {
    /// The same apart from `AP`, line ends and a byte order mark.
    Same,
    /// From an earlier release, with the same values. It may lack `RU`.
    Earlier,
    /// From another release, with the same moves and other values.
    Outdated,
    /// Edited, or made of other games or with other options.
    Different,
}

/// Compares a collection that was just written with these options to a stored one, game by game.
/// Before you replace a file, call [`inspect`](super::inspect), which looks at its texts too.
///
/// # Errors
///
/// If either cannot be read.
pub fn examine(
    mut fresh: impl BufRead,
    stored: impl BufRead,
    options: &Options,
) -> io::Result<Standing> {
    compare_games(&mut fresh, decoded(stored, None), options, |_| {})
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

/// A stored game, and the fresh game at the same place in its collection.
pub(super) struct Pair {
    /// That place, counted from 0.
    pub index: usize,
    pub stored: StoredGame,
    pub fresh: StoredGame,
}

/// What the `AP` of a game proves about it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Proof {
    Untouched,
    WithoutChecksum,
    Edited,
}

/// How far a stored game is from the fresh one. A file is as far as its farthest game.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    None,
    /// Another release wrote other texts, and the moves are the same.
    Release,
    /// The input has all of its moves, and has changed in some way.
    Outgrown,
    HasMore,
}

/// The work of [`examine`]. It also calls `weigh` with each untouched game that has been outgrown,
/// or that another release wrote differently. Any further games of `fresh` are left unread.
pub(super) fn compare_games(
    fresh: &mut impl BufRead,
    mut stored: impl BufRead,
    options: &Options,
    mut weigh: impl FnMut(&Pair),
) -> io::Result<Standing> {
    let (mut widest_gap, mut common_proof, mut changed) = (Gap::None, None, BTreeSet::new());
    let (mut fresh_text, mut stored_text) = (Vec::new(), Vec::new());
    for index in 0.. {
        if has_ended(&mut stored)? {
            break;
        }
        let Some(old) = WrittenGame::take(&mut stored, &mut stored_text)? else {
            return Ok(Standing::Edited);
        };
        let proof = old.proof();
        common_proof =
            Some(common_proof.filter(|&it| it != proof).map_or(proof, |_| Proof::Edited));
        let now = WrittenGame::take(fresh, &mut fresh_text)?;
        if now.as_ref().is_some_and(|now| now.body == old.body) {
            continue;
        }
        if common_proof == Some(Proof::Edited) {
            return Ok(Standing::Edited);
        }
        let games = StoredGame::of(old.text).zip(now.and_then(|now| StoredGame::of(now.text)));
        let pair = games.map(|(stored, fresh)| Pair { index, stored, fresh });
        match pair.filter(Pair::has_no_more_moves) {
            None => widest_gap = Gap::HasMore,
            Some(pair) if proof == Proof::Untouched => {
                let is_release = old.release() != VERSION && !pair.has_gone_on();
                widest_gap = widest_gap.max(if is_release { Gap::Release } else { Gap::Outgrown });
                weigh(&pair);
            }
            Some(pair) if old.may_be_unedited(&pair) => {
                widest_gap = widest_gap.max(Gap::Release);
                changed.extend(old.changed_ids(&pair, options).map(String::from));
            }
            Some(_) => return Ok(Standing::Edited),
        }
    }
    if !has_ended(fresh)? {
        widest_gap = widest_gap.max(Gap::Outgrown);
    }
    Ok(match (widest_gap, common_proof) {
        (Gap::None, Some(_)) => Standing::Same,
        (Gap::Release, Some(Proof::WithoutChecksum)) => Standing::WithoutChecksum(changed),
        (Gap::Release, Some(Proof::Untouched)) => Standing::OfOtherRelease,
        (Gap::Outgrown, Some(Proof::Untouched)) => Standing::Replaceable,
        (Gap::HasMore, Some(Proof::Untouched)) => Standing::HasMore,
        _ => Standing::Edited,
    })
}

impl Pair {
    /// Whether the fresh game has every move of the stored one.
    fn has_no_more_moves(&self) -> bool {
        self.stored.starts_like(&self.fresh) && self.stored.moves.len() <= self.fresh.moves.len()
    }

    /// Whether the fresh game has more moves than the stored one.
    pub fn has_gone_on(&self) -> bool {
        self.fresh.moves.len() > self.stored.moves.len()
    }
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

    fn release(&self) -> &str {
        self.version.split_once('+').map_or(self.version, |(release, _)| release)
    }

    fn proof(&self) -> Proof {
        if self.version.ends_with(&format!("+{:08x}", crc32fast::hash(self.body.as_bytes()))) {
            Proof::Untouched
        } else if RELEASES_WITHOUT_CHECKSUM.contains(&self.version) {
            Proof::WithoutChecksum
        } else {
            Proof::Edited
        }
    }

    /// For a game with no checksum: whether it is just what we would write for the fresh game's
    /// moves, apart from the values of its texts. An added comment or line break is a sure edit.
    fn may_be_unedited(&self, Pair { stored, fresh, .. }: &Pair) -> bool {
        let mut game = Game::new(fresh.size, fresh.stones.clone(), fresh.moves.clone());
        let info =
            stored.info.iter().filter_map(|(id, value)| format!("{id}={value}").parse().ok());
        info.for_each(|property| game.set(property));
        for (&move_number, comment) in &stored.comments {
            Text::new(comment).into_iter().for_each(|text| game.set_comment(move_number, text));
        }
        // Those releases wrote `PL[W]` even where Black moves first.
        let with_white_to_play = |text: &str| text.replace("]PL[B]\n", "]PL[W]\n");
        let rewritten = with_white_to_play(&game.to_string());
        rewritten.split_once("]SZ").map(|it| it.1)
            == with_white_to_play(self.body).strip_prefix("SZ")
            && stored.comments.keys().eq(fresh.comments.keys())
    }

    /// The ids of the texts that differ. The first release wrote no `RU` unless it was told to.
    fn changed_ids(&self, pair: &'a Pair, options: &Options) -> impl Iterator<Item = &'static str> {
        let Pair { stored, fresh, .. } = pair;
        let may_lack_rules = self.version == RELEASE_WITHOUT_RULES
            && stored.get("RU").is_none()
            && options.overrides.iter().all(|it| it.id().as_str() != "RU");
        let ids = stored.info.iter().chain(&fresh.info).map(|(id, _)| *id);
        ids.filter(move |&id| stored.get(id) != fresh.get(id) && (id != "RU" || !may_lack_rules))
            .chain((stored.comments != fresh.comments).then_some("C"))
    }
}

fn ends_in_escape(text: &[u8]) -> bool {
    text.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
}
