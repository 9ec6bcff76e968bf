//! Reads NGF: both headers, in every language and encoding.

mod comments;
mod header;
mod komi;
mod layout;
mod move_syntax;
mod moves;
pub mod parse;
pub mod split;
