//! Looks entities up by name, with their facts.

use pgr_graph::{Degree, Direction, Graph, NodeId, name_key};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Error, Fact, Verifier, limits};

/// How many loose matches are ranked, for each one that is asked for.
const CANDIDATES: usize = 10;

/// A node, and what the graph says of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Entity {
    /// The graph's own spelling, as evidence and programs have it.
    pub spelling: String,
    /// The IRI, where it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub iri: Option<String>,
    /// The readable name, then the aliases.
    pub names: Vec<String>,
    /// Some of its facts: first those of which it is the head, and a share of each relation's.
    pub facts: Vec<Fact>,
    /// How many facts it has in all.
    pub total: u64,
}

impl Verifier {
    /// Up to `limit` entities for a name, each with up to `facts` facts. No model is needed.
    ///
    /// Exact spellings come first, then names, then names that hold the words. If there are none, a
    /// name may be one letter off. Among equals, the entity with the most facts comes first.
    pub fn find_entities(&self, name: &str, limit: usize, facts: usize) -> Result<Vec<Entity>, Error> {
        if name.trim().is_empty() {
            return Err(Error::BadInput("the name is empty".to_owned()));
        }
        for (what, amount, most) in [
            ("bytes in a name", name.len(), limits::TEXT_BYTES),
            ("entities in one search", limit, limits::ENTITIES),
            ("facts of one entity", facts, limits::FACTS_SHOWN),
        ] {
            if amount > most {
                return Err(Error::limit(what, most));
            }
        }
        let (graph, key) = (self.graph(), name_key(name));
        graph.note_texts(&[name]);
        let mut found: Vec<(NodeId, Vec<Degree>)> = Vec::new();
        for tier in 0..4 {
            let mut nodes = match tier {
                _ if found.len() >= limit => break,
                0 => graph.find_spellings(&[name])?.concat(),
                _ if key.is_empty() => break,
                1 => graph.find_names(&[&key])?.concat(),
                2 => graph.find_words(&key, limit * CANDIDATES)?,
                _ if found.is_empty() => graph.find_misspelt(&key, limit * CANDIDATES)?,
                _ => break,
            };
            nodes.retain(|node| found.iter().all(|(known, _)| known != node));
            let mut ranked: Vec<_> = nodes.iter().copied().zip(graph.degrees(&nodes)?).collect();
            ranked.sort_by_key(|(_, degrees)| std::cmp::Reverse(total(degrees)));
            found.extend(ranked);
        }
        found.into_iter().take(limit).map(|(node, degrees)| describe(graph, node, degrees, facts)).collect()
    }
}

fn total(degrees: &[Degree]) -> u64 {
    degrees.iter().map(|degree| degree.edges).sum()
}

fn describe(graph: &dyn Graph, id: NodeId, mut degrees: Vec<Degree>, most: usize) -> Result<Entity, Error> {
    // Small relations take their share first, and leave the rest to the large ones.
    degrees.sort_by_key(|degree| (degree.edges, degree.direction));
    let mut triples = Vec::new();
    for (done, degree) in degrees.iter().enumerate() {
        let share = most.saturating_sub(triples.len()).div_ceil(degrees.len() - done);
        if share > 0 {
            let edges = graph.edges(&[id], degree.relation, degree.direction, share)?;
            let is_repeat = |head| degree.direction == Direction::Backward && head == id;
            triples.extend(edges.into_iter().filter(|triple| !is_repeat(triple.head)));
        }
    }
    triples.sort_by_key(|triple| (triple.head != id, triple.relation));
    let node = graph.nodes(&[id])?.pop();
    let node = node.ok_or_else(|| Error::Internal("a node has no description".to_owned()))?;
    Ok(Entity {
        spelling: node.spelling,
        iri: node.iri,
        names: node.names,
        facts: graph.spellings(&triples)?,
        total: total(&degrees),
    })
}
