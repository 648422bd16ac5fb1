//! Clauses: a subject, its predicates, and the clauses beside and under them.

use super::Lowering;
use crate::lexicon::words::{ASKING_VERBS, ASSERTING_AUXILIARIES, BE, HAVE, PRONOUNS, RELATIVES};
use crate::rules::logic::{Formula, Term};

impl Lowering<'_> {
    /// "Ada wrote the notes." A clause with no subject of its own is about `outer`.
    pub(super) fn clause(&mut self, head: usize, outer: Option<Term>) -> Formula {
        let syntax = self.syntax;
        if let Some(formula) = self
            .respective(head, outer)
            .or_else(|| self.existential(head))
            .or_else(|| self.cleft(head))
            .or_else(|| self.report(head))
            .or_else(|| self.inversion(head))
            .or_else(|| self.reciprocal(head))
            .or_else(|| self.more_subjects(head))
            .or_else(|| self.possibility(head))
        {
            return formula;
        }
        // "Heat, when was it made?"
        let topics: Vec<usize> = syntax
            .children(head, &["nsubj", "dislocated"])
            .filter(|&word| {
                syntax
                    .subject(head)
                    .is_some_and(|subject| word < subject && PRONOUNS.has(&syntax[subject].text))
            })
            .collect();
        for topic in topics {
            let aside = self.noun_phrase(topic, &|_, _| Formula::TRUE);
            self.asides.push(aside);
        }
        let is_request = self.setting.is_question
            && syntax.subject(head).is_none()
            && outer.is_none()
            && ASKING_VERBS.has(&syntax[head].text);
        let unfinished = syntax.subject(head).filter(|_| {
            self.setting.is_question
                && BE.has(&syntax[head].text)
                && syntax.dependents(head).all(|word| word < head || syntax[word].tag == "PUNCT")
        });
        if let Some(wanted) = syntax.child(head, "obj").filter(|_| is_request).or(unfinished) {
            self.read([head]);
            return self.noun_phrase(wanted, &|_, _| Formula::TRUE);
        }
        match (syntax.subject(head), outer) {
            (Some(subject), _) => self.identity(head, subject).unwrap_or_else(|| {
                let shared = self.share_objects(head, subject);
                Formula::and([shared, self.noun_phrase(subject, &|this, term| this.predicates(head, term))])
            }),
            (None, Some(outer)) if syntax.value_of(head).is_some() && !syntax.is_clause(head) => {
                self.owned(head, outer)
            }
            (None, Some(outer)) => self.predicates(head, outer),
            (None, None) if syntax.is_clause(head) => {
                self.refer_back(head, &|this, term| this.predicates(head, term))
            }
            (None, None) => self.noun_phrase(head, &|this, term| this.side_clauses(head, term, true)),
        }
    }

    /// "... was born in Oslo and died in Rome."
    pub(super) fn predicates(&mut self, head: usize, subject: Term) -> Formula {
        let syntax = self.syntax;
        let conjuncts: Vec<usize> = [head].into_iter().chain(syntax.children(head, &["conj"])).collect();
        self.taken.extend(self.compared(head));
        let is_negated = self.take_negation(head);
        // In "did not write or direct", the negation reaches every verb.
        let is_elliptical = |&word: &usize| syntax.children(word, &["aux", "cop", "nsubj"]).next().is_none();
        let has_or = conjuncts.iter().any(|&word| syntax.child_saying(word, &["or"]).is_some());
        let reaches_all = conjuncts[1..].iter().all(|word| {
            is_elliptical(word)
                && (has_or || !syntax.is_verb(*word))
                && syntax.negations(*word).next().is_none()
                && syntax.child_saying(*word, &["but", "nor"]).is_none()
        });
        // "Nor" negates every conjunct by itself.
        let has_nor = conjuncts.iter().any(|&word| syntax.child_saying(word, &["nor"]).is_some());
        let mut parts =
            vec![self.predicate(head, subject).negated_if(is_negated && !reaches_all && !has_nor)];
        parts.extend(conjuncts[1..].iter().map(|&conjunct| self.clause(conjunct, Some(subject))));
        let main = self.coordinate(&conjuncts, parts).negated_if(is_negated && reaches_all);
        Formula::and([main, self.likeness(head, is_negated), self.side_clauses(head, subject, false)])
    }

    fn compared(&self, head: usize) -> Option<usize> {
        self.syntax
            .children(head, &["obl"])
            .find(|&word| word < head && ["like", "unlike"].contains(&self.syntax.preposition(word).as_str()))
    }

    /// "Unlike Ada, Bo was born in Oslo" says of Ada that she was not.
    fn likeness(&mut self, head: usize, is_negated: bool) -> Formula {
        let Some(other) = self.compared(head) else { return Formula::TRUE };
        self.read(self.syntax.child(other, "case"));
        let is_unlike = self.syntax.preposition(other) == "unlike";
        self.noun_phrase(other, &|this, term| this.predicate(head, term).negated_if(is_negated != is_unlike))
    }

    pub(super) fn predicate(&mut self, head: usize, subject: Term) -> Formula {
        let syntax = self.syntax;
        let asserts = |&word: &usize| {
            [&BE, &HAVE, &ASSERTING_AUXILIARIES].iter().any(|list| list.has(&syntax[word].text))
        };
        self.read(syntax.children(head, &["aux", "cop"]).filter(asserts));
        self.comparison(head, subject)
            .or_else(|| self.superlative(head, subject))
            .unwrap_or_else(|| self.plain_predicate(head, subject))
    }

    pub(super) fn plain_predicate(&mut self, head: usize, subject: Term) -> Formula {
        if self.syntax.is_verb(head) { self.verb(head, subject) } else { self.copula(head, subject) }
    }

    /// "Born in Oslo, he ...", "..., although she never lived there." Conditions and purposes stay unread.
    pub(super) fn side_clauses(&mut self, head: usize, subject: Term, with_conjuncts: bool) -> Formula {
        let syntax = self.syntax;
        let mut parts = Vec::new();
        for side in syntax.dependents(head) {
            let is_conjunct = with_conjuncts && syntax.is(side, "conj") && syntax.is_clause(side);
            let is_side = ["advcl", "parataxis"].iter().any(|relation| syntax.is(side, relation))
                && !syntax.is(side, "advcl:relcl");
            let is_concession = syntax
                .children(side, &["mark"])
                .all(|mark| syntax.says(mark, &["although", "though", "while", "whereas", "with"]));
            let is_asserted =
                is_conjunct || (is_side && syntax.is_specific(side) && (is_concession || self.is_closed()));
            if is_asserted && !self.taken.contains(&side) && !syntax.says(head, &["where", "when"]) {
                parts.push(self.clause(side, Some(subject)));
            }
        }
        Formula::and(parts)
    }

    /// "a ship that sank", "the town where she lives", "the book he wrote". A gap takes `preposition`.
    pub(super) fn relative_clause(&mut self, head: usize, antecedent: Term, preposition: &str) -> Formula {
        let syntax = self.syntax;
        let before_verb = syntax.subtree(head).into_iter().filter(|&word| word <= head);
        let mut pronouns =
            before_verb.take(4).filter(|&word| RELATIVES.has(&syntax[word].text) && !syntax.is(word, "mark"));
        match pronouns.next().filter(|&pronoun| preposition.is_empty() || syntax.is(pronoun, "nsubj")) {
            Some(pronoun) => drop(self.bound.insert(pronoun, antecedent)),
            None if syntax.subject(head).is_some() => {
                let stranded = syntax.dependents(head).find(|&word| word > head && syntax.is_stranded(word));
                let lacks_object = syntax.child(head, "obj").is_none() && !syntax.is_passive(head);
                let preposition = match stranded {
                    Some(word) => &syntax[word].text,
                    None if preposition.is_empty() && !lacks_object => "in",
                    None => preposition,
                };
                self.read(syntax.child_saying(head, &["that", "when", "where"]).into_iter().chain(stranded));
                self.gaps.insert(head, (preposition.into(), antecedent));
            }
            None => {}
        }
        let has_where = syntax.child_saying(head, &["where"]).is_some();
        let former = self.place;
        self.place = has_where.then_some(antecedent).or(former);
        let formula = self.clause(head, Some(antecedent));
        self.place = former;
        formula
    }
}
