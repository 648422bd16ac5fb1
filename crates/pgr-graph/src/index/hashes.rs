//! Finds a dictionary's entry without a search, which in a large one would read a page at each step.

use std::sync::Arc;

use super::column::{Lists, ListsWriter};
use super::container::{Checked, Container, Sections};
use crate::spill::PairSorter;

const ENTRIES_A_LIST: u64 = 4;
/// An item is an entry's position over this many bits of its hash, which spare most comparisons.
const CHECK_BITS: u32 = 8;

/// The top half of the key's hash, which chooses its list, and its check bits. Indexes depend on both.
fn hash(key: &[u8]) -> (u64, u64) {
    let mix = |hash: u64, word: [u8; 8]| {
        let product = u128::from(hash ^ u64::from_le_bytes(word)) * 0x9e37_79b9_7f4a_7c15;
        (product >> 64) as u64 ^ product as u64
    };
    let (words, rest) = key.as_chunks();
    let last = std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0));
    let hash = words.iter().copied().chain([last]).fold(key.len() as u64, mix);
    (hash >> 32, hash % (1 << CHECK_BITS))
}

fn list_of(top: u64, lists: u64) -> u64 {
    ((u128::from(top) * u128::from(lists)) >> 32) as u64
}

fn section_name(dictionary: &str) -> String {
    format!("{dictionary}.hashes")
}

pub(super) struct Hashes(Lists);

impl Hashes {
    /// Not every index has them.
    pub(super) fn open(container: &Arc<Container>, dictionary: &str) -> Checked<Option<Self>> {
        let name = section_name(dictionary);
        container.has(&name)?.then(|| Lists::open(container, &name).map(Self)).transpose()
    }

    /// Among the positions where `key` may be, the one at which it `is`.
    #[inline]
    pub(super) fn find(&self, key: &[u8], is: impl Fn(u64) -> Checked<bool>) -> Checked<Option<u64>> {
        let ((top, check), mut items) = (hash(key), self.0.items.cursor());
        for at in self.0.span(list_of(top, self.0.offsets.len().saturating_sub(1)))? {
            let item = items.get(at)?;
            if item % (1 << CHECK_BITS) == check && is(item >> CHECK_BITS)? {
                return Ok(Some(item >> CHECK_BITS));
            }
        }
        Ok(None)
    }
}

pub(super) struct HashesWriter(PairSorter);

impl HashesWriter {
    pub(super) fn new(out: &Sections, memory: usize) -> Self {
        Self(PairSorter::new(out.scratch(), memory))
    }

    pub(super) fn push(&mut self, key: &[u8], position: u64) {
        let (top, check) = hash(key);
        self.0.push(top, position << CHECK_BITS | check);
    }

    pub(super) fn finish(self, out: &Sections, dictionary: &str, entries: u64) {
        let (mut lists, count) = (ListsWriter::new(out), entries / ENTRIES_A_LIST + 1);
        for (top, item) in self.0.sorted() {
            lists.advance_to(list_of(top, count));
            lists.push(item);
        }
        lists.finish(out, &section_name(dictionary), count);
    }
}
