//! What the claim wants of each step, beside what the step found.

use std::collections::{HashMap, HashSet};

use pgr_execute::written_paths;
use pgr_program::{Conclusion, Expression, Operation, Pattern, Program, Term};

use crate::{Fact, Outcome, Record, StepRecord, Verdict};

pub(super) struct Reading<'a> {
    pub(super) record: &'a Record,
    pub(super) steps: Vec<(&'a Operation, &'a StepRecord)>,
    /// For each step that an expression names, whether it must be true or false.
    wanted: HashMap<&'a str, bool>,
    evidence: HashSet<&'a Fact>,
}

impl<'a> Reading<'a> {
    pub(super) fn new(record: &'a Record, program: &'a Program) -> Self {
        let mut wanted = HashMap::new();
        if let Conclusion::Verify(expression) | Conclusion::Answer { condition: Some(expression), .. } =
            &program.conclusion
        {
            note(expression, true, &mut wanted);
        }
        let outcome = |name: &str| record.steps.iter().find(|step| step.name == name);
        let steps = program.steps.iter().filter_map(|step| Some((&step.operation, outcome(&step.name)?)));
        Self { record, steps: steps.collect(), wanted, evidence: record.evidence.iter().collect() }
    }

    pub(super) fn step(&self, name: &str) -> Option<(&'a Operation, &'a StepRecord)> {
        self.steps.iter().copied().find(|(_, step)| step.name == name)
    }

    /// Whether the step came out against the claim.
    pub(super) fn disagrees(&self, step: &StepRecord) -> bool {
        let wanted = self.wanted.get(&*step.name);
        matches!(
            (step.outcome, wanted),
            (Some(Outcome::True), Some(false)) | (Some(Outcome::False), Some(true))
        )
    }

    /// The evidence by which the step refutes the claim, if it does.
    pub(super) fn refutation(&self, operation: &Operation, step: &'a StepRecord) -> Option<Vec<&'a Fact>> {
        if self.record.verdict != Some(Verdict::Refuted) || !self.disagrees(step) {
            return None;
        }
        let sources = match operation {
            Operation::Compare(left, _, right) => {
                [left, right].into_iter().flat_map(|side| self.sources(side)).collect()
            }
            _ => vec![step],
        };
        let facts = sources.into_iter().flat_map(|step| &step.triples);
        Some(facts.filter(|fact| self.evidence.contains(fact)).collect())
    }

    /// The steps that hold the triples behind a variable or a number.
    fn sources(&self, term: &Term) -> Vec<&'a StepRecord> {
        let Term::Variable(name) = term else { return Vec::new() };
        match self.step(name) {
            Some((Operation::Count { variable, .. }, _)) => self.sources(&Term::Variable(variable.clone())),
            Some((Operation::Difference(a, b) | Operation::Ratio(a, b) | Operation::Product(a, b), _)) => {
                [self.sources(a), self.sources(b)].concat()
            }
            step => step.into_iter().map(|(_, step)| step).collect(),
        }
    }

    /// The nodes that the proof shows for a variable.
    pub(super) fn bindings(&self, name: &str) -> Vec<&'a str> {
        let Some((Operation::Search(pattern), step)) = self.step(name) else { return Vec::new() };
        let is_right = pattern.right == Term::Hole;
        let source = if is_right { &pattern.left } else { &pattern.right };
        let is_source =
            |node: &String| matches!(source, Term::Constant(spellings) if spellings.contains(node));
        let (mut nodes, mut seen) = (Vec::new(), HashSet::new());
        for path in written_paths(&pattern.predicate) {
            let Some(hop) = (if is_right { path.last() } else { path.first() }) else { continue };
            let end = if hop.starts_with('~') == is_right { 0 } else { 2 };
            let is_hop = |fact: &&Fact| fact[1] == hop.trim_start_matches('~');
            let ends = step.triples.iter().filter(is_hop).map(|fact| &fact[end]);
            nodes.extend(ends.filter(|&node| !is_source(node) && seen.insert(node)).map(String::as_str));
        }
        nodes
    }
}

/// The ends of a triple in the order in which the graph would store it.
pub(super) fn as_stored(pattern: &Pattern) -> [&Term; 2] {
    let paths = written_paths(&pattern.predicate);
    let is_backward = !paths.is_empty() && paths.iter().flatten().all(|hop| hop.starts_with('~'));
    if is_backward { [&pattern.right, &pattern.left] } else { [&pattern.left, &pattern.right] }
}

fn note<'a>(expression: &'a Expression, truth: bool, wanted: &mut HashMap<&'a str, bool>) {
    match expression {
        Expression::Name(name) => _ = wanted.entry(name).or_insert(truth),
        Expression::Not(inner) => note(inner, !truth, wanted),
        Expression::And(parts) | Expression::Or(parts) => {
            parts.iter().for_each(|part| note(part, truth, wanted))
        }
        _ => {}
    }
}
