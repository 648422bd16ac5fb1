//! Inference on demand, against applying each rule until nothing is new.

use std::collections::BTreeSet;
use std::sync::Arc;

use pgr_graph::Direction::{Backward, Forward};
use pgr_graph::{Graph, Index, Inferred, NodeId, RelationId, Triple};

type Facts = BTreeSet<[String; 3]>;

const TYPE: &str = "rdf:type";
const SUBCLASS: &str = "rdfs:subClassOf";
const SUBPROPERTY: &str = "rdfs:subPropertyOf";
const INVERSE: &str = "owl:inverseOf";
const SAME: &str = "owl:sameAs";

fn closure(mut facts: Facts) -> Facts {
    loop {
        let mut new = Vec::new();
        for [a, r, b] in &facts {
            new.extend([SAME, INVERSE].contains(&&**r).then_some([b, r, a]));
            for [c, s, d] in &facts {
                let goes_on = matches!(
                    (&**r, &**s),
                    (TYPE | SUBCLASS, SUBCLASS) | (SUBPROPERTY, SUBPROPERTY) | (_, SAME)
                );
                new.extend((goes_on && b == c).then_some([a, r, d]));
                new.extend((s == SAME && a == c).then_some([d, r, b]));
                new.extend((s == SUBPROPERTY && r == c).then_some([a, d, b]));
                new.extend((s == INVERSE && r == c).then_some([b, d, a]));
            }
        }
        let new = Vec::from_iter(
            new.into_iter().map(|fact| fact.map(String::clone)).filter(|fact| !facts.contains(fact)),
        );
        if new.is_empty() {
            return facts;
        }
        facts.extend(new);
    }
}

fn random_facts(random: &mut fastrand::Rng) -> Facts {
    let mut facts = Facts::new();
    for _ in 0..random.usize(3..11) {
        let relation =
            random.choice(["p", "q", "r", TYPE, SUBCLASS, SUBCLASS, SAME, SUBPROPERTY, INVERSE]).unwrap();
        let is_rule = [SUBPROPERTY, INVERSE].contains(&relation);
        let [head, tail] =
            [(); 2].map(|()| random.char(if is_rule { 'p'..='s' } else { 'A'..='F' }).to_string());
        if head != tail || relation != SAME {
            facts.insert([head, relation.to_owned(), tail]);
        }
    }
    facts
}

fn spelt(graph: &dyn Graph, triples: &[Triple]) -> Facts {
    graph.spellings(triples).unwrap().into_iter().collect()
}

#[test]
fn look_ups_give_what_the_rules_give_and_the_grounds_imply_it() {
    let mut inferred = 0;
    for seed in 0..200 {
        let stored = random_facts(&mut fastrand::Rng::with_seed(seed));
        let index = Index::from_triples(stored.iter().map(|[head, relation, tail]| (head, relation, tail)));
        let nodes = Vec::from_iter((0..index.summary().nodes).map(NodeId));
        let graph = Inferred::over(Arc::new(index)).unwrap();
        let Some(inference) = graph.inference() else { continue };
        let mut expected = closure(stored.clone());
        // That two relations are inverses is used both ways, but is a fact only as it is stored.
        expected.retain(|fact| fact[1] != INVERSE || stored.contains(fact));
        let all = graph.between(&nodes, &nodes).unwrap();
        assert_eq!(spelt(&*graph, &all), expected, "{stored:?}");

        let stands = |node| inference.representative(node).unwrap() == node;
        for (relation, own) in (0..).map(RelationId).zip(graph.relations()) {
            let of_relation = || all.iter().copied().filter(|edge| edge.relation == relation);
            let is_shown = |far| stands(far) || own.spelling == SAME;
            let whole = Vec::from_iter(of_relation().filter(|edge| stands(edge.head) && is_shown(edge.tail)));
            assert_eq!(graph.sample(relation, usize::MAX).unwrap(), whole, "{stored:?}");
            assert_eq!(graph.sample(relation, 2).unwrap().len(), whole.len().min(2), "{stored:?}");
            for (&node, direction) in nodes.iter().flat_map(|node| [(node, Forward), (node, Backward)]) {
                let leads = |edge: &Triple| match direction {
                    Forward => edge.head == node && is_shown(edge.tail),
                    Backward => edge.tail == node && is_shown(edge.head),
                };
                let mut edges = graph.edges(&[node], relation, direction, usize::MAX).unwrap();
                edges.sort();
                assert_eq!(edges, Vec::from_iter(of_relation().filter(leads)), "{stored:?}");
                assert_eq!(graph.edges(&[node], relation, direction, 2).unwrap().len(), edges.len().min(2));
                let degrees = graph.degrees(&[node]).unwrap().concat();
                let degree =
                    degrees.iter().find(|own| (own.relation, own.direction) == (relation, direction));
                assert_eq!(degree.is_some(), !edges.is_empty(), "{stored:?}");
                let bound = match inference.is_chained(relation) {
                    true => inference.count(node, relation, direction).unwrap().0,
                    false => degree.map_or(0, |degree| degree.edges as usize),
                };
                assert!(bound >= edges.len() && (bound == 0) == edges.is_empty(), "{stored:?}");
            }
        }
        for edge in all {
            let (shown, grounds) = inference.grounds(edge, &[]).unwrap();
            let (fact, grounds) = (spelt(&*graph, &[edge]), spelt(&*graph, &grounds));
            assert!(shown == edge && grounds.is_subset(&stored), "{stored:?}");
            inferred += usize::from(grounds != fact);
            assert!(fact.is_subset(&closure(grounds)), "{fact:?} in {stored:?}");
        }
    }
    assert!(inferred > 500, "{inferred}");
}
