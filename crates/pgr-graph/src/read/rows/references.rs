//! Finds the columns whose cells are the names or ids of rows.

use std::collections::HashMap;

use super::Table;
use super::title::Title;
use super::typing::Typed;
use crate::ColumnKind;

/// Titles by which a row refers to another of its own table.
const KIN: &str = "parent manager boss supervisor reports mentor father mother spouse successor predecessor";
/// Titles by which a row refers to a row of any table.
const AGENTS: &str = "by from to owner author";

/// For each distinct cell of a column, the table and the row that it leads to.
pub(super) type Targets = Vec<Option<(usize, usize)>>;

/// A column that tells a table's rows apart.
struct Key<'a> {
    table: usize,
    column: usize,
    rows: HashMap<&'a str, usize>,
}

/// By the positions of a table and of its column.
pub(super) fn find(tables: &[Table]) -> HashMap<(usize, usize), Targets> {
    let mut keys = Vec::new();
    for (at, table) in tables.iter().enumerate() {
        for &column in [&table.naming.column].into_iter().chain(table.naming.ids.first()) {
            let own = &table.columns[column];
            let sole =
                (0..table.rows).filter(|row| own.cell(*row).is_some_and(|cell| own.cells.counts[cell] == 1));
            keys.push(Key {
                table: at,
                column,
                rows: sole.map(|row| (own.cells.in_row(row), row)).collect(),
            });
        }
    }
    let mut found = HashMap::new();
    for (at, table) in tables.iter().enumerate() {
        for (position, column) in table.columns.iter().enumerate() {
            let is_key = keys.iter().any(|key| (key.table, key.column) == (at, position));
            let is_possible = match column.kind {
                kind if column.is_given => kind == ColumnKind::Reference,
                ColumnKind::Date | ColumnKind::List => false,
                _ => !is_key && column.unit.is_none(),
            };
            let fitting = keys.iter().rev().filter(|_| is_possible).filter_map(|key| {
                let fit = fit(column, &tables[key.table], key, key.table == at)?;
                let is_other_row = |text: &str| {
                    key.rows.get(text).is_some_and(|row| key.table != at || column.in_row(*row) != Some(text))
                };
                (column.is_given || column.share(|_, text| is_other_row(text)) >= 0.5).then_some((fit, key))
            });
            let share = |key: &Key| (column.share(|_, text| key.rows.contains_key(text)) * 100.0) as u32;
            if let Some((_, key)) = fitting.max_by_key(|(fit, key)| (share(key) > 0, *fit, share(key))) {
                let targets = column.cells.distinct().map(|text| Some((key.table, *key.rows.get(text)?)));
                found.insert((at, position), targets.collect());
            }
        }
    }
    found
}

/// How well the title bears a reference out. Small numbers are among any table's ids, so they need it to.
fn fit(column: &Typed, target: &Table, key: &Key, is_own_table: bool) -> Option<u8> {
    let (title, key_title) = (&column.title, &target.columns[key.column].title);
    let names_table = || {
        let table = Title::new(target.source.name.clone()).words;
        let thing = title.words.strip_suffix(" id").unwrap_or(&title.words);
        [
            table.as_str(),
            table.trim_end_matches('s'),
            &table.replace("ies", "y"),
            key_title.words.trim_end_matches(" id"),
        ]
        .contains(&thing)
    };
    let is_numeric = column.texts().all(|text| text.parse::<f64>().is_ok());
    if !is_own_table && key_title.words != "id" && (title.words == key_title.words || names_table()) {
        Some(3)
    } else if (!is_own_table && names_table()) || (is_own_table && title.has(KIN)) {
        Some(2)
    } else if !is_own_table
        && target.naming.is_key
        && (title.is_id() || title.ends_in(AGENTS) || title.has(KIN))
    {
        Some(1)
    } else {
        (column.is_given || (!is_numeric && !column.has_values())).then_some(0)
    }
}
