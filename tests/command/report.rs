use serde_json::json;

use crate::support::{WHITE, encode};
use crate::*;

#[test]
fn each_input_has_one_object_in_order() {
    let dir = TestDir::new(&[
        ("in/b.ngf", &game_with_error()),
        ("in/c.ngf", &game("c")),
        ("in/d.ngf", &game("d")),
        ("out/d.sgf", "mine"),
    ]);
    dir.write(
        "in/a.ngf",
        encode(&(game_with_warning() + &ngf().with(WHITE, "솔개 3단").text()), "euc-kr"),
    );
    dir.run("in/c.ngf -d out").exits(0);
    dir.run("in -d out -q --skip-existing --report out/report.jsonl").exits(1);

    let report = json_lines(&dir.read("out/report.jsonl"));
    let warning = json!({"line": 8, "severity": "warning", "code": "bad-komi", "message": "the komi is \"six\"; expected a number such as 6 or 6.5"});
    let first = json!({
        "input": "in/a.ngf", "output": "out/a.sgf", "status": "ok", "games": 2,
        "encodings": ["ASCII", "EUC-KR"], "diagnostics": [warning], "diagnostics_omitted": 0,
        "failed_games": 0,
    });
    assert_eq!(report[0], first);
    let rest: Vec<_> =
        report[1..].iter().map(|row| json!([row["status"], row["output"], row["games"]])).collect();
    assert_eq!(
        json!(rest),
        json!([["failed", null, 0], ["unchanged", "out/c.sgf", 1], ["skipped", "out/d.sgf", 1]])
    );
}

#[test]
fn an_empty_directory_among_other_inputs_has_a_row_in_every_run() {
    let dir = TestDir::new(&[("a.ngf", &game("a")), ("disk/notes.txt", ""), ("b.ngf", &game("b"))]);
    let warning = json!(["warning", "nothing-found"]);
    for (flags, expected) in [
        ("-d out", &warning),
        ("-d out", &warning),
        ("-o all.sgf", &warning),
        ("--check", &warning),
        ("--check --strict --allow nothing-found", &json!([null, null])),
    ] {
        let result = dir.run(&format!("a.ngf disk b.ngf --report - {flags}")).exits(0);
        let rows = json_lines(&result.stderr_lacks("3 inputs").stdout);
        let [_, row, _] = &rows[..] else { panic!("{rows:?}") };
        let found = json!([row["input"], row["status"], row["output"], row["games"]]);
        assert_eq!(found, json!(["disk", "skipped", null, 0]));
        assert_eq!(
            &json!([row["diagnostics"][0]["severity"], row["diagnostics"][0]["code"]]),
            expected
        );
    }
}

#[test]
fn diagnostics_past_100_are_counted() {
    let result = TestDir::new(&[])
        .run_with_stdin("--check --report -", game_with_warning().repeat(130))
        .exits(0);
    let entry = json_lines(&result.stdout).remove(0);
    assert_eq!(entry["diagnostics"].as_array().unwrap().len(), 100);
    assert_eq!(
        json!([entry["input"], entry["output"], entry["diagnostics_omitted"]]),
        json!(["<stdin>", null, 30])
    );
}

#[test]
fn a_collection_is_an_output_only_if_it_was_written() {
    let dir = TestDir::new(&[("a.ngf", &game("a"))]);
    for expected in [json!("all.sgf"), json!(null)] {
        dir.run("a.ngf gone.ngf -o all.sgf --report r").exits(1);
        dir.write("all.sgf", "mine");
        let report = json_lines(&dir.read("r"));
        assert_eq!((&report[0]["output"], &report[1]["output"]), (&expected, &json!(null)));
        assert_eq!(report[1]["diagnostics"][0]["line"], json!(null));
    }
}

#[test]
fn the_report_never_shares_a_path_with_an_output() {
    let dir = TestDir::new(&[("in/a.ngf", &game("a"))]);
    for arguments in [
        "-o x --report in/../x",
        "-d out --report ./out/a.sgf",
        "-d out --report out/../x --index x",
        "--beside --report in/a.sgf",
        "--report -",
    ] {
        dir.run(&format!("in {arguments}")).exits(2).stderr_contains("cannot both go to");
    }
    assert_eq!(dir.files("."), ["in/a.ngf"]);
}

#[test]
fn a_name_that_ends_in_a_slash_gets_no_file() {
    let dir = TestDir::new(&[("a.ngf", &game("a"))]);
    dir.run("a.ngf --check --report new/").exits(1).stderr_contains("cannot write new/");
    assert_eq!(dir.files("."), ["a.ngf"]);
}

#[test]
fn errors_take_priority_over_warnings_and_failed_games_are_counted() {
    let input =
        game_with_warning().repeat(150) + &game_with_error().repeat(2) + &game_with_warning();
    let entry =
        json_lines(&TestDir::new(&[]).run_with_stdin("--check --report -", input).exits(1).stdout)
            .remove(0);
    let codes: Vec<_> = entry["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(|diagnostic| &diagnostic["code"])
        .collect();
    assert_eq!(codes, [vec!["bad-komi"; 98], vec!["bad-size"; 2]].concat());
    assert_eq!(
        json!([entry["games"], entry["failed_games"], entry["diagnostics_omitted"]]),
        json!([151, 2, 53])
    );
}

#[test]
fn the_diagnostic_about_the_output_is_never_omitted() {
    let dir = TestDir::new(&[("a.ngf", &game_with_warning().repeat(130)), ("a.sgf", "(;B[cg])")]);
    let entry = json_lines(&dir.run("a.ngf --beside --report -").exits(0).stdout).remove(0);
    assert_eq!(
        json!([entry["diagnostics"][99]["code"], entry["diagnostics_omitted"]]),
        json!(["output-edited", 31])
    );
}
