//! Random histories of downloads, edits and runs. sgf-parse is the judge of what a file holds.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::support::*;
use crate::*;

/// Each history is lived by this many games in one folder, and each game has its own events.
const GAMES: usize = 25;
const NAMES: [(&str, &str); 6] = [
    ("kestrel", "utf-8"),
    ("kite", "utf-8"),
    ("", "utf-8"),
    ("清风", "gbk"),
    ("돌부쳐", "euc-kr"),
    ("돌부처", "euc-kr"),
];
const ENCODING_FLAGS: [&str; 3] = ["-e gbk", "-e cp949", "--prefer-encoding gbk"];
const OTHER_FLAGS: [&str; 8] =
    ["", "", "", "-u", "--set RU=AGA", "--set PW=Ma", "--unset PB", "--unset GC"];

/// A choice for each part of a record.
#[derive(Clone, Copy, Debug, Default)]
struct Download([usize; 6]);

impl Download {
    fn bytes(self) -> Vec<u8> {
        let pick = |part: usize, options: &[&'static str]| options[self.0[part] % options.len()];
        let (name, label) = NAMES[self.0[0] % NAMES.len()];
        let record = ngf_of(pick(1, &["", "Bcg Wgc", "Bcg Wgc Bgg", MOVES, MOVES, "Bcg Wcc"]))
            .with(WHITE, format!("{name} 1D"))
            .with(KOMI, pick(2, &["6", "5", "six"]))
            .with(DATE, pick(3, &["20190412 [20:15]", "20190412 [21:00]", "20190413"]))
            .with(RESULT, pick(4, &["Progressing!", "Black wins by resign!", "White wins", ""]));
        let record = match pick(5, &["", "", "", "[0] Hm", "[0] Oh", "[9] Late"]) {
            "" => record,
            comment => record.gi(&["GI1", &format!("IDB{comment}[EndTxt]")]),
        };
        encode(&record.text(), label)
    }
}

#[derive(Clone, Debug)]
enum Event {
    Nothing,
    Download { part: usize, choice: usize },
    Edit,
    Delete,
}

fn event() -> impl Strategy<Value = Event> {
    prop_oneof![
        5 => Just(Event::Nothing),
        12 => (0..6_usize, 0..12_usize).prop_map(|(part, choice)| Event::Download { part, choice }),
        1 => Just(Event::Edit),
        4 => Just(Event::Delete),
    ]
}

fn converted(input: &[u8], flags: &str) -> String {
    let mut options = ngf2sgf::Options::default();
    for pair in Vec::from_iter(flags.split(' ').filter(|it| !["", "-u"].contains(it))).chunks(2) {
        match pair[0] {
            "-e" => options.charset = pair[1].parse().ok(),
            "--prefer-encoding" => options.preferred_charset = pair[1].parse().ok(),
            "--set" => options.overrides.extend(pair[1].parse()),
            _ => options.omitted.extend(pair[1].parse::<ngf2sgf::sgf::InfoId>()),
        }
    }
    ngf2sgf::convert(input, &options).unwrap().sgf
}

/// The moves, and each value with the id of its property.
fn content(sgf: &str) -> (String, BTreeSet<(String, String)>) {
    let Game { mut root, moves, comments } = read_sgf(sgf).remove(0);
    root.remove("AP");
    let lines = root.iter().flat_map(|(id, text)| text.lines().map(|it| (id.clone(), it.into())));
    (moves, lines.chain(comments.into_iter().map(|(at, text)| (format!("C{at}"), text))).collect())
}

/// Whether one of the names can give both of these, with some flags.
fn are_one_name(a: &str, b: &str) -> bool {
    (0..NAMES.len()).any(|name| {
        let input = Download([name, 0, 0, 0, 0, 0]).bytes();
        let sgfs =
            Vec::from_iter(ENCODING_FLAGS.iter().chain(&[""]).map(|it| converted(&input, it)));
        [a, b].iter().all(|text| sgfs.iter().any(|it| it.contains(&format!("PW[{text}]"))))
    })
}

fn check_nothing_is_lost(before: &str, after: &str, flags: &str) {
    let ((old_moves, old), (new_moves, new)) = (content(before), content(after));
    assert!(new_moves.starts_with(&old_moves), "{flags}\n{before}{after}");
    let successor = |id: &str| new.iter().find(|it| it.0 == id).map(|it| &*it.1);
    let has_ended = before.contains("RE[?]") && successor("RE").is_some_and(|it| it != "?");
    for (id, text) in old.difference(&new) {
        let label = text.split(": ").next().unwrap();
        let is_named = flags.contains(&format!("set {id}"));
        let gave_way = has_ended && (id == "RE" || label == "Result");
        let is_mended = ENCODING_FLAGS.iter().any(|it| flags.contains(it))
            && successor(id).is_some_and(|it| are_one_name(text, it));
        let is_corrected = flags.contains("-u ")
            && (label == "Komi"
                || new.iter().any(|it| it.0 == *id && (id != "GC" || it.1.starts_with(label))));
        assert!(is_named || gave_way || is_mended || is_corrected, "{id} {flags}\n{before}{after}");
    }
}

fn check_only_a_name_is_mended(stored: &str, fresh: &str, flags: &str) {
    let ((old_moves, old), (new_moves, new)) = (content(stored), content(fresh));
    let differing = Vec::from_iter(old.symmetric_difference(&new));
    let is_mended = matches!(differing[..], [a, b] if are_one_name(&a.1, &b.1));
    assert!(old_moves == new_moves && is_mended, "{flags}\n{stored}{fresh}");
}

proptest! {
    #![proptest_config(Config { cases: 8, max_shrink_iters: 0, rng_seed: RngSeed::Fixed(361), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_run_loses_what_its_flags_do_not_name_or_leaves_an_output_stale_in_silence(
        starts in vec(any::<[u8; 6]>(), GAMES),
        steps in vec((vec(event(), GAMES), select(&OTHER_FLAGS[..]), 0..9_usize), 12),
    ) {
        let tree = Tree::of(&[]);
        let mut downloads = Vec::from_iter(starts.iter().map(|it| Download(it.map(usize::from))));
        let stored = |game: usize| fs::read_to_string(tree.path(format!("out/{game}.sgf"))).ok();
        for (events, flag, encoding) in steps {
            for (game, event) in events.into_iter().enumerate() {
                let output = format!("out/{game}.sgf");
                match (event, stored(game)) {
                    (Event::Download { part, choice }, _) => downloads[game].0[part] = choice,
                    (Event::Edit, Some(sgf)) => tree.write(output, sgf.replace("SZ[", "GN[mine]SZ[")),
                    (Event::Delete, Some(_)) => fs::remove_file(tree.path(output)).unwrap(),
                    _ => {}
                }
                tree.write(format!("in/{game}.ngf"), downloads[game].bytes());
            }
            let flags = format!("{flag} {}", ENCODING_FLAGS.get(encoding).unwrap_or(&""));
            let before = Vec::from_iter((0..GAMES).map(stored));
            let ran = tree.run(&format!("in -d out {flags}"));
            for (game, before) in before.into_iter().enumerate() {
                let (after, fresh) = (stored(game).unwrap(), converted(&downloads[game].bytes(), &flags));
                let is_named = ran.stderr.contains(&format!("out/{game}.sgf"));
                match before {
                    None => prop_assert_eq!(after, fresh),
                    Some(before) if before.contains("mine") => prop_assert_eq!(after, before),
                    Some(before) if before != after => {
                        prop_assert!(is_named && after == fresh);
                        check_nothing_is_lost(&before, &after, &flags);
                    }
                    Some(_) if after == fresh => prop_assert!(!is_named),
                    Some(_) if is_named => prop_assert_eq!(ran.code, 1),
                    Some(_) => check_only_a_name_is_mended(&after, &fresh, &flags),
                }
            }
        }
    }
}
