//! The relations that the model is shown.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use pgr_english::dot;
use pgr_graph::{Degree, Graph, GraphError, NodeId};

use super::Drafter;
use crate::chat::one_line;
use crate::{Error, Task};

/// A longer list tempts a small model to copy from it instead of reading the text.
const SHOWN: usize = 5;
/// For the same reason, a relation that is less like a claim than this is not shown.
const LEAST_LIKENESS: f32 = 0.25;
/// Of how many of an entity's relations a question also sees the far side.
const FOLLOWED: usize = 8;
/// How many of the most used are ranked, where the entities have more.
const RANKED: usize = 256;

/// The names of the relations around `nodes` that are nearest in meaning to `words`.
///
/// They are sorted by name and tied to no entity. A model that saw which relation joins two entities would
/// write that one, whatever the claim says.
pub(super) fn around(
    drafter: &Drafter<'_>,
    task: Task,
    nodes: &[NodeId],
    words: &str,
) -> Result<Vec<String>, Error> {
    let graph = drafter.graph;
    let mut degrees = graph.degrees(nodes)?.concat();
    degrees.sort_by_key(|degree| Reverse(degree.edges));
    degrees.truncate(RANKED);
    if task == Task::Ask {
        degrees.extend(
            one_hop_on(graph, nodes, &degrees[..degrees.len().min(FOLLOWED)])?.into_iter().take(RANKED),
        );
    }
    let names =
        degrees.iter().filter_map(|degree| graph.relations()[degree.relation.0 as usize].names.first());
    let names: Vec<&str> = names.map(String::as_str).collect::<BTreeSet<_>>().into_iter().collect();
    let vectors = drafter.planner.embed(&[&[words], &names[..]].concat())?;
    let mut ranked: Vec<(f32, &str)> =
        vectors[1..].iter().map(|vector| dot(vector, &vectors[0])).zip(names).collect();
    ranked.retain(|(likeness, _)| task == Task::Ask || *likeness >= LEAST_LIKENESS);
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let shown: BTreeSet<String> = ranked.into_iter().take(SHOWN).map(|(_, name)| one_line(name)).collect();
    Ok(shown.into_iter().collect())
}

/// The relations of one neighbour along each of `degrees`. A question's later hops start there.
fn one_hop_on(graph: &dyn Graph, nodes: &[NodeId], degrees: &[Degree]) -> Result<Vec<Degree>, GraphError> {
    let mut neighbours = Vec::new();
    for degree in degrees {
        let triples = graph.edges(nodes, degree.relation, degree.direction, 1)?;
        neighbours.extend(
            triples.iter().flat_map(|triple| [triple.head, triple.tail]).filter(|n| !nodes.contains(n)),
        );
    }
    Ok(graph.degrees(&neighbours)?.concat())
}
