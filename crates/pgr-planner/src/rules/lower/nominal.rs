//! Noun phrases as arguments: what they stand for.

use pgr_program::Comparison;

use super::{Body, Lowering, MOST_PHRASES};
use crate::lexicon::nouns::kinds;
use crate::lexicon::words::{NEGATIONS, PRONOUNS, TIME_NOUNS, TRANSPARENT_NOUNS};
use crate::rules::link::Basis;
use crate::rules::logic::{Formula, RELATED, Sort, Term};

/// What it costs to take a noun after a name as a mere label.
const LABEL: f32 = 0.05;

impl<'a> Lowering<'a> {
    /// "Ada, Bo or Cy", "Ada and not Bo": `body` is said of each.
    pub(super) fn noun_phrase(&mut self, word: usize, body: Body<'_, 'a>) -> Formula {
        let syntax = self.syntax;
        let mut conjuncts = vec![word];
        let mut next = 0;
        while let Some(&at) = conjuncts.get(next) {
            conjuncts.extend(syntax.children(at, &["conj"]).filter(|&other| !syntax.is_clause(other)));
            next += 1;
        }
        if let Some(turn) = self.turn.filter(|turn| turn.of == conjuncts.len()) {
            return self.single(conjuncts[turn.place], body);
        }
        let parts = conjuncts.iter().map(|&conjunct| {
            // In "the not very large moon", the negation is not of the whole phrase.
            let is_inside = !self.is_closed()
                && syntax
                    .child(conjunct, "det")
                    .is_some_and(|det| syntax.negations(conjunct).any(|not| not > det));
            let is_negated = !syntax.is_clause(conjunct) && !is_inside && self.take_negation(conjunct);
            self.single(conjunct, body).negated_if(is_negated)
        });
        let parts = parts.collect();
        self.coordinate(&conjuncts, parts)
    }

    /// A noun phrase without its conjuncts.
    pub(super) fn single(&mut self, word: usize, body: Body<'_, 'a>) -> Formula {
        let syntax = self.syntax;
        self.phrases += 1;
        if self.phrases > MOST_PHRASES {
            return Formula::TRUE;
        }
        self.read([word]);
        let text = syntax[word].text.as_str();
        if let Some(&term) = self.bound.get(&word) {
            return body(self, term);
        }
        if PRONOUNS.has(text) || ["there", "this", "these"].contains(&text) {
            return self.refer_back(word, body);
        }
        if let Some(whole) = self.picked_by(word) {
            return self.partitive(word, whole, body);
        }
        let is_member = self.linked(word).is_some() && !self.is_proper(word);
        if let Some(mention) = syntax[word].mention.filter(|_| !is_member) {
            let named = self.name(word, Term::Mention(mention), body);
            // "Eats insects" may name the class, but "has moons" speaks of its members.
            let is_bare = syntax.is(word, "obj") && syntax.dependents(word).next().is_none();
            if is_bare && self.is_plural(word) && self.setting.mentions[mention].is_class && !self.is_closed()
            {
                let members = self.quantified(word, body);
                let is_had = self.owners.contains_key(&word);
                return if is_had { members } else { Formula::Choice(vec![(0.0, named), (LABEL, members)]) };
            }
            return named;
        }
        if let Some(whole) = syntax.of(word).filter(|&whole| {
            TRANSPARENT_NOUNS.has(text) && (!text.starts_with("name") || !syntax[whole].is_proper)
        }) {
            return self.partitive(word, whole, body);
        }
        if let Some(formula) = self.exemplified(word, body) {
            return formula;
        }
        if let Some(formula) = self.named_description(word, body).or_else(|| self.definite(word, body)) {
            return formula;
        }
        let described = self.quantified(word, body);
        match self.labelled(word, body) {
            Some(name) => Formula::Choice(vec![(0.0, described), (LABEL, name)]),
            None => described,
        }
    }

    /// "moons such as Io", "three moons, including Io": each example is one of them.
    fn exemplified(&mut self, noun: usize, body: Body<'_, 'a>) -> Option<Formula> {
        let syntax = self.syntax;
        let example = self.example_of(noun).filter(|&word| !self.taken.contains(&word))?;
        self.read(syntax.children(example, &["case"]).flat_map(|case| syntax.subtree(case)));
        self.taken.insert(example);
        let is_owned = self.owners.contains_key(&noun);
        let each = self.noun_phrase(example, &|this, term| {
            let said = if is_owned { Formula::TRUE } else { body(this, term) };
            Formula::and([said, this.describe(noun, term, !is_owned)])
        });
        let all = self.quantified(noun, body);
        self.taken.remove(&example);
        Some(Formula::and([each, all]))
    }

    pub(super) fn example_of(&self, noun: usize) -> Option<usize> {
        let syntax = self.syntax;
        let example = syntax.children(noun, &["nmod"]).find(|&word| {
            syntax[word].is_proper && ["such as", "including"].contains(&syntax.preposition(word).as_str())
        })?;
        // A negation would have to reach each example, and not their conjunction.
        let is_denied = syntax.nodes.iter().any(|node| NEGATIONS.has(&node.text) || node.text == "no");
        (!self.is_closed() && !self.setting.is_question && !is_denied).then_some(example)
    }

    /// "The Apollo 11 mission" may be Apollo 11 itself, and "the city of Lima" Lima.
    fn labelled(&mut self, noun: usize, body: Body<'_, 'a>) -> Option<Formula> {
        let syntax = self.syntax;
        let after_of = syntax.of(noun).filter(|&word| {
            syntax[noun].is_sortal && syntax.determiner(noun) == "the" && self.is_proper(word)
        });
        let name = syntax
            .children(noun, &["compound", "amod", "flat"])
            .filter(|&word| syntax[word].mention.is_some())
            .last()
            .or(after_of)?;
        let is_plain = !self.shared.contains_key(&noun)
            && self.count_of(noun).is_none()
            && syntax.child_saying(noun, &["no", "which", "what", "all", "every"]).is_none();
        let may_be_itself = self.is_closed()
            || !(self.is_indefinite(noun)
                || (syntax[noun].text.ends_with('s') && !syntax[noun].text.ends_with("ies")));
        if !is_plain || !may_be_itself || syntax[name].is_value || self.owners.contains_key(&noun) {
            return None;
        }
        let was_free = self.taken.insert(name);
        let formula = self.noun_phrase(name, &|this, term| {
            this.referents.insert(noun, term);
            Formula::and([
                body(this, term),
                this.describe(noun, term, syntax[noun].is_sortal || this.is_closed()),
            ])
        });
        if was_free {
            self.taken.remove(&name);
        }
        Some(formula)
    }

    /// "Oslo", "Oslo, which ...", "only Oslo".
    fn name(&mut self, word: usize, term: Term, body: Body<'_, 'a>) -> Formula {
        let syntax = self.syntax;
        self.referents.insert(word, term);
        if self.has_asides.insert(word) {
            let aside = self.modifiers(word, term);
            self.asides.push(aside);
        }
        let mut parts = vec![body(self, term)];
        if let Some(only) = syntax.child_saying(word, &["only"]) {
            self.read([only]);
            let other = self.some(Sort::Unknown, |this, other| {
                Formula::and([body(this, other), Formula::Compare(other, Comparison::NotEqual, term)])
            });
            parts.push(other.negated_if(true));
        }
        // "born in Lyon, France": the second name places the first, or stands beside it.
        let places: Vec<usize> =
            syntax.children(word, &["appos"]).filter(|&wider| self.is_proper(wider)).collect();
        for wider in places {
            parts.push(self.noun_phrase(wider, &|this, wider| {
                let placed = this.related(term, "is in", wider);
                Formula::Choice(vec![
                    (0.0, body(this, wider)),
                    (0.0, placed),
                    (0.15, this.related(term, RELATED, wider)),
                ])
            }));
        }
        Formula::and(parts).negated_if(self.take_no(word))
    }

    fn is_demonym(&self, word: usize) -> bool {
        self.linked(word).is_some_and(|mention| {
            mention.basis == Basis::Variant && mention.text.starts_with(char::is_uppercase)
        })
    }

    /// Whether the word is a name that is not used as a common noun.
    pub(super) fn is_proper(&self, word: usize) -> bool {
        self.linked(word).is_some_and(|mention| {
            !(mention.is_class && mention.basis != Basis::Given && self.is_quantified(word))
        })
    }

    /// "one of the founders", "none of A and B", "one of A and B".
    fn partitive(&mut self, word: usize, whole: usize, body: Body<'_, 'a>) -> Formula {
        let syntax = self.syntax;
        let picks_one = syntax.says(word, &["one", "any", "none", "some"]);
        let formula = match self.noun_phrase(whole, body) {
            Formula::And(_)
                if picks_one && self.is_proper(whole) && syntax.child(whole, "conj").is_some() =>
            {
                let options = [whole].into_iter().chain(syntax.children(whole, &["conj"]));
                Formula::Or(options.map(|option| self.single(option, body)).collect())
            }
            formula => formula,
        };
        self.referents.extend(self.referents.get(&whole).map(|term| (word, *term)));
        formula.negated_if(syntax.says(word, &["none"]))
    }

    /// "the river Thames", "its capital, Lima", "a length of 30 m".
    fn named_description(&mut self, noun: usize, body: Body<'_, 'a>) -> Option<Formula> {
        let syntax = self.syntax;
        let is_owned = self.owners.contains_key(&noun);

        let is_role = !syntax[noun].is_sortal && self.count_of(noun).is_none();
        let fills_it = |word: usize| {
            syntax.value_of(noun) == Some(word) || (is_role && self.is_proper(word) && !self.is_demonym(word))
        };
        let beside = syntax.children(noun, &["appos", "flat"]).find(|&word| self.is_proper(word));
        let after_of = syntax.of(noun).filter(|&word| is_owned && self.is_proper(word));
        let before =
            syntax.children(noun, &["compound", "nummod", "amod"]).find(|&word| is_owned && fills_it(word));
        let number = syntax
            .children(noun, &["nummod", "nmod:unmarked"])
            .find(|&word| word > noun && self.is_proper(word));
        let name = beside.or(after_of).or(before).or(number)?;
        self.taken.insert(name);
        Some(self.noun_phrase(name, &|this, term| {
            this.referents.insert(noun, term);
            let description = this.describe(noun, term, !is_owned);
            if is_owned {
                return description;
            }
            if this.has_asides.insert(noun) {
                this.asides.push(description);
            }
            body(this, term)
        }))
    }

    pub(super) fn sort_of(&self, noun: usize) -> Sort {
        let text = self.syntax[noun].text.as_str();
        match text {
            "when" => Sort::Time,
            "how" => Sort::Value,
            "amount" => Sort::Number,
            "where" | "somewhere" | "anywhere" | "nowhere" => Sort::Place,
            "who" | "whom" | "whose" | "someone" | "somebody" | "nobody" | "anyone" | "whoever" => {
                Sort::Entity
            }
            _ if TIME_NOUNS.has_form(text) => Sort::Time,
            _ if kinds(text) == ["place"] => Sort::Place,
            _ if self.syntax[noun].is_sortal => Sort::Entity,
            _ => Sort::Unknown,
        }
    }
}
