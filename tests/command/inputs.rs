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

#[test]
fn an_empty_directory_fails_a_strict_run_unless_it_is_allowed() {
    let tree = Tree::of(&[("empty/notes.txt", ""), ("a.ngf", &game("a"))]);
    tree.run("--check --strict empty a.ngf")
        .exits(1)
        .says("empty: error: ")
        .says("1 ok")
        .says("0 warnings");
    tree.run("--strict --allow nothing-found empty a.ngf").succeeds_silently();
    tree.run("--allow nothing-found empty").exits(1);
}

#[test]
fn gib_is_known_by_content_but_searched_for_only_with_all() {
    let gib = support::gib().0;
    let tree = Tree::of(&[("in/a.ngf", &game("a")), ("in/b.GiB", &gib), ("c.txt", &gib)]);
    assert_eq!(
        events(&tree.feed("c.txt -", gib.repeat(2)).succeeds_silently().stdout),
        ["Club night"; 3]
    );
    assert_eq!(events(&tree.run("in").exits(0).says("passed over 1 GIB file").stdout), ["a"]);
    assert_eq!(events(&tree.run("in --all").succeeds_silently().stdout), ["a", "Club night"]);
    tree.run("in/a.ngf -f -o in/b.GiB").exits(2).says("is a GIB file");

    tree.write("in/a.gib", &gib);
    tree.run("in -a --beside").exits(1).says("in/a.gib: error: in/a.ngf and in/a.gib both map");
    assert_eq!(events(&(tree.read("in/a.sgf") + &tree.read("in/b.sgf"))), ["a", "Club night"]);
}

#[test]
fn what_a_search_passes_over_is_counted_by_kind() {
    let names = [
        "a.gib",
        "b.GIB",
        "c.ugf",
        "d.zip",
        "e.tar.gz",
        "f.ngf.gz",
        "g.sgf",
        "notes.txt",
        "h.zip/zip",
    ];
    let tree = Tree::of(&names.map(|name| (name, "")));
    let others = "1 UGF file, 1 ZIP archive, 1 tar archive, 1 other archive";
    let all = format!("passed over 2 GIB files (--all converts GIB), {others}");
    tree.run(". --check").exits(1).says(&format!("{all} [nothing-found]"));
    tree.write("x.ngf", game("x"));
    tree.run(". --check").exits(0).says(&format!("1 game, 0 warnings\n{all}\n"));
    tree.run(". --check --all").exits(1).says(&format!("passed over {others}\n"));
    tree.run(". --check -q").succeeds_silently();
}

#[test]
fn a_macs_sidecars_are_skipped_by_their_signature() {
    let tree = Tree::of(&[
        ("._a.ngf", SIDECAR),
        ("._a.gib", SIDECAR),
        ("._b.ngf", &game("b")),
        ("a.ngf", &game("a")),
    ]);
    assert_eq!(events(&tree.run(".").succeeds_silently().stdout), ["b", "a"]);
}
