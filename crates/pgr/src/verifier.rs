//! The one entry point: text to plan to record.

mod check;
mod consult;
mod drafts;
mod earlier;
mod fragments;
mod own_data;
mod planners;
mod tables;
mod triples;

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use pgr_chat::llm::Schema;
use pgr_chat::paper::{self, Linked, Paper};
use pgr_chat::{Chat, Cost, Dialogue, Prompt};
use pgr_execute::{Executor, Relations};
use pgr_graph::{Graph, Inferred, RelationId, name_key};
use pgr_planner::{Plan, Planner, World};
use pgr_program::{Conclusion, Program};

pub(crate) use self::check::Checker;
use crate::{ChatOptions, Error, Input, MentionRecord, Method, Open, Options, Record, Row, Task, limits};

/// Verifies claims, answers questions and runs programs on one graph.
///
/// It can be shared between threads, and a record never depends on what else it was asked. A failure
/// comes back as a record with the verdict `error`.
pub struct Verifier {
    stored: Arc<dyn Graph>,
    /// The stored graph with the facts that it implies.
    graph: Arc<dyn Graph>,
    planner: Planner,
    chat: Option<Arc<Chat>>,
    schema: Schema,
    relations: Relations,
    open: HashSet<RelationId>,
    options: Options,
}

impl Verifier {
    /// The encoder is not loaded until English has to be read.
    pub fn new(graph: Arc<dyn Graph>, mut options: Options) -> Result<Self, Error> {
        let stored = Arc::clone(&graph);
        let graph = inferred(graph, options.method)?;
        let relations = Relations::of(&*graph);
        let (open, missing) = open_relations(&*graph, &relations, &options.open);
        if let Some(text) = missing {
            return Err(Error::NoSuchRelation(text.to_owned()));
        }
        let planner = Planner::new(Arc::clone(&graph), options.encoder.clone(), &options.vocabulary)?;
        if options.method == Method::Paper && options.chat.as_ref().is_some_and(|chat| chat.titles_only) {
            return Err(Error::BadInput(
                "the paper's method sends triples, so it cannot keep to titles".to_owned(),
            ));
        }
        let chat = options.chat.take().map(ChatOptions::open).transpose()?.map(Arc::new);
        Ok(Self { stored, graph, planner, chat, schema: Schema::default(), relations, open, options })
    }

    /// Loads what reading English needs. Call it before a batch, so that a failure is reported once.
    pub fn load(&self) -> Result<(), Error> {
        match self.options.method {
            Method::Paper | Method::ClaimOnly => Ok(()),
            _ => Ok(self.planner.load()?),
        }
    }

    /// The graph, as it was given.
    pub fn graph(&self) -> &dyn Graph {
        &*self.stored
    }

    /// Verifies a claim. `entities` are names that it is known to be about, and may be empty.
    pub fn verify(&self, claim: &str, entities: &[String]) -> Record {
        self.read(Task::Verify, self.options.world, claim, entities)
    }

    /// Answers a question.
    pub fn ask(&self, question: &str, entities: &[String]) -> Record {
        self.read(Task::Ask, self.options.world, question, entities)
    }

    /// Runs a program. The encoder is needed only if a phrase is no relation's exact spelling.
    ///
    /// Only [`Method::Paper`] changes how. It asks the chat model about such phrases, if there is one.
    pub fn run(&self, program: &Program) -> Record {
        self.graph.note_texts(&[]);
        let world = self.options.world;
        let record = if self.options.method == Method::Paper {
            let record = self.with_dialogue(|dialogue| {
                program.check()?;
                Ok(Record::of_run(self.paper().run(dialogue, program)?))
            });
            Record { method: Some(Method::Paper), ..record }
        } else {
            guarded(|| {
                program.check()?;
                if self.executor(world).is_grounded(program) {
                    return Ok(self.execute(program, world));
                }
                Ok(self.follow(self.planner.ground(program, world)?, world))
            })
        };
        record.about(match program.conclusion {
            Conclusion::Answer { .. } => Input::Question(None),
            _ => Input::Claim(None),
        })
    }

    /// Verifies the `claim` of a row. An error's message gives the row's line.
    pub fn verify_row(&self, row: &Row) -> Record {
        self.verify_row_in(self.options.world, row)
    }

    pub(crate) fn verify_row_in(&self, world: World, row: &Row) -> Record {
        row.record(Input::Claim, "claim", |claim, entities| self.read(Task::Verify, world, claim, entities))
    }

    /// Answers the `question` of a row. An error's message gives the row's line.
    pub fn ask_row(&self, row: &Row) -> Record {
        row.record(Input::Question, "question", |question, entities| self.ask(question, entities))
    }

    fn read(&self, task: Task, world: World, text: &str, entities: &[String]) -> Record {
        self.read_by(self.options.method, task, world, text, entities)
    }

    fn read_by(&self, method: Method, task: Task, world: World, text: &str, entities: &[String]) -> Record {
        let record = self.with_dialogue(|dialogue| {
            check_input(task.noun(), text, entities)?;
            self.graph.note_texts(&entities.iter().map(String::as_str).chain([text]).collect::<Vec<_>>());
            let dialogue = dialogue.ok_or_else(no_model);
            match (method, task) {
                (Method::Paper, _) => self.by_paper(dialogue?, task, text, entities),
                (Method::ClaimOnly, Task::Verify) => Ok(Record::of_run(paper::claim_only(dialogue?, text)?)),
                (Method::ClaimOnly, Task::Ask) => {
                    Err(Error::BadInput("claim-only answers no questions".to_owned()))
                }
                (Method::Builtin, _) => self.built_in(task, world, text, entities),
                // A question has no second opinion.
                (Method::Llm, Task::Ask) => {
                    self.consult(dialogue?, (task, world), text, entities, Record::blank())
                }
                (Method::Llm | Method::Auto, _) => {
                    let first = self.read_by(Method::Builtin, task, world, text, entities);
                    if !self.is_asked(&first) {
                        return Ok(first);
                    }
                    self.consult(dialogue?, (task, world), text, entities, first)
                }
            }
        });
        let method = if method == Method::Auto { record.method.unwrap_or(Method::Llm) } else { method };
        Record { method: Some(method), ..record }.about(task.input(text)).with_one_finding()
    }

    fn built_in(&self, task: Task, world: World, text: &str, entities: &[String]) -> Result<Record, Error> {
        if let Some(record) = self.learned(task, text)? {
            return Ok(record);
        }
        let on_graph = || {
            let plan = match task {
                Task::Verify => self.planner.claim(text, entities, world)?,
                Task::Ask => self.planner.question(text, entities)?,
            };
            Ok::<_, Error>(self.follow(plan, world))
        };
        if self.graph.catalogue().is_none() {
            let on_graph = on_graph()?;
            let is_flagged = world == World::Open
                && (planners::passes_over_a_flag(&on_graph, text)
                    || planners::passes_over_an_end(&*self.graph, &on_graph, text));
            // A claim that the rules leave open often has a word that the reader would pass over.
            let is_asked =
                task == Task::Ask && (planners::is_open(&on_graph) || planners::has_classes(&*self.graph));
            let on_table =
                (is_flagged || is_asked).then(|| self.on_table(task, world, text, entities)).transpose()?;
            let on_table =
                on_table.flatten().filter(|own| is_flagged || planners::answers_better(own, &on_graph));
            return Ok(on_table.unwrap_or(on_graph));
        }
        let on_table = self.on_table(task, world, text, entities)?;
        let settled = on_table.as_ref().filter(|record| !planners::is_open(record));
        if let Some(record) = settled.filter(|_| !planners::has_paths(&*self.graph)) {
            return Ok(record.clone());
        }
        let on_graph = on_graph()?;
        let Some(on_table) = on_table else { return Ok(on_graph) };
        Ok(planners::better(&*self.graph, on_table, on_graph, true))
    }

    /// The record from the user's own program for a text like this one.
    fn learned(&self, task: Task, text: &str) -> Result<Option<Record>, Error> {
        let fits =
            |program: &Program| task == Task::Ask || matches!(program.conclusion, Conclusion::Verify(_));
        let record = |program: Program| {
            Record { method: Some(Method::Builtin), ..self.run(&program) }.about(task.input(text))
        };
        Ok(self.planner.learned(text)?.filter(fits).map(record))
    }

    /// The method that reads a document's units one by one. `llm` and `auto` start from the built-in one's records.
    fn first_method(&self) -> Method {
        match self.options.method {
            Method::Llm | Method::Auto => Method::Builtin,
            method => method,
        }
    }

    /// A text as the planner for tables reads it, if the graph has any. Given entities are its context.
    fn on_table(
        &self,
        task: Task,
        world: World,
        text: &str,
        entities: &[String],
    ) -> Result<Option<Record>, Error> {
        let about = Some(entities.join(", ")).filter(|about| !about.is_empty());
        let read = |mut reader: tables::Reader<'_>| match task {
            Task::Verify => reader.claim(text),
            Task::Ask => reader.question(text),
        };
        tables::Reader::new(self, world, about.as_deref())?.map(read).transpose()
    }

    /// The record that `work` gives, with what the chat model was asked for it, even if it fails.
    fn with_dialogue(&self, work: impl FnOnce(Option<&mut Dialogue<'_>>) -> Result<Record, Error>) -> Record {
        let mut dialogue = self.chat.as_deref().map(Dialogue::new);
        let record = guarded(|| work(dialogue.as_mut()));
        let Some(dialogue) = dialogue else { return record };
        let unpaid = match self.options.method {
            Method::Paper => Cost::left_of_paper(&dialogue),
            _ => Cost::left_of(&dialogue),
        };
        Record { usage: Some(dialogue.usage), draft: record.draft.or(dialogue.draft), unpaid, ..record }
    }

    fn by_paper(
        &self,
        dialogue: &mut Dialogue<'_>,
        task: Task,
        text: &str,
        given: &[String],
    ) -> Result<Record, Error> {
        let prompt = if task == Task::Ask { Prompt::PaperQuestion } else { Prompt::PaperClaim };
        let (run, linked) = self.paper().read(dialogue, prompt, text, given)?;
        let mention = |Linked { text, span, node }| MentionRecord { text, span, nodes: Vec::from_iter(node) };
        Ok(Record { mentions: linked.into_iter().map(mention).collect(), ..Record::of_run(run) })
    }

    fn paper(&self) -> Paper<'_> {
        Paper { graph: &*self.graph, planner: &self.planner, max_work: self.options.max_work }
    }

    /// Runs a plan. A toss-up that would change the result leaves it unknown.
    fn follow(&self, plan: Plan, world: World) -> Record {
        let mut record = self.execute(&plan.program, world);
        for doubt in plan.doubts.iter().filter(|_| world == World::Open) {
            if record.error.is_some() {
                break;
            }
            let mut rivals = doubt.readings.iter().map(|reading| self.execute(reading, world));
            match rivals.find(|rival| !same_result(rival, &record)) {
                Some(rival) if rival.error.is_some() => record = rival,
                Some(_) => {
                    record = self.execute(&doubt.undecided, world);
                    record.reason = record.reason.map(|_| doubt.explanation.clone());
                    break;
                }
                None => {}
            }
        }
        record.assumed.splice(..0, plan.assumed);
        let mentions = plan.mentions.into_iter().map(|mention| MentionRecord {
            text: mention.text,
            span: [mention.span.start, mention.span.end],
            nodes: mention.nodes,
        });
        record.mentions = mentions.collect();
        if record.reason.is_some() {
            record.hints = plan.hints;
        }
        Record { method: Some(Method::Builtin), ..record }
    }

    fn execute(&self, program: &Program, world: World) -> Record {
        let run = self.executor(world).run(program);
        run.map_or_else(|error| Record::of(program).failed_by(error.into()), Record::of_run)
    }

    fn executor(&self, world: World) -> Executor<'_> {
        let max_work = self.options.max_work;
        Executor { graph: &*self.graph, relations: &self.relations, world, open: &self.open, max_work }
    }
}

fn no_model() -> Error {
    Error::BadInput("this method needs a chat model".to_owned())
}

fn same_result(a: &Record, b: &Record) -> bool {
    let answers = |record: &Record| record.answers.iter().flatten().cloned().collect::<HashSet<_>>();
    a.verdict == b.verdict && answers(a) == answers(b)
}

/// Makes a failure a record. That includes a bug, so that one odd row cannot end a long batch.
fn guarded(work: impl FnOnce() -> Result<Record, Error>) -> Record {
    let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Error::Internal(message.unwrap_or("a panic").to_owned()))
    });
    result.unwrap_or_else(Record::of_error)
}

fn check_input(noun: &str, text: &str, entities: &[String]) -> Result<(), Error> {
    if text.trim().is_empty() {
        Err(Error::BadInput(format!("the {noun} is empty")))
    } else if text.len() > limits::TEXT_BYTES {
        Err(Error::limit("bytes in a claim or a question", limits::TEXT_BYTES))
    } else if entities.len() > limits::ENTITIES {
        Err(Error::limit("given entities", limits::ENTITIES))
    } else if entities.iter().any(|entity| entity.len() > limits::TEXT_BYTES) {
        Err(Error::limit("bytes in a given entity", limits::TEXT_BYTES))
    } else {
        Ok(())
    }
}

fn inferred(graph: Arc<dyn Graph>, method: Method) -> Result<Arc<dyn Graph>, Error> {
    // The paper infers nothing.
    Ok(if method == Method::Paper { graph } else { Inferred::over(graph)? })
}

/// The relations whose lists are partial, and the first that was named and is not there.
fn open_relations<'a>(
    graph: &dyn Graph,
    relations: &Relations,
    open: &'a Open,
) -> (HashSet<RelationId>, Option<&'a str>) {
    let all = || graph.relations().iter().zip((0..).map(RelationId));
    let Open::Relations(texts) = open else { return (all().map(|(_, id)| id).collect(), None) };
    let (mut open, mut missing) = (HashSet::new(), None);
    for text in texts {
        let mut found = relations.spelt(text).to_vec();
        if found.is_empty() {
            let key = name_key(text);
            let named = all().filter(|(relation, _)| relation.names.iter().any(|name| name_key(name) == key));
            found.extend(named.map(|(_, id)| id));
        }
        if found.is_empty() {
            missing.get_or_insert(text.as_str());
        }
        open.extend(found);
    }
    (graph.inference().map(|inference| inference.depending_on(&open)).unwrap_or(open), missing)
}
