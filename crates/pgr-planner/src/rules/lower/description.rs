//! What a noun and its modifiers say about a thing.

use pgr_program::Comparison;

use super::Lowering;
use crate::lexicon::words::{HARMLESS, TRANSPARENT_NOUNS, is_function_word};
use crate::rules::logic::{Formula, IS_A, RELATED, Sort, Term};

/// What it costs to read a noun as a kind and not as a role, where it usually is one and where it usually is not.
const AS_KIND: f32 = 0.02;
const ROLE_AS_KIND: f32 = 0.3;
const KIND_AS_ROLE: f32 = 0.17;

impl Lowering<'_> {
    /// Says that `term` is what `noun` describes: "the capital of Peru", "a port that ...".
    pub(super) fn describe(&mut self, noun: usize, term: Term, may_assume: bool) -> Formula {
        self.foremost(noun, term, may_assume).unwrap_or_else(|| self.describe_plainly(noun, term, may_assume))
    }

    pub(super) fn describe_plainly(&mut self, noun: usize, term: Term, may_assume: bool) -> Formula {
        let syntax = self.syntax;
        self.read([noun]);
        let text = syntax[noun].text.as_str();
        if let Some(whole) =
            syntax.of(noun).filter(|&whole| TRANSPARENT_NOUNS.has(text) && !self.is_proper(whole))
        {
            return self.describe(whole, term, may_assume);
        }
        let is_negated = syntax.is_clause(noun) && syntax.child_saying(noun, &["no"]).is_some();
        self.read(syntax.child_saying(noun, &["no"]).filter(|_| is_negated));
        let is_restricted = syntax
            .dependents(noun)
            .any(|word| !syntax.is(word, "nsubj") && !syntax.is(word, "conj") && syntax.is_specific(word));
        let may_assume = may_assume || (is_restricted && syntax[noun].is_sortal);
        let owner = self.owners.get(&noun).copied();

        let mut parts = Vec::new();
        match (syntax[noun].mention, owner) {
            // "Its tallest peak" may be a relation, though "peak" is a class.
            (Some(class), None)
                if !text.is_empty()
                    && let Some(word) = syntax.child(noun, "nmod:poss").or(syntax.of(noun)) =>
            {
                let as_role = self.noun_phrase(word, &|this, other| {
                    this.related(other, &format!("has {}", syntax.text(&this.qualified(noun))), term)
                });
                let as_class = Formula::and([
                    Formula::link(term, IS_A, Term::Mention(class)),
                    self.modifiers(noun, term),
                ]);
                return Formula::Choice(vec![
                    (0.0, as_class),
                    (
                        if syntax[noun].is_sortal { KIND_AS_ROLE } else { 0.0 },
                        Formula::and([as_role, self.modifiers_except(noun, term, Some(word))]),
                    ),
                ])
                .negated_if(is_negated);
            }
            (Some(class), _) => {
                parts.push(Formula::link(term, IS_A, Term::Mention(class)));
                parts.extend(owner.map(|owner| self.related(owner, "has", term)));
            }
            _ if is_function_word(text)
                || text == "one"
                || (text == "amount" && owner.is_none() && syntax.determiner(noun) == "what") =>
            {
                parts.extend(owner.map(|owner| self.related(owner, "has", term)))
            }
            (None, Some(owner)) => parts.push(self.role(noun, term, "has", owner, may_assume)),
            (None, None) => {
                let complements = self.complements(noun);
                let takes_role =
                    |&word: &usize| syntax.is(word, "nmod:poss") || syntax.preposition(word) == "of";
                match complements.iter().copied().find(takes_role).or(complements.first().copied()) {
                    Some(word) => {
                        let role = self.complement(noun, term, word, may_assume);
                        return Formula::and([role, self.modifiers_except(noun, term, Some(word))])
                            .negated_if(is_negated);
                    }
                    None => parts.push(self.kinds(noun, term, may_assume)),
                }
            }
        }
        parts.push(self.modifiers(noun, term));
        Formula::and(parts).negated_if(is_negated)
    }

    /// The noun with the words that narrow it: "place of birth", "vice president".
    pub(super) fn qualified(&self, noun: usize) -> Vec<usize> {
        let syntax = self.syntax;
        let narrows = |&word: &usize| {
            let is_empty = HARMLESS.has(&syntax[word].text)
                || is_function_word(&syntax[word].text)
                || syntax.says(word, &["many", "fewer"]);
            !syntax.is_specific(word)
                && !self.taken.contains(&word)
                && !is_empty
                && !syntax.is(word, "nmod:poss")
                && (!syntax.is(word, "nmod") || syntax.preposition(word) == "of")
        };
        let qualifiers = syntax.children(noun, &["compound", "amod", "nmod"]).filter(narrows);
        let mut words: Vec<usize> = qualifiers
            .flat_map(|word| syntax.subtree(word))
            .filter(|word| !(self.taken.contains(word) && syntax.says(*word, &["most", "fewest", "least"])))
            .chain([noun])
            .collect();
        words.sort_unstable();
        words
    }

    /// The noun and each word that narrows it, as things to account for.
    fn kinds(&mut self, noun: usize, term: Term, may_assume: bool) -> Formula {
        Formula::and([self.kind(noun, term, may_assume), self.qualifiers(noun, term)])
    }

    pub(super) fn qualifiers(&mut self, noun: usize, term: Term) -> Formula {
        let syntax = self.syntax;
        let words = self.qualified(noun).into_iter().filter(|&word| {
            word != noun
                && syntax[word].tag != "PUNCT"
                && (!is_function_word(&syntax[word].text) || syntax.says(word, &["most"]))
        });
        let is_label = self.linked(noun).is_some_and(|name| {
            self.is_closed()
                || (!name.is_value && !name.is_tentative && name.text.contains(char::is_uppercase))
        });
        // In "the poet Roe" and "a film director", a noun only says what is meant. An adjective claims something.
        let may_assume = |word: usize| {
            let is_noun = ["NOUN", "PROPN"].contains(&syntax[word].tag.as_str());
            is_noun && (is_label || syntax[word].is_sortal)
        };
        Formula::and(words.map(|word| self.kind(word, term, may_assume(word))).collect::<Vec<_>>())
    }

    /// The particular things that a noun is of, in, or compounded with.
    pub(super) fn complements(&self, noun: usize) -> Vec<usize> {
        let syntax = self.syntax;
        let count = self.count_of(noun);
        let is_complement = |&word: &usize| {
            let is_in_phrase = syntax.is(word, "nmod")
                || (syntax.is(word, "obl") && syntax.is_clause(noun) && self.linked(noun).is_none());
            let is_before = !syntax.is_verb(word) && (syntax[word].mention.is_some() || !is_in_phrase);
            let is_taken = self.taken.contains(&word) || Some(word) == count;
            !is_taken
                && (syntax.is(word, "nmod:poss")
                    || (syntax.is_specific(word) && (is_in_phrase || (is_before && !syntax.is(word, "obl")))))
                && !syntax.says(word, &["many", "more", "fewer", "same"])
        };
        syntax
            .children(noun, &["nmod", "obl", "compound", "amod", "nummod", "flat"])
            .filter(is_complement)
            .collect()
    }

    pub(super) fn complement(&mut self, noun: usize, term: Term, word: usize, may_assume: bool) -> Formula {
        let syntax = self.syntax;
        let preposition = match syntax.preposition(word) {
            _ if syntax.is(word, "nmod:poss") => "of".into(),
            preposition => preposition,
        };
        if (preposition.starts_with("with") && syntax[word].mention.is_none() && syntax[noun].is_sortal)
            || self.is_hyphenated(word)
        {
            return Formula::and([self.kinds(noun, term, may_assume), self.modifier(word, term)]);
        }
        let nested =
            self.noun_phrase(word, &|this, other| this.role(noun, term, &preposition, other, may_assume));
        // "The year of Ada's death" is Ada's death year.
        let owner = syntax.child(word, "nmod:poss").or(syntax.of(word)).filter(|_| {
            preposition == "of"
                && syntax[word].mention.is_none()
                && !syntax[word].is_sortal
                && [Sort::Time, Sort::Place].contains(&self.sort_of(noun))
        });
        let Some(owner) =
            owner.filter(|_| syntax.dependents(word).filter(|&other| syntax.is_specific(other)).count() <= 1)
        else {
            return nested;
        };
        let phrase =
            format!("has {} {}", syntax.text(&self.qualified(word)), syntax.text(&self.qualified(noun)));
        Formula::Choice(vec![
            (0.0, nested),
            (AS_KIND, self.noun_phrase(owner, &|this, owner| this.related(owner, &phrase, term))),
        ])
    }

    /// "a supplier of Acme" is a role. "A plant of Acme" is a plant, and related to Acme somehow.
    fn role(&mut self, noun: usize, term: Term, preposition: &str, other: Term, may_assume: bool) -> Formula {
        let syntax = self.syntax;
        let words = self.qualified(noun);
        self.read(words.iter().copied());
        let link = |this: &mut Self, role: &str| match preposition {
            "has" | "of" | "" => this.related(other, &format!("has {role}"), term),
            _ => this.related(term, &format!("is {role} {preposition}"), other),
        };
        let cost = if syntax[noun].is_sortal && words.len() == 1 && preposition != "has" {
            KIND_AS_ROLE
        } else {
            0.0
        };
        let mut readings = vec![(cost, link(self, &syntax.text(&words)))];
        if words.len() > 1 {
            readings.push((0.0, Formula::and([link(self, &syntax[noun].text), self.qualifiers(noun, term)])));
        }
        // "Roe's co-stars" are the other stars of what Roe stars in. A question may ask across such a bridge without saying so.
        let plain = syntax[noun].text.strip_prefix("co-");
        if plain.is_some()
            || (self.setting.is_question && !syntax[noun].is_sortal && ["of", "for"].contains(&preposition))
        {
            let role = format!("has {}", plain.unwrap_or(&syntax[noun].text));
            let bridged = self.some(Sort::Entity, |_, bridge| {
                let known = Formula::link(bridge, if plain.is_some() { &role } else { RELATED }, other);
                Formula::and([
                    known,
                    Formula::link(bridge, &role, term),
                    Formula::Compare(term, Comparison::NotEqual, other),
                ])
            });
            readings.push((if plain.is_some() { 0.0 } else { AS_KIND }, bridged));
        }
        let is_kind = syntax[noun].is_sortal || self.linked(noun).is_some();
        let needs_role = ["has", "of"].contains(&preposition);
        if is_kind || !needs_role || self.is_closed() {
            let related = match preposition {
                "has" => self.related(other, "has", term),
                "of" | "" => self.related(term, RELATED, other),
                _ => self.related(term, &format!("is {preposition}"), other),
            };
            let kinds = self.kinds(noun, term, if is_kind { true } else { may_assume && !needs_role });
            let (rank, cost) = if is_kind { (0, AS_KIND) } else { (readings.len(), ROLE_AS_KIND) };
            readings.insert(rank, (cost, Formula::and([related, kinds])));
        }
        Formula::choice(readings)
    }
}
