use crate::support::*;
use crate::{convert, convert_clean, error_of, warnings_of};

#[test]
fn every_line_has_its_property() {
    let game = convert_clean(&ngf().with(BYOYOMI, "40 5"));
    let root: Vec<_> =
        game.root.iter().skip(1).map(|(id, value)| format!("{id}={value}")).collect();
    let expected = "BR=3d|CA=UTF-8|DT=2019-04-12|EV=Club night|FF=4|\
        GC=Time: 20:15\nResult: Black wins by resign!|GM=1|KM=6.5|OT=5x40 byo-yomi|PB=marten|\
        PC=www.example.org|PW=kestrel|RE=B+R|RU=Korean|SZ=19|TM=600|WR=4d*";
    assert_eq!(root.join("|"), expected);
    assert_eq!(game.moves, MOVES);
}

#[test]
fn any_set_of_descriptive_lines_may_be_empty() {
    let lines = [
        (EVENT, "EV"),
        (WHITE, "PW"),
        (BLACK, "PB"),
        (PLACE, "PC"),
        (BYOYOMI, "OT"),
        (KOMI, "KM"),
        (DATE, "DT"),
        (MAIN_TIME, "TM"),
        (RESULT, "RE"),
    ];
    for emptied in 0..1 << lines.len() {
        let is_empty = |index: usize| emptied >> index & 1 == 1;
        let mut record = ngf().with(BYOYOMI, "30 3");
        for (index, &(line, _)) in lines.iter().enumerate() {
            if is_empty(index) {
                record = record.with(line, "");
            }
        }
        let (game, warnings) = convert(&record);
        let expected = if game.get("KM").is_none() { vec![("bad-komi", 8)] } else { vec![] };
        assert_eq!(warnings, expected);
        for (index, (_, id)) in lines.iter().enumerate() {
            assert_eq!(game.get(id).is_none(), is_empty(index), "{id} of {emptied:b}");
        }
    }
}

#[test]
fn the_last_word_is_a_rank_only_if_it_reads_as_one() {
    for (line, name, rank) in [
        ("wren 21K*", "wren", Some("21k*")),
        ("wren\t2d?", "wren", Some("2d?")),
        ("Cho H.Y.  8DP", "Cho H.Y.", Some("8p")),
        ("wren 1P", "wren", Some("1p")),
        ("wren 5kyu", "wren", Some("5k")),
        ("굴뚝새 초단", "굴뚝새", Some("1d")),
        ("굴뚝새 6단P*", "굴뚝새", Some("6p*")),
        ("굴뚝새 프로3단", "굴뚝새", Some("3p")),
        ("굴뚝새 25급", "굴뚝새", Some("25k")),
        ("鷦鷯　４段＊", "鷦鷯", Some("4d*")),
        ("鷦鷯 十級", "鷦鷯", Some("10k")),
        ("鹪鹩 二十五级", "鹪鹩", Some("25k")),
        ("鹪鹩 九段P", "鹪鹩", Some("9p")),
        ("นกกระจิบ ๓ดั้ง", "นกกระจิบ", Some("3d")),
        ("7d 2K", "7d", Some("2k")),
        ("Jenny Wren", "Jenny Wren", None),
        ("wren3d", "wren3d", None),
        ("wren 7", "wren 7", None),
        ("wren 0K", "wren 0K", None),
        ("wren 64D", "wren 64D", None),
        ("wren 3KP", "wren 3KP", None),
        ("wren 2.5D", "wren 2.5D", None),
        ("wren 3days", "wren 3days", None),
        ("PMABBREER", "PMABBREER", None),
        ("12345", "12345", None),
    ] {
        for (number, name_id, rank_id) in [(WHITE, "PW", "WR"), (BLACK, "PB", "BR")] {
            let game = convert_clean(&ngf().with(number, line));
            assert_eq!((game.get(name_id), game.get(rank_id)), (Some(name), rank), "{line}");
        }
    }
}

#[test]
fn dates_are_read_year_first() {
    for line in [
        "20080209",
        "20080209 [ 9: 5]",
        "2008-2-9",
        "202008-02-9",
        "2008/02/09 09:05:00",
        "2008. 2. 9.",
        "２００８年２月９日",
        "2008년 2월 9일",
        "2008-02-09T09:05",
    ] {
        let game = convert_clean(&ngf().with(DATE, line));
        assert_eq!(game.get("DT"), Some("2008-02-09"), "{line}");
        assert_eq!(game.get("GC").unwrap().contains("Time: 09:05\n"), line.contains(':'), "{line}");
    }
}

#[test]
fn an_unreadable_descriptive_line_warns_and_is_kept() {
    for (line, id, code, texts) in [
        (
            DATE,
            "DT",
            "bad-date",
            &["20190229", "04/12/2019", "12042019", "19-4-12", "25620412", "2019-04", "spring"][..],
        ),
        (
            KOMI,
            "KM",
            "bad-komi",
            &["six", "6.5.5", "6 points", "1/2", "650", "3.75", "99999999999"],
        ),
        (MAIN_TIME, "TM", "bad-main-time", &["1h", "-5", "1.5", "99999999999"]),
        (BYOYOMI, "OT", "bad-byoyomi", &["2", "30 0", "30 3 1", "30s"]),
    ] {
        for text in texts {
            let (game, warnings) = convert(&ngf().with(line, text));
            assert_eq!((game.get(id), warnings), (None, vec![(code, line as u64)]), "{text}");
            assert!(game.get("GC").unwrap().contains(text), "{text}");
        }
    }
}

#[test]
fn an_invalid_time_keeps_the_date() {
    let (game, warnings) = convert(&ngf().with(DATE, "20190412 [25:61]"));
    assert_eq!((game.get("DT"), warnings), (Some("2019-04-12"), vec![("bad-date", 9)]));
    assert!(game.get("GC").unwrap().contains("[25:61]"));
}

#[test]
fn main_times_0_and_599_are_no_time_limit() {
    assert_eq!(convert_clean(&ngf().with(MAIN_TIME, 0)).get("TM"), None);
    let game = convert_clean(&ngf().with(MAIN_TIME, 599));
    assert_eq!(game.get("TM"), None);
    assert!(game.get("GC").unwrap().contains("Main time: 599"));
}

#[test]
fn komi_gets_its_half_point_from_the_game_and_the_result() {
    for (handicap, line, result, komi) in [
        (0, "5", "", "5.5"),
        (0, "0", "", "0.5"),
        (0, "-4", "", "-4.5"),
        (0, "7.0", "", "7"),
        (0, "3,5", "", "3.5"),
        (0, "5", "White wins by 2 points", "5.5"),
        (1, "0", "White wins by 2.5 points", "0"),
        (2, "3", "", "3"),
        (0, "0", "White wins by 2 points", "0"),
        (0, "0", "White wins by 2.5 points", "0.5"),
        (0, "0", "Jigo", "0"),
        (2, "3", "White wins by 2.5 points", "3.5"),
        (2, "-3", "White wins by 2.5 points", "-3.5"),
        (2, "3", "White wins by 2 points", "3"),
        (0, "7", "White wins by 9 >> White(42):Black(40)", "7"),
        (2, "0", "White wins by 2.5 >> White(42):Black(40)", "0.5"),
        (0, "6", "Black wins by 1.5 >> White(-3):Black(5)", "6.5"),
    ] {
        let game = convert_clean(
            &ngf_of("").with(HANDICAP, handicap).with(KOMI, line).with(RESULT, result),
        );
        assert_eq!(game.get("KM"), Some(komi), "{handicap} {line} {result}");
    }
}

#[test]
fn totals_that_imply_another_komi_only_warn() {
    // The totals imply 0.5, 5.5, 7.5 and 6.25.
    for black in ["40", "45", "47", "45.75"] {
        let result = format!("White wins by 2.5 >> White(42):Black({black})");
        let (game, warnings) = convert(&ngf().with(RESULT, &result));
        assert_eq!((game.get("KM"), game.get("RE")), (Some("6.5"), Some("W+2.5")));
        assert_eq!(warnings, [("komi-mismatch", 11)], "{result}");
    }
}

#[test]
fn handicap_stones_go_where_the_server_puts_them() {
    for (size, stones) in [
        (19, "dp pd"),
        (19, "dp pd dd"),
        (19, "dp pd dd pp"),
        (19, "dp pd dd pp jj"),
        (19, "dp pd dd pp dj pj"),
        (19, "dp pd dd pp dj pj jj"),
        (19, "dp pd dd pp dj pj jd jp"),
        (13, "dj jd dd jj dg jg gd gj gg"),
        (11, "ci ic cc"),
        (9, "cg gc cc gg ce ge ee"),
        (7, "ce ec"),
        (25, "dv vd dd vv mm"),
    ] {
        let count = stones.split(' ').count().to_string();
        let game = convert_clean(&ngf_of("Waa").with(SIZE, size).with(HANDICAP, &count));
        assert_eq!(game.get("AB"), Some(&*sorted(stones)));
        assert_eq!((game.get("HA"), game.get("PL")), (Some(&*count), Some("W")));
    }
    let game = convert_clean(&ngf().with(SIZE, 8).with(HANDICAP, 1));
    assert_eq!([game.get("HA"), game.get("AB"), game.get("PL")], [None; 3]);
}

#[test]
fn the_side_to_play_after_a_handicap_is_the_one_that_moves_first() {
    for (moves, side, warns) in [("Wcc", "W", 0), ("", "W", 0), ("Bcc Wee", "B", 1), ("B", "B", 1)]
    {
        let (game, warnings) = convert(&ngf_of(moves).with(HANDICAP, 2));
        assert_eq!((game.get("PL"), warnings), (Some(side), vec![("black-first", 13); warns]));
    }
    let gib = gib().with("GCDT:0", "GCDT:3").with("INI 0 1 0", "INI 0 1 3");
    let (game, warnings) = crate::convert_bytes(gib.text);
    assert_eq!((game.get("PL"), warnings), (Some("B"), vec![("black-first", 14)]));
}

#[test]
fn white_first_on_an_empty_board_is_written_with_a_warning() {
    for (moves, handicap) in [("Wcc Bee", 0), ("W", 0), ("Wcc", 1)] {
        let (game, warnings) = convert(&ngf_of(moves).with(HANDICAP, handicap));
        assert_eq!((game.get("PL"), game.get("AB")), (Some("W"), None));
        assert_eq!(warnings, [("white-first", 13)]);
    }
    for moves in ["", "Bcc"] {
        let (game, warnings) = convert(&ngf_of(moves));
        assert_eq!((game.get("PL"), warnings), (None, vec![]));
    }
    let (game, warnings) = crate::convert_bytes(gib_of("Wcc Bee", &[]).text);
    assert_eq!((game.get("PL"), warnings), (Some("W"), vec![("white-first", 14)]));
}

#[test]
fn a_bad_size_or_handicap_is_an_error() {
    for (size, handicap, code, line) in [
        ("1", "0", "bad-size", 2),
        ("26", "0", "bad-size", 2),
        ("-19", "0", "bad-size", 2),
        ("99999999999999999999999", "0", "bad-size", 2),
        ("19x19", "0", "bad-size", 2),
        ("19", "10", "bad-handicap", 6),
        ("19", "two", "bad-handicap", 6),
        ("19", "", "bad-handicap", 6),
        ("10", "2", "bad-handicap", 6),
        ("5", "2", "bad-handicap", 6),
    ] {
        let error = error_of(ngf().with(SIZE, size).with(HANDICAP, handicap).text());
        assert_eq!((error.kind.code(), error.line), (code, Some(line)), "{size} {handicap}");
    }
    let message = error_of(ngf().with(SIZE, "4\x1b[2J0").text()).to_string();
    assert_eq!(
        message,
        r#"line 2: the board size is "4\u{1b}[2J0"; expected a number from 2 to 25"#
    );
}

#[test]
fn reverse_komi_is_read_from_line_7_and_from_the_totals() {
    let reverse = "Black wins by 3.5 >> White(50):Black(48)";
    let usual = "Black wins by 3.5 >> White(50):Black(59)";
    for (flag, result, expected) in [
        (1, reverse, &[][..]),
        (1, "Black wins", &[("reverse-komi", 7)]),
        (0, reverse, &[("reverse-komi", 11)]),
        (1, usual, &[("reverse-komi", 7), ("komi-mismatch", 11)]),
    ] {
        let (game, warnings) =
            convert(&ngf().with(BYOYOMI, flag).with(KOMI, 5).with(RESULT, result));
        assert_eq!((game.get("KM"), game.get("OT"), &warnings[..]), (Some("-5.5"), None, expected));
    }
    assert_eq!(
        warnings_of(&ngf().with(BYOYOMI, 1).with(KOMI, "")),
        [("bad-byoyomi", 7), ("bad-komi", 8)]
    );
}

#[test]
fn a_missing_komi_warns_in_both_dialects() {
    let record = ngf().with(KOMI, "");
    assert_eq!(warnings_of(&record), [("bad-komi", 8)]);
    assert_eq!(warnings_of(&record.gi(&["GI0"])), [("bad-komi", 10)]);
}

#[test]
fn the_rules_follow_from_the_counting_and_the_komi() {
    for (komi, result, rules) in [
        ("6", "Black wins", Some("Korean")),
        ("6", "白棋12.5子 >> 白方(94):黑方(88)", Some("Korean")),
        ("7", "白胜2又1/4子", Some("Chinese")),
        ("6", "黑胜2子半", Some("Chinese")),
        ("7", "Black wins", None),
        ("7.0", "Black wins", None),
    ] {
        assert_eq!(
            convert_clean(&ngf().with(KOMI, komi).with(RESULT, result)).get("RU"),
            rules,
            "{komi} {result}"
        );
    }
    let (game, _) = convert(&ngf().with(KOMI, ""));
    assert_eq!(game.get("RU"), Some("Korean"));
}
