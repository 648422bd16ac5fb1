//! Pronouns, and descriptions that point back: "she", "the company".

use super::{Body, Lowering};
use crate::lexicon::gender::Gender;
use crate::lexicon::words::PRONOUNS;
use crate::rules::link::Linked;
use crate::rules::logic::{Formula, Sort, Term};

/// What it costs to pass over a likelier antecedent, and how many are tried.
const PASSED_OVER: f32 = 0.12;
const MOST_ANTECEDENTS: usize = 3;

impl<'a> Lowering<'a> {
    /// Says `body` of whatever `word` points back to.
    pub(super) fn refer_back(&mut self, word: usize, body: Body<'_, 'a>) -> Formula {
        let mut antecedents = self.antecedents(word);
        if antecedents.is_empty() {
            // No graph bears out "he" where nobody is named. A closed world reads it as "somebody".
            if !self.is_closed() {
                let clause = self.syntax[word].head.unwrap_or(word);
                return self.unchecked(&self.syntax.subtree(clause));
            }
            let known = self.shared.get(&word).copied();
            let variable = known.unwrap_or_else(|| self.variable(None, Sort::Entity));
            self.shared.insert(word, variable);
            self.referents.insert(word, Term::Variable(variable));
            return Formula::and([Formula::Exists(variable), body(self, Term::Variable(variable))]);
        }
        antecedents.truncate(MOST_ANTECEDENTS);
        self.referents.insert(word, antecedents[0]);
        let is_gendered =
            PRONOUNS.has(&self.syntax[word].text) && Gender::of(&self.syntax[word].text).is_some();
        let readings = antecedents.into_iter().enumerate().map(|(rank, term)| {
            let gender = if is_gendered { self.kind(word, term, true) } else { Formula::TRUE };
            (PASSED_OVER * rank.min(1) as f32, Formula::and([body(self, term), gender]))
        });
        Formula::choice(readings.collect())
    }

    /// The things that `word` may point to, likeliest first. A subject points to a subject, and an object to an object.
    fn antecedents(&self, word: usize) -> Vec<Term> {
        let syntax = self.syntax;
        let is_subject = |word: usize| syntax.is(word, "nsubj");
        let term = |at: usize| self.referents.get(&at).copied().or(syntax[at].mention.map(Term::Mention));
        let is_thing = |at: usize| !matches!(term(at), Some(Term::Mention(index)) if self.setting.mentions[index].is_value);
        let wants_subject = is_subject(word)
            || syntax.is(word, "nmod:poss")
            || syntax.is_clause(word)
            || syntax[word].text.contains("sel");
        let own_subject = syntax[word].head.and_then(|head| syntax.subject(head)).filter(|_| !wants_subject);
        let mut earlier: Vec<usize> = (0..word)
            .rev()
            .filter(|&at| term(at).is_some() && is_thing(at) && Some(at) != own_subject)
            .collect();
        earlier.sort_by_key(|&at| {
            (
                is_subject(at) != wants_subject,
                wants_subject && syntax[at].head.is_some_and(|head| syntax.is(head, "acl")),
            )
        });
        let has_subject = earlier.first().is_some_and(|&at| is_subject(at));
        let unnamed =
            (self.setting.mentions.iter().enumerate()).filter(|(_, mention)| mention.is_unnamed_thing());
        let unnamed = unnamed.map(|(index, _)| Term::Mention(index));
        // "Although he ..., Roe ..."
        let is_fronted = syntax[word].head.is_some_and(|head| syntax.is(head, "advcl"));
        let later =
            (word + 1..syntax.nodes.len()).filter(|&at| is_fronted && is_subject(at)).filter_map(term);
        let earlier =
            earlier.into_iter().filter(|_| has_subject || !wants_subject || !is_fronted).filter_map(term);
        let mut terms: Vec<Term> =
            self.place.filter(|_| !PRONOUNS.has(&syntax[word].text)).into_iter().collect();
        let ranked: Vec<Term> = if has_subject {
            earlier.chain(unnamed).collect()
        } else {
            later.chain(unnamed).chain(earlier).collect()
        };
        for term in ranked {
            terms.extend(Some(term).filter(|term| !terms.contains(term)));
        }
        terms
    }

    /// Whether the noun has "the" or nothing before it, and nothing particular to pick it out.
    fn is_unanchored(&self, noun: usize) -> bool {
        let syntax = self.syntax;
        let is_anchor =
            |word: usize| syntax.is_specific(word) || syntax.is(word, "nmod:poss") || syntax.is(word, "acl");
        let is_definite =
            ["the", "this", "that", ""].contains(&syntax.determiner(noun)) && !self.is_quantified(noun);
        is_definite
            && !syntax.says(noun, &["one"])
            && !syntax.is_referring(noun)
            && !syntax.dependents(noun).any(|word| is_anchor(word) && !syntax.is(word, "conj"))
            && !self.owners.contains_key(&noun)
    }

    /// "The company ..." is something named before. "The runway ..." is the runway of something named before.
    pub(super) fn definite(&mut self, noun: usize, body: Body<'_, 'a>) -> Option<Formula> {
        let syntax = self.syntax;
        let is_topic = syntax.is(noun, "nsubj")
            || syntax.is(noun, "nmod:poss")
            || (syntax.is(noun, "nmod") && syntax.determiner(noun) == "the");
        if !self.is_unanchored(noun) || (self.setting.is_question && syntax.determiner(noun).is_empty()) {
            return None;
        }
        let has_unnamed = self.setting.mentions.iter().any(Linked::is_unnamed_thing);
        let has_antecedent = !self.antecedents(noun).is_empty();
        if !(is_topic || (has_unnamed && self.is_closed()))
            || (!has_antecedent && (self.is_closed() || self.setting.is_question))
        {
            return None;
        }
        let is_kind = syntax[noun].is_sortal || !has_antecedent;
        let is_unnamed = |this: &Self, term| matches!(term, Term::Mention(index) if this.setting.mentions[index].tokens.is_empty());
        Some(self.refer_back(noun, &|this, earlier| {
            if is_kind || (this.is_closed() && is_unnamed(this, earlier)) {
                this.referents.insert(noun, earlier);
                return Formula::and([this.describe(noun, earlier, true), body(this, earlier)]);
            }
            this.owners.insert(noun, earlier);
            let formula = this.some(Sort::Unknown, |this, term| {
                Formula::and([this.describe(noun, term, false), body(this, term)])
            });
            this.owners.remove(&noun);
            formula
        }))
    }

    /// Describes the subject of "The capital is Lima", which may be the capital of something named before.
    pub(super) fn describe_subject(&mut self, noun: usize, term: Term) -> Formula {
        let syntax = self.syntax;
        // "Its name is Roe."
        if let Some(owner) = syntax.child(noun, "nmod:poss").filter(|&owner| {
            syntax.says(noun, &["name"]) && !syntax.is_referring(owner) && syntax.is_specific(owner)
        }) {
            self.read([noun]);
            return self.describe(owner, term, false);
        }
        if !self.is_unanchored(noun) {
            return self.describe(noun, term, false);
        }
        self.refer_back(noun, &|this, owner| {
            this.owners.insert(noun, owner);
            let formula = this.describe(noun, term, false);
            this.owners.remove(&noun);
            this.referents.insert(noun, term);
            formula
        })
    }
}
