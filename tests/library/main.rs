//! The library, from bytes to SGF that sgf-parse reads back.

mod damaged_streams;
mod encodings;
mod file_variants;
mod gi_dialect;
mod gib;
mod header;
mod limits;
mod moves;
mod names;
mod plain_board;
mod properties;
mod record;
mod replay;
mod results;
mod streams;
#[path = "../support/mod.rs"]
mod support;
mod truncation;
mod writer;

use ngf2sgf::{Error, Options, Reader};
use proptest::test_runner::{Config, RngSeed};
use support::{Game, Ngf, read_sgf};

type Warnings = Vec<(&'static str, u64)>;

/// Returns a proptest config with a fixed seed, so that runs are repeatable. `PROPTEST_CASES`
/// overrides `cases`.
fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |more| more.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(361), failure_persistence: None, ..Config::default() }
}

/// Converts an input with exactly one game. Returns the game, and the code and line of each
/// warning.
fn convert_bytes(bytes: impl AsRef<[u8]>) -> (Game, Warnings) {
    let conversion = ngf2sgf::convert(bytes.as_ref(), &Options::default()).unwrap();
    let mut games = read_sgf(&conversion.sgf);
    assert_eq!(games.len(), 1);
    (
        games.remove(0),
        conversion.warnings.iter().map(|warning| (warning.kind.code(), warning.line)).collect(),
    )
}

fn convert(ngf: &Ngf) -> (Game, Warnings) {
    convert_bytes(ngf.text())
}

fn warnings_of(ngf: &Ngf) -> Warnings {
    let (_, warnings) = convert(ngf);
    warnings
}

/// Converts a record, and asserts that it has no warning.
#[track_caller]
fn convert_clean(ngf: &Ngf) -> Game {
    let (game, warnings) = convert(ngf);
    assert_eq!(warnings, [], "{ngf:?}");
    game
}

fn error_of(bytes: impl AsRef<[u8]>) -> Error {
    ngf2sgf::convert(bytes.as_ref(), &Options::default()).unwrap_err()
}

/// Summarizes each record as `EVENT/MOVES` with ` CODE@LINE` for each warning, or as its error's
/// `CODE@LINE`.
fn outline(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let describe = |parsed: Result<ngf2sgf::ParsedRecord, Error>| match parsed {
        Ok(parsed) => {
            let warnings: Vec<_> = parsed
                .warnings
                .iter()
                .map(|warning| format!(" {}@{}", warning.kind.code(), warning.line))
                .collect();
            let warnings = warnings.concat();
            format!(
                "{}/{}{warnings}",
                parsed.record.event.unwrap_or_default(),
                parsed.record.moves.len()
            )
        }
        Err(error) => format!("{}@{}", error.kind.code(), error.line.unwrap_or(0)),
    };
    Reader::new(bytes.as_ref(), &Options::default()).map(describe).collect()
}

#[test]
fn clean_fixtures_produce_their_sgf_without_a_warning() {
    for path in support::fixtures("clean") {
        let conversion =
            ngf2sgf::convert(&std::fs::read(&path).unwrap(), &Options::default()).unwrap();
        assert_eq!(conversion.sgf, support::expected_sgf(&path), "{path:?}");
        assert_eq!(conversion.warnings, [], "{path:?}");
        assert_eq!(read_sgf(&conversion.sgf).len(), 1);
    }
}
