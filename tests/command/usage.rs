//! Flags, messages and exit codes.

use crate::support::*;
use crate::*;

#[test]
fn fixtures_produce_their_sgf_and_their_messages() {
    for path in fixtures("clean").into_iter().chain(fixtures("damaged")) {
        let name = path.file_name().unwrap().to_str().unwrap();
        let dir = TestDir::new(&[]);
        dir.write(name, fs::read(&path).unwrap());
        let stderr = fs::read_to_string(path.with_extension("stderr")).unwrap_or_default();
        let expected = RunResult {
            code: stderr.contains(": error: ").into(),
            stdout: expected_sgf(&path),
            stderr,
        };
        assert_eq!(dir.run(name), expected);
    }
}

#[test]
fn standard_input_is_the_default_and_has_a_name() {
    let dir = TestDir::new(&[]);
    for arguments in ["", "-"] {
        let result =
            dir.run_with_stdin(arguments, game("a") + &game_with_error() + &game("b")).exits(1);
        assert_eq!(events(&result.stdout), ["a", "b"]);
        assert!(result.stderr.starts_with("<stdin>:19: error: "), "{}", result.stderr);
    }
    dir.run("").exits(1).stderr_contains("<stdin>: error: the input is empty");
}

#[test]
fn strict_fails_only_the_record_with_a_warning() {
    let dir = TestDir::new(&[]);
    let input = game_with_warning() + &game("a");
    assert_eq!(
        events(&dir.run_with_stdin("", &*input).exits(0).stderr_contains(":8: warning: ").stdout)
            .len(),
        2
    );
    assert_eq!(
        events(
            &dir.run_with_stdin("--strict -q", &*input)
                .exits(1)
                .stderr_contains(":8: error: ")
                .stdout
        ),
        ["a"]
    );
}

#[test]
fn quiet_leaves_only_errors() {
    let dir = TestDir::new(&[("a.ngf", &game_with_warning()), ("b.ngf", &game_with_error())]);
    dir.run("-q --check a.ngf").succeeds_silently();
    assert_eq!(
        dir.run("-q --check a.ngf b.ngf")
            .exits(1)
            .stderr_contains("b.ngf:2: error")
            .stderr
            .lines()
            .count(),
        1
    );
}

#[test]
fn check_writes_nothing_and_ends_with_a_summary() {
    let dir = TestDir::new(&[("a.ngf", &game_with_warning()), ("b.ngf", &game_with_error())]);
    let result = dir.run("--check .").exits(1);
    assert!(
        result
            .stderr
            .ends_with("\n2 inputs: 1 ok, 0 unchanged, 0 skipped, 1 failed; 1 game, 1 warning\n")
    );
    assert_eq!((&*result.stdout, dir.files(".").len()), ("", 2));
}

#[test]
fn set_and_encoding_reach_the_output() {
    let input = encode(&ngf().with(WHITE, "马华 1D").text(), "gbk");
    let result = TestDir::new(&[])
        .run_with_stdin("-e gb2312 --set RU=Chinese --set KM=7.5", input)
        .succeeds_silently();
    let game = read_sgf(&result.stdout).remove(0);
    assert_eq!(["PW", "RU", "KM"].map(|id| game.get(id)), ["马华", "Chinese", "7.5"].map(Some));
}

#[test]
fn wrong_usage_exits_2_and_writes_nothing() {
    let dir = TestDir::new(&[("a.ngf", &game("a"))]);
    for arguments in [
        "--nonsense",
        "a.ngf --set HA=2",
        "a.ngf --set KM=six",
        "a.ngf -e klingon",
        "a.ngf -j 0",
        "a.ngf --keep-times",
        "a.ngf --allow nonsense",
        "a.ngf --allow bad-move",
        "a.ngf --allow output-exists",
        "a.ngf --unset SZ",
        "a.ngf --unset RU --set RU=AGA",
        "a.ngf -e gbk --prefer-encoding big5",
        "a.ngf -o - --check",
        "a.ngf --allow bad-komi,bad-move",
        "a.ngf --unset RU,SZ",
        "a.ngf --set RU=AGA,KM=7.5",
        "a.ngf -d x --beside",
        "a.ngf -d x --force --skip-existing",
        "a.ngf -o x --skip-existing",
        "a.ngf --skip-existing",
        "a.ngf --update",
        "a.ngf -u --check",
        "a.ngf -d x -u --force",
        "a.ngf -d x -u --skip-existing",
        "a.ngf - -d x",
        "--beside",
        "- --files-from -",
    ] {
        assert_eq!(dir.run(arguments).exits(2).stderr_contains("error").stdout, "");
    }
    assert_eq!(dir.files("."), ["a.ngf"]);
    dir.run("a.ngf --allow bad-move").stderr_contains("an error cannot be allowed");
    dir.run("a.ngf --allow nonsense").stderr_contains("unknown code");
}

#[test]
fn help_completions_and_the_manual_go_to_standard_output() {
    for (arguments, part) in [
        ("--help", "ngf2sgf game.ngf > game.sgf"),
        ("--version", env!("CARGO_PKG_VERSION")),
        ("--completions bash", "--skip-existing"),
        ("--completions powershell", "--skip-existing"),
        ("--man", ".TH ngf2sgf 1"),
    ] {
        let stdout = TestDir::new(&[]).run(arguments).succeeds_silently().stdout;
        assert!(stdout.contains(part) && !stdout.contains('\x1b'), "{arguments}");
    }
}

#[test]
fn colour_needs_a_terminal_and_yields_to_no_color() {
    let has_colour = |variables: &[(&str, &str)]| {
        let dir = TestDir::new(&[]);
        let mut command = dir.command("");
        command.envs(variables.iter().copied());
        run_command(command, game_with_error()).stderr.contains("\x1b[")
    };
    assert!(!has_colour(&[]));
    assert!(has_colour(&[("CLICOLOR_FORCE", "1")]));
    assert!(!has_colour(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let dir = TestDir::new(&[]);
    for arguments in
        ["\x07\u{9b}.ngf", "--\x07\u{9b}", "--set \x07\u{9b}", "-o \x07\u{9b}/x", "-e utf8"]
    {
        let stderr =
            dir.run_with_stdin(arguments, ngf().with(RESULT, "a\x07\u{9b}b").text()).stderr;
        assert!(stderr.contains("u{9b}") && !stderr.contains(['\x07', '\u{9b}']), "{stderr:?}");
    }
}

#[test]
fn unset_and_the_preferred_encoding_reach_the_output() {
    let dir = TestDir::new(&[]);
    let input = encode(&ngf().with(WHITE, "치킨 1D").text(), "euc-kr");
    dir.run_with_stdin("", &*input)
        .exits(0)
        .stderr_contains(" --encoding")
        .stderr_lacks("--prefer");
    let confirmed = encode(&ngf().with(WHITE, "치킨 1단").text(), "euc-kr");
    dir.run_with_stdin("-e gbk", confirmed)
        .stderr_contains("use it only on the files that need it [encoding-mismatch]")
        .stderr_lacks("--prefer");
    let result = dir
        .run_with_stdin("--prefer-encoding cp949 --unset RU --unset PB", input)
        .succeeds_silently();
    let game = read_sgf(&result.stdout).remove(0);
    assert_eq!(["PW", "RU", "PB"].map(|id| game.get(id)), [Some("치킨"), None, None]);
}

#[test]
fn under_strict_no_message_says_what_became_of_a_dropped_record() {
    let records = [
        ngf_of("Bcc Wcc"),
        ngf().with(RESULT, "白胜3子"),
        ngf().with(RESULT, "White wins by 2.5 >> White(42):Black(40)"),
        ngf().with(14, "PMACWHDDD").insert(18, "bye").insert(1, "hello"),
    ];
    let input: String = records.iter().map(Ngf::text).collect();
    let claims =
        |result: RunResult| ["kept", "used", "ignored"].map(|claim| result.stderr.contains(claim));
    assert_eq!(claims(TestDir::new(&[]).run_with_stdin("", &*input).exits(0)), [true; 3]);
    assert_eq!(claims(TestDir::new(&[]).run_with_stdin("--strict", &*input).exits(1)), [false; 3]);
}

#[test]
fn allow_silences_one_kind_of_warning_even_under_strict() {
    let dir = TestDir::new(&[]);
    let input = ngf().with(KOMI, "six").with(DATE, "soon").text();
    assert!(
        !dir.run_with_stdin("--strict --allow bad-komi", &*input)
            .exits(1)
            .stderr_contains("[bad-date]")
            .stderr
            .contains("komi")
    );
    let result = dir
        .run_with_stdin("--strict --allow bad-komi --allow bad-date", &*input)
        .succeeds_silently();
    assert_eq!(events(&result.stdout).len(), 1);
}

#[test]
fn a_last_argument_that_looks_like_a_new_output_gets_the_advice_to_use_the_flag() {
    let dir = TestDir::new(&[("a.ngf", &game("a")), ("review.sgf", "(;GM[1])")]);
    dir.run("a.ngf new.SGF").exits(1).stderr_contains("put -o before its name");
    for arguments in ["new.sgf", "a.ngf review.sgf"] {
        dir.run(arguments).exits(1).stderr_lacks("-o ");
    }
    assert_eq!(dir.files("."), ["a.ngf", "review.sgf"]);
    dir.run("a.ngf -o new.SGF").succeeds_silently();
}

#[test]
fn a_last_argument_that_looks_like_a_directory_for_the_outputs_is_pointed_to_the_flag() {
    let dir = TestDir::new(&[("games/a.ngf", &game("a"))]);
    let advice = "to write into this directory, put -d before its name";
    dir.run("games sgf").exits(1).stderr_contains(advice);
    dir.run("games -d sgf").succeeds();
    dir.run("games sgf").exits(0).stderr_contains(advice);
    dir.run("games sgf --strict").exits(1).stderr_contains(advice);
    for arguments in
        ["sgf", "sgf games", "games gone.ngf", "games sgf -o all.sgf", "games sgf --check"]
    {
        dir.run(arguments).stderr_contains("]\n").stderr_lacks("-d ");
    }
}

#[test]
fn allow_and_unset_take_lists() {
    let input = ngf().with(KOMI, "six").with(DATE, "soon").text();
    for separator in [",", ", "] {
        let dir = TestDir::new(&[]);
        let mut command = dir.command("--strict");
        command.args(["--allow", &["bad-komi", "bad-date"].join(separator)]);
        command.args(["--unset", &["PB", "RU"].join(separator)]);
        let game = read_sgf(&run_command(command, &*input).succeeds_silently().stdout).remove(0);
        assert_eq!(["PB", "RU", "PW"].map(|id| game.get(id)), [None, None, Some("kestrel")]);
    }
}

#[test]
fn a_value_of_set_may_contain_commas() {
    let result = TestDir::new(&[]).run_with_stdin("--set PC=Seoul,Korea,board=2", game("a"));
    assert!(result.succeeds_silently().stdout.contains("PC[Seoul,Korea,board=2]"));
}

#[test]
fn the_short_help_fits_on_a_screen() {
    let help = TestDir::new(&[]).run("-h").succeeds_silently().stdout;
    assert!(help.lines().count() < 24 && help.lines().all(|line| line.len() <= 80), "{help}");
    assert!(
        ["--out-dir", "--output", "--check", "--encoding"].iter().all(|flag| help.contains(flag))
    );
}

#[test]
fn direction_marks_never_reach_the_terminal() {
    let marks = ['\u{61c}', '\u{200e}', '\u{200f}', '\u{202e}', '\u{2066}'];
    for mark in marks {
        let result =
            TestDir::new(&[]).run_with_stdin("", ngf().with(KOMI, format!("a{mark}b")).text());
        assert!(!result.stderr.contains(mark), "{result:?}");
        result.stderr_contains(&format!("u{{{:x}}}b", u32::from(mark)));
    }
}

#[test]
fn a_warning_says_how_the_conversion_went_on() {
    let with_white = |name: &[u8]| {
        let text = encode(&ngf().with(WHITE, "~ 3단").text(), "euc-kr");
        text.split(|&byte| byte == b'~').collect::<Vec<_>>().join(name)
    };
    let totals = "White wins by 2.5 >> White(42):Black(40)";
    for (input, ending) in [
        (
            (ngf().take_lines(14).text() + "PMAD" + &game("a")).into(),
            "GC instead of EV [bad-title]",
        ),
        (with_white(b"a\xff\xffb"), "replaced; if the encoding is wrong, convert this file alone"),
        (with_white(b"\xb9\xd9\xb5"), "that character is dropped [cut-name]"),
        (ngf().with(RESULT, totals).text().into(), "the komi line is used [komi-mismatch]"),
        (ngf().with(14, "PMACWHDDD").text().into(), "the first is used [coordinate-mismatch]"),
        (gib_of(MOVES, &["WIT 1"]).text.into(), "that move is dropped [take-back]"),
    ] {
        TestDir::new(&[]).run_with_stdin("", input).exits(0).stderr_contains(ending);
    }
}
