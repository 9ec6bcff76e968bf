//! Reads GIB, the record of the Tygem server. `docs/gib.md` describes the format.

mod body;
mod entries;
mod header;
mod parse;
mod players;
mod split;
mod syntax;

pub use parse::parse_gib;
pub use split::{GibSplitter, GibText};
pub use syntax::is_only_gib;
