//! Where the server puts handicap stones, which are not in the file.

use crate::record::{BoardSize, Point};

pub(super) const LARGEST_HANDICAP: u8 = 9;

/// The stones of a handicap, or `None` if the board has no star points for them.
pub(super) fn handicap_stones(size: BoardSize, handicap: u8) -> Option<Vec<Point>> {
    let lines = size.lines();
    if handicap < 2 {
        return Some(Vec::new());
    }
    if lines < 7 || lines.is_multiple_of(2) {
        return None;
    }
    let near = if lines < 13 { 2 } else { 3 };
    let (middle, far) = (lines / 2, lines - 1 - near);
    // The third stone is top left, not bottom right as elsewhere: real games replay only so.
    let corners = [(far, near), (near, far), (near, near), (far, far)];
    let sides = [(near, middle), (far, middle), (middle, near), (middle, far)];
    let centre = (handicap >= 5 && handicap % 2 == 1).then_some((middle, middle));
    let outer = usize::from(handicap) - usize::from(centre.is_some());
    let stones = corners.into_iter().chain(sides).take(outer).chain(centre);
    stones.map(|(column, row)| size.point(column, row)).collect()
}
