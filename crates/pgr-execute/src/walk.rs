//! Following paths, always from the side with fewer edges.

use std::collections::HashMap;

use pgr_graph::{Direction, NodeId, Triple};

use crate::RunError;
use crate::relations::{Hop, reversed};
use crate::store::{SHORT_LIST, Store};

/// Where a path may start or end.
#[derive(Clone, Copy)]
pub(crate) enum Nodes<'a> {
    Any,
    /// Sorted and distinct.
    These(&'a [NodeId]),
}

/// The nodes along a path, one more than it has hops.
pub(crate) type Walk = Vec<NodeId>;

/// The stored triples that `walk` takes along `path`.
pub(crate) fn triples(path: &[Hop], walk: &[NodeId]) -> Vec<Triple> {
    path.iter().zip(walk.windows(2)).map(|(hop, ends)| hop.triple(ends[0], ends[1])).collect()
}

pub(crate) fn distinct(nodes: impl IntoIterator<Item = NodeId>) -> Vec<NodeId> {
    let mut nodes: Vec<NodeId> = nodes.into_iter().collect();
    nodes.sort_unstable();
    nodes.dedup();
    nodes
}

impl Store<'_> {
    /// Every node that one of `paths` leads to, or `None` if a hop has more edges than `budget`.
    pub(crate) fn reach(
        &mut self,
        from: Nodes<'_>,
        paths: &[Vec<Hop>],
        budget: usize,
    ) -> Result<Option<Vec<NodeId>>, RunError> {
        let mut reached = Vec::new();
        for path in paths {
            let mut frontier: Option<Vec<NodeId>> = None;
            for &hop in path {
                let from = frontier.as_deref().map_or(from, Nodes::These);
                if let Nodes::These(nodes) = from
                    && self.fan_out(nodes, hop)? > budget
                {
                    return Ok(None);
                }
                let edges = self.step(from, hop, budget.saturating_add(1))?;
                if edges.len() > budget {
                    return Ok(None);
                }
                frontier = Some(distinct(edges.into_iter().map(|(_, to)| to)));
            }
            reached.extend(frontier.into_iter().flatten());
        }
        Ok(Some(distinct(reached)))
    }

    /// Every node that one of `paths` leads to.
    pub(crate) fn reach_all(&mut self, from: Nodes<'_>, paths: &[Vec<Hop>]) -> Result<Vec<NodeId>, RunError> {
        Ok(self.reach(from, paths, usize::MAX)?.unwrap_or_default())
    }

    /// The last edge of every walk along `path`, as from and to.
    pub(crate) fn last_edges(
        &mut self,
        from: Nodes<'_>,
        path: &[Hop],
    ) -> Result<Vec<(NodeId, NodeId)>, RunError> {
        let (before, last) = (&path[..path.len() - 1], path[path.len() - 1]);
        if before.is_empty() {
            return self.step(from, last, usize::MAX);
        }
        let frontier = self.reach_all(from, &[before.to_vec()])?;
        self.edges(&frontier, last, usize::MAX)
    }

    /// Up to `limit` whole walks along `path`. Fewer than `limit` lead to every node that it reaches.
    pub(crate) fn walks(
        &mut self,
        from: Nodes<'_>,
        path: &[Hop],
        limit: usize,
    ) -> Result<Vec<Walk>, RunError> {
        let (hop, rest) = (path[0], &path[1..]);
        if rest.is_empty() {
            return Ok(self.step(from, hop, limit)?.into_iter().map(|(from, to)| vec![from, to]).collect());
        }
        let mut width = SHORT_LIST;
        loop {
            let edges = self.step(from, hop, width)?;
            let mut walks =
                self.walks(Nodes::These(&distinct(edges.iter().map(|&(_, to)| to))), rest, limit)?;
            if walks.len() == limit || edges.len() < width {
                let origins: HashMap<NodeId, NodeId> =
                    edges.iter().rev().map(|&(from, to)| (to, from)).collect();
                walks.iter_mut().for_each(|walk| walk.insert(0, origins[&walk[0]]));
                return Ok(walks);
            }
            width = usize::MAX;
        }
    }

    /// The triples of one walk from `from` to `to` along one of `paths`.
    pub(crate) fn connection(
        &mut self,
        from: Nodes<'_>,
        paths: &[Vec<Hop>],
        to: Nodes<'_>,
    ) -> Result<Option<Vec<Triple>>, RunError> {
        for path in paths {
            let walk = match (from, to) {
                (Nodes::These(from), Nodes::These(to)) => self.link(from, path, to)?,
                (_, Nodes::Any) => self.walks(from, path, 1)?.pop(),
                (Nodes::Any, _) => self.walks(to, &reversed(path), 1)?.pop().map(backwards),
            };
            if let Some(walk) = walk {
                return Ok(Some(triples(path, &walk)));
            }
        }
        Ok(None)
    }

    fn link(&mut self, from: &[NodeId], path: &[Hop], to: &[NodeId]) -> Result<Option<Walk>, RunError> {
        let (hop, rest) = (path[0], &path[1..]);
        // A server's row holds its cells, and the way back from a cell may be a scan.
        let goes =
            |direction| self.graph.server().is_some() && path.iter().all(|hop| hop.direction == direction);
        let is_from_rows = goes(Direction::Forward);
        if goes(Direction::Backward) {
            return Ok(self.link(to, &reversed(path), from)?.map(backwards));
        }
        let onward = self.fan_out(from, hop)?;
        if onward == 0 || to.is_empty() {
            return Ok(None);
        }
        if onward > SHORT_LIST && !is_from_rows {
            if self.fan_out(to, path[rest.len()].reversed())? < onward {
                return Ok(self.link(to, &reversed(path), from)?.map(backwards));
            }
            if rest.is_empty() {
                return self.link_hubs(from, hop, to);
            }
        }
        let edges = self.edges(from, hop, usize::MAX)?;
        if rest.is_empty() {
            let edge = edges.into_iter().find(|(_, end)| to.binary_search(end).is_ok());
            return Ok(edge.map(|(from, to)| vec![from, to]));
        }
        let onward = self.link(&distinct(edges.iter().map(|&(_, to)| to)), rest, to)?;
        Ok(onward.and_then(|mut walk| {
            let &(origin, _) = edges.iter().find(|&&(_, to)| to == walk[0])?;
            walk.insert(0, origin);
            Some(walk)
        }))
    }

    fn link_hubs(&mut self, from: &[NodeId], hop: Hop, to: &[NodeId]) -> Result<Option<Walk>, RunError> {
        self.spend(SHORT_LIST)?;
        let (heads, tails) = hop.oriented(from, to);
        let triple =
            self.graph.between(heads, tails)?.into_iter().find(|triple| triple.relation == hop.relation);
        Ok(triple.map(|triple| hop.oriented(triple.head, triple.tail)).map(|(from, to)| vec![from, to]))
    }

    fn step(&mut self, from: Nodes<'_>, hop: Hop, limit: usize) -> Result<Vec<(NodeId, NodeId)>, RunError> {
        match from {
            Nodes::Any => self.any_edges(hop, limit),
            Nodes::These(nodes) => self.edges(nodes, hop, limit),
        }
    }
}

fn backwards(mut walk: Walk) -> Walk {
    walk.reverse();
    walk
}
