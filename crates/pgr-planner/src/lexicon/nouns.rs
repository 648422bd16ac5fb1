//! Nouns that name kinds, their synonyms, and adjectives that compare.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::stems::stem;
use super::{entries, lines};

static KINDS: LazyLock<HashMap<String, Vec<&str>>> = LazyLock::new(|| {
    let mut kinds: HashMap<_, Vec<_>> = HashMap::new();
    for (kind, nouns) in lines(include_str!("../../data/nouns.txt")).filter_map(|line| line.split_once(':')) {
        entries(nouns, ',').for_each(|noun| kinds.entry(stem(noun)).or_default().push(kind));
    }
    kinds
});

static SYNONYMS: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let mut synonyms: HashMap<_, Vec<_>> = HashMap::new();
    for set in lines(include_str!("../../data/synonyms.txt")) {
        for word in entries(set, '|') {
            synonyms.entry(word).or_default().extend(entries(set, '|').filter(|other| *other != word));
        }
    }
    synonyms
});

/// The broad kinds, such as "place", to which a noun can belong. None for a noun that names a role.
pub(crate) fn kinds(noun: &str) -> &'static [&'static str] {
    KINDS.get(&stem(noun)).map_or(&[], Vec::as_slice)
}

/// Whether the noun says only what kind of thing something is.
pub(crate) fn is_sortal(noun: &str) -> bool {
    !kinds(noun).is_empty() || super::words::TIME_NOUNS.has_form(noun)
}

pub(crate) fn synonyms(word: &str) -> &'static [&'static str] {
    SYNONYMS.get(word).map_or(&[], Vec::as_slice)
}

/// A measure that an adjective speaks of.
pub(crate) struct Scale {
    pub(crate) comparative: &'static str,
    pub(crate) superlative: &'static str,
    pub(crate) plain: &'static str,
    /// Whether the comparative means the greater value.
    pub(crate) rises: bool,
    pub(crate) phrase: &'static str,
}

pub(crate) static SCALES: LazyLock<Vec<Scale>> =
    LazyLock::new(|| {
        let adjectives =
            lines(include_str!("../../data/comparatives.txt")).filter_map(|line| line.split_once(':'));
        let scales =
            adjectives.filter_map(|(forms, phrases)| match entries(forms, ' ').collect::<Vec<_>>()[..] {
                [comparative, superlative, plain, sign] => Some(entries(phrases, '|').map(move |phrase| {
                    Scale { comparative, superlative, plain, rises: sign == "+", phrase }
                })),
                _ => None,
            });
        scales.flatten().collect()
    });
