//! Gives each row a node of its own.
//!
//! A row is the text node of its name, so that any cell or triple that spells the name leads to it. Where the
//! name is shared, missing, or could be a value, the row is an IRI with the name as its label.

use std::collections::HashMap;

use super::{Table, typing};

/// The nodes of one table's rows.
pub(super) struct RowNodes {
    /// For each distinct name, whether it stands for one row.
    is_sole: Vec<bool>,
    /// Whether triples may refer to the keys, which must then stay text.
    has_plain_keys: bool,
}

pub(super) enum RowNode<'a> {
    Text(&'a str),
    Iri(String),
}

pub(super) fn of_rows(tables: &[Table], has_triples: bool) -> Vec<RowNodes> {
    let mut all: Vec<RowNodes> = Vec::new();
    let mut owners: HashMap<&str, Vec<(usize, usize)>> = HashMap::new();
    for (at, table) in tables.iter().enumerate() {
        let names = &table.columns[table.naming.column];
        let mut is_sole: Vec<bool> = names.cells.counts.iter().map(|rows| *rows == 1).collect();
        // Text nodes with one label would be taken for one thing. They are needed only to join other files.
        let mut others = tables.iter().enumerate().filter(|(other, _)| *other != at);
        if !has_triples
            && !others.any(|(_, other)| other.columns[other.naming.column].title.words == names.title.words)
        {
            for labels in table.naming.labels.iter().map(|(column, _)| &table.columns[*column]) {
                let is_namesake =
                    |row: &usize| labels.cell(*row).is_some_and(|cell| labels.cells.counts[cell] > 1);
                (0..table.rows)
                    .filter(is_namesake)
                    .for_each(|row| is_sole[names.cells.of_row[row] as usize] = false);
            }
        }
        all.push(RowNodes { is_sole, has_plain_keys: has_triples && table.naming.is_key });
        if let Some((_, name, _)) = names.filled().find(|(.., rows)| *rows > 1) {
            table.note(format!("several rows are named {name:?}, and each stays a row of its own"));
        }
        let is_rival: Vec<bool> = tables[..at].iter().map(|other| !are_parts_of_one(table, other)).collect();
        for (cell, name, _) in names.filled().filter(|_| tables.len() > 1) {
            let earlier = owners.entry(name).or_default();
            for &(other, other_cell) in earlier.iter() {
                if is_rival[other] || !all[other].is_sole[other_cell] || !all[at].is_sole[cell] {
                    all[other].is_sole[other_cell] = false;
                    all[at].is_sole[cell] = false;
                }
            }
            earlier.push((at, cell));
        }
    }
    all
}

/// Whether two tables say different things about the rows that the user's key names.
fn are_parts_of_one(table: &Table, other: &Table) -> bool {
    let mut others = table.columns.iter().enumerate().filter(|(at, _)| *at != table.naming.column);
    let repeats_a_title =
        others.any(|(_, own)| other.columns.iter().any(|theirs| theirs.title.text == own.title.text));
    table.naming.is_key && other.naming.is_key && !repeats_a_title
}

impl RowNodes {
    pub(super) fn get<'a>(&self, table: &'a Table, row: usize) -> RowNode<'a> {
        let names = &table.columns[table.naming.column];
        let numbered = || RowNode::Iri(format!("row:{}/{}", table.source.name, row + 1));
        let Some(cell) = names.cell(row) else { return numbered() };
        let name = names.cells.text(cell);
        let is_value = names.has_values() || typing::could_be_value(name);
        // Product 2 is not supplier 2, but is product 2 of another table with the key `product_id`.
        let is_own_space = table.naming.is_key && names.title.words != "id";
        if is_value && is_own_space && !self.has_plain_keys && self.is_sole[cell] {
            RowNode::Iri(format!("row:{}={name}", names.title.words))
        } else if self.is_sole[cell] && (!is_value || self.has_plain_keys) {
            RowNode::Text(name)
        } else {
            numbered()
        }
    }
}
