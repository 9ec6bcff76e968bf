//! Game setup: the board size and komi, and the handicap stones and rules, which both formats leave
//! implicit.

use crate::diagnostic::{Error, ErrorKind, Quoted};
use crate::language::result::parse_result;
use crate::language::text::parse_integer;
use crate::record::{BoardSize, Point, Rules, Score};

/// Parses a board size. `line` is the line number for the error.
pub fn parse_size(text: &str, line: u64) -> Result<BoardSize, Error> {
    parse_integer(text).and_then(BoardSize::new).ok_or_else(|| {
        let message = format!("the board size is {}; expected a number from 2 to 25", Quoted(text));
        Error::at(line, ErrorKind::Size, message)
    })
}

/// Parses a handicap, and returns it with its stones. `line` is the line number for the error.
pub fn parse_handicap(text: &str, line: u64, size: BoardSize) -> Result<(u8, Vec<Point>), Error> {
    let error = |expected| {
        let message = format!("the handicap is {}; expected {expected}", Quoted(text));
        Error::at(line, ErrorKind::Handicap, message)
    };
    let handicap = parse_integer(text).filter(|&handicap| handicap <= 9);
    let handicap = handicap.ok_or_else(|| error("a number from 0 to 9"))?;
    let stones = handicap_stones(size, handicap).ok_or_else(|| {
        error("0 or 1, because only odd-sized boards from 7x7 up have star points")
    })?;
    Ok((handicap, stones))
}

/// Returns the stones of a handicap, or `None` if the board has no star points for them.
fn handicap_stones(size: BoardSize, handicap: u8) -> Option<Vec<Point>> {
    let lines = size.lines();
    if handicap < 2 {
        return Some(Vec::new());
    }
    if lines < 7 || lines.is_multiple_of(2) {
        return None;
    }
    let near = if lines < 13 { 2 } else { 3 };
    let middle = lines / 2;
    let far = lines - 1 - near;
    // The third stone is top left, not the usual bottom right: real games replay legally only that
    // way.
    let corners = [(far, near), (near, far), (near, near), (far, far)];
    let sides = [(near, middle), (far, middle), (middle, near), (middle, far)];
    let centre = (handicap >= 5 && handicap % 2 == 1).then_some((middle, middle));
    let outer = usize::from(handicap) - usize::from(centre.is_some());
    let stones = corners.into_iter().chain(sides).take(outer).chain(centre);
    stones.map(|(column, row)| size.point(column, row)).collect()
}

/// Returns `true` if a komi or margin is a multiple of half a point, and does not exceed the number
/// of points on the board.
pub fn is_possible_score(thousandths: i64, size: BoardSize) -> bool {
    thousandths % Score::HALF == 0 && thousandths.abs() <= Score::max_for(size).thousandths()
}

/// Infers the rules, which neither format states.
///
/// The servers use territory scoring with a komi below 7. A larger komi indicates a game relayed
/// from elsewhere, whose rules are unknown.
pub fn implied_rules(komi: Option<Score>, is_counted_in_stones: bool) -> Option<Rules> {
    if is_counted_in_stones {
        Some(Rules::Chinese)
    } else if komi.is_some_and(|komi| komi.thousandths() >= 7 * Score::ONE) {
        None
    } else {
        Some(Rules::Korean)
    }
}

impl Rules {
    /// Returns the rules implied by a record's komi and the text of its result, or `None` if they
    /// are unknown.
    ///
    /// ```
    /// use ngf2sgf::record::{Rules, Score};
    ///
    /// let komi = Some(Score::from_thousandths(7500));
    /// assert_eq!(Rules::implied_by(komi, "White wins by resign!"), None);
    /// assert_eq!(Rules::implied_by(komi, "黑胜2又3/4子"), Some(Rules::Chinese));
    /// ```
    pub fn implied_by(komi: Option<Score>, result: &str) -> Option<Self> {
        implied_rules(komi, parse_result(result).is_some_and(|parsed| parsed.is_counted_in_stones))
    }
}
