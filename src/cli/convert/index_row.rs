//! A row of the index. Scripts depend on its field names.

use ngf2sgf::sgf::Game;
use ngf2sgf::{Format, ParsedRecord};
use serde::Serialize;
use serde_json::Number;

use crate::cli::config::Config;
use crate::cli::diagnostic::Code;
use crate::cli::find::Input;

#[derive(Default, Serialize)]
#[serde(rename_all = "lowercase")]
enum RecordStatus {
    Ok,
    #[default]
    Failed,
}

/// If the record could not be parsed, `output` and every field after it are `None`.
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

    /// Creates a row whose status is `failed` until [`Self::succeeded`] is called.
    pub fn from_record(input: &Input, parsed: &ParsedRecord) -> Self {
        let ParsedRecord { record, first_line, format, charset, warnings, .. } = parsed;
        let codes = warnings.iter().map(|warning| Code::RecordWarning(warning.kind)).collect();
        Self {
            encoding: Some(charset.name()),
            size: Some(record.size.lines()),
            handicap: Some(record.handicap_stones.len()),
            moves: Some(record.moves.len()),
            fingerprint: Some(record.fingerprint().to_string()),
            ..Self::failed(input, *first_line, *format, codes)
        }
    }

    /// Adds the values from the SGF, where `--set` and `--unset` have been applied.
    pub fn with_sgf_values(self, game: &Game) -> Self {
        let text = |id| game.get(id).map(String::from);
        Self {
            black: text("PB"),
            black_rank: text("BR"),
            white: text("PW"),
            white_rank: text("WR"),
            event: text("EV"),
            date: text("DT"),
            result: text("RE"),
            rules: text("RU"),
            komi: game.get("KM").and_then(parse_number),
            ..self
        }
    }

    pub fn succeeded(self, input: &Input, config: &Config) -> Self {
        Self { status: RecordStatus::Ok, output: input.output_file_name(config), ..self }
    }
}

/// Parses an SGF number, so that `7` is written as `7` and not as `7.0`.
fn parse_number(text: &str) -> Option<Number> {
    match text.parse::<i64>() {
        Ok(integer) => Some(integer.into()),
        Err(_) => Number::from_f64(text.parse().ok()?),
    }
}
