//! What a run does with an unedited output that differs from the newly converted SGF.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::edited::long_game;
use crate::per_file::inputs_of_each_size;
use crate::support::*;
use crate::*;

pub fn sgf_of(input: &str) -> String {
    sgf_with(input, "")
}

pub fn sgf_with(input: impl AsRef<[u8]>, flags: &str) -> String {
    TestDir::new(&[]).run_with_stdin(flags, input.as_ref()).exits(0).stdout
}

/// Runs `--beside` with an existing output. Returns the result and the output's contents
/// afterwards.
pub fn rerun_beside(
    input: impl AsRef<[u8]>,
    existing: impl AsRef<[u8]>,
    flags: &str,
) -> (RunResult, Vec<u8>) {
    let dir = TestDir::new(&[]);
    dir.write("a.sgf", existing);
    dir.write("a.ngf", input);
    (dir.run(&format!("a.ngf --beside {flags}")), fs::read(dir.path("a.sgf")).unwrap())
}

/// Asserts that the existing output is left unchanged.
#[track_caller]
pub fn assert_kept(input: impl AsRef<[u8]>, existing: impl AsRef<[u8]>, flags: &str) -> RunResult {
    let (result, output) = rerun_beside(input, &existing, flags);
    assert!(output == existing.as_ref(), "{result:?}");
    result
}

/// Asserts that the output is replaced, and that a note says so.
#[track_caller]
pub fn assert_replaced(input: impl AsRef<[u8]>, existing: &str, flags: &str) -> RunResult {
    let (result, output) = rerun_beside(&input, existing, flags);
    let new_sgf = sgf_with(input, flags.trim_start_matches("-u"));
    assert!(output == new_sgf.as_bytes() && new_sgf != existing, "{result:?}");
    result
        .exits(0)
        .stderr_contains("a.ngf: note: replaced a.sgf")
        .stderr_contains("1 ok")
        .stderr_lacks("[output-")
}

/// Asserts that the output is kept and the input fails even with `-u`, which must not be advised.
#[track_caller]
pub fn assert_kept_as_only_copy(input: impl AsRef<[u8]>, existing: &str, flags: &str) -> RunResult {
    assert_kept(&input, existing, &format!("-u {flags}"))
        .exits(1)
        .stderr_contains("may be the only copy");
    assert_kept(input, existing, flags)
        .exits(1)
        .stderr_contains("[output-exists]")
        .stderr_lacks("-u")
}

/// Asserts that the input fails with the advice to pass `-u`, and that `-u` replaces the output.
#[track_caller]
pub fn assert_needs_update(input: impl AsRef<[u8]>, existing: &str, flags: &str) -> RunResult {
    assert_replaced(&input, existing, &format!("-u {flags}"))
        .stderr_contains("replaced a.sgf: it had ");
    assert_kept(input, existing, flags)
        .exits(1)
        .stderr_contains("use --update")
        .stderr_contains("[output-exists]")
}

/// Returns the default game's first two moves as a record.
pub fn opening() -> Ngf {
    ngf_of("Bcg Wgc")
}

/// Encodes the record in GBK, with a name that does not confirm the encoding and is guessed
/// wrongly.
pub fn ambiguous_gbk(record: Ngf) -> Vec<u8> {
    encode(&record.with(WHITE, "清风 1D").text(), "gbk")
}

fn commented(comment: &str) -> String {
    ngf().gi(&["GI1", &format!("IDB{comment}[EndTxt]")]).text()
}

fn with_result(result: &str) -> String {
    ngf().with(RESULT, result).text()
}

#[test]
fn an_output_that_the_input_extends_is_replaced_whichever_version_wrote_it() {
    for before in inputs_of_each_size() {
        let input = before.clone() + &ngf().text();
        for last in [opening(), ngf_of(""), ngf().with(KOMI, ""), ngf().take_lines(0)] {
            let existing = sgf_of(&(before.clone() + &last.text()));
            assert_replaced(&input, &existing, "");
        }
    }
    let existing = sgf_of(&opening().text());
    assert_replaced(ngf().text(), &with_other_version(&existing), "");
    assert_replaced(commented("[2] a];W[aa])\\"), &sgf_of(&ngf().gi(&["GI0"]).text()), "");
    assert_kept(ngf().text(), &existing, "--skip-existing")
        .reports_no_changes()
        .stderr_contains("1 skipped");
}

#[test]
fn an_input_may_gain_games_anywhere() {
    let [a, b, c] = ["Baa", "Bbb Wcc", "Bdd"].map(|moves| ngf_of(moves).text());
    let existing = sgf_of(&[&*a, &c].concat());
    for games in [[&*b, &a, &c], [&a, &b, &c], [&a, &c, &b]] {
        assert_replaced(games.concat(), &existing, "");
    }
    assert_kept_as_only_copy([&*a, &b, &b].concat(), &existing, "")
        .stderr_contains("differ at move 1 (game 2)");
    assert_kept_as_only_copy(&a, &existing, "").stderr_contains(
        r#"has 1 game that the input lacks, namely "marten, kestrel, 2019-04-12" (game 2);"#,
    );
    assert_kept_as_only_copy(ngf().with(DATE, "20200101").text(), &existing, "")
        .stderr_contains("2 games that the input lacks, such as");
}

#[test]
fn games_are_paired_in_any_order() {
    let [none, short, complete, longer, other] =
        ["", "Bcg Wgc", MOVES, &format!("{MOVES} Waa"), "Bcg Wgc Baa"].map(ngf_of);
    let live = |game: &Ngf| game.clone().with(RESULT, "Progressing!");
    let of_kite = |game: &Ngf| game.clone().with(WHITE, "kite");
    let in_korean = complete.clone().with(EVENT, "승강급").with(RESULT, "흑 불계승");
    let joined = |games: &[Ngf]| games.iter().map(Ngf::text).collect::<String>();
    for (existing, mut input, flags) in [
        (
            vec![complete.clone(), other.clone()],
            vec![other.clone(), complete.clone(), none.clone()],
            "",
        ),
        (
            vec![none, short.clone(), complete.clone()],
            vec![longer, other.clone(), ngf_of("Bdd")],
            "",
        ),
        (
            vec![complete.clone(), in_korean.clone()],
            vec![in_korean, complete.clone()],
            "--set RU=AGA",
        ),
        (vec![live(&short), live(&of_kite(&short))], vec![of_kite(&other), complete.clone()], ""),
        (
            vec![short.clone().with(DATE, ""), other.clone()],
            vec![other.clone(), complete.clone()],
            "",
        ),
    ] {
        for _ in 0..2 {
            assert_replaced(joined(&input), &sgf_of(&joined(&existing)), flags)
                .stderr_contains("replaced a.sgf\n");
            input.reverse();
        }
    }
    let both = sgf_of(&joined(&[short.clone(), complete.clone()]));
    assert_kept_as_only_copy(complete.text(), &both, "")
        .stderr_contains("1 game that the input lacks");

    let reversed: String = (0..5000).rev().map(|number| game(&format!("g{number}"))).collect();
    for flags in ["", "--set RU=AGA"] {
        assert_replaced(&reversed, &sgf_of(&many_games(5000)), flags)
            .stderr_contains("replaced a.sgf\n");
    }
}

#[test]
fn duplicate_existing_games_count_as_one() {
    let complete = ngf().text();
    let short = opening().text();
    let other = ngf_of("Baa").text();
    assert_replaced(&complete, &sgf_of(&complete.repeat(2)), "");
    assert_replaced(other.clone() + &complete, &sgf_of(&[&*short, &other, &short].concat()), "");
    assert_kept_as_only_copy(&other, &sgf_of(&[&*complete, &other, &complete].concat()), "")
        .stderr_contains("has 1 game that");

    // A duplicate in the input does not count as a new game, but a different game does.
    let guessed = ambiguous_gbk(ngf());
    let corrected = sgf_with(guessed.repeat(2), "-e gbk");
    for copies in [1, 2] {
        assert_kept(guessed.repeat(copies), &corrected, "")
            .reports_no_changes()
            .stderr_contains("1 unchanged");
    }
    assert_kept([&guessed, other.as_bytes()].concat(), &corrected, "")
        .exits(1)
        .stderr_contains("is out of date");
}

#[test]
fn update_replaces_a_title_that_starts_with_a_truncated_move() {
    let truncated = ngf_of("Baa Wbb Bcc").take_lines(13).text();
    // An earlier release took the whole line for the title.
    let existing = sgf_of(&truncated) + &sgf_of(&game("PMACRated game"));
    let input = truncated.clone() + "PMAC" + &game("Rated game");
    assert_needs_update(&input, &existing, "").stderr_contains(r#"EV "PMACRated game""#);
    // Any other title that is gone would be lost.
    assert_kept_as_only_copy(&input, &(sgf_of(&truncated) + &sgf_of(&game("Final"))), "");
    assert_kept_as_only_copy(game(""), &sgf_of(&game("Rated game")), "")
        .stderr_contains(r#"EV "Rated game""#);
}

#[test]
fn a_title_that_0_8_0_moved_to_the_comment_comes_back_under_update() {
    let existing = String::from_utf8(released_fixture("caption-0.8.0.sgf")).unwrap();
    assert_needs_update(released_fixture("caption.ngf"), &existing, "")
        .stderr_contains("Title: 19th Open");
}

#[test]
fn update_drops_inferred_rules_but_not_rules_that_were_set() {
    let with_komi = |komi| ngf().with(KOMI, komi).text();
    let counted = ngf().with(KOMI, 7).with(RESULT, "黑胜2又3/4子").text();
    for old in [with_komi("6"), with_komi("six"), counted] {
        assert_needs_update(with_komi("7"), &sgf_of(&old), "").stderr_contains("it has RU ");
    }
    for (komi, rules) in [("6", "AGA"), ("6", "Chinese"), ("7", "Korean"), ("8", "Chinese")] {
        let existing = sgf_with(with_komi(komi), &format!("--set RU={rules}"));
        assert_kept_as_only_copy(with_komi("7"), &existing, "").stderr_contains(rules);
    }
}

#[test]
fn a_truncated_game_is_replaced_by_a_longer_download_and_never_replaces_one() {
    let truncate = |lines| ngf().take_lines(lines).text();
    for longer in [truncate(16), ngf().text()] {
        assert_replaced(longer, &sgf_of(&truncate(14)), "").stderr_contains("replaced a.sgf\n");
    }
    assert_needs_update(opening().text(), &sgf_of(&truncate(14)), "")
        .stderr_contains("Incomplete: 2 of 5 moves");

    let complete_gib = gib().text;
    let comment = commented("[5] Black wins by resign");
    for (input, complete) in [
        (&*truncate(14), &ngf().text()),
        (&complete_gib[..complete_gib.rfind("STO").unwrap()], &complete_gib),
        (&comment[..comment.find("IDB").unwrap()], &comment),
    ] {
        let result = assert_kept(input, sgf_of(complete), "-u")
            .exits(1)
            .stderr_contains("move the input elsewhere and download the game again");
        result.stderr_lacks("rename");
    }
    assert_kept_as_only_copy(truncate(14), &sgf_of(&ngf_of("Baa Wbb Bcc").text()), "")
        .stderr_lacks("download");
    assert_kept_as_only_copy(
        ngf().with(COUNT, 4).with(BLACK, "").text(),
        &sgf_of(&ngf().text()),
        "",
    );
}

#[test]
fn a_refusal_lists_a_few_values_and_suggests_set_for_those_the_user_may_have_set() {
    let existing = sgf_of(&ngf().text());
    let input = ngf().with(KOMI, 5).with(WHITE, "kite 4D*");
    assert_needs_update(input.text(), &existing, "").stderr_contains(
        r#"it has PW "kestrel", but the input has "kite"; it has KM "6.5", but the input has "5.5"; use --update to write the input's values; if PW or KM came from --set on all these inputs, repeat that flag"#,
    );
    let twice = |game: &Ngf| game.text() + &game.clone().with(DATE, "20200101").text();
    assert_needs_update(twice(&input), &sgf_of(&twice(&ngf())), "")
        .stderr_contains("if PW or KM came from --set on all these inputs, repeat");
    let input = input.with(EVENT, "b").with(PLACE, "c").with(BLACK, "wren 1D").with(MAIN_TIME, 0);
    let result = assert_kept_as_only_copy(input.text(), &existing, "")
        .stderr_contains("it has 2 more differences;");
    result.stderr_contains(r#"a.sgf: it has TM "600", but the input has none;"#);
    assert_needs_update(commented("[2] Good"), &sgf_of(&commented("[2] Slow")), "")
        .stderr_lacks("--set");
    assert_kept_as_only_copy(opening().text(), &existing, "").stderr_lacks("--set");
    assert_kept_as_only_copy(ngf().text(), &sgf_with(ngf().text(), "--set GC=a"), "")
        .stderr_contains(
            "and run again; if GC came from --set on all these inputs, repeat that flag \
             instead [",
        );
}

#[test]
fn a_game_may_have_any_number_of_values() {
    let lines: Vec<_> = (0..40_000).map(|number| format!("IDB[9] {number}[EndTxt]\n")).collect();
    let [old, new] =
        [5, 6].map(|komi| ngf().with(KOMI, komi).gi(&["GI40000", &lines.concat()]).text());
    assert_needs_update(new, &sgf_of(&old), "")
        .stderr_contains(r#"it has KM "5.5", but the input has "6.5"; use"#);
}

#[test]
fn an_output_with_moves_that_the_input_lacks_may_be_the_only_copy() {
    let existing = sgf_of(&ngf().text());
    for (input, what) in [
        (opening(), "has 5 moves, but the input has 2 moves;"),
        (ngf_of("Bcg Wcc Bgg Wgc Bee Waa"), "the input has 6 moves, and they differ at move 2;"),
        (ngf().with(SIZE, 9), "has a 19x19 board with 0 handicap stones, but the input has a 9x9"),
        (ngf().with(HANDICAP, 2), "the input has a 19x19 board with 2 handicap stones;"),
    ] {
        assert_kept_as_only_copy(input.text(), &existing, "").stderr_contains(what);
        assert_kept(input.text(), &existing, "--skip-existing")
            .reports_no_changes()
            .stderr_contains("1 skipped");
        let (result, output) = rerun_beside(input.text(), &existing, "--force");
        result.exits(0).stderr_contains("note: replaced a.sgf");
        assert_eq!(output, sgf_of(&input.text()).as_bytes());
    }
}

#[test]
fn a_changed_value_needs_update_and_the_message_has_both() {
    let existing = sgf_of(&ngf().text());
    for (line, text, what) in [
        (KOMI, "5", r#"has KM "6.5", but the input has "5.5";"#),
        (WHITE, "kestre 4D*", r#"has PW "kestrel", but the input has "kestre";"#),
        (DATE, "20190412 [21:00]", r#"the GC line "Time: 20:15", but the input has "Time: 21:00""#),
        (RESULT, "White wins", r#"has RE "B+R", but the input has "W+";"#),
    ] {
        assert_needs_update(ngf().with(line, text).text(), &existing, "").stderr_contains(what);
    }
    assert_needs_update(with_result("B+3"), &sgf_of(&with_result("B+3.5")), "");
    assert_needs_update(commented("[2] Good"), &sgf_of(&commented("[2] Slow")), "")
        .stderr_contains(r#"has the move 2 comment "Slow", but the input has "Good""#);
    for (length, shown) in [(200, r#"é", but"#), (201, r#"é...", but"#)] {
        let existing = sgf_of(&commented(&format!("[2] {}", "é".repeat(length))));
        assert_needs_update(commented("[2] Good"), &existing, "")
            .stderr_contains(shown)
            .stderr_lacks(&"é".repeat(201));
    }
    let existing = sgf_of(&ngf().with(EVENT, "a\u{202e}b").text());
    assert_needs_update(ngf().text(), &existing, "").stderr_contains("{202e}");
}

#[test]
fn no_value_may_go_missing() {
    let no_comment = ngf().gi(&["GI0"]);
    for (existing, input, what) in [
        (ngf().text(), ngf().with(BLACK, "").text(), r#"PB "marten", but the input has none"#),
        (ngf().text(), ngf().with(KOMI, "six").text(), "has KM"),
        (ngf().text(), ngf().with(DATE, "20190412").text(), "Time: 20:15"),
        (ngf().text(), with_result(""), "has RE"),
        (ngf().text(), with_result("Progressing!"), r#"RE "B+R", but the input has "?""#),
        (ngf().text(), with_result("Black wins"), r#"RE "B+R", but the input has "B+""#),
        (with_result("Progressing!"), with_result(""), "has RE"),
        (commented("[2] Too slow"), no_comment.text(), "Too slow"),
        (commented("[2] Too slow"), commented("[3] Too slow"), "Too slow"),
        (commented("[2] Too slow"), commented("[2] Too"), "Too slow"),
        (commented("[9] Late"), no_comment.text(), "Comment on move 9: Late"),
        (no_comment.clone().with(4, "GIHall").text(), no_comment.text(), "Hall"),
        (gib().with("GCMT:", "GCMT:Final").text, gib().text, "Remark: Final"),
    ] {
        assert_kept_as_only_copy(input, &sgf_of(&existing), "").stderr_contains(what);
    }
}

#[test]
fn update_drops_a_note_that_only_quotes_an_unreadable_line() {
    for line in [BYOYOMI, KOMI, DATE, MAIN_TIME] {
        assert_needs_update(ngf().text(), &sgf_of(&ngf().with(line, "what").text()), "")
            .stderr_contains(": what");
    }
    for (from, to) in
        [("600-30-3", "6-3"), ("WLV:21", "WLV:99"), ("DUM:0", "DUM:x"), ("GRLT:3", "GRLT:77")]
    {
        assert_needs_update(gib().short().text, &sgf_of(&gib().short().with(from, to).text), "");
    }
}

#[test]
fn an_unknown_result_is_replaced_by_a_known_one() {
    let existing = sgf_of(&opening().with(RESULT, "Progressing!").text());
    assert_replaced(ngf().text(), &existing, "");
    assert_needs_update(with_result("진행중"), &existing, "")
        .stderr_contains("Result: Progressing!");
    assert_needs_update(ngf().with(KOMI, 5).text(), &existing, "").stderr_contains("has KM");
}

#[test]
fn set_and_unset_may_change_their_property_but_an_earlier_set_is_not_undone() {
    let input = ngf().text();
    let plain = sgf_of(&ngf().text());
    for flags in ["--set PW=Ma", "--unset PB", "--unset GC", "--set GC=x", "--unset RE"] {
        assert_replaced(&input, &plain, flags);
        assert_kept_as_only_copy(ngf().with(PLACE, "").text(), &plain, flags)
            .stderr_contains("has PC");
    }
    assert_needs_update(&input, &sgf_with(&input, "--set RU=AGA"), "").stderr_contains("AGA");
    assert_kept_as_only_copy(&input, &sgf_with(&input, "--set GN=Final"), "")
        .stderr_contains("Final");
    assert_kept_as_only_copy(
        ngf().gi(&["GI0"]).text(),
        &sgf_of(&commented("[2] Hm")),
        "--unset GC",
    );
    assert_kept_as_only_copy(ngf().with(DATE, "20190412").text(), &plain, "--unset RU");
}

#[test]
fn another_game_with_the_same_opening_replaces_nothing() {
    for (existing, input) in [(opening(), ngf()), (ngf_of(""), ngf()), (ngf_of(""), ngf_of(""))] {
        let existing = sgf_of(&existing.text());
        for (line, text) in [
            (DATE, "20190413 [20:15]"),
            (DATE, "20190412 [21:00]"),
            (WHITE, "kite 4D*"),
            (BLACK, "솔개 3단"),
        ] {
            assert_kept_as_only_copy(input.clone().with(line, text).text(), &existing, "");
        }
        assert_needs_update(input.clone().with(WHITE, "kestrel 5D").text(), &existing, "");
        assert_replaced(input.text(), &existing, "--set PW=Kite --set DT=2020 --unset PB");
    }
}

#[test]
fn below_twenty_stones_another_date_with_another_player_is_another_game() {
    let redated = |record: &Ngf| record.clone().with(DATE, "20230101 [20:15]");
    let (short, _) = long_game(19);
    let (long, _) = long_game(20);
    // Passes do not count as stones.
    for record in [opening(), short.clone(), ngf_of(&"B W ".repeat(10))] {
        let existing = sgf_of(&record.text());
        for player in [WHITE, BLACK] {
            assert_kept_as_only_copy(
                redated(&record).with(player, "kite 4D*").text(),
                &existing,
                "",
            );
            assert_needs_update(record.clone().with(player, "kite 4D*").text(), &existing, "");
        }
        assert_needs_update(redated(&record).text(), &existing, "");
    }
    assert_needs_update(redated(&long).with(WHITE, "kite 4D*").text(), &sgf_of(&long.text()), "");

    // A name that the run sets, or reads in another encoding, is the same player.
    assert_needs_update(redated(&short).text(), &sgf_of(&short.text()), "--set PW=kite");
    assert_needs_update(
        ambiguous_gbk(redated(&short)),
        &sgf_with(ambiguous_gbk(short), ""),
        "-e gbk",
    );
}

#[test]
fn line_endings_a_bom_and_trailing_whitespace_are_not_edits() {
    let saved: [fn(&str) -> String; 7] = [
        |sgf| format!("{sgf}\n"),
        |sgf| format!("{} \t", sgf.trim_end()),
        |sgf| format!("{} \r\n\r\n  \n", sgf.trim_end()),
        |sgf| sgf.replace('\n', "\r\n"),
        |sgf| format!("\u{feff}{sgf}"),
        |sgf| sgf.trim_end().into(),
        |sgf| format!("\u{feff}{}", sgf.trim_end().replace('\n', "\r\n")),
    ];
    let first = commented("[1] x];W[aa])\ny\\") + &commented("[5] z\\");
    for save in saved {
        assert_kept(&first, save(&sgf_of(&first)), "")
            .reports_no_changes()
            .stderr_contains("1 unchanged");
        assert_replaced(
            first.clone() + &ngf().text(),
            &save(&sgf_of(&(first.clone() + &opening().text()))),
            "",
        );
    }
}

#[test]
fn whitespace_anywhere_else_is_an_edit() {
    let input = ngf().text().repeat(3);
    let one = sgf_of(&ngf().text());
    let far_below = format!("{one}{}mine", " ".repeat(9 << 20));
    for existing in [
        format!("\n{one}"),
        format!("{one}\n{one}"),
        format!("{} \n{one}", one.trim_end()),
        far_below,
    ] {
        assert_kept(&input, existing, "").exits(0).stderr_contains("[output-edited]");
    }
}

#[test]
fn an_empty_output_is_written_like_a_missing_one() {
    for input in inputs_of_each_size() {
        for existing in ["", "\u{feff}", "\r\n"] {
            let (result, output) = rerun_beside(game_with_warning() + &input, existing, "");
            result
                .exits(0)
                .stderr_contains("[bad-komi]")
                .stderr_contains("1 ok")
                .stderr_lacks("replaced");
            assert!(output.starts_with(b"(;FF[4]"));
        }
        assert_kept(&input, "", "--skip-existing").exits(0).stderr_contains("1 skipped");
    }
}

/// Runs the command over a write-only regular file, so that only the failed read is a reason to
/// keep it.
#[cfg(unix)]
pub fn run_with_unreadable_output(flags: &str) -> RunResult {
    use std::os::unix::fs::PermissionsExt;

    let dir = TestDir::new(&[("a.ngf", &game("a")), ("a.sgf", "locked")]);
    fs::set_permissions(dir.path("a.sgf"), fs::Permissions::from_mode(0o200)).unwrap();
    let result = run_unprivileged(&dir, &format!("a.ngf {flags}"));
    assert_eq!(dir.path("a.sgf").metadata().unwrap().len(), "locked".len() as u64);
    result
}

/// Runs the command over an output that is open with no sharing, so that reading it fails.
#[cfg(windows)]
pub fn run_with_unreadable_output(flags: &str) -> RunResult {
    use std::os::windows::fs::OpenOptionsExt;

    let dir = TestDir::new(&[("a.ngf", &game("a")), ("a.sgf", "locked")]);
    let _lock = fs::File::options().read(true).share_mode(0).open(dir.path("a.sgf")).unwrap();
    dir.run(&format!("a.ngf {flags}"))
}

#[test]
fn an_unreadable_output_is_kept_and_the_os_error_is_shown() {
    run_with_unreadable_output("-o a.sgf")
        .exits(1)
        .stderr_contains("not replacing a.sgf: it cannot be read: ");
    for flags in ["--beside", "--beside -u"] {
        let result =
            run_with_unreadable_output(flags).exits(1).stderr_contains("[output-unreadable]");
        result.stderr_contains("cannot be read: ").stderr_contains("(os error ");
    }
    let allowed = run_with_unreadable_output("--beside --allow output-unreadable");
    allowed.reports_no_changes().stderr_contains("1 skipped");
}

#[test]
fn an_unreadable_named_file_is_not_skipped_as_sgf() {
    run_with_unreadable_output("a.sgf -d out")
        .exits(1)
        .stderr_contains("a.sgf: error")
        .stderr_contains("(os error ");
}

#[test]
fn a_read_only_output_is_kept_and_warns_if_it_is_out_of_date() {
    for existing in [sgf_of(&opening().text()), String::new()] {
        let dir = TestDir::new(&[("a.ngf", &ngf().text()), ("a.sgf", &existing)]);
        dir.make_read_only("a.sgf");
        for flags in ["", "-u --strict"] {
            let result =
                dir.run(&format!("a.ngf --beside {flags}")).exits(0).stderr_contains("1 skipped");
            result
                .stderr_contains(": it is read-only, and is out of date")
                .stderr_contains("[output-outdated]");
        }
        dir.run("a.ngf --beside --allow output-outdated")
            .reports_no_changes()
            .stderr_contains("1 skipped");
        dir.write("a.ngf", ngf().with(KOMI, 5).text());
        assert_eq!(dir.read("a.sgf"), existing);

        dir.run("a.ngf --beside -f").exits(0).stderr_contains("replaced a.sgf");
        assert!(dir.path("a.sgf").metadata().unwrap().permissions().readonly());
        assert!(dir.read("a.sgf").contains("KM[5.5]"));
    }
}

#[test]
fn the_advice_on_a_read_only_output_with_a_correction_works() {
    let corrected = sgf_with(ambiguous_gbk(ngf()), "-e gbk");
    for (existing, input, advised, flags) in [
        (sgf_of(&ngf().text()), ngf().with(KOMI, 5).text().into(), "and use --update", "-u"),
        (corrected, ambiguous_gbk(ngf()).repeat(2), "encoding", "-e gbk"),
    ] {
        for destination in ["--beside", "-o a.sgf"] {
            let dir = TestDir::new(&[("a.sgf", &existing)]);
            dir.write("a.ngf", &input);
            let writable = dir.path("a.sgf").metadata().unwrap().permissions();
            dir.make_read_only("a.sgf");
            let result =
                dir.run(&format!("a.ngf {destination}")).exits(1).stderr_lacks("only copy");
            result.stderr_contains("; make it writable").stderr_contains(advised);
            fs::set_permissions(dir.path("a.sgf"), writable).unwrap();
            dir.run(&format!("a.ngf {destination} {flags}"))
                .exits(0)
                .stderr_contains("replaced a.sgf");
        }
    }
}

/// Covers the three revisions of our SGF: 0.1.0 has no `RU`, and only 0.3.0 has a checksum.
#[test]
fn the_outputs_of_earlier_releases_fail_no_run() {
    let input = released_fixture("right.ngf");
    for (release, status) in [("0.1.0", "skipped"), ("0.2.0", "unchanged"), ("0.3.0", "unchanged")]
    {
        let existing =
            String::from_utf8(released_fixture(&format!("right-{release}.sgf"))).unwrap();
        assert_kept(&input, &existing, "-u")
            .reports_no_changes()
            .stderr_contains(&format!("1 {status}"));

        let longer = [&input, game("a").as_bytes()].concat();
        if release == "0.3.0" {
            assert_replaced(longer, &existing, "");
        } else {
            assert_kept(longer, &existing, "-u").exits(0).stderr_contains("[output-edited]");
        }
    }
    let wrong_side_to_play = String::from_utf8(released_fixture("black-first-0.3.0.sgf")).unwrap();
    assert_replaced(released_fixture("black-first.ngf"), &wrong_side_to_play, "")
        .stderr_contains("[black-first]");
}

#[test]
fn one_edited_game_makes_the_whole_file_edited() {
    // This edit happens to match the newly converted SGF.
    let corrected = sgf_of(&ngf().with(WHITE, "falcons 4D*").text()).replace("falcons", "kestrel");
    let input = ngf().text().repeat(2);
    let short = sgf_of(&opening().text());
    assert_kept(&input, corrected.repeat(2), "")
        .reports_no_changes()
        .stderr_contains("1 unchanged");
    let with_notes = short.clone() + "my notes";
    for existing in [corrected.clone() + &short, short + &corrected, corrected, with_notes] {
        assert_kept(&input, existing, "-u").exits(0).stderr_contains("1 skipped");
    }
}

proptest! {
    #![proptest_config(Config { cases: 4, rng_seed: RngSeed::Fixed(361), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_edit_of_one_byte_outside_ap_is_overwritten(
        edits in proptest::collection::vec(any::<(Index, bool, Option<u8>)>(), 100),
    ) {
        let unedited = sgf_of(&(game("a") + &opening().with(EVENT, "a").text()));
        let edited: Vec<_> = edits
            .iter()
            .filter_map(|(at, removes, added)| {
                with_byte_edited(&unedited, at.index(unedited.len() + 1), (*removes).into(), *added)
            })
            .collect();
        let dir =
            TestDir::new(&[("unedited.ngf", &game("a").repeat(2)), ("unedited.sgf", &unedited)]);
        for (number, bytes) in edited.iter().enumerate() {
            dir.write(format!("{number}.ngf"), game("a").repeat(2));
            dir.write(format!("{number}.sgf"), bytes);
        }
        dir.run(". --beside --update").stderr_contains(": 1 ok, 0 unchanged");
        for (number, bytes) in edited.iter().enumerate() {
            prop_assert_eq!(&fs::read(dir.path(format!("{number}.sgf"))).unwrap(), bytes);
        }
    }
}
