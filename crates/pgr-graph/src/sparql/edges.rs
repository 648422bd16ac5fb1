//! Degrees and edges, asked of an endpoint.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Endpoint;
use super::cell::Cell;
use super::known::Group;
use super::select::{Select, values};
use crate::graph::distinct;
use crate::{Degree, Direction, GraphError, NodeId, RelationId, Triple, locked};

/// A sample is drawn from one reply of up to this many edges.
const SAMPLE_POOL: usize = 500;

/// A triple pattern that leads from the variable `near` to the variable `far`.
fn step(relation: &str, direction: Direction, near: &str, far: &str) -> String {
    match direction {
        Direction::Forward => format!("?{near} {relation} ?{far} ."),
        Direction::Backward => format!("?{far} {relation} ?{near} ."),
    }
}

/// Gives back a head and a tail for a near and a far end, and the other way round.
fn oriented<T>(direction: Direction, near: T, far: T) -> (T, T) {
    if direction == Direction::Forward { (near, far) } else { (far, near) }
}

impl Endpoint {
    /// A pattern that binds `variable` to the group's nodes.
    pub(super) fn binding(&self, group: &Group, variable: &str) -> String {
        let name =
            |at: usize| if at == group.steps.len() { variable.to_owned() } else { format!("{variable}{at}") };
        let mut pattern =
            if group.starts.is_empty() { String::new() } else { values(&name(0), &group.starts) };
        for (at, (relation, direction)) in group.steps.iter().enumerate() {
            pattern += &step(&self.schema.written[relation.0 as usize], *direction, &name(at), &name(at + 1));
        }
        pattern
    }

    fn written(&self, relation: RelationId) -> Result<&str, GraphError> {
        self.schema
            .written
            .get(relation.0 as usize)
            .map(String::as_str)
            .ok_or(GraphError::ForeignId(relation.0.into()))
    }

    pub(super) fn degrees_of(&self, nodes: &[NodeId]) -> Result<Vec<Vec<Degree>>, GraphError> {
        let (mut degrees, new) = self.recalled(nodes, |replies, node| replies.degrees.get(&node).cloned());
        let groups = locked(&self.known).grouped(&new)?;
        for group in groups {
            let count = |direction, number| {
                let (nodes, edges) = (self.binding(&group, "n"), step("?p", direction, "n", "x"));
                format!(
                    "{{ SELECT ?n ?p (COUNT(DISTINCT ?x) AS ?{number}) WHERE {{ {nodes} {edges} }} GROUP BY ?n ?p }}"
                )
            };
            let pattern =
                format!("{} UNION {}", count(Direction::Forward, "out"), count(Direction::Backward, "in"));
            let rows = self.server.all(&Select { variables: ["n", "p", "out", "in"], pattern })?;
            let mut known = locked(&self.known);
            let mut counts: HashMap<NodeId, BTreeMap<_, u64>> =
                group.nodes.iter().map(|node| (*node, BTreeMap::new())).collect();
            // Such nodes cannot be told apart, so each is said to have the edges of all. That is never too few.
            let fleeting: Vec<NodeId> = group
                .nodes
                .iter()
                .copied()
                .filter(|node| known.entry(*node).is_ok_and(|entry| entry.is_fleeting()))
                .collect();
            for [node, relation, leaving, entering] in rows {
                let (Some(node), Some(relation)) =
                    (node, relation.and_then(|relation| self.schema.id(&relation)))
                else {
                    continue;
                };
                let direction = if leaving.is_some() { Direction::Forward } else { Direction::Backward };
                let edges = leaving.or(entering).and_then(|count| count.value.parse::<u64>().ok());
                let edges = edges.ok_or_else(|| self.server.client.error("a count is not a number"))?;
                let own = known.id(&node).filter(|node| group.nodes.contains(node));
                if own.is_none() && group.steps.is_empty() {
                    return Err(self
                        .server
                        .client
                        .error(format!("it answers about {:?}, which was not asked for", node.value)));
                }
                for node in own.iter().chain(&fleeting) {
                    *counts.entry(*node).or_default().entry((direction, relation)).or_default() += edges;
                }
            }
            // Each has at least the edge that led to it.
            if !group.steps.is_empty() && counts.values().any(BTreeMap::is_empty) {
                return Err(self.server.client.error("a blank node is no longer where it was found"));
            }
            for (node, counts) in counts {
                let own: Vec<_> = counts
                    .into_iter()
                    .map(|((direction, relation), edges)| Degree { relation, direction, edges })
                    .collect();
                known.remember(own.len() + 1).degrees.insert(node, own.clone());
                degrees.insert(node, own);
            }
        }
        Ok(nodes.iter().map(|node| degrees[node].clone()).collect())
    }

    pub(super) fn edges_of(
        &self,
        nodes: &[NodeId],
        relation: RelationId,
        direction: Direction,
        limit: usize,
    ) -> Result<Vec<Triple>, GraphError> {
        let (written, nodes) = (self.written(relation)?, distinct(nodes));
        let degree = |degrees: Vec<Degree>| {
            degrees
                .iter()
                .find(|own| (own.relation, own.direction) == (relation, direction))
                .map_or(0, |own| own.edges)
        };
        let degrees: HashMap<NodeId, u64> =
            nodes.iter().copied().zip(self.degrees_of(&nodes)?.into_iter().map(degree)).collect();
        let having: Vec<NodeId> = nodes.iter().copied().filter(|node| degrees[node] > 0).collect();
        let (mut lists, new) =
            self.recalled(&having, |replies, node| replies.lists.get(&(node, relation, direction)).cloned());
        for group in self.steady_groups(&new)? {
            let pattern = format!("{} {}", self.binding(&group, "n"), step(written, direction, "n", "x"));
            let expected = group.nodes.iter().map(|node| degrees[node]).fold(0, u64::saturating_add);
            let is_partial = expected > limit as u64 && group.steps.is_empty();
            let wanted = if is_partial { limit } else { usize::MAX };
            let mut found: HashMap<NodeId, Vec<NodeId>> = HashMap::new();
            for triple in self.triples(&pattern, Some((relation, direction)), wanted, expected)? {
                let (near, far) = oriented(direction, triple.head, triple.tail);
                found.entry(near).or_default().push(far);
            }
            for node in group.nodes {
                let list = found.remove(&node).unwrap_or_default();
                if !is_partial {
                    locked(&self.known)
                        .remember(list.len() + 1)
                        .lists
                        .insert((node, relation, direction), list.clone());
                }
                lists.insert(node, list);
            }
        }
        let edges = having
            .iter()
            .flat_map(|near| lists[near].iter().map(move |far| oriented(direction, *near, *far)));
        Ok(edges.take(limit).map(|(head, tail)| Triple { head, relation, tail }).collect())
    }

    pub(super) fn edges_between(
        &self,
        heads: &[NodeId],
        tails: &[NodeId],
    ) -> Result<Vec<Triple>, GraphError> {
        // The degrees show most pairs to have no relation in common, and spare a query.
        let relations =
            |nodes: &[NodeId], direction| -> Result<Vec<(NodeId, BTreeSet<RelationId>)>, GraphError> {
                let of = |degrees: Vec<Degree>| {
                    degrees.iter().filter(|own| own.direction == direction).map(|own| own.relation).collect()
                };
                Ok(nodes.iter().copied().zip(self.degrees_of(nodes)?.into_iter().map(of)).collect())
            };
        let sides = [
            relations(&distinct(heads), Direction::Forward)?,
            relations(&distinct(tails), Direction::Backward)?,
        ];
        let [heads, tails] = [0, 1].map(|side| {
            let others: BTreeSet<RelationId> =
                sides[1 - side].iter().flat_map(|(_, own)| own).copied().collect();
            let fitting = sides[side].iter().filter(|(_, own)| !own.is_disjoint(&others));
            self.steady_groups(&fitting.map(|(node, _)| *node).collect::<Vec<_>>())
        });
        let (heads, tails, mut triples) = (heads?, tails?, BTreeSet::new());
        for (heads, tails) in heads.iter().flat_map(|heads| tails.iter().map(move |tails| (heads, tails))) {
            let pattern = format!("{} {} ?n ?p ?x .", self.binding(heads, "n"), self.binding(tails, "x"));
            let found = self.triples(&pattern, None, usize::MAX, 0)?;
            triples.extend(
                found.into_iter().filter(|triple| {
                    heads.nodes.contains(&triple.head) && tails.nodes.contains(&triple.tail)
                }),
            );
        }
        Ok(triples.into_iter().collect())
    }

    pub(super) fn sample_of(&self, relation: RelationId, limit: usize) -> Result<Vec<Triple>, GraphError> {
        let pattern = step(self.written(relation)?, Direction::Forward, "n", "x");
        // Paging only to widen the pool would make the server sort the whole relation.
        let pool_size = limit.max(SAMPLE_POOL.min(self.server.uncapped_rows()));
        let pool = self.triples(&pattern, Some((relation, Direction::Forward)), pool_size, 0)?;
        let count = pool.len().min(limit);
        let sample: Vec<Triple> = (0..count).map(|at| pool[at * pool.len() / count]).collect();
        if limit <= SAMPLE_POOL {
            // A small sample is taken to be looked at, and one query then serves its heads and its tails.
            let ends: Vec<NodeId> = sample.iter().flat_map(|triple| [triple.head, triple.tail]).collect();
            self.degrees_of(&ends)?;
        }
        Ok(sample)
    }

    /// Groups of nodes whose edges can be told from those of their neighbours.
    fn steady_groups(&self, nodes: &[NodeId]) -> Result<Vec<Group>, GraphError> {
        let known = locked(&self.known);
        if nodes.iter().any(|node| known.entry(*node).is_ok_and(|entry| entry.is_fleeting())) {
            return Err(self
                .server
                .client
                .error("a path leads through a blank node, and this server renames those in every reply"));
        }
        known.grouped(nodes)
    }

    /// At least `limit` edges from `?n` to `?x` that `pattern` binds, or all of them, in the order of their
    /// terms. Their relation is `fixed`, or else `?p`. The server has counted `expected` rows.
    fn triples(
        &self,
        pattern: &str,
        fixed: Option<(RelationId, Direction)>,
        limit: usize,
        expected: u64,
    ) -> Result<Vec<Triple>, GraphError> {
        let key = (pattern.to_owned(), limit);
        if let Some(triples) = locked(&self.known).recall().triples.get(&key) {
            return Ok(triples.clone());
        }
        let mut wanted = limit;
        let triples = loop {
            let mut rows = match fixed {
                None => self
                    .server
                    .first(&Select { variables: ["n", "x", "p"], pattern: pattern.to_owned() }, wanted)?,
                Some(_) => {
                    let rows = self
                        .server
                        .first(&Select { variables: ["n", "x"], pattern: pattern.to_owned() }, wanted)?;
                    rows.into_iter().map(|[near, far]| [near, far, None]).collect()
                }
            };
            // A server that runs out of time may send some rows and no warning.
            if (rows.len() as u64) < expected.min(wanted as u64) {
                locked(&self.known).replies = Default::default();
                return Err(self.server.client.error(format!(
                    "it counted {expected} edges and sent {}; the reply was cut off, or the data has just changed",
                    rows.len()
                )));
            }
            rows.sort_unstable();
            let mut seen = BTreeSet::new();
            let triples: Vec<Triple> = rows
                .iter()
                .filter_map(|row| self.triple(row, fixed))
                .filter(|triple| seen.insert(*triple))
                .collect();
            // Empty literals and those that differ only in language give no edge of their own.
            if triples.len() >= limit || rows.len() < wanted {
                break triples;
            }
            wanted = wanted.saturating_mul(2);
        };
        locked(&self.known).remember(triples.len() + pattern.len() / 32).triples.insert(key, triples.clone());
        Ok(triples)
    }

    fn triple(
        &self,
        [near, far, relation]: &[Option<Cell>; 3],
        fixed: Option<(RelationId, Direction)>,
    ) -> Option<Triple> {
        let (relation, direction) =
            fixed.or_else(|| Some((self.schema.id(relation.as_ref()?)?, Direction::Forward)))?;
        let (mut known, is_virtuoso) = (locked(&self.known), self.server.is_virtuoso());
        let (near, far) = (known.add(near.as_ref()?, is_virtuoso)?, known.add(far.as_ref()?, is_virtuoso)?);
        known.note_step(near, (relation, direction), far);
        known.note_step(far, (relation, direction.reversed()), near);
        let (head, tail) = oriented(direction, near, far);
        Some(Triple { head, relation, tail })
    }
}
