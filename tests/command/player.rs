//! The same binary under the name `convert-games`.

use crate::rerun::unconfirmed;
use crate::support::*;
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
            "\n2 games are new.\n0 games were brought up to date.\n\
             The SGF files are next to the games.\n"
        );
        tree.write(file("a.ngf"), ngf().with(KOMI, 5).text());
        tree.write(file("c.ngf"), bad_game());
        drop_on(&program, &tree, NOTHING).exits(1).says("c.ngf:2: error").says(
            "\n0 games are new.\n1 game was brought up to date.\n\
             1 file has failed.\n1 SGF file was already there.\n",
        );
        let converted = tree.read(file("a.sgf")) + &tree.read(file("sub/b.sgf"));
        assert_eq!(events(&converted), ["Club night"; 2]);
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
    tree.write("me.jpg", b"\xff\xd8\xff\xe0\0\x10JFIF");
    tree.write("note.txt", "Play on Friday");
    let program = install(&tree, "convert-games");
    let all = || Vec::from_iter(tree.path("").read_dir().unwrap().map(|it| it.unwrap().path()));
    drop_on(&program, &tree, &all())
        .exits(0)
        .says("2 games are new")
        .never_says("jpg")
        .never_says("note");
    let again = drop_on(&program, &tree, &all()).exits(0).never_says("warning");
    again.says("0 games are new").says("2 SGF files were already there");
}

#[test]
fn with_no_game_it_prints_only_the_invitation() {
    let tree =
        Tree::of(&[("a.sgf", "(;)"), ("b.jpg", ""), ("in/bad.ngf", ""), ("in/c.txt", &game("c"))]);
    let program = install(&tree, "tools/convert-games");
    for dropped in [NOTHING, &["a.sgf"], &["b.jpg", "tools"]] {
        assert_eq!(
            drop_on(&program, &tree, dropped).exits(1).stderr,
            "\nNo game was found. Drag your games, or their folder, onto this program.\n"
        );
    }
    drop_on(&program, &tree, &["in"]).exits(1).never_says("Drag").never_says("next to the games");
    drop_on(&program, &tree, &["in/c.txt"]).exits(0).never_says("Drag");
}

#[test]
fn a_zip_gets_the_advice_to_extract_it_until_that_is_done() {
    let tree = Tree::of(&[("in/week.zip", "PK\x03\x04")]);
    let program = install(&tree, "convert-games");
    for dropped in ["in", "in/week.zip"] {
        let ran = drop_on(&program, &tree, &[dropped]).exits(1).never_says("error");
        ran.says("in/week.zip is a zip file. Right-click it, choose Extract All")
            .never_says("Drag");
    }
    tree.write("in/week/a.ngf", game("a"));
    drop_on(&program, &tree, &["in"]).exits(0).says("1 game is new").never_says("zip");
}

/// The sentences that end the window.
fn needs(ran: &Ran) -> Vec<&str> {
    let list = ran.stderr.split_once(" you:\n").map_or("", |it| it.1);
    list.lines().collect()
}

#[test]
fn the_window_ends_with_steps_that_lead_to_a_run_with_no_news() {
    let short = crate::rerun::sgf_of(&ngf_of("Bcg").text());
    let (whole, cut) = (ngf().text(), ngf().first(14).text());
    let tree = Tree::of(&[
        ("in/1.ngf", &(game("a") + &bad_game())),
        ("in/2.ngf", &whole),
        ("in/2.sgf", "(;B[cg]C[mine])"),
        ("in/3.ngf", &whole),
        ("in/3.sgf", &short),
        ("in/4.ngf", &whole),
        ("in/4.sgf", "(;B[aa])"),
        ("in/5.gib", &gib_of("Baa", &[]).0),
        ("in/5.ngf", &whole),
        ("in/5.sgf", "(;B[aa]C[mine])"),
        ("in/6.ngf", &cut),
        ("in/6.sgf", &crate::rerun::sgf_of(&whole)),
        ("in/7.gib.dll", &gib().0),
        ("in/8.ngf.crdownload", ""),
        ("in/0.ngf", &cut),
    ]);
    (0..30).for_each(|number| tree.write(format!("in/z{number}.ngf"), unconfirmed(ngf())));
    let writable = tree.path("in/3.sgf").metadata().unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(tree.path("in/3.sgf"), read_only).unwrap();

    let program = install(&tree, "convert-games");
    let ran = drop_on(&program, &tree, &["in"]).exits(1).says("8 files need you:");
    let ran = ran.says("correct the name in the SGF file").says("1 SGF file was already there");
    let steps = [
        ("1.ngf is damaged", "Download the game again"),
        ("2.sgf is kept as you left it, but the game has gone on", "Rename the SGF file"),
        ("3.sgf is out of date, but is read-only", "Properties"),
        ("4.sgf is kept, because it is another game", "Rename the SGF file"),
        ("5.ngf needs the name in/5.sgf", "Rename in/5.ngf"),
        ("6.ngf seems to be cut short", "Download the game again"),
        ("7.gib.dll is a game, but its name", "Drag that file itself"),
        ("0.ngf seems to be cut short", "Download the game again"),
    ];
    assert_eq!(needs(&ran).len(), steps.len());
    for (line, (what, step)) in needs(&ran).into_iter().zip(steps) {
        assert!(line.starts_with(&format!("* in/{what}")) && line.contains(step), "{line}");
    }
    ran.never_says("run again");

    ["in/0.ngf", "in/1.ngf", "in/6.ngf"].iter().for_each(|name| tree.write(name, &whole));
    for (from, to) in [("2.sgf", "mine.sgf"), ("4.sgf", "other.sgf"), ("5.ngf", "new.ngf")] {
        fs::rename(tree.path("in").join(from), tree.path("in").join(to)).unwrap();
    }
    fs::set_permissions(tree.path("in/3.sgf"), writable).unwrap();
    drop_on(&program, &tree, &["in/7.gib.dll"]).exits(0).says("1 game is new");
    drop_on(&program, &tree, &["in"])
        .exits(0)
        .says("4 games are new.\n2 games were")
        .never_says("you");
    assert!(drop_on(&program, &tree, &["in"]).exits(0).stderr.starts_with("\n0 games are new"));
}

#[test]
fn past_eight_files_the_rest_are_counted() {
    let tree = Tree::of(&[]);
    (0..11).for_each(|number| tree.write(format!("in/{number}.ngf"), bad_game()));
    let ran = drop_on(&install(&tree, "convert-games"), &tree, &["in"]).exits(1);
    assert_eq!(needs(&ran)[8..], ["3 more files need you too."]);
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
