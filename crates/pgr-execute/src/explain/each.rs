//! The evidence of an aggregate or a rank over an EACH.

use super::Explainer;
use super::numbers::RUNNERS_UP;
use super::wording::Wording;
use crate::formula::{Bindings, Each, Selection};
use crate::{Outcome, RunError, limits};

impl Explainer<'_, '_> {
    /// Shows how each value came about; for a rank, the `ahead` that beat its subject and the next few.
    pub(super) fn each(
        &mut self,
        each: &Each,
        selection: &Selection,
        ahead: Option<usize>,
        outer: &Bindings,
        decisive: bool,
    ) -> Result<(), RunError> {
        let taken = self.evaluator.take_each(each, selection, outer)?;
        let outcome = if taken.cases.is_empty() { Outcome::Unknown } else { Outcome::True };
        self.proof.case(each.step, outcome, &[], decisive);
        if taken.cases.is_empty() {
            self.formula(&selection.formula, &mut outer.only(&selection.formula.free), decisive)?;
        }
        self.proof.steps[each.step].more |= taken.has_more;
        let wanted = ahead.map_or(usize::MAX, |ahead| ahead + RUNNERS_UP);
        for (shown, (row, bindings)) in taken.cases.iter().enumerate() {
            if shown == wanted || (shown > 0 && self.bindings_shown >= limits::BINDINGS_SHOWN) {
                self.proof.steps[each.step].more = true;
                break;
            }
            self.bindings_shown += 1;
            let mut bindings = bindings.clone();
            each.variables.iter().try_for_each(|&variable| self.binding(variable, &bindings, decisive))?;
            if let Some(number) = &each.number {
                // A count of nothing is 0 here, which is no reason for an unknown.
                let is_counted = self.evaluator.calculate(number, &bindings, &mut Vec::new())?.is_ok();
                self.number(number, &bindings, decisive && is_counted, true, false)?;
            }
            self.row(selection, &taken.selected, &taken.selected.rows[*row], &mut bindings, decisive)?;
        }
        if decisive && self.is_first_remark(selection.step) {
            self.proof.assumed.add([Wording::complete_cells(self.program, selection)]);
        }
        Ok(())
    }
}
