//! What must hold for any input.

use std::io::BufReader;

use ngf2sgf::record::{BoardSize, Color, GameRecord, Move};
use ngf2sgf::replay::replay;
use ngf2sgf::{Options, Reader};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::plain_board::{PlainBoard, Point};
use crate::seeded;
use crate::support::*;

/// Each encoding with its awkward characters, such as those whose last byte is `\` or `]`, and with
/// a result that confirms it.
const ALPHABETS: [(&str, &str, &str); 9] = [
    ("utf-8", "é솔鳶ก🦅", "흑 불계승"),
    ("utf-16le", "é솔鳶ก🦅ਊ", "흑 불계승"),
    ("utf-16be", "é솔鳶ก🦅ਊ", "흑 불계승"),
    ("euc-kr", "솔개뷁똠段", "흑 불계승"),
    ("shift_jis", "ソ表ゾ能ﾄﾞ", "黒中押し勝ち"),
    ("gbk", "时越乗乚聽", "黑中盘胜"),
    ("big5", "許功蓋也包", "黑中盤勝"),
    ("windows-874", "นก่ี", "ขาวยอมแพ้"),
    ("windows-1252", "éßÿ€", "White resigns"),
];

/// Generates a board size and points to try, most of them near a corner so that stones meet. `None`
/// is a pass.
fn attempts() -> impl Strategy<Value = (u8, Vec<Option<Point>>)> {
    (2..=25_u8, 2..=7_u8, any::<bool>()).prop_flat_map(|(size, span, is_far)| {
        let line = move || (0..span.min(size)).prop_map(move |line| if is_far { size - 1 - line } else { line });
        let point = prop_oneof![20 => (line(), line()).prop_map(Some), 2 => (0..size, 0..size).prop_map(Some), 1 => Just(None)];
        (Just(size), vec(point, 0..200))
    })
}

fn color_of(index: usize) -> Color {
    [Color::Black, Color::White][index % 2]
}

fn legal_game() -> impl Strategy<Value = (Ngf, String)> {
    attempts().prop_map(|(size, points)| {
        let mut board = PlainBoard::new(size);
        let mut moves = Vec::new();
        for point in points {
            if board.play(color_of(moves.len()), point).is_ok() {
                let place = point.map_or(vec![], |(x, y)| vec![b'a' + x, b'a' + y]);
                moves
                    .push(["B", "W"][moves.len() % 2].to_owned() + str::from_utf8(&place).unwrap());
            }
        }
        (ngf_of(&moves.join(" ")).with(SIZE, size).with(KOMI, 0), moves.join(" "))
    })
}

fn awkward_name(picks: &[Index], alphabet: &str) -> String {
    let mut pieces: Vec<String> =
        r"]|[|\|:|;|(|)|. |a b|19|3D|PMABBREER".split('|').map(String::from).collect();
    pieces.extend(alphabet.chars().map(String::from));
    picks.iter().map(|pick| pick.get(&pieces).as_str()).collect::<String>().trim().to_owned()
}

/// Generates mostly corrupted records, since random bytes alone would never get past the search for
/// a header.
fn corrupted_input() -> impl Strategy<Value = Vec<u8>> {
    let ngfs = [
        ngf(),
        ngf_of(""),
        ngf().with(WHITE, "솔개 3단"),
        ngf().gi(&["GI1", "IDB[5] 黑胜[EndTxt]"]),
    ];
    let gibs = [
        gib().text,
        gib().short().text,
        gib_of("B Wcc", &["WIT 2", "BAC 1"]).text + "\\RS\nSTO 0 2 1 1 1\n\\RE\n",
    ];
    let records: Vec<_> = ngfs.iter().map(Ngf::text).chain(gibs).collect();
    let words = "\\HS|\\GE\n|\\]|\\[|,|\n|\r|\r\n|\r\r\n|0|19\n|GI|GI0\n|IDB[1]|[EndTxt]|PMABBCCCC\n|PMACWDDDD\r\n|]|\\|\u{a0}|\u{feff}|白胜|1/4|>>|(|\x1b";
    let piece = prop_oneof![
        select(words.split('|').map(Vec::from).collect::<Vec<_>>()),
        vec(any::<u8>(), 0..4)
    ];
    let edits = vec((any::<Index>(), 0..12_usize, piece), 0..8);
    let corrupted = (vec(select(records), 1..4), select(vec!["\n", "\r\n"]), edits).prop_map(
        |(records, end, edits)| {
            let mut bytes = records.concat().replace('\n', end).into_bytes();
            for (at, removed, piece) in edits {
                let at = at.index(bytes.len() + 1);
                bytes.splice(at..bytes.len().min(at + removed), piece);
            }
            bytes
        },
    );
    let as_utf16 = |bytes: Vec<u8>| {
        encode(&format!("\u{feff}{}", String::from_utf8_lossy(&bytes)), "utf-16le")
    };
    prop_oneof![8 => corrupted.clone(), 1 => corrupted.prop_map(as_utf16), 1 => vec(any::<u8>(), 0..400)]
}

/// Encodes the text as a file, with a BOM in UTF-16.
fn encode_file(text: &str, line_end: &str, label: &str) -> Vec<u8> {
    let bom = if label.starts_with("utf-16") { "\u{feff}" } else { "" };
    encode(&(bom.to_owned() + &text.replace('\n', line_end)), label)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_legal_game_round_trips(
        (record, moves) in legal_game(),
        (label, alphabet, result) in select(&ALPHABETS[..]),
        is_named in any::<bool>(),
        line_end in select(vec!["\n", "\r\n", "\r", "\r\r\n"]),
        names in [vec(any::<Index>(), 1..6), vec(any::<Index>(), 1..6)],
    ) {
        let [white, black] = names.map(|picks| awkward_name(&picks, alphabet));
        let text = record
            .with(WHITE, format!("{white} 4D"))
            .with(BLACK, format!("{black} 12K?"))
            .with(RESULT, result)
            .text();
        // A few windows-1252 sequences, such as `é€€`, are also a Han character in UTF-8.
        prop_assume!(label != "windows-1252" || !text.contains("é€€"));
        let mut options = Options::default();
        // Nothing in a record can confirm windows-1252.
        if is_named || result.is_ascii() {
            options.charset = label.parse().ok();
        }
        let conversion = ngf2sgf::convert(&encode_file(&text, line_end, label), &options).unwrap();
        let games = read_sgf(&conversion.sgf);
        prop_assert_eq!(conversion.warnings, []);
        prop_assert_eq!(games[0].get("RE"), Some("B+R"));
        prop_assert_eq!(
            ["PW", "WR", "PB", "BR"].map(|id| games[0].get(id)),
            [&white, "4d", &black, "12k?"].map(Some)
        );
        prop_assert_eq!(&games[0].moves, &moves);
    }

    #[test]
    fn a_legal_gib_game_round_trips(
        (record, moves) in legal_game(),
        (label, alphabet, result) in select(&ALPHABETS[..8]),
        line_end in select(vec!["\n", "\r\n", "\r"]),
        picks in vec(any::<Index>(), 1..6),
    ) {
        let name = awkward_name(&picks, alphabet);
        let text = gib_of(&moves, &[])
            .with("GONGJE:65", &format!("GONGJE:0,LINE:{}", record.lines[SIZE - 1]));
        let text = text
            .with("kestrel (", &format!("{name} ("))
            .with("black wins by resignation", result)
            .text;
        let conversion =
            ngf2sgf::convert(&encode_file(&text, line_end, label), &Options::default()).unwrap();
        let games = read_sgf(&conversion.sgf);
        prop_assert_eq!(conversion.warnings, []);
        prop_assert_eq!((games[0].get("PW"), &games[0].moves), (Some(&*name), &moves));
    }

    /// A trailing space keeps a line off the fast paths of both the splitter and the parser.
    #[test]
    fn the_fast_paths_for_moves_agree_with_the_slow_path(
        (record, _) in legal_game(),
        line_end in select(vec!["\n", "\r\n"]),
        faults in vec((any::<Index>(), 0..9_usize, select(b"ABWZPMbw@[_1".to_vec())), 0..3),
    ) {
        let mut lines: Vec<_> = record.lines.into_iter().map(String::into_bytes).collect();
        for (at, column, byte) in faults {
            let at = at.index(lines.len());
            if at >= COUNT {
                lines[at][column] = byte;
            }
        }
        let read = |end: &str| {
            let twice: Vec<_> = lines
                .iter()
                .chain(&lines)
                .flat_map(|line| [&line[..], end.as_bytes()].concat())
                .collect();
            Reader::new(&twice[..], &Options::default()).collect::<Vec<_>>()
        };
        prop_assert_eq!(read(line_end), read(" \n"));
    }

    #[test]
    fn the_fast_replay_agrees_with_a_plain_one((size, points) in attempts()) {
        let mut plain = PlainBoard::new(size);
        let mut record = GameRecord::default();
        record.size = BoardSize::new(size).unwrap();
        for point in points {
            let color = color_of(record.moves.len());
            record
                .moves
                .push(Move { color, point: point.and_then(|(x, y)| record.size.point(x, y)) });
            let expected =
                plain.play(color, point).map_err(|violation| (record.moves.len(), violation));
            prop_assert_eq!(
                replay(&record).map(drop).map_err(|illegal| (illegal.number, illegal.violation)),
                expected
            );
            if expected.is_err() {
                record.moves.pop();
            }
        }
        let board = replay(&record).unwrap();
        for (x, y) in (0..size).flat_map(|x| (0..size).map(move |y| (x, y))) {
            prop_assert_eq!(
                board.stone_at(record.size.point(x, y).unwrap()),
                plain.stones.get(&(x, y)).copied()
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_bytes_produce_an_error_or_valid_sgf(bytes in corrupted_input(), valid in select(vec![ngf().text(), gib().text])) {
        // The valid record ensures that the property cannot pass on errors alone.
        let is_utf16 = bytes.starts_with(b"\xff\xfe");
        let bytes = [
            encode(&format!("\u{feff}{valid}"), if is_utf16 { "utf-16le" } else { "utf-8" }),
            bytes,
        ]
        .concat();
        let results: Vec<_> = Reader::new(&bytes[..], &Options::default()).collect();
        prop_assert!(results[0].is_ok());
        for result in results {
            let messages = match result {
                Ok(parsed) => {
                    let moves = parsed.record.moves.len();
                    let games = read_sgf(
                        &ngf2sgf::mapper::to_sgf(parsed.record, &Options::default()).to_string(),
                    );
                    prop_assert_eq!(
                        (games.len(), games[0].moves.split_whitespace().count()),
                        (1, moves)
                    );
                    parsed.warnings.into_iter().map(|warning| warning.message).collect()
                }
                Err(error) => error.message,
            };
            prop_assert!(!messages.contains(char::is_control));
        }
    }

    #[test]
    fn the_chunk_size_of_reads_changes_nothing(bytes in corrupted_input(), capacity in 1..40_usize) {
        let at_once: Vec<_> = Reader::new(&bytes[..], &Options::default()).collect();
        let chunked: Vec<_> =
            Reader::new(BufReader::with_capacity(capacity, &bytes[..]), &Options::default())
                .collect();
        prop_assert_eq!(at_once, chunked);
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_truncated_record_always_warns_or_fails((record, _) in legal_game(), is_gi in any::<bool>(), is_second in any::<bool>()) {
        let record = if is_gi { record.gi(&["GI1", "IDB[0] a", "b[EndTxt]"]) } else { record };
        let before = if is_second { ngf().text() } else { String::new() };
        let text = record.text().replace('\n', "\r\n");
        let complete = ngf2sgf::convert((before.clone() + &text).as_bytes(), &Options::default());
        prop_assert_eq!(complete.unwrap().warnings, []);
        for length in 1..text.trim_end().len() {
            let truncated = ngf2sgf::convert(
                (before.clone() + &text[..length]).as_bytes(),
                &Options::default(),
            );
            prop_assert!(
                truncated.map_or(true, |truncated| !truncated.warnings.is_empty()),
                "{}",
                &text[..length]
            );
        }
    }

    #[test]
    fn a_truncated_gib_record_always_warns_or_fails_and_gains_no_move(
        (_, moves) in legal_game(),
        before in select(vec![String::new(), gib().text]),
        after in select(vec![String::new(), gib().text]),
    ) {
        let text = gib_of(&moves, &[]).with("AUSZ", "LINE:25,AUSZ").text.replace(" \n", "\r\n");
        for length in 1..text.trim_end().len() {
            let Ok(truncated) = ngf2sgf::convert(
                [&before, &text[..length], &after].concat().as_bytes(),
                &Options::default(),
            ) else {
                continue;
            };
            prop_assert!(!truncated.warnings.is_empty(), "{}", &text[..length]);
            let games = read_sgf(&truncated.sgf);
            prop_assert!(
                games.iter().all(|game| game.moves == MOVES || moves.starts_with(&game.moves)),
                "{}",
                &text[..length]
            );
        }
    }
}
