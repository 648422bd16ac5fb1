//! What the dependents of a noun or a name add: "in Oslo", "Oslo-born", "that sank".

use super::Lowering;
use crate::lexicon::words::is_function_word;
use crate::rules::logic::{Formula, RELATED, Term};

impl Lowering<'_> {
    /// All that the dependents of a noun or a name say about `term`.
    pub(super) fn modifiers(&mut self, word: usize, term: Term) -> Formula {
        let is_name = self.syntax[word].mention.is_some();
        Formula::and([
            if is_name { self.qualifiers(word, term) } else { Formula::TRUE },
            self.modifiers_except(word, term, None),
        ])
    }

    pub(super) fn modifiers_except(&mut self, noun: usize, term: Term, done: Option<usize>) -> Formula {
        let syntax = self.syntax;
        let is_role = syntax[noun].mention.is_none()
            && !syntax[noun].is_sortal
            && !is_function_word(&syntax[noun].text);
        let mut parts = Vec::new();
        let complements = self.complements(noun);
        for word in syntax.dependents(noun).filter(|&word| Some(word) != done) {
            if self.taken.contains(&word) {
                continue;
            } else if complements.contains(&word) && is_role && !self.owners.contains_key(&noun) {
                parts.push(self.complement(noun, term, word, true));
            } else if complements.contains(&word) || (syntax.is(word, "amod") && self.is_hyphenated(word)) {
                parts.push(self.modifier(word, term));
            } else if syntax.is(word, "acl") || syntax.is(word, "advcl:relcl") {
                parts.push(self.relative_clause(word, term, ""));
            } else if syntax.is(word, "appos") && !self.is_proper(word) {
                let roles = [word].into_iter().chain(
                    syntax
                        .children(word, &["conj"])
                        .filter(|&role| !syntax.is_clause(role) && !self.is_proper(role)),
                );
                let roles: Vec<usize> = roles.collect();
                parts.extend(roles.into_iter().map(|role| self.describe(role, term, true)));
            }
        }
        Formula::and(parts)
    }

    /// "in Oslo", "Oslo-based", "French-language", "a 1993 ...", "the painter of Oslo, Roe".
    pub(super) fn modifier(&mut self, word: usize, term: Term) -> Formula {
        let syntax = self.syntax;
        if self.is_hyphenated(word) {
            return self.hyphenated(word, term);
        }
        if !syntax.preposition(word).is_empty() {
            return self.prepositional(word, term);
        }
        if syntax[word].mention.is_none()
            && !syntax.is(word, "nmod:poss")
            && syntax[word].head.is_some_and(|head| self.is_proper(head))
        {
            return self.describe(word, term, true);
        }
        self.noun_phrase(word, &|this, other| this.related(term, RELATED, other))
    }

    pub(super) fn is_hyphenated(&self, word: usize) -> bool {
        let syntax = self.syntax;
        syntax[word].mention.is_none()
            && word >= 2
            && syntax.says(word - 1, &["-"])
            && syntax[word - 2].mention.is_some()
    }

    /// "Oslo-born" is born in Oslo, "Acme-run" is run by Acme, and "French-language" has the language French.
    fn hyphenated(&mut self, word: usize, term: Term) -> Formula {
        self.read([word]);
        let text = &self.syntax[word].text;
        let phrases = [
            format!("is {text} in"),
            format!("is {text} by"),
            format!("has {text}"),
            format!("{text} in"),
            format!("is {text} to"),
        ];
        self.taken.insert(word - 2);
        self.single(word - 2, &|this, other| {
            Formula::Choice(phrases.iter().map(|phrase| (0.0, this.related(term, phrase, other))).collect())
        })
    }
}
