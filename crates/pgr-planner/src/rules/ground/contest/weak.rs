//! A relation may win its contest and still be too weak a match to support or refute a claim.

use super::Contest;
use super::entrants::Entrant;
use crate::lexicon::nouns::kinds;
use crate::lexicon::opposites::are_opposite;
use crate::lexicon::stems::{is_past, stem};
use crate::lexicon::wording::{Form, Wording};
use crate::lexicon::words::{BARE_MEASURES, TIME_NOUNS};
use crate::rules::ground::likeness::SAME_MEANING;
use crate::rules::logic::Term;
use crate::rules::schema::RelationInfo;

/// What the encoder alone must give a phrase. Verbs that only belong to one trade score a little less.
const VERY_CLOSE: f32 = 0.6;

impl Contest<'_> {
    pub(super) fn is_weak(&self, best: &Entrant) -> bool {
        if self.phrase.is_vague || self.phrase.is_class || best.likeness.is_taught {
            return false;
        }
        let relation = self.schema.relation(best.named.relation);
        let is_listed = !best.likeness.meanings.is_empty();
        let all_names = |test: &dyn Fn(&Wording) -> bool| relation.wordings.iter().all(test);
        self.is_wild_guess(best, relation)
            || self.has_stranger(best, relation)
            || (!is_listed
                && !best.likeness.is_by_name
                && all_names(&|name| self.has_other_preposition(name)))
            || all_names(&|name| self.has_only_a_place(name))
    }

    /// "Wastes 340 tonnes" has only its unit in common with an output in tonnes. "Stands at 340 tonnes" needs no more.
    fn is_wild_guess(&self, best: &Entrant, relation: &RelationInfo) -> bool {
        let Wording { roots, content, .. } = &self.phrase.wording;
        let nouns = self.nouns.iter().flatten().flat_map(|noun| &noun.wording.roots);
        let shares_a_word = roots.iter().chain(nouns).any(|root| relation.has_root(root));
        let is_bare = self.has_amount()
            && (content.iter().all(|word| BARE_MEASURES.has_form(word)) || relation.is_named(&TIME_NOUNS));
        !best.likeness.is_by_words && !shares_a_word && !is_bare && best.likeness.best() < VERY_CLOSE
    }

    /// A name that the graph lacks has no type to confirm a loose match, as in "played Neo".
    fn has_stranger(&self, best: &Entrant, relation: &RelationInfo) -> bool {
        let is_loose =
            best.wording < SAME_MEANING * 0.9 || (relation.classifies && !best.likeness.is_by_name);
        is_loose && self.link.terms().into_iter().zip(self.ends).any(|(term, end)| end.is_absent(term))
    }

    /// To report on someone is not to report to them.
    fn has_other_preposition(&self, name: &Wording) -> bool {
        let (own, other) = (&self.phrase.wording.plain().key, &name.plain().key);
        own.form != Form::Noun
            && own.stems == other.stems
            && !other.preposition.is_empty()
            && own.preposition != other.preposition
            && !are_opposite(&own.preposition, &other.preposition)
            && !self.link.touches(Term::Any)
    }

    /// An order with a "ship city" need not have been shipped.
    fn has_only_a_place(&self, name: &Wording) -> bool {
        let [first, .., last] = &name.content[..] else { return false };
        self.link.touches(Term::Any)
            && self.phrase.wording.plain().key.form != Form::Noun
            && !is_past(first)
            && self.phrase.wording.plain().key.stems == [stem(first)]
            && (kinds(last).contains(&"place") || last == "address")
    }
}
