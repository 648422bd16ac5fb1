//! One thing beside itself in an earlier period.

use std::cmp::Ordering;

use pgr_english::reader::{Fact, Link};
use pgr_graph::{Direction, GraphError, Value};
use pgr_program::Aggregate;

use super::subjects::MOST_LISTED;
use super::{Proposer, Ways, sure, then, unread};
use crate::table::choose::Says;
use crate::table::claim::{Claim, Condition, Other, Row, Scope};

/// The least odds of a link to a period that are worth following.
const FAINT: f32 = 0.05;

impl Proposer<'_> {
    /// "Up 11% on 2022". Several rows on a side are summed, which is a guess.
    pub(super) fn change(
        &self,
        fact: &Fact,
        column: usize,
        order: Ordering,
    ) -> Result<Ways<Says>, GraphError> {
        let margins = self.margins(fact, column, order)?;
        Ok(then(self.named_subjects(fact), |things| {
            let Ok([rows]) =
                <[_; 1]>::try_from(Vec::from_iter(things.iter().map(|&thing| self.in_time(thing, column))))
            else {
                return unread("it is unclear whose change this is");
            };
            let mut later = self.periods(fact, column, &rows, |link| link.within);
            later.push((0.5, self.narrowed(fact, things[0], column)));
            then(later, |later| {
                let mut bases = self.periods(fact, column, &rows, |link| link.having);
                // "From 17% in 2020 to 28% in 2024" names both.
                let named = self
                    .reading
                    .facts
                    .iter()
                    .filter_map(|other| self.given.get(&other.id)?.condition.as_ref());
                let named =
                    named.filter(|(_, own)| self.sheet().columns[column].periods.contains(&own.column));
                let named = named.map(|(_, own)| self.meeting(&rows, own));
                bases.extend(named.filter(|base| base.len() == later.len()).map(|base| (0.5, Ok(base))));
                bases.retain(|(_, base)| base.as_ref().is_ok_and(|base| is_earlier(&rows, base, &later)));
                let unsaid = (1.0 - bases.iter().map(|(odds, _)| odds).sum::<f32>()).max(FAINT);
                bases.push((
                    unsaid,
                    before(&rows, &later).ok_or_else(|| "it is unclear since when".to_owned()),
                ));
                then(bases, |base| {
                    let is_guess = later.len() > 1 || base.len() > 1;
                    let [own, other] = [&later, &base].map(|rows| self.total(rows, column));
                    then(margins.clone(), |margin| {
                        let claim =
                            Claim::Beside { own: own.clone(), column, order, other: other.clone(), margin };
                        sure(if is_guess { Says::Guess(claim) } else { Says::Claim(claim) })
                    })
                })
            })
        }))
    }

    pub(super) fn total(&self, rows: &[Row], column: usize) -> Other {
        match rows {
            [row] => Other::Row(row.clone()),
            _ => Other::Summary(
                Aggregate::Sum,
                Scope::listed(self.sheet().columns[column].naming, rows.to_vec()),
            ),
        }
    }

    /// The rows of each period that the fact is linked to.
    fn periods(&self, fact: &Fact, column: usize, rows: &[Row], odds: fn(&Link) -> f32) -> Ways<Vec<Row>> {
        let periods = &self.sheet().columns[column].periods;
        let of_link = |link: &Link| {
            let (_, condition): &(f32, Condition) = self.given.get(&link.condition)?.condition.as_ref()?;
            let kept =
                rows.iter().filter(|row| periods.contains(&condition.column) && self.meets(row, condition));
            let kept = Vec::from_iter(kept.cloned());
            (1..=MOST_LISTED).contains(&kept.len()).then_some((odds(link), Ok(kept)))
        };
        let ways = Vec::from_iter(fact.links.iter().filter(|link| odds(link) > FAINT).filter_map(of_link));
        if ways.is_empty() {
            vec![(0.3, Err("it is unclear which period this is about".to_owned()))]
        } else {
            ways
        }
    }

    /// The periods before those of `later`, which are one thing's.
    pub(super) fn previous(&self, thing: usize, column: usize, later: &[Row]) -> Option<Vec<Row>> {
        before(&self.in_time(thing, column), later)
    }

    /// Each of one thing's rows with the other's of the same period.
    pub(super) fn paired(&self, own: &[Row], other: &[Row], column: usize) -> Vec<[Row; 2]> {
        let theirs = Vec::from_iter(other.iter().map(|row| (self.period_of(row, column), row)));
        let pair = |row: &Row| {
            let period = self.period_of(row, column).filter(|_| theirs.len() > 1);
            let (_, other) =
                theirs.iter().find(|(own, _)| theirs.len() == 1 || (period.is_some() && *own == period))?;
            Some([row.clone(), (*other).clone()])
        };
        own.iter().filter_map(pair).collect()
    }

    /// A row's period, in a form that sorts by time.
    fn period_of(&self, row: &Row, column: usize) -> Option<Vec<(i64, String)>> {
        let (sheet, own) = (self.sheet(), &self.sheet().columns[column]);
        let of_column = |&period: &usize| {
            let relation = sheet.columns[period].about.relation;
            let edge = self.noted(sheet.graph.edges(&[row.node], relation, Direction::Forward, 1))?.pop()?;
            let node = self.noted(sheet.graph.nodes(&[edge.tail]))?.pop()?;
            match node.value {
                Some(Value::Number(number)) => Some((number as i64, String::new())),
                Some(date @ Value::Date(_)) => Some((0, date.to_string())),
                // "2020-Q1" sorts as it is written, and "March" does not.
                _ => (!node.spelling.contains(' ') && node.spelling.ends_with(char::is_numeric))
                    .then_some((0, node.spelling)),
            }
        };
        own.periods.iter().map(of_column).collect()
    }

    /// A thing's rows, the earliest first. There are none unless the column's table has periods.
    fn in_time(&self, thing: usize, column: usize) -> Vec<Row> {
        let own = &self.sheet().columns[column];
        let when = |row| self.period_of(row, column);
        let rows = self
            .rows
            .candidates(thing)
            .iter()
            .filter(|_| self.rows.naming(thing) == own.naming && !own.periods.is_empty());
        let mut timed =
            rows.map(|row| Some((when(row)?, row.clone()))).collect::<Option<Vec<_>>>().unwrap_or_default();
        timed.sort_by(|a, b| a.0.cmp(&b.0));
        timed.into_iter().map(|(_, row)| row).collect()
    }
}

fn is_earlier(rows: &[Row], base: &[Row], later: &[Row]) -> bool {
    let first = |some: &[Row]| rows.iter().position(|row| some.contains(row));
    first(base) < first(later)
}

fn before(rows: &[Row], later: &[Row]) -> Option<Vec<Row>> {
    let first = rows.iter().position(|row| later.contains(row))?;
    Some(rows[first.checked_sub(later.len())?..first].to_vec())
}
