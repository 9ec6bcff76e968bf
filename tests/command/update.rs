//! `--update`, and what a run without it says of the same outputs.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::per_file::all_sizes;
use crate::support::*;
use crate::*;

fn sgf_of(input: &str) -> String {
    Tree::of(&[]).feed("", input).exits(0).stdout
}

/// Converts an input beside a stored output, and gives the output afterwards too.
fn rerun(input: impl AsRef<[u8]>, stored: &str, flags: &str) -> (Ran, String) {
    let tree = Tree::of(&[("a.sgf", stored)]);
    tree.write("a.ngf", input);
    (tree.run(&format!("a.ngf --beside {flags}")), tree.read("a.sgf"))
}

#[track_caller]
fn keeps(input: impl AsRef<[u8]>, stored: &str, flags: &str) -> Ran {
    let (ran, output) = rerun(input, stored, flags);
    assert!(output == stored, "{ran:?}");
    ran
}

#[track_caller]
fn replaces(input: &str, stored: &str, flags: &str) {
    let (ran, output) = rerun(input, stored, flags);
    assert!(output == sgf_of(input), "{ran:?}");
    ran.exits(0).says("1 ok").says("0 warnings");
}

#[test]
fn an_untouched_output_that_the_input_has_outgrown_is_replaced() {
    for before in all_sizes() {
        let input = before.clone() + &game("last");
        for last in [ngf_of("Bcg Wgc").text(), game("misread"), String::new()] {
            let stored = sgf_of(&(before.clone() + &last));
            let ran = keeps(&input, &stored, "").exits(1).says("--update").says("[output-exists]");
            assert!(!ran.stderr.contains("--force"));
            replaces(&input, &stored, "-u");
        }
    }
    keeps(game("a"), &sgf_of(&game("b")), "--skip-existing").exits(0).says("1 skipped");
}

#[test]
fn another_releases_output_with_all_the_moves_is_outdated() {
    let stored = of_other_release(&sgf_of(&game("misread")));
    keeps(game("a"), &stored, "--strict").exits(0).says("1 unchanged").says("[output-outdated]");
    replaces(&game("a"), &stored, "--update");
    keeps(game("a") + &game("b"), &stored, "").exits(1).says("--update");
}

#[test]
fn an_output_with_more_than_its_input_may_be_the_only_copy() {
    let stored = sgf_of(&many_games(2));
    for input in [game("a"), game("a") + &ngf_of("Bcg").text(), ngf_of("Baa").text().repeat(2)] {
        for flags in ["", "--update"] {
            keeps(&input, &stored, flags).exits(1).says("a.sgf has").says("may be the only copy");
        }
        keeps(&input, &stored, "--skip-existing").exits(0).says("1 skipped");
        replaces(&input, &stored, "--force");
    }
}

#[test]
fn an_edited_or_foreign_output_is_kept_and_named() {
    let annotated = sgf_of(&game("a")).replace(";W[gc]", ";W[gc]C[mine]");
    for stored in [&*annotated, "(;GM[1];B[cg])\n", ""] {
        let ran = keeps(game("a"), stored, "--update --strict").exits(0).says("1 skipped");
        ran.says("warning: a.sgf differs").says("[output-edited]");
        keeps(game("a"), stored, "--update --allow output-edited").exits(0).says("0 warnings");
        let stderr = keeps(game("a"), stored, "").exits(1).stderr;
        assert!(stderr.find("--update").unwrap() < stderr.find("--force").unwrap());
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
        assert!(rerun(&input, &corrected, "--force").1.contains("PB[marten]"));

        let ran = keeps(&input, &stored.replacen(";W[gc]", ";W[gc]C[mine]", 1), flags);
        ran.exits(flags.is_empty().into()).says("may be your own work");
    }
}

proptest! {
    #![proptest_config(Config { cases: 4, rng_seed: RngSeed::Fixed(361), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_edit_of_one_byte_outside_ap_is_overwritten(
        edits in proptest::collection::vec(any::<(Index, bool, Option<u8>)>(), 100),
    ) {
        let untouched = sgf_of(&(game("a") + &ngf_of("Bcg Wgc").text()));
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
