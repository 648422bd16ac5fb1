//! Ground: finds the graph's relations for each phrase, and picks among the readings of a text.

mod amounts;
mod contest;
mod denials;
mod events;
mod fit;
mod gender;
mod kinds;
mod likeness;
mod paths;
mod periods;
mod silence;

use std::rc::Rc;
use std::sync::Arc;

use pgr_graph::GraphError;
use pgr_program::Comparison;

use self::contest::Memory;
use self::fit::End;
pub(crate) use self::likeness::relations_named;
use crate::lexicon::nouns::is_superlative;
use crate::lexicon::words::PRIMARY;
use crate::model::Model;
use crate::rules::link::{Linked, Text};
use crate::rules::logic::{Draft, Edge, Formula, IS_A, Link, Path, RELATED, Sort, Term, Variable};
use crate::rules::schema::{Profile, Schema};
use crate::{PlanError, World};

/// What unchecked words cost a reading, and each mention among them.
const UNCHECKED_WORDS: f32 = 0.14;
const UNCHECKED_MENTION: f32 = 0.6;
/// A superlative stands for several links, whose losses a reading without it saves.
const UNCHECKED_RANK: f32 = 0.55;
/// Nodes looked up for a date or a number, to learn which relations have it.
const MOST_VALUES: usize = 400;

/// A draft whose phrases are relations and whose choices are made.
pub(crate) struct Grounded {
    pub(crate) draft: Draft,
    pub(crate) assumed: Vec<String>,
    /// How badly the reading suits the graph. Nothing in it says whether the claim is true.
    pub(crate) loss: f32,
    /// The loss of its worst link.
    pub(crate) worst: f32,
    /// The loss of its links, without what is unchecked.
    pub(crate) linked: f32,
}

#[derive(Clone)]
pub(crate) struct Grounder<'a> {
    pub(crate) schema: &'a Schema,
    pub(crate) model: &'a Model,
    pub(crate) text: &'a Text<'a>,
    pub(crate) mentions: &'a [Linked],
    /// One for each mention.
    pub(crate) profiles: Rc<[Option<Arc<Profile>>]>,
    pub(crate) world: World,
    memory: Rc<Memory>,
    /// Those of the draft in hand.
    variables: &'a [Variable],
    /// Whether it is a claim in English about an open world, where no verdict may rest on a guess or a lost word.
    is_strict: bool,
}

/// What the links grounded so far have shown.
#[derive(Clone, Default)]
struct Progress {
    /// What each variable can be, and whether those are its actual candidates.
    bindings: Vec<Option<(Arc<Profile>, bool)>>,
    edges: Vec<Edge>,
    /// The positions of the edges that no word of a relation's name or of the lexicon vouches for.
    guesses: Vec<usize>,
    loss: f32,
    worst: f32,
}

impl<'a> Grounder<'a> {
    pub(crate) fn new(
        schema: &'a Schema,
        model: &'a Model,
        text: &'a Text<'a>,
        mentions: &'a [Linked],
        world: World,
    ) -> Result<Self, GraphError> {
        let profiles = mentions.iter().map(|mention| profile(schema, mention)).collect::<Result<_, _>>()?;
        let memory = Rc::default();
        Ok(Self { schema, model, text, mentions, profiles, world, memory, variables: &[], is_strict: false })
    }

    pub(crate) fn ground(&self, draft: &Draft) -> Result<Grounded, PlanError> {
        let is_strict = self.world == World::Open && draft.asked.is_none() && !self.text.tokens.is_empty();
        Grounder { variables: &draft.variables, is_strict, ..self.clone() }.settle_all(draft.clone())
    }

    fn settle_all(&self, mut draft: Draft) -> Result<Grounded, PlanError> {
        let mut progress = Progress { bindings: vec![None; self.variables.len()], ..Progress::default() };
        let known: Vec<Edge> = draft.formula.edges().cloned().collect();
        for edge in known {
            self.bind(edge, &mut progress)?;
        }
        self.settle(&mut draft.formula, &mut progress)?;
        self.prefer_primary(&mut draft);
        let loss = progress.loss + self.unread(&draft.formula, &progress)?;
        if self.is_strict {
            self.keep_lost_mentions(&mut draft.formula);
            self.keep_narrowing_words(&mut draft.formula, &progress)?;
            self.unsettle(&mut draft.formula, &progress);
        }
        let guesses = progress.guesses.iter().map(|&at| &progress.edges[at]);
        let mut assumed: Vec<String> = guesses
            .map(|edge| format!("\"{}\" means {}", edge.link.phrase, self.schema.spell(edge.paths[0][0])))
            .collect();
        assumed.extend(self.settle_kinds(&mut draft, &progress)?);
        assumed.extend(self.settle_amounts(&mut draft, &progress)?);
        self.settle_periods(&mut draft, &progress)?;
        if self.world == World::Open && !self.text.tokens.is_empty() {
            self.join_events(&mut draft);
        }
        if self.is_strict {
            self.add_partners(&mut draft);
        }
        // "How many staff does Acme have?" asks for a stored number, if there is one.
        if let Some(asked) = &mut draft.asked {
            asked.is_count &= progress.bindings[asked.variable]
                .as_ref()
                .is_none_or(|(profile, _)| profile.numbers < 0.9 || profile.times > 0.9);
        }
        Ok(Grounded { draft, assumed, loss, worst: progress.worst, linked: progress.loss })
    }

    /// Of a primary and a backup fuel, "the main fuel" is the first alone.
    fn prefer_primary(&self, draft: &mut Draft) {
        let is_primary = |path: &Path| {
            let names = &self.schema.relation(path[0].relation).wordings;
            names.iter().flat_map(|name| &name.content).any(|word| PRIMARY.has(word))
        };
        let is_said =
            self.world == World::Open && self.text.tokens.iter().any(|token| PRIMARY.has(&token.lower));
        for leaf in draft.formula.leaves_mut() {
            if let Formula::Edge(edge) = leaf
                && is_said
                && edge.paths.iter().any(is_primary)
            {
                edge.paths.retain(is_primary);
            }
        }
    }

    /// Grounds links and makes choices, starting where most is known, so that each variable gets its type from a neighbour.
    fn settle(&self, formula: &mut Formula, progress: &mut Progress) -> Result<(), PlanError> {
        loop {
            let pending = formula
                .leaves_mut()
                .into_iter()
                .filter(|leaf| matches!(leaf, Formula::Link(_) | Formula::Choice(_)));
            let Some(next) = pending.min_by_key(|leaf| std::cmp::Reverse(self.readiness(leaf, progress)))
            else {
                return Ok(());
            };
            *next = match std::mem::replace(next, Formula::TRUE) {
                Formula::Link(link) => {
                    let outcome = self.contest(&link, &self.ends(&link, progress))?;
                    progress.loss += outcome.loss;
                    progress.worst = progress.worst.max(outcome.loss);
                    // A weak match keeps its loss, or a vaguer reading would win in its place.
                    let is_withheld = outcome.is_weak && self.is_strict;
                    progress
                        .guesses
                        .extend((outcome.is_guess && !is_withheld).then_some(progress.edges.len()));
                    self.bind(outcome.edge.clone(), progress)?;
                    let withheld = || Edge { link, paths: Vec::new(), rivals: Vec::new() };
                    Formula::Edge(if is_withheld { withheld() } else { outcome.edge })
                }
                Formula::Choice(readings) => self.choose(readings, progress)?,
                settled => settled,
            };
        }
    }

    fn readiness(&self, leaf: &Formula, progress: &Progress) -> (bool, bool, usize) {
        let Some(link) = leaf.links().next() else { return (true, true, 2) };
        let known = self
            .ends(link, progress)
            .iter()
            .filter(|end| end.profile.is_some() && end.amount.is_none() && end.sort != Sort::Time)
            .count();
        let is_vague = [RELATED, IS_A].contains(&link.phrase.as_str())
            || self.memory.phrase(&link.phrase).wording.is_vague();
        (known > 0, !is_vague, known)
    }

    fn choose(&self, readings: Vec<(f32, Formula)>, progress: &mut Progress) -> Result<Formula, PlanError> {
        let mut best: Option<(f32, Formula, Progress)> = None;
        for (handicap, mut reading) in readings {
            if best.as_ref().is_some_and(|(least, ..)| progress.loss + handicap >= *least) {
                continue;
            }
            let mut trial = Progress { loss: progress.loss + handicap, ..progress.clone() };
            self.settle(&mut reading, &mut trial)?;
            let loss = trial.loss + self.unread(&reading, &trial)?;
            if best.as_ref().is_none_or(|(least, ..)| loss < *least) {
                best = Some((loss, reading, trial));
            }
        }
        let Some((_, reading, trial)) = best else { return Ok(Formula::TRUE) };
        *progress = trial;
        Ok(reading)
    }

    /// What the words that a reading leaves unchecked cost it.
    fn unread(&self, reading: &Formula, progress: &Progress) -> Result<f32, PlanError> {
        let mut loss = 0.0;
        for atom in reading.atoms() {
            loss += match atom {
                Formula::Unchecked(span) => {
                    let inside = self.mentions.iter().filter(|mention| {
                        !mention.tokens.is_empty() && span.contains(&self.text.span(&mention.tokens).start)
                    });
                    UNCHECKED_WORDS + UNCHECKED_MENTION * inside.count() as f32
                }
                Formula::Kind(kind) if !kind.may_assume && !self.is_accounted_for(kind, progress)? => {
                    if is_superlative(&kind.noun) {
                        UNCHECKED_RANK
                    } else {
                        UNCHECKED_WORDS
                    }
                }
                Formula::Kind(kind) if self.clashes(kind, progress)? => UNCHECKED_MENTION,
                _ => 0.0,
            };
        }
        Ok(loss)
    }

    fn end(&self, term: Term, progress: &Progress) -> End<'a> {
        match term {
            Term::Mention(index) => {
                let amount = self.mentions[index].amount.as_ref();
                let profile = self.profiles[index].clone();
                let sort = match &profile {
                    None if amount.is_none() => Sort::Entity,
                    Some(own) if own.times.min(own.numbers) > 0.9 => Sort::Value,
                    Some(own) if own.times > 0.9 => Sort::Time,
                    Some(own) if own.numbers > 0.9 => Sort::Number,
                    _ => Sort::Unknown,
                };
                End { profile, is_actual: true, amount, sort }
            }
            Term::Variable(variable) => {
                let (profile, is_actual) = progress.bindings[variable].clone().unzip();
                End {
                    profile,
                    is_actual: is_actual.unwrap_or(false),
                    amount: None,
                    sort: self.variables[variable].sort,
                }
            }
            Term::Value(_) | Term::Gender(_) | Term::Any => End::default(),
        }
    }

    fn ends(&self, link: &Link, progress: &Progress) -> [End<'a>; 2] {
        link.terms().map(|term| self.end(term, progress))
    }

    /// Notes an edge, and what it shows of a variable that was free.
    fn bind(&self, edge: Edge, progress: &mut Progress) -> Result<(), PlanError> {
        for term in edge.link.terms() {
            let Term::Variable(variable) = term else { continue };
            let (from, paths) =
                (self.end(edge.other_end(term), progress), edge.paths_from(edge.other_end(term)));
            if progress.bindings[variable].is_some() || paths.is_empty() {
                continue;
            }
            let mut nodes = Vec::new();
            if let Some(start) = from.actual_nodes() {
                for path in &paths {
                    nodes.extend(paths::follow(self.schema, start, path)?);
                }
            }
            progress.bindings[variable] = Some(match paths[0].last() {
                Some(last) if nodes.is_empty() => (self.schema.players(last.reversed())?.clone(), false),
                _ => (Arc::new(self.schema.profile(nodes)?), true),
            });
        }
        progress.edges.push(edge);
        Ok(())
    }
}

fn profile(schema: &Schema, mention: &Linked) -> Result<Option<Arc<Profile>>, GraphError> {
    let mut nodes = mention.nodes();
    let exact =
        mention.amount.as_ref().filter(|amount| amount.bound == Comparison::Equal && amount.until.is_none());
    if let Some(amount) = exact {
        nodes.extend(schema.graph.find_values(&amount.value, MOST_VALUES)?);
    }
    Ok(if nodes.is_empty() { None } else { Some(Arc::new(schema.profile(nodes)?)) })
}
