//! `--output`

use std::io::Write;
use std::process::Stdio;

use crate::rerun::{ambiguous_gbk, sgf_of, sgf_with};
use crate::support::*;
use crate::*;

#[test]
fn the_file_is_replaced_by_what_standard_output_would_get() {
    let dir = TestDir::new(&[("a.ngf", &game("a")), ("b.ngf", &many_games(900)), ("all.sgf", "")]);
    dir.run("b.ngf -o all.sgf").succeeds_silently();
    let result = dir.run(". -o all.sgf").exits(0);
    assert_eq!((&*result.stdout, &*result.stderr), ("", "ngf2sgf: note: replaced all.sgf\n"));
    assert_eq!(dir.read("all.sgf"), dir.run(".").stdout);
    assert_eq!(events(&dir.read("all.sgf")).len(), 901);
    assert_eq!(dir.files("."), ["a.ngf", "all.sgf", "b.ngf"]);
}

#[test]
fn an_unchanged_file_keeps_its_contents_and_gets_a_new_mtime() {
    let dir = TestDir::new(&[]);
    dir.write("a.ngf", ambiguous_gbk(ngf()));
    for encoding in ["", "-e gbk"] {
        let existing = with_other_version(&dir.run(&format!("a.ngf {encoding}")).stdout);
        let updates_mtime = |arguments: &str, code| {
            dir.write("a.sgf", &existing);
            set_mtime(&dir.path("a.sgf"), long_ago());
            let result = dir.run(&format!("a.ngf --report - {arguments}")).exits(code);
            assert_eq!(json_lines(&result.stdout)[0]["output"], "a.sgf");
            assert_eq!(dir.read("a.sgf"), existing);
            dir.mtime("a.sgf") >= dir.mtime("a.ngf")
        };
        for flags in ["", "-u", &format!("-f {encoding}")] {
            assert!(updates_mtime(&format!("-o a.sgf {flags}"), 0));
        }
        for (arguments, code) in [("--beside", 0), ("-o a.sgf -n", 0), ("gone.ngf -o a.sgf", 1)] {
            assert!(!updates_mtime(arguments, code), "{arguments}");
        }
    }
    dir.make_read_only("a.sgf");
    dir.run("a.ngf -o a.sgf -n").exits(0);
    dir.run("a.ngf -o a.sgf").exits(0);
    assert!(dir.mtime("a.sgf") > long_ago());
}

#[test]
fn a_file_that_would_lose_something_is_kept_unless_forced() {
    let input = many_games(2);
    let short = ngf_of("Bcg").with(EVENT, "g0").text();
    let unedited = sgf_of(&input);
    for (existing, why, forced) in [
        (
            sgf_of(&many_games(704)),
            "(game 3); this SGF may be the only copy, so choose",
            "it had 702 games",
        ),
        (sgf_with(&input, "--set GN=Cup"), r#"it has GN "Cup", but the input has none"#, "had GN"),
        (unedited.replace("EV[g1]", "EV[g1]C[mine]"), "it has been edited", "which was edited"),
        (unedited.clone() + "(;)", "it has been edited", "which was edited"),
        ("my notes".into(), "was not written by ngf2sgf", "which was edited"),
        (sgf_of(&short), "it is read-only", "replaced a.sgf\n"),
    ] {
        let dir = TestDir::new(&[("a.ngf", &input), ("a.sgf", &existing)]);
        if why.contains("read-only") {
            dir.make_read_only("a.sgf");
        }
        for flags in ["", "-u --allow output-outdated --allow output-edited"] {
            let result = dir.run(&format!("a.ngf -o a.sgf --report - {flags}")).exits(1);
            assert!(json_lines(&result.stderr_contains(why).stderr_contains("--force").stdout)[0]["output"].is_null());
        }
        assert_eq!((dir.read("a.sgf"), dir.files(".").len()), (existing, 2));
        dir.run("a.ngf -o a.sgf -f").succeeds().stderr_contains(forced);
        assert_eq!(dir.read("a.sgf"), unedited);
    }
}

#[test]
fn a_changed_value_needs_update_and_a_corrected_name_is_kept() {
    let dir = TestDir::new(&[("a.ngf", &many_games(900))]);
    dir.write("b.ngf", ambiguous_gbk(ngf()));
    dir.run(". -o all.sgf -e gbk").succeeds_silently();
    dir.run(". -o all.sgf -q").succeeds_silently();
    dir.write("c.ngf", game("c"));
    dir.run(". -o all.sgf").exits(1).stderr_contains("; use --prefer-encoding gbk;");
    dir.write("b.ngf", ambiguous_gbk(ngf().with(KOMI, 5)));
    dir.run(". -o all.sgf").exits(1).stderr_contains("; use --prefer-encoding gbk and --update;");
    dir.run(". -o all.sgf -e gbk")
        .exits(1)
        .stderr_contains("use --update")
        .stderr_contains("--force");
    let result = dir.run(". -o all.sgf -e gbk -u").succeeds();
    result.stderr_contains(
        r#"replaced all.sgf: it had KM "6.5", but the input has "5.5" (game 901)"#,
    );
    assert_eq!(dir.read("all.sgf"), dir.run(". -e gbk").stdout);
}

/// Returns the flags that the first error message advises. `set` is the `--set` flag of the earlier
/// run.
fn advised_flags(result: &RunResult, set: &str) -> String {
    let error = result.stderr.lines().find(|line| line.contains("error: ")).unwrap();
    let words: Vec<_> = error.split([' ', ';']).collect();
    let mut flags = Vec::new();
    for pair in words.windows(2) {
        match pair[0] {
            "--prefer-encoding" | "--encoding" if !pair[1].is_empty() => flags.push(pair.join(" ")),
            "--update" => flags.push("--update".into()),
            "--set" => flags.push(set.into()),
            _ => {}
        }
    }
    flags.join(" ")
}

#[test]
fn the_advice_on_corrected_names_leads_to_a_clean_run_with_every_name_right() {
    for set in ["", "--set RU=Japanese", "--set GN=Cup", "--set PC=서울"] {
        let dir = TestDir::new(&[("in/b.gib", &gib().with("kestrel (4D)", "황조롱이 (4D)").text)]);
        dir.write("in/a.ngf", ambiguous_gbk(ngf()));
        let wanted = format!("in --prefer-encoding gbk {set}");
        dir.run(&format!("{wanted} -o all.sgf")).succeeds_silently();
        dir.write("in/c.ngf", ngf_of("Baa").text());
        let flags = advised_flags(&dir.run("in -o all.sgf").exits(1), set);
        dir.run(&format!("in -o all.sgf {flags}")).succeeds();
        let sgf = dir.read("all.sgf");
        assert!(sgf == dir.run(&wanted).stdout && sgf.contains("清风") && sgf.contains("황조롱이"));
        // The value of `--set` is not blamed on the preferred encoding.
        if !set.is_empty() {
            let result = dir.run("in -o all.sgf --prefer-encoding gbk").exits(1);
            result
                .stderr_contains("came from --set on all these inputs, repeat")
                .stderr_lacks("if the existing text is right");
        }
    }
}

#[test]
fn the_advice_escalates_if_a_preferred_encoding_cannot_reproduce_the_existing_names() {
    // These GBK bytes are also valid UTF-8.
    let dir = TestDir::new(&[]);
    dir.write("a.ngf", encode(&ngf().with(WHITE, "Jos茅 1D").text(), "gbk"));
    dir.run(". -o all.sgf -e gbk").exits(0);
    dir.write("b.ngf", ngf_of("Baa").text());
    let mut flags = String::new();
    for advised in ["--prefer-encoding gbk", "--encoding gbk"] {
        flags = advised_flags(&dir.run(&format!(". -o all.sgf {flags}")).exits(1), "");
        assert_eq!(flags, advised);
    }
    dir.run(&format!(". -o all.sgf {flags}")).succeeds();
    assert!(dir.read("all.sgf").contains("Jos茅"));

    let [first, second] = [ngf(), ngf_of("Bbb")].map(ambiguous_gbk);
    dir.write("a.ngf", [&first[..], &second].concat());
    dir.write("all.sgf", sgf_with(first, "-e gbk") + &sgf_with(second, "-e big5"));
    dir.run(". -o all.sgf")
        .exits(1)
        .stderr_contains("several encodings, so choose another name for -o");
}

#[test]
fn the_advice_on_a_guessed_encoding_fixes_the_collection() {
    let dir = TestDir::new(&[("b.ngf", &ngf_of("Baa").with(WHITE, "황조롱이 1D").text())]);
    dir.write("a.ngf", ambiguous_gbk(ngf()));
    let advice = r#"if wrong and all guesses share a language: -u --prefer-encoding gbk ("清风")"#;
    dir.run(". -o all.sgf").exits(0).stderr_contains(advice);
    dir.run(". -o all.sgf -u --prefer-encoding gbk").succeeds();
    assert!(["清风", "황조롱이"].iter().all(|name| dir.read("all.sgf").contains(name)));
}

#[test]
fn update_drops_a_truncated_copy_whose_input_was_deleted() {
    let tygem = gib().text;
    let old = ngf().gi(&["GI1", "IDB[5] Black wins by resign[EndTxt]"]);
    for (truncated, complete) in [
        (ngf().take_lines(14).text(), ngf().text()),
        (ngf_of("Bcg").with(RESULT, "Progressing!").text(), ngf().text()),
        (old.clone().take_lines(16).text(), old.text()),
        (tygem[..tygem.rfind("STO").unwrap()].into(), tygem.clone()),
    ] {
        // The new game has the same date, and must not be mistaken for the truncated one.
        for new in [vec![], vec![("c.ngf", &*ngf_of("Baa").text())]] {
            let dir = TestDir::new(&[("a.ngf", &truncated), ("b.ngf", &complete)]);
            dir.run(". -o all.sgf").exits(0);
            fs::remove_file(dir.path("a.ngf")).unwrap();
            for (name, text) in &new {
                dir.write(name, text);
            }
            let result = dir.run(". -o all.sgf").exits(1).stderr_lacks("the only copy");
            result
                .stderr_contains("has 1 truncated or unfinished game that the input has in full")
                .stderr_contains("no move would be lost, so use --update");
            dir.run(". -o all.sgf -u").succeeds();
            assert_eq!(dir.read("all.sgf"), dir.run(".").stdout);
        }
    }
    // These truncated copies have something that the complete game lacks.
    for truncated in
        [ngf().with(EVENT, "Final").take_lines(14), ngf_of("Bcg Waa Bbb").take_lines(14)]
    {
        let dir = TestDir::new(&[("b.ngf", &ngf().text())]);
        dir.write("all.sgf", sgf_of(&(truncated.text() + &ngf().text())));
        dir.run(". -o all.sgf -u").exits(1).stderr_contains("the only copy");
    }
}

#[test]
fn a_file_that_is_saved_during_the_run_is_kept() {
    for (flags, unedited) in [("-o", "a.sgf"), ("-o", "other"), ("--check --report", "other")] {
        let dir = TestDir::new(&[(unedited, &sgf_of(&game("a")))]);
        let mut command = dir.command(&format!("{flags} a.sgf"));
        let mut child = command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        while dir.files(".").len() == 1 && child.try_wait().unwrap().is_none() {}
        dir.write("a.sgf", "(;C[mine])");
        child.stdin.take().unwrap().write_all(game("b").as_bytes()).unwrap();
        assert_eq!((child.wait().unwrap().code(), &*dir.read("a.sgf")), (Some(1), "(;C[mine])"));
    }
}

#[test]
fn the_report_and_the_index_replace_only_a_report_or_an_index() {
    let dir = TestDir::new(&[("a.ngf", &game("a"))]);
    let [report, index] =
        ["--report", "--index"].map(|flag| dir.run(&format!("a.ngf --check {flag} -")).stdout);
    for theirs in [
        "my notes".into(),
        gib().text,
        sgf_of(&game("a")),
        "{\"input\":\"2+2\",\"output\":\"4\"}\n".into(),
        report.clone() + "my notes\n",
        "{\"input\":\"a\",\"output\":null,\"status\":\"ok\",\"fingerprint\":1}\n".into(),
        index.replace("}\n", "} good\n"),
        index.replace("\"line\"", "\"row\""),
        index.replace("\"codes\"", "\"tags\""),
        report.replace("_omitted", "_seen"),
        "[\"kestrel\",\"4d\",\"Seoul\",12,3,1,0]\n".into(),
    ] {
        dir.write("a.gib.dll", &theirs);
        for flags in ["--report", "-f --check --index", "-o new.sgf --report", "-n -d out --index"]
        {
            let result = dir.run(&format!("a.ngf {flags} a.gib.dll")).exits(2);
            assert_eq!(
                result
                    .stderr_contains(
                        "not replacing a.gib.dll: it is not a report or an index; choose another"
                    )
                    .stdout,
                ""
            );
        }
        assert_eq!((dir.read("a.gib.dll"), dir.files(".").len()), (theirs, 2));
    }
    let from_first_release = report.replace(",\"failed_games\":0", "");
    let as_saved = format!("\u{feff}{}\r\n", report.repeat(2).replace('\n', "\r\n"));
    let from_later_release = (report.clone() + &index).replace("}\n", ",\"new\":[1,2]}\n");
    for ours in ["", &report, &index, &from_first_release, &from_later_release, &as_saved] {
        dir.write("rows", ours);
        dir.run("a.ngf --beside --skip-existing --report rows").exits(0);
        assert_eq!(json_lines(&dir.read("rows"))[0]["output"], "a.sgf");
    }
    dir.make_read_only("rows");
    dir.run("a.ngf --check --index rows")
        .exits(2)
        .stderr_contains("not replacing rows: it is read-only");
    dir.run("a.ngf --check --index rows -f").exits(0);
    assert_eq!(dir.read("rows"), index);
}

#[test]
fn a_partial_report_or_index_gets_the_advice_to_delete_it() {
    let dir = TestDir::new(&[("a.ngf", &game("a")), ("b.ngf", &game("b"))]);
    for flag in ["--report", "--index"] {
        let rows = dir.run(&format!(". --check {flag} -")).stdout;
        for partial in [&rows.replacen('{', "?", 1), &rows[..20], &rows[..rows.len() - 5]] {
            dir.write("rows", partial);
            dir.run(&format!(". --check {flag} rows"))
                .exits(2)
                .stderr_contains("; delete it, and run again");
            assert_eq!(dir.read("rows"), partial);
        }
    }
    for theirs in ["?", "{\n\"input\": 1}", "{\"input\":1}"] {
        dir.write("rows", theirs);
        dir.run(". --check --report rows").exits(2).stderr_lacks("delete");
    }
}

#[test]
fn a_failed_input_does_not_block_the_good_games() {
    let dir = TestDir::new(&[("a.ngf", &game("a")), ("empty.ngf", ""), ("all.sgf", "")]);
    dir.run(". -o all.sgf").exits(1).stderr_contains("[empty-input]").stderr_lacks("not replacing");
    dir.write("b.ngf", ngf_of("Baa").with(EVENT, "b").text());
    dir.run(". -o all.sgf").exits(1).stderr_contains("replaced all.sgf");
    dir.run(". -o new.sgf").exits(1);
    assert_eq!([events(&dir.read("all.sgf")), events(&dir.read("new.sgf"))], [["a", "b"]; 2]);

    // With no good game, there is nothing to write.
    dir.run("empty.ngf -o all.sgf --force").exits(1);
    dir.run("empty.ngf -o none.sgf").exits(1);
    assert!(events(&dir.read("all.sgf")) == ["a", "b"] && !dir.path("none.sgf").exists());
}

#[test]
fn a_failed_input_must_be_fixed_before_its_game_is_dropped() {
    let other = ngf_of("Baa").with(EVENT, "b").text();
    let dir = TestDir::new(&[("a.ngf", &game("a")), ("b.ngf", &other), ("b (1).ngf", &other)]);
    dir.run(". -o all.sgf").succeeds_silently();
    fs::remove_file(dir.path("b (1).ngf")).unwrap();
    dir.run(". -o all.sgf").succeeds();

    dir.write("b.ngf", game_with_error());
    let result =
        dir.run(". -o all.sgf -u").exits(1).stderr_contains("it has 1 game that the input lacks");
    result.stderr_contains("; fix the input that failed").stderr_lacks("another name");
    assert_eq!(events(&dir.read("all.sgf")), ["a", "b"]);
    dir.write("b.ngf", &other);
    dir.run(". -o all.sgf").succeeds_silently();

    dir.write("a.ngf", game("corrected"));
    dir.run(". gone.ngf -o all.sgf")
        .exits(1)
        .stderr_contains("use --update")
        .stderr_lacks("fix the");
}

#[test]
fn no_input_and_no_ngf_file_is_ever_written_to() {
    let text = game("a");
    let dir = TestDir::new(&[("a.NGF", &text), ("b.ngf", &text), ("dir/c.txt", &text)]);
    for flag in ["-f -o", "--check --report"] {
        dir.run(&format!("{flag} a.NGF b.ngf"))
            .exits(2)
            .stderr_contains("a.NGF: it is an NGF file");
        dir.run(&format!("{flag} dir/../dir/c.txt dir/c.txt"))
            .exits(2)
            .stderr_contains("is an input");
    }
    assert_eq!(["a.NGF", "dir/c.txt"].map(|name| dir.read(name)), [&*text; 2]);
}

#[test]
fn a_file_that_cannot_be_created_is_an_error() {
    let dir = TestDir::new(&[("dir/a.ngf", &game("a"))]);
    dir.run("dir -o missing/all.sgf").exits(1).stderr_contains("cannot write missing/all.sgf");
    dir.run("dir -o missing/").exits(1).stderr_contains("cannot write missing/");
    dir.run("dir -o dir").exits(1).stderr_contains("cannot write dir").stderr_contains("use -d");
}
