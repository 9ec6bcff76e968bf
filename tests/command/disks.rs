//! Disks that report late that they are full, ignore letter case or have no file ids. `.ci/disks`
//! mounts them.

use crate::*;

/// A tree in which `disk` leads to a fresh folder on the disk that a variable names.
fn tree_with_disk(variable: &str, files: &[(&str, &str)]) -> (Tree, tempfile::TempDir) {
    let folder = tempfile::tempdir_in(std::env::var_os(variable).expect(variable)).unwrap();
    let tree = Tree::of(&[]);
    std::os::unix::fs::symlink(folder.path(), tree.path("disk")).unwrap();
    files.iter().for_each(|(name, text)| tree.write(name, text));
    (tree, folder)
}

#[test]
#[ignore = "needs the disk that .ci/disks mounts"]
fn nothing_gets_its_name_on_a_disk_that_is_full_at_the_close() {
    let files = [("in/a.ngf", &*game("a")), ("in/b.ngf", &many_games(5000))];
    let (tree, _folder) = tree_with_disk("FULL_DISK", &files);
    let old_names = ["a.sgf", "rows"];
    let old_texts =
        ["in/a.ngf --unset RU", "in/a.ngf --check --report -"].map(|it| tree.run(it).stdout);
    for (name, text) in old_names.iter().zip(&old_texts) {
        tree.write("disk/before", text);
        fs::rename(tree.path("disk/before"), tree.path("disk").join(name)).unwrap();
    }
    for arguments in [
        "-o disk/a.sgf",
        "-o disk/new.sgf",
        "--check --report disk/rows",
        "--check --index disk/rows",
    ] {
        tree.run(&format!("in {arguments}"))
            .exits(1)
            .says("cannot write disk/")
            .never_says("choose");
    }
    tree.run("in -d disk -f").exits(1).says("0 ok").says("2 failed; 0 games");
    tree.run("in -d disk/new").exits(1).says("No space left").says("2 failed");
    assert_eq!(tree.files("disk/"), old_names);
    assert_eq!([tree.read("disk/a.sgf"), tree.read("disk/rows")], old_texts);
    shell(&tree, r#""$0" in/a.ngf > disk/piped.sgf"#).exits(1).says("cannot write standard output");
}

#[test]
#[ignore = "needs the disk that .ci/disks mounts"]
fn a_draft_stays_only_if_its_copy_fails_after_it_has_begun() {
    let (tree, _folder) = tree_with_disk("FULL_DISK", &[("a.ngf", &game("a"))]);
    let run_over = |flags: &str| {
        tree.write("disk/nearly-full/before", tree.run(&format!("a.ngf {flags}")).stdout);
        let [before, output] = ["before", "a.sgf"].map(|it| tree.path("disk/nearly-full").join(it));
        fs::rename(before, output).unwrap();
        tree.run("a.ngf -u -d disk/nearly-full").exits(1).says("No space left")
    };
    run_over("--unset RU").never_says("its text is in");
    assert_eq!(tree.files("disk/nearly-full"), ["a.sgf"]);

    // This old file is as long as the new text, so the disk is not asked for room first.
    let ran = run_over("--set EV=b").says("; its text is in ");
    let draft = tree.files("disk/nearly-full").remove(0);
    ran.says(&draft);
    assert_eq!(tree.read(format!("disk/nearly-full/{draft}")), tree.run("a.ngf").stdout);
}

#[test]
#[ignore = "needs the disk that .ci/disks mounts"]
fn names_that_differ_in_case_are_one_on_a_disk_that_ignores_it() {
    let text = game("a");
    let files = [
        ("disk/Dir/rec.txt", &*text),
        ("in/Game.ngf", &game("upper")),
        ("in/game.ngf", &game("lower")),
    ];
    let (tree, _folder) = tree_with_disk("CASELESS_DISK", &files);
    for arguments in [
        "disk/Dir/rec.txt -o disk/Dir/REC.TXT",
        "disk/dir/rec.txt --check --index disk/DIR/Rec.txt",
        "disk/Dir/rec.txt >> disk/dir/REC.txt",
    ] {
        shell(&tree, &format!(r#""$0" {arguments}"#)).exits(2).says("is an input");
    }
    assert_eq!(tree.read("disk/Dir/rec.txt"), text);

    for _ in 0..2 {
        tree.run("in -d disk/out -f").exits(1).says("[output-collision]").says("1 failed");
        assert_eq!(events(&tree.read("disk/out/game.sgf")), ["upper"]);
    }
    for arguments in [
        "-o disk/Out.sgf --report disk/out.sgf",
        "-d disk/New --index disk/new/GAME.sgf",
        "-o disk/É --index disk/é",
    ] {
        tree.run(&format!("in {arguments}")).exits(2).says("cannot both go to");
    }
    assert_eq!(tree.files("disk/"), ["Dir/rec.txt", "out/Game.sgf"]);
}

#[test]
#[ignore = "needs the disk that .ci/disks mounts"]
fn composed_and_decomposed_names_are_one_on_a_disk_like_a_macs() {
    let parts = "in/\u{1103}\u{1162}\u{1100}\u{116e}\u{11a8}.ngf";
    let files = [(parts, &*game("parts")), ("in/대국.ngf", &game("composed"))];
    let (tree, _folder) = tree_with_disk("CASELESS_DISK", &files);
    for _ in 0..2 {
        tree.run("in -d disk -f").exits(1).says("[output-collision]").says("1 failed");
        assert_eq!(events(&tree.read("disk/대국.sgf")), ["parts"]);
        tree.run("in -d elsewhere").exits(0).says("2 games");
    }
}

#[test]
#[ignore = "needs the disk that .ci/disks mounts"]
fn files_are_told_apart_by_name_on_a_disk_with_no_ids() {
    let files = [("disk/a.ngf", &*game("a")), ("disk/a.sgf", "mine"), ("disk/b.txt", &game("b"))];
    let (tree, _folder) = tree_with_disk("IDLESS_DISK", &files);
    tree.run("disk/a.ngf --beside").exits(1).says("[output-exists]");
    // This disk cannot set a file's mode or its time either.
    let mode = || tree.path("disk/a.sgf").metadata().unwrap().permissions();
    let before = mode();
    tree.run("disk/a.ngf --beside --force").exits(0).says("1 ok");
    assert_eq!((mode(), events(&tree.read("disk/a.sgf"))), (before, vec!["a".into()]));
    tree.run("disk/a.ngf -o disk/a.sgf").succeeds_silently();
    tree.run("disk/a.ngf --beside --unset RU").exits(1).says("cannot write disk/a.sgf");
    assert_eq!(tree.read("disk/a.sgf"), tree.run("disk/a.ngf").stdout);
    tree.run("disk/b.txt -o disk/b.txt").exits(2).says("is an input");
}
