//! What an explanation has gathered, and how that becomes a record.

use std::collections::HashSet;
use std::hash::Hash;

use pgr_graph::Triple;
use pgr_program::{Operation, Program};

use super::Steps;
use super::grounds;
use super::resolve::written_paths;
use super::store::Store;
use super::walk::distinct;
use crate::{Error, Fact, Inference, Outcome, Record, StepRecord};

/// How many causes of an unknown are named.
const REASONS: usize = 3;

/// Distinct items, in order of first appearance.
pub(super) struct Distinct<T> {
    pub(super) items: Vec<T>,
    seen: HashSet<T>,
}

impl<T> Default for Distinct<T> {
    fn default() -> Self {
        Self { items: Vec::new(), seen: HashSet::new() }
    }
}

impl<T: Clone + Eq + Hash> Distinct<T> {
    pub(super) fn add(&mut self, items: impl IntoIterator<Item = T>) {
        self.items.extend(items.into_iter().filter(|item| self.seen.insert(item.clone())));
    }
}

#[derive(Default)]
pub(super) struct StepProof {
    pub(super) outcome: Option<Outcome>,
    pub(super) count: Option<usize>,
    pub(super) value: Option<String>,
    pub(super) triples: Distinct<Triple>,
    /// Those of the triples that are not stored, each with the stored ones that it follows from.
    pub(super) inferred: Vec<(Triple, Vec<Triple>)>,
    pub(super) more: bool,
    /// Whether the step already has its note or reason; further cases would only repeat it.
    pub(super) remarked: bool,
}

pub(super) struct Proof {
    pub(super) steps: Vec<StepProof>,
    pub(super) evidence: Distinct<Triple>,
    /// The evidence that is shown before the rest.
    pub(super) foremost: Distinct<Triple>,
    pub(super) assumed: Distinct<String>,
    pub(super) reasons: Distinct<String>,
}

impl Proof {
    pub(super) fn new(steps: usize) -> Self {
        let steps = std::iter::repeat_with(StepProof::default).take(steps).collect();
        Self {
            steps,
            evidence: Distinct::default(),
            foremost: Distinct::default(),
            assumed: Distinct::default(),
            reasons: Distinct::default(),
        }
    }

    /// Notes one case of a step. The step shows the cases that came out like its first.
    pub(super) fn case(&mut self, step: usize, outcome: Outcome, triples: &[Triple], decisive: bool) {
        let step = &mut self.steps[step];
        if *step.outcome.get_or_insert(outcome) == outcome {
            step.triples.add(triples.iter().copied());
        }
        if decisive {
            self.evidence.add(triples.iter().copied());
        }
    }

    pub(super) fn write(
        mut self,
        store: &mut Store<'_>,
        program: &Program,
        steps: &Steps,
        record: &mut Record,
        decided: bool,
    ) -> Result<(), Error> {
        grounds::replace_inferred(&mut self, store, steps)?;
        let all = self.steps.iter().flat_map(|step| &step.triples.items).chain(&self.evidence.items);
        store.describe(&distinct(all.flat_map(|triple| [triple.head, triple.tail])))?;
        self.foremost.add(self.evidence.items);
        record.evidence = facts(store, &self.foremost.items)?;
        for (step, proof) in program.steps.iter().zip(self.steps) {
            let relations = match &step.operation {
                Operation::Search(pattern) | Operation::Match(pattern) => {
                    Some(written_paths(&pattern.predicate))
                }
                _ => None,
            };
            let phrase = match &step.operation {
                Operation::Unchecked(words) => Some(words.clone()),
                _ => step.comment.clone(),
            };
            let StepProof { outcome, count, value, more, .. } = proof;
            let triples = facts(store, &proof.triples.items)?;
            let mut inferred = Vec::new();
            for (triple, grounds) in &proof.inferred {
                let fact = facts(store, &[*triple])?.remove(0);
                inferred.push(Inference { fact, grounds: facts(store, grounds)? });
            }
            record.steps.push(StepRecord {
                name: step.name.clone(),
                phrase,
                relations,
                outcome,
                count,
                value,
                triples,
                inferred,
                more,
            });
        }
        if decided {
            record.assumed = self.assumed.items;
        } else {
            record.reason = Some(reason(self.reasons.items));
        }
        Ok(())
    }
}

fn reason(mut reasons: Vec<String>) -> String {
    if reasons.is_empty() {
        return "nothing in the graph fits".to_owned();
    }
    let rest = reasons.split_off(reasons.len().min(REASONS));
    if !rest.is_empty() {
        reasons.push(format!("and {} more", rest.len()));
    }
    reasons.join("; ")
}

fn facts(store: &mut Store<'_>, triples: &[Triple]) -> Result<Vec<Fact>, Error> {
    let relations = store.graph.relations();
    let fact = |triple: &Triple| {
        let head = store.node(triple.head)?.spelling.clone();
        let tail = store.node(triple.tail)?.spelling.clone();
        Ok([head, relations[triple.relation.0 as usize].spelling.clone(), tail])
    };
    triples.iter().map(fact).collect()
}
