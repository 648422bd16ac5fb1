//! Real servers against the file that they serve. `.ci/sparql-servers` starts them.

use std::{env, fs};

use pgr_graph::{
    Direction, Endpoint, Graph, Index, NodeId, ReadOptions, Triple, Value, build_name_index, name_key,
};

use crate::{facts, fixture, load, node, options, spellings};

/// Each server's URL and options. Both also hold a graph that must stay out of sight.
fn servers() -> [(String, ReadOptions); 2] {
    let url = |name| env::var(name).expect("run .ci/sparql-servers");
    let named = options(|options| options.endpoint.named_graphs = vec!["http://example.org/served".into()]);
    [(url("PGR_TEST_OXIGRAPH"), ReadOptions::default()), (url("PGR_TEST_VIRTUOSO"), named)]
}

fn endpoints() -> [Endpoint; 2] {
    servers().map(|(url, options)| Endpoint::open(&url, &options).unwrap())
}

fn file() -> Index {
    load("g.ttl", fs::read(fixture("served.ttl")).unwrap()).unwrap()
}

/// Sorted, and with every blank node spelt alike.
fn comparable(lines: Vec<String>) -> Vec<String> {
    let blanked = |line: &String| {
        line.split('|')
            .map(|part| if part.starts_with("_:") { "_" } else { part })
            .collect::<Vec<_>>()
            .join("|")
    };
    let mut lines: Vec<String> = lines.iter().map(blanked).collect();
    lines.sort();
    lines
}

fn spelt(graph: &dyn Graph, texts: &[&str]) -> Vec<NodeId> {
    graph.find_spellings(texts).unwrap().concat()
}

fn shown(graph: &dyn Graph, triples: &[Triple]) -> Vec<String> {
    let line = |triple: &Triple| {
        let ends = spellings(graph, &[triple.head, triple.tail]);
        format!("{}|{}|{}", ends[0], graph.relations()[triple.relation.0 as usize].spelling, ends[1])
    };
    comparable(triples.iter().map(line).collect())
}

/// The edges within `hops` steps, by way of the degrees.
fn around(graph: &dyn Graph, start: &str, direction: Direction, hops: usize) -> Vec<String> {
    let (mut nodes, mut triples) = (spelt(graph, &[start]), Vec::new());
    for _ in 0..hops {
        let mut step = Vec::new();
        for (node, degrees) in nodes.iter().zip(graph.degrees(&nodes).unwrap()) {
            for degree in degrees.iter().filter(|degree| degree.direction == direction) {
                step.extend(graph.edges(&[*node], degree.relation, direction, usize::MAX).unwrap());
            }
        }
        nodes = step
            .iter()
            .map(|edge| if direction == Direction::Forward { edge.tail } else { edge.head })
            .collect();
        triples.extend(step);
    }
    shown(graph, &triples)
}

#[test]
#[ignore = "needs .ci/sparql-servers"]
fn every_fact_comes_whole_past_the_row_cap() {
    for endpoint in endpoints() {
        assert_eq!(comparable(facts(&endpoint)), comparable(facts(&file())), "{endpoint:?}");
    }
}

#[test]
#[ignore = "needs .ci/sparql-servers"]
fn walks_are_those_of_the_file() {
    let file = file();
    for endpoint in endpoints() {
        for (start, direction) in [
            ("Europa", Direction::Forward),
            ("Jupiter", Direction::Backward),
            ("Tower Town", Direction::Backward),
            ("Ice", Direction::Backward),
        ] {
            let expected = around(&file, start, direction, 3);
            assert!(!expected.is_empty());
            assert_eq!(around(&endpoint, start, direction, 3), expected, "{endpoint:?} {start}");
        }
        let between = |graph: &dyn Graph| {
            let [heads, tails] =
                [["Io", "Titan"], ["Jupiter", "Galileo Galilei"]].map(|names| spelt(graph, &names));
            shown(graph, &graph.between(&heads, &tails).unwrap())
        };
        assert_eq!(between(&endpoint), between(&file), "{endpoint:?}");
    }
}

#[test]
#[ignore = "needs .ci/sparql-servers"]
fn a_limit_above_the_cap_is_reached_and_replies_are_cached() {
    for endpoint in endpoints() {
        let ask = || {
            let moon = spelt(&endpoint, &["Moon"]);
            endpoint
                .edges(&moon, endpoint.degrees(&moon).unwrap()[0][0].relation, Direction::Backward, 30)
                .unwrap()
        };
        let (first, trips) = (ask(), endpoint.round_trips());
        assert_eq!(first.len(), 30);
        assert_eq!((ask(), endpoint.round_trips()), (first, trips));
    }
}

#[test]
#[ignore = "needs .ci/sparql-servers"]
fn names_and_values_are_found_by_look_up() {
    for endpoint in endpoints() {
        endpoint.note_texts(&["Was Anders Ångström there?"]);
        let found = endpoint
            .find_names(&[
                "galileo galilei",
                "den haag",
                &name_key("Anders Ångström"),
                "io",
                "simon marius",
                "decoy",
            ])
            .unwrap();
        assert_eq!(
            spellings(&endpoint, &found.concat()),
            ["Galileo Galilei", "The Hague", "Anders Ångström", "Io", "Simon Marius", "Simon Marius"],
            "{endpoint:?}"
        );
        for (claimed, stored) in
            [("1564", "1564-02-15"), ("August 1814", "1814-08-13"), ("1821.6", "1821.6"), ("2575", "2575")]
        {
            let found = endpoint.find_values(&Value::parse(claimed).unwrap(), 9).unwrap();
            assert_eq!(spellings(&endpoint, &found), [stored], "{endpoint:?}");
        }
        assert_eq!(spelt(&endpoint, &["\" } #", "a\\", "> <", "two\nlines"]), []);
    }
}

#[test]
#[ignore = "needs .ci/sparql-servers"]
fn a_local_index_finds_typos_short_names_and_any_literal() {
    let folder = tempfile::tempdir().unwrap();
    let names = folder.path().join("names.pgr");
    for (url, mut options) in servers() {
        build_name_index(&url, &names, &options).unwrap();
        assert!(pgr_graph::open(&names, &options).is_err());
        options.endpoint.names = Some(names.clone());
        let endpoint = Endpoint::open(&url, &options).unwrap();
        assert_eq!(spellings(&endpoint, &endpoint.find_misspelt("ganymeed", 9).unwrap()), ["Ganymede"]);
        assert_eq!(spellings(&endpoint, &endpoint.find_words("angstrom", 9).unwrap()), ["Anders Ångström"]);
        assert_eq!(
            spellings(&endpoint, &endpoint.find_values(&Value::Number(1629.0), 9).unwrap()),
            ["14 April 1629"]
        );
        let motto = node(&endpoint, "Eppur si \"muove\" } #").spelling;
        assert_eq!(
            around(&endpoint, &motto, Direction::Backward, 1),
            [format!("Galileo Galilei|motto|{motto}")]
        );
    }
}

#[test]
#[ignore = "needs .ci/sparql-servers"]
fn virtuoso_takes_a_password_as_a_digest() {
    let [_, (url, mut options)] = servers();
    // The account that every new database has.
    options.endpoint.credentials = Some(pgr_graph::Credentials::Basic("dba".into(), "dba".into()));
    let endpoint = Endpoint::open(&format!("{url}-auth"), &options).unwrap();
    assert_eq!(node(&endpoint, "Io").spelling, "Io");
}
