//! Reads GIB, the record of the Tygem server. `docs/gib.md` describes the format.

mod body;
mod entries;
mod header;
mod parse;
mod players;
mod split;
mod syntax;

pub use parse::parse;
pub use split::{GibCutter, RecordText};
pub use syntax::opens_record;
