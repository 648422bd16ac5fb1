//! Work on many threads, with results in input order and flat memory.

use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::sync::mpsc::sync_channel;
use std::thread;

/// How far the threads may run ahead of one slow item, for each thread.
const ITEMS_AHEAD: usize = 32;

/// Calls `work` on each item, on `threads` threads, and hands each result to `sink` in order.
///
/// A result is handed on as soon as those before it are, so the items may come from a pipe. The
/// first error from `sink` ends the batch.
pub fn map_in_order<T, U: Send, E>(
    items: impl Iterator<Item = T> + Send,
    threads: NonZeroUsize,
    work: impl Fn(T) -> U + Sync,
    mut sink: impl FnMut(U) -> Result<(), E>,
) -> Result<(), E> {
    let items = Mutex::new(items.fuse());
    let (queue, pending) = sync_channel(threads.get().saturating_mul(ITEMS_AHEAD));
    thread::scope(|scope| {
        for queue in std::iter::repeat_n(queue, threads.get()) {
            let (items, work) = (&items, &work);
            // An item takes its place in the queue under the lock, which is what keeps the order.
            let next = move || {
                let mut items = items.lock().ok()?;
                let item = items.next()?;
                let (result, awaited) = sync_channel(1);
                queue.send(awaited).ok()?;
                Some((item, result))
            };
            scope.spawn(move || {
                while let Some((item, result)) = next() {
                    // Nobody waits for the result once the batch has ended.
                    _ = result.send(work(item));
                }
            });
        }
        pending.into_iter().map_while(|awaited| awaited.recv().ok()).try_for_each(&mut sink)
    })
}
