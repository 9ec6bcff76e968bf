//! Outputs that Go programs have saved, and what the command reports for each.

use crate::rerun::{assert_kept, sgf_of};
use crate::support::*;
use crate::*;

const SGF_MOVES: &str = ";B[cg];W[gc];B[gg];W[cc];B[ee]";

fn handicap_game() -> String {
    ngf_of("Wcc B Wee").with(HANDICAP, 3).text()
}

#[test]
fn an_edited_output_with_all_the_moves_is_skipped_silently() {
    let deep = format!("(;{SGF_MOVES}{}{})", "(;C[x]".repeat(200_000), ")".repeat(200_000));
    let long = format!("(;C[{}]{SGF_MOVES})", "slow \\] ".repeat(1_200_000));
    let endless = format!("(;{SGF_MOVES}{})", ";W[];B[]".repeat(6000));
    for existing in [
        &sgf_of(&game_with_warning()).replace(";W[gc]", ";W[gc]C[mine]"),
        &format!("(;AP[Other:2]SZ[19:19]PB[Mended]\r\n{}\r\n)", SGF_MOVES.replace(';', "\r\n; ")),
        &format!("From: a friend (me)\n\n( ;GM[1]{SGF_MOVES};W[aa])\nbye"),
        &format!("(;{SGF_MOVES})(;SZ[9];B[aa])"),
        // Saving in a legacy code page turns a BOM into `?`.
        &format!("?(;{SGF_MOVES})"),
        "(;C[see [a\\] :) (;B[aa\\]) \\\\];B[cg](;W[gc]TR[aa][bb]KGSW[x];B[gg](;W[cc]AB[aa]AW[bb];B[ee])(;W[aa]))(;W[bb]))",
        "(;SiZe[19];Black[cg]note[x];White [ gc ];B[gg];W[cc];B[ee])",
        &format!("(;EV[[Cup] round 1 (B)]PB[[KR]ace]GN[[a] b) [c] (d]{SGF_MOVES})"),
        "(;EV[[Cup] (1; A)];B[cg](;W[gc];B[gg];W[cc];B[ee])(;W[aa]))",
        &format!("(;SZ[13]AB[aa:bb]AW[cc]HA[0];W[]{SGF_MOVES})"),
        &format!("(;B[aa])(;{SGF_MOVES})"),
        "(;B[cg](;W[aa];B[bb])(;W[gc](;B[dd])(;B[gg];W[cc];B[ee])))",
        "(;(;B[aa](;W[bb])(;W[cc]))(;B[cg];W[gc];B[gg];W[cc];B[ee]))",
        "(;B[qm];W[mq];B[mm];W[qq];B[oo])",
        "(;B[];W[];B[gq];W[cm];B[gm];W[cq];B[eo])",
        &deep,
        &long,
        &endless,
    ] {
        assert_kept(game_with_warning(), existing, "")
            .reports_no_changes()
            .stderr_contains("1 skipped")
            .stderr_contains("0 warnings");
    }
    for existing in [
        "(;AB[dd][pd][dp];W[cc];B[tt];W[ee])",
        "(;HA[3];AB[dp:dp]AB[pd][dd];W[cc];B[];W[ee])",
        "(;HA[3];W[cc];B[];W[ee])",
        "(;AB[dp][pd][pp];W[cc];W[ee])",
        "(;B[pp];B[pd];B[dp];W[qq];W[oo])",
        "(;B[dd];B[pd];B[dp];W[cc];B[];W[ee])",
        "(;B[dd];W[];B[pd];W[tt];B[dp];W[cc];B[];W[ee])",
    ] {
        assert_kept(handicap_game(), existing, "").reports_no_changes();
    }
    assert_kept(ngf_of("B Wii B").with(SIZE, 9).text(), "(;SZ[9];B[jj];W[ii];B[jj])", "")
        .reports_no_changes();
    let lizzie = format!("(;EV[[Cup] (A)]{SGF_MOVES})\n").repeat(2);
    assert_kept(many_games(2), lizzie, "").reports_no_changes();
    assert_kept(ngf_of("Btt").with(SIZE, 21).text(), "(;SZ[21];B[tt])", "").reports_no_changes();
}

#[test]
fn an_edited_output_may_be_in_another_encoding() {
    // Each of these characters ends in the byte of `\` or of `]`.
    for (label, text) in [("shift_jis", "ゾ(表"), ("big5", "也;B[功"), ("gbk", "慮)淺")] {
        let sgf =
            format!("(;PB[{text}]CA[{label}]{})", SGF_MOVES.replace(";W", &format!("C[{text}];W")));
        assert_kept(game("a"), encode(&sgf, label), "").reports_no_changes();
        assert_kept(ngf_of(&format!("{MOVES} Waa")).text(), encode(&sgf, label), "")
            .stderr_contains("first 5 of the input's 6 moves");
    }
    let escaped_as_bytes = [b"(;CA[Shift_JIS]C[\x95\\\\]", SGF_MOVES.as_bytes(), b")"].concat();
    assert_kept(game("a"), &escaped_as_bytes, "").reports_no_changes();
    assert_kept(ngf_of(&format!("{MOVES} Waa")).text(), &escaped_as_bytes, "")
        .stderr_contains("first 5 of the input's 6 moves");
    for label in ["utf-16le", "utf-16be", "utf-8"] {
        assert_kept(game("a"), encode(&format!("\u{feff}(;C[崀]{SGF_MOVES})"), label), "")
            .reports_no_changes();
    }
}

#[test]
fn a_bom_overrides_the_declared_encoding() {
    // In Shift_JIS, the last byte of さ would consume the backslash, and the comment would end
    // before `W`.
    let existing = "(;CA[Shift_JIS];B[cg]C[さ\\];W[gc];B[gg];W[cc];B[ee])";
    assert_kept(game("a"), existing, "").reports_no_changes();
    assert_kept(game("a"), format!("\u{feff}{existing}"), "")
        .exits(1)
        .stderr_contains("another game");
}

/// Returns a legal game with this many stones, and its moves as SGF nodes.
pub fn long_game(stones: usize) -> (Ngf, Vec<String>) {
    let letter = |line: usize| char::from(b'a' + line as u8);
    let played = |at: usize| (["B", "W"][at % 2], letter(at % 9 * 2), letter(at / 9 * 2));
    let moves = (0..stones).map(played);
    let words: Vec<_> = moves.clone().map(|(color, x, y)| format!("{color}{x}{y}")).collect();
    let record = ngf_of(&words.join(" "));
    (record, moves.map(|(color, x, y)| format!(";{color}[{x}{y}]")).collect())
}

#[test]
fn twenty_stones_show_that_an_edited_output_is_the_same_game() {
    let (record, moves) = long_game(30);
    let corrected = |at: usize| {
        format!("{}{}", moves[..at].concat(), moves[at..].concat().replacen('[', "[bb]C[", 1))
    };
    assert_kept(record.text(), format!("(;{})", corrected(19)), "")
        .exits(1)
        .stderr_contains("holds another game");
    for (existing, at) in [
        (format!("(;{})", corrected(20)), 21),
        (format!("(;{})", corrected(29)), 30),
        (format!("(;(;B[bb])({})({}))", corrected(24), corrected(22)), 25),
    ] {
        let result =
            assert_kept(record.text(), existing, "").exits(0).stderr_contains("[output-edited]");
        result.stderr_contains(&format!("has only the first {} of the input's 30 moves;", at - 1));
    }
}

#[test]
fn an_edited_output_that_lacks_moves_warns_with_both_counts() {
    let other = ngf_of("Baa Wbb").text();
    for (input, existing, numbers) in [
        (game_with_warning(), "(;B[cg];W[gc]C[mine])", "only the first 2 of the input's 5 moves;"),
        (game("a"), "(;C[mine])", "only the first 0 of the input's 5 moves;"),
        (game("a"), "(;(;B[cg](;W[gc])(;W[aa]))(;B[aa])(;B[bb]))", "first 2 of the input's 5"),
        (game("a"), "(;(;B[cg])(;B[cg];W[gc];B[aa]))", "first 2 of the input's 5"),
        (
            ngf_of("Bcg W Bgg Wcc").text(),
            "(;B[cg];B[gg])",
            "only the first 3 of the input's 4 moves;",
        ),
        (ngf_of("Bcg W B Wcc").text(), "(;B[cg])", "only the first 1 of the input's 4 moves;"),
        (ngf_of("Bcg W B Wcc").text(), "(;B[cg];W[])", "first 2 of the input's 4"),
        (ngf_of("Bcg W Bgg W Bee").text(), "(;B[cg];W[];B[gg])", "first 3 of the input's 5"),
        (ngf_of("Bcg W Bcc").text(), "(;B[cg](;W[];B[tt];W[])(;W[]))", "first 2 of the input's 3"),
        // This is the worked example in `compare/prefixes.rs`.
        (
            ngf_of("Bpd Wdp Bqp Wdc").text(),
            "(;B[dd];W[pp](;B[cp])(;B[dp];W[qd]))",
            "first 3 of the input's 4",
        ),
        (handicap_game(), "(;B[dd];B[dp];B[pd])", "first 0 of the input's 3"),
        (
            game("a") + &other,
            &format!("(;B[aa])( ;{SGF_MOVES})"),
            "first 1 of the input's 2 moves (game 2)",
        ),
        (
            other.clone() + &game("a"),
            &format!("(;{SGF_MOVES})"),
            "has only 1 of the input's 2 games",
        ),
        (many_games(5000), &format!("(;{SGF_MOVES})"), "has only 1 of the input's 5000 games"),
    ] {
        let result = assert_kept(input, existing, "")
            .exits(0)
            .stderr_contains("warning: not replacing a.sgf")
            .stderr_contains(numbers);
        result
            .stderr_contains("rename or move it")
            .stderr_contains("[output-edited]")
            .stderr_lacks("[bad-komi]");
    }
    assert_kept(game("a") + &other, format!("(;B[aa];W[bb])(;{SGF_MOVES})"), "")
        .reports_no_changes();
}

#[test]
fn an_output_with_another_game_or_invalid_sgf_fails_its_input() {
    let [other, no_sgf] = [
        "not replacing a.sgf: it holds another game",
        "not replacing a.sgf: it is not complete SGF",
    ];
    for (input, existing, what) in [
        (game("a"), "(;B[cg];W[gd])", other),
        (game("a"), "(;W[cg])", other),
        (ngf_of("Bcg Wgc Bgg W Bee").text(), "(;B[cg];W[gc];B[ee];B[gg])", other),
        (game("a"), "(;B[cg];W[G3];B[gg])", other),
        (game("a"), "(;B[cg];W[];B[gg])", other),
        (handicap_game(), "(;B[pp];B[pd];B[dp];W[cc])", other),
        (game("a") + &ngf_of("Bab").text(), &format!("(;{SGF_MOVES})(;B[aa])"), other),
        (game("a"), "(;(;B[aa])(;B[cg]))", other),
        (game("a"), "(;B[cg];W[mc];B[gg];W[cc];B[ee])", other),
        (game("a"), "(;B[cg];W[cc];B[gg];W[gc];B[ee])", other),
        (game("a"), &format!("(;{SGF_MOVES})(;B[aa]"), no_sgf),
        (game("a"), "my notes (all of them)", no_sgf),
        (game("a"), "\0\0\0\0", no_sgf),
        // An interrupted in-place copy leaves files like these.
        (game("a"), &sgf_of(&game("a")).replacen('(', "?", 1), no_sgf),
        (many_games(3), &sgf_of(&many_games(3)).replacen('(', "?", 1), no_sgf),
        (game("a"), &format!("(;{SGF_MOVES}"), no_sgf),
        (game("a"), &format!("(;{SGF_MOVES}(;W[aa])(;C[cut)"), no_sgf),
    ] {
        let result =
            assert_kept(input, existing, "-u --allow output-edited").exits(1).stderr_contains(what);
        result
            .stderr_contains("rename or move it, and run again [output-exists]")
            .stderr_lacks("-u");
    }
}

#[test]
fn the_report_has_a_warning_only_for_an_edited_output_that_is_behind() {
    for (existing, code) in
        [(&*format!("(;{SGF_MOVES})"), None), ("(;B[cg])", Some("output-edited"))]
    {
        let result = assert_kept(game("a"), existing, "--strict --report -").exits(0);
        let row = json_lines(&result.stdout).remove(0);
        assert_eq!(
            [row["status"].as_str(), row["diagnostics"][0]["code"].as_str()],
            [Some("skipped"), code]
        );
        for flags in ["--allow output-edited", "--skip-existing"] {
            assert_kept(game("a"), existing, flags)
                .reports_no_changes()
                .stderr_contains("0 warnings");
        }
    }
}

#[test]
fn the_summary_explains_skipped() {
    let meaning =
        "1 skipped, 0 failed; 0 games, 0 warnings; skipped means that the SGF file is kept";
    assert_kept(game("a"), format!("(;{SGF_MOVES})"), "")
        .reports_no_changes()
        .stderr_contains(meaning);
    assert_kept(game("a"), sgf_of(&game("a")), "")
        .reports_no_changes()
        .stderr_lacks("skipped means");
}
