//! Goes over an evaluated formula once more, to gather its evidence, assumptions and reasons.
//!
//! A part is *decisive* when the result rests on it. Every part is shown in its step, but only
//! decisive ones give evidence.

mod each;
mod grounds;
mod naming;
mod numbers;
mod probe;
mod proof;
mod wording;

use std::rc::Rc;

use pgr_graph::NodeId;
use pgr_program::Program;

use self::proof::{Distinct, Proof};
use self::wording::Wording;
use crate::evaluate::candidates::Listing;
use crate::evaluate::select::{Row, Selected};
use crate::evaluate::{Evaluator, Finding};
use crate::formula::{Bindings, Formula, Selection, Shape, Variable, search};
use crate::resolve::{End, Match};
use crate::truth::Truth;
use crate::walk::{self, Nodes};
use crate::{Outcome, Run, RunError, limits};

/// How many candidates of one variable are shown to fail, and how many in a whole proof.
const FAILURES_OF_A_VARIABLE: usize = 5;
const FAILURES: usize = 25;

pub(crate) struct Explainer<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    program: &'a Program,
    proof: Proof,
    failures_shown: usize,
    bindings_shown: usize,
}

impl<'e, 'a> Explainer<'e, 'a> {
    pub(crate) fn new(evaluator: &'e mut Evaluator<'a>, program: &'a Program) -> Self {
        Self {
            evaluator,
            program,
            proof: Proof::new(program.steps.len()),
            failures_shown: 0,
            bindings_shown: 0,
        }
    }

    pub(crate) fn finish(mut self, run: &mut Run, decided: bool) -> Result<(), RunError> {
        self.proof.reasons.add(run.unchecked.iter().map(|words| Wording::unchecked(words)));
        self.proof.write(&mut self.evaluator.store, self.program, self.evaluator.steps, run, decided)
    }

    pub(crate) fn nothing_checked(&mut self) -> Truth {
        self.proof.assumed.add([Wording::taken_as_false("no part of the claim could be checked")]);
        Truth::False
    }

    /// The answers to `ANSWER(variable)`.
    pub(crate) fn which(
        &mut self,
        selection: &Selection,
        bindings: &Bindings,
    ) -> Result<Vec<String>, RunError> {
        let selected = self.selection(selection, bindings, true)?;
        let nodes =
            selected.answers.clone().unwrap_or_else(|| selected.rows.iter().map(Row::binding).collect());
        self.evaluator.store.describe(&nodes)?;
        let mut answers = Distinct::default();
        for node in nodes {
            answers.add([self.evaluator.store.node(node)?.spelling.clone()]);
        }
        Ok(answers.items)
    }

    pub(crate) fn formula(
        &mut self,
        formula: &Formula,
        bindings: &mut Bindings,
        decisive: bool,
    ) -> Result<Truth, RunError> {
        let truth = self.evaluator.truth(formula, bindings)?;
        match &formula.shape {
            Shape::Found => {}
            Shape::Unchecked(step) => self.proof.case(*step, Outcome::Unknown, &[], decisive),
            Shape::Match(step) => self.triple(*step, truth, bindings, decisive)?,
            Shape::Probe(step) => self.probe(*step, truth, bindings, decisive)?,
            Shape::Compare(step, numbers) => self.comparison(*step, numbers, truth, bindings, decisive)?,
            Shape::Not(inner) => _ = self.formula(inner, bindings, decisive)?,
            Shape::And(parts) | Shape::Or(parts) => {
                let one_is_enough = truth == Truth::True && matches!(formula.shape, Shape::Or(_));
                let mut needed = decisive;
                for part in parts {
                    // An unknown shows what did come out, beside what did not.
                    let counts =
                        needed && (!truth.is_known() || self.evaluator.truth(part, bindings)? == truth);
                    self.formula(part, bindings, counts)?;
                    needed &= !(counts && one_is_enough);
                }
            }
            Shape::Exists(variable, body) => {
                self.exists(formula, *variable, body, truth, bindings, decisive)?
            }
        }
        Ok(truth)
    }

    fn triple(
        &mut self,
        step: usize,
        truth: Truth,
        bindings: &Bindings,
        decisive: bool,
    ) -> Result<(), RunError> {
        let triple = self.evaluator.triple(step);
        let finding = self.evaluator.finding(step, bindings)?;
        let weighed = self.evaluator.weigh(step, bindings)?.unwrap_or_default();
        if decisive {
            self.remark(step, None, &weighed.assumed, bindings)?;
        }
        if finding == Finding::Holds {
            let [left, right] = [&triple.left, &triple.right].map(|end| match end {
                End::Value(_) => Nodes::These(weighed.equal.as_slice()),
                _ => bindings.nodes(end),
            });
            let triples = self.evaluator.store.connection(left, &triple.route.onward, right)?;
            self.proof.case(step, Outcome::True, &triples.unwrap_or_default(), decisive);
            return Ok(());
        }
        let subject = self.other_values(step, triple, truth, bindings, decisive)?;
        if decisive && self.is_first_remark(step) {
            if weighed.doubt.is_some() {
                return self.remark(step, weighed.doubt.as_ref(), &[], bindings);
            }
            let mut wording = self.wording(bindings);
            match (finding, subject) {
                (Finding::OtherValues, Some(subject)) if truth == Truth::False => {
                    let note = wording.complete_values(step, subject);
                    self.proof.assumed.add([note]);
                }
                (Finding::OtherValues, _) => self.lack(Wording::partial(self.program, step)),
                (Finding::Incomparable, Some(subject)) => {
                    let reason = wording.incomparable_value(step, subject)?;
                    self.lack(reason);
                }
                _ => {
                    let reason = wording.no_triple(step, triple)?;
                    self.lack(reason);
                }
            }
        }
        Ok(())
    }

    /// Shows what the subjects of a failed MATCH have instead, and gives one that has something.
    fn other_values<'m>(
        &mut self,
        step: usize,
        triple: &'m Match,
        truth: Truth,
        bindings: &Bindings,
        decisive: bool,
    ) -> Result<Option<&'m End>, RunError> {
        let mut contradicted = None;
        self.proof.case(step, truth.into(), &[], decisive);
        for (subject, path, _) in triple.subjects().filter(|(subject, ..)| !matches!(subject, End::Any)) {
            let walks =
                self.evaluator.store.walks(bindings.nodes(subject), path, limits::OTHER_VALUES + 1)?;
            self.proof.steps[step].more |= walks.len() > limits::OTHER_VALUES;
            for walk in walks.iter().take(limits::OTHER_VALUES) {
                self.proof.case(step, truth.into(), &walk::triples(path, walk), decisive);
                contradicted.get_or_insert(subject);
            }
        }
        Ok(contradicted)
    }

    /// Shows what is counted, and says whether the count is [whole](Selected::whole).
    fn count(
        &mut self,
        count: &Selection,
        bindings: &Bindings,
        decisive: bool,
        needs_whole: bool,
    ) -> Result<Truth, RunError> {
        let selected = self.selection(count, bindings, decisive)?;
        let step = &mut self.proof.steps[count.step];
        if step.outcome.is_none() {
            step.outcome = Some(selected.whole.into());
            step.count = (selected.whole != Truth::Silent).then_some(selected.count);
        }
        if decisive && needs_whole && self.is_first_remark(count.step) {
            let is_partial = |&&variable: &&Variable| search(self.evaluator.steps, variable).route.partial;
            match selected.chain.iter().find(is_partial) {
                Some(&variable) => self.lack(Wording::partial(self.program, variable)),
                None if selected.whole == Truth::True => {
                    self.proof.assumed.add([Wording::complete_count(self.program, count)])
                }
                None => self.lack(Wording::partial_count(self.program, count)),
            }
        }
        Ok(selected.whole)
    }

    fn selection(
        &mut self,
        selection: &Selection,
        outer: &Bindings,
        decisive: bool,
    ) -> Result<Rc<Selected>, RunError> {
        let selected = self.evaluator.select(selection, outer)?;
        let mut bindings = outer.only(&selection.formula.free);
        if selected.rows.is_empty() {
            self.formula(&selection.formula, &mut bindings, decisive)?;
        }
        self.proof.steps[selection.variable].more |= selected.rows.len() < selected.count;
        for (shown, row) in selected.rows.iter().enumerate() {
            if shown > 0 && self.bindings_shown >= limits::BINDINGS_SHOWN {
                self.proof.steps[selection.variable].more = true;
                break;
            }
            self.bindings_shown += 1;
            self.row(selection, &selected, row, &mut bindings, decisive)?;
        }
        // In a table, the reason can name the cell that is in the way.
        if let Some(row) = &selected.doubted
            && search(self.evaluator.steps, selection.variable).route.is_tabular
        {
            self.row(selection, &selected, row, &mut bindings, decisive)?;
        }
        Ok(selected)
    }

    /// Shows the path to one selected binding, and how it meets the condition.
    fn row(
        &mut self,
        selection: &Selection,
        selected: &Selected,
        row: &Row,
        bindings: &mut Bindings,
        decisive: bool,
    ) -> Result<(), RunError> {
        row.bind(&selected.chain, bindings);
        for &variable in &selected.chain {
            self.binding(variable, bindings, decisive)?;
        }
        self.formula(selection.condition(), bindings, decisive).map(|_| ())
    }

    fn no_candidate(
        &mut self,
        variable: Variable,
        truth: Truth,
        bindings: &Bindings,
        decisive: bool,
    ) -> Result<(), RunError> {
        self.proof.case(variable, truth.into(), &[], decisive);
        if decisive && self.is_first_remark(variable) {
            let search = search(self.evaluator.steps, variable);
            let reason = self.wording(bindings).no_candidate(variable, search)?;
            self.lack(reason);
        }
        Ok(())
    }

    fn exists(
        &mut self,
        formula: &Formula,
        variable: Variable,
        body: &Formula,
        truth: Truth,
        bindings: &mut Bindings,
        decisive: bool,
    ) -> Result<(), RunError> {
        let Some((best, node)) = self.evaluator.best(formula, variable, body, bindings)? else {
            return self.no_candidate(variable, truth, bindings, decisive);
        };
        let mut nodes = vec![node];
        if best == Truth::False {
            nodes = self.failures(variable, body, node, bindings)?;
            if decisive && self.is_first_remark(variable) {
                if truth == Truth::False {
                    let source = &search(self.evaluator.steps, variable).source;
                    let note = self.wording(bindings).complete_list(variable, source);
                    self.proof.assumed.add([note]);
                } else {
                    self.lack(Wording::partial(self.program, variable));
                }
            }
        }
        for node in nodes {
            bindings.set(variable, Some(node));
            if self.evaluator.truth(body, bindings)? == best {
                self.binding(variable, bindings, decisive)?;
                self.formula(body, bindings, decisive)?;
            }
        }
        bindings.set(variable, None);
        Ok(())
    }

    /// A few candidates of a variable that has no true one: the nearest misses, else the false one `first` and the next.
    fn failures(
        &mut self,
        variable: Variable,
        body: &Formula,
        first: NodeId,
        bindings: &mut Bindings,
    ) -> Result<Vec<NodeId>, RunError> {
        let candidates = self.evaluator.first_candidates(variable, bindings, FAILURES_OF_A_VARIABLE + 1)?;
        let are_few = candidates.listing == Listing::All && candidates.nodes.len() <= FAILURES_OF_A_VARIABLE;
        let room = FAILURES_OF_A_VARIABLE.min(FAILURES + 1 - self.failures_shown);
        let mut shown = Distinct::default();
        if room > 1 && candidates.nodes.len() > 1 {
            for node in self.evaluator.near_misses(variable, body, bindings)?.into_iter().take(room) {
                bindings.set(variable, Some(node));
                shown.add((self.evaluator.truth(body, bindings)? == Truth::False).then_some(node));
            }
        }
        // A sample of many says nothing beside a near miss, or where another subject's values refute them all.
        let is_object = |step: usize| {
            self.evaluator.triple(step).subjects().all(|(subject, ..)| subject.variable() != Some(variable))
        };
        let fail_alike = matches!(body.shape, Shape::Match(step) if is_object(step));
        if are_few || (shown.items.is_empty() && !fail_alike) {
            shown.add(std::iter::once(first).chain(candidates.nodes.iter().copied()));
        } else if shown.items.is_empty() {
            shown.add([first]);
        }
        self.proof.steps[variable].more |= !are_few || shown.items.len() > room;
        shown.items.truncate(room);
        self.failures_shown += shown.items.len() - 1;
        Ok(shown.items)
    }

    /// Shows the triples that lead to a bound variable's node.
    fn binding(&mut self, variable: Variable, bindings: &Bindings, decisive: bool) -> Result<(), RunError> {
        let (search, node) = (search(self.evaluator.steps, variable), bindings.get(variable));
        let source = bindings.nodes(&search.source);
        let triples =
            self.evaluator.store.connection(source, &search.route.onward, Nodes::These(node.as_slice()))?;
        self.proof.case(variable, Outcome::True, &triples.unwrap_or_default(), decisive);
        Ok(())
    }

    /// Something that the graph lacks: the reason for an unknown, or the closed world's assumption.
    fn lack(&mut self, reason: String) {
        if self.evaluator.closed {
            self.proof.assumed.add([Wording::taken_as_false(&reason)]);
        }
        self.proof.reasons.add([reason]);
    }

    fn is_first_remark(&mut self, step: usize) -> bool {
        !std::mem::replace(&mut self.proof.steps[step].remarked, true)
    }

    fn wording<'w>(&'w mut self, bindings: &'w Bindings) -> Wording<'w, 'a> {
        Wording { store: &mut self.evaluator.store, program: self.program, bindings }
    }
}

impl From<Truth> for Outcome {
    fn from(truth: Truth) -> Self {
        match truth {
            Truth::True => Self::True,
            Truth::False => Self::False,
            Truth::Silent | Truth::Unsettled => Self::Unknown,
        }
    }
}
