//! Gives each column its relation.
//!
//! It is the column's title. Where tables share a title, each has a relation of its own, with an IRI such as
//! `products.name` and the title as its label: so the title means all of them, and the IRI one.

use foldhash::HashMap;

use super::Table;

/// Sets [`Typed::iri`](super::typing::Typed::iri).
pub(super) fn tell_apart(tables: &mut [Table]) {
    let families = Vec::from_iter((0..tables.len()).map(|at| family(tables, at)));
    let mut users: HashMap<String, Vec<(usize, usize)>> = HashMap::default();
    for (at, table) in tables.iter().enumerate() {
        for (position, column) in table.columns.iter().enumerate() {
            users.entry(column.title.text.clone()).or_default().push((at, position));
        }
    }
    for (title, users) in users {
        let is_shared = users.iter().any(|(at, _)| families[*at] != families[users[0].0]);
        let mut units = HashMap::default();
        for (at, position) in users {
            let column = &mut tables[at].columns[position];
            column.iri =
                families[at].as_ref().filter(|_| is_shared).map(|family| format!("{family}.{title}"));
            // The numbers of one relation are in one unit.
            if let Some(unit) = units.entry(&families[at]).or_insert_with(|| column.unit.clone())
                && !column.convert_to(unit)
            {
                tables[at]
                    .note(format!("{title:?} is in {unit} in an earlier table, so it has no numbers here"));
            }
        }
    }
}

/// What a table's IRIs start with. `sales_2023` and `sales_2024` with the same titles are parts of one table, and
/// all the tables with a key from the user have their titles in common.
fn family(tables: &[Table], at: usize) -> Option<String> {
    let table = &tables[at];
    let pattern = |table: &Table| {
        let mut pattern =
            Vec::from_iter(table.own_name.chars().map(|c| if c.is_ascii_digit() { '*' } else { c }));
        pattern.dedup_by(|a, b| (*a, *b) == ('*', '*'));
        String::from_iter(pattern)
    };
    let is_alike = |other: &Table| {
        other.columns.iter().map(|own| &own.title.text).eq(table.columns.iter().map(|own| &own.title.text))
            && pattern(other) == pattern(table)
    };
    let has_parts = tables.iter().enumerate().any(|(position, other)| position != at && is_alike(other));
    (!table.naming.is_key).then(|| if has_parts { pattern(table) } else { table.source.name.clone() })
}
