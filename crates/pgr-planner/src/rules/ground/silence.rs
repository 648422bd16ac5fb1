//! No word of a claim is lost in silence: what the chosen reading leaves out becomes an unchecked step.

use std::ops::Range;

use pgr_graph::GraphError;
use pgr_program::Comparison;

use super::{Grounder, Progress};
use crate::lexicon::stems::root;
use crate::lexicon::words::{DWELLING_VERBS, INCEPTIVE_VERBS, List, NARROWING, PRIMARY, TITLES};
use crate::rules::link::Linked;
use crate::rules::logic::{Draft, Edge, Formula, Link, RELATED, Term, Variable, reversed};

impl Grounder<'_> {
    /// A rule marks a name or a number as read even if only a reading that lost has a step for it.
    pub(super) fn keep_lost_mentions(&self, formula: &mut Formula) {
        for (index, mention) in self.mentions.iter().enumerate() {
            let is_said = !mention.tokens.is_empty() && !mention.is_echo && !mention.is_tentative;
            if is_said && !self.is_used(formula, index, mention) {
                formula.leave_unchecked(self.text.span(&mention.tokens));
            }
        }
    }

    fn is_used(&self, formula: &Formula, index: usize, mention: &Linked) -> bool {
        let (terms, start) = (formula.terms(), self.text.span(&mention.tokens).start);
        let mut bounds =
            mention.amount.iter().filter(|amount| !amount.is_exact()).flat_map(|range| range.bounds());
        let has_words = |atom: &&Formula| match atom {
            Formula::Unchecked(span) => span.contains(&start),
            Formula::Kind(kind) => kind.span.contains(&start),
            _ => false,
        };
        terms.contains(&Term::Mention(index))
            || bounds.any(|(_, value)| terms.contains(&Term::Value(value)))
            || formula.atoms().iter().any(has_words)
    }

    /// The rules pass over "mainly", "together" and "Mr.", since only the grounded reading shows whether it says them.
    pub(super) fn keep_narrowing_words(
        &self,
        formula: &mut Formula,
        progress: &Progress,
    ) -> Result<(), GraphError> {
        let tokens = &self.text.tokens;
        for at in (0..tokens.len()).filter(|at| !self.mentions.iter().any(|name| name.tokens.contains(at))) {
            let starts_here = |phrase: &&str| {
                phrase
                    .split(' ')
                    .zip(at..)
                    .all(|(word, at)| tokens.get(at).is_some_and(|own| own.lower == word))
            };
            if let Some(phrase) = NARROWING.iter().find(starts_here)
                && !self.is_borne_out(at, formula, progress)
            {
                formula.leave_unchecked(self.text.span(&(at..at + phrase.split(' ').count())));
            } else if self.is_wrong_title(at, progress)? {
                formula.leave_unchecked(tokens[at].span.clone());
            }
        }
        Ok(())
    }

    fn is_borne_out(&self, at: usize, formula: &Formula, progress: &Progress) -> bool {
        let word = self.text.tokens[at].lower.as_str();
        let says = |range: Range<usize>, text: &str| {
            self.text.tokens.iter().take(range.end).skip(range.start).any(|token| token.lower == text)
        };
        let edges = Vec::from_iter(formula.edges());
        let is_in_name = |edge: &&Edge| {
            let mut relations = edge.paths.iter().flatten().map(|role| self.schema.relation(role.relation));
            relations.any(|relation| {
                relation.has_root(&root(word))
                    || (PRIMARY.has(word) && PRIMARY.iter().any(|same| relation.has_root(&root(same))))
            })
        };
        // "Put together" is one verb, if the lexicon has it.
        let is_in_phrase = |edge: &&Edge| {
            edge.link.phrase.split(' ').any(|own| own == word)
                && progress.guesses.iter().all(|&guess| progress.edges[guess].link.phrase != edge.link.phrase)
        };
        edges.iter().any(|edge| is_in_name(edge) || is_in_phrase(edge))
            || match word {
                "together" | "jointly" => says(at + 1..at + 2, "with") || is_joint(&edges),
                "single" => says(at.saturating_sub(2)..at, "not") || says(at..usize::MAX, "both"),
                "originally" => says(at + 1..at + 3, "from"),
                _ => false,
            }
    }

    fn is_wrong_title(&self, at: usize, progress: &Progress) -> Result<bool, GraphError> {
        let title = self.text.tokens[at].lower.trim_end_matches('.');
        match self.mentions.iter().position(|name| name.tokens.start == at + 1) {
            Some(name) if TITLES.has(title) => self.has_other_gender(Term::Mention(name), title, progress),
            _ => Ok(false),
        }
    }

    /// Whoever co-founded something has another founder beside them.
    pub(super) fn add_partners(&self, draft: &mut Draft) {
        for leaf in draft.formula.leaves_mut() {
            let Formula::Edge(edge) = &*leaf else { continue };
            let (Link { left, phrase, right }, [path]) = (&edge.link, &edge.paths[..]) else { continue };
            let Some((_, rest)) = phrase.split_once("co-") else { continue };
            let joined = root(&format!("co{}", rest.split(' ').next().unwrap_or_default()));
            let relation = self.schema.relation(path[0].relation);
            let is_value = |term| matches!(term, Term::Mention(index) if self.mentions[index].is_value);
            let is_unfit = |term| term == Term::Any || is_value(term);
            let is_said = relation.has_root("co") || relation.has_root(&joined) || phrase.ends_with(" with");
            if is_said || is_unfit(*left) || is_unfit(*right) {
                continue;
            }
            draft.variables.push(Variable::default());
            let (variable, mut other) = (draft.variables.len() - 1, edge.clone());
            let is_second = phrase.starts_with("has ") || phrase.ends_with(" by");
            let end = if is_second { &mut other.link.right } else { &mut other.link.left };
            let doer = std::mem::replace(end, Term::Variable(variable));
            let differs = Formula::Compare(Term::Variable(variable), Comparison::NotEqual, doer);
            *leaf = Formula::and([leaf.clone(), Formula::Exists(variable), Formula::Edge(other), differs]);
        }
    }
}

/// Whether the edges have two doing one thing: with each other, in the same film, or what is done only once.
fn is_joint(edges: &[&Edge]) -> bool {
    let has_verb = |edge: &Edge, verbs: &List| edge.link.phrase.split(' ').any(|word| verbs.has_form(word));
    let share = |one: &Edge, other: &Edge, term: Term| {
        let is_one_event = match term {
            Term::Variable(_) => !has_verb(one, &DWELLING_VERBS),
            _ => term != Term::Any && has_verb(one, &INCEPTIVE_VERBS) && !one.link.phrase.ends_with(" in"),
        };
        // To found two things is not to found them together.
        let is_done_to = (term == one.link.left) == one.link.phrase.ends_with(" by");
        is_one_event
            && is_done_to
            && one.link.phrase == other.link.phrase
            && one.paths_from(term) == other.paths_from(term)
            && one.other_end(term) != other.other_end(term)
    };
    edges.iter().any(|one| {
        let is_mutual = one.link.phrase != RELATED
            && !one.link.touches(Term::Any)
            && one.paths.iter().any(|path| one.paths.contains(&reversed(path)));
        is_mutual
            || edges.iter().any(|other| one.link.terms().into_iter().any(|term| share(one, other, term)))
    })
}
