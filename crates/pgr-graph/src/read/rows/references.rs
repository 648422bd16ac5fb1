//! Finds the columns whose cells are the names or ids of rows: as the user says, else as a schema declares, else
//! as titles and values show.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::evidence::{self, Evidence, Place, Referrer, Strength};
use super::grid::{Cells, ForeignKey};
use super::keys::{self, Rows};
use super::typing::Typed;
use super::{Table, is_same_name};
use crate::ColumnKind;

/// So many distinct cells are tried on a key before all are.
const TRIED_FIRST: usize = 64;

/// Where a column's cells lead.
pub(super) struct Reference {
    pub(super) table: usize,
    /// The column of that table whose cells they are, unless the key has several.
    pub(super) key: Option<usize>,
    pub(super) is_inferred: bool,
    /// The row of each distinct cell, or in a list of each of its items.
    rows: Vec<Option<u32>>,
    /// In a list, where each distinct cell's rows end.
    ends: Vec<usize>,
}

impl Reference {
    fn new(column: &Typed, (table, key): (usize, Option<usize>), keys: &Rows, is_inferred: bool) -> Self {
        let (mut rows, mut ends) = (Vec::new(), Vec::new());
        for text in column.cells.distinct() {
            rows.extend(column.items(text).map(|item| keys.get(item)));
            ends.extend(column.separator.map(|_| rows.len()));
        }
        Self { table, key, is_inferred, rows, ends }
    }

    /// One for each of the cell's [items](Typed::items).
    pub(super) fn rows(&self, cell: usize) -> &[Option<u32>] {
        match self.ends.get(cell) {
            Some(end) => &self.rows[cell.checked_sub(1).map_or(0, |previous| self.ends[previous])..*end],
            None => &self.rows[cell..=cell],
        }
    }
}

/// A column by which a table's rows may be referred to.
struct Key<'a> {
    table: usize,
    column: usize,
    rows: OnceLock<Rows<'a>>,
}

struct Finder<'a> {
    tables: &'a [Table<'a>],
    keys: Vec<Key<'a>>,
}

/// A reference, and the column that it belongs to.
enum Found {
    At(usize, Reference),
    /// A key of several columns gets a column of its own, so that each of them keeps its values.
    Joined(Box<Typed>, Reference),
}

pub(super) fn mark(tables: &mut [Table]) {
    let keys = (0..tables.len()).flat_map(|table| {
        keys::all(tables, table).into_iter().map(move |column| Key { table, column, rows: OnceLock::new() })
    });
    let finder = Finder { tables, keys: keys.collect() };
    let all: Vec<_> = (0..tables.len()).into_par_iter().map(|at| finder.of_table(at)).collect();
    for (table, found) in tables.iter_mut().zip(all) {
        for found in found {
            let (at, reference) = match found {
                Found::At(at, reference) => (at, reference),
                Found::Joined(column, reference) => {
                    table.columns.push(*column);
                    (table.columns.len() - 1, reference)
                }
            };
            table.columns[at].refer(reference);
        }
    }
    for table in tables.iter() {
        for column in &table.columns {
            if let Some(reference) = &column.reference
                && let Some((_, text, _)) = column.filled().find(|(cell, ..)| column.is_unread(*cell))
            {
                let (title, target) = (&column.title.text, &tables[reference.table].source.name);
                let text = String::from_iter(text.chars().take(40));
                table.note(format!("{title:?}: cells such as {text:?} stand for no one row of {target:?}"));
            }
        }
    }
}

impl<'a> Finder<'a> {
    fn rows<'k>(&self, key: &'k Key<'a>) -> &'k Rows<'a> {
        key.rows.get_or_init(|| Rows::by(&self.tables[key.table].columns[key.column]))
    }

    fn of_table(&self, at: usize) -> Vec<Found> {
        let (table, mut found) = (&self.tables[at], Vec::new());
        let (source, correction) = (&table.source, &table.source.correction);
        let mut is_settled = vec![false; table.columns.len()];
        correction
            .plain
            .iter()
            .filter_map(|title| table.position(title))
            .for_each(|own| is_settled[own] = true);
        let given = correction.foreign_keys.iter().map(|key| (key, true));
        for (foreign, is_users) in given.chain(source.foreign_keys.iter().map(|key| (key, false))) {
            let columns = foreign.columns.iter().map(|title| table.position(title));
            let Some(columns) = columns.collect::<Option<Vec<usize>>>() else { continue };
            if let [own] = columns[..] {
                let column = &table.columns[own];
                let is_retyped =
                    column.is_given && !matches!(column.kind, ColumnKind::Reference | ColumnKind::List);
                if std::mem::replace(&mut is_settled[own], true) || (is_retyped && !is_users) {
                    continue;
                }
            }
            match self.declared(at, &columns, foreign, is_users) {
                Ok(reference) => found.push(reference),
                Err(problem) => table.note(format!("{:?} {problem}", foreign.columns.join(", "))),
            }
        }
        // A schema that declares some of a table's references is overruled only by a title that names a table.
        let least = if source.foreign_keys.is_empty() { Strength::Values } else { Strength::Name };
        for own in (0..table.columns.len()).filter(|own| !is_settled[*own]) {
            found.extend(self.inferred(at, own, least).map(|reference| Found::At(own, reference)));
        }
        found
    }

    fn declared(
        &self,
        at: usize,
        columns: &[usize],
        foreign: &ForeignKey,
        is_users: bool,
    ) -> Result<Found, String> {
        let (table, wanted) = (&self.tables[at], &foreign.table);
        let named = (0..self.tables.len()).rev().filter(|other| self.tables[*other].is_called(wanted));
        let closeness = |other: &usize| {
            let other = &self.tables[*other];
            (other.file.number == table.file.number, other.own_name == *wanted)
        };
        let to =
            named.max_by_key(closeness).ok_or(format!("refers to {wanted:?}, of which no row was read"))?;
        let target = &self.tables[to];
        let titles =
            if foreign.keys.is_empty() && !is_users { &target.source.primary_key } else { &foreign.keys };
        let position = |title: &String| {
            target.position(title).ok_or(format!("refers to the column {title:?}, which {wanted:?} lacks"))
        };
        match (columns, &titles.iter().map(position).collect::<Result<Vec<_>, _>>()?[..]) {
            (&[own], &[key]) => {
                let rows = Rows::by(&target.columns[key]);
                Ok(Found::At(own, Reference::new(&table.columns[own], (to, Some(key)), &rows, false)))
            }
            (&[own], []) => {
                let column = &table.columns[own];
                let keys = self.keys.iter().rev().filter(|key| key.table == to);
                let keys = keys.filter(|key| (key.table, key.column) != (at, own));
                let key = keys.max_by_key(|key| (self.share(at, own, key) * 100.0) as u32);
                let key = key.ok_or(format!("refers to {wanted:?}, which has no key"))?;
                Ok(Found::At(own, Reference::new(column, (to, Some(key.column)), self.rows(key), false)))
            }
            (_, keys) if keys.len() == columns.len() && !keys.is_empty() => {
                let is_taken =
                    table.columns.iter().any(|own| is_same_name(&own.title.text, &target.noun.words));
                let title = if is_taken { foreign.columns.join(", ") } else { target.noun.words.clone() };
                let (column, key) = (joined(title, table, columns), joined(String::new(), target, keys));
                let reference = Reference::new(&column, (to, None), &Rows::by(&key), false);
                Ok(Found::Joined(Box::new(column), reference))
            }
            _ => Err(format!("refers to {wanted:?}, whose key has another number of columns")),
        }
    }

    fn inferred(&self, at: usize, own: usize, least: Strength) -> Option<Reference> {
        let (table, column) = (&self.tables[at], &self.tables[at].columns[own]);
        let is_possible = match column.kind {
            kind if column.is_given => kind == ColumnKind::Reference,
            ColumnKind::Date => false,
            // The user's key joins tables by their nodes.
            _ => column.unit.is_none() && !(table.naming.is_key && table.naming.column == own),
        };
        if !is_possible {
            return None;
        }
        let is_number = |item: &str| item.parse::<f64>().is_ok();
        let are_numbers = column.share(|_, text| column.items(text).all(is_number)) > 0.5;
        let referrer = Referrer::new(Place { table, column: own }, are_numbers);
        let others = self.keys.iter().rev().filter(|key| (key.table, key.column) != (at, own));
        let fitting = others.filter_map(|key| {
            let to = Place { table: &self.tables[key.table], column: key.column };
            let weighed = evidence::weigh(&referrer, to);
            let Evidence { strength, share: needed } = match weighed {
                _ if column.is_given => {
                    Evidence { strength: weighed.map_or(Strength::Values, |own| own.strength), share: 1e-9 }
                }
                _ => weighed.filter(|own| own.strength >= least && self.has_a_chance(column, key))?,
            };
            let share = Some(self.share(at, own, key)).filter(|share| *share >= needed)?;
            Some(((strength, (share * 100.0) as u32, to.table.file.number == table.file.number), key))
        });
        let (_, key) = fitting.max_by_key(|(fit, _)| *fit)?;
        Some(Reference::new(column, (key.table, Some(key.column)), self.rows(key), !column.is_given))
    }

    /// Whether some of the column's cells are among the keys. It spares looking up all of them.
    fn has_a_chance(&self, column: &Typed, key: &Key<'a>) -> bool {
        let distinct = column.cells.counts.len();
        let tried = (0..distinct).step_by(distinct.div_ceil(TRIED_FIRST).max(1));
        tried
            .flat_map(|cell| column.items(column.cells.text(cell)))
            .any(|item| self.rows(key).get(item).is_some())
    }

    /// The part of a column's items that are keys of other rows.
    fn share(&self, at: usize, own: usize, key: &Key<'a>) -> f64 {
        let (column, rows) = (&self.tables[at].columns[own], self.rows(key));
        let (mut found, mut all) = (0, 0);
        for (cell, text, count) in column.filled() {
            for item in column.items(text) {
                match rows.get(item) {
                    // A head of a firm may be their own manager, but a copy of the key refers to nothing.
                    Some(row) if key.table == at && count == 1 && column.cell(row as usize) == Some(cell) => {
                    }
                    Some(_) => found += count,
                    // They often stand for "nobody".
                    None if matches!(item, "0" | "-1") && column.title.is_id() => continue,
                    None => {}
                }
                all += count;
            }
        }
        found as f64 / all.max(1) as f64
    }
}

/// A row that lacks one of the cells has no value.
fn joined(title: String, table: &Table, columns: &[usize]) -> Typed {
    let texts = (0..table.rows).map(|row| {
        let parts = columns.iter().map(|at| {
            let part = keys::as_key(table.columns[*at].in_row(row)?);
            Some(if part.contains([',', '"']) { format!("{part:?}") } else { part.to_owned() })
        });
        parts.collect::<Option<Vec<_>>>().unwrap_or_default().join(", ")
    });
    Typed::text(title, Cells::from_texts(texts))
}
