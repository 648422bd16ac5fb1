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

/// What one who is called this may practise: "cardiology" for "cardiologists".
pub(crate) fn practices(noun: &str) -> Vec<String> {
    const ENDINGS: [(&str, &[&str]); 8] = [
        ("ist", &["", "y", "o", "s", "e", "ics", "istry"]),
        ("ician", &["ics", "ic"]),
        ("ian", &["y"]),
        ("eon", &["ery"]),
        ("mmer", &["m", "ms"]),
        ("pher", &["phy"]),
        ("omer", &["omy"]),
        ("eter", &["et"]),
    ];
    let noun = noun.strip_suffix('s').unwrap_or(noun);
    let found = ENDINGS.iter().find_map(|(ending, others)| Some((noun.strip_suffix(ending)?, *others)));
    found
        .map_or_else(Vec::new, |(start, endings)| endings.iter().map(|end| format!("{start}{end}")).collect())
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

/// "First", "last" and "best" are left out, as parts of many names.
pub(crate) fn is_superlative(word: &str) -> bool {
    ["most", "least", "fewest"].contains(&word)
        || (word.ends_with("est") && word != "best" && SCALES.iter().any(|scale| scale.superlative == word))
}

/// Whether the word places something on a scale, as "large" and "larger" do.
pub(crate) fn is_graded(word: &str) -> bool {
    SCALES.iter().any(|scale| [scale.plain, scale.comparative].contains(&word))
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
