//! The readings of a fact that fit the table's types, each with its odds.

mod cells;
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
use std::ops::Range;

use pgr_english::reader::{Fact, Name, Operation, Reading as Facts, Subject, UnitKind};
use pgr_graph::{ColumnKind, GraphError, NodeId, name_key};
use pgr_program::Program;

use self::values::UNREAD;
pub(super) use self::values::{Given, Words};
use super::Run;
use super::choose::{Reading, Says};
use super::claim::{Claim, Condition};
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
        if self.is_cue(fact) {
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
        let unsummed: f32 = ways.iter().map(|(odds, _)| odds).sum();
        ways.extend(self.worth(fact).into_iter().map(|(odds, way)| (odds * unsummed, way)));
        let total: f32 = ways.iter().map(|(odds, _)| odds).sum();
        ways.push((total * (1.0 - fact.certainty) / fact.certainty.max(FAINT), Ok(Says::Nothing)));
        Ok(ways
            .into_iter()
            .map(|(odds, way)| Reading { odds, says: way.unwrap_or_else(Says::Unreadable) })
            .collect())
    }

    /// Whether the words only name a column, as a header does, or "last renovated" before its year.
    fn is_cue(&self, fact: &Fact) -> bool {
        let (passage, column) = (self.words.passage, fact.column().map(|at| &self.sheet().columns[at]));
        let is_link = fact.operation() == Operation::Link;
        let is_in =
            |[label, _]: &[Range<usize>; 2]| label.start <= fact.span.start && fact.span.end <= label.end;
        if passage.kind == UnitKind::Row && passage.fields.iter().any(is_in) {
            // It links the row's subject to the name under it, unless that is the only name.
            return !is_link
                || self.reading.names.len() < 2
                || column.is_none_or(|column| column.refers_to.is_none());
        }
        let is_valued = |other: &Fact| other.id > fact.id && other.column() == fact.column();
        let Some(column) = column.filter(|_| self.reading.facts.iter().any(is_valued)) else { return false };
        let (said, title) = (name_key(self.words.text(fact)), name_key(&column.about.title));
        let opens_title = matches!(fact.operation(), Operation::Max | Operation::Min)
            && said.split(' ').next() == title.split(' ').next();
        opens_title || (is_link && column.refers_to.is_none())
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
            Operation::Same
                if self.words.says(fact, &["nearly", "almost", "similar", "roughly", "about", "close"]) =>
            {
                return Ok(sure(Says::Nothing));
            }
            Operation::More | Operation::Less | Operation::Same => {
                self.beside_a_row(fact, column, operation)?
            }
            Operation::Above | Operation::Below => self.beside_the_mean(fact, column, operation)?,
            Operation::Max | Operation::Min => self.extreme(fact, column, operation)?,
            Operation::Sum | Operation::Mean => {
                // The total of an order's lines is seldom the sum of one column.
                let says = if self.sheet().is_in_junction(column) { Says::Guess } else { Says::Claim };
                let mut ways = then(self.summary(fact, column, operation)?, |claim| sure(says(claim)));
                // "They are tied at 36" is said of each.
                let of_each = self.of_test(fact, column, Operation::Is)?.into_iter().filter_map(
                    |(odds, way)| match way {
                        Ok(Says::Claim(claim)) if operation == Operation::Sum => {
                            Some((odds / 4.0, Ok(Says::Claim(claim))))
                        }
                        _ => None,
                    },
                );
                ways.extend(of_each);
                return Ok(ways);
            }
            Operation::Count => return Ok(self.count(fact, column)),
            Operation::Share => return Ok(self.share(fact, column)),
        };
        Ok(then(claims, |claim| sure(Says::Claim(claim))))
    }
}
