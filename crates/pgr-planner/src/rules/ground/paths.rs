//! Paths of several relations.

use pgr_graph::{Direction, GraphError, NodeId, RelationId};

use crate::lexicon::wording::Wording;
use crate::lexicon::words::TIME_NOUNS;
use crate::rules::logic::Path;
use crate::rules::schema::{Role, Schema};

const LONGEST_PATH: usize = 6;
/// Paths kept at each length.
const MOST_PATHS: usize = 12;
/// Edges read at each hop. Grounding only samples; the executor reads them all.
const MOST_EDGES: usize = 3_000;

/// The paths that start with `first` and go on to something wider.
///
/// A hop may go to a class, to a property named like `first` (an award's year) or to a bare "year". It may go to
/// a containing place only if the phrase places something: a mayor of Lyon is no mayor of France.
pub(super) fn widenings(schema: &Schema, first: RelationId, is_placing: bool) -> Result<&[Path], GraphError> {
    let start = schema.relation(first);
    let cell = &start.widenings[usize::from(is_placing)];
    if let Some(found) = cell.get() {
        return Ok(found);
    }
    let (mut found, mut open) =
        (Vec::new(), vec![vec![Role { relation: first, direction: Direction::Forward }]]);
    for length in 2..=LONGEST_PATH {
        let mut longer = Vec::new();
        for path in &open {
            let last = path[path.len() - 1].relation;
            let followed = schema.graph.inference().and_then(|inference| inference.lengthened_by(last));
            for &(next, share) in &schema.players(path[path.len() - 1].reversed())?.roles {
                let relation = schema.relation(next.relation);
                let is_named_alike = |name: &Wording| {
                    !name.roots.is_empty() && name.roots.iter().all(|root| relation.has_root(root))
                };
                let is_own_property = length == 2
                    && next.relation != first
                    && (start.wordings.iter().any(is_named_alike) || relation.is_named(&TIME_NOUNS));
                let is_allowed = relation.classifies
                    || (relation.widens && (is_placing || start.widens))
                    || is_own_property;
                if next.direction == Direction::Forward
                    && share >= 0.1
                    && is_allowed
                    && followed != Some(next.relation)
                {
                    longer.push((share, [path.as_slice(), &[next]].concat()));
                }
            }
        }
        longer.sort_by(|a, b| b.0.total_cmp(&a.0));
        open = longer.into_iter().take(MOST_PATHS).map(|(_, path)| path).collect();
        found.extend(open.iter().cloned());
        open.retain(|path| schema.relation(path[length - 1].relation).widens);
    }
    Ok(cell.get_or_init(|| found))
}

/// Where `path` leads from `nodes`, as far as a bounded look can tell.
pub(super) fn follow(schema: &Schema, nodes: &[NodeId], path: &Path) -> Result<Vec<NodeId>, GraphError> {
    let mut nodes = nodes.to_vec();
    for role in path {
        let edges = schema.graph.edges(&nodes, role.relation, role.direction, MOST_EDGES)?;
        nodes = edges
            .iter()
            .map(|edge| if role.direction == Direction::Forward { edge.tail } else { edge.head })
            .collect();
        nodes.sort_unstable();
        nodes.dedup();
    }
    Ok(nodes)
}
