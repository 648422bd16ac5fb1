//! The nodes and edges of a proof.

use std::collections::{HashMap, HashSet};

use pgr_graph::name_key;
use pgr_program::{Comparison, Operation, Pattern, Term};

use super::reading::{Reading, as_stored};
use super::{Edge, Node, Role};
use crate::{Fact, Outcome, StepRecord};

/// How many bindings of a variable get their own missing edge.
const BINDINGS: usize = 5;

pub(super) fn draw(reading: &Reading<'_>) -> (Vec<Node>, Vec<Edge>) {
    let mut canvas = Canvas { reading, nodes: Vec::new(), edges: Vec::new(), positions: HashMap::new() };
    let refutations =
        reading.steps.iter().filter_map(|&(operation, step)| reading.refutation(operation, step));
    let refuting: HashSet<&Fact> = refutations.flatten().collect();
    let mut drawn = HashSet::new();
    for &(_, step) in &reading.steps {
        for fact in step.triples.iter().filter(|&fact| drawn.insert(fact)) {
            let role = match step.outcome {
                _ if refuting.contains(fact) => Role::Contradicting,
                Some(Outcome::True | Outcome::False) if !reading.disagrees(step) => Role::Supporting,
                _ => Role::Related,
            };
            let [head, tail] =
                [&fact[0], &fact[2]].map(|end| canvas.node(Key::Spelling(end.clone()), end, true));
            canvas.edges.push(Edge { head, tail, label: fact[1].clone(), role, step: step.name.clone() });
        }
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
            ) => {
                canvas.compared([left, right], sign(*comparison, outcome == Outcome::True), step);
            }
            _ => {}
        }
    }
    (canvas.nodes, canvas.edges)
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
            self.nodes.push(Node { label: label.to_owned(), found });
            self.nodes.len() - 1
        })
    }

    fn ends(&mut self, term: &Term, step: &StepRecord) -> Vec<usize> {
        let (spellings, sought) = match term {
            Term::Constant(spellings) => (vec![self.as_found(spellings)], &step.name),
            Term::Value { amount, unit, .. } => {
                let words = Vec::from_iter([amount.to_string()].into_iter().chain(unit.clone()));
                (vec![words.join(" ")], &step.name)
            }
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

    fn join(&mut self, ends: [&Term; 2], label: &str, role: Role, step: &StepRecord) {
        let [heads, tails] = ends.map(|end| self.ends(end, step));
        for (head, tail) in heads.iter().flat_map(|&head| tails.iter().map(move |&tail| (head, tail))) {
            // A step may fail for one binding and hold for another.
            let is_fact = |edge: &Edge| (edge.head, edge.tail, &*edge.label) == (head, tail, label);
            if !self.edges.iter().any(is_fact) {
                self.edges.push(Edge { head, tail, label: label.to_owned(), role, step: step.name.clone() });
            }
        }
    }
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
