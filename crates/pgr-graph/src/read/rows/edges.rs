//! Adds typed tables to the graph.

use std::fmt::Write;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};
use std::thread;

use super::identity::RowNodes;
use super::labels::Labeller;
use super::typing::Typed;
use super::{Table, describe, noun};
use crate::gather::Star;
use crate::label::LabelRole;
use crate::read::reading::Reading;
use crate::read::sink::Sink;
use crate::term::Term;
use crate::{Catalogue, ColumnKind, GraphError, RelationId, Value, locked};

/// The rows that a thread adds in one go.
const ROWS_AT_ONCE: usize = 4096;

struct Writer<'a> {
    tables: &'a [Table<'a>],
    nodes: &'a [RowNodes],
}

/// A column on its way into the graph.
struct Written<'a> {
    column: &'a Typed,
    is_naming: bool,
    relation: u32,
    own_nodes: OnceLock<OwnNodes>,
}

/// The catalogue's relations are numbered in order of arrival.
pub(super) fn add<'a>(tables: &'a [Table<'a>], nodes: &'a [RowNodes]) -> Result<Catalogue, GraphError> {
    let (writer, mut catalogue) = (Writer { tables, nodes }, describe::catalogue(tables));
    for (at, described) in catalogue.tables.iter_mut().enumerate() {
        for (column, relation) in described.columns.iter_mut().zip(writer.add_table(at)?) {
            column.relation = RelationId(relation);
        }
    }
    Ok(catalogue)
}

impl Writer<'_> {
    /// Returns the relation of each listed column.
    fn add_table(&self, at: usize) -> Result<Vec<u32>, GraphError> {
        let (table, file) = (&self.tables[at], self.tables[at].file);
        for at in table.naming.labels.iter().map(|(at, _)| *at).chain([table.naming.column]) {
            file.note_label_property(&table.columns[at].title.text);
        }
        let class = format!("table:{}", table.source.name);
        let (columns, class_relation) = file.with_sink(|sink| {
            let columns = table.listed().map(|(position, column)| Written {
                column,
                is_naming: position == table.naming.column,
                relation: add_relation(column, sink),
                own_nodes: OnceLock::new(),
            });
            (Vec::from_iter(columns), (self.tables.len() > 1).then(|| add_class(table, &class, sink)))
        });
        in_parallel(file, columns.len(), table.rows, |at, sink| {
            _ = columns[at].own_nodes.set(OwnNodes::add(columns[at].column, sink));
        })?;
        let labeller = Labeller::new(self.tables, table);
        in_parallel(file, table.rows.div_ceil(ROWS_AT_ONCE), table.rows, |part, sink| {
            let (mut iri, mut text) = (String::new(), String::new());
            sink.move_to(part as u64);
            for row in (part * ROWS_AT_ONCE..table.rows).take(ROWS_AT_ONCE) {
                let node = self.nodes[at].get(table, row, &mut iri);
                labeller.label(row, node, &mut text, sink);
                sink.star(node, |star| {
                    columns.iter().for_each(|column| self.add_cell(column, row, node, star, &mut text));
                    class_relation.into_iter().for_each(|relation| star.edge(relation, Term::Iri(&class)));
                });
            }
        })?;
        let labels =
            Vec::from_iter(table.naming.labels.iter().map(|(at, _)| *at).chain([table.naming.column]));
        let others = table.columns.iter().enumerate().filter(|(at, _)| !labels.contains(at));
        let empty: usize = others.map(|(_, column)| table.rows - column.filled_rows()).sum();
        file.with_sink(|sink| sink.empty_values += empty as u64);
        Ok(columns.iter().map(|column| column.relation).collect())
    }

    /// `iri` is room to write in.
    fn add_cell(&self, written: &Written, row: usize, node: Term, star: &mut Star, iri: &mut String) {
        let Written { column, is_naming, relation, .. } = *written;
        // Every row has a naming edge. It leads back to the row, unless the name is a value or not its alone.
        let is_apart = |cell: &usize| {
            !is_naming
                || column.reference.is_some()
                || (matches!(node, Term::Iri(_)) && (column.has_values() || column.cells.counts[*cell] > 1))
        };
        let Some(cell) = column.cell(row).filter(is_apart) else {
            return is_naming.then_some(node).into_iter().for_each(|node| star.edge(relation, node));
        };
        let text = column.cells.text(cell);
        if let Some(reference) = &column.reference {
            let (table, nodes) = (&self.tables[reference.table], &self.nodes[reference.table]);
            for (item, target) in column.items(text).zip(reference.rows(cell)) {
                star.edge(
                    relation,
                    target.map_or(Term::Text(item), |row| nodes.get(table, row as usize, iri)),
                );
            }
        } else if let Some(separator) = column.separator {
            separator.items(text).for_each(|item| star.edge(relation, Term::Text(item)));
        } else {
            let own = written.own_nodes.get().and_then(|own| own.get(cell));
            star.edge(relation, own.unwrap_or(Term::Text(text)));
        }
    }
}

fn add_relation(column: &Typed, sink: &mut Sink) -> u32 {
    let relation = column.iri.as_deref().map_or(Term::Text(&column.title.text), Term::Iri);
    if column.iri.is_some() {
        sink.name(relation, LabelRole::Name, &column.title.text);
    }
    // `supplier_id` leads to the supplier.
    let subject = noun::subject(&column.title);
    if column.reference.is_some() && !subject.is_empty() && subject != column.title.words {
        sink.name(relation, LabelRole::Alias, subject);
    }
    sink.relation(relation)
}

fn add_class(table: &Table, iri: &str, sink: &mut Sink) -> u32 {
    sink.name(Term::Iri(iri), LabelRole::Name, &table.source.name);
    sink.name(Term::Iri(iri), LabelRole::Alias, &table.noun.words);
    sink.relation(Term::Text(Catalogue::CLASS))
}

/// Does each of the jobs, on every core if the table has many rows. A gatherer that is full sorts with rayon, so
/// the threads are not rayon's: one of those would start another job meanwhile, and take another gatherer.
fn in_parallel(
    file: &Reading,
    jobs: usize,
    rows: usize,
    work: impl Fn(usize, &mut Sink) + Sync,
) -> Result<(), GraphError> {
    let (next, outcome) = (AtomicUsize::new(0), Mutex::new(Ok(())));
    let take_turns = || {
        let mut taken =
            std::iter::from_fn(|| Some(next.fetch_add(1, Ordering::Relaxed)).filter(|job| *job < jobs));
        let done = file.with_sink(|sink| {
            taken.try_for_each(|job| {
                work(job, sink);
                file.check()
            })
        });
        if done.is_err() {
            *locked(&outcome) = done;
        }
    };
    thread::scope(|scope| {
        for _ in 1..rayon::current_num_threads().min(jobs).min(rows.div_ceil(ROWS_AT_ONCE)) {
            scope.spawn(take_turns);
        }
        take_turns();
    });
    std::mem::replace(&mut *locked(&outcome), Ok(()))
}

/// A text node has the value that its spelling alone gives. A cell with another value, such as "2 g" among
/// milligrams, is a blank node with the spelling as its label.
#[derive(Default)]
struct OwnNodes {
    keys: String,
    /// Where the key of each distinct cell ends, up to the last that has one.
    ends: Vec<usize>,
}

impl OwnNodes {
    fn add(column: &Typed, sink: &mut Sink) -> Self {
        let mut own = Self::default();
        for (cell, text, _) in
            column.filled().filter(|_| column.has_values() || column.kind == ColumnKind::Code)
        {
            let (value, start) = (column.value(cell), own.keys.len());
            if value != Value::parse(text) {
                own.keys.extend(["_:", text, "="]);
                value.iter().for_each(|value| _ = write!(own.keys, "{value}"));
                own.ends.resize(cell, start);
                own.ends.push(own.keys.len());
                let term = Term::Blank(&own.keys[start..]);
                sink.name(term, LabelRole::Name, text);
                value.into_iter().for_each(|value| sink.value_of(term, value));
            }
        }
        own
    }

    fn get(&self, cell: usize) -> Option<Term<'_>> {
        let end = *self.ends.get(cell)?;
        let start = cell.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        (start < end).then(|| Term::Blank(&self.keys[start..end]))
    }
}
