//! Working with more data than memory holds: streams that spill to disk, and sorting by way of them.

mod interner;
mod pairs;
mod spool;

pub(crate) use interner::Interner;
pub(crate) use pairs::PairSorter;
pub(crate) use spool::{Drain, Scratch, Spool, shared_len};

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;

/// Merges runs whose records each start with a key, written by [`Spool::put_key`] in ascending order.
pub(crate) struct KeyMerge {
    runs: Vec<Drain>,
    next_keys: BinaryHeap<Reverse<(Vec<u8>, usize)>>,
}

impl KeyMerge {
    pub(crate) fn new(runs: impl IntoIterator<Item = Spool>) -> Self {
        let mut runs: Vec<Drain> = runs.into_iter().map(Spool::drain).collect();
        let first_key = |(number, run): (usize, &mut Drain)| {
            let mut key = Vec::new();
            run.key(&mut key).map(|()| Reverse((key, number)))
        };
        let next_keys = runs.iter_mut().enumerate().filter_map(first_key).collect();
        Self { runs, next_keys }
    }

    /// Puts the least key in `key`, and has `take_rest` read the rest of its record from each run that
    /// holds it, in the order of the runs. False when no key is left.
    pub(crate) fn next(&mut self, key: &mut Vec<u8>, mut take_rest: impl FnMut(usize, &mut Drain)) -> bool {
        let Some(Reverse((least, _))) = self.next_keys.peek() else { return false };
        key.clone_from(least);
        while let Some(mut top) = self.next_keys.peek_mut().filter(|top| top.0.0 == *key) {
            let number = top.0.1;
            take_rest(number, &mut self.runs[number]);
            if self.runs[number].key(&mut top.0.0).is_none() {
                PeekMut::pop(top);
            }
        }
        true
    }
}
