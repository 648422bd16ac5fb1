//! The index against a scan of the same triples.

use std::collections::BTreeSet;

use pgr_graph::Direction::{Backward, Forward};
use pgr_graph::{Degree, Graph, GraphError, Index, NodeId, RelationId, Triple};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{seeded, spellings};

/// Low numbers are hubs.
fn number() -> impl Strategy<Value = u32> {
    prop_oneof![0..3u32, 0..200u32]
}

fn is_one_slip(a: &str, b: &str) -> bool {
    let shared = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let (a, b) = (&a.as_bytes()[shared..], &b.as_bytes()[shared..]);
    let swapped = matches!((a, b), ([p, q, a @ ..], [r, s, b @ ..]) if (p, q, a) == (s, r, b));
    a != b && (swapped || a.get(1..) == Some(b) || b.get(1..) == Some(a) || a.get(1..) == b.get(1..))
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn edges_are_those_of_a_scan(
        rows in vec((number(), 0..4u32, number()), 1..600),
        heads in vec(number(), 0..30),
        tails in vec(number(), 0..30),
        limit in 0..150usize,
    ) {
        let graph = Index::from_triples(rows.iter().map(|(h, r, t)| (h.to_string(), r.to_string(), t.to_string())));
        let id = |number: &u32| graph.find_spellings(&[&number.to_string()]).unwrap()[0].first().copied();
        let relation = |number: &u32| {
            RelationId(graph.relations().iter().position(|r| r.spelling == number.to_string()).unwrap() as u32)
        };
        let all: BTreeSet<Triple> = rows
            .iter()
            .map(|(h, r, t)| Triple { head: id(h).unwrap(), relation: relation(r), tail: id(t).unwrap() })
            .collect();
        let scan = |keep: &dyn Fn(&Triple) -> bool| all.iter().copied().filter(keep).collect::<Vec<_>>();
        let [heads, tails] = [heads, tails].map(|numbers| numbers.iter().filter_map(id).collect::<Vec<_>>());

        prop_assert_eq!(graph.summary().triples, all.len() as u64);
        let joining = scan(&|t| heads.contains(&t.head) && tails.contains(&t.tail));
        prop_assert_eq!(graph.between(&heads, &tails).unwrap(), joining);

        let mut degrees = vec![Vec::new(); heads.len()];
        for direction in [Forward, Backward] {
            let ends = |t: &Triple| if direction == Forward { (t.head, t.tail) } else { (t.tail, t.head) };
            for relation in (0..graph.relations().len() as u32).map(RelationId) {
                let mut leading = scan(&|t| t.relation == relation && heads.contains(&ends(t).0));
                for (node, degrees) in heads.iter().zip(&mut degrees) {
                    let edges = leading.iter().filter(|t| ends(t).0 == *node).count() as u64;
                    degrees.extend((edges > 0).then_some(Degree { relation, direction, edges }));
                }
                leading.sort_by_key(ends);
                leading.truncate(limit);
                prop_assert_eq!(graph.edges(&heads, relation, direction, limit).unwrap(), leading);

                let sample = graph.sample(relation, limit).unwrap();
                prop_assert_eq!(sample.len(), scan(&|t| t.relation == relation).len().min(limit));
                prop_assert_eq!(&sample, &scan(&|t| t.relation == relation && sample.contains(t)));
            }
        }
        prop_assert_eq!(graph.degrees(&heads).unwrap(), degrees);
    }

    #[test]
    fn names_are_those_of_a_scan(
        names in prop::collection::btree_set("[ab1]{1,2}( [ab1]{1,2}){0,2}", 0..300),
        keys in vec("[ab1]{1,2}( [ab1]{1,2}){0,2}", 10),
        limit in prop_oneof![0..5usize, Just(usize::MAX)],
    ) {
        let graph = Index::from_triples(names.iter().map(|name| (name, "is", name)));
        let scan = |keep: &dyn Fn(&str) -> bool, limit| {
            names.iter().filter(|name| keep(name)).take(limit).cloned().collect::<Vec<_>>()
        };
        for key in &keys {
            let has_words = |name: &str| key.split(' ').all(|word| name.split(' ').any(|own| own == word));
            let named = spellings(&graph, &graph.find_names(&[key]).unwrap()[0]);
            prop_assert_eq!(named, scan(&|name| name == key, 1));
            prop_assert_eq!(spellings(&graph, &graph.find_words(key, limit).unwrap()), scan(&has_words, limit));
            let near = spellings(&graph, &graph.find_misspelt(key, limit).unwrap());
            prop_assert_eq!(near, scan(&|name| is_one_slip(name, key), limit));
        }
    }
}

#[test]
fn a_sample_is_spread_over_the_relation() {
    let graph = Index::from_triples((100..200).map(|n| (n.to_string(), "is", "number")));
    let heads: Vec<NodeId> =
        graph.sample(RelationId(0), 4).unwrap().iter().map(|triple| triple.head).collect();
    assert_eq!(spellings(&graph, &heads), ["100", "125", "150", "175"]);
}

#[test]
fn an_id_from_another_graph_is_an_error() {
    let graph = Index::from_triples([("a", "r", "b")]);
    assert!(matches!(graph.degrees(&[NodeId(2)]), Err(GraphError::ForeignId(2))));
    assert!(matches!(graph.sample(RelationId(1), 1), Err(GraphError::ForeignId(1))));
}
