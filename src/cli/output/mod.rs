//! Where the SGF goes: which file each input gets, what must not be overwritten, and safe writing.

mod draft;
pub mod plan;
pub mod protect;
pub mod publish;
mod same_file;
pub mod sink;
