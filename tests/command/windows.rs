//! Wildcards, redirection, long paths and the script for double-clicking.

use std::os::windows::process::CommandExt;

use crate::support::gib;
use crate::*;

#[test]
fn brackets_are_plain_characters_and_only_inputs_are_expanded() {
    let tree = Tree::of(&[
        ("game[1].ngf", &game("bracket")),
        ("game1.ngf", &game("plain")),
        ("out1.sgf", "mine"),
    ]);
    tree.run("game[1].ngf -o out[1].sgf").succeeds_silently();
    assert_eq!(
        (events(&tree.read("out[1].sgf")), &*tree.read("out1.sgf")),
        (vec!["bracket".into()], "mine")
    );
    assert!(tree.run("game1.ngf --set GN=*").succeeds_silently().stdout.contains("GN[*]"));
    tree.run("game1.ngf -o out?.sgf").exits(1);
    assert_eq!(tree.read("out1.sgf"), "mine");
}

#[test]
fn stars_and_question_marks_match_in_any_folder() {
    let tree = Tree::of(&[
        ("[2019]/b.NGF", &game("b")),
        ("[2019]/a.ngf", &game("a")),
        ("[2019]/._a.ngf", SIDECAR),
        ("My Games/대국.ngf", &game("c")),
    ]);
    let absolute = format!(r"{}\*\a.ngf", tree.path("").display());
    for (pattern, expected) in [
        (r"[2019]\*.ngf", "a b"),
        (r"My Games\??.ngf", "c"),
        ("*/*.ngf", "c a b"),
        (&absolute, "a"),
    ] {
        let mut command = tree.command("");
        command.arg(pattern);
        assert_eq!(events(&finish(command, "").succeeds_silently().stdout).join(" "), expected);
    }
    tree.run("*.gib").exits(1).says("*.gib: error: cannot read: no file matches");
}

#[test]
fn letter_case_makes_no_other_file() {
    let tree = Tree::of(&[
        ("rec.txt", &game("a")),
        ("a/Game.ngf", &game("b")),
        ("b/game.ngf", &game("c")),
    ]);
    tree.run("rec.txt -o REC.TXT").exits(2).says("is an input");
    tree.run("rec.txt -o Out.sgf --report out.sgf").exits(2).says("cannot both go to");
    tree.run("a b -d out -f").exits(1).says("[output-collision]");
}

#[test]
fn appending_to_an_input_is_refused() {
    let tree = Tree::of(&[("in.ngf", &game("a"))]);
    let output = tree
        .command("in.ngf")
        .stdout(fs::File::options().append(true).open(tree.path("in.ngf")).unwrap())
        .output()
        .unwrap();
    assert_eq!((output.status.code(), tree.read("in.ngf")), (Some(2), game("a")));

    let mut appending = Command::new("cmd");
    let program = Path::new(env!("CARGO_BIN_EXE_ngf2sgf")).canonicalize().unwrap();
    fs::copy(program, tree.path("ngf2sgf.exe")).unwrap();
    appending.current_dir(tree.path("")).raw_arg(r"/c .\ngf2sgf.exe in.ngf >> in.ngf");
    finish(appending, "").says("is an input");
    assert_eq!(tree.read("in.ngf"), game("a"));
}

#[test]
fn paths_may_be_longer_than_260_characters() {
    let deep = ["d".repeat(100), "e".repeat(100), "f".repeat(100)].join("/");
    let tree = Tree::of(&[
        (&format!("in/{deep}/a.ngf"), &game("a")),
        (&format!("out/{deep}/a.sgf"), "old"),
    ]);
    tree.run(&format!("in -d out -f --report out/{deep}/report")).exits(0).says("1 ok");
    tree.run("in --beside").exits(0).says("1 ok");
    tree.run(&format!("in -o out/{deep}/all.sgf")).succeeds_silently();
    for name in
        [format!("out/{deep}/a.sgf"), format!("in/{deep}/a.sgf"), format!("out/{deep}/all.sgf")]
    {
        assert_eq!(events(&tree.read(name)), ["a"]);
    }
}

#[test]
fn the_script_converts_the_folder_that_it_is_in() {
    for folder in ["My Games", "R&D", "[2019] (old)", "바둑 기보 & 100!"] {
        let file = |name| format!("{folder}/{name}");
        let tree = Tree::of(&[
            (&file("a.ngf"), &game("a")),
            (&file("sub/b.GIB"), &gib().0),
            (&file("c.ngf"), &game("c")),
            (&file("c.sgf"), "mine"),
        ]);
        let script = tree.path(folder).join("convert-games.cmd");
        fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/.ci/convert-games.cmd"), &script).unwrap();
        // Explorer starts a script so, though not always from its own folder.
        let double_click = || {
            let mut command = Command::new("cmd");
            command.current_dir(tree.path("")).raw_arg(format!("/c \"\"{}\" \"", script.display()));
            let output =
                assert_cmd::Command::from_std(command).write_stdin("\r\n").output().unwrap();
            (
                output.status.code(),
                String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned(),
            )
        };
        let (code, screen) = double_click();
        assert!(code == Some(1) && screen.contains("Copy ngf2sgf.exe"), "{folder}: {screen}");

        fs::copy(env!("CARGO_BIN_EXE_ngf2sgf"), tree.path(file("ngf2sgf.exe"))).unwrap();
        let (code, screen) = double_click();
        assert!(
            code == Some(0) && screen.contains("3 inputs: 2 ok, 0 unchanged, 1 skipped"),
            "{folder}: {screen}"
        );
        assert_eq!(
            events(&(tree.read(file("a.sgf")) + &tree.read(file("sub/b.sgf")))),
            ["a", "Club night"]
        );
        assert_eq!(tree.read(file("c.sgf")), "mine");
    }
}
