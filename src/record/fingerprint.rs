//! A hash of a game's moves, for finding duplicates.

use std::fmt;

use super::board::{BoardSize, Move, Point, len_without_final_passes};
use super::symmetry::Symmetry;

/// A hash that is equal for all records with the same moves, regardless of their format, header and
/// board orientation. A truncated record has a different fingerprint.
///
/// It is the 64-bit FNV-1a hash of these bytes, and will not change between releases:
///
/// 1. the size of the board, and the number of handicap stones;
/// 2. the column and row of each handicap stone, from 0 at the top left, in ascending order;
/// 3. for each move but the final passes, `B` or `W`, then the column and row, or 255 twice.
///
/// Of the eight rotations and reflections of the board, the one whose bytes sort first is hashed. A
/// fingerprint displays as 16 hexadecimal digits. It is meant for finding duplicates, and is not
/// cryptographically secure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint(u64);

const FNV_OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x100_0000_01b3;

impl Fingerprint {
    pub(super) fn new(size: BoardSize, handicap_stones: &[Point], moves: &[Move]) -> Self {
        let moves = &moves[..len_without_final_passes(moves)];
        let coordinates = move |point, symmetry: Symmetry| {
            let image = symmetry.apply(point, size);
            [image.column(), image.row()]
        };
        let stones_in = |symmetry: Symmetry| {
            let mut stones: Vec<_> =
                handicap_stones.iter().map(|&point| coordinates(point, symmetry)).collect();
            stones.sort_unstable();
            stones
        };
        let moves_in = |symmetry: Symmetry| {
            moves.iter().map(move |played| {
                let [column, row] =
                    played.point.map_or([u8::MAX; 2], |point| coordinates(point, symmetry));
                [played.color.letter(), column, row]
            })
        };
        let order = |&a: &Symmetry, &b: &Symmetry| {
            stones_in(a).cmp(&stones_in(b)).then_with(|| moves_in(a).cmp(moves_in(b)))
        };
        let symmetry = Symmetry::all().min_by(order).unwrap_or_default();

        let head = [size.lines(), handicap_stones.len() as u8];
        let bytes = head
            .into_iter()
            .chain(stones_in(symmetry).into_iter().flatten())
            .chain(moves_in(symmetry).flatten());
        Self(
            bytes.fold(FNV_OFFSET_BASIS, |hash, byte| {
                (hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME)
            }),
        )
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}
