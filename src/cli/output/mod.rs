//! Where the SGF goes: which file each input gets, what must not be overwritten, and safe writing.

mod draft;
mod file_id;
pub mod plan;
pub mod protect;
pub mod publish;
mod same_name;
pub mod sink;
