//! Outputs that are edited at random, as Go programs and their users do.

use std::fmt::Write;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, subsequence};
use proptest::test_runner::{Config, RngSeed};

use crate::support::*;
use crate::*;

type Point = (u8, u8);
/// The colour, and the point or a pass.
type Move = (char, Option<Point>);

#[derive(Clone, Debug)]
struct Review {
    has_handicap: bool,
    /// All on different points. Every seventh move is a pass.
    moves: Vec<Move>,
    symmetry: u8,
    /// How a pass is written, if at all.
    pass: Option<&'static str>,
    plays_the_handicap: bool,
    /// Where each variation starts, and whether it has been made the main line.
    variations: Vec<(Index, bool)>,
}

fn review() -> impl Strategy<Value = Review> {
    // Exclude the top row, the handicap points and the board's axes of symmetry.
    let points = (0..19_u8).flat_map(|x| (1..19_u8).map(move |y| (x, y)));
    let points: Vec<_> =
        points.filter(|&(x, y)| x != y && x + y != 18 && x != 9 && y != 9).collect();
    let passes = proptest::sample::select(&[None, Some(""), Some("tt")][..]);
    let stones = subsequence(points, 30..70).prop_shuffle();
    (stones, any::<[bool; 2]>(), 0..8_u8, passes, vec(any::<(Index, bool)>(), 0..6)).prop_map(
        |(points, [has_handicap, plays_the_handicap], symmetry, pass, variations)| {
            let colors = ['B', 'W'].into_iter().cycle().skip(has_handicap.into());
            let points = (1..).zip(points).map(|(number, point)| (number % 7 > 0).then_some(point));
            let moves = colors.zip(points).collect();
            Review { has_handicap, moves, symmetry, pass, plays_the_handicap, variations }
        },
    )
}

fn coordinates((x, y): Point) -> String {
    [x, y].map(|line| char::from(b'a' + line)).into_iter().collect()
}

impl Review {
    fn input(&self) -> String {
        let written = |&(color, point): &Move| {
            format!("{color}{} ", point.map(coordinates).unwrap_or_default())
        };
        let record = ngf_of(&self.moves.iter().map(written).collect::<String>());
        record.with(HANDICAP, if self.has_handicap { 3 } else { 0 }).text()
    }

    /// Returns the SGF coordinates of `point` under `symmetry`: quarter turns, then an optional
    /// reflection.
    fn transformed(&self, point: Point) -> String {
        let (x, y) = (0..self.symmetry % 4).fold(point, |(x, y), _| (18 - y, x));
        coordinates(if self.symmetry < 4 { (x, y) } else { (18 - x, y) })
    }

    /// Returns the review as SGF. The stone with the 0-based index `changed` is played elsewhere.
    fn to_sgf(&self, changed: Option<usize>) -> String {
        let mut sgf = String::new();
        if self.has_handicap {
            let setup = if self.plays_the_handicap { ";B" } else { "AB" };
            for point in [(3, 3), (15, 3), (3, 15)] {
                write!(sgf, "{setup}[{}]", self.transformed(point)).unwrap();
            }
        }
        let mut closing = String::new();
        let mut stones = 0..;
        for (at, &(color, point)) in self.moves.iter().enumerate() {
            let here =
                self.variations.iter().filter(|(start, _)| start.index(self.moves.len()) == at);
            for (_, is_main) in here {
                let variation = format!("(;{color}[{}]C[Better :)])", self.transformed((1, 0)));
                write!(sgf, "{}(;", if *is_main { &*variation } else { "" }).unwrap();
                closing.insert_str(0, &format!("){}", if *is_main { "" } else { &*variation }));
            }
            let point = point.map(|point| if stones.next() == changed { (2, 0) } else { point });
            let written =
                point.map(|point| self.transformed(point)).or(self.pass.map(String::from));
            if let Some(value) = written {
                write!(sgf, ";{color}[{value}]").unwrap();
            }
        }
        format!("(;GM[1]SZ[19]{sgf}{closing})")
    }
}

proptest! {
    #![proptest_config(Config { cases: 4, max_shrink_iters: 0, rng_seed: RngSeed::Fixed(361), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_review_of_the_game_fails_its_input_and_another_opening_always_does(
        reviews in vec((review(), proptest::option::of(0..26_usize)), 100),
    ) {
        let dir = TestDir::new(&[]);
        for (number, (review, changed)) in reviews.iter().enumerate() {
            dir.write(format!("{number:03}.ngf"), review.input());
            dir.write(format!("{number:03}.sgf"), review.to_sgf(*changed));
        }
        let before = dir.snapshot();
        let report = json_lines(&dir.run(". --beside -u --allow illegal-move --report -").stdout);
        prop_assert_eq!((dir.snapshot(), report.len()), (before, reviews.len()));
        for (row, (review, changed)) in report.iter().zip(&reviews) {
            let expected = match changed {
                None => ("skipped", None),
                Some(20..) => ("skipped", Some("output-edited")),
                Some(_) => ("failed", Some("output-exists")),
            };
            let found = (row["status"].as_str().unwrap(), row["diagnostics"][0]["code"].as_str());
            prop_assert_eq!(found, expected, "{}", review.to_sgf(*changed));
        }
    }
}
