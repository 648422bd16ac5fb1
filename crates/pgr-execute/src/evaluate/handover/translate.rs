//! A formula as conditions on the variables that the server binds.
//!
//! Each function here mirrors the [`Evaluator`]'s of the same name. A part that needs none of those variables is
//! evaluated as usual, and goes in as a constant.

use std::cmp::Ordering::{self, Equal};
use std::collections::HashMap;
use std::rc::Rc;

use pgr_graph::live::{Condition, Link, Scale, Slot, TAIL};
use pgr_graph::{ColumnKind, Direction, Table, Value};
use pgr_program::Comparison;

use super::cases::Cases;
use super::legs::{Leg, ways};
use super::{Handed, Stop};
use crate::amount::Amount;
use crate::amount::Calculated;
use crate::cells::Cells;
use crate::evaluate::Evaluator;
use crate::evaluate::candidates::Listing;
use crate::evaluate::compare::order;
use crate::formula::{Bindings, Formula, Shape, Variable, search};
use crate::relations::Hop;
use crate::resolve::{End, Resolved, Search};
use crate::truth::Truth;
use crate::walk::Nodes;

/// A variable that does not follow from the server's has up to this many candidates written out.
const MOST_WRITTEN_OUT: usize = 16;
/// Each level of a formula repeats the one inside it, so a deep one is not handed over.
const MOST_PARTS: usize = 2_000;

pub(super) struct Translator<'e, 'a> {
    pub(super) evaluator: &'e mut Evaluator<'a>,
    pub(super) bindings: Bindings,
    pub(super) slots: HashMap<Variable, Slot>,
    last_slot: Slot,
}

impl<'e, 'a> Translator<'e, 'a> {
    pub(super) fn new(evaluator: &'e mut Evaluator<'a>, bindings: Bindings) -> Self {
        Self { evaluator, bindings, slots: HashMap::new(), last_slot: TAIL }
    }

    fn new_slot(&mut self) -> Slot {
        self.last_slot += 1;
        self.last_slot
    }

    /// The links along a way, and the slot at their end.
    pub(super) fn links(&mut self, mut from: Slot, way: &[Leg]) -> (Vec<Link>, Slot) {
        let mut links = Vec::new();
        for Leg { relations, direction } in way {
            let to = self.new_slot();
            links.push(Link {
                from: std::mem::replace(&mut from, to),
                relations: Rc::clone(relations),
                direction: *direction,
                to,
            });
        }
        (links, from)
    }

    /// That one of `paths` leads to a node that passes the test.
    fn reaches(&mut self, from: Slot, paths: &[Vec<Hop>], test: impl Fn(Slot) -> Condition) -> Condition {
        let walks = Vec::from_iter(ways(paths).iter().map(|way| self.links(from, way)));
        Condition::any(walks.into_iter().map(|(links, end)| test(end).after(&links)))
    }

    pub(super) fn slot(&self, end: &End) -> Option<Slot> {
        self.slots.get(&end.variable()?).copied()
    }

    /// That the node in `slot` is what `end` stands for.
    pub(super) fn is(&self, slot: Slot, end: &End) -> Condition {
        match (self.slot(end), self.bindings.nodes(end)) {
            (Some(other), _) => Condition::Same(slot, other),
            (None, Nodes::Any) => Condition::Always(true),
            (None, Nodes::These(nodes)) => Condition::Among(slot, nodes.to_vec()),
        }
    }

    pub(super) fn truth(&mut self, formula: &Formula) -> Handed<Cases> {
        if !formula.free.iter().any(|variable| self.slots.contains_key(variable)) {
            return Ok(Cases::always(self.evaluator.truth(formula, &mut self.bindings)?));
        }
        let cases = match &formula.shape {
            Shape::Found | Shape::Unchecked(_) => unreachable!("it has no variable"),
            Shape::Match(step) => self.matches(*step)?,
            Shape::Probe(step) => self.probe(*step)?,
            Shape::Compare(step, numbers) => self.compare(*step, numbers)?,
            Shape::Not(inner) => self.truth(inner)?.negated(),
            Shape::And(parts) => {
                Cases::all(parts.iter().map(|part| self.truth(part)).collect::<Handed<_>>()?)
            }
            Shape::Or(parts) => {
                let opposites = parts.iter().map(|part| self.truth(part).map(Cases::negated));
                Cases::all(opposites.collect::<Handed<_>>()?).negated()
            }
            Shape::Exists(variable, body) => match self.best(*variable, body)? {
                best if search(self.evaluator.steps, *variable).route.partial => {
                    best.or_else(Truth::Unsettled)
                }
                best => best,
            },
        };
        let size = [&cases.holds, &cases.unsettled, &cases.fails].map(|case| case.parts().len()).iter().sum();
        self.evaluator.store.spend(size)?;
        if size > MOST_PARTS {
            return Err(Stop::Declined);
        }
        Ok(if self.evaluator.closed { cases.or_else(Truth::False) } else { cases })
    }

    fn best(&mut self, variable: Variable, body: &Formula) -> Handed<Cases> {
        let search = search(self.evaluator.steps, variable);
        let mut each = Vec::new();
        let source = self.slot(&search.source);
        if source.is_none() {
            let first = self.evaluator.first_candidates(variable, &self.bindings, MOST_WRITTEN_OUT)?;
            if first.nodes.is_empty() {
                return Ok(Cases::always(search.when_empty()));
            }
            if first.listing == Listing::All {
                for node in first.nodes {
                    self.bindings.set(variable, Some(node));
                    each.push(self.truth(body)?);
                }
                self.bindings.set(variable, None);
                return Ok(Cases::greatest(&each));
            }
        }
        let ways = ways(&search.route.onward);
        for way in &ways {
            let from = source.unwrap_or_else(|| self.new_slot());
            let anchor = source.map_or_else(|| self.is(from, &search.source), |_| Condition::Always(true));
            let (links, end) = self.links(from, way);
            self.slots.insert(variable, end);
            let cases = self.truth(body)?;
            self.slots.remove(&variable);
            // Every row against every other is quicker here, where only the extremes are tried.
            if source.is_none()
                && cases.holds.parts().iter().any(|part| matches!(part, Condition::Ordered(..)))
            {
                return Err(Stop::Declined);
            }
            each.push(cases.map(|case| Condition::all([anchor.clone(), case]).after(&links)));
        }
        Ok(match &ways[..] {
            [way] if source.is_some() && way.iter().all(|leg| self.is_single(leg)) => each.remove(0),
            _ => Cases::greatest(&each),
        })
    }

    /// Whether it leads from a node to one other at most.
    fn is_single(&self, leg: &Leg) -> bool {
        let Some(catalogue) = self.evaluator.store.graph.catalogue() else { return false };
        let is_single = |table: &Table| {
            let mut own = table.columns.iter().filter(|column| leg.relations.contains(&column.relation));
            own.next().is_none_or(|column| !matches!(column.kind, ColumnKind::List | ColumnKind::Reference))
                && own.next().is_none()
        };
        leg.direction == Direction::Forward
            && leg.relations.iter().all(|relation| catalogue.column(*relation).is_some())
            && catalogue.tables.iter().all(is_single)
    }

    fn probe(&mut self, step: usize) -> Handed<Cases> {
        let steps = self.evaluator.steps;
        let slot = steps[step].ends().find_map(|end| self.slot(end)).ok_or(Stop::Declined)?;
        let (found, then, otherwise) = match &steps[step] {
            Resolved::Missing(Search { route, .. }) => {
                let has_edge = self.reaches(slot, &route.onward, |_| Condition::Always(true));
                (has_edge, Truth::False, if route.partial { Truth::Unsettled } else { Truth::True })
            }
            Resolved::Contains(_, words) => {
                (Condition::Contains(slot, words.clone()), Truth::True, Truth::False)
            }
            _ => return Err(Stop::Declined),
        };
        Ok(Cases::first_of([(found, then), (Condition::Always(true), otherwise)]))
    }

    fn matches(&mut self, step: usize) -> Handed<Cases> {
        let (steps, triple) = (self.evaluator.steps, self.evaluator.triple(step));
        let (own, paths, other) = match (self.slot(&triple.left), self.slot(&triple.right)) {
            (Some(own), _) => (own, &triple.route.onward, &triple.right),
            (None, Some(own)) => (own, &triple.route.back, &triple.left),
            (None, None) => unreachable!("one of its variables is the server's"),
        };
        let mut weighed = |claimed: &Calculated, outcomes: &[Option<Ordering>]| {
            let claimed = claimed.clone().ok();
            let scale = scale(step, triple.cells.as_ref(), move |stored| {
                order(&stored, Comparison::Equal, claimed.as_ref()?, &mut Vec::new()).ok()
            });
            self.reaches(own, paths, |end| Condition::Stands(end, Rc::clone(&scale), outcomes.to_vec()))
        };
        let is_weighed = triple.cells.as_ref().is_some_and(Cells::are_values)
            && triple.subjects().next().is_some_and(|(.., object)| matches!(object, End::Constant(_)));
        let (equal, doubted) = match other {
            End::Value(claimed) => (Some(weighed(claimed, &[Some(Equal)])), weighed(claimed, &[None])),
            End::Constant(claimed) if !claimed.values.is_empty() => return Err(Stop::Declined),
            End::Constant(claimed) if is_weighed => (None, weighed(&claimed.amount, &[Some(Equal), None])),
            _ => (None, Condition::Always(false)),
        };
        let holds = equal.unwrap_or_else(|| {
            let walks = Vec::from_iter(ways(paths).iter().map(|way| self.links(own, way)));
            Condition::any(walks.into_iter().map(|(links, end)| self.is(end, other).after(&links)))
        });
        let mut has_others = Vec::new();
        for (subject, path, _) in triple.subjects().filter(|(subject, ..)| !matches!(subject, End::Any)) {
            has_others.push(match self.slot(subject) {
                Some(slot) => self.reaches(slot, &[path.to_vec()], |_| Condition::Always(true)),
                None => Condition::Always(
                    !self.evaluator.store.walks(self.bindings.nodes(subject), path, 1)?.is_empty(),
                ),
            });
        }
        Ok(Cases::first_of([
            (holds, Truth::True),
            (Condition::Always(triple.route.partial), Truth::Unsettled),
            (doubted, steps[step].unknown(steps)),
            (Condition::any(has_others), Truth::False),
            (Condition::Always(true), triple.when_empty()),
        ]))
    }
}

/// Weighs each value that `step` may reach as the amount that it would be.
pub(super) fn scale(
    step: usize,
    cells: Option<&Cells>,
    weigh: impl Fn(Amount) -> Option<Ordering> + 'static,
) -> Scale {
    let has_amounts = cells.is_none_or(|cells| !cells.is_mixed && !cells.are_labels());
    let cells = cells.cloned();
    Rc::new(move |value: Value| has_amounts.then(|| weigh(Amount::found(value, step, cells.as_ref())))?)
}
