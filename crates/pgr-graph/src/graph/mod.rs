//! The [`Graph`] trait: what the rest of pgr may ask of a store.

pub(crate) mod catalogue;
mod implied;
pub mod live;

use std::borrow::Cow;

pub use self::implied::Implied;
use crate::{Catalogue, GraphError, Value};

/// A node of one graph. It means nothing in another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u64);

/// The nodes in order, each once.
pub(crate) fn distinct(nodes: &[NodeId]) -> Cow<'_, [NodeId]> {
    if nodes.is_sorted_by(|a, b| a < b) {
        return nodes.into();
    }
    let mut nodes = nodes.to_vec();
    nodes.sort_unstable();
    nodes.dedup();
    nodes.into()
}

/// A relation's position in [`Graph::relations`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RelationId(pub u32);

/// A fact, as stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Triple {
    /// The subject.
    pub head: NodeId,
    /// The relation.
    pub relation: RelationId,
    /// The object.
    pub tail: NodeId,
}

/// The way in which an edge is followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    /// From head to tail.
    Forward,
    /// From tail to head.
    Backward,
}

impl Direction {
    /// The other way.
    pub fn reversed(self) -> Self {
        match self {
            Self::Forward => Self::Backward,
            Self::Backward => Self::Forward,
        }
    }
}

/// What a graph knows about a node besides its edges.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// The file's own spelling; in RDF the label, else the IRI's last part.
    pub spelling: String,
    /// The IRI, where the node has one.
    pub iri: Option<String>,
    /// The readable name, then the aliases.
    pub names: Vec<String>,
    /// The date or number that the node stands for.
    pub value: Option<Value>,
}

/// What a graph knows about a relation.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Relation {
    /// The file's own spelling; in RDF the label, else the IRI's last part.
    pub spelling: String,
    /// The IRI, where the relation has one.
    pub iri: Option<String>,
    /// The name, then the aliases, each as lower-case words.
    pub names: Vec<String>,
}

impl Relation {
    /// Whether it is a direct property of Wikidata or another Wikibase. It is no part of the interface.
    #[doc(hidden)]
    pub fn is_from_wikibase(&self) -> bool {
        self.iri.as_deref().is_some_and(is_direct_property)
    }
}

/// How many edges of one relation leave or enter a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Degree {
    /// The relation.
    pub relation: RelationId,
    /// `Forward` where the node is the head.
    pub direction: Direction,
    /// The number of edges.
    pub edges: u64,
}

/// A read-only knowledge graph.
///
/// Every look-up takes a batch, so that a remote store can answer it in one round trip. Results
/// come in a fixed order. A reply is whole up to its `limit`, or it is an error: callers read
/// absence as evidence.
pub trait Graph: Send + Sync {
    /// Every relation, indexed by [`RelationId`].
    fn relations(&self) -> &[Relation];

    /// The tables and their typed columns, where a file was read as rows.
    fn catalogue(&self) -> Option<&Catalogue> {
        None
    }

    /// What adds implied facts to the stored ones, if anything does. It is no part of the interface.
    #[doc(hidden)]
    fn inference(&self) -> Option<&dyn Implied> {
        None
    }

    /// The database that selects, counts and sums rows itself, where the graph is one.
    #[doc(hidden)]
    fn server(&self) -> Option<&dyn live::Server> {
        None
    }

    /// Every edge of a selection, in order of their heads, where the graph can read a table by its columns.
    #[doc(hidden)]
    fn scan(&self, _selection: &live::Selection) -> live::Asked<Vec<live::Scanned>> {
        Err(live::Unanswered::Declined)
    }

    /// Tells the graph which texts this thread is about to link, in place of the last ones.
    ///
    /// A key has lost its capitals, accents and punctuation. A store that can only look up exact labels
    /// takes them from these texts.
    fn note_texts(&self, _texts: &[&str]) {}

    /// Whether [`find_values`](Self::find_values) may find more once further edges have been read. A remote
    /// store can be asked only for the usual spellings of a value, and meets any other as a tail.
    fn learns_values(&self) -> bool {
        false
    }

    /// Whether a search from a value can be trusted to find all of the relation's edges that have it.
    fn is_searchable_by_value(&self, _relation: RelationId) -> Result<bool, GraphError> {
        Ok(true)
    }

    /// Describes each node.
    fn nodes(&self, nodes: &[NodeId]) -> Result<Vec<Node>, GraphError>;

    /// Each triple's head, relation and tail, in the graph's own spellings.
    fn spellings(&self, triples: &[Triple]) -> Result<Vec<[String; 3]>, GraphError> {
        let ends =
            self.nodes(&Vec::from_iter(triples.iter().flat_map(|triple| [triple.head, triple.tail])))?;
        let spelt = triples.iter().zip(ends.chunks_exact(2)).map(|(triple, ends)| {
            let relation = &self.relations()[triple.relation.0 as usize];
            [&ends[0].spelling, &relation.spelling, &ends[1].spelling].map(String::clone)
        });
        Ok(spelt.collect())
    }

    /// For each text, the nodes with exactly that spelling or IRI. A text that is a node's IRI is not looked
    /// for among the labels, so an IRI always tells two nodes with one label apart.
    fn find_spellings(&self, texts: &[&str]) -> Result<Vec<Vec<NodeId>>, GraphError>;

    /// For each [`name_key`](crate::name_key), the nodes that have a name or alias with that key.
    fn find_names(&self, keys: &[&str]) -> Result<Vec<Vec<NodeId>>, GraphError>;

    /// Up to `limit` nodes with a name whose key is one edit or one swap of letters from `key`.
    fn find_misspelt(&self, key: &str, limit: usize) -> Result<Vec<NodeId>, GraphError>;

    /// Up to `limit` nodes whose names hold every word of the key `words`, in any order.
    fn find_words(&self, words: &str, limit: usize) -> Result<Vec<NodeId>, GraphError>;

    /// Up to `limit` nodes whose value `claimed` [matches](Value::matches).
    fn find_values(&self, claimed: &Value, limit: usize) -> Result<Vec<NodeId>, GraphError>;

    /// For each node, the relations that touch it. A hub costs no more than a leaf.
    fn degrees(&self, nodes: &[NodeId]) -> Result<Vec<Vec<Degree>>, GraphError>;

    /// Up to `limit` edges of `relation` that lead from one of `nodes` in `direction`.
    fn edges(
        &self,
        nodes: &[NodeId],
        relation: RelationId,
        direction: Direction,
        limit: usize,
    ) -> Result<Vec<Triple>, GraphError>;

    /// The edges from one of `heads` to one of `tails`, at the cost of the smaller side.
    fn between(&self, heads: &[NodeId], tails: &[NodeId]) -> Result<Vec<Triple>, GraphError>;

    /// The edges of `relation`: all of them, or `limit` spread over the relation if it has more.
    fn sample(&self, relation: RelationId, limit: usize) -> Result<Vec<Triple>, GraphError>;
}

/// Whether the IRI is that of a Wikibase's direct property, such as `wdt:P569`.
pub(crate) fn is_direct_property(relation: &str) -> bool {
    relation.contains("/prop/direct/P")
}
