//! An SGF FF\[4\] writer for one line of play.
//!
//! Each property carries a value of its FF\[4\] type, and each type checks its values, so an
//! empty, malformed, private or retired property cannot be written.

mod game;
mod info;
mod value;

pub use game::Game;
pub use info::{GameInfo, InfoId, InvalidProperty};
pub use value::{Dates, GameResult, Real, SimpleText, Text};
