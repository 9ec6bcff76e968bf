//! A line of the index: one record.

use ngf2sgf::ParsedRecord;
use ngf2sgf::record::Fingerprint;
use ngf2sgf::sgf::Game;
use serde::Serialize;
use serde_json::Number;

/// The field names are a promise to scripts.
#[derive(Clone, Default, Serialize)]
pub struct IndexEntry<'a> {
    pub input: &'a str,
    pub line: u64,
    pub format: &'static str,
    pub status: &'static str,
    pub codes: Vec<&'static str>,
    pub output: Option<&'a str>,
    encoding: Option<&'static str>,
    black: Option<&'a str>,
    black_rank: Option<&'a str>,
    white: Option<&'a str>,
    white_rank: Option<&'a str>,
    event: Option<&'a str>,
    date: Option<&'a str>,
    result: Option<&'a str>,
    rules: Option<&'a str>,
    size: Option<u8>,
    handicap: Option<usize>,
    komi: Option<Number>,
    moves: Option<usize>,
    #[serde(serialize_with = "as_text")]
    fingerprint: Option<Fingerprint>,
}

impl<'a> IndexEntry<'a> {
    /// The entry of a record that could not be read.
    pub fn of_input(input: &'a str, format: &'static str) -> Self {
        Self { input, format, status: "failed", ..Self::default() }
    }

    /// Adds what only the record has.
    pub fn with_record(self, parsed: &ParsedRecord) -> Self {
        let record = &parsed.record;
        Self {
            line: parsed.first_line,
            encoding: Some(parsed.charset.name()),
            size: Some(record.size.lines()),
            handicap: Some(record.handicap_stones.len()),
            moves: Some(record.moves.len()),
            fingerprint: Some(record.fingerprint()),
            ..self
        }
    }

    /// Adds the values of the SGF, which `--set` and `--unset` may have changed.
    pub fn with_game(self, game: &'a Game) -> Self {
        let number = |text: &str| {
            text.parse::<i64>()
                .map(Number::from)
                .ok()
                .or_else(|| Number::from_f64(text.parse().ok()?))
        };
        Self {
            black: game.get("PB"),
            black_rank: game.get("BR"),
            white: game.get("PW"),
            white_rank: game.get("WR"),
            event: game.get("EV"),
            date: game.get("DT"),
            result: game.get("RE"),
            rules: game.get("RU"),
            komi: game.get("KM").and_then(number),
            ..self
        }
    }
}

fn as_text<S: serde::Serializer>(value: &Option<Fingerprint>, out: S) -> Result<S::Ok, S::Error> {
    match value {
        Some(fingerprint) => out.collect_str(fingerprint),
        None => out.serialize_none(),
    }
}
