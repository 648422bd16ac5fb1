//! Numbers distinct strings in order of arrival, and sorts them.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use rayon::slice::ParallelSliceMut;

/// An entry's number and length come before its bytes.
const PREFIX_BYTES: usize = 8;
/// A group this small is sorted by comparing whole strings.
const SMALL_GROUP: usize = 8;

/// Positions are 32 bits wide, so its owner must empty it well before it holds 4 GiB.
///
/// A look-up touches one slot and one entry. A general hash map would also touch a control byte and an
/// offset, and those cache misses are most of the cost of indexing.
#[derive(Default)]
pub(crate) struct Interner {
    entries: Vec<u8>,
    /// Open addressing. A slot is zero, or 32 bits of hash over the position of a string's bytes.
    slots: Vec<u64>,
    len: usize,
    hasher: RandomState,
}

impl Interner {
    /// The most that an owner should let [`Self::bytes`] reach.
    pub(crate) const ROOM: usize = 1 << 30;

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The memory that it takes, with what sorting will.
    pub(crate) fn bytes(&self) -> usize {
        self.entries.len() + self.slots.len() * 8 + self.len * 24
    }

    #[inline]
    pub(crate) fn number(&mut self, string: &[u8]) -> u32 {
        if self.len * 3 >= self.slots.len() * 2 {
            self.grow();
        }
        let hash = self.hasher.hash_one(string) >> 32;
        let mask = self.slots.len() - 1;
        let mut at = hash as usize & mask;
        while self.slots[at] != 0 {
            let slot = self.slots[at];
            if slot >> 32 == hash {
                let (number, stored) = self.entry(slot as u32);
                if stored == string {
                    return number;
                }
            }
            at = (at + 1) & mask;
        }
        let number = self.len as u32;
        self.entries.extend_from_slice(&(u64::from(number) << 32 | string.len() as u64).to_le_bytes());
        self.slots[at] = hash << 32 | self.entries.len() as u64;
        self.entries.extend_from_slice(string);
        self.len += 1;
        number
    }

    #[inline]
    fn entry(&self, position: u32) -> (u32, &[u8]) {
        let (before, rest) = self.entries.split_at(position as usize);
        let prefix = u64::from_le_bytes(*before.last_chunk().expect("a prefix comes before each string"));
        ((prefix >> 32) as u32, &rest[..prefix as u32 as usize])
    }

    #[cold]
    fn grow(&mut self) {
        let mut slots = vec![0; (self.slots.len() * 2).max(64)];
        let mask = slots.len() - 1;
        for &slot in self.slots.iter().filter(|slot| **slot != 0) {
            let mut at = (slot >> 32) as usize & mask;
            while slots[at] != 0 {
                at = (at + 1) & mask;
            }
            slots[at] = slot;
        }
        self.slots = slots;
    }

    /// Each string with its number, in byte order.
    ///
    /// Strings are sorted seven bytes at a time, each held beside its position. IRIs share long prefixes,
    /// which a comparison sort would fetch and compare again at every step.
    pub(crate) fn sorted(&self) -> impl Iterator<Item = (u32, &[u8])> {
        let mut order: Vec<(u64, u32)> = Vec::with_capacity(self.len);
        let mut position = PREFIX_BYTES;
        for _ in 0..self.len {
            order.push((0, position as u32));
            position += self.entry(position as u32).1.len() + PREFIX_BYTES;
        }
        let mut groups = vec![(0..order.len(), 0)];
        while let Some((range, depth)) = groups.pop() {
            let rest = |position: u32| &self.entry(position).1[depth..];
            let mut start = range.start;
            let group = &mut order[range];
            if group.len() <= SMALL_GROUP {
                group.sort_unstable_by_key(|(_, position)| rest(*position));
                continue;
            }
            group.iter_mut().for_each(|(digit, position)| *digit = digit_of(rest(*position)));
            // Ties stay in order of position, so that the next round reads memory from left to right.
            group.par_sort_unstable();
            for tied in group.chunk_by(|a, b| a.0 == b.0) {
                if tied.len() > 1 {
                    groups.push((start..start + tied.len(), depth + 7));
                }
                start += tied.len();
            }
        }
        order.into_iter().map(|(_, position)| self.entry(position))
    }
}

/// Seven bytes and then the length, up to 8. Distinct strings that tie are longer than seven bytes.
fn digit_of(string: &[u8]) -> u64 {
    let mut bytes = string.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; 8];
        padded[..string.len()].copy_from_slice(string);
        padded
    });
    bytes[7] = string.len().min(8) as u8;
    u64::from_be_bytes(bytes)
}
