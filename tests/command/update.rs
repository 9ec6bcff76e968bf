//! What `--update` replaces and keeps, and what a run without it does with the same outputs.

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

/// The first of the flags says what to do with outputs, and any others what to write.
#[track_caller]
fn replaces(input: impl AsRef<[u8]>, stored: &str, flags: &str) -> Ran {
    let (ran, output) = rerun(&input, stored, flags);
    let fresh = sgf_with(input, flags.split_once(' ').unwrap_or_default().1);
    assert!(output == fresh.as_bytes() && fresh != stored, "{ran:?}");
    ran.exits(0).says("1 ok").never_says("[output-")
}

#[track_caller]
fn is_the_only_copy(input: impl AsRef<[u8]>, stored: &str, flags: &str) -> Ran {
    keeps(input, stored, flags).exits(1).says("may be the only copy").says("[output-exists]")
}

/// The first two moves of a game.
fn opening() -> Ngf {
    ngf_of("Bcg Wgc")
}

/// A record in GBK in which nothing confirms the encoding, so that it is guessed wrongly.
pub fn unconfirmed(record: Ngf) -> Vec<u8> {
    encode(&record.with(WHITE, "清风 1D").text(), "gbk")
}

#[test]
fn an_untouched_output_that_the_input_has_outgrown_is_replaced() {
    for before in all_sizes() {
        let input = before.clone() + &game("last");
        for last in [opening().text(), ngf_of("").text(), game("misread"), String::new()] {
            let stored = sgf_of(&(before.clone() + &last));
            let ran = keeps(&input, &stored, "").exits(1).says("--update").says("[output-exists]");
            assert!(!ran.stderr.contains("--force"));
            replaces(&input, &stored, "-u");
        }
    }
    keeps(game("a"), sgf_of(&game("b")), "--skip-existing").exits(0).says("1 skipped");
}

#[test]
fn another_releases_output_with_all_the_moves_is_outdated() {
    let stored = of_other_release(&sgf_of(&game("misread")));
    keeps(game("a"), &stored, "--strict").exits(0).says("1 unchanged").says("[output-outdated]");
    replaces(game("a"), &stored, "--update");
    keeps(game("a"), &stored, "--skip-existing").exits(0).says("[output-outdated]");
    keeps(game("a") + &game("b"), &stored, "").exits(1).says("--update");
}

#[test]
fn an_output_with_more_than_its_input_may_be_the_only_copy() {
    let stored = sgf_of(&many_games(2));
    for input in [game("a"), game("a") + &ngf_of("Bcg").text(), ngf_of("Baa").text().repeat(2)] {
        for flags in ["", "--update"] {
            is_the_only_copy(&input, &stored, flags).says("a.sgf has a game or moves");
        }
        keeps(&input, &stored, "--skip-existing").exits(0).says("1 skipped");
        replaces(&input, &stored, "--force");
    }
}

#[test]
fn another_game_with_the_same_opening_replaces_nothing() {
    for before in ["".into(), many_games(300)] {
        let after = |record: Ngf| before.clone() + &record.text();
        for (stored, input) in [(opening(), ngf()), (ngf_of(""), ngf()), (ngf_of(""), ngf_of(""))] {
            let stored = sgf_of(&after(stored));
            for (line, text) in
                [(DATE, "20190413"), (DATE, ""), (WHITE, "kite"), (BLACK, "솔개 3단")]
            {
                let input = after(input.clone().with(line, text));
                is_the_only_copy(input, &stored, "-u").says("another date or other players");
            }
            replaces(after(input.with(WHITE, "kestrel 5D")), &stored, "-u");
        }
    }
    // All of a game's moves do show that it is the same game.
    replaces(ngf().with(WHITE, "kite").with(DATE, "20200101").text(), &sgf_of(&ngf().text()), "-u");
}

#[test]
fn a_name_that_differs_only_through_the_options_is_no_other_player() {
    let stored = sgf_of(&(game("a") + &opening().text()));
    for flags in ["-u --set PW=Kite", "-u --unset PW", "-u --set DT=2020 --unset PB"] {
        replaces(game("a") + &ngf().text(), &stored, flags);
        is_the_only_copy(game("a") + &ngf().with(WHITE, "kite").text(), &stored, flags);
    }
    for earlier in ["", "-e big5"] {
        let stored = sgf_with(unconfirmed(opening()), earlier);
        for flags in ["-u -e gbk", "-u --prefer-encoding gbk"] {
            replaces(unconfirmed(ngf()), &stored, flags);
            is_the_only_copy(encode(&ngf().with(WHITE, "苍鹭 1D").text(), "gbk"), &stored, flags);
        }
    }
    let utf16 = |record: Ngf| {
        encode(&format!("\u{feff}{}", record.with(WHITE, "清风 1D").text()), "utf-16le")
    };
    replaces(utf16(ngf()), &sgf_with(utf16(opening()), ""), "-u --set PW=Ma");
}

#[test]
fn a_download_that_lacks_the_result_replaces_nothing() {
    let with = |result| ngf().with(RESULT, result).text();
    for (stored, input) in [
        ("Black wins by resign!", ""),
        ("Black wins by resign!", "Progressing!"),
        ("Black wins by resign!", "Black wins"),
        ("White wins", "Progressing!"),
    ] {
        let stored = sgf_of(&with(stored));
        for stored in [of_other_release(&stored), stored.clone()] {
            is_the_only_copy(with(input), &stored, "-u").says("a result that the input lacks");
        }
        is_the_only_copy(with(input), &stored, "-u --unset PB");
        replaces(with(input), &stored, "-u --unset RE");
    }
    for (stored, input) in [("Progressing!", ""), ("Black wins", "B+3.5"), ("B+R", "Draw")] {
        replaces(with(input), &sgf_of(&with(stored)), "-u");
    }
}

#[test]
fn a_download_that_lacks_a_comment_replaces_nothing() {
    let with = |comment: &str| ngf().gi(&["GI1", &format!("IDB{comment}[EndTxt]")]).text();
    let stored = sgf_of(&with("[2] Too slow"));
    for input in
        [ngf().gi(&["GI0"]).text(), with("[2] Too"), with("[2] Good"), with("[3] Too slow")]
    {
        is_the_only_copy(&input, &stored, "-u").says("a comment that the input lacks");
        is_the_only_copy(&input, &stored, "-u --unset GC");
    }
    replaces(with("[2] Too slow, I think"), &stored, "-u");
    let long = |end: &str| with(&format!("[2] {}{end} [sic]", "Too slow. ".repeat(10)));
    is_the_only_copy(long("Yes"), &sgf_of(&long("No")), "-u").says("a comment that the input");

    let remarked =
        [gib().with("GCMT:", "GCMT:Final").0, ngf().gi(&["GI0"]).with(4, "GIHall").text()];
    for (stored, input) in remarked.iter().zip([gib().0, ngf().gi(&["GI0"]).text()]) {
        is_the_only_copy(&input, &sgf_of(stored), "-u").says("a comment that the input lacks");
        replaces(&input, &sgf_of(stored), "-u --unset GC");
        replaces(stored, &sgf_of(stored), "-u --set RU=AGA");
    }
    // An unreadable line is kept in GC, but is no comment.
    replaces(ngf().text(), &sgf_of(&doubtful_game()), "-u");
}

#[test]
fn a_guess_never_undoes_a_choice() {
    let input = unconfirmed(ngf());
    assert!(!sgf_with(&input, "").contains("清风"));
    for mend in ["-e gbk", "--prefer-encoding gbk", "--set PW=Ma"] {
        let mended = sgf_with(&input, mend);
        replaces(&input, &sgf_with(&input, ""), &format!("-u {mend}"));
        keeps(&input, &mended, "-u").has_no_news();
        keeps(&input, &mended, "").exits(0).says("1 unchanged").says("[encoding-guess]");
        replaces(&input, &mended, "-u --set PW=솔개");
        replaces(&input, &mended, "--force");
    }
    let in_gbk = |record: Ngf| encode(&record.text(), "gbk");
    let commented = ngf().gi(&["GI1", "IDB[2] 清风[EndTxt]"]);
    let passing_for_utf8 = ngf().with(WHITE, "Jos茅 1D");
    for input in [ngf().with(EVENT, "清风"), commented, passing_for_utf8].map(in_gbk) {
        let mended = sgf_with(&input, "-e gbk");
        replaces(&input, &sgf_with(&input, ""), "-u -e gbk");
        keeps(&input, &mended, "-u").has_no_news();
    }
}

#[test]
fn a_mended_output_that_falls_behind_is_kept_and_named() {
    let in_gi = |tail: &[&str]| encode(&ngf().with(WHITE, "清风 1D").gi(tail).text(), "gbk");
    for (earlier, input) in [
        (unconfirmed(opening()), unconfirmed(ngf())),
        (unconfirmed(ngf().with(RESULT, "Progressing!")), unconfirmed(ngf())),
        (unconfirmed(ngf()), unconfirmed(ngf()).repeat(2)),
        (in_gi(&["GI0"]), in_gi(&["GI1", "IDB[2] Slow[EndTxt]"])),
    ] {
        for mend in ["-e gbk", "--set PW=Ma"] {
            let mended = sgf_with(&earlier, mend);
            let ran =
                keeps(&input, &mended, "-u").exits(0).says("a.sgf is kept: it is out of date");
            ran.says(" -e/").says("[output-outdated]").never_says("[encoding-guess]");
            keeps(&input, &mended, "").exits(1).says(" -e/");
        }
        replaces(&input, &sgf_with(&earlier, "-e gbk"), "-u -e gbk");
        replaces(&input, &sgf_with(&earlier, ""), "-u");
    }
    let mended = sgf_with(unconfirmed(opening()), "-e gbk");
    is_the_only_copy(unconfirmed(ngf().with(BLACK, "kite")), &mended, "-u");
    keeps(unconfirmed(opening()), &mended, "-u --unset RE").has_no_news();
}

#[test]
fn names_that_are_no_guess_do_replace_others() {
    let confirmed = encode(&ngf().with(WHITE, "清风 五段").text(), "gbk");
    for earlier in ["-e big5", "--set PW=Ma"] {
        replaces(&confirmed, &sgf_with(&confirmed, earlier), "-u");
    }
    let input = unconfirmed(ngf());
    replaces(&input, &sgf_with(&input, "--set PB=Kite"), "-u");
    replaces(&input, &sgf_with(&input, "--unset PW"), "-u");
}

#[test]
fn line_ends_and_a_byte_order_mark_are_no_edits() {
    let saved: [fn(&str) -> String; 4] = [
        |sgf| sgf.replace('\n', "\r\n"),
        |sgf| format!("\u{feff}{sgf}"),
        |sgf| sgf.trim_end().into(),
        |sgf| format!("\u{feff}{}", sgf.trim_end().replace('\n', "\r\n")),
    ];
    let input = released("right.ngf");
    for save in saved {
        for name in ["right-0.1.0.sgf", "right-0.2.0.sgf", "right-0.3.0.sgf"] {
            let stored = save(str::from_utf8(&released(name)).unwrap());
            keeps(&input, &stored, "").exits(0).says("1 unchanged").says("0 warnings");
        }
        let stored = save(str::from_utf8(&released("right-0.3.0.sgf")).unwrap());
        replaces([&input, game("a").as_bytes()].concat(), &stored, "-u");
        replaces(game("a").repeat(2), &save(&sgf_of(&(game("a") + &opening().text()))), "-u");
    }
}

#[test]
fn an_empty_output_is_replaced() {
    for input in all_sizes() {
        replaces(&input, "", "-u").says("note: replaced a.sgf");
        replaces(&input, "\u{feff}", "");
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
    let ran = shell(&tree, &format!("{start} \"$0\" a.ngf --beside {flags}"));
    assert_eq!(tree.path("a.sgf").metadata().unwrap().len(), "locked".len() as u64);
    ran
}

#[cfg(windows)]
pub fn run_over_an_unreadable_output(flags: &str) -> Ran {
    use std::os::windows::fs::OpenOptionsExt;

    let tree = Tree::of(&[("a.ngf", &game("a")), ("a.sgf", "locked")]);
    let _lock = fs::File::options().read(true).share_mode(0).open(tree.path("a.sgf")).unwrap();
    tree.run(&format!("a.ngf --beside {flags}"))
}

#[test]
fn an_output_that_cannot_be_read_is_kept_with_the_systems_reason() {
    for (flags, code, name) in [("-u", 0, "[output-unreadable]"), ("", 1, "[output-exists]")] {
        let ran = run_over_an_unreadable_output(flags).exits(code).says(name);
        ran.says("cannot be read: ").says("(os error ").never_says("own work");
    }
    run_over_an_unreadable_output("").says("--update or --skip-existing to keep it");
}

#[test]
fn a_read_only_output_is_kept_and_named_if_it_is_out_of_date() {
    for stored in [sgf_of(&opening().text()), String::new()] {
        let tree = Tree::of(&[("a.ngf", &ngf().text()), ("a.sgf", &stored)]);
        let mut permissions = tree.path("a.sgf").metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(tree.path("a.sgf"), permissions).unwrap();
        let ran = tree.run("a.ngf --beside -u").exits(0).says("1 skipped");
        ran.says("a.sgf is kept: it is read-only, and is out of date").says("[output-outdated]");
        tree.run("a.ngf --beside").exits(1).says("a.sgf is read-only");
        assert_eq!(tree.read("a.sgf"), stored);
    }
}

#[test]
fn the_wrong_side_to_play_of_an_earlier_release_is_mended() {
    let input = released("black-first.ngf");
    let stored = String::from_utf8(released("black-first-0.3.0.sgf")).unwrap();
    keeps(&input, &stored, "").exits(0).says("1 unchanged").says("[output-outdated]");
    replaces(&input, &stored, "-u").says("[black-first]");
    for flags in ["", "-u"] {
        keeps(&input, released("black-first-0.2.0.sgf"), flags).exits(0).says("differs in PL");
    }
}

#[test]
fn an_output_without_a_checksum_is_left_alone() {
    let input = released("right.ngf");
    for (name, flags) in [("0.1.0", ""), ("0.1.0", "-u"), ("0.2.0", ""), ("0.2.0", "-u")] {
        let stored = String::from_utf8(released(&format!("right-{name}.sgf"))).unwrap();
        keeps(&input, &stored, flags).exits(0).says("1 unchanged").says("0 warnings");

        let corrected = stored.replacen("marten", "martin", 1).replacen("B+R", "B+T", 1);
        let ran = keeps(&input, &corrected, flags).exits(0).says("1 unchanged");
        let ran =
            ran.says("differs in PB, RE; the change may be your own").says("[output-outdated]");
        assert!(!ran.stderr.contains("--force"));
        replaces(&input, &corrected, "--force");

        let ran = keeps(&input, stored.replacen(";W[gc]", ";W[gc]C[mine]", 1), flags);
        ran.exits(flags.is_empty().into()).says("0 unchanged");
    }
}

proptest! {
    #![proptest_config(Config { cases: 4, rng_seed: RngSeed::Fixed(361), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_edit_of_one_byte_outside_ap_is_overwritten(
        edits in proptest::collection::vec(any::<(Index, bool, Option<u8>)>(), 100),
    ) {
        let untouched = sgf_of(&(game("a") + &opening().text()));
        let edited: Vec<_> = edits.iter().filter_map(|(at, removes, added)| {
            with_byte_edited(&untouched, at.index(untouched.len() + 1), (*removes).into(), *added)
        }).collect();
        let tree = Tree::of(&[("untouched.ngf", &game("a").repeat(2)), ("untouched.sgf", &untouched)]);
        for (number, bytes) in edited.iter().enumerate() {
            tree.write(format!("{number}.ngf"), game("a").repeat(2));
            tree.write(format!("{number}.sgf"), bytes);
        }
        tree.run(". --beside --update").exits(0).says(&format!("1 ok, 0 unchanged, {} skipped", edited.len()));
        for (number, bytes) in edited.iter().enumerate() {
            prop_assert_eq!(&fs::read(tree.path(format!("{number}.sgf"))).unwrap(), bytes);
        }
    }
}
