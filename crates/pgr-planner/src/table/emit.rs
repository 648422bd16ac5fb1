//! A claim as a program.

use std::cmp::Ordering;

use pgr_graph::ColumnKind;
use pgr_program::Comparison::{self, Equal, Greater, Less};
use pgr_program::{Aggregate, Conclusion, Expression, Operation, Pattern, Predicate, Program, Step, Term};

use super::claim::{Claim, Condition, Margin, Other, Row, Scope, Test};
use super::link::amounts::Amount;
use super::sheet::Sheet;

/// A loose program allows for rounding that the `words` do not own up to, and for any row that a name may be.
pub(super) fn program(sheet: &Sheet, claim: &Claim, is_loose: bool, words: &str) -> Program {
    let mut emitter = Emitter { sheet, is_loose, steps: Vec::new() };
    let expression = emitter.claim(claim);
    if let Some(last) = emitter.steps.last_mut() {
        last.comment = Some(words.to_owned());
    }
    Program::new(emitter.steps, Conclusion::Verify(expression))
}

struct Emitter<'a> {
    sheet: &'a Sheet,
    is_loose: bool,
    steps: Vec<Step>,
}

fn named(row: &Row) -> Term {
    Term::Constant(vec![row.clone()])
}

fn joined(mut parts: Vec<Expression>, join: fn(Vec<Expression>) -> Expression) -> Expression {
    if parts.len() == 1 { parts.remove(0) } else { join(parts) }
}

impl Emitter<'_> {
    fn claim(&mut self, claim: &Claim) -> Expression {
        match claim {
            Claim::Cell { row, condition } => self.condition(named(row), condition),
            Claim::Beside { row, column, order, other, margin } => {
                self.beside(row, *column, *order, other, margin)
            }
            Claim::Rank { row, column, order, place: (comparison, place), scope } => {
                let of = Term::Variable(self.cell(named(row), *column));
                let (variable, condition) = self.cells(*column, scope);
                let rank = self.number("rank", Operation::Rank { of, variable, order: *order, condition });
                self.compare(rank, *comparison, Term::Constant(vec![place.to_string()]))
            }
            Claim::Summary { function, column, scope, test } => {
                let summary = self.summary(*function, *column, scope);
                self.test(summary, test)
            }
            Claim::Count { values_of, scope, amount } => {
                let count = self.count(*values_of, scope);
                self.amount(count, amount)
            }
            Claim::Items { row, column, amount } => {
                let variable = self.cell(named(row), *column);
                let count = self.number("count", Operation::Count { variable, condition: None });
                self.amount(count, amount)
            }
            Claim::Share { part, whole, amount } => {
                let ratio = Operation::Ratio(self.count(None, part), self.count(None, whole));
                let share = self.number("share", ratio);
                self.amount(share, amount)
            }
            Claim::All(claims) | Claim::Whichever(claims) => {
                let is_any = self.is_loose && matches!(claim, Claim::Whichever(_));
                let parts = claims.iter().map(|claim| self.claim(claim)).collect();
                joined(parts, if is_any { Expression::Or } else { Expression::And })
            }
        }
    }

    fn beside(
        &mut self,
        row: &Row,
        column: usize,
        order: Ordering,
        other: &Other,
        margin: &Option<Margin>,
    ) -> Expression {
        let own = Term::Variable(self.cell(named(row), column));
        let other = match other {
            Other::Row(row) => Term::Variable(self.cell(named(row), column)),
            Other::Mean(scope) => self.summary(Aggregate::Mean, column, scope),
        };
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

    fn count(&mut self, values_of: Option<usize>, scope: &Scope) -> Term {
        let (variable, condition) = match values_of {
            Some(column) => self.cells(column, scope),
            None => self.rows(scope),
        };
        self.number("count", Operation::Count { variable, condition })
    }

    /// A variable over a column's cells, and the condition that keeps it within a scope.
    fn cells(&mut self, column: usize, scope: &Scope) -> (String, Option<Expression>) {
        let (row, condition) = self.rows(scope);
        (self.cell(Term::Variable(row), column), condition)
    }

    fn rows(&mut self, scope: &Scope) -> (String, Option<Expression>) {
        let name = self.step("row", Operation::Search(self.pattern(Term::Hole, scope.naming, Term::Any)));
        let row = Term::Variable(name.clone());
        let mut parts = Vec::from_iter(scope.conditions.iter().map(|own| self.condition(row.clone(), own)));
        if !scope.rows.is_empty() {
            let listed = scope.rows.iter().map(|listed| self.compare(row.clone(), Equal, named(listed)));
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
            Test::Filled => Some(Term::Any),
            Test::Amount(amount) => match &amount.bounds(self.is_loose && !is_flag)[..] {
                [(Equal, value)] => Some(value.clone()),
                _ => None,
            },
            Test::Period(_) => None,
        };
        let holds = match end {
            Some(end) => {
                Expression::Name(self.step("result", Operation::Match(self.pattern(row, column, end))))
            }
            None => {
                let cell = Term::Variable(self.cell(row, column));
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

    fn compare(&mut self, left: Term, comparison: Comparison, right: Term) -> Expression {
        Expression::Name(self.step("result", Operation::Compare(left, comparison, right)))
    }

    fn cell(&mut self, row: Term, column: usize) -> String {
        self.step("cell", Operation::Search(self.pattern(row, column, Term::Hole)))
    }

    fn number(&mut self, noun: &str, operation: Operation) -> Term {
        Term::Variable(self.step(noun, operation))
    }

    fn pattern(&self, left: Term, column: usize, right: Term) -> Pattern {
        let predicate = Predicate::Paths(vec![vec![self.sheet.columns[column].spelling.clone()]]);
        Pattern { left, predicate, right }
    }

    fn step(&mut self, noun: &str, operation: Operation) -> String {
        let name =
            format!("{noun}_{}", 1 + self.steps.iter().filter(|step| step.name.starts_with(noun)).count());
        self.steps.push(Step::new(&name, operation));
        name
    }
}
