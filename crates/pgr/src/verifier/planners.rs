//! Which planner's record stands, where a graph has tables.
//!
//! The planner for tables needs each row to be named. The planner for graphs reads descriptions such as "Ada's
//! manager", but knows nothing of flags, units, codes or periods.

use pgr_graph::{Catalogue, Column, ColumnKind, Graph};

use crate::{Record, Verdict};

/// Whether some fact leads from one thing to another.
pub(super) fn has_paths(graph: &dyn Graph) -> bool {
    graph.catalogue().is_none_or(|catalogue| {
        let is_followed = |spelling: &str| column(catalogue, spelling).is_none_or(is_reference);
        graph.relations().iter().any(|relation| is_followed(&relation.spelling))
    })
}

pub(super) fn is_open(record: &Record) -> bool {
    let is_unanswered = record.verdict.is_none() && record.answers.as_ref().is_none_or(Vec::is_empty);
    record.verdict == Some(Verdict::Unknown) || is_unanswered
}

/// The record from the planner for graphs if it went beyond a row. For a lone claim, also if it bears out with plain
/// words what the other left open.
pub(super) fn better(graph: &dyn Graph, on_table: Record, on_graph: Record, is_lone_claim: bool) -> Record {
    // What one of them could not look up may be what would have settled it.
    match (&on_table.error, &on_graph.error) {
        (Some(_), _) if graph.server().is_some() => return on_table,
        (_, Some(_)) if graph.server().is_some() => return on_graph,
        _ => {}
    }
    let (Some(catalogue), false) = (graph.catalogue(), is_open(&on_graph)) else { return on_table };
    // To say which table a row is of goes nowhere.
    let evidence =
        Vec::from_iter(on_graph.evidence.iter().filter(|[_, relation, _]| relation != Catalogue::CLASS));
    let goes_beyond = evidence.iter().any(|[_, relation, tail]| {
        let goes_on = || evidence.iter().any(|[head, other, _]| head == tail && other != relation);
        column(catalogue, relation).is_none_or(|column| is_reference(column) && goes_on())
    });
    let is_plain = |relation: &str| {
        column(catalogue, relation).is_some_and(|own| {
            !matches!(own.kind, ColumnKind::Flag | ColumnKind::Quantity | ColumnKind::Code)
        })
    };
    let supports = on_graph.verdict == Some(Verdict::Supported)
        && !on_graph.program.contains("'row:")
        && evidence.iter().all(|[_, relation, _]| is_plain(relation));
    let settles = match on_graph.verdict {
        // It would blend the periods of a long table.
        None if catalogue.tables.iter().any(|table| table.series.is_some()) => false,
        None => return if is_open(&on_table) { on_graph } else { on_table },
        // In fluent prose its refutations are too often of a half-read sentence.
        Some(Verdict::Refuted) => goes_beyond && is_lone_claim,
        _ => goes_beyond || (is_lone_claim && supports && is_open(&on_table)),
    };
    if settles && on_graph.verdict != on_table.verdict { on_graph } else { on_table }
}

/// Of a key and a reference to it that share a title, the reference.
fn column<'a>(catalogue: &'a Catalogue, title: &str) -> Option<&'a Column> {
    let columns = catalogue.tables.iter().flat_map(|table| &table.columns);
    columns.filter(|column| column.title == title).min_by_key(|column| !is_reference(column))
}

fn is_reference(column: &Column) -> bool {
    column.kind == ColumnKind::Reference
}
