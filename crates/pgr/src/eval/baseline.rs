//! A rule that reads nothing but "not". Where it scores well, a benchmark says little about reading.

use pgr_graph::{Graph, GraphError, NodeId, name_key};

use crate::Verdict;

/// Supported if the entities are connected, and the other way round if the claim is negated.
///
/// They are connected when each is in the graph and within two hops of another, all in one piece.
pub(super) fn connectivity(
    graph: &dyn Graph,
    claim: &str,
    entities: &[String],
) -> Result<Verdict, GraphError> {
    let is_supported = are_connected(graph, entities)? != is_negated(claim);
    Ok(if is_supported { Verdict::Supported } else { Verdict::Refuted })
}

pub(super) fn is_negated(claim: &str) -> bool {
    let claim = claim.to_lowercase().replace('’', "'");
    let mut words = claim.split(|c: char| !c.is_alphanumeric() && c != '\'');
    words.any(|word| matches!(word, "not" | "never") || word.ends_with("n't"))
}

fn are_connected(graph: &dyn Graph, entities: &[String]) -> Result<bool, GraphError> {
    let mut apart = Vec::new();
    for entity in entities {
        let mut nodes = graph.find_spellings(&[entity])?.concat();
        if nodes.is_empty() {
            nodes = graph.find_names(&[&name_key(entity)])?.concat();
        }
        if nodes.is_empty() {
            return Ok(false);
        }
        apart.push(nodes);
    }
    let mut reached = Vec::from_iter(apart.pop());
    while let Some(from) = reached.pop() {
        for nodes in std::mem::take(&mut apart) {
            if are_within_two_hops(graph, &from, &nodes)? { &mut reached } else { &mut apart }.push(nodes);
        }
    }
    Ok(apart.is_empty())
}

fn are_within_two_hops(graph: &dyn Graph, a: &[NodeId], b: &[NodeId]) -> Result<bool, GraphError> {
    let edges = |nodes| {
        Ok::<u64, GraphError>(graph.degrees(nodes)?.iter().flatten().map(|degree| degree.edges).sum())
    };
    let (small, large) = if edges(a)? <= edges(b)? { (a, b) } else { (b, a) };
    let mut near = small.to_vec();
    for (&node, degrees) in small.iter().zip(graph.degrees(small)?) {
        for degree in degrees {
            let triples = graph.edges(&[node], degree.relation, degree.direction, usize::MAX)?;
            near.extend(
                triples.iter().map(|triple| if triple.head == node { triple.tail } else { triple.head }),
            );
        }
    }
    near.sort_unstable();
    near.dedup();
    Ok(!graph.between(&near, large)?.is_empty() || !graph.between(large, &near)?.is_empty())
}
