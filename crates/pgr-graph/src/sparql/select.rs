//! SELECT queries whose results are whole, whatever cap the server puts on a reply.
//!
//! A capped reply may look like any other. But no reply is longer than the cap, so one that is shorter than
//! the longest so far is whole. Any other is read again in pages, until a short one.

use std::collections::HashSet;
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::cell::Cell;
use super::client::Client;
use super::results::{PAGE_ROWS, Reply};
use crate::{EndpointOptions, GraphError, limits};

pub(super) type Row<const N: usize> = [Option<Cell>; N];

/// The distinct bindings of `variables` in `pattern`.
pub(super) struct Select<const N: usize> {
    pub(super) variables: [&'static str; N],
    pub(super) pattern: String,
}

pub(super) struct Server {
    pub(super) client: Client,
    /// The FROM clauses.
    dataset: String,
    longest_reply: AtomicUsize,
}

impl Server {
    pub(super) fn new(url: &str, options: &EndpointOptions) -> Result<Self, GraphError> {
        let client = Client::new(url, options)?;
        let from = |graph: &String| match oxrdf::NamedNode::new(graph.trim().trim_matches(['<', '>'])) {
            Ok(iri) => Ok(format!("FROM {iri} ")),
            Err(_) => Err(client.error(format!("the named graph {graph:?} is not an IRI"))),
        };
        let dataset = options.named_graphs.iter().map(from).collect::<Result<_, _>>()?;
        Ok(Self { client, dataset, longest_reply: AtomicUsize::new(0) })
    }

    pub(super) fn is_virtuoso(&self) -> bool {
        self.client.is_virtuoso.load(Ordering::Relaxed)
    }

    /// How many rows a reply is known to have room for.
    pub(super) fn uncapped_rows(&self) -> usize {
        self.longest_reply.load(Ordering::Relaxed)
    }

    pub(super) fn all<const N: usize>(&self, select: &Select<N>) -> Result<Vec<Row<N>>, GraphError> {
        self.first(select, usize::MAX)
    }

    /// Any `limit` rows, or all if there are fewer.
    pub(super) fn first<const N: usize>(
        &self,
        select: &Select<N>,
        limit: usize,
    ) -> Result<Vec<Row<N>>, GraphError> {
        let longest = self.longest_reply.load(Ordering::Relaxed);
        let mut rows = self.some(select, limit.min(PAGE_ROWS))?;
        if rows.len() < limit && rows.len() >= longest.clamp(1, PAGE_ROWS) {
            rows.clear();
            self.pages(select, limit.min(limits::QUERY_ROWS + 1), |page| rows.extend(page))?;
        }
        if rows.len() > limits::QUERY_ROWS {
            return Err(self.client.error(limits::past(limits::QUERY_ROWS, "rows for one query")));
        }
        Ok(rows)
    }

    /// One reply, which may be capped. It is good for examples, and shows nothing to be absent.
    pub(super) fn some<const N: usize>(
        &self,
        select: &Select<N>,
        limit: usize,
    ) -> Result<Vec<Row<N>>, GraphError> {
        let (variables, pattern) = (select.projection(), &select.pattern);
        self.reply(
            select,
            &format!("SELECT DISTINCT {variables} {}WHERE {{ {pattern} }} LIMIT {limit}", self.dataset),
            limit,
        )
    }

    /// Hands over up to `limit` rows, a page at a time.
    pub(super) fn pages<const N: usize>(
        &self,
        select: &Select<N>,
        limit: usize,
        mut take: impl FnMut(Vec<Row<N>>),
    ) -> Result<(), GraphError> {
        let (variables, pattern, dataset) = (select.projection(), &select.pattern, &self.dataset);
        let query = if self.is_virtuoso() {
            // It refuses to sort for a LIMIT and OFFSET past 10,000 rows, but sorts a whole subquery.
            let sorted = format!("SELECT DISTINCT {variables} WHERE {{ {pattern} }} ORDER BY {variables}");
            format!("SELECT {variables} {dataset}WHERE {{ {{ {sorted} }} }}")
        } else {
            // Literals of mixed types have no total order by value, and sorting them so aborts Oxigraph 0.5.
            let by_text = |name| format!("STR(?{name}) LANG(?{name}) STR(DATATYPE(?{name})) ?{name}");
            let order = select.variables.map(by_text).join(" ");
            format!("SELECT DISTINCT {variables} {dataset}WHERE {{ {pattern} }} ORDER BY {order}")
        };
        let (mut seen, hasher) = (HashSet::new(), std::hash::RandomState::new());
        while seen.len() < limit {
            let (longest, wanted) =
                (self.longest_reply.load(Ordering::Relaxed), PAGE_ROWS.min(limit - seen.len()));
            let page =
                self.reply(select, &format!("{query} LIMIT {wanted} OFFSET {}", seen.len()), wanted)?;
            // The rows are distinct, so a row that comes twice has taken the place of another.
            if !page.iter().all(|row| seen.insert(hasher.hash_one(row))) {
                return Err(self.client.error(
                    "its pages overlap, so a capped reply cannot be read whole; raise its row limit",
                ));
            }
            let is_last = page.len() < longest.clamp(1, wanted);
            take(page);
            if is_last {
                break;
            }
        }
        Ok(())
    }

    fn reply<const N: usize>(
        &self,
        select: &Select<N>,
        query: &str,
        limit: usize,
    ) -> Result<Vec<Row<N>>, GraphError> {
        // Parsing the whole body also finds a reply that is cut off, or has an error appended to it.
        let body = self.client.ask(query)?;
        let reply: Reply = serde_json::from_slice(&body).map_err(|_| {
            let start = self.client.quote(&body);
            self.client.error(format!("the reply is cut off, or is not SPARQL results in JSON: {start}"))
        })?;
        if let Some(said) = reply.exception {
            return Err(self.client.error(format!(
                "it stopped before the reply was whole: {}",
                self.client.quote(said.as_bytes())
            )));
        }
        let rows = reply.results.bindings;
        if rows.len() > limit {
            return Err(self.client.error("it ignores LIMIT, so its replies cannot be paged"));
        }
        self.longest_reply.fetch_max(rows.len(), Ordering::Relaxed);
        Ok(rows.into_iter().map(|mut row| select.variables.map(|variable| row.remove(variable))).collect())
    }
}

impl<const N: usize> Select<N> {
    fn projection(&self) -> String {
        self.variables.map(|variable| format!("?{variable}")).join(" ")
    }
}

/// Binds `variable` to each of the terms, which are written out already.
pub(super) fn values<'a>(variable: &str, terms: impl IntoIterator<Item = &'a String>) -> String {
    format!(
        "VALUES ?{variable} {{ {} }}",
        terms.into_iter().map(String::as_str).collect::<Vec<_>>().join(" ")
    )
}
