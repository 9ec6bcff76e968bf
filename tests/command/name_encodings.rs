//! Guessed names, and what a rerun does with a name that was decoded in another encoding.

use std::collections::BTreeSet;

use crate::rerun::*;
use crate::support::*;
use crate::*;

#[test]
fn a_corrected_name_changes_only_with_an_explicit_encoding() {
    let in_gbk = |record: Ngf| encode(&record.text(), "gbk");
    for input in [
        ambiguous_gbk(ngf()),
        in_gbk(ngf().with(EVENT, "清风")),
        in_gbk(ngf().gi(&["GI1", "IDB[2] 清风[EndTxt]"])),
        in_gbk(ngf().with(WHITE, "Jos茅 1D")),
    ] {
        let corrected = sgf_with(&input, "-e gbk");
        assert_replaced(&input, &sgf_with(&input, ""), "-e gbk")
            .stderr_contains("replaced a.sgf: it had ")
            .stderr_contains(", but the input has ");
        for flags in ["", "-u", "--skip-existing"] {
            assert_kept(&input, &corrected, flags)
                .reports_no_changes()
                .stderr_contains("1 unchanged")
                .stderr_contains("0 warnings");
        }
        let (_, forced) = rerun_beside(&input, &corrected, "-f");
        assert_eq!(forced, sgf_with(&input, "").as_bytes());
    }
    let input = ambiguous_gbk(ngf());
    for wrong in ["", "-e big5", "-e sjis", "-e tis-620", "-e cp1252"] {
        assert_replaced(&input, &sgf_with(&input, wrong), "-e gbk")
            .stderr_contains(r#"but the input has "清风""#);
    }
    // A wrong encoding may lose some of the bytes, in either of the two runs.
    let input = encode(&ngf().with(EVENT, "a清风").text(), "gbk");
    assert_replaced(&input, &sgf_with(&input, "-e utf-8"), "-e gbk");
    assert_replaced(&input, &sgf_with(&input, "-e gbk"), "-e utf-8");
    assert_kept(&input, sgf_with(&input, "-e utf-8"), "").reports_no_changes();
    // In Windows-1252, these bytes hold a control character and a no-break space.
    let input = encode(&ngf().with(EVENT, "大会、あ").text(), "sjis");
    assert_replaced(&input, &sgf_with(&input, "-e cp1252"), "-e sjis");
}

#[test]
fn a_name_that_changed_in_the_input_is_not_mistaken_for_a_corrected_name() {
    let in_cp949 =
        |name: &str, komi| encode(&ngf().with(WHITE, name).with(KOMI, komi).text(), "euc-kr");
    let existing = sgf_with(in_cp949("돌부쳐 1D", 6), "");
    for komi in [5, 6] {
        assert_needs_update(in_cp949("돌부처 1D", komi), &existing, "")
            .stderr_contains(r#""돌부쳐", but the input has "돌부처""#)
            .stderr_lacks("preferred");
    }
    let named = |name: &str| ngf().with(EVENT, name).text();
    for (old, new) in [("a b", "ab"), ("솔 개", "솔개"), ("a솔", "a"), ("a", "a솔")] {
        assert_needs_update(named(new), &sgf_of(&named(old)), "");
        assert_needs_update(named(new), &sgf_of(&named(old)), "-e utf-8");
    }
}

#[test]
fn a_name_that_looks_like_a_shortened_result_is_still_a_changed_value() {
    let named = |name: &str| ngf().with(EVENT, name).text();
    assert_needs_update(named("Class A+"), &sgf_of(&named("Class A+B")), "");
}

#[test]
fn an_output_with_corrected_names_fails_if_anything_else_differs_and_the_advice_works() {
    let in_gi = |tail: &[&str]| encode(&ngf().with(WHITE, "清风 1D").gi(tail).text(), "gbk");
    let complete = ambiguous_gbk(ngf());
    for (earlier, input, flags, advised) in [
        (ambiguous_gbk(opening()), complete.clone(), "", ""),
        (ambiguous_gbk(ngf().with(RESULT, "Progressing!")), complete.clone(), "", ""),
        (complete.clone(), complete.repeat(2), "", ""),
        (complete.clone(), [ngf_of("Baa").text().as_bytes(), &complete].concat(), "", ""),
        (in_gi(&["GI0"]), in_gi(&["GI1", "IDB[2] Slow[EndTxt]"]), "", ""),
        (complete.clone(), complete.clone(), "--unset PB", ""),
        (complete.clone(), ambiguous_gbk(ngf().with(KOMI, 5)), "", "-u"),
    ] {
        let corrected = sgf_with(&earlier, "-e gbk");
        for update in ["", "-u"] {
            let result = assert_kept(&input, &corrected, &format!("{update} {flags}")).exits(1);
            let set = if advised == "-u" {
                "; if KM came from --set on all these inputs, repeat that flag too"
            } else {
                ""
            };
            let update = if advised == "-u" { " and --update" } else { "" };
            let same = if flags.is_empty() { "" } else { "the same --set and --unset flags, and " };
            let advice =
                format!("alone with {same}-d . --encoding gbk{update}{set} [output-exists]");
            result.stderr_contains("has PW \"清风\", but").stderr_contains(&advice);
        }
        assert_replaced(&input, &corrected, &format!("{advised} {flags} -e gbk"));
    }
    assert_kept_as_only_copy(ambiguous_gbk(opening()), &sgf_with(&complete, "-e gbk"), "");
}

#[test]
fn the_advice_on_a_guessed_encoding_fixes_the_output_in_its_directory() {
    for (folder, shown) in [("a", "sgf/a"), ("$a&b's", r"'sgf/$a&b'\''s'")] {
        let dir = TestDir::new(&[]);
        let input = format!("games/{folder}/x.ngf");
        dir.write(&input, ambiguous_gbk(ngf()));
        let result = dir.run("games -d sgf").exits(0);
        let shown = if cfg!(windows) { format!("\"sgf/{folder}\"") } else { shown.into() };
        result.stderr_contains(&format!("this file alone with -d {shown} --encoding gbk ("));
        dir.run(&format!("{input} --encoding gbk -d sgf/{folder}")).exits(0);
        dir.run("games -d sgf").reports_no_changes();
        assert_eq!(dir.files("sgf"), [format!("{folder}/x.sgf")]);
        assert!(dir.read(format!("sgf/{folder}/x.sgf")).contains("清风"));
    }
}

#[test]
fn a_name_decoded_differently_is_not_attributed_to_set() {
    let existing = sgf_with(ambiguous_gbk(ngf()), "");
    assert_needs_update(ambiguous_gbk(ngf().with(KOMI, 5)), &existing, "-e gbk")
        .stderr_contains("if KM came from --set on all these inputs, repeat");
}

#[test]
fn a_dry_run_lists_each_corrected_name_once() {
    let names = ["바둑왕", "솔개", "돌부처", "치킨", "왜가리", "대국왕", "참새", "솔개"];
    let records =
        names.iter().enumerate().map(|(at, name)| ngf().with(WHITE, name).with(EVENT, at));
    let input = encode(&records.map(|record| record.text()).collect::<String>(), "euc-kr");
    let existing = sgf_with(&input, "--prefer-encoding gbk");
    assert_kept(&input, &existing, "").reports_no_changes();
    let dir = TestDir::new(&[("a.sgf", &existing)]);
    dir.write("a.ngf", input);
    for destination in ["--beside", "-o a.sgf"] {
        let result = dir.run(&format!("a.ngf -n {destination}")).exits(0);
        let result = result.stderr_contains(
            "note: would keep a.sgf, which was converted with a different encoding: it has PW",
        );
        for name in names {
            assert_eq!(
                result.stderr.matches(&format!("the input has \"{name}\"\n")).count(),
                1,
                "{result:?}"
            );
        }
    }
}

#[test]
fn a_dry_run_lists_a_hundred_corrected_names_and_counts_the_rest() {
    let records = (0..130).map(|number| {
        ngf().with(WHITE, format!("바둑왕{}", number % 120)).with(EVENT, number + 1000)
    });
    let input = encode(&records.map(|record| record.text()).collect::<String>(), "euc-kr");
    let result = assert_kept(&input, sgf_with(&input, "-e gbk"), "-n")
        .exits(0)
        .stderr_contains("it has 20 more such values");
    assert_eq!(result.stderr.matches("but the input has").count(), 100);
}

/// Returns the (label, decoded name) pairs that a warning suggests.
fn suggested_decodings(result: &RunResult) -> Vec<(&str, &str)> {
    let warning = result.stderr.lines().find(|line| line.ends_with("[encoding-guess]"));
    let suggestions = warning.unwrap_or_default().split("\")").filter_map(|part| {
        let (before, decoding) = part.rsplit_once(" (\"")?;
        Some((before.rsplit(' ').next()?, decoding))
    });
    suggestions.collect()
}

#[test]
fn the_warning_for_a_short_name_is_short_and_has_no_empty_or_private_use_decoding() {
    // Every pair of these bytes, as a name of one and of two double-byte characters.
    let bytes = [0x81, 0x8e, 0xa1, 0xa4, 0xaa, 0xb0, 0xc7, 0xc9, 0xe5, 0xf0, 0xf8, 0xfe];
    let text = ngf().with(WHITE, "~ 1D").text();
    let (before, after) = text.split_once('~').unwrap();
    let mut input = Vec::new();
    for pair in bytes.iter().flat_map(|&lead| bytes.map(|trail| [lead, trail])) {
        for name in [pair.to_vec(), [pair, [0xb7, 0xe7]].concat()] {
            input.extend([before.as_bytes(), &name, after.as_bytes()].concat());
        }
    }
    let dir = TestDir::new(&[]);
    dir.write("games/a.ngf", input);
    for destination in ["", "-d sgf", "-o all.sgf"] {
        let result = dir.run(&format!("games {destination}")).exits(0);
        let warnings: Vec<_> =
            result.stderr.lines().filter(|line| line.ends_with("-guess]")).collect();
        assert!(warnings.len() > 200);
        for warning in warnings {
            let (_, advice) = warning.split_once("); ").unwrap();
            assert!(warning.chars().count() < 190, "{warning}");
            assert!(!advice.contains("(\"\")"), "{warning}");
            assert!(!advice.contains(|c| ('\u{e000}'..='\u{f8ff}').contains(&c)), "{warning}");
        }
    }
}

#[test]
fn a_guessed_name_is_right_or_suggested_and_each_label_yields_its_suggestion() {
    let dir = TestDir::new(&[]);
    for (label, names) in [
        ("euc-kr", "바둑왕 쫑긋 뽀삐 짱짱"),
        ("gbk", "清风 毛毛 鸿鹄 骐骥"),
        ("shift_jis", "たぬき ｺﾞﾛｰ星空 齋藤 饗庭"),
        ("big5", "小雨 棋迷 鐵人 麗麗"),
        ("windows-874", "หมาก มด แดง สม"),
        ("utf-8", "αGo Luboš 丰"),
        ("windows-1252", "Noé Müller Åsa Ñu go€"),
    ] {
        for name in names.split(' ') {
            // The title is non-ASCII too, but the warning must show the name, which a player
            // recognizes.
            let in_ngf =
                ngf().with(BLACK, format!("{name}  1D")).with(EVENT, name.to_owned() + "1").text();
            let in_gib = gib().with("marten (3K)", &format!("{name} (3K)")).text;
            let packed = gib().short().with("marten88", name).with("BNICK:marten", "BNICK:").text;
            for input in [in_ngf, in_gib, packed].map(|text| encode(&text, label)) {
                let black = |result: &RunResult| read_sgf(&result.stdout)[0].root["PB"].clone();
                let result = dir.run_with_stdin("", input.clone()).exits(0);
                let guess = black(&result);
                let shown = suggested_decodings(&result);
                let texts: Vec<_> =
                    shown.iter().map(|&(_, decoding)| decoding).chain([&*guess]).collect();
                assert!(texts.contains(&name) && shown.len() <= 3, "{name} {result:?}");
                assert_eq!(texts.iter().collect::<BTreeSet<_>>().len(), texts.len());
                for (label, decoding) in shown {
                    let named = dir.run_with_stdin(&format!("-e {label}"), input.clone());
                    assert_eq!(black(&named.stderr_lacks("invalid-bytes")), decoding);
                }
            }
        }
    }
}

#[test]
fn a_name_with_no_other_decoding_gets_only_the_advice() {
    let input = encode(&ngf().with(WHITE, "Zÿx 1D").text(), "windows-1252");
    let dir = TestDir::new(&[]);
    dir.run_with_stdin("", input)
        .exits(0)
        .stderr_contains("alone with --encoding LABEL [encoding-guess]");
    // These bytes are invalid in every encoding.
    let text = ngf().with(WHITE, "~ 1D").text();
    let (before, after) = text.split_once('~').unwrap();
    let input = [before.as_bytes(), b"\xc7\xe5\x81\xff\xffx", after.as_bytes()].concat();
    dir.run_with_stdin("", input)
        .exits(0)
        .stderr_contains("alone with --encoding LABEL [encoding-guess]")
        .stderr_contains("invalid-bytes");
}

#[test]
fn the_likeliest_other_decoding_comes_first_and_has_no_control_characters() {
    let dir = TestDir::new(&[]);
    let result = dir.run_with_stdin("", encode(&ngf().with(WHITE, "棋迷 1D").text(), "big5"));
    let labels: Vec<_> = suggested_decodings(&result).into_iter().map(|(label, _)| label).collect();
    assert_eq!(labels, ["cp874", "euc-kr", "gbk"]);

    let input = encode(&ngf().with(WHITE, "清风\x1b[2J 1D").text(), "gbk");
    let result = dir.run_with_stdin("--check --report -", input).exits(0).stderr_lacks("\x1b");
    let message = json_lines(&result.stdout)[0]["diagnostics"][0]["message"].clone();
    assert!(
        message.as_str().unwrap().contains("--encoding gbk (\"清风")
            && !result.stdout.contains("u001b")
    );
}

#[test]
fn a_preferred_encoding_changes_a_name_only_with_update() {
    let input = encode(&ngf().with(WHITE, "바둑왕 1D").text(), "euc-kr");
    let existing = sgf_with(&input, "");
    assert_needs_update(&input, &existing, "--prefer-encoding gbk")
        .stderr_contains(r#"has PW "바둑왕", but the input has ""#)
        .stderr_contains("run without the encoding flag");
    assert_needs_update(
        ngf().with(KOMI, 5).text(),
        &sgf_of(&ngf().text()),
        "--prefer-encoding gbk",
    )
    .stderr_lacks("preferred");
    // This record does not decode in the preferred encoding, so that changes nothing.
    let input = ambiguous_gbk(ngf());
    assert_kept(&input, sgf_with(&input, "-e gbk"), "--prefer-encoding utf-8").reports_no_changes();
}

#[test]
fn an_encoding_that_the_record_contradicts_changes_a_name_only_with_update() {
    let korean = gib().with("GBKIND:3", "GBKIND:0").with("kestrel (4D)", "바둑왕 (4D)");
    let packed = gib().short().with("GBKIND:3", "GBKIND:0").with("kestrel77", "바둑왕");
    for input in [
        encode(&ngf().with(WHITE, "바둑왕").with(BLACK, "솔개 3단").text(), "euc-kr"),
        ngf().with(WHITE, "바둑왕짱 1D").text().into(),
        // Only the country confirms these.
        encode(&korean.text, "euc-kr"),
        encode(&packed.text, "euc-kr"),
    ] {
        let existing = sgf_with(&input, "");
        assert!(existing.contains("PW[바둑왕"), "{existing}");
        for flags in ["--unset BR -e gbk", "--unset BR -e gbk --allow encoding-mismatch"] {
            assert_needs_update(&input, &existing, flags)
                .stderr_contains("if the existing text is right, run without");
        }
    }
}

#[test]
fn an_existing_name_needs_update_if_the_bytes_differ_or_the_encoding_is_confirmed() {
    let record = |rank| ngf().with(WHITE, format!("清风 {rank}"));
    let garbled = sgf_with(ambiguous_gbk(ngf()), "");
    assert_needs_update(record("1D").text(), &garbled, "")
        .stderr_contains(r#"but the input has "清风""#);
    assert_needs_update(record("1D").text(), &sgf_with(ambiguous_gbk(opening()), ""), "");
    let confirmed = encode(&record("1D").with(RESULT, "黑中盘胜").text(), "gbk");
    let garbled = sgf_with(&confirmed, "-e cp949 --set RE=B+R");
    assert_needs_update(&confirmed, &garbled, "").stderr_contains(r#"but the input has "清风""#);

    // Nothing confirms that this name is UTF-8, but its bytes differ from those behind the existing
    // name.
    let named = ngf().with(WHITE, "Müller 1D").text();
    assert_needs_update(&named, &sgf_with(encode(&named, "windows-1252"), "-e gbk"), "");
}
