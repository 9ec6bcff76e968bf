//! The `ngf2sgf` command.

mod cli;

use std::process::ExitCode;

/// musl's own allocator is much slower on a long stream.
#[cfg(target_env = "musl")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    cli::main()
}
