//! Converts the records of all inputs on every core, and gives the results in order.

mod feed;
mod pool;

use std::ops::ControlFlow;

use feed::{Feed, Portion};
use ngf2sgf::record::NoteLabel;
use ngf2sgf::sgf::Game;
use ngf2sgf::{Charset, Format, ParsedRecord, WarningKind, mapper};
use serde::Serialize;
use serde_json::Number;

use super::config::{Audience, Config, Destination};
use super::diagnostic::{Code, Diagnostic, Severity};
use super::find::Input;
use super::paths::{free_sgf_name, printable};

/// Converts each portion and calls `then` with the result, on any thread. Calls `take` with what
/// `then` gives, on this thread and in the order of the inputs, until it breaks.
pub fn convert_all<T: Send + 'static>(
    inputs: &'static [Input],
    config: &'static Config,
    then: impl Fn(Converted) -> T + Send + Sync + 'static,
    mut take: impl FnMut(T) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let work = move |batch: Vec<Portion>| {
        // All of a batch is converted first, since the system calls of `then` would keep evicting
        // the converter from the processor's caches. That saves a twentieth of a tree's time.
        let batch = Vec::from_iter(batch.into_iter().map(|portion| Converted::of(portion, config)));
        Vec::from_iter(batch.into_iter().map(&then))
    };
    let feed = Feed::new(inputs, config);
    pool::for_each_in_order(config.jobs, feed, work, |batch| {
        batch.into_iter().try_for_each(&mut take)
    })
}

/// What came of one portion of an input.
pub struct Converted {
    pub input: &'static Input,
    pub format: Format,
    /// Which portion of the input this is, from 0.
    pub number: u64,
    pub is_last: bool,
    pub sgf: Vec<u8>,
    pub caveats: Vec<Caveat>,
    pub games: u64,
    pub failed_games: u64,
    pub charsets: Vec<Charset>,
    pub diagnostics: Vec<Diagnostic>,
    /// One for each record, with `--index`.
    pub summaries: Vec<RecordSummary>,
    /// For the players' program, the names that may be garbled.
    pub doubtful_names: Vec<String>,
    /// For the players' program, whether a game lacks moves.
    pub lacks_moves: bool,
}

/// What a game's SGF does not show, and a comparison with stored SGF must know. Most games have none.
#[derive(Clone, Copy, Default)]
pub struct Caveat {
    /// Where the game starts in the SGF.
    pub offset: u64,
    /// The encoding that it was read in, if nothing confirms that.
    pub unconfirmed_charset: Option<Charset>,
    pub may_be_cut: bool,
}

pub struct RecordSummary {
    pub line: u64,
    pub is_converted: bool,
    pub codes: Vec<Code>,
    pub facts: GameFacts,
}

/// All are `None` for a record that could not be read. The names are those of the index.
#[derive(Default, Serialize)]
pub struct GameFacts {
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

impl Converted {
    fn of(Portion { input, format, records, number, is_last }: Portion, config: &Config) -> Self {
        // SGF takes less room than the record that it is made of.
        let bytes = records.iter().flatten().map(|raw| raw.byte_count()).sum();
        let mut converted = Self {
            input,
            format,
            number,
            is_last,
            sgf: Vec::with_capacity(bytes),
            caveats: Vec::new(),
            games: 0,
            failed_games: 0,
            charsets: Vec::new(),
            diagnostics: Vec::new(),
            summaries: Vec::new(),
            doubtful_names: Vec::new(),
            lacks_moves: false,
        };
        for raw in records {
            let line = raw.as_ref().map_or_else(|error| error.line, |raw| Some(raw.first_line()));
            match raw.and_then(|raw| Ok(raw.parse()?)) {
                Ok(parsed) => converted.add_record(parsed, config),
                Err(error) => converted.add_failure(error, line, config),
            }
        }
        converted
    }

    pub fn has_error(&self) -> bool {
        self.diagnostics.iter().any(|it| it.severity == Severity::Error)
    }

    fn add_record(&mut self, mut parsed: ParsedRecord, config: &Config) {
        if !self.charsets.contains(&parsed.charset) {
            self.charsets.push(parsed.charset);
        }
        if config.audience == Audience::Player {
            self.add_for_player(&parsed);
        }
        let caveat = Caveat::of(&parsed, self.sgf.len() as u64);
        parsed.warnings.retain(|warning| !config.allows(Code::Warning(warning.kind)));
        let is_converted = parsed.warnings.is_empty() || !config.is_strict;
        let facts = config.index.as_ref().map(|_| GameFacts::of_record(&parsed));
        let needs_sgf = is_converted && !matches!(config.destination, Destination::Nowhere);
        if needs_sgf || facts.is_some() {
            let game = mapper::to_sgf(parsed.record, &config.options);
            self.summaries.extend(facts.map(|facts| RecordSummary {
                line: parsed.first_line,
                is_converted,
                codes: parsed.warnings.iter().map(|warning| Code::Warning(warning.kind)).collect(),
                facts: facts.with_values_of(&game),
            }));
            if needs_sgf {
                game.append_to(&mut self.sgf);
                self.caveats.extend(caveat);
            }
        }
        let severity = if is_converted {
            self.games += 1;
            Severity::Warning
        } else {
            self.failed_games += 1;
            Severity::Error
        };
        let output = self.input.output.as_deref();
        let diagnostic = |warning| Diagnostic::of_warning(warning, severity, output);
        self.diagnostics.extend(parsed.warnings.into_iter().map(diagnostic));
    }

    fn add_for_player(&mut self, ParsedRecord { record, warnings, .. }: &ParsedRecord) {
        use WarningKind::{EncodingGuess, InvalidBytes, WrongScript};
        if warnings.iter().any(|it| matches!(it.kind, EncodingGuess | InvalidBytes | WrongScript)) {
            let names = [&record.black.name, &record.white.name].into_iter().flatten();
            self.doubtful_names.extend(names.filter(|name| !name.is_ascii()).cloned());
        }
        self.lacks_moves |=
            record.notes.iter().any(|it| NoteLabel::of(it) == Some(NoteLabel::Incomplete));
    }

    /// An error with no line is about the whole input, and so is no record.
    fn add_failure(&mut self, mut error: Diagnostic, line: Option<u64>, config: &Config) {
        self.failed_games += u64::from(line.is_some());
        if let Some(line) = line.filter(|_| config.index.is_some()) {
            let (codes, facts) = (vec![error.code], GameFacts::default());
            self.summaries.push(RecordSummary { line, is_converted: false, codes, facts });
        }
        if config.seems_meant_as_output(&self.input.path) {
            error = error.advising("to write to this file, put -o before its name");
        } else if error.is_of_misnamed_sgf(&self.input.path) {
            let name = printable(&free_sgf_name(&self.input.path));
            error = error.advising(format!("Go programs go by the name, so rename it to {name}"));
        }
        let is_allowed = error.severity == Severity::Warning && config.allows(error.code);
        self.diagnostics.extend((!is_allowed).then_some(error));
    }
}

impl Caveat {
    fn of(parsed: &ParsedRecord, offset: u64) -> Option<Self> {
        use WarningKind::{CommentCount, CutComment, CutMove, MoveCount};
        let mut kinds = parsed.warnings.iter().map(|it| it.kind);
        let may_be_cut =
            kinds.any(|it| matches!(it, MoveCount | CutMove | CommentCount | CutComment));
        let unconfirmed_charset = (!parsed.is_charset_confirmed).then_some(parsed.charset);
        (may_be_cut || unconfirmed_charset.is_some()).then_some(Self {
            offset,
            unconfirmed_charset,
            may_be_cut,
        })
    }
}

impl GameFacts {
    fn of_record(ParsedRecord { record, charset, .. }: &ParsedRecord) -> Self {
        Self {
            encoding: Some(charset.name()),
            size: Some(record.size.lines()),
            handicap: Some(record.handicap_stones.len()),
            moves: Some(record.moves.len()),
            fingerprint: Some(record.fingerprint().to_string()),
            ..Self::default()
        }
    }

    /// Adds the values of the SGF, which `--set` and `--unset` may have changed.
    fn with_values_of(self, game: &Game) -> Self {
        let text = |id| game.get(id).map(String::from);
        let number = |text: &str| {
            text.parse::<i64>()
                .map(Number::from)
                .ok()
                .or_else(|| Number::from_f64(text.parse().ok()?))
        };
        Self {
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
