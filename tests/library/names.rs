//! A name is decoded correctly, or triggers a warning. All names are made up, and all labels are
//! model-labelled.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::*;
use crate::{convert_bytes, seeded};

/// Returns the decoded name, and `true` if there was no warning.
fn read_name(name: &str, label: &str) -> (String, bool) {
    let (game, warnings) =
        convert_bytes(encode(&ngf().with(WHITE, format!("{name}  5D")).text(), label));
    (game.get("PW").unwrap_or_default().into(), warnings.is_empty())
}

/// Returns the common characters of an encoding whose two bytes are also one UTF-8 character.
fn chars_also_valid_as_utf8(label: &str, last_lead: u8) -> Vec<char> {
    let encoding = encoding_rs::Encoding::for_label(label.as_bytes()).unwrap();
    let pairs = (0xc2..=last_lead).flat_map(|lead| (0xa1..=0xbf).map(move |trail| [lead, trail]));
    let text: String = pairs
        .map(|pair| {
            let (text, _) = encoding.decode_without_bom_handling(&pair);
            text.into_owned()
        })
        .collect();
    text.chars().filter(|c| c.is_alphabetic()).collect()
}

#[test]
fn of_3000_legacy_names_that_are_also_utf8_as_many_are_silently_wrong_as_the_manual_says() {
    let words =
        ["king", "go", "pro", "baduk", "Star", "lee", "kim", "sky", "Tiger", "abc", "77", "2020"];
    for (label, last_lead, documented) in
        [("gbk", 0xd7, 2), ("euc-kr", 0xc8, 11), ("big5", 0xc6, 17)]
    {
        let native =
            proptest::collection::vec(select(chars_also_valid_as_utf8(label, last_lead)), 1..4);
        let names =
            (native, select(words.to_vec()), 0..4_usize).prop_map(|(native, word, shape)| {
                let native = native.into_iter().collect::<String>();
                [format!("{word}{native}"), format!("{native}{word}"), native][shape.min(2)].clone()
            });
        let mut runner = TestRunner::new(seeded(0));
        let mut wrong = Vec::new();
        for _ in 0..3000 {
            let name = names.new_tree(&mut runner).unwrap().current();
            assert!(str::from_utf8(&encode(&name, label)).is_ok());
            let (found, is_silent) = read_name(&name, label);
            if is_silent && found != name {
                wrong.push(found);
            }
        }
        assert_eq!(wrong.len(), documented, "{label}: {wrong:?}");
    }
}

#[test]
fn ordinary_names_in_utf8_are_right_and_nearly_all_silent() {
    let names = "José|André Lefèvre|Zoë|Renée|François|Émile|émile|Müller|Strauß|Jürgen Größe|Åse|Søren|Bjørn Bø|\
        Mäkelä|Sillanpää|Þórður|Núñez|João Conceição|Niccolò|Łukasz Żak|łukasz|Paweł|Michał Woźniak|Żółć|Jiří Černý|\
        Tomáš|Nováková|Šárka|Žižka|Miloš Petrović|Đorđe|László Szabó|Gergő|Ștefan Țurcanu|Şükrü Kılıç|İsmail|Çağrı|\
        Özgür|Jānis Bērziņš|Eglė|Ó Briain|É. Dupont|MÜLLER|JOSÉ|O'Néill|Jean-René|Satō|Lü Wei|müller99|\
        Ελένη|Γιώργος Παπάς|ΝΙΚΟΣ|Иван|Пётр Ильич|иван|А. Петров|Ян|Олексій|Љубица|Nguyễn|Lê Văn Tám|Vũ|Ngô Thư|\
        Phương|Đào|Hà|Võ|Đức|דוד|محمد|Արամ";
    // These warn: each non-ASCII byte is above 0xA0, and the non-ASCII letters are at the edge of a
    // word.
    let warned = ["émile", "Tomáš", "İsmail", "Ян", "иван", "Vũ"];
    for name in names.split('|') {
        assert_eq!(read_name(name, "utf-8"), (name.into(), !warned.contains(&name)));
    }
    for title in ["Tournoi à Paris", "1º Torneio 9×9", "Го в Москве", "ΔxΣ ± Ωy × μ² ÷ αβ ¬ π§"]
    {
        let (game, warnings) = convert_bytes(ngf().with(EVENT, title).text());
        assert_eq!((game.get("EV"), warnings), (Some(title), vec![]));
    }
}

#[test]
fn odd_names_in_utf8_are_right_with_a_warning() {
    for name in ["αGo", "Ωmega", "µgo", "óscar", "βeta7", "Luboš", "丰"] {
        assert_eq!(read_name(name, "utf-8"), (name.into(), false));
    }
}

#[test]
fn nicknames_in_the_five_languages_are_right_or_warn() {
    for (label, names) in [
        (
            "euc-kr",
            "치킨|king짱|짱|천하|청풍|하하|호호|초코|체크|캔디|태풍|흰돌|바둑왕|햇살7|go친구",
        ),
        (
            "gbk",
            "毛毛|谭笑|小小|茅台|魔王|梅梅|图图|谢谢|笑笑|木木|士气|石头|一休|黑白道|go迷|芒芒2",
        ),
        ("shift_jis", "ﾄｼ|ﾅｵ|ﾃｽ|ﾐｷ|ﾊｼ|ﾄｵｲ|たぬき|碁石|黒猫|ゴロー|星空99|齋藤|鐵平|萬里|颯太|饗庭"),
        ("big5", "藥師|羅漢|寶寶|蘭花|鐵人|小雨|棋迷|麗麗"),
        ("windows-874", "รถ|ยก|มด|ลม|หก|สม|เดช|แดง|โชค|ไก่|แบน|ไผท|ไนซ|เนก|น้ำ|หมาก"),
        ("windows-1252", "Noé|Müller|Åsa|Ñu"),
    ] {
        for name in names.split('|') {
            let (found, is_silent) = read_name(name, label);
            assert!(found == name || !is_silent, "{name} in {label} gave {found}");
            let (from_utf8, _) = read_name(name, "utf-8");
            assert_eq!(from_utf8, name);
        }
    }
}

#[test]
fn a_rank_may_be_in_brackets_in_two_words_or_touch_an_east_asian_name() {
    for (line, name, rank) in [
        ("wren (9p)", "wren", Some("9p")),
        ("wren[3D*]", "wren", Some("3d*")),
        ("wren(P) (2 kyu)", "wren(P)", Some("2k")),
        ("鹪鹩（九段）", "鹪鹩", Some("9d")),
        ("Jenny Wren 9 dan", "Jenny Wren", Some("9d")),
        ("Jenny Wren 9 Dan Pro", "Jenny Wren", Some("9p")),
        ("굴뚝새 프로 9단", "굴뚝새", Some("9p")),
        ("굴뚝새 아마 5 단", "굴뚝새", Some("5d")),
        ("굴뚝새9단", "굴뚝새", Some("9d")),
        ("굴뚝새프로초단", "굴뚝새", Some("1p")),
        ("鹪鹩十八级", "鹪鹩", Some("18k")),
        ("鹪三九段", "鹪三", Some("9d")),
        ("みそさざい3P", "みそさざい", Some("3p")),
        ("Go Pro 3D", "Go Pro", Some("3d")),
        ("wren 7 3D", "wren 7", Some("3d")),
        ("프로       9단", "프로", Some("9d")),
        ("바둑9단     5급", "바둑9단", Some("5k")),
        ("굴뚝새123단", "굴뚝새123단", None),
        ("야구단", "야구단", None),
        ("wren (KR)", "wren (KR)", None),
        ("wren3D", "wren3D", None),
    ] {
        let game = crate::convert_clean(&ngf().with(WHITE, line));
        assert_eq!((game.get("PW"), game.get("WR")), (Some(name), rank), "{line}");
    }
}
