//! Runs one function over many items on every core, on stacks large enough for the front end.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

use defshader_glsl::STACK_SIZE;

/// As [`map`], telling `progress` how many items are done, and of how many.
pub(crate) fn map_with_progress<T: Sync, R: Send>(
    items: &[T],
    progress: impl Fn(usize, usize) + Sync,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let done = AtomicUsize::new(0);
    map(items, |item| {
        let result = work(item);
        progress(done.fetch_add(1, Ordering::Relaxed) + 1, items.len());
        result
    })
}

/// The results, in the order of the items.
pub(crate) fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    // Starting a thread would be a tenth of the whole process.
    #[cfg(feature = "stacker")]
    if let [only] = items {
        return vec![stacker::grow(STACK_SIZE, || work(only))];
    }
    let next = AtomicUsize::new(0);
    let worker = || {
        let mut done = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { return done };
            done.push((index, work(item)));
        }
    };
    let threads = match items.len() {
        few @ (0 | 1) => few,
        many => thread::available_parallelism().map_or(1, usize::from).min(many),
    };
    let mut results: Vec<(usize, R)> = thread::scope(|scope| {
        let start = |_| thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, worker);
        // Where address space is short, fewer threads do the same work.
        let workers: Vec<_> = (0..threads).map_while(|index| start(index).ok()).collect();
        assert!(threads == 0 || !workers.is_empty(), "the system cannot start a thread");
        (workers.into_iter())
            .flat_map(|worker| worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
            .collect()
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
