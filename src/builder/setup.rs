//! The terms of a game: the board, the komi, and what no file lists: handicap stones and rules.

use crate::diagnostic::{Error, ErrorKind, Quoted};
use crate::language::result::parse_result;
use crate::language::text::parse_integer;
use crate::record::{BoardSize, Point, Rules, Score};

/// The size that the text on a line states.
pub fn parse_size(text: &str, line: u64) -> Result<BoardSize, Error> {
    parse_integer(text).and_then(BoardSize::new).ok_or_else(|| {
        let message = format!("the board size is {}; expected a number from 2 to 25", Quoted(text));
        Error::at(line, ErrorKind::Size, message)
    })
}

/// The handicap that the text on a line states, and its stones.
pub fn parse_handicap(text: &str, line: u64, size: BoardSize) -> Result<(u8, Vec<Point>), Error> {
    let error = |expected| {
        let message = format!("the handicap is {}; expected {expected}", Quoted(text));
        Error::at(line, ErrorKind::Handicap, message)
    };
    let handicap = parse_integer(text).filter(|&handicap| handicap <= 9);
    let handicap = handicap.ok_or_else(|| error("a number from 0 to 9"))?;
    let stones = handicap_stones(size, handicap)
        .ok_or_else(|| error("0 or 1, as only odd boards from 7x7 up have handicap points"))?;
    Ok((handicap, stones))
}

/// The stones of a handicap, or `None` if the board has no star points for them.
fn handicap_stones(size: BoardSize, handicap: u8) -> Option<Vec<Point>> {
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

/// Whether a komi or a margin could have so many thousandths of a point: whole or half points, and
/// no more than the board has.
pub fn is_possible_score(thousandths: i64, size: BoardSize) -> bool {
    thousandths % Score::HALF == 0 && thousandths.abs() <= size.point_count() * Score::ONE
}

/// The servers count territory, with a komi below 7. A larger one shows a game relayed from
/// elsewhere, whose rules are not known.
pub fn implied_rules(komi: Option<Score>, is_counted_in_stones: bool) -> Option<Rules> {
    match komi {
        _ if is_counted_in_stones => Some(Rules::Chinese),
        Some(komi) if komi.thousandths() >= 7 * Score::ONE => None,
        _ => Some(Rules::Korean),
    }
}

impl Rules {
    /// The rules that a record gets from its komi and from its result, as the record words that.
    ///
    /// ```
    /// use ngf2sgf::record::{Rules, Score};
    ///
    /// let komi = Some(Score::from_thousandths(7500));
    /// assert_eq!(Rules::implied_by(komi, "White wins by resign!"), None);
    /// assert_eq!(Rules::implied_by(komi, "黑胜2又3/4子"), Some(Rules::Chinese));
    /// ```
    pub fn implied_by(komi: Option<Score>, result: &str) -> Option<Self> {
        implied_rules(komi, parse_result(result).is_some_and(|it| it.is_counted_in_stones))
    }
}
