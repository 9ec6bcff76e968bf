//! Bounds, far above any real game, that keep memory small and refuse endless input.

use crate::diagnostic::{Error, ErrorKind};

pub const LINE_BYTES: usize = 64 << 10;
pub const RECORD_BYTES: usize = 1 << 20;
pub const MOVES: usize = 10_000;

#[derive(Clone, Copy)]
pub enum Limit {
    Line,
    Record,
    Moves,
    Search,
}

impl Limit {
    pub fn passed_at(self, line: u64) -> Error {
        let what = match self {
            Self::Line => "the line is longer than the limit of 64 KiB",
            Self::Record => "the record is larger than the limit of 1 MiB",
            Self::Moves => "the record has more than the limit of 10,000 moves",
            Self::Search => "found no header within the limit of 1 MiB",
        };
        ending_the_input(Error::at(line, ErrorKind::Limit, what.into()))
    }
}

pub fn ending_the_input(mut error: Error) -> Error {
    error.message += "; the rest of this input is not read";
    error
}
