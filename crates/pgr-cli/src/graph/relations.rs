//! A graph's relations, each with examples.

use std::cmp::Reverse;

use pgr::Fact;
use pgr::graph::{Graph, GraphError, RelationId};
use schemars::JsonSchema;
use serde::Serialize;

const EXAMPLES: usize = 2;

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Relation")]
pub(crate) struct Listed {
    pub(crate) spelling: String,
    iri: Option<String>,
    /// The words that it is read as.
    pub(crate) names: Vec<String>,
    /// How many facts it has. An endpoint would have to scan its store to tell.
    pub(crate) triples: Option<u64>,
    pub(crate) examples: Vec<Fact>,
}

/// Up to `limit` of the wanted relations, those with the greatest `sizes` first.
pub(crate) fn commonest(
    graph: &dyn Graph,
    sizes: Option<&[u64]>,
    limit: usize,
    is_wanted: impl Fn(RelationId) -> bool,
) -> Result<Vec<Listed>, GraphError> {
    let size = |id: RelationId| sizes.map(|sizes| sizes[id.0 as usize]);
    let mut relations = Vec::from_iter((0..).map(RelationId).zip(graph.relations()));
    relations.retain(|(id, _)| is_wanted(*id));
    relations.sort_by_key(|(id, _)| Reverse(size(*id)));
    let listed = relations.into_iter().take(limit).map(|(id, relation)| {
        Ok(Listed {
            spelling: relation.spelling.clone(),
            iri: relation.iri.clone(),
            names: relation.names.clone(),
            triples: size(id),
            examples: graph.spellings(&graph.sample(id, EXAMPLES)?)?,
        })
    });
    listed.collect()
}
