//! EACH: a value that is worked out for every selected binding, such as a line's quantity times its price.

use std::rc::Rc;

use super::Evaluator;
use super::calculate::{Taken, sign};
use super::select::Selected;
use crate::RunError;
use crate::amount::{Amount, Doubt, family_and_place};
use crate::formula::{Bindings, Each, Selection, Variable, search};
use crate::resolve::Resolved;
use crate::store::ENTRY_WORK;
use crate::truth::Truth;

/// A value, with its row among the selected ones and the bindings that give it.
type Case = (Amount, usize, Bindings);

impl Evaluator<'_> {
    pub(crate) fn take_each(
        &mut self,
        each: &Each,
        selection: &Selection,
        outer: &Bindings,
    ) -> Result<Rc<Taken>, RunError> {
        let key =
            (selection.formula.id, each.free.iter().filter_map(|&variable| outer.get(variable)).collect());
        if let Some(taken) = self.taken.get(&key) {
            return Ok(Rc::clone(taken));
        }
        let taken = Rc::new(match self.total_on_server(each, selection, outer)? {
            Some(taken) => taken,
            None => {
                let selected = self.select_every(each, selection, outer)?;
                self.each_of(each, selection.step, selected, outer)?
            }
        });
        self.taken.insert(key, Rc::clone(&taken));
        Ok(taken)
    }

    /// Works the value out for each of the selected rows.
    pub(crate) fn each_of(
        &mut self,
        each: &Each,
        step: usize,
        selected: Rc<Selected>,
        outer: &Bindings,
    ) -> Result<Taken, RunError> {
        let is_partial = each.variables.iter().any(|&variable| search(self.steps, variable).route.partial);
        let mut doubt = (is_partial || selected.whole == Truth::Unsettled).then_some(Doubt::Incomplete(step));
        let mut cases = Vec::new();
        for (at, row) in selected.rows.iter().enumerate() {
            if each.looks_back && row.paths > 1 {
                // The value would depend on which of the ways to this binding was taken.
                doubt = Some(Doubt::Unordered(step));
            }
            if doubt.is_some() {
                break;
            }
            let mut bindings = outer.only(&each.free);
            row.bind(&selected.chain, &mut bindings);
            doubt = self.add_cases(each, &each.variables, at, &mut bindings, &mut cases)?;
        }
        let place = |case: &Case| sign(&self.steps[step]) * family_and_place(case.0.value).1 + 0.0;
        cases.sort_by(|a, b| place(a).total_cmp(&place(b)));

        let like = match (doubt, cases.first()) {
            (Some(doubt), _) => Err(doubt),
            (_, None) => Err(Doubt::NoValues(step)),
            (_, Some((first, ..))) if cases.iter().any(|case| case.0.unit != first.unit) => {
                Err(Doubt::Unordered(step))
            }
            (_, Some((first, ..))) => Ok(first.clone()),
        };
        let values = Vec::from_iter(cases.iter().map(|case| case.0.value));
        let mut taken = Taken::new(self.steps, step, selected, &values, like);
        taken.cases = cases.into_iter().map(|(_, row, bindings)| (row, bindings)).collect();
        Ok(taken)
    }

    /// Adds the value under each binding of `variables`. Stops at one that cannot be worked out, and says why.
    fn add_cases(
        &mut self,
        each: &Each,
        variables: &[Variable],
        row: usize,
        bindings: &mut Bindings,
        cases: &mut Vec<Case>,
    ) -> Result<Option<Doubt>, RunError> {
        if let Some((&variable, rest)) = variables.split_first() {
            for node in self.all_candidates(variable, bindings)? {
                bindings.set(variable, Some(node));
                if let Some(doubt) = self.add_cases(each, rest, row, bindings, cases)? {
                    return Ok(Some(doubt));
                }
            }
            return Ok(None);
        }
        let steps = self.steps;
        let Resolved::Each(_, value) = &steps[each.step] else {
            unreachable!("an EACH is scoped from its step")
        };
        self.store.spend(ENTRY_WORK)?;
        let amount = match self.amount(value, each.number.as_ref(), bindings, &mut Vec::new())? {
            Ok(amount) => amount,
            Err(Doubt::NoValues(empty)) if value.variable() == Some(empty) => match steps[empty] {
                Resolved::Count => Amount::whole(0, empty),
                Resolved::Aggregate(_) => return Ok(None),
                _ => return Ok(Some(Doubt::NoValues(empty))),
            },
            Err(doubt) => return Ok(Some(doubt)),
        };
        cases.push((amount, row, bindings.clone()));
        Ok(None)
    }
}
