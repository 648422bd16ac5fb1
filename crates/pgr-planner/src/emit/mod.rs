//! A claim as a program.

pub(crate) mod query;

use std::cmp::Ordering;

use pgr_graph::ColumnKind;
use pgr_program::Comparison::{self, Equal, Greater, Less};
use pgr_program::{Aggregate, Conclusion, Expression, Operation, Pattern, Predicate, Program, Step, Term};

use crate::claim::{Claim, Condition, Figure, Groups, Margin, Measure, Path, Ranking, Row, Scope, Test, Tie};
use crate::link::amounts::Amount;
use crate::sheet::Sheet;

/// A loose program allows for rounding that the `words` do not own up to, and for any row that a name may be.
pub(crate) fn program(sheet: &Sheet, claim: &Claim, is_loose: bool, words: &str) -> Program {
    let mut emitter = Emitter::new(sheet, is_loose);
    let expression = emitter.claim(claim);
    // Notes on a rank or a total then quote the words, and not the step's name.
    let is_worked_out =
        |step: &&mut Step| matches!(step.operation, Operation::Rank { .. } | Operation::Aggregate { .. });
    emitter.steps.iter_mut().filter(is_worked_out).for_each(|step| step.comment = Some(words.to_owned()));
    if let Some(last) = emitter.steps.last_mut() {
        last.comment = Some(words.to_owned());
    }
    let parts = [expression].into_iter().chain(emitter.ties()).collect();
    Program::new(emitter.steps, Conclusion::Verify(joined(parts, Expression::And)))
}

pub(crate) struct Emitter<'a> {
    sheet: &'a Sheet,
    is_loose: bool,
    pub(crate) steps: Vec<Step>,
    /// The rows that the text only leads to.
    reached: Vec<Row>,
}

pub(crate) fn along(left: Term, path: Path, right: Term) -> Pattern {
    Pattern { left, predicate: Predicate::Paths(path.0), right }
}

pub(crate) fn joined(mut parts: Vec<Expression>, join: fn(Vec<Expression>) -> Expression) -> Expression {
    if parts.len() == 1 { parts.remove(0) } else { join(parts) }
}

impl<'a> Emitter<'a> {
    pub(crate) fn new(sheet: &'a Sheet, is_loose: bool) -> Self {
        Self { sheet, is_loose, steps: Vec::new(), reached: Vec::new() }
    }

    pub(crate) fn named(&mut self, row: &Row) -> Term {
        if !row.ties.is_empty() && !self.reached.contains(row) {
            self.reached.push(row.clone());
        }
        Term::Constant(vec![row.key.clone()])
    }

    /// The steps that show how each unnamed row was reached.
    pub(crate) fn ties(&mut self) -> Vec<Expression> {
        let reached = std::mem::take(&mut self.reached);
        let ties = reached.iter().flat_map(|row| row.ties.iter().map(move |tie| (tie.clone(), row)));
        let step = |(Tie { from, path }, row): (Tie, &Row)| {
            let pattern = along(Term::Constant(from), path, Term::Constant(vec![row.key.clone()]));
            Expression::Name(self.step("link", Operation::Match(pattern)))
        };
        ties.map(step).collect()
    }

    fn claim(&mut self, claim: &Claim) -> Expression {
        match claim {
            Claim::Cell { row, condition } => {
                let row = self.named(row);
                self.condition(row, condition)
            }
            Claim::Tied { row, path, to } => {
                let pattern = along(self.named(row), path.clone(), Term::Constant(to.clone()));
                Expression::Name(self.step("result", Operation::Match(pattern)))
            }
            Claim::Beside { own, order, other, margin } => self.beside(own, *order, other, margin),
            Claim::Rank { row, column, order, place, scope } => {
                let of = self.figure(&Figure::Cell(row.clone(), *column));
                let (variable, condition) = self.cells(*column, scope, None);
                self.placed(Operation::Rank { of, variable, order: *order, condition }, *place)
            }
            Claim::Lead { group, ranking, place } => {
                self.lead(Term::Constant(group.clone()), ranking, *place)
            }
            Claim::Total { measure, scope, test } => {
                let total = self.total(*measure, scope, None);
                self.test(total, test)
            }
            Claim::Share { measure, part, whole, amount } => {
                let share = self.share(*measure, part, whole);
                self.amount(share, amount)
            }
            Claim::All(claims) | Claim::Any(claims) | Claim::Whichever(claims) => {
                let is_any =
                    matches!((claim, self.is_loose), (Claim::Any(_), _) | (Claim::Whichever(_), true));
                let parts = claims.iter().map(|claim| self.claim(claim)).collect();
                joined(parts, if is_any { Expression::Or } else { Expression::And })
            }
        }
    }

    pub(crate) fn figure(&mut self, figure: &Figure) -> Term {
        match figure {
            Figure::Cell(row, column) => {
                let row = self.named(row);
                Term::Variable(self.cell(row, *column))
            }
            Figure::Total(measure, scope) => self.total(*measure, scope, None),
        }
    }

    pub(crate) fn placed(&mut self, rank: Operation, (comparison, place): (Comparison, u32)) -> Expression {
        let rank = self.number("rank", rank);
        self.compare(rank, comparison, Term::Constant(vec![place.to_string()]))
    }

    /// A variable over the groups of a ranking.
    pub(crate) fn groups(&mut self, groups: Groups) -> String {
        let all = match groups {
            Groups::Rows(naming) => self.sheet.every_row(naming),
            Groups::Cells(column) => self.pattern(Term::Any, column, Term::Hole),
        };
        self.step("group", Operation::Search(all))
    }

    /// That a group stands at a place among all the groups.
    pub(crate) fn lead(&mut self, group: Term, ranking: &Ranking, place: (Comparison, u32)) -> Expression {
        let Ranking { groups, path, measure, scope, order } = ranking;
        let of = self.total(*measure, scope, Some(along(group, path.clone(), Term::Hole)));
        let variable = self.groups(*groups);
        let rows = along(Term::Variable(variable.clone()), path.clone(), Term::Hole);
        let value = self.total(*measure, scope, Some(rows));
        let variable = self.step("each", Operation::Each { variable, value });
        self.placed(Operation::Rank { of, variable, order: *order, condition: None }, place)
    }

    pub(crate) fn share(&mut self, measure: Measure, part: &Scope, whole: &Scope) -> Term {
        let ratio = Operation::Ratio(self.total(measure, part, None), self.total(measure, whole, None));
        self.number("share", ratio)
    }

    fn beside(
        &mut self,
        own: &Figure,
        order: Ordering,
        other: &Figure,
        margin: &Option<Margin>,
    ) -> Expression {
        let (own, other) = (self.figure(own), self.figure(other));
        let gap = match order {
            Ordering::Less => Operation::Difference(other.clone(), own.clone()),
            _ => Operation::Difference(own.clone(), other.clone()),
        };
        let comparison = [Less, Equal, Greater][(order as isize + 1) as usize];
        let (measured, amount) = match margin {
            None => return self.compare(own, comparison, other),
            Some(Margin::Factor(amount)) => {
                let factor = self.number("factor", Operation::Ratio(own, other));
                return self.amount(factor, amount);
            }
            Some(Margin::Difference(amount)) => (self.number("gap", gap), amount),
            Some(Margin::Percent(amount)) => {
                let gap = self.number("gap", gap);
                (self.number("share", Operation::Ratio(gap, other.clone())), amount)
            }
        };
        Expression::And(vec![self.compare(own, comparison, other), self.amount(measured, amount)])
    }

    /// What a scope's rows come to. `among` finds them, if they are one group's.
    fn total(&mut self, measure: Measure, scope: &Scope, among: Option<Pattern>) -> Term {
        let (variable, condition) = match measure {
            Measure::Rows => self.rows(scope, among),
            Measure::Values(column) | Measure::Summary(_, column) => self.cells(column, scope, among),
            Measure::Worth { quantity, price } => {
                let (row, condition) = self.rows(scope, among);
                let [first, second] = [quantity, price]
                    .map(|column| self.related(Term::Variable(row.clone()), scope.naming, column));
                let product = self.number("product", Operation::Product(first, second));
                (self.step("each", Operation::Each { variable: row, value: product }), condition)
            }
        };
        let function = match measure {
            Measure::Rows | Measure::Values(_) => {
                return self.number("count", Operation::Count { variable, condition });
            }
            Measure::Summary(function, _) => function,
            Measure::Worth { .. } => Aggregate::Sum,
        };
        let noun = format!("{function:?}").to_lowercase();
        self.number(&noun, Operation::Aggregate { function, variable, condition })
    }

    /// A variable over a column's cells, and the condition that keeps it within a scope.
    pub(crate) fn cells(
        &mut self,
        column: usize,
        scope: &Scope,
        among: Option<Pattern>,
    ) -> (String, Option<Expression>) {
        if among.is_none() && scope.of.is_none() && scope.conditions.is_empty() && !scope.rows.is_empty() {
            let rows = self.all_named(&scope.rows);
            return (self.cell(rows, column), None);
        }
        let (row, condition) = self.rows(scope, among);
        (self.cell(Term::Variable(row), column), condition)
    }

    pub(crate) fn all_named(&mut self, rows: &[Row]) -> Term {
        rows.iter().for_each(|row| _ = self.named(row));
        Term::Constant(rows.iter().map(|row| row.key.clone()).collect())
    }

    pub(crate) fn rows(&mut self, scope: &Scope, among: Option<Pattern>) -> (String, Option<Expression>) {
        let owned = scope.of.clone().map(|Tie { from, path }| along(Term::Constant(from), path, Term::Hole));
        let all = among.or(owned).unwrap_or_else(|| self.sheet.every_row(scope.naming));
        let name = self.step("row", Operation::Search(all));
        let row = Term::Variable(name.clone());
        // Conditions on one related table are met by one of its rows.
        let (mut holders, mut parts) = (vec![(Path::default(), row.clone())], Vec::new());
        for own in &scope.conditions {
            if own.test == Test::Filled {
                parts.push(self.condition(row.clone(), own));
                continue;
            }
            let known = holders.iter().find(|(via, _)| *via == own.via).map(|(_, holder)| holder.clone());
            let holder = known.unwrap_or_else(|| {
                let related =
                    self.number("row", Operation::Search(along(row.clone(), own.via.clone(), Term::Hole)));
                holders.push((own.via.clone(), related.clone()));
                related
            });
            parts.push(self.condition(holder, &Condition { via: Path::default(), ..own.clone() }));
        }
        if !scope.rows.is_empty() {
            let listed = scope.rows.iter().map(|listed| {
                let listed = self.named(listed);
                self.compare(row.clone(), Equal, listed)
            });
            let listed = listed.collect();
            parts.push(joined(listed, Expression::Or));
        }
        (name, (!parts.is_empty()).then(|| joined(parts, Expression::And)))
    }

    fn condition(&mut self, row: Term, condition: &Condition) -> Expression {
        let column = condition.column;
        let is_flag = self.sheet.columns[column].about.kind == ColumnKind::Flag;
        let mut path = condition.via.then(&self.sheet.columns[column].path());
        let end = match &condition.test {
            Test::OneOf(cells) => Some(Term::Constant(cells.clone())),
            Test::Inside(beyond, holders) => {
                path = path.then(beyond);
                Some(Term::Constant(holders.clone()))
            }
            Test::Filled if condition.is_denied || !condition.via.is_empty() => {
                let missing =
                    Expression::Name(self.step("result", Operation::Missing(row, Predicate::Paths(path.0))));
                return if condition.is_denied { missing } else { Expression::Not(Box::new(missing)) };
            }
            Test::Filled => Some(Term::Any),
            Test::Amount(amount) => match &amount.bounds(self.is_loose && !is_flag)[..] {
                [(Equal, value)] => Some(value.clone()),
                _ => None,
            },
            Test::During { end, date } => return self.during(row, condition, *end, date),
            Test::Period(_) | Test::Holds { .. } => None,
        };
        let holds = match end {
            Some(end) => Expression::Name(self.step("result", Operation::Match(along(row, path, end)))),
            None => {
                let cell = self.number("cell", Operation::Search(along(row, path, Term::Hole)));
                self.test(cell, &condition.test)
            }
        };
        if condition.is_denied { Expression::Not(Box::new(holds)) } else { holds }
    }

    fn during(&mut self, mut row: Term, start: &Condition, end: usize, date: &str) -> Expression {
        if !start.via.is_empty() {
            row = self.number("row", Operation::Search(along(row, start.via.clone(), Term::Hole)));
        }
        let mut put =
            |column, test, is_denied| self.condition(row.clone(), &Condition::new(column, test, is_denied));
        let bound = |comparison| Test::Period(vec![(comparison, date.to_owned())]);
        let has_begun = put(start.column, bound(Comparison::AtMost), false);
        let goes_on = [put(end, Test::Filled, true), put(end, bound(Comparison::AtLeast), false)];
        Expression::And(vec![has_begun, Expression::Or(goes_on.into())])
    }

    fn test(&mut self, value: Term, test: &Test) -> Expression {
        let constant = |text: &String| Term::Constant(vec![text.clone()]);
        let bounds = match test {
            Test::Amount(amount) => amount.bounds(self.is_loose),
            Test::OneOf(cells) | Test::Inside(_, cells) => vec![(Equal, Term::Constant(cells.clone()))],
            Test::Holds { words, value: given, test } => {
                let holds = Expression::Name(self.step("result", Operation::Contains(value, words.clone())));
                return Expression::And(vec![holds, self.test(given.clone(), test)]);
            }
            Test::Period(bounds) => {
                bounds.iter().map(|(comparison, date)| (*comparison, constant(date))).collect()
            }
            Test::Filled | Test::During { .. } => vec![(Equal, value.clone())],
        };
        let parts =
            bounds.into_iter().map(|(comparison, bound)| self.compare(value.clone(), comparison, bound));
        joined(parts.collect(), Expression::And)
    }

    fn amount(&mut self, value: Term, amount: &Amount) -> Expression {
        self.test(value, &Test::Amount(amount.clone()))
    }

    pub(crate) fn compare(&mut self, left: Term, comparison: Comparison, right: Term) -> Expression {
        Expression::Name(self.step("result", Operation::Compare(left, comparison, right)))
    }

    pub(crate) fn cell(&mut self, row: Term, column: usize) -> String {
        self.step("cell", Operation::Search(self.pattern(row, column, Term::Hole)))
    }

    /// A row's cell in a column that may be another table's.
    pub(crate) fn related(&mut self, row: Term, table: usize, column: usize) -> Term {
        let own = &self.sheet.columns[column];
        let via = self.sheet.route(table, own.naming).map(|route| self.sheet.path(&route));
        let path = via.unwrap_or_default().then(&if self.sheet.is_label(column) {
            Path::default()
        } else {
            own.path()
        });
        if path.is_empty() {
            return row;
        }
        self.number("cell", Operation::Search(along(row, path, Term::Hole)))
    }

    pub(crate) fn number(&mut self, noun: &str, operation: Operation) -> Term {
        Term::Variable(self.step(noun, operation))
    }

    fn pattern(&self, left: Term, column: usize, right: Term) -> Pattern {
        along(left, self.sheet.columns[column].path(), right)
    }

    fn step(&mut self, noun: &str, operation: Operation) -> String {
        let name =
            format!("{noun}_{}", 1 + self.steps.iter().filter(|step| step.name.starts_with(noun)).count());
        self.steps.push(Step::new(&name, operation));
        name
    }
}
