//! Work on several threads whose results arrive in order, a bounded number at a time.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

/// Reading is serial, so more threads than this would only take up memory.
const MAX_THREADS: usize = 8;
const RESULTS_AHEAD_PER_THREAD: usize = 2;

/// Calls `take`, on this thread, with the `work` done on each item, until it breaks.
///
/// Workers fetch their own items, so one that waits for input holds back no finished result.
/// They are not joined, because after a break one may wait for ever.
pub fn for_each_in_order<T, U: Send + 'static, B>(
    jobs: Option<NonZeroUsize>,
    mut items: impl Iterator<Item = T> + Send + 'static,
    work: impl Fn(T) -> U + Send + Sync + 'static,
    mut take: impl FnMut(U) -> ControlFlow<B>,
) -> ControlFlow<B> {
    // Most runs end with their first item, and must not pay for threads or for counting cores.
    items.by_ref().take(1).try_for_each(|item| take(work(item)))?;
    if items.size_hint().1 == Some(0) {
        return ControlFlow::Continue(());
    }
    let threads = thread_count(jobs, thread::available_parallelism().map_or(1, usize::from));
    if threads == 1 {
        return items.try_for_each(|item| take(work(item)));
    }

    let shared = Arc::new((Mutex::new(items), work));
    let (order, slots) = mpsc::sync_channel(threads * RESULTS_AHEAD_PER_THREAD);
    let start_worker = |_| {
        let (shared, order) = (Arc::clone(&shared), order.clone());
        let worker = thread::Builder::new().spawn(move || {
            let (items, work) = &*shared;
            while let Some((item, result)) = next_with_slot(items, &order) {
                // Nobody listens after a break.
                let _ = result.send(work(item));
            }
        });
        worker.ok()
    };
    if (0..threads).map_while(start_worker).count() == 0 {
        let (items, work) = &*shared;
        return std::iter::from_fn(|| items.lock().ok()?.next())
            .try_for_each(|item| take(work(item)));
    }
    drop(order);
    slots.into_iter().try_for_each(|slot| take(slot.recv().expect("a worker panicked")))
}

fn thread_count(jobs: Option<NonZeroUsize>, cores: usize) -> usize {
    jobs.map_or(cores, usize::from).min(cores).min(MAX_THREADS)
}

/// A slot is a channel for one result. The lock is held until the item's slot is in the queue,
/// which is what keeps the order.
fn next_with_slot<T, U>(
    items: &Mutex<impl Iterator<Item = T>>,
    order: &mpsc::SyncSender<mpsc::Receiver<U>>,
) -> Option<(T, mpsc::SyncSender<U>)> {
    let mut items = items.lock().ok()?;
    let item = items.next()?;
    let (result, slot) = mpsc::sync_channel(1);
    order.send(slot).ok()?;
    Some((item, result))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jobs_are_capped_by_the_cores_and_at_eight() {
        for (jobs, cores, threads) in [(0, 4, 4), (2, 4, 2), (256, 4, 4), (0, 64, 8), (256, 64, 8)]
        {
            assert_eq!(thread_count(NonZeroUsize::new(jobs), cores), threads);
        }
    }
}
