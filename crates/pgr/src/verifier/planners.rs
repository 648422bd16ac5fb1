//! Which planner's record stands, where a graph has tables.
//!
//! The planner for tables needs each row to be named. The planner for graphs reads descriptions such as "Ada's
//! manager", but knows nothing of flags, units, codes or periods.

use pgr_graph::{Catalogue, Column, ColumnKind, Graph, Value, name_key};

use crate::{Record, Verdict};

/// In a longer sentence of an answer, the rules' refutations are too often of a half-read one.
const PLAIN_WORDS: usize = 10;

/// Whether some fact leads from one thing to another.
pub(super) fn has_paths(graph: &dyn Graph) -> bool {
    graph.catalogue().is_none_or(|catalogue| {
        let is_followed = |spelling: &str| column(catalogue, spelling).is_none_or(is_reference);
        graph.relations().iter().any(|relation| is_followed(&relation.spelling))
    })
}

/// Whether a graph says what its things are, so that the reader's tables are sound.
pub(super) fn has_classes(graph: &dyn Graph) -> bool {
    graph
        .relations()
        .iter()
        .any(|relation| relation.iri.as_ref().is_some_and(|iri| iri.ends_with("rdf-syntax-ns#type")))
}

pub(super) fn is_open(record: &Record) -> bool {
    let is_unanswered = record.verdict.is_none() && record.answers.as_ref().is_none_or(Vec::is_empty);
    record.verdict == Some(Verdict::Unknown) || is_unanswered
}

/// Whether the planner for graphs read every word, with no guess at a relation.
fn is_sure(record: &Record) -> bool {
    !is_open(record)
        && record.unchecked.is_empty()
        && !record.assumed.iter().any(|note| note.contains("\" means "))
}

/// For a question about triples. The rules follow descriptions such as "the capital of France", which the reader
/// cannot, and the reader is better at figures.
pub(super) fn answers_better(on_table: &Record, on_graph: &Record) -> bool {
    let answers = on_table.answers.as_deref().unwrap_or_default();
    let is_named = |answer: &String| on_table.mentions.iter().any(|mention| mention.nodes.contains(answer));
    // An award or a role with no label is seldom what was asked for.
    let is_id =
        |answer: &String| answer.starts_with(char::is_lowercase) && answer.ends_with(char::is_numeric);
    let is_figure = |answer: &String| Value::parse(answer).is_some();
    !is_open(on_table)
        && !answers.iter().any(is_named)
        && (!is_sure(on_graph)
            || answers.iter().any(is_figure)
            || on_graph.answers.iter().flatten().any(is_id))
}

/// Whether the planner for graphs took a stored "false" for a fact like any other.
pub(super) fn passes_over_a_flag(record: &Record, text: &str) -> bool {
    record.evidence.iter().any(|[_, _, tail]| tail == "false")
        && !record.program.contains("'false'")
        && !text.contains("false")
}

/// Whether the planner for graphs supported "still" or "currently" without a look at when things end.
pub(super) fn passes_over_an_end(graph: &dyn Graph, record: &Record, text: &str) -> bool {
    let is_end = |relation: &str| {
        ["enddate", "endyear", "endtime", "until"]
            .iter()
            .any(|end| name_key(relation).replace(' ', "").ends_with(end))
    };
    record.verdict == Some(Verdict::Supported)
        && name_key(text).split(' ').any(|word| ["still", "current", "currently", "now"].contains(&word))
        && graph.relations().iter().any(|relation| is_end(&relation.spelling))
        && !record
            .steps
            .iter()
            .flat_map(|step| step.relations.iter().flatten().flatten())
            .any(|relation| is_end(relation))
}

/// For a unit of a document about triples with no classes, whose tables the reader can only guess at.
pub(super) fn better_on_triples(on_table: Record, on_graph: Record, is_sentence: bool) -> Record {
    if passes_over_a_flag(&on_graph, on_table.input.text().unwrap_or_default()) {
        return on_table;
    }
    let is_half_read = !on_graph.unchecked.is_empty() && on_graph.error.is_none() && on_table.error.is_none();
    let is_filler =
        !on_table.factual && (is_sentence || on_graph.mentions.is_empty()) && on_graph.evidence.is_empty();
    let refutes_alike = [&on_table, &on_graph].iter().all(|own| own.verdict == Some(Verdict::Refuted));
    if is_half_read && (is_filler || (is_sentence && on_table.factual && !refutes_alike)) {
        on_table
    } else {
        on_graph
    }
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
    if is_open(&on_graph) {
        return on_table;
    }
    let Some(catalogue) = graph.catalogue() else {
        let text = on_table.input.text().unwrap_or_default();
        let is_plain =
            text.split(' ').count() <= PLAIN_WORDS && !text.contains(',') && !on_graph.evidence.is_empty();
        let stands = is_sure(&on_graph)
            && !passes_over_a_flag(&on_graph, text)
            && !passes_over_an_end(graph, &on_graph, text);
        return if stands && (is_plain || on_graph.verdict == Some(Verdict::Supported)) {
            on_graph
        } else {
            on_table
        };
    };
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
