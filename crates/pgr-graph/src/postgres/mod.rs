//! A PostgreSQL database as a [`Graph`]. `docs/postgres.md` says what is asked of it.
//!
//! On opening, the [`schema`] and a [`sample`] go through the rules for files, which gives each [`table`]. After that
//! every look-up is a [`query`], and the rows that it returns become [`nodes`].

mod client;
mod degrees;
mod field;
mod known;
mod names;
mod nodes;
mod query;
mod sample;
mod schema;
mod select;
mod table;

use std::cmp::Ordering;
use std::fmt;
use std::sync::{Mutex, atomic};

use client::Client;
pub(crate) use client::after_scheme;
use known::{Entry, Known};
use query::text::always;
use select::meeting;
use table::{Size, Table};

use crate::graph::distinct;
use crate::live::{Asked, Condition, Counted, Link, Selection, Server, TAIL, Unanswered};
use crate::{
    Catalogue, Degree, Direction, FileReport, Graph, GraphError, Index, Node, NodeId, ReadOptions, Relation,
    RelationId, Triple, Value,
};

/// The tables of a PostgreSQL database. They are only ever read, and stay on the server.
pub struct Database {
    client: Client,
    sample: Index,
    catalogue: Catalogue,
    /// In the catalogue's order.
    tables: Vec<Table>,
    report: FileReport,
    /// Whether the server can hold any character.
    is_unicode: bool,
    known: Mutex<Known>,
}

impl Database {
    /// Connects to a `postgres://` URL, and reads the schema and a sample of each table. What the URL leaves out
    /// comes from `PGPASSWORD`, `PGUSER` and the like.
    pub fn open(url: &str, options: &ReadOptions) -> Result<Self, GraphError> {
        let client = Client::new(url, options.endpoint.timeout)?;
        let is_unicode =
            client.rows("SELECT current_setting('server_encoding')", &[])? == [[Some("UTF8".to_owned())]];
        let sample::Opened { sample, catalogue, tables, report } = sample::open(&client, options)?;
        Ok(Self { client, sample, catalogue, tables, report, is_unicode, known: Mutex::default() })
    }

    /// How the samples were read, and what was left out.
    pub fn report(&self) -> &FileReport {
        &self.report
    }

    /// How many rows the server has sent so far, for all queries.
    pub fn rows_received(&self) -> u64 {
        self.client.rows_received.load(atomic::Ordering::Relaxed)
    }

    /// The positions of the table and the column, for each column of those relations.
    fn columns_of(&self, relations: &[RelationId]) -> Vec<(usize, usize)> {
        let each = self.tables.iter().enumerate();
        each.flat_map(|(number, table)| table.columns_of(relations).into_iter().map(move |at| (number, at)))
            .collect()
    }

    fn answered<T>(&self, reply: Asked<T>) -> Result<T, GraphError> {
        reply.map_err(|unanswered| match unanswered {
            Unanswered::Failed(error) => error,
            Unanswered::Declined => self.client.error("a look-up cannot be put into SQL"),
        })
    }

    fn edges_into(&self, nodes: &[NodeId], relation: RelationId, limit: usize) -> Asked<Vec<Triple>> {
        let (entries, mut edges) = (self.entries(nodes)?, Vec::new());
        for (table, at) in self.columns_of(&[relation]) {
            let mut sought = nodes.to_vec();
            // A row's edge to itself needs no query.
            if Some(at) == self.tables[table].names() {
                edges.extend(
                    self.edges_from(nodes, table, at)?.into_iter().filter(|edge| edge.head == edge.tail),
                );
                let cells =
                    nodes.iter().zip(&entries).filter(|(_, entry)| matches!(***entry, Entry::Cell(..)));
                sought = cells.map(|(node, _)| *node).collect();
            }
            let (room, condition) = (limit.saturating_sub(edges.len()), Condition::Among(TAIL, sought));
            edges.extend(self.edges_where(&[(table, at)], &meeting(&condition), None, room)?);
        }
        Ok(edges)
    }
}

impl fmt::Debug for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Database").field(&self.report.name).finish()
    }
}

impl Graph for Database {
    fn relations(&self) -> &[Relation] {
        self.sample.relations()
    }

    fn catalogue(&self) -> Option<&Catalogue> {
        Some(&self.catalogue)
    }

    fn server(&self) -> Option<&dyn Server> {
        Some(self)
    }

    fn note_texts(&self, texts: &[&str]) {
        crate::spellings::note_texts(texts);
    }

    fn is_searchable_by_value(&self, relation: RelationId) -> Result<bool, GraphError> {
        Ok(self.columns_of(&[relation]).iter().all(|(table, _)| self.tables[*table].size == Size::Sampled))
    }

    fn nodes(&self, nodes: &[NodeId]) -> Result<Vec<Node>, GraphError> {
        self.describe(nodes)
    }

    fn find_spellings(&self, texts: &[&str]) -> Result<Vec<Vec<NodeId>>, GraphError> {
        self.answered(self.spelt(texts))
    }

    fn find_names(&self, keys: &[&str]) -> Result<Vec<Vec<NodeId>>, GraphError> {
        self.answered(self.named(keys))
    }

    fn find_misspelt(&self, key: &str, limit: usize) -> Result<Vec<NodeId>, GraphError> {
        self.misspelt(key, limit)
    }

    fn find_words(&self, words: &str, limit: usize) -> Result<Vec<NodeId>, GraphError> {
        self.answered(self.with_words(words, limit))
    }

    fn find_values(&self, claimed: &Value, limit: usize) -> Result<Vec<NodeId>, GraphError> {
        self.answered(self.valued(claimed, limit))
    }

    fn degrees(&self, nodes: &[NodeId]) -> Result<Vec<Vec<Degree>>, GraphError> {
        self.answered(self.degrees_of(nodes))
    }

    fn edges(
        &self,
        nodes: &[NodeId],
        relation: RelationId,
        direction: Direction,
        limit: usize,
    ) -> Result<Vec<Triple>, GraphError> {
        let nodes = distinct(nodes);
        let mut edges = match direction {
            Direction::Forward => {
                let each = self
                    .columns_of(&[relation])
                    .into_iter()
                    .map(|(table, at)| self.edges_from(&nodes, table, at));
                each.collect::<Result<Vec<_>, _>>()?.concat()
            }
            Direction::Backward => self.answered(self.edges_into(&nodes, relation, limit))?,
        };
        edges.truncate(limit);
        Ok(edges)
    }

    fn between(&self, heads: &[NodeId], tails: &[NodeId]) -> Result<Vec<Triple>, GraphError> {
        let (heads, tails, mut edges) = (distinct(heads), distinct(tails), Vec::new());
        for (number, table) in self.tables.iter().enumerate() {
            for at in 0..table.columns.len() {
                edges.extend(
                    self.edges_from(&heads, number, at)?
                        .into_iter()
                        .filter(|edge| tails.binary_search(&edge.tail).is_ok()),
                );
            }
        }
        Ok(edges)
    }

    fn sample(&self, relation: RelationId, limit: usize) -> Result<Vec<Triple>, GraphError> {
        self.answered(self.edges_where(&self.columns_of(&[relation]), &|_, _| Ok(always(true)), None, limit))
    }
}

impl Server for Database {
    fn sample(&self) -> &dyn Graph {
        &self.sample
    }

    fn fan_outs(
        &self,
        nodes: &[NodeId],
        relation: RelationId,
        direction: Direction,
    ) -> Result<Vec<u64>, GraphError> {
        let counts = self.answered(self.counts(
            nodes,
            &self.columns_of(&[relation]),
            direction,
            degrees::MOST_COUNTED,
        ))?;
        Ok(counts.iter().map(|each| each.iter().sum()).collect())
    }

    fn starts(
        &self,
        text: &str,
        relation: RelationId,
        direction: Direction,
        is_exact: bool,
    ) -> Result<Vec<NodeId>, GraphError> {
        self.answered(self.starts_of(text, relation, direction, is_exact))
    }

    fn pick(&self, selection: &Selection, first: Option<Ordering>, limit: usize) -> Asked<Vec<Triple>> {
        self.edges_where(&self.columns_of(&selection.relations), &meeting(&selection.condition), first, limit)
    }

    fn tails(&self, selection: &Selection) -> Asked<Vec<NodeId>> {
        self.tails_where(&self.columns_of(&selection.relations), &meeting(&selection.condition))
    }

    fn count(&self, selection: &Selection, what: Counted) -> Asked<u64> {
        self.count_of(selection, what)
    }

    fn sum(&self, selection: &Selection) -> Asked<Option<(f64, u64)>> {
        self.sum_of(selection)
    }

    fn sum_of_products(&self, selection: &Selection, factors: &[Vec<Link>]) -> Asked<(f64, u64)> {
        self.products_of(selection, factors)
    }
}
