//! What the claim wants of each step, beside what the step found.

use std::collections::{HashMap, HashSet};

use pgr_execute::written_paths;
use pgr_graph::name_key;
use pgr_program::{Conclusion, Expression, Operation, Pattern, Program, Term};

use super::ranges::{self, Range};
use crate::{Fact, Outcome, Record, StepRecord, Verdict};

pub(crate) struct Reading<'a> {
    pub(crate) record: &'a Record,
    pub(crate) steps: Vec<(&'a Operation, &'a StepRecord)>,
    pub(crate) ranges: Vec<Range<'a>>,
    /// For each step that an expression names, whether it must be true or false.
    wanted: HashMap<&'a str, bool>,
    /// The position of each fact of the evidence.
    evidence: HashMap<&'a Fact, usize>,
}

impl<'a> Reading<'a> {
    pub(crate) fn new(record: &'a Record, program: &'a Program) -> Self {
        let outcome = |name: &str| record.steps.iter().find(|step| step.name == name);
        let steps = program.steps.iter().filter_map(|step| Some((&step.operation, outcome(&step.name)?)));
        let evidence = record.evidence.iter().enumerate().rev().map(|(at, fact)| (fact, at)).collect();
        let mut reading =
            Self { record, steps: steps.collect(), ranges: Vec::new(), wanted: HashMap::new(), evidence };
        if let Conclusion::Verify(expression) | Conclusion::Answer { condition: Some(expression), .. } =
            &program.conclusion
        {
            note(expression, true, &mut reading.wanted);
            reading.ranges = ranges::find(&reading, expression);
        }
        reading
    }

    pub(crate) fn step(&self, name: &str) -> Option<(&'a Operation, &'a StepRecord)> {
        self.steps.iter().copied().find(|(_, step)| step.name == name)
    }

    /// Whether the step came out against the claim.
    pub(crate) fn disagrees(&self, step: &StepRecord) -> bool {
        let wanted = self.wanted.get(&*step.name);
        matches!(
            (step.outcome, wanted),
            (Some(Outcome::True), Some(false)) | (Some(Outcome::False), Some(true))
        )
    }

    /// The evidence by which the step refutes the claim, if it does.
    pub(crate) fn refutation(&self, operation: &Operation, step: &'a StepRecord) -> Option<Vec<&'a Fact>> {
        if self.record.verdict != Some(Verdict::Refuted) || !self.disagrees(step) {
            return None;
        }
        let sources = match operation {
            Operation::Compare(left, _, right) => {
                [left, right].into_iter().flat_map(|side| self.sources(side)).collect()
            }
            // "Has no moons" is refuted by a thing that it has and that is a moon, and by neither fact alone.
            Operation::Search(pattern) | Operation::Match(pattern) if step.outcome == Some(Outcome::True) => {
                let mut steps = Vec::new();
                self.denied_searches(pattern, &mut steps);
                steps.push(step);
                steps
            }
            _ => vec![step],
        };
        let facts = sources.into_iter().flat_map(|step| &step.triples);
        Some(facts.filter(|fact| self.evidence.contains_key(fact)).collect())
    }

    /// Adds the SEARCHes that lead to a triple's variables, unless the claim says that they find something.
    fn denied_searches(&self, pattern: &Pattern, steps: &mut Vec<&'a StepRecord>) {
        for end in [&pattern.left, &pattern.right] {
            let Term::Variable(name) = end else { continue };
            let Some((Operation::Search(search), step)) = self.step(name) else { continue };
            let is_affirmed = self.steps.iter().any(|(operation, other)| {
                let uses_it = match operation {
                    Operation::Search(pattern) | Operation::Match(pattern) => {
                        [&pattern.left, &pattern.right].contains(&end)
                    }
                    Operation::Compare(left, _, right) => [left, right].contains(&end),
                    _ => false,
                };
                (uses_it || other.name == *name) && self.wanted.get(&*other.name) == Some(&true)
            });
            if !is_affirmed && steps.iter().all(|known| known.name != *name) {
                self.denied_searches(search, steps);
                steps.push(step);
            }
        }
    }

    /// Where a fact stands in the evidence, which lists one path after another.
    pub(crate) fn position(&self, fact: &Fact) -> usize {
        self.evidence.get(fact).copied().unwrap_or(usize::MAX)
    }

    pub(crate) fn range(&self, step: &StepRecord) -> Option<&Range<'a>> {
        self.ranges.iter().find(|range| range.has(step))
    }

    /// Where the claim names a constant.
    pub(crate) fn mention(&self, term: &Term) -> Option<[usize; 2]> {
        let Term::Constant(spellings) = term else { return None };
        let mut mentions = self.record.mentions.iter().filter(|mention| mention.span[0] < mention.span[1]);
        let found = mentions.find(|mention| {
            spellings.iter().any(|spelling| {
                mention.nodes.contains(spelling) || name_key(spelling) == name_key(&mention.text)
            })
        });
        found.map(|mention| mention.span)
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
    pub(crate) fn bindings(&self, name: &str) -> Vec<&'a str> {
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
pub(crate) fn as_stored(pattern: &Pattern) -> [&Term; 2] {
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
