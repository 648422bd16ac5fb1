//! Writes one query. Identifiers are quoted, and every value travels as a parameter.
//!
//! A condition is never NULL: a cell is tested only beside the test that it is filled.

mod conditions;
mod names;
pub(super) mod text;
mod values;

use std::rc::Rc;

use self::text::{all, always, any, array, not};
pub(super) use self::values::position;
use super::Database;
use super::client::Fields;
use super::field::{BETWEEN_ITEMS, Stored, trimmed};
use super::table::{Column, Origin, Table};
use crate::live::Slot;
use crate::read::{Joining, Rule};
use crate::{GraphError, Value, limits};

/// Stands on both sides of a parameter's number until the query is whole. No identifier can hold it.
const MARK: char = '\0';

type Distinct = Rc<[(String, Option<Value>)]>;

pub(super) struct Query<'d> {
    database: &'d Database,
    values: Vec<String>,
    aliases: usize,
    /// The innermost last.
    slots: Vec<(Slot, Place<'d>)>,
    distinct: Vec<(&'d Column, Distinct)>,
}

/// A table under an alias.
#[derive(Clone)]
pub(super) struct Row<'d> {
    pub(super) table: &'d Table,
    pub(super) number: usize,
    alias: String,
}

/// The tail of an edge from a row. In a naming column or a reference, it may stand for a row.
#[derive(Clone)]
pub(super) struct Cell<'d> {
    pub(super) row: Row<'d>,
    pub(super) at: usize,
    pub(super) column: &'d Column,
    /// The cell's, or in a list the item's.
    pub(super) text: String,
    /// In a list, the subquery that gives the items.
    items: Option<String>,
}

#[derive(Clone)]
pub(super) enum Place<'d> {
    Row(Row<'d>),
    Cell(Cell<'d>),
}

impl<'d> Row<'d> {
    pub(super) fn source(&self) -> String {
        format!("{} AS {}", self.table.sql, self.alias)
    }

    /// Something to sort by, if the table has a key.
    pub(super) fn key(&self) -> Vec<String> {
        self.table
            .key
            .iter()
            .filter_map(|at| Some(self.table.columns[*at].field()?.raw(&self.alias)))
            .collect()
    }
}

impl Cell<'_> {
    /// What gives one row for each edge.
    pub(super) fn source(&self) -> String {
        let items = self.items.as_ref().map(|items| format!(" CROSS JOIN LATERAL {items}"));
        self.row.source() + &items.unwrap_or_default()
    }

    pub(super) fn is_naming(&self) -> bool {
        self.at == self.row.table.naming
    }
}

impl<'d> Query<'d> {
    pub(super) fn new(database: &'d Database) -> Self {
        Self { database, values: Vec::new(), aliases: 0, slots: Vec::new(), distinct: Vec::new() }
    }

    /// Only the parameters that are still in `sql` are sent.
    pub(super) fn run(&self, sql: &str) -> Result<Vec<Fields>, GraphError> {
        let (sql, values) = self.finish(sql);
        self.database.client.query(&sql, &values)
    }

    pub(super) fn rows<const N: usize>(&self, sql: &str) -> Result<Vec<[Option<String>; N]>, GraphError> {
        let (sql, values) = self.finish(sql);
        self.database.client.rows(&sql, &values)
    }

    /// The reply to a query for one whole number.
    pub(super) fn number(&self, sql: &str) -> Result<u64, GraphError> {
        let number = self.rows(sql)?.pop().and_then(|[number]| number?.parse().ok());
        number.ok_or_else(|| self.database.client.garbled())
    }

    fn finish(&self, sql: &str) -> (String, Vec<String>) {
        let (mut finished, mut used) = (String::new(), Vec::new());
        for (at, piece) in sql.split(MARK).enumerate() {
            match piece.parse::<usize>().ok().filter(|_| at % 2 == 1) {
                None => finished += piece,
                Some(value) => {
                    used.push(self.values[value].clone());
                    finished += &format!("${}", used.len());
                }
            }
        }
        (finished, used)
    }

    fn value(&mut self, value: String, kind: &str) -> String {
        let at = self.values.iter().position(|other| *other == value).unwrap_or_else(|| {
            self.values.push(value);
            self.values.len() - 1
        });
        format!("CAST({MARK}{at}{MARK} AS {kind})")
    }

    fn is_among<T: AsRef<str>>(
        &mut self,
        sql: &str,
        kind: &str,
        items: impl IntoIterator<Item = T>,
    ) -> String {
        let items = Vec::from_iter(items.into_iter().filter(|item| !item.as_ref().contains('\0')));
        if items.is_empty() {
            return always(false);
        }
        format!("({sql} = ANY ({}))", self.value(array(items), &format!("{kind}[]")))
    }

    fn new_alias(&mut self) -> String {
        self.aliases += 1;
        format!("t{}", self.aliases)
    }

    pub(super) fn row(&mut self, number: usize) -> Row<'d> {
        Row { table: &self.database.tables[number], number, alias: self.new_alias() }
    }

    /// The cell as a whole, even in a list.
    pub(super) fn cell(&mut self, row: &Row<'d>, at: usize) -> Cell<'d> {
        let column = &row.table.columns[at];
        let text = match &column.origin {
            Origin::Field(field) => field.text(&row.alias),
            Origin::Class => self.value(row.table.class(), "text"),
            Origin::Joined(Joining::Name(parts)) => {
                format!("concat_ws(' ', {})", self.filled(row, parts).join(", "))
            }
            Origin::Joined(Joining::Key(parts)) => {
                // So that "a, b" and "c" are not "a" and "b, c".
                let parts =
                    self.filled(row, parts).into_iter().map(|part| format!("replace({part}, ',', ',,')"));
                format!("({})", Vec::from_iter(parts).join(" || ', ' || "))
            }
        };
        Cell { row: row.clone(), at, column, text, items: None }
    }

    /// The text of each of those cells, or NULL.
    fn filled(&mut self, row: &Row<'d>, columns: &[usize]) -> Vec<String> {
        let text = |at: &usize| {
            let cell = self.cell(row, *at);
            format!("CASE WHEN {} THEN {} END", self.is_filled(&cell), cell.text)
        };
        columns.iter().map(text).collect()
    }

    /// The tail of the row's edges in one column, and that there is such an edge.
    pub(super) fn tail(&mut self, row: &Row<'d>, at: usize) -> Result<(Cell<'d>, String), GraphError> {
        let cell = self.cell(row, at);
        if cell.is_naming() {
            return Ok((cell, always(true)));
        }
        let is_filled = self.is_filled(&cell);
        if !cell.column.is_list {
            return Ok((cell, is_filled));
        }
        let items = match cell.column.field().filter(|field| field.stored == Stored::Array) {
            Some(field) => {
                let (item, raw) = (trimmed("own.item"), field.raw(&row.alias));
                format!("SELECT DISTINCT {item} AS item FROM unnest({raw}) AS own(item) WHERE {item} <> ''")
            }
            None => {
                let read = self.distinct_cells(&cell)?;
                let pairs = read.iter().flat_map(|(text, _)| {
                    cell.column.items(text).into_iter().map(move |item| (text.as_str(), item))
                });
                let (texts, items): (Vec<_>, Vec<_>) = pairs.unzip();
                let [texts, items] = [texts, items].map(|side| self.value(array(side), "text[]"));
                format!(
                    "SELECT own.item FROM unnest({texts}, {items}) AS own(cell, item) WHERE own.cell = {}",
                    cell.text
                )
            }
        };
        let alias = self.new_alias();
        Ok((
            Cell { text: format!("{alias}.item"), items: Some(format!("({items}) AS {alias}")), ..cell },
            is_filled,
        ))
    }

    /// The text of each of the row's cells.
    pub(super) fn texts(&mut self, row: &Row<'d>) -> String {
        Vec::from_iter((0..row.table.columns.len()).map(|at| self.cell(row, at).text)).join(", ")
    }

    pub(super) fn is_filled(&mut self, cell: &Cell<'d>) -> String {
        let (column, stored) = (cell.column, cell.column.stored());
        if let Origin::Class = column.origin {
            return always(true);
        }
        let raw = column.field().map_or_else(|| cell.text.clone(), |field| field.raw(&cell.row.alias));
        let is_possible = |marker: &&String| stored.may_spell(marker);
        let [in_any_case, as_spelt] = column
            .rule
            .as_ref()
            .map_or([&[][..]; 2], Rule::markers)
            .map(|markers| markers.iter().filter(is_possible));
        let is_marked = match stored {
            // Casting each number to text would be most of a scan's work.
            Stored::Decimal { .. } | Stored::Real | Stored::Double => {
                let is_nan =
                    if column.is_missing("NaN") { format!("({raw} = 'NaN')") } else { always(false) };
                let numbers = in_any_case.chain(as_spelt).filter(|marker| stored.value(marker).is_some());
                any([is_nan, self.is_spelt(cell, numbers)])
            }
            _ => any([
                self.is_spelt(cell, as_spelt),
                self.is_among(&format!("lower({})", cell.text), "text", in_any_case),
            ]),
        };
        all([format!("({raw} IS NOT NULL)"), not(&is_marked)])
    }

    /// That a cell which is not NULL has one of these texts, in a form that an index serves.
    pub(super) fn is_spelt<T: AsRef<str>>(
        &mut self,
        cell: &Cell<'d>,
        texts: impl IntoIterator<Item = T>,
    ) -> String {
        if cell.items.is_some() {
            return self.is_among(&cell.text, "text", texts);
        }
        if let Origin::Class = cell.column.origin {
            return always(texts.into_iter().any(|text| text.as_ref() == cell.row.table.class()));
        }
        let stored = cell.column.stored();
        let texts = texts.into_iter().filter(|text| stored.may_spell(text.as_ref()));
        match cell.column.field().zip(stored.exact_type()) {
            Some((field, kind)) => self.is_among(&field.raw(&cell.row.alias), kind, texts),
            None => self.is_among(&cell.text, "text", texts),
        }
    }

    /// That the row has, in those columns, the cells of one of `wanted`. An empty text stands for NULL too.
    pub(super) fn has_cells(&mut self, row: &Row<'d>, columns: &[usize], wanted: &[Vec<&str>]) -> String {
        let (mut tests, mut texts) = (Vec::new(), Vec::new());
        for (part, at) in columns.iter().enumerate() {
            let cell = self.cell(row, *at);
            if row.table.key.contains(at) {
                tests.push(self.is_spelt(&cell, wanted.iter().map(|cells| cells[part])));
            }
            texts.push(format!("coalesce({}, '')", cell.text));
        }
        if columns.len() > 1 || tests.is_empty() {
            let joined = texts.join(&format!(" || chr({}) || ", u32::from(BETWEEN_ITEMS)));
            let wanted = wanted.iter().map(|cells| cells.join(&BETWEEN_ITEMS.to_string()));
            tests.push(self.is_among(&format!("({joined})"), "text", wanted));
        }
        all(tests)
    }

    /// That a naming cell is the row itself.
    pub(super) fn is_own_row(&mut self, cell: &Cell<'d>) -> String {
        if !cell.is_naming() {
            return always(false);
        }
        let is_apart = if cell.column.has_values() || cell.column.refers.is_some() {
            always(true)
        } else {
            self.is_spelt(cell, &cell.row.table.shared_names)
        };
        not(&all([self.is_filled(cell), is_apart]))
    }

    /// What each of the column's cells means, as the server has them now.
    fn distinct_cells(&mut self, cell: &Cell<'d>) -> Result<Distinct, GraphError> {
        let column = cell.column;
        if let Some((_, read)) = self.distinct.iter().find(|(other, _)| std::ptr::eq(*other, column)) {
            return Ok(Rc::clone(read));
        }
        let row = self.row(cell.row.number);
        let cell = self.cell(&row, cell.at);
        let (is_filled, most) = (self.is_filled(&cell), limits::WORDED_VALUES);
        let sql = format!(
            "SELECT DISTINCT {} FROM {} WHERE {is_filled} LIMIT {}",
            cell.text,
            row.source(),
            most + 1
        );
        let texts = Vec::from_iter(self.rows(&sql)?.into_iter().filter_map(|[text]| text));
        if texts.len() > most {
            let (title, table) = (column.rule.as_ref().map_or("", Rule::title), &row.table.name);
            let what = format!(
                "distinct cells in {title:?} of {table}, which holds text; cast it to a number, a date or an array in a view"
            );
            return Err(self.database.client.error(limits::past(most, &what)));
        }
        let values = column.values(&Vec::from_iter(texts.iter().map(String::as_str)));
        let read = Distinct::from_iter(texts.into_iter().zip(values));
        self.distinct.push((column, Rc::clone(&read)));
        Ok(read)
    }
}
