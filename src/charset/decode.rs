//! Decodes the lines of a record in one encoding, and tracks any decoding errors.

use std::borrow::Cow;

use encoding_rs::UTF_8;

use super::label::Charset;
use crate::diagnostic::{Quoted, WarningKind, Warnings};
use crate::input::text::Line;
use crate::language::text::{is_space, normalize_whitespace};

/// A header line or a comment, not yet decoded.
#[derive(Clone, Copy)]
pub struct RawText<'a> {
    pub line: Line<'a>,
    pub kind: TextKind,
}

/// The role of a line, which determines the known words to look for in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextKind {
    Player,
    Result,
    LastComment,
    Other,
}

/// A record's raw texts, decoded in one encoding.
pub struct Decoding<'a> {
    pub charset: Charset,
    /// Whether the encoding was specified explicitly, or is certain from the text.
    pub is_confirmed: bool,
    /// One line for each raw text, in the same order.
    pub lines: Vec<DecodedLine<'a>>,
    /// Empty unless the encoding was guessed.
    pub guesses: Vec<GuessedText>,
}

/// A text whose encoding was guessed, with its alternative decodings.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GuessedText {
    /// The 1-based line number in the input.
    pub line: u64,
    /// The text in the guessed encoding. For a player's line, this is only the name.
    pub text: String,
    /// Up to three alternative decodings, each with its encoding, most likely first.
    pub others: Vec<(Charset, String)>,
}

pub struct DecodedLine<'a> {
    pub number: u64,
    pub text: Cow<'a, str>,
    pub(super) damage: Damage,
}

/// The kind of decoding error in a line, in increasing order of severity.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Damage {
    #[default]
    None,
    TruncatedName,
    InvalidBytes,
}

impl<'a> DecodedLine<'a> {
    pub const fn empty(number: u64) -> Self {
        Self { number, text: Cow::Borrowed(""), damage: Damage::None }
    }

    /// Decodes a line that takes no part in encoding detection, such as a number.
    pub fn decode(line: Line<'a>, charset: Charset) -> Self {
        decode_line(&RawText { line, kind: TextKind::Other }, charset)
    }
}

impl RawText<'_> {
    pub(super) fn is_ascii(&self) -> bool {
        self.line.bytes.is_ascii()
    }
}

impl<'a> Decoding<'a> {
    pub(super) fn new(charset: Charset, raw_texts: &[RawText<'a>]) -> Self {
        let lines = raw_texts.iter().map(|raw_text| decode_line(raw_text, charset)).collect();
        Self { charset, is_confirmed: false, lines, guesses: Vec::new() }
    }

    pub(super) fn confirmed(self) -> Self {
        Self { is_confirmed: true, ..self }
    }

    /// Returns the most severe damage to any line.
    pub(super) fn damage(&self) -> Damage {
        match self.lines.iter().map(|line| line.damage).max().unwrap_or_default() {
            // "José" is a Western name, not "Jos" and half a character.
            Damage::TruncatedName if self.lines.iter().all(|line| line.text.is_ascii()) => {
                Damage::InvalidBytes
            }
            damage => damage,
        }
    }

    pub(super) fn warn_guess(&self, warnings: &mut Warnings) {
        let Some(GuessedText { line, text, .. }) = self.guesses.first() else { return };
        let text = Quoted(text);
        let charset = self.charset;
        let message = format!("{text} is a guess ({charset})");
        warnings.add_once(*line, WarningKind::EncodingGuess, message);
    }

    pub(super) fn warn_damage(&self, warnings: &mut Warnings) {
        let charset = self.charset;
        for DecodedLine { number, text, damage } in &self.lines {
            let text = Quoted(text);
            match damage {
                Damage::None => {}
                Damage::TruncatedName => {
                    let message =
                        format!("the name in {text} ends in a truncated {charset} character");
                    warnings.add_once(*number, WarningKind::CutName, message);
                }
                Damage::InvalidBytes => {
                    let message = format!("{text} has bytes that are not valid {charset}");
                    warnings.add_once(*number, WarningKind::InvalidBytes, message);
                }
            }
        }
    }
}

fn decode_line<'a>(raw_text: &RawText<'a>, charset: Charset) -> DecodedLine<'a> {
    let Line { number, bytes } = raw_text.line;
    if raw_text.is_ascii()
        && let Ok(text) = str::from_utf8(bytes)
    {
        return DecodedLine { number, text: text.into(), damage: Damage::None };
    }
    let mut text = charset.decode_lossy(bytes);
    // Legacy decoders map unassigned bytes to C1 control characters.
    let is_invalid = |c: char| {
        c == char::REPLACEMENT_CHARACTER
            || (('\u{80}'..'\u{a0}').contains(&c) && charset.encoding() != UTF_8)
    };
    let mut damage = Damage::None;
    if let Some((name, rest)) = text.split_once(is_invalid) {
        // The server truncates a long name by bytes, even in the middle of a character.
        let is_end_of_name = rest.is_empty()
            || (rest.starts_with(is_space)
                && !rest.trim_start_matches(is_space).contains(is_space));
        let is_truncated_name = raw_text.kind == TextKind::Player
            && is_end_of_name
            && !rest.contains(is_invalid)
            && !charset.encoding().is_single_byte();
        if is_truncated_name {
            damage = Damage::TruncatedName;
            text = [name, rest].concat().into();
        } else {
            damage = Damage::InvalidBytes;
        }
    }
    DecodedLine { number, text: normalize_whitespace(text), damage }
}
