use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::support::*;
use crate::{convert, convert_clean, seeded};

/// Made-up sentences, with model-labelled results.
const SENTENCES: &[(&str, &str)] = &[
    (
        "B+R",
        "BLACK WON BY RESIGNATION|White resigned.|White loses by resign|Black wins by resi!|White resigns, Black wins|B+R|Black wins (resignation)",
    ),
    (
        "B+R",
        "153수 흑 불계승|백 불계패|흑승(불계)|153手完、黒中押し勝ち！|白投了|黑棋中盘胜!|白方认输|共153手，黑中盤勝|ดำชนะด้วยการยอมแพ้|ขาวยอมแพ้|黑中盘胜(快讯)",
    ),
    (
        "W+T",
        "Black loses on time|White wins on time|Black timed out|Black ran out of time|백 시간승|흑 시간초과패|黒時間切れ負け|白棋超时胜!|黑超时，白胜|ดำแพ้เวลา|ขาวชนะด้วยเวลา",
    ),
    ("W+F", "White wins by forfeit|Black disconnected|흑 반칙패|백 기권승|白不戦勝|黑犯规负"),
    (
        "W+12.5",
        "White wins by 12.5 points!|White Win 12,5|Black loses by 12.5|White wins by 12 and a half points|White by 12½|201 White wins by 12.5|White wins by 12.5 after 201 moves",
    ),
    (
        "W+12.5",
        "201수 백 12집반승|백１２．５집 승|白12目半勝ち|白十二目半胜|白胜12.5目|白胜6又1/4子|白胜六又四分之一子|白胜6.25子|ขาวชนะ 12.5 แต้ม",
    ),
    ("B+0.5", "Black wins by half a point|흑 반집승|黒半目勝ち|黑胜1/4子"),
    ("B+0.5", "Black wins by .5|B+.5|Black wins by ½ point|ดำชนะครึ่งแต้ม"),
    (
        "B+2.5",
        "흑 이집반승|흑두집반승|흑이 2집반 승|Black wins by 2 (and a half)|Black wins (2.5)|黑胜1又1/4子",
    ),
    ("B+23", "흑 이십삼집승|흑23점승|Black 23Win|B+23|250 moves, Black wins by 23|黒二十三目勝ち"),
    ("B+R", "黑不计点胜|흑불계|黒中押し|黑中盘"),
    ("B+T", "White forfeits on time|Black wins by forfeit on time"),
    ("B+", "Black wins in 211 moves|Black wins at move 211|Black wins (211)|Black wins on points"),
    ("0", "삼패 무승부|Triple ko, draw"),
    ("B+5", "黑胜2子半|黑胜两子半"),
    (
        "B+3.5",
        "Black 3.5Win  >> White(40):Black(50)|黑棋3.5子 >> 白方(40):黑方(50)|ดำชนะด้วยแต้ม!3.5 >> ขาว(40):ดำ(50)|Black wins by 3.5 >> White(40):Black(50) [live]",
    ),
    ("W+", "White wins!|Black lost|백승|白勝ち|Winner: White|White wins [by mail]"),
    ("0", "Draw|jigo!|무승부|引き分け|和棋|เสมอ"),
    ("Void", "No result|Game cancelled|대국중단|無勝負|対局中止|对局停止!|ยกเลิก"),
    ("?", "Progressing!|In progress|진행중|対局中|进行中"),
];

#[test]
fn results_are_read_by_their_parts() {
    for (expected, lines) in SENTENCES {
        for line in lines.split('|') {
            let game = convert_clean(&ngf().with(RESULT, line));
            assert_eq!(game.get("RE"), Some(*expected), "{line}");
            assert!(game.get("GC").unwrap().contains(line), "{line}");
        }
    }
}

#[test]
fn an_ambiguous_result_warns_and_keeps_what_is_certain() {
    for (line, expected) in [
        ("Called off for rain", "?"),
        ("Black wins, White wins", "?"),
        ("Black White wins", "?"),
        ("Black by resignation", "?"),
        ("wins by resignation", "?"),
        ("Black wins, game cancelled", "?"),
        ("White", "?"),
        ("42", "?"),
        ("Black wins handsomely by 3.5", "B+3.5"),
        ("Black wins by -3", "B+"),
        ("Black wins after 250", "B+"),
        ("Black wins in 211", "B+"),
        ("Black wins 250", "B+"),
        ("Black wins on 250", "B+"),
        ("Black wins by three and a half points", "B+"),
        ("Black wins by a point and a half", "B+"),
        ("Black wins by 3 stones", "B+"),
        ("Black wins by 3.5 and a half", "B+"),
        ("Black wins by 3.14", "B+"),
        ("Black wins by 1,234", "B+"),
        ("Black wins by.5 points", "B+"),
        ("Black wins by 650", "B+"),
        ("Black wins 3-2", "B+"),
        ("Black wins by 20+ points", "B+"),
        ("Black wins by ~5", "B+"),
        ("Black loses, White resigned", "?"),
        ("흑 집반승", "B+"),
        ("2점 흑승", "B+"),
        ("흑 스물세집승", "B+"),
        ("黒目半勝ち", "B+"),
        ("黒三十数目勝ち", "B+"),
        ("黑棋7.5子胜", "B+"),
        ("黑184.5子", "B+"),
        ("黑184又1/4子胜", "B+"),
        ("黑胜3/4", "B+"),
        ("黑胜三点五目", "B+"),
        ("黑胜一百零五目", "B+"),
        ("ดำชนะแต้มครึ่ง", "B+"),
        ("ดำชนะสามแต้มครึ่ง", "B+"),
        ("Black wins by 3 4", "B+"),
        ("Black wins by 0", "B+"),
        ("Black wins by 99999999999", "B+"),
        ("Black wins by time 3.5", "B+T"),
        ("Black wins by time by resignation", "B+"),
        ("Black wins by 3.5 >> lots", "B+3.5"),
        ("白胜3子", "W+"),
    ] {
        let (game, warnings) = convert(&ngf().with(RESULT, line));
        assert_eq!(
            (game.get("RE"), warnings),
            (Some(expected), vec![("bad-result", 11)]),
            "{line}"
        );
        assert!(game.get("GC").unwrap().contains(line), "{line}");
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn an_unknown_word_leaves_the_margin_the_same_or_absent(
        (expected, lines) in select(SENTENCES),
        (line, place) in any::<(Index, Index)>(),
        word in select(vec![" twelve ", " zork ", "?", "다섯", "零", "สาม", "約"]),
    ) {
        let line = *line.get(&lines.split('|').collect::<Vec<_>>());
        let places: Vec<_> = (0..=line.len()).filter(|&at| line.is_char_boundary(at)).collect();
        let (before, after) = line.split_at(*place.get(&places));
        // A remark in brackets may hold any words, so "(and a half)" with a word inserted is just a
        // remark.
        prop_assume!(!before.contains("(and a h"));
        let (game, _) = convert(&ngf().with(RESULT, [before, word, after].concat()));
        let found = game.get("RE").unwrap();
        let has_margin = found.contains('+') && found.ends_with(|c: char| c.is_ascii_digit());
        prop_assert!(
            !has_margin || found[2..] == expected[2.min(expected.len())..],
            "{before}{word}{after}: {found}"
        );
    }
}
