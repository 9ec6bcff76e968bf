//! What a run does with an untouched output that differs.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::per_file::all_sizes;
use crate::support::*;
use crate::*;

pub fn sgf_of(input: &str) -> String {
    sgf_with(input, "")
}

fn sgf_with(input: impl AsRef<[u8]>, flags: &str) -> String {
    Tree::of(&[]).feed(flags, input.as_ref()).exits(0).stdout
}

/// Converts an input beside a stored output, and gives the output afterwards too.
fn rerun(input: impl AsRef<[u8]>, stored: impl AsRef<[u8]>, flags: &str) -> (Ran, Vec<u8>) {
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
fn replaces(input: impl AsRef<[u8]>, stored: &str, flags: &str) -> Ran {
    let (ran, output) = rerun(&input, stored, flags);
    let fresh = sgf_with(input, flags.trim_start_matches("-u"));
    assert!(output == fresh.as_bytes() && fresh != stored, "{ran:?}");
    ran.exits(0).says("a.ngf: note: replaced a.sgf\n").says("1 ok").never_says("[output-")
}

/// Checks that the input fails even under `-u`, which is therefore not advised.
#[track_caller]
fn is_the_only_copy(input: impl AsRef<[u8]>, stored: &str, flags: &str) -> Ran {
    keeps(&input, stored, &format!("-u {flags}")).exits(1).says("may be the only copy");
    keeps(input, stored, flags).exits(1).says("[output-exists]").never_says("-u")
}

/// Checks that the input fails with the advice of `-u`, and that this works.
#[track_caller]
fn needs_update(input: impl AsRef<[u8]>, stored: &str, flags: &str) -> Ran {
    replaces(&input, stored, &format!("-u {flags}"));
    keeps(input, stored, flags).exits(1).says("pass -u/--update").says("[output-exists]")
}

/// The first two moves of a game.
fn opening() -> Ngf {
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
    is_the_only_copy(&a, &stored, "").says("has a game that the input lacks (game 2)");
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
    // All of a game's moves do show that it is the same game.
    let input = ngf().with(WHITE, "kite 4D*").with(DATE, "20200101 [10:00]");
    needs_update(input.text(), &sgf_of(&ngf().text()), "");
}

#[test]
fn a_mended_name_changes_only_if_the_run_names_an_encoding() {
    let in_gbk = |record: Ngf| encode(&record.text(), "gbk");
    for input in [
        unconfirmed(ngf()),
        in_gbk(ngf().with(EVENT, "清风")),
        in_gbk(ngf().gi(&["GI1", "IDB[2] 清风[EndTxt]"])),
        in_gbk(ngf().with(WHITE, "Jos茅 1D")),
    ] {
        let mended = sgf_with(&input, "-e gbk");
        replaces(&input, &sgf_with(&input, ""), "-e gbk");
        for flags in ["", "-u", "--skip-existing"] {
            keeps(&input, &mended, flags).has_no_news().says("1 unchanged").says("0 warnings");
        }
        assert_eq!(rerun(&input, &mended, "-f").1, sgf_with(&input, "").as_bytes());
    }
    let input = unconfirmed(ngf());
    for wrong in ["", "-e big5", "-e sjis", "-e tis-620", "-e cp1252"] {
        replaces(&input, &sgf_with(&input, wrong), "--prefer-encoding gbk");
    }
    // A wrong encoding may lose some of the bytes, in either of the two runs.
    let input = encode(&ngf().with(EVENT, "a清风").text(), "gbk");
    replaces(&input, &sgf_with(&input, "-e utf-8"), "-e gbk");
    replaces(&input, &sgf_with(&input, "-e gbk"), "-e utf-8");
    // In Windows-1252, these bytes hold a control character and a no-break space.
    let input = encode(&ngf().with(EVENT, "大会、あ").text(), "sjis");
    replaces(&input, &sgf_with(&input, "-e cp1252"), "-e sjis");
}

#[test]
fn a_corrected_name_is_no_mended_one() {
    let in_cp949 =
        |name: &str, komi| encode(&ngf().with(WHITE, name).with(KOMI, komi).text(), "euc-kr");
    let stored = sgf_with(in_cp949("돌부쳐 1D", 6), "");
    for komi in [5, 6] {
        needs_update(in_cp949("돌부처 1D", komi), &stored, "")
            .says(r#""돌부쳐", and the input has "돌부처""#);
    }
    let named = |name: &str| ngf().with(EVENT, name).text();
    for (old, new) in [("a b", "ab"), ("솔 개", "솔개"), ("a솔", "a"), ("a", "a솔")] {
        needs_update(named(new), &sgf_of(&named(old)), "");
    }
}

#[test]
fn a_name_that_looks_like_a_lost_result_is_still_a_correction() {
    let named = |name: &str| ngf().with(EVENT, name).text();
    needs_update(named("Class A+"), &sgf_of(&named("Class A+B")), "");
}

#[test]
fn a_mended_output_fails_if_anything_else_differs_and_the_advice_works() {
    let in_gi = |tail: &[&str]| encode(&ngf().with(WHITE, "清风 1D").gi(tail).text(), "gbk");
    let whole = unconfirmed(ngf());
    for (earlier, input, flags, advised) in [
        (unconfirmed(opening()), whole.clone(), "", ""),
        (unconfirmed(ngf().with(RESULT, "Progressing!")), whole.clone(), "", ""),
        (whole.clone(), whole.repeat(2), "", ""),
        (whole.clone(), [ngf_of("Baa").text().as_bytes(), &whole].concat(), "", ""),
        (in_gi(&["GI0"]), in_gi(&["GI1", "IDB[2] Slow[EndTxt]"]), "", ""),
        (whole.clone(), whole.clone(), "--unset PB", ""),
        (whole.clone(), unconfirmed(ngf().with(KOMI, 5)), "", "-u"),
    ] {
        let mended = sgf_with(&earlier, "-e gbk");
        for update in ["", "-u"] {
            let ran = keeps(&input, &mended, &format!("{update} {flags}")).exits(1);
            let advice = format!("--encoding and -d . and {advised}");
            ran.says("has PW \"清风\", and")
                .says(&format!("{} [output-exists]", advice.trim_end_matches(" and ")));
        }
        replaces(&input, &mended, &format!("{advised} {flags} -e gbk"));
    }
    is_the_only_copy(unconfirmed(opening()), &sgf_with(&whole, "-e gbk"), "");
}

#[test]
fn the_advice_on_a_guess_mends_the_output_where_it_is() {
    for (folder, shown) in [("a", "sgf/a"), ("a&b", "\"sgf/a&b\"")] {
        let (tree, input) = (Tree::of(&[]), format!("games/{folder}/x.ngf"));
        tree.write(&input, unconfirmed(ngf()));
        let ran = tree.run("games -d sgf").exits(0);
        let shown = if cfg!(windows) { format!("\"sgf/{folder}\"") } else { shown.into() };
        ran.says(&format!("on its own with --encoding and -d {shown},"));
        tree.run(&format!("{input} --encoding gbk -d sgf/{folder}")).exits(0);
        tree.run("games -d sgf").has_no_news();
        assert_eq!(tree.files("sgf"), [format!("{folder}/x.sgf")]);
        assert!(tree.read(format!("sgf/{folder}/x.sgf")).contains("清风"));
    }
}

#[test]
fn line_ends_and_a_byte_order_mark_are_no_edits() {
    let saved: [fn(&str) -> String; 4] = [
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
fn an_empty_output_is_written_like_a_missing_one() {
    for input in all_sizes() {
        for stored in ["", "\u{feff}"] {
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
    // Root reads any file, unless it gives up that right.
    let is_root = fs::File::open(tree.path("a.sgf")).is_ok();
    let start = if is_root { "setpriv --bounding-set -dac_override,-dac_read_search" } else { "" };
    let ran = shell(&tree, &format!("{start} \"$0\" a.ngf {flags}"));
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
    run_over_an_unreadable_output("-o a.sgf").exits(1).says("because it cannot be read: ");
    for flags in ["--beside", "--beside -u"] {
        let ran = run_over_an_unreadable_output(flags).exits(1).says("[output-unreadable]");
        ran.says("cannot be read: ").says("(os error ");
    }
    let allowed = run_over_an_unreadable_output("--beside --allow output-unreadable");
    allowed.has_no_news().says("1 skipped");
}

#[test]
fn a_read_only_output_is_kept_and_named_if_it_is_out_of_date() {
    for stored in [sgf_of(&opening().text()), String::new()] {
        let tree = Tree::of(&[("a.ngf", &ngf().text()), ("a.sgf", &stored)]);
        let mut permissions = tree.path("a.sgf").metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(tree.path("a.sgf"), permissions).unwrap();
        for flags in ["", "-u --strict"] {
            let ran = tree.run(&format!("a.ngf --beside {flags}")).exits(0).says("1 skipped");
            ran.says("is kept: it is read-only, and is out of date").says("[output-outdated]");
        }
        // `-u` would not replace it, so it is not advised.
        tree.write("a.ngf", ngf().with(KOMI, 5).text());
        tree.run("a.ngf --beside").exits((!stored.is_empty()).into()).never_says("-u");
        assert_eq!(tree.read("a.sgf"), stored);

        tree.run("a.ngf --beside -f").exits(0).says("replaced a.sgf");
        assert!(tree.path("a.sgf").metadata().unwrap().permissions().readonly());
        assert!(tree.read("a.sgf").contains("KM[5.5]"));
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
    for stored in [corrected.clone() + &short, short + &corrected, corrected] {
        keeps(&input, stored, "-u").exits(0).says("[output-edited]");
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
