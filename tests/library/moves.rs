use ngf2sgf::Options;

use crate::support::*;
use crate::{convert, convert_clean, error_of, warnings_of};

#[test]
fn coordinates_run_from_the_top_left_and_skip_no_letter() {
    let game = convert_clean(&ngf_of("Baa Waa").with(13, "PMABBBTTB").with(14, "PMACWIJJI"));
    assert_eq!(game.moves, "Bas Whi");
    assert_eq!(convert_clean(&ngf_of("Btt Wyy").with(SIZE, 25)).moves, "Btt Wyy");
    assert_eq!(convert_clean(&ngf_of("Baa Wbb").with(SIZE, 2).with(KOMI, 0)).moves, "Baa Wbb");
}

#[test]
fn the_count_may_or_may_not_include_passes() {
    for count in [2, 4] {
        assert_eq!(convert_clean(&ngf_of("Bcc W Bdd W").with(COUNT, count)).moves, "Bcc W Bdd W");
    }
    assert_eq!(warnings_of(&ngf_of("Bcc W Bdd W").with(COUNT, 3)), [("move-count", 12)]);
}

#[test]
fn the_counter_is_not_checked_past_zz() {
    let passes = "B W ".repeat(400);
    let longer = ngf_of(&passes).with(12 + 700, "PMBAYWAAAA");
    assert_eq!(convert_clean(&longer).moves, passes.trim());
}

#[test]
fn small_faults_warn_and_lose_no_move() {
    for (record, warnings) in [
        (ngf().with(COUNT, 90), vec![("move-count", 12)]),
        (ngf().with(COUNT, "five"), vec![("move-count", 12)]),
        (ngf().with(COUNT, ""), vec![("move-count", 12)]),
        (ngf().with(15, "PMAXBHHHH").with(16, "PMAYWDDDD"), vec![("move-counter", 15)]),
        (ngf().with(15, "PMABBHHHH"), vec![("move-counter", 15)]),
        (ngf().with(14, "PMACWHDDD"), vec![("coordinate-mismatch", 14)]),
        (ngf().with(17, "PMAFBFF"), vec![("cut-move", 17)]),
        (ngf().insert(18, "PMAG"), vec![("cut-move", 18)]),
        (ngf().with(17, "PMAFBFFFF the end"), vec![("trailing-text", 17)]),
        (
            ngf().insert(18, "").insert(19, "PM me now").insert(20, "bye"),
            vec![("trailing-text", 19)],
        ),
    ] {
        let (game, found) = convert(&record);
        assert_eq!((&*game.moves, found), (MOVES, warnings), "{record:?}");
    }
}

#[test]
fn text_joined_to_the_last_move_is_quoted_without_that_move() {
    let text = ngf().with(17, "PMAFBFFFFbye").text();
    let warnings = ngf2sgf::convert(text.as_bytes(), &Options::default()).unwrap().warnings;
    assert!(warnings[0].message.starts_with("unexpected text \"bye\" after"), "{warnings:?}");
}

#[test]
fn a_move_that_cannot_be_placed_is_an_error() {
    for (record, line) in [
        (ngf().with(SIZE, 6), 13),
        (ngf().with(15, "PMADBUBBU"), 15),
        (ngf().with(15, "PMADBABBA"), 15),
        (ngf().with(17, "PMAFB1221"), 17),
        (ngf().with(17, "PMAFXFFFF"), 17),
        (ngf().with(15, "PMADBHH"), 15),
        (ngf().with(15, "PMADBHHHH!"), 15),
        (ngf().insert(13, "Moves:"), 13),
        (ngf().insert(16, "lunch"), 16),
        // Move 2 is duplicated, so the five moves above the text are not the complete game.
        (ngf().insert(15, "PMACWHDDH").insert(18, "lunch"), 18),
    ] {
        let error = error_of(record.text());
        assert_eq!((error.kind.code(), error.line), ("bad-move", Some(line)), "{record:?}");
    }
}

#[test]
fn only_the_last_move_may_be_truncated() {
    let truncate = |mut record: Ngf, lines: &[usize], length: usize| {
        for line in lines {
            record.lines[line - 1].truncate(length);
        }
        record
    };
    for length in 4..9 {
        for lines in [&[13, 14, 15, 16, 17][..], &[16, 17], &[14]] {
            let damaged = truncate(ngf(), lines, length);
            let error = crate::error_of(damaged.text());
            assert_eq!((error.kind.code(), error.line), ("bad-move", Some(lines[0] as u64)));
            assert!(error.message.contains("is truncated"), "{error}");
            assert_eq!(
                crate::error_of(damaged.clone().gi(&["GI0"]).text()).kind.code(),
                "bad-move"
            );

            let found = crate::outline(ngf().text() + &damaged.text() + &ngf().text());
            assert_eq!(
                found,
                ["Club night/5", &format!("bad-move@{}", 17 + lines[0]), "Club night/5"]
            );
        }
    }
    let with_a_note = truncate(ngf(), &[17], 7).insert(17, "a note");
    assert_eq!(crate::error_of(with_a_note.text()).kind.code(), "bad-move");
    // Moves without a header do not fail the previous game.
    let headless = truncate(ngf(), &[13, 14, 15, 16, 17], 7).lines[COUNT..].join("\n");
    assert_eq!(crate::outline(ngf().text() + &headless), ["Club night/5", "no-header@18"]);
}

#[test]
fn a_game_that_lacks_moves_says_so_in_its_sgf() {
    let counted =
        |count: &str| gib_of("Bcc W Bdd", &[]).with("TCNT:2", &format!("TCNT:{count}")).text;
    for (record, expected) in [
        (ngf().take_lines(14).text(), Some("2 of 5")),
        (ngf().take_lines(12).gi(&["GI0"]).text(), Some("0 of 5")),
        (ngf().with(17, "PMAF").text(), Some("4 of 5")),
        (ngf().with(17, "PMAFBFF").text(), None),
        (ngf().with(COUNT, 4).text(), None),
        (counted("3"), Some("2 of 3")),
        (counted("256"), Some("2 of 256")),
        (counted("54272"), Some("2 of 212")),
        (counted("9999"), Some("2 of 9999")),
        (counted("1"), None),
        (counted("0"), None),
    ] {
        let (game, _) = crate::convert_bytes(&record);
        let line =
            game.get("GC").unwrap().lines().find_map(|line| line.strip_prefix("Incomplete: "));
        assert_eq!(line.map(|line| line.strip_suffix(" moves").unwrap()), expected, "{record}");
    }
}
