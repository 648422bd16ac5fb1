//! Quantifies each variable at the smallest part of an expression that holds all its uses.
//!
//! Some of the operands of one `and` or `or` are a part too: in `r1 and r2 and r3`, a variable that
//! only `r1` and `r3` use is quantified around those two.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use pgr_program::{Expression, Operation, Program};

use crate::formula::{Each, Formula, Number, Selection, Shape, Variable, Variables, search};
use crate::resolve::{End, Resolved, Steps, position};
use crate::truth::Truth;

/// What an ANSWER asks for.
pub(crate) enum Question {
    Which(Selection),
    /// A number, the variables that it needs bound, and what must be true for it to be an answer.
    HowMuch(Number, Vec<Variable>, Option<Formula>),
}

pub(crate) struct Scoper<'a> {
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
    pub(crate) fn new(program: &'a Program, steps: &'a Steps, closed: bool) -> Self {
        let mut scoper =
            Self { program, steps, closed, uses: Vec::new(), borrows: Vec::new(), formulas: Cell::new(0) };
        for (at, step) in steps.iter().enumerate() {
            let named: Vec<usize> = step.ends().filter_map(End::variable).collect();
            let mut uses: Variables = named.iter().flat_map(|&step| &scoper.uses[step]).copied().collect();
            let mut borrows: Variables =
                named.iter().flat_map(|&step| &scoper.borrows[step]).copied().collect();
            if matches!(step, Resolved::Search(_)) {
                uses.insert(at);
            }
            if let Some((variable, condition)) = scoper.counted(at) {
                let mut inner = condition.map(|condition| scoper.reached(condition)).unwrap_or_default();
                inner.extend(&scoper.uses[variable]);
                inner.extend(
                    scoper.series(at).into_iter().flat_map(|each| &scoper.uses[each] | &scoper.borrows[each]),
                );
                let root = scoper.root(at, variable);
                borrows.extend(inner.into_iter().filter(|&other| !scoper.uses[other].contains(&root)));
            }
            scoper.uses.push(uses);
            scoper.borrows.push(borrows);
        }
        scoper
    }

    /// VERIFY's formula, unless the closed world leaves nothing of it.
    pub(crate) fn claim(&self, expression: &Expression) -> Option<Formula> {
        self.region(expression, &Variables::new())
    }

    pub(crate) fn question(&self, name: &str, condition: Option<&Expression>) -> Question {
        let step = position(self.program, name);
        let bound = &self.uses[step];
        match self.number(step, bound) {
            Some(number) => {
                let condition = condition.and_then(|condition| self.region(condition, bound));
                Question::HowMuch(number, bound.iter().copied().collect(), condition)
            }
            None => Question::Which(self.selection(step, step, condition, &Variables::new())),
        }
    }

    /// The variable that a step selects, and the condition on it.
    fn counted(&self, step: usize) -> Option<(Variable, Option<&'a Expression>)> {
        self.taken(step).map(|(taken, condition)| match self.steps[taken] {
            Resolved::Each(variable, _) => (variable, condition),
            _ => (taken, condition),
        })
    }

    /// The EACH that a step takes its values from.
    fn series(&self, step: usize) -> Option<usize> {
        self.taken(step)
            .map(|(taken, _)| taken)
            .filter(|&taken| matches!(self.steps[taken], Resolved::Each(..)))
    }

    fn taken(&self, step: usize) -> Option<(usize, Option<&'a Expression>)> {
        match &self.program.steps[step].operation {
            Operation::Count { variable, condition }
            | Operation::Aggregate { variable, condition, .. }
            | Operation::Rank { variable, condition, .. } => {
                Some((position(self.program, variable), condition.as_ref()))
            }
            _ => None,
        }
    }

    /// The first variable that is a selection's own. A value that is ranked among its own variable's is
    /// ranked among those of every row, and not only of its own.
    fn root(&self, step: usize, variable: Variable) -> Variable {
        match &self.steps[step] {
            Resolved::Rank(of, _) if of.variable() == Some(variable) && self.series(step).is_none() => {
                search(self.steps, variable).source.variable().unwrap_or(variable)
            }
            _ => variable,
        }
    }

    fn number(&self, step: usize, bound: &Variables) -> Option<Number> {
        if !self.steps[step].is_number() {
            return None;
        }
        let selection =
            self.counted(step).map(|(variable, condition)| self.selection(step, variable, condition, bound));
        let sides = Vec::from_iter(self.steps[step].ends().map(|end| self.number(end.variable()?, bound)));
        let mut free = self.named_variables(step);
        free.extend(selection.iter().flat_map(|selection| &selection.formula.free));
        free.extend(sides.iter().flatten().flat_map(|side| &side.free));
        let each = self
            .series(step)
            .zip(selection.as_ref())
            .map(|(each, selection)| self.each(each, selection, bound));
        free.extend(each.iter().flat_map(|each| &each.free));
        Some(Number { step, selection, sides, each: each.map(Box::new), free })
    }

    fn each(&self, step: usize, selection: &Selection, outer: &Variables) -> Each {
        let own = selection.variable;
        let outer: Variables =
            outer.iter().copied().filter(|&other| !self.uses[other].contains(&own)).collect();
        let chain = &self.uses[own] - &outer;
        let variables = &(&self.uses[step] - &outer) - &chain;
        let bound = &(&outer | &chain) | &variables;
        let number = self.steps[step].ends().find_map(|value| self.number(value.variable()?, &bound));
        let mut needed = self.named_variables(step);
        needed.extend(number.iter().flat_map(|number| &number.free));
        needed.extend(variables.iter().flat_map(|&variable| self.named_variables(variable)));
        Each {
            step,
            looks_back: needed.intersection(&chain).any(|&variable| variable != own),
            free: &(&needed & &outer) | &selection.formula.free,
            variables: variables.into_iter().collect(),
            number,
        }
    }

    fn named_variables(&self, step: usize) -> Variables {
        let named = self.steps[step].ends().filter_map(End::variable);
        named.filter(|&named| matches!(self.steps[named], Resolved::Search(_))).collect()
    }

    fn selection(
        &self,
        step: usize,
        variable: Variable,
        condition: Option<&Expression>,
        outer: &Variables,
    ) -> Selection {
        // The counted variable, and any that follows from it, is the count's own.
        let root = self.root(step, variable);
        let outer: Variables =
            outer.iter().copied().filter(|&other| !self.uses[other].contains(&root)).collect();
        let chain = &self.uses[variable] - &outer;
        let condition = condition.and_then(|condition| self.region(condition, &(&outer | &chain)));
        let formula = self.quantified(&chain, condition.unwrap_or_else(|| self.formula(Shape::Found)));
        let is_per_source = matches!(self.steps[step], Resolved::Aggregate(_) | Resolved::Rank(..))
            && self.series(step).is_none();
        Selection { step, variable, is_per_source, formula }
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
                let numbers = [left, right].map(|side| self.number(side.variable()?, bound));
                Some(Shape::Compare(step, Box::new(numbers)))
            }
            Resolved::Unchecked => (!self.closed).then_some(Shape::Unchecked(step)),
            Resolved::Missing(_) | Resolved::Contains(..) => Some(Shape::Probe(step)),
            _ => Some(Shape::Found),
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
            Shape::Match(step) | Shape::Unchecked(step) | Shape::Probe(step) => (Vec::new(), Some(*step)),
            Shape::Compare(step, numbers) => {
                let selections = numbers.iter().flatten().flat_map(|number| &number.selection);
                (selections.map(|selection| &selection.formula).collect(), Some(*step))
            }
            Shape::Not(inner) => (vec![inner], None),
            Shape::And(parts) | Shape::Or(parts) => (parts.iter().collect(), None),
            Shape::Exists(variable, body) => (vec![body], Some(*variable)),
        };
        let mut free: Variables = inner.iter().flat_map(|formula| &formula.free).copied().collect();
        let mut may_be_unsettled = inner.iter().any(|formula| formula.may_be_unsettled);
        if let Shape::Compare(_, numbers) = &shape {
            free.extend(numbers.iter().flatten().flat_map(|number| &number.free));
        }
        if let Some(step) = step {
            free.extend(self.named_variables(step));
            may_be_unsettled |= self.steps[step].unknown(self.steps) == Truth::Unsettled;
            free.remove(&step);
            may_be_unsettled |= match &self.steps[step] {
                Resolved::Search(search) => search.route.partial || search.when_empty() == Truth::Unsettled,
                Resolved::Match(triple) => triple.route.partial || triple.when_empty() == Truth::Unsettled,
                other => matches!(other, Resolved::Unchecked | Resolved::Missing(_)),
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
