//! Parses numbers, ranks, dates and results in English, Korean, Japanese, Chinese and Thai.

pub mod date;
mod margin;
pub mod number;
pub mod player;
pub mod result;
pub mod text;
mod tokens;
pub mod words;

pub use tokens::has_non_ascii_word;
