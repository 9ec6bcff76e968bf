use ngf2sgf::Options;
use ngf2sgf::sgf::GameInfo;

use crate::convert_clean;
use crate::support::*;

fn sgf_with(overrides: &[&str]) -> String {
    let mut options = Options::default();
    options.overrides = overrides.iter().map(|text| text.parse().unwrap()).collect();
    ngf2sgf::convert(ngf().text().as_bytes(), &options).unwrap().sgf
}

#[test]
fn text_cannot_break_out_of_its_value() {
    let name = r"x];B[aa]C[\";
    let game = convert_clean(&ngf().with(WHITE, format!("{name} 1D")));
    assert_eq!((game.get("PW"), &*game.moves), (Some(name), MOVES));
    assert!(sgf_with(&[r"GN=[a]:\"]).contains(r"GN[[a\]:\\]"));
}

#[test]
fn control_characters_become_spaces_but_text_keeps_its_lines() {
    let sgf = sgf_with(&["GN=a\tb\nc\u{1b}d\u{9b}e\u{7f}f", "GC=a\r\nb\0c"]);
    assert!(sgf.contains("GN[a b c d e f]") && sgf.contains("GC[a\nb c]"), "{sgf}");
}

#[test]
fn an_override_adds_or_replaces_and_the_last_one_wins() {
    let game = read_sgf(&sgf_with(&["RU=AGA", "KM=-3", "RU=a=b"])).remove(0);
    assert_eq!((game.get("RU"), game.get("KM")), (Some("a=b"), Some("-3")));
}

#[test]
fn every_game_info_property_can_be_set() {
    let texts =
        "AN BR BT CP EV GC GN ON OT PB PC PW RO RU SO US WR WT".split(' ').map(|id| (id, "x"));
    let dates = [
        "2019",
        "2019-04",
        "2019-04,05",
        "2019-04-12,13",
        "2019-04-30,05-01",
        "2019-12-31,2020-01-01",
    ];
    let results = ["0", "Draw", "Void", "?", "B+", "W+0.5", "B+Resign", "W+T"];
    let typed =
        dates.map(|value| ("DT", value)).into_iter().chain(results.map(|value| ("RE", value)));
    for (id, value) in texts.chain(typed).chain([("KM", "7.25"), ("TM", "90")]) {
        assert_eq!(read_sgf(&sgf_with(&[&format!("{id}={value}")]))[0].get(id), Some(value));
    }
}

#[test]
fn an_invalid_property_fails_to_parse() {
    let ids = "HA=2|SZ=9|C=x|B=aa|AP=x|ID=1|BS=1|XX=1|ru=x|RU|=x";
    let values = "RU=|GC= |KM=six|KM=6,5|KM=.5|KM=1e3|TM=NaN|RE=won|RE=B+-3|DT=today|DT=2019-02-30|DT=2019-4-2|DT=2019,05|DT=04-12|DT=2019-04-12-01";
    for text in ids.split('|').chain(values.split('|')) {
        assert!(text.parse::<GameInfo>().is_err(), "{text}");
    }
}

#[test]
fn any_property_can_be_left_out() {
    let mut options = Options::default();
    options.overrides.push("GN=x".parse().unwrap());
    options.omitted = ["RU", "PW", "GN"].map(|id| id.parse().unwrap()).into();
    let game =
        read_sgf(&ngf2sgf::convert(ngf().text().as_bytes(), &options).unwrap().sgf).remove(0);
    assert_eq!(["RU", "PW", "GN", "PB"].map(|id| game.get(id)), [None, None, None, Some("marten")]);
}
