//! `--dry-run`

use std::io::Write;
use std::process::Stdio;

use crate::rerun::sgf_of;
use crate::support::*;
use crate::*;

/// Checks that a dry run changes nothing and foretells the real run, and gives the real run.
#[track_caller]
pub fn run_after_a_dry_run(tree: &Tree, arguments: &str) -> Ran {
    let before = tree.state();
    let dry = tree.run(&format!("{arguments} --report - -n"));
    assert_eq!(tree.state(), before, "{arguments}");
    let real = tree.run(&format!("{arguments} --report -"));
    assert_eq!((dry.code, &dry.stdout), (real.code, &real.stdout), "{dry:?}\n{real:?}");
    let about_files = |ran: &Ran| {
        let text = ran.stderr.replace("would replace ", "replaced ");
        let lines = text.lines().filter(|it| it.contains(": replaced ") || it.ends_with(']'));
        Vec::from_iter(lines.map(String::from))
    };
    assert_eq!(about_files(&dry), about_files(&real));
    real
}

#[test]
fn it_names_what_would_be_written_replaced_or_kept() {
    let stored = sgf_of(&ngf().text());
    let tree = Tree::of(&[
        ("corrected.sgf", &sgf_of(&ngf().with(KOMI, 5).text())),
        ("edited.sgf", &stored.replace("SZ[", "C[mine]SZ[")),
        ("same.sgf", &stored),
    ]);
    for name in ["corrected", "edited", "new", "same"] {
        tree.write(format!("{name}.ngf"), ngf().text());
    }
    let (before, komi) = (tree.state(), r#"KM "5.5", and the input has "6.5""#);
    for (flags, code, corrected, edited) in [
        (
            "",
            1,
            format!("error: ./corrected.sgf is kept: it has {komi}"),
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
        let ran = tree.run(&format!(". --beside --dry-run {flags}")).exits(code).says(&corrected);
        let ran = ran.says(&format!("would {edited}\n")).says("note: would write ./new.sgf\n");
        ran.never_says("same.sgf").never_says("replaced").says("this is a dry run");
    }
    tree.run("new.ngf -n -o all.sgf").exits(0).says("ngf2sgf: note: would write all.sgf\n");
    tree.run("new.ngf -n -o edited.sgf").exits(1).says("edited.sgf is kept: it is edited");
    assert_eq!(tree.run("new.ngf -n").exits(0).says("would write standard output").stdout, "");
    assert_eq!(tree.state(), before);
}

#[test]
fn it_makes_no_directory_and_no_draft_for_an_input_of_any_size() {
    // The second is too long to wait in memory.
    for text in [game("a"), ngf().with(EVENT, "a".repeat(60_000)).text().repeat(20)] {
        let tree = Tree::of(&[("in/a/x.ngf", &text)]);
        for flags in ["--unset RU", "", "--set RU=AGA", "", "-u"] {
            for destination in ["-d out/new", "-o all.sgf"] {
                run_after_a_dry_run(&tree, &format!("in {destination} {flags}"));
            }
        }
    }
}

#[test]
fn it_needs_room_only_to_compare_a_long_text_and_then_names_the_temporary_directory() {
    let long = ngf().with(EVENT, "a".repeat(60_000)).text().repeat(20);
    for (text, is_long) in [(game("a"), false), (long, true)] {
        for destination in ["-o a.sgf", "--beside"] {
            let tree = Tree::of(&[("a.ngf", &text)]);
            let without_room = || {
                let mut command = tree.command(&format!("a.ngf -n {destination}"));
                command.envs(["TMPDIR", "TMP"].map(|name| (name, tree.path("missing"))));
                finish(command, "").never_says("cannot write")
            };
            without_room().exits(0).says("would write a.sgf");
            tree.run("a.ngf --beside").exits(0);
            let ran = without_room().exits(is_long.into());
            let is_named = ran.stderr.contains("cannot compare a.sgf: the temporary directory ");
            assert_eq!(is_named && ran.stderr.contains("missing"), is_long, "{ran:?}");
        }
    }
}

#[test]
fn it_compares_nothing_with_a_file_that_appears_after_it_has_dropped_the_text() {
    let tree = Tree::of(&[]);
    let mut command = tree.command("-n -o a.sgf");
    let mut child = command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    // This is more than a pipe and the run's queue hold, so the first games have been dropped.
    let mut pipe = child.stdin.take().unwrap();
    pipe.write_all(many_games(10_000).as_bytes()).unwrap();
    tree.write("a.sgf", sgf_of(&game("g0")));
    drop(pipe);
    assert!(child.wait().unwrap().success());
}

#[test]
fn it_writes_the_report_unless_that_needs_a_new_directory() {
    let tree = Tree::of(&[("a.ngf", &game("a"))]);
    tree.run("a.ngf -n -d out/new --report out/r --index i").exits(0).says("would write out/r\n");
    assert_eq!(
        (tree.files("."), tree.path("out").exists()),
        (vec!["a.ngf".into(), "i".into()], false)
    );
    assert_eq!(json_lines(&tree.read("i"))[0]["output"], "out/new/a.sgf");
    tree.run("a.ngf -n -d out --report other/r").exits(1).says("cannot write other/r");
}

#[test]
fn it_fails_where_no_file_could_be_made() {
    let tree = Tree::of(&[("a.ngf", &game("a")), ("file", ""), ("a.sgf/x", "")]);
    for arguments in [
        "-d file",
        "-d file/below",
        "-d file --report r",
        "-o gone/a.sgf",
        "-o file/a.sgf",
        "--beside",
    ] {
        for flags in ["-n", ""] {
            tree.run(&format!("a.ngf {arguments} {flags}")).exits(1).never_says("would");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn it_fails_in_a_directory_that_cannot_be_written_and_appends_to_no_stream() {
    let tree = Tree::of(&[("a.ngf", &game("a")), ("locked/a.sgf", ""), ("log", "")]);
    // Root writes anywhere, unless it gives up that right.
    let start =
        "chmod 555 locked; $([ $(id -u) = 0 ] && echo setpriv --bounding-set -dac_override)";
    for arguments in ["-d locked", "-d locked/new", "-o locked/new.sgf"] {
        shell(&tree, &format!(r#"{start} "$0" -n a.ngf {arguments}"#))
            .exits(1)
            .says("cannot write");
    }
    shell(&tree, r#"chmod 755 locked; "$0" -n a.ngf -o /dev/fd/3 3>> log"#).exits(0);
    assert_eq!(tree.read("log"), "");
}

#[cfg(unix)]
#[test]
fn it_fails_where_the_name_would_be_too_long() {
    let name = "a".repeat(255);
    let tree = Tree::of(&[(&name, &game("a"))]);
    run_after_a_dry_run(&tree, &format!("{name} --beside")).exits(1).says("[write-failed]");
}
