//! What follows from `rdfs:subClassOf`, `rdfs:subPropertyOf`, `owl:inverseOf` and `owl:sameAs`.
//!
//! Nothing inferred is stored, since a chain of n classes implies n² facts. Each look-up follows the
//! [`properties`], the [`identity`] of nodes and the [`chains`] of classes from the nodes that it asks about, and
//! [`grounds`] finds the stored facts again for a proof.

mod chains;
mod grounds;
mod identity;
mod lookup;
mod properties;

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use identity::Things;
use properties::Properties;

use crate::{Direction, Graph, GraphError, Implied, NodeId, Relation, RelationId, Triple};

/// A relation of the standard vocabularies: its usual short form, and its IRI.
type Standard = [&'static str; 2];

const TYPE: Standard = ["rdf:type", "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"];
const SUBCLASS: Standard = ["rdfs:subClassOf", "http://www.w3.org/2000/01/rdf-schema#subClassOf"];
const SUBPROPERTY: Standard = ["rdfs:subPropertyOf", "http://www.w3.org/2000/01/rdf-schema#subPropertyOf"];
const INVERSE: Standard = ["owl:inverseOf", "http://www.w3.org/2002/07/owl#inverseOf"];
const SAME: Standard = ["owl:sameAs", "http://www.w3.org/2002/07/owl#sameAs"];

fn identifier(relation: &Relation) -> &str {
    relation.iri.as_deref().unwrap_or(&relation.spelling)
}

fn find(relations: &[Relation], standard: Standard) -> Option<RelationId> {
    let position = relations.iter().position(|relation| standard.contains(&identifier(relation)));
    position.map(|position| RelationId(position as u32))
}

/// A graph with the facts that its own facts imply.
///
/// Nodes that are the same thing have one [representative](Implied::representative). Any of them may be asked about,
/// but an edge leads to that one, so that the thing is counted once.
///
/// A degree may be too high. That of a [chained](Implied::is_chained) relation only tells that there are edges, and
/// [`count`](Implied::count) tells how many.
pub struct Inferred {
    stored: Arc<dyn Graph>,
    properties: Properties,
    /// Each chained relation, and the relation whose edges lengthen it.
    chains: Vec<(RelationId, RelationId)>,
    same: Option<RelationId>,
    things: Mutex<Things>,
}

impl Inferred {
    /// The graph itself if it implies nothing. An endpoint is left to its own reasoner.
    pub fn over(stored: Arc<dyn Graph>) -> Result<Arc<dyn Graph>, GraphError> {
        let has = |standard| find(stored.relations(), standard).is_some();
        if stored.learns_values()
            || stored.server().is_some()
            || ![SUBCLASS, SUBPROPERTY, INVERSE, SAME].into_iter().any(has)
        {
            return Ok(stored);
        }
        let properties = Properties::read(&*stored)?;
        let id = |standard| find(&properties.relations, standard);
        let chains = [(TYPE, SUBCLASS), (SUBCLASS, SUBCLASS), (SUBPROPERTY, SUBPROPERTY)];
        let chains = chains.into_iter().filter_map(|(first, rest)| id(first).zip(id(rest))).collect();
        let same = find(stored.relations(), SAME);
        Ok(Arc::new(Self { stored, properties, chains, same, things: Mutex::default() }))
    }
}

impl Implied for Inferred {
    fn representative(&self, node: NodeId) -> Result<NodeId, GraphError> {
        Ok(self.thing(node)?.map_or(node, |thing| thing.representative))
    }

    fn count(
        &self,
        node: NodeId,
        relation: RelationId,
        direction: Direction,
    ) -> Result<(usize, usize), GraphError> {
        self.count_reached(node, relation, direction)
    }

    fn grounds(&self, edge: Triple, named: &[&[NodeId]]) -> Result<(Triple, Vec<Triple>), GraphError> {
        self.stored_grounds(edge, named)
    }

    fn lengthened_by(&self, relation: RelationId) -> Option<RelationId> {
        self.chains.iter().find(|(first, _)| *first == relation).map(|(_, rest)| *rest)
    }

    fn depending_on(&self, relations: &HashSet<RelationId>) -> HashSet<RelationId> {
        let wider = self.properties.implied_by(relations.iter().copied());
        let mut found: HashSet<RelationId> = wider.iter().map(|reached| reached.relation).collect();
        let chained = self.chains.iter().filter(|(_, rest)| found.contains(rest));
        let chained = Vec::from_iter(chained.map(|(first, _)| *first));
        found.extend(chained);
        found
    }
}
