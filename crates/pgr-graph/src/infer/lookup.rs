//! How a graph with its implied facts answers the [`Graph`] trait.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Inferred;
use super::chains::oriented;
use super::identity::summed;
use crate::Direction::{Backward, Forward};
use crate::graph::distinct;
use crate::{
    Catalogue, Degree, Direction, Graph, GraphError, Implied, Node, NodeId, Relation, RelationId, Triple,
    Value,
};

/// A class with more subclasses than this is taken to have members, without looking for one.
const SUBCLASSES_SEEN: usize = 1_000;

/// Some nodes, by their representatives, and all the nodes that are the same as one of them.
struct Side {
    asked: BTreeMap<NodeId, Vec<NodeId>>,
    all: Vec<NodeId>,
}

impl Inferred {
    /// The degrees before any hierarchy is followed.
    pub(super) fn direct_degrees(&self, node: NodeId) -> Result<Vec<Degree>, GraphError> {
        let mut degrees = Vec::new();
        let stored = match self.thing(node)?.zip(self.same) {
            Some((thing, relation)) => {
                let edges = thing.nodes.len() as u64;
                degrees.extend([Forward, Backward].map(|direction| Degree { relation, direction, edges }));
                thing.degrees.clone()
            }
            None => self.stored.degrees(&[node])?.concat(),
        };
        for Degree { relation, direction, edges } in stored {
            let implied = self.properties.implied_by([relation]).into_iter();
            degrees.extend(implied.map(|own| Degree {
                relation: own.relation,
                direction: own.turn(direction),
                edges,
            }));
        }
        Ok(summed(degrees))
    }

    /// A class may have all its members in its subclasses.
    fn degrees_of(&self, node: NodeId) -> Result<Vec<Degree>, GraphError> {
        let mut degrees = self.direct_degrees(node)?;
        for &(relation, rest) in &self.chains {
            if is_entered(&degrees, rest)
                && !is_entered(&degrees, relation)
                && self.has_members(node, relation, rest)?
            {
                degrees =
                    summed(degrees.into_iter().chain([Degree { relation, direction: Backward, edges: 1 }]));
            }
        }
        Ok(degrees)
    }

    fn has_members(&self, class: NodeId, relation: RelationId, rest: RelationId) -> Result<bool, GraphError> {
        let rest = self.properties.sources(rest);
        let mut classes = self.climb([self.representative(class)?], &rest, Backward);
        while let Some(class) = classes.next()? {
            if classes.met.len() > SUBCLASSES_SEEN || is_entered(&self.direct_degrees(class)?, relation) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn side(&self, nodes: &[NodeId]) -> Result<Side, GraphError> {
        let mut side = Side { asked: BTreeMap::new(), all: Vec::new() };
        for &node in distinct(nodes).iter() {
            let thing = self.thing(node)?;
            let asked =
                side.asked.entry(thing.as_ref().map_or(node, |thing| thing.representative)).or_default();
            if asked.is_empty() {
                side.all.extend(thing.as_ref().map_or(&[node][..], |thing| &thing.nodes));
            }
            asked.push(node);
        }
        Ok(side)
    }

    /// The edges between two sides' representatives that a hierarchy gives.
    fn chained_between(&self, heads: &Side, tails: &Side) -> Result<Vec<Triple>, GraphError> {
        let mut found = Vec::new();
        let degrees = tails.asked.keys().map(|tail| self.direct_degrees(*tail));
        let degrees = degrees.collect::<Result<Vec<_>, _>>()?.concat();
        for &(relation, rest) in self.chains.iter().filter(|(_, rest)| is_entered(&degrees, *rest)) {
            let [first, rest] = [relation, rest].map(|relation| self.properties.sources(relation));
            let mut members: BTreeMap<NodeId, Vec<NodeId>> = BTreeMap::new();
            for &head in heads.asked.keys() {
                for link in self.links(head, &first, Forward, usize::MAX)? {
                    members.entry(link.far).or_default().push(head);
                }
            }
            for (class, members) in members {
                let (mut classes, mut unmet) = (self.climb([class], &rest, Forward), tails.asked.len());
                while unmet > 0
                    && let Some(tail) = classes.next()?
                {
                    if tails.asked.contains_key(&tail) {
                        found.extend(members.iter().map(|&head| Triple { head, relation, tail }));
                        unmet -= 1;
                    }
                }
            }
        }
        Ok(found)
    }

    /// Up to `limit` edges of `relation` for each of its sources, or all of that source's.
    fn direct_sample(&self, relation: RelationId, limit: usize) -> Result<BTreeSet<Triple>, GraphError> {
        let mut found = BTreeSet::new();
        for source in self.properties.sources(relation).iter().filter(|own| self.is_stored(own.relation)) {
            let (mut own, mut wanted) = (BTreeSet::new(), limit);
            while own.len() < limit {
                let facts = self.stored.sample(source.relation, wanted)?;
                for fact in &facts {
                    let (head, tail) = oriented(source.turn(Forward), fact.head, fact.tail);
                    own.insert(Triple {
                        head: self.representative(head)?,
                        relation,
                        tail: self.representative(tail)?,
                    });
                }
                if facts.len() < wanted {
                    break;
                }
                wanted = wanted.saturating_mul(2);
            }
            found.append(&mut own);
        }
        Ok(found)
    }
}

fn is_entered(degrees: &[Degree], relation: RelationId) -> bool {
    degrees.iter().any(|degree| degree.relation == relation && degree.direction == Backward)
}

impl Graph for Inferred {
    fn relations(&self) -> &[Relation] {
        &self.properties.relations
    }

    fn inference(&self) -> Option<&dyn Implied> {
        Some(self)
    }

    fn catalogue(&self) -> Option<&Catalogue> {
        self.stored.catalogue()
    }

    fn nodes(&self, nodes: &[NodeId]) -> Result<Vec<Node>, GraphError> {
        self.stored.nodes(nodes)
    }

    fn find_spellings(&self, texts: &[&str]) -> Result<Vec<Vec<NodeId>>, GraphError> {
        self.stored.find_spellings(texts)
    }

    fn find_names(&self, keys: &[&str]) -> Result<Vec<Vec<NodeId>>, GraphError> {
        self.stored.find_names(keys)
    }

    fn find_misspelt(&self, key: &str, limit: usize) -> Result<Vec<NodeId>, GraphError> {
        self.stored.find_misspelt(key, limit)
    }

    fn find_words(&self, words: &str, limit: usize) -> Result<Vec<NodeId>, GraphError> {
        self.stored.find_words(words, limit)
    }

    fn find_values(&self, claimed: &Value, limit: usize) -> Result<Vec<NodeId>, GraphError> {
        self.stored.find_values(claimed, limit)
    }

    fn degrees(&self, nodes: &[NodeId]) -> Result<Vec<Vec<Degree>>, GraphError> {
        let of = |node| Ok((node, self.degrees_of(node)?));
        let degrees: HashMap<NodeId, Vec<Degree>> =
            distinct(nodes).iter().copied().map(of).collect::<Result<_, GraphError>>()?;
        Ok(nodes.iter().map(|node| degrees[node].clone()).collect())
    }

    fn edges(
        &self,
        nodes: &[NodeId],
        relation: RelationId,
        direction: Direction,
        limit: usize,
    ) -> Result<Vec<Triple>, GraphError> {
        let mut triples = Vec::new();
        for &near in distinct(nodes).iter() {
            if triples.len() == limit {
                break;
            }
            for far in self.reach(near, relation, direction, limit - triples.len())? {
                let (head, tail) = oriented(direction, near, far);
                triples.push(Triple { head, relation, tail });
            }
        }
        Ok(triples)
    }

    fn between(&self, heads: &[NodeId], tails: &[NodeId]) -> Result<Vec<Triple>, GraphError> {
        let (heads, tails) = (self.side(heads)?, self.side(tails)?);
        let mut found = BTreeSet::from_iter(self.chained_between(&heads, &tails)?);
        for (direction, near, far) in [(Forward, &heads, &tails), (Backward, &tails, &heads)] {
            for fact in self.stored.between(&near.all, &far.all)? {
                let (head, tail) =
                    oriented(direction, self.representative(fact.head)?, self.representative(fact.tail)?);
                let implied = self.properties.implied_by([fact.relation]).into_iter();
                let fitting = implied.filter(|own| own.turn(Forward) == direction);
                found.extend(fitting.map(|own| Triple { head, relation: own.relation, tail }));
            }
        }
        let mut triples = Vec::new();
        for Triple { head, relation, tail } in found {
            for &head in &heads.asked[&head] {
                triples.extend(tails.asked[&tail].iter().map(|&tail| Triple { head, relation, tail }));
            }
        }
        triples.sort_unstable();
        Ok(triples)
    }

    fn sample(&self, relation: RelationId, limit: usize) -> Result<Vec<Triple>, GraphError> {
        let mut found = self.direct_sample(relation, limit)?;
        if found.len() < limit && (self.is_chained(relation) || self.same == Some(relation)) {
            for head in BTreeSet::from_iter(found.iter().map(|triple| triple.head)) {
                if found.len() >= limit {
                    break;
                }
                found.extend(self.edges(&[head], relation, Forward, limit)?);
            }
        }
        let (found, count) = (Vec::from_iter(found.iter().copied()), found.len().min(limit));
        Ok((0..count).map(|at| found[at * found.len() / count]).collect())
    }
}
