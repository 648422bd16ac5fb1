//! Exact readers for what a fact's words name: rows, cells, amounts and dates.

pub(super) mod amounts;
pub(super) mod cells;
pub(super) mod periods;
pub(super) mod rows;

use std::ops::Range;

pub(super) fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

/// Whether a text's key has one of these phrases as whole words.
pub(super) fn has_any(key: &str, phrases: &[&str]) -> bool {
    let key = format!(" {key} ");
    phrases.iter().any(|phrase| key.contains(&format!(" {phrase} ")))
}
