//! Filesystems that report `ENOSPC` only on `close`, are case-insensitive or have no inode numbers.
//! `.ci/filesystems` mounts them with FUSE.

use crate::*;

/// Creates a test directory in which `disk` is a symlink to a new directory under the mount point
/// that the environment variable names.
fn dir_with_mount(variable: &str, files: &[(&str, &str)]) -> (TestDir, tempfile::TempDir) {
    let mount = tempfile::tempdir_in(std::env::var_os(variable).expect(variable)).unwrap();
    let dir = TestDir::new(&[]);
    std::os::unix::fs::symlink(mount.path(), dir.path("disk")).unwrap();
    for (name, text) in files {
        dir.write(name, text);
    }
    (dir, mount)
}

#[test]
#[ignore = "needs the filesystem that .ci/filesystems mounts"]
fn no_output_is_published_if_close_fails_with_enospc() {
    let files = [("in/a.ngf", &*game("a")), ("in/b.ngf", &many_games(5000))];
    let (dir, _mount) = dir_with_mount("FULL_FS", &files);
    let old_names = ["a.sgf", "rows"];
    let old_texts = ["in/a.ngf --unset RU", "in/a.ngf --check --report -"]
        .map(|arguments| dir.run(arguments).stdout);
    for (name, text) in old_names.iter().zip(&old_texts) {
        dir.write("disk/before", text);
        fs::rename(dir.path("disk/before"), dir.path("disk").join(name)).unwrap();
    }
    for arguments in [
        "-o disk/a.sgf",
        "-o disk/new.sgf",
        "--check --report disk/rows",
        "--check --index disk/rows",
    ] {
        dir.run(&format!("in {arguments}"))
            .exits(1)
            .stderr_contains("cannot write disk/")
            .stderr_lacks("choose");
    }
    dir.run("in -d disk -f").exits(1).stderr_contains("0 ok").stderr_contains("2 failed; 0 games");
    dir.run("in -d disk/new").exits(1).stderr_contains("No space left").stderr_contains("2 failed");
    assert_eq!(dir.files("disk/"), old_names);
    assert_eq!([dir.read("disk/a.sgf"), dir.read("disk/rows")], old_texts);
    shell(&dir, r#""$0" in/a.ngf > disk/piped.sgf"#)
        .exits(1)
        .stderr_contains("cannot write standard output");
}

#[test]
#[ignore = "needs the filesystem that .ci/filesystems mounts"]
fn the_temporary_file_is_kept_only_if_the_copy_fails_midway() {
    let (dir, _mount) = dir_with_mount("FULL_FS", &[("a.ngf", &game("a"))]);
    let run_over = |flags: &str| {
        dir.write("disk/nearly-full/before", dir.run(&format!("a.ngf {flags}")).stdout);
        let [before, output] =
            ["before", "a.sgf"].map(|name| dir.path("disk/nearly-full").join(name));
        fs::rename(before, output).unwrap();
        dir.run("a.ngf -u -d disk/nearly-full").exits(1).stderr_contains("No space left")
    };
    run_over("--unset RU").stderr_lacks("the new contents are in");
    assert_eq!(dir.files("disk/nearly-full"), ["a.sgf"]);

    // The old file is as long as the new SGF, so the command does not reserve space before the
    // copy.
    let result = run_over("--set EV=b").stderr_contains("; the new contents are in ");
    let temp_file = dir.files("disk/nearly-full").remove(0);
    result.stderr_contains(&temp_file);
    assert_eq!(dir.read(format!("disk/nearly-full/{temp_file}")), dir.run("a.ngf").stdout);
}

#[test]
#[ignore = "needs the filesystem that .ci/filesystems mounts"]
fn names_that_differ_in_case_collide_on_a_case_insensitive_filesystem() {
    let text = game("a");
    let files = [
        ("disk/Dir/rec.txt", &*text),
        ("in/Game.ngf", &game("upper")),
        ("in/game.ngf", &game("lower")),
    ];
    let (dir, _mount) = dir_with_mount("CASE_INSENSITIVE_FS", &files);
    for arguments in [
        "disk/Dir/rec.txt -o disk/Dir/REC.TXT",
        "disk/dir/rec.txt --check --index disk/DIR/Rec.txt",
        "disk/Dir/rec.txt >> disk/dir/REC.txt",
    ] {
        shell(&dir, &format!(r#""$0" {arguments}"#)).exits(2).stderr_contains("is an input");
    }
    assert_eq!(dir.read("disk/Dir/rec.txt"), text);

    for _ in 0..2 {
        dir.run("in -d disk/out -f")
            .exits(1)
            .stderr_contains("[output-collision]")
            .stderr_contains("1 failed");
        assert_eq!(events(&dir.read("disk/out/game.sgf")), ["upper"]);
    }
    for arguments in [
        "-o disk/Out.sgf --report disk/out.sgf",
        "-d disk/New --index disk/new/GAME.sgf",
        "-o disk/É --index disk/é",
    ] {
        dir.run(&format!("in {arguments}")).exits(2).stderr_contains("cannot both go to");
    }
    assert_eq!(dir.files("disk/"), ["Dir/rec.txt", "out/Game.sgf"]);
}

#[test]
#[ignore = "needs the filesystem that .ci/filesystems mounts"]
fn nfc_and_nfd_names_collide_on_a_normalizing_filesystem() {
    let parts = "in/\u{1103}\u{1162}\u{1100}\u{116e}\u{11a8}.ngf";
    let files = [(parts, &*game("parts")), ("in/대국.ngf", &game("composed"))];
    let (dir, _mount) = dir_with_mount("CASE_INSENSITIVE_FS", &files);
    for _ in 0..2 {
        dir.run("in -d disk -f")
            .exits(1)
            .stderr_contains("[output-collision]")
            .stderr_contains("1 failed");
        assert_eq!(events(&dir.read("disk/대국.sgf")), ["parts"]);
        dir.run("in -d elsewhere").exits(0).stderr_contains("2 games");
    }
}

#[test]
#[ignore = "needs the filesystem that .ci/filesystems mounts"]
fn files_are_compared_by_name_on_a_filesystem_without_inodes() {
    let files = [("disk/a.ngf", &*game("a")), ("disk/a.sgf", "mine"), ("disk/b.txt", &game("b"))];
    let (dir, _mount) = dir_with_mount("NO_INODES_FS", &files);
    dir.run("disk/a.ngf --beside").exits(1).stderr_contains("[output-exists]");
    // This filesystem supports neither `chmod` nor setting the mtime.
    let mode = || dir.path("disk/a.sgf").metadata().unwrap().permissions();
    let before = mode();
    dir.run("disk/a.ngf --beside --force").exits(0).stderr_contains("1 ok");
    assert_eq!((mode(), events(&dir.read("disk/a.sgf"))), (before, vec!["a".into()]));
    dir.run("disk/a.ngf -o disk/a.sgf").succeeds_silently();
    dir.run("disk/a.ngf --beside --unset RU").exits(1).stderr_contains("cannot write disk/a.sgf");
    assert_eq!(dir.read("disk/a.sgf"), dir.run("disk/a.ngf").stdout);
    dir.run("disk/b.txt -o disk/b.txt").exits(2).stderr_contains("is an input");
}
