//! An SGF FF\[4\] writer for games without variations.
//!
//! Each property holds a value of its FF\[4\] type, which is validated on construction. An empty,
//! malformed, private or obsolete property therefore cannot be written.

mod game;
mod info;
mod value;

pub use game::Game;
pub use info::{GameInfo, InfoId, InvalidProperty};
pub use value::{Dates, GameResult, Real, SimpleText, Text};
