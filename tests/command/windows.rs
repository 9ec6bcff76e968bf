//! Wildcards, redirection, long paths and locks.

use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::process::CommandExt;

use crate::*;

#[test]
fn brackets_are_plain_characters_and_only_inputs_are_expanded() {
    let dir = TestDir::new(&[
        ("game[1].ngf", &game("bracket")),
        ("game1.ngf", &game("plain")),
        ("out1.sgf", "mine"),
    ]);
    dir.run("game[1].ngf -o out[1].sgf").succeeds_silently();
    assert_eq!(
        (events(&dir.read("out[1].sgf")), &*dir.read("out1.sgf")),
        (vec!["bracket".into()], "mine")
    );
    assert!(dir.run("game1.ngf --set GN=*").succeeds_silently().stdout.contains("GN[*]"));
    dir.run("game1.ngf -o out?.sgf").exits(1);
    assert_eq!(dir.read("out1.sgf"), "mine");
}

#[test]
fn stars_and_question_marks_match_in_any_folder() {
    let dir = TestDir::new(&[
        ("[2019]/b.NGF", &game("b")),
        ("[2019]/a.ngf", &game("a")),
        ("[2019]/._a.ngf", APPLE_DOUBLE_HEADER),
        ("My Games/대국.ngf", &game("c")),
    ]);
    let absolute = format!(r"{}\*\a.ngf", dir.path("").display());
    for (pattern, expected) in [
        (r"[2019]\*.ngf", "a b"),
        (r"My Games\??.ngf", "c"),
        ("*/*.ngf", "c a b"),
        (&absolute, "a"),
    ] {
        let mut command = dir.command("");
        command.arg(pattern);
        assert_eq!(
            events(&run_command(command, "").succeeds_silently().stdout).join(" "),
            expected
        );
    }
    dir.run("*.gib").exits(1).stderr_contains("*.gib: error: cannot read: no file matches");
}

#[test]
fn a_backslash_that_swallows_a_quotation_mark_is_named_as_the_cause() {
    let dir = TestDir::new(&[("my games/a.ngf", &game("a"))]);
    let run = |line: &str| {
        let mut command = dir.command("");
        command.raw_arg(line);
        run_command(command, "")
    };
    for line in [r#"-d out "my games\""#, r#""my games\" -d out"#, r#"-d "my sgf\" "my games""#] {
        run(line)
            .exits(2)
            .stderr_contains("has a quotation mark")
            .stderr_contains("remove that backslash");
        assert_eq!(dir.files("."), ["my games/a.ngf"]);
        run(&format!(r#"{} -n --set GN=\"Cup\""#, line.replace(r#"\""#, r#"""#)))
            .exits(0)
            .stderr_contains("1 ok");
    }
}

#[test]
fn a_slash_and_a_question_mark_print_the_help() {
    let dir = TestDir::new(&[]);
    assert_eq!(dir.run("/?").succeeds_silently(), dir.run("--help"));
}

#[test]
fn file_names_are_case_insensitive() {
    let dir = TestDir::new(&[
        ("rec.txt", &game("a")),
        ("a/Game.ngf", &game("b")),
        ("b/game.ngf", &game("c")),
    ]);
    dir.run("rec.txt -o REC.TXT").exits(2).stderr_contains("is an input");
    dir.run("rec.txt -o Out.sgf --report out.sgf").exits(2).stderr_contains("cannot both go to");
    dir.run("a b -d out -f").exits(1).stderr_contains("[output-collision]");
}

#[test]
fn appending_to_an_input_is_refused() {
    let dir = TestDir::new(&[("in.ngf", &game("a"))]);
    let output = dir
        .command("in.ngf")
        .stdout(fs::File::options().append(true).open(dir.path("in.ngf")).unwrap())
        .output()
        .unwrap();
    assert_eq!((output.status.code(), dir.read("in.ngf")), (Some(2), game("a")));

    let mut appending = Command::new("cmd");
    let program = Path::new(env!("CARGO_BIN_EXE_ngf2sgf")).canonicalize().unwrap();
    fs::copy(program, dir.path("ngf2sgf.exe")).unwrap();
    appending.current_dir(dir.path("")).raw_arg(r"/c .\ngf2sgf.exe in.ngf >> in.ngf");
    run_command(appending, "").stderr_contains("is an input");
    assert_eq!(dir.read("in.ngf"), game("a"));
}

#[test]
fn the_null_device_takes_an_output() {
    let dir = TestDir::new(&[("a.ngf", &game("a"))]);
    dir.run("a.ngf -o NUL").succeeds_silently();
    assert_eq!(dir.files("."), ["a.ngf"]);
}

#[test]
fn paths_may_be_longer_than_260_characters() {
    let deep = ["d".repeat(100), "e".repeat(100), "f".repeat(100)].join("/");
    let dir = TestDir::new(&[
        (&format!("in/{deep}/a.ngf"), &game("a")),
        (&format!("out/{deep}/a.sgf"), "old"),
    ]);
    dir.run(&format!("in -d out -f --report out/{deep}/report")).exits(0).stderr_contains("1 ok");
    dir.run("in --beside").exits(0).stderr_contains("1 ok");
    dir.run(&format!("in -o out/{deep}/all.sgf")).succeeds_silently();
    for name in
        [format!("out/{deep}/a.sgf"), format!("in/{deep}/a.sgf"), format!("out/{deep}/all.sgf")]
    {
        assert_eq!(events(&dir.read(name)), ["a"]);
    }
}

#[test]
fn a_file_that_stays_locked_cannot_be_written() {
    const SHARE_ONLY_READING: u32 = 1;
    let dir = TestDir::new(&[("a.ngf", &game("a")), ("a.sgf", "old")]);
    let lock =
        fs::File::options().read(true).share_mode(SHARE_ONLY_READING).open(dir.path("a.sgf"));
    dir.run("a.ngf --beside -f").exits(1).stderr_contains("cannot write a.sgf");
    drop(lock);
    assert!(dir.read("a.sgf") == "old" && !dir.files(".").concat().contains(".ngf2sgf-"));
}

/// Runs `icacls`. Name users and groups by SID, since their names depend on the system language.
fn icacls(dir: &TestDir, arguments: &str) {
    let mut command = Command::new("icacls");
    command.current_dir(dir.path("")).args(arguments.split(' '));
    run_command(command, "").exits(0);
}

/// `ReplaceFileW` merges the two ACLs, and may turn an inherited entry into an explicit one.
#[test]
#[ignore = "needs real Windows, since Wine's icacls does nothing"]
fn a_replaced_file_keeps_its_explicit_and_inherited_acl_entries() {
    let dir = TestDir::new(&[("a.ngf", &game("a")), ("out/a.sgf", "")]);
    // These SIDs are Backup Operators and Guests, which `icacls /save` writes as BO and BG.
    icacls(&dir, "out /grant *S-1-5-32-551:(OI)R");
    icacls(&dir, r"out\a.sgf /grant *S-1-5-32-546:R");
    dir.run("a.ngf -d out").exits(0).stderr_contains("1 ok");
    icacls(&dir, r"out\a.sgf /save list");
    let list = String::from_utf8_lossy(&fs::read(dir.path("list")).unwrap()).replace('\0', "");
    assert!(list.contains(";BG)") && list.contains(";BO)"), "{list}");
}
