//! What "is" says: a place, a property, a description, or who someone is.

use pgr_program::Comparison;

use super::Lowering;
use crate::lexicon::nouns::{SCALES, kinds};
use crate::lexicon::words::{INCLUDING_VERBS, OCCURRING_VERBS, QUESTION_WORDS, TRANSPARENT_NOUNS};
use crate::link::Basis;
use crate::logic::{Formula, IS_A, RELATED, Term};

impl Lowering<'_> {
    /// "... is in Oslo", "... is native to Peru", "... is a rival of Acme."
    pub(super) fn copula(&mut self, head: usize, subject: Term) -> Formula {
        let syntax = self.syntax;
        let preposition = syntax.preposition(head);
        let is_among = ["among", "as"].contains(&preposition.as_str());
        let main = if let Some(measure) = self.measure(head, subject).or_else(|| self.how_much(head, subject))
        {
            measure
        } else if !preposition.is_empty() && !is_among {
            let literal =
                self.single(head, &|this, term| this.related(subject, &format!("is {preposition}"), term));
            match self.set_phrase(head, subject) {
                Some(idiom) => return Formula::Choice(vec![(0.0, idiom), (0.1, literal)]),
                None => literal,
            }
        } else if syntax.says(head, &["where", "when"])
            && syntax.child(head, "advcl").or(syntax.child(head, "acl")).is_some()
        {
            let clause = syntax.children(head, &["advcl", "acl"]).next().unwrap_or(head);
            self.read([head]);
            return self.relative_clause(clause, subject, "in");
        } else if syntax.says(head, &["where", "when"]) {
            let stranded = syntax.dependents(head).find(|&word| syntax.is_stranded(word));
            let phrase = format!("is {}", stranded.map_or("in", |word| &syntax[word].text));
            self.single(head, &|this, term| this.related(subject, &phrase, term))
        } else if syntax[head].tag == "ADJ" && syntax[head].mention.is_none() {
            return self.adjective(head, subject);
        } else if self.names_one_thing(head) {
            self.single(head, &|this, term| this.same_or_related(subject, term))
        } else {
            return self.role_here(head, subject);
        };
        let others = syntax.children(head, &["obl"]).filter(|&word| syntax.is_specific(word));
        let others: Vec<Formula> = others.map(|word| self.prepositional(word, subject)).collect();
        Formula::and([main].into_iter().chain(others))
    }

    /// "... is 42 m high", "... is 45 m in length", "... is 88 m above sea level."
    fn measure(&mut self, head: usize, subject: Term) -> Option<Formula> {
        let syntax = self.syntax;
        let is_before = |&word: &usize| {
            word < head
                && syntax[word].is_value
                && syntax.preposition(word).is_empty()
                && !syntax.is(word, "nsubj")
                && syntax.child(head, "det").is_none()
        };
        let (value, words) = match syntax.dependents(head).find(is_before) {
            Some(value) if syntax[head].mention.is_none() => {
                (value, syntax.children(head, &["case"]).chain(self.qualified(head)).collect())
            }
            _ => (
                head,
                syntax
                    .children(head, &["obl", "nmod", "amod", "advmod"])
                    .filter(|&word| word > head && !syntax.is_specific(word))
                    .flat_map(|word| syntax.subtree(word))
                    .collect::<Vec<_>>(),
            ),
        };
        if !syntax[value].is_value || words.is_empty() {
            return None;
        }
        self.read(words.iter().copied());
        self.has_asides.insert(value);
        let phrases = [
            format!("is {}", syntax.text(&words)),
            format!("has {}", syntax.text(&words).trim_start_matches("in ")),
        ];
        Some(self.single(value, &|_, term| {
            Formula::Choice(
                phrases.iter().map(|phrase| (0.0, Formula::link(subject, phrase, term))).collect(),
            )
        }))
    }

    /// "... is in charge of Acme", "... is on loan to Rome": the noun is part of the relation.
    fn set_phrase(&mut self, noun: usize, subject: Term) -> Option<Formula> {
        let syntax = self.syntax;
        let specific: Vec<usize> = syntax
            .dependents(noun)
            .filter(|&word| {
                syntax.is_specific(word)
                    && !["nsubj", "conj", "advcl"].iter().any(|relation| syntax.is(word, relation))
            })
            .collect();
        let [object] = specific[..] else { return None };
        if object < noun
            || syntax.is_referring(noun)
            || self.is_quantified(noun)
            || syntax.preposition(object).is_empty()
            || self.shared.contains_key(&noun)
        {
            return None;
        }
        let phrase = format!(
            "is {} {} {}",
            syntax.preposition(noun),
            syntax.text(&self.qualified(noun)),
            syntax.preposition(object)
        );
        Some(self.noun_phrase(object, &|this, term| this.related(subject, &phrase, term)))
    }

    /// "How long is the Nile?"
    fn how_much(&mut self, head: usize, subject: Term) -> Option<Formula> {
        let how = self.syntax.child_saying(head, &["how"])?;
        let scales = SCALES
            .iter()
            .filter(|scale| self.syntax.says(head, &[scale.plain]))
            .map(|scale| scale.phrase.to_string());
        let phrases: Vec<String> =
            [format!("is {}", self.syntax[head].text)].into_iter().chain(scales).collect();
        self.read([head]);
        Some(self.single(how, &|_, term| {
            Formula::Choice(
                phrases.iter().map(|phrase| (0.0, Formula::link(subject, phrase, term))).collect(),
            )
        }))
    }

    /// "..., where Lima is the capital" makes it the capital of that place.
    fn role_here(&mut self, noun: usize, subject: Term) -> Formula {
        let syntax = self.syntax;
        let is_bare = syntax[noun].mention.is_none()
            && !syntax
                .children(noun, &["nmod", "obl", "compound"])
                .any(|word| syntax.is_specific(word) || syntax.is(word, "nmod:poss"));
        let gap = self.gaps.get(&noun).map(|(_, term)| *term);
        self.owners.extend(
            self.place
                .or(gap)
                .filter(|_| is_bare && !self.owners.contains_key(&noun))
                .map(|place| (noun, place)),
        );
        self.describe(noun, subject, false)
    }

    /// Whether the word is a name, a pronoun or "who", and so describes nothing.
    fn names_one_thing(&self, word: usize) -> bool {
        let is_kind = self.linked(word).is_some_and(|mention| mention.is_class);
        (self.syntax.is_referring(word) || QUESTION_WORDS.has(self.syntax.determiner(word)))
            && !is_kind
            && !self.syntax.says(word, &["someone", "something", "somebody"])
    }

    /// "It is Oslo" equates, and "Heat is French" relates.
    fn same_or_related(&mut self, subject: Term, term: Term) -> Formula {
        let nodes = |term| {
            if let Term::Mention(index) = term { Some(self.setting.mentions[index].nodes()) } else { None }
        };
        let is_adjective =
            matches!(term, Term::Mention(index) if self.setting.mentions[index].basis == Basis::Variant);
        // "Is hard" may be a texture. If it were a class, it would not have come here.
        let is_quality = !self.is_closed()
            && matches!(term, Term::Mention(index) if self.setting.mentions[index].text.starts_with(char::is_lowercase));
        let same = Formula::Compare(subject, Comparison::Equal, term);
        match (nodes(subject), nodes(term)) {
            (Some(left), Some(right)) if left != right => Formula::choice(vec![
                (if is_quality { 0.5 } else { 0.0 }, Formula::link(subject, IS_A, term)),
                (0.1, Formula::link(subject, RELATED, term)),
            ]),
            (None, Some(_)) if is_adjective => {
                Formula::Choice(vec![(0.0, Formula::link(subject, RELATED, term)), (0.5, same)])
            }
            _ => same,
        }
    }

    /// "... is native to Peru", "... is 30 m long", "... is dead."
    pub(super) fn adjective(&mut self, head: usize, subject: Term) -> Formula {
        let syntax = self.syntax;
        let complements: Vec<usize> = syntax
            .children(head, &["obl", "nmod", "nummod", "obj"])
            .filter(|&word| syntax.is_specific(word))
            .collect();
        let adjective = &syntax[head].text;
        let mut parts = Vec::new();
        for word in complements {
            let phrase = format!("is {adjective} {}", syntax.preposition(word));
            parts.push(self.noun_phrase(word, &|this, term| this.related(subject, phrase.trim(), term)));
        }
        for asked in syntax
            .child_saying(head, &["where", "when"])
            .into_iter()
            .filter(|_| self.setting.is_question && parts.is_empty())
            .collect::<Vec<_>>()
        {
            let phrases = ["in", "to"].map(|preposition| format!("is {adjective} {preposition}"));
            parts.push(self.single(asked, &|_, term| {
                Formula::Choice(
                    phrases.iter().map(|phrase| (0.0, Formula::link(subject, phrase, term))).collect(),
                )
            }));
        }
        if let Some((preposition, term)) = self.gaps.get(&head).cloned() {
            parts.push(self.related(subject, &format!("is {adjective} {preposition}"), term));
        }
        if parts.is_empty() {
            return self.kind(head, subject, false);
        }
        self.read([head]);
        Formula::and(parts)
    }

    /// A phrase with a preposition that says something of `term`: "... in Oslo", "... with a pool."
    pub(super) fn prepositional(&mut self, word: usize, term: Term) -> Formula {
        let syntax = self.syntax;
        let preposition = syntax.preposition(word);
        let role = syntax
            .children(word, &["nmod"])
            .find(|&role| syntax.preposition(role) == "as" && syntax[role].mention.is_none());
        match role {
            Some(role) if preposition == "with" => {
                self.owners.insert(role, term);
                self.taken.insert(role);
                self.noun_phrase(word, &|this, filler| this.describe(role, filler, false))
            }
            _ if preposition == "with" || (preposition == "at" && syntax.value_of(word).is_some()) => {
                self.owned(word, term)
            }
            _ if preposition == "without" => {
                self.read(syntax.child(word, "case"));
                self.owned(word, term).negated_if(true)
            }
            _ => self
                .noun_phrase(word, &|this, filler| this.related(term, &format!("is {preposition}"), filler)),
        }
    }

    /// "The capital of Peru is Lima" is read from the name: Lima is the capital of Peru.
    pub(super) fn identity(&mut self, head: usize, subject: usize) -> Option<Formula> {
        let syntax = self.syntax;
        let is_description = !syntax.is_referring(subject)
            && !self.is_indefinite(subject)
            && syntax.child(subject, "appos").is_none_or(|name| syntax[name].mention.is_none());
        if let Some(formula) = self.asked_property(head, subject) {
            return Some(formula);
        }
        let is_question = QUESTION_WORDS.has(syntax.determiner(subject));
        if !(is_description || (QUESTION_WORDS.has(&syntax[head].text) && !syntax.is_referring(subject)))
            || is_question
        {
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
        // In "Its length is 5 m and has ...", what follows is about the owner.
        let owner = syntax.child(noun, "nmod:poss").or(syntax.of(noun)).filter(|_| syntax[name].is_value);
        let term = self.referents.get(&owner.unwrap_or(subject)).copied().unwrap_or(Term::Any);
        let identity = Formula::and([main.negated_if(is_negated), self.side_clauses(head, term, true)]);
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
        let is_definite = self.is_proper(thing) || syntax.determiner(thing) == "the";
        let is_property =
            !syntax[noun].is_sortal || kinds(&syntax[noun].text).contains(&"thing") || self.is_proper(thing);
        if syntax.is_verb(head) || !syntax.preposition(head).is_empty() || !is_definite || !is_property {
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
