//! Follows a relation from one node: a single step, or on through a hierarchy.

use std::collections::HashSet;

use super::Inferred;
use super::properties::Reached;
use crate::{Direction, GraphError, Implied, NodeId, RelationId, Triple};

/// A step that one stored fact allows.
#[derive(Clone, Copy)]
pub(super) struct Link {
    /// The representative of where it leads.
    pub(super) far: NodeId,
    pub(super) fact: Triple,
    /// The way in which the fact is followed.
    pub(super) direction: Direction,
    /// The position of the fact's relation among the sources.
    pub(super) source: usize,
}

/// The head and the tail as the near and the far end, and the other way round.
pub(super) fn oriented(direction: Direction, first: NodeId, second: NodeId) -> (NodeId, NodeId) {
    if direction == Direction::Forward { (first, second) } else { (second, first) }
}

/// A breadth-first walk through a hierarchy. It meets each node once, so a cycle ends it.
pub(super) struct Climb<'a> {
    graph: &'a Inferred,
    sources: &'a [Reached],
    direction: Direction,
    /// Each node, with the position of the one that led to it, and how.
    pub(super) met: Vec<(NodeId, Option<(usize, Link)>)>,
    seen: HashSet<NodeId>,
    given: usize,
    left: usize,
}

impl Climb<'_> {
    /// The next node, nearest first. No edge is read until the nodes met so far are used up.
    pub(super) fn next(&mut self) -> Result<Option<NodeId>, GraphError> {
        while self.given == self.met.len() && self.left < self.met.len() {
            for link in self.graph.links(self.met[self.left].0, self.sources, self.direction, usize::MAX)? {
                if self.seen.insert(link.far) {
                    self.met.push((link.far, Some((self.left, link))));
                }
            }
            self.left += 1;
        }
        let node = self.met.get(self.given).map(|(node, _)| *node);
        self.given += usize::from(node.is_some());
        Ok(node)
    }
}

impl Inferred {
    pub(super) fn count_reached(
        &self,
        node: NodeId,
        relation: RelationId,
        direction: Direction,
    ) -> Result<(usize, usize), GraphError> {
        let (Some(rest), Direction::Backward) = (self.lengthened_by(relation), direction) else {
            let edges = self.reach(node, relation, direction, usize::MAX)?.len();
            return Ok((edges, edges));
        };
        let rest = self.properties.sources(rest);
        let (mut classes, mut edges) = (self.climb([self.representative(node)?], &rest, direction), 0);
        while let Some(class) = classes.next()? {
            let degrees = self.direct_degrees(class)?;
            let own =
                degrees.iter().find(|degree| (degree.relation, degree.direction) == (relation, direction));
            edges += own.map_or(0, |degree| degree.edges);
        }
        Ok((usize::try_from(edges).unwrap_or(usize::MAX), classes.met.len()))
    }

    /// Starts from distinct representatives.
    pub(super) fn climb<'a>(
        &'a self,
        starts: impl IntoIterator<Item = NodeId>,
        sources: &'a [Reached],
        direction: Direction,
    ) -> Climb<'a> {
        let met: Vec<_> = starts.into_iter().map(|node| (node, None)).collect();
        let seen = met.iter().map(|(node, _)| *node).collect();
        Climb { graph: self, sources, direction, met, seen, given: 0, left: 0 }
    }

    /// Up to `limit` nodes that `relation` leads to, nearest first.
    pub(super) fn reach(
        &self,
        node: NodeId,
        relation: RelationId,
        direction: Direction,
        limit: usize,
    ) -> Result<Vec<NodeId>, GraphError> {
        let first = self.properties.sources(relation);
        let step = |node| {
            self.links(node, &first, direction, limit).map(|links| links.into_iter().map(|link| link.far))
        };
        let mut found = Vec::new();
        match self.lengthened_by(relation).map(|rest| self.properties.sources(rest)) {
            Some(rest) if direction == Direction::Forward => {
                let mut classes = self.climb(step(node)?, &rest, direction);
                while found.len() < limit
                    && let Some(class) = classes.next()?
                {
                    found.push(class);
                }
            }
            Some(rest) => {
                let mut classes = self.climb([self.representative(node)?], &rest, direction);
                let mut seen = HashSet::new();
                while found.len() < limit
                    && let Some(class) = classes.next()?
                {
                    found.extend(step(class)?.filter(|member| seen.insert(*member)));
                }
            }
            None => match self.thing(node)?.filter(|_| self.same == Some(relation)) {
                Some(thing) => {
                    found.extend(thing.nodes.iter().take(limit));
                    found.extend(step(node)?.filter(|other: &NodeId| *other != thing.representative));
                }
                None => found.extend(step(node)?),
            },
        }
        found.truncate(limit);
        Ok(found)
    }

    /// Up to `limit` steps from `node` or what is the same as it, each to another thing.
    pub(super) fn links(
        &self,
        node: NodeId,
        sources: &[Reached],
        direction: Direction,
        limit: usize,
    ) -> Result<Vec<Link>, GraphError> {
        let (thing, alone) = (self.thing(node)?, [node]);
        let nodes = thing.as_ref().map_or(&alone[..], |thing| &thing.nodes);
        let (mut links, mut seen) = (Vec::new(), HashSet::new());
        for (source, reached) in sources.iter().enumerate().filter(|(_, own)| self.is_stored(own.relation)) {
            let (direction, mut wanted) = (reached.turn(direction), limit);
            // Several facts may lead to one thing, so `limit` of them may be too few.
            while links.len() < limit {
                let facts = self.stored.edges(nodes, reached.relation, direction, wanted)?;
                for &fact in &facts {
                    let far = self.representative(oriented(direction, fact.head, fact.tail).1)?;
                    if seen.insert(far) {
                        links.push(Link { far, fact, direction, source });
                    }
                }
                if facts.len() < wanted {
                    break;
                }
                wanted = wanted.saturating_mul(2);
            }
        }
        links.truncate(limit);
        Ok(links)
    }

    pub(super) fn is_stored(&self, relation: RelationId) -> bool {
        (relation.0 as usize) < self.stored.relations().len()
    }
}
