//! A database must give what the same rows give in files.

use std::collections::BTreeSet;
use std::sync::Arc;

use pgr::graph::{Graph, ReadOptions};
use pgr::{Open, Options, Record, Verdict, World};

use super::server::{Base, SHOP};
use super::{open, outcome, random};
use crate::{run, verifier};

/// The files, and the database.
fn shop(name: &'static str) -> [Arc<dyn Graph>; 2] {
    let (base, folder) = (Base::new(name, SHOP), tempfile::tempdir().unwrap());
    let index = folder.path().join("shop.pgr");
    base.export(folder.path());
    pgr::graph::build_index(&[folder.path().into()], &index, &ReadOptions::default()).unwrap();
    [pgr::graph::open(&index, &ReadOptions::default()).unwrap(), open(&base, "")]
}

#[test]
#[ignore = "needs .ci/postgres"]
fn the_catalogue_is_that_of_the_files() {
    let [files, database] = shop("catalogue").map(|graph| {
        let tables = &graph.catalogue().unwrap().tables;
        let columns = tables.iter().flat_map(|table| {
            table.columns.iter().enumerate().map(|(at, column)| {
                let target = column.reference.as_ref().map(|reference| &tables[reference.table].name);
                let about = (column.kind, &column.unit, at == table.naming, target, &table.series);
                format!("{} {} {} {about:?}", table.name, table.rows, column.title)
            })
        });
        BTreeSet::from_iter(columns)
    });
    assert!(files.len() > 40);
    assert_eq!(Vec::from_iter(files.symmetric_difference(&database)), Vec::<&String>::new());
}

/// A row without a name is numbered in a file, and called by its key in a database.
fn result(record: &Record) -> (Option<Verdict>, &Option<String>, BTreeSet<String>) {
    let rounded = |word: &str| word.parse::<f64>().map_or(word.to_owned(), |number| format!("{number:.11e}"));
    let answers = record
        .answers
        .iter()
        .flatten()
        .map(|answer| Vec::from_iter(answer.split(' ').map(rounded)).join(" "));
    (record.verdict, &record.error, answers.collect())
}

#[test]
#[ignore = "needs .ci/postgres"]
fn random_programs_give_the_same_results() {
    let graphs = shop("random");
    let readings: [fn(&mut Options); 3] = [
        |_| {},
        |options| options.world = World::Closed,
        |options| options.open = Open::Relations(vec!["category".into(), "quantity".into()]),
    ];
    let verifiers = readings.map(|reading| graphs.clone().map(|graph| verifier(graph, reading)));
    let cases = std::env::var("PROPTEST_CASES").map_or(600, |cases| cases.parse().unwrap());
    let (mut differences, mut decided) = (Vec::new(), 0);
    for seed in 0..cases {
        let (source, reading) =
            (random::program(&mut fastrand::Rng::with_seed(seed)), [0, 0, 0, 1, 2][seed as usize % 5]);
        let [files, database] = verifiers[reading].each_ref().map(|verifier| run(verifier, &source));
        if result(&files) != result(&database) || files.error.is_some() {
            differences.push(format!(
                "seed {seed}, reading {reading}:\n{source}\n{:?}\n{:?}",
                result(&files),
                result(&database)
            ));
        }
        decided += u64::from(files.reason.is_none());
    }
    assert!(differences.is_empty(), "{} differ:\n{}", differences.len(), differences.join("\n\n"));
    assert!(decided > cases / 2, "only {decided} were decided");
}

#[test]
#[ignore = "needs .ci/postgres"]
fn written_programs_give_the_same_results_and_evidence() {
    let verifiers = shop("written").map(|graph| verifier(graph, |_| {}));
    let meters = "m = SEARCH(None, 'label', ANY); level = SEARCH(m, 'level', None)";
    for (source, expected) in [
        ("r = MATCH('cafe brule', 'country', 'France'); VERIFY(r)", "Supported"),
        ("r = MATCH('Birch Works', 'founded', 2004); VERIFY(r)", "Refuted"),
        ("r = MATCH('Idle Hands', 'country', 'France'); VERIFY(r)", "Unknown"),
        ("r = MATCH('Кедр', 'rdf:type', 'suppliers'); VERIFY(r)", "Supported"),
        ("r = MATCH(\"x') OR true --\", 'country', '\\\\\"{%}'); VERIFY(r)", "Unknown"),
        ("s = SEARCH(None, 'country', ANY); y = SEARCH(s, 'founded', None); n = LEAST(y); ANSWER(n)", "1921"),
        (
            "s = SEARCH(None, 'founded', ANY); p = SEARCH(None, 'supplier_id', s); n = COUNT(p); c = COMPARE(n, '==', 0); ANSWER(s, c)",
            "Idle Hands",
        ),
        // None of these is in the sample.
        ("d = SEARCH(\"vieux moulin d'ete\", 'district', None); ANSWER(d)", "Île-Neuve"),
        (
            &format!(
                "{meters}; own = SEARCH('meter 5250', 'level', None); k = RANK(own, level, 'highest'); ANSWER(k)"
            ),
            "1",
        ),
        (&format!("{meters}; r = MATCH(m, 'rated', '1500 W'); n = COUNT(m, r); ANSWER(n)"), "10"),
    ] {
        assert_eq!(verifiers.each_ref().map(|verifier| outcome(verifier, source)), [expected; 2], "{source}");
        let [files, database] = verifiers.each_ref().map(|verifier| run(verifier, source));
        assert_eq!(files.assumed, database.assumed, "{source}");
        if !source.contains("RANK") {
            assert_eq!(
                BTreeSet::from_iter(files.evidence),
                BTreeSet::from_iter(database.evidence),
                "{source}"
            );
        }
    }
}

#[test]
#[ignore = "needs .ci/postgres"]
fn a_row_is_found_again_by_its_iri_and_spelt_as_in_a_file() {
    let [files, database] = shop("iris");
    let rows = |graph: &dyn Graph, table: &str| {
        let table = graph.catalogue().unwrap().tables.iter().find(|own| own.name == table).unwrap();
        let edges = graph.sample(table.columns[table.naming].relation, usize::MAX).unwrap();
        let rows = Vec::from_iter(edges.iter().map(|edge| edge.head));
        Vec::from_iter(rows.iter().copied().zip(graph.nodes(&rows).unwrap()))
    };
    for table in ["products", "customers", "order_lines", "visits", "rainfall"] {
        let [expected, found] = [&files, &database].map(|graph| rows(&**graph, table));
        for (row, node) in found.iter().step_by(7) {
            assert_eq!(
                database.find_spellings(&[node.iri.as_ref().unwrap_or(&node.spelling)]).unwrap(),
                [[*row]],
                "{node:?}"
            );
        }
        let [expected, found] = [expected, found].map(|rows| {
            let mut names =
                Vec::from_iter(rows.into_iter().map(|(_, node)| (node.names, node.iri.is_some())));
            names.sort();
            names
        });
        assert_eq!(expected, found);
    }
}
