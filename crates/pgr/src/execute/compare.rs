//! COMPARE: values, counts, and the identity of entities.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use pgr_graph::{NodeId, Value};
use pgr_program::Comparison;

use super::evaluate::Evaluator;
use super::formula::{Bindings, Selection};
use super::resolve::{Constant, End, Resolved};
use super::truth::Truth;
use crate::Error;

pub(super) struct Compared {
    pub(super) truth: Truth,
    /// Whether a larger count could have changed the result.
    pub(super) needs_whole_counts: bool,
}

#[derive(Clone, Copy)]
enum Operand<'a> {
    Node(NodeId, Option<Value>),
    Constant(&'a Constant),
    /// A count, and whether it is [whole](super::select::Selected::whole).
    Count(usize, Truth),
}

impl Operand<'_> {
    fn value(self) -> Option<Value> {
        match self {
            Self::Node(_, value) => value,
            Self::Constant(constant) => constant.values.first().copied(),
            Self::Count(count, _) => Some(Value::Number(count as f64)),
        }
    }

    fn whole(self) -> Option<Truth> {
        match self {
            Self::Count(_, whole) => Some(whole),
            _ => None,
        }
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn compare(
        &mut self,
        step: usize,
        counts: &[Option<Selection>; 2],
        bindings: &Bindings,
    ) -> Result<Compared, Error> {
        let Resolved::Compare(left, comparison, right) = &self.steps[step] else {
            unreachable!("a formula's COMPARE is one of the program's")
        };
        let left = self.operand(left, counts[0].as_ref(), bindings)?;
        let right = self.operand(right, counts[1].as_ref(), bindings)?;
        let wholes = [left.whole(), right.whole()];
        if wholes == [None, None] && matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
            let same = same(left, right).map_or(Truth::Silent, Truth::from);
            let truth = if *comparison == Comparison::Equal { same } else { same.negated() };
            return Ok(Compared { truth, needs_whole_counts: false });
        }
        // A date within a claimed year is neither before nor after it.
        let is_within = |claimed: Operand<'_>, stored: Value| {
            matches!(claimed, Operand::Constant(_))
                && claimed.value().and_then(|claimed| claimed.matches(&stored)) == Some(true)
        };
        let order = left.value().zip(right.value()).and_then(|(a, b)| {
            a.compare(&b).or_else(|| (is_within(left, b) || is_within(right, a)).then_some(Equal))
        });
        let Some(order) = order.filter(|_| !wholes.contains(&Some(Truth::Silent))) else {
            return Ok(Compared { truth: Truth::Silent, needs_whole_counts: false });
        };
        let could_change = |[left_grows, right_grows]: [bool; 2]| {
            let is_possible =
                |other: &Ordering| (left_grows && *other > order) || (right_grows && *other < order);
            let mut possible = [Less, Equal, Greater].into_iter().filter(is_possible);
            possible.any(|other| satisfies(other, *comparison) != satisfies(order, *comparison))
        };
        let is_unsettled = could_change(wholes.map(|whole| whole == Some(Truth::Unsettled)));
        let truth = if is_unsettled { Truth::Unsettled } else { satisfies(order, *comparison).into() };
        Ok(Compared { truth, needs_whole_counts: could_change(wholes.map(|whole| whole.is_some())) })
    }

    fn operand(
        &mut self,
        end: &'a End,
        count: Option<&Selection>,
        bindings: &Bindings,
    ) -> Result<Operand<'a>, Error> {
        if let Some(count) = count {
            let selected = self.select(count, bindings)?;
            return Ok(Operand::Count(selected.rows.len(), selected.whole));
        }
        match (end, end.variable().and_then(|variable| bindings.get(variable))) {
            (End::Constant(constant), _) => Ok(Operand::Constant(constant)),
            (_, Some(node)) => Ok(Operand::Node(node, self.store.node(node)?.value)),
            _ => unreachable!("a compared variable is bound, and the checker lets nothing else be compared"),
        }
    }
}

/// Whether two operands are one thing, where that can be told.
fn same(left: Operand<'_>, right: Operand<'_>) -> Option<bool> {
    match (left, right) {
        (Operand::Node(a, _), Operand::Node(b, _)) if a == b => Some(true),
        (Operand::Node(node, stored), Operand::Constant(claimed))
        | (Operand::Constant(claimed), Operand::Node(node, stored)) => {
            if claimed.nodes.binary_search(&node).is_ok() {
                return Some(true);
            }
            let is_unclear = |stored| claimed.values.iter().any(|value| value.matches(&stored).is_none());
            (!stored.is_some_and(is_unclear)).then_some(false)
        }
        _ => match (left, left.value(), right, right.value()) {
            (_, Some(a), _, Some(b)) => a.compare(&b).map(Ordering::is_eq),
            (Operand::Constant(a), _, Operand::Constant(b), _) => {
                let is_shared = |node| b.nodes.binary_search(node).is_ok();
                (!a.nodes.is_empty() && !b.nodes.is_empty()).then(|| a.nodes.iter().any(is_shared))
            }
            _ => Some(false),
        },
    }
}

fn satisfies(order: Ordering, comparison: Comparison) -> bool {
    match comparison {
        Comparison::Equal => order.is_eq(),
        Comparison::NotEqual => order.is_ne(),
        Comparison::Less => order.is_lt(),
        Comparison::AtMost => order.is_le(),
        Comparison::Greater => order.is_gt(),
        Comparison::AtLeast => order.is_ge(),
    }
}
