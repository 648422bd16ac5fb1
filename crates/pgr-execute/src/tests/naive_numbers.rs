//! The meaning of VALUE and of the steps that calculate, written directly, for a graph without units.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use pgr_graph::Value;
use pgr_program::{Aggregate, Comparison, DatePart, Expression, Operation, Order, Pattern, Term};

use super::naive::{Bindings, Naive, Names, is, paths};
use crate::truth::Truth::{self, Silent, True, Unsettled};

impl Naive<'_> {
    pub(super) fn is_calculated(&self, term: &Term) -> bool {
        match term {
            Term::Variable(name) => {
                !matches!(self.step(name), Operation::Search(_) | Operation::Count { .. })
            }
            other => matches!(other, Term::Value { .. }),
        }
    }

    pub(super) fn calculated_answers(&self, name: &str) -> Names {
        let mut answers = Names::new();
        self.exist(&Vec::from_iter(self.uses(name, false)), &Bindings::new(), &mut |bindings| {
            let value = self.calculated(&Term::Variable(name.to_owned()), bindings);
            answers.extend(value.map(|value| value.to_string()));
            True
        });
        answers
    }

    pub(super) fn compare_calculated(
        &self,
        left: &Term,
        comparison: Comparison,
        right: &Term,
        bindings: &Bindings,
    ) -> Truth {
        let lefts = match left {
            Term::Variable(name) if matches!(self.step(name), Operation::Count { .. }) => {
                self.values(left, bindings)
            }
            _ => match self.calculated(left, bindings) {
                Some(value) => vec![value],
                None => return self.without_value(left, bindings),
            },
        };
        let Some(other) = self.calculated(right, bindings) else {
            return self.without_value(right, bindings);
        };
        let results = BTreeSet::from_iter(lefts.iter().map(|value| holds(*value, comparison, other, right)));
        match Vec::from_iter(results)[..] {
            [] => Silent,
            [Some(result)] => result.into(),
            _ => Unsettled,
        }
    }

    /// What a comparison is where `term` has no value.
    fn without_value(&self, term: &Term, bindings: &Bindings) -> Truth {
        let Term::Variable(name) = term else { return Unsettled };
        let Operation::Aggregate { variable, condition, .. } = self.step(name) else { return Unsettled };
        let values = self.edges(variable, self.root(name), condition, bindings);
        if values.is_some_and(|values| values.is_empty()) { Silent } else { Unsettled }
    }

    fn calculated(&self, term: &Term, bindings: &Bindings) -> Option<Value> {
        let name = match term {
            Term::Variable(name) => name,
            Term::Value { amount, .. } => return Some(Value::Number(*amount)),
            _ => return self.values(term, bindings).pop(),
        };
        let number = |value: Value| if let Value::Number(number) = value { Some(number) } else { None };
        let beats = |a: &Value, b: &Value, wanted: Ordering| Some(a.compare(b)? == wanted);
        Some(Value::Number(match self.step(name) {
            Operation::Aggregate { function, variable, condition } => {
                let values = self
                    .edges(variable, self.root(name), condition, bindings)
                    .filter(|all| !all.is_empty())?;
                let extreme = |wanted| {
                    values.iter().copied().find(|a| values.iter().all(|b| beats(b, a, wanted) == Some(false)))
                };
                let sum = || values.iter().copied().map(number).sum::<Option<f64>>();
                match function {
                    Aggregate::Sum => sum()?,
                    Aggregate::Mean => sum()? / values.len() as f64,
                    Aggregate::Median => {
                        let number =
                            |value: &Value| if let Value::Number(own) = value { Some(*own) } else { None };
                        let mut sorted = values.iter().map(number).collect::<Option<Vec<_>>>()?;
                        sorted.sort_by(f64::total_cmp);
                        (sorted[sorted.len() / 2] + sorted[(sorted.len() - 1) / 2]) / 2.0
                    }
                    Aggregate::Least => return extreme(Ordering::Less),
                    _ => return extreme(Ordering::Greater),
                }
            }
            Operation::Rank { of, variable, order, condition } => {
                let own = self.calculated(of, bindings)?;
                let values = self
                    .edges(variable, self.root(name), condition, bindings)
                    .filter(|all| !all.is_empty())?;
                let wanted = if *order == Order::Highest { Ordering::Greater } else { Ordering::Less };
                1.0 + values
                    .iter()
                    .map(|value| beats(value, &own, wanted).map(f64::from))
                    .sum::<Option<f64>>()?
            }
            // The graphs have one date.
            Operation::Difference(a, b) => {
                match (self.calculated(a, bindings)?, self.calculated(b, bindings)?) {
                    (Value::Date(_), Value::Date(_)) => 0.0,
                    (a, b) => number(a)? - number(b)?,
                }
            }
            Operation::Ratio(a, b) => {
                let (a, b) = (number(self.calculated(a, bindings)?)?, number(self.calculated(b, bindings)?)?);
                Some(a / b).filter(|ratio| ratio.is_finite())?
            }
            Operation::Product(a, b) => {
                number(self.calculated(a, bindings)?)? * number(self.calculated(b, bindings)?)?
            }
            Operation::Part(date, part) => match (self.calculated(date, bindings)?, part) {
                (Value::Date(_), DatePart::Year) => 1950.0,
                (Value::Date(_), _) => 4.0,
                (year, DatePart::Year) => number(year).filter(|year| year.fract() == 0.0)?,
                _ => return None,
            },
            _ => {
                let values = self.values(term, bindings);
                return values.first().copied().filter(|_| values.len() == 1);
            }
        }))
    }

    /// The first variable that the step called `name` keeps to itself.
    pub(super) fn root(&self, name: &str) -> &str {
        match self.step(name) {
            Operation::Rank { of: Term::Variable(of), variable, .. } if of == variable => match self.step(of)
            {
                Operation::Search(Pattern { left: Term::Variable(row), .. }) => row,
                _ => variable,
            },
            Operation::Rank { variable, .. }
            | Operation::Aggregate { variable, .. }
            | Operation::Count { variable, .. } => match self.step(variable) {
                Operation::Each { variable, .. } => variable,
                _ => variable,
            },
            _ => unreachable!(),
        }
    }

    /// The value of each edge into `variable`, if all are known.
    fn edges(
        &self,
        variable: &str,
        root: &str,
        condition: &Option<Expression>,
        outer: &Bindings,
    ) -> Option<Vec<Value>> {
        let mut outer = outer.clone();
        outer.retain(|name, _| !self.uses(name, false).contains(root));
        let pattern = match self.step(variable) {
            Operation::Search(pattern) => pattern,
            Operation::Each { value, .. } => return self.each(variable, root, value, condition, &outer),
            _ => unreachable!(),
        };
        let chain =
            Vec::from_iter(self.uses(variable, false).into_iter().filter(|name| !outer.contains_key(name)));
        let (mut edges, mut is_whole) = (BTreeSet::new(), true);
        self.exist(&chain, &outer, &mut |bindings| {
            let truth =
                condition.as_ref().and_then(|condition| self.whole(condition, bindings)).unwrap_or(True);
            is_whole &= truth != Unsettled;
            for path in paths(pattern).iter().filter(|_| truth == True) {
                let (last, before) = path.split_last().unwrap();
                let is_reached = |head: &String| match before {
                    [] => is(&pattern.left, head, bindings),
                    _ => self
                        .pairs(before)
                        .iter()
                        .any(|(from, to)| to == head && is(&pattern.left, from, bindings)),
                };
                let is_taken = |[head, relation, tail]: &&[String; 3]| {
                    relation == last && *tail == bindings[variable] && is_reached(head)
                };
                edges.extend(self.facts.iter().filter(is_taken));
            }
            truth
        });
        is_whole &=
            !chain.iter().any(|name| matches!(self.step(name), Operation::Search(it) if self.is_partial(it)));
        let values: Vec<Value> = edges.iter().map(|edge| Value::parse(&edge[2])).collect::<Option<_>>()?;
        Some(values).filter(|_| is_whole)
    }

    /// The values of the EACH called `name`, over a variable that follows from no other.
    fn each(
        &self,
        name: &str,
        root: &str,
        value: &Term,
        condition: &Option<Expression>,
        outer: &Bindings,
    ) -> Option<Vec<Value>> {
        let (rows, whole) = self.select(root, condition, outer);
        let mut needed = Vec::from_iter(self.uses(name, false));
        needed.retain(|name| name != root && !outer.contains_key(name));
        let is_partial =
            |name: &String| matches!(self.step(name), Operation::Search(it) if self.is_partial(it));
        let (mut values, mut is_whole) = (Vec::new(), whole != Unsettled && !needed.iter().any(is_partial));
        let Term::Variable(source) = value else { unreachable!() };
        for row in rows {
            let mut bindings = outer.clone();
            bindings.insert(root.to_owned(), row);
            self.exist(&needed, &bindings, &mut |bindings| {
                match self.calculated(value, bindings) {
                    Some(value) => values.push(value),
                    None if matches!(self.step(source), Operation::Count { .. })
                        && self.values(value, bindings).is_empty() =>
                    {
                        values.push(Value::Number(0.0));
                    }
                    None => is_whole &= self.without_value(value, bindings) == Silent,
                }
                True
            });
        }
        Some(values).filter(|_| is_whole)
    }
}

/// Whether `value` stands so to `other`, the value of `term`.
pub(super) fn holds(value: Value, comparison: Comparison, other: Value, term: &Term) -> Option<bool> {
    let (mut order, mut is_near) = (value.compare(&other), false);
    if let Term::Value { amount, tolerance, .. } = term {
        order = order.or((other.matches(&value) == Some(true)).then_some(Ordering::Equal));
        let number = if let Value::Number(number) = value { number } else { 1950.0 };
        is_near = *tolerance > 0.0 && (number - amount).abs() <= tolerance + 1e-9;
    }
    Some(match comparison {
        Comparison::Equal => is_near || order?.is_eq(),
        Comparison::NotEqual => !is_near && order?.is_ne(),
        Comparison::Less => order?.is_lt(),
        Comparison::AtMost => is_near || order?.is_le(),
        Comparison::Greater => order?.is_gt(),
        Comparison::AtLeast => is_near || order?.is_ge(),
    })
}

/// An answer without its unit, or the digits that depend on the order of the arithmetic.
pub(super) fn rounded(answer: &str) -> String {
    let number = answer.split(' ').next().and_then(|number| number.parse::<f64>().ok());
    number.map_or(answer.to_owned(), |number| format!("{:.6}", number + 1e-9))
}
