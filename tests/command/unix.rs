//! Links, devices, modes and kills.

use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, chown, symlink};

use crate::per_file::all_sizes;
use crate::rerun::unconfirmed;
use crate::support::{ngf, ngf_of};
use crate::*;

#[test]
fn a_search_takes_links_to_files_but_no_linked_directory_and_no_pipe() {
    let tree = Tree::of(&[("in/a.ngf", &game("a")), ("elsewhere/b.ngf", &game("b"))]);
    symlink("../elsewhere", tree.path("in/directory.ngf")).unwrap();
    symlink("../elsewhere/b.ngf", tree.path("in/link.ngf")).unwrap();
    assert_eq!(
        events(&shell(&tree, r#"mkfifo in/pipe.ngf && "$0" in"#).succeeds_silently().stdout),
        ["a", "b"]
    );
    symlink("gone", tree.path("in/dangling.txt")).unwrap();
    shell(&tree, r#"mkfifo in/pipe.txt && "$0" in --all"#).succeeds_silently();
    symlink("gone", tree.path("in/dangling.ngf")).unwrap();
    tree.run("in").exits(1).says("in/dangling.ngf: error: cannot read");
}

#[test]
fn no_link_or_redirection_leads_to_overwriting_an_input() {
    let text = game("a");
    let tree = Tree::of(&[("a.txt", &text), ("other.ngf", &text)]);
    symlink("a.txt", tree.path("soft")).unwrap();
    symlink("other.ngf", tree.path("to-ngf")).unwrap();
    fs::hard_link(tree.path("a.txt"), tree.path("a.sgf")).unwrap();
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
        shell(&tree, &format!(r#""$0" -f {arguments}"#)).exits(2).says("never written to");
    }
    tree.run("a.txt --beside -f").exits(1).says("[output-protected]");
    shell(&tree, r#""$0" a.txt -o new.sgf >> a.txt"#).succeeds_silently();
    assert_eq!(["a.txt", "a.sgf", "other.ngf"].map(|name| tree.read(name)), [&*text; 3]);
}

#[test]
fn a_collection_that_the_shell_has_emptied_is_filled_again_although_it_is_named() {
    let tree = Tree::of(&[("a.ngf", &game("a")), ("all.sgf", "old")]);
    shell(&tree, r#""$0" * > all.sgf"#).exits(1).says("all.sgf: error: the input is empty");
    assert_eq!(events(&tree.read("all.sgf")), ["a"]);
}

#[test]
fn outputs_that_meet_through_a_link_collide() {
    let tree =
        Tree::of(&[("in/a/x.ngf", &game("a")), ("in/b/x.ngf", &game("b")), ("out/keep", "")]);
    symlink("a", tree.path("out/b")).unwrap();
    tree.run("in -d out -f").exits(1).says("[output-collision]");
    assert_eq!(events(&tree.read("out/a/x.sgf")), ["a"]);
    symlink("all.sgf", tree.path("report")).unwrap();
    tree.run("in -o all.sgf --report report").exits(2);
}

#[test]
fn a_pipe_that_collides_is_not_opened_to_see_whose_the_output_is() {
    let tree = Tree::of(&[("a.ngf", &game("a"))]);
    tree.run("a.ngf --beside").exits(0);
    shell(&tree, r#"mkfifo a; "$0" a.ngf a --beside"#).exits(1).says("so a is left out");
    shell(&tree, r#"rm a.sgf; mkfifo a.sgf; "$0" a.ngf a --beside"#).says("not a regular file");
}

#[test]
fn an_output_that_another_run_writes_first_is_compared_like_any_other() {
    let tree = Tree::of(&[("a.ngf", &game("a"))]);
    // The pipe holds the first run back until the second has ended.
    let line = r#"mkfifo a; { "$0" -q a.ngf -d out; cat a.ngf; } > a & "$0" a -d out"#;
    shell(&tree, line).exits(0);
    assert_eq!(tree.read("out/a.sgf"), tree.run("a.ngf").stdout);
}

#[test]
fn a_loop_of_links_is_an_error() {
    let tree = Tree::of(&[("a.ngf", &game("a"))]);
    symlink("deeper/and", tree.path("deeper")).unwrap();
    symlink("itself", tree.path("itself")).unwrap();
    for arguments in ["-d deeper", "-o deeper", "-d itself", "-o itself"] {
        tree.run(&format!("a.ngf {arguments}")).exits(1).says("cannot write");
    }
    // As an input, it holds back no other input's output.
    tree.write("a.sgf", "\n");
    tree.run("a.ngf itself -o a.sgf").exits(1).says("itself: error: cannot read");
    assert_eq!(events(&tree.read("a.sgf")), ["a"]);
}

#[test]
fn an_input_that_cannot_be_examined_fails_alone() {
    let tree = Tree::of(&[("games/sub/b.ngf", &game("b"))]);
    shell(&tree, "chmod 644 games/sub").exits(0);
    for (destination, output) in [("-d sgf", "sgf/a.sgf"), ("-o all.sgf", "all.sgf")] {
        for (input, flags) in [
            (game("a"), ""),
            (game("a") + &ngf_of("Baa").text(), ""),
            (game("corrected") + &ngf_of("Baa").text(), "-u"),
            (game("other"), "-f"),
        ] {
            tree.write("games/a.ngf", &input);
            let ran = run_unprivileged(&tree, &format!("games {destination} --report r {flags}"));
            let ran = ran.exits(1).says("games/sub/b.ngf: error: cannot read");
            assert_eq!(ran.stderr.matches("error: ").count(), 1, "{ran:?}");
            assert_eq!(tree.read(output), tree.run("games/a.ngf").stdout);
            assert_eq!(json_lines(&tree.read("r")).len(), 2);
        }
    }
    shell(&tree, "chmod 755 games/sub").exits(0);
}

#[test]
fn a_search_skips_the_systems_folders_in_the_root_of_a_drive_and_no_other_unreadable_one() {
    let tree = Tree::of(&[("drive/games/a.ngf", &game("a"))]);
    let make_unreadable = |name| shell(&tree, &format!("mkdir -m 0 'drive/{name}'")).exits(0);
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
    assert_eq!(events(&run_unprivileged(&tree, "drive").succeeds_silently().stdout), ["a"]);
    make_unreadable("private");
    run_unprivileged(&tree, "drive").exits(1).says("drive/private: error: cannot read");
    shell(&tree, "chmod -R u+rwx drive").exits(0);
}

#[test]
fn links_pipes_and_open_files_are_written_to_not_replaced() {
    let tree = Tree::of(&[("a.ngf", &game("a")), ("target", ""), ("log", "start\n")]);
    let sgf = tree.run("a.ngf").stdout;
    symlink("target", tree.path("link")).unwrap();
    tree.run("a.ngf -o link").succeeds_silently();
    assert!(tree.path("link").is_symlink() && tree.read("target") == sgf);
    // Only on Windows is this name a device.
    tree.run("a.ngf -o nul").succeeds_silently();
    assert_eq!(tree.read("nul"), sgf);

    assert_eq!(shell(&tree, r#"mkfifo pipe; cat pipe & "$0" a.ngf -o pipe; wait"#).stdout, sgf);
    assert!(tree.path("pipe").metadata().unwrap().file_type().is_fifo());
    for output in ["/dev/stdout >>", "/dev/stderr 2>>", "/dev/fd/3 3>>", "log >>", "log 2>>"] {
        tree.write("log", "start\n");
        shell(&tree, &format!(r#""$0" a.ngf -o {output} log"#)).succeeds_silently();
        assert_eq!(tree.read("log"), format!("start\n{sgf}"), "{output}");
    }
}

#[test]
fn a_named_pipe_that_closes_early_is_an_error() {
    let tree = Tree::of(&[("a.ngf", &many_games(5000))]);
    let line = r#"mkfifo pipe; head -n 1 pipe & "$0" a.ngf -o pipe"#;
    shell(&tree, line).exits(1).says("cannot write pipe");
}

#[test]
fn a_file_whose_old_one_is_moved_away_during_the_run_follows_the_umask() {
    for flags in ["-o", "--check --index"] {
        let tree = Tree::of(&[("a.ngf", &game("a")), ("out", "")]);
        // The pipe holds the run open until the old file has gone.
        let rotate = "(until ls .ngf2sgf-* >&2; do :; done; mv out out.1; cat a.ngf) 2> /dev/null";
        shell(&tree, &format!(r#"umask 027; {rotate} | "$0" -q {flags} out"#)).succeeds_silently();
        assert_eq!(tree.path("out").metadata().unwrap().mode() & 0o777, 0o640);
        assert_eq!(tree.read("out"), tree.feed(&format!("{flags} -"), game("a")).stdout);
        assert_eq!(tree.files("."), ["a.ngf", "out", "out.1"]);
    }
}

#[test]
fn outputs_follow_the_umask() {
    let tree = Tree::of(&[("a.ngf", &game("a")), ("b.ngf", &many_games(900))]);
    shell(&tree, r#"umask 027; "$0" -q . --beside --report r && "$0" . -o all"#)
        .succeeds_silently();
    for name in ["a.sgf", "b.sgf", "r", "all"] {
        assert_eq!(tree.path(name).metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }
}

#[test]
fn a_replaced_file_keeps_its_mode_and_owner() {
    for text in all_sizes() {
        for (arguments, mode) in [
            ("--beside", 0o604),
            ("--beside -f", 0o444),
            ("-o a.sgf", 0o660),
            ("--check --report link", 0o640),
        ] {
            let tree = Tree::of(&[("a.ngf", &text), ("a.json", "")]);
            let name = if arguments.contains("report") { "a.json" } else { "a.sgf" };
            symlink(name, tree.path("link")).unwrap();
            tree.run("a.ngf --beside --unset RU").exits(0);
            let old = tree.read(name);
            // Only root can do this. For anyone else, the owner stays the same anyway.
            let _ = chown(tree.path(name), Some(1234), Some(5678));
            fs::set_permissions(tree.path(name), fs::Permissions::from_mode(mode)).unwrap();
            let access = || tree.path(name).metadata().map(|it| (it.mode(), it.uid(), it.gid()));
            let before = access().unwrap();
            tree.run(&format!("a.ngf {arguments}")).exits(0);
            assert!(access().unwrap() == before && tree.read(name) != old, "{arguments}");
        }
    }
}

#[test]
fn a_draft_that_replaces_a_file_starts_private() {
    let tree = Tree::of(&[("a.sgf", "")]);
    // The pipe holds the run open until the draft has been looked at.
    let look =
        "(until ls .ngf2sgf-* >&2; do :; done; ls -l .ngf2sgf-* > seen; cat a.ngf) 2> /dev/null";
    tree.write("a.ngf", game("a"));
    shell(&tree, &format!(r#"chmod 644 a.sgf; {look} | "$0" -o a.sgf"#)).succeeds_silently();
    assert!(tree.read("seen").starts_with("-rw-------"), "{}", tree.read("seen"));
    assert_eq!(tree.path("a.sgf").metadata().unwrap().mode() & 0o777, 0o644);
}

#[test]
fn a_rerun_keeps_a_link_and_names_it_if_it_is_out_of_date() {
    let tree = Tree::of(&[("a.ngf", &game("a"))]);
    tree.run("a.ngf -o target").exits(0);
    symlink("target", tree.path("a.sgf")).unwrap();
    tree.run("a.ngf --beside -u").has_no_news();
    tree.write("a.ngf", game("a") + &game("b"));
    tree.run("a.ngf --beside").exits(0).says("a.sgf is kept: it is a symbolic link, and is out");
    tree.write("a.ngf", game("corrected"));
    tree.run("a.ngf --beside").exits(1).says("a symbolic link, so rename").never_says("-u");
    symlink("b.sgf", tree.path("index")).unwrap();
    tree.write("b.sgf", "mine");
    tree.run("a.ngf --index index").exits(2).says("is not a report or an index");
    assert!(tree.path("a.sgf").is_symlink() && events(&tree.read("target")) == ["a"]);
}

#[test]
fn force_puts_a_file_in_the_place_of_a_link_to_nothing() {
    let tree = Tree::of(&[("a.ngf", &game("a"))]);
    symlink("gone", tree.path("a.sgf")).unwrap();
    tree.run("a.ngf --beside -f").exits(0).says("replaced a.sgf, which could not be read");
    assert!(!tree.path("a.sgf").is_symlink() && events(&tree.read("a.sgf")) == ["a"]);
}

#[test]
fn a_guess_from_a_pipe_undoes_no_choice_either() {
    let tree = Tree::of(&[]);
    tree.write("games", unconfirmed(ngf()));
    let through_pipe = |flags| {
        let line = format!(r#"rm -f a; mkfifo a; cat games > a & "$0" a --beside {flags}"#);
        shell(&tree, &line).exits(0)
    };
    through_pipe("").says("1 ok");
    through_pipe("-e gbk").says("1 ok");
    through_pipe("").has_no_news();
    assert!(tree.read("a.sgf").contains("PW[清风]"));
}

#[test]
fn a_rerun_over_short_inputs_needs_no_room_on_the_disk() {
    let tree = Tree::of(&[("a.ngf", &game("a")), ("b.ngf", &many_games(300))]);
    tree.run(". --beside").exits(0);
    let line = r#"ulimit -c 0; ulimit -f 0; "$0" a.ngf b.ngf --beside -u -j 1"#;
    shell(&tree, line).has_no_news();
}

/// A limit on file size fails a write as a full disk does, or kills the process in mid-write.
#[test]
fn a_full_disk_or_a_kill_leaves_no_partial_output_and_a_rerun_finishes() {
    for (trap, code) in [("trap '' XFSZ;", 1), ("", -1)] {
        for games in [20, 900] {
            let tree = Tree::of(&[
                ("in/a.ngf", &game("a")),
                ("in/b.ngf", &many_games(games)),
                ("all.sgf", "old"),
            ]);
            for arguments in ["in -d out", "in -o all.sgf -f"] {
                shell(&tree, &format!(r#"ulimit -c 0; ulimit -f 2; {trap} exec "$0" {arguments}"#))
                    .exits(code);
            }
            let mut left = tree.files("out");
            left.retain(|name| code == 1 || !name.ends_with(".tmp"));
            assert_eq!((left, &*tree.read("all.sgf")), (vec!["a.sgf".into()], "old"));

            tree.run("in -d out").exits(0).says("1 ok, 1 unchanged");
            assert_eq!(events(&tree.read("out/b.sgf")).len(), games);
        }
    }
}

#[test]
fn an_endless_device_is_refused_and_the_next_input_is_read() {
    let ran = Tree::of(&[("a.ngf", &game("a"))]).run("/dev/zero a.ngf").exits(1);
    assert_eq!(events(&ran.says("/dev/zero:1: error: ").stdout), ["a"]);
}

#[cfg(target_os = "linux")]
mod linux {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    use super::*;

    #[test]
    fn a_failed_write_to_a_stream_is_an_error() {
        let tree = Tree::of(&[("a.ngf", &game("a"))]);
        for arguments in [
            "a.ngf > /dev/full",
            "a.ngf -o /dev/full",
            "a.ngf --check --report /dev/full",
            "--man > /dev/full",
        ] {
            shell(&tree, &format!(r#""$0" {arguments}"#)).exits(1).says("cannot write");
        }
    }

    /// The limit leaves room for the descriptors that the shell has inherited, and `-j` makes the
    /// number of threads the same on any machine with several cores.
    #[test]
    fn a_run_needs_few_open_files() {
        let tree = Tree::of(&[("in/long.ngf", &many_games(5000))]);
        (0..600).for_each(|number| tree.write(format!("in/{number}.ngf"), game("a")));
        let limit = "ulimit -n $(($(ls /proc/self/fd | wc -l) + 12))";
        for summary in ["601 ok", "601 unchanged"] {
            let line = format!(r#"{limit}; "$0" -j 2 in -d out --report r --index i"#);
            shell(&tree, &line).exits(0).says(summary);
        }
    }

    /// The limit is 24 MB, which is less than the comment takes, and less than the names do.
    #[test]
    fn a_huge_edited_output_is_read_in_little_memory() {
        let tree = Tree::of(&[("a.ngf", &game("a"))]);
        let added = format!("C[{}]{}", "Hm. ".repeat(6_000_000), "PB[]".repeat(600_000));
        let edited = tree.run("a.ngf").stdout.replacen("GM[1]", &format!("GM[1]{added}"), 1);
        tree.write("a.sgf", edited);
        shell(&tree, r#"ulimit -d 24000; "$0" a.ngf --beside -u -j 1"#).has_no_news();
    }

    #[test]
    fn names_that_differ_in_case_are_two_on_a_disk_that_tells_them_apart() {
        let tree = Tree::of(&[
            ("in/Game.ngf", &game("upper")),
            ("in/game.ngf", &game("lower")),
            ("rec.txt", &game("a")),
            ("REC.TXT", &game("b")),
        ]);
        tree.run("in -d out --report out/GAME.sgf").exits(0).says("2 ok");
        tree.run("in -d out").exits(0).says("2 unchanged");
        assert_eq!(
            events(&(tree.read("out/Game.sgf") + &tree.read("out/game.sgf"))),
            ["upper", "lower"]
        );
        tree.run("rec.txt -f -o REC.TXT --report Rec.txt").succeeds();
        assert_eq!(
            (events(&tree.read("REC.TXT")), tree.read("rec.txt")),
            (vec!["a".into()], game("a"))
        );
        assert_eq!(tree.files("out"), ["GAME.sgf", "Game.sgf", "game.sgf"]);
    }

    #[test]
    fn file_names_need_not_be_utf8() {
        let tree = Tree::of(&[]);
        tree.write(OsStr::from_bytes(b"in/\xb9\xd9\n.ngf"), doubtful_game());
        tree.run("in -d out --report r").exits(0).says(r"in/\xb9\xd9\n.ngf:8: warning");
        assert!(tree.path(OsStr::from_bytes(b"out/\xb9\xd9\n.sgf")).exists());
        assert!(
            tree.read("r")
                .starts_with(r#"{"input":"in/\\xb9\\xd9\n.ngf","output":"out/\\xb9\\xd9\n.sgf""#)
        );
    }

    #[test]
    #[ignore = "needs util-linux's `script`, which provides the terminal"]
    fn a_terminal_gets_help_colour_and_progress() {
        let tree = Tree::of(&[("a.ngf", &doubtful_game())]);
        shell(&tree, "script --version | grep util-linux").exits(0);
        let on_terminal = |line: &str| {
            shell(
                &tree,
                &format!(
                    r#"unset NO_COLOR; N="$0" TERM=xterm SHELL=sh script -qfec '{line}' screen"#
                ),
            )
        };
        assert!(on_terminal(r#""$N""#).exits(2).stdout.contains("Examples:"));
        // The run reads games until its bar is on the screen. A run that must show no bar has begun
        // before it, as it has taken more than a pipe holds, and goes on after it.
        let games = r#"until grep -q "2 file[s]" screen; do cat good || break; done"#;
        let loud = format!(r#"{games} | timeout 60 "$N" --check a.ngf - >&2"#);
        tree.write("good", game("a"));
        tree.write("many", many_games(2000));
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
