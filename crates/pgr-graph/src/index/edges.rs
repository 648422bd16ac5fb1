//! The edges, in both directions.

use std::ops::Range;
use std::sync::Arc;

use rayon::slice::ParallelSliceMut;

use super::column::{Lists, ListsWriter};
use super::container::{Checked, Container, ContainerWriter, Damaged};
use crate::{Degree, Direction, NodeId, RelationId, Triple};

/// One direction. A node has a group for each of its relations, and a group lists the far ends.
struct Side {
    direction: Direction,
    /// For each node its relations; a position among the items is a group's number.
    groups: Lists,
    ends: Lists,
    relations: u64,
}

impl Side {
    fn open(container: &Arc<Container>, direction: Direction, relations: u64) -> Checked<Self> {
        let [groups, ends] = section_names(direction);
        Ok(Self {
            direction,
            groups: Lists::open(container, groups)?,
            ends: Lists::open(container, ends)?,
            relations,
        })
    }

    fn relation(&self, group: u64) -> Checked<RelationId> {
        let id = Some(self.groups.items.get(group)?).filter(|id| *id < self.relations).ok_or(Damaged)?;
        Ok(RelationId(id as u32))
    }

    /// Where the far ends of a node's edges of one relation lie.
    fn ends_of(&self, node: NodeId, relation: RelationId) -> Checked<Range<u64>> {
        let group = self.groups.items.find(self.groups.span(node.0)?, relation.0.into())?;
        group.map_or(Ok(0..0), |group| self.ends.span(group))
    }

    fn triple(&self, near: NodeId, relation: RelationId, end: u64) -> Checked<Triple> {
        let far = NodeId(self.ends.items.get(end)?);
        Ok(match self.direction {
            Direction::Forward => Triple { head: near, relation, tail: far },
            Direction::Backward => Triple { head: far, relation, tail: near },
        })
    }

    /// Roughly how many steps [`Self::joining`] takes.
    fn cost(&self, near: &[NodeId], far: &[NodeId]) -> Checked<u64> {
        near.iter().try_fold(0u64, |total, node| {
            let groups = self.groups.span(node.0)?;
            let probes = (groups.end - groups.start).saturating_mul(far.len() as u64);
            Ok(total.saturating_add(self.ends.items_in(groups)?.min(probes)))
        })
    }

    /// The edges from `near` to `far`, which is sorted. Each group is scanned or probed,
    /// whichever is less work.
    fn joining(&self, near: &[NodeId], far: &[NodeId]) -> Checked<Vec<Triple>> {
        let mut triples = Vec::new();
        for &node in near {
            for group in self.groups.span(node.0)? {
                let ends = self.ends.span(group)?;
                if ends.end - ends.start <= far.len() as u64 {
                    for end in ends {
                        if far.binary_search(&NodeId(self.ends.items.get(end)?)).is_ok() {
                            triples.push(self.triple(node, self.relation(group)?, end)?);
                        }
                    }
                } else {
                    for wanted in far {
                        if let Some(end) = self.ends.items.find(ends.clone(), wanted.0)? {
                            triples.push(self.triple(node, self.relation(group)?, end)?);
                        }
                    }
                }
            }
        }
        Ok(triples)
    }
}

fn section_names(direction: Direction) -> [&'static str; 2] {
    match direction {
        Direction::Forward => ["forward.relations", "forward.ends"],
        Direction::Backward => ["backward.relations", "backward.ends"],
    }
}

const HEADS: &str = "relations.heads";

pub(super) struct Edges {
    forward: Side,
    backward: Side,
    /// For each relation, its heads.
    heads: Lists,
}

impl Edges {
    pub(super) fn open(container: &Arc<Container>, relations: u64) -> Checked<Self> {
        Ok(Self {
            forward: Side::open(container, Direction::Forward, relations)?,
            backward: Side::open(container, Direction::Backward, relations)?,
            heads: Lists::open(container, HEADS)?,
        })
    }

    pub(super) fn len(&self) -> u64 {
        self.forward.ends.items.len()
    }

    /// Forward before backward, and then by relation.
    pub(super) fn degrees(&self, node: NodeId) -> Checked<Vec<Degree>> {
        let mut degrees = Vec::new();
        for side in [&self.forward, &self.backward] {
            for group in side.groups.span(node.0)? {
                let ends = side.ends.span(group)?;
                let edges = ends.end - ends.start;
                degrees.push(Degree { relation: side.relation(group)?, direction: side.direction, edges });
            }
        }
        Ok(degrees)
    }

    /// By near end, and then by far end.
    pub(super) fn leading_from(
        &self,
        nodes: &[NodeId],
        relation: RelationId,
        direction: Direction,
        limit: usize,
    ) -> Checked<Vec<Triple>> {
        let side = if direction == Direction::Forward { &self.forward } else { &self.backward };
        let mut triples = Vec::new();
        for node in distinct(nodes) {
            if triples.len() == limit {
                break;
            }
            for end in side.ends_of(node, relation)?.take(limit - triples.len()) {
                triples.push(side.triple(node, relation, end)?);
            }
        }
        Ok(triples)
    }

    pub(super) fn between(&self, heads: &[NodeId], tails: &[NodeId]) -> Checked<Vec<Triple>> {
        let (heads, tails) = (distinct(heads), distinct(tails));
        let mut sides = [(&self.forward, &heads, &tails), (&self.backward, &tails, &heads)];
        sides.sort_by_key(|(_, near, _)| near.len());
        let [(few, near, far), (many, ..)] = sides;
        // The longer side is not even weighed if that would cost more than the shorter side's work.
        let cost = few.cost(near, far)?;
        let mut triples = if cost <= far.len() as u64 || cost <= many.cost(far, near)? {
            few.joining(near, far)?
        } else {
            many.joining(far, near)?
        };
        triples.sort_unstable();
        Ok(triples)
    }

    pub(super) fn sample(&self, relation: RelationId, limit: usize) -> Checked<Vec<Triple>> {
        let heads = self.heads.span(relation.0.into())?;
        let mut groups = Vec::new();
        for at in spread(heads.end - heads.start, limit) {
            let head = NodeId(self.heads.items.get(heads.start + at)?);
            groups.push((head, self.forward.ends_of(head, relation)?));
        }
        // Smallest first, so that what a small group leaves of its share goes to the larger ones.
        groups.sort_by_key(|(_, ends)| ends.end - ends.start);
        let mut triples = Vec::new();
        for (done, (head, ends)) in groups.iter().enumerate() {
            let (edges, share) = (ends.end - ends.start, (limit - triples.len()) / (groups.len() - done));
            for at in spread(edges, share) {
                // Turned, or every head would show its alphabetically first tail.
                triples.push(self.forward.triple(
                    *head,
                    relation,
                    ends.start + (at + done as u64) % edges,
                )?);
            }
        }
        triples.sort_unstable();
        Ok(triples)
    }
}

fn distinct(nodes: &[NodeId]) -> Vec<NodeId> {
    let mut nodes = nodes.to_vec();
    nodes.sort_unstable();
    nodes.dedup();
    nodes
}

/// Up to `limit` evenly spaced positions below `len`.
fn spread(len: u64, limit: usize) -> impl Iterator<Item = u64> {
    let count = len.min(limit as u64);
    (0..count).map(move |step| (u128::from(step) * u128::from(len) / u128::from(count)) as u64)
}

/// Writes edges given as head, relation and tail, and returns how many are distinct.
pub(super) fn write(out: &mut ContainerWriter, mut edges: Vec<[u64; 3]>, nodes: u64, relations: u64) -> u64 {
    edges.par_sort_unstable();
    edges.dedup();
    write_side(out, Direction::Forward, &edges, nodes);

    let mut pairs: Vec<[u64; 2]> = edges.iter().map(|&[head, relation, _]| [relation, head]).collect();
    pairs.dedup();
    pairs.par_sort_unstable();
    let mut heads = ListsWriter::default();
    for [relation, head] in pairs {
        heads.advance_to(relation);
        heads.push(head);
    }
    heads.finish(out, HEADS, relations);

    edges.iter_mut().for_each(|edge| edge.reverse());
    edges.par_sort_unstable();
    write_side(out, Direction::Backward, &edges, nodes);
    edges.len() as u64
}

fn write_side(out: &mut ContainerWriter, direction: Direction, sorted: &[[u64; 3]], nodes: u64) {
    let (mut groups, mut ends) = (ListsWriter::default(), ListsWriter::default());
    let mut count = 0;
    for group in sorted.chunk_by(|a, b| a[..2] == b[..2]) {
        let [near, relation, _] = group[0];
        groups.advance_to(near);
        groups.push(relation);
        ends.start();
        group.iter().for_each(|[_, _, far]| ends.push(*far));
        count += 1;
    }
    let [groups_name, ends_name] = section_names(direction);
    groups.finish(out, groups_name, nodes);
    ends.finish(out, ends_name, count);
}
