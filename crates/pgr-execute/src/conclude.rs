//! One run, from a program to its result.

use pgr_program::{Conclusion, Program};

use crate::evaluate::Evaluator;
use crate::explain::Explainer;
use crate::formula::Bindings;
use crate::resolve::{self, Steps};
use crate::scope::{self, Scoper};
use crate::store::Store;
use crate::truth::Truth;
use crate::{Executor, Run, RunError, Verdict};

impl Executor<'_> {
    /// Runs a program whose relations are all exact spellings.
    pub fn run(&self, program: &Program) -> Result<Run, RunError> {
        program.check()?;
        let mut steps = resolve::steps(self, program)?;
        loop {
            let run = self.run_steps(program, &steps)?;
            if !self.graph.learns_values() {
                return Ok(run);
            }
            // The run may have met a claimed value in a spelling that the store could not be asked for.
            let again = resolve::steps(self, program)?;
            if resolve::constant_nodes(&again) <= resolve::constant_nodes(&steps) {
                return Ok(run);
            }
            steps = again;
        }
    }

    fn run_steps(&self, program: &Program, steps: &Steps) -> Result<Run, RunError> {
        let scoper = Scoper::new(program, steps, self.is_closed());
        let mut evaluator = Evaluator::new(Store::new(self.graph, self.max_work), steps, self.is_closed());
        let mut explainer = Explainer::new(&mut evaluator, program);
        let mut bindings = Bindings::new(steps.len());
        let mut run = Run::of(program);

        let decided = match &program.conclusion {
            Conclusion::Verify(expression) => {
                let truth = match scoper.claim(expression) {
                    Some(formula) => explainer.formula(&formula, &mut bindings, true)?,
                    None => explainer.nothing_checked(),
                };
                let verdict = match truth {
                    Truth::True if self.is_closed() || run.unchecked.is_empty() => Verdict::Supported,
                    Truth::False => Verdict::Refuted,
                    _ => Verdict::Unknown,
                };
                run.verdict = Some(verdict);
                verdict != Verdict::Unknown
            }
            Conclusion::Answer { variable, condition } => {
                let answers = match scoper.question(variable, condition.as_ref()) {
                    scope::Question::Which(selection) => explainer.which(&selection, &bindings)?,
                    scope::Question::HowMuch(number, variables, condition) => {
                        explainer.how_much(&number, &variables, condition.as_ref(), &mut bindings)?
                    }
                };
                !run.answers.insert(answers).is_empty()
            }
            _ => unreachable!("the language has no other conclusion"),
        };
        explainer.finish(&mut run, decided)?;
        Ok(run)
    }
}
