//! A row beside another row, beside the mean, or beside all the rest.

use std::cmp::Ordering;

use pgr_english::reader::{Fact, Operation, Subject};
use pgr_graph::{ColumnKind, GraphError, Unit};
use pgr_program::{Aggregate, Comparison, Order};

use super::values::UNREAD;
use super::{Proposer, Ways, sure, then, unread};
use crate::table::choose::Says;
use crate::table::claim::{Claim, Condition, Margin, Other, Row, Test};
use crate::table::link::amounts::{Amount, Bound};

const PLACES: [(u32, &[&str]); 4] = [
    (2, &["second", "2nd", "next", "runner up"]),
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
        if operation == Operation::Same {
            return self.same(fact, column);
        }
        let order = if operation == Operation::More { Ordering::Greater } else { Ordering::Less };
        let margins = self.margins(fact, column, order)?;
        let mut ways = then(self.single_subjects(fact, column), |rows| {
            then(self.others(fact, column, &rows), |other| {
                then(margins.clone(), |margin| {
                    sure(beside(&rows, column, order, &Other::Row(other.clone()), &margin))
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
                let rows = [things[0], other].map(|thing| self.narrowed(fact, thing, column));
                let (own, other) = match rows {
                    [Err(reason), _] | [_, Err(reason)] => return vec![(1.0, Err(reason))],
                    [Ok(own), Ok(other)] if things.len() == 1 && own.len() == other.len() => (own, other),
                    _ => return unread("it is unclear which rows are compared"),
                };
                then(margins.clone(), |margin| {
                    let beside =
                        |own, other| Claim::Beside { own, column, order, other, margin: margin.clone() };
                    if own.len() > 1 && !self.when(fact).is_empty() {
                        return sure(Says::Guess(beside(
                            self.total(&own, column),
                            self.total(&other, column),
                        )));
                    }
                    // With no period it is said of each.
                    let pairs =
                        self.paired(&own, &other, column).into_iter().map(|pair| pair.map(Other::Row));
                    match Vec::from_iter(pairs.map(|[own, other]| beside(own, other))) {
                        pairs if pairs.len() != own.len() => unread("their periods differ"),
                        pairs if pairs.len() == 1 => sure(Says::Claim(Claim::all(pairs))),
                        pairs => sure(Says::Claim(Claim::Whichever(pairs))),
                    }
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
                    let equal = beside(&rest, column, Ordering::Equal, &Other::Row(other.clone()), &None);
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
                        &Other::Summary(Aggregate::Mean, scope.clone()),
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
        if let Some(unordered) = self.unordered(column) {
            return Ok(unordered);
        }
        let about = &self.sheet().columns[column].about;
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
                && self.words.says(fact, &["more", "less", "higher", "lower", "cheaper"])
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

    pub(super) fn extreme(
        &self,
        fact: &Fact,
        column: usize,
        operation: Operation,
    ) -> Result<Ways<Claim>, GraphError> {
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

        let mut ways = then(self.single_subjects(fact, column), |rows| {
            let place = match (place, among_first) {
                (Some(place), _) if rows.len() == 1 => (Comparison::Equal, place),
                (_, Some(first)) => (Comparison::AtMost, first.number as u32),
                _ if rows.len() == 1 => (Comparison::Equal, 1),
                _ => (Comparison::AtMost, rows.len() as u32),
            };
            // A row cannot lead a set that it is not in, so such a scope was not the one meant.
            let mut scopes = self.scopes(fact, column);
            for (odds, scope) in &mut scopes {
                let is_outside = |row: &Row| {
                    scope.as_ref().is_ok_and(|scope| {
                        !(scope.rows.is_empty() || scope.rows.contains(row))
                            || scope.conditions.iter().any(|own| !self.meets(row, own))
                    })
                };
                if rows.iter().any(is_outside) {
                    (*odds, *scope) =
                        (*odds * UNREAD, Err("it is unclear what it is ranked among".to_owned()));
                }
            }
            then(scopes, |scope| {
                let rank =
                    |row: &Row| Claim::Rank { row: row.clone(), column, order, place, scope: scope.clone() };
                let ranks = Claim::all(rows.iter().map(rank).collect());
                match has_figure {
                    true => then(values.clone(), |test| {
                        sure(with_value(ranks.clone(), &rows[0], column, Some(test)))
                    }),
                    false => sure(ranks),
                }
            })
        });
        let mut scopes = then(vec![(fact.subject(Subject::Set), Ok(()))], |()| self.scopes(fact, column));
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
            then(values.clone(), |test| sure(Claim::Summary { function, column, scope: scope.clone(), test }))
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

fn beside(rows: &[Row], column: usize, order: Ordering, other: &Other, margin: &Option<Margin>) -> Claim {
    let claim = |row: &Row| Claim::Beside {
        own: Other::Row(row.clone()),
        column,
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
