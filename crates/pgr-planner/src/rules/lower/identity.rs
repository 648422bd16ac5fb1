//! Sentences that start from a description and say what it is: "The capital of Peru is Lima."

use super::Lowering;
use crate::lexicon::nouns::kinds;
use crate::lexicon::words::{INCLUDING_VERBS, OCCURRING_VERBS, QUESTION_WORDS, TRANSPARENT_NOUNS};
use crate::rules::link::Basis;
use crate::rules::logic::{Formula, Term};

impl Lowering<'_> {
    /// "The capital of Peru is Lima" is read from the name: Lima is the capital of Peru.
    pub(super) fn identity(&mut self, head: usize, subject: usize) -> Option<Formula> {
        let syntax = self.syntax;
        let is_equated = !syntax.is_verb(head) || syntax.says(head, &["include", "includes"]);
        let is_common_noun =
            syntax[subject].mention.is_some() && !self.is_proper(subject) && !self.is_closed();
        let is_name = syntax.is_referring(subject) && !(is_common_noun && is_equated);
        let is_description = !is_name
            && !self.is_indefinite(subject)
            && syntax.child(subject, "appos").is_none_or(|name| syntax[name].mention.is_none());
        if let Some(formula) = self
            .definition(head, subject)
            .or_else(|| self.asked_superlative(head, subject))
            .or_else(|| self.asked_property(head, subject))
        {
            return Some(formula);
        }
        let is_question = QUESTION_WORDS.has(syntax.determiner(subject));
        if !(is_description || (QUESTION_WORDS.has(&syntax[head].text) && !is_name)) || is_question {
            return None;
        }
        let is_role = syntax.child(subject, "nmod").is_some() || !syntax[subject].is_sortal;
        let verb = &syntax[head].text;
        let name = if !syntax.is_verb(head) {
            let is_name = self.names_one_thing(head)
                || (syntax[head].mention.is_some() && syntax.determiner(head).is_empty());
            let is_placed = !syntax.preposition(head).is_empty() || syntax.says(head, &["where", "when"]);
            if is_placed && is_name && is_role {
                return self.event_noun(head, subject, head);
            }
            Some(head).filter(|_| is_name && !is_placed)
        } else if INCLUDING_VERBS.has_form(verb) && is_role {
            syntax.child(head, "obj")
        } else if OCCURRING_VERBS.has_form(verb) || syntax.child_saying(head, &["place"]).is_some() {
            let place = syntax.children(head, &["obl"]).find(|&word| syntax[word].mention.is_some());
            return self.event_noun(head, subject, place.filter(|_| is_role)?);
        } else {
            self.linked_complement(head).filter(|&word| self.names_one_thing(word))
        }?;
        self.read([head]);
        let is_negated = self.take_negation(head);
        let mut noun = subject;
        while let Some(inner) = syntax
            .of(noun)
            .filter(|&inner| TRANSPARENT_NOUNS.has(&syntax[noun].text) && syntax[inner].mention.is_none())
        {
            self.read([std::mem::replace(&mut noun, inner)]);
        }
        let main = self.noun_phrase(name, &|this, term| {
            this.referents.insert(subject, term);
            let roles: Vec<usize> = [noun].into_iter().chain(syntax.children(noun, &["conj"])).collect();
            let mut parts: Vec<Formula> =
                roles.iter().map(|&role| this.describe_subject(role, term)).collect();
            parts.extend(
                syntax
                    .children(head, &["obl"])
                    .filter(|&word| word != name && syntax.is_specific(word))
                    .map(|word| this.prepositional(word, term)),
            );
            Formula::and(parts)
        });
        // "The two moons of Mars are ..." also says how many there are.
        let is_counted = self.count_of(noun).is_some() && !self.is_closed();
        let counted = if is_counted { self.quantified(noun, &|_, _| Formula::TRUE) } else { Formula::TRUE };
        // In "Its length is 5 m and has ...", what follows is about the owner.
        let owner = syntax.child(noun, "nmod:poss").or(syntax.of(noun)).filter(|_| syntax[name].is_value);
        let term = self.referents.get(&owner.unwrap_or(subject)).copied().unwrap_or(Term::Any);
        let identity =
            Formula::and([main.negated_if(is_negated), counted, self.side_clauses(head, term, true)]);
        // "The head of Physics is Norwegian" does not make Norway the head.
        if name == head
            && self.linked(name).is_some_and(|mention| mention.basis == Basis::Variant || mention.is_class)
        {
            return Some(Formula::Choice(vec![
                (0.0, identity),
                (0.0, self.noun_phrase(subject, &|this, term| this.predicates(head, term))),
            ]));
        }
        Some(identity)
    }

    /// "What colour is Mars?" asks for the colour of Mars.
    fn asked_property(&mut self, head: usize, subject: usize) -> Option<Formula> {
        let syntax = self.syntax;
        let is_asked =
            |word: usize| QUESTION_WORDS.has(syntax.determiner(word)) && syntax[word].mention.is_none();
        let (noun, thing) =
            [(head, subject), (subject, head)].into_iter().find(|&(noun, _)| is_asked(noun))?;
        let is_class = self.linked(thing).is_some_and(|name| name.is_class && name.basis == Basis::Variant);
        let is_definite =
            self.is_proper(thing) || (syntax.determiner(thing) == "the" && !self.is_superlative(thing));
        let is_property =
            !syntax[noun].is_sortal || kinds(&syntax[noun].text).contains(&"thing") || self.is_proper(thing);
        if syntax.is_verb(head)
            || !syntax.preposition(head).is_empty()
            || !is_definite
            || !is_property
            || is_class
        {
            return None;
        }
        let stranded = syntax.dependents(head).find(|&word| syntax.is_stranded(word));
        self.read(stranded);
        Some(self.noun_phrase(thing, &|this, owner| {
            this.owners.insert(noun, owner);
            this.taken
                .extend(syntax.of(noun).filter(|&kind| !syntax[kind].is_proper || syntax[kind].is_sortal));
            this.read(syntax.of(noun).filter(|&kind| syntax[kind].is_sortal));
            this.single(noun, &|_, _| Formula::TRUE)
        }))
    }

    /// "Its launch came in 1969" gives the launch's date, and "Its seat is in Oslo" gives the seat or where that is.
    fn event_noun(&mut self, head: usize, subject: usize, place: usize) -> Option<Formula> {
        let syntax = self.syntax;
        let owner = syntax.child(subject, "nmod:poss").or(syntax.of(subject))?;
        if syntax.dependents(subject).any(|word| word != owner && syntax.is_specific(word))
            || syntax.child(head, "conj").is_some_and(|word| syntax.is_clause(word))
        {
            return None;
        }
        let literal = self.noun_phrase(subject, &|this, term| this.predicates(head, term));
        let noun = syntax.text(&self.qualified(subject));
        let is_negated = self.take_negation(head);
        let attribute = self.noun_phrase(owner, &|this, owner| {
            this.noun_phrase(place, &|this, term| {
                let phrases = ["", " date", " place"].map(|aspect| format!("has {noun}{aspect}"));
                Formula::Choice(phrases.map(|phrase| (0.0, this.related(owner, &phrase, term))).into())
            })
        });
        self.read(syntax.child_saying(head, &["place"]));
        Some(Formula::Choice(vec![(0.0, literal), (0.05, attribute.negated_if(is_negated))]))
    }
}
