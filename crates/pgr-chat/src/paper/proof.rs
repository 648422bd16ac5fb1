//! VERIFY, and the record of a run.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use pgr_execute::{Outcome, Run, StepRecord, Verdict, limits};
use pgr_graph::{Graph, GraphError, NodeId, Triple};
use pgr_program::{Conclusion, Expression, Operation, Predicate, Program};

use crate::MethodError;

/// What one step found.
#[derive(Default)]
pub(super) struct Found {
    /// The relations that it used, as a program writes them.
    pub(super) hops: BTreeSet<String>,
    /// A SEARCH's list, with the triples that led to each member.
    pub(super) members: BTreeMap<NodeId, Vec<Triple>>,
    /// A MATCH's triples.
    pub(super) matched: Vec<Triple>,
}

impl Found {
    fn holds(&self) -> bool {
        !self.members.is_empty() || !self.matched.is_empty()
    }

    /// Of a list, the members that later steps used; all of them if none was.
    fn triples(&self, used: &HashSet<NodeId>) -> Vec<Triple> {
        let is_any_used = self.members.keys().any(|node| used.contains(node));
        let members = self.members.iter().filter(|(node, _)| !is_any_used || used.contains(node));
        members.flat_map(|(_, triples)| triples).chain(&self.matched).copied().collect()
    }
}

/// `absent` is the name that made a step fail, if one did. `found` then stops before that step.
pub(super) fn record(
    graph: &dyn Graph,
    program: &Program,
    found: &[Found],
    absent: Option<String>,
) -> Result<Run, MethodError> {
    let result = |name: &str| {
        program.steps.iter().zip(found).find(|(step, _)| step.name == name).map(|(_, found)| found)
    };
    let mut record = Run::of(program);
    match &program.conclusion {
        Conclusion::Verify(expression) => {
            let holds =
                absent.is_none() && evaluate(expression, &|name| result(name).is_some_and(Found::holds));
            record.verdict = Some(if holds { Verdict::Supported } else { Verdict::Refuted });
        }
        Conclusion::Answer { variable, .. } => {
            let mut members: Vec<_> = result(variable).into_iter().flat_map(|found| &found.members).collect();
            members.sort_by_key(|(_, triples)| Reverse(triples.len()));
            let nodes: Vec<NodeId> =
                members.into_iter().map(|(node, _)| *node).filter(|_| absent.is_none()).collect();
            record.answers = Some(graph.nodes(&nodes)?.into_iter().map(|node| node.spelling).collect());
            record.reason = nodes.is_empty().then(|| "nothing in the graph fits".to_owned());
        }
        _ => return Err(MethodError::BadInput("the paper's method does not know this conclusion".into())),
    }
    if let Some(name) = absent {
        record.reason = Some(format!("a step failed: the graph has no {name}"));
    }
    record.steps = steps(graph, program, found)?;
    let mut seen = HashSet::new();
    record.evidence = record
        .steps
        .iter()
        .flat_map(|step| &step.triples)
        .filter(|fact| seen.insert(*fact))
        .cloned()
        .collect();
    record.assumed =
        vec!["the paper's reading: direction is ignored, and what the graph lacks is false".into()];
    Ok(record)
}

fn evaluate(expression: &Expression, holds: &impl Fn(&str) -> bool) -> bool {
    match expression {
        Expression::Name(name) => holds(name),
        Expression::Not(inner) => !evaluate(inner, holds),
        Expression::And(parts) => parts.iter().all(|part| evaluate(part, holds)),
        Expression::Or(parts) => parts.iter().any(|part| evaluate(part, holds)),
        _ => false,
    }
}

fn steps(graph: &dyn Graph, program: &Program, found: &[Found]) -> Result<Vec<StepRecord>, GraphError> {
    let (mut records, mut used) = (Vec::new(), HashSet::new());
    for (at, step) in program.steps.iter().enumerate().rev() {
        let mut triples = found.get(at).map(|found| found.triples(&used)).unwrap_or_default();
        let more = triples.len() > limits::BINDINGS_SHOWN;
        triples.truncate(limits::BINDINGS_SHOWN);
        used.extend(triples.iter().flat_map(|triple| [triple.head, triple.tail]));
        let (phrase, relations) = match &step.operation {
            Operation::Search(pattern) | Operation::Match(pattern) => match &pattern.predicate {
                Predicate::Phrase(phrase) => (Some(phrase.clone()), None),
                Predicate::Paths(paths) => (step.comment.clone(), Some(paths.clone())),
                _ => (None, None),
            },
            _ => (None, None),
        };
        let outcome = found.get(at).map(|found| if found.holds() { Outcome::True } else { Outcome::False });
        let mut record = StepRecord::default();
        (record.name, record.phrase, record.relations) = (step.name.clone(), phrase, relations);
        (record.outcome, record.triples, record.more) = (outcome, graph.spellings(&triples)?, more);
        records.push(record);
    }
    records.reverse();
    Ok(records)
}
