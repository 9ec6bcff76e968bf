//! `--output`

use std::io::Write;
use std::process::Stdio;

use crate::*;

#[test]
fn the_file_is_replaced_by_what_standard_output_would_get() {
    let tree = Tree::of(&[("a.ngf", &game("a")), ("b.ngf", &many_games(900)), ("all.sgf", "")]);
    tree.run("b.ngf -o all.sgf --set GN=earlier").succeeds_silently();
    assert_eq!(tree.run(". -o all.sgf").succeeds_silently().stdout, "");
    assert_eq!(tree.read("all.sgf"), tree.run(".").stdout);
    assert_eq!(events(&tree.read("all.sgf")).len(), 901);
    assert_eq!(tree.files("."), ["a.ngf", "all.sgf", "b.ngf"]);
}

#[test]
fn any_file_but_an_empty_or_untouched_one_is_kept_unless_forced() {
    let untouched = rerun::sgf_of(&many_games(2));
    for (stored, why) in [
        (untouched.replace("EV[g1]", "EV[g1]C[mine]"), "it is edited"),
        (untouched.clone() + "(;)", "it is edited"),
        ("my notes".into(), "is not our SGF"),
        (untouched.clone(), "it is read-only"),
    ] {
        let tree = Tree::of(&[("a.ngf", &game("a")), ("a.sgf", &stored)]);
        let mut permissions = tree.path("a.sgf").metadata().unwrap().permissions();
        permissions.set_readonly(stored == untouched);
        if permissions.readonly() {
            fs::set_permissions(tree.path("a.sgf"), permissions).unwrap();
        }
        let ran = tree.run("a.ngf -o a.sgf --report -").exits(1).says(why).says("-f/--force");
        assert!(json_lines(&ran.stdout)[0]["output"].is_null());
        assert_eq!((tree.read("a.sgf"), tree.files(".").len()), (stored, 2));
        tree.run("a.ngf -o a.sgf -f").succeeds_silently();
        assert_eq!(events(&tree.read("a.sgf")), ["a"]);
    }
}

#[test]
fn a_file_that_is_saved_during_the_run_is_kept() {
    for (flags, untouched) in [("-o", "a.sgf"), ("-o", "other"), ("--check --report", "other")] {
        let tree = Tree::of(&[(untouched, &rerun::sgf_of(&game("a")))]);
        let mut command = tree.command(&format!("{flags} a.sgf"));
        let mut child = command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        while tree.files(".").len() == 1 && child.try_wait().unwrap().is_none() {}
        tree.write("a.sgf", "(;C[mine])");
        child.stdin.take().unwrap().write_all(game("b").as_bytes()).unwrap();
        assert_eq!((child.wait().unwrap().code(), &*tree.read("a.sgf")), (Some(1), "(;C[mine])"));
    }
}

#[test]
fn the_report_and_the_index_never_replace_an_sgf_file() {
    let tree = Tree::of(&[("a.ngf", &game("a")), ("b.SGF", "mine"), ("r.jsonl", "old")]);
    for flags in ["--report", "-f --check --index", "-o new.sgf --report", "-d out --index"] {
        tree.run(&format!("a.ngf {flags} b.SGF")).exits(2).says("b.SGF is an SGF file");
    }
    tree.run("a.ngf --check --report r.jsonl").exits(0);
    assert_eq!((&*tree.read("b.SGF"), json_lines(&tree.read("r.jsonl")).len()), ("mine", 1));
}

#[test]
fn after_a_failure_an_existing_file_is_kept_unless_forced() {
    let old = rerun::sgf_of(&game("old"));
    let tree = Tree::of(&[("a.ngf", &game("a")), ("b.ngf", &bad_game()), ("all.sgf", &old)]);
    tree.run(". -o all.sgf").exits(1).says("because something failed; pass -f/--force");
    tree.run("b.ngf -o all.sgf --force").exits(1);
    assert_eq!(tree.read("all.sgf"), old);

    tree.run(". -o all.sgf --force").exits(1);
    tree.run(". -o new.sgf").exits(1);
    tree.run("b.ngf -o none.sgf").exits(1);
    assert_eq!([events(&tree.read("all.sgf")), events(&tree.read("new.sgf"))], [["a"], ["a"]]);
    assert_eq!(tree.files("."), ["a.ngf", "all.sgf", "b.ngf", "new.sgf"]);
}

#[test]
fn no_input_and_no_ngf_file_is_ever_written_to() {
    let text = game("a");
    let tree = Tree::of(&[("a.NGF", &text), ("b.ngf", &text), ("dir/c.txt", &text)]);
    for flag in ["-f -o", "--check --report"] {
        tree.run(&format!("{flag} a.NGF b.ngf")).exits(2).says("a.NGF is an NGF file");
        tree.run(&format!("{flag} dir/../dir/c.txt dir/c.txt")).exits(2).says("is an input");
    }
    assert_eq!(["a.NGF", "dir/c.txt"].map(|name| tree.read(name)), [&*text; 2]);
}

#[test]
fn a_file_that_cannot_be_made_is_an_error() {
    let tree = Tree::of(&[("dir/a.ngf", &game("a"))]);
    tree.run("dir -o missing/all.sgf").exits(1).says("cannot write missing/all.sgf");
    tree.run("dir -o missing/").exits(1).says("cannot write missing/");
    tree.run("dir -o dir").exits(1).says("cannot write dir").says("pass -d");
}
