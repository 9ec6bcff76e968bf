//! What a run does with an untouched output that differs.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::edited::long_game;
use crate::per_file::all_sizes;
use crate::support::*;
use crate::*;

pub fn sgf_of(input: &str) -> String {
    sgf_with(input, "")
}

pub fn sgf_with(input: impl AsRef<[u8]>, flags: &str) -> String {
    Tree::of(&[]).feed(flags, input.as_ref()).exits(0).stdout
}

/// Converts an input beside a stored output, and gives the output afterwards too.
pub fn rerun(input: impl AsRef<[u8]>, stored: impl AsRef<[u8]>, flags: &str) -> (Ran, Vec<u8>) {
    let tree = Tree::of(&[]);
    tree.write("a.sgf", stored);
    tree.write("a.ngf", input);
    (tree.run(&format!("a.ngf --beside {flags}")), fs::read(tree.path("a.sgf")).unwrap())
}

#[track_caller]
pub fn keeps(input: impl AsRef<[u8]>, stored: impl AsRef<[u8]>, flags: &str) -> Ran {
    let (ran, output) = rerun(input, &stored, flags);
    assert!(output == stored.as_ref(), "{ran:?}");
    ran
}

/// Checks that the output is replaced and named.
#[track_caller]
pub fn replaces(input: impl AsRef<[u8]>, stored: &str, flags: &str) -> Ran {
    let (ran, output) = rerun(&input, stored, flags);
    let fresh = sgf_with(input, flags.trim_start_matches("-u"));
    assert!(output == fresh.as_bytes() && fresh != stored, "{ran:?}");
    ran.exits(0).says("a.ngf: note: replaced a.sgf").says("1 ok").never_says("[output-")
}

/// Checks that the input fails even under `-u`, which is therefore not advised.
#[track_caller]
pub fn is_the_only_copy(input: impl AsRef<[u8]>, stored: &str, flags: &str) -> Ran {
    keeps(&input, stored, &format!("-u {flags}")).exits(1).says("may be the only copy");
    keeps(input, stored, flags).exits(1).says("[output-exists]").never_says("-u")
}

/// Checks that the input fails with the advice of `-u`, and that this works.
#[track_caller]
pub fn needs_update(input: impl AsRef<[u8]>, stored: &str, flags: &str) -> Ran {
    replaces(&input, stored, &format!("-u {flags}")).says("replaced a.sgf: it had ");
    keeps(input, stored, flags).exits(1).says("pass -u/--update").says("[output-exists]")
}

/// The first two moves of a game.
pub fn opening() -> Ngf {
    ngf_of("Bcg Wgc")
}

/// A record in GBK in which nothing confirms the encoding, so that it is guessed wrongly.
pub fn unconfirmed(record: Ngf) -> Vec<u8> {
    encode(&record.with(WHITE, "清风 1D").text(), "gbk")
}

fn commented(comment: &str) -> String {
    ngf().gi(&["GI1", &format!("IDB{comment}[EndTxt]")]).text()
}

fn with_result(result: &str) -> String {
    ngf().with(RESULT, result).text()
}

#[test]
fn an_output_that_the_input_has_outgrown_is_replaced_whoever_wrote_it() {
    for before in all_sizes() {
        let input = before.clone() + &ngf().text();
        for last in [opening(), ngf_of(""), ngf().with(KOMI, ""), ngf().first(0)] {
            let stored = sgf_of(&(before.clone() + &last.text()));
            replaces(&input, &stored, "");
        }
    }
    let stored = sgf_of(&opening().text());
    replaces(ngf().text(), &of_other_release(&stored), "");
    replaces(commented("[2] a];W[aa])\\"), &sgf_of(&ngf().gi(&["GI0"]).text()), "");
    keeps(ngf().text(), &stored, "--skip-existing").has_no_news().says("1 skipped");
}

#[test]
fn an_input_may_gain_games_anywhere() {
    let [a, b, c] = ["Baa", "Bbb Wcc", "Bdd"].map(|moves| ngf_of(moves).text());
    let stored = sgf_of(&[&*a, &c].concat());
    for games in [[&*b, &a, &c], [&a, &b, &c], [&a, &c, &b]] {
        replaces(games.concat(), &stored, "");
    }
    is_the_only_copy([&*a, &b, &b].concat(), &stored, "").says("differ at move 1 (game 2)");
    is_the_only_copy(&a, &stored, "")
        .says(r#"has 1 game that the input lacks, namely "marten, kestrel, 2019-04-12" (game 2);"#);
    is_the_only_copy(ngf().with(DATE, "20200101").text(), &stored, "")
        .says("2 games that the input lacks, such as");
}

#[test]
fn games_are_paired_in_any_order() {
    let [none, short, whole, longer, other] =
        ["", "Bcg Wgc", MOVES, &format!("{MOVES} Waa"), "Bcg Wgc Baa"].map(ngf_of);
    let live = |game: &Ngf| game.clone().with(RESULT, "Progressing!");
    let of_kite = |game: &Ngf| game.clone().with(WHITE, "kite");
    let in_korean = whole.clone().with(EVENT, "승강급").with(RESULT, "흑 불계승");
    let joined = |games: &[Ngf]| String::from_iter(games.iter().map(Ngf::text));
    for (stored, mut input, flags) in [
        (vec![whole.clone(), other.clone()], vec![other.clone(), whole.clone(), none.clone()], ""),
        (vec![none, short.clone(), whole.clone()], vec![longer, other.clone(), ngf_of("Bdd")], ""),
        (vec![whole.clone(), in_korean.clone()], vec![in_korean, whole.clone()], "--set RU=AGA"),
        (vec![live(&short), live(&of_kite(&short))], vec![of_kite(&other), whole.clone()], ""),
        (vec![short.clone().with(DATE, ""), other.clone()], vec![other.clone(), whole.clone()], ""),
    ] {
        for _ in 0..2 {
            replaces(joined(&input), &sgf_of(&joined(&stored)), flags).says("replaced a.sgf\n");
            input.reverse();
        }
    }
    let both = sgf_of(&joined(&[short.clone(), whole.clone()]));
    is_the_only_copy(whole.text(), &both, "").says("1 game that the input lacks");

    let reversed = String::from_iter((0..5000).rev().map(|number| game(&format!("g{number}"))));
    for flags in ["", "--set RU=AGA"] {
        replaces(&reversed, &sgf_of(&many_games(5000)), flags).says("replaced a.sgf\n");
    }
}

#[test]
fn stored_games_with_the_same_text_count_as_one() {
    let (whole, short, other) = (ngf().text(), opening().text(), ngf_of("Baa").text());
    replaces(&whole, &sgf_of(&whole.repeat(2)), "");
    replaces(other.clone() + &whole, &sgf_of(&[&*short, &other, &short].concat()), "");
    is_the_only_copy(&other, &sgf_of(&[&*whole, &other, &whole].concat()), "")
        .says("has 1 game that");

    // A copy is no new game either, but another game in its place is.
    let guessed = unconfirmed(ngf());
    let mended = sgf_with(guessed.repeat(2), "-e gbk");
    for copies in [1, 2] {
        keeps(guessed.repeat(copies), &mended, "").has_no_news().says("1 unchanged");
    }
    keeps([&guessed, other.as_bytes()].concat(), &mended, "").exits(1).says("is out of date");
}

#[test]
fn a_title_with_a_cut_move_stuck_to_it_gives_way_under_update() {
    let cut = ngf_of("Baa Wbb Bcc").first(13).text();
    // An earlier release took the whole line for the title.
    let stored = sgf_of(&cut) + &sgf_of(&game("PMACRated game"));
    needs_update(cut + "PMAC" + &game("Rated game"), &stored, "").says(r#"EV "PMACRated game""#);
    // Any other title that is gone would be lost.
    is_the_only_copy(game(""), &sgf_of(&game("Rated game")), "").says(r#"EV "Rated game""#);
}

#[test]
fn a_title_that_0_8_0_moved_to_the_comment_comes_back_under_update() {
    let stored = String::from_utf8(released("caption-0.8.0.sgf")).unwrap();
    needs_update(released("caption.ngf"), &stored, "").says("Title: 19th Open");
}

#[test]
fn rules_that_we_inferred_go_with_a_correction_and_those_that_were_set_do_not() {
    let with_komi = |komi| ngf().with(KOMI, komi).text();
    let counted = ngf().with(KOMI, 7).with(RESULT, "黑胜2又3/4子").text();
    for old in [with_komi("6"), with_komi("six"), counted] {
        needs_update(with_komi("7"), &sgf_of(&old), "").says("it has RU ");
    }
    for (komi, rules) in [("6", "AGA"), ("6", "Chinese"), ("7", "Korean"), ("8", "Chinese")] {
        let stored = sgf_with(with_komi(komi), &format!("--set RU={rules}"));
        is_the_only_copy(with_komi("7"), &stored, "").says(rules);
    }
}

#[test]
fn a_cut_game_gives_way_to_a_longer_download_and_never_replaces_one() {
    let cut = |lines| ngf().first(lines).text();
    for longer in [cut(16), ngf().text()] {
        replaces(longer, &sgf_of(&cut(14)), "").says("replaced a.sgf\n");
    }
    needs_update(opening().text(), &sgf_of(&cut(14)), "").says("Incomplete: 2 of 5 moves");

    let (whole_gib, comment) = (gib().0, commented("[5] Black wins by resign"));
    for (input, whole) in [
        (&*cut(14), &ngf().text()),
        (&whole_gib[..whole_gib.rfind("STO").unwrap()], &whole_gib),
        (&comment[..comment.find("IDB").unwrap()], &comment),
    ] {
        let ran =
            keeps(input, sgf_of(whole), "-u").exits(1).says("keep it, and download the game again");
        ran.never_says("rename");
    }
    is_the_only_copy(cut(14), &sgf_of(&ngf_of("Baa Wbb Bcc").text()), "").never_says("download");
    is_the_only_copy(ngf().with(COUNT, 4).with(BLACK, "").text(), &sgf_of(&ngf().text()), "");
}

#[test]
fn a_refusal_names_a_few_values_and_set_where_they_may_be_the_users() {
    let stored = sgf_of(&ngf().text());
    let input = ngf().with(KOMI, 5).with(WHITE, "kite 4D*");
    needs_update(input.text(), &stored, "").says(
        r#"it has PW "kestrel", and the input has "kite"; it has KM "6.5", and the input has "5.5"; pass -u/--update to take the correction; if you set PW or KM, pass the same --set again"#,
    );
    let twice = |game: &Ngf| game.text() + &game.clone().with(DATE, "20200101").text();
    needs_update(twice(&input), &sgf_of(&twice(&ngf())), "").says("if you set PW or KM, pass");
    let input = input.with(EVENT, "b").with(PLACE, "c").with(BLACK, "wren 1D").with(MAIN_TIME, 0);
    let ran = is_the_only_copy(input.text(), &stored, "").says("it has 2 more differences;");
    ran.says(r#"kept: it has TM "600", and the input has none;"#);
    needs_update(commented("[2] Good"), &sgf_of(&commented("[2] Slow")), "").never_says("--set");
    is_the_only_copy(opening().text(), &stored, "").never_says("--set");
    is_the_only_copy(ngf().text(), &sgf_with(ngf().text(), "--set GC=a"), "")
        .says("and run again; if you set GC, pass the same --set again instead [");
}

#[test]
fn a_game_may_have_any_number_of_values() {
    let lines = String::from_iter((0..40_000).map(|number| format!("IDB[9] {number}[EndTxt]\n")));
    let [old, new] = [5, 6].map(|komi| ngf().with(KOMI, komi).gi(&["GI40000", &lines]).text());
    needs_update(new, &sgf_of(&old), "").says(r#"it has KM "5.5", and the input has "6.5"; pass"#);
}

#[test]
fn an_output_with_moves_that_the_input_lacks_may_be_the_only_copy() {
    let stored = sgf_of(&ngf().text());
    for (input, what) in [
        (opening(), "has 5 moves, and the input has 2 moves;"),
        (ngf_of("Bcg Wcc Bgg Wgc Bee Waa"), "the input has 6 moves, which differ at move 2;"),
        (ngf().with(SIZE, 9), "has a 19x19 board with 0 handicap stones, and the input has a 9x9"),
        (ngf().with(HANDICAP, 2), "the input has a 19x19 board with 2 handicap stones;"),
    ] {
        is_the_only_copy(input.text(), &stored, "").says(what);
        keeps(input.text(), &stored, "--skip-existing").has_no_news().says("1 skipped");
        let (ran, output) = rerun(input.text(), &stored, "--force");
        ran.exits(0).says("note: replaced a.sgf");
        assert_eq!(output, sgf_of(&input.text()).as_bytes());
    }
}

#[test]
fn a_changed_value_needs_update_and_the_message_has_both() {
    let stored = sgf_of(&ngf().text());
    for (line, text, what) in [
        (KOMI, "5", r#"has KM "6.5", and the input has "5.5";"#),
        (WHITE, "kestre 4D*", r#"has PW "kestrel", and the input has "kestre";"#),
        (DATE, "20190412 [21:00]", r#"the GC line "Time: 20:15", and the input has "Time: 21:00""#),
        (RESULT, "White wins", r#"has RE "B+R", and the input has "W+";"#),
    ] {
        needs_update(ngf().with(line, text).text(), &stored, "").says(what);
    }
    needs_update(with_result("B+3"), &sgf_of(&with_result("B+3.5")), "");
    needs_update(commented("[2] Good"), &sgf_of(&commented("[2] Slow")), "")
        .says(r#"has on move 2 the comment "Slow", and the input has "Good""#);
    for (length, shown) in [(200, r#"é", and"#), (201, r#"é...", and"#)] {
        let stored = sgf_of(&commented(&format!("[2] {}", "é".repeat(length))));
        needs_update(commented("[2] Good"), &stored, "").says(shown).never_says(&"é".repeat(201));
    }
    let stored = sgf_of(&ngf().with(EVENT, "a\u{202e}b").text());
    needs_update(ngf().text(), &stored, "").says("{202e}");
}

#[test]
fn no_value_may_go_missing() {
    let no_comment = ngf().gi(&["GI0"]);
    for (stored, input, what) in [
        (ngf().text(), ngf().with(BLACK, "").text(), r#"PB "marten", and the input has none"#),
        (ngf().text(), ngf().with(KOMI, "six").text(), "has KM"),
        (ngf().text(), ngf().with(DATE, "20190412").text(), "Time: 20:15"),
        (ngf().text(), with_result(""), "has RE"),
        (ngf().text(), with_result("Progressing!"), r#"RE "B+R", and the input has "?""#),
        (ngf().text(), with_result("Black wins"), r#"RE "B+R", and the input has "B+""#),
        (with_result("Progressing!"), with_result(""), "has RE"),
        (commented("[2] Too slow"), no_comment.text(), "Too slow"),
        (commented("[2] Too slow"), commented("[3] Too slow"), "Too slow"),
        (commented("[2] Too slow"), commented("[2] Too"), "Too slow"),
        (commented("[9] Late"), no_comment.text(), "Comment on move 9: Late"),
        (no_comment.clone().with(4, "GIHall").text(), no_comment.text(), "Hall"),
        (gib().with("GCMT:", "GCMT:Final").0, gib().0, "Remark: Final"),
    ] {
        is_the_only_copy(input, &sgf_of(&stored), "").says(what);
    }
}

#[test]
fn a_line_that_only_repeats_an_unreadable_one_goes_with_update() {
    for line in [BYOYOMI, KOMI, DATE, MAIN_TIME] {
        needs_update(ngf().text(), &sgf_of(&ngf().with(line, "what").text()), "").says(": what");
    }
    for (from, to) in
        [("600-30-3", "6-3"), ("WLV:21", "WLV:99"), ("DUM:0", "DUM:x"), ("GRLT:3", "GRLT:77")]
    {
        needs_update(gib().short().0, &sgf_of(&gib().short().with(from, to).0), "");
    }
}

#[test]
fn an_unknown_result_gives_way_to_a_known_one() {
    let stored = sgf_of(&opening().with(RESULT, "Progressing!").text());
    replaces(ngf().text(), &stored, "");
    needs_update(with_result("진행중"), &stored, "").says("Result: Progressing!");
    needs_update(ngf().with(KOMI, 5).text(), &stored, "").says("has KM");
}

#[test]
fn a_property_that_this_run_names_is_no_loss_and_an_earlier_choice_is_not_undone() {
    let (input, plain) = (ngf().text(), sgf_of(&ngf().text()));
    for flags in ["--set PW=Ma", "--unset PB", "--unset GC", "--set GC=x", "--unset RE"] {
        replaces(&input, &plain, flags);
        is_the_only_copy(ngf().with(PLACE, "").text(), &plain, flags).says("has PC");
    }
    needs_update(&input, &sgf_with(&input, "--set RU=AGA"), "").says("AGA");
    is_the_only_copy(&input, &sgf_with(&input, "--set GN=Final"), "").says("Final");
    is_the_only_copy(ngf().gi(&["GI0"]).text(), &sgf_of(&commented("[2] Hm")), "--unset GC");
    is_the_only_copy(ngf().with(DATE, "20190412").text(), &plain, "--unset RU");
}

#[test]
fn another_game_with_the_same_opening_replaces_nothing() {
    for (stored, input) in [(opening(), ngf()), (ngf_of(""), ngf()), (ngf_of(""), ngf_of(""))] {
        let stored = sgf_of(&stored.text());
        for (line, text) in [
            (DATE, "20190413 [20:15]"),
            (DATE, "20190412 [21:00]"),
            (WHITE, "kite 4D*"),
            (BLACK, "솔개 3단"),
        ] {
            is_the_only_copy(input.clone().with(line, text).text(), &stored, "");
        }
        needs_update(input.clone().with(WHITE, "kestrel 5D").text(), &stored, "");
        replaces(input.text(), &stored, "--set PW=Kite --set DT=2020 --unset PB");
    }
}

#[test]
fn below_twenty_stones_another_date_with_another_player_is_another_game() {
    let redated = |record: &Ngf| record.clone().with(DATE, "20230101 [20:15]");
    let (short, long) = (long_game(19).0, long_game(20).0);
    // Passes are no stones.
    for record in [opening(), short.clone(), ngf_of(&"B W ".repeat(10))] {
        let stored = sgf_of(&record.text());
        for player in [WHITE, BLACK] {
            is_the_only_copy(redated(&record).with(player, "kite 4D*").text(), &stored, "");
            needs_update(record.clone().with(player, "kite 4D*").text(), &stored, "");
        }
        needs_update(redated(&record).text(), &stored, "");
    }
    needs_update(redated(&long).with(WHITE, "kite 4D*").text(), &sgf_of(&long.text()), "");

    // A name that the run sets, or reads in another encoding, is the same player.
    needs_update(redated(&short).text(), &sgf_of(&short.text()), "--set PW=kite");
    needs_update(unconfirmed(redated(&short)), &sgf_with(unconfirmed(short), ""), "-e gbk");
}

#[test]
fn line_ends_a_byte_order_mark_and_white_space_at_the_end_are_no_edits() {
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
        keeps(&first, save(&sgf_of(&first)), "").has_no_news().says("1 unchanged");
        replaces(
            first.clone() + &ngf().text(),
            &save(&sgf_of(&(first.clone() + &opening().text()))),
            "",
        );
    }
}

#[test]
fn white_space_anywhere_else_is_an_edit() {
    let (input, one) = (ngf().text().repeat(3), sgf_of(&ngf().text()));
    let far_below = format!("{one}{}mine", " ".repeat(9 << 20));
    for stored in [
        format!("\n{one}"),
        format!("{one}\n{one}"),
        format!("{} \n{one}", one.trim_end()),
        far_below,
    ] {
        keeps(&input, stored, "").exits(0).says("[output-edited]");
    }
}

#[test]
fn an_empty_output_is_written_like_a_missing_one() {
    for input in all_sizes() {
        for stored in ["", "\u{feff}", "\r\n"] {
            let (ran, output) = rerun(doubtful_game() + &input, stored, "");
            ran.exits(0).says("[bad-komi]").says("1 ok").never_says("replaced");
            assert!(output.starts_with(b"(;FF[4]"));
        }
        keeps(&input, "", "--skip-existing").exits(0).says("1 skipped");
    }
}

/// The output is a plain file that may be written to, so nothing else is a reason to keep it.
#[cfg(unix)]
pub fn run_over_an_unreadable_output(flags: &str) -> Ran {
    use std::os::unix::fs::PermissionsExt;

    let tree = Tree::of(&[("a.ngf", &game("a")), ("a.sgf", "locked")]);
    fs::set_permissions(tree.path("a.sgf"), fs::Permissions::from_mode(0o200)).unwrap();
    let ran = run_unprivileged(&tree, &format!("a.ngf {flags}"));
    assert_eq!(tree.path("a.sgf").metadata().unwrap().len(), "locked".len() as u64);
    ran
}

#[cfg(windows)]
pub fn run_over_an_unreadable_output(flags: &str) -> Ran {
    use std::os::windows::fs::OpenOptionsExt;

    let tree = Tree::of(&[("a.ngf", &game("a")), ("a.sgf", "locked")]);
    let _lock = fs::File::options().read(true).share_mode(0).open(tree.path("a.sgf")).unwrap();
    tree.run(&format!("a.ngf {flags}"))
}

#[test]
fn an_output_that_cannot_be_read_is_kept_with_the_systems_reason() {
    run_over_an_unreadable_output("-o a.sgf").exits(1).says("a.sgf is kept: it cannot be read: ");
    for flags in ["--beside", "--beside -u"] {
        let ran = run_over_an_unreadable_output(flags).exits(1).says("[output-unreadable]");
        ran.says("cannot be read: ").says("(os error ");
    }
    let allowed = run_over_an_unreadable_output("--beside --allow output-unreadable");
    allowed.has_no_news().says("1 skipped");
}

#[test]
fn a_named_file_that_cannot_be_read_is_not_passed_over_as_sgf() {
    run_over_an_unreadable_output("a.sgf -d out").exits(1).says("a.sgf: error").says("(os error ");
}

#[test]
fn a_read_only_output_is_kept_and_named_if_it_is_out_of_date() {
    for stored in [sgf_of(&opening().text()), String::new()] {
        let tree = Tree::of(&[("a.ngf", &ngf().text()), ("a.sgf", &stored)]);
        tree.make_read_only("a.sgf");
        for flags in ["", "-u --strict"] {
            let ran = tree.run(&format!("a.ngf --beside {flags}")).exits(0).says("1 skipped");
            ran.says("is kept: it is read-only, and is out of date").says("[output-outdated]");
        }
        tree.run("a.ngf --beside --allow output-outdated").has_no_news().says("1 skipped");
        tree.write("a.ngf", ngf().with(KOMI, 5).text());
        assert_eq!(tree.read("a.sgf"), stored);

        tree.run("a.ngf --beside -f").exits(0).says("replaced a.sgf");
        assert!(tree.path("a.sgf").metadata().unwrap().permissions().readonly());
        assert!(tree.read("a.sgf").contains("KM[5.5]"));
    }
}

#[test]
fn the_advice_on_a_read_only_output_with_a_correction_works() {
    let mended = sgf_with(unconfirmed(ngf()), "-e gbk");
    for (stored, input, advised, flags) in [
        (sgf_of(&ngf().text()), ngf().with(KOMI, 5).text().into(), "and pass -u/--update", "-u"),
        (mended, unconfirmed(ngf()).repeat(2), "encoding", "-e gbk"),
    ] {
        for destination in ["--beside", "-o a.sgf"] {
            let tree = Tree::of(&[("a.sgf", &stored)]);
            tree.write("a.ngf", &input);
            let writable = tree.path("a.sgf").metadata().unwrap().permissions();
            tree.make_read_only("a.sgf");
            let ran = tree.run(&format!("a.ngf {destination}")).exits(1).never_says("only copy");
            ran.says("; make it writable").says(advised);
            fs::set_permissions(tree.path("a.sgf"), writable).unwrap();
            tree.run(&format!("a.ngf {destination} {flags}")).exits(0).says("replaced a.sgf");
        }
    }
}

/// These are the three versions of our SGF. The first has no `RU`, and only the last a checksum.
#[test]
fn the_outputs_of_earlier_releases_fail_no_run() {
    let input = released("right.ngf");
    for (release, status) in [("0.1.0", "skipped"), ("0.2.0", "unchanged"), ("0.3.0", "unchanged")]
    {
        let stored = String::from_utf8(released(&format!("right-{release}.sgf"))).unwrap();
        keeps(&input, &stored, "-u").has_no_news().says(&format!("1 {status}"));

        let longer = [&input, game("a").as_bytes()].concat();
        match release {
            "0.3.0" => replaces(longer, &stored, ""),
            _ => keeps(longer, &stored, "-u").exits(0).says("[output-edited]"),
        };
    }
    let wrong_side_to_play = String::from_utf8(released("black-first-0.3.0.sgf")).unwrap();
    replaces(released("black-first.ngf"), &wrong_side_to_play, "").says("[black-first]");
}

#[test]
fn one_edited_game_makes_the_whole_file_edited() {
    // This edit happens to give what the input gives now.
    let corrected = sgf_of(&ngf().with(WHITE, "falcons 4D*").text()).replace("falcons", "kestrel");
    let (input, short) = (ngf().text().repeat(2), sgf_of(&opening().text()));
    keeps(&input, corrected.repeat(2), "").has_no_news().says("1 unchanged");
    let with_notes = short.clone() + "my notes";
    for stored in [corrected.clone() + &short, short + &corrected, corrected, with_notes] {
        keeps(&input, stored, "-u").exits(0).says("1 skipped");
    }
}

proptest! {
    #![proptest_config(Config { cases: 4, rng_seed: RngSeed::Fixed(361), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_edit_of_one_byte_outside_ap_is_overwritten(
        edits in proptest::collection::vec(any::<(Index, bool, Option<u8>)>(), 100),
    ) {
        let untouched = sgf_of(&(game("a") + &opening().with(EVENT, "a").text()));
        let edited: Vec<_> = edits.iter().filter_map(|(at, removes, added)| {
            with_byte_edited(&untouched, at.index(untouched.len() + 1), (*removes).into(), *added)
        }).collect();
        let tree = Tree::of(&[("untouched.ngf", &game("a").repeat(2)), ("untouched.sgf", &untouched)]);
        for (number, bytes) in edited.iter().enumerate() {
            tree.write(format!("{number}.ngf"), game("a").repeat(2));
            tree.write(format!("{number}.sgf"), bytes);
        }
        tree.run(". --beside --update").says(": 1 ok, 0 unchanged");
        for (number, bytes) in edited.iter().enumerate() {
            prop_assert_eq!(&fs::read(tree.path(format!("{number}.sgf"))).unwrap(), bytes);
        }
    }
}
