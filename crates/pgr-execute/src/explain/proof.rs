//! What an explanation has gathered, and how that becomes a result.

use std::collections::HashSet;
use std::hash::Hash;

use pgr_graph::Triple;
use pgr_program::{Operation, Program};

use super::grounds;
use crate::resolve::Steps;
use crate::resolve::written_paths;
use crate::store::Store;
use crate::walk::distinct;
use crate::{Fact, Inference, Outcome, Run, RunError, StepRecord};

/// How many causes of an unknown are named.
const REASONS: usize = 3;

/// Distinct items, in order of first appearance.
pub(crate) struct Distinct<T> {
    pub(crate) items: Vec<T>,
    seen: HashSet<T>,
}

impl<T> Default for Distinct<T> {
    fn default() -> Self {
        Self { items: Vec::new(), seen: HashSet::new() }
    }
}

impl<T: Clone + Eq + Hash> Distinct<T> {
    pub(crate) fn add(&mut self, items: impl IntoIterator<Item = T>) {
        self.items.extend(items.into_iter().filter(|item| self.seen.insert(item.clone())));
    }
}

#[derive(Default)]
pub(crate) struct StepProof {
    pub(crate) outcome: Option<Outcome>,
    pub(crate) count: Option<usize>,
    pub(crate) value: Option<String>,
    pub(crate) triples: Distinct<Triple>,
    /// Those of the triples that are not stored, each with the stored ones that it follows from.
    pub(crate) inferred: Vec<(Triple, Vec<Triple>)>,
    pub(crate) more: bool,
    /// Whether the step already has its note or reason; further cases would only repeat it.
    pub(crate) remarked: bool,
}

pub(crate) struct Proof {
    pub(crate) steps: Vec<StepProof>,
    pub(crate) evidence: Distinct<Triple>,
    /// The evidence that is shown before the rest.
    pub(crate) foremost: Distinct<Triple>,
    pub(crate) assumed: Distinct<String>,
    pub(crate) reasons: Distinct<String>,
}

impl Proof {
    pub(crate) fn new(steps: usize) -> Self {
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
    pub(crate) fn case(&mut self, step: usize, outcome: Outcome, triples: &[Triple], decisive: bool) {
        let step = &mut self.steps[step];
        if *step.outcome.get_or_insert(outcome) == outcome {
            step.triples.add(triples.iter().copied());
        }
        if decisive {
            self.evidence.add(triples.iter().copied());
        }
    }

    pub(crate) fn write(
        mut self,
        store: &mut Store<'_>,
        program: &Program,
        steps: &Steps,
        run: &mut Run,
        decided: bool,
    ) -> Result<(), RunError> {
        grounds::replace_inferred(&mut self, store, steps)?;
        let all = self.steps.iter().flat_map(|step| &step.triples.items).chain(&self.evidence.items);
        store.describe(&distinct(all.flat_map(|triple| [triple.head, triple.tail])))?;
        self.foremost.add(self.evidence.items);
        run.evidence = facts(store, &self.foremost.items)?;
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
            run.steps.push(StepRecord {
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
            run.assumed = self.assumed.items;
        } else {
            run.reason = Some(reason(self.reasons.items));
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

fn facts(store: &mut Store<'_>, triples: &[Triple]) -> Result<Vec<Fact>, RunError> {
    let relations = store.graph.relations();
    let fact = |triple: &Triple| {
        let head = store.node(triple.head)?.spelling.clone();
        let tail = store.node(triple.tail)?.spelling.clone();
        Ok([head, relations[triple.relation.0 as usize].spelling.clone(), tail])
    };
    triples.iter().map(fact).collect()
}
