//! Writing indexes, and opening those of every format version.

use std::path::Path;
use std::{fs, thread};

use pgr_graph::{Graph, GraphError, Index, ReadOptions, Summary, Value, build_index, open};

use crate::{facts, fixture, load, node, spellings};

fn build(input: &Path, output: &Path) -> Result<Summary, GraphError> {
    build_index(&[input.into()], output, &ReadOptions::default())
}

#[test]
fn an_index_of_version_1_still_answers() {
    // The first lacks every optional section.
    for name in ["v1.pgr", "v1-hashes.pgr"] {
        assert_answers(&*open(&fixture(name), &ReadOptions::default()).unwrap());
    }
}

fn assert_answers(graph: &dyn Graph) {
    assert_eq!(facts(graph), facts(&load("v1.ttl", fs::read(fixture("v1.ttl")).unwrap()).unwrap()));
    assert_eq!(facts(graph).len(), 21);
    assert_eq!(node(graph, "Galileo Galilei").names, ["Galileo Galilei", "Galileo"]);
    assert_eq!(node(graph, "-171").value, Some(Value::Number(-171.0)));
    assert_eq!(graph.relations()[0].names, ["discovered by", "found by"]);
    assert_eq!(spellings(graph, &graph.find_values(&Value::Number(1564.0), 9).unwrap()), ["1564-02-15"]);
    assert_eq!(spellings(graph, &graph.find_words("galilei", 9).unwrap()), ["Galileo Galilei"]);
    assert_eq!(spellings(graph, &graph.find_misspelt("titna", 9).unwrap()), ["Titan"]);
    for name in ["Anders Ångström", "Uppsala's Observatory & Univ. (U.U.)"] {
        assert_eq!(graph.find_names(&[&pgr_graph::name_key(name)]).unwrap()[0].len(), 1, "{name}");
    }
    let jupiter = &graph.find_spellings(&["Jupiter"]).unwrap()[0];
    assert_eq!(graph.degrees(jupiter).unwrap()[0][0].edges, 4);
}

#[test]
fn a_later_version_is_refused_by_number() {
    let folder = tempfile::tempdir().unwrap();
    let mut bytes = fs::read(fixture("v1.pgr")).unwrap();
    bytes[8] = 99;
    fs::write(folder.path().join("g.pgr"), bytes).unwrap();
    let result = Index::open(folder.path().join("g.pgr"));
    assert!(matches!(result, Err(GraphError::UnknownVersion { version: 99, .. })));
}

#[test]
fn a_failed_build_leaves_the_old_index_and_the_input() {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("g.csv"), folder.path().join("g.pgr"));
    fs::write(&input, "a,r,b\n").unwrap();
    let summary = build(&input, &output).unwrap();
    assert!(build(&input, &input).unwrap_err().to_string().contains("would replace its input"));
    assert!(matches!(build(&input, &folder.path().join("absent/g.pgr")), Err(GraphError::Write { .. })));
    fs::write(&input, "a,r,b\nbroken\n").unwrap();
    assert!(matches!(build(&input, &output), Err(GraphError::BadLine { line: 2, .. })));
    assert_eq!(Index::open(&output).unwrap().summary(), summary);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn writers_at_once_all_succeed_and_leave_an_open_index_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("g.csv"), folder.path().join("g.pgr"));
    fs::write(&input, "a,r,b\n").unwrap();
    build(&input, &output).unwrap();
    let old = Index::open(&output).unwrap();
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| build(&fixture("v1.ttl"), &output).unwrap());
        }
    });
    assert_eq!(facts(&old), ["a|r|b"]);
    assert_eq!(Index::open(&output).unwrap().summary().triples, 21);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn the_example_graph_loads_whole() {
    let text = include_str!("../../../../examples/space.tsv");
    assert_eq!(load("space.tsv", text).unwrap().summary().triples, text.lines().count() as u64 - 1);
}

#[test]
fn an_index_replaces_only_an_index_and_keeps_its_permissions() {
    let folder = tempfile::tempdir().unwrap();
    let [input, other, output] = ["a.csv", "b.csv", "index"].map(|name| folder.path().join(name));
    [&input, &other].into_iter().for_each(|file| fs::write(file, "a,r,b\n").unwrap());
    assert!(build(&input, &other).unwrap_err().to_string().contains("not an index"));
    build(&input, &output).unwrap();
    #[cfg(unix)]
    fs::set_permissions(&output, std::os::unix::fs::PermissionsExt::from_mode(0o600)).unwrap();
    let before = fs::metadata(&output).unwrap().permissions();
    build(&input, &output).unwrap();
    assert_eq!(fs::metadata(&output).unwrap().permissions(), before);
}
