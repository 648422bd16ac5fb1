//! Verbs that name no relation of their own: "went on to", "became", "has".

use super::Lowering;
use crate::lexicon::stems::stem;
use crate::lexicon::words::{
    BE, HAVE, INCLUDING_VERBS, LINKING_VERBS, LINKING_VERBS_WITH_AS, RAISING_VERBS, SHARING_VERBS,
};
use crate::rules::logic::{Formula, Term};

/// What it costs to take "a border" in "has a border with" as a thing of its own.
const AS_THING: f32 = 0.1;

impl Lowering<'_> {
    /// "... went on to direct Heat."
    pub(super) fn raising(&mut self, head: usize, subject: Term) -> Option<Formula> {
        let syntax = self.syntax;
        // "Is used to treat" gives a purpose, and says that it is met.
        let purpose = syntax.children(head, &["advcl"]).find(|&verb| {
            syntax.says(head, &["used"]) && verb == head + 2 && syntax.says(head + 1, &["to", "for"])
        });
        let raised = syntax.child(head, "xcomp").or(purpose).filter(|&verb| syntax.is_clause(verb))?;
        if !RAISING_VERBS.has_form(&syntax[head].text) && !self.is_closed() {
            return None;
        }
        self.read([head].into_iter().chain(syntax.children(head, &["compound:prt"])));
        Some(self.predicates(raised, subject))
    }

    /// "... became the mayor of Oslo", "... counts as a thriller."
    pub(super) fn linking(&mut self, head: usize, subject: Term) -> Option<Formula> {
        let syntax = self.syntax;
        let complement = self.linked_complement(head).filter(|&word| {
            syntax[word].mention.is_none()
                || self.linked(word).is_some_and(|m| m.is_class)
                || matches!(subject, Term::Variable(_))
        })?;
        self.read([head]);
        let mut parts = vec![self.predicates(complement, subject)];
        // "Became a lawyer in 1990" dates the change, and no other date of the subject's will do.
        let is_dated = syntax
            .dependents(head)
            .chain(syntax.dependents(complement))
            .any(|word| word > complement && syntax[word].is_value);
        if is_dated
            && syntax[complement].mention.is_some()
            && stem(&syntax[head].text) == stem("become")
            && !self.is_closed()
        {
            parts.push(self.unchecked(&[head]));
        }
        for other in
            syntax.children(head, &["obl"]).filter(|&word| word != complement && syntax.is_specific(word))
        {
            let phrase = format!("is {} {}", syntax[complement].text, syntax.preposition(other));
            parts.push(self.noun_phrase(other, &|this, term| this.related(subject, &phrase, term)));
        }
        Some(Formula::and(parts))
    }

    /// What a verb that works as "be" says its subject is.
    pub(super) fn linked_complement(&self, head: usize) -> Option<usize> {
        let syntax = self.syntax;
        let verb = &syntax[head].text;
        let is_naming = LINKING_VERBS.has_form(verb)
            && (syntax.is_passive(head) || syntax.child(head, "xcomp").is_some());
        if is_naming || (BE.has(verb) && syntax.is_verb(head)) {
            return syntax.children(head, &["xcomp", "obj"]).find(|&word| !syntax.is_verb(word));
        }
        let takes_as = LINKING_VERBS_WITH_AS.has_form(verb) && syntax.child(head, "obj").is_none();
        syntax.children(head, &["obl"]).find(|&word| takes_as && syntax.preposition(word) == "as")
    }

    /// "... has a rival that ...", "... has Oslo as its capital."
    pub(super) fn possession(&mut self, head: usize, subject: Term) -> Option<Formula> {
        let syntax = self.syntax;
        let object = syntax.child(head, "obj")?;
        let holds_measure = INCLUDING_VERBS.has_form(&syntax[head].text) && syntax.value_of(object).is_some();
        let has = HAVE.has(&syntax[head].text) || SHARING_VERBS.has_form(&syntax[head].text) || holds_measure;
        let is_role = |word: usize| {
            syntax[word].mention.is_none()
                && (["as", "among"].contains(&syntax.preposition(word).as_str())
                    || (syntax.preposition(word) == "for" && syntax.child(word, "nmod:poss").is_some()))
        };
        let role = syntax.children(head, &["obl"]).chain(syntax.children(object, &["nmod"])).find(|&word| {
            is_role(word)
                && (has
                    || INCLUDING_VERBS.has_form(&syntax[head].text)
                    || syntax.subtree(word).iter().any(|&at| syntax.is(at, "nmod:poss")))
        });
        let is_free = |word: usize| !self.taken.contains(&word) && syntax.value_of(word).is_none();
        let others = syntax
            .children(head, &["obl"])
            .filter(|&word| Some(word) != role && syntax.is_specific(word) && is_free(word));
        if (!has && role.is_none()) || (others.count() > 0 && role.is_none()) {
            return None;
        }
        self.read([head]);
        let Some(role) = role else {
            let measures = syntax.children(head, &["obl"]).filter(|&word| syntax.value_of(word).is_some());
            let owned = [object].into_iter().chain(measures).map(|word| self.owned(word, subject));
            let literal = Formula::and(owned.collect::<Vec<_>>());
            return Some(
                match self.tie_noun(object, subject).filter(|_| syntax.child(head, "obl").is_none()) {
                    Some(tie) => Formula::Choice(vec![(0.0, tie), (AS_THING, literal)]),
                    None => literal,
                },
            );
        };
        let role = syntax.of(role).filter(|_| syntax.says(role, &["one"])).unwrap_or(role);
        self.owners.insert(role, subject);
        self.taken.insert(role);
        Some(self.noun_phrase(object, &|this, term| this.describe(role, term, false)))
    }

    /// "... has a border with Peru" relates the two, and speaks of no third thing.
    fn tie_noun(&mut self, noun: usize, subject: Term) -> Option<Formula> {
        let syntax = self.syntax;
        let [other] = Vec::from_iter(syntax.dependents(noun).filter(|&word| syntax.is_specific(word)))[..]
        else {
            return None;
        };
        let words = self.qualified(noun);
        let phrase = format!("has {} {}", syntax.text(&words), syntax.preposition(other));
        let is_whole = syntax
            .dependents(noun)
            .all(|word| word == other || words.contains(&word) || syntax.is(word, "det"));
        let is_tie = ["with", "on"].contains(&syntax.preposition(other).as_str())
            && syntax[other].is_proper
            && !syntax[noun].is_sortal
            && syntax[noun].mention.is_none()
            && ["", "a", "an", "no", "any"].contains(&syntax.determiner(noun));
        (is_tie && is_whole && !self.is_closed()).then(|| {
            let tie = self.noun_phrase(other, &|_, term| Formula::link(subject, &phrase, term));
            tie.negated_if(syntax.determiner(noun) == "no")
        })
    }

    /// What `owner` has, after "has" or "with".
    pub(super) fn owned(&mut self, object: usize, owner: Term) -> Formula {
        for noun in [object].into_iter().chain(self.syntax.children(object, &["conj"])) {
            self.owners.insert(noun, owner);
        }
        self.noun_phrase(object, &|this, term| this.related(owner, "has", term))
    }
}
