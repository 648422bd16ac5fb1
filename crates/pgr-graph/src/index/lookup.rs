//! How an index answers the [`Graph`] trait.

use super::batch::each;
use super::container::{Checked, Damaged};
use super::{Index, stored_labels};
use crate::live::{Asked, Scanned, Selection};
use crate::name::readable;
use crate::term::Term;
use crate::{
    Catalogue, Degree, Direction, Graph, GraphError, Node, NodeId, Relation, RelationId, Triple, Value,
    name_key,
};

impl Index {
    fn own_nodes<'a>(&self, nodes: &'a [NodeId]) -> Result<&'a [NodeId], GraphError> {
        let foreign = nodes.iter().find(|node| node.0 >= self.labels.len());
        foreign.map_or(Ok(nodes), |node| Err(GraphError::ForeignId(node.0)))
    }

    pub(super) fn own_relation(&self, relation: RelationId) -> Result<RelationId, GraphError> {
        let known = self.relations.get(relation.0 as usize);
        known.map(|_| relation).ok_or(GraphError::ForeignId(relation.0.into()))
    }

    fn node(&self, node: NodeId) -> Checked<Node> {
        let key = self.terms.get(node.0)?;
        let labels = stored_labels(&self.labels.strings(node.0)?);
        Ok(Term::from_key(&key).ok_or(Damaged)?.node(labels, self.values.get(node)?))
    }

    fn spelt(&self, text: &str) -> Checked<Vec<NodeId>> {
        let mut key = String::with_capacity(text.len() + 1);
        let mut find = |term: Term| {
            term.write_key(&mut key);
            Ok(self.terms.find(key.as_bytes())?.map(NodeId))
        };
        let (iri, literal) = (find(Term::Iri(text))?, find(Term::Text(text))?);
        let mut found = Vec::from_iter([iri, literal].into_iter().flatten());
        if iri.is_some() {
            return Ok(found);
        }
        found.extend(find(Term::Blank(text))?);
        // An RDF node is spelt as its label or its IRI's last part, and is named after the same.
        let mut name_keys = vec![name_key(text), name_key(&readable(text))];
        name_keys.dedup();
        for name in name_keys {
            for node in self.names.find(&name)? {
                if self.node(node)?.spelling == text {
                    found.push(node);
                }
            }
        }
        found.sort_unstable();
        found.dedup();
        Ok(found)
    }
}

impl Graph for Index {
    fn relations(&self) -> &[Relation] {
        &self.relations
    }

    fn catalogue(&self) -> Option<&Catalogue> {
        self.catalogue.as_ref()
    }

    fn scan(&self, selection: &Selection) -> Asked<Vec<Scanned>> {
        self.scan_edges(&selection.relations, &selection.condition)
    }

    fn nodes(&self, nodes: &[NodeId]) -> Result<Vec<Node>, GraphError> {
        self.checked(each(self.own_nodes(nodes)?, |node| self.node(*node)))
    }

    fn find_spellings(&self, texts: &[&str]) -> Result<Vec<Vec<NodeId>>, GraphError> {
        self.checked(each(texts, |text| self.spelt(text)))
    }

    fn find_names(&self, keys: &[&str]) -> Result<Vec<Vec<NodeId>>, GraphError> {
        self.checked(each(keys, |key| if key.is_empty() { Ok(Vec::new()) } else { self.names.find(key) }))
    }

    fn find_misspelt(&self, key: &str, limit: usize) -> Result<Vec<NodeId>, GraphError> {
        self.checked(self.names.find_near(key.as_bytes(), limit))
    }

    fn find_words(&self, words: &str, limit: usize) -> Result<Vec<NodeId>, GraphError> {
        self.checked(self.words.find_all(words.split_ascii_whitespace(), limit))
    }

    fn find_values(&self, claimed: &Value, limit: usize) -> Result<Vec<NodeId>, GraphError> {
        self.checked(self.values.find(claimed, limit))
    }

    fn degrees(&self, nodes: &[NodeId]) -> Result<Vec<Vec<Degree>>, GraphError> {
        self.checked(each(self.own_nodes(nodes)?, |node| self.edges.degrees(*node)))
    }

    fn edges(
        &self,
        nodes: &[NodeId],
        relation: RelationId,
        direction: Direction,
        limit: usize,
    ) -> Result<Vec<Triple>, GraphError> {
        self.checked(self.edges.leading_from(
            self.own_nodes(nodes)?,
            self.own_relation(relation)?,
            direction,
            limit,
        ))
    }

    fn between(&self, heads: &[NodeId], tails: &[NodeId]) -> Result<Vec<Triple>, GraphError> {
        self.checked(self.edges.between(self.own_nodes(heads)?, self.own_nodes(tails)?))
    }

    fn sample(&self, relation: RelationId, limit: usize) -> Result<Vec<Triple>, GraphError> {
        self.checked(self.edges.sample(self.own_relation(relation)?, limit))
    }
}
