//! Describes typed tables, in the catalogue and in their files' reports.

use super::Table;
use super::typing::Typed;
use crate::{Catalogue, Column, Reference, RelationId, Series};

const SAMPLES: usize = 3;

/// Its relations are still to be numbered.
pub(super) fn catalogue(tables: &[Table]) -> Catalogue {
    let positions =
        Vec::from_iter(tables.iter().map(|table| Vec::from_iter(table.listed().map(|(at, _)| at))));
    let described = tables.iter().zip(&positions).map(|(table, listed)| {
        report(table, listed);
        let moved = |own: &[usize]| own.iter().filter_map(|at| listed.binary_search(at).ok()).collect();
        crate::Table {
            name: table.source.name.clone(),
            rows: table.rows as u64,
            naming: listed.partition_point(|at| *at < table.naming.column),
            columns: listed.iter().map(|at| column(&table.columns[*at], &positions)).collect(),
            series: (table.series.as_ref())
                .map(|series| Series { things: moved(&series.things), periods: moved(&series.periods) }),
        }
    });
    Catalogue { tables: described.collect() }
}

fn report(table: &Table, listed: &[usize]) {
    for (at, column) in table.columns.iter().enumerate() {
        if listed.binary_search(&at).is_err() && table.naming.labels.iter().all(|(own, _)| *own != at) {
            table.note(format!("the column {:?} has no values", column.title.text));
        }
    }
    let names = &table.columns[table.naming.column];
    let each = match &table.series {
        Some(series) => [&series.things[..], &series.periods].concat(),
        None if names.reference.is_some() && !names.is_unique() => {
            listed.iter().copied().filter(|at| table.columns[*at].reference.is_some()).collect()
        }
        None => vec![table.naming.column],
    };
    let titles = Vec::from_iter(each.iter().map(|at| format!("{:?}", table.columns[*at].title.text)));
    table.file.describe(format!("{}a row for each {}", table.source.place, titles.join(" and ")));
    if let Some((_, name, _)) = names.filled().find(|(.., rows)| *rows > 1)
        && table.series.is_none()
        && names.reference.is_none()
    {
        table.note(format!("several rows are named {name:?}, and each stays a row of its own"));
    }
}

/// `positions` are those of each table's listed columns.
fn column(column: &Typed, positions: &[Vec<usize>]) -> Column {
    Column {
        title: column.title.text.clone(),
        relation: RelationId(0),
        kind: column.kind,
        unit: column.unit.clone(),
        samples: column.samples(SAMPLES),
        distinct: column.texts().count() as u64,
        missing: (column.cells.of_row.len() - column.filled_rows()) as u64,
        unread: column
            .filled()
            .filter(|(cell, ..)| column.is_unread(*cell))
            .map(|(.., rows)| rows as u64)
            .sum(),
        reference: column.reference.as_ref().map(|own| Reference {
            table: own.table,
            key: own.key.and_then(|key| positions[own.table].binary_search(&key).ok()),
            is_inferred: own.is_inferred,
        }),
    }
}
