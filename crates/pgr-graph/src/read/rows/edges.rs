//! Adds typed tables to the graph, and describes them in the catalogue.

use std::collections::HashMap;

use super::Table;
use super::identity::{RowNode, RowNodes};
use super::references::Targets;
use super::typing::Typed;
use crate::label::LabelRole;
use crate::read::sink::Sink;
use crate::term::Term;
use crate::{Catalogue, Column, ColumnKind, GraphError, RelationId, Value};

const SAMPLES: usize = 3;
/// A shorter number in a text is seldom an id.
const SHORTEST_NUMERIC_ALIAS: usize = 4;

struct Writer<'a> {
    tables: &'a [Table<'a>],
    nodes: &'a [RowNodes],
}

pub(super) fn add<'a>(
    tables: &'a [Table<'a>],
    nodes: &'a [RowNodes],
    targets: &HashMap<(usize, usize), Targets>,
) -> Result<Catalogue, GraphError> {
    let (writer, mut catalogue) = (Writer { tables, nodes }, Catalogue::default());
    for (at, table) in tables.iter().enumerate() {
        let rows: Vec<RowNode> = (0..table.rows).map(|row| nodes[at].get(table, row)).collect();
        let (mut columns, mut naming) = (Vec::new(), 0);
        table.file.with_sink(|sink| add_names(table, &rows, sink));
        for (position, column) in table.columns.iter().enumerate() {
            let targets = targets.get(&(at, position));
            if position == table.naming.column {
                naming = columns.len();
                table.file.with_sink(|sink| add_naming_edges(column, &rows, sink));
            } else if table.naming.labels.iter().any(|(own, _)| *own == position) {
                continue;
            } else if table.file.with_sink(|sink| writer.add_cells(column, &rows, targets, sink)) == 0 {
                table.note(format!("the column {:?} has no values", column.title.text));
                continue;
            }
            table.file.check()?;
            columns.push(described(column, targets));
        }
        let Table { source, file, .. } = table;
        file.describe(format!("{}a row for each {:?}", source.place, columns[naming].title));
        catalogue.tables.push(crate::Table {
            name: source.name.clone(),
            rows: table.rows as u64,
            naming,
            columns,
        });
    }
    Ok(catalogue)
}

impl RowNode<'_> {
    fn term(&self) -> Term<'_> {
        match self {
            Self::Text(name) => Term::Text(name),
            Self::Iri(iri) => Term::Iri(iri),
        }
    }
}

fn add_names(table: &Table, rows: &[RowNode], sink: &mut Sink) {
    let (naming, names) = (&table.naming, &table.columns[table.naming.column]);
    for at in naming.labels.iter().map(|(at, _)| *at).chain([naming.column]) {
        table.file.note_label_property(&table.columns[at].title.text);
    }
    for (row, node) in rows.iter().enumerate() {
        let is_iri = matches!(node, RowNode::Iri(_));
        if is_iri {
            let unnamed = || format!("row {}", row + 1);
            sink.name(
                node.term(),
                LabelRole::Preferred,
                &names.in_row(row).map_or_else(unnamed, str::to_owned),
            );
        }
        for (at, role) in &naming.labels {
            if let Some(label) = table.columns[*at].in_row(row) {
                sink.label(node.term(), *role, label, None);
            }
        }
        let ids = naming.ids.iter().filter_map(|at| table.columns[*at].in_row(row));
        for id in ids.filter(|id| id.len() >= SHORTEST_NUMERIC_ALIAS || id.parse::<f64>().is_err()) {
            sink.name(node.term(), LabelRole::Alias, id);
        }
    }
}

/// Every row has this edge. It leads back to the row, unless the name is a value or several rows share it.
fn add_naming_edges(column: &Typed, rows: &[RowNode], sink: &mut Sink) {
    let (relation, tails) = (Term::Text(&column.title.text), own_nodes(column, sink));
    for (row, node) in rows.iter().enumerate() {
        let is_apart = |cell: &usize| {
            matches!(node, RowNode::Iri(_)) && (column.has_values() || column.cells.counts[*cell] > 1)
        };
        let mut key = String::new();
        let tail = column.cell(row).filter(is_apart).map(|cell| cell_term(column, cell, &tails, &mut key));
        sink.edge(node.term(), relation, tail.unwrap_or(node.term()));
    }
}

impl Writer<'_> {
    /// Returns the number of rows that have a value.
    fn add_cells(
        &self,
        column: &Typed,
        rows: &[RowNode],
        targets: Option<&Targets>,
        sink: &mut Sink,
    ) -> usize {
        let (relation, mut key) = (Term::Text(&column.title.text), String::new());
        let tails = if targets.is_some() { Vec::new() } else { own_nodes(column, sink) };
        for (row, node) in rows.iter().enumerate() {
            let Some(cell) = column.cell(row) else {
                sink.empty_values += 1;
                continue;
            };
            if let Some((table, row)) = targets.and_then(|targets| targets[cell]) {
                sink.edge(node.term(), relation, self.nodes[table].get(&self.tables[table], row).term());
            } else if let Some(separator) = column.separator {
                let items = separator.items(column.cells.text(cell));
                items.for_each(|item| sink.edge(node.term(), relation, Term::Text(item)));
            } else {
                sink.edge(node.term(), relation, cell_term(column, cell, &tails, &mut key));
            }
        }
        column.filled_rows()
    }
}

/// A text node has the value that its spelling alone gives. A cell with another value, such as "2 g" among
/// milligrams, is a blank node with the spelling as its label. Returns which distinct cells are such.
fn own_nodes(column: &Typed, sink: &mut Sink) -> Vec<bool> {
    let (mut is_own, mut key) = (vec![false; column.cells.counts.len()], String::new());
    for (cell, text, _) in column.filled().filter(|_| column.has_values() || column.kind == ColumnKind::Code)
    {
        let value = column.value(cell);
        if value != Value::parse(text) {
            is_own[cell] = true;
            let term = cell_term(column, cell, &is_own, &mut key);
            sink.name(term, LabelRole::Name, text);
            value.into_iter().for_each(|value| sink.value_of(term, value));
        }
    }
    is_own
}

fn cell_term<'a>(column: &'a Typed, cell: usize, is_own: &[bool], key: &'a mut String) -> Term<'a> {
    let text = column.cells.text(cell);
    if is_own.get(cell) != Some(&true) {
        return Term::Text(text);
    }
    *key = match column.value(cell) {
        Some(value) => format!("_:{text}={value}"),
        None => format!("_:{text}="),
    };
    Term::Blank(key)
}

fn described(column: &Typed, targets: Option<&Targets>) -> Column {
    let is_unread = |cell: usize| match targets {
        Some(targets) => targets[cell].is_none(),
        None => column.has_values() && column.value(cell).is_none(),
    };
    Column {
        title: column.title.text.clone(),
        relation: RelationId(0),
        kind: if targets.is_some() { ColumnKind::Reference } else { column.kind },
        unit: column.unit.clone(),
        samples: column.samples(SAMPLES),
        distinct: column.texts().count() as u64,
        missing: (column.cells.of_row.len() - column.filled_rows()) as u64,
        unread: column.filled().filter(|(cell, ..)| is_unread(*cell)).map(|(.., rows)| rows as u64).sum(),
    }
}
