//! The readings of a fact that fit the table's types, each with its odds.

mod comparisons;
mod sets;
mod subjects;
mod values;

use std::collections::BTreeMap;

use pgr_english::reader::{Fact, Name, Operation, Reading as Facts, Subject, UnitKind};
use pgr_graph::{ColumnKind, GraphError};
use pgr_program::Program;

pub(super) use self::values::{Given, Words};
use self::values::{Tested, UNREAD};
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
    pub(super) words: &'a Words<'a>,
    pub(super) reading: &'a Facts,
    pub(super) rows: &'a Rows,
    pub(super) given: &'a BTreeMap<usize, Given>,
    pub(super) run: &'a dyn Fn(&Program) -> Run,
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

impl Proposer<'_> {
    fn sheet(&self) -> &Sheet {
        self.words.sheet
    }

    pub(super) fn readings(&self, fact: &Fact) -> Result<Vec<Reading>, GraphError> {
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
        let claims = match operation {
            Operation::Vague if self.words.amount(fact).is_none_or(|amount| amount.is_incidental) => {
                return Ok(sure(Says::Nothing));
            }
            Operation::Vague | Operation::Is | Operation::Not | Operation::Yes | Operation::No => {
                return self.of_test(fact, column, operation);
            }
            Operation::Other | Operation::Link | Operation::What => {
                vec![(1.0, Err("pgr cannot work this out from one table's columns".to_owned()))]
            }
            Operation::Count if kind == ColumnKind::Quantity && fact.likeliest_subject() != Subject::Set => {
                return self.of_test(fact, column, Operation::Is);
            }
            Operation::More | Operation::Less | Operation::Same => {
                self.beside_a_row(fact, column, operation)?
            }
            Operation::Above | Operation::Below => self.beside_the_mean(fact, column, operation)?,
            Operation::Max | Operation::Min => self.extreme(fact, column, operation)?,
            Operation::Sum | Operation::Mean => self.summary(fact, column, operation)?,
            Operation::Count => self.count(fact, column),
            Operation::Share => return Ok(self.share(fact, column)),
        };
        Ok(then(claims, |claim| sure(Says::Claim(claim))))
    }

    fn of_test(&self, fact: &Fact, column: usize, operation: Operation) -> Result<Ways<Says>, GraphError> {
        let tests = self.words.tests(fact, column, operation, false)?;
        Ok(then(tests, |Tested { condition, is_guess }| {
            let cell = |row: &String| Claim::Cell { row: row.clone(), condition: condition.clone() };
            let is_measure = self.sheet().columns[column].about.kind == ColumnKind::Quantity;
            let mut ways = then(self.subjects(fact, column), |things| {
                // A figure for a thing with many rows may be their total.
                let is_guess = is_guess || (is_measure && things.iter().any(|rows| rows.len() > 1));
                let of_thing = |rows: &Vec<String>| match &rows[..] {
                    [row] => cell(row),
                    _ => Claim::Whichever(rows.iter().map(cell).collect()),
                };
                let claim = Claim::all(things.iter().map(of_thing).collect());
                sure(if is_guess { Says::Guess(claim) } else { Says::Claim(claim) })
            });
            ways.push((fact.subject(Subject::Set), self.as_condition(fact)));
            ways
        }))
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
