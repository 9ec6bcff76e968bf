//! `--output`

use std::io::Write;
use std::process::Stdio;

use crate::rerun::{sgf_of, sgf_with, unconfirmed};
use crate::support::*;
use crate::*;

#[test]
fn the_file_is_replaced_by_what_standard_output_would_get() {
    let tree = Tree::of(&[("a.ngf", &game("a")), ("b.ngf", &many_games(900)), ("all.sgf", "")]);
    tree.run("b.ngf -o all.sgf").succeeds_silently();
    let ran = tree.run(". -o all.sgf").exits(0);
    assert_eq!((&*ran.stdout, &*ran.stderr), ("", "ngf2sgf: note: replaced all.sgf\n"));
    assert_eq!(tree.read("all.sgf"), tree.run(".").stdout);
    assert_eq!(events(&tree.read("all.sgf")).len(), 901);
    assert_eq!(tree.files("."), ["a.ngf", "all.sgf", "b.ngf"]);
}

#[test]
fn a_file_that_would_come_out_the_same_keeps_its_text_and_gets_a_new_time() {
    let tree = Tree::of(&[]);
    tree.write("a.ngf", unconfirmed(ngf()));
    for encoding in ["", "-e gbk"] {
        let stored = of_other_release(&tree.run(&format!("a.ngf {encoding}")).stdout);
        let is_renewed_by = |arguments: &str, code| {
            tree.write("a.sgf", &stored);
            set_time(&tree.path("a.sgf"), long_ago());
            let ran = tree.run(&format!("a.ngf --report - {arguments}")).exits(code);
            assert_eq!(json_lines(&ran.stdout)[0]["output"], "a.sgf");
            assert_eq!(tree.read("a.sgf"), stored);
            tree.time("a.sgf") >= tree.time("a.ngf")
        };
        for flags in ["", "-u", &format!("-f {encoding}")] {
            assert!(is_renewed_by(&format!("-o a.sgf {flags}"), 0));
        }
        for (arguments, code) in [("--beside", 0), ("-o a.sgf -n", 0), ("gone.ngf -o a.sgf", 1)] {
            assert!(!is_renewed_by(arguments, code), "{arguments}");
        }
    }
    tree.make_read_only("a.sgf");
    tree.run("a.ngf -o a.sgf -n").exits(0);
    tree.run("a.ngf -o a.sgf").exits(0);
    assert!(tree.time("a.sgf") > long_ago());
}

#[test]
fn a_file_that_would_lose_something_is_kept_unless_forced() {
    let (input, short) = (many_games(2), ngf_of("Bcg").with(EVENT, "g0").text());
    let untouched = sgf_of(&input);
    for (stored, why, forced) in [
        (
            sgf_of(&many_games(704)),
            "(game 3); it may be the only copy, so choose",
            "it had 702 games",
        ),
        (sgf_with(&input, "--set GN=Cup"), r#"it has GN "Cup", and the input has none"#, "had GN"),
        (untouched.replace("EV[g1]", "EV[g1]C[mine]"), "it is edited", "which was edited"),
        (untouched.clone() + "(;)", "it is edited", "which was edited"),
        ("my notes".into(), "is not our SGF", "which was edited"),
        (sgf_of(&short), "it is read-only", "replaced a.sgf\n"),
    ] {
        let tree = Tree::of(&[("a.ngf", &input), ("a.sgf", &stored)]);
        if why.contains("read-only") {
            tree.make_read_only("a.sgf");
        }
        for flags in ["", "-u --allow output-outdated --allow output-edited"] {
            let ran = tree.run(&format!("a.ngf -o a.sgf --report - {flags}")).exits(1);
            assert!(json_lines(&ran.says(why).says("-f/--force").stdout)[0]["output"].is_null());
        }
        assert_eq!((tree.read("a.sgf"), tree.files(".").len()), (stored, 2));
        tree.run("a.ngf -o a.sgf -f").succeeds().says(forced);
        assert_eq!(tree.read("a.sgf"), untouched);
    }
}

#[test]
fn a_correction_needs_update_and_a_mended_name_stands() {
    let tree = Tree::of(&[("a.ngf", &many_games(900))]);
    tree.write("b.ngf", unconfirmed(ngf()));
    tree.run(". -o all.sgf -e gbk").succeeds_silently();
    tree.run(". -o all.sgf -q").succeeds_silently();
    tree.write("c.ngf", game("c"));
    tree.run(". -o all.sgf").exits(1).says("; pass --prefer-encoding gbk;");
    tree.write("b.ngf", unconfirmed(ngf().with(KOMI, 5)));
    tree.run(". -o all.sgf").exits(1).says("; pass --prefer-encoding gbk and -u;");
    tree.run(". -o all.sgf -e gbk").exits(1).says("pass -u/--update").says("-f/--force");
    let ran = tree.run(". -o all.sgf -e gbk -u").succeeds();
    ran.says(r#"replaced all.sgf: it had KM "6.5", and the input has "5.5" (game 901)"#);
    assert_eq!(tree.read("all.sgf"), tree.run(". -e gbk").stdout);
}

/// The flags that the advice of a run's error names. `set` is what the user once gave to `--set`.
fn advised_flags(ran: &Ran, set: &str) -> String {
    let error = ran.stderr.lines().find(|it| it.contains("error: ")).unwrap();
    let words = Vec::from_iter(error.split([' ', ';']));
    let mut flags = Vec::new();
    for pair in words.windows(2) {
        match pair[0] {
            "--prefer-encoding" | "--encoding" if !pair[1].is_empty() => flags.push(pair.join(" ")),
            "-u" => flags.push("-u".into()),
            "--set" => flags.push(set.into()),
            _ => {}
        }
    }
    flags.join(" ")
}

#[test]
fn the_advice_on_mended_names_ends_in_a_clean_run_with_every_name_right() {
    for set in ["", "--set RU=Japanese", "--set GN=Cup", "--set PC=서울"] {
        let tree = Tree::of(&[("in/b.gib", &gib().with("kestrel (4D)", "황조롱이 (4D)").0)]);
        tree.write("in/a.ngf", unconfirmed(ngf()));
        let wanted = format!("in --prefer-encoding gbk {set}");
        tree.run(&format!("{wanted} -o all.sgf")).succeeds_silently();
        tree.write("in/c.ngf", ngf_of("Baa").text());
        let flags = advised_flags(&tree.run("in -o all.sgf").exits(1), set);
        tree.run(&format!("in -o all.sgf {flags}")).succeeds();
        let sgf = tree.read("all.sgf");
        assert!(
            sgf == tree.run(&wanted).stdout && sgf.contains("清风") && sgf.contains("황조롱이")
        );
        // The value of `--set` is not blamed on the preferred encoding.
        if !set.is_empty() {
            let ran = tree.run("in -o all.sgf --prefer-encoding gbk").exits(1);
            ran.says("pass the same --set again").never_says("if the stored text is right");
        }
    }
}

#[test]
fn the_advice_goes_on_where_a_preferred_encoding_cannot_give_the_stored_names() {
    // These bytes pass for UTF-8.
    let tree = Tree::of(&[]);
    tree.write("a.ngf", encode(&ngf().with(WHITE, "Jos茅 1D").text(), "gbk"));
    tree.run(". -o all.sgf -e gbk").exits(0);
    tree.write("b.ngf", ngf_of("Baa").text());
    let mut flags = String::new();
    for advised in ["--prefer-encoding gbk", "--encoding gbk"] {
        flags = advised_flags(&tree.run(&format!(". -o all.sgf {flags}")).exits(1), "");
        assert_eq!(flags, advised);
    }
    tree.run(&format!(". -o all.sgf {flags}")).succeeds();
    assert!(tree.read("all.sgf").contains("Jos茅"));

    let [first, second] = [ngf(), ngf_of("Bbb")].map(unconfirmed);
    tree.write("a.ngf", [&first[..], &second].concat());
    tree.write("all.sgf", sgf_with(first, "-e gbk") + &sgf_with(second, "-e big5"));
    tree.run(". -o all.sgf").exits(1).says("several encodings, so choose another name for -o");
}

#[test]
fn the_advice_on_a_guess_mends_the_collection() {
    let tree = Tree::of(&[("b.ngf", &ngf_of("Baa").with(WHITE, "황조롱이 1D").text())]);
    tree.write("a.ngf", unconfirmed(ngf()));
    let ran = tree.run(". -o all.sgf").exits(0).says(r#"-e gbk gives "清风""#);
    ran.says("run again with -u, and give the right label to --prefer-encoding");
    tree.run(". -o all.sgf -u --prefer-encoding gbk").succeeds();
    assert!(["清风", "황조롱이"].iter().all(|it| tree.read("all.sgf").contains(it)));
}

#[test]
fn a_cut_copy_whose_input_is_deleted_goes_with_update() {
    let (tygem, old) = (gib().0, ngf().gi(&["GI1", "IDB[5] Black wins by resign[EndTxt]"]));
    for (cut, whole) in [
        (ngf().first(14).text(), ngf().text()),
        (ngf_of("Bcg").with(RESULT, "Progressing!").text(), ngf().text()),
        (old.clone().first(16).text(), old.text()),
        (tygem[..tygem.rfind("STO").unwrap()].into(), tygem.clone()),
    ] {
        // The new game is of the same day, and must not be taken for the cut one.
        for new in [vec![], vec![("c.ngf", &*ngf_of("Baa").text())]] {
            let tree = Tree::of(&[("a.ngf", &cut), ("b.ngf", &whole)]);
            tree.run(". -o all.sgf").exits(0);
            fs::remove_file(tree.path("a.ngf")).unwrap();
            new.iter().for_each(|(name, text)| tree.write(name, text));
            let ran = tree.run(". -o all.sgf").exits(1).never_says("the only copy");
            ran.says("has 1 cut or unfinished game that the input has in full")
                .says("no move would be lost, so pass -u");
            tree.run(". -o all.sgf -u").succeeds();
            assert_eq!(tree.read("all.sgf"), tree.run(".").stdout);
        }
    }
    // These cut copies have something that the whole game lacks.
    for cut in [ngf().with(EVENT, "Final").first(14), ngf_of("Bcg Waa Bbb").first(14)] {
        let tree = Tree::of(&[("b.ngf", &ngf().text())]);
        tree.write("all.sgf", sgf_of(&(cut.text() + &ngf().text())));
        tree.run(". -o all.sgf -u").exits(1).says("the only copy");
    }
}

#[test]
fn a_file_that_is_saved_during_the_run_is_kept() {
    for (flags, untouched) in [("-o", "a.sgf"), ("-o", "other"), ("--check --report", "other")] {
        let tree = Tree::of(&[(untouched, &sgf_of(&game("a")))]);
        let mut command = tree.command(&format!("{flags} a.sgf"));
        let mut child = command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        while tree.files(".").len() == 1 && child.try_wait().unwrap().is_none() {}
        tree.write("a.sgf", "(;C[mine])");
        child.stdin.take().unwrap().write_all(game("b").as_bytes()).unwrap();
        assert_eq!((child.wait().unwrap().code(), &*tree.read("a.sgf")), (Some(1), "(;C[mine])"));
    }
}

#[test]
fn the_report_and_the_index_replace_no_file_but_one_of_their_own() {
    let tree = Tree::of(&[("a.ngf", &game("a"))]);
    let [report, index] =
        ["--report", "--index"].map(|flag| tree.run(&format!("a.ngf --check {flag} -")).stdout);
    for theirs in [
        "my notes".into(),
        gib().0,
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
        tree.write("a.gib.dll", &theirs);
        for flags in ["--report", "-f --check --index", "-o new.sgf --report", "-n -d out --index"]
        {
            let ran = tree.run(&format!("a.ngf {flags} a.gib.dll")).exits(2);
            assert_eq!(
                ran.says("a.gib.dll is kept: it is not a report or an index; choose another")
                    .stdout,
                ""
            );
        }
        assert_eq!((tree.read("a.gib.dll"), tree.files(".").len()), (theirs, 2));
    }
    let of_first_release = report.replace(",\"failed_games\":0", "");
    let as_saved = format!("\u{feff}{}\r\n", report.repeat(2).replace('\n', "\r\n"));
    let of_later_release = (report.clone() + &index).replace("}\n", ",\"new\":[1,2]}\n");
    for ours in ["", &report, &index, &of_first_release, &of_later_release, &as_saved] {
        tree.write("rows", ours);
        tree.run("a.ngf --beside --skip-existing --report rows").exits(0);
        assert_eq!(json_lines(&tree.read("rows"))[0]["output"], "a.sgf");
    }
    tree.make_read_only("rows");
    tree.run("a.ngf --check --index rows").exits(2).says("rows is kept: it is read-only");
    tree.run("a.ngf --check --index rows -f").exits(0);
    assert_eq!(tree.read("rows"), index);
}

#[test]
fn a_report_or_an_index_that_a_killed_run_has_left_partial_is_to_be_deleted() {
    let tree = Tree::of(&[("a.ngf", &game("a")), ("b.ngf", &game("b"))]);
    for flag in ["--report", "--index"] {
        let rows = tree.run(&format!(". --check {flag} -")).stdout;
        for partial in [&rows.replacen('{', "?", 1), &rows[..20], &rows[..rows.len() - 5]] {
            tree.write("rows", partial);
            tree.run(&format!(". --check {flag} rows")).exits(2).says("; delete it, and run again");
            assert_eq!(tree.read("rows"), partial);
        }
    }
    for theirs in ["?", "{\n\"input\": 1}", "{\"input\":1}"] {
        tree.write("rows", theirs);
        tree.run(". --check --report rows").exits(2).never_says("delete");
    }
}

#[test]
fn a_failed_input_holds_back_no_good_game() {
    let tree = Tree::of(&[("a.ngf", &game("a")), ("empty.ngf", ""), ("all.sgf", "")]);
    tree.run(". -o all.sgf").exits(1).says("[empty-input]").never_says("is kept");
    tree.write("b.ngf", ngf_of("Baa").with(EVENT, "b").text());
    tree.run(". -o all.sgf").exits(1).says("replaced all.sgf");
    tree.run(". -o new.sgf").exits(1);
    assert_eq!([events(&tree.read("all.sgf")), events(&tree.read("new.sgf"))], [["a", "b"]; 2]);

    // With no good game, there is nothing to write.
    tree.run("empty.ngf -o all.sgf --force").exits(1);
    tree.run("empty.ngf -o none.sgf").exits(1);
    assert!(events(&tree.read("all.sgf")) == ["a", "b"] && !tree.path("none.sgf").exists());
}

#[test]
fn an_input_that_has_failed_is_to_be_mended_before_its_game_is_lost() {
    let other = ngf_of("Baa").with(EVENT, "b").text();
    let tree = Tree::of(&[("a.ngf", &game("a")), ("b.ngf", &other), ("b (1).ngf", &other)]);
    tree.run(". -o all.sgf").succeeds_silently();
    fs::remove_file(tree.path("b (1).ngf")).unwrap();
    tree.run(". -o all.sgf").succeeds();

    tree.write("b.ngf", bad_game());
    let ran = tree.run(". -o all.sgf -u").exits(1).says("it has 1 game that the input lacks");
    ran.says("; first mend the input that has failed").never_says("another name");
    assert_eq!(events(&tree.read("all.sgf")), ["a", "b"]);
    tree.write("b.ngf", &other);
    tree.run(". -o all.sgf").succeeds_silently();

    tree.write("a.ngf", game("corrected"));
    tree.run(". gone.ngf -o all.sgf").exits(1).says("pass -u").never_says("mend");
}

#[test]
fn no_input_and_no_ngf_file_is_ever_written_to() {
    let text = game("a");
    let tree = Tree::of(&[("a.NGF", &text), ("b.ngf", &text), ("dir/c.txt", &text)]);
    for flag in ["-f -o", "--check --report"] {
        tree.run(&format!("{flag} a.NGF b.ngf")).exits(2).says("a.NGF is an NGF file");
        tree.run(&format!("{flag} dir/../dir/c.txt dir/c.txt")).exits(2).says("is an input");
    }
    assert_eq!(["a.NGF", "dir/c.txt"].map(|name| tree.read(name)), [&*text; 2]);
}

#[test]
fn a_file_that_cannot_be_made_is_an_error() {
    let tree = Tree::of(&[("dir/a.ngf", &game("a"))]);
    tree.run("dir -o missing/all.sgf").exits(1).says("cannot write missing/all.sgf");
    tree.run("dir -o missing/").exits(1).says("cannot write missing/");
    tree.run("dir -o dir").exits(1).says("cannot write dir").says("pass -d");
}
