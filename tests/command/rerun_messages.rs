//! What a rerun prints to standard error.

use crate::*;

/// Returns inputs of three sizes, each with a warning in its first and its last record.
fn inputs_with_warnings() -> [String; 3] {
    [0, 300, 5000].map(|count| game_with_warning() + &many_games(count) + &game_with_warning())
}

fn warning_count(result: &RunResult) -> usize {
    result.stderr.matches("[bad-komi]").count()
}

#[test]
fn warnings_are_printed_only_when_an_output_is_written() {
    for text in inputs_with_warnings() {
        let dir = TestDir::new(&[("a.ngf", &text), ("b.ngf", &game("b"))]);
        let first = dir.run("a.ngf b.ngf --beside").exits(0).stderr_lacks("replaced");
        assert_eq!(warning_count(&first), 2);
        dir.run(". --beside")
            .reports_no_changes()
            .stderr_contains("2 unchanged")
            .stderr_contains(" 0 warnings");

        dir.write("b.ngf", game("b") + &game("more"));
        let result = dir
            .run("a.ngf b.ngf --beside")
            .exits(0)
            .stderr_contains("1 ok, 1 unchanged")
            .stderr_contains(" 0 warnings");
        assert!(result.stderr.starts_with("b.ngf: note: replaced b.sgf\n2 inputs"), "{result:?}");

        dir.write("a.ngf", text + &game("more"));
        let result = dir.run("a.ngf b.ngf --beside").exits(0).stderr_contains(" 2 warnings");
        let (printed, _) = result.stderr.split_once("a.ngf: note: replaced a.sgf\n").unwrap();
        assert!(first.stderr.starts_with(printed) && warning_count(&result) == 2, "{result:?}");
    }
}

#[test]
fn the_report_and_check_still_have_every_warning() {
    for text in inputs_with_warnings() {
        let dir = TestDir::new(&[("a.ngf", &text)]);
        dir.run("a.ngf --beside --report first").exits(0);
        dir.run("a.ngf --beside --report again").reports_no_changes();
        assert_eq!(dir.read("again"), dir.read("first").replace("\"ok\"", "\"unchanged\""));
        dir.run("a.ngf --beside --set GN=x -q --report replaced").succeeds_silently();
        assert_eq!(dir.read("replaced"), dir.read("first"));

        for flags in
            ["--beside --skip-existing", "--beside -f --set GN=x", "--beside -u --set GN=x"]
        {
            dir.run(&format!("a.ngf {flags}")).reports_no_changes();
        }
        for flags in ["--check", "--beside -f"] {
            assert_eq!(
                warning_count(
                    &dir.run(&format!("a.ngf {flags}")).exits(0).stderr_contains(" 2 warnings")
                ),
                2
            );
        }
        assert_eq!(warning_count(&dir.run("a.ngf --beside --strict").exits(1)), 2);
    }
}

#[test]
fn a_failed_input_prints_its_warnings_on_every_run() {
    for text in inputs_with_warnings() {
        let dir = TestDir::new(&[("a.ngf", &format!("{text}{}{text}", game_with_error()))]);
        for _ in 0..2 {
            assert_eq!(
                warning_count(&dir.run("a.ngf --beside").exits(1).stderr_contains("[bad-size]")),
                4
            );
        }
    }
}

#[test]
fn any_number_of_warnings_can_be_buffered_until_the_input_ends() {
    let dir = TestDir::new(&[("a.ngf", &game_with_warning().repeat(8000))]);
    assert_eq!(warning_count(&dir.run("a.ngf --beside").exits(0)), 8000);
    dir.run("a.ngf --beside").reports_no_changes();

    // Without a temporary directory to spill to, the warnings are printed at once rather than lost.
    let mut command = dir.command("a.ngf -d out");
    command.envs(["TMPDIR", "TMP"].map(|name| (name, dir.path("gone"))));
    assert_eq!(
        warning_count(&run_command(command, "").exits(0).stderr_contains(" 8000 warnings")),
        8000
    );
}

#[test]
fn skipped_files_are_only_counted_when_nothing_changed() {
    let dir = TestDir::new(&[("in/a.ngf", &game("a")), ("in/b.zip", ""), ("empty/notes.txt", "")]);
    let result = dir
        .run("in empty -d out")
        .exits(0)
        .stderr_contains("empty: warning: found no .ngf or .gib files");
    result.stderr_contains("1 warning\nignored 1 ZIP archive\n");
    dir.run("in empty -d out")
        .reports_no_changes()
        .stderr_contains("0 warnings; ignored 1 ZIP archive\n");
    dir.run("in empty --check").stderr_contains("empty: warning").stderr_contains("\nignored");
}
