//! Where the SGF goes: which file each input gets, what must not be overwritten, and safe writing.

pub mod decide;
pub mod gate;
pub mod named;
pub mod plan;
pub mod protect;
pub mod publish;
mod same_file;
pub mod sink;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;
pub mod wording;

#[cfg(unix)]
use unix as platform;
#[cfg(windows)]
use windows as platform;
