//! Outputs as Go programs save them, and what a run says of each.

use crate::rerun::{keeps, sgf_of};
use crate::support::*;
use crate::*;

const PLAY: &str = ";B[cg];W[gc];B[gg];W[cc];B[ee]";

fn handicap_game() -> String {
    ngf_of("Wcc B Wee").with(HANDICAP, 3).text()
}

#[test]
fn an_edited_output_with_all_the_moves_is_no_news() {
    let deep = format!("(;{PLAY}{}{})", "(;C[x]".repeat(200_000), ")".repeat(200_000));
    let long = format!("(;C[{}]{PLAY})", "slow \\] ".repeat(1_200_000));
    let endless = format!("(;{PLAY}{})", ";W[];B[]".repeat(6000));
    for stored in [
        &sgf_of(&doubtful_game()).replace(";W[gc]", ";W[gc]C[mine]"),
        &format!("(;AP[Other:2]SZ[19:19]PB[Mended]\r\n{}\r\n)", PLAY.replace(';', "\r\n; ")),
        &format!("From: a friend (me)\n\n( ;GM[1]{PLAY};W[aa])\nbye"),
        &format!("(;{PLAY})(;SZ[9];B[aa])"),
        "(;C[see [a\\] :) (;B[aa\\]) \\\\];B[cg](;W[gc]TR[aa][bb]KGSW[x];B[gg](;W[cc]AB[aa]AW[bb];B[ee])(;W[aa]))(;W[bb]))",
        "(;SiZe[19];Black[cg]note[x];White [ gc ];B[gg];W[cc];B[ee])",
        &format!("(;EV[[Cup] round 1 (B)]PB[[KR]ace]GN[[a] b) [c] (d]{PLAY})"),
        "(;EV[[Cup] (1; A)];B[cg](;W[gc];B[gg];W[cc];B[ee])(;W[aa]))",
        &format!("(;SZ[13]AB[aa:bb]AW[cc]HA[0];W[]{PLAY})"),
        &deep,
        &long,
        &endless,
    ] {
        keeps(doubtful_game(), stored, "").has_no_news().says("1 skipped").says("0 warnings");
    }
    for stored in [
        "(;AB[dd][pd][dp];W[cc];B[tt];W[ee])",
        "(;HA[3];AB[dp:dp]AB[pd][dd];W[cc];B[];W[ee])",
        "(;HA[3];W[cc];B[];W[ee])",
        "(;B[dd];B[pd];B[dp];W[cc];B[];W[ee])",
        "(;B[dd];W[];B[pd];W[tt];B[dp];W[cc];B[];W[ee])",
    ] {
        keeps(handicap_game(), stored, "").has_no_news();
    }
    keeps(ngf_of("B Wii B").with(SIZE, 9).text(), "(;SZ[9];B[jj];W[ii];B[jj])", "").has_no_news();
    let lizzie = format!("(;EV[[Cup] (A)]{PLAY})\n").repeat(2);
    keeps(many_games(2), lizzie, "").has_no_news();
    keeps(ngf_of("Btt").with(SIZE, 21).text(), "(;SZ[21];B[tt])", "").has_no_news();
}

#[test]
fn an_edited_output_may_be_in_another_encoding() {
    // Each of these characters ends in the byte of `\` or of `]`.
    for (label, text) in [("shift_jis", "ゾ(表"), ("big5", "也;B[功"), ("gbk", "慮)淺")] {
        let sgf =
            format!("(;PB[{text}]CA[{label}]{})", PLAY.replace(";W", &format!("C[{text}];W")));
        keeps(game("a"), encode(&sgf, label), "").has_no_news();
        keeps(ngf_of(&format!("{MOVES} W")).text(), encode(&sgf, label), "").says("has 5 moves");
    }
    let escaped_as_bytes = [b"(;CA[Shift_JIS]C[\x95\\\\]", PLAY.as_bytes(), b")"].concat();
    keeps(game("a"), &escaped_as_bytes, "").has_no_news();
    keeps(ngf_of(&format!("{MOVES} W")).text(), &escaped_as_bytes, "").says("has 5 moves");
    for label in ["utf-16le", "utf-16be", "utf-8"] {
        keeps(game("a"), encode(&format!("\u{feff}(;C[崀]{PLAY})"), label), "").has_no_news();
    }
}

#[test]
fn an_edited_output_whose_game_has_gone_on_is_named_with_both_numbers() {
    for (input, stored, numbers) in [
        (doubtful_game(), "(;B[cg];W[gc]C[mine])", "2 moves, and the input has gone on to 5;"),
        (game("a"), "(;(;B[cg](;W[gc])(;W[aa]))(;B[aa])(;B[bb]))", "2 moves"),
        (many_games(2), &format!("(;B[cg](;W[gc])(;W[aa])(;W[bb]))( ;{PLAY})"), "7 moves"),
        (game("a"), "(;(;B[cg])(;B[cg];W[gc]))", "1 move, and the input has gone on to 5;"),
        (
            many_games(3),
            &format!("(;{PLAY};W[aa])(;B[cg])"),
            "6 moves, and the input has gone on to 15;",
        ),
        (many_games(5000), &format!("(;{PLAY})"), "5 moves, and the input has gone on to 25000;"),
        (game("a") + &ngf_of("").text(), &format!("(;{PLAY})"), "5 moves"),
    ] {
        let ran = keeps(input, stored, "").exits(0).says("warning: a.sgf is kept").says(numbers);
        ran.says("to get the whole game, rename").says("[output-edited]").never_says("[bad-komi]");
    }
}

#[test]
fn another_game_or_no_sgf_fails_its_input() {
    let [other, no_sgf] =
        ["a.sgf is kept: it holds another game", "a.sgf is kept: it is not readable SGF"];
    for (input, stored, what) in [
        (game("a"), "(;B[cg];W[gd])", other),
        (game("a"), "(;W[cg])", other),
        (game("a"), "(;B[cg];W[G3];B[gg])", other),
        (game("a"), "(;B[cg];W[];B[gg])", other),
        (handicap_game(), "(;B[pp];B[pd];B[dp];W[cc])", other),
        (many_games(2), &format!("(;{PLAY})(;B[aa])"), other),
        (game("a"), "my notes (all of them)", no_sgf),
        (game("a"), "\0\0\0\0", no_sgf),
        (game("a"), &format!("(;{PLAY}"), no_sgf),
        (game("a"), &format!("(;{PLAY}(;W[aa])(;C[cut)"), no_sgf),
    ] {
        let ran = keeps(input, stored, "-u --allow output-edited").exits(1).says(what);
        ran.says("[output-exists]").never_says("-u");
    }
}

#[test]
fn the_report_has_a_warning_only_for_an_edited_output_that_is_behind() {
    for (stored, code) in [(&*format!("(;{PLAY})"), None), ("(;B[cg])", Some("output-edited"))] {
        let ran = keeps(game("a"), stored, "--strict --report -").exits(0);
        let row = json_lines(&ran.stdout).remove(0);
        assert_eq!(
            [row["status"].as_str(), row["diagnostics"][0]["code"].as_str()],
            [Some("skipped"), code]
        );
        for flags in ["--allow output-edited", "--skip-existing"] {
            keeps(game("a"), stored, flags).has_no_news().says("0 warnings");
        }
    }
}
