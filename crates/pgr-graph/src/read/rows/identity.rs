//! Gives each row a node of its own.
//!
//! A row is the text node of its name, so that any cell or triple that spells the name leads to it. Where the
//! name is shared, missing, or could be a value, the row is an IRI with the name as its label.

use std::fmt::Write;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::title::is_among;
use super::{Table, keys, typing};
use crate::term::Term;

/// The nodes of one table's rows.
pub(super) struct RowNodes {
    /// For each distinct name.
    forms: Vec<Form>,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// The name itself.
    Text,
    /// `row:product id=2`, which is one node in every table with that key.
    Keyed,
    /// `row:products/2`, the second row.
    Numbered,
}

pub(super) fn of_rows(tables: &[Table], has_triples: bool) -> Vec<RowNodes> {
    let mut all = Vec::from_iter(tables.iter().map(|table| RowNodes { forms: forms(table, has_triples) }));
    let mut owners: HashMap<&str, Vec<(usize, usize)>> = HashMap::default();
    for (at, table) in tables.iter().enumerate() {
        let names = &table.columns[table.naming.column];
        // Text nodes with one label would be taken for one thing. They are needed only to join other files.
        let mut others = tables.iter().enumerate().filter(|(other, _)| *other != at);
        if !has_triples
            && !others.any(|(_, other)| other.columns[other.naming.column].title.words == names.title.words)
        {
            for labels in table.naming.labels.iter().map(|(column, _)| &table.columns[*column]) {
                let is_namesake =
                    |row: &usize| labels.cell(*row).is_some_and(|cell| labels.cells.counts[cell] > 1);
                for row in (0..table.rows).filter(is_namesake) {
                    all[at].forms[names.cells.of_row[row] as usize] = Form::Numbered;
                }
            }
        }
        if tables.len() == 1 || names.reference.is_some() {
            continue;
        }
        let is_rival: Vec<bool> = tables[..at].iter().map(|other| !are_parts_of_one(table, other)).collect();
        // An id that is a number is no other row's name.
        let is_name = |name: &str| table.naming.is_key || !keys::is_whole_number(name);
        for (cell, name, _) in names.filled().filter(|(_, name, _)| is_name(name)) {
            let earlier = owners.entry(name).or_default();
            for &(other, other_cell) in earlier.iter() {
                let forms = [all[other].forms[other_cell], all[at].forms[cell]];
                if is_rival[other] || forms.contains(&Form::Numbered) {
                    all[other].forms[other_cell] = Form::Numbered;
                    all[at].forms[cell] = Form::Numbered;
                }
            }
            earlier.push((at, cell));
        }
    }
    all
}

fn forms(table: &Table, has_triples: bool) -> Vec<Form> {
    let names = &table.columns[table.naming.column];
    // Triples may refer to the keys, which must then stay text.
    let has_plain_keys = has_triples && table.naming.is_key;
    // Product 2 is not supplier 2, but is product 2 of another table with the key `product_id`.
    let is_own_space = table.naming.is_key && names.title.words != "id";
    let form = |(cell, rows): (usize, &u32)| match rows {
        1 if names.reference.is_some() => Form::Numbered,
        1 if has_plain_keys || !(names.has_values() || typing::could_be_value(names.cells.text(cell))) => {
            Form::Text
        }
        1 if is_own_space => Form::Keyed,
        _ => Form::Numbered,
    };
    names.cells.counts.par_iter().enumerate().map(form).collect()
}

/// Whether two tables say different things about the same rows: those that the user's key names, or those of a
/// title such as `country` that has mostly the same names in both.
fn are_parts_of_one(table: &Table, other: &Table) -> bool {
    let mut others = table.columns.iter().enumerate().filter(|(at, _)| *at != table.naming.column);
    if others.any(|(_, own)| other.columns.iter().any(|theirs| theirs.title.text == own.title.text)) {
        return false;
    }
    let (own, theirs) = (&table.columns[table.naming.column], &other.columns[other.naming.column]);
    let are_alike = || {
        let names = HashSet::from_iter(theirs.texts());
        own.texts().filter(|name| names.contains(name)).count() * 2 >= table.rows.min(other.rows)
    };
    let is_general = own.title.ends_in("name title") || is_among(&own.title.words, "id code key no label");
    (table.naming.is_key && other.naming.is_key)
        || (own.title.words == theirs.title.words && !is_general && are_alike())
}

impl RowNodes {
    /// `iri` is room to write in.
    pub(super) fn get<'a>(&self, table: &'a Table, row: usize, iri: &'a mut String) -> Term<'a> {
        let names = &table.columns[table.naming.column];
        iri.clear();
        _ = match names.cell(row).map(|cell| (self.forms[cell], names.cells.text(cell))) {
            Some((Form::Text, name)) => return Term::Text(name),
            Some((Form::Keyed, name)) => write!(iri, "row:{}={name}", names.title.words),
            _ => write!(iri, "row:{}/{}", table.source.name, row + 1),
        };
        Term::Iri(iri)
    }
}
