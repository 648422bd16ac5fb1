//! The stored facts that an edge rests on.

use super::Inferred;
use super::chains::{Link, oriented};
use super::properties::Reached;
use crate::Direction::Forward;
use crate::graph::distinct;
use crate::{GraphError, Implied, NodeId, Triple};

/// One step from the head towards the tail, and the rules that make its fact one of the relation that was followed.
struct Step {
    link: Link,
    rules: Vec<Triple>,
}

impl Step {
    fn new(link: Link, sources: &[Reached]) -> Self {
        let rules = std::iter::successors(sources[link.source].after, |(before, _)| sources[*before].after);
        Self { link, rules: rules.map(|(_, rule)| rule).collect() }
    }

    fn ends(&self) -> (NodeId, NodeId) {
        oriented(self.link.direction, self.link.fact.head, self.link.fact.tail)
    }
}

impl Inferred {
    pub(super) fn stored_grounds(
        &self,
        edge: Triple,
        named: &[&[NodeId]],
    ) -> Result<(Triple, Vec<Triple>), GraphError> {
        let is_sameness = self.same == Some(edge.relation)
            && self.thing(edge.head)?.is_some_and(|thing| thing.nodes.binary_search(&edge.tail).is_ok());
        let steps = if is_sameness { Vec::new() } else { self.steps(edge, named)? };
        let (first, last) = (steps.first().map(|step| step.ends().0), steps.last().map(|step| step.ends().1));
        let (head, used) = self.as_named(edge.head, first, named)?;
        // In "A knows B", where A is B, each name has its own end.
        let mut others = named.to_vec();
        if let Some(used) = used.filter(|_| edge.head == edge.tail) {
            others.remove(used);
        }
        let (tail, _) = self.as_named(edge.tail, last, &others)?;

        let (mut facts, mut node) = (Vec::new(), head);
        for step in steps {
            facts.extend(self.sameness(node, step.ends().0)?);
            node = step.ends().1;
            facts.extend([step.link.fact].into_iter().chain(step.rules));
        }
        facts.extend(self.sameness(node, tail)?);
        if facts.is_empty() {
            facts.extend(self.same_facts(head)?.first());
        }
        let mut seen = std::collections::HashSet::new();
        facts.retain(|fact| seen.insert(*fact));
        Ok((Triple { head, tail, ..edge }, facts))
    }

    /// The node that the first fitting name gives for a representative, and that name's position. Where a name fits
    /// several, it is the one that the fact is `stored` under.
    fn as_named(
        &self,
        node: NodeId,
        stored: Option<NodeId>,
        named: &[&[NodeId]],
    ) -> Result<(NodeId, Option<usize>), GraphError> {
        let Some(thing) = self.thing(node)?.filter(|thing| thing.representative == node) else {
            return Ok((node, None));
        };
        let found = named.iter().enumerate().find_map(|(at, nodes)| {
            let any = || nodes.iter().copied().find(|node| thing.nodes.binary_search(node).is_ok());
            Some((stored.filter(|stored| nodes.contains(stored)).or_else(any)?, Some(at)))
        });
        Ok(found.unwrap_or((node, None)))
    }

    /// The fewest steps from the head to the tail.
    fn steps(&self, edge: Triple, named: &[&[NodeId]]) -> Result<Vec<Step>, GraphError> {
        let first = self.properties.sources(edge.relation);
        if let Some(link) = self.direct_link(edge, &first, named)? {
            return Ok(vec![Step::new(link, &first)]);
        }
        let Some(rest) = self.lengthened_by(edge.relation) else { return Ok(Vec::new()) };
        let (rest, tail) = (self.properties.sources(rest), self.representative(edge.tail)?);
        let starts = self.links(edge.head, &first, Forward, usize::MAX)?;
        let mut classes = self.climb(starts.iter().map(|link| link.far), &rest, Forward);
        while classes.next()?.is_some_and(|class| class != tail) {}
        let Some(mut at) = classes.met.iter().position(|(class, _)| *class == tail) else {
            return Ok(Vec::new());
        };
        let mut steps = Vec::new();
        while let Some((before, link)) = classes.met[at].1 {
            steps.push(Step::new(link, &rest));
            at = before;
        }
        steps.push(Step::new(starts[at], &first));
        steps.reverse();
        Ok(steps)
    }

    /// Found from both ends, since either may be a hub.
    fn direct_link(
        &self,
        edge: Triple,
        sources: &[Reached],
        named: &[&[NodeId]],
    ) -> Result<Option<Link>, GraphError> {
        let same =
            |node| self.thing(node).map(|thing| thing.map_or_else(|| vec![node], |own| own.nodes.clone()));
        let (heads, tails, far) = (same(edge.head)?, same(edge.tail)?, self.representative(edge.tail)?);
        let facts = [self.stored.between(&heads, &tails)?, self.stored.between(&tails, &heads)?];
        let mut links = Vec::new();
        for (source, reached) in sources.iter().enumerate() {
            let direction = reached.turn(Forward);
            let own = facts[usize::from(direction != Forward)]
                .iter()
                .filter(|fact| fact.relation == reached.relation);
            links.extend(own.map(|&fact| Link { far, fact, direction, source }));
        }
        if links.len() > 1 {
            let named = distinct(&named.concat()).into_owned();
            let unnamed = |node| usize::from(named.binary_search(&node).is_err());
            links.sort_by_key(|link| (link.source, unnamed(link.fact.head) + unnamed(link.fact.tail)));
        }
        Ok(links.first().copied())
    }
}
