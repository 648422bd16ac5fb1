//! The reading of a question that asks for rows, cells or a number.

use std::cmp::Ordering;

use pgr_english::reader::{Fact, Operation, Subject};
use pgr_graph::{ColumnKind, GraphError};
use pgr_program::{Aggregate, Comparison, Order};

use super::{FAINT, Proposer, Ways, sure, then, unread};
use crate::table::choose::Says;
use crate::table::claim::{Claim, Other, Scope};
use crate::table::link::{has_any, overlap};
use crate::table::query::{Place, Query};

/// The share of the odds that a reading needs. No run can bear it out, as one can a claim.
const ANSWERS: f32 = 0.45;
/// What opens a question of yes or no.
const AUXILIARIES: &str = "is are was were do does did has have had can could will would isn aren doesn didn";
/// What makes a request of such a question.
const REQUESTS: [&str; 6] = ["you tell", "you list", "you show", "you give", "you know", "you name"];

impl Proposer<'_> {
    /// There is none if the question is one of yes or no.
    pub(in crate::table) fn query(&self) -> Result<Option<Result<Query, String>>, GraphError> {
        let key = pgr_graph::name_key(self.words.passage.text);
        let opens = AUXILIARIES.split(' ').any(|word| key.split(' ').next() == Some(word));
        if opens && !has_any(&key, &REQUESTS) && self.likeliest(&[Operation::What]).is_none() {
            return Ok(None);
        }
        let mut readings: Vec<(f32, Result<Query, String>)> = Vec::new();
        for (odds, way) in self.queries()? {
            match readings.iter_mut().find(|(_, known)| *known == way) {
                Some((known, _)) => *known += odds,
                None => readings.push((odds, way)),
            }
        }
        let total: f32 = readings.iter().map(|(odds, _)| odds).sum();
        let best = readings.into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
        Ok(Some(match best {
            Some((odds, query)) if odds >= ANSWERS * total || query.is_err() => query,
            _ => Err("it can be read in more than one way".to_owned()),
        }))
    }

    fn likeliest(&self, operations: &[Operation]) -> Option<&Fact> {
        self.reading.facts.iter().find(|fact| operations.contains(&fact.operation()))
    }

    fn queries(&self) -> Result<Ways<Query>, GraphError> {
        use Operation::{Count, Less, Max, Mean, Min, More, Share, Sum, What};
        let worked_out = [Count, Share, Sum, Mean, Max, Min, More, Less];
        let (wanted, figure) = (self.likeliest(&[What]), self.likeliest(&worked_out));
        let is_left = |fact: &&Fact| {
            let is_used = [wanted, figure].iter().flatten().any(|used| used.id == fact.id);
            let is_twin = figure
                .is_some_and(|used| (used.column(), used.operation()) == (fact.column(), fact.operation()));
            !is_used && !is_twin && self.given.get(&fact.id).is_none_or(|given| given.condition.is_none())
        };
        if let Some(fact) = self.reading.facts.iter().find(is_left) {
            return Ok(unread(format!("{:?} was not understood", self.words.text(fact))));
        }
        let mut ways = Vec::new();
        let Some(fact) = figure.or(wanted) else { return Ok(unread("it is unclear what is asked for")) };
        ways.push((fact.no_column, Err("no column holds this".to_owned())));
        for (column, odds) in self.words.columns(fact) {
            let operations = fact.operations(column).filter(|(_, own)| odds * own > FAINT);
            for (operation, own) in operations {
                let found = match (operation, wanted.filter(|wanted| wanted.id != fact.id)) {
                    (What, None) => self.cells(fact, column),
                    (Max | Min, Some(wanted)) => self.at_the_extreme(wanted, fact, column, operation),
                    (Count | Share | Sum | Mean | Max | Min | More | Less, None) => {
                        self.figure(fact, column, operation)?
                    }
                    _ => vec![(0.3, Err("pgr cannot work this out from the columns".to_owned()))],
                };
                ways.extend(found.into_iter().map(|(further, way)| (odds * own * further, way)));
            }
        }
        Ok(ways)
    }

    /// A question's conditions all limit what it asks for, and a row that it names is their owner.
    fn asked_scopes(&self, fact: &Fact, column: usize) -> Ways<Scope> {
        let naming = self.sheet().columns[column].naming;
        let given =
            self.reading.facts.iter().filter(|other| other.id != fact.id && other.operation().is_test());
        let given = given.filter_map(|other| self.given.get(&other.id)?.condition.as_ref());
        let Some(conditions) = given.map(|(_, own)| self.seen_from(naming, own)).collect::<Option<Vec<_>>>()
        else {
            return unread("its conditions are about unrelated tables");
        };
        let conditions = self.alternatives_joined(conditions);
        let is_linked = self.likeliest(&[Operation::Link]).is_some();
        let things = Vec::from_iter(self.reading.names.iter().map(|name| name.row).filter(|_| !is_linked));
        let scope = match things[..] {
            [] => Ok(Scope::listed(naming, Vec::new())),
            _ => self.scope_of(fact, &things, column),
        };
        let nearness = things.first().map_or(1.0, |&thing| self.nearness(thing, column));
        vec![(nearness, scope.map(|scope| Scope { conditions, ..scope }))]
    }

    fn cells(&self, fact: &Fact, column: usize) -> Ways<Query> {
        let own = &self.sheet().columns[column];
        let is_linked = self.likeliest(&[Operation::Link]).is_some();
        if self.reading.names.is_empty() || is_linked || fact.likeliest_subject() == Subject::Set {
            let column_of =
                Some(column).filter(|_| column != own.naming || own.is_nameless || !own.periods.is_empty());
            let is_limited = |scope: &Scope| {
                own.rows == 1
                    || !scope.conditions.is_empty()
                    || scope.of.is_some()
                    || self.reading.names.is_empty()
            };
            return then(self.asked_scopes(fact, column), |scope| match is_limited(&scope) {
                true => sure(Query::Of { scope, column: column_of, place: None }),
                false => unread("it is unclear which rows are asked for"),
            });
        }
        then(self.subjects(fact, column), |things| {
            let rows = things.concat();
            match &rows[..] {
                [row] if column == own.naming && row.ties.is_empty() => {
                    unread("it is unclear what is asked for")
                }
                // The figure for a year of quarters is their total or their mean.
                [_, _, ..] if things.len() == 1 && own.about.kind == ColumnKind::Quantity => {
                    vec![(1.0, Err(format!("it may be about any of {} rows", rows.len())))]
                }
                _ => sure(Query::Cells { rows, column }),
            }
        })
    }

    fn at_the_extreme(&self, wanted: &Fact, fact: &Fact, column: usize, operation: Operation) -> Ways<Query> {
        let (sheet, naming) = (self.sheet(), self.sheet().columns[column].naming);
        if let Some(unordered) = self.unordered(column) {
            return unordered;
        }
        let order = if operation == Operation::Max { Order::Highest } else { Order::Lowest };
        let several = self.words.amounts.iter().find(|amount| {
            amount.unit.is_none()
                && amount.number >= 2.0
                && self.reading.facts.iter().all(|other| {
                    other.id == wanted.id || other.id == fact.id || !overlap(&other.span, &amount.span)
                })
                && self.reading.names.is_empty()
        });
        let at = match (self.place(fact), several) {
            (Some(place), _) => (Comparison::Equal, place),
            (None, Some(several)) => (Comparison::AtMost, several.number as u32),
            (None, None) => (Comparison::Equal, 1),
        };
        let columns = self.words.columns(wanted).into_iter().map(|(shown, odds)| {
            let route = sheet.route(naming, sheet.columns[shown].naming).filter(|route| !route.spreads());
            // "Which customer has the most orders" ranks groups.
            route.map_or((odds, Err("pgr cannot rank groups of rows".to_owned())), |_| (odds, Ok(shown)))
        });
        then(columns.collect(), |shown| {
            let shown =
                Some(shown).filter(|&shown| shown != naming || !sheet.columns[shown].periods.is_empty());
            then(self.asked_scopes(fact, column), |scope| {
                sure(Query::Of { scope, column: shown, place: Some(Place { column, order, at }) })
            })
        })
    }

    fn figure(&self, fact: &Fact, column: usize, operation: Operation) -> Result<Ways<Query>, GraphError> {
        let own = &self.sheet().columns[column];
        let function = match operation {
            Operation::Count
                if own.about.kind == ColumnKind::Quantity
                    && !self.reading.names.is_empty()
                    && column != own.naming =>
            {
                return Ok(self.cells(fact, column));
            }
            Operation::Count => {
                let is_shared = own.about.distinct < own.rows || own.about.kind == ColumnKind::List;
                let is_named = own.naming == column && own.periods.is_empty();
                let values_of =
                    Some(column).filter(|_| is_shared && !is_named && own.about.kind != ColumnKind::Flag);
                return Ok(then(self.asked_scopes(fact, column), |scope| match &scope.rows[..] {
                    [_] if own.about.kind != ColumnKind::List => unread("it is unclear what is counted"),
                    _ => sure(Query::Count { values_of, scope }),
                }));
            }
            Operation::Share => {
                return Ok(then(self.shares(fact, column), |[whole, part]| match whole == part {
                    true => unread("it is unclear what they have"),
                    false => sure(Query::Share { part, whole }),
                }));
            }
            _ if let Some(unordered) = self.unordered(column) => return Ok(unordered),
            Operation::More | Operation::Less => return self.gap(fact, column, operation),
            Operation::Sum => Aggregate::Sum,
            Operation::Mean => Aggregate::Mean,
            Operation::Max => Aggregate::Greatest,
            _ => Aggregate::Least,
        };
        Ok(then(self.asked_scopes(fact, column), |scope| match &scope.rows[..] {
            [row] if !row.ties.is_empty() => vec![(1.0, Err("one row has no total".to_owned()))],
            _ => sure(Query::Summary { function, column, scope }),
        }))
    }

    /// "How much more" has the sides of "more".
    fn gap(&self, fact: &Fact, column: usize, operation: Operation) -> Result<Ways<Query>, GraphError> {
        Ok(then(self.of_operation(fact, column, operation)?, |says| match says {
            Says::Claim(Claim::Beside { own, order, other, margin: None, .. }) => {
                let sides: [Other; 2] = if order == Ordering::Less { [other, own] } else { [own, other] };
                sure(Query::Gap { column, sides })
            }
            _ => unread("it is unclear what is compared"),
        }))
    }
}
