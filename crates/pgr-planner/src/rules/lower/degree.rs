//! Finds a superlative: what it ranks things by, and among which.

use pgr_program::Comparison::{self, Greater, Less};

use super::Lowering;
use crate::lexicon::nouns::SCALES;
use crate::lexicon::words::{GENERAL_DEGREES, HARMLESS, HAVE, is_function_word};

/// The phrases that may give a measure, and how a better one compares.
pub(super) type Scales = Vec<(String, Comparison)>;

/// What a superlative ranks things by.
pub(super) enum Ranking {
    /// "the tallest", "the highest price", "founded first"
    Measure(Scales),
    /// "the most moons": the noun, and how a better count compares.
    Amount(usize, Comparison),
}

/// A superlative that is said of something.
pub(super) struct Superlative {
    pub(super) ranking: Ranking,
    pub(super) words: Vec<usize>,
    /// The phrases that say among which things: "of any planet", "in Peru".
    pub(super) fields: Vec<usize>,
}

impl Lowering<'_> {
    /// Whether a noun is picked out by a superlative, and so is one of its kind and not the kind.
    pub(super) fn is_ranked(&self, noun: usize) -> bool {
        self.degree_of(noun).is_some()
            || self.superlative_with(noun).is_some()
            || self.possessed(noun).is_some()
    }

    pub(super) fn is_superlative(&self, word: usize) -> bool {
        !self.is_closed() && !self.scales(word).is_empty()
    }

    /// The superlative that is all of a predicate.
    pub(super) fn predicated(&self, head: usize) -> Option<Superlative> {
        let syntax = self.syntax;
        if !syntax.is_verb(head) {
            let words = [head].into_iter().chain(self.most(head)).collect();
            return self.whole(Ranking::Measure(self.scales(head)), words, &[head]);
        }
        if let Some(object) = syntax.child(head, "obj") {
            let mut found = self.possessed(object)?;
            if let Ranking::Amount(..) = found.ranking {
                found.fields.extend(syntax.children(head, &["obl"]).filter(|&word| self.names_a_field(word)));
                return Some(found);
            }
            found.words.push(head);
            return self
                .whole(found.ranking, found.words, &[object, head])
                .filter(|_| HAVE.has(&syntax[head].text));
        }
        // "Was founded first", but not "was first founded".
        let time = syntax.dependents(head).find(|&word| {
            word > head && syntax.says(word, &["first", "last", "earliest", "latest", "recently"])
        })?;
        let dated = format!("{} in", syntax.voiced(head));
        let scales = vec![(dated, self.scales(time).first()?.1)];
        let is_asked = self.setting.is_question && !self.setting.sentences[syntax[head].sentence].is_polar();
        let words = [head, time].into_iter().chain(self.most(time)).collect();
        self.whole(Ranking::Measure(scales), words, &[head, time]).filter(|_| is_asked)
    }

    /// "the moon with the most craters"
    pub(super) fn superlative_with(&self, noun: usize) -> Option<(usize, Superlative)> {
        let syntax = self.syntax;
        let mut held =
            syntax.children(noun, &["nmod", "obl"]).filter(|&word| syntax.preposition(word) == "with");
        held.find_map(|word| Some((word, self.possessed(word).filter(|_| !self.taken.contains(&word))?)))
    }

    /// "the most moons", "the highest price"
    fn possessed(&self, noun: usize) -> Option<Superlative> {
        let syntax = self.syntax;
        let is_amount = |&word: &usize| {
            let only_nouns_follow = (word + 1..noun).all(|between| syntax[between].tag == "NOUN");
            (1..noun).contains(&word)
                && syntax.says(word - 1, &["the"])
                && syntax.says(word, &["most", "fewest", "least"])
                && only_nouns_follow
        };
        if let Some(most) = syntax.subtree(noun).into_iter().find(is_amount).filter(|_| !self.is_closed()) {
            let comparison = if syntax.says(most, &["most"]) { Greater } else { Less };
            let fields = syntax.children(noun, &["nmod"]).filter(|&word| self.names_a_field(word)).collect();
            return Some(Superlative {
                ranking: Ranking::Amount(noun, comparison),
                words: vec![most],
                fields,
            });
        }
        let degree = self.degree_of(noun)?;
        let ranking = Ranking::Measure(vec![self.measure_of(noun, degree, &self.scales(degree))?]);
        let name = self.name_of_measure(noun, degree);
        let words = name.into_iter().chain([degree]).chain(self.most(degree)).collect();
        self.whole(ranking, words, &[noun])
    }

    /// "Highest" and "higher" suit any measure. "Longest" suits only its own, and "the longest runway" is none.
    pub(super) fn measure_of(
        &self,
        noun: usize,
        degree: usize,
        scales: &Scales,
    ) -> Option<(String, Comparison)> {
        let syntax = self.syntax;
        let is_general = GENERAL_DEGREES.has(&syntax[degree].text);
        let (_, comparison) =
            scales.iter().find(|(phrase, _)| is_general || phrase.ends_with(&syntax[noun].text))?;
        let phrase = format!("has {}", syntax.text(&self.name_of_measure(noun, degree)));
        syntax[noun].mention.is_none().then_some((phrase, *comparison))
    }

    fn name_of_measure(&self, noun: usize, degree: usize) -> Vec<usize> {
        let is_part = |&word: &usize| {
            word != degree && !self.names_a_field(word) && !is_function_word(&self.syntax[word].text)
        };
        self.qualified(noun).into_iter().filter(is_part).collect()
    }

    /// The superlative with its fields, unless something else hangs on the `heads`.
    fn whole(&self, ranking: Ranking, words: Vec<usize>, heads: &[usize]) -> Option<Superlative> {
        let syntax = self.syntax;
        let is_idle = |word: usize| {
            let node = &syntax[word];
            let is_apart = ["nsubj", "conj", "parataxis"].iter().any(|relation| syntax.is(word, relation));
            let is_grammar = node.tag == "PUNCT" || is_function_word(&node.text) || HARMLESS.has(&node.text);
            is_apart || words.contains(&word) || (is_grammar && !syntax.is_specific(word))
        };
        let fields = Vec::from_iter(
            heads.iter().flat_map(|&head| syntax.dependents(head)).filter(|&word| !is_idle(word)),
        );
        let is_field = |&word: &usize| {
            self.names_a_field(word)
                || (syntax.preposition(word) == "in" && syntax[word].is_proper && !syntax[word].is_value)
        };
        let is_empty = matches!(&ranking, Ranking::Measure(scales) if scales.is_empty());
        (!is_empty && !self.is_closed() && fields.iter().all(is_field)).then_some(Superlative {
            ranking,
            words,
            fields,
        })
    }

    /// "of any planet", "among the moons of Mars"
    pub(super) fn names_a_field(&self, word: usize) -> bool {
        let syntax = self.syntax;
        let is_general = syntax.child_saying(word, &["any", "all", "the"]).is_some()
            || syntax.child(word, "nmod:poss").is_some();
        let preposition = syntax.preposition(word);
        let is_kind = self.linked(word).is_none_or(|mention| mention.is_class)
            && syntax.child(word, "nummod").is_none();
        is_kind && (preposition == "among" || (preposition == "of" && is_general))
    }

    /// The word that picks a noun out: "only", "tallest", or "expensive" after "most".
    pub(super) fn degree_of(&self, noun: usize) -> Option<usize> {
        let is_degree =
            |&word: &usize| self.syntax.says(word, &["only", "sole"]) || self.is_superlative(word);
        self.syntax.children(noun, &["amod"]).find(is_degree).filter(|_| !self.is_closed())
    }

    pub(super) fn most(&self, word: usize) -> Option<usize> {
        word.checked_sub(1).filter(|&before| self.syntax.says(before, &["most", "least"]))
    }

    pub(super) fn scales(&self, word: usize) -> Scales {
        let (text, most) = (&self.syntax[word].text, self.most(word));
        let is_least = most.is_some_and(|most| self.syntax.says(most, &["least"]));
        let meant = SCALES.iter().filter(|scale| match most {
            Some(_) => scale.plain == text || Some(scale.plain) == text.strip_suffix("ly"),
            None => scale.superlative == text,
        });
        meant
            .map(|scale| (scale.phrase.into(), if scale.rises != is_least { Greater } else { Less }))
            .collect()
    }
}
