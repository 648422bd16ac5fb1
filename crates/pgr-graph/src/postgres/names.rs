//! Finds rows and cells by their spellings, names and values.
//!
//! A program says which column it means, so its constants are searched for in full. The words of a text could be in
//! any column: they are found in the sample, and on the server as far as a table's size allows.

use std::collections::BTreeSet;

use super::Database;
use super::field::Stored;
use super::known::Entry;
use super::query::text::{all, any};
use super::query::{Cell, Query};
use super::select::Test;
use super::table::{Column, Size};
use crate::graph::distinct;
use crate::live::{Asked, Condition, TAIL};
use crate::name::given_name_first;
use crate::spellings;
use crate::{ColumnKind, Direction, Graph, GraphError, Node, NodeId, RelationId, Value, name_key};

/// Of each table, for the words of a text. A name that more rows have picks out none of them.
const MOST_NAMESAKES: usize = 1_000;

/// How rows are sought.
#[derive(Clone, Copy)]
enum Sought<'a> {
    Spelt(&'a [String]),
    /// Keys, with their likely spellings.
    Named(&'a [&'a str], &'a [String]),
    Words(&'a str),
}

impl Database {
    /// The nodes that pass the test, in order.
    fn those(&self, nodes: &[NodeId], test: impl Fn(&Node) -> bool) -> Result<Vec<NodeId>, GraphError> {
        let nodes = distinct(nodes);
        Ok(nodes
            .iter()
            .zip(self.describe(&nodes)?)
            .filter(|(_, node)| test(node))
            .map(|(id, _)| *id)
            .collect())
    }

    /// For each of the keys, those of the nodes that it finds, in order.
    fn by_key(&self, nodes: &[NodeId], keys: &[&str]) -> Result<Vec<Vec<NodeId>>, GraphError> {
        let (nodes, mut found) = (distinct(nodes), vec![Vec::new(); keys.len()]);
        for ((node, described), entry) in nodes.iter().zip(self.describe(&nodes)?).zip(self.entries(&nodes)?)
        {
            let turned = given_name_first(&described.spelling);
            let mut own = Vec::from_iter(described.names.iter().chain(&turned).map(|name| name_key(name)));
            if let Entry::Row(row) = &*entry {
                let table = &self.tables[row.table];
                table.handles.each(
                    |at| table.cell(&row.cells, *at),
                    &mut String::new(),
                    |handle| own.push(name_key(handle)),
                );
            }
            for (key, found) in keys.iter().zip(&mut found) {
                found.extend((!key.is_empty() && own.iter().any(|own| own == key)).then_some(node));
            }
        }
        Ok(found)
    }

    /// How the sample, the text in hand and habit spell names with these keys.
    fn likely_spellings(&self, keys: &[&str]) -> Result<Vec<String>, GraphError> {
        let mut likely = BTreeSet::from_iter(keys.iter().flat_map(|key| spellings::of_name(key)));
        for node in self.sample.nodes(&self.sample.find_names(keys)?.concat())? {
            likely.extend(node.names.into_iter().chain([node.spelling]));
        }
        Ok(likely.into_iter().collect())
    }

    fn rows_sought(&self, table: usize, sought: Sought, limit: usize) -> Result<Vec<NodeId>, GraphError> {
        self.rows_where(
            table,
            |query, row| {
                let ids = if let Sought::Spelt(_) = sought { &[][..] } else { &row.table.ids };
                let mut tests = Vec::from_iter(row.table.names().iter().chain(ids).map(|at| {
                    let cell = query.cell(row, *at);
                    is_sought(query, &cell, sought)
                }));
                if let (Sought::Named(_, spellings), Some((key, noun))) =
                    (sought, &row.table.handles.numbered)
                {
                    let (key, start) = (query.cell(row, *key), format!("{} ", name_key(noun)));
                    tests.push(
                        query.is_spelt(
                            &key,
                            spellings
                                .iter()
                                .filter_map(|text| Some(name_key(text).strip_prefix(&start)?.to_owned())),
                        ),
                    );
                }
                any(tests)
            },
            limit,
        )
    }

    fn row_with_iri(&self, number: usize, iri: &str) -> Result<Vec<NodeId>, GraphError> {
        let table = &self.tables[number];
        let Some(cells) = table.located_by(iri) else { return Ok(Vec::new()) };
        let wanted = [Vec::from_iter(cells.iter().map(String::as_str))];
        let rows = self.rows_where(
            number,
            |query, row| query.has_cells(row, table.locating(), &wanted),
            usize::MAX,
        )?;
        let is_it = |entry: &Entry| matches!(entry, Entry::Row(row) if table.iri(&row.id) == iri);
        Ok(rows
            .iter()
            .zip(self.entries(&rows)?)
            .filter(|(_, entry)| is_it(entry))
            .map(|(node, _)| *node)
            .collect())
    }

    pub(super) fn starts_of(
        &self,
        text: &str,
        relation: RelationId,
        direction: Direction,
        is_exact: bool,
    ) -> Asked<Vec<NodeId>> {
        let (mut tables, mut columns) = (BTreeSet::new(), Vec::new());
        for (number, at) in self.columns_of(&[relation]) {
            let (table, is_forward) = (&self.tables[number], direction == Direction::Forward);
            let is_own_name = Some(at) == table.names() && !table.columns[at].has_values();
            tables.extend(if is_forward || is_own_name {
                Some(number)
            } else {
                table.columns[at].refers.map(|(target, _)| target)
            });
            let has_names = !table.columns[at].is_measured || table.key == [at];
            // A reference that leads nowhere is an id, and has one spelling.
            let is_searched = !is_forward && has_names && (is_exact || table.columns[at].refers.is_none());
            columns.extend(is_searched.then_some((number, at)));
        }
        let key = name_key(text);
        if key.is_empty() && !is_exact {
            return Ok(Vec::new());
        }
        let (keys, mut texts) = ([key.as_str()], vec![text.to_owned()]);
        texts.extend(if is_exact { Vec::new() } else { self.likely_spellings(&keys)? });
        let sought = if is_exact { Sought::Spelt(&texts) } else { Sought::Named(&keys, &texts) };
        let test: Test = &|query, tail| Ok(all([is_sought(query, tail, sought), query.is_cell(tail)?]));
        let mut found = if is_exact {
            let each = columns.iter().map(|column| self.edges_where(&[*column], test, None, 1));
            each.collect::<Asked<Vec<_>>>()?.concat().iter().map(|edge| edge.tail).collect()
        } else {
            self.tails_where(&columns, test)?
        };
        for table in tables {
            let by_iri = self.row_with_iri(table, text)?;
            if !by_iri.is_empty() {
                return Ok(by_iri);
            }
            // Where the name is a cell, the rows that share it are not what the relation leads to.
            if !(self.tables[table].shared_names.contains(text)
                && columns.contains(&(table, self.tables[table].naming)))
            {
                found.extend(self.rows_sought(table, sought, usize::MAX)?);
            }
        }
        Ok(if is_exact {
            self.those(&found, |node| node.spelling == text)?
        } else {
            self.by_key(&found, &keys)?.concat()
        })
    }

    /// Those of the sample's nodes that are cells, as this graph's.
    fn cells_among(&self, sampled: &[NodeId]) -> Result<Vec<NodeId>, GraphError> {
        let is_cell = self
            .sample
            .degrees(sampled)?
            .into_iter()
            .map(|own| own.iter().all(|degree| degree.direction == Direction::Backward));
        let nodes = self.sample.nodes(sampled)?;
        Ok(self.add_cells(
            nodes
                .iter()
                .zip(is_cell)
                .filter(|(_, is_cell)| *is_cell)
                .map(|(node, _)| (node.iri.as_ref().unwrap_or(&node.spelling).as_str(), node.value)),
        ))
    }

    /// The cells that pass the test in tables that are larger than their samples, but small enough to scan.
    fn cells_beyond_the_sample(
        &self,
        is_searched: impl Fn(&Column) -> bool,
        test: Test,
    ) -> Asked<Vec<NodeId>> {
        let mut columns = Vec::new();
        for (number, table) in self.tables.iter().enumerate().filter(|(_, table)| table.size == Size::Medium)
        {
            let own = table.columns.iter().enumerate();
            let own = own.filter(|(at, column)| {
                *at != table.naming
                    && column.field().is_some()
                    && column.relation.is_some()
                    && column.refers.is_none()
                    && is_searched(column)
            });
            columns.extend(own.map(|(at, _)| (number, at)));
        }
        self.tails_where(&columns, test)
    }

    pub(super) fn spelt(&self, texts: &[&str]) -> Asked<Vec<Vec<NodeId>>> {
        let owned = Vec::from_iter(texts.iter().map(|text| text.to_string()));
        let mut found = self.cells_among(&self.sample.find_spellings(texts)?.concat())?;
        found.extend(self.cells_beyond_the_sample(|_| true, &|query, tail| Ok(query.is_spelt(tail, texts)))?);
        let mut by_iri = vec![Vec::new(); texts.len()];
        for table in 0..self.tables.len() {
            found.extend(self.rows_sought(table, Sought::Spelt(&owned), MOST_NAMESAKES)?);
            for (own, text) in by_iri.iter_mut().zip(texts) {
                own.extend(self.row_with_iri(table, text)?);
            }
        }
        let each = texts.iter().zip(by_iri).map(|(text, own)| {
            if own.is_empty() { self.those(&found, |node| node.spelling == *text) } else { Ok(own) }
        });
        Ok(each.collect::<Result<_, _>>()?)
    }

    pub(super) fn named(&self, keys: &[&str]) -> Asked<Vec<Vec<NodeId>>> {
        let asked = Vec::from_iter(keys.iter().copied().filter(|key| !key.is_empty()));
        let likely = self.likely_spellings(&asked)?;
        let mut found = self.cells_among(&self.sample.find_names(&asked)?.concat())?;
        found.extend(self.cells_beyond_the_sample(|column| !column.is_measured, &|query, tail| {
            Ok(query.is_spelt_in_any_case(tail, &likely))
        })?);
        for (number, table) in self.tables.iter().enumerate() {
            let keys = if table.size == Size::Large { &[][..] } else { &asked };
            found.extend(self.rows_sought(number, Sought::Named(keys, &likely), MOST_NAMESAKES)?);
        }
        Ok(self.by_key(&found, keys)?)
    }

    /// Part of a name finds no row of a large table: the sample's one match may be one of thousands.
    pub(super) fn with_words(&self, words: &str, limit: usize) -> Asked<Vec<NodeId>> {
        let mut found = self.cells_among(&self.sample.find_words(words, limit)?)?;
        let likely = Vec::from_iter(spellings::of_name(words));
        for (number, table) in self.tables.iter().enumerate().filter(|_| !words.trim().is_empty()) {
            let sought =
                if table.size == Size::Large { Sought::Named(&[], &likely) } else { Sought::Words(words) };
            found.extend(self.rows_sought(number, sought, MOST_NAMESAKES)?);
        }
        let has_words = |node: &Node| {
            let keys = Vec::from_iter(node.names.iter().map(|name| name_key(name)));
            words.split(' ').all(|word| keys.iter().flat_map(|key| key.split(' ')).any(|own| own == word))
        };
        Ok(self.those(&found, has_words)?.into_iter().take(limit).collect())
    }

    /// Rows are found only where the sample held them all, so that no nearer name can have been missed.
    pub(super) fn misspelt(&self, key: &str, limit: usize) -> Result<Vec<NodeId>, GraphError> {
        let sampled = self.sample.find_misspelt(key, limit)?;
        let texts = Vec::from_iter(self.sample.nodes(&sampled)?.into_iter().map(|node| node.spelling));
        let mut found = self.cells_among(&sampled)?;
        for (number, _) in self.tables.iter().enumerate().filter(|(_, table)| table.size == Size::Sampled) {
            found.extend(self.rows_sought(number, Sought::Spelt(&texts), limit)?);
        }
        Ok(distinct(&found).iter().copied().take(limit).collect())
    }

    pub(super) fn valued(&self, claimed: &Value, limit: usize) -> Asked<Vec<NodeId>> {
        let mut found = self.cells_among(&self.sample.find_values(claimed, limit)?)?;
        let matching = Condition::matching(TAIL, *claimed);
        let is_alike = |column: &Column| {
            column.is_measured && (matches!(claimed, Value::Number(_)) || column.kind == ColumnKind::Date)
        };
        found.extend(self.cells_beyond_the_sample(is_alike, &|query, tail| query.meets(tail, &matching))?);
        Ok(distinct(&found).iter().copied().take(limit).collect())
    }
}

/// A key, and the same with its first words last: "Marr, Cy" is found as "Cy Marr", and the other way round.
fn turned(key: &str) -> impl Iterator<Item = String> {
    key.match_indices(' ')
        .take(3)
        .map(|(at, _)| format!("{} {}", &key[at + 1..], &key[..at]))
        .chain([key.to_owned()])
}

fn is_sought<'d>(query: &mut Query<'d>, cell: &Cell<'d>, sought: Sought) -> String {
    let is_plain = cell.column.stored() == Stored::Integer;
    match sought {
        Sought::Spelt(texts) | Sought::Named([], texts) => query.is_spelt(cell, texts),
        Sought::Named(_, texts) if is_plain => query.is_spelt(cell, texts),
        Sought::Named(keys, texts) => {
            query.may_be_named(cell, &Vec::from_iter(keys.iter().flat_map(|key| turned(key))), texts)
        }
        Sought::Words(words) if is_plain => query.is_spelt(cell, words.split(' ')),
        Sought::Words(words) => query.may_have_words(cell, words),
    }
}
