//! Converts one portion of an input.

use ngf2sgf::{Charset, ParsedRecord, mapper};

use super::feed::Portion;
use crate::cli::config::Config;
use crate::cli::diagnostic::{Diagnostic, Severity};
use crate::cli::find::Input;
use crate::cli::output::publish::{Content, Publisher, Status};
use crate::cli::paths::as_text;
use crate::cli::report::index_entry::IndexEntry;
use crate::cli::report::json_lines::append_line;

/// What came of some records in a row from one input.
pub struct Converted {
    pub input: &'static Input,
    pub is_first: bool,
    pub is_last: bool,
    /// Empty once the SGF has been dealt with, and `status` says how.
    pub sgf: Vec<u8>,
    pub status: Status,
    pub games: u64,
    pub failed_games: u64,
    pub charsets: Vec<Charset>,
    pub diagnostics: Vec<Diagnostic>,
    pub index_lines: Vec<u8>,
}

/// What the index says of every record in a portion.
struct Origin {
    input: String,
    format: &'static str,
    output: Option<String>,
}

impl Converted {
    pub fn of(
        Portion { input, format, records, is_first, is_last }: Portion,
        config: &Config,
    ) -> Self {
        // SGF takes less room than the record that it is made of.
        let bytes = records.iter().flatten().map(|raw| raw.byte_count()).sum();
        let mut converted = Self {
            input,
            is_first,
            is_last,
            sgf: Vec::with_capacity(bytes),
            status: Status::Ok,
            games: 0,
            failed_games: 0,
            charsets: Vec::new(),
            diagnostics: Vec::new(),
            index_lines: Vec::new(),
        };
        let origin = config.index.as_ref().map(|_| Origin {
            input: input.name(),
            format: format.name(),
            output: input.destination(config).map(as_text),
        });
        for raw in records {
            let line = raw.as_ref().map_or_else(|error| error.line, |raw| Some(raw.first_line()));
            match raw.and_then(|raw| Ok(raw.parse()?)) {
                Ok(parsed) => converted.add_record(parsed, origin.as_ref(), config),
                Err(mut error) => {
                    if config.seems_meant_as_output(&input.path) {
                        error.message += "; to write to this file, put -o before its name";
                    }
                    converted.add_failure(error, line, origin.as_ref());
                }
            }
        }
        converted
    }

    fn add_record(&mut self, mut parsed: ParsedRecord, origin: Option<&Origin>, config: &Config) {
        if !self.charsets.contains(&parsed.charset) {
            self.charsets.push(parsed.charset);
        }
        parsed.warnings.retain(|warning| !config.allows(warning.kind.code()));
        let is_kept = parsed.warnings.is_empty() || !config.is_strict;
        let entry = origin.map(|origin| {
            let mut entry = IndexEntry::of_input(&origin.input, origin.format).with_record(&parsed);
            entry.codes = parsed.warnings.iter().map(|warning| warning.kind.code()).collect();
            if is_kept {
                (entry.status, entry.output) = ("ok", origin.output.as_deref());
            }
            entry
        });
        let game = mapper::to_sgf_with(parsed.record, &config.options);
        if let Some(entry) = entry {
            append_line(&mut self.index_lines, &entry.with_game(&game));
        }
        if is_kept {
            game.append_to(&mut self.sgf);
        }
        *(if is_kept { &mut self.games } else { &mut self.failed_games }) += 1;
        let severity = if is_kept { Severity::Warning } else { Severity::Error };
        for warning in parsed.warnings {
            self.add_diagnostic(Diagnostic::of_warning(warning, severity));
        }
    }

    /// An error with no line is about the whole input, and so is no record.
    fn add_failure(&mut self, error: Diagnostic, line: Option<u64>, origin: Option<&Origin>) {
        self.failed_games += u64::from(line.is_some());
        if let Some((origin, line)) = origin.zip(line) {
            let mut entry = IndexEntry::of_input(&origin.input, origin.format);
            (entry.line, entry.codes) = (line, vec![error.code]);
            append_line(&mut self.index_lines, &entry);
        }
        self.add_diagnostic(error);
    }

    pub fn add_diagnostic(&mut self, diagnostic: Diagnostic) {
        if diagnostic.severity == Severity::Error {
            self.status = Status::Failed;
        }
        self.diagnostics.push(diagnostic);
    }

    /// Writes the input's own file, unless the input has failed.
    pub fn publish(&mut self, content: Content, publisher: &mut Publisher<'_>) {
        if let Some(output) = self.input.output.as_ref().filter(|_| self.status != Status::Failed) {
            let diagnostic;
            (self.status, diagnostic) = publisher.publish(content, &self.input.path, output);
            self.diagnostics.extend(diagnostic);
        }
    }
}
