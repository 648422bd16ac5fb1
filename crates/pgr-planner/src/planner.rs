//! Runs the stages in order.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use pgr_english::{EncoderSource, Token};
use pgr_graph::{Graph, NodeId, Value, name_key};
use pgr_program::Program;

use crate::lessons::Lesson;
use crate::lexicon::words::is_function_word;
use crate::limits::{TEXT_BYTES, TEXT_WORDS};
use crate::model::Model;
use crate::rules::doubts::Finisher;
use crate::rules::ground::Grounder;
use crate::rules::link::{Amount, Basis, Linked, Linker, Text};
use crate::rules::lower::Setting;
use crate::rules::narrowing::Narrowing;
use crate::rules::schema::Schema;
use crate::rules::{emit, lists, readings, sentence, written};
use crate::sheet::Sheet;
use crate::table::Answer;
use crate::vocabulary::Phrase;
use crate::{Mention, Plan, PlanError, Vocabulary, World};

/// Compiles English into programs for one graph.
pub struct Planner {
    schema: Schema,
    model: Arc<Model>,
    aliases: HashMap<String, Vec<NodeId>>,
    phrases: Vec<Phrase>,
    lessons: Vec<Lesson>,
    sheet: OnceLock<Option<Sheet>>,
}

impl std::fmt::Debug for Planner {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Planner").finish_non_exhaustive()
    }
}

impl Planner {
    /// A planner for `graph`. The encoder is loaded when it is first needed.
    pub fn new(
        graph: Arc<dyn Graph>,
        encoder: EncoderSource,
        vocabulary: &Vocabulary,
    ) -> Result<Self, PlanError> {
        Self::taught(graph, Arc::new(Model::new(encoder)), vocabulary, true)
    }

    /// A planner for another graph, with this one's models. Entries for what that graph lacks are passed over.
    pub fn over(&self, graph: Arc<dyn Graph>, vocabulary: &Vocabulary) -> Result<Self, PlanError> {
        Self::taught(graph, Arc::clone(&self.model), vocabulary, false)
    }

    fn taught(
        graph: Arc<dyn Graph>,
        model: Arc<Model>,
        vocabulary: &Vocabulary,
        needs_targets: bool,
    ) -> Result<Self, PlanError> {
        let schema = Schema::new(graph);
        let mut planner = Self {
            schema,
            model,
            aliases: HashMap::new(),
            phrases: Vec::new(),
            lessons: vocabulary.lessons.clone(),
            sheet: OnceLock::new(),
        };
        for entry in &vocabulary.entries {
            let roles = planner.schema.roles_spelt(&entry.target);
            roles.iter().for_each(|&role| planner.schema.teach(&entry.words, role));
            let path = Vec::from_iter(entry.target.split(" / ").map(str::trim));
            if !roles.is_empty() || path.iter().all(|step| !planner.schema.roles_spelt(step).is_empty()) {
                let path = if roles.is_empty() { path } else { vec![&*entry.target] };
                let mut steps =
                    Vec::from_iter(path.iter().map(|step| step.trim_start_matches('~').to_owned()));
                let spelling = steps.pop().unwrap_or_default();
                planner.phrases.push(Phrase { key: name_key(&entry.words), steps, spelling });
            } else {
                let nodes = planner.linker().resolve(&entry.target)?;
                if !nodes.is_empty() {
                    let key = name_key(&entry.words);
                    let forms =
                        if key == "we" { vec!["our".to_owned(), "us".to_owned(), key] } else { vec![key] };
                    planner.aliases.extend(forms.into_iter().map(|form| (form, nodes.clone())));
                } else if needs_targets {
                    let problem = format!("the graph has no relation or entity {:?}", entry.target);
                    return Err(PlanError::Vocabulary { line: entry.line, problem });
                }
            }
        }
        Ok(planner)
    }

    /// Loads the encoder now, so that its absence is one error and not one for each claim.
    pub fn load(&self) -> Result<(), PlanError> {
        self.model.load()?;
        self.answer(World::Open).map(drop)
    }

    /// Begins an answer about the graph's tables, if it has any.
    pub fn answer(&self, world: World) -> Result<Option<Answer<'_>>, PlanError> {
        if self.sheet.get().is_none() {
            _ = self.sheet.set(Sheet::of(&self.schema.graph, &self.model, &self.aliases, &self.phrases)?);
        }
        Ok(self.sheet.get().and_then(Option::as_ref).map(|sheet| Answer::new(sheet, world)))
    }

    /// The user's own program for a sentence like this one. The latest lesson stands.
    pub fn learned(&self, text: &str) -> Result<Option<Program>, PlanError> {
        let is_known =
            |words: &str| Ok(Value::parse(words).is_some() || !self.linker().resolve(words)?.is_empty());
        let found = self.lessons.iter().rev().find_map(|lesson| lesson.program(text, &is_known).transpose());
        Ok(found.transpose()?)
    }

    /// Plans a claim. `entities` are things that it is known to be about.
    pub fn claim(&self, text: &str, entities: &[String], world: World) -> Result<Plan, PlanError> {
        self.compile(text, entities, &[], world, false)
    }

    /// Plans one sentence of a document. Its pronouns and short names may point to the `earlier`
    /// entities, which come with the most salient first.
    pub fn sentence(&self, text: &str, earlier: &[String], world: World) -> Result<Plan, PlanError> {
        let earlier = earlier.iter().map(|spelling| self.linker().resolve(spelling));
        self.compile(text, &[], &earlier.collect::<Result<Vec<_>, _>>()?.concat(), world, false)
    }

    /// Plans a question. The program ends in ANSWER, or in VERIFY if the answer is yes or no.
    pub fn question(&self, text: &str, entities: &[String]) -> Result<Plan, PlanError> {
        self.compile(text, entities, &[], World::Open, true)
    }

    /// Grounds the phrases of a user's program. A relation's exact spelling stays that relation.
    pub fn ground(&self, program: &Program, world: World) -> Result<Plan, PlanError> {
        self.ground_written(program, None, world)
    }

    /// The same for a model's program, whose numbers are in the units of the `text` that it was written for.
    pub fn ground_draft(&self, program: &Program, text: &str, world: World) -> Result<Plan, PlanError> {
        self.ground_written(program, Some(text), world)
    }

    /// The names and values in a text, each with all the nodes that it may be. Needs no encoder.
    pub fn link(&self, text: &str, entities: &[String]) -> Result<Vec<Mention>, PlanError> {
        let text = read(text)?;
        let linked = self.linker().link(&text, entities, World::Open)?;
        let sure = linked
            .iter()
            .filter(|linked| !linked.is_tentative || linked.basis == Basis::Partial || linked.is_class);
        sure.map(|linked| {
            let nodes = self.schema.graph.nodes(&linked.nodes())?.into_iter().map(|node| node.spelling);
            let nodes = linked
                .amount
                .as_ref()
                .map_or_else(|| nodes.collect(), |amount| vec![amount.value.to_string()]);
            Ok(Mention {
                text: linked.text.clone(),
                span: text.span(&linked.tokens),
                nodes,
                is_kind: linked.is_class,
            })
        })
        .collect()
    }

    /// The encoder's unit vector for each text.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, PlanError> {
        Ok(self.model.vectors(texts)?.iter().map(|vector| vector.to_vec()).collect())
    }

    fn linker(&self) -> Linker<'_> {
        Linker { schema: &self.schema, aliases: &self.aliases, earlier: &[] }
    }

    fn stages<'a>(
        &'a self,
        text: &'a Text<'a>,
        mentions: &'a [Linked],
        world: World,
    ) -> Result<(Grounder<'a>, Finisher<'a>), PlanError> {
        let grounder = Grounder::new(&self.schema, &self.model, text, mentions, world)?;
        Ok((grounder, Finisher { schema: &self.schema, text, mentions, world }))
    }

    fn compile(
        &self,
        source: &str,
        entities: &[String],
        earlier: &[NodeId],
        world: World,
        is_question: bool,
    ) -> Result<Plan, PlanError> {
        let text = &read(source)?;
        let linker = Linker { earlier, ..self.linker() };
        let mentions = &linker.link(text, entities, world)?;
        let mut sentences = sentence::sentences(text, mentions);
        if world == World::Open && !is_question {
            sentences = sentences.into_iter().flat_map(|list| lists::written_out(list, mentions)).collect();
        }
        let narrowing = &match &mut sentences[..] {
            [only] if is_question => Narrowing::take_from(only),
            _ => Narrowing::default(),
        };
        let sentences = &sentences;
        let mut kind_words = Vec::new();
        for word in sentences.iter().flat_map(|sentence| &sentence.words) {
            let is_kind =
                word.mention.is_none() && !is_function_word(&word.text) && linker.names_a_kind(&word.text)?;
            kind_words.extend(is_kind.then(|| word.text.clone()));
        }
        let setting = Setting {
            sentences,
            mentions,
            narrowing,
            kind_words: &kind_words,
            world,
            is_question,
            shuns_ordinary: false,
        };

        let (grounder, finisher) = self.stages(text, mentions, world)?;
        let mut best = readings::best(&grounder, setting)?;
        narrowing.apply(&mut best.draft);
        let says_other = |token: &Token| ["other", "another", "else", "co"].contains(&token.lower.as_str());
        if is_question || text.tokens.iter().any(says_other) {
            readings::exclude_returns(&mut best.draft);
        }
        Ok(finisher.plan(best, |draft, spellings| emit::emit(draft, &self.schema, spellings, source))?)
    }

    fn ground_written(
        &self,
        program: &Program,
        source: Option<&str>,
        world: World,
    ) -> Result<Plan, PlanError> {
        let said: Vec<Amount> = source
            .into_iter()
            .flat_map(|text| Text::new(text).amounts())
            .flat_map(|linked| linked.amount)
            .collect();
        let mut mentions = Vec::new();
        for spellings in written::constants(program) {
            let nodes = spellings.iter().map(|spelling| self.linker().resolve(spelling));
            let nodes = nodes.collect::<Result<Vec<_>, _>>()?.concat();
            let amount = spellings.first().and_then(|text| Value::parse(text)).map(|value| {
                let same = said.iter().find(|amount| amount.value == value && amount.unit.is_some());
                let (unit, rate) = same.map(|amount| (amount.unit, amount.rate.clone())).unwrap_or_default();
                Amount { unit, rate, ..Amount::exactly(value) }
            });
            let choices = Some(nodes).filter(|nodes| !nodes.is_empty()).into_iter().collect();
            mentions.push(Linked {
                text: spellings.join(", "),
                choices,
                amount,
                basis: Basis::Given,
                ..Linked::default()
            });
        }
        let text = Text::new("");
        let (grounder, finisher) = self.stages(&text, &mentions, world)?;
        let grounded = grounder.ground(&written::draft(program, &self.schema))?;
        let plan = finisher.plan(grounded, |draft, _| written::grounded(program, draft, &self.schema))?;
        Ok(Plan { mentions: Vec::new(), ..plan })
    }
}

pub(crate) fn read(source: &str) -> Result<Text<'_>, PlanError> {
    if source.len() > TEXT_BYTES {
        return Err(PlanError::TooLarge { what: "bytes", limit: TEXT_BYTES });
    }
    let text = Text::new(source);
    if text.tokens.len() > TEXT_WORDS {
        return Err(PlanError::TooLarge { what: "words and marks", limit: TEXT_WORDS });
    }
    if text.tokens.iter().any(Token::is_word) { Ok(text) } else { Err(PlanError::Empty) }
}
