//! Wildcards, redirection, long paths and locks.

use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::process::CommandExt;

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
fn a_backslash_that_swallows_a_quotation_mark_is_named_as_the_cause() {
    let tree = Tree::of(&[("my games/a.ngf", &game("a"))]);
    let run = |line: &str| {
        let mut command = tree.command("");
        command.raw_arg(line);
        finish(command, "")
    };
    for line in [r#"-d out "my games\""#, r#""my games\" -d out"#, r#"-d "my sgf\" "my games""#] {
        run(line).exits(2).says("has a quotation mark").says("leave that backslash out");
        assert_eq!(tree.files("."), ["my games/a.ngf"]);
        run(&format!(r#"{} -n --set GN=\"Cup\""#, line.replace(r#"\""#, r#"""#)))
            .exits(0)
            .says("1 ok");
    }
}

#[test]
fn a_slash_and_a_question_mark_print_the_help() {
    let tree = Tree::of(&[]);
    assert_eq!(tree.run("/?").succeeds_silently(), tree.run("--help"));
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
fn the_null_device_takes_an_output() {
    let tree = Tree::of(&[("a.ngf", &game("a"))]);
    tree.run("a.ngf -o NUL").succeeds_silently();
    assert_eq!(tree.files("."), ["a.ngf"]);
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
fn a_file_that_stays_locked_cannot_be_written() {
    const SHARE_ONLY_READING: u32 = 1;
    let tree = Tree::of(&[("a.ngf", &game("a")), ("a.sgf", "old")]);
    let lock =
        fs::File::options().read(true).share_mode(SHARE_ONLY_READING).open(tree.path("a.sgf"));
    tree.run("a.ngf --beside -f").exits(1).says("cannot write a.sgf");
    drop(lock);
    assert!(tree.read("a.sgf") == "old" && !tree.files(".").concat().contains(".ngf2sgf-"));
}

/// Users and groups go by their numbers, which are the same in every language.
fn icacls(tree: &Tree, arguments: &str) {
    let mut command = Command::new("icacls");
    command.current_dir(tree.path("")).args(arguments.split(' '));
    finish(command, "").exits(0);
}

/// `ReplaceFileW` merges two lists, and may turn an inherited entry into one of the file's own.
#[test]
#[ignore = "needs real Windows, since Wine's icacls does nothing"]
fn a_replaced_file_keeps_its_own_entries_and_those_of_its_folder() {
    let tree = Tree::of(&[("a.ngf", &game("a")), ("out/a.sgf", "")]);
    // These are the backup operators and the guests, which a saved list calls BO and BG.
    icacls(&tree, "out /grant *S-1-5-32-551:(OI)R");
    icacls(&tree, r"out\a.sgf /grant *S-1-5-32-546:R");
    tree.run("a.ngf -d out").exits(0).says("1 ok");
    icacls(&tree, r"out\a.sgf /save list");
    let list = String::from_utf8_lossy(&fs::read(tree.path("list")).unwrap()).replace('\0', "");
    assert!(list.contains(";BG)") && list.contains(";BO)"), "{list}");
}
