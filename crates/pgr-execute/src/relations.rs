//! Relations by their spelling, and the paths made of them.

use std::collections::HashMap;

use pgr_graph::{Direction, Graph, NodeId, RelationId, Triple};

/// One relation, walked one way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Hop {
    pub(crate) relation: RelationId,
    pub(crate) direction: Direction,
}

impl Hop {
    pub(crate) fn reversed(self) -> Self {
        Self { direction: self.direction.reversed(), ..self }
    }

    /// The stored triple that takes this hop from `from` to `to`.
    pub(crate) fn triple(self, from: NodeId, to: NodeId) -> Triple {
        let (head, tail) = self.oriented(from, to);
        Triple { head, relation: self.relation, tail }
    }

    /// Swaps a pair on a backward hop: from and to become head and tail, and the other way round.
    pub(crate) fn oriented<T>(self, first: T, second: T) -> (T, T) {
        match self.direction {
            Direction::Forward => (first, second),
            Direction::Backward => (second, first),
        }
    }
}

/// The same path, from its other end.
pub(crate) fn reversed(path: &[Hop]) -> Vec<Hop> {
    path.iter().rev().map(|hop| hop.reversed()).collect()
}

/// A graph's relations under each exact spelling and IRI.
pub struct Relations(HashMap<String, Vec<RelationId>>);

impl Relations {
    /// Lists the relations of `graph`.
    pub fn of(graph: &dyn Graph) -> Self {
        let mut table: HashMap<String, Vec<RelationId>> = HashMap::new();
        for (relation, id) in graph.relations().iter().zip(0..) {
            let iri = relation.iri.iter().filter(|iri| **iri != relation.spelling);
            for text in iri.chain([&relation.spelling]) {
                table.entry(text.clone()).or_default().push(RelationId(id));
            }
        }
        // A Wikibase's relation is spelt as its label, and known as well by its number: P569.
        for (relation, id) in
            graph.relations().iter().zip(0..).filter(|(relation, _)| relation.is_from_wikibase())
        {
            let number = relation.iri.as_deref().and_then(|iri| iri.rsplit('/').next()).unwrap_or_default();
            table.entry(number.to_owned()).or_insert(vec![RelationId(id)]);
        }
        Self(table)
    }

    /// The relations spelt exactly so. In RDF several may share a label.
    pub fn spelt(&self, text: &str) -> &[RelationId] {
        self.0.get(text).map_or(&[], Vec::as_slice)
    }

    /// What `text` means in a path: a leading `~` walks backwards, unless it is part of a spelling.
    pub(crate) fn hops(&self, text: &str) -> Vec<Hop> {
        let (relations, direction) = match (self.spelt(text), text.strip_prefix('~')) {
            ([], Some(rest)) => (self.spelt(rest), Direction::Backward),
            (relations, _) => (relations, Direction::Forward),
        };
        relations.iter().map(|&relation| Hop { relation, direction }).collect()
    }
}
