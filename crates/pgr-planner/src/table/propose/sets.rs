//! Facts about sets of rows: totals, counts and shares.

use pgr_english::reader::{Fact, Operation, Subject};
use pgr_graph::{ColumnKind, GraphError, Unit, name_key};
use pgr_program::Aggregate;

use super::{Proposer, Ways, sure, then, unread};
use crate::lexicon::stems::stem;
use crate::table::choose::Says;
use crate::table::claim::{Claim, Condition, Row, Scope, Test, Tie};
use crate::table::link::amounts::{Amount, Bound};
use crate::table::link::has_any;

const EXCEPTS: [&str; 7] =
    [" except", " apart from", " other than", " aside from", " with the exception", " bar ", "ll but "];

impl Proposer<'_> {
    pub(super) fn summary(
        &self,
        fact: &Fact,
        column: usize,
        operation: Operation,
    ) -> Result<Ways<Claim>, GraphError> {
        let function = if operation == Operation::Sum { Aggregate::Sum } else { Aggregate::Mean };
        let tests =
            then(self.words.value(fact, column, function == Aggregate::Mean, false)?, |test| match test {
                // Nobody gives a mean to its last digit.
                Test::Amount(amount) if function == Aggregate::Mean && amount.bound == Bound::Exactly => {
                    sure(Test::Amount(Amount {
                        step: (2.0 * amount.roundness()).min(amount.number.abs() * 0.02).max(amount.step),
                        ..amount
                    }))
                }
                test => sure(test),
            });
        Ok(then(self.all_scopes(fact, column), |scope| {
            then(tests.clone(), |test| sure(Claim::Summary { function, column, scope: scope.clone(), test }))
        }))
    }

    pub(super) fn count(&self, fact: &Fact, column: usize) -> Ways<Says> {
        let own = &self.sheet().columns[column];
        let implied = [(1.0, &["only", "unique", "alone"][..]), (0.0, &["no", "nothing", "nobody"])];
        let implied = implied.iter().find(|(_, words)| self.words.says(fact, words));
        let amounts = self.words.amounts_in(fact);
        let stated = self.words.amount(fact).filter(|amount| {
            !amount.is_factor && amount.unit.as_ref().is_none_or(|unit| unit.dimension().is_none())
        });
        let Some(amount) = stated.or_else(|| {
            implied.filter(|_| amounts.is_empty()).map(|(number, _)| Amount::new(Bound::Exactly, *number))
        }) else {
            return match self.fraction(fact, column) {
                Some(claims) => then(claims, |claim| sure(Says::Claim(claim))),
                None => unread("its number was not understood"),
            };
        };
        let amount = Amount {
            step: if amount.bound == Bound::Exactly && amount.unit.is_none() { 0.0 } else { amount.step },
            ..amount
        };
        // The reader may point at any column for a count of rows, and only one with repeats has other values to count.
        let has_repeats = own.about.distinct < own.rows - own.about.missing.min(own.rows)
            || own.about.kind == ColumnKind::List;
        let title = name_key(&own.about.title);
        let is_titled = |word: &str| word.len() > 3 && title.split(' ').any(|own| stem(own) == stem(word));
        let of_values = if !has_repeats || own.about.kind == ColumnKind::Flag {
            0.0
        } else if name_key(self.words.passage.text).split(' ').any(is_titled) {
            0.7
        } else {
            0.15
        };
        let counted = vec![(1.0 - of_values, Ok(None)), (of_values, Ok(Some(column)))];
        let of_scope = |scope: Scope| {
            then(counted.clone(), |values_of| {
                let mut scope = scope.clone();
                // "Glasgow is the smallest of the four offices."
                scope.conditions.retain(|own| Some(own.column) != values_of);
                let count = |scope| Claim::Count { values_of, scope, amount: amount.clone() };
                sure(Claim::all(self.apiece(scope).into_iter().map(count).collect()))
            })
        };
        let mut ways =
            then(then(vec![(self.unowned(fact, column), Ok(()))], |()| self.scopes(fact, column)), of_scope);
        let mut belonging = self.own_scopes(fact, column);
        belonging.retain(|(_, scope)| scope.as_ref().is_ok_and(|scope| scope.of.is_some()));
        // "Sage is the only colour" counts a list, whichever row the words lean to.
        if let (ColumnKind::List, Some(best)) =
            (own.about.kind, fact.rows.iter().max_by(|a, b| a.subject.total_cmp(&b.subject)))
            && let [row] = self.rows.candidates(best.row)
        {
            ways.push((
                best.subject / 2.0,
                Ok(Claim::Items { row: row.clone(), column, amount: amount.clone() }),
            ));
        }
        if belonging.is_empty() {
            ways.extend(then(self.single_subjects(fact, column), |rows| {
                let claims = rows
                    .iter()
                    .map(|row| self.count_of_row(row, column, &amount))
                    .collect::<Option<Vec<_>>>();
                claims.map_or_else(
                    || unread("it is unclear what is counted"),
                    |claims| sure(Claim::all(claims)),
                )
            }));
        }
        let bare = self.without_rows(fact, column, amount.number > 0.0);
        if bare.is_empty() || !matches!(amount.bound, Bound::Exactly | Bound::AtLeast | Bound::About) {
            ways.extend(then(belonging, of_scope));
        } else {
            let is_bare = |of: &Tie| {
                bare.iter().any(
                    |(_, way)| matches!(way, Ok(Claim::Cell { row, .. }) if of.from == [row.key.clone()]),
                )
            };
            belonging.retain(|(_, scope)| {
                !scope.as_ref().is_ok_and(|scope| scope.of.as_ref().is_some_and(is_bare))
            });
            ways.extend(then(belonging, of_scope).into_iter().chain(bare));
        }
        // "All but one" counts the exceptions.
        let says = if amount.is_incidental && self.words.follows(fact, &["but"]) {
            Says::Guess
        } else {
            Says::Claim
        };
        then(ways, |claim| match &claim {
            // So few of a whole table were counted by a condition that was missed.
            Claim::Count { values_of: None, scope, .. }
                if *scope == Scope::listed(own.naming, Vec::new())
                    && 2.0 * amount.number < own.rows as f64 =>
            {
                sure(Says::Guess(claim))
            }
            _ => sure(says(claim)),
        })
    }

    /// The items of a row's list, or the rows of its own table that refer to it.
    fn count_of_row(&self, row: &Row, column: usize, amount: &Amount) -> Option<Claim> {
        let (own, amount) = (&self.sheet().columns[column], amount.clone());
        if own.about.kind == ColumnKind::List {
            return Some(Claim::Items { row: row.clone(), column, amount });
        }
        let mut scope = Scope::listed(own.naming, Vec::new());
        scope.conditions.push(Condition::new(column, Test::OneOf(vec![row.key.clone()]), false));
        (own.refers_to == Some(own.naming)).then_some(Claim::Count { values_of: None, scope, amount })
    }

    /// "Sales and Finance have five each" has a set for each of them.
    fn apiece(&self, scope: Scope) -> Vec<Scope> {
        let is_each = has_any(&name_key(self.words.passage.text), &["each", "apiece"]);
        let several = scope.conditions.iter().enumerate().find_map(|(at, own)| match &own.test {
            Test::OneOf(cells) if is_each && cells.len() > 1 && !own.is_denied => Some((at, cells.clone())),
            _ => None,
        });
        let Some((at, cells)) = several else { return vec![scope] };
        let with = |cell| {
            let mut scope = scope.clone();
            scope.conditions[at].test = Test::OneOf(vec![cell]);
            scope
        };
        cells.into_iter().map(with).collect()
    }

    /// A whole and its part, among the subject's own rows if it has them in this table.
    pub(super) fn shares(&self, fact: &Fact, column: usize) -> Ways<[Scope; 2]> {
        let mut own = self.own_wholes_and_parts(fact, column);
        own.retain(|(_, scopes)| scopes.as_ref().is_ok_and(|[whole, _]| whole.of.is_some()));
        let rest = 1.0 - own.iter().map(|(odds, _)| odds).sum::<f32>();
        own.extend(then(vec![(rest.max(0.0), Ok(()))], |()| self.wholes_and_parts(fact, column)));
        own
    }

    /// "Three of the eight" counts both the part and the whole.
    fn fraction(&self, fact: &Fact, column: usize) -> Option<Ways<Claim>> {
        let [some, all] = self.words.amounts_in(fact)[..] else { return None };
        let is_fraction = self.words.says(fact, &["of"]) && some.number <= all.number && !some.is_factor;
        is_fraction.then(|| {
            then(self.shares(fact, column), |[whole, part]| {
                let count = |scope, amount: &Amount| Claim::Count {
                    values_of: None,
                    scope,
                    amount: amount.scaled(1.0),
                };
                sure(Claim::All(vec![count(part, some), count(whole, all)]))
            })
        })
    }

    fn exception_start(&self) -> Option<usize> {
        EXCEPTS.iter().filter_map(|phrase| self.words.passage.text.find(phrase)).min()
    }

    /// The things in "every one except A and B".
    pub(super) fn excepted(&self) -> Vec<usize> {
        let start = self.exception_start().unwrap_or(usize::MAX);
        self.reading.names.iter().filter(|name| name.span.start > start).map(|name| name.row).collect()
    }

    /// How many rows are excepted, there or in "all but two".
    fn exceptions(&self, fact: &Fact) -> Option<f64> {
        let start = self.exception_start().filter(|&start| start.abs_diff(fact.span.end) < 60)?;
        let stated =
            self.words.amounts.iter().find(|amount| (start..start + 12).contains(&amount.span.start));
        Some(stated.map_or(self.excepted().len() as f64, |amount| amount.number))
    }

    pub(super) fn share(&self, fact: &Fact, column: usize) -> Ways<Says> {
        if let Some(claims) = self.fraction(fact, column) {
            return then(claims, |claim| sure(Says::Claim(claim)));
        }
        let says = |words: &[&str]| self.words.says(fact, words);
        let is_all = says(&[
            "all",
            "every",
            "each",
            "both",
            "everything",
            "everyone",
            "entirely",
            "exclusively",
            "always",
            "only",
        ]);
        if let Some(exceptions) = self.exceptions(fact).filter(|_| is_all) {
            return then(self.shares(fact, column), |[mut whole, mut part]| {
                let Some(having) = part.conditions.pop().filter(|_| part.conditions == whole.conditions)
                else {
                    return vec![(0.3, Err("it is unclear what they have".to_owned()))];
                };
                whole.conditions.push(Condition { is_denied: !having.is_denied, ..having });
                let amount = Amount::new(Bound::Exactly, exceptions);
                sure(Says::Guess(Claim::Count { values_of: None, scope: whole, amount }))
            });
        }
        let stated = self.words.amount(fact);
        let percent = |bound, number| Amount { unit: Unit::parse("%"), ..Amount::new(bound, number) };
        let amount = match &stated {
            Some(amount) if amount.is_factor => {
                Amount { unit: Unit::parse("%"), step: 3.0, ..amount.scaled(100.0) }
            }
            Some(amount) if amount.unit.as_ref().is_some_and(|unit| unit.dimension() == Some("percent")) => {
                amount.clone()
            }
            _ if says(&["but", "except"]) => return unread("its exception was not understood"),
            _ if is_all && says(&["not"]) => percent(Bound::Under, 100.0),
            _ if is_all && says(&["nearly", "almost", "virtually"]) => percent(Bound::AtLeast, 75.0),
            _ if is_all => percent(Bound::Exactly, 100.0),
            _ if says(&["none", "no", "neither", "nothing", "nobody", "never", "not one"]) => {
                percent(Bound::Exactly, 0.0)
            }
            _ if says(&["most", "majority", "mostly"]) => percent(Bound::Over, 50.0),
            _ if says(&["some", "several", "a few"]) => percent(Bound::Over, 0.0),
            _ => return unread("its share was not understood"),
        };
        // "All four" counts the whole as well.
        let size = stated
            .filter(|size| is_all && size.number > 1.0 && !size.is_factor && size.unit.is_none())
            .map(|size| Amount::new(Bound::Exactly, size.number));
        let is_said_of_rows =
            self.reading.facts.iter().any(|other| other.likeliest_subject() == Subject::Several);
        then(self.shares(fact, column), |[whole, part]| {
            if whole == part {
                // "All four are red" may have been read as a fact about each of the four.
                return if is_all && is_said_of_rows {
                    sure(Says::Nothing)
                } else {
                    vec![(0.3, Err("it is unclear what they have".to_owned()))]
                };
            }
            let count =
                size.clone().map(|amount| Claim::Count { values_of: None, scope: whole.clone(), amount });
            sure(Says::Claim(Claim::all(
                [Claim::Share { part, whole, amount: amount.clone() }].into_iter().chain(count).collect(),
            )))
        })
    }
}
