//! The splitter's contract, over both dialects and every kind of damage.

use ngf2sgf::record::GameRecord;
use ngf2sgf::{Options, Reader};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::support::*;
use crate::{outline, seeded};

const JUNK: [&str; 20] = [
    "",
    "bye",
    "0",
    "9",
    "19",
    "GI",
    "GI0",
    "GI1",
    "GIcup",
    "PM league",
    "PMasterGo",
    "PMaster",
    "PMABBCCCC",
    "PMZZWDDDD",
    "IDB[1] hm",
    "IDB[1] hm[EndTxt]",
    "[EndTxt]",
    "(;SZ[9])",
    "\\HS",
    "20190412",
];

#[derive(Clone, Debug)]
enum Damage {
    TruncateEnd(Index),
    TruncateStart(Index),
    RemoveLines(Index, usize),
    Replace(Index, &'static str),
    Insert(Index, &'static str),
    Join(Index),
    Duplicate(Index),
    Swap(Index),
    OnlyJunk(Vec<&'static str>),
}

fn damage() -> impl Strategy<Value = Damage> {
    let at = any::<Index>;
    let junk = || select(&JUNK[..]);
    prop_oneof![
        3 => at().prop_map(Damage::TruncateEnd),
        2 => at().prop_map(Damage::TruncateStart),
        2 => (at(), 1..4_usize).prop_map(|(at, count)| Damage::RemoveLines(at, count)),
        1 => (at(), junk()).prop_map(|(at, junk)| Damage::Replace(at, junk)),
        1 => (at(), junk()).prop_map(|(at, junk)| Damage::Insert(at, junk)),
        1 => at().prop_map(Damage::Join),
        1 => at().prop_map(Damage::Duplicate),
        1 => at().prop_map(Damage::Swap),
        2 => vec(junk(), 1..4).prop_map(Damage::OnlyJunk),
    ]
}

fn damaged(record: &Ngf, damage: &Damage) -> String {
    let text = record.text();
    let mut lines = record.lines.clone();
    let line = |at: &Index| at.index(record.lines.len() - 1);
    match damage {
        Damage::TruncateEnd(at) => return text[..at.index(text.len())].into(),
        Damage::TruncateStart(at) => return text[at.index(text.len())..].into(),
        Damage::RemoveLines(at, count) => {
            lines.drain(line(at)..record.lines.len().min(line(at) + count));
        }
        Damage::Replace(at, junk) => lines[line(at)] = junk.to_string(),
        Damage::Insert(at, junk) => lines.insert(line(at), junk.to_string()),
        Damage::Join(at) => {
            let below = lines.remove(line(at) + 1);
            lines[line(at)] += &below;
        }
        Damage::Duplicate(at) => lines.insert(line(at), lines[line(at)].clone()),
        Damage::Swap(at) => lines.swap(line(at), line(at) + 1),
        Damage::OnlyJunk(junk) => return junk.join("\n") + "\n",
    }
    Ngf { lines }.text()
}

fn valid_record() -> impl Strategy<Value = Ngf> {
    let moves = [
        "",
        "Bcc",
        "Bcc Wdd",
        "Bcc W Bdd W",
        MOVES,
        "Baa Wbb Bcc Wdd Bee Wff Bgg Whh Bia Wib Bic Wid",
    ];
    let tails: [Option<&[&str]>; 6] = [
        None,
        None,
        None,
        Some(&["GI0"]),
        Some(&["GI1", "IDB[0] welcome[EndTxt]"]),
        Some(&["GI2", "IDB[0] a[EndTxt]", "IDB[0] see", "19", "PMABBCCCC", "GI[EndTxt]"]),
    ];
    let titles = ["Club night", "Club night", "PM league", "GIants", "2006", "PMasterGo"];
    let names =
        ["marten 3D", "marten 3D", "pmlord 2D", "PMABBREER", "pmnewbies", "GIant 1K", "4k 5K", ""];
    let header =
        (select(titles.to_vec()), select(names.to_vec()), select(vec![9, 19]), any::<bool>());
    (select(moves.to_vec()), header, select(tails.to_vec())).prop_map(
        |(moves, (title, black, size, has_place), tail)| {
            let record = ngf_of(moves).with(EVENT, title).with(BLACK, black).with(SIZE, size);
            let record = if has_place { record } else { record.with(PLACE, "") };
            tail.map_or(record.clone(), |tail| record.gi(tail))
        },
    )
}

/// Generates records, some of them damaged. White's name identifies each.
fn stream() -> impl Strategy<Value = Vec<(Ngf, Option<Damage>)>> {
    vec((valid_record(), proptest::option::weighted(0.5, damage())), 2..5).prop_map(
        |mut records| {
            for (number, (record, _)) in records.iter_mut().enumerate() {
                for line in &mut record.lines {
                    *line = line.replace("kestrel", &format!("w{number}x"));
                }
            }
            records
        },
    )
}

fn parse_games(text: &str) -> Vec<GameRecord> {
    Reader::new(text.as_bytes(), &Options::default())
        .flatten()
        .map(|parsed| parsed.record)
        .collect()
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn a_valid_record_that_starts_a_line_converts_whatever_surrounds_it(records in stream()) {
        let pieces: Vec<_> = records
            .iter()
            .map(|(record, damage)| match damage {
                Some(damage) => damaged(record, damage).trim_end_matches('\n').to_owned() + "\n",
                None => record.text(),
            })
            .collect();
        let text = pieces.concat();
        let found = parse_games(&pieces.concat());
        // A GIB line in or above the first header makes the input GIB, and it must then have an
        // error.
        let mut splitter = ngf2sgf::Splitter::new(text.as_bytes(), &Options::default());
        let has_error = splitter.any(|raw| raw.and_then(|raw| raw.parse()).is_err());
        if splitter.format() == ngf2sgf::Format::Gib {
            prop_assert!(has_error && text.contains("\\HS"), "{}", text);
            return Ok(());
        }
        for (index, (record, _)) in
            records.iter().enumerate().filter(|(_, (_, damage))| damage.is_none())
        {
            let alone = parse_games(&record.text()).remove(0);
            // A stray move directly below a record is indistinguishable from the record's own next
            // move.
            let below = pieces[index + 1..].concat();
            let last = record.lines.last().unwrap();
            let next = format!("PMA{}", char::from(b'B' + alone.moves.len() as u8));
            if [&next, last]
                .iter()
                .any(|start| start.starts_with("PM") && below.trim_start().starts_with(*start))
            {
                continue;
            }
            let Some(game) = found.iter().find(|game| game.white == alone.white) else {
                return Err(TestCaseError::fail(format!("lost game {index} of\n{text}")));
            };
            let mut expected = alone.clone();
            // Below damage, the title may be ambiguous.
            let note = format!("Title: {}", record.lines[0]);
            if game.notes.contains(&note)
                && records[..index].iter().any(|(_, damage)| damage.is_some())
            {
                expected.event = None;
                expected.notes.insert(0, note);
            }
            // Stray comments below a `GI` record are indistinguishable from its own.
            if record.lines[1].starts_with("GI")
                && records.get(index + 1).is_some_and(|(_, damage)| damage.is_some())
            {
                prop_assert!(
                    alone.comments.iter().all(|(at, own)| game.comments[at].starts_with(own)),
                    "{}",
                    text
                );
                expected.comments.clone_from(&game.comments);
                expected.notes.clone_from(&game.notes);
            }
            prop_assert_eq!(game, &expected, "\n{}", text);
        }
    }

    #[test]
    fn no_game_goes_missing_without_an_error(records in stream(), omits_newline in any::<bool>()) {
        let pieces: Vec<_> = records
            .iter()
            .map(|(record, damage)| {
                let text = damage.as_ref().map_or(record.text(), |damage| damaged(record, damage));
                text.trim_end_matches('\n').to_owned() + if omits_newline { "" } else { "\n" }
            })
            .collect();
        // A game is recognizable by a complete header, or by its opening moves.
        let header = |record: &Ngf| record.clone().take_lines(COUNT - 1).text();
        let headers = pieces
            .iter()
            .zip(&records)
            .filter(|(piece, (record, _))| piece.contains(&header(record)));
        let openings = pieces.iter().filter(|piece| {
            ["\nPMABB", "\nPMACW", "\nPMADB"].iter().all(|start| piece.contains(start))
        });
        let text = pieces.concat();
        let games = headers.count().max(openings.count());
        if let Ok(found) =
            Reader::new(text.as_bytes(), &Options::default()).collect::<Result<Vec<_>, _>>()
        {
            // A game between the start of one comment and the end of another is a valid comment.
            let comments = found.iter().filter(|parsed| {
                parsed.warnings.iter().all(|warning| warning.kind.code() != "cut-comment")
            });
            let quoted =
                comments.flat_map(|parsed| parsed.record.comments.values()).map(|comment| {
                    comment.matches("\nPMABB").count().max(comment.matches("4D*").count())
                });
            prop_assert!(
                found.len() + quoted.sum::<usize>() >= games,
                "{} of {} games in\n{}",
                found.len(),
                games,
                text
            );
        }
    }
}

/// The (label, BOM, name) of each encoding, with a name that the encoding can represent.
const ENCODINGS: [(&str, &str, &str); 13] = [
    ("utf-8", "", "kestrel"),
    ("utf-8", "", "황조롱이"),
    ("utf-8", "\u{feff}", "红隼"),
    ("euc-kr", "", "황조롱이"),
    ("shift_jis", "", "ﾁｮｳｹﾞﾝ坊"),
    ("gbk", "", "红隼"),
    ("big5", "", "紅隼"),
    ("windows-874", "", "เหยี่ยว"),
    ("windows-1252", "", "Faucón"),
    ("utf-16le", "\u{feff}", "上不《隼》"),
    ("utf-16be", "\u{feff}", "上不《隼》"),
    ("utf-16le", "", "kestrel"),
    ("utf-16be", "", "황조롱이"),
];

fn encode_file(record: &str, (label, bom, name): (&str, &str, &str), line_end: &str) -> Vec<u8> {
    encode(&(bom.to_owned() + &record.replace("kestrel", name).replace('\n', line_end)), label)
}

fn records_of_both_formats() -> Vec<String> {
    let ngfs =
        [ngf(), ngf_of(""), ngf().gi(&["GI1", "IDB[1] hm[EndTxt]"])].map(|record| record.text());
    [&ngfs[..], &[gib().text, gib_of("", &[]).short().text, gib().text + "\\RS\nnotes\n\\RE\n"]]
        .concat()
}

/// Returns whether the concatenated files yield either all their games or an error.
fn loses_no_game(files: &[Vec<u8>]) -> bool {
    let found: Result<Vec<_>, _> = Reader::new(&files.concat()[..], &Options::default()).collect();
    found.map_or(true, |games| games.len() == files.len())
}

#[test]
fn no_game_goes_missing_where_two_encodings_or_formats_meet() {
    let records = records_of_both_formats();
    let files = || records.iter().flat_map(|record| ENCODINGS.map(|encoding| (record, encoding)));
    for (first, first_encoding) in files() {
        for (second, encoding) in files() {
            for first in [&first[..], first.trim_end()] {
                let files =
                    [encode_file(first, first_encoding, "\n"), encode_file(second, encoding, "\n")];
                assert!(loses_no_game(&files), "{first_encoding:?} {encoding:?}\n{first}{second}");
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn no_game_goes_missing_among_files_of_any_encodings_and_line_ends(
        files in vec((select(records_of_both_formats()), select(&ENCODINGS[..]), select(vec!["\n", "\r\n", "\r"]), any::<bool>()), 2..5),
    ) {
        let files: Vec<_> = files
            .iter()
            .map(|(record, encoding, line_end, omits_newline)| {
                encode_file(
                    if *omits_newline { record.trim_end() } else { record },
                    *encoding,
                    line_end,
                )
            })
            .collect();
        prop_assert!(loses_no_game(&files));
    }
}

#[test]
fn other_encodings_after_utf16_get_the_advice_to_convert_separately() {
    for (record, line) in [(ngf().text(), 18), (gib().text, 20)] {
        // The longest input decodes as one line that exceeds the length limit.
        for after in
            [record.clone().into_bytes(), encode(&record, "utf-16be"), record.repeat(900).into()]
        {
            let bytes = [encode(&format!("\u{feff}{record}"), "utf-16le"), after].concat();
            assert_eq!(outline(&bytes), ["Club night/5".into(), format!("other-format@{line}")]);
            assert!(crate::error_of(bytes).message.contains("convert those files separately"));
        }
    }
}

#[test]
fn utf16_text_with_the_bytes_of_line_ends_is_only_text() {
    let words = "《不上不下》「19名」上上上上上上上上上上上上 9";
    for label in ["utf-16le", "utf-16be"] {
        let text = format!("\u{feff}{}{words}\n", ngf().with(EVENT, words).text());
        assert_eq!(outline(encode(&text, label)), [format!("{words}/5 trailing-text@18")]);
    }
}

#[test]
fn known_cases_of_damage_do_not_lose_an_adjacent_game() {
    let current = ngf().text();
    let gi = ngf().gi(&["GI1", "IDB[5] hm[EndTxt]"]).text();
    let pm = ngf().with(EVENT, "PM league").with(WHITE, "pmking 3D").with(BLACK, "pmlord 2D");
    for (text, expected) in [
        (pm.text(), &["PM league/5"][..]),
        (format!("GIcup\nGIwren 1D\n{gi}"), &["no-header@1", "Club night/5"]),
        (format!("{gi}GI\n{gi}"), &["Club night/5 trailing-text@19", "Club night/5"]),
        (current.clone() + &current.replace("\nPMAB", "PMAB"), &["Club night/5", "no-header@18"]),
        (gi[..gi.len() - 9].to_owned() + &gi, &["Club night/5 cut-comment@18", "/5 bad-title@18"]),
        (current.clone() + "(;GM[1];B[pd])\n", &["Club night/5", "other-format@18"]),
        (current.clone() + "PMaster\n", &["Club night/5 cut-move@18"]),
    ] {
        assert_eq!(outline(&text), expected, "{text}");
    }
}

#[test]
fn the_example_in_the_splitters_docs_holds() {
    let first = ngf_of("Bqd Wdd").with(EVENT, "Rated game");
    let last = ngf_of("").with(EVENT, "Spring cup").with(SIZE, 9);
    let text = first.text() + &ngf().with(SIZE, 9).take_lines(4).text() + &last.text();
    assert_eq!(outline(text), ["Rated game/2", "no-header@15", "/0 bad-title@19"]);
}
