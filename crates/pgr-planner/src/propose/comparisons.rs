//! A row beside another row, beside the mean, or beside all the rest.

use std::cmp::Ordering;
use std::ops::Range;

use pgr_english::reader::{Fact, Operation, RowOdds, Subject};
use pgr_graph::{ColumnKind, GraphError, Unit, name_key};
use pgr_program::{Aggregate, Comparison, Order};

use super::values::UNREAD;
use super::{Proposer, Ways, sure, then, unread};
use crate::choose::Says;
use crate::claim::{Claim, Condition, Figure, Margin, Measure, Row, Test};
use crate::link::amounts::{Amount, Bound};
use crate::link::has_any;

const PLACES: [(u32, &[&str]); 4] = [
    (2, &["second", "2nd", "next", "runner up", "follows", "followed"]),
    (3, &["third", "3rd"]),
    (4, &["fourth", "4th"]),
    (5, &["fifth", "5th"]),
];

impl Proposer<'_> {
    pub(super) fn unordered<T>(&self, column: usize) -> Option<Ways<T>> {
        let own = &self.sheet().columns[column];
        (!own.is_ordered()).then(|| unread(format!("{:?} holds no numbers or dates", own.about.title)))
    }

    pub(super) fn beside_a_row(
        &self,
        fact: &Fact,
        column: usize,
        operation: Operation,
    ) -> Result<Ways<Claim>, GraphError> {
        let order = match operation {
            Operation::More => Ordering::Greater,
            Operation::Less => Ordering::Less,
            _ => Ordering::Equal,
        };
        let own = &self.sheet().columns[column];
        let is_related = |odds: &RowOdds| {
            self.route(self.rows.naming(odds.row), own.naming).is_some_and(|route| route.spreads)
        };
        if order == Ordering::Equal
            && (own.about.kind != ColumnKind::Quantity && column != own.naming
                || !fact.rows.iter().any(is_related))
        {
            return self.same(fact, column);
        }
        let margins = if order == Ordering::Equal { sure(None) } else { self.margins(fact, column, order)? };
        let mut ways = then(self.named_subjects(fact), |things| {
            then(self.other_things(fact, &things), |other| {
                let pairs = things.iter().fold(
                    vec![(self.nearness(things[0], column), Ok(Vec::new()))],
                    |pairs, &thing| {
                        then(pairs, |known: Vec<[Figure; 2]>| {
                            then(self.figures(fact, [thing, other], column), |pair| {
                                sure([&known[..], &[pair]].concat())
                            })
                        })
                    },
                );
                then(pairs, |pairs| {
                    then(margins.clone(), |margin| {
                        let claim = |[own, other]: [Figure; 2]| Claim::Beside {
                            own,
                            order,
                            other,
                            margin: margin.clone(),
                        };
                        sure(Claim::all(pairs.iter().cloned().map(claim).collect()))
                    })
                })
            })
        });
        ways.push(of_groups(fact));
        Ok(ways)
    }

    /// Two things in one period, with their totals if that has several rows.
    pub(super) fn beside_a_thing(
        &self,
        fact: &Fact,
        column: usize,
        order: Ordering,
    ) -> Result<Ways<Says>, GraphError> {
        let margins = self.margins(fact, column, order)?;
        Ok(then(self.named_subjects(fact), |things| {
            then(self.other_things(fact, &things), |other| {
                let line = |thing| self.line(self.narrowed(fact, thing, column).ok()?, column);
                let (Some(own), Some(other), [_]) = (line(things[0]), line(other), &things[..]) else {
                    return unread("it is unclear which rows are compared");
                };
                let length = own.periods.len();
                if length != other.periods.len() {
                    return unread("their periods differ");
                }
                then(margins.clone(), |margin| {
                    let beside = |stretch: Range<usize>| {
                        let (own, other) = (own.figure(&stretch)?, other.figure(&stretch)?);
                        Some(Claim::Beside { own, order, other, margin: margin.clone() })
                    };
                    let ways = if length == 1 || !self.when(fact).is_empty() {
                        vec![(1.0, beside(0..length).map(Says::Claim))]
                    } else {
                        // With no period it is said of each or, in the present tense, of the latest.
                        let is_past =
                            has_any(&name_key(self.words.passage.text), &["had", "was", "were", "did"]);
                        let each = (0..length).map(|at| beside(at..at + 1)).collect::<Option<_>>();
                        vec![
                            (0.6, each.map(Claim::Whichever).map(Says::Claim)),
                            (0.4, beside(length - 1..length).filter(|_| !is_past).map(Says::Guess)),
                        ]
                    };
                    ways.into_iter().filter_map(|(odds, says)| Some((odds, Ok(says?)))).collect()
                })
            })
        }))
    }

    /// "The same 6.1-inch screen" gives the value too.
    fn same(&self, fact: &Fact, column: usize) -> Result<Ways<Claim>, GraphError> {
        let has_figure = self.words.amount(fact).is_some_and(|amount| !amount.is_incidental);
        let values = if has_figure {
            then(self.words.value(fact, column, true, false)?, |test| sure(Some(test)))
        } else {
            sure(None)
        };
        let mut ways = then(self.single_subjects(fact, column), |rows| {
            let others =
                if rows.len() > 1 { sure(rows[0].clone()) } else { self.others(fact, column, &rows) };
            then(others, |other| {
                then(values.clone(), |test| {
                    let rest = Vec::from_iter(rows.iter().filter(|row| **row != other).cloned());
                    let equal =
                        beside(&rest, column, Ordering::Equal, &Figure::Cell(other.clone(), column), &None);
                    sure(with_value(equal, &other, column, test))
                })
            })
        });
        ways.push(of_groups(fact));
        Ok(ways)
    }

    pub(super) fn beside_the_mean(
        &self,
        fact: &Fact,
        column: usize,
        operation: Operation,
    ) -> Result<Ways<Claim>, GraphError> {
        let order = if operation == Operation::Above { Ordering::Greater } else { Ordering::Less };
        let margins = self.margins(fact, column, order)?;
        let mut ways = then(self.single_subjects(fact, column), |rows| {
            then(self.scopes(fact, column), |scope| {
                then(margins.clone(), |margin| {
                    sure(beside(
                        &rows,
                        column,
                        order,
                        &Figure::Total(Measure::Summary(Aggregate::Mean, column), scope.clone()),
                        &margin,
                    ))
                })
            })
        });
        ways.push(of_groups(fact));
        Ok(ways)
    }

    /// By how much, if the words say.
    pub(super) fn margins(
        &self,
        fact: &Fact,
        column: usize,
        order: Ordering,
    ) -> Result<Ways<Option<Margin>>, GraphError> {
        if let Some(unordered) =
            self.unordered(column).filter(|_| self.sheet().columns[column].naming != column)
        {
            return Ok(unordered);
        }
        let about = &self.sheet().columns[column].about;
        if self.words.amounts_in(fact).len() == 1 && self.words.text(fact).ends_with("er one") {
            return Ok(sure(None));
        }
        let Some(mut amount) = self.words.amount(fact) else {
            return Ok(if self.words.amounts_in(fact).is_empty() {
                sure(None)
            } else {
                unread("its amount was not understood")
            });
        };
        let is_percent =
            |unit: &Option<Unit>| unit.as_ref().is_some_and(|unit| unit.dimension() == Some("percent"));
        Ok(if amount.is_factor {
            let is_part_of_it = amount.number < 1.0
                && (self
                    .words
                    .says(fact, &["more", "less", "higher", "lower", "cheaper", "by", "up", "down"])
                    || [" of a", " of about", " of roughly"]
                        .iter()
                        .any(|words| self.words.text(fact).contains(words)))
                && !self.words.says(fact, &["than half", "than a"]);
            // "Three times cheaper" is a third, and then more is less.
            if is_part_of_it {
                sure(Some(Margin::Percent(Amount { bound: loosened(amount.bound), ..amount })))
            } else if (order == Ordering::Less) != (amount.number < 1.0) && amount.bound == Bound::Exactly {
                unread("its factor was not understood")
            } else {
                sure(Some(Margin::Factor(Amount { step: amount.number * 0.04, ..amount })))
            }
        } else if about.kind == ColumnKind::Date {
            amount.unit = amount.unit.or_else(|| Unit::parse("years"));
            let is_duration = amount.unit.as_ref().is_some_and(|unit| unit.dimension() == Some("duration"));
            amount.bound = loosened(amount.bound);
            if is_duration {
                sure(Some(Margin::Difference(amount)))
            } else {
                unread("its amount is no length of time")
            }
        } else {
            let relative = is_percent(&amount.unit).then(|| (1.0, Ok(Some(Margin::Percent(amount.clone())))));
            let mut ways = then(self.words.measure(amount, column, false)?, |amount| {
                sure(Some(Margin::Difference(amount)))
            });
            if relative.is_some() && !is_percent(&about.unit) {
                ways.iter_mut().for_each(|(odds, _)| *odds *= UNREAD);
            }
            ways.into_iter().chain(relative).collect()
        })
    }

    /// The 2 of "second-cheapest".
    pub(super) fn place(&self, fact: &Fact) -> Option<u32> {
        PLACES.iter().find(|(_, words)| self.words.says(fact, words)).map(|(place, _)| *place)
    }

    /// A superlative is of one row, of a thing's total, or of one of its periods.
    pub(super) fn greatest(
        &self,
        fact: &Fact,
        column: usize,
        operation: Operation,
    ) -> Result<Ways<Says>, GraphError> {
        let (own, order) = (
            &self.sheet().columns[column],
            if operation == Operation::Max { Order::Highest } else { Order::Lowest },
        );
        let weighed = |odds: f32, ways: Ways<Says>| ways.into_iter().map(move |(own, way)| (odds * own, way));
        let mut ways = then(self.extreme(fact, column, operation)?, |claim| sure(Says::Claim(claim)));
        if !own.periods.is_empty() {
            let is_alone = self.reading.names.len() < 2 && fact.rows.len() < 2;
            ways.extend(weighed(if is_alone { 0.8 } else { 0.2 }, self.peak(fact, column, order)?));
        }
        if (own.is_ordered() || column == own.naming)
            && self.words.amount(fact).is_none_or(|amount| amount.is_incidental)
        {
            let leads = self.lead(fact, column, order).into_iter().filter(|(_, way)| way.is_ok()).collect();
            ways.extend(weighed(0.4, then(leads, |claim| sure(Says::Guess(claim)))));
        }
        Ok(ways)
    }

    fn extreme(&self, fact: &Fact, column: usize, operation: Operation) -> Result<Ways<Claim>, GraphError> {
        if let Some(unordered) = self.unordered(column) {
            return Ok(unordered);
        }
        let (order, function) = if operation == Operation::Max {
            (Order::Highest, Aggregate::Greatest)
        } else {
            (Order::Lowest, Aggregate::Least)
        };
        let place = self.place(fact);
        let amount = self.words.amount(fact).filter(|_| place.is_none());
        let among_first = amount
            .as_ref()
            .filter(|amount| amount.number >= 2.0 && self.words.says(fact, &["top", "bottom"]));
        let has_figure = among_first.is_none() && amount.as_ref().is_some_and(|amount| !amount.is_incidental);
        let values = self.words.value(fact, column, true, false)?;

        let mut ways = then(self.subjects(fact, column), |things| {
            // Of a thing's several rows, one is enough.
            let is_any = matches!(&things[..], [rows] if rows.len() > 1 && !rows[0].ties.is_empty());
            if !is_any && things.iter().any(|rows| rows.len() > 1) {
                return unread("it may be about any of several rows");
            }
            let rows = things.concat();
            let place = match (place, among_first) {
                (Some(place), _)
                    if things.len() == 1 || self.words.says(fact, &["tie", "tied", "share", "joint"]) =>
                {
                    (Comparison::Equal, place)
                }
                (_, Some(first)) => (Comparison::AtMost, first.number as u32),
                _ if things.len() == 1 => (Comparison::Equal, 1),
                _ => (Comparison::AtMost, rows.len() as u32),
            };
            // A row cannot lead a set that it is not in, so such a scope was not the one meant.
            let mut scopes = self.scopes(fact, column);
            for (odds, scope) in &mut scopes {
                let is_outside = |row: &Row| {
                    scope.as_ref().is_ok_and(|scope| {
                        !(scope.rows.is_empty() || scope.rows.contains(row))
                            || scope.conditions.iter().any(|own| {
                                (own.column == column && own.test.is_pointed()) || !self.meets(row, own)
                            })
                    })
                };
                if if is_any { rows.iter().all(is_outside) } else { rows.iter().any(is_outside) } {
                    (*odds, *scope) =
                        (*odds * UNREAD, Err("it is unclear what it is ranked among".to_owned()));
                }
            }
            then(scopes, |scope| {
                let rank =
                    |row: &Row| Claim::Rank { row: row.clone(), column, order, place, scope: scope.clone() };
                if is_any {
                    let inside =
                        rows.iter().filter(|row| scope.conditions.iter().all(|own| self.meets(row, own)));
                    let claim = Claim::Any(inside.map(rank).collect());
                    return if has_figure { Vec::new() } else { vec![(0.5, Ok(claim))] };
                }
                let ranks = Claim::all(rows.iter().map(rank).collect());
                match has_figure {
                    true => then(values.clone(), |test| {
                        sure(with_value(ranks.clone(), &rows[0], column, Some(test)))
                    }),
                    false => sure(ranks),
                }
            })
        });
        let mut scopes = then(vec![(self.of_set(fact), Ok(()))], |()| self.scopes(fact, column));
        if has_figure {
            let own = self.own_scopes(fact, column).into_iter();
            let own = Vec::from_iter(
                own.filter(|(_, scope)| scope.as_ref().is_ok_and(|scope| scope.rows.len() != 1)),
            );
            // The figure is then the extreme of the thing's own rows, which is why it is not one row.
            ways.retain(|(_, way)| way.is_ok() || own.is_empty());
            scopes.extend(own);
        }
        let of_set = then(scopes, |scope| {
            then(values.clone(), |test| {
                sure(Claim::Total { measure: Measure::Summary(function, column), scope: scope.clone(), test })
            })
        });
        // Without a figure, the extreme of a set says nothing that a row could bear out.
        ways.extend(
            of_set
                .into_iter()
                .map(|(odds, way)| (if way.is_err() && !has_figure { odds / UNREAD } else { odds }, way)),
        );
        Ok(ways)
    }
}

fn of_groups(fact: &Fact) -> (f32, Result<Claim, String>) {
    (fact.subject(Subject::Set), Err("pgr cannot compare groups of rows".to_owned()))
}

fn loosened(bound: Bound) -> Bound {
    if bound == Bound::Exactly { Bound::About } else { bound }
}

fn beside(rows: &[Row], column: usize, order: Ordering, other: &Figure, margin: &Option<Margin>) -> Claim {
    let claim = |row: &Row| Claim::Beside {
        own: Figure::Cell(row.clone(), column),
        order,
        other: other.clone(),
        margin: margin.clone(),
    };
    Claim::all(rows.iter().map(claim).collect())
}

fn with_value(claim: Claim, row: &Row, column: usize, test: Option<Test>) -> Claim {
    let Some(test) = test else { return claim };
    Claim::All(vec![claim, Claim::Cell { row: row.clone(), condition: Condition::new(column, test, false) }])
}
