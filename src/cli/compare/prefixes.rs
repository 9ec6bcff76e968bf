//! Finds how much of a game an SGF file contains, in any variation and any orientation.
//!
//! - A *prefix* is the first stones of a line of play, without passes. Its hash is computed from that
//!   of the prefix before it, so a file is read once and only hashes are kept.
//! - A *variant* is one way in which a program may save a game. The board has eight symmetries, and
//!   the handicap stones may be set up or played as moves.
//!
//! Here a user has mirrored the board and added a variation, and the game has gone on since:
//!
//! ```text
//! the game                 (;B[pd];W[dp];B[qp];W[dc])
//! the file                 (;B[dd];W[pp](;B[cp])(;B[dp];W[qd]))
//! the file's prefixes      dd   dd pp   dd pp cp   dd pp dp   dd pp dp qd
//! the mirrored variant's    dd   dd pp   dd pp cp   dd pp cp pc
//! ```
//!
//! The file lacks the variant's last prefix, so it does not have the whole game. Three stones could
//! match by chance, but the file's main line ends with them, so it counts as a part of the game.

use std::io::{self, Read, Seek};

use foldhash::{HashMap, HashSet};
use ngf2sgf::record::{BoardSize, Point, Symmetry};

use super::game::{SgfGame, SgfMove, read_moves_only};
use super::parser::{Event, SgfParser};

/// Two games that start with this many equal stones count as the same game.
pub(super) const MIN_IDENTIFYING_STONES: usize = 20;

/// How much of a game a file contains.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Overlap {
    /// Too little to show that it is the same game.
    Insignificant,
    Partial,
    Complete,
}

pub(super) struct SearchResult {
    /// The number of games in the old file.
    pub old_games: usize,
    /// Whether the old file ends in the middle of a game.
    pub is_truncated: bool,
    /// One for each new game.
    pub overlaps: Vec<Overlap>,
}

/// Searches the old file for every new game.
pub(super) fn search_games(old: impl Read, mut new: impl Read + Seek) -> io::Result<SearchResult> {
    // Keep only the two prefixes that decide an `Overlap`, so that memory does not grow with moves.
    let mut wanted = HashSet::<u64>::default();
    let mut max_size = 0;
    for game in read_moves_only(&mut new)? {
        let game = game?;
        for hashes in variant_hashes(&game) {
            wanted.extend(hashes.get(MIN_IDENTIFYING_STONES).into_iter().chain(hashes.last()));
        }
        max_size = max_size.max(game.size);
    }
    let prefixes = PrefixSet::read(old, max_size, |hash| wanted.contains(&hash))?;
    let overlaps = read_moves_only(new)?.map(|game| Ok(prefixes.overlap_with(&game?)));
    Ok(SearchResult {
        old_games: prefixes.games,
        is_truncated: prefixes.is_truncated,
        overlaps: overlaps.collect::<io::Result<_>>()?,
    })
}

/// Returns how many of a game's first moves the old file contains.
pub(super) fn count_shared_moves(old: impl Read, game: &SgfGame) -> io::Result<usize> {
    let wanted: HashSet<u64> = variant_hashes(game).flatten().collect();
    Ok(PrefixSet::read(old, game.size, |hash| wanted.contains(&hash))?.count_shared_moves(game))
}

/// The prefixes that occur in a file.
#[derive(Default)]
pub(super) struct PrefixSet {
    /// Maps the hash of each prefix to the most passes that follow it in any variation.
    passes_after: HashMap<u64, usize>,
    /// The hashes of the prefixes that are a game's entire main line.
    main_lines: HashSet<u64>,
    pub games: usize,
    is_truncated: bool,
}

impl PrefixSet {
    /// Reads every prefix, which is feasible only for a short text.
    pub fn read_all(sgf: &[u8], size: u8) -> io::Result<Self> {
        Self::read(sgf, size, |_| true)
    }

    /// Any point outside a board of `size` counts as a pass, such as `tt`, or Lizzie's `jj` on 9x9.
    fn read(sgf: impl Read, size: u8, is_wanted: impl Fn(u64) -> bool) -> io::Result<Self> {
        let is_on_board =
            |point: &[u8; 2]| point.iter().all(|letter| letter.wrapping_sub(b'a') < size);
        let mut set = Self::default();
        set.passes_after.insert(Prefix::default().hash, 0);
        let mut parser = SgfParser::for_moves_only(sgf);
        loop {
            let mut prefix = Prefix::default();
            // The prefix at the start of each open variation.
            let mut branch_points = Vec::new();
            let mut main_line = None;
            let has_game = parser.parse_game(|event| match event {
                Event::Value(id, value) => {
                    let Some(played) = SgfMove::from_property(id, value) else { return };
                    match played.point.filter(is_on_board) {
                        Some(point) => prefix = prefix.with_stone(played.is_black, point),
                        None => prefix.trailing_passes += 1,
                    }
                    if is_wanted(prefix.hash) {
                        let max_passes = set.passes_after.entry(prefix.hash).or_default();
                        *max_passes = prefix.trailing_passes.max(*max_passes);
                    }
                }
                Event::VariationStart { closed_before } => {
                    let still_open = branch_points.len() - closed_before;
                    if let Some(&branch_point) = branch_points.get(still_open) {
                        // The main line takes the first branch everywhere, so it is the first to end.
                        main_line.get_or_insert(prefix);
                        prefix = branch_point;
                        branch_points.truncate(still_open);
                    }
                    branch_points.push(prefix);
                }
            })?;
            if !has_game {
                set.is_truncated = parser.is_truncated;
                return Ok(set);
            }
            set.games += 1;
            set.main_lines.insert(main_line.unwrap_or(prefix).hash);
        }
    }

    pub fn overlap_with(&self, game: &SgfGame) -> Overlap {
        let contains =
            |hash: Option<&u64>| hash.is_some_and(|hash| self.passes_after.contains_key(hash));
        let identifies_game = |hashes: Vec<u64>| {
            contains(hashes.get(MIN_IDENTIFYING_STONES))
                || hashes.iter().any(|hash| self.main_lines.contains(hash))
        };
        if variant_hashes(game).any(|hashes| contains(hashes.last())) {
            Overlap::Complete
        } else if variant_hashes(game).any(identifies_game) {
            Overlap::Partial
        } else {
            Overlap::Insignificant
        }
    }

    /// Counts the game's moves up to the last shared stone, plus the passes that follow it in both.
    pub fn count_shared_moves(&self, game: &SgfGame) -> usize {
        let longest_match = |hashes: Vec<u64>| {
            hashes.iter().map_while(|hash| self.passes_after.get(hash).copied()).enumerate().last()
        };
        let (stones, passes) =
            variant_hashes(game).filter_map(longest_match).max().unwrap_or_default();
        let stone_numbers = (1..).zip(&game.moves).filter(|(_, played)| played.point.is_some());
        let last_stone = stone_numbers.take(stones).last().map_or(0, |(number, _)| number);
        let next_moves = game.moves[last_stone..].iter().take(passes);
        last_stone + next_moves.take_while(|played| played.point.is_none()).count()
    }
}

#[derive(Clone, Copy, Default)]
struct Prefix {
    hash: u64,
    has_white_stone: bool,
    trailing_passes: usize,
}

impl Prefix {
    fn with_stone(self, is_black: bool, point: [u8; 2]) -> Self {
        /// The multiplier of Fibonacci hashing, which spreads each bit over the higher ones.
        const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
        let stone = u64::from(u32::from_le_bytes([point[0], point[1], is_black.into(), 0]));
        let hash = if is_black && !self.has_white_stone {
            // Some programs play the handicap stones as moves, in any order. Addition ignores order.
            self.hash.wrapping_add(super::hash(stone))
        } else {
            (self.hash.rotate_left(26) ^ stone).wrapping_mul(MULTIPLIER)
        };
        Self { hash, has_white_stone: self.has_white_stone || !is_black, trailing_passes: 0 }
    }
}

/// Returns a vector for each variant of a game, in which element `n` is the hash of the prefix with
/// `n` stones. Handicap stones do not count towards `n`, even in a variant that plays them.
fn variant_hashes(game: &SgfGame) -> impl Iterator<Item = Vec<u64>> {
    let size = BoardSize::new(game.size).unwrap_or_default();
    let to_point =
        |[column, row]: [u8; 2]| size.point(column.wrapping_sub(b'a'), row.wrapping_sub(b'a'));
    let handicap: Vec<Point> = game.handicap.iter().copied().filter_map(to_point).collect();
    let stones: Vec<(bool, Point)> = game
        .moves
        .iter()
        .filter_map(|played| Some((played.is_black, to_point(played.point?)?)))
        .collect();

    let handicap_styles: &[bool] = if handicap.is_empty() { &[false] } else { &[false, true] };
    let variants = handicap_styles.iter().flat_map(|&plays_handicap| {
        Symmetry::all().map(move |symmetry| (plays_handicap, symmetry))
    });
    variants.map(move |(plays_handicap, symmetry)| {
        let extend = |prefix: Prefix, is_black, point| {
            let image = symmetry.apply(point, size);
            prefix.with_stone(is_black, [b'a' + image.column(), b'a' + image.row()])
        };
        let mut prefix = Prefix::default();
        if plays_handicap {
            for &point in &handicap {
                prefix = extend(prefix, true, point);
            }
        }
        let mut hashes = vec![prefix.hash];
        hashes.extend(stones.iter().map(|&(is_black, point)| {
            prefix = extend(prefix, is_black, point);
            prefix.hash
        }));
        hashes
    })
}
