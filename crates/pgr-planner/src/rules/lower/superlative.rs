//! Superlatives: "the tallest", "has the most moons". Each says that no rival does better.

use pgr_graph::Value;
use pgr_program::Comparison::{Equal, Greater, NotEqual};

use super::degree::{Ranking, Scales, Superlative};
use super::{Body, Lowering};
use crate::lexicon::words::QUESTION_WORDS;
use crate::rules::logic::{Count, Formula, IS_A, Sort, Term};

/// What it costs to take a superlative as part of a relation's name. The other reading has more links to pay for.
const UNRANKED: f32 = 0.4;
/// What it costs to take everything as a rival, and not only the things of the subject's class.
const UNCLASSED: f32 = 0.3;
const ORDINALS: [&str; 9] =
    ["second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];

impl<'a> Lowering<'a> {
    /// "The only moon of Earth" has no fellow, and "the largest moon of Mars" has none that is larger.
    pub(super) fn foremost(&mut self, noun: usize, term: Term, may_assume: bool) -> Option<Formula> {
        let syntax = self.syntax;
        if let Some((word, superlative)) = self.superlative_with(noun) {
            self.taken.insert(word);
            let own = self.describe_plainly(noun, term, may_assume);
            let ranked = self.ranked(&superlative, term, Some(noun), &|this, owner| this.owned(word, owner));
            self.taken.remove(&word);
            return Some(Formula::and([own, ranked]));
        }
        // "One of the largest moons" need not be the largest.
        let degree =
            self.degree_of(noun).filter(|&degree| !(self.is_superlative(degree) && self.is_plural(noun)))?;
        let place = degree.checked_sub(1 + usize::from(self.most(degree).is_some())).and_then(|before| {
            Some((before, ORDINALS.iter().position(|word| syntax.says(before, &[word]))?))
        });
        // The graph may have "largest city" as it stands.
        let stored = self.describe_plainly(noun, term, may_assume);
        let words = Vec::from_iter([degree].into_iter().chain(self.most(degree)).chain(place.unzip().0));
        self.read(words.iter().copied());
        self.taken.extend(&words);
        // A noun that is taken on trust would make everything a rival.
        let own = self.describe_plainly(noun, term, false);
        let variable = self.variable(None, self.sort_of(noun));
        let (rival, scales) = (Term::Variable(variable), self.scales(degree));
        let differs = if scales.is_empty() {
            Formula::Compare(rival, NotEqual, term)
        } else {
            self.beats(&scales, rival, term)
        };
        // Who "has the largest moon" has rivals that are not its own.
        let is_had = syntax.is(noun, "obj") || syntax.preposition(noun) == "with";
        let owner = is_had.then(|| self.owners.remove(&noun)).flatten();
        let described = self.describe_plainly(noun, rival, false);
        self.owners.extend(owner.map(|owner| (noun, owner)));
        let body = Formula::and([described, self.offered(term, rival), differs]);
        self.taken.retain(|word| !words.contains(word));
        let ranked = match place {
            None => Formula::and([Formula::Exists(variable), body]).negated_if(true),
            Some((_, place)) => {
                let ahead = Term::Value(Value::Number((place + 1) as f64));
                Formula::Count(Box::new(Count { variable, body }), Equal, ahead)
            }
        };
        let derived = Formula::and([own, ranked]);
        Some(if scales.is_empty() {
            derived
        } else {
            Formula::Choice(vec![(UNRANKED, stored), (0.0, derived)])
        })
    }

    /// "... is the tallest", "... has the highest price of any wine", "... directed the most films."
    pub(super) fn superlative(&mut self, head: usize, subject: Term) -> Option<Formula> {
        let syntax = self.syntax;
        let superlative = self.predicated(head)?;
        let is_relative = syntax.is(head, "acl");
        let noun = if is_relative { syntax[head].head } else { syntax.subject(head) };
        let noun = noun.filter(|&noun| {
            let is_described = is_relative || QUESTION_WORDS.has(syntax.determiner(noun));
            is_described && !self.is_proper(noun)
        });
        // "Has the largest moon" ranks moons, and the graph may have "highest point" as it stands.
        let is_owned = syntax.is_verb(head) && matches!(superlative.ranking, Ranking::Measure(_));
        let has_field = superlative.fields.iter().any(|&word| self.names_a_field(word));
        let plain = (is_owned && !has_field).then(|| self.plain_predicate(head, subject));
        let was_free = is_relative && self.taken.insert(head);
        let ranked =
            self.ranked(&superlative, subject, noun, &|this, thing| this.plain_predicate(head, thing));
        self.taken.retain(|&word| word != head || !was_free);
        Some(Formula::choice(
            [(0.0, ranked)].into_iter().chain(plain.map(|plain| (UNRANKED, plain))).collect(),
        ))
    }

    /// "Which moon is the largest?", where the parser took the superlative for the subject.
    pub(super) fn asked_superlative(&mut self, head: usize, subject: usize) -> Option<Formula> {
        let noun = Some(head).filter(|&head| QUESTION_WORDS.has(self.syntax.determiner(head)));
        let is_asked = noun.is_some() || QUESTION_WORDS.has(&self.syntax[head].text);
        let superlative = self.predicated(subject).filter(|_| is_asked)?;
        Some(self.single(head, &|this, term| this.ranked(&superlative, term, noun, &|_, _| Formula::TRUE)))
    }

    /// `term` is in the field, and no rival there beats it. `said` is what an amount is counted by.
    fn ranked(
        &mut self,
        superlative: &Superlative,
        term: Term,
        noun: Option<usize>,
        said: Body<'_, 'a>,
    ) -> Formula {
        let Superlative { ranking, words, fields } = superlative;
        self.read(words.iter().copied());
        let hidden =
            Vec::from_iter(fields.iter().chain(words).copied().filter(|&word| self.taken.insert(word)));
        let variable = self.variable(None, Sort::Entity);
        let rival = Term::Variable(variable);
        let [mut placed, mut field] = [term, rival].map(|thing| self.within(fields, thing));
        field = Formula::and([field, self.offered(term, rival)]);
        if let Some(noun) = noun {
            placed = Formula::and([placed, self.kind_of(noun, term)]);
            field = Formula::and([field, self.describe_plainly(noun, rival, false)]);
        } else if fields.iter().all(|&word| !self.names_a_field(word)) && matches!(term, Term::Mention(_)) {
            let classed = self.some(Sort::Unknown, |_, class| {
                Formula::and([term, rival].map(|thing| Formula::link(thing, IS_A, class)))
            });
            field = Formula::and([field, Formula::Choice(vec![(0.0, classed), (UNCLASSED, Formula::TRUE)])]);
        }
        let (own, beats) = match *ranking {
            Ranking::Measure(ref scales) => {
                let phrases = Vec::from_iter(scales.iter().map(|(phrase, _)| phrase.clone()));
                // An option with no value has not lost.
                let measured = [term].into_iter().chain(self.setting.narrowing.options());
                let own = Vec::from_iter(measured.map(|thing| {
                    self.some(Sort::Value, |_, value| Formula::any_phrase(thing, &phrases, value))
                }));
                (Formula::and(own), self.beats(scales, rival, term))
            }
            Ranking::Amount(counted, comparison) => {
                let own = self.counted_as(counted, term, said);
                // A rival with more has some, which is where to look for it.
                let has_some =
                    if comparison == Greater { self.counted_as(counted, rival, said) } else { Formula::TRUE };
                (own, Formula::and([has_some, self.more_than(counted, comparison, [rival, term], said)]))
            }
        };
        self.taken.retain(|word| !hidden.contains(word));
        Formula::and([placed, own, Formula::and([Formula::Exists(variable), field, beats]).negated_if(true)])
    }

    /// Leaves the noun unchecked for the term wherever it is so for the rivals.
    fn kind_of(&mut self, noun: usize, term: Term) -> Formula {
        let is_bare = self.syntax[noun].mention.is_none() && self.complements(noun).is_empty();
        if is_bare { self.kind(noun, term, false) } else { Formula::TRUE }
    }

    /// What is asked for has only the rivals that the question offers.
    fn offered(&self, term: Term, rival: Term) -> Formula {
        let is_asked = self.asked.is_some_and(|asked| term == Term::Variable(asked.variable));
        if is_asked { self.setting.narrowing.allows(rival) } else { Formula::TRUE }
    }

    fn counted_as(&mut self, noun: usize, thing: Term, said: Body<'_, 'a>) -> Formula {
        let Count { variable, body } = self.count_for(thing, noun, Sort::Unknown, said);
        Formula::and([Formula::Exists(variable), body])
    }

    fn within(&mut self, fields: &[usize], thing: Term) -> Formula {
        let parts = fields.iter().map(|&word| match self.names_a_field(word) {
            true => self.describe(word, thing, false),
            false => self.prepositional(word, thing),
        });
        Formula::and(parts.collect::<Vec<_>>())
    }

    fn beats(&mut self, scales: &Scales, rival: Term, term: Term) -> Formula {
        let readings = scales
            .iter()
            .map(|(phrase, comparison)| (0.0, self.measures(rival, phrase, Sort::Value, *comparison, term)));
        Formula::choice(readings.collect())
    }
}
