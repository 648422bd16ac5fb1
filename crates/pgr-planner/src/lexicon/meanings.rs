//! Which wordings mean the same relation, and in which direction.

use std::collections::{HashMap, HashSet};
use std::sync::{LazyLock, OnceLock};

use super::stems::stem;
use super::wording::{Form, Key, Variant, Wording};
use super::{entries, lines, nouns};

const PARAPHRASES: usize = 6;

/// One line of `data/relations.txt`.
pub(crate) struct Meaning {
    pub(crate) is_symmetric: bool,
    pub(crate) is_transitive: bool,
    /// What B is.
    pub(crate) is_place: bool,
    pub(crate) is_number: bool,
    entries: &'static str,
    paraphrases: OnceLock<Vec<(Wording, bool)>>,
}

impl Meaning {
    fn read(line: &'static str) -> Self {
        let (tags, entries) = line.split_once(':').unwrap_or(("", line));
        let is = |tag| tags.split(' ').any(|own| own == tag);
        Self {
            is_symmetric: is("symmetric"),
            is_transitive: is("transitive"),
            is_place: is("place"),
            is_number: is("number"),
            entries,
            paraphrases: OnceLock::new(),
        }
    }

    /// The commonest ways to say it, and whether each reads from B to A.
    pub(crate) fn paraphrases(&self) -> &[(Wording, bool)] {
        self.paraphrases.get_or_init(|| {
            let first =
                self.wordings().take(PARAPHRASES).map(|(text, reversed)| (Wording::phrase(text), reversed));
            first.filter(|(wording, _)| !wording.is_vague()).collect()
        })
    }

    /// Each way to say it, and whether that way reads from B to A.
    fn wordings(&self) -> impl Iterator<Item = (&'static str, bool)> {
        entries(self.entries, '|').map(|entry| (entry.trim_start_matches('<'), entry.starts_with('<')))
    }
}

/// A meaning that a wording can have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sense {
    /// The position in [`MEANINGS`].
    pub(crate) meaning: usize,
    /// Whether the wording reads against the meaning's direction.
    pub(crate) flipped: bool,
    pub(crate) strength: f32,
}

pub(crate) static MEANINGS: LazyLock<Vec<Meaning>> =
    LazyLock::new(|| lines(include_str!("../../data/relations.txt")).map(Meaning::read).collect());

/// A wording that stands this much later in one line than in another has that line as a secondary sense.
const PLAIN_RANKS: usize = 12;
const LAST_RANK: usize = 1_000;
const SECONDARY: f32 = 0.92;

static SENSES: LazyLock<HashMap<Key, Vec<Sense>>> = LazyLock::new(|| {
    let mut senses: HashMap<_, Vec<_>> = HashMap::new();
    for (meaning, line) in MEANINGS.iter().enumerate() {
        for (rank, (text, reversed)) in line.wordings().enumerate() {
            let Variant { key, flipped, .. } = Wording::phrase(text).variants.swap_remove(0);
            let sense = Sense { meaning, flipped: flipped != reversed, strength: 1.0 };
            // "Has credit on" also explains "has credit", unless that is listed itself.
            if key.form == Form::Noun && !key.preposition.is_empty() {
                let bare = Key { preposition: String::new(), ..key.clone() };
                senses.entry(bare).or_default().push((LAST_RANK, sense));
            }
            senses.entry(key).or_default().push((rank, sense));
        }
    }
    let weigh = |mut ranked: Vec<(usize, Sense)>| {
        ranked.sort_by_key(|(rank, _)| *rank);
        let first = ranked[0].0;
        let weighed = ranked.into_iter().map(|(rank, sense)| Sense {
            strength: if rank > first + PLAIN_RANKS { SECONDARY } else { 1.0 },
            ..sense
        });
        weighed.collect()
    };
    senses.into_iter().map(|(key, ranked)| (key, weigh(ranked))).collect()
});

static STEMS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| SENSES.keys().flat_map(|key| &key.stems).map(String::as_str).collect());

/// The senses of the strongest variants that have any: a loose reading counts only for want of a plain one.
pub(crate) fn senses(variants: &[Variant]) -> Vec<Sense> {
    let known = || variants.iter().filter_map(|variant| Some((variant, SENSES.get(&variant.key)?)));
    let strongest = known().map(|(variant, _)| variant.strength).fold(0.0, f32::max);
    let plain = known().filter(|(variant, _)| variant.strength > strongest - 0.04);
    plain
        .flat_map(|(variant, senses)| {
            senses.iter().map(|sense| Sense {
                flipped: sense.flipped != variant.flipped,
                strength: sense.strength * variant.strength,
                ..*sense
            })
        })
        .collect()
}

/// Whether the word is everyday English for a relation or a kind, and so unlikely to be a name.
pub(crate) fn is_ordinary(word: &str) -> bool {
    STEMS.contains(stem(word).as_str()) || nouns::is_sortal(word)
}

/// Whether the phrase, in most of its senses, holds both ways.
pub(crate) fn is_symmetric(phrase: &str) -> bool {
    let senses = senses(&Wording::phrase(phrase).variants[..1]);
    senses.iter().filter(|sense| MEANINGS[sense.meaning].is_symmetric).count() * 2 > senses.len()
}

/// Whether the lexicon has the word as a verb that takes an object: "mentors", but not "creators".
pub(crate) fn is_verb(word: &str) -> bool {
    SENSES.contains_key(&Key { form: Form::Verb, stems: vec![stem(word)], preposition: String::new() })
}
