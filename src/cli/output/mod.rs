//! Where the SGF goes: which file each input gets, what must not be overwritten, and safe writing.

pub mod decide;
mod draft;
mod gathered;
pub mod plan;
pub mod protect;
pub mod publish;
mod same_file;
pub mod sink;
mod wording;
