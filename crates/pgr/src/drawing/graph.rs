//! The nodes and edges of a proof.

use std::collections::{HashMap, HashSet};

use pgr_graph::name_key;
use pgr_program::{Comparison, Operation, Pattern, Term};

use super::labels::shortened;
use super::{Edge, Node, Role};
use crate::record::ranges::Range;
use crate::record::reading::{Reading, as_stored};
use crate::{Fact, Outcome, StepRecord};

/// How many bindings of a variable get their own missing edge.
const BINDINGS: usize = 5;

pub(super) fn draw(reading: &Reading<'_>) -> (Vec<Node>, Vec<Edge>) {
    let mut canvas = Canvas { reading, nodes: Vec::new(), edges: Vec::new(), positions: HashMap::new() };
    let refutations =
        reading.steps.iter().filter_map(|&(operation, step)| reading.refutation(operation, step));
    let refuting: HashSet<&Fact> = refutations.flatten().collect();
    let (mut facts, mut seen) = (Vec::new(), HashSet::new());
    for &(operation, step) in &reading.steps {
        let new = step.triples.iter().filter(|&fact| !lists_row(operation, fact) && seen.insert(fact));
        facts.extend(new.map(|fact| (fact, step)));
    }
    facts.sort_by_key(|(fact, _)| reading.position(fact));
    for (fact, step) in facts {
        let role = match step.outcome {
            _ if refuting.contains(fact) => Role::Contradicting,
            Some(Outcome::True | Outcome::False) if !reading.disagrees(step) => Role::Supporting,
            _ => Role::Related,
        };
        let [head, tail] = [&fact[0], &fact[2]].map(|end| canvas.node(Key::Spelling(end.clone()), end, true));
        canvas.edges.push(Edge {
            head,
            tail,
            label: fact[1].clone(),
            short: None,
            role,
            step: step.name.clone(),
        });
    }
    for &(operation, step) in &reading.steps {
        match (operation, step.outcome) {
            (
                Operation::Search(pattern) | Operation::Match(pattern),
                Some(Outcome::False | Outcome::Unknown),
            ) => {
                canvas.missing(pattern, step);
            }
            (
                Operation::Compare(left, comparison, right),
                Some(outcome @ (Outcome::True | Outcome::False)),
            ) if reading.range(step).is_none() => {
                canvas.compared([left, right], sign(*comparison, outcome == Outcome::True), step);
            }
            _ => {}
        }
    }
    reading.ranges.iter().for_each(|range| canvas.ranged(range));
    let Canvas { mut nodes, mut edges, .. } = canvas;
    let short = shortened(nodes.iter().map(|node| &node.label));
    nodes.iter_mut().for_each(|node| node.short = short.get(&node.label).cloned());
    let short = shortened(edges.iter().map(|edge| &edge.label));
    edges.iter_mut().for_each(|edge| edge.short = short.get(&edge.label).cloned());
    (nodes, edges)
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Spelling(String),
    /// What the step of this name looked for.
    Sought(String),
}

struct Canvas<'a> {
    reading: &'a Reading<'a>,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    positions: HashMap<Key, usize>,
}

impl Canvas<'_> {
    fn node(&mut self, key: Key, label: &str, found: bool) -> usize {
        *self.positions.entry(key).or_insert_with(|| {
            self.nodes.push(Node { label: label.to_owned(), short: None, found });
            self.nodes.len() - 1
        })
    }

    fn ends(&mut self, term: &Term, step: &StepRecord) -> Vec<usize> {
        let (spellings, sought) = match term {
            Term::Constant(spellings) => (vec![self.as_found(spellings)], &step.name),
            Term::Value { .. } => (vec![written(term)], &step.name),
            Term::Variable(name) => {
                (self.reading.bindings(name).into_iter().take(BINDINGS).map(str::to_owned).collect(), name)
            }
            _ => (Vec::new(), &step.name),
        };
        if spellings.is_empty() {
            return vec![self.node(Key::Sought(sought.clone()), "?", false)];
        }
        spellings.iter().map(|spelling| self.node(Key::Spelling(spelling.clone()), spelling, false)).collect()
    }

    /// A program may name a node loosely, or by its IRI. The facts have its spelling.
    fn as_found(&self, spellings: &[String]) -> String {
        let labels = || self.nodes.iter().map(|node| &node.label);
        let key = |text: &String| {
            name_key(if text.contains("://") { text.rsplit(['/', '#']).next().unwrap_or(text) } else { text })
        };
        let keys: Vec<String> = spellings.iter().map(key).collect();
        let found = labels()
            .find(|label| spellings.contains(label))
            .or_else(|| labels().find(|label| keys.contains(&key(label))));
        found.or(spellings.first()).cloned().unwrap_or_default()
    }

    fn missing(&mut self, pattern: &Pattern, step: &StepRecord) {
        let mut names: Vec<String> = Vec::new();
        for path in step.relations.iter().flatten() {
            let name = Vec::from_iter(path.iter().map(|hop| hop.trim_start_matches('~'))).join("/");
            if !names.contains(&name) {
                names.push(name);
            }
        }
        let label = match (&names[..], &step.phrase) {
            ([] | [_, _, _, ..], Some(phrase)) => phrase.clone(),
            _ => names.join(" or "),
        };
        self.join(as_stored(pattern), &label, Role::Missing, step);
    }

    fn compared(&mut self, sides: [&Term; 2], sign: &str, step: &StepRecord) {
        // With a count there is no node to compare, and with several bindings no telling which pair it was.
        let is_one =
            |side: &&Term| !matches!(side, Term::Variable(name) if self.reading.bindings(name).len() != 1);
        if sides.iter().all(is_one) {
            self.join(sides, sign, Role::Compared, step);
        }
    }

    fn ranged(&mut self, range: &Range<'_>) {
        let Range { variable, steps, bounds, mention } = *range;
        let sign = match steps.map(|step| step.outcome) {
            [Some(Outcome::True), Some(Outcome::True)] => "fits",
            [Some(Outcome::False), _] | [_, Some(Outcome::False)] => "does not fit",
            _ => return,
        };
        let words =
            mention.map(|mention| &mention.text).or(steps.iter().find_map(|step| step.phrase.as_ref()));
        let label = words.cloned().unwrap_or_else(|| bounds.map(written).join(" to "));
        let failed = steps.into_iter().find(|step| step.outcome == Some(Outcome::False));
        self.compared([variable, &Term::Constant(vec![label])], sign, failed.unwrap_or(steps[0]));
    }

    fn join(&mut self, ends: [&Term; 2], label: &str, role: Role, step: &StepRecord) {
        let [heads, tails] = ends.map(|end| self.ends(end, step));
        for (head, tail) in heads.iter().flat_map(|&head| tails.iter().map(move |&tail| (head, tail))) {
            // A step may fail for one binding and hold for another.
            let is_fact = |edge: &Edge| (edge.head, edge.tail, &*edge.label) == (head, tail, label);
            if !self.edges.iter().any(is_fact) {
                self.edges.push(Edge {
                    head,
                    tail,
                    label: label.to_owned(),
                    short: None,
                    role,
                    step: step.name.clone(),
                });
            }
        }
    }
}

/// A constant or a value, in words.
fn written(term: &Term) -> String {
    match term {
        Term::Value { amount, unit: Some(unit), .. } => format!("{amount} {unit}"),
        Term::Value { amount, .. } => amount.to_string(),
        Term::Constant(spellings) => spellings.join(" or "),
        _ => String::new(),
    }
}

/// Whether the fact is a row's naming cell, which only lists the row and leads back to it.
fn lists_row(operation: &Operation, [head, _, tail]: &Fact) -> bool {
    head == tail && matches!(operation, Operation::Search(pattern) if pattern.right == Term::Any)
}

/// The sign that does hold.
fn sign(comparison: Comparison, holds: bool) -> &'static str {
    let [yes, no] = match comparison {
        Comparison::Equal => ["=", "≠"],
        Comparison::NotEqual => ["≠", "="],
        Comparison::Less => ["<", "≥"],
        Comparison::AtMost => ["≤", ">"],
        Comparison::Greater => [">", "≤"],
        Comparison::AtLeast => ["≥", "<"],
    };
    if holds { yes } else { no }
}
