//! How the rows of one table lead to those of another.

use pgr_graph::{Direction, GraphError, NodeId};

use super::claim::Path;
use super::sheet::Sheet;

/// References in the longest route that is followed.
const MOST_HOPS: usize = 3;
/// Rows that are fetched along a route. More can still be counted or summed by a program.
pub(super) const MOST_RELATED: usize = 2_000;

/// Columns of references, each walked one way.
#[derive(Clone, Debug, Default)]
pub(super) struct Route(Vec<(usize, Direction)>);

impl Route {
    /// Whether a row may reach several by it.
    pub(super) fn spreads(&self) -> bool {
        self.0.iter().any(|(_, direction)| *direction == Direction::Backward)
    }

    pub(super) fn hops(&self) -> usize {
        self.0.len()
    }

    /// Going up to a parent and down again reaches rows that only happen to share it.
    fn cost(&self) -> usize {
        let turns = |pair: &&[(usize, Direction)]| {
            (pair[0].1, pair[1].1) == (Direction::Forward, Direction::Backward)
        };
        self.0.len() + 2 * self.0.windows(2).filter(turns).count()
    }
}

impl Sheet {
    /// The nearest way from one table to another, each given by its naming column. There is none if two are as near.
    pub(super) fn route(&self, from: usize, to: usize) -> Option<Route> {
        let (mut found, mut open) = (Vec::new(), vec![(vec![from], Route::default())]);
        while let Some((tables, route)) = open.pop() {
            let here = *tables.last()?;
            if here == to {
                found.push(route);
                continue;
            }
            for (next, hop) in
                self.hops(here).filter(|(next, _)| route.hops() < MOST_HOPS && !tables.contains(next))
            {
                open.push(([&tables[..], &[next]].concat(), Route([&route.0[..], &[hop]].concat())));
            }
        }
        let least = found.iter().map(Route::cost).min()?;
        found.retain(|route| route.cost() == least);
        found.pop().filter(|_| found.is_empty())
    }

    fn hops(&self, table: usize) -> impl Iterator<Item = (usize, (usize, Direction))> + '_ {
        self.references.iter().filter_map(move |&at| {
            match (self.columns[at].naming, self.columns[at].refers_to?) {
                (own, target) if own == table => Some((target, (at, Direction::Forward))),
                (own, target) if target == table => Some((own, (at, Direction::Backward))),
                _ => None,
            }
        })
    }

    pub(super) fn path(&self, route: &Route) -> Path {
        let spelt = |&(column, direction): &(usize, Direction)| {
            let sign = if direction == Direction::Backward { "~" } else { "" };
            format!("{sign}{}", self.columns[column].spelling)
        };
        route.0.iter().map(spelt).collect()
    }

    /// The rows that `rows` reach, unless they are too many.
    pub(super) fn reached(&self, rows: &[NodeId], route: &Route) -> Result<Option<Vec<NodeId>>, GraphError> {
        let mut rows = rows.to_vec();
        for &(column, direction) in &route.0 {
            let edges =
                self.graph.edges(&rows, self.columns[column].about.relation, direction, MOST_RELATED + 1)?;
            if edges.len() > MOST_RELATED {
                return Ok(None);
            }
            rows = edges
                .iter()
                .map(|edge| if direction == Direction::Forward { edge.tail } else { edge.head })
                .collect();
            rows.sort_unstable();
            rows.dedup();
        }
        Ok(Some(rows))
    }
}
