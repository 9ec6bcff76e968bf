//! Links, devices, permissions and signals.

use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, chown, symlink};

use crate::per_file::inputs_of_each_size;
use crate::rerun::ambiguous_gbk;
use crate::support::{ngf, ngf_of};
use crate::*;

#[test]
fn a_search_follows_symlinks_to_files_but_skips_linked_directories_and_fifos() {
    let dir = TestDir::new(&[("in/a.ngf", &game("a")), ("elsewhere/b.ngf", &game("b"))]);
    symlink("../elsewhere", dir.path("in/directory.ngf")).unwrap();
    symlink("../elsewhere/b.ngf", dir.path("in/link.ngf")).unwrap();
    assert_eq!(
        events(&shell(&dir, r#"mkfifo in/pipe.ngf && "$0" in"#).succeeds_silently().stdout),
        ["a", "b"]
    );
    symlink("gone", dir.path("in/dangling.txt")).unwrap();
    shell(&dir, r#"mkfifo in/pipe.txt && "$0" in --all"#).succeeds_silently();
    symlink("gone", dir.path("in/dangling.ngf")).unwrap();
    dir.run("in").exits(1).stderr_contains("in/dangling.ngf: error: cannot read");
}

#[test]
fn no_link_or_redirection_leads_to_overwriting_an_input() {
    let text = game("a");
    let dir = TestDir::new(&[("a.txt", &text), ("other.ngf", &text)]);
    symlink("a.txt", dir.path("soft")).unwrap();
    symlink("other.ngf", dir.path("to-ngf")).unwrap();
    fs::hard_link(dir.path("a.txt"), dir.path("a.sgf")).unwrap();
    for arguments in [
        "a.txt -o soft",
        "soft -o a.txt",
        "a.txt -o a.sgf",
        "a.txt -o to-ngf",
        "-o a.txt < a.txt",
        "-o a.sgf < a.txt",
        "a.txt >> a.txt",
        "a.txt >> a.sgf",
        "a.txt -o /dev/stdout >> a.txt",
    ] {
        shell(&dir, &format!(r#""$0" -f {arguments}"#))
            .exits(2)
            .stderr_contains("refusing to write");
    }
    dir.run("a.txt --beside -f").exits(1).stderr_contains("[output-protected]");
    shell(&dir, r#""$0" a.txt -o new.sgf >> a.txt"#).succeeds_silently();
    assert_eq!(["a.txt", "a.sgf", "other.ngf"].map(|name| dir.read(name)), [&*text; 3]);
}

#[test]
fn a_collection_that_the_shell_has_emptied_is_filled_again_although_it_is_named() {
    let dir = TestDir::new(&[("a.ngf", &game("a")), ("all.sgf", "old")]);
    shell(&dir, r#""$0" * > all.sgf"#)
        .exits(1)
        .stderr_contains("all.sgf: error: the input is empty");
    assert_eq!(events(&dir.read("all.sgf")), ["a"]);
}

#[test]
fn outputs_that_resolve_to_one_file_through_a_symlink_collide() {
    let dir =
        TestDir::new(&[("in/a/x.ngf", &game("a")), ("in/b/x.ngf", &game("b")), ("out/keep", "")]);
    symlink("a", dir.path("out/b")).unwrap();
    dir.run("in -d out -f").exits(1).stderr_contains("[output-collision]");
    assert_eq!(events(&dir.read("out/a/x.sgf")), ["a"]);
    symlink("all.sgf", dir.path("report")).unwrap();
    dir.run("in -o all.sgf --report report").exits(2);
}

#[test]
fn a_colliding_fifo_is_not_opened_to_find_the_outputs_owner() {
    let dir = TestDir::new(&[("a.ngf", &game("a"))]);
    dir.run("a.ngf --beside").exits(0);
    shell(&dir, r#"mkfifo a; "$0" a.ngf a --beside"#)
        .exits(1)
        .stderr_contains("so a is not converted");
    shell(&dir, r#"rm a.sgf; mkfifo a.sgf; "$0" a.ngf a --beside"#)
        .stderr_contains("not a regular file");
}

#[test]
fn an_output_that_another_run_writes_first_is_compared_like_any_other() {
    let dir = TestDir::new(&[("a.ngf", &game("a"))]);
    // The FIFO blocks the first run until the second has exited.
    let line = r#"mkfifo a; { "$0" -q a.ngf -d out; cat a.ngf; } > a & "$0" a -d out"#;
    shell(&dir, line).exits(0);
    assert_eq!(dir.read("out/a.sgf"), dir.run("a.ngf").stdout);
}

#[test]
fn a_symlink_loop_is_an_error() {
    let dir = TestDir::new(&[("a.ngf", &game("a"))]);
    symlink("deeper/and", dir.path("deeper")).unwrap();
    symlink("itself", dir.path("itself")).unwrap();
    for arguments in ["-d deeper", "-o deeper", "-d itself", "-o itself"] {
        dir.run(&format!("a.ngf {arguments}")).exits(1).stderr_contains("cannot write");
    }
    // A symlink loop among the inputs does not block the other inputs' output.
    dir.write("a.sgf", "\n");
    dir.run("a.ngf itself -o a.sgf").exits(1).stderr_contains("itself: error: cannot read");
    assert_eq!(events(&dir.read("a.sgf")), ["a"]);
}

#[test]
fn an_input_whose_stat_fails_does_not_affect_the_others() {
    let dir = TestDir::new(&[("games/sub/b.ngf", &game("b"))]);
    shell(&dir, "chmod 644 games/sub").exits(0);
    for (destination, output) in [("-d sgf", "sgf/a.sgf"), ("-o all.sgf", "all.sgf")] {
        for (input, flags) in [
            (game("a"), ""),
            (game("a") + &ngf_of("Baa").text(), ""),
            (game("corrected") + &ngf_of("Baa").text(), "-u"),
            (game("other"), "-f"),
        ] {
            dir.write("games/a.ngf", &input);
            let result = run_unprivileged(&dir, &format!("games {destination} --report r {flags}"));
            let result = result.exits(1).stderr_contains("games/sub/b.ngf: error: cannot read");
            assert_eq!(result.stderr.matches("error: ").count(), 1, "{result:?}");
            assert_eq!(dir.read(output), dir.run("games/a.ngf").stdout);
            assert_eq!(json_lines(&dir.read("r")).len(), 2);
        }
    }
    shell(&dir, "chmod 755 games/sub").exits(0);
}

#[test]
fn a_search_skips_a_drives_system_directories_but_no_other_unreadable_one() {
    let dir = TestDir::new(&[("drive/games/a.ngf", &game("a"))]);
    let make_unreadable = |name| shell(&dir, &format!("mkdir -m 0 'drive/{name}'")).exits(0);
    for name in [
        "System Volume Information",
        "lost+found",
        ".Spotlight-V100",
        ".fseventsd",
        ".TemporaryItems",
        ".DocumentRevisions-V100",
    ] {
        make_unreadable(name);
    }
    assert_eq!(events(&run_unprivileged(&dir, "drive").succeeds_silently().stdout), ["a"]);
    make_unreadable("private");
    run_unprivileged(&dir, "drive").exits(1).stderr_contains("drive/private: error: cannot read");
    shell(&dir, "chmod -R u+rwx drive").exits(0);
}

#[test]
fn links_pipes_and_open_files_are_written_to_not_replaced() {
    let dir = TestDir::new(&[("a.ngf", &game("a")), ("target", ""), ("log", "start\n")]);
    let sgf = dir.run("a.ngf").stdout;
    symlink("target", dir.path("link")).unwrap();
    dir.run("a.ngf -o link").succeeds_silently();
    assert!(dir.path("link").is_symlink() && dir.read("target") == sgf);
    // Only on Windows is this name a device.
    dir.run("a.ngf -o nul").succeeds_silently();
    assert_eq!(dir.read("nul"), sgf);

    assert_eq!(shell(&dir, r#"mkfifo pipe; cat pipe & "$0" a.ngf -o pipe; wait"#).stdout, sgf);
    assert!(dir.path("pipe").metadata().unwrap().file_type().is_fifo());
    for output in ["/dev/stdout >>", "/dev/stderr 2>>", "/dev/fd/3 3>>", "log >>", "log 2>>"] {
        dir.write("log", "start\n");
        shell(&dir, &format!(r#""$0" a.ngf -o {output} log"#)).succeeds_silently();
        assert_eq!(dir.read("log"), format!("start\n{sgf}"), "{output}");
    }
}

#[test]
fn a_named_pipe_that_closes_early_is_an_error() {
    let dir = TestDir::new(&[("a.ngf", &many_games(5000))]);
    let line = r#"mkfifo pipe; head -n 1 pipe & "$0" a.ngf -o pipe"#;
    shell(&dir, line).exits(1).stderr_contains("cannot write pipe");
}

#[test]
fn an_output_follows_the_umask_if_the_old_file_is_moved_during_the_run() {
    for flags in ["-o", "--check --index"] {
        let dir = TestDir::new(&[("a.ngf", &game("a")), ("out", "")]);
        // The pipe keeps the command running until the old file has been moved.
        let rotate = "(until ls .ngf2sgf-* >&2; do :; done; mv out out.1; cat a.ngf) 2> /dev/null";
        shell(&dir, &format!(r#"umask 027; {rotate} | "$0" -q {flags} out"#)).succeeds_silently();
        assert_eq!(dir.path("out").metadata().unwrap().mode() & 0o777, 0o640);
        assert_eq!(dir.read("out"), dir.run_with_stdin(&format!("{flags} -"), game("a")).stdout);
        assert_eq!(dir.files("."), ["a.ngf", "out", "out.1"]);
    }
}

#[test]
fn outputs_follow_the_umask() {
    let dir = TestDir::new(&[("a.ngf", &game("a")), ("b.ngf", &many_games(900))]);
    shell(&dir, r#"umask 027; "$0" -q . --beside --report r && "$0" . -o all"#).succeeds_silently();
    for name in ["a.sgf", "b.sgf", "r", "all"] {
        assert_eq!(dir.path(name).metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }
}

#[test]
fn a_replaced_file_keeps_its_mode_and_owner() {
    for text in inputs_of_each_size() {
        for (arguments, mode) in [
            ("--beside", 0o604),
            ("--beside -f", 0o444),
            ("-o a.sgf", 0o660),
            ("--check --report link", 0o640),
        ] {
            let dir = TestDir::new(&[("a.ngf", &text), ("a.json", "")]);
            let name = if arguments.contains("report") { "a.json" } else { "a.sgf" };
            symlink(name, dir.path("link")).unwrap();
            dir.run("a.ngf --beside --unset RU").exits(0);
            let old = dir.read(name);
            // Only root can `chown`. For anyone else, the owner stays the same anyway.
            let _ = chown(dir.path(name), Some(1234), Some(5678));
            fs::set_permissions(dir.path(name), fs::Permissions::from_mode(mode)).unwrap();
            let permissions = || {
                dir.path(name)
                    .metadata()
                    .map(|metadata| (metadata.mode(), metadata.uid(), metadata.gid()))
            };
            let before = permissions().unwrap();
            dir.run(&format!("a.ngf {arguments}")).exits(0);
            assert!(permissions().unwrap() == before && dir.read(name) != old, "{arguments}");
        }
    }
}

#[test]
fn the_temporary_file_for_a_replacement_starts_with_mode_600() {
    let dir = TestDir::new(&[("a.sgf", "")]);
    // The pipe keeps the command running until `ls -l` has seen the temporary file.
    let inspect =
        "(until ls .ngf2sgf-* >&2; do :; done; ls -l .ngf2sgf-* > seen; cat a.ngf) 2> /dev/null";
    dir.write("a.ngf", game("a"));
    shell(&dir, &format!(r#"chmod 644 a.sgf; {inspect} | "$0" -o a.sgf"#)).succeeds_silently();
    assert!(dir.read("seen").starts_with("-rw-------"), "{}", dir.read("seen"));
    assert_eq!(dir.path("a.sgf").metadata().unwrap().mode() & 0o777, 0o644);
}

#[test]
fn a_rerun_keeps_a_symlink_and_reports_it_if_it_is_out_of_date() {
    let dir = TestDir::new(&[("a.ngf", &game("a"))]);
    dir.run("a.ngf -o target").exits(0);
    symlink("target", dir.path("a.sgf")).unwrap();
    dir.run("a.ngf --beside -u").reports_no_changes();
    dir.write("a.ngf", game("a") + &game("b"));
    dir.run("a.ngf --beside")
        .exits(0)
        .stderr_contains("not replacing a.sgf: it is a symbolic link, and is out");
    dir.write("a.ngf", game("corrected"));
    dir.run("a.ngf --beside")
        .exits(1)
        .stderr_contains("a symbolic link, so rename")
        .stderr_lacks("-u");
    symlink("b.sgf", dir.path("index")).unwrap();
    dir.write("b.sgf", "mine");
    dir.run("a.ngf --index index").exits(2).stderr_contains("is not a report or an index");
    assert!(dir.path("a.sgf").is_symlink() && events(&dir.read("target")) == ["a"]);
}

#[test]
fn force_replaces_a_dangling_symlink_with_a_file() {
    let dir = TestDir::new(&[("a.ngf", &game("a"))]);
    symlink("gone", dir.path("a.sgf")).unwrap();
    dir.run("a.ngf --beside -f")
        .exits(0)
        .stderr_contains("replaced a.sgf, which could not be read");
    assert!(!dir.path("a.sgf").is_symlink() && events(&dir.read("a.sgf")) == ["a"]);
}

#[test]
fn a_corrected_name_is_kept_when_the_input_is_a_fifo() {
    let dir = TestDir::new(&[]);
    dir.write("games", ambiguous_gbk(ngf()));
    let through_pipe = |flags| {
        let line = format!(r#"rm -f a; mkfifo a; cat games > a & "$0" a --beside {flags}"#);
        shell(&dir, &line).exits(0)
    };
    through_pipe("").stderr_contains("1 ok");
    through_pipe("-e gbk").stderr_contains("1 ok");
    through_pipe("").reports_no_changes();
    assert!(dir.read("a.sgf").contains("PW[清风]"));
}

#[test]
fn a_rerun_over_small_inputs_needs_no_free_space() {
    let dir = TestDir::new(&[("a.ngf", &game("a")), ("b.ngf", &many_games(300))]);
    dir.run(". --beside").exits(0);
    let line = r#"ulimit -c 0; ulimit -f 0; "$0" a.ngf b.ngf --beside -u -j 1"#;
    shell(&dir, line).reports_no_changes();
}

/// `ulimit -f` kills the process in mid-write with `SIGXFSZ`. If the signal is ignored, the write
/// fails as on a full filesystem.
#[test]
fn a_full_filesystem_or_a_kill_leaves_no_partial_output_and_a_rerun_finishes() {
    for (trap, code) in [("trap '' XFSZ;", 1), ("", -1)] {
        for games in [20, 900] {
            let dir = TestDir::new(&[
                ("in/a.ngf", &game("a")),
                ("in/b.ngf", &many_games(games)),
                ("all.sgf", "old"),
            ]);
            for arguments in ["in -d out", "in -o all.sgf -f"] {
                shell(&dir, &format!(r#"ulimit -c 0; ulimit -f 2; {trap} exec "$0" {arguments}"#))
                    .exits(code);
            }
            let mut left = dir.files("out");
            left.retain(|name| code == 1 || !has_extension(name, "tmp"));
            assert_eq!((left, &*dir.read("all.sgf")), (vec!["a.sgf".into()], "old"));

            dir.run("in -d out").exits(0).stderr_contains("1 ok, 1 unchanged");
            assert_eq!(events(&dir.read("out/b.sgf")).len(), games);
        }
    }
}

#[test]
fn an_endless_device_is_refused_and_the_next_input_is_read() {
    let result = TestDir::new(&[("a.ngf", &game("a"))]).run("/dev/zero a.ngf").exits(1);
    assert_eq!(events(&result.stderr_contains("/dev/zero:1: error: ").stdout), ["a"]);
}

#[cfg(target_os = "linux")]
mod linux {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    use super::*;

    #[test]
    fn a_failed_write_to_a_stream_is_an_error() {
        let dir = TestDir::new(&[("a.ngf", &game("a"))]);
        for arguments in [
            "a.ngf > /dev/full",
            "a.ngf -o /dev/full",
            "a.ngf --check --report /dev/full",
            "--man > /dev/full",
        ] {
            shell(&dir, &format!(r#""$0" {arguments}"#)).exits(1).stderr_contains("cannot write");
        }
    }

    /// The limit leaves room for the descriptors that the shell has inherited, and `-j` makes the
    /// number of threads the same on any machine with several cores.
    #[test]
    fn a_run_needs_few_open_files() {
        let dir = TestDir::new(&[("in/long.ngf", &many_games(5000))]);
        for number in 0..600 {
            dir.write(format!("in/{number}.ngf"), game("a"));
        }
        let limit = "ulimit -n $(($(ls /proc/self/fd | wc -l) + 12))";
        for summary in ["601 ok", "601 unchanged"] {
            let line = format!(r#"{limit}; "$0" -j 2 in -d out --report r --index i"#);
            shell(&dir, &line).exits(0).stderr_contains(summary);
        }
    }

    /// `ulimit -d` allows 24 MB, which is too little to hold either the comment or the `PB`
    /// properties.
    #[test]
    fn a_huge_edited_output_is_read_in_little_memory() {
        let dir = TestDir::new(&[("a.ngf", &game("a"))]);
        let added = format!("C[{}]{}", "Hm. ".repeat(6_000_000), "PB[]".repeat(600_000));
        let edited = dir.run("a.ngf").stdout.replacen("GM[1]", &format!("GM[1]{added}"), 1);
        dir.write("a.sgf", edited);
        shell(&dir, r#"ulimit -d 24000; "$0" a.ngf --beside -u -j 1"#).reports_no_changes();
    }

    #[test]
    fn names_that_differ_in_case_are_distinct_on_a_case_sensitive_filesystem() {
        let dir = TestDir::new(&[
            ("in/Game.ngf", &game("upper")),
            ("in/game.ngf", &game("lower")),
            ("rec.txt", &game("a")),
            ("REC.TXT", &game("b")),
        ]);
        dir.run("in -d out --report out/GAME.sgf").exits(0).stderr_contains("2 ok");
        dir.run("in -d out").exits(0).stderr_contains("2 unchanged");
        assert_eq!(
            events(&(dir.read("out/Game.sgf") + &dir.read("out/game.sgf"))),
            ["upper", "lower"]
        );
        dir.run("rec.txt -f -o REC.TXT --report Rec.txt").succeeds();
        assert_eq!(
            (events(&dir.read("REC.TXT")), dir.read("rec.txt")),
            (vec!["a".into()], game("a"))
        );
        assert_eq!(dir.files("out"), ["GAME.sgf", "Game.sgf", "game.sgf"]);
    }

    #[test]
    fn file_names_need_not_be_utf8() {
        let dir = TestDir::new(&[]);
        dir.write(OsStr::from_bytes(b"in/\xb9\xd9\n.ngf"), game_with_warning());
        dir.run("in -d out --report r").exits(0).stderr_contains(r"in/\xb9\xd9\n.ngf:8: warning");
        assert!(dir.path(OsStr::from_bytes(b"out/\xb9\xd9\n.sgf")).exists());
        assert!(
            dir.read("r")
                .starts_with(r#"{"input":"in/\\xb9\\xd9\n.ngf","output":"out/\\xb9\\xd9\n.sgf""#)
        );
    }

    #[test]
    #[ignore = "needs util-linux's `script`, which provides the terminal"]
    fn a_terminal_gets_help_colour_and_progress() {
        let dir = TestDir::new(&[("a.ngf", &game_with_warning())]);
        shell(&dir, "script --version | grep util-linux").exits(0);
        let on_terminal = |line: &str| {
            shell(
                &dir,
                &format!(
                    r#"unset NO_COLOR; N="$0" TERM=xterm SHELL=sh script -qfec '{line}' screen"#
                ),
            )
        };
        assert!(on_terminal(r#""$N""#).exits(2).stdout.contains("Usage:"));
        // `loud` reads games until its progress bar is on the screen. The run that must show no bar
        // spans it: that run has started, since it has read more than a pipe buffer, and it ends
        // later.
        let games = r#"until grep -q "2 file[s]" screen; do cat good || break; done"#;
        let loud = format!(r#"{games} | timeout 60 "$N" --check a.ngf - >&2"#);
        dir.write("good", game("a"));
        dir.write("many", many_games(2000));
        for no_bar in ["-q", "--report -"] {
            let line = format!(r#"{{ cat many; {loud}; cat many; }} | "$N" --check {no_bar}"#);
            let screen = on_terminal(&line).exits(0).stdout;
            assert!(
                screen.contains("1/2 files, ") && screen.contains("\x1b[33mwarning"),
                "{screen:?}"
            );
            assert!(!screen.contains("converting"), "{screen:?}");
        }
    }
}
