//! Reads a bounded sample of each table, and from it the catalogue.

use std::path::Path;

use super::client::{Client, Fields};
use super::field::{BETWEEN_ITEMS, SPACES, Stored};
use super::schema::{self, Declared};
use super::table::{Column, Origin, Size, Table};
use crate::indexing::index_samples;
use crate::read::{Joining, Sample, Shape, Source};
use crate::{Catalogue, ColumnKind, FileReport, Graph, GraphError, Index, ReadOptions, RelationId};

/// The rows of one table's sample: as many as all the samples' cells allow, within these bounds.
const ROWS: (usize, usize) = (500, 5_000);
const CELLS: usize = 2_000_000;
/// A table without statistics is counted up to here, and a column that the sample leaves empty is searched this far.
const ROWS_SEARCHED: u64 = 1_000_000;
const ROWS_FOR_AN_EMPTY_COLUMN: usize = 50;
/// Beyond this, a name in a text is looked up only in ways that an index can serve.
const LARGE: u64 = 100_000;

pub(super) struct Opened {
    pub(super) sample: Index,
    pub(super) catalogue: Catalogue,
    pub(super) tables: Vec<Table>,
    pub(super) report: FileReport,
}

/// A table, with the number of its rows.
struct Counted {
    declared: Declared,
    rows: u64,
    size: Size,
}

pub(super) fn open(client: &Client, options: &ReadOptions) -> Result<Opened, GraphError> {
    let mut notes = Vec::new();
    let all = schema::read(client, &mut notes)?;
    let most =
        (CELLS / all.iter().map(|table| table.fields.len()).sum::<usize>().max(1)).clamp(ROWS.0, ROWS.1);
    let (mut counted, mut samples) = (Vec::new(), Vec::new());
    for mut declared in all {
        let name = declared.name.clone();
        let Some((rows, count)) = read_rows(client, &declared, most)? else {
            notes.push(format!("table {name:?} was left out, since this user may not read it"));
            continue;
        };
        if rows.is_empty() {
            notes.push(format!("table {name:?} has no rows"));
            continue;
        }
        if !declared.left_out.is_empty() {
            notes.push(format!(
                "table {name:?}: {:?} hold bytes, documents or vectors, and were left out",
                declared.left_out
            ));
        }
        let size = match count {
            None => Size::Sampled,
            Some(count) if count <= LARGE => Size::Medium,
            Some(_) => Size::Large,
        };
        if size != Size::Sampled {
            notes.push(format!(
                "table {name:?} was typed from {} of its rows, and its counts are estimates",
                rows.len()
            ));
        }
        let count = count.unwrap_or(rows.len() as u64);
        samples.push(sample(&mut declared, &rows, options));
        counted.push(Counted { declared, rows: count, size });
    }
    if samples.is_empty() {
        return Err(client.error(
            ["this user sees no table with rows".to_owned()]
                .into_iter()
                .chain(notes)
                .collect::<Vec<_>>()
                .join("; "),
        ));
    }
    let shown = client.address.to_string();
    let (sample, shapes, mut report) = index_samples(Path::new(&shown), samples, options)?;
    report.notes.splice(..0, notes);
    report.name = shown;
    let mut catalogue = sample.catalogue().cloned().unwrap_or_default();
    let own = |shape: &Shape| {
        counted.iter().find(|table| table.declared.name == shape.name).ok_or_else(|| client.garbled())
    };
    let counted = shapes.iter().map(own).collect::<Result<Vec<_>, _>>()?;
    let class = sample.relations().iter().position(|relation| relation.spelling == Catalogue::CLASS);
    let class = class.filter(|_| shapes.len() > 1).map(|at| RelationId(at as u32));
    let keys = Vec::from_iter(
        shapes.iter().map(|shape| Vec::from_iter(shape.columns.iter().map(|column| column.refers.clone()))),
    );
    let mut tables = Vec::from_iter(
        shapes
            .into_iter()
            .zip(&counted)
            .zip(&catalogue.tables)
            .map(|((shape, own), about)| table(shape, own, about)),
    );
    add_references(&mut tables, keys);
    for table in &mut tables {
        table.columns.extend(class.map(|class| Column::added(Origin::Class, Some(class))));
    }
    for ((about, table), own) in catalogue.tables.iter_mut().zip(&tables).zip(counted) {
        describe_whole(about, table, own.rows, &tables);
    }
    if tables.iter().any(|table| table.size != Size::Sampled) {
        // Those rows are most likely outside the sample.
        report.notes.retain(|note| !note.contains("stand for no one row"));
    }
    Ok(Opened { sample, catalogue, tables, report })
}

/// Some rows and, unless they are all, about how many there are.
type Rows = (Vec<Fields>, Option<u64>);

/// None if they may not be read.
fn read_rows(client: &Client, table: &Declared, most: usize) -> Result<Option<Rows>, GraphError> {
    let texts = Vec::from_iter(table.fields.iter().map(|field| field.text("t"))).join(", ");
    let key = table
        .fields
        .iter()
        .filter(|field| table.primary_key.contains(&field.name))
        .map(|field| field.raw("t"));
    let key = Vec::from_iter(key).join(", ");
    let order = if key.is_empty() || table.estimated_rows > LARGE {
        String::new()
    } else {
        format!("ORDER BY {key}")
    };
    let from = format!("{} AS t", table.sql);
    let (mut spread, mut count) = (None, table.estimated_rows);
    if count > LARGE {
        // The first rows are the oldest. Pages from all over the table show its whole range.
        let percent = 80.0 * most as f64 / count as f64;
        let sql =
            format!("SELECT {texts} FROM {from} TABLESAMPLE SYSTEM ({percent}) REPEATABLE (1) LIMIT {most}");
        spread = client.if_offered(&sql, &[])?.filter(|rows| rows.len() > most / 4);
    }
    let mut rows = match spread {
        Some(rows) => rows,
        None => {
            match client.if_offered(&format!("SELECT {texts} FROM {from} {order} LIMIT {}", most + 1), &[])? {
                Some(rows) if rows.len() > most => rows,
                all => return Ok(all.map(|rows| (rows, None))),
            }
        }
    };
    rows.truncate(most);
    if count <= LARGE {
        let sql = format!("SELECT count(*) FROM (SELECT 1 FROM {from} LIMIT {ROWS_SEARCHED}) AS found");
        count = client
            .rows(&sql, &[])?
            .pop()
            .and_then(|[count]| count?.parse().ok())
            .ok_or_else(|| client.garbled())?;
    }
    for (at, field) in table.fields.iter().enumerate() {
        if rows.iter().all(|row| row.get(at).is_none_or(Option::is_none)) {
            let first = format!("(SELECT * FROM {} LIMIT {ROWS_SEARCHED}) AS t", table.sql);
            let sql = format!(
                "SELECT {texts} FROM {first} WHERE {} IS NOT NULL LIMIT {ROWS_FOR_AN_EMPTY_COLUMN}",
                field.raw("t")
            );
            rows.extend(client.if_offered(&sql, &[])?.unwrap_or_default());
        }
    }
    Ok(Some((rows, Some(count))))
}

/// The rows as a file would hold them. Where text is padded, the server is told to trim it from now on.
fn sample(table: &mut Declared, rows: &[Fields], options: &ReadOptions) -> Sample {
    let trimmed = |text: &str| text.trim_matches(SPACES).to_owned();
    for (at, field) in table.fields.iter_mut().enumerate().filter(|(_, field)| field.stored == Stored::Text) {
        if rows.iter().filter_map(|row| row.get(at)?.as_ref()).any(|text| trimmed(text) != *text) {
            field.stored = Stored::Other;
        }
    }
    let titles = Vec::from_iter(table.fields.iter().map(|field| field.name.clone()));
    let source = Source {
        name: table.name.clone(),
        place: format!("table {:?}: ", table.name),
        key: options.keys.iter().find(|key| titles.contains(key)).cloned(),
        stores_numbers: true,
        holds_records: true,
        primary_key: table.primary_key.clone(),
        foreign_keys: table.foreign_keys.clone(),
        ..Source::default()
    };
    let cell = |text: &Option<String>| trimmed(&text.as_deref().unwrap_or("").replace(BETWEEN_ITEMS, "|"));
    Sample { source, titles, rows: rows.iter().map(|row| row.iter().map(cell).collect()).collect() }
}

fn table(shape: Shape, Counted { declared, size, .. }: &Counted, about: &crate::Table) -> Table {
    let mut columns = Vec::new();
    for (at, sampled) in shape.columns.into_iter().enumerate() {
        let rule = sampled.rule;
        let field =
            declared.fields.iter().find(|field| field.name.replace('\n', " ") == rule.title()).cloned();
        let stored = field.as_ref().map_or(Stored::Other, |field| field.stored);
        let is_array = stored == Stored::Array && at != shape.naming;
        let kind = if is_array && sampled.refers.is_none() { ColumnKind::List } else { rule.kind };
        let is_measured = match kind {
            ColumnKind::Date => matches!(stored, Stored::Integer | Stored::Day),
            ColumnKind::Flag | ColumnKind::Quantity => stored.has_values(),
            _ => false,
        };
        columns.push(Column {
            origin: field.map_or_else(
                || Origin::Joined(sampled.joining.unwrap_or(Joining::Key(vec![0]))),
                Origin::Field,
            ),
            relation: about.columns.iter().find(|own| own.title == rule.title()).map(|own| own.relation),
            kind,
            is_list: is_array || (at != shape.naming && rule.items("").is_some()),
            is_measured: is_measured && rule.agrees_with(|text| stored.value(text)),
            refers: None,
            rule: Some(rule),
        });
    }
    let position = |name: &String| {
        columns.iter().position(|column| column.field().is_some_and(|field| field.name == *name))
    };
    Table {
        name: shape.name,
        noun: shape.noun,
        sql: declared.sql.clone(),
        key: declared.primary_key.iter().filter_map(position).collect(),
        columns,
        naming: shape.naming,
        name_parts: shape.name_parts,
        ids: shape.ids,
        handles: shape.handles,
        shared_names: shape.shared_names,
        sole_names: if *size == Size::Sampled { shape.sole_names } else { Default::default() },
        size: *size,
    }
}

/// A table's position, and those of some of its columns.
type Key = (usize, Vec<usize>);

/// `keys` has for each column of each table what it refers to. A key of several columns gets one that joins them.
fn add_references(tables: &mut [Table], keys: Vec<Vec<Option<Key>>>) {
    for (number, columns) in keys.into_iter().enumerate() {
        for (at, refers) in columns.into_iter().enumerate() {
            let Some((target, key)) = refers else { continue };
            let columns = &mut tables[target].columns;
            let position = if let [only] = key[..] { only } else { columns.len() };
            columns.extend((key.len() > 1).then(|| Column::added(Origin::Joined(Joining::Key(key)), None)));
            tables[number].columns[at].refers = Some((target, position));
        }
    }
}

/// Makes the sample's entry in the catalogue the table's.
fn describe_whole(about: &mut crate::Table, table: &Table, rows: u64, tables: &[Table]) {
    let sampled = std::mem::replace(&mut about.rows, rows);
    let scaled = |count: u64| (count as f64 * rows as f64 / sampled as f64).round() as u64;
    for own in &mut about.columns {
        let Some(column) = table.columns.iter().find(|column| column.relation == Some(own.relation)) else {
            continue;
        };
        let is_unique = own.distinct + own.missing == sampled;
        (own.missing, own.unread) = (scaled(own.missing), scaled(own.unread));
        own.distinct = if is_unique { rows.saturating_sub(own.missing) } else { own.distinct };
        own.kind = column.kind;
        if !column.has_values() {
            own.unit = None;
        }
        if column.refers.is_some_and(|(target, _)| tables[target].size != Size::Sampled) {
            own.unread = 0;
        }
    }
}
