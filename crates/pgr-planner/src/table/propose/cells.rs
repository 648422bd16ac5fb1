//! Facts that put a test to a cell.

use pgr_english::reader::{Fact, Operation, Subject};
use pgr_graph::{ColumnKind, GraphError};
use pgr_program::Aggregate;

use super::values::Tested;
use super::{Proposer, Ways, sure, then};
use crate::table::choose::Says;
use crate::table::claim::{Claim, Condition, Row, Scope, Test};

impl Proposer<'_> {
    pub(super) fn of_test(
        &self,
        fact: &Fact,
        column: usize,
        operation: Operation,
    ) -> Result<Ways<Says>, GraphError> {
        let own = &self.sheet().columns[column];
        if own.periods.contains(&column) && self.reading.facts.len() > 1 {
            // A period only says which row the other facts are about.
            return Ok(then(self.words.tests(fact, column, operation, true)?, |_| sure(Says::Nothing)));
        }
        let tests = self.words.tests(fact, column, operation, false)?;
        Ok(then(tests, |Tested { condition, is_guess }| {
            let mut ways =
                then(self.subjects(fact, column), |things| self.of_rows(fact, &things, &condition, is_guess));
            // While nothing is named, words that limit another fact can do nothing else.
            let is_limit = fact.rows.is_empty() && own.rows > 1 && self.is_used(fact);
            ways.push((if is_limit { 1.0 } else { fact.subject(Subject::Set) }, self.as_condition(fact)));
            if let Some(when) = self.when(fact).first().filter(|_| !own.periods.is_empty()) {
                ways.push((
                    (1.0 - when.odds).max(0.0),
                    Err("it is unclear which period this is about".to_owned()),
                ));
                ways.extend(self.of_all_things(fact, &condition));
            }
            ways
        }))
    }

    /// "2023: $909 million" may be the total of all the things in that period, if it is right.
    fn of_all_things(&self, fact: &Fact, Condition { column, test, .. }: &Condition) -> Ways<Says> {
        if !self.reading.names.is_empty() || !matches!(test, Test::Amount(amount) if amount.is_pointed()) {
            return Vec::new();
        }
        let total = |(odds, scope): (f32, Result<Scope, String>)| {
            let claim = Claim::Summary {
                function: Aggregate::Sum,
                column: *column,
                scope: scope.ok()?,
                test: test.clone(),
            };
            (odds > 0.1 && self.holds(&claim)).then_some((0.3 * odds, Ok(Says::Claim(claim))))
        };
        self.scopes(fact, *column).into_iter().filter_map(total).collect()
    }

    /// What a test may say of some things, each with the rows that it may be.
    fn of_rows(&self, fact: &Fact, things: &[Vec<Row>], condition: &Condition, is_guess: bool) -> Ways<Says> {
        let (column, own) = (condition.column, &self.sheet().columns[condition.column]);
        let cell = |row: &Row| Claim::Cell { row: row.clone(), condition: condition.clone() };
        // A sum of money may be a line's price, or the worth of several.
        let is_money = matches!(&condition.test, Test::Amount(amount) if amount.is_money());
        let is_guess = is_guess
            || (is_money
                && self.sheet().is_in_junction(column)
                && !self.words.precedes(fact, &["each", "apiece"]));
        let says = |claim| Ok(if is_guess { Says::Guess(claim) } else { Says::Claim(claim) });
        let is_measure = own.about.kind == ColumnKind::Quantity;
        let of_thing = |rows: &Vec<Row>| match &rows[..] {
            [row] => cell(row),
            // One of its sub-records is enough, but a denial is of them all.
            [first, ..]
                if !first.ties.is_empty()
                    && !is_measure
                    && own.periods.is_empty()
                    && own.about.kind != ColumnKind::Flag =>
            {
                (if condition.is_denied { Claim::All } else { Claim::Any })(rows.iter().map(cell).collect())
            }
            _ => Claim::Whichever(rows.iter().map(cell).collect()),
        };
        let claim = Claim::all(things.iter().map(of_thing).collect());
        let is_figure = is_measure && !condition.is_denied && matches!(condition.test, Test::Amount(_));
        match things {
            // A figure for a thing with many rows may be their total.
            [rows] if is_figure && rows.len() > 1 => {
                let (scope, test) = (Scope::listed(own.naming, rows.clone()), condition.test.clone());
                let summary =
                    |function| Claim::Summary { function, column, scope: scope.clone(), test: test.clone() };
                let (sum, mean) = (summary(Aggregate::Sum), summary(Aggregate::Mean));
                // Only the periods within a longer one are sure to be meant.
                let says = if own.periods.is_empty() || self.when(fact).is_empty() {
                    Says::Guess
                } else {
                    Says::Claim
                };
                vec![(0.4, Ok(says(claim))), (0.5, Ok(says(sum))), (0.1, Ok(Says::Guess(mean)))]
            }
            _ if is_measure && things.iter().any(|rows| rows.len() > 1) => sure(Says::Guess(claim)),
            [rows] if is_figure && self.words.follows(fact, &["from"]) => {
                let thing = fact.rows.iter().find(|odds| self.rows.candidates(odds.row).contains(&rows[0]));
                let earlier = thing.and_then(|odds| self.previous(odds.row, column, rows));
                let earlier = earlier.map(|rows| (0.5, Ok(Says::Guess(cell(&rows[0])))));
                // "It doubles the memory, from 16 GB" is of the other row.
                let others = self
                    .others(fact, column, rows)
                    .into_iter()
                    .filter_map(|(odds, row)| Some((odds / 2.0, Ok(Says::Guess(cell(&row.ok()?))))));
                [(1.0, says(claim))].into_iter().chain(earlier).chain(others).collect()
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
