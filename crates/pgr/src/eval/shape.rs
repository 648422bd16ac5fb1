//! The shape of a claim's graph, from a row's gold fields and from a program.

use std::collections::{BTreeMap, BTreeSet};

use pgr_graph::{Value as Amount, name_key};
use pgr_program::{Operation, Predicate, Program, Term};
use serde_json::Value;

use crate::Row;

/// For each entity, the relations along each way from it to another entity, or to a loose end.
pub(super) struct Paths(BTreeMap<String, Vec<Vec<String>>>);

/// How many triples the claim states, from its `triples` (a list or a number), or else its `paths`.
pub(super) fn triples(row: &Row) -> Option<u64> {
    match row.field("triples") {
        Some(Value::Array(triples)) => Some(triples.len() as u64),
        Some(count) => count.as_u64(),
        None => Paths::of(row).map(|paths| paths.triples()),
    }
}

impl Paths {
    pub(super) fn of(row: &Row) -> Option<Self> {
        serde_json::from_value(row.field("paths")?.clone())
            .ok()
            .filter(|paths: &BTreeMap<_, _>| !paths.is_empty())
            .map(Self)
    }

    /// The paths that leave an entity by one edge span a branch. Each entity on the branch lists all of
    /// it, so each counts a share.
    fn triples(&self) -> u64 {
        let mut triples = 0.0;
        for paths in self.0.values() {
            let mut branches: BTreeMap<&String, Vec<&Vec<String>>> = BTreeMap::new();
            for path in paths {
                match path.as_slice() {
                    [] => {}
                    [_] => triples += 0.5,
                    [first, ..] => branches.entry(first).or_default().push(path),
                }
            }
            for branch in branches.values() {
                // Two paths may end in the same relation, and still at two entities.
                let inner: BTreeSet<&[String]> =
                    branch.iter().flat_map(|p| (1..p.len()).map(|end| &p[..end])).collect();
                triples += (inner.len() + branch.len()) as f64 / (branch.len() + 1) as f64;
            }
        }
        (triples + 0.01).round() as u64
    }

    /// Whether each entity is as many hops from its neighbours in `program` as in the claim.
    pub(super) fn fit(&self, program: &Program) -> bool {
        let edges = edges(program);
        self.0.iter().all(|(entity, paths)| {
            let mut gold: Vec<usize> = paths.iter().map(Vec::len).collect();
            let is_entity = |end: &&Term| matches!(end, Term::Constant(texts) if texts.iter().any(|t| is_same(t, entity)));
            let start = edges.iter().flat_map(|(ends, _)| ends).find(is_entity);
            let mut given = start.map(|start| lengths(&edges, start, &mut vec![start])).unwrap_or_default();
            gold.sort_unstable();
            given.sort_unstable();
            gold == given
        })
    }
}

/// Where a row has no paths, as in FactKG's test split: whether `program` uses each entity, and has a variable only
/// where that `kind` of claim has something unnamed. `None` for a kind that is not FactKG's.
pub(super) fn fits_kind(program: &Program, kind: &str, entities: &[String]) -> Option<bool> {
    let ends = Vec::from_iter(edges(program).into_iter().flat_map(|(ends, _)| ends));
    let has_variable = ends.iter().any(|end| matches!(end, Term::Variable(_)));
    let is_used = |entity: &String| {
        ends.iter()
            .any(|end| matches!(end, Term::Constant(texts) if texts.iter().any(|text| is_same(text, entity))))
    };
    let has_shape = match kind {
        "one-hop" | "conjunction" => !has_variable,
        "multi-hop" | "existence" => has_variable,
        "negation" => true,
        _ => return None,
    };
    Some(has_shape && entities.iter().all(is_used))
}

fn is_same(text: &str, entity: &str) -> bool {
    name_key(text) == name_key(entity)
        || Amount::parse(text).is_some_and(|value| Amount::parse(entity) == Some(value))
}

/// Two ends, and the hops between them.
type Edge = ([Term; 2], usize);

fn edges(program: &Program) -> Vec<Edge> {
    let mut edges: Vec<Edge> = Vec::new();
    for step in &program.steps {
        let (Operation::Search(pattern) | Operation::Match(pattern)) = &step.operation else { continue };
        let ends = [&pattern.left, &pattern.right].map(|end| match end {
            Term::Hole | Term::Any => Term::Variable(step.name.clone()),
            end => end.clone(),
        });
        let hops = match &pattern.predicate {
            Predicate::Paths(paths) => paths.iter().map(Vec::len).min().unwrap_or(1),
            _ => 1,
        };
        // The paper says "there is one" with a SEARCH and a MATCH of the same triple.
        let is_restated = |(known, _): &Edge| ends.iter().all(|end| known.contains(end));
        if !(ends.iter().any(|end| matches!(end, Term::Variable(_))) && edges.iter().any(is_restated)) {
            edges.push((ends, hops));
        }
    }
    edges
}

/// The length of each way from `from` through variables, to a constant or a loose end.
fn lengths<'a>(edges: &'a [Edge], from: &Term, visited: &mut Vec<&'a Term>) -> Vec<usize> {
    let mut found = Vec::new();
    for (ends, hops) in edges.iter().filter(|(ends, _)| ends.contains(from)) {
        let Some(next) = ends.iter().find(|end| !visited.contains(end)) else { continue };
        let mut onward = Vec::new();
        if matches!(next, Term::Variable(_)) {
            visited.push(next);
            onward = lengths(edges, next, visited);
        }
        found.extend(if onward.is_empty() {
            vec![*hops]
        } else {
            onward.iter().map(|rest| hops + rest).collect()
        });
    }
    found
}
