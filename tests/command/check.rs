//! `--check` with a destination.

use crate::rerun::{opening, sgf_of};
use crate::support::*;
use crate::*;

/// Each destination, and the file that `games/a.ngf` goes to.
const DESTINATIONS: [(&str, &str); 3] =
    [("-d sgf", "sgf/a.sgf"), ("--beside", "games/a.sgf"), ("-o all.sgf", "all.sgf")];

/// Runs `--check`, and asserts that no file or directory changes, not even its mtime.
#[track_caller]
fn check(dir: &TestDir, arguments: &str) -> RunResult {
    for name in dir.files(".") {
        set_mtime(&dir.path(name), long_ago());
    }
    let before = dir.snapshot();
    let result = dir.run(&format!("games --check {arguments}"));
    assert_eq!(dir.snapshot(), before);
    result
}

#[test]
fn it_fails_until_the_output_is_written_and_names_it_even_if_quiet() {
    for (destination, output) in DESTINATIONS {
        let dir = TestDir::new(&[]);
        for (input, verb) in [(opening(), "write"), (ngf(), "replace")] {
            dir.write("games/a.ngf", input.text());
            for quiet in ["", "-q"] {
                check(&dir, &format!("{destination} {quiet}"))
                    .exits(1)
                    .stderr_contains(&format!("would {verb} {output}\n"))
                    .stderr_contains("1 SGF file is missing or out of date; run without --check");
            }
            dir.run(&format!("games {destination}")).succeeds();
            check(&dir, destination).succeeds().stderr_lacks("would");
            check(&dir, &format!("{destination} -q")).succeeds_silently();
        }
        dir.write(output, with_other_version(&dir.read(output)));
        check(&dir, destination).succeeds();
    }
}

#[test]
fn it_obeys_the_flags_of_a_real_run() {
    for (destination, output) in DESTINATIONS {
        let existing = sgf_of(&ngf().with(KOMI, 5).text());
        let dir = TestDir::new(&[("games/a.ngf", &ngf().text()), (output, &existing)]);
        check(&dir, destination)
            .exits(1)
            .stderr_contains("[output-exists]")
            .stderr_lacks("without --check");
        check(&dir, &format!("{destination} -u")).exits(1).stderr_contains("would replace");
        check(&dir, &format!("{destination} --set KM=5.5")).succeeds();
    }
}

#[test]
fn a_review_with_the_whole_game_passes_and_only_outdated_files_are_named() {
    let review = sgf_of(&game("a")).replace(";B[cg]", ";B[cg]C[mine]");
    for (destination, output) in &DESTINATIONS[..2] {
        let dir = TestDir::new(&[("games/a.ngf", &game("a")), (output, &review)]);
        check(&dir, destination).succeeds();
        check(&dir, &format!("{destination} -f")).exits(1).stderr_contains("which was edited");
        dir.write("games/b.ngf", game("b"));
        dir.write("games/c.ngf", game("c"));
        check(&dir, destination).exits(1).stderr_contains("2 SGF files are").stderr_lacks("a.sgf");
    }
    // A real run with `-o` fails on any edited file.
    let dir = TestDir::new(&[("games/a.ngf", &game("a")), ("all.sgf", &review)]);
    check(&dir, "-o all.sgf").exits(1).stderr_contains("it has been edited");
}

#[test]
fn its_report_is_that_of_a_dry_run() {
    for (destination, _) in DESTINATIONS {
        let dir =
            TestDir::new(&[("games/a.ngf", &game("a")), ("games/b.ngf", &game_with_warning())]);
        let dry_run = dir.run(&format!("games -n {destination} --report -")).exits(0);
        assert_eq!(
            check(&dir, &format!("{destination} --report -")).exits(1).stdout,
            dry_run.stdout
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn it_passes_in_a_read_only_checkout() {
    for (destination, _) in DESTINATIONS {
        let dir = TestDir::new(&[("games/a.ngf", &game("a"))]);
        dir.run(&format!("games {destination}")).succeeds();
        // Only root can give the files away. An owner could still set their mtimes.
        shell(&dir, "chown -R 1234 . 2> /dev/null; chmod -R a+rX,a-w .").exits(0);
        let result = run_unprivileged(&dir, &format!("games --check {destination}"));
        shell(&dir, "chmod -R u+w .").exits(0);
        result.succeeds();
    }
}
