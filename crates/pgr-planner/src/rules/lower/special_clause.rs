//! Clauses that are not a subject and its predicate.

use super::{Lowering, Turn};
use crate::lexicon::meanings::is_symmetric;
use crate::lexicon::words::BE;
use crate::rules::logic::{Formula, Term};

impl Lowering<'_> {
    /// "Among its moons is Io", "Inside the case is a battery."
    pub(super) fn inversion(&mut self, head: usize) -> Option<Formula> {
        let syntax = self.syntax;
        if syntax.preposition(head) == "among"
            && let Some(subject) = syntax.subject(head).filter(|&subject| subject > head)
        {
            return Some(self.noun_phrase(subject, &|this, term| this.describe(head, term, true)));
        }
        let copula = syntax.child(head, "cop").filter(|_| syntax.preposition(head).is_empty())?;
        let fronted = syntax.children(head, &["nsubj", "obl"]).filter(|&word| word < copula).last()?;
        let preposition = Some(syntax.preposition(fronted)).filter(|preposition| !preposition.is_empty())?;
        syntax.subject(head).is_none_or(|subject| subject == fronted).then_some(())?;
        self.taken.insert(fronted);
        Some(self.noun_phrase(head, &|this, term| match preposition.as_str() {
            "among" => this.describe(fronted, term, true),
            _ => this.prepositional(fronted, term),
        }))
    }

    /// "A and B are rivals" and "A and B supply each other" relate the subjects.
    pub(super) fn reciprocal(&mut self, head: usize) -> Option<Formula> {
        let syntax = self.syntax;
        let subject = syntax.subject(head)?;
        let first =
            syntax.child(subject, "appos").filter(|_| syntax[subject].mention.is_none()).unwrap_or(subject);
        let others: Vec<usize> = syntax
            .children(subject, &["conj"])
            .chain(syntax.children(first, &["conj"]).filter(|_| first != subject))
            .collect();
        let own = self.own_words(head);
        let each_other = own.iter().copied().find(|&word| syntax.says(word, &["themselves"]));
        let mutual = own.iter().copied().filter(|&word| !syntax.is_referring(word)).find_map(|word| {
            let text = &syntax[word].text;
            [format!("has {text}"), format!("is {text} to"), format!("{text} with"), text.clone()]
                .into_iter()
                .find(|phrase| is_symmetric(phrase))
        });
        let is_bare = !own.iter().any(|&word| syntax.is_referring(word) && Some(word) != each_other)
            && syntax.child(head, "conj").is_none();
        if others.is_empty() || !(each_other.is_some() || (mutual.is_some() && is_bare)) {
            return None;
        }
        let is_negated = self.take_negation(head);
        let relate = |this: &mut Self, left: Term, right: Term| match (&mutual, each_other) {
            (Some(phrase), _) if is_bare => {
                let is_mutual = |word: &usize| {
                    phrase.split(' ').any(|own| own == syntax[*word].text)
                        || Some(*word) == each_other
                        || this.is_closed()
                };
                this.read(own.iter().copied().filter(is_mutual).collect::<Vec<_>>());
                Formula::link(left, phrase, right)
            }
            (_, each_other) => Formula::and([(left, right), (right, left)].map(|(one, other)| {
                this.bound.extend(each_other.map(|word| (word, other)));
                this.predicate(head, one)
            })),
        };
        let pairs = self.single(subject, &|this, left| {
            Formula::and(
                others
                    .iter()
                    .map(|&other| {
                        this.single(other, &|this, right| relate(this, left, right).negated_if(is_negated))
                    })
                    .collect::<Vec<_>>(),
            )
        });
        Some(pairs)
    }

    /// "A and B were born in 1901 and 1902, respectively" is a clause for each.
    pub(super) fn respective(&mut self, head: usize, outer: Option<Term>) -> Option<Formula> {
        let syntax = self.syntax;
        let words = syntax.subtree(head);
        words.iter().find(|&&word| syntax.says(word, &["respectively"]) && self.turn.is_none())?;
        let size =
            |word| 1 + syntax.children(word, &["conj"]).filter(|&other| !syntax.is_clause(other)).count();
        let lists = Vec::from_iter(words.iter().copied().filter(|&word| size(word) > 1));
        let of = lists.first().map_or(0, |&first| size(first));
        let is_paired = |&word: &usize| size(word) == of && !syntax.is(word, "nummod") && word != head;
        if lists.len() < 2 || !lists.iter().all(is_paired) {
            return (!self.is_closed()).then(|| self.unchecked(&words));
        }
        let clauses = Vec::from_iter((0..of).map(|place| {
            self.turn = Some(Turn { place, of });
            self.clause(head, outer)
        }));
        self.turn = None;
        Some(Formula::and(clauses))
    }

    /// "There is a river that ..."
    pub(super) fn existential(&mut self, head: usize) -> Option<Formula> {
        let syntax = self.syntax;
        syntax.child_saying(head, &["there"]).filter(|&there| syntax.is(there, "expl"))?;
        let subject = syntax
            .subject(head)
            .filter(|_| BE.has(&syntax[head].text) || syntax.says(head, &["exist", "exists"]))?;
        self.read([head]);
        let is_negated = self.take_negation(head);
        if let Some(tie) = self.tie(head, subject) {
            return Some(tie.negated_if(is_negated != self.take_no(subject)));
        }
        let found = self.noun_phrase(subject, &|this, term| {
            let places = syntax.children(head, &["obl"]).map(|place| this.prepositional(place, term));
            Formula::and(places.collect::<Vec<_>>().into_iter().chain([this.side_clauses(head, term, true)]))
        });
        Some(found.negated_if(is_negated))
    }

    /// "There is a rivalry between A and B" relates the two, and speaks of no third thing.
    fn tie(&mut self, head: usize, noun: usize) -> Option<Formula> {
        let syntax = self.syntax;
        let mut phrases = syntax.children(noun, &["nmod"]).chain(syntax.children(head, &["obl"]));
        let first = phrases.find(|&word| syntax.preposition(word) == "between" && !syntax[word].is_value)?;
        let second = syntax.child(first, "conj").filter(|_| syntax[noun].mention.is_none())?;
        let words = self.qualified(noun);
        self.read(words.iter().copied());
        let phrase = format!("has {} with", syntax.text(&words));
        Some(
            self.single(first, &|this, one| {
                this.single(second, &|_, other| Formula::link(one, &phrase, other))
            }),
        )
    }

    /// "It was in Oslo that he died."
    pub(super) fn cleft(&mut self, focus: usize) -> Option<Formula> {
        let syntax = self.syntax;
        let it = syntax
            .child_saying(focus, &["it"])
            .filter(|_| syntax.child(focus, "cop").is_some() && syntax[focus].mention.is_some())?;
        let holders = [focus].into_iter().chain(syntax.children(focus, &["conj"]));
        let mut rests =
            holders.flat_map(|word| syntax.children(word, &["advcl", "acl:relcl", "csubj", "ccomp"]));
        let rest = rests.find(|&rest| {
            (rest > focus && syntax[syntax.subtree(rest)[0]].tag != "PUNCT") || syntax.is(it, "expl")
        })?;
        self.read([it]);

        self.taken.insert(rest);
        let preposition = match syntax.preposition(focus) {
            none if none.is_empty() && syntax.child_saying(rest, &["when", "where"]).is_some() => "in".into(),
            preposition => preposition,
        };
        let is_negated = self.take_negation(focus);
        Some(
            self.noun_phrase(focus, &|this, term| this.relative_clause(rest, term, &preposition))
                .negated_if(is_negated),
        )
    }

    /// "You can buy it at Acme" says that it is bought there.
    pub(super) fn possibility(&mut self, head: usize) -> Option<Formula> {
        let syntax = self.syntax;
        syntax.subject(head).filter(|&you| syntax.says(you, &["you"]) && !self.setting.is_question)?;
        let (can, object) = (syntax.child_saying(head, &["can", "ca"])?, syntax.child(head, "obj")?);
        syntax.says(head, &["buy", "purchase", "order", "get", "find"]).then_some(())?;
        let [place] = Vec::from_iter(syntax.children(head, &["obl"]))[..] else { return None };
        self.read([head, can]);
        let phrase = format!("is {} {}", syntax[head].text, syntax.preposition(place));
        let said = self.noun_phrase(object, &|this, thing| {
            this.noun_phrase(place, &|this, place| this.related(thing, &phrase, place))
        });
        Some(said.negated_if(self.take_negation(head)))
    }

    /// "She wishes that ..." says nothing of whether it is so. A closed world checks what it can all the same.
    pub(super) fn report(&mut self, head: usize) -> Option<Formula> {
        let syntax = self.syntax;
        let reported = syntax
            .child(head, "ccomp")
            .filter(|_| syntax.subject(head).is_none_or(|subject| syntax[subject].mention.is_none()))?;
        if !self.is_closed() {
            return Some(self.unchecked(&syntax.subtree(head)));
        }
        Some(self.clause(reported, None))
    }
}
