//! A COMPARE as conditions, where a side is one of the server's variables or a part of its date.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::rc::Rc;

use pgr_graph::ColumnKind;
use pgr_graph::live::{Condition, Slot};
use pgr_program::{Comparison, DatePart};

use super::cases::Cases;
use super::translate::{Translator, scale};
use super::{Handed, Stop};
use crate::amount::Doubt;
use crate::cells::Cells;
use crate::evaluate::compare::{order, satisfies};
use crate::formula::Number;
use crate::resolve::{End, Resolved};
use crate::truth::Truth;

impl Translator<'_, '_> {
    pub(super) fn compare(&mut self, step: usize, numbers: &[Option<Number>; 2]) -> Handed<Cases> {
        let steps = self.evaluator.steps;
        let Resolved::Compare(left, comparison, right) = &steps[step] else {
            unreachable!("a formula's COMPARE is one of the program's")
        };
        let is_own = |number: &Option<Number>| {
            number.iter().flat_map(|number| &number.free).any(|free| self.slots.contains_key(free))
        };
        let is_left = self.slot(left).is_some() || is_own(&numbers[0]);
        let (own, other, number) =
            if is_left { (left, right, &numbers[1]) } else { (right, left, &numbers[0]) };
        let (own, part) = match own.variable().map(|step| (step, &steps[step])) {
            Some((step, Resolved::Part(date, part))) => (date, Some((*part, step))),
            _ => (own, None),
        };
        let (Some(variable), Some(slot), false) = (own.variable(), self.slot(own), is_own(number)) else {
            return Err(Stop::Declined);
        };
        let (comparison, unknown) = (*comparison, steps[step].unknown(steps));
        let cells = [own, other].map(|end| steps[end.variable()?].cells());
        let when_same = Truth::from(comparison == Comparison::Equal);
        let is_thing = matches!(comparison, Comparison::Equal | Comparison::NotEqual)
            && (number.is_none() && part.is_none() && !matches!(other, End::Value(_)));
        if is_thing && !cells.iter().flatten().any(|cells| cells.are_values()) {
            let same = self.identity(slot, other, cells)?;
            return Ok(Cases::first_of([(same, when_same), (Condition::Always(true), when_same.negated())]));
        }
        let by_amount = |stands: &dyn Fn(Vec<Option<Ordering>>) -> Condition| {
            let outcomes = |holds: bool| {
                let fits = |order: &Ordering| {
                    satisfies(if is_left { *order } else { order.reverse() }, comparison) == holds
                };
                [Less, Equal, Greater].into_iter().filter(fits).map(Some).collect()
            };
            Cases::one_of(vec![
                (stands(outcomes(true)), Truth::True),
                (stands(outcomes(false)), Truth::False),
                (stands(vec![None]), unknown),
            ])
        };
        if let Some(other) = self.slot(other) {
            let [Some(a), Some(b)] = cells else { return Err(Stop::Declined) };
            let are_alike =
                a.are_values() && (a.kind, &a.unit) == (b.kind, &b.unit) && !a.is_mixed && !b.is_mixed;
            let cases = (are_alike && part.is_none())
                .then(|| by_amount(&|outcomes| Condition::Ordered(slot, other, outcomes)));
            return cases.ok_or(Stop::Declined);
        }

        let (amount, whole) = self.evaluator.side(other, number.as_ref(), &self.bindings, &mut Vec::new())?;
        if whole.is_some_and(|whole| whole != Truth::True) {
            return Err(Stop::Declined);
        }
        let is_of_nothing = matches!(amount, Err(Doubt::NoValues(empty)) if other.variable() == Some(empty) && matches!(steps[empty], Resolved::Aggregate(_)));
        let scale = scale(variable, cells[0], move |stored| {
            let stored = part.map_or(Ok(stored.clone()), |(part, step)| stored.part(part, step)).ok()?;
            match &amount {
                Ok(amount) if is_left => order(&stored, comparison, amount, &mut Vec::new()).ok(),
                Ok(amount) => order(amount, comparison, &stored, &mut Vec::new()).ok().map(Ordering::reverse),
                Err(_) => is_of_nothing.then_some(Equal),
            }
        });
        let stands = |outcomes| match part {
            Some((DatePart::Month | DatePart::Day, _)) => {
                Condition::Yearly(slot, Rc::clone(&scale), outcomes)
            }
            _ => Condition::Stands(slot, Rc::clone(&scale), outcomes),
        };
        Ok(match other {
            // The graph is silent, unless the cell's own doubt comes first.
            _ if is_of_nothing => Cases::first_of(is_left.then(|| (stands(vec![None]), unknown))),
            End::Constant(_) if is_thing => Cases::first_of(
                [(self.is(slot, other), when_same)].into_iter().chain(by_amount(&stands).ranked()),
            ),
            _ => by_amount(&stands),
        })
    }

    /// That the node in `slot` and `other` are one thing, where neither is in a column of values.
    fn identity(&mut self, slot: Slot, other: &End, cells: [Option<&Cells>; 2]) -> Handed<Condition> {
        let is_text = |cells: &Cells| cells.are_labels() || cells.kind == ColumnKind::Text;
        let are_texts = cells.iter().all(|cells| cells.is_some_and(is_text));
        let are_rows =
            cells.iter().all(|cells| cells.is_none_or(|cells| cells.kind == ColumnKind::Reference));
        match (other, other.variable().and_then(|variable| self.bindings.get(variable))) {
            (End::Constant(constant), _) if constant.values.is_empty() => Ok(self.is(slot, other)),
            (End::Constant(_), _) => Err(Stop::Declined),
            _ if self.slot(other).is_some() && (are_texts || are_rows) => Ok(self.is(slot, other)),
            (_, Some(node)) if self.slot(other).is_none() => match self.evaluator.store.node(node)? {
                known if are_texts => Ok(Condition::Spelt(slot, known.spelling.clone())),
                known if known.value.is_none() => Ok(Condition::Among(slot, vec![node])),
                _ => Err(Stop::Declined),
            },
            _ => Err(Stop::Declined),
        }
    }
}
