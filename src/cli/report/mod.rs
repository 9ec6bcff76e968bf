//! What a run tells: messages and progress for people, and JSON Lines for scripts.

pub mod console;
pub mod index_entry;
pub mod input_report;
pub mod json_lines;
pub mod tally;
