//! What a rerun does with a name that was read in another encoding.

use crate::rerun::*;
use crate::support::*;
use crate::*;

#[test]
fn a_mended_name_changes_only_if_the_run_names_an_encoding() {
    let in_gbk = |record: Ngf| encode(&record.text(), "gbk");
    for input in [
        unconfirmed(ngf()),
        in_gbk(ngf().with(EVENT, "清风")),
        in_gbk(ngf().gi(&["GI1", "IDB[2] 清风[EndTxt]"])),
        in_gbk(ngf().with(WHITE, "Jos茅 1D")),
    ] {
        let mended = sgf_with(&input, "-e gbk");
        replaces(&input, &sgf_with(&input, ""), "-e gbk")
            .says("replaced a.sgf: it had ")
            .says(", and the input has ");
        for flags in ["", "-u", "--skip-existing"] {
            keeps(&input, &mended, flags).has_no_news().says("1 unchanged").says("0 warnings");
        }
        assert_eq!(rerun(&input, &mended, "-f").1, sgf_with(&input, "").as_bytes());
    }
    let input = unconfirmed(ngf());
    for wrong in ["", "-e big5", "-e sjis", "-e tis-620", "-e cp1252"] {
        replaces(&input, &sgf_with(&input, wrong), "-e gbk").says(r#"and the input has "清风""#);
    }
    // A wrong encoding may lose some of the bytes, in either of the two runs.
    let input = encode(&ngf().with(EVENT, "a清风").text(), "gbk");
    replaces(&input, &sgf_with(&input, "-e utf-8"), "-e gbk");
    replaces(&input, &sgf_with(&input, "-e gbk"), "-e utf-8");
    keeps(&input, sgf_with(&input, "-e utf-8"), "").has_no_news();
    // In Windows-1252, these bytes hold a control character and a no-break space.
    let input = encode(&ngf().with(EVENT, "大会、あ").text(), "sjis");
    replaces(&input, &sgf_with(&input, "-e cp1252"), "-e sjis");
}

#[test]
fn a_corrected_name_is_no_mended_one() {
    let in_cp949 =
        |name: &str, komi| encode(&ngf().with(WHITE, name).with(KOMI, komi).text(), "euc-kr");
    let stored = sgf_with(in_cp949("돌부쳐 1D", 6), "");
    for komi in [5, 6] {
        needs_update(in_cp949("돌부처 1D", komi), &stored, "")
            .says(r#""돌부쳐", and the input has "돌부처""#)
            .never_says("preferred");
    }
    let named = |name: &str| ngf().with(EVENT, name).text();
    for (old, new) in [("a b", "ab"), ("솔 개", "솔개"), ("a솔", "a"), ("a", "a솔")] {
        needs_update(named(new), &sgf_of(&named(old)), "");
        needs_update(named(new), &sgf_of(&named(old)), "-e utf-8");
    }
}

#[test]
fn a_name_that_looks_like_a_lost_result_is_still_a_correction() {
    let named = |name: &str| ngf().with(EVENT, name).text();
    needs_update(named("Class A+"), &sgf_of(&named("Class A+B")), "");
}

#[test]
fn a_mended_output_fails_if_anything_else_differs_and_the_advice_works() {
    let in_gi = |tail: &[&str]| encode(&ngf().with(WHITE, "清风 1D").gi(tail).text(), "gbk");
    let whole = unconfirmed(ngf());
    for (earlier, input, flags, advised) in [
        (unconfirmed(opening()), whole.clone(), "", ""),
        (unconfirmed(ngf().with(RESULT, "Progressing!")), whole.clone(), "", ""),
        (whole.clone(), whole.repeat(2), "", ""),
        (whole.clone(), [ngf_of("Baa").text().as_bytes(), &whole].concat(), "", ""),
        (in_gi(&["GI0"]), in_gi(&["GI1", "IDB[2] Slow[EndTxt]"]), "", ""),
        (whole.clone(), whole.clone(), "--unset PB", ""),
        (whole.clone(), unconfirmed(ngf().with(KOMI, 5)), "", "-u"),
    ] {
        let mended = sgf_with(&earlier, "-e gbk");
        for update in ["", "-u"] {
            let ran = keeps(&input, &mended, &format!("{update} {flags}")).exits(1);
            let set =
                if advised == "-u" { "; if you set KM, pass the same --set again too" } else { "" };
            let advice = format!("--encoding and -d . and {advised}");
            ran.says("has PW \"清风\", and")
                .says(&format!("{}{set} [output-exists]", advice.trim_end_matches(" and ")));
        }
        replaces(&input, &mended, &format!("{advised} {flags} -e gbk"));
    }
    is_the_only_copy(unconfirmed(opening()), &sgf_with(&whole, "-e gbk"), "");
}

#[test]
fn the_advice_on_a_guess_mends_the_output_where_it_is() {
    for (folder, shown) in [("a", "sgf/a"), ("a&b", "\"sgf/a&b\"")] {
        let (tree, input) = (Tree::of(&[]), format!("games/{folder}/x.ngf"));
        tree.write(&input, unconfirmed(ngf()));
        let ran = tree.run("games -d sgf").exits(0);
        let shown = if cfg!(windows) { format!("\"sgf/{folder}\"") } else { shown.into() };
        ran.says(&format!("on its own with --encoding and -d {shown} ["));
        tree.run(&format!("{input} --encoding gbk -d sgf/{folder}")).exits(0);
        tree.run("games -d sgf").has_no_news();
        assert_eq!(tree.files("sgf"), [format!("{folder}/x.sgf")]);
        assert!(tree.read(format!("sgf/{folder}/x.sgf")).contains("清风"));
    }
}

#[test]
fn a_name_that_is_read_anew_is_not_taken_for_one_that_was_set() {
    let stored = sgf_with(unconfirmed(ngf()), "");
    needs_update(unconfirmed(ngf().with(KOMI, 5)), &stored, "-e gbk").says("if you set KM, pass");
}

#[test]
fn a_dry_run_names_each_stored_name_that_stands_once() {
    let names = ["바둑왕", "솔개", "돌부처", "치킨", "왜가리", "대국왕", "참새", "솔개"];
    let records =
        names.iter().enumerate().map(|(at, name)| ngf().with(WHITE, name).with(EVENT, at));
    let input = encode(&String::from_iter(records.map(|it| it.text())), "euc-kr");
    let stuck = sgf_with(&input, "--prefer-encoding gbk");
    keeps(&input, &stuck, "").has_no_news();
    let tree = Tree::of(&[("a.sgf", &stuck)]);
    tree.write("a.ngf", input);
    for destination in ["--beside", "-o a.sgf"] {
        let ran = tree.run(&format!("a.ngf -n {destination}")).exits(0);
        let ran = ran.says("note: would keep a.sgf, which was read in another encoding: it has PW");
        for name in names {
            assert_eq!(
                ran.stderr.matches(&format!("the input has \"{name}\"\n")).count(),
                1,
                "{ran:?}"
            );
        }
    }
}

#[test]
fn a_dry_run_names_a_hundred_stored_names_and_counts_the_rest() {
    let records = (0..130).map(|number| {
        ngf().with(WHITE, format!("바둑왕{}", number % 120)).with(EVENT, number + 1000)
    });
    let input = encode(&String::from_iter(records.map(|it| it.text())), "euc-kr");
    let ran =
        keeps(&input, sgf_with(&input, "-e gbk"), "-n").exits(0).says("it has 20 more such texts");
    assert_eq!(ran.stderr.matches("and the input has").count(), 100);
}

/// Each label and its reading in a warning.
fn shown_readings(ran: &Ran) -> Vec<(&str, &str)> {
    let readings = ran.stderr.split(" -e ").skip(1).map(|it| it.split_once(" gives \"").unwrap());
    readings.map(|(label, rest)| (label, rest.split('"').next().unwrap())).collect()
}

#[test]
fn a_guessed_name_is_right_or_shown_and_each_label_gives_its_reading() {
    let tree = Tree::of(&[]);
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
            // The title is beyond ASCII too, but it is the name that a player knows.
            let in_ngf =
                ngf().with(BLACK, format!("{name}  1D")).with(EVENT, name.to_owned() + "1").text();
            let in_gib = gib().with("marten (3K)", &format!("{name} (3K)")).0;
            let packed = gib().short().with("marten88", name).with("BNICK:marten", "BNICK:").0;
            for input in [in_ngf, in_gib, packed].map(|it| encode(&it, label)) {
                let black = |ran: &Ran| read_sgf(&ran.stdout)[0].root["PB"].clone();
                let ran = tree.feed("", input.clone()).exits(0);
                let (guess, shown) = (black(&ran), shown_readings(&ran));
                let texts = Vec::from_iter(shown.iter().map(|it| it.1).chain([&*guess]));
                assert!(texts.contains(&name) && shown.len() <= 3, "{name} {ran:?}");
                assert_eq!(std::collections::BTreeSet::from_iter(&texts).len(), texts.len());
                for (label, reading) in shown {
                    let named = tree.feed(&format!("-e {label}"), input.clone());
                    assert_eq!(black(&named.never_says("invalid-bytes")), reading);
                }
            }
        }
    }
}

#[test]
fn a_name_with_no_other_reading_gets_only_the_advice() {
    let input = encode(&ngf().with(WHITE, "Zÿx 1D").text(), "windows-1252");
    let tree = Tree::of(&[]);
    tree.feed("", input).exits(0).says("confirms it; if the guess is wrong");
    // These bytes are invalid in every encoding.
    let text = ngf().with(WHITE, "~ 1D").text();
    let (before, after) = text.split_once('~').unwrap();
    let input = [before.as_bytes(), b"\xc7\xe5\x81\xff\xffx", after.as_bytes()].concat();
    tree.feed("", input).exits(0).says("confirms it; if the guess is wrong").says("invalid-bytes");
}

#[test]
fn the_likeliest_other_reading_comes_first_and_stays_text() {
    let tree = Tree::of(&[]);
    let ran = tree.feed("", encode(&ngf().with(WHITE, "棋迷 1D").text(), "big5"));
    let labels = Vec::from_iter(shown_readings(&ran).into_iter().map(|it| it.0));
    assert_eq!(labels, ["windows-874", "euc-kr", "gbk"]);

    let input = encode(&ngf().with(WHITE, "清风\x1b[2J 1D").text(), "gbk");
    let ran = tree.feed("--check --report -", input).exits(0).never_says("\x1b");
    let message = json_lines(&ran.stdout)[0]["diagnostics"][0]["message"].clone();
    assert!(
        message.as_str().unwrap().contains("-e gbk gives \"清风") && !ran.stdout.contains("u001b")
    );
}

#[test]
fn a_preferred_encoding_changes_a_name_only_with_update() {
    let input = encode(&ngf().with(WHITE, "바둑왕 1D").text(), "euc-kr");
    let stored = sgf_with(&input, "");
    needs_update(&input, &stored, "--prefer-encoding gbk")
        .says(r#"has PW "바둑왕", and the input has ""#)
        .says("run with no named or preferred encoding");
    needs_update(ngf().with(KOMI, 5).text(), &sgf_of(&ngf().text()), "--prefer-encoding gbk")
        .never_says("preferred");
    // This record does not decode in the preferred encoding, so that changes nothing.
    let input = unconfirmed(ngf());
    keeps(&input, sgf_with(&input, "-e gbk"), "--prefer-encoding utf-8").has_no_news();
}

#[test]
fn an_encoding_that_the_record_contradicts_changes_a_name_only_with_update() {
    let korean = gib().with("GBKIND:3", "GBKIND:0").with("kestrel (4D)", "바둑왕 (4D)");
    let packed = gib().short().with("GBKIND:3", "GBKIND:0").with("kestrel77", "바둑왕");
    for input in [
        encode(&ngf().with(WHITE, "바둑왕").with(BLACK, "솔개 3단").text(), "euc-kr"),
        ngf().with(WHITE, "바둑왕짱 1D").text().into(),
        // Only the country confirms these.
        encode(&korean.0, "euc-kr"),
        encode(&packed.0, "euc-kr"),
    ] {
        let stored = sgf_with(&input, "");
        assert!(stored.contains("PW[바둑왕"), "{stored}");
        for flags in ["--unset BR -e gbk", "--unset BR -e gbk --allow encoding-mismatch"] {
            needs_update(&input, &stored, flags).says("if the stored text is right, run with no");
        }
    }
}

#[test]
fn a_stored_name_does_not_stand_against_other_bytes_or_a_confirmed_encoding() {
    let record = |rank| ngf().with(WHITE, format!("清风 {rank}"));
    let garbled = sgf_with(unconfirmed(ngf()), "");
    needs_update(record("1D").text(), &garbled, "").says(r#"and the input has "清风""#);
    needs_update(record("1D").text(), &sgf_with(unconfirmed(opening()), ""), "");
    let confirmed = encode(&record("1D").with(RESULT, "黑中盘胜").text(), "gbk");
    let garbled = sgf_with(&confirmed, "-e cp949 --set RE=B+R");
    needs_update(&confirmed, &garbled, "").says(r#"and the input has "清风""#);

    // Nothing confirms the UTF-8 of this name either, but its bytes are not those that were read.
    let named = ngf().with(WHITE, "Müller 1D").text();
    needs_update(&named, &sgf_with(encode(&named, "windows-1252"), "-e gbk"), "");
}
