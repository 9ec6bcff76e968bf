use ngf2sgf::{Charset, Options, Reader};

use crate::convert_bytes;
use crate::support::*;

fn charset_of(bytes: &[u8], label: Option<&str>) -> &'static str {
    let mut options = Options::default();
    options.charset = label.map(|label| label.parse().unwrap());
    Reader::new(bytes, &options).next().unwrap().unwrap().charset.name()
}

#[test]
fn one_native_rank_or_result_confirms_the_encoding() {
    for (label, name, rank, result) in [
        ("EUC-KR", "뷁솔개", "2단", "흑 불계승"),
        ("Shift_JIS", "ﾄﾋﾞ十ソ", "2段", "黒中押し勝ち"),
        ("GBK", "时越", "二段", "黑中盘胜"),
        ("Big5", "功蓋鳶", "2段", "黑中盤勝"),
        ("windows-874", "เหยี่ยว", "2ดั้ง", "ขาวยอมแพ้"),
    ] {
        let by_rank = ngf().with(WHITE, format!("{name} {rank}"));
        let by_result = ngf().with(WHITE, format!("{name} 2D")).with(RESULT, result);
        for (record, label) in [(&by_rank, label), (&by_result, label), (&by_rank, "UTF-8")] {
            let bytes = encode(&record.text(), label);
            let (game, warnings) = convert_bytes(&bytes);
            assert_eq!(
                [game.get("PW"), game.get("WR"), game.get("RE")],
                [name, "2d", "B+R"].map(Some)
            );
            assert_eq!((warnings, charset_of(&bytes, None)), (vec![], label));
        }
    }
    assert_eq!(charset_of(ngf().text().as_bytes(), None), "ASCII");
}

#[test]
fn a_name_alone_is_a_guess() {
    for (label, name) in [
        ("euc-kr", "김솔개"),
        ("euc-kr", "신상"),
        ("shift_jis", "ひばり"),
        ("shift_jis", "渡辺"),
        ("gbk", "时越"),
        ("big5", "林志明"),
        ("windows-874", "ประยูร"),
        ("windows-874", "หมากล้อม"),
        ("windows-1252", "Noé"),
        ("windows-1252", "Süßmilch"),
    ] {
        let (game, warnings) =
            convert_bytes(encode(&ngf().with(BLACK, format!("{name} 3D")).text(), label));
        assert_eq!((game.get("PB"), warnings), (Some(name), vec![("encoding-guess", 4)]));
    }
}

#[test]
fn ordinary_utf8_needs_no_confirmation() {
    for name in [
        "Noé",
        "Noe\u{301} Franc\u{327}ois",
        "Лунь",
        "Nguyễn Ưng",
        "Lǐ Yuān",
        "go솔개99",
        "★鳶とび★",
        "kite🦅",
    ] {
        let (game, warnings) = convert_bytes(ngf().with(BLACK, name).text());
        assert_eq!((game.get("PB"), warnings), (Some(name), vec![]));
    }
}

#[test]
fn a_name_truncated_within_a_character_loses_only_that_character() {
    for (label, name, rank) in [
        ("euc-kr", "솔개새", "3단"),
        ("gbk", "红隼鸟", "3段"),
        ("shift_jis", "鳶の鳥", "3段"),
        ("utf-8", "솔개새", "3단"),
    ] {
        let mut truncated_name = encode(name, label);
        truncated_name.pop();
        let complete = encode(&ngf().with(WHITE, format!("@ {rank}")).text(), label);
        let at = complete.iter().position(|&byte| byte == b'@').unwrap();
        let (game, warnings) =
            convert_bytes([&complete[..at], &truncated_name, &complete[at + 1..]].concat());
        assert_eq!(game.get("PW").unwrap(), name.chars().take(2).collect::<String>());
        assert_eq!((game.get("WR"), warnings), (Some("3d"), vec![("cut-name", 3)]));
    }
}

#[test]
fn an_invalid_byte_elsewhere_does_not_change_the_detected_encoding() {
    let mut bytes = encode(&ngf().with(WHITE, "솔개 3단").text(), "euc-kr");
    bytes[0] = 0xff;
    let (game, warnings) = convert_bytes(bytes);
    assert_eq!((game.get("EV"), game.get("PW")), (Some("\u{fffd}lub night"), Some("솔개")));
    assert_eq!(warnings, [("invalid-bytes", 1)]);
}

#[test]
fn an_explicit_encoding_overrides_detection_and_a_bom_overrides_both() {
    let text = ngf().with(WHITE, "솔개 3단").text();
    assert_eq!(charset_of(&encode(&text, "euc-kr"), Some("gbk")), "GBK");
    let with_bom = format!("\u{feff}{text}");
    for named in ["gbk", "utf-16le"] {
        assert_eq!(charset_of(with_bom.as_bytes(), Some(named)), "UTF-8");
        assert_eq!(charset_of(&encode(&with_bom, "utf-16be"), Some(named)), "UTF-16BE");
    }
}

#[test]
fn common_spellings_of_labels_are_accepted() {
    for (name, labels) in [
        ("EUC-KR", "euc-kr cp949 CP-949 ms949 uhc euckr"),
        ("Shift_JIS", "sjis cp932 shift_jis Shift-JIS windows-31j"),
        ("GBK", "gbk gb2312 gb-2312 GB_2312 cp936"),
        ("Big5", "big5 big-5 Big_5 cp950"),
        ("windows-874", "tis-620 cp874 windows-874"),
        ("windows-1252", "cp1252 Windows_1252 latin1 latin-1 Latin_1 iso-8859-1 ISO_8859_1"),
        ("EUC-JP", "euc_jp eucjp"),
        ("KOI8-R", "koi8-r koi8_r"),
        ("gb18030", "GB-18030"),
        ("UTF-16BE", "utf_16_be"),
        ("UTF-8", "utf8 UTF-8 utf_8 utf-8-sig"),
    ] {
        for label in labels.split(' ') {
            assert_eq!(label.parse::<Charset>().unwrap().name(), name);
        }
    }
    for label in ["", "ebcdic", "iso-2022-jp", "iso-2022-kr", "x-user-defined"] {
        assert!(label.parse::<Charset>().is_err(), "{label}");
    }
}

fn with_options(bytes: &[u8], named: &str, preferred: &str) -> (String, Vec<&'static str>) {
    let mut options = Options::default();
    options.charset = named.parse().ok();
    options.preferred_charset = preferred.parse().ok();
    let conversion = ngf2sgf::convert(bytes, &options).unwrap();
    let name = read_sgf(&conversion.sgf)[0].get("PW").unwrap().into();
    (name, conversion.warnings.iter().map(|warning| warning.kind.code()).collect())
}

#[test]
fn an_explicit_encoding_is_used_but_warns_if_the_text_confirms_another() {
    for (line, written_in, named, warns) in [
        ("红隼 初段", "gbk", "cp949", true),
        ("솔개 3D", "utf-8", "gbk", true),
        ("红隼 3D", "gbk", "cp949", false),
        ("红隼 初段", "gbk", "gb18030", false),
        ("鳶 初段", "euc-jp", "euc-jp", false),
        ("毛毛 3D", "gbk", "gbk", false),
    ] {
        let bytes = encode(&ngf().with(WHITE, line).text(), written_in);
        let (_, codes) = with_options(&bytes, named, "");
        assert_eq!(codes.contains(&"encoding-mismatch"), warns, "{line}");
        assert_eq!(charset_of(&bytes, Some(named)), named.parse::<Charset>().unwrap().name());
    }
}

#[test]
fn a_preferred_encoding_overrides_only_a_guess() {
    for (line, written_in, codes) in [
        ("치킨 5D", "euc-kr", &[][..]),
        ("뷁 5D", "euc-kr", &[]),
        ("红隼 初段", "gbk", &[]),
        ("솔개 5D", "utf-8", &[]),
        ("José 5D", "utf-8", &[]),
        ("Noé 5D", "windows-1252", &["encoding-guess"]),
    ] {
        let bytes = encode(&ngf().with(WHITE, line).text(), written_in);
        assert_eq!(
            with_options(&bytes, "", "cp949"),
            (line.split(' ').next().unwrap().into(), codes.to_vec())
        );
    }
}

#[test]
fn an_invalid_byte_within_a_name_is_not_truncation() {
    let mut input = ngf().with(WHITE, "kes~trel").text().into_bytes();
    let tilde = input.iter().position(|&byte| byte == b'~').unwrap();
    input[tilde] = 0xff;
    let mut options = Options::default();
    options.charset = "utf-8".parse().ok();
    let warnings = ngf2sgf::convert(&input, &options).unwrap().warnings;
    assert_eq!(
        warnings.iter().map(|warning| warning.kind.code()).collect::<Vec<_>>(),
        ["invalid-bytes"]
    );
}
