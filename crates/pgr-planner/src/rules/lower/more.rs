//! "More" and "fewer", which compare two counts or two stored numbers.

use pgr_program::Comparison::{self, Greater, Less};

use super::{Body, Lowering};
use crate::rules::link::Basis;
use crate::rules::logic::{Count, Formula, Sort, Term};

/// What it costs to count edges where the graph may state the number.
const COUNTED: f32 = 0.3;

impl<'a> Lowering<'a> {
    /// "... has more moons than Mars" compares two counts, or two stored numbers.
    pub(super) fn more_than(
        &mut self,
        noun: usize,
        comparison: Comparison,
        things: [Term; 2],
        said: Body<'_, 'a>,
    ) -> Formula {
        let syntax = self.syntax;
        let counts = things.map(|thing| self.count_for(thing, noun, Sort::Entity, said));
        let counted = syntax.text(&self.qualified(noun));
        let phrases = if syntax.subject(noun).is_some() {
            vec![syntax[noun].text.clone()]
        } else {
            // "Employs more people" names the number by its verb.
            let verb = syntax[noun]
                .head
                .filter(|&verb| syntax.is_verb(verb) && ["people", "money"].contains(&&*counted));
            let by_verb = verb.map(|verb| syntax[verb].text.clone());
            [format!("has {counted}"), format!("has number of {counted}")]
                .into_iter()
                .chain(by_verb)
                .collect()
        };
        let stored = phrases
            .into_iter()
            .map(|phrase| (0.0, self.measures(things[0], &phrase, Sort::Number, comparison, things[1])));
        let mut readings = Vec::from_iter(stored);
        // "More cheese" is an amount, and only "more cheeses" are counted.
        let is_mass =
            self.linked(noun).is_some_and(|class| class.basis == Basis::Exact && !class.text.ends_with('s'));
        if !is_mass || self.is_closed() {
            readings.push((COUNTED, Formula::Counts(Box::new(counts), comparison)));
        }
        Formula::Choice(readings)
    }

    /// The things that `noun` stands for when `said` is said of `thing`.
    pub(super) fn count_for(&mut self, thing: Term, noun: usize, sort: Sort, said: Body<'_, 'a>) -> Count {
        let variable = self.variable(Some(&self.syntax[noun].text), sort);
        self.shared.insert(noun, variable);
        let body = said(self, thing);
        self.shared.remove(&noun);
        Count { variable, body }
    }

    /// "More people live in Oslo than in Bern" compares two counts, or two stored numbers.
    pub(super) fn more_subjects(&mut self, head: usize) -> Option<Formula> {
        let syntax = self.syntax;
        let noun = syntax.subject(head).filter(|_| syntax.is_verb(head) && !self.is_closed())?;
        let degree = syntax.child_saying(noun, &["more", "fewer"])?;
        let rest = Vec::from_iter(
            syntax.subtree(head).into_iter().filter(|&word| word > head && syntax[word].tag != "PUNCT"),
        );
        let [preposition, one, than, again, other] = rest[..] else { return None };
        let is_pair = syntax.says(than, &["than"]) && syntax[preposition].text == syntax[again].text;
        let places = [syntax[one].mention?, syntax[other].mention.filter(|_| is_pair)?].map(Term::Mention);
        self.read([head, degree, noun].into_iter().chain(rest));
        let phrase = format!("{} {}", syntax.voiced(head), syntax[preposition].text);
        let comparison = if syntax.says(degree, &["more"]) { Greater } else { Less };
        let numbers = places.map(|_| self.variable(Some(&syntax[noun].text), Sort::Number));
        let links = numbers.into_iter().zip(places).flat_map(|(number, place)| {
            [Formula::Exists(number), Formula::link(Term::Variable(number), &phrase, place)]
        });
        let [first, second] = numbers.map(Term::Variable);
        let counted_kind = self.kind(noun, first, syntax.says(noun, &["people"]));
        let stored = Formula::and(links.chain([Formula::Compare(first, comparison, second), counted_kind]));
        self.taken.insert(degree);
        let counts = places.map(|place| {
            let variable = self.variable(Some(&syntax[noun].text), Sort::Entity);
            let term = Term::Variable(variable);
            Count {
                variable,
                body: Formula::and([self.describe(noun, term, true), Formula::link(term, &phrase, place)]),
            }
        });
        let counted = Formula::Counts(Box::new(counts), comparison);
        let is_plain = syntax.dependents(noun).all(|word| word == degree);
        Some(if is_plain { Formula::Choice(vec![(0.0, stored), (COUNTED, counted)]) } else { counted })
    }
}
