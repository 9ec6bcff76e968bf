//! What a program can do with a record.

use std::error::Error as _;
use std::io;

use ngf2sgf::record::{BoardSize, GameRecord, Rank};
use ngf2sgf::{Options, Reader};

use crate::support::*;

fn record_of(text: &str) -> GameRecord {
    Reader::new(text.as_bytes(), &Options::default()).next().unwrap().unwrap().record
}

fn fingerprint(record: &Ngf) -> String {
    record_of(&record.text()).fingerprint().to_string()
}

#[test]
fn the_fingerprint_is_the_documented_hash() {
    let fnv = |bytes: &[u8]| {
        bytes.iter().fold(0xcbf2_9ce4_8422_2325_u64, |hash, &byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
        })
    };
    let even = fnv(&[19, 0, b'B', 2, 3, b'W', 255, 255, b'B', 15, 15]);
    assert_eq!(fingerprint(&ngf_of("Bqd W Bdp W B")), format!("{even:016x}"));
    let handicap = fnv(&[9, 2, 2, 2, 6, 6, b'W', 0, 1]);
    assert_eq!(
        fingerprint(&ngf_of("Wah").with(SIZE, 9).with(HANDICAP, 2)),
        format!("{handicap:016x}")
    );
}

#[test]
fn the_fingerprint_ignores_symmetry_header_and_format_but_no_move() {
    let moves = "Bjj Wdd B Wqc Bfr";
    let expected = fingerprint(&ngf_of(moves));
    for symmetry in 0..8 {
        let transform = |played: &str| {
            let &[color, x, y] = played.as_bytes() else { return played.into() };
            let flip =
                |line: u8, bit: u8| if symmetry & bit == 0 { line } else { b's' - (line - b'a') };
            let (x, y) =
                if symmetry & 4 == 0 { (flip(x, 1), flip(y, 2)) } else { (flip(y, 2), flip(x, 1)) };
            String::from_utf8(vec![color, x, y]).unwrap()
        };
        let transformed = moves.split(' ').map(transform).collect::<Vec<_>>().join(" ") + " W B";
        assert_eq!(fingerprint(&ngf_of(&transformed).with(WHITE, "kite").with(KOMI, 0)), expected);
        assert_eq!(record_of(&gib_of(&transformed, &[]).text).fingerprint().to_string(), expected);
    }
    for other in [
        ngf_of("Bjj Wdd B Wqc"),
        ngf_of("Bjj Wdd Wqc Bfr"),
        ngf_of(moves).with(SIZE, 21),
        ngf_of(moves).with(HANDICAP, 2),
    ] {
        assert_ne!(fingerprint(&other), expected);
    }
}

#[test]
fn values_display_as_in_sgf_and_ranks_sort_by_strength() {
    let record = record_of(&ngf().with(RESULT, "White wins by 2.5").text());
    let texts = [
        record.white.rank.unwrap().to_string(),
        record.outcome.unwrap().to_string(),
        BoardSize::default().to_string(),
    ];
    assert_eq!(texts, ["4d*", "W+2.5", "19"]);
    let ranks = ["30k", "2k", "1k", "1d?", "1d", "1d*", "9d", "1p", "9p"];
    assert!(ranks.map(|value| value.parse::<Rank>().unwrap()).is_sorted_by(|a, b| a < b));
    assert_eq!(ranks.map(|value| value.parse::<Rank>().unwrap().to_string()), ranks);
    assert!(["", "0k", "3", "wren 3d"].iter().all(|text| text.parse::<Rank>().is_err()));
}

#[test]
fn a_game_goes_to_any_writer() {
    let game = ngf2sgf::mapper::to_sgf(record_of(&ngf().text()), &Options::default());
    let mut bytes = Vec::new();
    game.write_to(&mut bytes).unwrap();
    assert_eq!(bytes, game.to_string().as_bytes());
    assert_eq!(game.write_to(&mut [0; 9][..]).unwrap_err().kind(), io::ErrorKind::WriteZero);
}

#[test]
fn a_read_error_keeps_its_source_and_the_error_type_keeps_its_traits() {
    fn assert_traits<
        T: Clone + Eq + Send + Sync + std::panic::RefUnwindSafe + std::panic::UnwindSafe,
    >(
        value: T,
    ) -> T {
        value
    }
    let error = assert_traits(ngf2sgf::Error::from(io::Error::from(io::ErrorKind::TimedOut)));
    assert_eq!(
        error.source().unwrap().downcast_ref::<io::Error>().unwrap().kind(),
        io::ErrorKind::TimedOut
    );
    assert!(crate::error_of("").source().is_none());
}

#[test]
fn the_main_time_is_one_value_in_both_formats() {
    let seconds = |text: &str| record_of(text).main_time.map(|time| time.as_secs());
    assert_eq!(seconds(&ngf().text()), Some(600));
    assert_eq!(seconds(&gib().with("600-30-3", "90-30-3").text), Some(90));
}

#[test]
fn the_mapper_obeys_the_same_options_as_convert() {
    let text = ngf().text();
    let mut options = Options::default();
    options.overrides.push("GN=Final".parse().unwrap());
    options.omitted.push("RU".parse().unwrap());
    let game = ngf2sgf::mapper::to_sgf(record_of(&text), &options);
    assert_eq!((game.get("GN"), game.get("RU")), (Some("Final"), None));
    assert_eq!(game.to_string(), ngf2sgf::convert(text.as_bytes(), &options).unwrap().sgf);
}
