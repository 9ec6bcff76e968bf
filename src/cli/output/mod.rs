//! Where the SGF goes: which file each input gets, what must not be overwritten, and safe writing.

pub mod decide;
mod draft;
mod gathered;
pub mod plan;
pub mod protect;
pub mod publish;
mod same_file;
pub mod sink;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
use unix as platform;
#[cfg(windows)]
use windows as platform;
