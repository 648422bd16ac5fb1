//! What a passage's readings have in common, worked out once.

use std::cell::RefCell;
use std::hash::Hash;

use foldhash::HashMap;

pub(super) struct Memo<K, V>(RefCell<HashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub(super) fn get(&self, key: K, work: impl FnOnce() -> V) -> V {
        let known = self.0.borrow().get(&key).cloned();
        known.unwrap_or_else(|| {
            let value = work();
            self.0.borrow_mut().insert(key, value.clone());
            value
        })
    }
}
