//! Selects the edges of a large table a column at a time, where a look-up for each row would be slow.

use std::cmp::Ordering::{self, Greater, Less};

use rayon::prelude::*;

use super::Index;
use super::container::Checked;
use crate::live::{Asked, Condition, HEAD, Link, Scale, Scanned, Slot, TAIL, Unanswered};
use crate::{ColumnKind, Direction, GraphError, NodeId, RelationId, Triple, Value};

/// The nodes that one thread looks up in one go.
const SHARE: usize = 1 << 14;
/// A step may lead to this many nodes for each row that was scanned.
const MOST_FAN_OUT: usize = 16;

/// The nodes that fill some slots, with a position in each column for each way to fill them.
type Columns<'a> = [(Slot, &'a [NodeId])];
/// Positions in such columns, ascending.
type Kept = Vec<u32>;

struct Scan<'a> {
    index: &'a Index,
    most_ends: usize,
}

/// A set of nodes.
struct Marks(Vec<u64>);

impl Marks {
    fn mark(&mut self, node: u64) {
        self.0.get_mut((node / 64) as usize).into_iter().for_each(|word| *word |= 1 << (node % 64));
    }

    fn has(&self, node: NodeId) -> bool {
        self.0.get((node.0 / 64) as usize).is_some_and(|word| word >> (node.0 % 64) & 1 == 1)
    }
}

impl Index {
    pub(super) fn scan_edges(&self, relations: &[RelationId], condition: &Condition) -> Asked<Vec<Scanned>> {
        if let Condition::Always(false) = condition {
            return Ok(Vec::new());
        }
        if !self.has_a_cell_for_each_edge()? {
            return Err(Unanswered::Declined);
        }
        let mut all = Vec::new();
        for &relation in relations {
            let mut heads = Vec::new();
            self.checked(
                self.edges.each_head(self.own_relation(relation)?, |head| heads.push(NodeId(head))),
            )?;
            let scan = Scan { index: self, most_ends: heads.len().saturating_mul(MOST_FAN_OUT) };
            let (on_edges, on_heads): (Vec<_>, Vec<_>) =
                conjuncts(condition).into_iter().partition(|part| mentions(part, TAIL));
            let kept = scan.all(&on_heads, &[(HEAD, &heads)], positions(heads.len())?)?;
            let (origins, tails) = scan.follow(&heads, &kept, &[relation], Direction::Forward)?;
            let heads = taken(&heads, &origins);
            let kept = scan.all(&on_edges, &[(HEAD, &heads), (TAIL, &tails)], positions(tails.len())?)?;
            let values = scan.values(&tails, &kept)?;
            all.extend(kept.into_iter().zip(values).map(|(at, value)| {
                (Triple { head: heads[at as usize], relation, tail: tails[at as usize] }, value)
            }));
        }
        if relations.len() > 1 {
            all.sort_by_key(|(triple, _)| triple.head);
        }
        Ok(all)
    }

    /// Conditions take a row to have one cell in a column, which triples beside the tables may make untrue.
    fn has_a_cell_for_each_edge(&self) -> Result<bool, GraphError> {
        let (Some(catalogue), Some(sizes)) = (&self.catalogue, self.relation_sizes()?) else {
            return Ok(false);
        };
        let mut cells = vec![None; sizes.len()];
        for table in &catalogue.tables {
            for (at, column) in table.columns.iter().enumerate() {
                let own = match column.kind {
                    ColumnKind::List | ColumnKind::Reference => u64::MAX,
                    _ if at == table.naming => table.rows,
                    _ => table.rows.saturating_sub(column.missing),
                };
                let all = &mut cells[column.relation.0 as usize];
                *all = Some(own.saturating_add(all.unwrap_or(0)));
            }
        }
        Ok(sizes.into_iter().zip(cells).all(|(edges, cells)| cells.is_none_or(|cells| edges <= cells)))
    }
}

impl Scan<'_> {
    fn all(&self, parts: &[&Condition], columns: &Columns, kept: Kept) -> Asked<Kept> {
        parts.iter().try_fold(kept, |kept, part| self.filter(part, columns, kept))
    }

    /// Those of `kept` that meet the condition.
    fn filter(&self, condition: &Condition, columns: &Columns, mut kept: Kept) -> Asked<Kept> {
        let column = |slot: Slot| {
            columns.iter().find(|(own, _)| *own == slot).map(|(_, nodes)| *nodes).ok_or(Unanswered::Declined)
        };
        match condition {
            _ if kept.is_empty() => {}
            Condition::Always(holds) => kept.truncate(if *holds { usize::MAX } else { 0 }),
            Condition::Not(inner) => {
                let met = self.filter(inner, columns, kept.clone())?;
                remove(&mut kept, &met);
            }
            Condition::All(_) => kept = self.all(&conjuncts(condition), columns, kept)?,
            Condition::Any(parts) => {
                let mut rest = kept.clone();
                for part in parts {
                    let met = self.filter(part, columns, rest.clone())?;
                    remove(&mut rest, &met);
                }
                remove(&mut kept, &rest);
            }
            Condition::Among(slot, nodes) => {
                let (column, mut marks) = (column(*slot)?, self.marks());
                nodes.iter().for_each(|node| marks.mark(node.0));
                kept.retain(|at| marks.has(column[*at as usize]));
            }
            Condition::Stands(slot, scale, outcomes) => {
                let (mut values, mut weigh) =
                    (self.values(column(*slot)?, &kept)?.into_iter(), weigher(scale));
                kept.retain(|_| outcomes.contains(&values.next().flatten().and_then(&mut weigh)));
            }
            Condition::Ordered(one, other, outcomes) => {
                let others = self.values(column(*other)?, &kept)?;
                let pairs = self.values(column(*one)?, &kept)?.into_iter().zip(others);
                let mut orders = pairs.map(|(one, other)| one?.compare(&other?));
                kept.retain(|_| outcomes.contains(&orders.next().flatten()));
            }
            Condition::Edge(link, inner) => {
                kept = self.linked(link, inner, column(link.from)?, columns, kept)?
            }
            _ => return Err(Unanswered::Declined),
        }
        Ok(kept)
    }

    /// Those of `kept` from whose node in `from` the link leads to one that makes `inner` true.
    fn linked(
        &self,
        link: &Link,
        inner: &Condition,
        from: &[NodeId],
        columns: &Columns,
        kept: Kept,
    ) -> Asked<Kept> {
        let (beyond, here): (Vec<_>, Vec<_>) =
            conjuncts(inner).into_iter().partition(|part| mentions(part, link.to));
        let mut kept = self.all(&here, columns, kept)?;
        if let Some(marks) = self.index.checked(self.starts(link, &beyond))? {
            kept.retain(|at| marks.has(from[*at as usize]));
            return Ok(kept);
        }
        let (origins, ends) = self.follow(from, &kept, &link.relations, link.direction)?;
        let needed = columns
            .iter()
            .filter(|(slot, _)| *slot != link.to && beyond.iter().any(|part| mentions(part, *slot)));
        let carried = Vec::from_iter(needed.map(|(slot, nodes)| (*slot, taken(nodes, &origins))));
        let further = Vec::from_iter(
            carried.iter().map(|(slot, nodes)| (*slot, &nodes[..])).chain([(link.to, &ends[..])]),
        );
        let met = self.all(&beyond, &further, positions(ends.len())?)?;
        let mut kept = Vec::from_iter(met.into_iter().map(|at| origins[at as usize]));
        kept.dedup();
        Ok(kept)
    }

    /// The nodes from which a link meets the conditions at its end, where the index has them in one list.
    fn starts(&self, link: &Link, beyond: &[&Condition]) -> Checked<Option<Marks>> {
        let (edges, mut marks) = (&self.index.edges, self.marks());
        for &relation in link.relations.iter() {
            match (beyond, link.direction) {
                ([], Direction::Forward) => edges.each_head(relation, |head| marks.mark(head))?,
                ([Condition::Among(_, nodes)], direction) => {
                    edges.each_end(nodes.iter().copied(), &[relation], direction.reversed(), |_, end| {
                        marks.mark(end);
                        true
                    })?;
                }
                _ => return Ok(None),
            }
        }
        Ok(Some(marks))
    }

    /// For each edge from the kept nodes: the position of its near end, and its far end.
    fn follow(
        &self,
        nodes: &[NodeId],
        kept: &[u32],
        relations: &[RelationId],
        direction: Direction,
    ) -> Asked<(Vec<u32>, Vec<NodeId>)> {
        let most = self.most_ends / kept.len().div_ceil(SHARE).max(1);
        let of_share = |share: &[u32]| {
            let (mut origins, mut ends) = (Vec::with_capacity(share.len()), Vec::with_capacity(share.len()));
            let near = share.iter().map(|at| nodes[*at as usize]);
            self.index.edges.each_end(near, relations, direction, |at, end| {
                origins.push(share[at]);
                ends.push(NodeId(end));
                ends.len() <= most
            })?;
            Ok((origins, ends))
        };
        let shares: Vec<_> = self.index.checked(kept.par_chunks(SHARE).map(of_share).collect())?;
        if shares.iter().any(|(_, ends)| ends.len() > most) {
            return Err(Unanswered::Declined);
        }
        let (origins, ends): (Vec<_>, Vec<_>) = shares.into_iter().unzip();
        Ok((origins.concat(), ends.concat()))
    }

    fn values(&self, nodes: &[NodeId], kept: &[u32]) -> Asked<Vec<Option<Value>>> {
        let mut values = vec![None; kept.len()];
        let filled =
            values.par_chunks_mut(SHARE).zip(kept.par_chunks(SHARE)).try_for_each(|(values, share)| {
                let mut each = values.iter_mut().zip(share);
                each.try_for_each(|(value, at)| {
                    self.index.values.get(nodes[*at as usize]).map(|own| *value = own)
                })
            });
        Ok(self.index.checked(filled).map(|()| values)?)
    }

    fn marks(&self) -> Marks {
        Marks(vec![0; self.index.labels.len().div_ceil(64) as usize])
    }
}

/// The scale, which need not be asked about a number beyond one that it found less or greater.
fn weigher(scale: &Scale) -> impl FnMut(Value) -> Option<Ordering> {
    let (mut less, mut greater) = (f64::NEG_INFINITY, f64::INFINITY);
    move |value| match value {
        Value::Number(number) if number <= less => Some(Less),
        Value::Number(number) if number >= greater => Some(Greater),
        // Beside a date, a whole number is a year and any other is nothing.
        Value::Number(number) if scale(Value::Number(number.floor() + 0.5)).is_some() => {
            let order = scale(value);
            match order {
                Some(Less) => less = number,
                Some(Greater) => greater = number,
                _ => {}
            }
            order
        }
        _ => scale(value),
    }
}

fn positions(len: usize) -> Asked<Kept> {
    Ok((0..u32::try_from(len).map_err(|_| Unanswered::Declined)?).collect())
}

fn taken(nodes: &[NodeId], positions: &[u32]) -> Vec<NodeId> {
    positions.iter().map(|at| nodes[*at as usize]).collect()
}

/// `gone` are some of `kept`.
fn remove(kept: &mut Kept, gone: &[u32]) {
    let mut gone = gone.iter().peekable();
    kept.retain(|at| gone.next_if_eq(&at).is_none());
}

fn conjuncts(condition: &Condition) -> Vec<&Condition> {
    match condition {
        Condition::All(parts) => parts.iter().flat_map(conjuncts).collect(),
        Condition::Always(true) => Vec::new(),
        other => vec![other],
    }
}

/// Whether it depends on what fills the slot outside it.
fn mentions(condition: &Condition, slot: Slot) -> bool {
    match condition {
        Condition::Always(_) => false,
        Condition::Not(inner) => mentions(inner, slot),
        Condition::All(parts) | Condition::Any(parts) => parts.iter().any(|part| mentions(part, slot)),
        Condition::Edge(link, inner) => link.from == slot || (link.to != slot && mentions(inner, slot)),
        Condition::Among(own, _) | Condition::Stands(own, ..) => *own == slot,
        Condition::Ordered(one, other, _) => *one == slot || *other == slot,
        _ => true,
    }
}
