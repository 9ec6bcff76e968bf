//! The same binary under the name `convert-games`.

use crate::rerun::{sgf_of, unconfirmed};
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
    drop_in("en", program, tree, dropped)
}

fn drop_in(language: &str, program: &Path, tree: &Tree, dropped: &[impl AsRef<Path>]) -> Ran {
    let mut command = Command::new(program);
    command
        .current_dir(tree.path(""))
        .args(dropped.iter().map(AsRef::as_ref))
        .env("LANGUAGE", language);
    finish(command, "").never_says(" -").never_says("Enter")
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
            "\n2 games are new.\nThe SGF files are next to the games.\n"
        );
        tree.write(file("a.ngf"), ngf().with(KOMI, 5).text());
        tree.write(file("c.ngf"), bad_game());
        drop_on(&program, &tree, NOTHING).exits(1).says("c.ngf:2: error").says(
            "\n\n1 game was brought up to date.\n\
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
    command.current_dir(tree.path("")).env("PATH", tree.path("bin")).env("LANGUAGE", "en");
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
fn the_program_itself_counts_as_nothing_dropped() {
    let tree = Tree::of(&[("in/a.ngf", &game("a")), ("other/convert-games.exe", "")]);
    let program = install(&tree, "in/convert-games");
    drop_on(&program, &tree, &["other/convert-games.exe"]).exits(1).says("No game was found");
    drop_on(&program, &tree, &["in/convert-games.exe"]).exits(0).says("1 game is new");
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
    assert_eq!(
        again.stderr,
        "\n2 SGF files were already there.\nThe SGF files are next to the games.\n"
    );
}

#[test]
fn with_no_game_it_prints_only_the_invitation() {
    let tree =
        Tree::of(&[("a.sgf", "(;)"), ("b.jpg", ""), ("in/bad.ngf", ""), ("in/c.dat", &game("c"))]);
    let program = install(&tree, "tools/convert-games");
    for dropped in [NOTHING, &["a.sgf"], &["b.jpg", "tools"]] {
        assert_eq!(
            drop_on(&program, &tree, dropped).exits(1).stderr,
            "\nNo game was found.\nDrag your games, or their folder, onto convert-games.\n"
        );
    }
    drop_on(&program, &tree, &["in"]).exits(1).never_says("Drag").never_says("next to the games");
    drop_on(&program, &tree, &["gone.jpg"]).exits(1).says("No game was found.");
    drop_on(&program, &tree, &["in/c.dat"]).exits(0).never_says("Drag");
}

#[test]
fn a_folder_gives_the_records_whose_names_are_likely() {
    let names = ["a.TXT", "b.gib.dll", "c.ngf(1)", "d.NGF.txt", "e.bak"];
    let tree = Tree::of(&[("in/notes.txt", "Friday"), ("in/f.ngf.crdownload", "")]);
    names.iter().for_each(|name| tree.write(format!("in/{name}"), game("a")));
    let program = install(&tree, "convert-games");
    drop_on(&program, &tree, &["in"]).exits(0).says("4 games are new").never_says("you");
    let outputs = Vec::from_iter(tree.files("in").into_iter().filter(|it| it.ends_with(".sgf")));
    assert_eq!(outputs, ["a.sgf", "b.gib.sgf", "c.sgf", "d.NGF.sgf"]);
    drop_on(&program, &tree, &["in"]).exits(0).says("4 SGF files were already there");
}

#[test]
fn an_archive_gets_the_advice_to_extract_it_until_that_is_done() {
    let tree = Tree::of(&[("in/week.zip", "PK\x03\x04")]);
    let program = install(&tree, "convert-games");
    let is_advised = |dropped: &str| {
        let ran = drop_on(&program, &tree, &[dropped]).exits(1).never_says("error");
        ran.says("* in/week.zip\nEach file above is a zip")
            .says("Extract All")
            .never_says("Drag your");
    };
    ["in", "in/week.zip"].into_iter().for_each(is_advised);
    tree.write("in/week/a.ngf", game("a"));
    drop_on(&program, &tree, &["in"]).exits(0).says("1 game is new").never_says("zip");
    drop_on(&program, &tree, &["in/week", "in/week.zip"]).exits(0).never_says("zip");
    is_advised("in/week.zip");

    tree.write("in/old.tar.gz", "");
    drop_on(&program, &tree, &["in"])
        .says("* in/old.tar.gz\nEach file above is an archive")
        .never_says("Extract All");
    tree.write("in/old/a.ngf", game("a"));
    drop_on(&program, &tree, &["in"]).never_says("archive");
}

/// The paragraphs of the last lines: the counts, each group, and the end.
fn closing(ran: &Ran) -> Vec<String> {
    format!("\n{}", ran.stderr).split("\n\n").skip(1).map(String::from).collect()
}

/// The files of a group, and its advice.
fn files_and_advice(group: &str) -> (Vec<&str>, String) {
    let files = Vec::from_iter(group.lines().map_while(|line| line.strip_prefix("* ")));
    let advice = group.lines().skip(files.len()).collect();
    (files, advice)
}

#[test]
fn the_window_ends_with_steps_that_lead_to_a_run_with_no_news() {
    let (whole, cut) = (ngf().text(), ngf().first(14).text());
    let tree = Tree::of(&[
        ("in/0.ngf", &cut),
        ("in/1.ngf", &bad_game()),
        ("in/2.ngf", &doubtful_game().repeat(130)),
        ("in/2.sgf", "(;B[cg]C[mine])"),
        ("in/3.ngf", &whole),
        ("in/3.sgf", &sgf_of(&ngf_of("Bcg").text())),
        ("in/4.ngf", &whole),
        ("in/4.sgf", "(;B[aa])"),
        ("in/5.gib", &gib_of("Baa", &[]).0),
        ("in/5.ngf", &whole),
        ("in/5.sgf", "(;B[aa]C[mine])"),
        ("in/6.ngf", &cut),
        ("in/6.sgf", &sgf_of(&whole)),
        ("in/7.gib", "(;GM[1];B[cg]C[mine])"),
        ("in/7.sgf", "(;B[cg])"),
        ("in/8.ngf", &(game("a") + &bad_game())),
        ("in/9.ngf", &ngf().with(COUNT, 4).text()),
    ]);
    let writable = tree.path("in/3.sgf").metadata().unwrap().permissions();
    tree.make_read_only("in/3.sgf");

    let program = install(&tree, "convert-games");
    let ran = drop_on(&program, &tree, &["in"]).exits(1).says("\n\n9 files need you. Scroll up");
    let ran = ran.says("1 SGF file was already there").never_says(" here").never_says("run again");
    let steps = [
        (
            &["in/7.gib  →  7-review1.sgf"][..],
            "View > Show > File name extensions (in Windows 10, ",
        ),
        (&["in/3.sgf"], "untick \"Read-only\""),
        (&["in/2.sgf", "in/4.sgf"], "give that SGF file another name"),
        (&["in/5.ngf"], "Change the part of its name"),
        (
            &["in/0.ngf", "in/1.ngf", "in/6.ngf", "in/8.ngf"],
            "keep it. Download the game again.Put the new file where the old one was",
        ),
    ];
    let paragraphs = closing(&ran);
    assert_eq!(paragraphs.len(), steps.len() + 2);
    for (group, (files, step)) in paragraphs[1..].iter().zip(steps) {
        let (listed, advice) = files_and_advice(group);
        assert!(listed == files && advice.contains(step), "{group}");
    }

    // One download is no better, so it is left out.
    for name in ["0.ngf", "1.ngf", "6.ngf", "8.ngf"] {
        fs::rename(tree.path("in").join(name), tree.path(name)).unwrap();
    }
    ["in/0.ngf", "in/1.ngf", "in/6.ngf"].iter().for_each(|name| tree.write(name, &whole));
    for (from, to) in [
        ("2.sgf", "mine.sgf"),
        ("4.sgf", "other.sgf"),
        ("5.ngf", "new.ngf"),
        ("7.gib", "7-review1.sgf"),
    ] {
        fs::rename(tree.path("in").join(from), tree.path("in").join(to)).unwrap();
    }
    fs::set_permissions(tree.path("in/3.sgf"), writable).unwrap();
    drop_on(&program, &tree, &["in"])
        .exits(0)
        .says("133 games are new.\n2 games were")
        .never_says("you");
    assert!(drop_on(&program, &tree, &["in"]).exits(0).stderr.starts_with("\n9 SGF files were"));
}

#[cfg(unix)]
#[test]
fn a_file_that_cannot_be_opened_or_saved_is_named() {
    let tree = Tree::of(&[("a.ngf", &game("a"))]);
    install(&tree, "convert-games");
    tree.write("b.ngf", game("b"));
    std::os::unix::fs::symlink("empty", tree.path("b.sgf")).unwrap();
    tree.write("empty", "");
    let line = "trap '' XFSZ; ulimit -f 0; LANGUAGE=en ./convert-games.exe a.ngf b.ngf gone.ngf";
    shell(&tree, line)
        .exits(1)
        .says("* a.sgf\nEach SGF file above cannot be saved.")
        .says("* b.ngf\nEach file above needs an SGF name")
        .says("* gone.ngf\nEach file above cannot be opened.");
}

#[test]
fn a_cut_game_is_listed_again_only_if_a_new_download_is_no_better() {
    let tree = Tree::of(&[("in/cut.ngf", &ngf().first(14).text()), ("in/whole.ngf", &game("a"))]);
    let program = install(&tree, "convert-games");
    drop_on(&program, &tree, &["in"]).exits(0).says("* in/cut.ngf\n");
    set_time(&tree.path("in/cut.sgf"), tree.time("in/cut.ngf"));
    drop_on(&program, &tree, &["in"]).exits(0).never_says("cut.ngf");
    ["in/cut.sgf", "in/whole.sgf"].iter().for_each(|it| set_time(&tree.path(it), long_ago()));
    drop_on(&program, &tree, &["in"]).exits(0).says("* in/cut.ngf\n").says("1 file needs you");
}

#[test]
fn guessed_names_are_shown_with_their_files_once() {
    let tree = Tree::of(&[("in/b.ngf", &ngf().with(WHITE, "솔개 3단").text())]);
    tree.write("in/a.ngf", encode(&ngf().with(WHITE, "바둑왕 1D").text(), "euc-kr").repeat(2));
    let program = install(&tree, "convert-games");
    let ran = drop_on(&program, &tree, &["in"]).exits(0).says("1 file needs you. It is");
    assert_eq!(
        files_and_advice(&closing(&ran)[1]).0,
        ["in/a.sgf: 바둑왕 ( 官迪空 / 夥舜諾 / นูตฯฟี )"]
    );
    drop_on(&program, &tree, &["in"]).exits(0).never_says("바둑왕");
}

#[test]
fn each_guessed_name_has_its_own_readings() {
    let tree = Tree::of(&[]);
    tree.write("in/a.ngf", unconfirmed(ngf().with(BLACK, "清风2 1D")));
    let tygem = gib().short().with("kestrel77", "清风").with("marten88", "清风2");
    tree.write(
        "in/b.gib",
        encode(&tygem.with("WNICK:W_0042", "WNICK:").with("BNICK:marten", "BNICK:").0, "gbk"),
    );
    let ran = drop_on(&install(&tree, "convert-games"), &tree, &["in"]).exits(0);
    for name in ["a", "b"] {
        let names = "헌루 ( 清风 / วๅท็ / ラ瑞 ), 헌루2 ( 清风2 / วๅท็2 / ラ瑞2 )";
        assert!(ran.stderr.contains(&format!("* in/{name}.sgf: {names}\n")), "{ran:?}");
    }
}

#[test]
fn every_file_of_every_kind_is_listed_by_its_whole_name_in_every_language() {
    let (whole, cut, outdated) =
        (ngf().text(), ngf().first(14).text(), sgf_of(&ngf_of("Bcg").text()));
    let other = sgf_of(&ngf_of("Baa").text());
    let name = |kind: &str, number| format!("in/{} {kind}{number:02}", "바둑 기보 ★ ".repeat(12));
    // The kinds of each group, in their order. Each has the ending of the file that is listed.
    let groups: [&[(&str, &str)]; 8] = [
        &[("guess", "sgf: 헌루 ( 清风 / ")],
        &[("rar", "rar")],
        &[("zip", "zip")],
        &[("review", "gib  →  ")],
        &[("locked", "sgf")],
        &[("behind", "sgf"), ("other", "sgf")],
        &[("taken", "gib")],
        &[("bad", "ngf"), ("cut", "ngf"), ("partly", "ngf")],
    ];
    let languages = [
        ("en", "files need you", "drag"),
        ("ko", "스크롤", "끌어다"),
        ("ja", "スクロール", "ドラッグ"),
        ("zh", "滚动", "拖到"),
    ];
    for (language, end, drag) in languages {
        let tree = Tree::of(&[]);
        for number in 0..40 {
            let file = |kind, ending| format!("{}.{ending}", name(kind, number));
            tree.write(file("guess", "ngf"), unconfirmed(ngf()));
            for (kind, ending, text) in [
                ("rar", "rar", ""),
                ("zip", "zip", ""),
                ("review", "gib", "(;GM[1];B[cg]C[mine])"),
                ("locked", "sgf", &outdated),
                ("behind", "sgf", "(;B[cg]C[mine])"),
                ("other", "sgf", &other),
                ("taken", "gib", &gib().0),
                ("bad", "ngf", &bad_game()),
                ("cut", "ngf", &cut),
                ("partly", "ngf", &(game("a") + &bad_game())),
            ] {
                tree.write(file(kind, ending), text);
            }
            for kind in ["locked", "behind", "other", "taken"] {
                tree.write(file(kind, "ngf"), &whole);
            }
            tree.make_read_only(&file("locked", "sgf"));
        }
        let ran = drop_in(language, &install(&tree, "convert-games"), &tree, &["in"]).exits(1);
        let [counts, listed @ .., last] = &closing(&ran)[..] else { panic!("{ran:?}") };
        assert!(counts.contains("120") && counts.contains("200") && !counts.contains(['{', '|']));
        assert!(last.contains("440") && last.contains(end) && listed.len() == groups.len());
        for (group, kinds) in listed.iter().zip(groups) {
            let (files, advice) = files_and_advice(group);
            let expected = kinds.iter().flat_map(|(kind, ending)| {
                (0..40).map(move |number| format!("{}.{ending}", name(kind, number)))
            });
            assert_eq!(files.len(), 40 * kinds.len());
            assert!(
                files.iter().zip(expected).all(|(line, start)| line.starts_with(&start)),
                "{group}"
            );
            assert_eq!(
                advice.contains(drag),
                !["guess", "review"].contains(&kinds[0].0),
                "{advice}"
            );
            assert_eq!(advice.is_ascii(), language == "en");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_systems_language_is_spoken_or_else_english() {
    let tree = Tree::of(&[]);
    install(&tree, "convert-games");
    for (locale, words) in [
        ("ko_KR.UTF-8", "기보를 찾지 못했습니다"),
        ("ja_JP.UTF-8", "棋譜が見つかりませんでした"),
        ("zh_CN.UTF-8", "没有找到棋谱"),
        ("zh_TW", "没有找到棋谱"),
        ("kok_IN", "No game was found"),
        ("th_TH.UTF-8", "No game was found"),
        ("", "No game was found"),
    ] {
        shell(&tree, &format!("env -i LANGUAGE= LANG={locale} ./convert-games.exe"))
            .exits(1)
            .says(words);
    }
    shell(&tree, r#"LANGUAGE=ko "$0" gone.ngf"#).says("error: cannot read");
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
        let line =
            format!("LANGUAGE=en ./convert-games.exe {arguments}; read typed; echo got=$typed");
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
