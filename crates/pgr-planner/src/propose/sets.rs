//! Facts about sets of rows: totals, counts and shares.

use pgr_english::reader::{Fact, Operation, Subject};
use pgr_graph::{ColumnKind, GraphError, Unit, name_key};
use pgr_program::Aggregate;

use super::{Proposer, Ways, sure, then, unread};

use crate::choose::Says;
use crate::claim::{Claim, Condition, Figure, Measure, Row, Scope, Test, Tie};
use crate::link::amounts::{Amount, Bound};
use crate::link::has_any;

/// The least odds that a count is of a set.
const UNOWNED: f32 = 0.02;
const EXCEPTS: [&str; 7] =
    [" except", " apart from", " other than", " aside from", " with the exception", " bar ", "ll but "];

impl Proposer<'_> {
    pub(super) fn summary(
        &self,
        fact: &Fact,
        column: usize,
        operation: Operation,
    ) -> Result<Ways<Claim>, GraphError> {
        let function = match operation {
            Operation::Mean => Aggregate::Mean,
            Operation::Median => Aggregate::Median,
            _ => Aggregate::Sum,
        };
        let tests =
            then(self.words.value(fact, column, function != Aggregate::Sum, false)?, |test| match test {
                // Nobody gives a mean to its last digit.
                Test::Amount(amount) if function == Aggregate::Mean && amount.bound == Bound::Exactly => {
                    sure(Test::Amount(Amount {
                        step: (2.0 * amount.roundness()).min(amount.number.abs() * 0.02).max(amount.step),
                        ..amount
                    }))
                }
                test => sure(test),
            });
        Ok(then(self.totals(column, operation, function), |(measure, table)| {
            then(self.all_scopes(fact, table), |scope| {
                then(tests.clone(), |test| sure(Claim::Total { measure, scope: scope.clone(), test }))
            })
        }))
    }

    /// A total of prices may take in their quantities.
    pub(super) fn totals(
        &self,
        column: usize,
        operation: Operation,
        function: Aggregate,
    ) -> Ways<(Measure, usize)> {
        let worths = self.worths(column);
        match operation {
            Operation::Worth if !worths.is_empty() => {
                worths.into_iter().zip([1.0, 0.3]).map(|(own, odds)| (odds, Ok(own))).collect()
            }
            Operation::Sum if !worths.is_empty() => self.measures(column),
            _ => sure((Measure::Summary(function, column), self.sheet().columns[column].naming)),
        }
    }

    /// A count of a table's rows, if `column` names them, or else of its values.
    pub(super) fn count(&self, fact: &Fact, column: usize) -> Ways<Says> {
        let own = &self.sheet().columns[column];
        let implied = [(1.0, &["only", "unique", "alone"][..]), (0.0, &["no", "nothing", "nobody"])];
        let implied = implied.iter().find(|(_, words)| self.words.says(fact, words));
        let amounts = self.words.amounts_in(fact);
        // The years of "twelve years" are what is counted.
        let is_of_periods = own.periods.contains(&column) && self.words.is_span_of_time(fact);
        let stated =
            self.words.amount(fact).map(|amount| if is_of_periods { amount.scaled(1.0) } else { amount });
        let stated = stated.filter(|amount| {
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
        let measures = match column == own.naming {
            true if own.periods.is_empty() => sure(Measure::Rows),
            true => vec![(0.5, Ok(Measure::Rows)), (0.5, Ok(Measure::Values(column)))],
            false => sure(Measure::Values(column)),
        };
        let of_scope = |scope: Scope| {
            then(measures.clone(), |measure| {
                let mut scope = scope.clone();
                // "Glasgow is the smallest of the four offices."
                scope.conditions.retain(|own| Measure::Values(own.column) != measure);
                let count = |scope| Claim::Total { measure, scope, test: Test::Amount(amount.clone()) };
                sure(Claim::all(self.apiece(scope).into_iter().map(count).collect()))
            })
        };
        // In "8 of the 40 bookings", the 40 are nobody's.
        let before = &self.words.passage.text[..fact.span.start];
        let is_whole =
            ["of the ", "of all ", "of our ", "of your "].iter().any(|words| before.ends_with(words));
        let unowned = self.unowned(fact, column).max(if is_whole { 1.0 } else { UNOWNED });
        let mut scopes = then(vec![(unowned, Ok(()))], |()| self.scopes(fact, column));
        let mut belonging = self.own_scopes(fact, column);
        belonging.retain(|(_, scope)| scope.as_ref().is_ok_and(|scope| scope.of.is_some()));
        let mut ways = Vec::new();
        if belonging.is_empty() && !fact.rows.is_empty() {
            ways =
                then(self.single_subjects(fact, column), |rows| self.counts_of_rows(&rows, column, &amount));
        }
        // "Sage is the only colour" counts a list, whichever row the words lean to.
        if let (true, Some(best)) =
            (own.is_multiple, fact.rows.iter().max_by(|a, b| a.subject.total_cmp(&b.subject)))
            && self.rows.naming(best.row) == own.naming
            && let rows @ [_] = self.rows.candidates(best.row)
        {
            scopes.push((best.subject / 2.0, Ok(Scope::listed(own.naming, rows.to_vec()))));
        }
        scopes.extend(belonging);
        ways.extend(then(scopes, of_scope));
        // "Four others" leaves out the row that was spoken of, which may or may not be in the set.
        if self.words.says(fact, &["other", "others", "more"])
            || self.words.precedes(fact, &["other", "others"])
        {
            let with_it = |(odds, way): &(f32, Result<Claim, String>)| match way {
                Ok(Claim::Total { measure: Measure::Rows, scope, .. }) if amount.bound == Bound::Exactly => {
                    let is_in = |row: &Row| scope.conditions.iter().all(|own| self.meets(row, own));
                    let thing = self.rows.latest().find(|&thing| self.rows.naming(thing) == scope.naming)?;
                    let amount = Amount { number: amount.number + 1.0, ..amount.clone() };
                    self.rows
                        .candidates(thing)
                        .iter()
                        .any(is_in)
                        .then(|| (3.0 * odds, Ok(Claim::count(scope.clone(), amount))))
                }
                _ => None,
            };
            ways.extend(Vec::from_iter(ways.iter().filter_map(with_it)));
        }
        if amount.number == 0.0 {
            ways.extend(self.with_rows(fact, column, false));
        }
        // "All but one" counts the exceptions.
        let says = if amount.is_incidental && self.words.follows(fact, &["but"]) {
            Says::Guess
        } else {
            Says::Claim
        };
        then(ways, |claim| match &claim {
            Claim::Total { measure: Measure::Rows, scope, .. } if own.rows == 1 && scope.of.is_none() => {
                unread("it is unclear what is counted")
            }
            // So few of a whole table were counted by a condition that was missed.
            Claim::Total { measure: Measure::Rows, scope, .. }
                if *scope == Scope::whole(own.naming) && 2.0 * amount.number < own.rows as f64 =>
            {
                sure(Says::Guess(claim))
            }
            _ => sure(says(claim)),
        })
    }

    /// The items of each row's list, or the rows of its own table that refer to it.
    fn counts_of_rows(&self, rows: &[Row], column: usize, amount: &Amount) -> Ways<Claim> {
        let (sheet, table) = (self.sheet(), self.sheet().columns[column].naming);
        let of_each = |claim: &dyn Fn(&Row) -> Claim| Ok(Claim::all(rows.iter().map(claim).collect()));
        let mut ways = Vec::new();
        if column != table && sheet.columns[column].is_countable() {
            let items =
                |row: &Row| Figure::Total(Measure::Values(column), Scope::listed(table, vec![row.clone()]));
            ways.push((1.0, of_each(&|row| items(row).passing(Test::Amount(amount.clone())))));
        }
        for back in sheet.columns_of(table).filter(|&at| sheet.columns[at].refers_to == Some(table)) {
            let referring = |row: &Row| {
                Scope::whole(table).and(Condition::new(back, Test::OneOf(vec![row.key.clone()]), false))
            };
            let odds = if back == column { 1.0 } else { 0.3 };
            ways.push((odds, of_each(&|row| Claim::count(referring(row), amount.clone()))));
        }
        if ways.is_empty() { unread("it is unclear what is counted") } else { ways }
    }

    /// "Sales and Finance have five each" has a set for each of them.
    fn apiece(&self, scope: Scope) -> Vec<Scope> {
        let is_each = has_any(&name_key(self.words.passage.text), &["each", "apiece"]);
        if let Some(Tie { from, path }) = scope.of.clone().filter(|of| is_each && of.from.len() > 1) {
            let of = |thing| Some(Tie { from: vec![thing], path: path.clone() });
            return from.into_iter().map(|thing| Scope { of: of(thing), ..scope.clone() }).collect();
        }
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
                let count = |scope, amount: &Amount| Claim::count(scope, amount.scaled(1.0));
                sure(Claim::All(vec![count(part, some), count(whole, all)]))
            })
        })
    }

    /// "It made a quarter of all loans in 2024."
    fn share_of_total(&self, fact: &Fact, column: usize, amount: &Amount) -> Ways<Says> {
        let share = |part: Scope, whole| {
            sure(Says::Guess(Claim::Share {
                measure: Measure::Summary(Aggregate::Sum, column),
                part,
                whole,
                amount: amount.clone(),
            }))
        };
        let mut ways = then(self.own_scopes(fact, column), |part| {
            share(part.clone(), Scope { of: None, rows: Vec::new(), ..part })
        });
        ways.extend(then(self.wholes_and_parts(fact, column), |[whole, part]| {
            if whole == part { Vec::new() } else { share(part, whole) }
        }));
        ways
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
                sure(Says::Guess(Claim::count(whole, amount)))
            });
        }
        let stated = self.words.amount(fact);
        let stated_part = stated.as_ref().is_some_and(|amount| amount.is_factor || amount.unit.is_some());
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
        if self.sheet().columns[column].about.kind == ColumnKind::Quantity && stated_part {
            return self.share_of_total(fact, column, &amount);
        }
        // "All four" counts the whole as well.
        let size = stated
            .filter(|size| is_all && size.number > 1.0 && !size.is_factor && size.unit.is_none())
            .map(|size| Amount::new(Bound::Exactly, size.number));
        let is_said_of_rows =
            self.reading.facts.iter().any(|other| other.likeliest_subject() == Subject::Several);
        if is_said_of_rows && says(&["both", "each"]) {
            return sure(Says::Nothing);
        }
        then(self.shares(fact, column), |[whole, part]| {
            if whole == part {
                // "All four are red" may have been read as a fact about each of the four.
                return if is_all && is_said_of_rows {
                    sure(Says::Nothing)
                } else {
                    vec![(0.3, Err("it is unclear what they have".to_owned()))]
                };
            }
            let count = size.clone().map(|amount| Claim::count(whole.clone(), amount));
            sure(Says::Claim(Claim::all(
                [Claim::Share { measure: Measure::Rows, part, whole, amount: amount.clone() }]
                    .into_iter()
                    .chain(count)
                    .collect(),
            )))
        })
    }
}
