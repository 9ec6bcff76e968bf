//! What a run tells: messages and progress for people, and JSON Lines for scripts.

pub mod console;
pub mod json;
pub mod tally;
