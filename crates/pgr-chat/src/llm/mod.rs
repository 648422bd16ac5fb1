//! `--method llm`: a chat model sees an outline of the data, and writes a program for each fact.
//!
//! The prompt holds the `schema`, the `names` and the text, with a `grammar` where the server takes one. The reply is
//! read as a `script`. Once its programs have run, they are [reviewed](review) against the words that they
//! [quote], and against the built-in method's [opinion].

#[rustfmt::skip]
mod cues;
mod grammar;
mod names;
pub mod opinion;
pub mod quote;
pub mod review;
mod schema;
mod script;
mod shape;
mod units;

use pgr_execute::{Relations, written_paths};
use pgr_graph::Graph;
use pgr_llm::{Message, Request};
use pgr_planner::{Mention, Plan, PlanError, Planner, World};
use pgr_program::{Operation, Predicate, Program};

pub use self::schema::Schema;
use self::script::{Body, Entry, Script};
use crate::{Dialogue, MethodError, Prompt, one_line, quoted};

/// The comment on a step that stands for words that the model's program did not bear out.
pub const LEFT_OUT: &str = "left out by the model";
/// The most that the outline of the data may take of a prompt.
const OUTLINE_TOKENS: u64 = 4_000;
/// Room for a reply. Most servers allow no more than the last.
const REPLY_TOKENS: u64 = 512;
const REPLY_TOKENS_OF_A_WORD: u64 = 32;
const MOST_REPLY_TOKENS: u64 = 8_192;
/// How many of a reply's faults are sent back.
const PROBLEMS_NAMED: usize = 8;

/// Asks the model for programs about one graph.
pub struct Drafter<'a> {
    /// The data.
    pub graph: &'a dyn Graph,
    /// The graph's relations.
    pub relations: &'a Relations,
    /// Links names, and grounds English that is no spelling.
    pub planner: &'a Planner,
    /// What earlier calls have learnt of the data.
    pub schema: &'a Schema,
    /// The reading that programs are grounded for.
    pub world: World,
    /// Whether the data's values may be sent.
    pub sends_values: bool,
}

/// What one call is about.
pub struct Passage<'a> {
    /// For a claim, a question or a document.
    pub prompt: Prompt,
    /// The text, in order.
    pub lines: Vec<Line<'a>>,
    /// Things that it is known to be about.
    pub given: &'a [String],
}

/// A unit of a passage, or its context.
pub struct Line<'a> {
    /// What stands before the text, such as "- " for an item.
    pub marker: String,
    /// The words.
    pub text: &'a str,
    /// Whether the model is to translate it. Otherwise it is context.
    pub is_asked: bool,
}

/// What the model made of one line.
pub struct Draft {
    /// One for each stretch of words that the model quoted.
    pub pieces: Vec<Piece>,
    /// The names and values in the line.
    pub mentions: Vec<Mention>,
    /// Its part of the reply.
    pub written: String,
}

/// Some words of a line, and what the model made of them.
pub struct Piece {
    /// As the model quotes them. None stands for the whole line.
    pub words: Option<String>,
    /// An error if its program is not valid.
    pub meaning: Result<Meaning, MethodError>,
}

/// What the model says that some words are.
pub enum Meaning {
    /// A fact that the data can speak to.
    Fact(Box<Translation>),
    /// A fact that it cannot.
    Unchecked,
    /// Filler.
    NoFact,
}

/// A model's program for one fact.
pub struct Translation {
    /// As the model wrote it.
    pub written: Program,
    /// In the graph's spellings and units.
    pub program: Program,
    /// The program grounded, where a relation is English and no exact spelling.
    pub plan: Option<Plan>,
    /// What respelling its names takes on trust.
    pub assumed: Vec<String>,
}

impl Drafter<'_> {
    /// A draft for each line that is asked for. Only an invalid program costs a second call.
    pub fn draft(
        &self,
        dialogue: &mut Dialogue<'_>,
        passage: &Passage<'_>,
    ) -> Result<Vec<Draft>, MethodError> {
        let mentions =
            passage.lines.iter().map(|line| self.link(line, passage.given)).collect::<Result<Vec<_>, _>>()?;
        let all = Vec::from_iter(mentions.iter().flatten());
        let asked = Vec::from_iter(passage.lines.iter().zip(&mentions).filter(|(line, _)| line.is_asked));
        let mut request = self.request(dialogue, passage, &all)?;

        let (mut script, names) = (Script::default(), Vec::from_iter(all.iter().map(|own| own.text.clone())));
        let mut read = |reply: &str| {
            let blank = |(_, own): &(_, &Vec<Mention>)| Draft {
                pieces: Vec::new(),
                mentions: own.to_vec(),
                written: String::new(),
            };
            let mut drafts = Vec::from_iter(asked.iter().map(blank));
            for Entry { unit, words, body, lines } in script.read(reply, asked.len() == 1, &names) {
                let Some(draft) = drafts.get_mut(unit.wrapping_sub(1)) else { continue };
                let meaning = self.meaning(body, passage.prompt, asked[unit - 1].0.text, &all);
                draft.written.extend([if draft.pieces.is_empty() { "" } else { "\n" }, &lines]);
                draft.pieces.push(Piece { words, meaning });
            }
            drafts
        };
        let reply = dialogue.ask_for_program(&request)?;
        let mut drafts = read(&reply);
        if let Some(problem) = problem(&drafts) {
            request.messages.push(Message::assistant(&reply));
            request
                .messages
                .extend(dialogue.chat.request(Prompt::LlmMend, &[("problem", &problem)]).messages);
            // The grammar asks for every unit again.
            request.grammar = request.grammar.filter(|_| asked.len() == 1);
            match dialogue.ask_for_program(&request) {
                Ok(reply) => {
                    let is_better =
                        |(old, new): &(&mut Draft, Draft)| !old.is_valid() && !new.pieces.is_empty();
                    drafts.iter_mut().zip(read(&reply)).filter(is_better).for_each(|(old, new)| *old = new);
                }
                // The units that were valid keep their verdicts, unless no later call could succeed either.
                Err(MethodError::Chat(error))
                    if !error.is_fatal()
                        && drafts.iter().any(Draft::is_valid)
                        && error != pgr_llm::ChatError::DryRun => {}
                Err(MethodError::PromptTooLong(_)) => {}
                Err(error) => return Err(error),
            }
        }
        if drafts.iter().all(|draft| draft.pieces.is_empty()) {
            return Err(MethodError::Reply("it has no entry for any unit".to_owned()));
        }
        Ok(drafts)
    }

    /// A line that is too long for the linker only goes without suggestions.
    fn link(&self, line: &Line<'_>, given: &[String]) -> Result<Vec<Mention>, MethodError> {
        self.graph.note_texts(&Vec::from_iter(given.iter().map(String::as_str).chain([line.text])));
        match self.planner.link(line.text, given) {
            Err(PlanError::TooLarge { .. } | PlanError::Empty) => Ok(Vec::new()),
            mentions => Ok(mentions?),
        }
    }

    fn request(
        &self,
        dialogue: &mut Dialogue<'_>,
        passage: &Passage<'_>,
        mentions: &[&Mention],
    ) -> Result<Request, MethodError> {
        let (chat, text) = (dialogue.chat, passage.text());
        self.graph.note_texts(&Vec::from_iter(passage.lines.iter().map(|line| line.text)));
        let candidates = self.candidates(mentions)?;
        let mut names = if self.sends_values { self.suggestions(&candidates)? } else { String::new() };
        if !passage.given.is_empty() {
            let given = Vec::from_iter(passage.given.iter().map(|entity| quoted(entity)));
            names += &format!("\nThe text is about: {}", given.join(", "));
        }
        let entities =
            Vec::from_iter(mentions.iter().map(|mention| quoted(&one_line(&mention.text)))).join(", ");
        let has_tables = self.graph.catalogue().is_some_and(|catalogue| !catalogue.tables.is_empty());
        let example = if has_tables { Prompt::LlmTables } else { Prompt::LlmTriples };
        let parts =
            [Prompt::LlmLanguage, Prompt::LlmFacts, example].map(|part| chat.request(part, &[]).messages);
        let language = Vec::from_iter(parts.iter().flatten().map(|turn| &*turn.content)).join("\n\n");
        let filled = |schema: &str, relations: &str| {
            let values =
                [("language", &*language), ("names", names.trim()), ("entities", &entities), ("text", &text)];
            chat.request(
                passage.prompt,
                &[&values[..], &[("schema", schema), ("relations", relations)]].concat(),
            )
        };

        let room = chat.room(&filled("", ""))?.min(OUTLINE_TOKENS);
        let nodes = Vec::from_iter(candidates.iter().flat_map(|(_, nodes)| nodes.iter().copied()));
        let outline = self.outline(&text, &nodes, room)?;
        let mut request = filled(&outline.text, &one_line(&outline.relations.join(", ")));
        let units =
            Vec::from_iter(passage.lines.iter().filter(|line| line.is_asked).map(|line| one_line(line.text)));
        dialogue.words = units.iter().map(|unit| unit.split(' ').count() as u64).sum::<u64>();
        request.max_tokens = MOST_REPLY_TOKENS.min(REPLY_TOKENS + REPLY_TOKENS_OF_A_WORD * dialogue.words);
        if chat.teaches_language(passage.prompt) {
            let units = Vec::from_iter(units.iter().map(String::as_str));
            request.grammar = Some(grammar::of(passage.prompt, &units, &outline));
        }
        Ok(request)
    }

    fn meaning(
        &self,
        body: Body,
        prompt: Prompt,
        text: &str,
        mentions: &[&Mention],
    ) -> Result<Meaning, MethodError> {
        let mut written = match body {
            Body::NoFact => return Ok(Meaning::NoFact),
            Body::Unchecked => return Ok(Meaning::Unchecked),
            Body::Program(program) => prompt.fit(program.map_err(MethodError::Draft)?)?,
        };
        shape::prune(&mut written);
        let mut is_english = false;
        for step in &mut written.steps {
            step.comment = None;
            let Some(predicate) = shape::predicate(&step.operation) else { continue };
            let is_absent = |hop: &String| {
                self.relations.spelt(hop).is_empty()
                    && self.relations.spelt(hop.trim_start_matches('~')).is_empty()
            };
            match (written_paths(predicate).into_iter().flatten().find(is_absent), predicate) {
                (None, _) => {}
                (_, Predicate::Phrase(_)) if !matches!(step.operation, Operation::Missing(..)) => {
                    is_english = true
                }
                (Some(hop), _) => {
                    return Err(MethodError::Reply(format!("the data has no relation {}", quoted(&hop))));
                }
            }
        }
        let mut program = written.clone();
        let assumed = self.respell(&mut program, mentions)?;
        self.drop_counted_nouns(&mut program);
        self.convert(&mut program)?;
        let plan = is_english.then(|| self.planner.ground_draft(&program, text, self.world)).transpose()?;
        Ok(Meaning::Fact(Box::new(Translation { written, program, plan, assumed })))
    }
}

impl Passage<'_> {
    /// Each line is one line, so that no text can pose as another unit.
    fn text(&self) -> String {
        let mut numbers = 1..;
        let lines = self.lines.iter().map(|line| match (self.prompt, line.is_asked) {
            (Prompt::LlmDocument, true) => {
                format!("[{}] {}{}", numbers.next().unwrap_or(0), line.marker, one_line(line.text))
            }
            (Prompt::LlmDocument, false) => format!("[ ] {}{}", line.marker, one_line(line.text)),
            _ => one_line(line.text),
        });
        Vec::from_iter(lines).join("\n")
    }
}

impl Draft {
    fn is_valid(&self) -> bool {
        !self.pieces.is_empty() && self.pieces.iter().all(|piece| piece.meaning.is_ok())
    }
}

/// What the model is asked to mend.
fn problem(drafts: &[Draft]) -> Option<String> {
    let mut problems = Vec::new();
    for (unit, draft) in (1..).zip(drafts) {
        for piece in &draft.pieces {
            let fault = match &piece.meaning {
                Err(MethodError::Draft(error)) => error.to_string(),
                Err(MethodError::Reply(fault)) => fault.clone(),
                _ => continue,
            };
            problems.push(
                piece
                    .words
                    .as_ref()
                    .map_or(fault.clone(), |words| format!("in unit {unit}, \"{words}\": {fault}")),
            );
        }
    }
    if drafts.iter().all(|draft| draft.pieces.is_empty()) {
        problems.push("no line starts with the number of a unit and its words".to_owned());
    }
    problems.truncate(PROBLEMS_NAMED);
    Some(problems.join("; ")).filter(|problem| !problem.is_empty())
}
