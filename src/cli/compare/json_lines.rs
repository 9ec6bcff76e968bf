//! Recognizes a report or an index that an earlier run wrote.

use std::fs::File;
use std::io::{self, BufRead, Read};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::INCOMPLETE_MARKER;
use super::decode::decode_reader;

const MAX_LINE_BYTES: u64 = 8 << 20;
/// What follows the `{` of every row.
const FIRST_KEY: &[u8] = br#""input":"#;

pub enum JsonLinesContent {
    /// Only rows of reports and indexes, from any release.
    Complete,
    /// Rows that a killed run did not finish writing.
    Partial,
    Other,
}

/// The fields by which a row of ours is recognized. Other fields are ignored.
#[derive(Deserialize)]
#[expect(dead_code, reason = "some fields only have to be present")]
struct Row {
    input: String,
    output: IgnoredAny,
    status: IgnoredAny,
    games: Option<u64>,
    diagnostics_omitted: Option<u64>,
    line: Option<u64>,
    codes: Option<IgnoredAny>,
}

impl Row {
    fn is_ours(&self) -> bool {
        let is_report_row = self.games.is_some() && self.diagnostics_omitted.is_some();
        let is_index_row = self.line.is_some() && self.codes.is_some();
        is_report_row || is_index_row
    }
}

pub fn inspect_json_lines(file: File) -> io::Result<JsonLinesContent> {
    let mut reader = decode_reader(file, None);
    let mut line = Vec::new();
    while reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? > 0 {
        match (line.trim_ascii(), serde_json::from_slice::<Row>(&line)) {
            ([], _) => {}
            // The brace is checked because serde would also accept an array for a struct.
            ([b'{', ..], Ok(row)) if row.is_ours() => {}
            ([b'{', rest @ ..], Err(error)) if rest.starts_with(FIRST_KEY) && error.is_eof() => {
                return Ok(JsonLinesContent::Partial);
            }
            ([INCOMPLETE_MARKER, rest @ ..], _) if rest.starts_with(FIRST_KEY) => {
                return Ok(JsonLinesContent::Partial);
            }
            _ => return Ok(JsonLinesContent::Other),
        }
        line.clear();
    }
    Ok(JsonLinesContent::Complete)
}
