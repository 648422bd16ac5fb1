//! REL_MATCH and TRI_MATCH of Algorithms 1 and 2: which candidate triples a step's phrase means.

use std::collections::HashSet;

use pgr_execute::{Fact, written_paths};
use pgr_llm::Request;
use pgr_planner::{Planner, World};
use pgr_program::{Operation, Program};
use serde_json::json;

use super::request;
use crate::{Chat, Dialogue, MethodError, Prompt, reply};

const CHOICE_TOKENS: u64 = 384;
const CHOICE_ENDS: [&str; 2] = ["]]\n", "\nTriples:"];

pub(super) enum Chooser<'a, 'c> {
    Model { dialogue: &'a mut Dialogue<'c>, text: &'a str },
    Grounder { planner: &'a Planner, program: &'a Program },
}

/// A step whose phrase is none of its candidates' relations.
pub(super) struct Question<'a> {
    pub(super) prompt: Prompt,
    /// The step's position in the program.
    pub(super) at: usize,
    /// The step as it is shown.
    pub(super) step: Fact,
    pub(super) candidates: &'a [Fact],
}

impl Chooser<'_, '_> {
    /// The spellings of the relations that the phrase means.
    pub(super) fn relations(&mut self, question: &Question<'_>) -> Result<HashSet<String>, MethodError> {
        match self {
            _ if question.candidates.is_empty() => Ok(HashSet::new()),
            Self::Model { dialogue, text } => ask(dialogue, text, question, question.candidates),
            Self::Grounder { planner, program } => ground(planner, program, question.at),
        }
    }
}

/// A list too long for one prompt is cut to one triple for each relation, and then split, so none is lost.
fn ask(
    dialogue: &mut Dialogue<'_>,
    text: &str,
    question: &Question<'_>,
    candidates: &[Fact],
) -> Result<HashSet<String>, MethodError> {
    let request = choice_request(dialogue.chat, text, question, candidates);
    if !dialogue.chat.fits(&request) && candidates.len() > 1 {
        let mut seen = HashSet::new();
        let fewer: Vec<Fact> = candidates.iter().filter(|fact| seen.insert(&fact[1])).cloned().collect();
        let parts = if fewer.len() < candidates.len() { 1 } else { 2 };
        let mut chosen = HashSet::new();
        for part in fewer.chunks(fewer.len().div_ceil(parts)) {
            chosen.extend(ask(dialogue, text, question, part)?);
        }
        return Ok(chosen);
    }
    // Models respell and drop a triple's ends, so only its relation is read, and only if it was offered.
    let picked = reply::lists(&dialogue.ask(&request)?).unwrap_or_default();
    let is_picked = |relation: &&String| picked.iter().any(|triple| triple.contains(relation));
    Ok(candidates.iter().map(|fact| &fact[1]).filter(is_picked).cloned().collect())
}

fn choice_request(chat: &Chat, text: &str, question: &Question<'_>, candidates: &[Fact]) -> Request {
    let shown = |[head, relation, tail]: &Fact| {
        let [head, tail] = [head, tail].map(|end| json!(end.trim_matches('"')));
        format!("[{head}, {}, {tail}]", json!(relation))
    };
    let triples = format!("[{}]", candidates.iter().map(shown).collect::<Vec<_>>().join(", "));
    let values = [("triples", triples.as_str()), ("text", text), ("step", &shown(&question.step))];
    let mut request = request(chat, question.prompt, &values);
    request.max_tokens = CHOICE_TOKENS;
    request.stop = CHOICE_ENDS.map(str::to_owned).into();
    request
}

/// What the step grounds to as written, or with its ends exchanged.
fn ground(planner: &Planner, program: &Program, at: usize) -> Result<HashSet<String>, MethodError> {
    let mut exchanged = program.clone();
    if let Operation::Search(pattern) | Operation::Match(pattern) = &mut exchanged.steps[at].operation {
        std::mem::swap(&mut pattern.left, &mut pattern.right);
    }
    let mut relations = HashSet::new();
    for program in [program, &exchanged] {
        let steps = planner.ground(program, World::Closed)?.program.steps;
        let step = steps.into_iter().find(|step| step.name == program.steps[at].name);
        let Some(Operation::Search(pattern) | Operation::Match(pattern)) = step.map(|step| step.operation)
        else {
            continue;
        };
        let direct = written_paths(&pattern.predicate).into_iter().filter(|path| path.len() == 1);
        relations.extend(direct.map(|path| path[0].trim_start_matches('~').to_owned()));
    }
    Ok(relations)
}
