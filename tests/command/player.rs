//! The same binary under the name `convert-games`.

use crate::support::*;
use crate::update::unconfirmed;
use crate::*;

/// Puts the binary into the tree under a name without its `.exe`.
fn install(tree: &Tree, name: &str) -> PathBuf {
    let (built, program) = (env!("CARGO_BIN_EXE_ngf2sgf"), tree.path(format!("{name}.exe")));
    fs::create_dir_all(program.parent().unwrap()).unwrap();
    // Unix cannot start a copy while another test's new process still holds it open for writing.
    if cfg!(unix) {
        assert!(Command::new("cp").arg(built).arg(&program).status().unwrap().success());
    } else {
        fs::copy(built, &program).unwrap();
    }
    program
}

/// Starts a program from the root of the tree. None of its messages may name a flag.
fn drop_on(program: &Path, tree: &Tree, dropped: &[impl AsRef<Path>]) -> Ran {
    let mut command = Command::new(program);
    command.current_dir(tree.path("")).args(dropped.iter().map(AsRef::as_ref));
    finish(command, "").never_says(" -").never_says("Press Enter")
}

const NOTHING: &[&str] = &[];

#[test]
fn with_nothing_dropped_it_converts_the_folder_that_it_is_in() {
    for (folder, name) in [("My Games", "convert-games"), ("R&D 100%^ [1]!", "Convert-Games (1)")] {
        let file = |name| format!("{folder}/{name}");
        let tree = Tree::of(&[
            (&file("a.ngf"), &ngf_of("Bcg").text()),
            (&file("sub/b.GIB"), &gib().0),
            ("outside.ngf", &game("outside")),
        ]);
        let program = install(&tree, &file(name));
        assert_eq!(
            drop_on(&program, &tree, NOTHING).exits(0).stderr,
            "\n2 games are new.\n0 games were brought up to date.\n0 files have failed.\n\
             The SGF files are next to the games.\n"
        );
        tree.write(file("a.ngf"), game("a"));
        tree.write(file("c.ngf"), bad_game());
        drop_on(&program, &tree, NOTHING).exits(1).says("c.ngf:2: error").says(
            "\n0 games are new.\n1 game was brought up to date.\n\
             1 file has failed. The messages above say why.\n1 SGF file was already there.\n",
        );
        let converted = tree.read(file("a.sgf")) + &tree.read(file("sub/b.sgf"));
        assert_eq!(events(&converted), ["a", "Club night"]);
        assert!(!tree.path("outside.sgf").exists());
    }
}

#[test]
fn found_on_the_path_it_still_knows_its_folder() {
    let tree = Tree::of(&[("bin/a.ngf", &game("a")), ("b.ngf", &game("b"))]);
    install(&tree, "bin/convert-games");
    let mut command = Command::new("convert-games.exe");
    command.current_dir(tree.path("")).env("PATH", tree.path("bin"));
    finish(command, "").exits(0).says("1 game is new");
    assert!(tree.path("bin/a.sgf").exists());
}

#[test]
fn every_argument_is_a_path_and_any_name_works() {
    let tree = Tree::of(&[("tools/own.ngf", &game("own"))]);
    let program = install(&tree, "tools/convert-games");
    let odd = ["a^b", "R&D", "%PATH%", "wow!", "[1]", "대국 1", "--force", "-"].map(String::from);
    let files: Vec<_> = (0..300).map(|number| format!("{number}.ngf")).collect();
    files.iter().for_each(|name| tree.write(name, game("a")));
    odd.iter().for_each(|name| tree.write(format!("{name}/{name}.ngf"), game("odd")));
    drop_on(&program, &tree, &[&files[..], &odd].concat()).exits(0).says("308 games are new");
    for name in odd {
        assert_eq!(events(&tree.read(format!("{name}/{name}.sgf"))), ["odd"]);
    }
    assert!(!tree.path("tools/own.sgf").exists());
}

#[test]
fn everything_in_a_folder_can_be_dropped_twice() {
    let tree = Tree::of(&[("a.ngf", &doubtful_game()), ("b.gib", &gib().0), ("photos/x.jpg", "")]);
    let program = install(&tree, "convert-games");
    let all = || Vec::from_iter(tree.path("").read_dir().unwrap().map(|it| it.unwrap().path()));
    drop_on(&program, &tree, &all()).exits(0).says("2 games are new").never_says("photos");
    let again = drop_on(&program, &tree, &all()).exits(0).never_says("warning");
    again.says("0 games are new").says("2 SGF files were already there");
}

#[test]
fn with_no_game_it_says_what_to_drag() {
    let tree =
        Tree::of(&[("a.sgf", "(;)"), ("b.zip", ""), ("in/bad.ngf", ""), ("in/c.txt", &game("c"))]);
    let program = install(&tree, "tools/convert-games");
    for dropped in [NOTHING, &["a.sgf"], &["b.zip"], &["gone"]] {
        drop_on(&program, &tree, dropped).exits(1).says("Drag your games, or their folder, onto");
    }
    drop_on(&program, &tree, &["in"]).exits(1).never_says("Drag").never_says("next to the games");
    drop_on(&program, &tree, &["in/c.txt"]).exits(0).never_says("Drag");
}

#[test]
fn advice_is_what_a_player_can_do() {
    let tree = Tree::of(&[
        ("in/partly.ngf", &(game("a") + &bad_game())),
        ("in/twice.ngf", &game("a")),
        ("in/twice.gib", &gib().0),
        ("in/edited.ngf", &game("a")),
        ("in/edited.sgf", "(;B[cg])"),
    ]);
    tree.write("in/guessed.ngf", unconfirmed(ngf()));
    tree.write("in/mended.ngf", unconfirmed(ngf_of("Bcg")));
    tree.run("in/mended.ngf --beside -e gbk").exits(0);
    tree.write("in/mended.ngf", unconfirmed(ngf()));
    tree.write("in/broken.ngf", ngf().with(EVENT, "a\u{fffd}b").text());
    let mut ran = drop_on(&install(&tree, "convert-games"), &tree, &["in"]).exits(1);
    for advice in [
        "correct the name in the SGF file",
        "correct that text in the SGF file",
        "correct the names in the new SGF file",
        "to get its 1 good game",
        "rename one of them",
        "to get the whole game, rename or move it",
    ] {
        ran = ran.says(advice);
    }
}

#[test]
fn under_any_other_name_it_is_the_command() {
    let tree = Tree::of(&[("a.ngf", &game("a"))]);
    for name in ["convert-games/ngf2sgf", "my-convert-games"] {
        let ran = drop_on(&install(&tree, name), &tree, &["a.ngf"]).succeeds_silently();
        assert_eq!(events(&ran.stdout), ["a"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs util-linux's `script`, which provides the terminal"]
fn on_a_terminal_it_waits_for_enter() {
    let tree = Tree::of(&[("a.ngf", &game("a"))]);
    install(&tree, "convert-games");
    // The first line that is typed goes to the program if it waits, and otherwise to `read`.
    let screen = |arguments: &str| {
        let line = format!("./convert-games.exe {arguments}; read typed; echo got=$typed");
        shell(&tree, &format!(r"printf 'one\ntwo\n' | SHELL=sh script -qec '{line}' /dev/null"))
            .stdout
    };
    for arguments in ["a.ngf", "gone.ngf"] {
        let screen = screen(arguments);
        assert!(screen.contains("Press Enter") && screen.contains("got=two"), "{screen}");
    }
    for arguments in ["a.ngf </dev/null", "a.ngf | cat", "a.ngf 2>log"] {
        let screen = screen(arguments);
        assert!(!screen.contains("Press Enter") && screen.contains("got=one"), "{screen}");
    }
}
