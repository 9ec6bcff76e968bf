//! Everything that writes a file: which file each input gets, whether an existing file may be
//! replaced, and how to replace it safely.

pub mod messages;
pub mod per_input;
pub mod plan;
pub mod policy;
pub mod preflight;
pub mod protect;
mod same_file;
pub mod sink;
mod stdio;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;
pub mod write;

#[cfg(unix)]
use unix as platform;
#[cfg(windows)]
use windows as platform;
