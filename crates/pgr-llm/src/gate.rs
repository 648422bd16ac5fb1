//! Who may call now: a bounded number of requests, and never the same one twice at once.

use std::collections::HashSet;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use crate::cache::Key;

pub(crate) struct Gate {
    width: usize,
    state: Mutex<State>,
    freed: Condvar,
}

struct State {
    inside: HashSet<Key>,
    /// Seconds, each divided by the number of calls that shared it.
    shared_clock: f64,
    last_tick: Instant,
}

impl State {
    fn tick(&mut self) -> f64 {
        let now = Instant::now();
        self.shared_clock += (now - self.last_tick).as_secs_f64() / self.inside.len().max(1) as f64;
        self.last_tick = now;
        self.shared_clock
    }
}

impl Gate {
    pub(crate) fn new(width: usize) -> Self {
        let state = State { inside: HashSet::new(), shared_clock: 0.0, last_tick: Instant::now() };
        Self { width, state: state.into(), freed: Condvar::new() }
    }

    pub(crate) fn enter(&self, key: Key) -> Pass<'_> {
        let must_wait = |state: &mut State| state.inside.len() >= self.width || state.inside.contains(&key);
        let mut state =
            self.freed.wait_while(self.state(), must_wait).unwrap_or_else(PoisonError::into_inner);
        let entered = state.tick();
        state.inside.insert(key);
        Pass { gate: self, key, entered }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A place inside the gate, until it is dropped.
pub(crate) struct Pass<'a> {
    gate: &'a Gate,
    key: Key,
    entered: f64,
}

impl Pass<'_> {
    /// This call's share of the time since it entered.
    pub(crate) fn seconds(&self) -> f64 {
        self.gate.state().tick() - self.entered
    }
}

impl Drop for Pass<'_> {
    fn drop(&mut self) {
        let mut state = self.gate.state();
        state.tick();
        state.inside.remove(&self.key);
        self.gate.freed.notify_all();
    }
}
