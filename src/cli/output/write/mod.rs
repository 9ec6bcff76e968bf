//! Creates and replaces regular files.
//!
//! [`PendingFile::commit`] is the only code that can rename a temporary file, so no output can bypass
//! [`policy`](super::policy). A commit has three steps:
//!
//! 1. `existing.rs` examines the file that is at the path, if there is one.
//! 2. The policy decides, from a comparison of the two, whether to replace it.
//! 3. `persist.rs` renames the temporary file into place or, failing that, `in_place.rs` copies it.

mod context;
mod existing;
mod in_place;
pub mod mtime;
mod pending;
mod persist;
mod temp_file;

pub use context::{WriteContext, check_dir_writable};
pub use pending::PendingFile;
pub use temp_file::TempDirUnusable;
