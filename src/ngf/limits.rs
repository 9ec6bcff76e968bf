//! Bounds, far above any real game, that keep memory small and refuse endless input.

use crate::{Error, ErrorKind};

pub(super) const LINE_BYTES: usize = 64 << 10;
pub(super) const RECORD_BYTES: usize = 1 << 20;
pub(super) const MOVES: usize = 10_000;

#[derive(Clone, Copy)]
pub(super) enum Limit {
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
            Self::Search => "found no NGF header within the limit of 1 MiB",
        };
        Error::at(line, ErrorKind::Limit, format!("{what}; the rest of this input is not read"))
    }
}
