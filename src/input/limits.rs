//! Limits that bound memory use and reject endless input. They are far above any real game.

use crate::diagnostic::{Error, ErrorKind};

pub const MAX_LINE_BYTES: usize = 64 << 10;
pub const MAX_RECORD_BYTES: usize = 1 << 20;
pub const MAX_MOVES: usize = 10_000;

#[derive(Clone, Copy)]
pub enum Limit {
    Line,
    Record,
    Moves,
    HeaderSearch,
}

impl Limit {
    pub fn exceeded_at(self, line: u64) -> Error {
        let what = match self {
            Self::Line => "the line is longer than the limit of 64 KiB",
            Self::Record => "the record is larger than the limit of 1 MiB",
            Self::Moves => "the record has more than the limit of 10,000 moves",
            Self::HeaderSearch => "found no header within the limit of 1 MiB",
        };
        with_rest_unread_suffix(Error::at(line, ErrorKind::Limit, what.into()))
    }
}

/// Extends an error's message to say that the error ends the input.
pub fn with_rest_unread_suffix(mut error: Error) -> Error {
    error.message += "; the rest of this input is not read";
    error
}
