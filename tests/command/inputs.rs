use crate::*;

#[test]
fn files_directories_and_standard_input_keep_their_order() {
    let dir = TestDir::new(&[
        ("z.txt", &game("named")),
        ("in/b.NGF", &game("b")),
        ("in/a/deep/x.Ngf", &game("x")),
        ("in/.hidden/h.ngf", &game("h")),
        ("in/c.ngf/y.ngf", &game("y")),
        ("in/notes.txt", "not a game"),
    ]);
    let result = dir.run_with_stdin("z.txt - in", game("piped")).succeeds_silently();
    assert_eq!(events(&result.stdout), ["named", "piped", "h", "x", "b", "y"]);
}

#[test]
fn one_bad_or_missing_file_does_not_stop_the_rest() {
    let dir = TestDir::new(&[("bad.ngf", &game_with_error()), ("good.ngf", &game("a"))]);
    let result = dir
        .run("gone.ngf bad.ngf good.ngf")
        .exits(1)
        .stderr_contains("gone.ngf: error: cannot read");
    assert_eq!(events(&result.stderr_contains("bad.ngf:2: error").stdout), ["a"]);
}

#[test]
fn finding_nothing_at_all_is_a_failure() {
    let dir = TestDir::new(&[("empty/notes.txt", ""), ("a.ngf", &game("a"))]);
    for arguments in ["empty", "empty -d out", "empty -o out", "empty --check"] {
        dir.run(arguments).exits(1).stderr_contains("empty: error: found no .ngf or .gib files");
    }
    assert!(!dir.path("out").exists());
    dir.run("empty a.ngf").exits(0).stderr_contains("empty: warning: found no .ngf or .gib files");
}

#[test]
fn an_empty_directory_fails_a_strict_run_unless_it_is_allowed() {
    let dir = TestDir::new(&[("empty/notes.txt", ""), ("a.ngf", &game("a"))]);
    dir.run("--check --strict empty a.ngf")
        .exits(1)
        .stderr_contains("empty: error: ")
        .stderr_contains("1 ok")
        .stderr_contains("0 warnings");
    dir.run("--strict --allow nothing-found empty a.ngf").succeeds_silently();
    dir.run("--allow nothing-found empty").exits(1);
}

#[test]
fn gib_is_detected_by_content_and_searched_for_like_ngf() {
    let gib = support::gib().text;
    let dir = TestDir::new(&[("in/a.ngf", &game("a")), ("in/b.GiB", &gib), ("c.txt", &gib)]);
    assert_eq!(
        events(&dir.run_with_stdin("c.txt -", gib.repeat(2)).succeeds_silently().stdout),
        ["Club night"; 3]
    );
    assert_eq!(events(&dir.run("in").succeeds_silently().stdout), ["a", "Club night"]);
    dir.run("in/a.ngf -f -o in/b.GiB").exits(2).stderr_contains("is a GIB file");

    dir.write("in/a.gib", &gib);
    dir.run("in --beside")
        .exits(1)
        .stderr_contains("in/a.gib: error: in/a.ngf and in/a.gib both map");
    assert_eq!(events(&(dir.read("in/a.sgf") + &dir.read("in/b.sgf"))), ["a", "Club night"]);
    dir.write("in/a.gib", support::gib().with("STO 0 2 1 2 6", "STO 0 2 1 2").text);
    dir.run("in --check --strict").exits(1).stderr_contains("in/a.gib:");
}

#[test]
fn all_converts_every_file_that_holds_a_record_and_no_other() {
    let dir = TestDir::new(&[
        ("in/a.ngf", &game("a")),
        ("in/b.TXT", &game("b")),
        ("in/c.gib.dll", &support::gib().with("Club night", "c").text),
        ("in/d", &support::ngf_of("").with(EVENT, "d").text()),
        ("in/notes.txt", "We played PMABBREER."),
        ("in/numbers.txt", &"9\n".repeat(30)),
        ("in/quoting.sgf", &format!("(;C[\n{}])", game("quoted"))),
        ("in/empty.txt", ""),
    ]);
    dir.write(
        "in/e.txt",
        support::encode(
            &format!("\u{feff}{}", game("e").replace("20190412 [20:15]", "")),
            "utf-16le",
        ),
    );
    assert_eq!(events(&dir.run("in").exits(0).stderr_contains("--all").stdout), ["a"]);
    assert_eq!(events(&dir.run("in --all").succeeds_silently().stdout), ["a", "b", "c", "d", "e"]);
    dir.run("in --all --beside").exits(0).stderr_contains("5 inputs: 5 ok");
    dir.run("in --all --beside").reports_no_changes().stderr_contains("5 inputs");
    dir.write("in/b.TXT", game_with_error());
    dir.run("in --all --check").exits(1).stderr_contains("in/b.TXT:2: error");
    for (bom, label, flags) in [
        ("\u{feff}", "utf-16le", ""),
        ("\u{feff}", "utf-16be", ""),
        ("", "utf-16le", "-e utf-16le"),
    ] {
        dir.write("b/b.txt", support::encode(&(bom.to_owned() + &game_with_error()), label));
        dir.run(&format!("b --all --check {flags}")).exits(1).stderr_contains("b/b.txt:2: error");
    }
}

#[test]
fn sgf_with_a_record_extension_gets_the_advice_to_rename_it_to_an_unused_name() {
    let review = "(;GM[1]FF[4]AP[KaTrain:1];B[cg]C[mine])";
    let dir =
        TestDir::new(&[("a.gib", review), ("b.ngf", review), ("b.sgf", ""), ("b-review1.sgf", "")]);
    dir.run("a.gib")
        .exits(1)
        .stderr_contains("so rename it to a.sgf [other-format]")
        .stderr_lacks("as it is");
    dir.run("b.ngf --beside").exits(1).stderr_contains("so rename it to b-review2.sgf [");
    dir.write("c.ngf", game("c") + review);
    dir.write("d.sgf", review);
    dir.write("e.ngf", "<html>");
    dir.run_with_stdin("c.ngf d.sgf e.ngf -", review).exits(1).stderr_lacks("rename");
}

#[test]
fn utf16_without_a_bom_gets_the_advice_to_pass_its_encoding() {
    let dir = TestDir::new(&[]);
    let input = support::encode(&game("a"), "utf-16le");
    dir.run_with_stdin("", &*input).exits(1).stderr_contains("; use --encoding utf-16le");
    assert_eq!(events(&dir.run_with_stdin("-e utf-16le", input).succeeds_silently().stdout), ["a"]);
}

#[test]
fn files_that_a_search_skips_are_counted_by_kind() {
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
    let dir = TestDir::new(&names.map(|name| (name, "")));
    let all = "ignored 1 UGF file, 1 ZIP archive, 1 tar archive, 1 compressed archive, 3 files with \
         an extra extension after .ngf or .gib (use --all to convert any records among them)";
    dir.run(". --check").exits(1).stderr_contains(&format!("{all} [nothing-found]"));
    dir.run(". --check --all")
        .exits(1)
        .stderr_contains("found no NGF or GIB records;")
        .stderr_lacks("--all");
    dir.write("x.ngf", game("x"));
    dir.run(". --check --all")
        .exits(0)
        .stderr_contains("and no record in them")
        .stderr_lacks("--all");
    dir.run(". --check").exits(0).stderr_contains(&format!("1 game, 0 warnings\n{all}\n"));
    dir.run(". --check -q").succeeds_silently();
}

#[test]
fn apple_double_files_are_skipped_by_their_signature() {
    let dir = TestDir::new(&[
        ("._a.ngf", APPLE_DOUBLE_HEADER),
        ("._a.gib", APPLE_DOUBLE_HEADER),
        ("._b.ngf", &game("b")),
        (".AppleDouble/a.ngf", APPLE_DOUBLE_HEADER),
        (".AppleDouble/b.ngf", ""),
        ("a.ngf", &game("a")),
    ]);
    assert_eq!(events(&dir.run(".").succeeds_silently().stdout), ["b", "a"]);
    dir.run_with_stdin("--files-from -", "./.AppleDouble/a.ngf\na.ngf").succeeds_silently();
}

#[test]
fn trash_directories_are_searched_only_if_named() {
    let dir = TestDir::new(&[
        ("$Recycle.Bin/S-1/a.ngf", &game("a")),
        ("in/.Trash-1000/files/b.ngf", &game("b")),
        ("in/.Trashes/c.ngf", &game("c")),
        ("in/.Trash.ngf", &game("d")),
    ]);
    assert_eq!(events(&dir.run(". in/.Trashes").succeeds_silently().stdout), ["d", "c"]);

    let trash = [
        "#recycle",
        "#snapshot",
        "@Recycle",
        "@Recently-Snapshot",
        ".stversions",
        ".dropbox.cache",
    ];
    for name in trash.into_iter().chain(["#1 games", "#recycled", "@home"]) {
        dir.write(format!("disk/{name}/a.ngf"), game(name));
    }
    assert_eq!(
        events(&dir.run("disk").succeeds_silently().stdout),
        ["#1 games", "#recycled", "@home"]
    );
}

#[test]
fn listed_files_keep_their_paths_and_stay_inside_the_output_directory() {
    let dir = TestDir::new(&[
        ("in/a/x.ngf", &game("a")),
        ("in/a/._x.ngf", APPLE_DOUBLE_HEADER),
        ("in/대국 b/x.ngf", &game("b")),
        ("in/c/y.ngf", &game("c")),
        ("-", &game("dash")),
    ]);
    let list =
        "./in/a/x.ngf\r\nin/a/._x.ngf\n\nin/대국 b\nin/대국 b/x.ngf\nin/a/../../in/c/y.ngf\n-";
    let with_bom = format!("\u{feff}{list}");
    for (at, bytes) in
        [list.into(), support::encode(&with_bom, "utf-16le"), with_bom.into()].iter().enumerate()
    {
        dir.run_with_stdin(&format!("--files-from - -d out{at}"), &**bytes)
            .exits(0)
            .stderr_contains("4 inputs: 4 ok");
        let outputs = ["-.sgf", "in/a/x.sgf", "in/c/y.sgf", "in/대국 b/x.sgf"];
        assert_eq!(dir.files(&format!("out{at}")), outputs);
    }

    let absolute = dir.path("in/c/y.ngf");
    let name = dir.root.path().file_name().unwrap().to_str().unwrap();
    dir.write("list", format!("{}\n../{name}/in/a/x.ngf\n", absolute.display()));
    dir.run("in/c --files-from list -d new/out").exits(0).stderr_contains("3 ok");
    assert_eq!((dir.files("new/out").len(), dir.files("new").len()), (3, 3));
    assert_eq!(events(&dir.read(format!("new/out/{name}/in/a/x.sgf"))), ["a"]);
    assert_eq!(events(&dir.run("--files-from list").stdout), ["c", "a"]);
}

#[test]
fn a_list_that_is_empty_missing_or_also_the_output_is_an_error() {
    let dir = TestDir::new(&[("list", "gone.ngf\n")]);
    dir.run_with_stdin("--files-from - -d out", "\n")
        .exits(1)
        .stderr_contains("<stdin>: error: the list of files is empty");
    dir.run_with_stdin("--files-from - -d out --allow nothing-found", "").reports_no_changes();
    dir.run("--files-from none").exits(1).stderr_contains("none: error: cannot read");
    dir.run("--files-from list").exits(1).stderr_contains("gone.ngf: error: cannot read");
    dir.run("--files-from list -o list").exits(2).stderr_contains("list: it is an input");
}

#[test]
fn a_list_may_end_its_paths_with_nul_or_put_them_in_quotes() {
    let dir = TestDir::new(&[("a b.ngf", &game("a")), ("c.ngf", &game("c"))]);
    let listed =
        |list| events(&dir.run_with_stdin("--files-from -", list).succeeds_silently().stdout);
    for list in ["a b.ngf\0c.ngf\0", "a b.ngf\0c.ngf", "\"a b.ngf\" \r\n\"c.ngf\""] {
        assert_eq!(listed(list), ["a", "c"]);
    }
    if cfg!(unix) {
        dir.write("two\nlines.ngf", game("lines"));
        dir.write("\"c.ngf\"", game("quoted"));
        assert_eq!(listed("two\nlines.ngf\0\"c.ngf\"\0"), ["lines", "quoted"]);
    }
}

#[test]
fn named_sgf_files_are_skipped_if_there_are_games_to_convert() {
    let dir = TestDir::new(&[
        ("a.gib", &support::gib().text),
        ("b.ngf", &game("b")),
        ("c.ngf", &game("c")),
    ]);
    dir.run("--beside a.gib b.ngf c.ngf").exits(0).stderr_contains("3 ok");
    dir.write("b.sgf", "");
    dir.write("notes.SGF", format!("(;C[\n{}])", game("quoted")));
    let all = "a.gib a.sgf b.ngf b.sgf c.ngf c.sgf notes.SGF";
    dir.run(&format!("--beside {all}")).exits(0).stderr_contains("3 inputs: 1 ok, 2 unchanged");
    dir.run_with_stdin("-d out --files-from -", all.replace(' ', "\0"))
        .exits(0)
        .stderr_contains("3 inputs: 3 ok");

    for arguments in ["a.sgf --beside", "a.sgf gone.ngf -d out", "a.sgf b.ngf --check"] {
        dir.run(arguments).exits(1).stderr_contains("a.sgf: error: found an SGF file");
    }
    dir.run("b.ngf gone.sgf -d out").exits(1).stderr_contains("gone.sgf: error: cannot read");
    dir.write("misnamed.sgf", game("misnamed"));
    dir.run("b.ngf misnamed.sgf -d new").exits(0).stderr_contains("2 ok");
}
