//! What a table's catalogue says of the cells at the end of a route, and the cells that a constant means.

use pgr_graph::live::{Condition, Selection, Server, TAIL, Unanswered};
use pgr_graph::{ColumnKind, Direction, Graph, Node, NodeId, RelationId, Unit, Value, name_key};

use crate::RunError;
use crate::relations::Hop;
use crate::walk::distinct;

/// The column, or columns, that some paths end in.
#[derive(Clone)]
pub(crate) struct Cells {
    pub(crate) kind: ColumnKind,
    pub(crate) unit: Option<Unit>,
    /// Whether the columns differ in kind or unit, so that a cell's number alone says nothing.
    pub(crate) is_mixed: bool,
    /// Whether some row has no cell.
    pub(crate) has_gaps: bool,
    /// For references, the relations of the ids that their cells hold in the file.
    pub(crate) keys: Vec<RelationId>,
}

impl Cells {
    pub(crate) fn at_end_of(graph: &dyn Graph, paths: &[Vec<Hop>]) -> Option<Self> {
        let last = Vec::from_iter(paths.iter().filter_map(|path| path.last()));
        let tables = &graph.catalogue()?.tables;
        let all = tables.iter().flat_map(|table| &table.columns);
        let columns = Vec::from_iter(all.filter(|column| {
            last.contains(&&Hop { relation: column.relation, direction: Direction::Forward })
        }));
        let first = columns.first()?;
        Some(Self {
            kind: first.kind,
            unit: first.unit.clone(),
            is_mixed: columns.iter().any(|column| (column.kind, &column.unit) != (first.kind, &first.unit)),
            has_gaps: columns.iter().any(|column| column.missing > 0),
            keys: (columns.iter().filter_map(|column| column.reference.as_ref()))
                .filter_map(|reference| Some(tables[reference.table].columns[reference.key?].relation))
                .collect(),
        })
    }

    /// The rows that a reference leads to where its cell is `id`.
    pub(crate) fn rows_with_id(&self, graph: &dyn Graph, id: &str) -> Result<Vec<NodeId>, RunError> {
        let mut rows = Vec::new();
        for &key in &self.keys {
            let cells = match graph.server() {
                Some(server) => server.starts(id, key, Direction::Backward, true)?,
                None => graph.find_spellings(&[id])?.concat(),
            };
            let edges = graph.edges(&cells, key, Direction::Backward, usize::MAX)?;
            rows.extend(edges.iter().map(|edge| edge.head));
        }
        Ok(rows)
    }

    /// Whether a cell is its value, however it is spelt.
    pub(crate) fn are_values(&self) -> bool {
        matches!(self.kind, ColumnKind::Flag | ColumnKind::Quantity | ColumnKind::Date)
    }

    /// Whether a cell is its text, even if that looks like a number.
    pub(crate) fn are_labels(&self) -> bool {
        matches!(self.kind, ColumnKind::Code | ColumnKind::Category | ColumnKind::List)
    }
}

/// Where `hop` goes back along a reference: the relations of the table that is referred to. A node with an edge
/// of one of them is a row that the hop can start from, even if nothing refers to it.
pub(crate) fn referred_columns(graph: &dyn Graph, hop: Hop) -> Option<Vec<RelationId>> {
    let catalogue = graph.catalogue().filter(|_| hop.direction == Direction::Backward)?;
    let table = &catalogue.tables[catalogue.column(hop.relation)?.reference.as_ref()?.table];
    Some(table.columns.iter().map(|column| column.relation).collect())
}

/// The value of a word for yes or no.
pub(crate) fn flag(text: &str) -> Option<Value> {
    let is_among = |words: [&str; 3]| words.iter().any(|word| word.eq_ignore_ascii_case(text.trim()));
    let is_yes = is_among(["yes", "y", "true"]);
    (is_yes || is_among(["no", "n", "false"])).then_some(Value::Number(f64::from(u8::from(is_yes))))
}

/// The cells that match `claimed`, among those that one of `paths` starts from.
pub(crate) fn with_value(
    server: &dyn Server,
    claimed: Value,
    paths: &[Vec<Hop>],
) -> Result<Vec<NodeId>, RunError> {
    let mut found = Vec::new();
    for hop in paths.iter().map(|path| path[0]).filter(|hop| hop.direction == Direction::Backward) {
        match server.tails(&Selection {
            relations: [hop.relation].into(),
            condition: Condition::matching(TAIL, claimed),
        }) {
            Ok(tails) => found.extend(tails),
            Err(Unanswered::Failed(error)) => return Err(error.into()),
            Err(Unanswered::Declined) => {
                return Err(RunError::BadInput(format!("{claimed} is a date, and its column holds none")));
            }
        }
    }
    Ok(found)
}

/// The nodes that `text` spells or names and that one of `paths` can start from. A row and a cell may share
/// a spelling, and cells of two columns a name. Those spelt exactly so hide the others.
pub(crate) fn starts(
    graph: &dyn Graph,
    text: &str,
    paths: &[Vec<Hop>],
    is_named: impl Fn(&Node) -> bool,
) -> Result<Vec<NodeId>, RunError> {
    if let Some(server) = graph.server() {
        let find = |is_exact| {
            let each =
                paths.iter().map(|path| server.starts(text, path[0].relation, path[0].direction, is_exact));
            each.collect::<Result<Vec<_>, _>>().map(|each| distinct(each.concat()))
        };
        let exact = find(true)?;
        if !exact.is_empty() {
            return Ok(exact);
        }
        let loose = find(false)?;
        let described = graph.nodes(&loose)?;
        return Ok(loose
            .into_iter()
            .zip(described)
            .filter(|(_, node)| is_named(node))
            .map(|(id, _)| id)
            .collect());
    }
    let spelt = graph.find_spellings(&[text])?.concat();
    let key = name_key(text);
    let named = if key.is_empty() { Vec::new() } else { graph.find_names(&[&key])?.concat() };
    let found = distinct(spelt.iter().copied().chain(named));
    let referred = Vec::from_iter(paths.iter().filter_map(|path| referred_columns(graph, path[0])).flatten());
    let (mut exact, mut loose) = (Vec::new(), Vec::new());
    for ((&id, node), degrees) in found.iter().zip(graph.nodes(&found)?).zip(graph.degrees(&found)?) {
        let mut hops = degrees.iter().map(|it| Hop { relation: it.relation, direction: it.direction });
        // A row that lacks the column is still the row that was meant, and its namesake is not.
        let is_meant = |hop: Hop| {
            paths.iter().any(|path| {
                path[0] == hop
                    || (path[0].direction, hop.direction) == (Direction::Forward, Direction::Forward)
            }) || (hop.direction == Direction::Forward && referred.contains(&hop.relation))
        };
        if !hops.any(is_meant) {
            continue;
        }
        if spelt.contains(&id) || node.spelling == text {
            exact.push(id);
        } else if is_named(&node) {
            loose.push(id);
        }
    }
    Ok([exact, loose].into_iter().find(|nodes| !nodes.is_empty()).unwrap_or_default())
}
