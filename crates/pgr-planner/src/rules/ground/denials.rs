//! Limits and denials that the graph's values cannot bear out, though the relation is the right one.

use pgr_program::Comparison::{AtMost, Less};

use super::{Grounder, Progress};
use crate::lexicon::meanings::is_verb;
use crate::lexicon::stems::is_past;
use crate::lexicon::wording::Wording;
use crate::lexicon::words::LEAST;
use crate::rules::logic::{Edge, Formula, Path, Term};

impl Grounder<'_> {
    pub(super) fn unsettle(&self, formula: &mut Formula, progress: &Progress) {
        let denied = Vec::from_iter(formula.denied_edges().into_iter().map(|edge| edge.link.terms()));
        for leaf in formula.leaves_mut() {
            let Formula::Edge(edge) = &*leaf else { continue };
            if edge.paths.is_empty() {
                continue;
            } else if let Some(cap) = self.cap_on_a_minimum(edge) {
                *leaf = self.unchecked(cap);
            } else if denied.contains(&edge.link.terms())
                && let Some(word) = self.stranger(edge, progress).or_else(|| self.ever(edge))
            {
                *leaf = word;
            }
        }
    }

    fn unchecked(&self, mention: usize) -> Formula {
        Formula::Unchecked(self.text.span(&self.mentions[mention].tokens))
    }

    /// A minimum stay of 12 days does not show "stays for at most 12 days".
    fn cap_on_a_minimum(&self, edge: &Edge) -> Option<usize> {
        let Term::Mention(index) = edge.link.right else { return None };
        let (mention, relation) = (&self.mentions[index], self.schema.relation(edge.paths[0][0].relation));
        let is_cap = [AtMost, Less].contains(&mention.amount.as_ref()?.bound)
            || mention.text.to_lowercase().starts_with("up to");
        let is_unsaid = relation.wordings.iter().flat_map(|name| &name.content).any(|word| LEAST.has(word))
            && !self.text.tokens.iter().any(|token| LEAST.has(&token.lower));
        (is_cap && is_unsaid).then_some(index)
    }

    /// A name that the graph lacks may take in a listed one, as a continent does a country.
    fn stranger(&self, edge: &Edge, progress: &Progress) -> Option<Formula> {
        edge.link.terms().into_iter().find_map(|term| match term {
            Term::Mention(index) if self.end(term, progress).is_absent(term) => Some(self.unchecked(index)),
            _ => None,
        })
    }

    /// Where someone lives can refute "never lived in Oslo", but cannot support it.
    fn ever(&self, edge: &Edge) -> Option<Formula> {
        let is_present = |name: &Wording| {
            name.content.first().is_some_and(|verb| {
                verb == "current" || (verb.ends_with('s') && (is_verb(verb) || name.text != *verb))
            })
        };
        let is_of_now = |path: &Path| self.schema.relation(path[0].relation).wordings.iter().any(is_present);
        let ever = self.text.tokens.iter().find(|token| ["never", "ever"].contains(&token.lower.as_str()))?;
        let is_open = edge.link.phrase.split(' ').next().is_some_and(is_past)
            && edge.link.terms().iter().all(|term| matches!(term, Term::Mention(_)))
            && edge.paths.iter().all(is_of_now);
        is_open.then(|| Formula::Or(vec![Formula::Edge(edge.clone()), Formula::Unchecked(ever.span.clone())]))
    }
}
