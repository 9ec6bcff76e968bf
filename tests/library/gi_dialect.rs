use crate::support::*;
use crate::{convert, convert_bytes, convert_clean, outline, warnings_of};

#[test]
fn the_old_header_has_the_same_game() {
    let record = ngf_of("Wee")
        .with(SIZE, 13)
        .with(HANDICAP, 2)
        .with(BYOYOMI, "30 3")
        .with(MAIN_TIME, "")
        .with(PLACE, "")
        .with(RESULT, "");
    assert_eq!(convert_clean(&record.clone().gi(&["GI0"])), convert_clean(&record));
}

#[test]
fn text_on_the_two_unknown_lines_is_kept() {
    let game =
        convert_clean(&ngf().with(DATE, "").gi(&["GI0"]).with(4, "GIHall 2").with(5, "GIBoard 7"));
    assert_eq!(game.get("GC"), Some("Hall 2\nBoard 7"));
}

#[test]
fn comments_go_to_their_moves() {
    let tail = [
        "GI4",
        "IDB[3] solid[EndTxt]",
        "IDB[0] welcome[EndTxt]IDB[3] or",
        "PMABBREER",
        "GI1",
        "19",
        "x [a]\\[EndTxt]",
        "IDB[4][EndTxt]",
    ];
    let game = convert_clean(&ngf().gi(&tail));
    let comments: Vec<_> = game.comments.iter().map(|(&number, text)| (number, &**text)).collect();
    assert_eq!(comments, [(0, "welcome"), (3, "solid\nor\nPMABBREER\nGI1\n19\nx [a]\\")]);
}

#[test]
fn a_comment_may_have_the_shape_of_a_header() {
    for line in ["19", "GI0"] {
        let text = [line; 14].join("\n");
        assert_eq!(
            convert_clean(&ngf().gi(&["GI1", &format!("IDB[1]{text}[EndTxt]")])).comments[&1],
            text
        );
    }
}

#[test]
fn only_a_complete_result_on_the_last_move_is_the_result() {
    for (comment, result) in [
        ("IDB[5] 白胜2目半(快讯)[EndTxt]", Some("W+2.5")),
        ("IDB[4] 白胜2目半[EndTxt]", None),
        ("IDB[5] 这样下白胜2目半[EndTxt]", None),
        ("IDB[5] 白5目[EndTxt]", None),
    ] {
        assert_eq!(convert_clean(&ngf().gi(&["GI1", comment])).get("RE"), result, "{comment}");
    }
    let (game, warnings) =
        convert_bytes(encode(&ngf().gi(&["GI1", "IDB[5] 黑中盘胜[EndTxt]"]).text(), "gbk"));
    assert_eq!((game.get("RE"), warnings), (Some("B+R"), vec![]));
}

#[test]
fn a_damaged_tail_warns() {
    for (tail, expected) in [
        (&[][..], ("comment-count", 16)),
        (&["IDB[1] hm[EndTxt]"], ("comment-count", 17)),
        (&["GI2", "IDB[1] hm[EndTxt]"], ("comment-count", 17)),
        (&["GI1", "IDB[1] hm"], ("cut-comment", 18)),
        (&["GI2", "IDB[1] hm", "IDB[2] ah[EndTxt]"], ("cut-comment", 18)),
        (&["GI1", "IDB[6] hm[EndTxt]"], ("comment-move", 18)),
        (&["GI0", "bye"], ("trailing-text", 18)),
    ] {
        let (game, warnings) = convert(&ngf().gi(tail));
        assert_eq!((&*game.moves, warnings), (MOVES, vec![expected]), "{tail:?}");
        assert_eq!(format!("{game:?}").contains("hm"), tail.concat().contains("hm"), "{tail:?}");
    }
    assert_eq!(warnings_of(&ngf_of("").gi(&[])), [("comment-count", 11)]);
}

#[test]
fn a_move_among_the_comments_is_an_error() {
    let record = ngf().gi(&["GI0", "bye", "PMAGWBBBB"]);
    assert_eq!(outline(record.text()), ["Club night/5", "no-header@18"]);
    assert_eq!(outline(record.with(11, "GI6").text()), ["bad-move@19"]);
}
