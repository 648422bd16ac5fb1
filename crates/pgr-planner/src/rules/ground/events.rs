//! "Won physics in 1911" speaks of one award, though the subject's category and year are each a path of their own.

use super::Grounder;
use crate::lexicon::words::PREPOSITIONS;
use crate::rules::logic::{Draft, Edge, Formula, Link, Term, Variable};

impl Grounder<'_> {
    /// Where two arguments of a verb are reached through the same relation, makes both go through the same node.
    pub(super) fn join_events(&self, draft: &mut Draft) {
        let mut first: Option<Edge> = None;
        for leaf in draft.formula.leaves_mut() {
            let Formula::Edge(edge) = &*leaf else { continue };
            let Some(earlier) = first.as_ref().filter(|earlier| self.is_same_event(earlier, edge)) else {
                first = Some(edge.clone());
                continue;
            };
            draft.variables.push(Variable::default());
            let variable = draft.variables.len() - 1;
            let event = Term::Variable(variable);
            let step = |link, paths| Formula::Edge(Edge { link, paths, rivals: Vec::new() });
            let onward = |edge: &Edge| {
                let paths = edge.paths.iter().map(|path| path[1..].to_vec()).collect();
                step(Link { left: event, ..edge.link.clone() }, paths)
            };
            let to_event = step(Link { right: event, ..earlier.link.clone() }, vec![vec![edge.paths[0][0]]]);
            *leaf = Formula::and([
                leaf.clone(),
                Formula::Exists(variable),
                to_event,
                onward(earlier),
                onward(edge),
            ]);
        }
    }

    fn is_same_event(&self, one: &Edge, other: &Edge) -> bool {
        let Some(start) = one.paths.first().map(|path| path[0]) else { return false };
        let is_value =
            |edge: &Edge| matches!(edge.link.right, Term::Mention(at) if self.mentions[at].is_value);
        // "Ships to Asia and to Peru" fills one argument twice.
        let are_two_arguments = one.link.phrase != other.link.phrase || is_value(one) != is_value(other);
        one.link.left == other.link.left
            && verb(one) == verb(other)
            && are_two_arguments
            && !other.paths.is_empty()
            && other.paths.iter().all(|path| !one.paths.contains(path))
            && one.paths.iter().chain(&other.paths).all(|path| path.len() > 1 && path[0] == start)
    }
}

fn verb(edge: &Edge) -> &str {
    let phrase = &edge.link.phrase;
    phrase.rsplit_once(' ').filter(|(_, last)| PREPOSITIONS.has(last)).map_or(phrase, |(verb, _)| verb)
}
