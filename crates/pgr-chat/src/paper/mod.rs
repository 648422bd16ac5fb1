//! The method of Hao and Wu (2025), as published. `docs/paper.md` lists the departures.
//!
//! The model writes a program, which is run on lists of entities, and the model chooses the
//! relation wherever a step does not spell one exactly.

mod choose;
mod mentions;
mod proof;
mod run;

use pgr_execute::{Run, Verdict};
use pgr_graph::Graph;
use pgr_llm::Request;
use pgr_planner::Planner;
use pgr_program::{Conclusion, Operation, Program};

use self::choose::Chooser;
pub use self::mentions::Linked;
use self::run::Runner;
use crate::{Chat, Dialogue, MethodError, Prompt, one_line, quoted, reply};

const PROGRAM_TOKENS: u64 = 512;
/// The examples end with the first, and small models go on with the others.
const PROGRAM_ENDS: [&str; 4] = ["return predicted", "\nClaim:", "\nQuestion:", "\nprint("];

/// The method, on one graph.
pub struct Paper<'a> {
    /// The data, as it is stored.
    pub graph: &'a dyn Graph,
    /// Embeds names, and grounds phrases where there is no model.
    pub planner: &'a Planner,
    /// The work that one run may do.
    pub max_work: u64,
}

impl Paper<'_> {
    /// Sections 3.4 and 3.5 for a claim, and Appendix E for a question, as `prompt` says.
    pub fn read(
        &self,
        dialogue: &mut Dialogue<'_>,
        prompt: Prompt,
        text: &str,
        given: &[String],
    ) -> Result<(Run, Vec<Linked>), MethodError> {
        let mentions =
            if given.is_empty() { mentions::find(self, dialogue, prompt, text)? } else { Vec::new() };
        let found = mentions.iter().map(|mention| mention.node.as_ref().unwrap_or(&mention.text));
        let entities: Vec<String> = given.iter().chain(found).cloned().collect();
        let listed =
            format!("[{}]", entities.iter().map(|entity| quoted(entity)).collect::<Vec<_>>().join(", "));
        let text =
            if prompt.is_for_question() { one_line(&text.replace(['[', ']'], "")) } else { one_line(text) };
        let mut request = request(dialogue.chat, prompt, &[("text", &text), ("entities", &listed)]);
        request.max_tokens = PROGRAM_TOKENS;
        request.stop = PROGRAM_ENDS.map(str::to_owned).into();
        let written = dialogue.ask_for_program(&request)?;
        let program = prompt.fit(reply::program(&written, &entities).map_err(MethodError::Draft)?)?;
        if let Some(step) = foreign_step(&program) {
            return Err(MethodError::Reply(format!("`{step}` is not part of the paper's language")));
        }
        let run = Runner::new(self, Chooser::Model { dialogue, text: &text }, &entities).finish(&program)?;
        Ok((run, mentions))
    }

    /// Runs a user's program. With no model, the built-in grounder chooses the relations.
    pub fn run(&self, dialogue: Option<&mut Dialogue<'_>>, program: &Program) -> Result<Run, MethodError> {
        if let Some(step) = foreign_step(program) {
            let advice = "is not part of the paper's language; run the program without --method paper";
            return Err(MethodError::BadInput(format!("`{step}` {advice}")));
        }
        let chooser = match dialogue {
            Some(dialogue) => Chooser::Model { dialogue, text: "(not given)" },
            None => Chooser::Grounder { planner: self.planner, program },
        };
        Runner::new(self, chooser, &[]).finish(program)
    }
}

/// The baseline without evidence (section 4.2): the model's own word on the claim.
pub fn claim_only(dialogue: &mut Dialogue<'_>, claim: &str) -> Result<Run, MethodError> {
    let mut request = request(dialogue.chat, Prompt::ClaimOnly, &[("text", &one_line(claim))]);
    request.stop = vec!["\nClaim:".into()];
    request.grammar = Some(r#"root ::= "True" | "False""#.into());
    let is_true = reply::truth(&dialogue.ask(&request)?)
        .ok_or(MethodError::Reply("it says neither true nor false".into()))?;
    Ok(Run {
        verdict: Some(if is_true { Verdict::Supported } else { Verdict::Refuted }),
        assumed: vec!["the model's own word; the graph was not consulted".into()],
        ..Run::default()
    })
}

/// A request with the sampling of section 4.3.
fn request(chat: &Chat, prompt: Prompt, values: &[(&str, &str)]) -> Request {
    let mut request = chat.request(prompt, values);
    (request.temperature, request.top_p) = (0.2, Some(0.1));
    request
}

/// The first part of a program that pgr's language has and the paper's lacks.
fn foreign_step(program: &Program) -> Option<String> {
    let is_native = |operation: &Operation| match operation {
        Operation::Search(pattern) | Operation::Match(pattern) => run::is_native(pattern),
        _ => false,
    };
    let step = program.steps.iter().find(|step| !is_native(&step.operation)).map(ToString::to_string);
    let is_conditional = matches!(program.conclusion, Conclusion::Answer { condition: Some(_), .. });
    step.or_else(|| is_conditional.then(|| program.conclusion.to_string()))
}
