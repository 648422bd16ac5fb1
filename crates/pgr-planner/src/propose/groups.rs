//! What a thing's own rows come to, and how groups of rows rank by that.

use std::cmp::Ordering;

use pgr_english::reader::Fact;
use pgr_graph::{ColumnKind, Direction, name_key};
use pgr_program::{Comparison, Order};

use super::{Proposer, Ways, sure, then, unread};
use crate::claim::{Claim, Condition, Figure, Groups, Measure, Path, Ranking, Row, Scope, Test};
use crate::link::has_any;

/// Columns that are tried as the quantity for one price.
const MOST_QUANTITIES: usize = 2;
/// Months or years that one is set beside.
const MOST_PERIODS: usize = 40;
const PRICES: [&str; 5] = ["price", "cost", "rate", "fee", "each"];
const QUANTITIES: [&str; 10] =
    ["quantity", "qty", "units", "count", "number", "cases", "items", "hours", "nights", "seats"];
/// The least odds that a value in the passage is the group that a ranking is about.
const NAMED_GROUP: f32 = 0.3;

impl Proposer<'_> {
    /// The totals of a price times a quantity, each with the table of the rows that it is taken over.
    pub(super) fn worths(&self, price: usize) -> Vec<(Measure, usize)> {
        let (sheet, own) = (self.sheet(), &self.sheet().columns[price]);
        let is_titled = |at: usize, words: &[&str]| {
            sheet.columns[at].about.kind == ColumnKind::Quantity
                && has_any(&name_key(&sheet.columns[at].words), words)
        };
        let is_priced = |quantity: &usize| {
            let route = sheet.route(sheet.columns[*quantity].naming, own.naming);
            *quantity != price
                && is_titled(*quantity, &QUANTITIES)
                && route.is_some_and(|route| !route.spreads && route.hops() < 2)
        };
        let mut quantities =
            Vec::from_iter((0..sheet.columns.len()).filter(|_| is_titled(price, &PRICES)).filter(is_priced));
        quantities.sort_by_key(|&at| !sheet.is_in_junction(at));
        let worth = |quantity: usize| (Measure::Worth { quantity, price }, sheet.columns[quantity].naming);
        quantities.into_iter().take(MOST_QUANTITIES).map(worth).collect()
    }

    /// Whether a price times its quantity is what a row comes to, as in an order's line. A tariff's count is not that.
    fn is_line(&self, worth: &(Measure, usize)) -> bool {
        let (sheet, (Measure::Worth { quantity, .. }, table)) = (self.sheet(), *worth) else { return false };
        let joins = sheet.columns_of(table).filter(|&at| sheet.columns[at].refers_to.is_some()).count() > 1;
        sheet.is_in_junction(table)
            && (joins || has_any(&name_key(&sheet.columns[quantity].words), &QUANTITIES[..2]))
    }

    pub(super) fn is_line_price(&self, column: usize) -> bool {
        self.sheet().is_in_junction(column) && self.worths(column).iter().any(|worth| self.is_line(worth))
    }

    /// What several rows may come to in a column, each with its table.
    pub(super) fn measures(&self, column: usize) -> Ways<(Measure, usize)> {
        let own = &self.sheet().columns[column];
        if own.about.kind != ColumnKind::Quantity || column == own.naming {
            return sure((Measure::Rows, own.naming));
        }
        let mut worths = self.worths(column);
        worths.retain(|worth| self.is_line(worth));
        let plain = if worths.is_empty() { 1.0 } else { 0.15 };
        let ways = worths.into_iter().map(|worth| (0.85, Ok(worth)));
        ways.chain([(plain, Ok((Measure::Summary(own.pooling(), column), own.naming)))]).collect()
    }

    /// A thing's cell, or what its rows come to if it has several.
    pub(super) fn figures(&self, fact: &Fact, things: [usize; 2], column: usize) -> Ways<[Figure; 2]> {
        let is_ordered = self.sheet().columns[column].is_ordered();
        if let [Ok(own), Ok(other)] = things.map(|thing| self.narrowed(fact, thing, column))
            && let ([own], [other], true) = (&own[..], &other[..], is_ordered)
        {
            return match own == other {
                true => vec![(1.0, Err("it is unclear what this is set beside".to_owned()))],
                false => sure([own, other].map(|row| Figure::Cell(row.clone(), column))),
            };
        }
        then(self.measures(column), |(measure, table)| {
            let total = |thing: usize| match self.scope_of(fact, &[thing], table) {
                Ok(scope) if scope.of.is_some() => Ok(Figure::Total(measure, scope)),
                Ok(_) => Err("it is unclear which rows are compared".to_owned()),
                Err(reason) => Err(reason),
            };
            total(things[0]).and_then(|own| Ok([own, total(things[1])?])).map_or_else(unread, sure)
        })
    }

    /// The rankings of a table's things. Where it is a long table, they are the values that name its rows.
    pub(super) fn of_things(
        &self,
        things: usize,
        measure: Measure,
        scope: Scope,
        order: Order,
    ) -> Option<Ranking> {
        if things == scope.naming && !self.sheet().columns[things].periods.is_empty() {
            return self.of_values(things, measure, scope, order);
        }
        let route = self.route(things, scope.naming).filter(|route| route.spreads)?;
        Some(Ranking { groups: Groups::Rows(things), path: self.sheet().path(&route), measure, scope, order })
    }

    pub(super) fn of_values(
        &self,
        column: usize,
        measure: Measure,
        mut scope: Scope,
        order: Order,
    ) -> Option<Ranking> {
        let (sheet, own) = (self.sheet(), &self.sheet().columns[column]);
        let path =
            Path::of(format!("~{}", own.spelling)).then(&sheet.path(&self.route(own.naming, scope.naming)?));
        scope.conditions.retain(|condition| condition.column != column);
        Some(Ranking { groups: Groups::Cells(column), path, measure, scope, order })
    }

    /// That the subject, or a value that the text gives, has the most or the least.
    pub(super) fn lead(&self, fact: &Fact, column: usize, order: Order) -> Ways<Claim> {
        let place = (Comparison::Equal, self.place(fact).unwrap_or(1));
        then(self.measures(column), |(measure, table)| {
            let scopes = then(self.scopes(fact, table), |scope| sure(Scope { rows: Vec::new(), ..scope }));
            let mut ways = then(self.named_subjects(fact), |things| {
                let place = if things.len() > 1 { (Comparison::AtMost, things.len() as u32) } else { place };
                then(scopes.clone(), |scope| {
                    let lead = |&thing: &usize| {
                        let ranking =
                            self.of_things(self.rows.naming(thing), measure, scope.clone(), order)?;
                        let group = match (self.rows.candidates(thing), ranking.groups) {
                            ([row, ..], Groups::Cells(naming)) => self.cell_of(row, naming)?,
                            ([row], _) => row.key.clone(),
                            _ => return None,
                        };
                        Some(Claim::Lead { group: vec![group], ranking, place })
                    };
                    let claims = things.iter().map(lead).collect::<Option<Vec<_>>>();
                    claims.map_or_else(
                        || unread("it is unclear what is ranked"),
                        |claims| sure(Claim::all(claims)),
                    )
                })
            });
            for (odds, group) in self.named_groups(fact, table) {
                ways.extend(then(vec![(odds, Ok(()))], |()| {
                    then(scopes.clone(), |scope| {
                        let claim = self.value_leads(&group, measure, scope, order, place);
                        claim.map_or_else(|| unread("it is unclear what is ranked"), sure)
                    })
                }));
            }
            ways
        })
    }

    fn named_groups(&self, fact: &Fact, table: usize) -> Vec<(f32, Condition)> {
        let group = |id: usize| {
            let link = fact
                .links
                .iter()
                .find(|link| link.condition == id)
                .map_or(0.0, |link| link.having + link.within / 3.0);
            let is_here =
                self.reading.facts.iter().any(|other| other.id == id && other.id.abs_diff(fact.id) == 1);
            let (sureness, condition) = self.given_for(id, table)?;
            Some((sureness * link.max(if is_here { NAMED_GROUP } else { 0.0 }), condition))
        };
        let groups = self.given.keys().filter(|&&id| id != fact.id).filter_map(|&id| group(id));
        groups
            .filter(|(odds, _)| *odds > 0.05)
            .map(|(odds, own)| (odds * self.of_set(fact).max(NAMED_GROUP), own))
            .collect()
    }

    fn value_leads(
        &self,
        group: &Condition,
        measure: Measure,
        mut scope: Scope,
        order: Order,
        place: (Comparison, u32),
    ) -> Option<Claim> {
        let (Test::OneOf(cells), false) = (&group.test, group.is_denied) else { return None };
        if self.sheet().columns[group.column].about.kind != ColumnKind::Date {
            let ranking = self.of_values(group.column, measure, scope, order)?;
            return Some(Claim::Lead { group: cells.clone(), ranking, place });
        }
        // A month or a year is no cell, so it is set beside each of the others.
        let dates = &self.noted(self.sheet().contents(group.column))?.dates;
        let mut periods = Vec::from_iter(dates.iter().filter_map(|date| date.get(..cells[0].len())));
        periods.dedup();
        scope.conditions.retain(|own| own.column != group.column);
        let total = |test| Figure::Total(measure, scope.clone().and(Condition { test, ..group.clone() }));
        let order = if order == Order::Highest { Ordering::Greater } else { Ordering::Less };
        let beside = |period: &str| Claim::Beside {
            own: total(group.test.clone()),
            order,
            other: total(Test::OneOf(vec![period.to_owned()])),
            margin: None,
        };
        let others = Vec::from_iter(
            periods.into_iter().filter(|period| !cells.iter().any(|own| own == period)).map(beside),
        );
        (place.1 == 1 && (1..=MOST_PERIODS).contains(&others.len())).then(|| Claim::all(others))
    }

    pub(super) fn cell_of(&self, row: &Row, column: usize) -> Option<String> {
        let (graph, relation) = (&self.sheet().graph, self.sheet().columns[column].about.relation);
        let edge = self.noted(graph.edges(&[row.node], relation, Direction::Forward, 1))?.pop()?;
        Some(self.noted(graph.nodes(&[edge.tail]))?.pop()?.spelling)
    }
}
