//! The one pipeline: a feed of batches over all inputs, and a pool that converts them.

mod converted;
mod feed;
mod pool;
mod threads;

use std::ops::ControlFlow;

pub use converted::Converted;
use feed::{Feed, Portion};

use super::config::Config;
use super::find::Input;
use super::output::publish::{Content, Publisher};

/// Calls `take` with all that comes of the inputs, in their order, until it breaks.
pub fn convert_all(
    inputs: &'static [Input],
    config: &'static Config,
    publisher: Publisher<'static>,
    mut take: impl FnMut(Converted) -> ControlFlow<()>,
) -> ControlFlow<()> {
    pool::for_each_in_order(
        || threads::thread_count(config.jobs),
        Feed::new(inputs, config),
        move |batch| convert_batch(batch, config, publisher),
        |batch| batch.into_iter().try_for_each(&mut take),
    )
}

/// Converts all the portions before it writes any: system calls in between would keep evicting the
/// converter from the processor's caches.
fn convert_batch(
    batch: Vec<Portion>,
    config: &Config,
    mut publisher: Publisher<'_>,
) -> Vec<Converted> {
    let mut batch: Vec<_> =
        batch.into_iter().map(|portion| Converted::of(portion, config)).collect();
    // A whole input need not wait for its turn, so its file is written here, on every core.
    for whole in
        batch.iter_mut().filter(|it| it.is_first && it.is_last && it.input.output.is_some())
    {
        let content = Content::InMemory(std::mem::take(&mut whole.sgf));
        whole.publish(content, &mut publisher);
    }
    batch
}
