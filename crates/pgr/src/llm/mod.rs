//! `--method llm`: a chat model writes the program, and pgr checks, grounds and runs it.
//!
//! The model is shown the linked [entities] and some [relations] around them, and is held to a [grammar]
//! where the server takes one. Its program is [reviewed](review) against the text, and may be mended once.

#[rustfmt::skip]
mod cues;
mod entities;
mod grammar;
mod relations;
mod review;
pub(crate) mod settle;
mod shape;
mod wording;

use pgr_graph::Graph;
use pgr_llm::{Message, Request};
use pgr_planner::{Mention, Plan, Planner, World};
use pgr_program::{Conclusion, Expression, Operation, Program, Step};

use self::entities::Entities;
use self::review::{Gap, Reviewer};
use self::wording::Wording;
use crate::chat::{Dialogue, Prompt, one_line, reply};
use crate::{Error, Task};

/// The comment on a step that stands for an entity that the model left out.
pub(crate) const LEFT_OUT: &str = "left out by the model";
/// Room for the conclusion, and then for each step that the grammar allows.
const TOKENS_OF_A_STEP: u64 = 96;

pub(crate) struct Drafter<'a> {
    pub(crate) graph: &'a dyn Graph,
    pub(crate) planner: &'a Planner,
    pub(crate) world: World,
}

/// A model's program, grounded.
pub(crate) struct Draft {
    pub(crate) plan: Plan,
    /// The entities that it leaves out, where the program has no UNCHECKED step to say so.
    pub(crate) left_out: Vec<String>,
}

impl Drafter<'_> {
    pub(crate) fn draft(
        &self,
        dialogue: &mut Dialogue<'_>,
        task: Task,
        text: &str,
        given: &[String],
    ) -> Result<Draft, Error> {
        let mentions = self.planner.link(text, given)?;
        let entities = Entities::new(self.graph, text, &mentions, given, self.world)?;
        let wording = Wording::of(text, &mentions);
        let reviewer = Reviewer { planner: self.planner, entities: &entities, wording: &wording };
        let (mut program, gaps) = match entities.all() {
            // No program could reach the graph, so there is nothing to pay for.
            [] => (nothing_checked(text), Vec::new()),
            _ => self.write(dialogue, task, text, &reviewer)?,
        };
        let named = mentions.iter().filter(|mention| !mention.span.is_empty());
        if let Some(denied) = wording.denied_mention().and_then(|at| named.into_iter().nth(at)) {
            shape::place_negation(&mut program, |term| entities.is_written(term, &denied.text));
        }
        let left_out = review::mark(&mut program, gaps, self.world);
        entities.respell(&mut program);
        let mut plan = self.planner.ground_draft(&program, text, self.world)?;
        plan.mentions = mentions;
        Ok(Draft { plan, left_out })
    }

    /// The model's program and what it lacks, after at most one request to mend it.
    fn write(
        &self,
        dialogue: &mut Dialogue<'_>,
        task: Task,
        text: &str,
        reviewer: &Reviewer<'_>,
    ) -> Result<(Program, Vec<Gap>), Error> {
        let mut request = self.request(dialogue, task, text, reviewer)?;
        let read = |written: &str| {
            let program = reply::program(written, &reviewer.entities.names()).map_err(Error::Draft)?;
            let program = shape::tidied(task.fit(program)?);
            let gaps = reviewer.gaps(&program)?;
            Ok((program, gaps))
        };
        let written = dialogue.ask_for_program(&request)?;
        let first = read(&written);
        let problem = match &first {
            Ok((_, gaps)) if !gaps.iter().any(Gap::is_worth_a_call) => return first,
            Ok((_, gaps)) => gaps.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "),
            Err(Error::Draft(error)) => error.to_string(),
            Err(Error::Reply(problem)) => problem.clone(),
            Err(_) => return first,
        };
        request.messages.push(Message::assistant(&written));
        request.messages.extend(dialogue.chat.request(Prompt::LlmMend, &[("problem", &problem)]).messages);
        match (first, read(&dialogue.ask_for_program(&request)?)) {
            (Ok(first), Ok(second)) if second.1.len() <= first.1.len() => Ok(second),
            (Ok(first), _) => {
                dialogue.draft = Some(written);
                Ok(first)
            }
            (Err(_), second) => second,
        }
    }

    fn request(
        &self,
        dialogue: &Dialogue<'_>,
        task: Task,
        text: &str,
        reviewer: &Reviewer<'_>,
    ) -> Result<Request, Error> {
        let Reviewer { entities, wording, .. } = reviewer;
        let relations = relations::around(self, task, &entities.nodes(), &wording.text())?.join(", ");
        let values =
            [("text", &one_line(text)), ("entities", &entities.to_string()), ("relations", &relations)];
        let prompt = if task == Task::Ask { Prompt::LlmQuestion } else { Prompt::LlmClaim };
        let mut request =
            dialogue.chat.request(prompt, &values.map(|(field, value)| (field, value.as_str())));
        request.max_tokens = TOKENS_OF_A_STEP * (1 + grammar::most_steps(entities.all(), wording) as u64);
        request.grammar = grammar::of(task, entities.all(), wording);
        Ok(request)
    }
}

fn nothing_checked(text: &str) -> Program {
    let step = Step::new("r1", Operation::Unchecked(text.to_owned()));
    Program::new(vec![step], Conclusion::Verify(Expression::Name("r1".into())))
}

/// Whether a model might do better than the built-in planner's `plan`.
///
/// A phrase cannot ground when its subject is not in the graph. No model can mend that.
pub(crate) fn is_needed(plan: &Plan) -> bool {
    let is_absent = |mention: &Mention| mention.nodes.is_empty() && !mention.text.contains(char::is_numeric);
    let has_unchecked =
        plan.program.steps.iter().any(|step| matches!(step.operation, Operation::Unchecked(_)));
    has_unchecked || !(plan.understood() || plan.mentions.first().is_some_and(is_absent))
}
