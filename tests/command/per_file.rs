//! `--out-dir` and `--beside`

use crate::*;

/// An input in one batch, in several, and too long to wait in memory. The rules are the same.
pub fn all_sizes() -> [String; 3] {
    [game("a"), many_games(300), many_games(5000)]
}

#[test]
fn outputs_mirror_the_tree() {
    let tree = Tree::of(&[
        ("games/a/x.NGF", &game("x")),
        ("games/v1.2.ngf", &game("v")),
        ("other/y.txt", &game("y")),
    ]);
    let ran = tree.run("games/ other/y.txt -d out/new").exits(0);
    assert_eq!(
        ran.stderr,
        "3 inputs: 3 ok, 0 unchanged, 0 skipped, 0 failed; 3 games, 0 warnings\n"
    );
    assert_eq!(tree.files("out/new"), ["a/x.sgf", "v1.2.sgf", "y.sgf"]);
    assert_eq!(tree.read("out/new/a/x.sgf"), tree.run("games/a/x.NGF").stdout);

    tree.run("games --beside -q").succeeds_silently();
    assert_eq!(tree.files("games"), ["a/x.NGF", "a/x.sgf", "v1.2.ngf", "v1.2.sgf"]);
}

#[test]
fn a_rerun_changes_nothing_even_after_an_upgrade() {
    for text in all_sizes() {
        let tree = Tree::of(&[("0.ngf", &game("first")), ("a.ngf", &text)]);
        tree.run("a.ngf --beside").exits(0);
        tree.run(". --beside").exits(0).says("1 ok, 1 unchanged");
        let older = tree.read("a.sgf").replace(env!("CARGO_PKG_VERSION"), "0.0.1-alpha.7");
        tree.write("a.sgf", &older);
        for flag in ["", "--update", "--force", "--skip-existing"] {
            tree.run(&format!("a.ngf --beside {flag}")).exits(0).says("1 unchanged");
        }
        assert_eq!(tree.read("a.sgf"), older);
    }
}

#[test]
fn only_force_replaces_an_edited_output() {
    for text in all_sizes() {
        let tree = Tree::of(&[("0.ngf", &game("first")), ("a.ngf", &text)]);
        let fresh = tree.run("a.ngf").stdout;
        for edited in [
            fresh.replacen(";W[gc]", ";W[gc]C[mine]", 1),
            fresh.clone() + "\nmine",
            fresh.replacen('\n', "", 1),
        ] {
            tree.write("out/a.sgf", &edited);
            for flags in ["", "-u", "--skip-existing"] {
                tree.run(&format!(". -d out {flags}")).exits(0).says("1 skipped");
            }
            assert_eq!(tree.read("out/a.sgf"), edited);
            tree.run(". -d out -f")
                .exits(0)
                .says("1 ok")
                .says("note: replaced out/a.sgf, which was edited\n");
            assert_eq!(tree.read("out/a.sgf"), fresh);
        }
        assert_eq!(tree.files("out"), ["0.sgf", "a.sgf"]);
    }
}

#[test]
fn an_input_with_a_failed_record_writes_nothing() {
    for text in all_sizes() {
        let tree = Tree::of(&[
            ("a.ngf", &format!("{text}{}{text}", bad_game())),
            ("b.ngf", &game("b")),
            ("out/c.sgf", "old"),
        ]);
        tree.write("c.ngf", text + &doubtful_game());
        tree.run(". -d out --strict --force").exits(1).says("1 ok").says("2 failed");
        assert_eq!(
            (tree.files("out"), &*tree.read("out/c.sgf")),
            (vec!["b.sgf".into(), "c.sgf".into()], "old")
        );
    }
}

#[test]
fn an_output_never_replaces_an_input_or_a_directory() {
    let text = game("misnamed");
    let tree = Tree::of(&[
        ("x.sgf", &text),
        ("in/x.ngf", &game("x")),
        ("y.ngf", &text),
        ("y.sgf/keep", ""),
    ]);
    for arguments in ["x.sgf --beside -f", "in x.sgf -d . -f", "y.ngf --beside -f"] {
        tree.run(arguments).exits(1).says("[output-protected]");
    }
    assert_eq!(tree.read("x.sgf"), text);
}

#[test]
fn force_never_replaces_an_input_that_is_an_edited_output_too() {
    let tree = Tree::of(&[("in/x.ngf", &game("x"))]);
    tree.run("in -d .").exits(0);
    let edited = tree.read("x.sgf").replace("PB[", "C[mine]PB[");
    fs::write(tree.path("x.sgf"), &edited).unwrap();
    fs::hard_link(tree.path("x.sgf"), tree.path("in/notes.ngf")).unwrap();
    tree.run("in -d . -f").exits(1).says("[output-protected]");
    assert_eq!(tree.read("x.sgf"), edited);
}

#[test]
fn a_failed_write_fails_only_its_input() {
    for text in all_sizes() {
        let tree =
            Tree::of(&[("in/a/x.ngf", &text), ("in/b.ngf", &text), ("out/a", "a file in the way")]);
        tree.run("in -d out").exits(1).says("in/a/x.ngf: error: cannot write out/a/x.sgf");
        assert_eq!(tree.files("out"), ["a", "b.sgf"]);
    }
}

#[test]
fn the_summary_counts_only_games_that_are_in_an_output() {
    let tree = Tree::of(&[
        ("a.ngf", &(many_games(2) + &bad_game())),
        ("b.ngf", &game("b")),
        ("c.ngf", &game("c")),
        ("c.sgf", "mine"),
    ]);
    let ran = tree.run(". --beside --skip-existing").exits(1).says("1 skipped, 1 failed; 1 game,");
    ran.says("a.ngf: note: nothing is written for this input; -o would write its 2 good games")
        .never_says("c.ngf");
    Tree::of(&[("a.ngf", &bad_game())]).run("a.ngf --beside").exits(1).never_says("note:");
}

#[test]
fn keep_times_dates_new_outputs_like_their_inputs() {
    for text in all_sizes() {
        let tree = Tree::of(&[("a.ngf", &text), ("forced/a.sgf", "old")]);
        set_time(&tree.path("a.ngf"), long_ago());
        for arguments in [
            "-d plain",
            "-d plain --keep-times",
            "-d new --keep-times",
            "--beside --keep-times",
            "-d forced -f --keep-times",
        ] {
            tree.run(&format!("a.ngf {arguments}")).exits(0);
        }
        let is_old = ["plain/a.sgf", "new/a.sgf", "a.sgf", "forced/a.sgf"]
            .map(|it| tree.time(it) == long_ago());
        assert_eq!(is_old, [false, true, true, true]);
    }
}

#[test]
fn runs_that_race_into_one_directory_all_succeed() {
    let tree = Tree::of(&[("in/long.ngf", &many_games(5000))]);
    (0..300).for_each(|number| tree.write(format!("in/{number}.ngf"), game("a")));
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| tree.run("in -d out").exits(0).says("0 failed"));
        }
    });
    assert_eq!(tree.files("out").len(), 301);
}
