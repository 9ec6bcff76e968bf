//! Random histories of downloads, edits and runs. sgf-parse is the oracle for what a file contains.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::dry_run::dry_run_then_run;
use crate::support::*;
use crate::*;

/// The number of games in a history. They share a directory, and each has its own events.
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
const OTHER_FLAGS: [&str; 9] =
    ["", "", "", "-u", "-u", "--set RU=AGA", "--set PW=Ma", "--unset PB", "--unset GC"];

/// A choice for each part of a record.
#[derive(Clone, Copy, Debug, Default)]
struct Download {
    choices: [usize; 6],
}

impl Download {
    fn bytes(self) -> Vec<u8> {
        let pick =
            |part: usize, options: &[&'static str]| options[self.choices[part] % options.len()];
        let (name, label) = NAMES[self.choices[0] % NAMES.len()];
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

fn convert(input: &[u8], flags: &str) -> String {
    let mut options = ngf2sgf::Options::default();
    let words: Vec<_> = flags.split(' ').filter(|word| !["", "-u"].contains(word)).collect();
    for pair in words.chunks(2) {
        match pair[0] {
            "-e" => options.charset = pair[1].parse().ok(),
            "--prefer-encoding" => options.preferred_charset = pair[1].parse().ok(),
            "--set" => options.overrides.push(pair[1].parse().unwrap()),
            _ => options.omitted.push(pair[1].parse().unwrap()),
        }
    }
    ngf2sgf::convert(input, &options).unwrap().sgf
}

/// Returns the moves, and the set of (property, value) pairs.
fn content(sgf: &str) -> (String, BTreeSet<(String, String)>) {
    let Game { mut root, moves, comments } = read_sgf(sgf).remove(0);
    root.remove("AP");
    let lines =
        root.iter().flat_map(|(id, text)| text.lines().map(|line| (id.clone(), line.into())));
    (moves, lines.chain(comments.into_iter().map(|(at, text)| (format!("C{at}"), text))).collect())
}

/// Returns whether `a` and `b` are both decodings of the same entry of `NAMES`.
fn are_decodings_of_one_name(a: &str, b: &str) -> bool {
    (0..NAMES.len()).any(|name| {
        let input = Download { choices: [name, 0, 0, 0, 0, 0] }.bytes();
        let sgfs: Vec<_> =
            ENCODING_FLAGS.iter().chain(&[""]).map(|flags| convert(&input, flags)).collect();
        [a, b].iter().all(|text| sgfs.iter().any(|sgf| sgf.contains(&format!("PW[{text}]"))))
    })
}

fn loses_nothing(before: &str, after: &str, flags: &str) -> bool {
    let (old_moves, old) = content(before);
    let (new_moves, new) = content(after);
    let new_value =
        |id: &str| new.iter().find(|(new_id, _)| new_id == id).map(|(_, value)| value.as_str());
    let has_ended = before.contains("RE[?]") && new_value("RE").is_some_and(|value| value != "?");
    new_moves.starts_with(&old_moves)
        && old.difference(&new).all(|(id, text)| {
            let label = text.split(": ").next().unwrap();
            let is_named = flags.contains(&format!("set {id}"));
            let is_superseded = has_ended && (id == "RE" || label == "Result");
            let is_corrected_name = flags.contains(" -e ")
                && new_value(id).is_some_and(|value| are_decodings_of_one_name(text, value));
            let is_updated = flags.contains("-u ")
                && (label == "Komi"
                    || new.iter().any(|(new_id, value)| {
                        new_id == id && (id != "GC" || value.starts_with(label))
                    }));
            is_named || is_superseded || is_corrected_name || is_updated
        })
}

fn split_games(sgf: &str) -> Vec<String> {
    sgf.split("(;FF[4]").skip(1).map(|rest| format!("(;FF[4]{rest}")).collect()
}

/// Sorts the games and removes exact duplicates.
fn deduplicated(mut games: Vec<String>) -> Vec<String> {
    games.sort();
    games.dedup();
    games
}

/// Returns whether each old game can be paired with a distinct new game that `matches` it, by brute
/// force.
fn can_pair(old: &[String], new: &[String], matches: &impl Fn(&str, &str) -> bool) -> bool {
    let Some((first, rest)) = old.split_first() else { return true };
    let others = |at: usize| [&new[..at], &new[at + 1..]].concat();
    (0..new.len()).any(|at| matches(first, &new[at]) && can_pair(rest, &others(at), matches))
}

fn differs_only_in_a_corrected_name(read_output: &str, new_sgf: &str) -> bool {
    let (old_moves, old) = content(read_output);
    let (new_moves, new) = content(new_sgf);
    let differing: Vec<_> = old.symmetric_difference(&new).collect();
    old_moves == new_moves
        && matches!(differing[..], [(_, a), (_, b)] if are_decodings_of_one_name(a, b))
}

proptest! {
    #![proptest_config(Config { cases: 8, max_shrink_iters: 0, rng_seed: RngSeed::Fixed(361), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_run_loses_data_without_a_flag_or_silently_leaves_an_output_stale(
        starts in vec(any::<[u8; 6]>(), GAMES),
        steps in vec((vec(event(), GAMES), select(&OTHER_FLAGS[..]), 0..9_usize), 12),
    ) {
        let dir = TestDir::new(&[]);
        let mut downloads: Vec<_> =
            starts.iter().map(|choices| Download { choices: choices.map(usize::from) }).collect();
        let read_output =
            |game: usize| fs::read_to_string(dir.path(format!("out/{game}.sgf"))).ok();
        for (events, flag, encoding) in steps {
            for (game, event) in events.into_iter().enumerate() {
                let output = format!("out/{game}.sgf");
                match (event, read_output(game)) {
                    (Event::Download { part, choice }, _) => downloads[game].choices[part] = choice,
                    (Event::Edit, Some(sgf)) => {
                        dir.write(output, sgf.replace("SZ[", "GN[mine]SZ["));
                    }
                    (Event::Delete, Some(_)) => fs::remove_file(dir.path(output)).unwrap(),
                    _ => {}
                }
                dir.write(format!("in/{game}.ngf"), downloads[game].bytes());
            }
            let flags = format!("{flag} {}", ENCODING_FLAGS.get(encoding).unwrap_or(&""));
            let before: Vec<_> = (0..GAMES).map(read_output).collect();
            let result = dry_run_then_run(&dir, &format!("in -d out {flags}"));
            for (game, before) in before.into_iter().enumerate() {
                let after = read_output(game).unwrap();
                let new_sgf = convert(&downloads[game].bytes(), &flags);
                let is_named = result.stderr.contains(&format!("out/{game}.sgf"));
                let Some(before) = before else {
                    prop_assert_eq!(after, new_sgf);
                    continue;
                };
                if before.contains("mine") {
                    prop_assert_eq!(after, before);
                } else if before != after {
                    prop_assert!(is_named && after == new_sgf);
                    prop_assert!(
                        loses_nothing(&before, &after, &flags),
                        "{flags}\n{before}{after}"
                    );
                } else if after == new_sgf {
                    prop_assert!(!is_named);
                } else if is_named {
                    prop_assert_eq!(result.code, 1);
                } else {
                    prop_assert!(
                        differs_only_in_a_corrected_name(&after, &new_sgf),
                        "{flags}\n{after}{new_sgf}"
                    );
                }
            }
        }
    }

    #[test]
    fn a_collection_loses_no_game_however_its_inputs_come_go_fail_and_are_copied(
        starts in vec(any::<[u8; 6]>(), 4),
        steps in vec(
            (
                event(),
                0..4_usize,
                Just([0, 1, 2, 3]).prop_shuffle(),
                0..5_usize,
                select(&OTHER_FLAGS[..]),
                0..12_usize,
                0..12_usize,
                0..12_usize,
            ),
            20,
        ),
    ) {
        let dir = TestDir::new(&[]);
        let mut downloads: Vec<_> =
            starts.iter().map(|choices| Download { choices: choices.map(usize::from) }).collect();
        for (event, game, order, count, flag, encoding, copied, damaged) in steps {
            let flags = format!("{flag} {}", ENCODING_FLAGS.get(encoding).unwrap_or(&""));
            if let Event::Download { part, choice } = event {
                downloads[game].choices[part] = choice;
            }
            let mut order = order[..if count == 0 { 3 } else { 4 }].to_vec();
            if let Some(&game) = order.get(copied) {
                order.push(game);
            }
            let mut inputs: Vec<_> = order.iter().map(|&game| downloads[game].bytes()).collect();
            // The damaged input either replaces one of the games or is an extra input.
            let has_failure = damaged < 6;
            if has_failure && damaged < inputs.len() {
                inputs.remove(damaged);
            }
            for (index, bytes) in inputs.iter().enumerate() {
                dir.write(format!("{index}.ngf"), bytes);
            }
            dir.write("joined.ngf", inputs.concat());
            dir.write(
                "damaged.ngf",
                if damaged % 2 == 0 { game_with_error() } else { String::new() },
            );
            let new_sgf = convert(&inputs.concat(), &flags);
            let names: Vec<_> = (0..inputs.len()).map(|index| format!("{index}.ngf ")).collect();
            let named = names.concat() + if has_failure { "damaged.ngf " } else { "" };
            for (arguments, output, code) in [
                (named + "-o all.sgf", "all.sgf", i32::from(has_failure)),
                ("joined.ngf -d out".into(), "out/joined.sgf", 0),
            ] {
                let mut before = fs::read_to_string(dir.path(output)).unwrap_or_default();
                if matches!(event, Event::Edit) && !before.is_empty() {
                    before = before.replacen("SZ[", "GN[mine]SZ[", 1);
                    dir.write(output, &before);
                }
                let result = dry_run_then_run(&dir, &format!("{arguments} {flags}"));
                let after = dir.read(output);
                let old = deduplicated(split_games(&before));
                let new = split_games(&new_sgf);
                let history =
                    format!("{arguments} {flags}\n{before}\n{new_sgf}\n{}", result.stderr);
                if before.contains("mine") {
                    prop_assert!(
                        after == before && (result.code == 1 || output != "all.sgf"),
                        "{history}"
                    );
                } else if after == new_sgf {
                    prop_assert!(
                        result.code == code
                            && can_pair(&old, &new, &|a, b| loses_nothing(a, b, &flags)),
                        "{history}"
                    );
                } else {
                    let is_corrected_name =
                        |a: &str, b: &str| a == b || differs_only_in_a_corrected_name(a, b);
                    prop_assert!(
                        after == before && !can_pair(&old, &new, &|a, b| a == b),
                        "{history}"
                    );
                    let is_refused = result.code == 1 && result.stderr.contains("not replacing");
                    prop_assert!(
                        is_refused
                            || (result.code == code
                                && can_pair(&deduplicated(new), &old, &is_corrected_name)),
                        "{history}"
                    );
                }
                if after != new_sgf && count > 1 {
                    dry_run_then_run(&dir, &format!("{arguments} -f")).exits(code);
                }
            }
        }
    }
}
