//! The evidence, assumptions and reasons of comparisons and of the steps that give numbers.

use super::Explainer;
use super::proof::Distinct;
use super::wording::Wording;
use crate::amount::{Assumption, Doubt};
use crate::formula::{Bindings, Formula, Number, Selection, Variable, search};
use crate::resolve::Resolved;
use crate::truth::Truth;
use crate::{Outcome, RunError, limits};

/// How many values are shown after those that decide a rank.
pub(super) const RUNNERS_UP: usize = 5;

impl Explainer<'_, '_> {
    /// The answers to `ANSWER(number)`: its value under each binding of `variables` that meets the condition.
    pub(crate) fn how_much(
        &mut self,
        number: &Number,
        variables: &[Variable],
        condition: Option<&Formula>,
        bindings: &mut Bindings,
    ) -> Result<Vec<String>, RunError> {
        let mut answers = Distinct::default();
        self.each_value(number, variables, 0, condition, bindings, &mut answers)?;
        Ok(answers.items)
    }

    fn each_value(
        &mut self,
        number: &Number,
        variables: &[Variable],
        bound: usize,
        condition: Option<&Formula>,
        bindings: &mut Bindings,
        answers: &mut Distinct<String>,
    ) -> Result<(), RunError> {
        if let Some(&variable) = variables.get(bound) {
            let nodes = self.evaluator.all_candidates(variable, bindings)?;
            if nodes.is_empty() {
                self.no_candidate(variable, Truth::Silent, bindings, true)?;
            }
            for node in nodes {
                bindings.set(variable, Some(node));
                self.each_value(number, variables, bound + 1, condition, bindings, answers)?;
            }
            bindings.set(variable, None);
            return Ok(());
        }
        let holds =
            condition.map_or(Ok(Truth::True), |condition| self.evaluator.truth(condition, bindings))?;
        if holds != Truth::True && !variables.is_empty() {
            return Ok(());
        }
        let mut assumed = Vec::new();
        let amount = self.evaluator.calculate(number, bindings, &mut assumed)?;
        if self.bindings_shown < limits::BINDINGS_SHOWN {
            self.bindings_shown += variables.len();
            variables.iter().try_for_each(|&variable| self.binding(variable, bindings, true))?;
            self.number(number, bindings, true, true, false)?;
            condition.map(|condition| self.formula(condition, bindings, true)).transpose()?;
            self.remark(number.step, amount.as_ref().err(), &assumed, bindings)?;
        }
        answers.add(amount.ok().filter(|_| holds == Truth::True).map(|amount| amount.answer()));
        Ok(())
    }

    pub(super) fn comparison(
        &mut self,
        step: usize,
        numbers: &[Option<Number>; 2],
        truth: Truth,
        bindings: &Bindings,
        decisive: bool,
    ) -> Result<(), RunError> {
        self.proof.case(step, truth.into(), &[], decisive);
        let compared = self.evaluator.compare(step, numbers, bindings)?;
        let mut counts_are_known = true;
        for number in numbers.iter().flatten() {
            let needs_whole = compared.needs_whole_counts;
            counts_are_known &=
                self.number(number, bindings, decisive, needs_whole, truth == Truth::False)?;
        }
        if decisive {
            let is_doubtful = counts_are_known && !compared.truth.is_known() && self.is_first_remark(step);
            let doubt = is_doubtful.then(|| compared.doubt.unwrap_or(Doubt::Incomparable));
            self.remark(step, doubt.as_ref(), &compared.assumed, bindings)?;
        }
        Ok(())
    }

    /// Notes why `step` is unknown, and the units that it took on trust.
    pub(super) fn remark(
        &mut self,
        step: usize,
        doubt: Option<&Doubt>,
        assumed: &[Assumption],
        bindings: &Bindings,
    ) -> Result<(), RunError> {
        self.proof
            .assumed
            .add(assumed.iter().map(|(source, unit)| Wording::unit(self.program, *source, unit)));
        if let Some(doubt) = doubt {
            let steps = self.evaluator.steps;
            let reason = self.wording(bindings).doubt(step, &steps[step], doubt)?;
            self.lack(reason);
        }
        Ok(())
    }

    /// Shows what a number is made of. False for a count that is not exact, which gives its own reason.
    pub(super) fn number(
        &mut self,
        number: &Number,
        bindings: &Bindings,
        decisive: bool,
        needs_whole: bool,
        is_denied: bool,
    ) -> Result<bool, RunError> {
        if let Some(count) = number.count(self.evaluator.steps) {
            return Ok(self.count(count, bindings, decisive, needs_whole)? == Truth::True);
        }
        let amount = self.evaluator.calculate(number, bindings, &mut Vec::new())?.ok();
        let outcome = if amount.is_some() { Outcome::True } else { Outcome::Unknown };
        let step = &mut self.proof.steps[number.step];
        if step.outcome.is_none() {
            (step.outcome, step.value) = (Some(outcome), amount.as_ref().map(ToString::to_string));
        }
        if let Some(selection) = &number.selection {
            let is_rank = matches!(self.evaluator.steps[number.step], Resolved::Rank(..));
            let ahead = is_rank
                .then(|| amount.and_then(|rank| rank.number().ok()).map_or(0, |rank| rank as usize - 1));
            match &number.each {
                Some(each) => self.each(each, selection, ahead, bindings, decisive)?,
                None => self.taken(selection, outcome, ahead, bindings, decisive, is_denied)?,
            }
        }
        for side in number.sides.iter().flatten() {
            self.number(side, bindings, decisive, true, is_denied)?;
        }
        Ok(true)
    }

    /// Shows the cells that an aggregate took, or the `ahead` that beat a rank's subject and the next few.
    fn taken(
        &mut self,
        selection: &Selection,
        outcome: Outcome,
        ahead: Option<usize>,
        outer: &Bindings,
        decisive: bool,
        is_denied: bool,
    ) -> Result<(), RunError> {
        let (step, taken) = (selection.step, self.evaluator.take(selection, outer)?);
        let selected = &taken.selected;
        let room = limits::BINDINGS_SHOWN.saturating_sub(self.bindings_shown).max(1);
        let wanted = ahead.map_or(usize::MAX, |ahead| ahead + RUNNERS_UP);
        let shown = &taken.cells[..taken.cells.len().min(room).min(wanted)];
        self.bindings_shown += shown.len();
        for at in [step, selection.variable] {
            self.proof.steps[at].more |= taken.has_more || shown.len() < taken.cells.len();
        }
        let triples = Vec::from_iter(shown.iter().map(|cell| cell.triple));
        self.proof.case(step, outcome, &triples, decisive);
        if decisive && is_denied {
            self.proof.foremost.add(triples.into_iter().take(ahead.unwrap_or(0)));
        }
        let mut bindings = outer.only(&selection.formula.free);
        if shown.is_empty() {
            self.formula(&selection.formula, &mut bindings, decisive)?;
        }
        for row in shown.iter().map(|cell| &selected.rows[cell.row]).chain(&selected.doubted) {
            self.row(selection, selected, row, &mut bindings, decisive)?;
        }
        if decisive && self.is_first_remark(step) {
            let is_partial = |&&variable: &&Variable| search(self.evaluator.steps, variable).route.partial;
            if let Some(&variable) = selected.chain.iter().find(is_partial) {
                self.lack(Wording::partial(self.program, variable));
            }
            self.proof.assumed.add([Wording::complete_cells(self.program, selection)]);
            let cells = self.evaluator.steps[selection.variable].cells();
            if cells.map_or(selected.has_gaps, |cells| cells.has_gaps) {
                self.proof.assumed.add([Wording::left_out(self.program, selection)]);
            }
        }
        Ok(())
    }
}
