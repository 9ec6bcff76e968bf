//! The same binary under the name `convert-games`.

use crate::rerun::{ambiguous_gbk, sgf_of};
use crate::support::*;
use crate::*;

/// Copies the binary into `dir` as `name` plus `.exe`.
fn install(dir: &TestDir, name: &str) -> PathBuf {
    let built = env!("CARGO_BIN_EXE_ngf2sgf");
    let program = dir.path(format!("{name}.exe"));
    fs::create_dir_all(program.parent().unwrap()).unwrap();
    // Use `cp`: a descriptor that we open for writing could leak into another test's `fork`, and
    // make `exec` fail with `ETXTBSY`.
    if cfg!(unix) {
        assert!(Command::new("cp").arg(built).arg(&program).status().unwrap().success());
    } else {
        fs::copy(built, &program).unwrap();
    }
    program
}

/// Runs `program` as if the paths were dragged onto it. Asserts that no message mentions a flag.
fn drop_on(program: &Path, dir: &TestDir, dropped: &[impl AsRef<Path>]) -> RunResult {
    drop_on_in_language("en", program, dir, dropped)
}

fn drop_on_in_language(
    language: &str,
    program: &Path,
    dir: &TestDir,
    dropped: &[impl AsRef<Path>],
) -> RunResult {
    let mut command = Command::new(program);
    command
        .current_dir(dir.path(""))
        .args(dropped.iter().map(AsRef::as_ref))
        .env("LANGUAGE", language);
    run_command(command, "").stderr_lacks(" -").stderr_lacks("Enter")
}

const NOTHING: &[&str] = &[];

#[test]
fn with_nothing_dropped_it_converts_the_folder_that_it_is_in() {
    for (folder, name) in [("My Games", "convert-games"), ("R&D 100%^ [1]!", "Convert-Games (1)")] {
        let file = |name| format!("{folder}/{name}");
        let dir = TestDir::new(&[
            (&file("a.ngf"), &ngf_of("Bcg").text()),
            (&file("sub/b.GIB"), &gib().text),
            ("outside.ngf", &game("outside")),
        ]);
        let program = install(&dir, &file(name));
        assert_eq!(
            drop_on(&program, &dir, NOTHING).exits(0).stderr,
            "\n2 games are new.\nThe SGF files are next to the games.\n"
        );
        dir.write(file("a.ngf"), ngf().with(KOMI, 5).text());
        dir.write(file("c.ngf"), game_with_error());
        drop_on(&program, &dir, NOTHING)
            .exits(1)
            .stderr_contains("c.ngf:2: error")
            .stderr_contains(
                "\n\n1 game was brought up to date.\n1 file could not be converted.\n1 SGF \
                 file was already there.\n",
            );
        let converted = dir.read(file("a.sgf")) + &dir.read(file("sub/b.sgf"));
        assert_eq!(events(&converted), ["Club night"; 2]);
        assert!(!dir.path("outside.sgf").exists());
    }
}

#[test]
fn found_on_the_path_it_still_knows_its_folder() {
    let dir = TestDir::new(&[("bin/a.ngf", &game("a")), ("b.ngf", &game("b"))]);
    install(&dir, "bin/convert-games");
    let mut command = Command::new("convert-games.exe");
    command.current_dir(dir.path("")).env("PATH", dir.path("bin")).env("LANGUAGE", "en");
    run_command(command, "").exits(0).stderr_contains("1 game is new");
    assert!(dir.path("bin/a.sgf").exists());
}

#[test]
fn every_argument_is_a_path_and_any_name_works() {
    let dir = TestDir::new(&[("tools/own.ngf", &game("own"))]);
    let program = install(&dir, "tools/convert-games");
    let odd = ["a^b", "R&D", "%PATH%", "wow!", "[1]", "대국 1", "--force", "-"].map(String::from);
    let files: Vec<_> = (0..300).map(|number| format!("{number}.ngf")).collect();
    for name in &files {
        dir.write(name, game("a"));
    }
    for name in &odd {
        dir.write(format!("{name}/{name}.ngf"), game("odd"));
    }
    drop_on(&program, &dir, &[&files[..], &odd].concat())
        .exits(0)
        .stderr_contains("308 games are new");
    for name in odd {
        assert_eq!(events(&dir.read(format!("{name}/{name}.sgf"))), ["odd"]);
    }
    assert!(!dir.path("tools/own.sgf").exists());
}

#[test]
fn the_program_itself_counts_as_nothing_dropped() {
    let dir = TestDir::new(&[("in/a.ngf", &game("a")), ("other/convert-games.exe", "")]);
    let program = install(&dir, "in/convert-games");
    drop_on(&program, &dir, &["other/convert-games.exe"])
        .exits(1)
        .stderr_contains("No game was found");
    drop_on(&program, &dir, &["in/convert-games.exe"]).exits(0).stderr_contains("1 game is new");
}

#[test]
fn everything_in_a_folder_can_be_dropped_twice() {
    let dir = TestDir::new(&[
        ("a.ngf", &game_with_warning()),
        ("b.gib", &gib().text),
        ("photos/x.jpg", ""),
    ]);
    dir.write("me.jpg", b"\xff\xd8\xff\xe0\0\x10JFIF");
    dir.write("note.txt", "Play on Friday");
    let program = install(&dir, "convert-games");
    let all =
        || dir.path("").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect::<Vec<_>>();
    drop_on(&program, &dir, &all())
        .exits(0)
        .stderr_contains("2 games are new")
        .stderr_lacks("jpg")
        .stderr_lacks("note");
    let again = drop_on(&program, &dir, &all()).exits(0).stderr_lacks("warning");
    assert_eq!(
        again.stderr,
        "\n2 SGF files were already there.\nThe SGF files are next to the games.\n"
    );
}

#[test]
fn with_no_game_it_prints_only_the_instructions() {
    let dir = TestDir::new(&[
        ("a.sgf", "(;)"),
        ("b.jpg", ""),
        ("in/bad.ngf", ""),
        ("in/c.dat", &game("c")),
    ]);
    let program = install(&dir, "tools/convert-games");
    for dropped in [NOTHING, &["a.sgf"], &["b.jpg", "tools"]] {
        assert_eq!(
            drop_on(&program, &dir, dropped).exits(1).stderr,
            "\nNo game was found.\nDrag your games, or their folder, onto convert-games.\n"
        );
    }
    drop_on(&program, &dir, &["in"])
        .exits(1)
        .stderr_lacks("Drag")
        .stderr_lacks("next to the games");
    drop_on(&program, &dir, &["gone.jpg"]).exits(1).stderr_contains("No game was found.");
    drop_on(&program, &dir, &["in/c.dat"]).exits(0).stderr_lacks("Drag");
}

#[test]
fn a_folder_search_finds_records_with_likely_file_names() {
    let names = ["a.TXT", "b.gib.dll", "c.ngf(1)", "d.NGF.txt", "e.bak"];
    let dir = TestDir::new(&[("in/notes.txt", "Friday"), ("in/f.ngf.crdownload", "")]);
    for name in names {
        dir.write(format!("in/{name}"), game("a"));
    }
    let program = install(&dir, "convert-games");
    drop_on(&program, &dir, &["in"])
        .exits(0)
        .stderr_contains("4 games are new")
        .stderr_lacks("you");
    let outputs: Vec<_> =
        dir.files("in").into_iter().filter(|name| has_extension(name, "sgf")).collect();
    assert_eq!(outputs, ["a.sgf", "b.gib.sgf", "c.sgf", "d.NGF.sgf"]);
    drop_on(&program, &dir, &["in"]).exits(0).stderr_contains("4 SGF files were already there");
}

#[test]
fn an_archive_gets_the_advice_to_extract_it_until_that_is_done() {
    let dir = TestDir::new(&[("in/week.zip", "PK\x03\x04")]);
    let program = install(&dir, "convert-games");
    let is_advised = |dropped: &str| {
        let result = drop_on(&program, &dir, &[dropped]).exits(1).stderr_lacks("error");
        result
            .stderr_contains("Each file below is a zip")
            .stderr_contains("folder.\n  * in/week.zip\n")
            .stderr_contains("Extract All")
            .stderr_lacks("Drag your");
    };
    is_advised("in");
    is_advised("in/week.zip");
    dir.write("in/week/a.ngf", game("a"));
    drop_on(&program, &dir, &["in"]).exits(0).stderr_contains("1 game is new").stderr_lacks("zip");
    drop_on(&program, &dir, &["in/week", "in/week.zip"]).exits(0).stderr_lacks("zip");
    is_advised("in/week.zip");

    dir.write("in/old.tar.gz", "");
    drop_on(&program, &dir, &["in"])
        .stderr_contains("Each file below is an archive")
        .stderr_contains("folder.\n  * in/old.tar.gz\n")
        .stderr_lacks("Extract All");
    dir.write("in/old/a.ngf", game("a"));
    drop_on(&program, &dir, &["in"]).stderr_lacks("archive");
}

/// Returns the paragraphs of the final summary: the counts, each group of files, and the last line.
fn summary_paragraphs(result: &RunResult) -> Vec<String> {
    format!("\n{}", result.stderr).split("\n\n").skip(1).map(String::from).collect()
}

/// Splits a paragraph of the summary into its listed files and the advice above them.
fn files_and_advice(group: &str) -> (Vec<&str>, String) {
    let mut parts = group.split("\n  * ");
    let advice = parts.next().unwrap().lines().collect();
    (parts.collect(), advice)
}

#[test]
fn following_the_final_advice_leads_to_a_run_with_no_changes() {
    let complete = ngf().text();
    let truncated = ngf().take_lines(14).text();
    let dir = TestDir::new(&[
        ("in/0.ngf", &truncated),
        ("in/1.ngf", &game_with_error()),
        ("in/2.ngf", &game_with_warning().repeat(130)),
        ("in/2.sgf", "(;B[cg]C[mine])"),
        ("in/3.ngf", &complete),
        ("in/3.sgf", &sgf_of(&ngf_of("Bcg").text())),
        ("in/4.ngf", &complete),
        ("in/4.sgf", "(;B[aa])"),
        ("in/5.gib", &gib_of("Baa", &[]).text),
        ("in/5.ngf", &complete),
        ("in/5.sgf", "(;B[aa]C[mine])"),
        ("in/6.ngf", &truncated),
        ("in/6.sgf", &sgf_of(&complete)),
        ("in/7.gib", "(;GM[1];B[cg]C[mine])"),
        ("in/7.sgf", "(;B[cg])"),
        ("in/8.ngf", &(game("a") + &game_with_error())),
        ("in/9.ngf", &ngf().with(COUNT, 4).text()),
    ]);
    let writable = dir.path("in/3.sgf").metadata().unwrap().permissions();
    dir.make_read_only("in/3.sgf");

    let program = install(&dir, "convert-games");
    let result = drop_on(&program, &dir, &["in"])
        .exits(1)
        .stderr_contains("\n\n9 files need your attention. They are listed above");
    let result = result
        .stderr_contains("1 SGF file was already there")
        .stderr_lacks(" here")
        .stderr_lacks("run again");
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
    let paragraphs = summary_paragraphs(&result);
    assert_eq!(paragraphs.len(), steps.len() + 2);
    for (group, (files, step)) in paragraphs[1..].iter().zip(steps) {
        let (listed, advice) = files_and_advice(group);
        assert!(listed == files && advice.contains(step), "{group}");
    }

    // Follow the advice. `8.ngf` has no good download, so it stays removed.
    for name in ["0.ngf", "1.ngf", "6.ngf", "8.ngf"] {
        fs::rename(dir.path("in").join(name), dir.path(name)).unwrap();
    }
    for name in ["in/0.ngf", "in/1.ngf", "in/6.ngf"] {
        dir.write(name, &complete);
    }
    for (from, to) in [
        ("2.sgf", "mine.sgf"),
        ("4.sgf", "other.sgf"),
        ("5.ngf", "new.ngf"),
        ("7.gib", "7-review1.sgf"),
    ] {
        fs::rename(dir.path("in").join(from), dir.path("in").join(to)).unwrap();
    }
    fs::set_permissions(dir.path("in/3.sgf"), writable).unwrap();
    drop_on(&program, &dir, &["in"])
        .exits(0)
        .stderr_contains("133 games are new.\n2 games were")
        .stderr_lacks("you");
    assert!(drop_on(&program, &dir, &["in"]).exits(0).stderr.starts_with("\n9 SGF files were"));
}

#[cfg(unix)]
#[test]
fn a_file_that_cannot_be_opened_or_saved_is_named() {
    let dir = TestDir::new(&[("a.ngf", &game("a"))]);
    install(&dir, "convert-games");
    dir.write("b.ngf", game("b"));
    std::os::unix::fs::symlink("empty", dir.path("b.sgf")).unwrap();
    dir.write("empty", "");
    let line = "trap '' XFSZ; ulimit -f 0; LANGUAGE=en ./convert-games.exe a.ngf b.ngf gone.ngf";
    let paragraphs = summary_paragraphs(&shell(&dir, line).exits(1));
    let expected = [
        ("b.ngf", "Each file below needs an SGF name"),
        ("gone.ngf", "Each file below does not exist, or cannot be opened."),
        ("a.sgf", "Each SGF file below cannot be saved."),
    ];
    assert_eq!(paragraphs.len(), expected.len() + 2);
    for (group, (file, start)) in paragraphs[1..].iter().zip(expected) {
        let (files, advice) = files_and_advice(group);
        assert!(files == [file] && advice.starts_with(start), "{group}");
    }
}

#[test]
fn a_truncated_game_is_listed_again_only_if_a_new_download_is_truncated_too() {
    let dir =
        TestDir::new(&[("in/cut.ngf", &ngf().take_lines(14).text()), ("in/whole.ngf", &game("a"))]);
    let program = install(&dir, "convert-games");
    drop_on(&program, &dir, &["in"]).exits(0).stderr_contains("* in/cut.ngf\n");
    set_mtime(&dir.path("in/cut.sgf"), dir.mtime("in/cut.ngf"));
    drop_on(&program, &dir, &["in"]).exits(0).stderr_lacks("cut.ngf");
    for name in ["in/cut.sgf", "in/whole.sgf"] {
        set_mtime(&dir.path(name), long_ago());
    }
    drop_on(&program, &dir, &["in"])
        .exits(0)
        .stderr_contains("* in/cut.ngf\n")
        .stderr_contains("1 file needs your attention");
}

#[test]
fn guessed_names_are_shown_with_their_files_once() {
    let dir = TestDir::new(&[("in/b.ngf", &ngf().with(WHITE, "솔개 3단").text())]);
    dir.write("in/a.ngf", encode(&ngf().with(WHITE, "바둑왕 1D").text(), "euc-kr").repeat(2));
    let program = install(&dir, "convert-games");
    let result = drop_on(&program, &dir, &["in"])
        .exits(0)
        .stderr_contains("1 file needs your attention. It is");
    let paragraphs = summary_paragraphs(&result);
    assert!(
        paragraphs[1].ends_with("\n바둑왕 ( 官迪空 / 夥舜諾 / นูตฯฟี )\n  * in/a.sgf"),
        "{result:?}"
    );
    drop_on(&program, &dir, &["in"]).exits(0).stderr_lacks("바둑왕");
}

#[test]
fn each_guessed_name_is_listed_once_with_its_own_decodings_and_its_files() {
    let dir = TestDir::new(&[]);
    dir.write("in/a.ngf", ambiguous_gbk(ngf().with(BLACK, "清风2 1D")));
    let tygem = gib().short().with("kestrel77", "清风").with("marten88", "清风2");
    dir.write(
        "in/b.gib",
        encode(&tygem.with("WNICK:W_0042", "WNICK:").with("BNICK:marten", "BNICK:").text, "gbk"),
    );
    let result = drop_on(&install(&dir, "convert-games"), &dir, &["in"]).exits(0);
    let names = "\n\
        헌루 ( 清风 / วๅท็ / ラ瑞 )\n  * in/a.sgf\n  * in/b.sgf\n\
        헌루2 ( 清风2 / วๅท็2 / ラ瑞2 )\n  * in/a.sgf\n  * in/b.sgf\n\n2 files need";
    result.stderr_contains(names);
}

#[test]
fn it_prints_help_and_its_version() {
    let dir = TestDir::new(&[("a.ngf", &game("a"))]);
    let program = install(&dir, "convert-games");
    for (language, flag, expected) in [
        ("en", "--help", "Usage: convert-games"),
        ("ko", "-h", "사용법: convert-games"),
        ("en", "/?", "Usage: convert-games"),
        ("en", "--version", env!("CARGO_PKG_VERSION")),
        ("en", "-V", env!("CARGO_PKG_VERSION")),
    ] {
        let result = drop_on_in_language(language, &program, &dir, &[flag]).succeeds_silently();
        assert!(result.stdout.contains(expected), "{result:?}");
    }
    assert!(!dir.path("a.sgf").exists());
}

#[test]
fn every_file_of_every_kind_is_listed_by_its_full_name_in_every_language() {
    let complete = ngf().text();
    let truncated = ngf().take_lines(14).text();
    let outdated = sgf_of(&ngf_of("Bcg").text());
    let other = sgf_of(&ngf_of("Baa").text());
    let name = |kind: &str, number| format!("in/{} {kind}{number:02}", "바둑 기보 ★ ".repeat(12));
    // The kinds of problem in each group, in order, each with the extension of the listed file.
    let groups: [&[(&str, &str)]; 8] = [
        &[("guess", "sgf")],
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
        ("ko", "위에", "끌어다"),
        ("ja", "上に", "ドラッグ"),
        ("zh", "上面", "拖到"),
    ];
    for (language, end, drag) in languages {
        let dir = TestDir::new(&[]);
        for number in 0..40 {
            let file = |kind, extension| format!("{}.{extension}", name(kind, number));
            dir.write(file("guess", "ngf"), ambiguous_gbk(ngf()));
            for (kind, extension, text) in [
                ("rar", "rar", ""),
                ("zip", "zip", ""),
                ("review", "gib", "(;GM[1];B[cg]C[mine])"),
                ("locked", "sgf", &outdated),
                ("behind", "sgf", "(;B[cg]C[mine])"),
                ("other", "sgf", &other),
                ("taken", "gib", &gib().text),
                ("bad", "ngf", &game_with_error()),
                ("cut", "ngf", &truncated),
                ("partly", "ngf", &(game("a") + &game_with_error())),
            ] {
                dir.write(file(kind, extension), text);
            }
            for kind in ["locked", "behind", "other", "taken"] {
                dir.write(file(kind, "ngf"), &complete);
            }
            dir.make_read_only(&file("locked", "sgf"));
        }
        let result =
            drop_on_in_language(language, &install(&dir, "convert-games"), &dir, &["in"]).exits(1);
        let [counts, listed @ .., last] = &summary_paragraphs(&result)[..] else {
            panic!("{result:?}")
        };
        assert!(counts.contains("120") && counts.contains("200") && !counts.contains(['{', '|']));
        assert!(last.contains("440") && last.contains(end) && listed.len() == groups.len());
        for (group, kinds) in listed.iter().zip(groups) {
            let (files, advice) = files_and_advice(group);
            let expected = kinds.iter().flat_map(|(kind, extension)| {
                (0..40).map(move |number| format!("{}.{extension}", name(kind, number)))
            });
            assert_eq!(files.len(), 40 * kinds.len());
            assert!(
                files.iter().zip(expected).all(|(line, start)| line.starts_with(&start)),
                "{group}"
            );
            let (first_kind, _) = kinds[0];
            assert_eq!(
                advice.contains(drag),
                !["guess", "review"].contains(&first_kind),
                "{advice}"
            );
            let (text, name) = advice.split_once("헌루 ( 清风 / ").unwrap_or((&advice, ""));
            assert_eq!(name.is_empty(), first_kind != "guess");
            assert_eq!(text.is_ascii(), language == "en");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn messages_use_the_system_language_or_else_english() {
    let dir = TestDir::new(&[]);
    install(&dir, "convert-games");
    for (locale, words) in [
        ("ko_KR.UTF-8", "기보를 찾지 못했습니다"),
        ("ja_JP.UTF-8", "棋譜が見つかりませんでした"),
        ("zh_CN.UTF-8", "没有找到棋谱"),
        ("zh_TW", "没有找到棋谱"),
        ("kok_IN", "No game was found"),
        ("th_TH.UTF-8", "No game was found"),
        ("", "No game was found"),
    ] {
        shell(&dir, &format!("env -i LANGUAGE= LANG={locale} ./convert-games.exe"))
            .exits(1)
            .stderr_contains(words);
    }
    shell(&dir, r#"LANGUAGE=ko "$0" gone.ngf"#).stderr_contains("error: cannot read");
}

#[test]
fn under_any_other_name_it_is_the_command() {
    let dir = TestDir::new(&[("a.ngf", &game("a"))]);
    for name in ["convert-games/ngf2sgf", "my-convert-games"] {
        let result = drop_on(&install(&dir, name), &dir, &["a.ngf"]).succeeds_silently();
        assert_eq!(events(&result.stdout), ["a"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs util-linux's `script`, which provides the terminal"]
fn on_a_terminal_it_waits_for_enter() {
    let dir = TestDir::new(&[("a.ngf", &game("a"))]);
    install(&dir, "convert-games");
    // The first line that is typed goes to the program if it waits, and otherwise to `read`.
    let screen = |arguments: &str| {
        let line =
            format!("LANGUAGE=en ./convert-games.exe {arguments}; read typed; echo got=$typed");
        shell(&dir, &format!(r"printf 'one\ntwo\n' | SHELL=sh script -qec '{line}' /dev/null"))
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

#[cfg(unix)]
#[test]
fn a_healthy_game_is_not_called_damaged_if_its_output_cannot_be_assigned() {
    let dir = TestDir::new(&[("a.ngf", &game("a")), ("a.gib", &gib().text)]);
    std::os::unix::fs::symlink("a.sgf", dir.path("a.sgf")).unwrap();
    drop_on(&install(&dir, "convert-games"), &dir, &["a.ngf", "a.gib"])
        .exits(1)
        .stderr_contains("cannot be saved")
        .stderr_lacks("damaged");
}
