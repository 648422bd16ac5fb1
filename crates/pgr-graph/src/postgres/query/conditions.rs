//! A [`Condition`] as SQL.

use std::collections::BTreeSet;

use super::text::{FALSE, all, always, any, exists, not};
use super::{Cell, Place, Query, Row};
use crate::live::{Asked, Condition, HEAD, Link, Slot, TAIL, Unanswered};
use crate::postgres::known::Entry;
use crate::{Direction, NodeId};

impl<'d> Query<'d> {
    /// That the edge to `tail` meets the condition.
    pub(in crate::postgres) fn meets(&mut self, tail: &Cell<'d>, condition: &Condition) -> Asked<String> {
        self.given(&[(HEAD, Place::Row(tail.row.clone())), (TAIL, Place::Cell(tail.clone()))], condition)
    }

    fn given(&mut self, slots: &[(Slot, Place<'d>)], condition: &Condition) -> Asked<String> {
        self.slots.extend_from_slice(slots);
        let sql = self.condition(condition);
        self.slots.truncate(self.slots.len() - slots.len());
        sql
    }

    fn place(&self, slot: Slot) -> Asked<Place<'d>> {
        self.slots
            .iter()
            .rfind(|(own, _)| *own == slot)
            .map(|(_, place)| place.clone())
            .ok_or(Unanswered::Declined)
    }

    fn condition(&mut self, condition: &Condition) -> Asked<String> {
        let mut each =
            |parts: &[Condition]| parts.iter().map(|part| self.condition(part)).collect::<Asked<Vec<_>>>();
        match condition {
            Condition::Always(holds) => Ok(always(*holds)),
            Condition::All(parts) => each(parts).map(all),
            Condition::Any(parts) => each(parts).map(any),
            Condition::Not(inner) => Ok(not(&self.condition(inner)?)),
            Condition::Edge(link, then) => self.edge(link, then),
            Condition::Among(slot, nodes) => self.among(&self.place(*slot)?, nodes),
            Condition::Spelt(slot, text) => {
                self.called(&self.place(*slot)?, &|query, cell| Ok(query.is_spelt(cell, [text])))
            }
            Condition::Contains(slot, words) => {
                self.called(&self.place(*slot)?, &|query, cell| query.contains(cell, words))
            }
            Condition::Yearly(slot, scale, outcomes) => {
                self.stands(&self.place(*slot)?, scale, outcomes, Self::on_days)
            }
            Condition::Same(a, b) => self.same(&self.place(*a)?, &self.place(*b)?),
            Condition::Stands(slot, scale, outcomes) => {
                self.stands(&self.place(*slot)?, scale, outcomes, Self::within)
            }
            Condition::Ordered(a, b, outcomes) => {
                self.ordered([&self.place(*a)?, &self.place(*b)?], outcomes)
            }
        }
    }

    fn edge(&mut self, link: &Link, then: &Condition) -> Asked<String> {
        let from = self.place(link.from).ok();
        if let (Some(from), Direction::Forward) = (&from, link.direction) {
            return self.as_row(from, &mut |query, row| {
                let each = row.table.columns_of(&link.relations).into_iter().map(|at| {
                    query.has_edge(row, at, |query, tail| {
                        query.given(&[(link.to, Place::Cell(tail.clone()))], then)
                    })
                });
                each.collect::<Asked<Vec<_>>>().map(any)
            });
        }
        let mut each = Vec::new();
        for (table, at) in self.database.columns_of(&link.relations) {
            if let Some(Place::Row(row)) = &from
                && (row.number, row.table.names()) == (table, Some(at))
            {
                let name = self.cell(row, at);
                each.push(all([
                    self.is_own_row(&name),
                    self.given(&[(link.to, Place::Row(row.clone()))], then)?,
                ]));
                continue;
            }
            let row = self.row(table);
            let found = self.has_edge(&row, at, |query, tail| {
                let [head, tail] = [Place::Row(row.clone()), Place::Cell(tail.clone())];
                match (&from, link.direction) {
                    (Some(from), _) => {
                        Ok(all([query.same(from, &tail)?, query.given(&[(link.to, head)], then)?]))
                    }
                    (None, Direction::Forward) => query.given(&[(link.from, head), (link.to, tail)], then),
                    (None, Direction::Backward) => query.given(&[(link.from, tail), (link.to, head)], then),
                }
            })?;
            each.push(exists(&row.source(), found));
        }
        Ok(any(each))
    }

    /// That the row has an edge in that column whose tail passes the test.
    pub(in crate::postgres) fn has_edge(
        &mut self,
        row: &Row<'d>,
        at: usize,
        test: impl FnOnce(&mut Self, &Cell<'d>) -> Asked<String>,
    ) -> Asked<String> {
        let (tail, is_there) = self.tail(row, at)?;
        let passes = test(self, &tail)?;
        Ok(all([is_there, tail.items.map_or(passes.clone(), |items| exists(&items, passes))]))
    }

    /// That `place` stands for a row which passes the test.
    pub(in crate::postgres) fn as_row(
        &mut self,
        place: &Place<'d>,
        test: &mut dyn FnMut(&mut Self, &Row<'d>) -> Asked<String>,
    ) -> Asked<String> {
        Ok(match place {
            Place::Row(row) => test(self, row)?,
            Place::Cell(cell) => match (cell.column.refers, self.is_own_row(cell)) {
                (Some((table, at)), is_own_row) => {
                    let own = if is_own_row == FALSE {
                        is_own_row
                    } else {
                        all([is_own_row, test(self, &cell.row)?])
                    };
                    let row = self.row(table);
                    let key = self.cell(&row, at);
                    any([own, exists(&row.source(), all([are_alike(cell, &key), test(self, &row)?]))])
                }
                (None, is_row) if is_row == FALSE => is_row,
                (None, is_row) => all([is_row, test(self, &cell.row)?]),
            },
        })
    }

    /// That it stands for no row. A reference may lead nowhere.
    pub(in crate::postgres) fn is_cell(&mut self, cell: &Cell<'d>) -> Asked<String> {
        Ok(not(&self.as_row(&Place::Cell(cell.clone()), &mut |_, _| Ok(always(true)))?))
    }

    /// That the cell, or the name of the row that `place` stands for, passes the test.
    fn called(
        &mut self,
        place: &Place<'d>,
        test: &dyn Fn(&mut Self, &Cell<'d>) -> Asked<String>,
    ) -> Asked<String> {
        let by_name = self.as_row(place, &mut |query, row| {
            let name = query.cell(row, row.table.names().ok_or(Unanswered::Declined)?);
            Ok(all([query.is_filled(&name), test(query, &name)?]))
        })?;
        let Place::Cell(cell) = place else { return Ok(by_name) };
        Ok(any([by_name, all([self.is_cell(cell)?, test(self, cell)?])]))
    }

    fn same(&mut self, a: &Place<'d>, b: &Place<'d>) -> Asked<String> {
        match (a, b) {
            (Place::Row(a), Place::Row(b)) if a.number != b.number || a.alias == b.alias => {
                Ok(always(a.number == b.number))
            }
            (Place::Row(a), Place::Row(_)) if a.table.key.is_empty() => Err(Unanswered::Declined),
            (Place::Row(a), Place::Row(b)) => {
                Ok(all(a.key().iter().zip(b.key()).map(|(a, b)| format!("({a} = {b})"))))
            }
            (Place::Row(row), Place::Cell(cell)) | (Place::Cell(cell), Place::Row(row)) => {
                match cell.column.refers {
                    Some((table, at)) if table == row.number => Ok(are_alike(cell, &self.cell(row, at))),
                    Some(_) => Ok(always(false)),
                    None => {
                        let other = Place::Row(row.clone());
                        self.as_row(&Place::Cell(cell.clone()), &mut |query, own| {
                            query.same(&Place::Row(own.clone()), &other)
                        })
                    }
                }
            }
            (Place::Cell(x), Place::Cell(y)) if x.column.refers == y.column.refers => Ok(are_alike(x, y)),
            (Place::Cell(x), _) => {
                let (reference, other) = if x.column.refers.is_some() { (a, b) } else { (b, a) };
                self.as_row(reference, &mut |query, row| query.same(&Place::Row(row.clone()), other))
            }
        }
    }

    pub(in crate::postgres) fn among(&mut self, place: &Place<'d>, nodes: &[NodeId]) -> Asked<String> {
        let entries = self.database.entries(nodes)?;
        let rows_of = |table: usize| {
            entries.iter().filter_map(move |entry| match &**entry {
                Entry::Row(row) if row.table == table => Some(row),
                _ => None,
            })
        };
        let is_listed = match place {
            Place::Cell(cell @ Cell { column, .. }) if column.refers.is_some() => {
                let keys = column
                    .refers
                    .into_iter()
                    .flat_map(|(table, at)| rows_of(table).filter_map(move |row| row.cells[at].as_ref()));
                let is_filled = if cell.is_naming() { self.is_filled(cell) } else { always(true) };
                all([is_filled, self.is_spelt(cell, keys)])
            }
            _ => self.as_row(place, &mut |query, row| {
                query.is_one_of(row, rows_of(row.number).map(|own| &own.cells).collect())
            })?,
        };
        let Place::Cell(cell) = place else { return Ok(is_listed) };
        let texts = self.database.texts_in(cell.column, &entries).into_iter().flatten();
        let is_spelt = self.is_spelt(cell, texts);
        Ok(any([is_listed, all([self.is_cell(cell)?, is_spelt])]))
    }

    fn is_one_of(&mut self, row: &Row<'d>, rows: Vec<&Vec<Option<String>>>) -> Asked<String> {
        let table = row.table;
        let columns =
            if table.key.is_empty() { (0..table.columns.len()).collect() } else { table.key.clone() };
        let wanted = Vec::from_iter(
            rows.iter().map(|cells| columns.iter().map(|at| cells[*at].as_deref().unwrap_or("")).collect()),
        );
        if table.key.is_empty() && !wanted.is_empty() {
            // Equal rows cannot be told apart, so all of them must be meant.
            let other = self.row(row.number);
            let is_equal = self.has_cells(&other, &columns, &wanted);
            if self.number(&format!("SELECT count(*) FROM {} WHERE {is_equal}", other.source()))?
                > wanted.len() as u64
            {
                return Err(Unanswered::Declined);
            }
        }
        Ok(self.has_cells(row, &columns, &Vec::from_iter(BTreeSet::from_iter(wanted))))
    }
}

/// That two cells have one text.
pub(super) fn are_alike(a: &Cell<'_>, b: &Cell<'_>) -> String {
    let exact = |cell: &Cell<'_>| {
        let field = cell.column.field().filter(|_| cell.items.is_none())?;
        Some((field.stored.exact_type()?, field.raw(&cell.row.alias)))
    };
    let (x, y) = match (exact(a), exact(b)) {
        (Some((kind, x)), Some((other, y))) if kind == other => (x, y),
        _ => (a.text.clone(), b.text.clone()),
    };
    format!("({x} = {y} AND {x} IS NOT NULL AND {y} IS NOT NULL)")
}
