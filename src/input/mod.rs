//! Turns bytes into lines of bounded length, for the splitter of any format.

pub mod buffer;
pub mod limits;
pub mod line_reader;
pub mod other_format;
pub mod text;
