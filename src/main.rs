//! The `ngf2sgf` command.

mod cli;

use std::process::ExitCode;

/// With musl's own allocator, the command takes 2.5 times as long.
#[cfg(target_env = "musl")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    cli::main()
}
