//! `--index`

use serde_json::{Value, json};

use crate::support::*;
use crate::*;

fn fields(text: &str, names: &str) -> Value {
    let row = |entry: Value| names.split(' ').map(|name| entry[name].clone()).collect::<Value>();
    json_lines(text).into_iter().map(row).collect()
}

#[test]
fn each_record_has_one_object_in_order() {
    let dir = TestDir::new(&[("in/b.gib", &gib().text), ("in/c.ngf", "")]);
    let korean =
        ngf_of("Wee").with(WHITE, "솔개 3단").with(HANDICAP, 2).with(KOMI, 0).with(DATE, "soon");
    dir.write("in/a.ngf", encode(&(game("a") + &game_with_error() + &korean.text()), "euc-kr"));
    dir.run("in -a -o all.sgf --index index").exits(1);
    let index = dir.read("index");
    let entries = json_lines(&index);
    let first = json!({
        "input": "in/a.ngf", "line": 1, "format": "NGF", "status": "ok", "codes": [], "output": "all.sgf",
        "encoding": "ASCII", "black": "marten", "black_rank": "3d", "white": "kestrel", "white_rank": "4d*",
        "event": "a", "date": "2019-04-12", "result": "B+R", "rules": "Korean", "size": 19, "handicap": 0,
        "komi": 6.5, "moves": 5, "fingerprint": entries[3]["fingerprint"].as_str().unwrap(),
    });
    assert_eq!(entries[0], first);
    assert!(entries[1].as_object().unwrap().keys().eq(first.as_object().unwrap().keys()));
    assert_eq!(
        fields(&index, "line format status codes output encoding white date handicap komi"),
        json!([
            [1, "NGF", "ok", [], "all.sgf", "ASCII", "kestrel", "2019-04-12", 0, 6.5],
            [18, "NGF", "failed", ["bad-size"], null, null, null, null, null, null],
            [35, "NGF", "ok", ["bad-date"], "all.sgf", "EUC-KR", "솔개", null, 2, 0],
            [1, "GIB", "ok", [], "all.sgf", "ASCII", "kestrel", "2019-04-12", 0, 6.5],
        ])
    );
}

#[test]
fn values_follow_the_flags() {
    let result = TestDir::new(&[])
        .run_with_stdin("--check --index - --strict --set KM=+7.5 --unset PB", game_with_warning())
        .exits(1);
    assert_eq!(
        fields(&result.stdout, "input status codes komi black white"),
        json!([["<stdin>", "failed", ["bad-komi"], 7.5, null, "kestrel"]])
    );
}

#[test]
fn a_game_names_its_output_only_if_that_was_written() {
    // The largest input has more rows than are buffered in memory.
    for games in [1, 300, 4000] {
        let good = many_games(games).replace("kestrel", r#"a,"output":"b"#);
        let dir = TestDir::new(&[
            ("in/a,.ngf", &(good.clone() + &game_with_error())),
            ("in/b.ngf", &good),
            ("kept.sgf", "old"),
        ]);
        for (arguments, first, last) in [
            ("-d out", json!(null), json!("out/b.sgf")),
            ("-o new.sgf", json!("new.sgf"), json!("new.sgf")),
            ("-o kept.sgf", json!(null), json!(null)),
            ("", json!(null), json!(null)),
        ] {
            dir.run(&format!("in {arguments} --index index")).exits(1);
            let entries = json_lines(&dir.read("index"));
            let outputs: Vec<_> = entries.iter().map(|entry| entry["output"].clone()).collect();
            assert!(
                outputs == [vec![first; games], vec![json!(null)], vec![last; games]].concat(),
                "{arguments}"
            );
            assert_eq!(entries[0]["white"], r#"a,"output":"b"#);
        }
        assert_eq!(
            dir.files("."),
            ["in/a,.ngf", "in/b.ngf", "index", "kept.sgf", "new.sgf", "out/b.sgf"]
        );
    }
}

#[test]
fn the_index_is_as_safe_as_the_report() {
    let dir = TestDir::new(&[("a.ngf", &game("a")), ("b.gib", "x"), ("c.txt", &game("c"))]);
    for (arguments, why) in [
        ("--check --index b.gib", "is a GIB file"),
        ("c.txt --check --index ./c.txt", "is an input"),
        ("--index -", "cannot both go to"),
        ("--check --index - --report -", "cannot both go to"),
        ("--check --index x --report ./x", "cannot both go to"),
        ("--beside --index a.sgf", "cannot both go to"),
    ] {
        dir.run(&format!("a.ngf {arguments}")).exits(2).stderr_contains(why);
    }
    assert_eq!(dir.files("."), ["a.ngf", "b.gib", "c.txt"]);
}
