//! Splits an input into lines of bounded length, and feeds them to a format's record splitter.

pub mod buffer;
pub mod limits;
pub mod line_reader;
pub mod other_format;
pub mod text;
