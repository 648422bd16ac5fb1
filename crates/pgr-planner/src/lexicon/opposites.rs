//! Wordings that look alike and mean something else.

use std::sync::LazyLock;

use super::nouns::is_superlative;
use super::stems::root;
use super::wording::{Form, Wording};
use super::words::{ALTERING, EXTREMES};
use super::{entries, lines};

/// The roots on each side of a line of `data/opposites.txt`.
static OPPOSITES: LazyLock<Vec<[Vec<String>; 2]>> = LazyLock::new(|| {
    let pairs = lines(include_str!("../../data/opposites.txt")).filter_map(|line| line.split_once('|'));
    pairs.map(|(a, b)| [a, b].map(|side| entries(side, ',').map(root).collect())).collect()
});

/// What a phrase rules out in a relation's name.
pub(crate) struct Contrast<'a> {
    phrase: &'a Wording,
    opposites: Vec<&'static String>,
    /// The words that make it another role.
    alterations: Vec<String>,
    /// Whether it has a superlative: the highest price is not just any price.
    is_extreme: bool,
}

impl<'a> Contrast<'a> {
    pub(crate) fn of(phrase: &'a Wording) -> Self {
        let says = |side: &[String]| side.iter().any(|word| phrase.roots.contains(word));
        let sides = OPPOSITES.iter().flat_map(|[a, b]| [(a, b), (b, a)]);
        let opposites = sides.filter(|(own, other)| says(own) && !says(other)).flat_map(|(_, other)| other);
        // As a word of its own, or as the start of one: "stepfather", "northwest".
        let is_altered = |word: &&String| {
            let is_prefix =
                |prefix: &str| prefix.len() > 3 && word.len() > prefix.len() + 2 && word.starts_with(prefix);
            (phrase.content.len() > 1 && ALTERING.has(word)) || ALTERING.iter().any(is_prefix)
        };
        Self {
            phrase,
            opposites: opposites.collect(),
            is_extreme: phrase.content.iter().any(|word| is_superlative(word)),
            alterations: phrase.content.iter().filter(is_altered).cloned().collect(),
        }
    }

    /// Whether the wording is the phrase with one word turned into its opposite.
    pub(crate) fn reverses(&self, wording: &Wording) -> bool {
        let mut others = wording.roots.iter().filter(|root| !self.phrase.roots.contains(root));
        wording.roots.len() > 1 && others.next().is_some_and(|root| self.opposites.contains(&root))
    }

    /// Whether the name cannot mean the phrase, however close the encoder finds them.
    pub(crate) fn rules_out(&self, name: &Wording) -> bool {
        // The words have told already that "sent from" is "sent to" the other way round.
        let is_converse = name.roots == self.phrase.roots
            && are_opposite(&name.plain().key.preposition, &self.phrase.plain().key.preposition);
        // A border dispute with B is no border with B.
        let is_other_tie = self.phrase.plain().key.form == Form::Noun
            && self.phrase.text.ends_with(" with")
            && self.phrase.roots.iter().any(|root| name.roots.contains(root))
            && !self.phrase.roots.iter().all(|root| name.roots.contains(root));
        is_converse
            || is_other_tie
            || (self.is_extreme
                && !name.content.iter().any(|word| is_superlative(word) || EXTREMES.has(word)))
            || name.roots.iter().any(|root| self.opposites.contains(&root))
            || self.alterations.iter().any(|word| !name.content.contains(word))
    }
}

/// Of two prepositions.
pub(crate) fn are_opposite(a: &str, b: &str) -> bool {
    [("from", "to"), ("before", "after"), ("for", "against"), ("above", "below")]
        .iter()
        .any(|pair| *pair == (a, b) || *pair == (b, a))
}
