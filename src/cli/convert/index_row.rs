//! A line of the index. Its field names are a promise to scripts.

use ngf2sgf::sgf::Game;
use ngf2sgf::{Format, ParsedRecord};
use serde::Serialize;
use serde_json::Number;

use crate::cli::diagnostic::Code;
use crate::cli::find::Input;

#[derive(Default, Serialize)]
#[serde(rename_all = "lowercase")]
enum RecordStatus {
    Ok,
    #[default]
    Failed,
}

/// For a record that could not be read, all from `output` on is `None`.
#[derive(Default, Serialize)]
pub struct IndexRow {
    input: String,
    line: u64,
    format: &'static str,
    status: RecordStatus,
    codes: Vec<Code>,
    output: Option<String>,
    encoding: Option<&'static str>,
    black: Option<String>,
    black_rank: Option<String>,
    white: Option<String>,
    white_rank: Option<String>,
    event: Option<String>,
    date: Option<String>,
    result: Option<String>,
    rules: Option<String>,
    size: Option<u8>,
    handicap: Option<usize>,
    komi: Option<Number>,
    moves: Option<usize>,
    fingerprint: Option<String>,
}

impl IndexRow {
    pub fn failed(input: &Input, line: u64, format: Format, codes: Vec<Code>) -> Self {
        Self { input: input.name(), line, format: format.name(), codes, ..Self::default() }
    }

    pub fn from_record(input: &Input, parsed: &ParsedRecord) -> Self {
        let ParsedRecord { record, first_line, format, charset, warnings, .. } = parsed;
        let codes = warnings.iter().map(|warning| Code::Warning(warning.kind)).collect();
        Self {
            encoding: Some(charset.name()),
            size: Some(record.size.lines()),
            handicap: Some(record.handicap_stones.len()),
            moves: Some(record.moves.len()),
            fingerprint: Some(record.fingerprint().to_string()),
            ..Self::failed(input, *first_line, *format, codes)
        }
    }

    /// Adds the values of the SGF, which `--set` and `--unset` may have changed.
    pub fn with_sgf_values(self, game: &Game, is_converted: bool, output: Option<String>) -> Self {
        let text = |id| game.get(id).map(String::from);
        let number = |text: &str| {
            let whole = text.parse::<i64>().ok().map(Number::from);
            whole.or_else(|| Number::from_f64(text.parse().ok()?))
        };
        Self {
            status: if is_converted { RecordStatus::Ok } else { RecordStatus::Failed },
            output: output.filter(|_| is_converted),
            black: text("PB"),
            black_rank: text("BR"),
            white: text("PW"),
            white_rank: text("WR"),
            event: text("EV"),
            date: text("DT"),
            result: text("RE"),
            rules: text("RU"),
            komi: game.get("KM").and_then(number),
            ..self
        }
    }
}
