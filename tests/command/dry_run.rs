//! `--dry-run`

use std::io::Write;
use std::process::Stdio;

use crate::rerun::sgf_of;
use crate::support::*;
use crate::*;

/// Asserts that a dry run changes nothing and predicts the real run. Returns the real run's result.
#[track_caller]
pub fn dry_run_then_run(dir: &TestDir, arguments: &str) -> RunResult {
    let before = dir.snapshot();
    let dry = dir.run(&format!("{arguments} --report - -n"));
    assert_eq!(dir.snapshot(), before, "{arguments}");
    let real = dir.run(&format!("{arguments} --report -"));
    assert_eq!((dry.code, &dry.stdout), (real.code, &real.stdout), "{dry:?}\n{real:?}");
    let file_messages = |result: &RunResult| {
        let text = result.stderr.replace("would replace ", "replaced ");
        let lines = text.lines().filter(|line| line.contains(": replaced ") || line.ends_with(']'));
        lines.map(String::from).collect::<Vec<_>>()
    };
    assert_eq!(file_messages(&dry), file_messages(&real));
    real
}

#[test]
fn lists_what_would_be_written_replaced_or_kept() {
    let existing = sgf_of(&ngf().text());
    let dir = TestDir::new(&[
        ("corrected.sgf", &sgf_of(&ngf().with(KOMI, 5).text())),
        ("edited.sgf", &existing.replace("SZ[", "C[mine]SZ[")),
        ("same.sgf", &existing),
    ]);
    for name in ["corrected", "edited", "new", "same"] {
        dir.write(format!("{name}.ngf"), ngf().text());
    }
    let before = dir.snapshot();
    let komi = r#"KM "5.5", but the input has "6.5""#;
    for (flags, code, corrected, edited) in [
        (
            "",
            1,
            format!("error: not replacing ./corrected.sgf: it has {komi}"),
            "keep ./edited.sgf, which is edited",
        ),
        (
            "-u",
            0,
            format!("would replace ./corrected.sgf: it had {komi}"),
            "keep ./edited.sgf, which is edited",
        ),
        (
            "-f",
            0,
            format!("would replace ./corrected.sgf: it had {komi}"),
            "replace ./edited.sgf, which was edited",
        ),
        (
            "--skip-existing",
            0,
            "would keep ./corrected.sgf\n".into(),
            "keep ./edited.sgf, which is edited",
        ),
    ] {
        let result = dir
            .run(&format!(". --beside --dry-run {flags}"))
            .exits(code)
            .stderr_contains(&corrected);
        let result = result
            .stderr_contains(&format!("would {edited}\n"))
            .stderr_contains("note: would write ./new.sgf\n");
        result
            .stderr_lacks("same.sgf")
            .stderr_lacks("replaced")
            .stderr_contains("this is a dry run");
    }
    dir.run("new.ngf -n -o all.sgf")
        .exits(0)
        .stderr_contains("ngf2sgf: note: would write all.sgf\n");
    dir.run("new.ngf -n -o edited.sgf")
        .exits(1)
        .stderr_contains("not replacing edited.sgf: it has been edited");
    assert_eq!(
        dir.run("new.ngf -n").exits(0).stderr_contains("would write standard output").stdout,
        ""
    );
    assert_eq!(dir.snapshot(), before);
}

#[test]
fn creates_no_directory_or_temporary_file_for_an_input_of_any_size() {
    // The second input's SGF is too large to buffer in memory.
    for text in [game("a"), ngf().with(EVENT, "a".repeat(60_000)).text().repeat(20)] {
        let dir = TestDir::new(&[("in/a/x.ngf", &text)]);
        for flags in ["--unset RU", "", "--set RU=AGA", "", "-u"] {
            for destination in ["-d out/new", "-o all.sgf"] {
                dry_run_then_run(&dir, &format!("in {destination} {flags}"));
            }
        }
    }
}

#[test]
fn needs_the_temporary_directory_only_to_compare_a_large_output() {
    let long = ngf().with(EVENT, "a".repeat(60_000)).text().repeat(20);
    for (text, is_long) in [(game("a"), false), (long, true)] {
        for destination in ["-o a.sgf", "--beside"] {
            let dir = TestDir::new(&[("a.ngf", &text)]);
            let without_temp_dir = || {
                let mut command = dir.command(&format!("a.ngf -n {destination}"));
                command.envs(["TMPDIR", "TMP"].map(|name| (name, dir.path("missing"))));
                run_command(command, "").stderr_lacks("cannot write")
            };
            without_temp_dir().exits(0).stderr_contains("would write a.sgf");
            dir.run("a.ngf --beside").exits(0);
            let result = without_temp_dir().exits(is_long.into());
            let is_named = result.stderr.contains("cannot compare a.sgf: the temporary directory ");
            assert_eq!(is_named && result.stderr.contains("missing"), is_long, "{result:?}");
        }
    }
}

#[test]
fn ignores_a_file_that_appears_after_the_new_sgf_was_discarded() {
    let dir = TestDir::new(&[]);
    let mut command = dir.command("-n -o a.sgf");
    let mut child = command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    // This exceeds the pipe buffer and the work queue, so the first games have been discarded when
    // `write_all` returns.
    let mut pipe = child.stdin.take().unwrap();
    pipe.write_all(many_games(10_000).as_bytes()).unwrap();
    dir.write("a.sgf", sgf_of(&game("g0")));
    drop(pipe);
    assert!(child.wait().unwrap().success());
}

#[test]
fn writes_the_report_unless_that_needs_a_new_directory() {
    let dir = TestDir::new(&[("a.ngf", &game("a"))]);
    dir.run("a.ngf -n -d out/new --report out/r --index i")
        .exits(0)
        .stderr_contains("would write out/r\n");
    assert_eq!(
        (dir.files("."), dir.path("out").exists()),
        (vec!["a.ngf".into(), "i".into()], false)
    );
    assert_eq!(json_lines(&dir.read("i"))[0]["output"], "out/new/a.sgf");
    dir.run("a.ngf -n -d out --report other/r").exits(1).stderr_contains("cannot write other/r");
}

#[test]
fn fails_if_the_output_could_not_be_created() {
    let dir = TestDir::new(&[("a.ngf", &game("a")), ("file", ""), ("a.sgf/x", "")]);
    for arguments in [
        "-d file",
        "-d file/below",
        "-d file --report r",
        "-o gone/a.sgf",
        "-o file/a.sgf",
        "--beside",
    ] {
        for flags in ["-n", ""] {
            dir.run(&format!("a.ngf {arguments} {flags}")).exits(1).stderr_lacks("would");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn fails_in_an_unwritable_directory_and_appends_to_no_stream() {
    let dir = TestDir::new(&[("a.ngf", &game("a")), ("locked/a.sgf", ""), ("log", "")]);
    // Root can write anywhere unless it drops `CAP_DAC_OVERRIDE`.
    let start =
        "chmod 555 locked; $([ $(id -u) = 0 ] && echo setpriv --bounding-set -dac_override)";
    for arguments in ["-d locked", "-d locked/new", "-o locked/new.sgf"] {
        shell(&dir, &format!(r#"{start} "$0" -n a.ngf {arguments}"#))
            .exits(1)
            .stderr_contains("cannot write");
    }
    shell(&dir, r#"chmod 755 locked; "$0" -n a.ngf -o /dev/fd/3 3>> log"#).exits(0);
    assert_eq!(dir.read("log"), "");
}

#[cfg(unix)]
#[test]
fn fails_if_the_file_name_would_be_too_long() {
    let name = "a".repeat(255);
    let dir = TestDir::new(&[(&name, &game("a"))]);
    dry_run_then_run(&dir, &format!("{name} --beside")).exits(1).stderr_contains("[write-failed]");
}
