//! The language's meaning, written directly: scan every triple and try every binding.

use std::collections::{BTreeMap, BTreeSet};

use pgr_graph::Value;
use pgr_program::{Comparison, Conclusion, Expression, Operation, Pattern, Predicate, Program, Term};

use super::naive_numbers::holds;
use crate::truth::Truth::{self, False, Silent, True, Unsettled};
use crate::{Fact, Verdict};

pub(super) type Names = BTreeSet<String>;
pub(super) type Bindings = BTreeMap<String, String>;

pub(super) struct Naive<'a> {
    pub(super) facts: &'a [Fact],
    pub(super) program: &'a Program,
    pub(super) closed: bool,
    pub(super) open: &'a [&'a str],
}

impl Naive<'_> {
    pub(super) fn verdict(&self, expression: &Expression) -> Verdict {
        let has_unchecked =
            self.program.steps.iter().any(|step| matches!(step.operation, Operation::Unchecked(_)));
        match self.whole(expression, &Bindings::new()) {
            Some(True) if self.closed || !has_unchecked => Verdict::Supported,
            Some(False) | None => Verdict::Refuted,
            _ => Verdict::Unknown,
        }
    }

    pub(super) fn answers(&self) -> Names {
        let Conclusion::Answer { variable, condition } = &self.program.conclusion else { unreachable!() };
        if self.is_calculated(&Term::Variable(variable.clone())) {
            return self.calculated_answers(variable);
        }
        let Operation::Count { variable, condition } = self.step(variable) else {
            return self.select(variable, condition, &Bindings::new()).0;
        };
        let (found, whole) = self.select(variable, condition, &Bindings::new());
        (whole == True).then(|| found.len().to_string()).into_iter().collect()
    }

    pub(super) fn step(&self, name: &str) -> &Operation {
        &self.program.steps.iter().find(|step| step.name == name).unwrap().operation
    }

    /// The variables that a step uses; with `counts`, also those that its counts can take from outside.
    pub(super) fn uses(&self, name: &str, counts: bool) -> Names {
        let of_terms = |terms: [&Term; 2]| -> Names {
            let of_term = |term: &Term| match term {
                Term::Variable(name) => self.uses(name, counts),
                _ => Names::new(),
            };
            terms.into_iter().flat_map(of_term).collect()
        };
        match self.step(name) {
            Operation::Search(Pattern { left, right, .. }) => {
                &of_terms([left, right]) | &Names::from([name.to_owned()])
            }
            Operation::Match(Pattern { left, right, .. }) | Operation::Compare(left, _, right) => {
                of_terms([left, right])
            }
            Operation::Difference(left, right)
            | Operation::Ratio(left, right)
            | Operation::Product(left, right) => of_terms([left, right]),
            Operation::Part(term, _) | Operation::Missing(term, _) | Operation::Contains(term, _) => {
                of_terms([term, term])
            }
            Operation::Each { variable, value } => &self.uses(variable, counts) | &of_terms([value, value]),
            Operation::Rank { of, .. } if !counts => of_terms([of, of]),
            Operation::Count { variable, condition }
            | Operation::Aggregate { variable, condition, .. }
            | Operation::Rank { variable, condition, .. }
                if counts =>
            {
                let mut all = self.uses(variable, true);
                all.extend(condition.iter().flat_map(|condition| self.all_uses(condition, true)));
                all.retain(|other| !self.uses(other, false).contains(self.root(name)));
                if let Operation::Rank { of, .. } = self.step(name) {
                    all.extend(of_terms([of, of]));
                }
                all
            }
            _ => Names::new(),
        }
    }

    fn all_uses(&self, expression: &Expression, counts: bool) -> Names {
        match expression {
            Expression::Name(name) => self.uses(name, counts),
            Expression::Not(inner) => self.all_uses(inner, counts),
            Expression::And(parts) | Expression::Or(parts) => {
                parts.iter().flat_map(|part| self.all_uses(part, counts)).collect()
            }
            _ => unreachable!(),
        }
    }

    /// `None` is an expression of which the closed world leaves nothing.
    pub(super) fn whole(&self, expression: &Expression, bindings: &Bindings) -> Option<Truth> {
        self.part(expression, &self.all_uses(expression, false), bindings)
    }

    fn part(&self, expression: &Expression, own: &Names, bindings: &Bindings) -> Option<Truth> {
        let shared = match expression {
            Expression::And(parts) | Expression::Or(parts) => {
                &self.all_uses(&parts[0], true) & &self.all_uses(&parts[1], true)
            }
            Expression::Name(name) => self.uses(name, true),
            _ => Names::new(),
        };
        if let Some(variable) = (&shared & own).iter().find(|name| !bindings.contains_key(*name)) {
            return Some(
                self.exists(variable, bindings, &mut |bindings| {
                    self.part(expression, own, bindings).unwrap()
                }),
            );
        }
        let join = |parts: &[Expression], join| {
            parts.iter().filter_map(|part| self.part(part, own, bindings)).reduce(join)
        };
        match expression {
            Expression::Not(inner) => self.part(inner, own, bindings).map(Truth::negated),
            Expression::And(parts) => join(parts, Truth::and as fn(_, _) -> _),
            Expression::Or(parts) => join(parts, Truth::or),
            Expression::Name(name) => Some(self.settled(match self.step(name) {
                Operation::Unchecked(_) if self.closed => return None,
                Operation::Unchecked(_) => Unsettled,
                Operation::Match(pattern) => self.matches(pattern, bindings),
                Operation::Missing(subject, predicate) => self.is_missing(subject, predicate, bindings),
                Operation::Contains(Term::Variable(name), words) => {
                    bindings[name].split(['-', '.']).any(|word| word == words).into()
                }
                Operation::Compare(left, comparison, right)
                    if self.is_calculated(left) || self.is_calculated(right) =>
                {
                    self.compare_calculated(left, *comparison, right, bindings)
                }
                Operation::Compare(left, comparison, right) => {
                    self.compare(left, *comparison, right, bindings)
                }
                _ => True,
            })),
            _ => unreachable!(),
        }
    }

    fn settled(&self, truth: Truth) -> Truth {
        if self.closed && truth != True { False } else { truth }
    }

    fn exists(&self, variable: &str, bindings: &Bindings, body: &mut dyn FnMut(&Bindings) -> Truth) -> Truth {
        let Operation::Search(pattern) = self.step(variable) else { unreachable!() };
        let mut truths = if self.is_partial(pattern) { vec![Unsettled] } else { Vec::new() };
        let pairs: Vec<_> = paths(pattern).iter().flat_map(|path| self.pairs(path)).collect();
        let oriented =
            pairs.into_iter().map(|(a, b)| if pattern.left == Term::Hole { (b, a) } else { (a, b) });
        let source = if pattern.left == Term::Hole { &pattern.right } else { &pattern.left };
        let candidates: Names =
            oriented.filter(|(from, _)| is(source, from, bindings)).map(|(_, to)| to).collect();
        for candidate in candidates {
            let mut bindings = bindings.clone();
            bindings.insert(variable.to_owned(), candidate);
            truths.push(body(&bindings));
        }
        self.settled(
            [True, Unsettled, False].into_iter().find(|truth| truths.contains(truth)).unwrap_or(Silent),
        )
    }

    /// The bindings that satisfy the condition, and whether they are known to be all.
    pub(super) fn select(
        &self,
        variable: &str,
        condition: &Option<Expression>,
        outer: &Bindings,
    ) -> (Names, Truth) {
        let mut outer = outer.clone();
        outer.retain(|name, _| !self.uses(name, false).contains(variable));
        let chain: Vec<String> =
            self.uses(variable, false).into_iter().filter(|name| !outer.contains_key(name)).collect();
        let (mut found, mut unsettled) = (Names::new(), Names::new());
        let truth = self.exist(&chain, &outer, &mut |bindings| {
            let truth =
                condition.as_ref().and_then(|condition| self.whole(condition, bindings)).unwrap_or(True);
            match truth {
                True => _ = found.insert(bindings[variable].clone()),
                Unsettled => _ = unsettled.insert(bindings[variable].clone()),
                _ => {}
            }
            truth
        });
        let is_partial =
            |name: &String| matches!(self.step(name), Operation::Search(pattern) if self.is_partial(pattern));
        let whole = match truth {
            _ if chain.iter().any(is_partial) || !unsettled.is_subset(&found) => Unsettled,
            Silent => Silent,
            _ => True,
        };
        (found, whole)
    }

    pub(super) fn exist(
        &self,
        variables: &[String],
        bindings: &Bindings,
        body: &mut dyn FnMut(&Bindings) -> Truth,
    ) -> Truth {
        match variables {
            [] => body(bindings),
            [first, rest @ ..] => {
                self.exists(first, bindings, &mut |bindings| self.exist(rest, bindings, body))
            }
        }
    }

    pub(super) fn is_partial(&self, pattern: &Pattern) -> bool {
        let paths = paths(pattern);
        let is_open = paths.iter().flatten().any(|hop| self.open.contains(&hop.trim_start_matches('~')));
        !self.closed && (is_open || paths.is_empty())
    }

    /// Every left and right end that a path joins.
    pub(super) fn pairs(&self, path: &[String]) -> BTreeSet<(String, String)> {
        let hop = |hop: &String| -> BTreeSet<(String, String)> {
            let facts = self.facts.iter().filter(|fact| fact[1] == hop.trim_start_matches('~')).cloned();
            facts
                .map(|[head, _, tail]| if hop.starts_with('~') { (tail, head) } else { (head, tail) })
                .collect()
        };
        let compose = |first: BTreeSet<(String, String)>, second: BTreeSet<(String, String)>| {
            let onward = |(a, b): &(String, String)| {
                second.iter().filter(|(c, _)| b == c).map(|(_, d)| (a.clone(), d.clone())).collect::<Vec<_>>()
            };
            first.iter().flat_map(onward).collect()
        };
        path.iter().map(hop).reduce(compose).unwrap()
    }

    fn is_missing(&self, subject: &Term, predicate: &Predicate, bindings: &Bindings) -> Truth {
        let pattern = Pattern { left: subject.clone(), predicate: predicate.clone(), right: Term::Any };
        let is_known = self
            .facts
            .iter()
            .any(|[head, _, tail]| is(subject, head, bindings) || is(subject, tail, bindings));
        match self.matches(&pattern, bindings) {
            True => False,
            _ if self.is_partial(&pattern) || !is_known => Unsettled,
            _ => True,
        }
    }

    fn matches(&self, pattern: &Pattern, bindings: &Bindings) -> Truth {
        let (mut others, mut is_doubtful) = (Vec::new(), false);
        for path in paths(pattern) {
            for (left, right) in self.pairs(&path) {
                let (is_left, is_right) =
                    (is(&pattern.left, &left, bindings), is(&pattern.right, &right, bindings));
                is_doubtful |= is_left && equals(&pattern.right, &right).is_none();
                match (is_left, is_right, path[0].starts_with('~')) {
                    (true, true, _) => return True,
                    (true, _, false) if pattern.left != Term::Any => others.push((&pattern.right, right)),
                    (_, true, true) if pattern.right != Term::Any => others.push((&pattern.left, left)),
                    _ => {}
                }
            }
        }
        if self.is_partial(pattern) || is_doubtful {
            Unsettled
        } else if others.is_empty() || others.iter().any(|(claimed, stored)| is_unclear(claimed, stored)) {
            Silent
        } else {
            False
        }
    }

    fn compare(&self, left: &Term, comparison: Comparison, right: &Term, bindings: &Bindings) -> Truth {
        let holds = |a: &Value, b: &Value| {
            let is_within = |term: &Term, claimed: &Value, stored| {
                matches!(term, Term::Constant(_)) && claimed.matches(stored) == Some(true)
            };
            let is_level = is_within(left, a, b) || is_within(right, b, a);
            a.compare(b).or(is_level.then_some(std::cmp::Ordering::Equal)).map(|order| match comparison {
                Comparison::Equal => order.is_eq(),
                Comparison::NotEqual => order.is_ne(),
                Comparison::Less => order.is_lt(),
                Comparison::AtMost => order.is_le(),
                Comparison::Greater => order.is_gt(),
                Comparison::AtLeast => order.is_ge(),
            })
        };
        let is_node = |term: &Term| matches!(term, Term::Variable(name) if matches!(self.step(name), Operation::Search(_)));
        let is_constant = matches!(right, Term::Constant(_));
        if let (Term::Variable(name), Comparison::Equal | Comparison::NotEqual) = (left, comparison)
            && is_node(left)
            && (is_constant || is_node(right))
        {
            let (node, is_equality) = (&bindings[name], comparison == Comparison::Equal);
            return match (self.values(left, bindings).first(), self.values(right, bindings).first()) {
                _ if is(right, node, bindings) => is_equality.into(),
                _ if is_unclear(right, node) => Silent,
                (Some(a), Some(b)) if !is_constant => holds(a, b).map_or(Silent, Truth::from),
                _ => (!is_equality).into(),
            };
        }
        let (left, right) = (self.values(left, bindings), self.values(right, bindings));
        let results: Vec<_> = left.iter().flat_map(|a| right.iter().map(|b| holds(a, b))).collect();
        match results.first() {
            Some(Some(first)) if results.iter().all(|result| *result == Some(*first)) => (*first).into(),
            Some(Some(_)) => Unsettled,
            _ => Silent,
        }
    }

    /// The values that a side of a comparison may have. A lower bound may have any larger one.
    pub(super) fn values(&self, term: &Term, bindings: &Bindings) -> Vec<Value> {
        let name = match term {
            Term::Variable(name) => name,
            Term::Constant(texts) => return Value::parse(&texts[0]).into_iter().collect(),
            _ => unreachable!(),
        };
        let Operation::Count { variable, condition } = self.step(name) else {
            return Value::parse(&bindings[name]).into_iter().collect();
        };
        let counts = match self.select(variable, condition, bindings) {
            (found, True) => vec![found.len()],
            (found, Unsettled) => (found.len()..15).chain([1950, 9999]).collect(),
            _ => Vec::new(),
        };
        counts.into_iter().map(|count| Value::Number(count as f64)).collect()
    }
}

pub(super) fn paths(pattern: &Pattern) -> Vec<Vec<String>> {
    match &pattern.predicate {
        Predicate::Phrase(hop) => vec![vec![hop.clone()]],
        Predicate::Paths(paths) => paths.clone(),
        _ => unreachable!(),
    }
}

fn value_matches(claimed: &str, stored: &str) -> Option<Option<bool>> {
    Some(Value::parse(claimed)?.matches(&Value::parse(stored)?))
}

pub(super) fn is(term: &Term, node: &str, bindings: &Bindings) -> bool {
    match term {
        Term::Variable(name) => bindings[name] == node,
        Term::Constant(texts) => {
            texts.iter().any(|text| text == node || value_matches(text, node) == Some(Some(true)))
        }
        Term::Value { .. } => equals(term, node) == Some(true),
        _ => true,
    }
}

/// Whether `term` is a VALUE that the node has, if that can be told.
fn equals(term: &Term, node: &str) -> Option<bool> {
    let Term::Value { amount, .. } = term else { return Some(false) };
    holds(Value::parse(node)?, Comparison::Equal, Value::Number(*amount), term)
}

fn is_unclear(claimed: &Term, stored: &str) -> bool {
    matches!(claimed, Term::Constant(texts) if texts.iter().any(|text| value_matches(text, stored) == Some(None)))
}
