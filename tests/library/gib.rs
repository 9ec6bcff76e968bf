use ngf2sgf::{Format, Options, Reader};

use crate::support::*;
use crate::{convert_bytes, error_of, outline};

const GOOD: &str = "Club night/5";

#[track_caller]
fn convert_clean(bytes: impl AsRef<[u8]>) -> Game {
    let (game, warnings) = convert_bytes(&bytes);
    assert_eq!(warnings, [], "{}", String::from_utf8_lossy(bytes.as_ref()));
    game
}

#[test]
fn every_value_has_its_property_and_no_photo_or_avatar_has_one() {
    let game = convert_clean(gib().with("GCMT:", "GCMT:Round 2, NOTE: late").text);
    let root: Vec<_> =
        game.root.iter().skip(1).map(|(id, value)| format!("{id}={value}")).collect();
    let expected = "BR=3k|CA=UTF-8|DT=2019-04-12|EV=Club night|FF=4|\
        GC=Time: 20:15:07\nResult: black wins by resignation\nRemark: Round 2, NOTE: late|GM=1|KM=6.5|\
        OT=3x30 byo-yomi|PB=marten|PC=www.example.org|PW=kestrel|RE=B+R|RU=Korean|SZ=19|TM=600|WR=4d";
    assert_eq!((&*root.join("|"), &*game.moves), (expected, MOVES));
}

#[test]
fn values_are_read_as_the_server_packs_them() {
    for (from, to, id, expected) in [
        ("GRLT:3,ZIPSU:0", "GRLT:0,ZIPSU:635", "RE", Some("B+63.5")),
        ("GRLT:3,ZIPSU:0", "GRLT:1,ZIPSU:40", "RE", Some("W+4")),
        ("GRLT:3", "GRLT:2", "RE", Some("0")),
        ("GRLT:3", "GRLT:5", "RE", Some("B+F")),
        ("GRLT:3", "GRLT:8", "RE", Some("W+T")),
        ("GRLT:3", "GRLT:9", "RE", Some("Void")),
        ("GRLT:3", "GRLT:255", "RE", Some("?")),
        ("GRLT:3,", "", "RE", Some("B+R")),
        ("GONGJE:65", "GONGJE:0", "KM", Some("0")),
        ("GONGJE:65", "GONGJE:75", "RU", None),
        ("600-30-3", "90-0-0", "TM", Some("90")),
        ("600-30-3", "0-20-1", "TM", None),
        ("600-30-3", "600-0-0", "OT", None),
        ("600-30-3", "no limit", "TM", None),
        ("AUSZ", "LINE:9,AUSZ", "SZ", Some("9")),
        ("Club night", "Cup, final: 2", "EV", Some("Cup, final: 2")),
        ("Club night", "two\nlines", "EV", Some("two lines")),
        ("kestrel (4D)", "kestrel(P) (4D)", "PW", Some("kestrel(P)")),
        ("kestrel (4D)", "a\\]b];B[aa (4D)", "PW", Some("a\\]b];B[aa")),
        ("kestrel (4D)", "(4段)", "PW", None),
        ("GCDT:0", "GCDT:1", "HA", None),
        ("INI 0 1 0 &4", "INI 0 1", "HA", None),
        ("2 1 0\n", "2 1 0\n2 1 0\n", "HA", None),
        ("TCNT:5", "TCNT:1280", "RE", Some("B+R")),
        ("GRLT:3,ZIPSU:0", "GRLT:0,ZIPSU:3610", "RE", Some("B+361")),
        ("WLV:21", "WLV:30", "WR", Some("4p")),
        ("WLV:21", "WLV:kestrel", "WR", Some("4d")),
        ("\\]\n\\[GAMEBLACKNAME", "\\]\\[GAMEBLACKNAME", "PB", Some("marten")),
    ] {
        let record = if to.contains("GRLT") { gib().without("GAMERESULT") } else { gib() };
        assert_eq!(convert_clean(record.with(from, to).text).get(id), expected, "{to}");
    }
}

#[test]
fn the_sentence_is_read_beside_the_result_code() {
    for (sentence, code, result, rules, warns) in [
        ("白2又1/4子胜", "1,ZIPSU:45", "W+4.5", "Chinese", false),
        ("白2又1/4子胜", "1,ZIPSU:0", "W+4.5", "Chinese", false),
        ("白2又1/4子胜", "1,ZIPSU:25", "W+2.5", "Chinese", true),
        ("white 4.5 win", "1,ZIPSU:45", "W+4.5", "Korean", false),
        ("white wins by resignation", "3,ZIPSU:0", "B+R", "Korean", true),
        ("white wins by magic", "3,ZIPSU:0", "B+R", "Korean", true),
        ("white 4.5 win", "0,ZIPSU:45", "B+4.5", "Korean", true),
        ("white wins by resignation", "2,ZIPSU:0", "0", "Korean", true),
        ("무승부", "3,ZIPSU:0", "B+R", "Korean", true),
        ("무승부", "0,ZIPSU:35", "B+3.5", "Korean", true),
        ("무승부", "2,ZIPSU:0", "0", "Korean", false),
        ("무승부", "0,ZIPSU:0", "0", "Korean", false),
        ("무승부", "1", "0", "Korean", false),
        ("white wins on time", "0,ZIPSU:0", "W+T", "Korean", true),
        ("white wins on time", "255,ZIPSU:0", "W+T", "Korean", false),
        ("white wins on time", "6,ZIPSU:0", "W+F", "Korean", false),
        ("Progressing!", "3,ZIPSU:0", "B+R", "Korean", false),
        ("words that we do not know", "3,ZIPSU:0", "B+R", "Korean", false),
        ("words that we do not know", "255,ZIPSU:0", "?", "Korean", false),
    ] {
        let record = gib().with("black wins by resignation", sentence).with("3,ZIPSU:0", code);
        let (game, warnings) = convert_bytes(record.text);
        let expected = if warns { vec![("bad-result", 2)] } else { vec![] };
        assert_eq!(
            (game.get("RE"), game.get("RU"), warnings),
            (Some(result), Some(rules), expected),
            "{sentence} {code}"
        );
    }
    let (game, warnings) = convert_bytes(gib().without("GAMERESULT").with("GRLT:3", "GRLT:0").text);
    assert_eq!((game.get("RE"), warnings), (Some("B+"), vec![("bad-result", 4)]));
}

#[test]
fn gametag_is_the_fallback_for_the_other_packed_entries() {
    let tag = "\\[GAMETAG=S0,R0,D0,G55,W1,Z35,T20-5-300,\t\tC2019:04:12:20:15,\t\tI:kite,L:0,M:wren,N:35,A:a,B:b,J:3,K:3\\]\n\\HE";
    let game = convert_clean(gib().short().without("INFO").with("\\HE", tag).text);
    assert_eq!(
        ["KM", "RE", "TM", "OT", "DT", "PW", "WR", "PB", "BR"].map(|id| game.get(id).unwrap()),
        ["5.5", "W+3.5", "300", "5x20 byo-yomi", "2019-04-12", "kite", "18k", "wren", "9p"]
    );
}

#[test]
fn an_empty_packed_field_falls_back_to_gametag() {
    let tag = "\\[GAMETAG=R2,G55,W1,Z35,T20-5-300,C2018:01:02:03:04,L:0\\]\n\\HE";
    let mut record = gib_of("Wcc", &[]).short().without("INI").with("\\HE", tag);
    for field in ["GCDT:0", "GONGJE:65", "GRLT:3", "ZIPSU:0", "GTIME:600-30-3", "WLV:21"] {
        record = record.with(field, &field[..=field.find(':').unwrap()]);
    }
    let game = convert_clean(record.with("2019- 4-12-20-15- 7", " ").text);
    assert_eq!(
        ["HA", "KM", "RE", "TM", "OT", "DT", "WR"].map(|id| game.get(id).unwrap()),
        ["2", "5.5", "W+3.5", "300", "5x20 byo-yomi", "2018-01-02", "18k"]
    );
}

#[test]
fn a_record_with_no_ini_has_the_headers_handicap_or_none() {
    assert_eq!(
        convert_clean(gib().without("INI").with("GCDT:0,", "").text),
        convert_clean(gib().text)
    );
    assert_eq!(convert_clean(gib_of("", &[]).without("INI").text).moves, "");
    let game = convert_clean(gib_of("W Bcc", &[]).without("INI").with("GCDT:0", "GCDT:2").text);
    assert_eq!((game.get("AB"), &*game.moves), (Some("dp pd"), "W Bcc"));
}

#[test]
fn an_empty_or_absent_komi_warns() {
    for field in ["GONGJE:,", ""] {
        let (game, warnings) = convert_bytes(gib().with("GONGJE:65,", field).text);
        assert_eq!((game.get("KM"), warnings), (None, vec![("bad-komi", 5)]));
    }
}

#[test]
fn a_komi_or_time_that_is_only_in_words_warns_and_is_kept() {
    let words = "\\[GAMECONDITION=덤 6집반\\]\n\\[GAMETIME=각 10분\\]\n\\HE";
    let record = || gib().with("GBKIND:3", "GBKIND:0").with("\\HE", words);
    assert_eq!(convert_clean(encode(&record().text, "euc-kr")), convert_clean(gib().text));
    for (from, to, id, note, warning) in [
        ("GONGJE:65,", "", "KM", "Komi: 덤 6집반", ("bad-komi", 9)),
        ("GTIME:600-30-3", "GTIME:", "TM", "Time limit: 각 10분", ("bad-main-time", 10)),
        ("600-30-3", "각 20분", "TM", "Time limit: 각 20분", ("bad-main-time", 5)),
    ] {
        let (game, warnings) = convert_bytes(encode(&record().with(from, to).text, "euc-kr"));
        assert_eq!((game.get(id), warnings), (None, vec![warning]));
        assert!(game.get("GC").unwrap().contains(note), "{game:?}");
    }
}

#[test]
fn a_name_in_another_countrys_script_is_kept_with_its_nickname_in_a_warning() {
    for (name, country, warns) in [
        ("꾈粗", 2, true),
        ("꾈粗", 1, true),
        ("辣固89", 0, true),
        ("À±¹Ì89", 0, true),
        ("꾈粗", 3, false),
        ("苍鹭", 2, false),
        ("바둑王", 0, false),
        ("★ｇｏ★", 0, false),
    ] {
        let record = gib().with("WNCD:3", &format!("WNCD:{country}"));
        let shown = record.clone().with("kestrel (", &format!("{name} ("));
        for record in [shown, record.short().with("kestrel77", name)] {
            let text = format!("\u{feff}{}", record.text);
            let conversion = ngf2sgf::convert(text.as_bytes(), &Options::default()).unwrap();
            assert_eq!(read_sgf(&conversion.sgf)[0].get("PW"), Some(name));
            let warnings = conversion
                .warnings
                .iter()
                .map(|warning| (warning.kind.code(), warning.message.contains("W_0042")));
            let expected = if warns { vec![("wrong-script", true)] } else { vec![] };
            assert_eq!(warnings.collect::<Vec<_>>(), expected, "{name}");
        }
    }
}

#[test]
fn the_short_form_names_the_account_if_it_decodes_and_the_nickname_if_not() {
    for (account, label, country, name) in [
        ("kestrel77", "utf-8", 3, "kestrel77"),
        ("황조롱이", "utf-8", 0, "황조롱이"),
        ("황조롱이", "euc-kr", 0, "황조롱이"),
        ("红隼", "gbk", 2, "红隼"),
        ("一1一1", "gbk", 2, "一1一1"),
        ("毛毛毛", "gbk", 5, "毛毛毛"),
        ("中中", "utf-8", 2, "W_0042"),
        ("红隼", "gbk", 3, "W_0042"),
        ("ÿÿ", "windows-1252", 0, "W_0042"),
    ] {
        let record =
            gib().short().with("kestrel77", account).with("WNCD:3", &format!("WNCD:{country}"));
        assert_eq!(convert_clean(encode(&record.text, label)).get("PW"), Some(name), "{account}");
    }
}

#[test]
fn words_or_the_country_confirm_the_encoding() {
    for (label, service, name, rank) in [
        ("euc-kr", 0, "황조롱이", "4D"),
        ("shift_jis", 1, "ソ表", "4D"),
        ("gbk", 5, "毛毛", "4D"),
        ("big5", 4, "許功蓋", "4D"),
        ("gbk", 0, "红隼", "4段"),
        ("utf-8", 2, "José", "4D"),
    ] {
        let record = gib()
            .with("kestrel (4D)", &format!("{name}({rank})"))
            .with("GBKIND:3", &format!("GBKIND:{service}"));
        let game =
            convert_clean(encode(&record.with("GCMT:", &format!("GCMT:{name}")).text, label));
        assert!(
            game.get("PW") == Some(name) && game.get("GC").unwrap().ends_with(name),
            "{game:?}"
        );
    }
    let western = encode(&gib().with("kestrel (", "Müller (").text, "windows-1252");
    let (_, warnings) = convert_bytes(western);
    assert_eq!(warnings, [("encoding-guess", 3)]);
    assert_eq!(convert_clean(gib().with("kestrel77", "敋瑳敲l").text).get("PW"), Some("kestrel"));
}

#[test]
fn a_suspicious_value_warns() {
    for (from, to, id, expected, warning) in [
        ("GRLT:3", "GRLT:77", "RE", Some("?"), ("bad-result", 5)),
        ("GRLT:3,ZIPSU:0", "GRLT:0,ZIPSU:65535", "RE", Some("B+"), ("bad-result", 5)),
        ("GRLT:3,ZIPSU:0", "GRLT:0,ZIPSU:815,LINE:9", "RE", Some("B+"), ("bad-result", 5)),
        ("kestrel (", "\u{fffd}\u{fffd} (", "PW", Some("W_0042"), ("invalid-bytes", 3)),
        ("kestrel (", "kes\u{fffd} (", "PW", Some("W_0042"), ("cut-name", 3)),
        ("GONGJE:65", "GONGJE:six", "KM", None, ("bad-komi", 5)),
        ("GONGJE:65", "GONGJE:63", "KM", None, ("bad-komi", 5)),
        ("DUM:0,GONGJE:65", "DUM:5,GONGJE:0", "KM", Some("-5"), ("reverse-komi", 5)),
        ("600-30-3", "600-30", "TM", None, ("bad-main-time", 5)),
        (" 4-12-20", " 2-30-20", "DT", None, ("bad-date", 6)),
        ("WLV:21", "WLV:20", "WR", Some("3d"), ("bad-rank", 7)),
        ("GCDT:0", "GCDT:2", "HA", None, ("handicap-mismatch", 5)),
        ("TCNT:5", "TCNT:6", "RE", Some("B+R"), ("move-count", 5)),
        ("Club night", "\u{fffd}\u{fffd} night", "EV", None, ("invalid-bytes", 6)),
    ] {
        let (game, warnings) = convert_bytes(gib().with(from, to).text);
        assert_eq!((game.get(id), warnings), (expected, vec![warning]), "{to}");
    }
}

#[test]
fn passes_go_to_the_side_to_move() {
    assert_eq!(
        convert_clean(gib_of("B Wcc B W Bdd", &["REM -1 -1 0 1", "DSC", "SUR 2"]).text).moves,
        "B Wcc B W Bdd"
    );
    let game = convert_clean(
        gib_of("W Bcc", &[])
            .with("GCDT:0", "GCDT:3")
            .with("INI 0 1 0 &4", "INI 0 1 3 &4Room 7")
            .text,
    );
    assert_eq!((game.get("AB"), &*game.moves), (Some("dd dp pd"), "W Bcc"));
    assert_eq!(
        convert_clean(
            gib_of("Bcc", &["IDX"])
                .with("\\GE", "STO 0 9 2 3 3\n\\GE")
                .with("TCNT:1", "TCNT:0")
                .text
        )
        .moves,
        "Bcc Wdd"
    );
}

#[test]
fn a_suspicious_body_warns() {
    let commentary =
        format!("\\GE\n\\RS\n\\[NOTE=x\\]\n{}\\RE", "STO 0 2 1 9 9\nsome words\n".repeat(60_000));
    for (record, expected) in [
        (gib_of(MOVES, &["WIT 1"]), "Club night/4 take-back@19"),
        (gib_of(MOVES, &["HLD 1", "SKI"]), "Club night/6 unknown-command@19"),
        (gib_of(MOVES, &["BAC 2", "STO 2 0 0"]), "Club night/5 commentary@19"),
        (gib().with("\\GE", &commentary), "Club night/5 commentary@20"),
        (gib_of("Bcc Wcc", &[]), "Club night/2 illegal-move@15"),
        (gib().with("STO 0 4", "STO 0 7"), "Club night/5 move-counter@16"),
        (gib().without("\\GE"), "Club night/5 move-count@18"),
        (gib().with("\\GE", "\\GE\nbye"), "Club night/5 trailing-text@20"),
        (gib().with("\\HS", "My game\n2019\n\\HS"), "Club night/5 caption@1"),
    ] {
        assert_eq!(outline(record.text), [expected]);
    }
}

#[test]
fn an_unreadable_size_handicap_or_move_is_an_error() {
    for (record, code, line) in [
        (gib().with("AUSZ", "LINE:40,AUSZ"), "bad-size", 5),
        (gib().with("INI 0 1 0", "INI 0 1 12"), "bad-handicap", 13),
        (gib().with("STO 0 3 2 6 2", "STO 0 3 2 6 19"), "bad-move", 15),
        (gib().with("STO 0 3 2 6 2", "STO 0 3 3 6 2"), "bad-move", 15),
        (gib().with("STO 0 3 2 6 2", "STO 0 3 2 6"), "bad-move", 15),
        (gib().with("STO 0 3 2 6 2", "STO 0 3 2 1 6 2"), "bad-move", 15),
        (gib().with(" \nSTO 0 4", "STO 0 4"), "bad-move", 15),
        (gib().with(" \nSTO 0 6", "STO 0 6").without("\\GE"), "bad-move", 17),
        (gib().with("\nSTO 0 2", "STO 0 2"), "bad-move", 13),
        (gib().with("\nINI", " INI"), "bad-move", 12),
        (gib_of(MOVES, &["SKI", "SKI"]).with("\nSKI 0 8", "SKI 0 8"), "bad-move", 19),
        (Gib { text: gib().text.replace(" 0 ", "+0+") }, "bad-move", 13),
        (Gib { text: gib().text.replace("STO ", "").replace("INI ", "") }, "bad-move", 13),
        (Gib { text: gib().text.replace("STO", "STONE") }, "bad-move", 14),
        (gib().with("INI 0 1 0 &4", "INI 0 1").with("GCDT:0,", ""), "bad-handicap", 13),
        (gib().with("STO 0 3", "lunch\nSTO 0 3"), "bad-move", 15),
        (gib().without("\\GS INI STO"), "no-header", 1),
        (gib().without("\\["), "no-header", 1),
    ] {
        let error = error_of(&record.text);
        assert_eq!((error.kind.code(), error.line), (code, Some(line)), "{record:?}");
    }
    assert_eq!(outline(gib_of(&"B W ".repeat(5001), &[]).text), ["limit-exceeded@10014"]);
}

#[test]
fn records_follow_each_other_however_they_are_joined() {
    let record = gib().text;
    for separator in ["\n", "", "\n\0", "\r\n\n\u{feff}"] {
        assert_eq!(outline(format!("{}{separator}{record}", record.trim_end())), [GOOD; 2]);
    }
    let headless = &record[record.find("\\GS").unwrap()..];
    assert_eq!(outline(format!("{record}{headless}{record}")), [GOOD, "no-header@20", GOOD]);
}

#[test]
fn the_last_entry_of_a_truncated_header_does_not_leak_into_the_next_record() {
    let text = format!("\\HS\n\\[GAMEBLACKNAME=otter (1K)\\]{}", gib().text);
    let records: Vec<_> = Reader::new(text.as_bytes(), &Options::default()).collect();
    let alone = Reader::new(gib().text.as_bytes(), &Options::default()).next().unwrap().unwrap();
    assert!(records.len() == 2 && records[0].is_err());
    assert_eq!(records[1].as_ref().unwrap().record, alone.record);
}

#[test]
fn moves_without_a_body_marker_cause_one_error() {
    for lost in ["\\GS INI", "\\GS INI &4 \\HE \\GE"] {
        let damaged = gib().without(lost).text;
        assert_eq!(outline(&damaged), ["no-header@1"]);
        assert_eq!(outline(damaged.clone() + &gib().text), ["no-header@1", GOOD]);
        assert!(
            error_of(&damaged).message.contains("expected \\GS between its header and its moves")
        );
        assert_eq!(outline(damaged + &ngf().text()).len(), 2);
    }
}

#[test]
fn one_stream_holds_one_format() {
    let gib = gib().text;
    let ngf = ngf().text();
    let empty = ngf_of("").text();
    assert_eq!(outline(format!("{ngf}{gib}{ngf}")), [GOOD, "other-format@18", GOOD]);
    assert_eq!(outline(format!("{}{gib}", ngf.trim_end())), [GOOD, "other-format@17"]);
    for other in [&ngf, &empty, "(;GM[1])\n"] {
        assert_eq!(outline(format!("{gib}{other}{gib}")), [GOOD, "other-format@20", GOOD]);
        assert_eq!(outline(gib.replace("\\GE\n", other))[1], "other-format@19");
        assert_eq!(outline(format!("{gib}\\RS\n{other}"))[1], "other-format@21");
    }
    assert_eq!(outline(gib.clone() + &ngf.repeat(9000)), [GOOD, "other-format@20"]);
}

#[test]
fn each_record_has_its_format_and_first_line() {
    for (text, format, second_line) in
        [(gib().text, Format::Gib, 20), (ngf().with(EVENT, "").text(), Format::Ngf, 18)]
    {
        let twice = text.repeat(2);
        let found = Reader::new(twice.as_bytes(), &Options::default())
            .flatten()
            .map(|parsed| (parsed.format, parsed.first_line));
        assert_eq!(found.collect::<Vec<_>>(), [(format, 1), (format, second_line)]);
    }
}

#[test]
fn the_format_does_not_depend_on_where_reads_end() {
    // A line that contains `GI` and ten that start with it look like an NGF header until more lines
    // are read.
    let moves = ngf_of(&"Baa Wbb ".repeat(9)).without_header().text();
    for words in 0..40 {
        let text =
            format!("{moves}xGI\n{}{}{}", "GIx\n".repeat(10), "word\n".repeat(words), gib().text);
        let read = |capacity| {
            let input = std::io::BufReader::with_capacity(capacity, text.as_bytes());
            Reader::new(input, &Options::default()).collect::<Vec<_>>()
        };
        assert_eq!(read(1), read(4096), "{words}");
    }
}

#[test]
fn an_unreadable_count_is_kept_with_a_warning() {
    let (game, warnings) = convert_bytes(gib().with("TCNT:5", "TCNT:five").text);
    assert!(game.get("GC").unwrap().contains("Move count: five"));
    assert_eq!(warnings, [("move-count", 5)]);
}

#[test]
fn the_short_form_has_the_encoding_of_its_account() {
    let record = gib().short().with("kestrel77", "황조롱이").with("WNCD:3", "WNCD:0");
    let input = encode(&record.text, "euc-kr");
    let parsed = ngf2sgf::Reader::new(&input[..], &Options::default()).next().unwrap().unwrap();
    assert_eq!((parsed.charset.name(), parsed.is_charset_confirmed), ("EUC-KR", false));
}
