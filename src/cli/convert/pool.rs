//! A thread pool that delivers its results in order, and runs only a bounded distance ahead.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, mpsc};
use std::{iter, thread};

/// Reading is serial, so more threads than this would only use more memory.
const MAX_THREADS: usize = 8;
const MAX_QUEUED_RESULTS_PER_THREAD: usize = 2;

/// Calls `work` on each item in parallel, and `consume` on each result, in order and on this thread,
/// until it breaks.
///
/// Workers pull their own items, so one that is blocked on input does not delay finished results.
/// They are not joined, because after a break one of them may stay blocked for ever.
pub fn for_each_in_order<T, U: Send + 'static, B>(
    jobs: Option<NonZeroUsize>,
    mut items: impl Iterator<Item = T> + Send + 'static,
    work: impl Fn(T) -> U + Send + Sync + 'static,
    mut consume: impl FnMut(U) -> ControlFlow<B>,
) -> ControlFlow<B> {
    // Most runs have one item, and should not pay for starting threads or counting cores.
    if let Some(first) = items.next() {
        consume(work(first))?;
    }
    let (_, remaining) = items.size_hint();
    if remaining == Some(0) {
        return ControlFlow::Continue(());
    }
    let threads = thread_count(jobs, thread::available_parallelism().map_or(1, usize::from));
    if threads == 1 {
        return items.try_for_each(|item| consume(work(item)));
    }

    let items = Arc::new(Mutex::new(items));
    let work = Arc::new(work);
    // Each result has a one-shot channel, and this queue holds their receivers in item order.
    let (queue, receivers) = mpsc::sync_channel(threads * MAX_QUEUED_RESULTS_PER_THREAD);
    let spawn_worker = || {
        let items = Arc::clone(&items);
        let work = Arc::clone(&work);
        let queue = queue.clone();
        thread::Builder::new().spawn(move || {
            while let Some((item, sender)) = next_item(&items, &queue) {
                // This fails only after a break, when nobody needs the result.
                let _ = sender.send(work(item));
            }
        })
    };
    let workers = (0..threads).map_while(|_| spawn_worker().ok()).count();
    if workers == 0 {
        // The system allows no more threads, so do the work here.
        let mut items = iter::from_fn(|| items.lock().ok()?.next());
        return items.try_for_each(|item| consume(work(item)));
    }
    drop(queue);
    for receiver in receivers {
        consume(receiver.recv().expect("a worker panicked"))?;
    }
    ControlFlow::Continue(())
}

fn thread_count(jobs: Option<NonZeroUsize>, cores: usize) -> usize {
    jobs.map_or(cores, usize::from).min(cores).min(MAX_THREADS)
}

/// Returns the next item and the sender for its result. The lock is held until the matching receiver
/// is in the queue, which keeps the results in order.
fn next_item<T, U>(
    items: &Mutex<impl Iterator<Item = T>>,
    queue: &mpsc::SyncSender<mpsc::Receiver<U>>,
) -> Option<(T, mpsc::SyncSender<U>)> {
    let mut items = items.lock().ok()?;
    let item = items.next()?;
    let (sender, receiver) = mpsc::sync_channel(1);
    queue.send(receiver).ok()?;
    Some((item, sender))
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
