use crate::*;

#[test]
fn files_directories_and_standard_input_keep_their_order() {
    let tree = Tree::of(&[
        ("z.txt", &game("named")),
        ("in/b.NGF", &game("b")),
        ("in/a/deep/x.Ngf", &game("x")),
        ("in/.hidden/h.ngf", &game("h")),
        ("in/c.ngf/y.ngf", &game("y")),
        ("in/notes.txt", "not a game"),
    ]);
    let ran = tree.feed("z.txt - in", game("piped")).succeeds_silently();
    assert_eq!(events(&ran.stdout), ["named", "piped", "h", "x", "b", "y"]);
}

#[test]
fn one_bad_or_missing_file_does_not_stop_the_rest() {
    let tree = Tree::of(&[("bad.ngf", &bad_game()), ("good.ngf", &game("a"))]);
    let ran = tree.run("gone.ngf bad.ngf good.ngf").exits(1).says("gone.ngf: error: cannot read");
    assert_eq!(events(&ran.says("bad.ngf:2: error").stdout), ["a"]);
}

#[test]
fn finding_nothing_at_all_is_a_failure() {
    let tree = Tree::of(&[("empty/notes.txt", ""), ("a.ngf", &game("a"))]);
    for arguments in ["empty", "empty -d out", "empty -o out", "empty --check"] {
        tree.run(arguments).exits(1).says("empty: error: found no file");
    }
    assert!(!tree.path("out").exists());
    tree.run("empty a.ngf").exits(0).says("empty: warning: found no file");
}
