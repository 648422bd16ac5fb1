//! Forms of one word.

use std::collections::HashMap;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};

use super::{entries, lines};

static IRREGULAR: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let words = lines(include_str!("../../data/irregular.txt")).filter_map(|line| line.split_once(' '));
    words.flat_map(|(base, forms)| entries(forms, ' ').map(move |form| (form, base))).collect()
});

const AGENT_SUFFIXES: [&str; 5] = ["er", "or", "ist", "ant", "ent"];

/// What a word's inflections share. It need not be a word: "supplies" and "supplied" give "suppli".
pub(crate) fn stem(word: &str) -> String {
    let word = IRREGULAR.get(word).copied().unwrap_or(word);
    let strip = |word: &'_ str, suffix: &str, least: usize| {
        word.strip_suffix(suffix).filter(|rest| rest.len() >= least).map(String::from)
    };
    let keeps_s = ["ss", "us", "is"].iter().any(|end| word.ends_with(end));
    let mut stem = strip(word, "s", 3).filter(|_| !keeps_s).unwrap_or_else(|| word.into());
    let has_vowel = |rest: &String| rest.contains(['a', 'e', 'i', 'o', 'u', 'y']);
    let past = strip(&stem, "ed", 2).filter(|_| !stem.ends_with("eed"));
    stem = match past.or_else(|| strip(&stem, "ing", 2)).filter(has_vowel) {
        Some(rest) if is_short(&rest) => rest + "e",
        Some(rest) => strip(&rest, "e", 2).unwrap_or(rest),
        None => strip(&stem, "e", 2).filter(|rest| !is_short(rest)).unwrap_or(stem),
    };
    match stem.as_bytes() {
        [.., _, b'y'] => stem.replace_range(stem.len() - 1.., "i"),
        [.., _, _, a, b] if a == b && a.is_ascii_alphabetic() => stem.truncate(stem.len() - 1),
        _ => {}
    }
    stem
}

/// One syllable that a final "e" makes another word of: "win" and "wine", "plan" and "plane".
fn is_short(word: &str) -> bool {
    let is_vowel = |letter: &u8| b"aeiouy".contains(letter);
    matches!(word.as_bytes(), [start @ .., vowel, last]
        if !start.is_empty() && !start.iter().any(is_vowel) && is_vowel(vowel) && !is_vowel(last) && !b"swx".contains(last))
}

/// What a word shares with those derived from it: "pollinates", "pollinator", "pollination".
pub(crate) fn root(word: &str) -> String {
    let word = IRREGULAR.get(word).copied().unwrap_or(word);
    let root = Stemmer::create(Algorithm::English).stem(word);
    let plain = ["er", "or"]
        .iter()
        .find_map(|suffix| root.strip_suffix(suffix))
        .filter(|rest| rest.len() >= 3 && root != "former");
    plain.map_or_else(|| stem(&root), |verb| stem(&format!("{verb}ing")))
}

/// Whether the noun names one who does what its verb says.
pub(crate) fn is_agent_noun(word: &str) -> bool {
    AGENT_SUFFIXES.iter().any(|suffix| word.trim_end_matches('s').ends_with(suffix))
}

/// Whether the word looks like a past tense or a past participle.
pub(crate) fn is_past(word: &str) -> bool {
    let is_plural = ["dren", "men", "ople", "s", "ice", "eet", "eeth", "eese", "a", "i"]
        .iter()
        .any(|end| word.ends_with(end));
    let is_unchanging = ["born", "set", "put", "cut", "shut", "split", "spread", "broadcast"].contains(&word);
    (word.ends_with("ed") && !word.ends_with("eed"))
        || (IRREGULAR.contains_key(word) && !is_plural)
        || is_unchanging
}

/// The word's possible singulars, if it looks plural.
pub(crate) fn singulars(word: &str) -> Vec<String> {
    let regular = [("s", ""), ("es", ""), ("ies", "y")]
        .into_iter()
        .filter_map(|(plural, singular)| Some(format!("{}{singular}", word.strip_suffix(plural)?)));
    regular
        .filter(|singular| singular.len() > 1)
        .chain(IRREGULAR.get(word).map(|base| (*base).into()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inflections_share_a_stem() {
        for forms in
            ["supply supplies supplied", "die dies died dying", "star stars starring", "write wrote writing"]
        {
            let stems: Vec<_> = forms.split(' ').map(stem).collect();
            assert!(stems.iter().all(|stem| *stem == stems[0]), "{stems:?}");
        }
        assert_ne!(stem("director"), stem("direct"));
        assert_eq!(root("director"), root("directed"));
        assert_eq!([root("maker"), root("winner")], [root("made"), root("won")]);
        assert_ne!(stem("wine"), stem("won"));
        assert_ne!(stem("planes"), stem("planned"));
    }
}
