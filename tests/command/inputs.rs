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
fn gib_is_known_by_its_content_and_searched_for_like_ngf() {
    let gib = support::gib().0;
    let tree = Tree::of(&[("in/a.ngf", &game("a")), ("in/b.GiB", &gib), ("c.txt", &gib)]);
    assert_eq!(
        events(&tree.feed("c.txt -", gib.repeat(2)).succeeds_silently().stdout),
        ["Club night"; 3]
    );
    assert_eq!(events(&tree.run("in").succeeds_silently().stdout), ["a", "Club night"]);
    tree.run("in/a.ngf -f -o in/b.GiB").exits(2).says("is a GIB file");

    tree.write("in/a.gib", &gib);
    tree.run("in --beside").exits(1).says("in/a.gib: error: in/a.ngf and in/a.gib both map");
    assert_eq!(events(&(tree.read("in/a.sgf") + &tree.read("in/b.sgf"))), ["a", "Club night"]);
    tree.write("in/a.gib", support::gib().with("STO 0 2 1 2 6", "STO 0 2 1 2").0);
    tree.run("in --check --strict").exits(1).says("in/a.gib:");
}

#[test]
fn all_takes_every_file_that_holds_a_record_and_no_other() {
    let tree = Tree::of(&[
        ("in/a.ngf", &game("a")),
        ("in/b.TXT", &game("b")),
        ("in/c.gib.dll", &support::gib().with("Club night", "c").0),
        ("in/d", &support::ngf_of("").with(EVENT, "d").text()),
        ("in/notes.txt", "We played PMABBREER."),
        ("in/numbers.txt", &"9\n".repeat(30)),
        ("in/quoting.sgf", &format!("(;C[\n{}])", game("quoted"))),
        ("in/empty.txt", ""),
    ]);
    tree.write(
        "in/e.txt",
        support::encode(
            &format!("\u{feff}{}", game("e").replace("20190412 [20:15]", "")),
            "utf-16le",
        ),
    );
    assert_eq!(events(&tree.run("in").exits(0).says("--all").stdout), ["a"]);
    assert_eq!(events(&tree.run("in --all").succeeds_silently().stdout), ["a", "b", "c", "d", "e"]);
    tree.run("in --all --beside").exits(0).says("5 inputs: 5 ok");
    tree.run("in --all --beside").has_no_news().says("5 inputs");
    tree.write("in/b.TXT", bad_game());
    tree.run("in --all --check").exits(1).says("in/b.TXT:2: error");
    for (mark, label, flags) in [
        ("\u{feff}", "utf-16le", ""),
        ("\u{feff}", "utf-16be", ""),
        ("", "utf-16le", "-e utf-16le"),
    ] {
        tree.write("b/b.txt", support::encode(&(mark.to_owned() + &bad_game()), label));
        tree.run(&format!("b --all --check {flags}")).exits(1).says("b/b.txt:2: error");
    }
}

#[test]
fn sgf_under_the_name_of_a_record_is_advised_a_free_name_that_ends_in_sgf() {
    let review = "(;GM[1]FF[4]AP[KaTrain:1];B[cg]C[mine])";
    let tree =
        Tree::of(&[("a.gib", review), ("b.ngf", review), ("b.sgf", ""), ("b-review1.sgf", "")]);
    tree.run("a.gib").exits(1).says("so rename it to a.sgf [other-format]").never_says("as it is");
    tree.run("b.ngf --beside").exits(1).says("so rename it to b-review2.sgf [");
    tree.write("c.ngf", game("c") + review);
    tree.write("d.sgf", review);
    tree.write("e.ngf", "<html>");
    tree.feed("c.ngf d.sgf e.ngf -", review).exits(1).never_says("rename");
}

#[test]
fn utf16_without_its_mark_is_advised_to_name_its_encoding() {
    let (tree, input) = (Tree::of(&[]), support::encode(&game("a"), "utf-16le"));
    tree.feed("", &*input).exits(1).says("; pass -e utf-16le");
    assert_eq!(events(&tree.feed("-e utf-16le", input).succeeds_silently().stdout), ["a"]);
}

#[test]
fn what_a_search_passes_over_is_counted_by_kind() {
    let names = [
        "c.ugf",
        "d.zip",
        "e.tar.gz",
        "f.ngf.gz",
        "g.sgf",
        "x.gib.dll",
        "x.NGF.txt",
        "x.ngf.crdownload",
        "x.ngf.sgf",
        "notes.txt",
        "h.zip/zip",
    ];
    let tree = Tree::of(&names.map(|name| (name, "")));
    let all = "passed over 1 UGF file, 1 ZIP archive, 1 tar archive, 1 other archive, 3 files \
        with more after .ngf or .gib in the name (--all takes any record)";
    tree.run(". --check").exits(1).says(&format!("{all} [nothing-found]"));
    tree.run(". --check --all")
        .exits(1)
        .says("expected a file that holds a record;")
        .never_says("--all");
    tree.write("x.ngf", game("x"));
    tree.run(". --check --all").exits(0).says("and no record inside").never_says("--all");
    tree.run(". --check").exits(0).says(&format!("1 game, 0 warnings\n{all}\n"));
    tree.run(". --check -q").succeeds_silently();
}

#[test]
fn a_macs_sidecars_are_skipped_by_their_signature() {
    let tree = Tree::of(&[
        ("._a.ngf", SIDECAR),
        ("._a.gib", SIDECAR),
        ("._b.ngf", &game("b")),
        (".AppleDouble/a.ngf", SIDECAR),
        (".AppleDouble/b.ngf", ""),
        ("a.ngf", &game("a")),
    ]);
    assert_eq!(events(&tree.run(".").succeeds_silently().stdout), ["b", "a"]);
    tree.feed("--files-from -", "./.AppleDouble/a.ngf\na.ngf").succeeds_silently();
}

#[test]
fn deleted_games_are_not_searched_unless_their_folder_is_named() {
    let tree = Tree::of(&[
        ("$Recycle.Bin/S-1/a.ngf", &game("a")),
        ("in/.Trash-1000/files/b.ngf", &game("b")),
        ("in/.Trashes/c.ngf", &game("c")),
        ("in/.Trash.ngf", &game("d")),
    ]);
    assert_eq!(events(&tree.run(". in/.Trashes").succeeds_silently().stdout), ["d", "c"]);

    let trash = [
        "#recycle",
        "#snapshot",
        "@Recycle",
        "@Recently-Snapshot",
        ".stversions",
        ".dropbox.cache",
    ];
    for name in trash.into_iter().chain(["#1 games", "#recycled", "@home"]) {
        tree.write(format!("disk/{name}/a.ngf"), game(name));
    }
    assert_eq!(
        events(&tree.run("disk").succeeds_silently().stdout),
        ["#1 games", "#recycled", "@home"]
    );
}

#[test]
fn listed_files_keep_their_folders_and_stay_inside_the_directory() {
    let tree = Tree::of(&[
        ("in/a/x.ngf", &game("a")),
        ("in/a/._x.ngf", SIDECAR),
        ("in/대국 b/x.ngf", &game("b")),
        ("in/c/y.ngf", &game("c")),
        ("-", &game("dash")),
    ]);
    let list =
        "./in/a/x.ngf\r\nin/a/._x.ngf\n\nin/대국 b\nin/대국 b/x.ngf\nin/a/../../in/c/y.ngf\n-";
    let marked = format!("\u{feff}{list}");
    for (at, bytes) in
        [list.into(), support::encode(&marked, "utf-16le"), marked.into()].iter().enumerate()
    {
        tree.feed(&format!("--files-from - -d out{at}"), &**bytes).exits(0).says("4 inputs: 4 ok");
        let outputs = ["-.sgf", "in/a/x.sgf", "in/c/y.sgf", "in/대국 b/x.sgf"];
        assert_eq!(tree.files(&format!("out{at}")), outputs);
    }

    let absolute = tree.path("in/c/y.ngf");
    let name = tree.0.path().file_name().unwrap().to_str().unwrap();
    tree.write("list", format!("{}\n../{name}/in/a/x.ngf\n", absolute.display()));
    tree.run("in/c --files-from list -d new/out").exits(0).says("3 ok");
    assert_eq!((tree.files("new/out").len(), tree.files("new").len()), (3, 3));
    assert_eq!(events(&tree.read(format!("new/out/{name}/in/a/x.sgf"))), ["a"]);
    assert_eq!(events(&tree.run("--files-from list").stdout), ["c", "a"]);
}

#[test]
fn a_list_that_is_empty_missing_or_in_the_way_is_an_error() {
    let tree = Tree::of(&[("list", "gone.ngf\n")]);
    tree.feed("--files-from - -d out", "\n").exits(1).says("<stdin>: error: found no file");
    tree.feed("--files-from - -d out --allow nothing-found", "").has_no_news();
    tree.run("--files-from none").exits(1).says("none: error: cannot read");
    tree.run("--files-from list").exits(1).says("gone.ngf: error: cannot read");
    tree.run("--files-from list -o list").exits(2).says("list is an input");
}

#[test]
fn a_list_may_end_its_paths_with_nul_or_put_them_in_quotes() {
    let tree = Tree::of(&[("a b.ngf", &game("a")), ("c.ngf", &game("c"))]);
    let listed = |list| events(&tree.feed("--files-from -", list).succeeds_silently().stdout);
    for list in ["a b.ngf\0c.ngf\0", "a b.ngf\0c.ngf", "\"a b.ngf\" \r\n\"c.ngf\""] {
        assert_eq!(listed(list), ["a", "c"]);
    }
    if cfg!(unix) {
        tree.write("two\nlines.ngf", game("lines"));
        tree.write("\"c.ngf\"", game("quoted"));
        assert_eq!(listed("two\nlines.ngf\0\"c.ngf\"\0"), ["lines", "quoted"]);
    }
}

#[test]
fn named_sgf_files_are_passed_over_if_there_are_games_to_convert() {
    let tree =
        Tree::of(&[("a.gib", &support::gib().0), ("b.ngf", &game("b")), ("c.ngf", &game("c"))]);
    tree.run("--beside a.gib b.ngf c.ngf").exits(0).says("3 ok");
    tree.write("b.sgf", "");
    tree.write("notes.SGF", format!("(;C[\n{}])", game("quoted")));
    let all = "a.gib a.sgf b.ngf b.sgf c.ngf c.sgf notes.SGF";
    tree.run(&format!("--beside {all}")).exits(0).says("3 inputs: 1 ok, 2 unchanged");
    tree.feed("-d out --files-from -", all.replace(' ', "\0")).exits(0).says("3 inputs: 3 ok");

    for arguments in ["a.sgf --beside", "a.sgf gone.ngf -d out", "a.sgf b.ngf --check"] {
        tree.run(arguments).exits(1).says("a.sgf: error: found an SGF file");
    }
    tree.run("b.ngf gone.sgf -d out").exits(1).says("gone.sgf: error: cannot read");
    tree.write("misnamed.sgf", game("misnamed"));
    tree.run("b.ngf misnamed.sgf -d new").exits(0).says("2 ok");
}
