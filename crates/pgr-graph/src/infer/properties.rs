//! Which relations imply which, by `rdfs:subPropertyOf` and `owl:inverseOf`.

use std::collections::{HashMap, HashSet};

use super::{INVERSE, SUBPROPERTY, find, identifier};
use crate::graph::distinct;
use crate::label::LabelRole;
use crate::term::relation_of;
use crate::{Direction, Graph, GraphError, Node, NodeId, Relation, RelationId, Triple};

/// Editors put every property under one of these, which say nothing.
const TOP_PROPERTIES: &str = "http://www.w3.org/2002/07/owl#top";

/// A stored fact by which one property's edges are the `other`'s too, or the other way round.
#[derive(Clone, Copy)]
struct Rule<T> {
    other: T,
    flips: bool,
    fact: Triple,
}

type Rules = HashMap<RelationId, Vec<Rule<RelationId>>>;

/// A relation that rules lead to.
#[derive(Clone, Copy)]
pub(super) struct Reached {
    pub(super) relation: RelationId,
    is_flipped: bool,
    /// The position of the one before it, and the rule between them.
    pub(super) after: Option<(usize, Triple)>,
}

impl Reached {
    pub(super) fn turn(&self, direction: Direction) -> Direction {
        if self.is_flipped { direction.reversed() } else { direction }
    }
}

pub(super) struct Properties {
    /// The stored relations, and then those that only have implied edges.
    pub(super) relations: Vec<Relation>,
    wider: Rules,
    narrower: Rules,
}

impl Properties {
    pub(super) fn read(graph: &dyn Graph) -> Result<Self, GraphError> {
        let mut relations = graph.relations().to_vec();
        let rules = rules(graph)?;
        let others = rules.values().flatten().map(|rule| rule.other);
        let nodes = distinct(&Vec::from_iter(others.chain(rules.keys().copied()))).into_owned();
        let described: HashMap<NodeId, Node> = nodes.iter().copied().zip(graph.nodes(&nodes)?).collect();
        let key = |node: &NodeId| described[node].iri.as_deref().unwrap_or(&described[node].spelling);

        let mut ids: HashMap<&str, RelationId> =
            graph.relations().iter().map(identifier).zip((0..).map(RelationId)).collect();
        // An ontology declares far more than a graph uses, so only what a stored relation implies is added.
        let mut open: Vec<NodeId> =
            nodes.iter().copied().filter(|node| ids.contains_key(key(node))).collect();
        let (mut wider, mut narrower) = (Rules::new(), Rules::new());
        while let Some(node) = open.pop() {
            let own = ids[key(&node)];
            for &Rule { other, flips, fact } in rules.get(&node).into_iter().flatten() {
                let is_label = LabelRole::of(key(&other), &[]).is_some_and(|role| !role.is_also_edge());
                if is_label || key(&other).starts_with(TOP_PROPERTIES) {
                    continue;
                }
                let other = *ids.entry(key(&other)).or_insert_with(|| {
                    open.push(other);
                    relations.push(relation_of(&described[&other]));
                    RelationId(relations.len() as u32 - 1)
                });
                wider.entry(own).or_default().push(Rule { other, flips, fact });
                narrower.entry(other).or_default().push(Rule { other: own, flips, fact });
            }
        }
        Ok(Self { relations, wider, narrower })
    }

    /// The relations whose edges are `relation`'s: itself, and then the others, nearest first.
    pub(super) fn sources(&self, relation: RelationId) -> Vec<Reached> {
        follow(&self.narrower, [relation])
    }

    /// These relations, and those that have their edges.
    pub(super) fn implied_by(&self, relations: impl IntoIterator<Item = RelationId>) -> Vec<Reached> {
        follow(&self.wider, relations)
    }
}

/// For each property's node, the properties that have its edges.
fn rules(graph: &dyn Graph) -> Result<HashMap<NodeId, Vec<Rule<NodeId>>>, GraphError> {
    let mut rules: HashMap<NodeId, Vec<_>> = HashMap::new();
    for (standard, flips) in [(SUBPROPERTY, false), (INVERSE, true)] {
        let Some(relation) = find(graph.relations(), standard) else { continue };
        for fact in graph.sample(relation, usize::MAX)? {
            rules.entry(fact.head).or_default().push(Rule { other: fact.tail, flips, fact });
            if flips {
                rules.entry(fact.tail).or_default().push(Rule { other: fact.head, flips, fact });
            }
        }
    }
    Ok(rules)
}

fn follow(rules: &Rules, starts: impl IntoIterator<Item = RelationId>) -> Vec<Reached> {
    let start = |relation| Reached { relation, is_flipped: false, after: None };
    let mut found: Vec<Reached> = starts.into_iter().map(start).collect();
    if !found.iter().any(|start| rules.contains_key(&start.relation)) {
        return found;
    }
    let mut seen: HashSet<_> = found.iter().map(|start| (start.relation, false)).collect();
    let mut at = 0;
    while let Some(&Reached { relation, is_flipped, .. }) = found.get(at) {
        for rule in rules.get(&relation).into_iter().flatten() {
            let is_flipped = is_flipped != rule.flips;
            if seen.insert((rule.other, is_flipped)) {
                found.push(Reached { relation: rule.other, is_flipped, after: Some((at, rule.fact)) });
            }
        }
        at += 1;
    }
    found
}
