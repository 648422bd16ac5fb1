//! Quantifies each variable at the smallest part of an expression that holds all its uses.
//!
//! Some of the operands of one `and` or `or` are a part too: in `r1 and r2 and r3`, a variable that
//! only `r1` and `r3` use is quantified around those two.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use pgr_program::{Expression, Operation, Program};

use super::Steps;
use super::formula::{Formula, Selection, Shape, Variable, Variables, search};
use super::resolve::{End, Resolved, position};

/// What an ANSWER asks for.
pub(super) enum Question {
    Which(Selection),
    /// A count, and what must be true for it to be the answer.
    HowMany(Selection, Option<Formula>),
}

pub(super) struct Scoper<'a> {
    program: &'a Program,
    steps: &'a Steps,
    closed: bool,
    /// For each step, the variables that it uses, counting those through a SEARCH but not a COUNT.
    uses: Vec<Variables>,
    /// For each step, the variables that a COUNT in it would take from outside, if bound there.
    borrows: Vec<Variables>,
    formulas: Cell<usize>,
}

impl<'a> Scoper<'a> {
    pub(super) fn new(program: &'a Program, steps: &'a Steps, closed: bool) -> Self {
        let mut scoper =
            Self { program, steps, closed, uses: Vec::new(), borrows: Vec::new(), formulas: Cell::new(0) };
        for (at, step) in steps.iter().enumerate() {
            let named: Vec<usize> = ends(step).filter_map(End::variable).collect();
            let mut uses: Variables = named.iter().flat_map(|&step| &scoper.uses[step]).copied().collect();
            let mut borrows: Variables =
                named.iter().flat_map(|&step| &scoper.borrows[step]).copied().collect();
            if matches!(step, Resolved::Search(_)) {
                uses.insert(at);
            }
            if let Some((variable, condition)) = scoper.counted(at) {
                borrows = condition.map(|condition| scoper.reached(condition)).unwrap_or_default();
                borrows.extend(&scoper.uses[variable]);
                borrows.retain(|&other| !scoper.uses[other].contains(&variable));
            }
            scoper.uses.push(uses);
            scoper.borrows.push(borrows);
        }
        scoper
    }

    /// VERIFY's formula, unless the closed world leaves nothing of it.
    pub(super) fn claim(&self, expression: &Expression) -> Option<Formula> {
        self.region(expression, &Variables::new())
    }

    pub(super) fn question(&self, name: &str, condition: Option<&Expression>) -> Question {
        let (step, nothing) = (position(self.program, name), Variables::new());
        match self.count(step, &nothing) {
            Some(count) => Question::HowMany(count, condition.and_then(|condition| self.claim(condition))),
            None => Question::Which(self.selection(step, step, condition, &nothing)),
        }
    }

    fn counted(&self, step: usize) -> Option<(Variable, Option<&'a Expression>)> {
        match &self.program.steps[step].operation {
            Operation::Count { variable, condition } => {
                Some((position(self.program, variable), condition.as_ref()))
            }
            _ => None,
        }
    }

    fn count(&self, step: usize, bound: &Variables) -> Option<Selection> {
        let (variable, condition) = self.counted(step)?;
        Some(self.selection(step, variable, condition, bound))
    }

    fn selection(
        &self,
        step: usize,
        variable: Variable,
        condition: Option<&Expression>,
        outer: &Variables,
    ) -> Selection {
        // The counted variable, and any that follows from it, is the count's own.
        let outer: Variables =
            outer.iter().copied().filter(|&other| !self.uses[other].contains(&variable)).collect();
        let chain = &self.uses[variable] - &outer;
        let condition = condition.and_then(|condition| self.region(condition, &(&outer | &chain)));
        let formula = self.quantified(&chain, condition.unwrap_or_else(|| self.formula(Shape::Found)));
        Selection { step, variable, formula }
    }

    /// A whole expression: it quantifies the variables that it uses and that are not yet bound.
    fn region(&self, expression: &Expression, bound: &Variables) -> Option<Formula> {
        self.part(expression, &(&self.gather(expression, &self.uses) - bound), bound)
    }

    /// `expression`, with those of `pending` that it uses quantified as far inside as they can be.
    fn part(&self, expression: &Expression, pending: &Variables, bound: &Variables) -> Option<Formula> {
        match expression {
            Expression::Name(name) => {
                let here = pending & &self.reached(expression);
                let leaf = self.leaf(position(self.program, name), &(bound | &here))?;
                Some(self.quantified(&here, self.formula(leaf)))
            }
            Expression::Not(inner) => {
                Some(self.formula(Shape::Not(Box::new(self.part(inner, pending, bound)?))))
            }
            Expression::And(operands) => self.junction(operands.iter().collect(), Shape::And, pending, bound),
            Expression::Or(operands) => self.junction(operands.iter().collect(), Shape::Or, pending, bound),
            _ => unreachable!("the language has no other expression"),
        }
    }

    fn junction(
        &self,
        operands: Vec<&Expression>,
        join: fn(Vec<Formula>) -> Shape,
        pending: &Variables,
        bound: &Variables,
    ) -> Option<Formula> {
        let uses: Vec<Variables> = operands.iter().map(|operand| pending & &self.reached(operand)).collect();
        let mut parts = Vec::new();
        for group in groups(&uses) {
            if let (1, Some(&only)) = (group.len(), group.first()) {
                parts.extend(self.part(operands[only], pending, bound));
                continue;
            }
            let here = widest(&uses, &group);
            let members = group.iter().map(|&at| operands[at]).collect();
            let body = self.junction(members, join, &(pending - &here), &(bound | &here));
            parts.extend(body.map(|body| self.quantified(&here, body)));
        }
        if parts.len() > 1 { Some(self.formula(join(parts))) } else { parts.pop() }
    }

    fn leaf(&self, step: usize, bound: &Variables) -> Option<Shape> {
        match &self.steps[step] {
            Resolved::Match(_) => Some(Shape::Match(step)),
            Resolved::Compare(left, _, right) => {
                let counts = [left, right].map(|side| self.count(side.variable()?, bound));
                Some(Shape::Compare(step, Box::new(counts)))
            }
            Resolved::Unchecked => (!self.closed).then_some(Shape::Unchecked(step)),
            Resolved::Search(_) | Resolved::Count => Some(Shape::Found),
        }
    }

    /// Earlier variables go outside, since a SEARCH can start only from an earlier one.
    fn quantified(&self, variables: &Variables, body: Formula) -> Formula {
        variables
            .iter()
            .rev()
            .fold(body, |body, &variable| self.formula(Shape::Exists(variable, Box::new(body))))
    }

    fn formula(&self, shape: Shape) -> Formula {
        let (inner, step): (Vec<&Formula>, _) = match &shape {
            Shape::Found => (Vec::new(), None),
            Shape::Match(step) | Shape::Unchecked(step) => (Vec::new(), Some(*step)),
            Shape::Compare(step, counts) => {
                (counts.iter().flatten().map(|count| &count.formula).collect(), Some(*step))
            }
            Shape::Not(inner) => (vec![inner], None),
            Shape::And(parts) | Shape::Or(parts) => (parts.iter().collect(), None),
            Shape::Exists(variable, body) => (vec![body], Some(*variable)),
        };
        let mut free: Variables = inner.iter().flat_map(|formula| &formula.free).copied().collect();
        let mut may_be_unsettled = inner.iter().any(|formula| formula.may_be_unsettled);
        if let Some(step) = step {
            let named = ends(&self.steps[step]).filter_map(End::variable);
            free.extend(named.filter(|&named| matches!(self.steps[named], Resolved::Search(_))));
            free.remove(&step);
            may_be_unsettled |= match &self.steps[step] {
                Resolved::Search(_) => search(self.steps, step).route.partial,
                Resolved::Match(triple) => triple.route.partial,
                other => matches!(other, Resolved::Unchecked),
            };
        }
        Formula { id: self.formulas.replace(self.formulas.get() + 1), shape, free, may_be_unsettled }
    }

    fn reached(&self, expression: &Expression) -> Variables {
        &self.gather(expression, &self.uses) | &self.gather(expression, &self.borrows)
    }

    fn gather(&self, expression: &Expression, table: &[Variables]) -> Variables {
        match expression {
            Expression::Name(name) => table[position(self.program, name)].clone(),
            Expression::Not(inner) => self.gather(inner, table),
            Expression::And(parts) | Expression::Or(parts) => {
                parts.iter().flat_map(|part| self.gather(part, table)).collect()
            }
            _ => Variables::new(),
        }
    }
}

fn ends(step: &Resolved) -> impl Iterator<Item = &End> {
    let ends = match step {
        Resolved::Search(search) => [Some(&search.source), None],
        Resolved::Match(triple) => [Some(&triple.left), Some(&triple.right)],
        Resolved::Compare(left, _, right) => [Some(left), Some(right)],
        Resolved::Count | Resolved::Unchecked => [None, None],
    };
    ends.into_iter().flatten()
}

/// The positions of operands, grouped where a shared variable ties them together.
fn groups(uses: &[Variables]) -> Vec<BTreeSet<usize>> {
    let mut groups: Vec<(BTreeSet<usize>, Variables)> = Vec::new();
    for (at, variables) in uses.iter().enumerate() {
        let mut joined = (BTreeSet::from([at]), variables.clone());
        for (members, shared) in groups.extract_if(.., |(_, shared)| !shared.is_disjoint(variables)) {
            joined.0.extend(members);
            joined.1.extend(shared);
        }
        groups.push(joined);
    }
    groups.sort();
    groups.into_iter().map(|(members, _)| members).collect()
}

/// The variables of a group whose operands are not just some of another variable's.
fn widest(uses: &[Variables], group: &BTreeSet<usize>) -> Variables {
    let mut spans: BTreeMap<Variable, BTreeSet<usize>> = BTreeMap::new();
    for &at in group {
        for &variable in &uses[at] {
            spans.entry(variable).or_default().insert(at);
        }
    }
    let is_inner = |span: &BTreeSet<usize>| {
        spans.values().any(|other| other.len() > span.len() && other.is_superset(span))
    };
    spans.iter().filter(|(_, span)| !is_inner(span)).map(|(&variable, _)| variable).collect()
}
