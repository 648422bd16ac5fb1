//! From the server's replies to nodes, and from a row to its cells.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::Database;
use super::client::Fields;
use super::known::{Entry, Row};
use super::query::text::FALSE;
use super::query::{self, Query};
use super::table::{Column, Size};
use crate::graph::distinct;
use crate::read::is_alias;
use crate::term::{Labels, Term};
use crate::{GraphError, Node, NodeId, Triple, Value, locked};

const FEW_ROWS: usize = 1_000;

impl Database {
    pub(super) fn entries(&self, nodes: &[NodeId]) -> Result<Vec<Arc<Entry>>, GraphError> {
        let mut known = locked(&self.known);
        nodes.iter().map(|node| known.get(*node)).collect()
    }

    pub(super) fn describe(&self, nodes: &[NodeId]) -> Result<Vec<Node>, GraphError> {
        let (entries, mut joined) = (self.entries(nodes)?, self.joined_names(nodes)?);
        let node = |(node, entry): (&NodeId, &Arc<Entry>)| match &**entry {
            Entry::Cell(text, value) => {
                match self.tables.iter().find(|table| text.strip_prefix("table:") == Some(&table.name)) {
                    Some(table) => Term::Iri(text).node(
                        Labels { name: Some(table.name.clone()), aliases: vec![table.noun.clone()] },
                        None,
                    ),
                    None => Term::Text(text).node(Labels::default(), *value),
                }
            }
            Entry::Row(Row { table, id, cells }) => {
                let table = &self.tables[*table];
                let ids = table.ids.iter().filter_map(|at| table.cell(cells, *at));
                let aliases = ids.filter(|id| is_alias(id)).map(str::to_owned).collect();
                let name = match table.names().map(|names| table.cell(cells, names)) {
                    Some(Some(name)) if table.sole_names.contains(name) => {
                        return Term::Text(name).node(Labels { name: None, aliases }, None);
                    }
                    Some(name) => name.map_or_else(|| format!("row {id}"), str::to_owned),
                    None => format!("{} ({})", table.noun, joined.entry(*node).or_default().join(", ")),
                };
                Term::Iri(&table.iri(id)).node(Labels { name: Some(name), aliases }, None)
            }
        };
        Ok(nodes.iter().zip(&entries).map(node).collect())
    }

    /// For each row that only joins others, what they are called.
    fn joined_names(&self, nodes: &[NodeId]) -> Result<HashMap<NodeId, Vec<String>>, GraphError> {
        let (nodes, mut names) = (distinct(nodes), HashMap::<NodeId, Vec<String>>::new());
        for (number, table) in self.tables.iter().enumerate() {
            for &at in &table.name_parts {
                let edges = self.edges_from(&nodes, number, at)?;
                let ends = Vec::from_iter(edges.iter().flat_map(|edge| [edge.head, edge.tail]));
                for (edge, ends) in edges.iter().zip(self.entries(&ends)?.chunks_exact(2)) {
                    let Entry::Row(own) = &*ends[0] else { continue };
                    let name = if let Entry::Row(target) = &*ends[1] {
                        self.tables[target.table].called(&target.cells)
                    } else {
                        None
                    };
                    names.entry(edge.head).or_default().extend(name.or_else(|| own.cells[at].clone()));
                }
            }
        }
        Ok(names)
    }

    /// A row comes once for each of its `items`, if there are any.
    pub(super) fn add_rows(
        &self,
        number: usize,
        rows: Vec<Fields>,
        items: &[Option<String>],
    ) -> Result<Vec<NodeId>, GraphError> {
        let (table, mut known, mut copies) = (&self.tables[number], locked(&self.known), HashMap::new());
        let add = |(at, cells): (usize, Fields)| {
            if cells.len() != table.columns.len() {
                return Err(self.client.garbled());
            }
            let mut id = table.id(&cells);
            let copy = copies.entry((id.clone(), items.get(at))).and_modify(|copy| *copy += 1).or_insert(1);
            if *copy > 1 {
                id += &format!(",{copy}");
            }
            Ok(known.add(Entry::Row(Row { table: number, id, cells })))
        };
        rows.into_iter().enumerate().map(add).collect()
    }

    /// The rows of a table that pass a test.
    pub(super) fn rows_where(
        &self,
        table: usize,
        test: impl for<'d> FnOnce(&mut Query<'d>, &query::Row<'d>) -> String,
        limit: usize,
    ) -> Result<Vec<NodeId>, GraphError> {
        let mut query = Query::new(self);
        let row = query.row(table);
        let filter = test(&mut query, &row);
        if filter == FALSE {
            return Ok(Vec::new());
        }
        let (body, key) = (format!("FROM {} WHERE {filter}", row.source()), row.key().join(", "));
        let order = if key.is_empty() || row.table.size == Size::Large {
            String::new()
        } else {
            format!("ORDER BY {key}")
        };
        // Nearly always there are a few, and then they need not be counted first.
        let (texts, few) = (query.texts(&row), limit.min(FEW_ROWS));
        let mut rows = query.run(&format!("SELECT {texts} {body} {order} LIMIT {few}"))?;
        if rows.len() == few && few < limit {
            rows = query
                .run(&format!("SELECT {texts} {body} {order} {}", self.bounded(&query, &body, limit)?))?;
        }
        self.add_rows(table, rows, &[])
    }

    pub(super) fn add_cells<'a>(
        &self,
        cells: impl IntoIterator<Item = (&'a str, Option<Value>)>,
    ) -> Vec<NodeId> {
        let mut known = locked(&self.known);
        cells.into_iter().map(|(text, value)| known.add(Entry::Cell(text.to_owned(), value))).collect()
    }

    /// What each of a column's cells or items leads to: in a reference the row, if there is one.
    pub(super) fn add_tails(&self, column: &Column, texts: &[&str]) -> Result<Vec<NodeId>, GraphError> {
        let mut targets = HashMap::new();
        if let Some((table, at)) = column.refers {
            let keys = BTreeSet::from_iter(texts);
            let rows = self.rows_where(
                table,
                |query, row| {
                    let key = query.cell(row, at);
                    query.is_spelt(&key, &keys)
                },
                usize::MAX,
            )?;
            for (node, entry) in rows.iter().zip(self.entries(&rows)?) {
                if let Entry::Row(row) = &*entry {
                    targets.entry(row.cells[at].clone().unwrap_or_default()).or_insert(*node);
                }
            }
        }
        let (values, mut known) = (column.values(texts), locked(&self.known));
        let mut cell = |text: &str, value| known.add(Entry::Cell(text.to_owned(), value));
        Ok(texts
            .iter()
            .zip(values)
            .map(|(text, value)| targets.get(*text).copied().unwrap_or_else(|| cell(text, value)))
            .collect())
    }

    /// For each entry that is a cell which `column` could hold, its text.
    pub(super) fn texts_in<'a>(&self, column: &Column, entries: &'a [Arc<Entry>]) -> Vec<Option<&'a str>> {
        let cells = Vec::from_iter(entries.iter().map(|entry| match &**entry {
            Entry::Cell(text, value) => Some((text.as_str(), *value)),
            Entry::Row(_) => None,
        }));
        let texts = Vec::from_iter(cells.iter().flatten().map(|(text, _)| *text));
        let mut values = column.values(&texts).into_iter();
        cells
            .into_iter()
            .map(|cell| cell.filter(|(_, value)| values.next() == Some(*value)).map(|(text, _)| text))
            .collect()
    }

    /// The edges in one column from those of `nodes` that are its table's rows. Only a reference needs the server.
    pub(super) fn edges_from(
        &self,
        nodes: &[NodeId],
        number: usize,
        at: usize,
    ) -> Result<Vec<Triple>, GraphError> {
        let (table, entries) = (&self.tables[number], self.entries(nodes)?);
        let (column, is_naming) = (&table.columns[at], at == table.naming);
        let Some(relation) = column.relation else { return Ok(Vec::new()) };
        let cells = Vec::from_iter(nodes.iter().zip(&entries).filter_map(|(head, entry)| match &**entry {
            Entry::Row(row) if row.table == number => Some((
                *head,
                table.cell(&row.cells, at).filter(|text| !is_naming || table.is_name_apart(text)),
            )),
            _ => None,
        }));
        let items = Vec::from_iter(cells.iter().map(|(_, text)| text.map(|text| column.items(text))));
        let mut tails =
            self.add_tails(column, &Vec::from_iter(items.iter().flatten().flatten().copied()))?.into_iter();
        let mut edges = Vec::new();
        for (&(head, _), items) in cells.iter().zip(&items) {
            let own = items.as_ref().map_or(Vec::from_iter(is_naming.then_some(head)), |items| {
                tails.by_ref().take(items.len()).collect()
            });
            edges.extend(own.into_iter().map(|tail| Triple { head, relation, tail }));
        }
        Ok(edges)
    }
}
