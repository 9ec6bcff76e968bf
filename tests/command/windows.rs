//! Wildcards, redirection, long paths and the script for double-clicking.

use std::os::windows::fs::OpenOptionsExt;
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
fn a_rename_waits_for_a_short_lock_but_not_for_ever() {
    const SHARE_ONLY_READING: u32 = 1;
    let tree = Tree::of(&[("a.ngf", &game("a")), ("a.sgf", "old")]);
    let lock =
        fs::File::options().read(true).share_mode(SHARE_ONLY_READING).open(tree.path("a.sgf"));
    tree.run("a.ngf --beside -f").exits(1).says("cannot write a.sgf");

    let mut child = tree.command("a.ngf --beside -f -q").spawn().unwrap();
    while tree.files(".").len() == 2 && child.try_wait().unwrap().is_none() {}
    std::thread::sleep(std::time::Duration::from_millis(100));
    drop(lock);
    assert!(child.wait().unwrap().success());
    assert_eq!(events(&tree.read("a.sgf")), ["a"]);
}

/// Puts the script into a folder, and starts it as Explorer does, though not from that folder.
fn start_script(tree: &Tree, folder: &str, dropped: &[&str]) -> (Option<i32>, String) {
    let script = tree.path(folder).join("convert-games.cmd");
    tree.write(&script, include_bytes!("../../.ci/convert-games.cmd"));
    let paths = dropped.iter().map(|name| tree.path(name.replace('/', r"\")).display().to_string());
    let quoted = paths.map(|path| if path.contains(' ') { format!("\"{path}\"") } else { path });
    let line = format!("/c \"\"{}\" {}\"", script.display(), Vec::from_iter(quoted).join(" "));
    let mut command = Command::new("cmd");
    // Windows sets this variable, but Wine does not.
    command.current_dir(tree.path("")).env("CMDCMDLINE", format!("cmd {line}")).raw_arg(line);
    let output = assert_cmd::Command::from_std(command).write_stdin("\r\n").output().unwrap();
    let screen = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    (output.status.code(), screen)
}

#[test]
fn the_script_converts_the_folder_that_it_is_in() {
    for folder in ["My Games", "R&D", "[2019] (old)", "바둑 기보 & 100!"] {
        let file = |name| format!("{folder}/{name}");
        let tree = Tree::of(&[
            (&file("a.ngf"), &ngf().first(14).text()),
            (&file("sub/b.GIB"), &gib().0),
            (&file("c.ngf"), &game("c")),
            (&file("c.sgf"), "mine"),
        ]);
        let (code, screen) = start_script(&tree, folder, &[]);
        assert!(code == Some(1) && screen.contains("Copy ngf2sgf.exe"), "{folder}: {screen}");

        fs::copy(env!("CARGO_BIN_EXE_ngf2sgf"), tree.path(file("ngf2sgf.exe"))).unwrap();
        for summary in ["2 ok, 0 unchanged, 1 skipped", "1 ok, 1 unchanged, 1 skipped"] {
            let (code, screen) = start_script(&tree, folder, &[]);
            assert!(code == Some(0) && screen.contains(summary), "{folder}: {screen}");
            tree.write(file("a.ngf"), game("a"));
        }
        let converted = tree.read(file("a.sgf")) + &tree.read(file("sub/b.sgf"));
        assert_eq!(events(&converted), ["a", "Club night"]);
        assert_eq!(tree.read(file("c.sgf")), "mine");
    }
}

#[test]
fn the_script_converts_what_is_dropped_on_it() {
    let tree = Tree::of(&[("My Tools/own.ngf", &game("own")), ("other/b.gib", &gib().0)]);
    fs::copy(env!("CARGO_BIN_EXE_ngf2sgf"), tree.path("My Tools/ngf2sgf.exe")).unwrap();
    for name in ["plain", "a b", "R & D", "wow!", "a! b!", "[1](2)", "(a) [b]", "a,b=c", "대국"] {
        tree.write(format!("{name}.ngf"), game("a"));
        tree.write(format!("{name}/x.ngf"), game("x"));
        for dropped in [&format!("{name}.ngf"), name] {
            let (code, screen) = start_script(&tree, "My Tools", &["other", dropped]);
            assert!(code == Some(0) && screen.contains("2 inputs"), "{name}: {screen}");
        }
        let converted = tree.read(format!("{name}.sgf")) + &tree.read(format!("{name}/x.sgf"));
        assert_eq!(events(&converted), ["a", "x"]);
    }
    assert!(tree.path("other/b.sgf").exists() && !tree.path("My Tools/own.sgf").exists());

    // Wine takes the sign out of the arguments of any script.
    tree.write("100%.ngf", game("a"));
    let (code, screen) = start_script(&tree, "My Tools", &["100%.ngf"]);
    assert!(tree.path("100%.sgf").exists() || code == Some(1) && screen.contains("cannot read"));

    // The path is cut to that of another folder.
    ["R/x.ngf", "R&D/x.ngf"].iter().for_each(|name| tree.write(name, game("x")));
    let (code, screen) = start_script(&tree, "My Tools", &["R&D"]);
    assert!(code == Some(1) && screen.contains("ampersand"), "{screen}");
    assert_eq!(tree.files("R"), ["x.ngf"]);
}
