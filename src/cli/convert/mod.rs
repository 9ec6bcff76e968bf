//! Converts the records of all inputs on every core, and gives the results in order.

mod batches;
mod index_row;
mod pool;

use std::ops::ControlFlow;

use batches::{Batches, Chunk};
use index_row::IndexRow;
use ngf2sgf::record::NoteLabel;
use ngf2sgf::{Charset, Format, ParsedRecord, WarningKind, mapper};

use super::config::{Audience, Config, Destination};
use super::diagnostic::{Code, Diagnostic, Severity, Target};
use super::find::Input;
use super::paths::{is_dash, printable, unused_sgf_path};

/// Converts each portion and calls `then` with the result, on any thread. Calls `take` with what
/// `then` gives, on this thread and in the order of the inputs, until it breaks.
pub fn convert_all<T: Send + 'static>(
    inputs: &'static [Input],
    config: &'static Config,
    then: impl Fn(ConvertedChunk) -> T + Send + Sync + 'static,
    mut take: impl FnMut(T) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let work = move |batch: Vec<Chunk>| {
        // All of a batch is converted first, since the system calls of `then` would keep evicting
        // the converter from the processor's caches. That saves a twentieth of a tree's time.
        let batch =
            Vec::from_iter(batch.into_iter().map(|chunk| ConvertedChunk::of(chunk, config)));
        Vec::from_iter(batch.into_iter().map(&then))
    };
    let feed = Batches::new(inputs, config);
    pool::for_each_in_order(config.jobs, feed, work, |batch| {
        batch.into_iter().try_for_each(&mut take)
    })
}

/// What came of one portion of an input.
pub struct ConvertedChunk {
    pub input: &'static Input,
    /// Whether it is the input's only portion.
    pub is_whole: bool,
    pub is_last: bool,
    pub sgf: Vec<u8>,
    pub game_hints: Vec<GameHints>,
    pub games: u64,
    pub failed_games: u64,
    pub charsets: Vec<Charset>,
    pub diagnostics: Vec<Diagnostic>,
    /// One for each record, with `--index`.
    pub index_rows: Vec<IndexRow>,
    /// For the players' program, the names that may be garbled.
    pub doubtful_names: Vec<DoubtfulName>,
    /// For the players' program, whether a game lacks moves.
    pub lacks_moves: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct DoubtfulName {
    pub name: String,
    /// What the name is in other encodings. The likeliest comes first.
    pub other_readings: Vec<String>,
}

/// What a game's SGF does not show, and a comparison with stored SGF must know. Most games have none.
#[derive(Clone, Copy, Default)]
pub struct GameHints {
    /// Where the game starts in the SGF.
    pub offset: u64,
    /// The encoding that it was read in, if nothing confirms that.
    pub unconfirmed_charset: Option<Charset>,
    /// Whether the record confirms another encoding than the one that the run names.
    pub has_encoding_mismatch: bool,
    pub may_be_truncated: bool,
}

impl ConvertedChunk {
    fn of(Chunk { input, format, records, is_first, is_last }: Chunk, config: &Config) -> Self {
        // SGF takes less room than the record that it is made of.
        let bytes = records.iter().flatten().map(|raw| raw.byte_count()).sum();
        let mut converted = Self {
            input,
            is_whole: is_first && is_last,
            is_last,
            sgf: Vec::with_capacity(bytes),
            game_hints: Vec::new(),
            games: 0,
            failed_games: 0,
            charsets: Vec::new(),
            diagnostics: Vec::new(),
            index_rows: Vec::new(),
            doubtful_names: Vec::new(),
            lacks_moves: false,
        };
        for raw in records {
            let line = raw.as_ref().map_or_else(|error| error.line, |raw| Some(raw.first_line()));
            match raw.and_then(|raw| Ok(raw.parse()?)) {
                Ok(parsed) => converted.add_record(parsed, config),
                Err(error) => converted.add_failure(error, line, format, config),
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
        let hints = GameHints::of(&parsed, self.sgf.len() as u64);
        parsed.warnings.retain(|warning| !config.allows(Code::Warning(warning.kind)));
        let is_converted = parsed.warnings.is_empty() || !config.is_strict;
        let row = config.index.as_ref().map(|_| IndexRow::from_record(self.input, &parsed));
        let needs_sgf = is_converted && !matches!(config.destination, Destination::Nowhere);
        if needs_sgf || row.is_some() {
            let game = mapper::to_sgf(parsed.record, &config.options);
            let output = || self.input.destination(config);
            self.index_rows.extend(row.map(|it| it.with_sgf_values(&game, is_converted, output())));
            if needs_sgf {
                game.append_to(&mut self.sgf);
                self.game_hints.extend(hints);
            }
        }
        let severity = if is_converted {
            self.games += 1;
            Severity::Warning
        } else {
            self.failed_games += 1;
            Severity::Error
        };
        let target = match (&self.input.output, config.collection()) {
            (Some(output), _) => Target::OwnFile(output),
            (_, Some(path)) if !is_dash(path) => Target::Collection,
            _ => Target::None,
        };
        let diagnostic = |it| Diagnostic::from_warning(it, severity, &parsed.guesses, target);
        self.diagnostics.extend(parsed.warnings.into_iter().map(diagnostic));
    }

    fn add_for_player(&mut self, ParsedRecord { record, warnings, guesses, .. }: &ParsedRecord) {
        use WarningKind::{EncodingGuess, InvalidBytes, WrongScript};
        if warnings.iter().any(|it| matches!(it.kind, EncodingGuess | InvalidBytes | WrongScript)) {
            let names = [&record.black.name, &record.white.name].into_iter().flatten();
            for name in names.filter(|name| !name.is_ascii()).cloned() {
                // A GIB name may have had a bracket after it that is no rank.
                let guessed = guesses.iter().filter(|it| it.text.starts_with(&name));
                let others = guessed.min_by_key(|it| it.text.len()).map(|it| &it.others);
                let others = others.into_iter().flatten().map(|(_, text)| text.clone());
                self.doubtful_names.push(DoubtfulName { other_readings: others.collect(), name });
            }
        }
        self.lacks_moves |=
            record.notes.iter().any(|it| NoteLabel::of(it) == Some(NoteLabel::Incomplete));
    }

    /// An error with no line is about the whole input, and so is no record.
    fn add_failure(
        &mut self,
        mut error: Diagnostic,
        line: Option<u64>,
        format: Format,
        config: &Config,
    ) {
        self.failed_games += u64::from(line.is_some());
        if let Some(line) = line.filter(|_| config.index.is_some()) {
            self.index_rows.push(IndexRow::failed(self.input, line, format, vec![error.code]));
        }
        if config.is_mistaken_output(&self.input.path) {
            error = error.with_advice("to write to this file, put -o before its name");
        } else if error.is_misnamed_sgf(&self.input.path)
            && let Ok(free) = unused_sgf_path(&self.input.path)
        {
            let name = printable(&free);
            error =
                error.with_advice(format!("Go programs go by the name, so rename it to {name}"));
        }
        let is_allowed = error.severity == Severity::Warning && config.allows(error.code);
        self.diagnostics.extend((!is_allowed).then_some(error));
    }
}

impl GameHints {
    fn of(parsed: &ParsedRecord, offset: u64) -> Option<Self> {
        use WarningKind::{CommentCount, CutComment, CutMove, MoveCount};
        let mut kinds = parsed.warnings.iter().map(|it| it.kind);
        let may_be_truncated =
            kinds.any(|it| matches!(it, MoveCount | CutMove | CommentCount | CutComment));
        let unconfirmed_charset = (!parsed.is_charset_confirmed).then_some(parsed.charset);
        let has_encoding_mismatch =
            parsed.warnings.iter().any(|it| it.kind == WarningKind::EncodingMismatch);
        (may_be_truncated || has_encoding_mismatch || unconfirmed_charset.is_some()).then_some(
            Self { has_encoding_mismatch, offset, unconfirmed_charset, may_be_truncated },
        )
    }
}
