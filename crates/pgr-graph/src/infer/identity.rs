//! Which nodes are one thing, by `owl:sameAs`.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::Inferred;
use crate::name::last_part;
use crate::{Degree, Direction, GraphError, Node, NodeId, Triple, locked};

/// Things are forgotten when they have this many nodes in all, so that a server does not grow for ever.
const MOST_REMEMBERED: usize = 1_000_000;

/// The things that have been met, under each of their nodes.
pub(super) type Things = HashMap<NodeId, Arc<Thing>>;

/// Several nodes that are the same.
pub(super) struct Thing {
    /// Sorted.
    pub(super) nodes: Vec<NodeId>,
    pub(super) representative: NodeId,
    /// The stored degrees of them all.
    pub(super) degrees: Vec<Degree>,
}

impl Inferred {
    /// `None` if no other node is the same as `node`.
    pub(super) fn thing(&self, node: NodeId) -> Result<Option<Arc<Thing>>, GraphError> {
        if let Some(known) = self.same.and_then(|_| locked(&self.things).get(&node).cloned()) {
            return Ok(Some(known));
        }
        if self.same_facts(node)?.is_empty() {
            return Ok(None);
        }
        let mut nodes = Vec::from_iter(self.spread(node, None)?.into_keys());
        nodes.sort_unstable();
        let (described, degrees) = (self.stored.nodes(&nodes)?, self.stored.degrees(&nodes)?);
        // It will be printed, so it should be the one that the graph is about, and have a readable name.
        let rank = |at: &usize| {
            let facts = degrees[*at].iter().filter(|degree| Some(degree.relation) != self.same);
            let has_name = match &described[*at] {
                Node { iri: Some(iri), spelling, .. } => spelling != last_part(iri),
                other => !other.spelling.starts_with("_:"),
            };
            (
                has_name,
                described[*at].iri.is_some(),
                facts.map(|degree| degree.edges).sum::<u64>(),
                Reverse(*at),
            )
        };
        let representative = (0..nodes.len()).max_by_key(rank).map_or(node, |at| nodes[at]);
        let thing = Arc::new(Thing { nodes, representative, degrees: summed(degrees.into_iter().flatten()) });
        let mut things = locked(&self.things);
        if things.len() > MOST_REMEMBERED {
            *things = Things::new();
        }
        things.extend(thing.nodes.iter().map(|node| (*node, thing.clone())));
        Ok(Some(thing))
    }

    /// The fewest stored facts that make `from` the same as `to`, in that order.
    pub(super) fn sameness(&self, from: NodeId, to: NodeId) -> Result<Vec<Triple>, GraphError> {
        let (ways, mut facts, mut node) = (self.spread(to, Some(from))?, Vec::new(), from);
        while let Some(Some(fact)) = ways.get(&node) {
            facts.push(*fact);
            node = if fact.head == node { fact.tail } else { fact.head };
        }
        Ok(facts)
    }

    /// The nodes that are the same as `start`, as far as `goal`, each with the fact that leads back.
    fn spread(
        &self,
        start: NodeId,
        goal: Option<NodeId>,
    ) -> Result<HashMap<NodeId, Option<Triple>>, GraphError> {
        let (mut ways, mut queue, mut at) = (HashMap::from([(start, None)]), vec![start], 0);
        while at < queue.len() && !goal.is_some_and(|goal| ways.contains_key(&goal)) {
            for fact in self.same_facts(queue[at])? {
                let other = if fact.head == queue[at] { fact.tail } else { fact.head };
                if let Entry::Vacant(way) = ways.entry(other) {
                    way.insert(Some(fact));
                    queue.push(other);
                }
            }
            at += 1;
        }
        Ok(ways)
    }

    /// The stored facts that make `node` the same as another.
    pub(super) fn same_facts(&self, node: NodeId) -> Result<Vec<Triple>, GraphError> {
        let (mut facts, Some(same)) = (Vec::new(), self.same) else { return Ok(Vec::new()) };
        // Two things that are both "the same as" the text "none" are not one.
        let has_literals = self.stored.relations()[same.0 as usize].iri.is_some();
        for direction in [Direction::Forward, Direction::Backward] {
            for fact in self.stored.edges(&[node], same, direction, usize::MAX)? {
                if fact.head != fact.tail && !(has_literals && self.is_literal(fact.tail)?) {
                    facts.push(fact);
                }
            }
        }
        Ok(facts)
    }

    fn is_literal(&self, node: NodeId) -> Result<bool, GraphError> {
        let is_text = |node: &Node| node.iri.is_none() && !node.spelling.starts_with("_:");
        // A blank node with a label is spelt as a text is, but only it can be a head.
        Ok(self.stored.nodes(&[node])?.iter().all(is_text)
            && self.stored.degrees(&[node])?.concat().iter().all(|own| own.direction == Direction::Backward))
    }
}

/// One degree for each relation and direction, in the order that an index gives.
pub(super) fn summed(degrees: impl IntoIterator<Item = Degree>) -> Vec<Degree> {
    let mut sums = BTreeMap::new();
    for Degree { relation, direction, edges } in degrees {
        *sums.entry((direction, relation)).or_default() += edges;
    }
    sums.into_iter().map(|((direction, relation), edges)| Degree { relation, direction, edges }).collect()
}
