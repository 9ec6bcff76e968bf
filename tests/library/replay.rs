use ngf2sgf::Options;

use crate::support::*;
use crate::{convert, convert_clean};

/// ```text
/// . X O .
/// X O . O     Black takes at "cb", and White's stone at "bb" goes.
/// . X O .
/// ```
const KO: &str = "Bba Wca Bab Wdb Bbc Wcc Bss Wbb Bcb";

fn warning_of(record: &Ngf) -> String {
    let warnings =
        ngf2sgf::convert(record.text().as_bytes(), &Options::default()).unwrap().warnings;
    assert_eq!(warnings.len(), 1);
    warnings[0].to_string().split(';').next().unwrap().to_owned()
}

#[test]
fn the_warning_names_the_line_the_move_and_the_point() {
    for (moves, expected) in [
        ("Bpd Wpd", "line 14: move 2 (White Q16) is on an occupied point"),
        ("Bbs W Bar Was", "line 16: move 4 (White A1) is a suicide"),
        ("Bca Waa Bab Wss Bbb Wba", "line 18: move 6 (White B19) is a suicide"),
        (&format!("{KO} Wbb"), "line 22: move 10 (White B18) retakes a ko immediately"),
        ("Bhj Bij", "line 14: move 2 (Black J10) is by the same colour as the previous move"),
        ("Bhj W W", "line 15: move 3 (White pass) is by the same colour as the previous move"),
    ] {
        assert_eq!(warning_of(&ngf_of(moves)), expected);
    }
    let on_handicap_stone = ngf_of("Wcc").with(SIZE, 9).with(HANDICAP, 3).insert(13, "");
    assert_eq!(
        warning_of(&on_handicap_stone),
        "line 14: move 1 (White C7) is on an occupied point"
    );
}

#[test]
fn only_the_first_illegal_move_is_reported_and_all_are_kept() {
    let (game, warnings) = convert(&ngf_of("Bcc Wcc Wcc Bdd"));
    assert_eq!((&*game.moves, warnings), ("Bcc Wcc Wcc Bdd", vec![("illegal-move", 14)]));
}

#[test]
fn legal_captures_do_not_warn() {
    for moves in [
        &format!("{KO} Wjj Bjk Wbb"),
        &format!("{KO} W B Wbb"),
        // A snapback: Black takes one stone, and White plays there again to take five.
        "Bca Wda Bcb Wdb Bab Wcc Bss Wac Bsr Wbc Bbb Waa Bba Waa",
    ] {
        assert_eq!(convert_clean(&ngf_of(moves)).moves, moves);
    }
}
