use crate::support::*;
use crate::{clean, convert};

#[test]
fn results_are_read_by_their_parts() {
    for (expected, lines) in [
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
        ("B+5", "黑胜2子半|黑胜两子半"),
        (
            "B+3.5",
            "Black 3.5Win  >> White(40):Black(50)|黑棋3.5子 >> 白方(40):黑方(50)|ดำชนะด้วยแต้ม!3.5 >> ขาว(40):ดำ(50)|Black wins by 3.5 >> White(40):Black(50) [live]",
        ),
        ("W+", "White wins!|Black lost|백승|白勝ち|Winner: White|White wins [by mail]"),
        ("0", "Draw|jigo!|무승부|引き分け|和棋|เสมอ"),
        ("Void", "No result|Game cancelled|대국중단|無勝負|対局中止|对局停止!|ยกเลิก"),
        ("?", "Progressing!|In progress|진행중|対局中|进行中"),
    ] {
        for line in lines.split('|') {
            let game = clean(ngf().with(RESULT, line));
            assert_eq!(game.get("RE"), Some(expected), "{line}");
            assert!(game.get("GC").unwrap().contains(line), "{line}");
        }
    }
}

#[test]
fn a_doubtful_result_warns_and_keeps_what_is_sure() {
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
        ("Black wins by -3", "B+3"),
        ("Black wins by 3 4", "B+"),
        ("Black wins by 0", "B+"),
        ("Black wins by 99999999999", "B+"),
        ("Black wins by time 3.5", "B+T"),
        ("Black wins by time by resignation", "B+"),
        ("Black wins by 3.5 >> lots", "B+3.5"),
        ("白胜3子", "W+"),
    ] {
        let (game, warnings) = convert(ngf().with(RESULT, line));
        assert_eq!(
            (game.get("RE"), warnings),
            (Some(expected), vec![("bad-result", 11)]),
            "{line}"
        );
        assert!(game.get("GC").unwrap().contains(line), "{line}");
    }
}
