//! The readings of a fact that fit the table's types, each with its odds.

mod changes;
mod comparisons;
mod questions;
mod related;
mod scopes;
mod sets;
mod subjects;
mod values;
mod when;

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};

use pgr_english::reader::{Fact, Name, Operation, Reading as Facts, Subject, UnitKind};
use pgr_graph::{ColumnKind, GraphError, NodeId};
use pgr_program::{Aggregate, Program};

pub(super) use self::values::{Given, Words};
use self::values::{Tested, UNREAD};
use super::Run;
use super::choose::{Reading, Says};
use super::claim::{Claim, Condition, Row, Scope, Test};
use super::link::rows::Rows;
use super::sheet::Sheet;

/// The least odds of a column with an operation that are worth following.
const FAINT: f32 = 0.002;
/// The odds from which a row is taken to be listed under a condition.
const LISTED: f32 = 0.75;

pub(super) struct Proposer<'a> {
    words: &'a Words<'a>,
    reading: &'a Facts,
    rows: &'a Rows,
    given: &'a BTreeMap<usize, Given>,
    run: &'a dyn Fn(&Program) -> Run,
    /// Which rows have been found to meet each condition.
    met: RefCell<Vec<(Condition, HashMap<NodeId, bool>)>>,
    failure: RefCell<Option<GraphError>>,
}

/// Some ways to fill one part of a reading, each with its odds. An error says why that way cannot be checked.
type Ways<T> = Vec<(f32, Result<T, String>)>;

/// Each way, continued in each of the ways that `next` gives for it.
fn then<T, U>(ways: Ways<T>, mut next: impl FnMut(T) -> Ways<U>) -> Ways<U> {
    let continued = ways.into_iter().flat_map(|(odds, way)| {
        let further = way.map_or_else(|reason| vec![(1.0, Err(reason))], &mut next);
        further.into_iter().map(move |(own, way)| (odds * own, way))
    });
    continued.collect()
}

fn sure<T>(way: T) -> Ways<T> {
    vec![(1.0, Ok(way))]
}

/// Words that do not fit a column make that column less likely.
fn unread<T>(reason: impl Into<String>) -> Ways<T> {
    vec![(UNREAD, Err(reason.into()))]
}

impl<'a> Proposer<'a> {
    pub(super) fn new(
        words: &'a Words<'a>,
        reading: &'a Facts,
        rows: &'a Rows,
        given: &'a BTreeMap<usize, Given>,
        run: &'a dyn Fn(&Program) -> Run,
    ) -> Self {
        Self { words, reading, rows, given, run, met: RefCell::default(), failure: RefCell::default() }
    }

    /// Keeps a failed look-up for [`finish`](Self::finish), so that it never passes for an absence.
    fn noted<T>(&self, result: Result<T, GraphError>) -> Option<T> {
        result.map_err(|error| *self.failure.borrow_mut() = Some(error)).ok()
    }

    pub(super) fn finish(self) -> Result<(), GraphError> {
        self.failure.into_inner().map_or(Ok(()), Err)
    }

    /// The likeliest reading of a fact as a condition on rows.
    pub(super) fn condition(&self, fact: &Fact) -> Result<Given, GraphError> {
        let mut given = self.words.condition(fact)?;
        if let (Operation::Link, Some(column)) = (fact.operation(), fact.column()) {
            let others =
                then(self.other_things(fact, &[]), |thing| vec![(1.0, self.leading_to(column, thing))]);
            let others = others.into_iter().filter_map(|(odds, condition)| Some((odds, condition.ok()?)));
            given.condition =
                others.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(odds, own)| (odds.max(LISTED), own));
        }
        Ok(given)
    }

    fn sheet(&self) -> &Sheet {
        self.words.sheet
    }

    pub(super) fn readings(&self, fact: &Fact) -> Result<Vec<Reading>, GraphError> {
        let is_header = self.words.passage.kind == UnitKind::Row
            && self
                .words
                .passage
                .fields
                .iter()
                .any(|[label, _]| label.start <= fact.span.start && fact.span.end <= label.end);
        if is_header && fact.operation() != Operation::Link {
            return Ok(Vec::new());
        }
        let mut ways = vec![(fact.no_column, Err("no column holds this".to_owned()))];
        for (column, odds) in self.words.columns(fact) {
            for (operation, own) in self.words.operations(fact, column).filter(|(_, own)| odds * own > FAINT)
            {
                let found = self.of_operation(fact, column, operation)?;
                ways.extend(found.into_iter().map(|(further, way)| (odds * own * further, way)));
            }
        }
        let total: f32 = ways.iter().map(|(odds, _)| odds).sum();
        ways.push((total * (1.0 - fact.certainty) / fact.certainty.max(FAINT), Ok(Says::Nothing)));
        Ok(ways
            .into_iter()
            .map(|(odds, way)| Reading { odds, says: way.unwrap_or_else(Says::Unreadable) })
            .collect())
    }

    /// That a row which is listed under some conditions meets them.
    pub(super) fn listed(&self, name: &Name) -> Vec<Reading> {
        let links = name.links.iter().filter(|link| link.within > 0.5);
        let given =
            links.filter_map(|link| Some((link.within, self.given.get(&link.condition)?.condition.clone()?)));
        // An item that speaks of the column itself may be the exception to its lead-in.
        let is_listed = matches!(self.words.passage.kind, UnitKind::Item | UnitKind::Row);
        let is_unsaid = |column| self.reading.facts.iter().all(|fact| fact.column() != Some(column));
        let given = given.filter(|(_, (_, condition))| is_listed && is_unsaid(condition.column));
        let table = self.rows.naming(name.row);
        let given = given
            .filter_map(|(odds, (sureness, own))| Some((odds, (sureness, self.seen_from(table, &own)?))));
        let (odds, conditions): (Vec<f32>, Vec<(f32, Condition)>) = given.unzip();
        let sureness: f32 = odds.iter().chain(conditions.iter().map(|(sureness, _)| sureness)).product();
        let conditions = self.alternatives_joined(conditions.into_iter().map(|(_, condition)| condition));
        let says = match self.rows.candidates(name.row) {
            _ if conditions.is_empty() || sureness < LISTED => return Vec::new(),
            [] => Says::Unreadable(self.stranger(name.row)),
            [row] => {
                let claims =
                    conditions.into_iter().map(|condition| Claim::Cell { row: row.clone(), condition });
                Says::Claim(Claim::all(claims.collect()))
            }
            _ => return Vec::new(),
        };
        vec![Reading { odds: sureness, says }, Reading { odds: 1.0 - sureness, says: Says::Nothing }]
    }

    fn of_operation(
        &self,
        fact: &Fact,
        column: usize,
        operation: Operation,
    ) -> Result<Ways<Says>, GraphError> {
        let kind = self.sheet().columns[column].about.kind;
        let is_naming = self.sheet().columns[column].naming == column;
        let claims = match operation {
            Operation::Vague if self.words.amount(fact).is_none_or(|amount| amount.is_incidental) => {
                return Ok(sure(Says::Nothing));
            }
            Operation::Vague | Operation::Is | Operation::Not | Operation::Yes | Operation::No => {
                return self.of_test(fact, column, operation);
            }
            Operation::Other | Operation::What => {
                vec![(1.0, Err("pgr cannot work this out from the columns".to_owned()))]
            }
            Operation::Link => return self.link(fact, column),
            Operation::Count
                if kind == ColumnKind::Quantity && !is_naming && fact.likeliest_subject() != Subject::Set =>
            {
                return self.of_test(fact, column, Operation::Is);
            }
            Operation::More | Operation::Less if !self.sheet().columns[column].periods.is_empty() => {
                let order = if operation == Operation::More { Ordering::Greater } else { Ordering::Less };
                let named = self.reading.names.iter().map(|name| name.row);
                let beside = if named.clone().min() == named.max() { 0.1 } else { 0.8 };
                return Ok(then(vec![(beside, Ok(true)), (1.0 - beside, Ok(false))], |is_beside| {
                    let ways = match is_beside {
                        true => self.beside_a_thing(fact, column, order),
                        false => self.change(fact, column, order),
                    };
                    self.noted(ways).unwrap_or_default()
                }));
            }
            Operation::More | Operation::Less | Operation::Same => {
                self.beside_a_row(fact, column, operation)?
            }
            Operation::Above | Operation::Below => self.beside_the_mean(fact, column, operation)?,
            Operation::Max | Operation::Min => self.extreme(fact, column, operation)?,
            Operation::Sum | Operation::Mean => self.summary(fact, column, operation)?,
            Operation::Count => return Ok(self.count(fact, column)),
            Operation::Share => return Ok(self.share(fact, column)),
        };
        Ok(then(claims, |claim| sure(Says::Claim(claim))))
    }

    fn of_test(&self, fact: &Fact, column: usize, operation: Operation) -> Result<Ways<Says>, GraphError> {
        let own = &self.sheet().columns[column];
        if own.periods.contains(&column) && self.reading.facts.len() > 1 {
            // A period only says which row the other facts are about.
            return Ok(then(self.words.tests(fact, column, operation, true)?, |_| sure(Says::Nothing)));
        }
        let tests = self.words.tests(fact, column, operation, false)?;
        Ok(then(tests, |Tested { condition, is_guess }| {
            let mut ways =
                then(self.subjects(fact, column), |things| self.of_rows(fact, &things, &condition, is_guess));
            ways.push((fact.subject(Subject::Set), self.as_condition(fact)));
            if let Some(when) = self.when(fact).first().filter(|_| !own.periods.is_empty()) {
                ways.push((
                    (1.0 - when.odds).max(0.0),
                    Err("it is unclear which period this is about".to_owned()),
                ));
                // "2023: $909 million" may be of all the things together.
                if self.reading.names.is_empty()
                    && matches!(&condition.test, Test::Amount(amount) if amount.is_pointed())
                {
                    ways.extend(
                        then(then(vec![(0.3, Ok(()))], |()| self.scopes(fact, column)), |scope| {
                            let test = condition.test.clone();
                            sure(Says::Claim(Claim::Summary {
                                function: Aggregate::Sum,
                                column,
                                scope,
                                test,
                            }))
                        })
                        .into_iter()
                        .filter(|(_, way)| matches!(way, Ok(Says::Claim(claim)) if self.holds(claim))),
                    );
                }
            }
            ways
        }))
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
                let says = if own.periods.is_empty() || self.when(fact).is_empty() { Says::Guess } else { Says::Claim };
                vec![(0.4, Ok(says(claim))), (0.5, Ok(says(sum))), (0.1, Ok(Says::Guess(mean)))]
            }
            _ if is_measure && things.iter().any(|rows| rows.len() > 1) => sure(Says::Guess(claim)),
            [rows] if is_figure && self.words.follows(fact, &["from"]) => {
                let thing = fact.rows.iter().find(|odds| self.rows.candidates(odds.row).contains(&rows[0]));
                let earlier = thing.and_then(|odds| self.previous(odds.row, column, rows));
                let earlier = earlier.map(|rows| (0.5, Ok(Says::Guess(cell(&rows[0])))));
                [(1.0, says(claim))].into_iter().chain(earlier).collect()
            }
            _ => vec![(1.0, says(claim))],
        }
    }

    /// A condition asserts nothing. But a figure that limits nothing, and leads in to nothing, was meant as a fact.
    fn as_condition(&self, fact: &Fact) -> Result<Says, String> {
        let passage = self.words.passage;
        let links = self.reading.facts.iter().flat_map(|other| &other.links);
        let links = links.chain(self.reading.names.iter().flat_map(|name| &name.links));
        let is_used =
            links.filter(|link| link.condition == fact.id).any(|link| link.within + link.having > 0.2);
        let leads_in = passage.text.ends_with(':') || passage.kind == UnitKind::Heading;
        let has_figure = self.words.amount(fact).is_some_and(|amount| !amount.is_incidental);
        if has_figure && !is_used && !leads_in {
            return Err("it is unclear which row this is about".to_owned());
        }
        Ok(Says::Nothing)
    }
}
