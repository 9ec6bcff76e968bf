//! `--out-dir` and `--beside`

use crate::*;

/// Returns three inputs: one batch, several batches, and too large to buffer in memory.
pub fn inputs_of_each_size() -> [String; 3] {
    [game("a"), many_games(300), many_games(5000)]
}

#[test]
fn outputs_mirror_the_tree() {
    let dir = TestDir::new(&[
        ("games/a/x.NGF", &game("x")),
        ("games/v1.2.ngf", &game("v")),
        ("other/y.txt", &game("y")),
    ]);
    let result = dir.run("games/ other/y.txt -d out/new").exits(0);
    assert_eq!(
        result.stderr,
        "3 inputs: 3 ok, 0 unchanged, 0 skipped, 0 failed; 3 games, 0 warnings\n"
    );
    assert_eq!(dir.files("out/new"), ["a/x.sgf", "v1.2.sgf", "y.sgf"]);
    assert_eq!(dir.read("out/new/a/x.sgf"), dir.run("games/a/x.NGF").stdout);

    dir.run("games --beside -q").succeeds_silently();
    assert_eq!(dir.files("games"), ["a/x.NGF", "a/x.sgf", "v1.2.ngf", "v1.2.sgf"]);
}

#[test]
fn a_rerun_changes_nothing_even_after_an_upgrade() {
    for text in inputs_of_each_size() {
        let dir = TestDir::new(&[("0.ngf", &game("first")), ("a.ngf", &text)]);
        dir.run("a.ngf --beside").exits(0);
        dir.run(". --beside").exits(0).stderr_contains("1 ok, 1 unchanged");
        let older = dir.read("a.sgf").replace(env!("CARGO_PKG_VERSION"), "0.0.1-alpha.7");
        dir.write("a.sgf", &older);
        for flag in ["", "--update", "--force", "--skip-existing"] {
            dir.run(&format!("a.ngf --beside {flag}")).exits(0).stderr_contains("1 unchanged");
        }
        assert_eq!(dir.read("a.sgf"), older);
    }
}

#[test]
fn only_force_replaces_an_edited_output() {
    for text in inputs_of_each_size() {
        let dir = TestDir::new(&[("0.ngf", &game("first")), ("a.ngf", &text)]);
        let new_sgf = dir.run("a.ngf").stdout;
        for edited in [
            new_sgf.replacen(";W[gc]", ";W[gc]C[mine]", 1),
            new_sgf.clone() + "\nmine",
            new_sgf.replacen('\n', "", 1),
        ] {
            dir.write("out/a.sgf", &edited);
            for flags in ["", "-u", "--skip-existing"] {
                dir.run(&format!(". -d out {flags}")).exits(0).stderr_contains("1 skipped");
            }
            assert_eq!(dir.read("out/a.sgf"), edited);
            dir.run(". -d out -f")
                .exits(0)
                .stderr_contains("1 ok")
                .stderr_contains("note: replaced out/a.sgf, which was edited\n");
            assert_eq!(dir.read("out/a.sgf"), new_sgf);
        }
        assert_eq!(dir.files("out"), ["0.sgf", "a.sgf"]);
    }
}

#[test]
fn an_input_with_a_failed_record_writes_nothing() {
    for text in inputs_of_each_size() {
        let dir = TestDir::new(&[
            ("a.ngf", &format!("{text}{}{text}", game_with_error())),
            ("b.ngf", &game("b")),
            ("out/c.sgf", "old"),
        ]);
        dir.write("c.ngf", text + &game_with_warning());
        dir.run(". -d out --strict --force")
            .exits(1)
            .stderr_contains("1 ok")
            .stderr_contains("2 failed");
        assert_eq!(
            (dir.files("out"), &*dir.read("out/c.sgf")),
            (vec!["b.sgf".into(), "c.sgf".into()], "old")
        );
    }
}

#[test]
fn an_output_never_replaces_an_input_or_a_directory() {
    let text = game("misnamed");
    let dir = TestDir::new(&[
        ("x.sgf", &text),
        ("in/x.ngf", &game("x")),
        ("y.ngf", &text),
        ("y.sgf/keep", ""),
    ]);
    for arguments in ["x.sgf --beside -f", "in x.sgf -d . -f", "y.ngf --beside -f"] {
        dir.run(arguments).exits(1).stderr_contains("[output-protected]");
    }
    assert_eq!(dir.read("x.sgf"), text);
}

#[test]
fn force_never_replaces_an_input_that_is_an_edited_output_too() {
    let dir = TestDir::new(&[("in/x.ngf", &game("x"))]);
    dir.run("in -d .").exits(0);
    let edited = dir.read("x.sgf").replace("PB[", "C[mine]PB[");
    fs::write(dir.path("x.sgf"), &edited).unwrap();
    fs::hard_link(dir.path("x.sgf"), dir.path("in/notes.ngf")).unwrap();
    dir.run("in -d . -f").exits(1).stderr_contains("[output-protected]");
    assert_eq!(dir.read("x.sgf"), edited);
}

#[test]
fn a_failed_write_fails_only_its_input() {
    for text in inputs_of_each_size() {
        let dir = TestDir::new(&[
            ("in/a/x.ngf", &text),
            ("in/b.ngf", &text),
            ("out/a", "a file in the way"),
        ]);
        dir.run("in -d out")
            .exits(1)
            .stderr_contains("in/a/x.ngf: error: cannot write out/a/x.sgf");
        assert_eq!(dir.files("out"), ["a", "b.sgf"]);
    }
}

#[test]
fn the_summary_counts_only_games_that_are_in_an_output() {
    let dir = TestDir::new(&[
        ("a.ngf", &(many_games(2) + &game_with_error())),
        ("b.ngf", &game("b")),
        ("c.ngf", &game("c")),
        ("c.sgf", "mine"),
    ]);
    let result = dir
        .run(". --beside --skip-existing")
        .exits(1)
        .stderr_contains("1 skipped, 1 failed; 1 game,");
    result
        .stderr_contains(
            "a.ngf: note: no SGF is written for this file, because a record failed; use -o FILE to get its 2 valid games",
        )
        .stderr_lacks("c.ngf");
    TestDir::new(&[("a.ngf", &game_with_error())])
        .run("a.ngf --beside")
        .exits(1)
        .stderr_lacks("note:");
}

#[test]
fn keep_times_copies_the_inputs_mtime_to_new_outputs() {
    for text in inputs_of_each_size() {
        let dir = TestDir::new(&[("a.ngf", &text), ("forced/a.sgf", "old")]);
        set_mtime(&dir.path("a.ngf"), long_ago());
        for arguments in [
            "-d plain",
            "-d plain --keep-times",
            "-d new --keep-times",
            "--beside --keep-times",
            "-d forced -f --keep-times",
        ] {
            dir.run(&format!("a.ngf {arguments}")).exits(0);
        }
        let is_old = ["plain/a.sgf", "new/a.sgf", "a.sgf", "forced/a.sgf"]
            .map(|name| dir.mtime(name) == long_ago());
        assert_eq!(is_old, [false, true, true, true]);
    }
}

#[test]
fn runs_that_race_into_one_directory_all_succeed() {
    let dir = TestDir::new(&[("in/long.ngf", &many_games(5000))]);
    for number in 0..300 {
        dir.write(format!("in/{number}.ngf"), game("a"));
    }
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| dir.run("in -d out").exits(0).stderr_contains("0 failed"));
        }
    });
    assert_eq!(dir.files("out").len(), 301);
}
