//! Selections of edges: some of them, their distinct tails, their number and their sum.

use std::cmp::{Ordering, Reverse};
use std::collections::HashMap;

use super::Database;
use super::query::text::{FALSE, all, any, not};
use super::query::{Cell, Query, Row, position};
use super::table::Size;
use crate::live::{Asked, Condition, Counted, Link, Selection, Unanswered};
use crate::{GraphError, NodeId, Triple, limits};

/// Writes the test that an edge's tail must pass.
pub(super) type Test<'t> = &'t dyn for<'d> Fn(&mut Query<'d>, &Cell<'d>) -> Asked<String>;

impl Database {
    /// The edges of one column that pass the test, as a tail and a WHERE clause, unless there can be none.
    fn filtered<'d>(
        query: &mut Query<'d>,
        (table, at): (usize, usize),
        test: Test,
    ) -> Asked<Option<(Cell<'d>, String)>> {
        let row = query.row(table);
        let (tail, is_there) = query.tail(&row, at)?;
        let filter = all([is_there, test(query, &tail)?]);
        Ok((filter != FALSE).then_some((tail, filter)))
    }

    /// Each table that may have such edges, with a WHERE clause that gives their rows once each.
    fn heads<'d>(
        query: &mut Query<'d>,
        columns: &[(usize, usize)],
        test: Test,
    ) -> Asked<Vec<(Row<'d>, String)>> {
        let mut heads = Vec::new();
        for own in columns.chunk_by(|a, b| a.0 == b.0) {
            let row = query.row(own[0].0);
            let filter =
                any(own.iter().map(|(_, at)| query.has_edge(&row, *at, test)).collect::<Asked<Vec<_>>>()?);
            heads.extend((filter != FALSE).then_some((row, filter)));
        }
        Ok(heads)
    }

    /// The end of a query for up to `limit` rows. Where that is too many to fetch, the server counts them first.
    pub(super) fn bounded(&self, query: &Query<'_>, body: &str, limit: usize) -> Result<String, GraphError> {
        let most = limits::DATABASE_ROWS;
        if limit > most
            && query.number(&format!("SELECT count(*) FROM (SELECT 1 {body} LIMIT {}) AS found", most + 1))?
                > most as u64
        {
            let what = "rows to read from the database; narrow the claim, or put its calculation in a view";
            return Err(self.client.error(limits::past(most, what)));
        }
        Ok(format!("LIMIT {}", limit.min(2 * most)))
    }

    pub(super) fn edges_where(
        &self,
        columns: &[(usize, usize)],
        test: Test,
        first: Option<Ordering>,
        limit: usize,
    ) -> Asked<Vec<Triple>> {
        let mut edges = Vec::new();
        for &(table, at) in columns {
            let (mut query, room) =
                (Query::new(self), if first.is_some() { limit } else { limit - edges.len() });
            let Some((tail, mut filter)) =
                Self::filtered(&mut query, (table, at), test)?.filter(|_| room > 0)
            else {
                continue;
            };
            let (mut source, mut order) = (tail.source(), Vec::new());
            if let Some(first) = first {
                let measure = query.measure(&tail)?;
                (source, filter) = (source + &measure.join, all([filter, measure.has_value]));
                order.push(format!("{} {}", measure.order, if first.is_lt() { "ASC" } else { "DESC" }));
            }
            // In a large table, the first rows that fit are found far sooner than the lowest keys.
            if tail.row.table.size != Size::Large {
                order.extend(tail.row.key());
            }
            let body = format!("FROM {source} WHERE {filter}");
            let order =
                if order.is_empty() { String::new() } else { format!("ORDER BY {}", order.join(", ")) };
            let end = self.bounded(&query, &body, room)?;
            let sql = format!("SELECT {}, {} {body} {order} {end}", query.texts(&tail.row), tail.text);
            let mut replies = query.run(&sql)?;
            let items = Vec::from_iter(replies.iter_mut().map(|reply| reply.pop().flatten()));
            let is_list = tail.column.is_list;
            let heads = self.add_rows(table, replies, if is_list { &items } else { &[] })?;
            match tail.column.relation {
                Some(relation) if is_list => {
                    let tails = self.add_tails(
                        tail.column,
                        &Vec::from_iter(items.iter().map(|item| item.as_deref().unwrap_or(""))),
                    )?;
                    edges.extend(heads.into_iter().zip(tails).map(|(head, tail)| Triple {
                        head,
                        relation,
                        tail,
                    }));
                }
                _ => edges.extend(self.edges_from(&heads, table, at)?),
            }
        }
        if let Some(first) = first.filter(|_| columns.len() > 1) {
            let tails = self.describe(&Vec::from_iter(edges.iter().map(|edge| edge.tail)))?;
            let places = tails
                .iter()
                .map(|tail| tail.value.map_or(0.0, position) * if first.is_lt() { 1.0 } else { -1.0 });
            let mut placed = Vec::from_iter(places.zip(edges));
            placed.sort_by(|(a, _), (b, _)| a.total_cmp(b));
            edges = placed.into_iter().take(limit).map(|(_, edge)| edge).collect();
        }
        Ok(edges)
    }

    /// The commonest first.
    pub(super) fn tails_where(&self, columns: &[(usize, usize)], test: Test) -> Asked<Vec<NodeId>> {
        let (mut tails, mut counts) = (Vec::new(), HashMap::<NodeId, u64>::new());
        for &(table, at) in columns {
            let mut query = Query::new(self);
            let Some((tail, filter)) = Self::filtered(&mut query, (table, at), test)? else { continue };
            let (text, filter) = (&tail.text, all([not(&query.is_own_row(&tail)), filter]));
            let mut found = Vec::new();
            if filter != FALSE {
                let cells = format!(
                    "FROM (SELECT {text} AS cell FROM {} WHERE {filter}) AS cells GROUP BY cell",
                    tail.source()
                );
                let end = self.bounded(&query, &cells, usize::MAX)?;
                let (texts, rows): (Vec<_>, Vec<_>) = self
                    .counted(query.rows(&format!("SELECT cell, count(*) {cells} ORDER BY 1 {end}"))?)?
                    .into_iter()
                    .unzip();
                let texts = Vec::from_iter(texts.iter().map(String::as_str));
                found.extend(self.add_tails(tail.column, &texts)?.into_iter().zip(rows));
            }
            let is_row: Test = &|query, tail| Ok(all([query.is_own_row(tail), test(query, tail)?]));
            if tail.is_naming() {
                found.extend(
                    self.edges_where(&[(table, at)], is_row, None, usize::MAX)?
                        .iter()
                        .map(|edge| (edge.tail, 1)),
                );
            }
            for (node, rows) in found {
                tails.extend((!counts.contains_key(&node)).then_some(node));
                *counts.entry(node).or_default() += rows;
            }
        }
        tails.sort_by_key(|node| Reverse(counts[node]));
        Ok(tails)
    }

    fn counted(&self, rows: Vec<[Option<String>; 2]>) -> Result<Vec<(String, u64)>, GraphError> {
        let pairs = rows.into_iter().map(|[text, count]| Some((text?, count?.parse().ok()?)));
        pairs.collect::<Option<_>>().ok_or_else(|| self.client.garbled())
    }

    pub(super) fn count_of(
        &self,
        Selection { relations, condition }: &Selection,
        what: Counted,
    ) -> Asked<u64> {
        let (mut query, mut parts, test) = (Query::new(self), Vec::new(), meeting(condition));
        let columns = self.columns_of(relations);
        if what == Counted::Heads {
            let heads = Self::heads(&mut query, &columns, &test)?;
            parts.extend(
                heads
                    .iter()
                    .map(|(row, filter)| format!("SELECT 1 AS tail FROM {} WHERE {filter}", row.source())),
            );
        }
        for &(table, at) in columns.iter().filter(|_| what != Counted::Heads) {
            if let Some((tail, filter)) = Self::filtered(&mut query, (table, at), &test)? {
                let text = &tail.text;
                // A row of one table is no row of another, and no cell.
                let tail_id = match tail.column.refers {
                    _ if what == Counted::Edges => "1".to_owned(),
                    Some(_) if columns.len() == 1 && !tail.is_naming() => text.clone(),
                    Some(_) if columns.len() > 1 => return Err(Unanswered::Declined),
                    _ if tail.is_naming() => {
                        let own = if tail.row.table.key.is_empty() {
                            query.texts(&tail.row)
                        } else {
                            tail.row.key().join(", ")
                        };
                        let (is_row, is_named) = (query.is_own_row(&tail), query.is_filled(&tail));
                        format!(
                            "CASE WHEN NOT {is_row} THEN ':' || {text} WHEN {is_named} THEN '{table}=' || {text} \
                            ELSE '{table}/' || CAST(ROW({own}) AS text) END"
                        )
                    }
                    _ if columns.len() == 1 => text.clone(),
                    _ => format!("':' || {text}"),
                };
                parts.push(format!("SELECT {tail_id} AS tail FROM {} WHERE {filter}", tail.source()));
            }
        }
        if parts.is_empty() {
            return Ok(0);
        }
        let found = parts.join(" UNION ALL ");
        let found = if what == Counted::Tails {
            format!("SELECT DISTINCT tail FROM ({found}) AS every")
        } else {
            found
        };
        Ok(query.number(&format!("SELECT count(*) FROM ({found}) AS found"))?)
    }

    pub(super) fn sum_of(&self, Selection { relations, condition }: &Selection) -> Asked<Option<(f64, u64)>> {
        let (mut query, mut parts) = (Query::new(self), Vec::new());
        for column in self.columns_of(relations) {
            let Some((tail, filter)) = Self::filtered(&mut query, column, &meeting(condition))? else {
                continue;
            };
            let measure = query.measure(&tail)?;
            let Some(term) = measure.term else { return Ok(None) };
            let (source, filter) = (tail.source() + &measure.join, all([filter, measure.has_value]));
            parts
                .push(format!("SELECT sum({term}) AS total, count(*) AS terms FROM {source} WHERE {filter}"));
        }
        Ok(Some(self.total(&query, &parts)?))
    }

    pub(super) fn products_of(
        &self,
        Selection { relations, condition }: &Selection,
        factors: &[Vec<Link>],
    ) -> Asked<(f64, u64)> {
        let (mut query, mut parts) = (Query::new(self), Vec::new());
        for (row, filter) in Self::heads(&mut query, &self.columns_of(relations), &meeting(condition))? {
            let terms = factors.iter().map(|links| query.factor(&row, links)).collect::<Asked<Vec<_>>>()?;
            let (product, source) = (terms.join(" * "), row.source());
            parts.push(format!(
                "SELECT sum({product}) AS total, count(*) AS terms FROM {source} WHERE {filter}"
            ));
        }
        Ok(self.total(&query, &parts)?)
    }

    /// Adds up queries that each give a total and its number of terms.
    fn total(&self, query: &Query<'_>, parts: &[String]) -> Result<(f64, u64), GraphError> {
        if parts.is_empty() {
            return Ok((0.0, 0));
        }
        let sql = format!(
            "SELECT coalesce(sum(total), 0), sum(terms) FROM ({}) AS parts",
            parts.join(" UNION ALL ")
        );
        let sum = self
            .counted(query.rows(&sql)?)?
            .pop()
            .and_then(|(total, terms)| Some((total.parse().ok()?, terms)));
        sum.ok_or_else(|| self.client.garbled())
    }
}

pub(super) fn meeting(condition: &Condition) -> impl for<'d> Fn(&mut Query<'d>, &Cell<'d>) -> Asked<String> {
    move |query, tail| query.meets(tail, condition)
}
