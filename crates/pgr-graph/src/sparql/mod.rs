//! A SPARQL 1.1 endpoint as a [`Graph`]. `docs/sparql.md` says what is asked of it.

mod cell;
mod client;
mod edges;
mod known;
mod literals;
mod name_index;
mod names;
mod results;
mod schema;
mod select;

use std::collections::HashMap;
use std::fmt;
use std::sync::Mutex;
use std::sync::atomic::Ordering;

use cell::Cell;
use known::{Known, Replies};
pub use name_index::build_name_index;
use schema::Schema;
use select::Server;

use crate::graph::distinct;
use crate::spellings;
use crate::{
    Degree, Direction, Graph, GraphError, Index, Node, NodeId, ReadOptions, Relation, RelationId, Triple,
    Value, locked,
};

/// About how many nodes one query asks about.
const BATCH: usize = 250;
/// Edges read to learn how a relation's values are spelt.
const VALUES_SEEN: usize = 48;

/// A graph in a store that answers SPARQL queries. It is only ever read.
///
/// Edges are whole or an error. Names are found as the texts given to [`Graph::note_texts`] spell them, and
/// in the usual capitalisations. Any other spelling, a typo or a part of a name is found only with
/// [a local index](build_name_index).
pub struct Endpoint {
    server: Server,
    schema: Schema,
    /// Where a name is also tried as the last part of an IRI.
    namespaces: Vec<String>,
    names: Option<Index>,
    known: Mutex<Known>,
}

impl Endpoint {
    /// Connects, and reads the list of relations.
    pub fn open(url: &str, options: &ReadOptions) -> Result<Self, GraphError> {
        let names =
            options.endpoint.names.as_deref().map(|path| name_index::open(path, options)).transpose()?;
        let server = Server::new(url, &options.endpoint)?;
        let schema = Schema::read(&server, &options.label_properties)?;
        let known = Mutex::new(Known::new(schema.is_wikibase));
        let mut endpoint = Self { server, schema, namespaces: Vec::new(), names, known };
        endpoint.namespaces = endpoint.unlabelled_namespaces()?;
        Ok(endpoint)
    }

    /// How many requests have been sent so far.
    pub fn round_trips(&self) -> u64 {
        self.server.client.queries.load(Ordering::Relaxed)
    }

    fn add(&self, cell: &Cell) -> Option<NodeId> {
        locked(&self.known).add(cell, self.server.is_virtuoso())
    }

    /// What the cache has about the nodes, and the nodes about which it has nothing.
    fn recalled<T>(
        &self,
        nodes: &[NodeId],
        get: impl Fn(&Replies, NodeId) -> Option<T>,
    ) -> (HashMap<NodeId, T>, Vec<NodeId>) {
        let mut known = locked(&self.known);
        let (replies, mut found, mut new) = (known.recall(), HashMap::new(), Vec::new());
        for node in distinct(nodes).iter().copied() {
            match get(replies, node) {
                Some(reply) => _ = found.insert(node, reply),
                None => new.push(node),
            }
        }
        (found, new)
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Endpoint").field(&self.server.client.shown).finish()
    }
}

impl Graph for Endpoint {
    fn relations(&self) -> &[Relation] {
        &self.schema.relations
    }

    fn note_texts(&self, texts: &[&str]) {
        spellings::note_texts(texts);
    }

    fn learns_values(&self) -> bool {
        true
    }

    fn is_searchable_by_value(&self, relation: RelationId) -> Result<bool, GraphError> {
        if self.names.is_some() {
            return Ok(true);
        }
        let tails: Vec<NodeId> =
            self.sample_of(relation, VALUES_SEEN)?.iter().map(|edge| edge.tail).collect();
        let is_usual = |node: &Node| {
            node.value
                .is_none_or(|value| literals::of_value(&value).iter().any(|cell| cell.value == node.spelling))
        };
        Ok(self.describe(&tails)?.iter().all(is_usual))
    }

    fn nodes(&self, nodes: &[NodeId]) -> Result<Vec<Node>, GraphError> {
        self.describe(nodes)
    }

    fn find_spellings(&self, texts: &[&str]) -> Result<Vec<Vec<NodeId>>, GraphError> {
        self.spelt(texts)
    }

    fn find_names(&self, keys: &[&str]) -> Result<Vec<Vec<NodeId>>, GraphError> {
        self.named(keys)
    }

    fn find_misspelt(&self, key: &str, limit: usize) -> Result<Vec<NodeId>, GraphError> {
        self.find_locally(|names| names.find_misspelt(key, limit))
    }

    fn find_words(&self, words: &str, limit: usize) -> Result<Vec<NodeId>, GraphError> {
        self.find_locally(|names| names.find_words(words, limit))
    }

    fn find_values(&self, claimed: &Value, limit: usize) -> Result<Vec<NodeId>, GraphError> {
        self.valued(claimed, limit)
    }

    fn degrees(&self, nodes: &[NodeId]) -> Result<Vec<Vec<Degree>>, GraphError> {
        self.degrees_of(nodes)
    }

    fn edges(
        &self,
        nodes: &[NodeId],
        relation: RelationId,
        direction: Direction,
        limit: usize,
    ) -> Result<Vec<Triple>, GraphError> {
        self.edges_of(nodes, relation, direction, limit)
    }

    fn between(&self, heads: &[NodeId], tails: &[NodeId]) -> Result<Vec<Triple>, GraphError> {
        self.edges_between(heads, tails)
    }

    fn sample(&self, relation: RelationId, limit: usize) -> Result<Vec<Triple>, GraphError> {
        self.sample_of(relation, limit)
    }
}
