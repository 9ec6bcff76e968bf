//! Outputs as Go programs save them, and what `--update` says of each.

use crate::support::*;
use crate::update::{keeps, sgf_of};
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
        &deep,
        &long,
        &endless,
    ] {
        keeps(doubtful_game(), stored, "-u").has_no_news().says("1 skipped").says("2 warnings");
    }
    for stored in
        ["(;AB[dd][pd][dp];W[cc];B[tt];W[ee])", "(;HA[3];AB[dp:dp]AB[pd][dd];W[cc];B[];W[ee])"]
    {
        keeps(handicap_game(), stored, "-u").has_no_news();
    }
    keeps(ngf_of("Btt").with(SIZE, 21).text(), "(;SZ[21];B[tt])", "-u").has_no_news();
}

#[test]
fn an_edited_output_may_be_in_another_encoding() {
    // Each of these characters ends in the byte of `\` or of `]`.
    for (label, text) in [("shift_jis", "ゾ(表"), ("big5", "也;B[功"), ("gbk", "慮)淺")] {
        let sgf =
            format!("(;PB[{text}]CA[{label}]{})", PLAY.replace(";W", &format!("C[{text}];W")));
        keeps(game("a"), encode(&sgf, label), "-u").has_no_news();
        keeps(ngf_of(&format!("{MOVES} W")).text(), encode(&sgf, label), "-u").says("has 5 moves");
    }
    let escaped_as_bytes = [b"(;CA[Shift_JIS]C[\x95\\\\]", PLAY.as_bytes(), b")"].concat();
    keeps(game("a"), &escaped_as_bytes, "-u").has_no_news();
    keeps(ngf_of(&format!("{MOVES} W")).text(), &escaped_as_bytes, "-u").says("has 5 moves");
    for label in ["utf-16le", "utf-16be", "utf-8"] {
        keeps(game("a"), encode(&format!("\u{feff}(;C[崀]{PLAY})"), label), "-u").has_no_news();
    }
}

#[test]
fn an_edited_output_whose_game_has_gone_on_is_named_with_both_numbers() {
    for (input, stored, numbers) in [
        (doubtful_game(), "(;B[cg];W[gc]C[mine])", "2 moves, and the input has gone on to 5;"),
        (game("a"), "(;(;B[cg])(;B[cg];W[gc]))", "1 move, and the input has gone on to 5;"),
        (
            many_games(3),
            &format!("(;{PLAY};W[aa])(;B[cg])"),
            "6 moves, and the input has gone on to 15;",
        ),
        (many_games(5000), &format!("(;{PLAY})"), "5 moves, and the input has gone on to 25000;"),
        (game("a") + &ngf_of("").text(), &format!("(;{PLAY})"), "5 moves"),
    ] {
        let ran = keeps(input, stored, "-u").exits(0).says("warning: a.sgf is kept").says(numbers);
        ran.says("to get the whole game, rename").says("[output-edited]").never_says("[bad-komi]");
    }
}

#[test]
fn another_game_or_no_sgf_is_named_as_what_it_is() {
    let [other, no_sgf] =
        ["a.sgf is kept: it holds another game", "a.sgf is kept: it is not readable SGF"];
    for (input, stored, what) in [
        (game("a"), "(;B[cg];W[gd])", other),
        (game("a"), "(;W[cg])", other),
        (game("a"), "(;SZ[13];B[cg])", other),
        (game("a"), "(;SZ[19:13];B[cg])", other),
        (game("a"), "(;SZ[40];B[cg])", other),
        (game("a"), "(;B[cg];W[G3];B[gg])", other),
        (game("a"), "(;AW[aa];B[cg])", other),
        (game("a"), "(;AB[aa:ss];B[cg])", other),
        (game("a"), "(;AB[?];B[cg])", other),
        (handicap_game(), "(;AB[pp][pd][dp];W[cc])", other),
        (handicap_game(), "(;AB[dd:de][pd][dp];W[cc])", other),
        (many_games(2), &format!("(;{PLAY})(;B[aa])"), other),
        (game("a"), "my notes (all of them)", no_sgf),
        (game("a"), "\0\0\0\0", no_sgf),
        (game("a"), &format!("(;{PLAY}"), no_sgf),
        (game("a"), &format!("(;{PLAY}(;W[aa])(;C[cut)"), no_sgf),
    ] {
        keeps(input, stored, "-u --strict").exits(0).says(what).says("[output-edited]");
    }
}

#[test]
fn an_edited_output_is_in_the_report_and_fails_a_plain_run() {
    for stored in [&*format!("(;{PLAY})"), "(;B[cg])", "(;B[aa])", "mine"] {
        let row = json_lines(&keeps(game("a"), stored, "-u --report -").stdout).remove(0);
        assert_eq!([&row["status"], &row["diagnostics"][0]["code"]], ["skipped", "output-edited"]);
        keeps(game("a"), stored, "-u --allow output-edited").has_no_news().says("0 warnings");
        let stderr = keeps(game("a"), stored, "").exits(1).says("[output-exists]").stderr;
        assert!(stderr.find("--update").unwrap() < stderr.find("--force").unwrap());
    }
}
