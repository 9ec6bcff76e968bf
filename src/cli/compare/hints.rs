//! Facts about a converted game that its SGF does not show, but that a comparison needs.

use ngf2sgf::{Charset, ParsedRecord, WarningKind};

/// Most games need no hints, and get the default.
#[derive(Clone, Copy, Default)]
pub struct GameHints {
    /// The byte offset of the game in the new SGF.
    pub offset: u64,
    /// The encoding that the record was decoded with, if nothing confirms it.
    pub unconfirmed_charset: Option<Charset>,
    /// Whether the record confirms a different encoding than `--encoding` names.
    pub has_encoding_mismatch: bool,
    pub may_be_truncated: bool,
}

impl GameHints {
    /// Returns `None` if the record needs no hints.
    pub fn for_record(parsed: &ParsedRecord, offset: u64) -> Option<Self> {
        use WarningKind::{CommentCount, CutComment, CutMove, EncodingMismatch, MoveCount};
        let has_any = |kinds: &[WarningKind]| {
            parsed.warnings.iter().any(|warning| kinds.contains(&warning.kind))
        };
        let hints = Self {
            offset,
            unconfirmed_charset: (!parsed.is_charset_confirmed).then_some(parsed.charset),
            has_encoding_mismatch: has_any(&[EncodingMismatch]),
            may_be_truncated: has_any(&[MoveCount, CutMove, CommentCount, CutComment]),
        };
        let is_needed = hints.unconfirmed_charset.is_some()
            || hints.has_encoding_mismatch
            || hints.may_be_truncated;
        is_needed.then_some(hints)
    }
}
