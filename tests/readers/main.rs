//! Checks that third-party programs read our SGF. `.ci/run` installs them and runs these tests.

#[path = "../support/mod.rs"]
mod support;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{env, fs};

use assert_cmd::Command;
use ngf2sgf::record::{Color, GameRecord};
use ngf2sgf::{Options, Reader};

/// Converts each clean fixture into `directory`. Returns its record and the path of its SGF.
fn convert_fixtures(directory: &tempfile::TempDir) -> Vec<(GameRecord, PathBuf)> {
    let convert = |path: PathBuf| {
        let record = Reader::new(&*fs::read(&path).unwrap(), &Options::default())
            .next()
            .unwrap()
            .unwrap()
            .record;
        let sgf = directory.path().join(path.file_name().unwrap()).with_extension("sgf");
        fs::write(&sgf, ngf2sgf::mapper::to_sgf(record.clone(), &Options::default()).to_string())
            .unwrap();
        (record, sgf)
    };
    support::fixtures("clean").into_iter().map(convert).collect()
}

/// Returns the final stones of one colour as GTP vertices.
fn our_stones(record: &GameRecord, color: Color) -> BTreeSet<String> {
    let board = ngf2sgf::replay::replay(record).unwrap();
    let lines = record.size.lines();
    let points = (0..lines).flat_map(|x| (0..lines).filter_map(move |y| record.size.point(x, y)));
    let letter = |column: u8| char::from(b"ABCDEFGHJKLMNOPQRSTUVWXYZ"[usize::from(column)]);
    let stones = points.filter(|&point| board.stone_at(point) == Some(color));
    stones.map(|point| format!("{}{}", letter(point.column()), lines - point.row())).collect()
}

fn assert_same_position(record: &GameRecord, black_and_white: &[&str]) {
    let theirs: Vec<BTreeSet<String>> = black_and_white
        .iter()
        .map(|line| line.split_whitespace().map(String::from).collect())
        .collect();
    assert_eq!(
        theirs,
        [Color::Black, Color::White].map(|color| our_stones(record, color)),
        "{record:?}"
    );
}

#[test]
#[ignore = "needs GNU Go, on the PATH or named by $GNUGO"]
fn gnu_go_reaches_our_final_position() {
    for (record, sgf) in convert_fixtures(&tempfile::tempdir().unwrap()) {
        let mut gnugo = Command::new(env::var_os("GNUGO").unwrap_or("gnugo".into()));
        let commands = format!("loadsgf {}\nlist_stones black\nlist_stones white\n", sgf.display());
        let assert =
            gnugo.args(["--mode", "gtp"]).write_stdin(commands).assert().success().stderr("");
        let stdout = String::from_utf8_lossy(&assert.get_output().stdout);
        let replies =
            stdout.split_terminator("\n\n").map(|reply| reply.strip_prefix('=').expect(reply));
        assert_same_position(&record, &replies.collect::<Vec<_>>()[1..]);
    }
}

#[test]
#[ignore = "needs sgfmill, in python3 or in the Python named by $PYTHON"]
fn sgfmill_reads_every_value_and_reaches_our_final_position() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/readers/load_with_sgfmill.py");
    for (record, sgf) in convert_fixtures(&tempfile::tempdir().unwrap()) {
        let mut python = Command::new(env::var_os("PYTHON").unwrap_or("python3".into()));
        let assert =
            python.env("PYTHONUTF8", "1").arg(script).arg(&sgf).assert().success().stderr("");
        let stdout = String::from_utf8_lossy(&assert.get_output().stdout);
        let lines: Vec<_> = stdout.lines().collect();
        assert_eq!(
            lines[..2],
            [&record.black, &record.white].map(|player| player.name.as_deref().unwrap())
        );
        assert_same_position(&record, &lines[2..]);
    }
}
