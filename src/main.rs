//! The `ngf2sgf` command.

mod cli;

use std::process::ExitCode;

/// With musl's own allocator, a long stream takes more than twice as long.
#[cfg(target_env = "musl")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    cli::main()
}
