//! `--output`

use crate::*;

#[test]
fn the_file_is_replaced_by_what_standard_output_would_get() {
    let tree = Tree::of(&[("a.ngf", &game("a")), ("b.ngf", &many_games(900)), ("all.sgf", "old")]);
    assert_eq!(tree.run(". -o all.sgf").succeeds_silently().stdout, "");
    assert_eq!(tree.read("all.sgf"), tree.run(".").stdout);
    assert_eq!(events(&tree.read("all.sgf")).len(), 901);
    assert_eq!(tree.files("."), ["a.ngf", "all.sgf", "b.ngf"]);
}

#[test]
fn after_a_failure_an_existing_file_is_kept_unless_forced() {
    let tree = Tree::of(&[("a.ngf", &game("a")), ("b.ngf", &bad_game()), ("all.sgf", "old")]);
    tree.run(". -o all.sgf").exits(1).says("--force");
    tree.run("b.ngf -o all.sgf --force").exits(1);
    assert_eq!(tree.read("all.sgf"), "old");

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
