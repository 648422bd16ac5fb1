//! The edges, in both directions.

use std::ops::Range;
use std::sync::Arc;

use super::batch::each;
use super::column::{Column, ColumnWriter, Lists, ListsWriter};
use super::container::{Checked, Container, Damaged, Sections};
use crate::graph::distinct;
use crate::progress::Meter;
use crate::spill::PairSorter;
use crate::{Degree, Direction, NodeId, RelationId, Triple, limits};

/// So few edges cost less to read in one sweep than to search.
const FEW_EDGES: u64 = 32;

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

    fn relation(&self, id: u64) -> Checked<RelationId> {
        if id < self.relations { Ok(RelationId(id as u32)) } else { Err(Damaged) }
    }

    /// Where the far ends of a node's edges of one relation lie.
    fn ends_of(&self, node: NodeId, relation: RelationId) -> Checked<Range<u64>> {
        let group = self.groups.items.cursor().find(self.groups.span(node.0)?, relation.0.into())?;
        group.map_or(Ok(0..0), |group| self.ends.span(group))
    }

    fn triple(&self, near: NodeId, relation: RelationId, far: u64) -> Triple {
        match self.direction {
            Direction::Forward => Triple { head: near, relation, tail: NodeId(far) },
            Direction::Backward => Triple { head: NodeId(far), relation, tail: near },
        }
    }

    /// Roughly how many steps [`Self::joining`] takes.
    fn cost(&self, near: &[NodeId], far: &[NodeId]) -> Checked<u64> {
        near.iter().try_fold(0u64, |total, node| {
            let groups = self.groups.span(node.0)?;
            let probes = (groups.end - groups.start).saturating_mul(far.len() as u64);
            let ends = self.ends.spans(groups)?;
            Ok(total.saturating_add(probes.min(ends.end - ends.start)))
        })
    }

    /// The edges from `near` to `far`, which is sorted. Edges are swept or searched, whichever is less work.
    fn joining(&self, near: &[NodeId], far: &[NodeId]) -> Checked<Vec<Triple>> {
        let (mut offsets, mut items) = (self.ends.offsets.cursor(), self.ends.items.cursor());
        let mut triples = Vec::new();
        let mut add = |node, group, end| {
            triples.push(self.triple(node, self.relation(self.groups.items.get(group)?)?, end));
            Ok(())
        };
        let is_few = |ends: &Range<u64>| ends.end - ends.start <= FEW_EDGES.max(far.len() as u64);
        for &node in near {
            let mut groups = self.groups.span(node.0)?;
            while !groups.is_empty() {
                // All the groups that are left, or else the next one.
                let mut ends = offsets.spans(groups.clone())?;
                let mut taken = groups.clone();
                if !is_few(&ends) {
                    (taken.end, ends) = (taken.start + 1, offsets.span(taken.start)?);
                }
                groups.start = taken.end;
                if is_few(&ends) {
                    for at in ends {
                        let end = items.get(at)?;
                        if far.binary_search(&NodeId(end)).is_ok() {
                            add(node, offsets.lower_bound(taken.start + 1..taken.end, at + 1)? - 1, end)?;
                        }
                    }
                } else {
                    for wanted in far {
                        if items.find(ends.clone(), wanted.0)?.is_some() {
                            add(node, taken.start, wanted.0)?;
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
pub(super) const SIZES: &str = "relations.sizes";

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
            let (mut relations, mut offsets) = (side.groups.items.cursor(), side.ends.offsets.cursor());
            let groups = side.groups.span(node.0)?;
            degrees.reserve((groups.end - groups.start).min(side.relations) as usize);
            for group in groups {
                let (relation, ends) = (side.relation(relations.get(group)?)?, offsets.span(group)?);
                degrees.push(Degree { relation, direction: side.direction, edges: ends.end - ends.start });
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
        let (mut triples, mut items) = (Vec::new(), side.ends.items.cursor());
        for &node in distinct(nodes).iter() {
            if triples.len() == limit {
                break;
            }
            for end in side.ends_of(node, relation)?.take(limit - triples.len()) {
                triples.push(side.triple(node, relation, items.get(end)?));
            }
        }
        Ok(triples)
    }

    /// In ascending order.
    pub(super) fn each_head(&self, relation: RelationId, mut visit: impl FnMut(u64)) -> Checked<()> {
        let mut items = self.heads.items.cursor();
        self.heads.span(relation.0.into())?.try_for_each(|at| items.get(at).map(&mut visit))
    }

    /// Gives `visit` the position of a node and the far end of one of its edges, for as long as it returns true.
    pub(super) fn each_end(
        &self,
        nodes: impl Iterator<Item = NodeId>,
        relations: &[RelationId],
        direction: Direction,
        mut visit: impl FnMut(usize, u64) -> bool,
    ) -> Checked<()> {
        let Side { groups, ends, .. } =
            if direction == Direction::Forward { &self.forward } else { &self.backward };
        let [mut of_node, mut kinds, mut of_group, mut items] =
            [&groups.offsets, &groups.items, &ends.offsets, &ends.items].map(Column::cursor);
        for (position, node) in nodes.enumerate() {
            for relation in relations {
                let Some(group) = kinds.find(of_node.span(node.0)?, relation.0.into())? else { continue };
                for at in of_group.span(group)? {
                    if !visit(position, items.get(at)?) {
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn between(&self, heads: &[NodeId], tails: &[NodeId]) -> Checked<Vec<Triple>> {
        let (heads, tails) = (distinct(heads), distinct(tails));
        let mut sides = [(&self.forward, &heads, &tails), (&self.backward, &tails, &heads)];
        sides.sort_by_key(|(_, near, _)| near.len());
        let [(few, near, far), (many, ..)] = sides;
        // The longer side is not even weighed if that would cost more than the shorter side's work.
        let cost = few.cost(near, far)?;
        let mut triples = if cost <= FEW_EDGES.max(far.len() as u64) || cost <= many.cost(far, near)? {
            few.joining(near, far)?
        } else {
            many.joining(far, near)?
        };
        triples.sort_unstable();
        Ok(triples)
    }

    pub(super) fn sample(&self, relation: RelationId, limit: usize) -> Checked<Vec<Triple>> {
        let heads = self.heads.span(relation.0.into())?;
        let mut groups = each(&Vec::from_iter(spread(heads.end - heads.start, limit)), |at| {
            let head = NodeId(self.heads.items.get(heads.start + at)?);
            Ok((head, self.forward.ends_of(head, relation)?))
        })?;
        // Smallest first, so that what a small group leaves of its share goes to the larger ones.
        groups.sort_by_key(|(_, ends)| ends.end - ends.start);
        let mut chosen = Vec::new();
        for (done, (head, ends)) in groups.iter().enumerate() {
            let (edges, share) = (ends.end - ends.start, (limit - chosen.len()) / (groups.len() - done));
            // Turned, or every head would show its alphabetically first tail.
            chosen.extend(spread(edges, share).map(|at| (*head, ends.start + (at + done as u64) % edges)));
        }
        let forward = &self.forward;
        let mut triples =
            each(&chosen, |&(head, at)| Ok(forward.triple(head, relation, forward.ends.items.get(at)?)))?;
        triples.sort_unstable();
        Ok(triples)
    }
}

/// Up to `limit` evenly spaced positions below `len`.
fn spread(len: u64, limit: usize) -> impl Iterator<Item = u64> {
    let count = len.min(limit as u64);
    (0..count).map(move |step| (u128::from(step) * u128::from(len) / u128::from(count)) as u64)
}

/// A group is sorted as one integer, with the relation in this many low bits and the node in the rest.
const RELATION_BITS: u32 = limits::RELATIONS.ilog2();

/// Takes edges in any order.
pub(super) struct EdgesWriter {
    forward: PairSorter,
    backward: PairSorter,
    heads: PairSorter,
}

impl EdgesWriter {
    pub(super) fn new(out: &Sections, memory: usize) -> Self {
        let sorter = || PairSorter::new(out.scratch(), memory / 3);
        Self { forward: sorter(), backward: sorter(), heads: sorter() }
    }

    #[inline]
    pub(super) fn push(&mut self, head: u64, relation: u64, tail: u64) {
        self.forward.push(head << RELATION_BITS | relation, tail);
        self.backward.push(tail << RELATION_BITS | relation, head);
    }

    pub(super) fn finish(mut self, out: &Sections, nodes: u64, relations: u64, meter: &Meter) {
        rayon::scope(|scope| {
            scope.spawn(|_| write_side(out, Direction::Backward, self.backward, nodes, meter, |_, _, _| {}));
            let mut sizes = vec![0; relations as usize];
            write_side(out, Direction::Forward, self.forward, nodes, meter, |head, relation, edges| {
                self.heads.push(relation, head);
                sizes[relation as usize] += edges;
            });
            let mut heads = ListsWriter::new(out);
            for (relation, head) in self.heads.sorted() {
                heads.advance_to(relation);
                heads.push(head);
            }
            heads.finish(out, HEADS, relations);
            let mut column = ColumnWriter::new(out);
            sizes.into_iter().for_each(|size| column.push(size));
            column.finish(out, SIZES);
        });
    }
}

/// `on_group` is told each group's node, relation and number of edges.
fn write_side(
    out: &Sections,
    direction: Direction,
    edges: PairSorter,
    nodes: u64,
    meter: &Meter,
    mut on_group: impl FnMut(u64, u64, u64),
) {
    let (mut groups, mut ends) = (ListsWriter::new(out), ListsWriter::new(out));
    let (mut edges, mut count, mut unreported) = (edges.sorted().peekable(), 0, 0);
    while let Some(&(group, _)) = edges.peek() {
        let (near, relation) = (group >> RELATION_BITS, group & ((1 << RELATION_BITS) - 1));
        groups.advance_to(near);
        groups.push(relation);
        ends.start();
        let mut size = 0;
        while let Some((_, far)) = edges.next_if(|(next, _)| *next == group) {
            ends.push(far);
            size += 1;
        }
        on_group(near, relation, size);
        count += 1;
        unreported += size;
        if unreported > 1 << 16 {
            meter.advance(std::mem::take(&mut unreported));
        }
    }
    meter.advance(unreported);
    let [groups_name, ends_name] = section_names(direction);
    groups.finish(out, groups_name, nodes);
    ends.finish(out, ends_name, count);
}
