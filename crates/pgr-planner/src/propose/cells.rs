//! Facts that put a test to a cell.

use pgr_english::reader::{Fact, Operation, Subject, UnitKind};
use pgr_graph::{ColumnKind, GraphError};
use pgr_program::Aggregate;

use super::values::Tested;
use super::{Proposer, Ways, sure, then, unread};
use crate::choose::Says;
use crate::claim::{Claim, Condition, Figure, Measure, Row, Scope, Test};
use crate::link::amounts::{Amount, Bound};
use crate::link::cells::{self, Fit};

impl Proposer<'_> {
    pub(super) fn of_test(
        &self,
        fact: &Fact,
        column: usize,
        operation: Operation,
    ) -> Result<Ways<Says>, GraphError> {
        let own = &self.sheet().columns[column];
        if own.periods.contains(&column) && (self.reading.facts.len() > 1 || self.words.passage.leads_in()) {
            // A period only says which row the other facts are about.
            return Ok(then(self.words.tests(fact, column, operation, true)?, |_| sure(Says::Nothing)));
        }
        if let Some(ways) = self.score(fact, column).or_else(|| self.hours(fact, column)) {
            return Ok(ways);
        }
        let tests = self.words.tests(fact, column, operation, false)?;
        let is_flagged =
            matches!(operation, Operation::Yes | Operation::No) && own.about.kind != ColumnKind::Flag;
        let mut ways = then(tests, |Tested { condition, is_guess }| {
            let mut ways =
                then(self.subjects(fact, column), |things| self.of_rows(fact, &things, &condition, is_guess));
            ways.extend(self.of_some_row(fact, &condition, is_guess));
            if !own.periods.is_empty()
                && own.about.kind == ColumnKind::Quantity
                && condition.test.is_pointed()
                && !condition.is_denied
                && self.words.passage.kind != UnitKind::Row
            {
                ways.extend(self.at_some_period(fact, &condition));
            }
            ways
        });
        // "Nobody has ordered it" is about its rows in a table, whatever the column.
        if is_flagged {
            let is_sure = operation == Operation::No && (column == own.naming || own.refers_to.is_some());
            let claims = then(vec![(if is_sure { 1.0 } else { 0.15 }, Ok(()))], |()| {
                self.with_rows(fact, column, operation == Operation::Yes)
            });
            ways.extend(then(claims, |claim| {
                sure(if is_sure { Says::Claim(claim) } else { Says::Guess(claim) })
            }));
        }
        Ok(ways)
    }

    /// "3–1" gives a column and its opposite number, in either order.
    fn score(&self, fact: &Fact, column: usize) -> Option<Ways<Says>> {
        let [first, second] = self.words.amounts_in(fact)[..] else { return None };
        let is_pair = ["-", "–"].contains(&self.words.passage.text[first.span.end..second.span.start].trim());
        let opposite = self.sheet().opposite(column).filter(|_| is_pair && second.unit.is_none())?;
        Some(then(self.single_subjects(fact, column), |rows| {
            let cell = |column, amount: &Amount| {
                Figure::Cell(rows[0].clone(), column).passing(Test::Amount(amount.clone()))
            };
            let order = |[own, other]: [usize; 2]| Claim::All(vec![cell(own, first), cell(other, second)]);
            let columns = [column.min(opposite), column.max(opposite)];
            sure(Says::Claim(Claim::Any(vec![order(columns), order([columns[1], columns[0]])])))
        }))
    }

    /// "9 am to 5 pm" gives a column and its neighbour.
    fn hours(&self, fact: &Fact, column: usize) -> Option<Ways<Says>> {
        let words = self.words.text(fact).trim_start_matches("from ");
        let (from, to) = [" to ", "–", " - "].iter().find_map(|join| words.split_once(join))?;
        let (from, to, columns) = (from.trim(), to.trim(), &self.sheet().columns);
        let stem =
            |at: usize| columns.get(at).and_then(|own| own.words.rsplit_once(' ')).map(|(stem, _)| stem);
        let is_pair = |first: &usize| stem(*first).is_some() && stem(*first) == stem(first + 1);
        let first = [column.checked_sub(1), Some(column)].into_iter().flatten().find(is_pair)?;
        let condition = |column: usize, time: &str| {
            let cells =
                self.noted(cells::find(self.sheet(), column, time))?.filter(|(fit, _)| *fit == Fit::Same);
            let test = Test::OneOf(cells.map_or_else(|| vec![time.to_owned()], |(_, cells)| cells));
            cells::is_time(time).then(|| Condition::new(column, test, false))
        };
        let conditions = [condition(first, from)?, condition(first + 1, to)?];
        Some(then(self.single_subjects(fact, column), |rows| {
            let of =
                |row: &Row| conditions.clone().map(|condition| Claim::Cell { row: row.clone(), condition });
            vec![(8.0, Ok(Says::Claim(Claim::All(rows.iter().flat_map(of).collect()))))]
        }))
    }

    /// What a test says where no row is its subject: nothing, if it only limits other facts; else that some row
    /// passes it, or that the things of a long table do together.
    fn of_some_row(&self, fact: &Fact, condition: &Condition, is_guess: bool) -> Ways<Says> {
        let (own, odds) = (&self.sheet().columns[condition.column], self.of_set(fact));
        if own.rows == 1 {
            return vec![(fact.subject(Subject::Set) / 4.0, self.as_condition(fact))];
        }
        let says = |claim| sure(if is_guess { Says::Guess(claim) } else { Says::Claim(claim) });
        let exists =
            |scope: Scope| says(Claim::count(scope.and(condition.clone()), Amount::new(Bound::AtLeast, 1.0)));
        let facts = &self.reading.facts;
        if self.words.passage.is_claim
            && self.reading.names.is_empty()
            && facts.iter().all(|other| other.operation().is_test())
        {
            let others = facts
                .iter()
                .filter(|other| other.id != fact.id)
                .filter_map(|other| self.given_for(other.id, own.naming));
            let conditions =
                others.map(|(_, other)| other).filter(|other| other.column != condition.column).collect();
            return exists(Scope { conditions, ..Scope::whole(own.naming) });
        }
        let is_of_one_thing = own.periods.contains(&own.naming);
        let is_figure = own.about.kind == ColumnKind::Quantity && condition.test.is_pointed();
        let limited = fact.links.iter().map(|link| link.within).fold(0.0, f32::max);
        let asserts = match self.is_used(fact) || self.words.passage.leads_in() {
            true => 0.05 * limited,
            false if !own.periods.is_empty() && (is_of_one_thing || is_figure) => 0.9,
            false => 0.7 * limited,
        };
        let mut ways = then(vec![(odds * asserts, Ok(()))], |()| {
            then(self.scopes(fact, condition.column), |scope| {
                match own.periods.is_empty() || is_of_one_thing {
                    false if is_figure => says(
                        Figure::Total(Measure::Summary(own.pooling(), condition.column), scope)
                            .passing(condition.test.clone()),
                    ),
                    _ if scope.conditions.is_empty() && !is_of_one_thing => {
                        unread("it is unclear which row this is about")
                    }
                    _ => exists(scope),
                }
            })
        });
        ways.push((odds * (1.0 - asserts), self.as_condition(fact)));
        ways
    }

    /// What a test may say of some things, each with the rows that it may be.
    fn of_rows(&self, fact: &Fact, things: &[Vec<Row>], condition: &Condition, is_guess: bool) -> Ways<Says> {
        let (column, own) = (condition.column, &self.sheet().columns[condition.column]);
        let cell = |row: &Row| Claim::Cell { row: row.clone(), condition: condition.clone() };
        let says = |claim| Ok(if is_guess { Says::Guess(claim) } else { Says::Claim(claim) });
        let is_measure = own.about.kind == ColumnKind::Quantity;
        let of_thing = |rows: &Vec<Row>| match &rows[..] {
            [row] => cell(row),
            // One of its sub-records is enough, but a denial is of them all.
            [first, ..]
                if !first.ties.is_empty()
                    && !is_measure
                    && (own.periods.is_empty() || own.periods.contains(&own.naming))
                    && own.about.kind != ColumnKind::Flag =>
            {
                (if condition.is_denied { Claim::All } else { Claim::Any })(rows.iter().map(cell).collect())
            }
            _ => Claim::Whichever(rows.iter().map(cell).collect()),
        };
        let claim = Claim::all(things.iter().map(of_thing).collect());
        let is_figure = is_measure && !condition.is_denied && matches!(condition.test, Test::Amount(_));
        match things {
            // A figure for a thing with many rows may be one of them, or what they come to.
            [rows] if is_figure && rows.len() > 1 => {
                let scope = Scope::listed(own.naming, rows.clone());
                let total = |measure| Figure::Total(measure, scope.clone()).passing(condition.test.clone());
                let is_dated = !own.periods.is_empty() && !self.when(fact).is_empty();
                if is_dated && self.words.is_closing() {
                    return sure(Says::Claim(cell(&rows[rows.len() - 1])));
                }
                let pooled = total(Measure::Summary(own.pooling(), column));
                let one = if own.periods.is_empty() {
                    Claim::Any(rows.iter().map(cell).collect())
                } else {
                    cell(&rows[rows.len() - 1])
                };
                let mut ways = vec![
                    (0.15, Ok(Says::Guess(claim))),
                    (0.4, Ok(if is_dated { Says::Claim(pooled) } else { Says::Guess(pooled) })),
                    (0.05, Ok(Says::Guess(total(Measure::Summary(Aggregate::Mean, column))))),
                ];
                ways.extend(
                    condition
                        .test
                        .is_pointed()
                        .then_some((if is_dated { 0.1 } else { 0.4 }, Ok(Says::Guess(one)))),
                );
                ways
            }
            _ if is_measure && things.iter().any(|rows| rows.len() > 1) => sure(Says::Guess(claim)),
            [rows] if is_figure && self.words.follows(fact, &["from"]) => {
                // "It doubles the memory, from 16 GB" is of the other row.
                let others = self
                    .others(fact, column, rows)
                    .into_iter()
                    .filter_map(|(odds, row)| Some((odds / 2.0, Ok(Says::Guess(cell(&row.ok()?))))));
                [(1.0, says(claim))].into_iter().chain(others).collect()
            }
            // A sum of money may be a line's price, or the worth of several.
            _ if is_figure
                && self.is_line_price(column)
                && !self.words.precedes(fact, &["each", "apiece"]) =>
            {
                sure(Says::Guess(claim))
            }
            _ => vec![(1.0, says(claim))],
        }
    }

    fn is_used(&self, fact: &Fact) -> bool {
        let links = self.reading.facts.iter().flat_map(|other| &other.links);
        let links = links.chain(self.reading.names.iter().flat_map(|name| &name.links));
        links.filter(|link| link.condition == fact.id).any(|link| link.within + link.having > 0.2)
    }

    /// A condition asserts nothing. But a figure that limits nothing, and leads in to nothing, was meant as a fact.
    fn as_condition(&self, fact: &Fact) -> Result<Says, String> {
        let has_figure = self.words.amount(fact).is_some_and(|amount| !amount.is_incidental);
        if has_figure && !self.is_used(fact) && !self.words.passage.leads_in() {
            return Err("it is unclear which row this is about".to_owned());
        }
        Ok(Says::Nothing)
    }
}
