//! How many threads to start. `--jobs` is a ceiling, since more than the machine can serve only
//! fail.

use std::num::NonZeroUsize;
use std::thread;

pub fn thread_count(jobs: Option<NonZeroUsize>) -> usize {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    jobs.map_or(cores, usize::from).min(cores).min(most_within_limits()).max(1)
}

#[cfg(unix)]
fn most_within_limits() -> usize {
    use nix::sys::resource::{Resource, getrlimit};

    /// The standard streams, the input being read, and the run's own drafts and waiting lines.
    const FILES_FOR_THE_RUN: usize = 12;
    const FILES_FOR_A_THREAD: usize = 2;
    /// A stack, and the heap that glibc reserves for each thread, though little of it is touched.
    const ADDRESSES_FOR_A_THREAD: usize = 192 << 20;

    let limit = |resource| {
        getrlimit(resource).ok().and_then(|(soft, _)| soft.try_into().ok()).unwrap_or(usize::MAX)
    };
    let by_files =
        limit(Resource::RLIMIT_NOFILE).saturating_sub(FILES_FOR_THE_RUN) / FILES_FOR_A_THREAD;
    by_files.min(limit(Resource::RLIMIT_AS) / ADDRESSES_FOR_A_THREAD)
}

#[cfg(not(unix))]
fn most_within_limits() -> usize {
    usize::MAX
}
