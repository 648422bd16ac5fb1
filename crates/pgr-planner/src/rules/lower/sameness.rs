//! Things that two subjects share: "the same city as", "shares a director with".

use pgr_program::Comparison::NotEqual;

use super::Lowering;
use crate::lexicon::meanings::is_symmetric;
use crate::lexicon::stems::is_agent_noun;
use crate::lexicon::words::SHARING_VERBS;
use crate::rules::logic::{Formula, Term};

impl Lowering<'_> {
    /// The noun that a predicate says is shared: "the same city", "shares a border", "in a film together".
    fn shared_noun(&self, head: usize, own: &[usize]) -> Option<usize> {
        let syntax = self.syntax;
        let same = own.iter().find(|&&word| syntax.says(word, &["same"])).and_then(|&same| syntax[same].head);
        let is_shared = own.iter().any(|&word| SHARING_VERBS.has_form(&syntax[word].text))
            || self.setting.sentences[syntax[head].sentence].is_joint;
        let nouns =
            syntax.children(head, &["obj", "obl"]).chain(Some(head).filter(|&head| !syntax.is_verb(head)));
        same.or_else(|| {
            nouns.into_iter().find(|&word| {
                let is_member = !self.is_closed() && self.linked(word).is_some() && !self.is_proper(word);
                is_shared
                    && (is_member || !syntax.is_referring(word))
                    && !syntax.preposition(word).contains("with")
            })
        })
    }

    /// "... died in the same city as Roe", "... shares a director with Heat".
    pub(super) fn sameness(&mut self, head: usize, subject: Term, own: &[usize]) -> Option<Formula> {
        let syntax = self.syntax;
        let noun = self.shared_noun(head, own).filter(|noun| !self.shared.contains_key(noun))?;
        let is_partner = |word: usize| {
            word > noun
                && syntax.is_specific(word)
                && ["as", "with", "of"].contains(&syntax.preposition(word).as_str())
        };
        let partner = own.iter().copied().find(|&word| is_partner(word))?;
        self.taken.insert(partner);
        // "... in common with", "... shared with"
        let shared = syntax[partner].head.filter(|&word| word != head && syntax.says(word, &["shared"]));
        self.read(shared);
        self.taken.extend(shared);
        // "... the same prize as Roe in the same year"
        let also_same =
            own.iter().filter(|&&word| syntax.says(word, &["same"])).filter_map(|&same| syntax[same].head);
        let nouns = Vec::from_iter([noun].into_iter().chain(also_same.filter(|&other| other != noun)));
        let declared = Formula::and(Vec::from_iter(nouns.iter().map(|&noun| self.share(noun))));
        let others = self.noun_phrase(partner, &|this, other| {
            let is_other =
                matches!(subject, Term::Variable(_)).then_some(Formula::Compare(subject, NotEqual, other));
            Formula::and([this.plain_predicate(head, other)].into_iter().chain(is_other))
        });
        let formula =
            Formula::and([declared, others, self.plain_predicate(head, subject), self.all_the_same(noun)]);
        self.shared.retain(|shared, _| !nouns.contains(shared));
        // To share a border with something is to border it, and not to have a common neighbour.
        let text = &syntax[noun].text;
        let may_have = syntax.child_saying(noun, &["same"]).is_none() && !is_agent_noun(text);
        let mut phrases =
            [format!("shares {text} with")].into_iter().chain(may_have.then(|| format!("has {text}")));
        let Some(phrase) = phrases.find(|phrase| is_symmetric(phrase)) else { return Some(formula) };
        let direct = self.noun_phrase(partner, &|_, other| Formula::link(subject, &phrase, other));
        Some(Formula::Choice(vec![(0.0, direct), (0.25, formula)]))
    }

    /// "The same ingredients" are all of them, and the program would find only one.
    fn all_the_same(&mut self, noun: usize) -> Formula {
        let is_claim = !self.setting.is_question && !self.is_closed();
        let same = self.syntax.child_saying(noun, &["same"]).filter(|_| is_claim && self.is_plural(noun));
        same.map_or(Formula::TRUE, |same| self.unchecked(&[same, noun]))
    }

    fn share(&mut self, noun: usize) -> Formula {
        let text = self.syntax[noun].text.as_str();
        let variable = self.variable(Some(text).filter(|text| !text.is_empty()), self.sort_of(noun));
        self.shared.insert(noun, variable);
        Formula::Exists(variable)
    }

    /// In "A and B have the same owner", one owner serves both.
    pub(super) fn share_objects(&mut self, head: usize, subject: usize) -> Formula {
        let is_plural = self.syntax.child(subject, "conj").is_some() || self.count_of(subject).is_some();
        self.shared_noun(head, &self.own_words(head))
            .filter(|_| is_plural)
            .map_or(Formula::TRUE, |noun| Formula::and([self.share(noun), self.all_the_same(noun)]))
    }
}
