//! Where the SGF goes: which file each input gets, what must not be overwritten, and safe writing.

pub mod messages;
pub mod per_input;
pub mod plan;
pub mod policy;
pub mod preflight;
pub mod protect;
mod same_file;
pub mod sink;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;
pub mod write;

#[cfg(unix)]
use unix as platform;
#[cfg(windows)]
use windows as platform;
