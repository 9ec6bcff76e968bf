//! Turns bytes into lines of bounded length, for the splitter of any format.

pub mod limits;
mod line_ends;
pub mod other_format;
pub mod records;
mod source;
pub mod text;
