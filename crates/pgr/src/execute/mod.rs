//! Runs a grounded program on a graph. No model is involved.
//!
//! A program is [resolved](resolve) to the graph's nodes and relations, its variables are given
//! their [scope], the formula is [evaluated](evaluate), and the result is then [explained](explain).

mod amount;
mod calculate;
mod candidates;
mod cells;
mod compare;
mod contenders;
mod each;
mod evaluate;
mod explain;
mod formula;
mod grounds;
mod handover;
mod probe;
mod proof;
mod relations;
mod resolve;
mod scope;
mod select;
mod store;
#[cfg(test)]
mod tests;
mod truth;
mod unclear;
mod walk;
mod wording;

use std::collections::HashSet;

use pgr_graph::{Graph, RelationId};
use pgr_planner::World;
use pgr_program::{Conclusion, Operation, Predicate, Program};

use self::evaluate::Evaluator;
use self::explain::Explainer;
use self::formula::Bindings;
pub(crate) use self::relations::Relations;
use self::resolve::Resolved;
pub(crate) use self::resolve::written_paths;
use self::scope::Scoper;
use self::store::Store;
use self::truth::Truth;
use crate::{Error, Record, Verdict};

/// What a program is run on, and how.
pub(crate) struct Executor<'a> {
    pub(crate) graph: &'a dyn Graph,
    pub(crate) relations: &'a Relations,
    pub(crate) world: World,
    /// The relations whose lists may be partial.
    pub(crate) open: &'a HashSet<RelationId>,
    pub(crate) max_work: u64,
}

impl Executor<'_> {
    /// The record of one run, without its claim.
    pub(crate) fn run(&self, program: &Program) -> Result<Record, Error> {
        program.check()?;
        let mut steps = resolve::steps(self, program)?;
        loop {
            let record = self.run_steps(program, &steps)?;
            if !self.graph.learns_values() {
                return Ok(record);
            }
            // The run may have met a claimed value in a spelling that the store could not be asked for.
            let again = resolve::steps(self, program)?;
            if resolve::constant_nodes(&again) <= resolve::constant_nodes(&steps) {
                return Ok(record);
            }
            steps = again;
        }
    }

    fn run_steps(&self, program: &Program, steps: &Steps) -> Result<Record, Error> {
        let scoper = Scoper::new(program, steps, self.is_closed());
        let mut evaluator = Evaluator::new(Store::new(self.graph, self.max_work), steps, self.is_closed());
        let mut explainer = Explainer::new(&mut evaluator, program);
        let mut bindings = Bindings::new(steps.len());
        let mut record = Record::of(program);

        let decided = match &program.conclusion {
            Conclusion::Verify(expression) => {
                let truth = match scoper.claim(expression) {
                    Some(formula) => explainer.formula(&formula, &mut bindings, true)?,
                    None => explainer.nothing_checked(),
                };
                let verdict = match truth {
                    Truth::True if self.is_closed() || record.unchecked.is_empty() => Verdict::Supported,
                    Truth::False => Verdict::Refuted,
                    _ => Verdict::Unknown,
                };
                record.verdict = Some(verdict);
                verdict != Verdict::Unknown
            }
            Conclusion::Answer { variable, condition } => {
                let answers = match scoper.question(variable, condition.as_ref()) {
                    scope::Question::Which(selection) => explainer.which(&selection, &bindings)?,
                    scope::Question::HowMuch(number, variables, condition) => {
                        explainer.how_much(&number, &variables, condition.as_ref(), &mut bindings)?
                    }
                };
                !record.answers.insert(answers).is_empty()
            }
            _ => unreachable!("the language has no other conclusion"),
        };
        explainer.finish(&mut record, decided)?;
        Ok(record)
    }

    fn is_closed(&self) -> bool {
        self.world == World::Closed
    }

    /// Whether each phrase in `program` is a relation's exact spelling, so that no model is needed.
    pub(crate) fn is_grounded(&self, program: &Program) -> bool {
        program.steps.iter().all(|step| match &step.operation {
            Operation::Search(pattern) | Operation::Match(pattern) => match &pattern.predicate {
                Predicate::Phrase(phrase) => !self.relations.hops(phrase).is_empty(),
                _ => true,
            },
            _ => true,
        })
    }
}

/// The steps of a program, by position. A variable is the position of its SEARCH.
type Steps = [Resolved];

/// A size that chooses a strategy and never a result. Unit tests shrink it, so that small random
/// graphs take the paths that hubs take.
const fn tuned(size: usize) -> usize {
    if cfg!(test) { 2 } else { size }
}
