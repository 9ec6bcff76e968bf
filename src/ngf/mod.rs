//! Splits and parses NGF, in both dialects.

mod comments;
mod header;
mod komi;
mod layout;
mod move_syntax;
mod moves;
pub mod parse;
pub mod split;
