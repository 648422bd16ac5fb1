//! Exact readers for what a fact's words name: rows, cells, amounts and dates.

pub(crate) mod amounts;
pub(crate) mod cells;
pub(crate) mod known;
pub(crate) mod periods;
pub(crate) mod rows;

use std::ops::Range;

use crate::lexicon::meanings::is_ordinary;
use crate::lexicon::words::is_function_word;

pub(super) fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

/// Whether a text's key has one of these phrases as whole words.
pub(super) fn has_any(key: &str, phrases: &[&str]) -> bool {
    let key = format!(" {key} ");
    phrases.iter().any(|phrase| key.contains(&format!(" {phrase} ")))
}

/// Whether the bytes are one everyday word that has its capital only for opening the text.
pub(super) fn is_ordinary_opener(text: &str, span: &Range<usize>) -> bool {
    let word = text[span.clone()].to_lowercase();
    span.start == 0 && (is_function_word(&word) || is_ordinary(&word))
}

/// Whether "the" stands before the bytes.
pub(super) fn is_definite(text: &str, span: &Range<usize>) -> bool {
    text[..span.start].split_whitespace().next_back().is_some_and(|word| word.eq_ignore_ascii_case("the"))
}
