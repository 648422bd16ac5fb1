//! How the rows of one table lead to those of another.

use std::cmp::Ordering;
use std::collections::HashMap;

use pgr_graph::{Direction, GraphError, NodeId};

use crate::claim::Path;
use crate::sheet::Sheet;

/// References in the longest route that is followed.
const MOST_HOPS: usize = 3;
/// Rows that are fetched along a route. More can still be counted or summed by a program.
pub(crate) const MOST_RELATED: usize = 2_000;

/// Ways that are as near as each other, beyond which none is taken.
const MOST_WAYS: usize = 4;

/// Columns of references, each walked one way.
type Way = Vec<(usize, Direction)>;

/// The nearest ways from one table to another. A row reaches what any of them does.
#[derive(Clone, Debug, Default)]
pub(crate) struct Route {
    ways: Vec<Way>,
    /// Whether a row may reach several by it.
    pub(crate) spreads: bool,
}

impl Route {
    pub(crate) fn hops(&self) -> usize {
        self.ways.first().map_or(0, Vec::len)
    }

    pub(crate) fn is_one_way(&self) -> bool {
        self.ways.len() < 2
    }

    /// Without the ways that have no column of which `is_meant` holds, if some have one.
    pub(crate) fn preferring(mut self, is_meant: impl Fn(usize) -> bool) -> Self {
        let has_it = |way: &Way| way.iter().any(|(column, _)| is_meant(*column));
        if self.ways.iter().any(has_it) {
            self.ways.retain(has_it);
        }
        self
    }

    pub(crate) fn ends_in(&self, column: usize) -> bool {
        self.ways.iter().any(|way| way.last().is_some_and(|(last, _)| *last == column))
    }

    /// Without the ways that end in a column, if some do not. To go back along it leads nowhere.
    pub(crate) fn avoiding(mut self, column: usize) -> Self {
        let is_other = |way: &Way| way.last().is_none_or(|(last, _)| *last != column);
        if self.ways.iter().any(is_other) {
            self.ways.retain(is_other);
        }
        self
    }
}

impl Sheet {
    /// The nearest ways from one table to another, each given by its naming column.
    pub(crate) fn route(&self, from: usize, to: usize) -> Option<Route> {
        self.columns[from].routes.get_or_init(|| self.routes_from(from)).get(&to).cloned()
    }

    fn routes_from(&self, from: usize) -> HashMap<usize, Route> {
        let mut nearest: HashMap<usize, Vec<Way>> = HashMap::new();
        let mut open = vec![(vec![from], Way::new())];
        while let Some((tables, way)) = open.pop() {
            let here = tables[tables.len() - 1];
            for (next, hop) in
                self.hops(here).filter(|(next, _)| way.len() < MOST_HOPS && !tables.contains(next))
            {
                open.push(([&tables[..], &[next]].concat(), [&way[..], &[hop]].concat()));
            }
            let known = nearest.entry(here).or_default();
            match known.first().map(|best| self.cost(&way).cmp(&self.cost(best))) {
                Some(Ordering::Greater) => {}
                Some(Ordering::Equal) => known.push(way),
                _ => *known = vec![way],
            }
        }
        let route = |(to, ways): (usize, Vec<Way>)| {
            let spreads = ways.iter().flatten().any(|&hop| self.spreads(hop));
            (ways.len() <= MOST_WAYS).then_some((to, Route { ways, spreads }))
        };
        nearest.into_iter().filter_map(route).collect()
    }

    fn spreads(&self, (column, direction): (usize, Direction)) -> bool {
        let own = &self.columns[column];
        match direction {
            Direction::Forward => own.is_multiple,
            // A row that lists its sub-records is their only owner.
            Direction::Backward => {
                !(own.is_multiple && own.refers_to.is_some_and(|to| self.columns[to].is_nameless))
            }
        }
    }

    /// Going up to a parent and down again reaches rows that only happen to share it.
    fn cost(&self, way: &Way) -> usize {
        way.len() + 2 * way.windows(2).filter(|pair| !self.spreads(pair[0]) && self.spreads(pair[1])).count()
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

    pub(crate) fn path(&self, route: &Route) -> Path {
        let spelt = |&(column, direction): &(usize, Direction)| {
            let sign = if direction == Direction::Backward { "~" } else { "" };
            format!("{sign}{}", self.columns[column].spelling)
        };
        Path(
            route
                .ways
                .iter()
                .filter(|way| !way.is_empty())
                .map(|way| way.iter().map(spelt).collect())
                .collect(),
        )
    }

    /// The rows that `rows` reach, unless they are too many.
    pub(crate) fn reached(&self, rows: &[NodeId], route: &Route) -> Result<Option<Vec<NodeId>>, GraphError> {
        let mut reached = Vec::new();
        for way in &route.ways {
            let mut rows = rows.to_vec();
            for &(column, direction) in way {
                let edges = self.graph.edges(
                    &rows,
                    self.columns[column].about.relation,
                    direction,
                    MOST_RELATED + 1,
                )?;
                if edges.len() > MOST_RELATED {
                    return Ok(None);
                }
                rows = edges
                    .iter()
                    .map(|edge| if direction == Direction::Forward { edge.tail } else { edge.head })
                    .collect();
            }
            reached.extend(rows);
        }
        reached.sort_unstable();
        reached.dedup();
        Ok(Some(reached))
    }
}
