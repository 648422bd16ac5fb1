//! A claim as a program.

use std::cmp::Ordering;

use pgr_graph::ColumnKind;
use pgr_program::Comparison::{self, Equal, Greater, Less};
use pgr_program::{Aggregate, Conclusion, Expression, Operation, Pattern, Predicate, Program, Step, Term};

use super::claim::{Claim, Condition, Margin, Other, Path, Row, Scope, Test, Tie};
use super::link::amounts::Amount;
use super::sheet::Sheet;

/// A loose program allows for rounding that the `words` do not own up to, and for any row that a name may be.
pub(super) fn program(sheet: &Sheet, claim: &Claim, is_loose: bool, words: &str) -> Program {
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

pub(super) struct Emitter<'a> {
    sheet: &'a Sheet,
    is_loose: bool,
    pub(super) steps: Vec<Step>,
    /// The rows that the text only leads to.
    reached: Vec<Row>,
}

fn along(left: Term, path: Path, right: Term) -> Pattern {
    Pattern { left, predicate: Predicate::Paths(vec![path]), right }
}

pub(super) fn joined(mut parts: Vec<Expression>, join: fn(Vec<Expression>) -> Expression) -> Expression {
    if parts.len() == 1 { parts.remove(0) } else { join(parts) }
}

impl<'a> Emitter<'a> {
    pub(super) fn new(sheet: &'a Sheet, is_loose: bool) -> Self {
        Self { sheet, is_loose, steps: Vec::new(), reached: Vec::new() }
    }

    pub(super) fn named(&mut self, row: &Row) -> Term {
        if !row.ties.is_empty() && !self.reached.contains(row) {
            self.reached.push(row.clone());
        }
        Term::Constant(vec![row.key.clone()])
    }

    /// The steps that show how each unnamed row was reached.
    pub(super) fn ties(&mut self) -> Vec<Expression> {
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
            Claim::Beside { own, column, order, other, margin } => {
                self.beside(own, *column, *order, other, margin)
            }
            Claim::Rank { row, column, order, place: (comparison, place), scope } => {
                let of = self.side(&Other::Row(row.clone()), *column);
                let (variable, condition) = self.cells(*column, scope);
                let rank = self.number("rank", Operation::Rank { of, variable, order: *order, condition });
                self.compare(rank, *comparison, Term::Constant(vec![place.to_string()]))
            }
            Claim::Summary { function, column, scope, test } => {
                let summary = self.summary(*function, *column, scope);
                self.test(summary, test)
            }
            Claim::Worth { columns, scope, amount } => {
                let (row, condition) = self.rows(scope);
                let [first, second] =
                    columns.map(|column| Term::Variable(self.cell(Term::Variable(row.clone()), column)));
                let product = self.number("product", Operation::Product(first, second));
                let variable = self.step("each", Operation::Each { variable: row, value: product });
                let sum = self
                    .number("sum", Operation::Aggregate { function: Aggregate::Sum, variable, condition });
                self.amount(sum, amount)
            }
            Claim::Count { values_of, scope, amount } => {
                let count = self.count(*values_of, scope);
                self.amount(count, amount)
            }
            Claim::Items { row, column, amount } => {
                let row = self.named(row);
                let variable = self.cell(row, *column);
                let count = self.number("count", Operation::Count { variable, condition: None });
                self.amount(count, amount)
            }
            Claim::Share { part, whole, amount } => {
                let ratio = Operation::Ratio(self.count(None, part), self.count(None, whole));
                let share = self.number("share", ratio);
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

    pub(super) fn side(&mut self, side: &Other, column: usize) -> Term {
        match side {
            Other::Row(row) => {
                let row = self.named(row);
                Term::Variable(self.cell(row, column))
            }
            Other::Summary(function, scope) => self.summary(*function, column, scope),
        }
    }

    fn beside(
        &mut self,
        own: &Other,
        column: usize,
        order: Ordering,
        other: &Other,
        margin: &Option<Margin>,
    ) -> Expression {
        let (own, other) = (self.side(own, column), self.side(other, column));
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

    fn summary(&mut self, function: Aggregate, column: usize, scope: &Scope) -> Term {
        let (variable, condition) = self.cells(column, scope);
        self.number(
            &format!("{function:?}").to_lowercase(),
            Operation::Aggregate { function, variable, condition },
        )
    }

    pub(super) fn count(&mut self, values_of: Option<usize>, scope: &Scope) -> Term {
        let (variable, condition) = match values_of {
            Some(column) => self.cells(column, scope),
            None => self.rows(scope),
        };
        self.number("count", Operation::Count { variable, condition })
    }

    /// A variable over a column's cells, and the condition that keeps it within a scope.
    pub(super) fn cells(&mut self, column: usize, scope: &Scope) -> (String, Option<Expression>) {
        let (row, condition) = self.rows(scope);
        (self.cell(Term::Variable(row), column), condition)
    }

    pub(super) fn rows(&mut self, scope: &Scope) -> (String, Option<Expression>) {
        let all = match scope.of.clone() {
            Some(Tie { from, path }) => along(Term::Constant(from), path, Term::Hole),
            None => self.pattern(Term::Hole, scope.naming, Term::Any),
        };
        let name = self.step("row", Operation::Search(all));
        let row = Term::Variable(name.clone());
        // Conditions on one related table are met by one of its rows.
        let (mut holders, mut parts) = (vec![(Path::new(), row.clone())], Vec::new());
        for own in &scope.conditions {
            let known = holders.iter().find(|(via, _)| *via == own.via).map(|(_, holder)| holder.clone());
            let holder = known.unwrap_or_else(|| {
                let related =
                    self.number("row", Operation::Search(along(row.clone(), own.via.clone(), Term::Hole)));
                holders.push((own.via.clone(), related.clone()));
                related
            });
            parts.push(self.condition(holder, &Condition { via: Path::new(), ..own.clone() }));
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
        let end = match &condition.test {
            Test::OneOf(cells) => Some(Term::Constant(cells.clone())),
            Test::Filled if condition.is_denied || !condition.via.is_empty() => {
                let path = [&condition.via[..], &[self.sheet.columns[column].spelling.clone()]].concat();
                let missing = Expression::Name(
                    self.step("result", Operation::Missing(row, Predicate::Paths(vec![path]))),
                );
                return if condition.is_denied { missing } else { Expression::Not(Box::new(missing)) };
            }
            Test::Filled => Some(Term::Any),
            Test::Amount(amount) => match &amount.bounds(self.is_loose && !is_flag)[..] {
                [(Equal, value)] => Some(value.clone()),
                _ => None,
            },
            Test::Period(_) => None,
        };
        let path = [&condition.via[..], &[self.sheet.columns[column].spelling.clone()]].concat();
        let holds = match end {
            Some(end) => Expression::Name(self.step("result", Operation::Match(along(row, path, end)))),
            None => {
                let cell = self.number("cell", Operation::Search(along(row, path, Term::Hole)));
                self.test(cell, &condition.test)
            }
        };
        if condition.is_denied { Expression::Not(Box::new(holds)) } else { holds }
    }

    fn test(&mut self, value: Term, test: &Test) -> Expression {
        let constant = |text: &String| Term::Constant(vec![text.clone()]);
        let bounds = match test {
            Test::Amount(amount) => amount.bounds(self.is_loose),
            Test::OneOf(cells) => vec![(Equal, Term::Constant(cells.clone()))],
            Test::Period(bounds) => {
                bounds.iter().map(|(comparison, date)| (*comparison, constant(date))).collect()
            }
            Test::Filled => vec![(Equal, value.clone())],
        };
        let parts =
            bounds.into_iter().map(|(comparison, bound)| self.compare(value.clone(), comparison, bound));
        joined(parts.collect(), Expression::And)
    }

    fn amount(&mut self, value: Term, amount: &Amount) -> Expression {
        self.test(value, &Test::Amount(amount.clone()))
    }

    pub(super) fn compare(&mut self, left: Term, comparison: Comparison, right: Term) -> Expression {
        Expression::Name(self.step("result", Operation::Compare(left, comparison, right)))
    }

    pub(super) fn cell(&mut self, row: Term, column: usize) -> String {
        self.step("cell", Operation::Search(self.pattern(row, column, Term::Hole)))
    }

    /// A row's cell in a column that may be another table's.
    pub(super) fn related(&mut self, row: Term, table: usize, column: usize) -> Term {
        let own = &self.sheet.columns[column];
        let mut path =
            self.sheet.route(table, own.naming).map(|route| self.sheet.path(&route)).unwrap_or_default();
        path.push(own.spelling.clone());
        self.number("cell", Operation::Search(along(row, path, Term::Hole)))
    }

    pub(super) fn number(&mut self, noun: &str, operation: Operation) -> Term {
        Term::Variable(self.step(noun, operation))
    }

    fn pattern(&self, left: Term, column: usize, right: Term) -> Pattern {
        along(left, vec![self.sheet.columns[column].spelling.clone()], right)
    }

    fn step(&mut self, noun: &str, operation: Operation) -> String {
        let name =
            format!("{noun}_{}", 1 + self.steps.iter().filter(|step| step.name.starts_with(noun)).count());
        self.steps.push(Step::new(&name, operation));
        name
    }
}
