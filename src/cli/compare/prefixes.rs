//! Finds how much of a game a file has, in any of its variations and however the board is turned.
//!
//! - A *prefix* is the first stones of a line of play, without the passes. Its hash follows from
//!   that of the prefix before it, so a file is read once and only hashes are kept.
//! - A *form* is one way in which a program may save a game. The board has eight positions, and the
//!   handicap stones may be set up or played.
//!
//! Here a user has mirrored the board and added a variation, and the game has gone on since:
//!
//! ```text
//! the game                (;B[pd];W[dp];B[qp];W[dc])
//! the file                (;B[dd];W[pp](;B[cp])(;B[dp];W[qd]))
//! the file's prefixes     dd   dd pp   dd pp cp   dd pp dp   dd pp dp qd
//! the mirrored form's     dd   dd pp   dd pp cp   dd pp cp pc
//! ```
//!
//! The file lacks the form's last prefix, so it does not have all of the game. Three stones could
//! match by chance, but the file's main line ends with them. So it has a part of the game.

use std::hash::BuildHasher;
use std::io::{self, Read, Seek};
use std::iter;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use ngf2sgf::record::{BoardSize, Symmetry};

use super::game::{SgfGame, SgfMove, games_in};
use super::parser::{Event, SgfParser};

/// Two games that share this many stones are taken for one.
pub(super) const MIN_IDENTIFYING_STONES: usize = 20;

/// How much of a game a file has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Overlap {
    /// Too little to show that it is the same game.
    Little,
    Part,
    All,
}

pub(super) struct Survey {
    /// The number of whole games in the file, or 0 if it ends in the middle of one.
    pub stored_games: usize,
    /// The file's share of each fresh game.
    pub shares: Vec<Overlap>,
}

/// Looks for every fresh game in a stored file. Only the prefixes that decide a share are kept,
/// so that memory does not grow with the stones.
pub(super) fn survey(mut fresh: impl Read + Seek, stored: impl Read) -> io::Result<Survey> {
    let (mut deciding, mut size) = (HashSet::<u64>::default(), 0);
    for game in games_in(&mut fresh)? {
        let game = game?;
        for form in forms_of(&game) {
            deciding.extend(form.get(MIN_IDENTIFYING_STONES).into_iter().chain(form.last()));
        }
        size = size.max(game.size);
    }
    let found = Prefixes::read(stored, size, |hash| deciding.contains(hash))?;
    let shares = games_in(fresh)?.map(|game| Ok(found.overlap_with(&game?)));
    let stored_games = if found.is_truncated { 0 } else { found.games };
    Ok(Survey { stored_games, shares: shares.collect::<io::Result<_>>()? })
}

/// How many of a game's first moves a stored file has.
pub(super) fn shared_moves(game: &SgfGame, stored: impl Read) -> io::Result<usize> {
    let own = HashSet::from_iter(forms_of(game).flatten());
    Ok(Prefixes::read(stored, game.size, |hash| own.contains(hash))?.moves_of(game))
}

/// The prefixes that are played in a file.
#[derive(Default)]
pub(super) struct Prefixes {
    /// The hash of each, and the most passes that follow it.
    passes_after: HashMap<u64, usize>,
    /// Those that are the whole main line of a game.
    main_lines: HashSet<u64>,
    pub games: usize,
    is_truncated: bool,
}

impl Prefixes {
    /// For a text so short that all of its prefixes can be kept.
    pub fn all_in(sgf: &[u8], size: u8) -> io::Result<Self> {
        Self::read(sgf, size, |_| true)
    }

    /// Any point outside a board of `size` is a pass, such as `tt`, or Lizzie's `jj` on 9x9.
    fn read(sgf: impl Read, size: u8, is_kept: impl Fn(&u64) -> bool) -> io::Result<Self> {
        let is_on_board = |point: &[u8; 2]| point.iter().all(|it| it.wrapping_sub(b'a') < size);
        let (mut found, mut reader) = (Self::default(), SgfParser::with_points(sgf));
        found.passes_after.insert(Prefix::default().hash, 0);
        loop {
            let (mut prefix, mut forks, mut main_line) = (Prefix::default(), Vec::new(), None);
            let has_game = reader.read_game(|step| match step {
                Event::Value(id, value) => {
                    let Some(played) = SgfMove::of(id, value) else { return };
                    match played.point.filter(is_on_board) {
                        Some(point) => prefix = prefix.then(played.is_black, point),
                        None => prefix.passes += 1,
                    }
                    if is_kept(&prefix.hash) {
                        let most = found.passes_after.entry(prefix.hash).or_default();
                        *most = prefix.passes.max(*most);
                    }
                }
                Event::Variation { ended } => {
                    // The main line takes the first branch at every fork, so it ends first.
                    if let Some(fork) = forks.drain(forks.len() - ended..).next() {
                        main_line.get_or_insert(prefix);
                        prefix = fork;
                    }
                    forks.push(prefix);
                }
            })?;
            if !has_game {
                return Ok(Self { is_truncated: reader.is_truncated, ..found });
            }
            found.games += 1;
            found.main_lines.insert(main_line.unwrap_or(prefix).hash);
        }
    }

    pub fn overlap_with(&self, game: &SgfGame) -> Overlap {
        let has = |hash: Option<&u64>| hash.is_some_and(|it| self.passes_after.contains_key(it));
        let is_telling = |form: Vec<u64>| {
            has(form.get(MIN_IDENTIFYING_STONES))
                || form.iter().any(|it| self.main_lines.contains(it))
        };
        if forms_of(game).any(|form| has(form.last())) {
            Overlap::All
        } else if forms_of(game).any(is_telling) {
            Overlap::Part
        } else {
            Overlap::Little
        }
    }

    /// The game's moves up to the last stone that the file shares, and the passes that both have next.
    pub fn moves_of(&self, game: &SgfGame) -> usize {
        let longest = |form: Vec<u64>| {
            form.iter().map_while(|hash| self.passes_after.get(hash).copied()).enumerate().last()
        };
        let (stones, passes) = forms_of(game).filter_map(longest).max().unwrap_or_default();
        let numbers = (1..).zip(&game.moves).filter_map(|(number, it)| it.point.and(Some(number)));
        let moves = numbers.take(stones).last().unwrap_or(0);
        moves + game.moves[moves..].iter().take(passes).take_while(|it| it.point.is_none()).count()
    }
}

#[derive(Clone, Copy, Default)]
struct Prefix {
    hash: u64,
    has_white: bool,
    /// The passes since its last stone.
    passes: usize,
}

impl Prefix {
    /// Some programs play the handicap stones as moves, in any order. So the order of the stones
    /// before White's first makes no difference to the hash.
    fn then(self, is_black: bool, point: [u8; 2]) -> Self {
        /// A large odd number. Multiplying by it spreads each bit over the higher ones.
        const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
        let stone = u64::from(u32::from_le_bytes([point[0], point[1], is_black.into(), 0]));
        let hash = match is_black && !self.has_white {
            true => self.hash.wrapping_add(FixedState::default().hash_one(stone)),
            false => (self.hash.rotate_left(26) ^ stone).wrapping_mul(SPREAD),
        };
        Self { hash, has_white: self.has_white || !is_black, passes: 0 }
    }
}

/// Each form of a game, as the hash of its prefix with no stone, of that with one, and so on. The
/// handicap stones are not counted, even where they are played.
fn forms_of(game: &SgfGame) -> impl Iterator<Item = Vec<u64>> {
    let size = BoardSize::new(game.size).unwrap_or_default();
    let to_point =
        |[column, row]: [u8; 2]| size.point(column.wrapping_sub(b'a'), row.wrapping_sub(b'a'));
    let handicap = game.handicap.iter().filter_map(|&letters| Some((true, to_point(letters)?)));
    let moves = game.moves.iter().filter_map(|it| Some((it.is_black, to_point(it.point?)?)));
    let (stones, setup) = (Vec::from_iter(handicap.chain(moves)), game.handicap.len());

    let firsts = iter::once(setup).chain((setup > 0).then_some(0));
    firsts.flat_map(|first| Symmetry::all().map(move |it| (first, it))).map(
        move |(first, symmetry)| {
            let mut prefix = Prefix::default();
            let mut form = vec![prefix.hash];
            form.extend(stones[first..].iter().map(|&(is_black, point)| {
                let image = symmetry.apply(point, size);
                prefix = prefix.then(is_black, [b'a' + image.column(), b'a' + image.row()]);
                prefix.hash
            }));
            form.drain(..setup - first);
            form
        },
    )
}
