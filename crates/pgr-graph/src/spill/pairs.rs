//! Sorts pairs of integers.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::sync::Arc;

use rayon::slice::ParallelSliceMut;

use super::{Drain, Scratch, Spool};

pub(crate) struct PairSorter {
    scratch: Arc<Scratch>,
    /// Each pair is one integer, which compares faster than two.
    pending: Vec<u128>,
    room: usize,
    runs: Vec<Spool>,
}

impl PairSorter {
    /// Holds about `memory` bytes at a time.
    pub(crate) fn new(scratch: &Arc<Scratch>, memory: usize) -> Self {
        let room = (memory / size_of::<u128>()).max(1);
        Self { scratch: scratch.clone(), pending: Vec::new(), room, runs: Vec::new() }
    }

    #[inline]
    pub(crate) fn push(&mut self, first: u64, second: u64) {
        self.pending.push(joined(first, second));
        if self.pending.len() == self.room {
            self.write_run();
        }
    }

    fn write_run(&mut self) {
        self.pending.par_sort_unstable();
        let (mut run, mut previous) = (self.scratch.spool(), 0);
        for (first, second) in self.pending.drain(..).map(parted) {
            run.put_number(first - previous);
            run.put_number(second);
            previous = first;
        }
        self.runs.push(run.parked());
    }

    /// The distinct pairs, ascending.
    pub(crate) fn sorted(mut self) -> impl Iterator<Item = (u64, u64)> {
        self.write_run();
        let mut runs: Vec<Drain> = self.runs.into_iter().map(Spool::drain).collect();
        let after =
            |previous: u128, run: &mut Drain| Some(joined(parted(previous).0 + run.number()?, run.number()?));
        let mut next_pairs: BinaryHeap<_> =
            runs.iter_mut().enumerate().filter_map(|(at, run)| Some(Reverse((after(0, run)?, at)))).collect();
        let mut last = None;
        std::iter::from_fn(move || {
            loop {
                let mut top = next_pairs.peek_mut()?;
                let Reverse((pair, at)) = *top;
                match after(pair, &mut runs[at]) {
                    Some(next) => top.0.0 = next,
                    None => _ = PeekMut::pop(top),
                }
                if last.replace(pair) != Some(pair) {
                    return Some(parted(pair));
                }
            }
        })
    }
}

fn joined(first: u64, second: u64) -> u128 {
    u128::from(first) << 64 | u128::from(second)
}

fn parted(pair: u128) -> (u64, u64) {
    ((pair >> 64) as u64, pair as u64)
}
