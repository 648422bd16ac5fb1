//! Looks entities up by name, with their facts.

use std::ops::Range;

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

/// Which entities to look for, and which page of them and of their facts to give.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntitySearch<'a> {
    /// A name, or part of one.
    pub name: &'a str,
    /// Whether only entities with exactly this spelling are wanted.
    pub is_exact: bool,
    /// How many matches to pass over.
    pub offset: usize,
    /// The most matches to give.
    pub limit: usize,
    /// How many facts of each to pass over.
    pub facts_offset: usize,
    /// The most facts to give for each.
    pub facts: usize,
}

impl<'a> EntitySearch<'a> {
    /// The first 10 matches, each with 20 facts.
    pub fn new(name: &'a str) -> Self {
        Self { name, is_exact: false, offset: 0, limit: 10, facts_offset: 0, facts: 20 }
    }
}

/// One page of the entities that match a name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct EntityPage {
    /// The best first.
    pub entities: Vec<Entity>,
    /// How many match in all. Of those that only hold the name's words, at most 1,000 are found, and in an endpoint
    /// or a database ten pages.
    pub total: usize,
}

impl Verifier {
    /// Up to `limit` entities for a name, each with up to `facts` facts. No model is needed.
    ///
    /// Exact spellings come first, then names, then names that hold the words. If there are none, a
    /// name may be one letter off. Among equals, the entity with the most facts comes first.
    pub fn find_entities(&self, name: &str, limit: usize, facts: usize) -> Result<Vec<Entity>, Error> {
        Ok(self.entity_page(&EntitySearch { limit, facts, ..EntitySearch::new(name) }, limit)?.entities)
    }

    /// Like [`find_entities`](Self::find_entities), a page at a time. Pages of one size are cut from one order.
    pub fn search_entities(&self, search: &EntitySearch<'_>) -> Result<EntityPage, Error> {
        // Ranking a thousand names is quick only in an index.
        let is_live = self.graph().learns_values() || self.graph().server().is_some();
        self.entity_page(search, if is_live { search.limit } else { limits::ENTITIES })
    }

    /// Looser matches are sought until there are `enough`.
    fn entity_page(&self, search: &EntitySearch<'_>, enough: usize) -> Result<EntityPage, Error> {
        let &EntitySearch { name, is_exact, offset, limit, facts_offset, facts } = search;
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
                _ if found.len() >= enough => break,
                0 => graph.find_spellings(&[name])?.concat(),
                _ if is_exact || key.is_empty() => break,
                1 => graph.find_names(&[&key])?.concat(),
                2 => graph.find_words(&key, enough * CANDIDATES)?,
                _ if found.is_empty() => graph.find_misspelt(&key, enough * CANDIDATES)?,
                _ => break,
            };
            nodes.retain(|node| found.iter().all(|(known, _)| known != node));
            let mut ranked: Vec<_> = nodes.iter().copied().zip(graph.degrees(&nodes)?).collect();
            ranked.sort_by_key(|(_, degrees)| std::cmp::Reverse(total(degrees)));
            found.extend(ranked);
        }
        let (total, facts) = (found.len(), facts_offset..facts_offset.saturating_add(facts));
        let page = found.into_iter().skip(offset).take(limit);
        let entities = page.map(|(node, degrees)| describe(graph, node, degrees, facts.clone()));
        Ok(EntityPage { entities: entities.collect::<Result<_, _>>()?, total })
    }
}

fn total(degrees: &[Degree]) -> u64 {
    degrees.iter().map(|degree| degree.edges).sum()
}

/// How many of `most` facts each relation gives. Small ones come first, and leave the rest to the large ones.
/// No share shrinks as `most` grows, so a page is what one call gives beyond another.
fn shares(degrees: &[Degree], mut most: usize) -> impl Iterator<Item = usize> {
    degrees.iter().enumerate().map(move |(done, degree)| {
        let share = most.div_ceil(degrees.len() - done).min(degree.edges.try_into().unwrap_or(usize::MAX));
        most -= share;
        share
    })
}

fn describe(
    graph: &dyn Graph,
    id: NodeId,
    mut degrees: Vec<Degree>,
    facts: Range<usize>,
) -> Result<Entity, Error> {
    degrees.sort_by_key(|degree| (degree.edges, degree.direction));
    let (mut triples, spans) = (Vec::new(), shares(&degrees, facts.start).zip(shares(&degrees, facts.end)));
    for (degree, (start, end)) in degrees.iter().zip(spans).filter(|(_, (start, end))| start < end) {
        let edges = graph.edges(&[id], degree.relation, degree.direction, end)?;
        let is_repeat = |head| degree.direction == Direction::Backward && head == id;
        triples.extend(edges.into_iter().skip(start).filter(|triple| !is_repeat(triple.head)));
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
